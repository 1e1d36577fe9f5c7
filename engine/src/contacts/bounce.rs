//! Impulses between touching bodies, and between a body and a wall.
//!
//! Contacts are visited one after another until none is closing, which passes a blow down a row of
//! touching balls as in Newton's cradle. Bodies have no spin, so there is no friction between two
//! of them, and one on a wall slides and never rolls.

use glam::DVec3;

use super::touch::{Partner, Touch};
use super::{Impact, Outcome};
use crate::system::System;
use crate::{Totals, Walls};

/// A heap can go on passing impulses round for ever. What is left sinks, and is met again.
const PASSES: usize = 32;
/// A blow that loses nothing must be followed to its end: a light ball between two heavy ones is hit
/// thousands of times. Only one that is wedged tight has no end.
const MOST_LOSSLESS_VISITS: usize = 400_000;
/// A closing speed below this share of the fastest one holds 1e-14 of its energy.
const NEGLIGIBLE: f64 = 1e-7;

/// The change in `velocity` along a wall that comes with a `kick` across it.
pub(super) fn friction(walls: &Walls, velocity: DVec3, normal: DVec3, kick: f64) -> DVec3 {
    let (along, sliding) = velocity
        .reject_from_normalized(normal)
        .normalize_and_length();
    -along * sliding.min(walls.friction * kick)
}

pub(super) struct Solver<'a> {
    system: &'a mut System,
    /// 1 if time runs forwards, -1 if backwards.
    direction: f64,
    /// The highest closing speed so far.
    fastest: f64,
    pub outcome: Outcome,
}

impl<'a> Solver<'a> {
    pub fn new(system: &'a mut System, direction: f64) -> Self {
        Self {
            system,
            direction,
            fastest: 0.0,
            outcome: Outcome::default(),
        }
    }

    /// Undoes what `resting` contacts have sunk in the time `elapsed`.
    pub fn settle(&mut self, resting: &[Touch], elapsed: f64) {
        // One that is in the middle of a hop is left in the air.
        let landed = |touch: &Touch| {
            let shape = touch.shape(self.system);
            shape.gap(touch.relative(self.system.bodies.positions())).0 <= 0.0
        };
        let mut landed: Vec<bool> = resting.iter().map(landed).collect();
        self.repeat(resting.len(), PASSES, |solver, i| {
            let gap = solver.separate(resting[i], 0.0);
            landed[i] |= gap.is_some();
            gap == Some(true)
        });
        self.repeat(resting.len(), PASSES, |solver, i| {
            landed[i] && solver.stop(resting[i], 0.0, elapsed)
        });
    }

    /// Bounces whatever is closing among the `touching`, of which some were `resting` already.
    pub fn bounce(&mut self, touching: &[Touch], resting: &[Touch]) {
        let bodies = &self.system.bodies;
        for touch in touching
            .iter()
            .filter(|touch| resting.binary_search(touch).is_err())
        {
            if let Partner::Body(other) = touch.partner
                && self.closing(*touch).0 > 0.0
            {
                let speed = touch.relative(bodies.velocities()).length();
                let impact = Impact::of(bodies, [other, touch.body], speed);
                self.outcome.impacts.push(impact);
            }
        }
        // Moving two bodies apart changes their energy, so an overlap that is only the error of
        // the moment of contact is left alone.
        self.repeat(touching.len(), PASSES, |solver, i| {
            let shape = touching[i].shape(solver.system);
            solver.separate(touching[i], shape.plane.map_or(shape.slop, |_| 0.0)) == Some(true)
        });
        let physics = &self.system.physics;
        let (between, at_wall) = (
            physics.restitution,
            physics.walls.map_or(1.0, |w| w.restitution),
        );
        let restitution = |touch: &Touch| match touch.partner {
            Partner::Wall { .. } => at_wall,
            Partner::Body(_) => between,
        };
        let new = touching
            .iter()
            .filter(|touch| resting.binary_search(touch).is_err());
        let liveliest = new.map(restitution).fold(0.0, f64::max);
        let passes = ((PASSES as f64 / (1.0 - liveliest)) as usize)
            .min(MOST_LOSSLESS_VISITS / touching.len().max(1));
        // A blow may take a pass for each ball of a row.
        let blow =
            |solver: &mut Self, i: usize| solver.stop(touching[i], restitution(&touching[i]), 0.0);
        if !self.repeat(touching.len(), passes + touching.len(), blow) {
            // Jammed: what cannot get out is lost.
            self.repeat(touching.len(), PASSES, |solver, i| {
                solver.stop(touching[i], 0.0, 0.0)
            });
        }
    }

