//! The simulation on its own thread. These tests wait for events, and time nothing.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use universe_sim::simulation::{Aim, Command, Edit, Handle, Snapshot};

use crate::{FALLING, loaded, start};

/// Stands in for the window.
pub struct Window {
    pub handle: Handle,
    wakes: Receiver<()>,
}

impl Window {
    pub fn paused(scene: &str) -> Self {
        let mut simulation = start(scene);
        simulation.apply(Command::Pause(true)).unwrap();
        let (wake, wakes) = mpsc::channel();
        let handle = Handle::start(simulation, move || wake.send(()).unwrap_or_default()).unwrap();
        Self { handle, wakes }
    }

    /// Draws frames until one is as wanted.
    pub fn until(&self, wanted: impl Fn(&Snapshot) -> bool) -> Arc<Snapshot> {
        loop {
            let snapshot = self.handle.frame();
            if wanted(&snapshot) {
                return snapshot;
            }
            self.wakes
                .recv_timeout(Duration::from_secs(60))
                .expect("no snapshot came");
        }
    }
}

#[test]
fn play_in_either_direction_passes_through_the_bits_of_a_plain_run() {
    let window = Window::paused(FALLING);
    window.handle.send(Command::TimeScale(1e11));
    window.handle.send(Command::Pause(false));
    let fast = window.until(|snapshot| snapshot.slow.is_some());
    assert!(fast.achieved < 0.9e11);
    window.handle.send(Command::TimeScale(10.0));
    window.handle.send(Command::Reverse(true));
    window.until(|snapshot| snapshot.timeline.end - snapshot.time > 1.0);
    window.handle.send(Command::Pause(true));
    let shown = window.until(|snapshot| snapshot.paused);

    let mut plain = start(FALLING).world().fork();
    plain.advance(shown.time, &mut ()).unwrap();
    assert_eq!(
        format!("{:?}", shown.bodies.get(1)),
        format!("{:?}", plain.bodies().get(1))
    );
    assert_eq!(shown.steps, plain.steps());
}

#[test]
fn an_endless_run_shows_progress_and_can_be_cancelled() {
    let window = Window::paused("inner");
    window.handle.send(Command::RunFor(1e20));
    window.until(|snapshot| {
        snapshot
            .progress
            .is_some_and(|progress| progress.fraction > Some(0.0))
    });
    window.handle.send(Command::Cancel);
    assert!(
        window
            .until(|snapshot| snapshot.progress.is_none())
            .time
            .seconds()
            < 1e19
    );
}

#[test]
fn commands_sent_together_take_effect_in_order() {
    let window = Window::paused(FALLING);
    let ids = window.handle.snapshot().bodies.ids().to_vec();
    let commands = [
        Command::RunFor(0.25),
        Edit::Delete(ids[1]).into(),
        Command::RunFor(0.25),
        Edit::Delete(ids[2]).into(),
        Command::Undo,
        Command::Undo,
    ];
    commands
        .into_iter()
        .for_each(|command| window.handle.send(command));
    let scene = window.handle.capture().recv().unwrap().scene;
    let world = scene.build(Default::default()).unwrap();
    assert_eq!((world.bodies().len(), world.time().seconds()), (3, 0.25));
}

#[test]
fn the_latest_load_and_the_latest_forecast_win() {
    let window = Window::paused(FALLING);
    window.handle.load(|| anyhow::bail!("no such scene"));
    assert_eq!(
        window
            .until(|snapshot| snapshot.problem.is_some())
            .bodies
            .len(),
        3
    );

    let (release, held) = mpsc::channel::<()>();
    window
        .handle
        .load(move || held.recv().map(|()| loaded("bounce")).map_err(Into::into));
    window.until(|snapshot| snapshot.progress.is_some());
    window.handle.load(|| Ok(loaded("two-body")));
    let ids = window
        .until(|snapshot| snapshot.loads == 1)
        .bodies
        .ids()
        .to_vec();
    release.send(()).unwrap();

    ids.iter()
        .for_each(|&id| window.handle.send(Command::Forecast(Some(Aim::Body(id)))));
    let last = window.until(|snapshot| {
        snapshot
            .forecast
            .as_ref()
            .is_some_and(|forecast| forecast.aim == Aim::Body(ids[1]))
    });
    assert_eq!((last.loads, last.bodies.len()), (1, 2));
}
