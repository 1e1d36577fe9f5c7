//! What a session asks of a film, and the stand-in that a film draws in its place.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use anyhow::{Result, ensure};

use super::Session;
use super::driver::Driver;
use crate::command::{Command, Dialog, Film};
use crate::film::{Footage, Format, Script};
use crate::simulation::{Simulation, Snapshot};
use crate::view::Course;

#[derive(Default)]
pub(super) struct Filming {
    format: Format,
    /// What waits for a window.
    requests: Vec<Film>,
    footage: Option<Footage>,
    framing: Option<Framing>,
}

/// What a preview shows around its film.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    /// The film's width over its height.
    pub aspect: f32,
    /// How many have been played.
    pub seconds: f64,
    /// In seconds.
    pub length: f64,
}

impl Session {
    /// The kind of film that the window records.
    pub fn film_format(&self) -> Format {
        self.filming.format
    }

    /// The film of its keyframes, or if it has none, of the camera as it stands.
    pub fn script(&self, format: &Format) -> Result<Script> {
        Script::new(&self.view.keyframes, self.keyframe(0.0), format)
    }

    /// How far the window's recording has got, while there is one.
    pub fn footage(&self) -> Option<Footage> {
        self.filming.footage
    }

    /// What a control for recording does now: it asks for a file, or stops the film under way.
    pub fn record_or_stop(&self) -> Command {
        self.footage()
            .map_or(Dialog::Record.into(), |_| Film::Stop.into())
    }

    /// For the window to tell of its recording.
    pub fn set_footage(&mut self, footage: Option<Footage>) {
        self.filming.footage = footage;
        self.dialog
            .take_if(|asked| footage.is_none() && matches!(asked, Dialog::Recording));
    }

    /// The previews, recordings and stops that are waiting for a window.
    pub fn take_film_requests(&mut self) -> Vec<Film> {
        std::mem::take(&mut self.filming.requests)
    }

    /// The film that this stands in for, if it is a preview.
    pub fn framing(&self) -> Option<Framing> {
        self.filming.framing
    }

    /// Whether the selection is marked. In a film with no panels, it is only how a body was followed.
    pub fn marks_selection(&self) -> bool {
        self.interface.panels || !matches!(self.driver, Driver::Absent(_))
    }

    pub(crate) fn frame_as(&mut self, framing: Framing) {
        self.filming.framing = Some(framing);
    }

    /// A session that looks like this one and has no simulation, and a fork of this one's
    /// simulation, now or soon, whose moments it can be [shown](Self::show).
    pub(crate) fn stand_in(&self, panels: bool) -> (Self, Receiver<Simulation>) {
        let mut view = self.view.clone();
        view.throw = None;
        let driver = Driver::Absent(self.snapshot.clone());
        let mut stand_in = Self::showing(driver, self.gpu.clone(), view, self.home.1);
        (stand_in.source, stand_in.settings) = (self.source.clone(), self.settings);
        stand_in.interface.panels = panels;
        (stand_in, self.driver.fork())
    }

    /// Has a stand-in show `snapshot`, from where `course` is at so many `seconds`.
    pub(crate) fn show(&mut self, snapshot: Snapshot, course: &Course, seconds: f64, sweep: f64) {
        let snapshot = Arc::new(snapshot);
        self.driver = Driver::Absent(snapshot.clone());
        self.refresh(snapshot);
        self.view
            .take_course(course, seconds, sweep, &self.snapshot);
    }

    pub(super) fn set_film_format(&mut self, format: Format) -> Result<()> {
        ensure!(
            !format.size.contains(&0),
            "a film needs a width and a height"
        );
        ensure!(
            Format::SUPERSAMPLES.contains(&format.supersample),
            "that supersampling is not on offer"
        );
        self.script(&format)?;
        self.filming.format = format;
        Ok(())
    }

    pub(super) fn ask_window_to(&mut self, request: Film) -> Result<()> {
        if matches!(request, Film::Record(_)) {
            ensure!(
                self.filming.footage.is_none(),
                "a film is being recorded already"
            );
            self.dialog = None;
        }
        self.filming.requests.push(request);
        Ok(())
    }
}
