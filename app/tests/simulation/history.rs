//! Undo, redo and the timeline.

use universe_engine::constants::{DAY, YEAR};
use universe_engine::{Error, IntegratorKind, Physics, SolverKind};
use universe_sim::simulation::{Command, Edit, Motion, Patch, Simulation};

use crate::{FALLING, bits, body, id, start};

fn weigh(simulation: &Simulation, name: &str, mass: f64) -> Edit {
    Edit::Update(
        id(simulation, name),
        Patch {
            mass: Some(mass),
            ..Patch::default()
        },
    )
}

#[test]
fn undo_returns_to_the_edit_and_redo_to_the_undo() {
    let mut simulation = start("inner");
    simulation.advance(40.0 * DAY).unwrap();
    let before = bits(simulation.world());
    simulation
        .apply(Edit::Delete(id(&simulation, "Mars")))
        .unwrap();
    simulation.advance(YEAR).unwrap();
    let after = bits(simulation.world());
    assert_eq!(simulation.snapshot().undo.as_deref(), Some("delete Mars"));

    simulation.apply(Command::Undo).unwrap();
    assert_eq!(bits(simulation.world()), before);
    assert!(!simulation.snapshot().unsaved);
    simulation.apply(Command::Redo).unwrap();
    assert_eq!(bits(simulation.world()), after);
    assert!(simulation.snapshot().unsaved);
}

#[test]
fn one_drag_is_one_undo() {
    let mut simulation = start(FALLING);
    let before = bits(simulation.world());
    for mass in [2.0, 3.0, 4.0] {
        let edit = weigh(&simulation, "Planet", mass);
        simulation
            .apply(Command::Edit {
                edit,
                gesture: Some(1),
            })
            .unwrap();
        simulation.advance(0.01).unwrap();
    }
    simulation.apply(Command::Undo).unwrap();
    assert_eq!(bits(simulation.world()), before);
    assert_eq!(simulation.snapshot().undo, None);
}

#[test]
fn a_refused_command_changes_nothing_and_says_why() {
    let mut simulation = start(FALLING);
    simulation.advance(0.2).unwrap();
    let physics = Physics {
        integrator: IntegratorKind::Gauss,
        solver: SolverKind::DirectF32,
        ..simulation.world().physics().clone()
    };
    let refused: [(Command, &str); 4] = [
        (Edit::Physics(physics).into(), "single-precision"),
        (weigh(&simulation, "Moon", -1.0).into(), "negative"),
        (Command::TimeScale(f64::NAN), "positive"),
        (Command::RunFor(f64::INFINITY), "too large"),
    ];
    for (command, reason) in refused {
        assert!(simulation.apply(command).is_err());
        let snapshot = simulation.snapshot();
        assert!(snapshot.problem.unwrap().value.contains(reason), "{reason}");
        assert_eq!((snapshot.undo, snapshot.unsaved), (None, false));
    }
    let mut untouched = start(FALLING);
    untouched.advance(0.2).unwrap();
    for simulation in [&mut simulation, &mut untouched] {
        simulation.advance(3.0).unwrap();
    }
    assert_eq!(bits(simulation.world()), bits(untouched.world()));
}

#[test]
fn reverse_undoes_a_merge_and_goes_on_before_the_start() {
    let mut simulation = start(FALLING);
    let (first, rock) = (bits(simulation.world()), id(&simulation, "Rock"));
    let mut backwards = simulation.world().fork();
    simulation.play(2.0).unwrap();
    assert_eq!(
        simulation.snapshot().heir(rock),
        Some(id(&simulation, "Planet"))
    );

    simulation.apply(Command::Reverse(true)).unwrap();
    (0..8).for_each(|_| simulation.play(0.25).unwrap());
    assert_eq!(bits(simulation.world()), first);
    assert_eq!(simulation.snapshot().heir(rock), Some(rock));

    simulation.play(0.5).unwrap();
    backwards.advance_to(-0.5).unwrap();
    assert_eq!(bits(simulation.world()), bits(&backwards));
    simulation.advance(0.5).unwrap();
    assert_eq!(bits(simulation.world()), first);
}

