//! No edit is lost without a question, and what is kept comes back.

use std::path::Path;
use std::time::{Duration, Instant};

use universe_engine::constants::{AU, DAY};
use universe_engine::{Backend, Date};
use universe_sim::cli::Setup;
use universe_sim::command::{Command, Dialog, Document, WindowCommand};
use universe_sim::files::open_scene;
use universe_sim::session::Session;
use universe_sim::simulation::{self, Plot};
use universe_sim::store::Store;

pub fn open(preset: &str) -> Session {
    let scene = open_scene(preset.as_ref()).unwrap();
    let world = scene.build(Backend::default()).unwrap();
    Session::new(preset.as_ref(), scene, world).unwrap()
}

/// As a window has it, but paused.
pub fn window(folder: Option<&Path>) -> Session {
    let mut session = open("two-body");
    session.send(Command::TogglePause);
    let mut session = session.threaded(|| {}).unwrap();
    if let Some(folder) = folder {
        session.keep_in(Store::at(folder));
    }
    session
}

pub fn wait(session: &mut Session, is_met: impl Fn(&Session) -> bool) {
    let start = Instant::now();
    while !is_met(session) {
        assert!(start.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(2));
        session.update(0.0, Instant::now());
    }
}

pub fn count(session: &Session) -> usize {
    session.snapshot().bodies.len()
}

#[test]
fn another_scene_opens_at_once_unless_there_are_edits_and_then_only_once_they_are_written() {
    let folder = tempfile::tempdir().unwrap();
    let new = || Command::from(Document::New);
    let mut session = open("two-body");
    session.send(new().guarded());
    assert_eq!(count(&session), 0);

    session.send(Command::SpawnAhead);
    session.send(new().guarded());
    assert!(matches!(session.dialog(), Some(Dialog::Unsaved(_))));
    let nowhere = folder.path().join("no/such.json");
    assert!(
        session
            .apply(Document::SaveThen(nowhere, new().into()))
            .is_err()
    );
    assert!(count(&session) == 1 && session.dialog().is_some());

    let path = folder.path().join("mine.json");
    session.send(Document::SaveThen(path.clone(), new().into()));
    assert!(count(&session) == 0 && session.dialog().is_none());
    assert_eq!(open_scene(&path).unwrap().body_count(), 1);
}

#[test]
fn an_edit_that_no_snapshot_shows_yet_is_guarded_too() {
    let mut session = window(None);
    session.send(Command::SpawnAhead);
    session.send(Command::from(Document::New).guarded());
    assert!(matches!(session.dialog(), Some(Dialog::Unsaved(_))));
}

#[test]
fn save_asks_for_a_name_for_a_preset_and_then_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.json");
    let mut session = open("two-body");
    session.keep_in(Store::at(folder.path()));
    session.send(Document::Save);
    assert!(matches!(session.dialog(), Some(Dialog::Save(None))));
    session.send(Command::Save(path.clone()));
    session.send(Command::SpawnAhead);
    session.send(Document::Save);
    assert!(session.dialog().is_none() && !session.snapshot().unsaved);
    assert_eq!(open_scene(&path).unwrap().body_count(), 3);
    assert_eq!(session.recent(), [path.canonicalize().unwrap()]);
}

#[test]
fn a_birthday_shows_the_planets_paused_even_from_a_scene_with_no_date() {
    let birthday: Date = "1985-07-13".parse().unwrap();
    for (from, to) in [
        ("figure-eight", "solar-system"),
        ("earth-moon", "earth-moon"),
        ("eclipse", "eclipse"),
    ] {
        let mut session = open(from);
        let sky = session.sky().into();
        session.apply(Document::GoToDate(sky, birthday)).unwrap();
        let snapshot = session.snapshot();
        assert_eq!(
            (session.source(), snapshot.date),
            (to.as_ref(), Some(birthday))
        );
        assert!(snapshot.paused);
    }
}

#[test]
fn quitting_keeps_edits_for_the_next_start_until_they_are_restored_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = window(Some(folder.path()));
    first.send(Command::SpawnAhead);
    wait(&mut first, |session| session.snapshot().unsaved);
    first.send(WindowCommand::Quit);
    assert_eq!(first.take_window_commands(), [WindowCommand::Quit]);
    first.close().unwrap();

    // Restored and closed again, it is still offered, and only once.
    for save in [false, true] {
        let mut next = window(Some(folder.path()));
        assert!(matches!(next.dialog(), Some(Dialog::Recover)));
        assert_eq!(next.recoveries().len(), 1);
        next.send(Document::Restore(next.recoveries()[0].path().into()));
        wait(&mut next, |session| count(session) == 3);
        assert!(next.snapshot().unsaved && next.snapshot().paused && next.file().is_none());
        if save {
            next.send(Command::Save(folder.path().join("mine.json")));
            wait(&mut next, |session| !session.snapshot().unsaved);
        }
        next.close().unwrap();
    }
    assert!(window(Some(folder.path())).recoveries().is_empty());
}

#[test]
fn with_nowhere_to_keep_edits_quitting_asks_first() {
    let mut session = window(None);
    session.send(Command::SpawnAhead);
    wait(&mut session, |session| session.snapshot().unsaved);
    session.send(WindowCommand::Quit);
    assert!(session.take_window_commands().is_empty() && session.dialog().is_some());
    session.send(WindowCommand::Quit);
    assert_eq!(session.take_window_commands(), [WindowCommand::Quit]);
}

