//! Steps that no contact cuts short, for scenes of many bodies (see `contacts::crowd`).
//!
//! The integrator keeps the bodies that the step began with until the step ends. The displayed
//! bodies are merged as the displayed time passes each merge, and that is undone to read on. The
//! bodies that hit something under the map are treated so until its own step ends, or for many such
//! steps if none has mass.

use super::{Watcher, World};
use crate::contacts::FEW_BODIES;
use crate::system::Halt;
use crate::{IntegratorKind, Time};

/// The steps of the map for which it keeps a massless body that has hit something. Taking any number out
/// costs about twenty.
const HITS_WAIT: f64 = 100.0;

impl World {
    #[inline]
    pub(super) fn is_crowded(&self) -> bool {
        self.bodies().len() > FEW_BODIES
            && !matches!(
                self.plan.integrator,
                IntegratorKind::Gauss | IntegratorKind::WisdomHolman
            )
    }

    /// Takes the next step with all its contacts, and returns its signed length.
    #[inline(never)]
    pub(super) fn step_crowd(&mut self, direction: f64) -> Result<f64, Halt> {
        let (integrator, system) = (&mut self.integrator, &mut self.system);
        let h = integrator.lay_out(system, direction, self.now.seconds())?;
        let detours = self.contacts.sweep_crowd(system, &**integrator, h);
        integrator.finish(system, &detours.shifts)?;
        *self.contacts.detours_mut() = detours;
        Ok(h)
    }

    /// Gets ready to move on within the step, and tells `watcher` of the impacts up to `to`.
    /// Returns the time of the one at which it stops, if it does.
    #[inline(never)]
    pub(super) fn announce(&mut self, mut to: Time, watcher: &mut impl Watcher) -> Option<Time> {
        self.unmerge();
        let (detours, mut stopped) = (self.contacts.detours(), false);
        let mut told = detours.told;
        for contact in &detours.contacts[told..] {
            if !self.has_come(contact.fraction, to) {
                break;
            }
            told += 1;
            let time = self.time_at(contact.fraction);
            if let Some(impact) = contact.impact(self.bodies())
                && watcher.collided(time, &impact).is_break()
            {
                (to, stopped) = (time, true);
            }
        }
        self.contacts.detours_mut().told = told;
        stopped.then_some(to)
    }

    /// Puts the merges so far in the ledger, and returns how many contacts there have been.
    fn note_detours(&mut self) -> usize {
        let detours = self.contacts.detours();
        let passed = (detours.contacts).partition_point(|c| self.has_come(c.fraction, self.now));
        let new = detours.contacts[..passed].iter().skip(detours.noted);
        let merges = new
            .filter(|contact| contact.merger())
            .filter_map(|contact| {
                Some((
                    self.time_at(contact.fraction),
                    contact.impact(self.bodies())?,
                ))
            });
        for (time, impact) in merges.collect::<Vec<_>>() {
            self.note_merge(time, impact);
        }
        self.contacts.detours_mut().noted = passed;
        passed
    }

    /// At the end of a piece of the map, gets ready for another with the bodies that have hit
    /// something still in it. Returns false if it is time to take them out.
    #[inline(never)]
    pub(super) fn put_off_landing(&mut self) -> bool {
        if self.plan.integrator != IntegratorKind::WisdomHolman || self.contacts.pending() {
            return false;
        }
        self.unmerge();
        let hits = self.note_detours();
        let first = self.merges().iter().rev().nth(hits.saturating_sub(1));
        let longest = HITS_WAIT * self.plan.step.unwrap_or(0.0);
        let recent = first.is_some_and(|first| (self.now.seconds() - first.time).abs() < longest);
        !self.integrator.is_at_pause()
            || (recent && !self.contacts.detours().move_mass(self.bodies()))
    }

    /// Lays the contacts so far over the bodies' state, which was read at `fraction`.
    #[inline(never)]
    pub(super) fn show_detours(&mut self, fraction: f64) {
        let passed = self.note_detours();
        let detours = self.contacts.detours();
        let moment = [fraction, self.h];
        // The map's parties book them. A crowd's are worth their cost only once a step.
        let tides = fraction == 1.0 && self.plan.integrator != IntegratorKind::WisdomHolman;
        self.unmerged = detours.replay(passed, moment, tides, &mut self.system, &mut self.unbooked);
        if !self.unmerged.is_empty() {
            self.refresh_extras();
        }
    }

    /// Goes back to the bodies that the step began with, those that have merged side by side.
    pub(crate) fn unmerge(&mut self) {
        if !self.unmerged.is_empty() {
            self.system.make_room();
            (self.system.bodies).rewrite(&std::mem::take(&mut self.unmerged));
            self.refresh_extras();
            self.shown = false;
        }
    }

    /// At the end of the step, hands the integrator what the contacts have done.
    #[inline(never)]
    pub(super) fn land(&mut self) -> Result<(), Halt> {
        self.show();
        let mapped = self.plan.integrator == IntegratorKind::WisdomHolman;
        let cut = mapped && self.contacts.pending();
        let carried = match self.contacts.detours().unions().filter(|_| !cut) {
            Some(unions) => self.integrator.carry_on(&mut self.system, &unions)?,
            None => false,
        };
        self.contacts
            .land(mapped && self.bodies().len() > FEW_BODIES);
        if carried {
            self.unmerged.clear();
            self.book();
            self.shown = !mapped;
        } else {
            self.restart();
        }
        Ok(())
    }

    /// Starts the integrator afresh from the displayed bodies.
    pub(super) fn restart(&mut self) {
        if self.unmerged.is_empty() {
            self.integrator.restart(&self.system);
        } else {
            self.rebuild_integrator();
        }
        self.close_step();
    }

    fn time_at(&self, fraction: f64) -> Time {
        self.start + fraction * self.h
    }

    fn has_come(&self, fraction: f64, by: Time) -> bool {
        (by - self.time_at(fraction)) * self.h.signum() >= 0.0
    }
}
