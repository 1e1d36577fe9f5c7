//! Impulses between touching bodies, and between a body and a wall.
//!
//! Contacts are visited one after another until none is closing, which passes a blow down a row of
//! touching balls as in Newton's cradle. Bodies have no spin, so there is no friction between two
//! of them, and one on a wall slides and never rolls.

use glam::DVec3;

use super::touch::{Partner, Touch};
use super::{Impact, Outcome};
use crate::Totals;
use crate::system::System;

/// A heap can go on passing impulses round for ever. What is left sinks, and is met again.
const MOST_PASSES: usize = 32;

pub(super) struct Solver<'a> {
    system: &'a mut System,
    /// 1 if time runs forwards, -1 if backwards.
    direction: f64,
    pub outcome: Outcome,
}

impl<'a> Solver<'a> {
    pub fn new(system: &'a mut System, direction: f64) -> Self {
        Self {
            system,
            direction,
            outcome: Outcome::default(),
        }
    }

    /// Undoes what `resting` contacts have sunk in the time `elapsed`.
    pub fn settle(&mut self, resting: &[Touch], elapsed: f64) {
        self.repeat(resting, |solver, touch| solver.separate(touch, 0.0));
        self.repeat(resting, |solver, touch| solver.stop(touch, 0.0, elapsed));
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
                let pair = [other, touch.body];
                self.outcome.impacts.push(Impact {
                    bodies: pair.map(|index| bodies.ids()[index]),
                    names: pair.map(|index| bodies.name(index).into_owned()),
                    speed: touch.relative(bodies.velocities()).length(),
                    merged: false,
                });
            }
        }
        // Moving two bodies apart changes their energy, so an overlap that is only the error of
        // the moment of contact is left alone.
        self.repeat(touching, |solver, touch| match touch.partner {
            Partner::Wall { .. } => solver.separate(touch, 0.0),
            Partner::Body(_) => solver.separate(touch, touch.shape(solver.system).slop()),
        });
        let physics = &self.system.physics;
        let (between, at_wall) = (
            physics.restitution,
            physics.walls.map_or(1.0, |w| w.restitution),
        );
        self.repeat(touching, |solver, touch| match touch.partner {
            Partner::Wall { .. } => solver.stop(touch, at_wall, 0.0),
            Partner::Body(_) => solver.stop(touch, between, 0.0),
        });
    }

    /// Passes over the contacts until `act` finds nothing more to do.
    fn repeat(&mut self, contacts: &[Touch], mut act: impl FnMut(&mut Self, Touch) -> bool) {
        for _ in 0..MOST_PASSES {
            if contacts.iter().filter(|&&touch| act(self, touch)).count() == 0 {
                break;
            }
        }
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

    /// Removes an overlap that is deeper than `allowed`. Returns whether it was a sizeable one.
    fn separate(&mut self, touch: Touch, allowed: f64) -> bool {
        let (bodies, shape) = (&self.system.bodies, touch.shape(self.system));
        let (gap, normal) = shape.gap(touch.relative(bodies.positions()));
        if gap >= -allowed {
            return false;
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
        gap < -0.01 * shape.slop()
    }

    /// Turns a closing contact round. Friction is taken to have acted evenly over the time
    /// `elapsed`. Returns whether it was closing by more than rounding error.
    fn stop(&mut self, touch: Touch, restitution: f64, elapsed: f64) -> bool {
        let (closing, normal) = self.closing(touch);
        if closing <= 0.0 {
            return false;
        }
        let velocity = touch.relative(self.system.bodies.velocities());
        let kick = (1.0 + restitution) * closing;
        let friction = match (touch.partner, self.system.physics.walls) {
            (Partner::Wall { .. }, Some(walls)) => {
                let (along, sliding) = velocity
                    .reject_from_normalized(normal)
                    .normalize_and_length();
                -along * sliding.min(walls.friction * kick)
            }
            _ => DVec3::ZERO,
        };
        self.apply(
            touch,
            0.5 * elapsed * friction,
            self.direction * kick * normal + friction,
        );
        closing > 1e-12 * velocity.length()
    }

    /// Changes a contact's relative position and velocity, each body taking its share.
    fn apply(&mut self, touch: Touch, shift: DVec3, kick: DVec3) {
        let bodies = &mut self.system.bodies;
        let (body, mass) = (touch.body, bodies.masses()[touch.body]);
        let share = match touch.partner {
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
                1.0
            }
            Partner::Body(other) => {
                let other_mass = bodies.masses()[other];
                let (share, other_share) = match (bodies.is_fixed(body), bodies.is_fixed(other)) {
                    (true, _) => (0.0, 1.0),
                    (_, true) => (1.0, 0.0),
                    _ => (other_mass / (mass + other_mass), mass / (mass + other_mass)),
                };
                bodies.state.position.add(other, -other_share * shift);
                bodies.state.velocity.add(other, -other_share * kick);
                self.outcome.paired = true;
                share
            }
        };
        bodies.state.position.add(body, share * shift);
        bodies.state.velocity.add(body, share * kick);
    }
}
