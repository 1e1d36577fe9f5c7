//! Editing keyframes, which count as unsaved work and share undo with the simulation's edits.

use anyhow::{Context, Result, ensure};

use super::Session;
use crate::command::{Command, Film};
use crate::simulation::{self, Edition};
use crate::view::Keyframe;

/// Seconds of film from the last keyframe to a new one.
const GAP: f64 = 4.0;
/// What undo and redo say that they act on.
const LABEL: &str = "keyframes";

/// Where the simulation's own undo stands: its newest edits, and what it would take back.
type Standing = (Edition, Option<String>);

/// Earlier and later lists of keyframes. Each is next in turn only while the simulation stands as
/// it did then, so one Undo goes through both histories in order.
#[derive(Default)]
pub(super) struct Revisions {
    /// For undo, and for redo.
    stacks: [Vec<(Standing, Vec<Keyframe>)>; 2],
    /// Those that the scene's file has.
    saved: Vec<Keyframe>,
}

impl Revisions {
    pub fn new(saved: &[Keyframe]) -> Self {
        Self {
            saved: saved.into(),
            ..Self::default()
        }
    }
}

impl Session {
    /// What undo would take back, and what redo would do again.
    pub fn undo_and_redo(&self) -> [Option<&str>; 2] {
        [(false, &self.snapshot.undo), (true, &self.snapshot.redo)]
            .map(|(redo, own)| self.has_revision(redo).then_some(LABEL).or(own.as_deref()))
    }

    pub(super) fn film(&mut self, command: Film) -> Result<()> {
        let mut keys = self.view.keyframes.clone();
        let old = |place: usize| {
            self.view
                .keyframes
                .get(place)
                .context("there is no such keyframe")
        };
        match command {
            Film::Add => keys.push(self.keyframe(keys.last().map_or(0.0, |last| last.at + GAP))),
            Film::Update(place) => {
                let &Keyframe { at, turns, .. } = old(place)?;
                keys[place] = Keyframe {
                    turns,
                    ..self.keyframe(at)
                };
            }
            Film::Set(place, key) => {
                old(place)?;
                keys[place] = key;
            }
            Film::Earlier(place) => {
                ensure!(place > 0, "that keyframe is the first");
                return self.film(Film::Later(place - 1));
            }
            Film::Later(place) => {
                (keys[place].at, keys[place + 1].at) = (old(place + 1)?.at, old(place)?.at);
            }
            Film::Delete(place) => {
                old(place)?;
                keys.remove(place);
            }
            Film::GoTo(place) => {
                let key = *old(place)?;
                self.view.look.fov = key.fov;
                self.apply(Command::GlideTo(
                    self.view.pose_for(key.pose, &self.snapshot),
                ))?;
                return self.apply(simulation::Command::TimeScale(key.time_scale));
            }
            Film::SetFormat(format) => return self.set_film_format(format),
            Film::Preview | Film::Record(_) | Film::Stop => return self.ask_window_to(command),
        }
        keys.sort_by(|a, b| a.at.total_cmp(&b.at));
        for (place, key) in keys.iter().enumerate() {
            key.check(keys[..place].last())?;
        }
        if keys != self.view.keyframes {
            self.revisions.stacks[1].clear();
            self.revise(keys, 0)?;
        }
        Ok(())
    }

    /// Whether the next undo, or `redo`, is of keyframes.
    pub(super) fn has_revision(&self, redo: bool) -> bool {
        let next = self.revisions.stacks[usize::from(redo)].last();
        next.is_some_and(|(standing, _)| *standing == self.standing())
    }

    pub(super) fn take_revision(&mut self, redo: bool) -> Result<()> {
        let next = self.revisions.stacks[usize::from(redo)].pop();
        next.map_or(Ok(()), |(_, keys)| self.revise(keys, usize::from(!redo)))
    }

    /// Notes that the scene's file has these keyframes.
    pub(super) fn keyframes_saved(&mut self, keys: Vec<Keyframe>) -> Result<()> {
        self.revisions.saved = keys;
        self.mark_keyframes()
    }

    /// The camera and the time scale as they are, `at` so many seconds of film.
    pub fn keyframe(&self, at: f64) -> Keyframe {
        let time_scale = self.asked.1.unwrap_or(self.snapshot.time_scale);
        self.view.keyframe(at, time_scale, &self.snapshot.bodies)
    }

    /// Takes `keys`, and puts the old ones on a `stack`.
    fn revise(&mut self, keys: Vec<Keyframe>, stack: usize) -> Result<()> {
        let old = (
            self.standing(),
            std::mem::replace(&mut self.view.keyframes, keys),
        );
        let stack = &mut self.revisions.stacks[stack];
        stack.push(old);
        stack.drain(..stack.len().saturating_sub(simulation::MOST_UNDONE));
        self.mark_keyframes()
    }

    fn mark_keyframes(&mut self) -> Result<()> {
        let unsaved = self.view.keyframes != self.revisions.saved;
        self.just_edited |= unsaved;
        self.apply(simulation::Command::ViewEdited(unsaved))
    }

    fn standing(&self) -> Standing {
        (self.snapshot.edition, self.snapshot.undo.clone())
    }
}
