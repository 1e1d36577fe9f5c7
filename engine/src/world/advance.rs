//! Moving the displayed time: stepping, cutting steps at contacts, and reading the state.

use std::ops::ControlFlow;

use glam::DVec3;

use super::{Span, Watcher, World};
use crate::contacts::Outcome;
use crate::integrators::pace::{Pace, SHORTEST};
use crate::ledger::Accounts;
use crate::quantity::{Duration, Length};
use crate::system::Halt;
use crate::{Collisions, Error, Impact, Merge, Time, Totals};

impl World {
    /// Moves to `seconds` after the scene's start, forwards or backwards.
    pub fn advance_to(&mut self, seconds: f64) -> Result<(), Error> {
        self.advance(seconds.into(), &mut ())
    }

    /// Moves to `target`, or to where `watcher` stops it. On an error the world stands at its last
    /// good state.
    pub fn advance(&mut self, target: Time, watcher: &mut impl Watcher) -> Result<(), Error> {
        let remaining = target - self.now;
        // The square of a step must be finite.
        if remaining.is_nan() || remaining.abs() > 1e100 {
            return Err(Error::invalid("the time to run to is too large"));
        }
        self.travel(remaining.signum(), Some(target), watcher)
    }

    /// Moves to the end of the integrator's present step, or of the next if it is there already.
    /// `direction` is 1 for forwards and -1 for backwards.
    pub fn single_step(&mut self, direction: f64, watcher: &mut impl Watcher) -> Result<(), Error> {
        self.travel(direction.signum(), None, watcher)
    }

    fn travel(
        &mut self,
        direction: f64,
        target: Option<Time>,
        watcher: &mut impl Watcher,
    ) -> Result<(), Error> {
        if target == Some(self.now) {
            return Ok(());
        }
        self.check_step().map_err(|halt| self.explain(halt))?;
        self.open_books();
        self.totals.take();
        if self.h * direction < 0.0 {
            // What is ahead in the old direction, a contact included, will not happen.
            self.contacts = crate::contacts::Contacts::new(&mut self.system);
            self.restart();
        }
        let result = self.run(direction, target, watcher);
        self.show();
        if result.is_err() && self.h == 0.0 {
            // A first step that was begun has a direction, and the next may have the other.
            self.integrator.restart(&self.system);
        }
        result.map_err(|halt| self.explain(halt))
    }

    fn run(
        &mut self,
        direction: f64,
        target: Option<Time>,
        watcher: &mut impl Watcher,
    ) -> Result<(), Halt> {
        let mut end = self.start + self.h;
        loop {
            if self.now != end {
                let mut arrived = target.is_none_or(|target| (end - target) * direction >= 0.0);
                let mut to = target.filter(|_| arrived).unwrap_or(end);
                if self.contacts.detoured()
                    && let Some(stop) = self.announce(to, watcher)
                {
                    (to, arrived) = (stop, true);
                }
                let duration = to - self.now;
                self.shown = false;
                if let ControlFlow::Break(seconds) = watcher.moved(&Span {
                    world: self,
                    duration,
                }) {
                    self.now = if seconds.abs() < duration.abs() {
                        self.now + seconds
                    } else {
                        to
                    };
                    return Ok(());
                }
                self.now = to;
                if arrived {
                    return Ok(());
                }
            }
            if self.contacts.detoured() && !self.put_off_landing() {
                self.land()?;
            }
            if self.contacts.pending() && !self.is_crowded() {
                let impacts = self.resolve_contacts(direction);
                let stop = |impact: &&Impact| watcher.collided(self.now, impact).is_break();
                if impacts.iter().filter(stop).count() > 0 {
                    return Ok(());
                }
            }
            if self.plan.is_due(self.steps, &self.system.physics) && self.review_plan()? {
                end = self.now;
                continue;
            }
            self.step(direction)?;
            end = self.start + self.h;
        }
    }

    /// Goes on with another step or method if the scene now asks for one, and returns whether it does.
    #[inline(never)]
    fn review_plan(&mut self) -> Result<bool, Halt> {
        self.show();
        let old = self.plan;
        let changed = self.plan.review(&self.system);
        if (self.plan.integrator, self.plan.solver) != (old.integrator, old.solver) {
            self.system.follow(&self.plan);
            self.contacts = crate::contacts::Contacts::new(&mut self.system);
        }
        if changed {
            self.rebuild_integrator();
            self.close_step();
        }
        self.check_step().map(|()| changed)
    }

    /// Fails if the planned step is lost in the rounding of the clock, so that no run would end.
    fn check_step(&self) -> Result<(), Halt> {
        let now = self.now.seconds();
        match self.plan.step.filter(|&step| step <= SHORTEST * now.abs()) {
            None => Ok(()),
            Some(step) if self.physics().step == Some(Duration(step)) => {
                let (step, now) = (Duration(step), Duration(now));
                let cause = format!("a step of {step} is too short to move time on from {now}");
                Err(Error::Breakdown(cause).into())
            }
            Some(_) => Err(Halt::Singular(Pace::by_pull(&self.system).fastest())),
        }
    }

