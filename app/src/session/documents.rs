//! Opening a scene with its view, and saving one.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use anyhow::{Result, bail};
use universe_engine::{Date, Scene, World};

use super::{Message, Session};
use crate::files::{self, Output};
use crate::simulation::{Capture, Command, Loaded};
use crate::view::{Playback, View};

/// A file that waits for the simulation to hand over its state.
pub(super) struct Saving {
    path: PathBuf,
    output: Output,
    view: serde_json::Value,
    capture: Receiver<Capture>,
}

pub(super) fn read_view(source: &Path, scene: &Scene, world: &World) -> Result<(View, Playback)> {
    let view = View::read(scene.view.as_ref(), world.bodies(), world.physics());
    Ok(view.map_err(|error| error.at(source.display()))?)
}

impl Session {
    /// The present view, as the `view` object of a scene file.
    pub fn view_json(&self) -> serde_json::Value {
        let playback = Playback {
            time_scale: self.snapshot.time_scale,
            trails: self.snapshot.trail_settings,
        };
        self.view.write(&self.snapshot.bodies, playback)
    }

    /// The present scene plays on until the new one is built, and stays if that fails.
    pub(super) fn open(&mut self, source: PathBuf, date: Option<Date>) -> Result<()> {
        let backend = self.snapshot.backend;
        self.opening = Some(source.clone());
        self.driver.load(move || {
            let mut scene = files::open_scene(&source)?;
            scene.start = date.or(scene.start);
            let world = scene
                .build(backend)
                .map_err(|error| error.at(source.display()))?;
            read_view(&source, &scene, &world)?;
            Ok(Loaded::new(scene, world))
        })
    }

    /// Takes the view of the scene that the snapshot has begun to show.
    pub(super) fn adopt_scene(&mut self) -> Result<()> {
        let snapshot = self.snapshot.clone();
        let read = |json| View::read(json, &snapshot.bodies, &snapshot.physics);
        // In the moments since it was checked, a body that the view names may have merged.
        let (view, playback) = read(snapshot.scene.view.as_ref()).or_else(|_| read(None))?;
        self.source = self.opening.take().unwrap_or_default();
        self.home = (view.look, playback);
        self.view = view;
        self.begin_playback()
    }

    pub(super) fn begin_playback(&mut self) -> Result<()> {
        let Playback { time_scale, trails } = self.home.1;
        self.apply(Command::Trails(trails))?;
        self.apply(Command::TimeScale(time_scale))
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        let saving = Saving {
            output: Output::create(&path)?,
            path,
            view: self.view_json(),
            capture: self.driver.capture(),
        };
        self.saving.push(saving);
        self.finish_saving()
    }

    /// Writes each file whose state has come, in the order in which they were asked for.
    pub(super) fn finish_saving(&mut self) -> Result<()> {
        while let Some(first) = self.saving.first() {
            let capture = match first.capture.try_recv() {
                Err(TryRecvError::Empty) => break,
                capture => capture,
            };
            let Saving {
                path, output, view, ..
            } = self.saving.remove(0);
            let Ok(Capture { mut scene, edition }) = capture else {
                bail!(
                    "{}: cannot write it: the simulation has stopped",
                    path.display()
                );
            };
            scene.view = Some(view);
            output.fill(|output| scene.write(output))?;
            self.messages
                .push(Message::news(format!("Saved {}", path.display())));
            self.source = path;
            self.apply(Command::Saved(edition))?;
        }
        Ok(())
    }
}