#[test]
fn settings_come_back_but_flags_win_over_them_and_are_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    let start = |flags: bool| {
        let mut session = open("two-body");
        if flags {
            session.adjust_defaults(|settings| settings.post.enabled = false);
            session.send(Command::TogglePanels);
        }
        session.keep_in(Store::at(folder.path()));
        session
    };
    let mut first = start(true);
    let mut settings = *first.settings();
    assert!(!settings.post.enabled && !first.interface().panels);
    (settings.halo, settings.starfield) = (2.5, false);
    first.send(Command::SetSettings(settings));
    first.send(Command::SetTextSize(1.3));
    first.close().unwrap();

    let second = start(false);
    settings.post.enabled = true;
    assert_eq!(*second.settings(), settings);
    assert!(second.interface().panels && second.interface().text_size == 1.3);
}

#[test]
fn the_euler_lesson_takes_earth_a_quarter_farther_out_within_three_seconds() {
    let mut session = open("inner");
    session.apply(Document::EulerLesson).unwrap();
    session.play_for(3.0).unwrap();
    let positions = session.snapshot().bodies.positions();
    assert!(positions.get(0).distance(positions.get(1)) > 1.25 * AU);
}

#[test]
fn a_closest_approach_is_still_shown_and_exported_at_its_own_moment() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = open("apophis");
    let bodies = session.snapshot().bodies.clone();
    let [a, b] = ["Apophis", "Earth"].map(|name| bodies.ids()[bodies.find(name).unwrap()]);
    session.send(simulation::Command::RunFor(3.0 * DAY));
    session.send(simulation::Command::Plot(vec![Plot::Distance(a, b)]));
    let series = session.snapshot().series[0].clone();
    session.send(simulation::Command::Scrub(
        series.just_after(series.closest.unwrap()),
    ));

    let closest = session.snapshot().series[0].closest.unwrap();
    assert!((session.snapshot().time.seconds() - closest.time).abs() < 0.01);
    // JPL gives 38,012 km.
    assert!((closest.value - 38_012e3).abs() < 10e3);
    let path = folder.path().join("pass.csv");
    session.send(Document::Export(series.plot, path.clone()));
    let row = format!("{:?},{:?}\n", closest.time, closest.value);
    assert!(std::fs::read_to_string(path).unwrap().contains(&row));
}

#[test]
fn run_spawns_where_the_window_does_and_never_twice_in_one_place() {
    let mut session = open("inner");
    let setup = {
        let mut setup = Setup::default();
        setup.spawn = vec!["jupiter".parse().unwrap(); 2];
        setup
    };
    let (scene, mut world) = setup.load("inner".as_ref()).unwrap();
    setup.spawn_into(&scene, &mut world).unwrap();
    for _ in &setup.spawn {
        session.send(Command::SetSpawnKind(universe_sim::spawn::Kind::Jupiter));
        session.send(Command::SpawnAhead);
    }
    let [shown, run] = [&*session.snapshot().bodies, world.bodies()].map(|bodies| {
        let order = bodies.scene_order();
        [1, 2].map(|back| bodies.get(order[order.len() - back]))
    });
    assert_eq!(shown, run);
    assert!(shown[0].position.distance(shown[1].position) > 0.1 * AU);
}

#[test]
fn an_imported_file_is_never_saved_over_and_opens_again_at_any_date() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("orbits.json");
    let orbits = include_str!("../../../engine/tests/engine/data/import/mpcorb.dat");
    std::fs::write(&path, orbits).unwrap();
    let mut session = open("two-body");
    session.apply(Command::Open(path.clone(), None)).unwrap();
    assert!(session.messages().any(|told| told.text.contains("MPCORB")));
    session.send(Document::Save);
    assert!(matches!(session.dialog(), Some(Dialog::Save(None))));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), orbits);

    session.remember_choice(universe_engine::import::Choice {
        limit: Some(1),
        ..Default::default()
    });
    let date = "2021-01-01".parse().unwrap();
    session.send(Document::GoToDate(session.sky().into(), date));
    assert_eq!(
        (count(&session), session.snapshot().epoch),
        (12, Some(date))
    );
}

#[test]
fn save_asks_for_a_name_for_a_written_scene_and_not_for_a_saved_one() {
    let folder = tempfile::tempdir().unwrap();
    let [written, saved] = ["written.json", "saved.json"].map(|name| folder.path().join(name));
    let text = r#"{ "bodies": [{ "mass": 1 }] }"#;
    std::fs::write(&written, text).unwrap();
    let mut opened = open("two-body");
    opened.send(Command::Open(written.clone(), None));
    for mut session in [open(written.to_str().unwrap()), opened] {
        session.send(Document::Save);
        assert!(matches!(session.dialog(), Some(Dialog::Save(None))));
        assert_eq!(std::fs::read_to_string(&written).unwrap(), text);

        session.send(Command::Save(saved.clone()));
        session.send(Command::Open(saved.clone(), None));
        session.send(Command::SpawnAhead);
        session.send(Document::Save);
        assert_eq!(open_scene(&saved).unwrap().body_count(), 2);
    }
}

#[test]
fn what_a_scene_lacks_of_the_real_sky_is_said_once_for_each_opening() {
    let mut session = window(None);
    for loads in 1..=2 {
        session.send(Command::Open("inner".into(), None));
        wait(&mut session, |it| it.snapshot().loads == loads);
        session.send(simulation::Command::Pause(true));
        for told in [true, false] {
            let goal = session.snapshot().time.seconds() + 399.0 * DAY;
            session.send(simulation::Command::RunFor(400.0 * DAY));
            wait(&mut session, |it| it.snapshot().time.seconds() > goal);
            let said = session.messages().any(|said| said.text.contains("Jupiter"));
            assert_eq!(said, told);
            assert!(session.snapshot().omissions[0].contains("Jupiter"));
            session.send(Command::DismissMessages);
        }
    }
}
