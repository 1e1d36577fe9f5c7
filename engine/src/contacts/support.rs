//! Which resting contacts a steady force can hold, so that they need not limit the step.

use glam::DVec3;

use super::touch::{Partner, Touch};
use crate::forces::{Ground, Support};
use crate::gravity::pull;
use crate::system::System;

/// A contact is still if its speed could not open it by this share of its slop.
const STILL: f64 = 1e-6;
/// A body that takes less than this share of a contact's push can bear any number of them.
const UNMOVED: f64 = 1e-9;

/// Those of `resting` that are still and stand alone. In a heap each force depends on the others,
/// and sliding friction turns round when the body stops, so those are left to sink and settle.
pub(super) fn find(system: &System, resting: &[Touch]) -> Vec<(Touch, Support)> {
    let System {
        bodies, physics, ..
    } = system;
    let (mut on_bodies, mut on_walls) = (vec![0; bodies.len()], vec![0; bodies.len()]);
    for touch in resting {
        match touch.partner {
            Partner::Wall { .. } => on_walls[touch.body] += 1,
            Partner::Body(other) => [touch.body, other]
                .into_iter()
                .for_each(|i| on_bodies[i] += 1),
        }
    }
    let support = |touch: &Touch| {
        let (body, shape) = (touch.body, touch.shape(system));
        let (_, normal) = shape.gap(touch.relative(bodies.positions()));
        let velocity = touch.relative(bodies.velocities());
        let (ground, pressing) = match touch.partner {
            Partner::Wall { .. } => {
                let friction = physics.walls?.friction;
                let pressing = pull(bodies, physics, body);
                let sliding = velocity.reject_from_normalized(normal) != DVec3::ZERO
                    || pressing.reject_from_normalized(normal).length()
                        > friction * -normal.dot(pressing);
                if on_bodies[body] > 0 || (friction > 0.0 && sliding) {
                    return None;
                }
                (
                    Ground::Wall {
                        normal,
                        stuck: friction > 0.0,
                    },
                    pressing,
                )
            }
            Partner::Body(other) => {
                let shares = touch.shares(bodies);
                let crowded =
                    |(i, share): (usize, f64)| share > UNMOVED && on_bodies[i] + on_walls[i] > 1;
                if [body, other].into_iter().zip(shares).any(crowded) {
                    return None;
                }
                let free = |i| {
                    if bodies.is_fixed(i) {
                        DVec3::ZERO
                    } else {
                        pull(bodies, physics, i)
                    }
                };
                (Ground::Body { other, shares }, free(body) - free(other))
            }
        };
        let still = normal.dot(velocity).powi(2) < STILL * shape.slop * -normal.dot(pressing);
        still.then_some((*touch, Support { body, ground }))
    };
    resting.iter().filter_map(support).collect()
}
