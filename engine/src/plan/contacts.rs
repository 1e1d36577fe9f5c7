//! When bodies touch so often that a fixed step is the quicker, as in a ring or a box of balls.
//!
//! `gauss` and the map pay some thirty sums of the forces for each contact, where a fixed step meets
//! all those of a crowd within it. The rate of contacts is that of a gas, n pi s^2 w for a reach s
//! and a relative speed w, from the neighbours of a few bodies.

use super::step::{FIXED_REACH, fixed_step};
use crate::contacts::FEW_BODIES;
use crate::system::System;
use crate::{Collisions, SolverKind};

const SAMPLE: usize = 31;
/// The contacts in a fixed step from which it is a few times the quicker.
pub(super) const FREQUENT: f64 = 0.1;
/// Once it is in use, it stays until they are this rare.
pub(super) const RARE: f64 = 1e-3;
/// Contacts soon make every path random, so `tree` is accurate enough from where it is quicker.
pub(super) const TREE_FROM: usize = 1500;

/// The fixed step of a scene that is not collisionless, if it would hold over `least` contacts.
pub(super) fn step_if_over(least: f64, system: &System, solver: SolverKind) -> Option<f64> {
    let System {
        bodies, physics, ..
    } = system;
    let solid = physics.collisions != Collisions::Ignore && bodies.sources() > FEW_BODIES;
    if bodies.len() <= FEW_BODIES || !(solid || physics.walls.is_some()) {
        return None;
    }
    let median = |of: &dyn Fn(usize) -> f64| {
        let mut values: [f64; SAMPLE] = std::array::from_fn(|k| of(k * bodies.len() / SAMPLE));
        *values.select_nth_unstable_by(SAMPLE / 2, f64::total_cmp).1
    };
    // Bodies that touch pull each other at this rate, and the step must resolve that too.
    let longest = median(&|body| match bodies.gm()[body] {
        0.0 => f64::INFINITY,
        gm => FIXED_REACH * (bodies.radii()[body].powi(3) / gm).sqrt(),
    });
    let rate = || bodies.len() as f64 * median(&|body| rate_of(system, body, solid));
    let rate = (longest > 0.0).then(rate)?;
    let step = (rate * longest > least).then(|| fixed_step(system, solver, None))?;
    (rate * step > least).then_some(step)
}

/// One body's contacts a second, with those between two bodies counted half.
fn rate_of(system: &System, body: usize, solid: bool) -> f64 {
    let System {
        bodies, physics, ..
    } = system;
    let (x, v) = (bodies.positions().get(body), bodies.velocities().get(body));
    let (mut rate, mut fall) = (0.0, 0.0);
    if let Some(walls) = physics.walls {
        let gravity = physics.uniform_gravity.map_or(0.0, |g| g.vector().length());
        fall = (gravity * walls.narrowest()).sqrt();
        // A body that is bound to the others may never reach a wall.
        let others = (0..bodies.sources()).filter(|&other| other != body);
        let depth = |other: usize| bodies.gm()[other] / x.distance(bodies.positions().get(other));
        if (v.length() + fall).powi(2) > 2.0 * others.map(depth).sum::<f64>() {
            rate = (v.length() + fall) / walls.narrowest();
        }
    }
    if solid {
        let mut nearest = [(f64::INFINITY, body); 4];
        for other in (0..bodies.sources()).filter(|&other| other != body) {
            let distance2 = x.distance_squared(bodies.positions().get(other));
            if distance2 < nearest[3].0 {
                nearest[3] = (distance2, other);
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let swept = nearest[..3].iter().map(|&(_, other)| {
            let reach = bodies.radii()[body] + bodies.radii()[other];
            reach * reach * (v.distance(bodies.velocities().get(other)) + fall)
        });
        // The three are in a ball that reaches the fourth.
        rate += 0.375 * swept.sum::<f64>() / nearest[3].0.powf(1.5);
    }
    rate
}
