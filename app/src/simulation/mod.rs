//! The running simulation: commands in, snapshots out.
//!
//! A [`Simulation`] is synchronous and deterministic, for pictures, films and tests. A [`Handle`]
//! runs one on a thread of its own against the wall clock, for the window. Neither knows of
//! windows or cameras. `docs/history.md` describes undo, the timeline and the trails.

mod books;
mod cast;
mod checkpoints;
mod clock;
mod command;
mod edit;
mod forecast;
mod fork;
mod handle;
mod moment;
mod motion;
mod player;
mod series;
mod shown;
mod snapshot;
mod story;
mod strike;
mod trails;
mod travel;
mod unsaved;

use std::sync::Arc;

use serde::Deserialize;
use universe_engine::quantity::TimeScale;
use universe_engine::{Error, Interrupt, Scene, Time, World};

use books::Books;
pub use books::DriftPoint;
pub use cast::{Cast, Run, greatest, sample};
use checkpoints::Checkpoints;
pub use clock::Clock;
pub use command::{Command, Loaded, Origin};
pub use edit::{Edit, Patch};
pub use forecast::{Aim, Forecast, Hit};
pub(crate) use handle::Capturer;
pub use handle::Handle;
use moment::{Moment, Recording};
pub use motion::Motion;
pub use series::{Element, Plot, Reading, Series};
use shown::{Copies, Shown};
pub use snapshot::{Numbered, Progress, Snapshot, Timeline};
pub use story::Edition;
use story::{Cursor, Story};
pub use trails::{Eye, Reference, TrailPoint, TrailSettings};
pub(crate) use travel::MOST_UNDONE;
use travel::{Bookmark, Budget, Journey, Purpose};
pub use unsaved::Capture;

/// A world, its history, and what is recorded of it.
///
/// ```
/// use universe_sim::simulation::{Command, Edit, Simulation};
///
/// let scene = universe_sim::files::open_scene("two-body".as_ref())?;
/// let world = scene.build(Default::default())?;
/// let mut simulation = Simulation::new((scene, world));
/// simulation.apply(Edit::DeleteAll)?;
/// simulation.apply(Command::Undo)?;
/// assert_eq!(simulation.snapshot().bodies.len(), 2);
/// # anyhow::Ok(())
/// ```
pub struct Simulation {
    scene: Arc<Scene>,
    origin: Origin,
    cursor: Cursor,
    story: Story,
    checkpoints: Checkpoints,
    undo: Vec<Bookmark>,
    redo: Vec<Bookmark>,
    /// That of the last edit.
    gesture: Option<u64>,
    saved: Option<Edition>,
    /// Numbers the last edit of the view, while that is in no file.
    view_edit: Option<u64>,
    journey: Option<Journey>,
    interrupt: Interrupt,
    clock: Clock,
    reversed: bool,
    recording: Recording,
    books: Books,
    aim: Option<Aim>,
    forecast: Option<Arc<Forecast>>,
    forecast_is_stale: bool,
    /// The bodies as snapshots share them, until they change.
    shown: Option<Shown>,
    copies: Copies,
    loads: u64,
    revision: u64,
    events: u64,
    problem: Option<Numbered<String>>,
}

impl Simulation {
    /// Starts a scene at the time scale that its `view` gives.
    pub fn new(loaded: impl Into<Loaded>) -> Self {
        let loaded = loaded.into();
        let mut world = command::take(loaded.world);
        // It may still answer to the flag that could cancel its load.
        world.set_interrupt(Interrupt::default());
        let moment = Moment::new(world);
        let story = Story::new(&moment);
        let scale = loaded
            .scene
            .view
            .as_ref()
            .and_then(|view| view.get("time_scale"));
        let scale = scale.and_then(|scale| TimeScale::deserialize(scale).ok());
        let mut clock = Clock::new(scale.map_or(1.0, f64::from));
        clock.paused = loaded.paused;
        Self {
            cursor: Cursor { moment, chapter: 0 },
            saved: matches!(loaded.origin, Origin::Source(_)).then(|| story.latest_edition()),
            scene: loaded.scene,
            origin: loaded.origin,
            story,
            checkpoints: Checkpoints::default(),
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            view_edit: None,
            journey: None,
            interrupt: Interrupt::default(),
            clock,
            reversed: false,
            recording: Recording::default(),
            books: Books::default(),
            aim: None,
            forecast: None,
            forecast_is_stale: false,
            shown: None,
            copies: Copies::default(),
            loads: 0,
            revision: 0,
            events: 0,
            problem: None,
        }
    }

    /// Carries out a command to its end. An error is also kept as [`Snapshot::problem`].
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<(), Error> {
        self.begin(command.into())?;
        self.work(Budget::UNLIMITED)
    }

    /// Moves by exactly so many simulated seconds, of either sign, paused or not.
    pub fn advance(&mut self, seconds: f64) -> Result<(), Error> {
        self.apply(Command::RunFor(seconds))
    }

    /// Moves as a window would in so many seconds of the wall clock, on a machine that keeps up.
    pub fn play(&mut self, seconds: f64) -> Result<(), Error> {
        if self.clock.paused {
            return Ok(());
        }
        self.advance(seconds * self.clock.scale() * self.direction())
    }

    /// The world at the displayed time.
    pub fn world(&self) -> &World {
        &self.cursor.moment.world
    }

    /// The displayed time.
    pub fn time(&self) -> Time {
        self.cursor.moment.time()
    }

    /// Carries out a command, except for any journey that it needs.
    fn begin(&mut self, command: Command) -> Result<(), Error> {
        self.dispatch(command).map_err(|error| self.report(error))
    }

