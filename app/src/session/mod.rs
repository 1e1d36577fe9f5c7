//! A scene in use: its simulation, its view, and the state of the panels.
//!
//! A [`Session`] takes [`Command`]s and fills a renderer's [`Frame`]. It has no window and no GPU
//! of its own, so the window, a picture and a test all drive the same one.

mod apply;
mod documents;
mod driver;
mod filming;
#[cfg(test)]
mod filming_tests;
mod hands;
mod interface;
mod keeping;
mod keyframing;
mod messages;
mod saving;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod throwing_tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use universe_engine::import::Choice;
use universe_engine::{Gpu, Scene, World};
use universe_render_vk::{Frame, Settings};

use crate::command::{Command, Coverage, Dialog, WindowCommand};
use crate::simulation::{self, Handle, Simulation, Snapshot};
use crate::view::{Census, Lens, Look, Playback, View};
use driver::Driver;
use filming::Filming;
pub use filming::Framing;
pub use interface::{Dock, Interface, Side};
use keeping::Keeping;
use keyframing::Revisions;
use messages::Messages;
pub use messages::{Message, Tone};
use saving::{Saving, Writing};

/// The bodies whose elements one of the window's frames works out: about a millisecond's worth.
const COUNTED_IN_A_FRAME: usize = 1 << 15;

/// `RUST_LOG=commands=debug` shows each command, and at the end the kinds that never came.
const COMMAND_LOG: &str = "commands";

/// Everything that the app holds.
///
/// ```
/// use universe_sim::command::Command;
/// use universe_sim::session::Session;
///
/// let scene = universe_sim::files::open_scene("two-body".as_ref())?;
/// let world = scene.build(Default::default())?;
/// let mut session = Session::new("two-body".as_ref(), scene, world)?;
/// session.apply(Command::NextBody)?;
/// assert_eq!(session.view().selection, Some(session.snapshot().bodies.ids()[0]));
/// # anyhow::Ok(())
/// ```
pub struct Session {
    driver: Driver,
    snapshot: Arc<Snapshot>,
    /// The first world's, for those that are opened later.
    gpu: Gpu,
    view: View,
    census: Census,
    /// What the scene began with.
    home: (Look, Playback),
    settings: Settings,
    /// What the flags and the device make of the renderer's own defaults.
    default_settings: Settings,
    interface: Interface,
    messages: Messages,
    /// The omissions of this scene that the user has been told of.
    told: Vec<String>,
    source: PathBuf,
    /// Whether the source is written by hand or in another format, and so must not be saved over.
    original: bool,
    /// What the command line chose from a file, for when it is opened again.
    choice: (PathBuf, Choice),
    dialog: Option<Dialog>,
    revisions: Revisions,
    filming: Filming,
    keeping: Option<Keeping>,
    saving: Vec<Saving>,
    writing: Option<Writing>,
    /// A pause and a time scale that no snapshot shows yet, so that quick key presses add up.
    asked: (Option<bool>, Option<f64>),
    /// Whether an edit has been sent since the snapshot was taken.
    just_edited: bool,
    window_commands: Vec<WindowCommand>,
    changed: bool,
    sent: Coverage,
}

impl Session {
    /// Starts `world`, which `scene` built. `source` is its preset's name or its path. Time moves
    /// only when it is told to, and each command is done when it returns.
    pub fn new(source: &Path, scene: Scene, world: World) -> Result<Self> {
        let (view, playback) = documents::read_view(source, &scene, &world)?;
        let original = !scene.is_saved();
        let gpu = world.gpu().clone();
        let driver = Driver::Direct(Box::new(Simulation::new((scene, world))));
        let mut session = Self::showing(driver, gpu, view, playback);
        (session.source, session.original) = (source.into(), original);
        session.begin_playback()?;
        Ok(session)
    }

    fn showing(mut driver: Driver, gpu: Gpu, view: View, playback: Playback) -> Self {
        Self {
            snapshot: driver.frame(),
            driver,
            revisions: Revisions::new(&view.keyframes),
            filming: Filming::default(),
            home: (view.look.clone(), playback),
            gpu,
            view,
            census: Census::default(),
            settings: Settings::default(),
            default_settings: Settings::default(),
            interface: Interface::default(),
            messages: Messages::default(),
            told: Vec::new(),
            source: PathBuf::new(),
            original: false,
            choice: Default::default(),
            dialog: None,
            keeping: None,
            saving: Vec::new(),
            writing: None,
            asked: (None, None),
            just_edited: false,
            window_commands: Vec::new(),
            changed: false,
            sent: Coverage::default(),
        }
    }

    /// Moves the simulation to a thread of its own, where it plays against the wall clock and calls
    /// `wake` whenever there is something new to draw.
    pub fn threaded(self, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let driver = match self.driver {
            Driver::Direct(simulation) => Driver::Threaded(Handle::start(*simulation, wake)?),
            threaded => threaded,
        };
        Ok(Self { driver, ..self })
    }

    /// The moment that is shown.
    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// The camera, the look and the selection.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The crowd's elements, as far as [`Self::count`] has found them.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// Works on the census, before a frame is drawn. A picture's is always complete.
    pub fn count(&mut self) {
        let budget = if self.is_threaded() {
            COUNTED_IN_A_FRAME
        } else {
            usize::MAX
        };
        self.census.update(&self.view, &self.snapshot, budget);
    }

