//! Opening a scene with its view, saving one, and asking before any edit is lost.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use universe_engine::constants::DAY;
use universe_engine::import::{Choice, Journey};
use universe_engine::quantity::Duration;
use universe_engine::{Date, IntegratorKind, Scene, World};

use super::driver::Driver;
use super::{Message, Revisions, Session};
use crate::command::{Command, Dialog, Document, WindowCommand};
use crate::files::{self, Output};
use crate::simulation::{self, Loaded, Origin};
use crate::store::ViewWriter;
use crate::view::{Images, Keyframe, Playback, View};
use crate::{import, presets};

/// The presets that are the real sky and nothing else, and so mean something at any date.
const SKIES: [&str; 4] = ["solar-system", "inner", "earth-moon", "eclipse"];
/// A new scene, seen at a scale and a pace that suit a star with planets.
const EMPTY: &str = r#"{ "view": { "focus": "origin", "distance": "5 au", "time_scale": "30 d/s" }, "bodies": [] }"#;

pub(super) fn read_view(source: &Path, scene: &Scene, world: &World) -> Result<(View, Playback)> {
    let view = View::of(scene, world.bodies(), world.physics());
    let (mut view, playback) = view.map_err(|error| error.at(source.display()))?;
    view.images = Images::of(world.bodies()).with_context(|| source.display().to_string())?;
    Ok((view, playback))
}

/// The first turn ends a fifth farther out, within two seconds.
fn euler_lesson() -> Result<Scene> {
    let mut scene = files::open_scene("two-body".as_ref())?;
    scene.title = "Euler spirals out".into();
    scene.description = "Each step follows the tangent, so Earth gains energy.".into();
    scene.physics.integrator = IntegratorKind::Euler;
    scene.physics.step = Some(Duration(DAY));
    scene.view = Some(serde_json::json!({
        "time_scale": "1 yr/s", "distance": "7 au", "pitch": 75, "yaw": 0,
        "sizes": { "body": "Sun", "radius": "0.15 au", "exponent": 0.17 },
        "trails": { "turns": 20 }, "grid": { "show": false }
    }));
    Ok(scene)
}

impl Session {
    /// The present view, as the `view` object of a scene file.
    #[cfg(test)]
    pub(super) fn view_json(&self) -> serde_json::Value {
        self.view_writer()(&self.snapshot.bodies)
    }

    pub(super) fn view_writer(&self) -> ViewWriter {
        let playback = Playback {
            time_scale: self.snapshot.time_scale,
            trails: self.snapshot.trail_settings,
        };
        let mut view = self.view.clone();
        let heir = |key: &Keyframe| key.pose.focus.heir(&self.snapshot);
        let heirs: Vec<_> = view.keyframes.iter().map(heir).collect();
        Box::new(move |bodies| {
            for (key, heir) in view.keyframes.iter_mut().zip(heirs) {
                if key.pose.focus.locate(bodies).is_none() {
                    key.pose.focus = heir;
                }
            }
            view.write(bodies, playback)
        })
    }

    /// The question that waits for an answer.
    pub fn dialog(&self) -> Option<&Dialog> {
        self.dialog.as_ref()
    }

    /// Has the present source opened with this choice whenever it is opened again.
    pub fn remember_choice(&mut self, choice: Choice) {
        self.choice = (self.source.clone(), choice);
    }

    /// The file that saving replaces unasked, which is only ever one that was saved.
    pub fn file(&self) -> Option<&Path> {
        self.source_file().filter(|_| !self.original)
    }

    /// The file that the scene was read from, in any format.
    pub fn source_file(&self) -> Option<&Path> {
        let name = self.source.to_str();
        let none = name.is_some_and(|name| name.is_empty() || presets::find(name).is_some());
        (!none).then_some(&*self.source)
    }

    /// The scene that a date opens: this one, if it is the real sky or a file with a date, and
    /// otherwise the solar system.
    pub fn sky(&self) -> &Path {
        let dated_file = self.source_file().is_some() && self.snapshot.epoch.is_some();
        if dated_file || SKIES.iter().any(|name| self.source.as_os_str() == *name) {
            &self.source
        } else {
            SKIES[0].as_ref()
        }
    }