    /// Takes away the last trace of motion across a contact that a force is about to hold.
    pub fn still(&mut self, touch: Touch) {
        let (closing, normal) = self.closing(touch);
        self.apply(touch, DVec3::ZERO, self.direction * closing * normal);
    }

    /// Passes over the contacts until `act` finds nothing more to do. Returns whether it got there.
    fn repeat(
        &mut self,
        contacts: usize,
        passes: usize,
        mut act: impl FnMut(&mut Self, usize) -> bool,
    ) -> bool {
        (0..passes).any(|_| (0..contacts).filter(|&i| act(self, i)).count() == 0)
    }

    /// How fast the gap narrows, and its normal.
    fn closing(&self, touch: Touch) -> (f64, DVec3) {
        let bodies = &self.system.bodies;
        let (_, normal) = touch
            .shape(self.system)
            .gap(touch.relative(bodies.positions()));
        (
            -self.direction * normal.dot(touch.relative(bodies.velocities())),
            normal,
        )
    }

    /// Removes an overlap that is deeper than `allowed`, if there is one. Returns whether it was sizeable.
    fn separate(&mut self, touch: Touch, allowed: f64) -> Option<bool> {
        let (bodies, shape) = (&self.system.bodies, touch.shape(self.system));
        let (gap, normal) = shape.gap(touch.relative(bodies.positions()));
        if gap >= -allowed {
            return None;
        }
        // Two bodies that circle each other keep their angular momentum as they are moved apart.
        let slowing = match touch.partner {
            Partner::Wall { .. } => DVec3::ZERO,
            Partner::Body(_) => {
                touch
                    .relative(bodies.velocities())
                    .reject_from_normalized(normal)
                    * (gap / shape.reach)
            }
        };
        self.apply(touch, -gap * normal, slowing);
        Some(gap < -0.01 * shape.slop)
    }

    /// Turns a closing contact round. Friction is taken to have acted evenly over the time
    /// `elapsed`. Returns whether it was closing by more than a negligible speed.
    fn stop(&mut self, touch: Touch, restitution: f64, elapsed: f64) -> bool {
        let (closing, normal) = self.closing(touch);
        if closing <= 0.0 {
            return false;
        }
        let velocity = touch.relative(self.system.bodies.velocities());
        let kick = (1.0 + restitution) * closing;
        let friction = match (touch.partner, self.system.physics.walls) {
            (Partner::Wall { .. }, Some(walls)) => friction(&walls, velocity, normal, kick),
            _ => DVec3::ZERO,
        };
        self.apply(
            touch,
            0.5 * elapsed * friction,
            self.direction * kick * normal + friction,
        );
        self.fastest = self.fastest.max(closing);
        closing > NEGLIGIBLE * self.fastest
    }

    /// Changes a contact's relative position and velocity, each body taking its share.
    fn apply(&mut self, touch: Touch, shift: DVec3, kick: DVec3) {
        let bodies = &mut self.system.bodies;
        let (body, mass) = (touch.body, bodies.masses()[touch.body]);
        let [share, other_share] = touch.shares(bodies);
        match touch.partner {
            Partner::Wall { .. } => {
                let (x, v) = (bodies.positions().get(body), bodies.velocities().get(body));
                let gravity = self
                    .system
                    .physics
                    .uniform_gravity
                    .unwrap_or_default()
                    .vector();
                self.outcome.walls +=
                    Totals::of_motion(mass, x, v) - Totals::of_motion(mass, x + shift, v + kick);
                self.outcome.walls.energy += mass * gravity.dot(shift);
            }
            Partner::Body(other) => {
                bodies.state.position.add(other, -other_share * shift);
                bodies.state.velocity.add(other, -other_share * kick);
                self.outcome.paired = true;
            }
        }
        bodies.state.position.add(body, share * shift);
        bodies.state.velocity.add(body, share * kick);
    }
}