    /// Whether the census needs more frames.
    pub fn is_counting(&self) -> bool {
        self.census.is_behind(&self.view, &self.snapshot)
    }

    /// The renderer's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The panels' state.
    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    /// What there is to tell the user, oldest first.
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.messages.iter()
    }

    /// The scene's preset name or path. It is empty for one that has neither.
    pub fn source(&self) -> &Path {
        &self.source
    }

    /// What to call the scene.
    pub fn title(&self) -> &str {
        let file = self.source.file_stem().and_then(|stem| stem.to_str());
        Some(&*self.snapshot.scene.title)
            .filter(|title| !title.is_empty())
            .or(file)
            .unwrap_or("Untitled")
    }

    /// The time scale and the trails that the scene began with.
    pub fn playback(&self) -> Playback {
        self.home.1
    }

    /// Applies a command, and shows a refusal to the user.
    pub fn send(&mut self, command: impl Into<Command>) {
        let result = self.apply(command);
        self.report(result);
    }

    /// Changes the renderer's settings, and what resetting them returns to.
    pub fn adjust_defaults(&mut self, change: impl Fn(&mut Settings)) {
        change(&mut self.settings);
        change(&mut self.default_settings);
    }

    /// Moves as a window would in so many seconds at the present time scale, paused or not.
    pub fn play_for(&mut self, seconds: f64) -> Result<()> {
        let direction = if self.snapshot.reversed { -1.0 } else { 1.0 };
        self.apply(simulation::Command::RunFor(
            seconds * direction * self.snapshot.time_scale,
        ))
    }

    /// Begins a frame, `seconds` after the last: takes the latest snapshot, and moves the camera.
    pub fn update(&mut self, seconds: f64, now: Instant) {
        let snapshot = self.driver.frame();
        self.take_in(snapshot, now);
        self.view.camera.animate(seconds);
    }

    /// Saves and keeps what is due, while no frames are drawn.
    pub fn update_unseen(&mut self, now: Instant) {
        let snapshot = self.driver.glance();
        self.take_in(snapshot, now);
    }

    /// Ends the camera's glide now.
    pub fn finish_moving(&mut self) {
        self.view.camera.finish_moving();
    }

    /// The same for a single picture, which shows each surface sharp however fast it turns.
    pub fn hold_still(&mut self) {
        self.finish_moving();
        self.view.still = true;
    }

    /// Fills `frame` with the scene as `lens` shows it.
    pub fn draw(&self, lens: &Lens, frame: &mut Frame) {
        frame.clear();
        frame.settings = self.settings;
        self.view.draw(&self.snapshot, &self.census, lens, frame);
    }

    /// Whether the next frame would differ from the last even if nobody did anything.
    pub fn is_moving(&self) -> bool {
        !self.snapshot.paused || self.view.camera.is_moving()
    }

    /// Whether frames are needed to finish some work, even if nothing moves.
    pub fn is_busy(&self) -> bool {
        self.is_counting() || self.writing.is_some()
    }

    /// When a message next goes away by itself, or the settings are next written.
    pub fn next_expiry(&self) -> Option<Instant> {
        let times = [self.messages.next_expiry(), self.next_write()];
        times.into_iter().flatten().min()
    }

    /// Whether any command has been applied since this was last asked.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    /// The commands that are waiting for a window.
    pub fn take_window_commands(&mut self) -> Vec<WindowCommand> {
        std::mem::take(&mut self.window_commands)
    }

    /// Shows a failure to the user.
    pub fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.messages.push(Message::error(format!("{error:#}")));
            self.changed = true;
        }
    }

    fn take_in(&mut self, snapshot: Arc<Snapshot>, now: Instant) {
        self.messages.expire(now);
        self.refresh(snapshot);
        let saved = self.finish_saving();
        self.report(saved);
        let kept = self.keep_forecast();
        self.report(kept);
        self.keep_up(now);
    }

    /// Takes a new snapshot, and brings everything that refers to the old one up to date.
    fn refresh(&mut self, new: Arc<Snapshot>) {
        let old = std::mem::replace(&mut self.snapshot, new.clone());
        self.just_edited &= Arc::ptr_eq(&old, &new);
        self.asked.0.take_if(|paused| *paused == new.paused);
        self.asked.1.take_if(|scale| *scale == new.time_scale);
        if new.loads != old.loads {
            for text in self.told.drain(..) {
                self.messages.withdraw(&text);
            }
            let adopted = self.adopt_scene();
            self.report(adopted);
        }
        if let Some(problem) = new.problem.as_ref().filter(|_| new.problem != old.problem) {
            self.messages.push(Message::error(&problem.value));
            self.asked = (None, None);
        }
        if self.is_threaded() && self.interface.panels {
            self.tell_omissions(&new.omissions);
        }
        self.view.follow(&new);
    }

    /// Each is said once. It then stands in the diagnostics.
    fn tell_omissions(&mut self, omissions: &[String]) {
        for text in omissions {
            if !self.told.contains(text) {
                self.told.push(text.clone());
                let (text, tone) = (text.clone(), Tone::Caution);
                self.messages.push(Message { text, tone });
            }
        }
    }
}