    /// Takes the next step, from the displayed time, and cuts it at the first contact.
    #[inline]
    fn step(&mut self, direction: f64) -> Result<(), Halt> {
        let crowd = self.contacts.possible() && self.is_crowded();
        self.h = match crowd {
            true => self.step_crowd(direction)?,
            false => (self.integrator).step(&mut self.system, direction, self.now.seconds())?,
        };
        self.start = self.now;
        self.steps += 1;
        if crowd || !self.contacts.possible() {
            return Ok(());
        }
        if let Some(fraction) = self.contacts.sweep(&self.system, &*self.integrator) {
            // A step that stayed whole would pass through the contact, so this one cannot be
            // interrupted.
            let interrupt = std::mem::take(&mut self.system.interrupt);
            let shortened = self.integrator.shorten(&mut self.system, fraction);
            self.system.interrupt = interrupt;
            shortened?;
            self.h *= fraction;
        }
        let hits = self.integrator.hits();
        if self.contacts.detoured() || !hits.is_empty() {
            self.contacts.detours_mut().carry_over(&self.system, hits);
        }
        Ok(())
    }

    /// Brings the bodies' state to the displayed time.
    pub(super) fn show(&mut self) {
        if std::mem::replace(&mut self.shown, true) {
            return;
        }
        let elapsed = self.now - self.start;
        let fraction = if self.now == self.start + self.h {
            1.0
        } else {
            elapsed / self.h
        };
        let mut state = std::mem::take(&mut self.system.bodies.state);
        self.integrator.read(&mut self.system, fraction, &mut state);
        let mut take_slot = |slot: usize| {
            let integral = state.velocity.get(slot);
            state.position.set(slot, DVec3::ZERO);
            state.velocity.set(slot, DVec3::ZERO);
            integral
        };
        let slot = self.system.bodies.len();
        let outside = Totals {
            energy: 0.0,
            momentum: take_slot(slot),
            angular_momentum: take_slot(slot + 1),
        };
        self.system.bodies.state = state;
        self.unbooked = Accounts {
            outside,
            ..Accounts::default()
        };
        if self.contacts.detoured() {
            self.show_detours(fraction);
        }
        if self.contacts.resting() {
            let before = self.system.totals().0;
            let outcome = self.contacts.settle(&mut self.system, elapsed);
            self.charge(before - self.system.totals().0, &outcome);
        }
    }

    /// Merges and bounces whatever touches at the end of the last step, and restarts from there.
    fn resolve_contacts(&mut self, direction: f64) -> Vec<Impact> {
        self.show();
        let (touching, count) = (
            self.contacts.due(&self.system, direction),
            self.bodies().len(),
        );
        let before = (!touching.is_empty()).then(|| self.system.totals());
        let outcome = self.contacts.resolve(&mut self.system, touching, direction);
        let merged = self.bodies().len() != count;
        if merged {
            self.refresh_extras();
        }
        self.contacts.hold(&mut self.system);
        if merged {
            self.rebuild_integrator();
        } else {
            self.integrator.restart(&self.system);
        }
        if let Some(before) = before {
            let loss = self.ledger.loss(before, self.system.totals());
            self.charge(loss, &outcome);
        }
        self.close_step();
        for impact in outcome.impacts.iter().filter(|impact| impact.merged) {
            self.note_merge(self.now, impact.clone());
        }
        outcome.impacts
    }

    pub(super) fn note_merge(&mut self, time: Time, impact: Impact) {
        let [survivor, absorbed] = impact.names;
        self.ledger.merges.push(Merge {
            time: time.seconds(),
            body: Some(impact.bodies[0]),
            survivor,
            absorbed,
            speed: impact.speed,
            site: impact.site,
        });
        self.heirs.insert(impact.bodies[1], impact.bodies[0]);
    }

    /// Shares what contacts have cost among the accounts.
    fn charge(&mut self, loss: Totals, outcome: &Outcome) {
        let walls = if outcome.paired { outcome.walls } else { loss };
        self.unbooked.walls += walls;
        let mut collisions = loss - walls;
        if let Some(heat) = outcome.merge_heat {
            self.unbooked.binding.energy += collisions.energy - heat;
            collisions.energy = heat;
        }
        self.unbooked.collisions += collisions;
    }

    #[cold]
    fn explain(&self, halt: Halt) -> Error {
        let (body, singular) = match halt {
            Halt::Other(error) => return *error,
            Halt::NotFinite(body) => (body, false),
            Halt::Singular(body) => (body, true),
        };
        let bodies = self.bodies();
        let distance = |other: usize| {
            bodies
                .positions()
                .get(other)
                .distance(bodies.positions().get(body))
        };
        let others =
            (0..bodies.len()).filter(|&other| other != body && other.min(body) < bodies.sources());
        let nearest = others.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let (name, time) = (bodies.name(body), Duration(self.now.seconds()));
        let advice = match self.physics().collisions {
            Collisions::Ignore => "collisions are ignored: let them collide, or set a softening",
            _ => "give them radii so that they collide, or set a softening",
        };
        Error::Breakdown(
            match nearest.map(|other| (bodies.name(other), Length(distance(other)))) {
                Some((other, _)) if singular => format!(
                    "at {time}, {name} and {other} meet as points, where gravity is infinite; {advice}"
                ),
                Some((other, distance)) => format!(
                    "after {time}, the state of {name} stops being finite, {distance} from {other}; \
                 if they met, {advice}"
                ),
                None => format!("after {time}, the state of {name} stops being finite"),
            },
        )
    }
}