    fn dispatch(&mut self, command: Command) -> Result<(), Error> {
        let require = |holds: bool, cause: &str| {
            holds
                .then_some(())
                .ok_or_else(|| Error::Invalid(cause.into()))
        };
        match command {
            Command::Load(loaded) => self.load(loaded),
            Command::Reset => {
                let story = self.reset_story();
                if self.story.extent != story.extent
                    || self.story.latest_edition() != story.latest_edition()
                {
                    self.set_out(Purpose::Reset, story.start(), Some(story));
                }
            }
            Command::Pause(paused) => {
                self.clock.paused = paused;
                self.stop_playing();
            }
            Command::Step => {
                self.clock.paused = true;
                self.set_out_one_step();
            }
            Command::Reverse(reversed) => {
                self.reversed = reversed;
                self.stop_playing();
            }
            Command::TimeScale(scale) => {
                require(scale > 0.0, "the time scale must be positive")?;
                self.clock.set_scale(scale);
                self.stop_playing();
            }
            Command::RunFor(seconds) => {
                require(seconds.is_finite(), "the time to run for is too large")?;
                self.set_out(Purpose::Run, self.time() + seconds, None);
            }
            Command::Edit { edit, gesture } => self.edit(edit, gesture)?,
            Command::Undo => self.return_to(Purpose::Undo),
            Command::Redo => self.return_to(Purpose::Redo),
            Command::Scrub(time) => {
                require(time.seconds().is_finite(), "that is not a time")?;
                let [start, end] = self.story.extent;
                let time = if time < start { start } else { time };
                self.clock.paused = true;
                self.set_out(Purpose::Scrub, if time > end { end } else { time }, None);
            }
            Command::Cancel => self.journey = None,
            Command::Trails(settings) => {
                settings.check()?;
                self.recording.trails = settings;
                self.cursor.moment.configure(&self.recording);
            }
            Command::Follow(ids) => {
                self.recording.followed = ids;
                self.cursor.moment.configure(&self.recording);
            }
            Command::Forecast(aim) => {
                if aim.is_none() {
                    self.forecast = None;
                }
                self.forecast_is_stale |= aim != self.aim;
                self.aim = aim;
            }
            Command::Plot(plots) => {
                let new = plots
                    .iter()
                    .any(|plot| !self.recording.plots.contains(plot));
                self.recording.plots = plots;
                self.cursor.moment.configure(&self.recording);
                if new {
                    self.backfill();
                }
            }
            Command::Saved(edition) => self.mark_saved(edition),
            Command::ViewEdited(unsaved) => {
                self.view_edit = unsaved.then(|| self.number(()).serial)
            }
        }
        Ok(())
    }

    fn load(&mut self, loaded: Loaded) {
        *self = Self {
            interrupt: self.interrupt.clone(),
            recording: Recording {
                trails: self.recording.trails,
                ..Recording::default()
            },
            loads: self.loads + 1,
            revision: self.revision + 1,
            events: self.events,
            ..Self::new(loaded)
        };
        self.cursor.moment.configure(&self.recording);
    }

    fn edit(&mut self, edit: Edit, gesture: Option<u64>) -> Result<(), Error> {
        if edit.is_idle(self.world()) {
            return Ok(());
        }
        let continued = gesture.is_some() && gesture == self.gesture;
        let before = (!continued).then(|| self.bookmark(edit.label(self.world().bodies())));
        // The commands that follow a throw must not cancel it, so nothing interrupts this.
        let edit = edit.solved(self.world(), &Interrupt::default())?;
        self.cursor.moment.edit(&edit)?;
        self.story.append(&mut self.cursor, edit);
        self.cursor.moment.configure(&self.recording);
        if let Some(before) = before {
            self.remember(before);
        }
        (self.gesture, self.journey) = (gesture, None);
        // Played backwards, history would take the edit back at once.
        self.reversed = false;
        self.books.void();
        self.changed();
        Ok(())
    }

    /// With nothing to undo or redo, nothing happens.
    fn return_to(&mut self, purpose: Purpose) {
        let stack = if matches!(purpose, Purpose::Undo) {
            &self.undo
        } else {
            &self.redo
        };
        if let Some(bookmark) = stack.last() {
            let (time, story) = (bookmark.time, bookmark.story.clone());
            self.books.void();
            self.set_out(purpose, time, Some(story));
        }
    }

    /// The forecast to work out, if the last one no longer holds.
    fn forecast_task(&mut self) -> Option<forecast::Task> {
        /// Seconds of play that a forecast covers at most, for a body that never comes round.
        const LONGEST_PLAY: f64 = 3600.0;
        let aim = self
            .aim
            .clone()
            .filter(|_| std::mem::take(&mut self.forecast_is_stale))?;
        Some(forecast::Task {
            aim,
            world: self.world().fork(),
            followed: self.recording.followed.clone(),
            horizon: LONGEST_PLAY * self.clock.scale(),
        })
    }

    fn stop_playing(&mut self) {
        self.journey.take_if(|journey| journey.is_play());
    }

    fn direction(&self) -> f64 {
        if self.reversed { -1.0 } else { 1.0 }
    }

    fn changed(&mut self) {
        (self.shown, self.forecast_is_stale) = (None, true);
        self.revision += 1;
    }

    fn report(&mut self, error: Error) -> Error {
        self.problem = Some(self.number(error.to_string()));
        error
    }

    fn number<T>(&mut self, value: T) -> Numbered<T> {
        self.events += 1;
        Numbered {
            serial: self.events,
            value,
        }
    }
}
