//! Changing the bodies or the laws of a running world, and booking the difference.

use super::{World, validate};
use crate::contacts::Contacts;
use crate::system::System;
use crate::{Bodies, Error, Physics, Plan};

/// With more sources than this, an edit of a few does not sum the potential energy afresh.
const MANY_SOURCES: usize = 1000;
/// So many passes over the sources still cost much less than two such sums.
const MOST_PASSES: usize = 32;

impl World {
    /// Adds, changes or removes bodies at the displayed time, and books the difference. If the
    /// result cannot run, it is refused and nothing changes.
    pub fn edit<R>(&mut self, change: impl FnOnce(&mut Bodies) -> R) -> Result<R, Error> {
        let mut bodies = self.bodies().clone();
        let result = change(&mut bodies);
        self.replace(bodies, self.physics().clone())?;
        Ok(result)
    }

    /// Gives the body at `index` the name and the looks of `details`, but not its flattening.
    /// Unlike [`Self::edit`], this leaves the trajectory the same to the bit.
    pub fn describe(&mut self, index: usize, details: crate::Details) {
        self.system.bodies.describe(index, details);
    }

    /// Changes the settings at the displayed time, and books the difference. If they cannot run,
    /// they are refused and nothing changes.
    pub fn set_physics(&mut self, physics: Physics) -> Result<(), Error> {
        if physics == *self.physics() {
            return Ok(());
        }
        self.replace(self.bodies().clone(), physics)
    }

    pub(super) fn replace(&mut self, bodies: Bodies, physics: Physics) -> Result<(), Error> {
        validate::check(&bodies, &physics)?;
        self.open_books();
        let mut new = System::new(bodies, physics, self.backend());
        (new.gpu, new.interrupt) = (self.gpu().clone(), self.interrupt().clone());
        let plan = Plan::choose(&new);
        let summing = |plan: &Plan, physics: &Physics| {
            (plan.solver, plan.spare, physics.solver, physics.accuracy)
        };
        // Another solver has another error, which must be booked too.
        let same_solver = summing(&plan, &new.physics) == summing(&self.plan, self.physics());

        let gain = same_solver.then(|| potential_gain(&self.system, &new));
        let (before, after) = match gain.flatten() {
            Some(gain) => {
                // The potential energy itself only sets a scale, so the books' figure will do.
                let rest = self.system.totals_but_potential();
                let potential = self.ledger.expected(self.unbooked).energy - rest.0.energy;
                let after = System::with_potential(new.totals_but_potential(), potential + gain);
                (System::with_potential(rest, potential), Some(after))
            }
            None => (self.totals(), None),
        };

        self.keep_notices();
        match same_solver {
            true => std::mem::swap(&mut new.solver, &mut self.system.solver),
            false => new.follow(&plan),
        }
        (self.system, self.plan) = (new, plan);
        self.totals.take();
        let after = after.unwrap_or_else(|| self.totals());
        let loss = self.ledger.loss(before, after);
        self.ledger.accounts.edits += loss;
        self.contacts = Contacts::new(&mut self.system);
        self.rebuild_integrator();
        self.close_step();
        Ok(())
    }
}

/// What the potential energy of the pairs gains, if the law stays and a few of many sources change.
fn potential_gain(old: &System, new: &System) -> Option<f64> {
    let law = |system: &System| {
        let physics = &system.physics;
        (
            physics.g,
            physics.softening,
            system.bodies.softening(physics),
        )
    };
    if law(old) != law(new) || old.bodies.sources().min(new.bodies.sources()) <= MANY_SOURCES {
        return None;
    }
    let [gone, come] = changed_sources([&old.bodies, &new.bodies])?;
    Some(new.potential(Some(&come)) - old.potential(Some(&gone)))
}

/// The rising indices of the sources in each store that the other has no equal of, if they are few.
fn changed_sources(stores: [&Bodies; 2]) -> Option<[Vec<usize>; 2]> {
    let source = |side: usize, index: usize| {
        let bodies = stores[side];
        (index < bodies.sources()).then(|| {
            let (mass, position) = (bodies.masses()[index], bodies.positions().get(index));
            let collisionless = bodies.is_collisionless(index);
            (bodies.ids()[index], mass, position, collisionless)
        })
    };
    let (mut next, mut changed) = ([0; 2], [Vec::new(), Vec::new()]);
    while changed[0].len() + changed[1].len() <= MOST_PASSES {
        let side = match (source(0, next[0]), source(1, next[1])) {
            (None, None) => return Some(changed),
            (old, new) if old == new => {
                next = next.map(|index| index + 1);
                continue;
            }
            (Some((old, ..)), Some((new, ..))) => usize::from(new < old),
            (old, _) => usize::from(old.is_none()),
        };
        changed[side].push(next[side]);
        next[side] += 1;
    }
    None
}