    pub(super) fn document(&mut self, command: Document) -> Result<()> {
        match command {
            Document::New => {
                let scene = |_: &Journey<'_>| Ok(Scene::parse(EMPTY.as_bytes())?);
                self.load(Origin::Source(PathBuf::new()), scene, false)?;
            }
            Document::OpenAll(paths) => match &paths[..] {
                [] => {}
                [path] => self.open(path.clone(), None, false)?,
                _ => {
                    let read = move |journey: &Journey<'_>| {
                        import::files(&paths, &Choice::default(), journey)
                    };
                    self.load(Origin::Source(PathBuf::new()), read, false)?;
                }
            },
            Document::GoToDate(sky, date) => self.open(sky, Some(date), true)?,
            Document::EulerLesson => {
                self.load(Origin::Source(PathBuf::new()), |_| euler_lesson(), false)?;
            }
            Document::Guard(command) if self.snapshot.unsaved || self.just_edited => {
                self.apply(Dialog::Unsaved(command))?;
            }
            Document::Guard(command) => self.apply(*command)?,
            Document::Save => match self.file() {
                Some(file) => self.save(file.into(), None)?,
                None => self.dialog = Some(Dialog::Save(None)),
            },
            Document::SaveThen(path, command) => self.save(path, Some(command))?,
            Document::Export(plot, path) => {
                let mut recorded = self.snapshot.series.iter();
                let series = recorded.find(|series| series.plot == plot);
                let series = series.context("that plot is no longer being recorded")?;
                Output::create(&path)?.fill(|output| series.write_csv(output))?;
                self.dialog = None;
                self.tell_saved(&path);
            }
            Document::Restore(path) => {
                let work = self.recoveries().iter().find(|work| work.path() == path);
                let read = work.context("that work is no longer on offer")?.reader();
                self.load(Origin::Recovery(path), |_| read(), true)?;
            }
            Document::Discard(path) => {
                self.take_recovery(&path)?.discard()?;
                if self.recoveries().is_empty() {
                    self.dialog = None;
                }
            }
            Document::Ask(dialog) => self.dialog = dialog,
        }
        Ok(())
    }

    /// Edits that will be offered at the next start need no question, but a recording does.
    /// Quitting again while a question stands is its answer.
    pub(super) fn quit(&mut self) {
        let asked = matches!(&self.dialog, Some(Dialog::Unsaved(then))
            if matches!(**then, Command::Window(WindowCommand::Quit)));
        if self.footage().is_some() && !asked && !matches!(self.dialog, Some(Dialog::Recording)) {
            self.send(Dialog::Recording);
        } else if self.snapshot.unsaved && self.is_threaded() && !self.keeps_work() && !asked {
            self.send(Dialog::Unsaved(Box::new(WindowCommand::Quit.into())));
        } else {
            self.window_commands.push(WindowCommand::Quit);
        }
    }

    pub(super) fn is_threaded(&self) -> bool {
        matches!(self.driver, Driver::Threaded(_))
    }

    pub(super) fn open(&mut self, source: PathBuf, date: Option<Date>, paused: bool) -> Result<()> {
        let origin = Origin::Source(source.clone());
        let choice = (self.choice.0 == source).then(|| self.choice.1.clone());
        let read = move |journey: &Journey<'_>| {
            let journey = Journey {
                date,
                interrupt: journey.interrupt.clone(),
                ..*journey
            };
            files::open(&source, &choice.unwrap_or_default(), &journey)
        };
        self.load(origin, read, paused)
    }

    /// The present scene plays on until the new one is built, and stays if that fails.
    fn load(
        &mut self,
        origin: Origin,
        read: impl FnOnce(&Journey<'_>) -> Result<Scene> + Send + 'static,
        paused: bool,
    ) -> Result<()> {
        let (backend, gpu) = (self.snapshot.backend, self.gpu.clone());
        let (Origin::Source(source) | Origin::Recovery(source)) = origin.clone();
        self.dialog = None;
        self.driver.load(move |interrupt| {
            let scene = read(&Journey {
                backend,
                interrupt: interrupt.clone(),
                ..Journey::default()
            })?;
            let world = scene
                .build_unless(interrupt, backend, &gpu)
                .map_err(|error| error.at(source.display()))?;
            read_view(&source, &scene, &world)?;
            Ok(Loaded::new(scene, world).with_origin(origin).paused(paused))
        })?;
        self.catch_up();
        Ok(())
    }

    /// Takes the view of the scene that the snapshot has begun to show.
    pub(super) fn adopt_scene(&mut self) -> Result<()> {
        let snapshot = self.snapshot.clone();
        let read = |json| View::read_what_is_left(json, &snapshot.bodies, &snapshot.physics);
        // In the moments since it was checked, a body that the view names may have merged.
        let (view, playback) = read(snapshot.scene.view.as_ref()).or_else(|_| read(None))?;
        self.home = (view.look.clone(), playback);
        self.revisions = Revisions::new(&view.keyframes);
        self.view = view;
        let images = Images::of(&snapshot.bodies).map(|images| self.view.images = images);
        self.report(images);
        (self.source, self.asked) = Default::default();
        match &snapshot.origin {
            Origin::Source(source) => self.source.clone_from(source),
            Origin::Recovery(path) => self.adopt_recovery(path)?,
        }
        self.original = !snapshot.scene.is_saved();
        if let Some(report) = &snapshot.scene.report {
            let readings = report.readings.iter().map(Message::news);
            for message in readings.chain(report.warnings.iter().take(2).map(Message::error)) {
                self.messages.push(message);
            }
        }
        self.note_recent();
        self.begin_playback()
    }

    pub(super) fn begin_playback(&mut self) -> Result<()> {
        let Playback { time_scale, trails } = self.home.1;
        self.apply(simulation::Command::Trails(trails))?;
        self.keep_trails()?;
        self.apply(simulation::Command::TimeScale(time_scale))
    }
}