#[test]
fn an_edit_drops_the_future_and_undo_brings_it_back() {
    let mut simulation = start(FALLING);
    simulation.advance(5.0).unwrap();
    simulation.apply(weigh(&simulation, "Moon", 0.5)).unwrap();
    simulation.advance(1.0).unwrap();
    let last = bits(simulation.world());
    simulation.apply(Command::Scrub(2.0.into())).unwrap();
    simulation.apply(weigh(&simulation, "Planet", 2.0)).unwrap();
    let timeline = simulation.snapshot().timeline;
    assert_eq!((timeline.end.seconds(), timeline.edits), (2.0, vec![2.0]));
    simulation.advance(4.0).unwrap();
    assert_eq!(body(&simulation, "Moon").mass, 0.001);

    simulation.apply(Command::Undo).unwrap();
    simulation.apply(Command::Scrub(1e9.into())).unwrap();
    assert_eq!(bits(simulation.world()), last);
}

#[test]
fn a_long_history_stays_bounded_and_exact() {
    let mut simulation = start("figure-eight");
    let (mut marks, mut bytes) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        simulation.advance(2e4).unwrap();
        marks.push((simulation.time(), bits(simulation.world())));
        bytes.push(simulation.snapshot().timeline.bytes);
    }
    assert!(bytes[7] < bytes[3] * 5 / 4, "{bytes:?}");
    for (time, state) in marks {
        simulation.apply(Command::Scrub(time)).unwrap();
        assert_eq!(bits(simulation.world()), state);
    }
}

#[test]
fn a_single_step_is_one_step_of_the_integrator() {
    let mut simulation =
        start(r#"{ "physics": { "integrator": "verlet", "step": 0.5 }, "bodies": [{}] }"#);
    let mut times = Vec::new();
    for reversed in [false, false, true, true, true, false] {
        simulation.apply(Command::Reverse(reversed)).unwrap();
        simulation.apply(Command::Step).unwrap();
        times.push(simulation.time().seconds());
    }
    assert_eq!(times, [0.5, 1.0, 0.5, 0.0, -0.5, 0.0]);
    assert!(simulation.snapshot().paused);
}

#[test]
fn a_breakdown_pauses_at_the_last_good_state_and_can_be_mended() {
    let mut simulation = start(
        r#"{ "physics": { "G": 1 }, "bodies": [{ "name": "A", "mass": 1 }, { "name": "B", "mass": 1, "position": [1, 0, 0] }] }"#,
    );
    assert!(matches!(simulation.advance(2.0), Err(Error::Breakdown(_))));
    let snapshot = simulation.snapshot();
    assert!(snapshot.paused && snapshot.problem.unwrap().value.contains("meet"));
    assert!((snapshot.time.seconds() - std::f64::consts::FRAC_PI_4).abs() < 1e-9);

    let patch = Patch {
        motion: Some(Motion::Position(1, 100.0)),
        ..Patch::default()
    };
    simulation
        .apply(Edit::Update(id(&simulation, "B"), patch))
        .unwrap();
    simulation.advance(1.0).unwrap();
}

#[test]
fn a_capture_goes_on_to_the_bit_and_reset_can_be_undone() {
    let mut simulation = start("inner");
    let first = bits(simulation.world());
    simulation.apply(weigh(&simulation, "Mars", 1e27)).unwrap();
    simulation.advance(10.0 * DAY).unwrap();
    let capture = simulation.capture();
    simulation.apply(Command::Saved(capture.edition)).unwrap();
    assert!(!simulation.snapshot().unsaved);

    simulation.apply(Command::Reset).unwrap();
    assert_eq!(bits(simulation.world()), first);
    simulation.apply(Command::Undo).unwrap();
    let mut resumed = capture.scene.build(Default::default()).unwrap();
    resumed.advance_to(50.0 * DAY).unwrap();
    simulation.advance(40.0 * DAY).unwrap();
    assert_eq!(bits(simulation.world()), bits(&resumed));
}

#[test]
fn an_edit_made_in_reverse_stays() {
    let mut simulation = start(FALLING);
    simulation.advance(0.5).unwrap();
    simulation.apply(Command::Reverse(true)).unwrap();
    simulation.apply(weigh(&simulation, "Moon", 0.5)).unwrap();
    simulation.play(0.1).unwrap();
    assert_eq!(body(&simulation, "Moon").mass, 0.5);
}
