//! What the pointer's commands do: picking, throwing, and keeping the forecast on the right body.

use anyhow::{Context, Result};

use super::Session;
use crate::command::Command;
use crate::simulation::Command::{Forecast, Pause};
use crate::spawn::Kind;
use crate::view::{Pointer, Throw};

impl Session {
    /// The first click of a double click may have caught a body that has moved on since.
    pub(super) fn focus_at(&mut self, pointer: Pointer) -> Result<()> {
        let under = self.view.under(&self.snapshot.bodies, pointer);
        if let Some(id) = under.first().copied().or(self.view.selection) {
            self.apply(Command::Select(Some(id)))?;
            self.apply(Command::FocusSelection)?;
        }
        Ok(())
    }

    /// Time stands still meanwhile, so that the path that is shown is the one that is taken.
    pub(super) fn begin_throw(&mut self, kind: Kind, pointer: Pointer) -> Result<()> {
        let lens = self.view.lens(pointer.viewport);
        let body = kind.body_in(&self.snapshot.bodies, &self.snapshot.physics);
        let throw = Throw::begin(body, &self.snapshot, &lens, pointer.pixel);
        let mut throw = throw.context("Nothing can be thrown from there.")?;
        let paused = self.asked.0.unwrap_or(self.snapshot.paused);
        throw.was_playing = !paused || self.view.throw.as_ref().is_some_and(|old| old.was_playing);
        self.view.throw = Some(throw);
        self.apply(Pause(true))
    }

    pub(super) fn aim_throw(&mut self, pointer: Pointer) {
        if let Some(mut throw) = self.view.throw.take() {
            throw.aim_at(&self.view, &self.snapshot, pointer);
            self.view.throw = Some(throw);
        }
    }

    /// Adds the body if it is `released`, and lets time run again if it did before.
    pub(super) fn end_throw(&mut self, released: bool) -> Result<()> {
        let Some(throw) = self.view.throw.take() else {
            return Ok(());
        };
        self.keep_forecast()?;
        let result = if released {
            self.apply(throw.edit())
        } else {
            Ok(())
        };
        self.apply(Pause(!throw.was_playing)).and(result)
    }

    /// Tells the simulation what to forecast, if that has changed.
    pub(super) fn keep_forecast(&mut self) -> Result<()> {
        let wanted = self.view.wanted_forecast();
        if wanted == self.view.forecasting {
            return Ok(());
        }
        self.view.forecasting.clone_from(&wanted);
        self.apply(Forecast(wanted))
    }
}
