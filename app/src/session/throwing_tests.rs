//! Throws, from the pointer's commands to where the body ends up.

use glam::Vec2;
use universe_engine::orbit::Orbit;

use super::*;
use crate::simulation::Command::{Pause, RunFor, Undo};
use crate::spawn::Kind;
use crate::view::{Pointer, Throw, Viewport};

fn start(preset: &str) -> Session {
    let scene = crate::files::open_scene(preset.as_ref()).unwrap();
    let world = scene.build(Default::default()).unwrap();
    Session::new(preset.as_ref(), scene, world).unwrap()
}

fn lens(session: &Session) -> Lens {
    session.view().lens(Viewport::whole([1280, 720], 1.0))
}

fn drag(session: &mut Session, kind: Kind, from: Vec2, to: Vec2) {
    let [from, to]: [Pointer; 2] = [from, to].map(|pixel| lens(session).pointer(pixel));
    session.apply(Command::BeginThrow(kind, from)).unwrap();
    session.apply(Command::AimThrow(to)).unwrap();
}

#[test]
fn the_same_drag_makes_a_circle_at_any_scale_and_the_body_follows_the_path_shown() {
    for preset in ["solar-system", "earth-moon", "jupiter-moons", "compact"] {
        let mut session = start(preset);
        let from = Vec2::new(640.0, 430.0);
        drag(
            &mut session,
            Kind::Asteroid,
            from,
            from + Throw::CIRCULAR_DRAG * Vec2::X,
        );
        let path = session.snapshot().forecast_path(Default::default());
        session.apply(Command::ReleaseThrow).unwrap();
        let index = |session: &Session| session.snapshot().bodies.find("Asteroid").unwrap();
        let bodies = &session.snapshot().bodies;
        let pixel = lens(&session).project(bodies.positions().get(index(&session)));
        assert!(pixel.unwrap().distance(from) < 0.1, "{preset}");
        let orbit = Orbit::of(bodies, index(&session)).unwrap();
        assert!(orbit.elements().e < 0.01, "{preset}");

        let end = path.last().unwrap();
        session.apply(RunFor(end.time)).unwrap();
        let reached = session.snapshot().bodies.positions().get(index(&session));
        assert!(reached.distance(end.position) < 1e-9 * orbit.position.length());
    }
}

#[test]
fn a_drag_that_ends_on_earth_hits_it_when_the_forecast_said() {
    for preset in ["solar-system", "inner", "earth-moon"] {
        for from in [
            [200.0, 500.0],
            [1000.0, 300.0],
            [640.0, 600.0],
            [500.0, 250.0],
        ] {
            let mut session = start(preset);
            let bodies = session.snapshot().bodies.clone();
            let earth = bodies.positions().get(bodies.find("Earth").unwrap());
            let to = lens(&session).project(earth).unwrap();
            drag(&mut session, Kind::Asteroid, from.into(), to);
            let hit = session.snapshot().forecast.clone().unwrap().impact.clone();
            let hit = hit.unwrap_or_else(|| panic!("{preset} from {from:?}"));
            assert_eq!(hit.name, "Earth", "{preset} from {from:?}");
            session.apply(Command::ReleaseThrow).unwrap();
            for (share, merges) in [(0.999, 0), (0.002, 1)] {
                session.apply(RunFor(share * hit.time)).unwrap();
                assert_eq!(session.snapshot().merge_count, merges);
            }
        }
    }
}

#[test]
fn a_throw_is_one_undo_step_a_cancelled_one_is_none_and_time_runs_as_before() {
    for (paused, released) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut session = start("two-body");
        session.apply(Pause(paused)).unwrap();
        drag(
            &mut session,
            Kind::Sun,
            Vec2::splat(200.0),
            Vec2::splat(300.0),
        );
        assert!(session.snapshot().paused && session.snapshot().forecast.is_some());
        let end = [Command::CancelThrow, Command::ReleaseThrow];
        session.apply(end[usize::from(released)].clone()).unwrap();
        let snapshot = session.snapshot();
        assert_eq!(snapshot.bodies.len(), 2 + usize::from(released));
        assert!(snapshot.paused == paused && snapshot.forecast.is_none());
        session.apply(Undo).unwrap();
        assert!(session.snapshot().bodies.len() == 2 && session.snapshot().undo.is_none());
    }
}

#[test]
fn a_ball_thrown_in_a_box_fits_the_box() {
    let mut session = start("bounce");
    drag(
        &mut session,
        Kind::Jupiter,
        Vec2::new(640.0, 150.0),
        Vec2::splat(100.0),
    );
    session.apply(Command::ReleaseThrow).unwrap();
    session.apply(RunFor(1.0)).unwrap();
    let bodies = &session.snapshot().bodies;
    assert!(bodies.radii()[bodies.find("Jupiter").unwrap()] < 1.0);
}
