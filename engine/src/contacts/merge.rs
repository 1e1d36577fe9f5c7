//! Merging: mass and momentum are kept, the result sits at the centre of mass, and volumes add.
//!
//! The heavier body goes on, with its name and looks. A fixed one always does, and stays put.
//! Nothing grows wider than the box that it is in.

use super::Impact;
use super::touch::{Partner, Touch};
use crate::system::System;

/// Merges each touching pair of which both still exist. Returns the kinetic energy that is lost.
pub(super) fn merge(system: &mut System, touching: &[Touch], impacts: &mut Vec<Impact>) -> f64 {
    let (bodies, mut heat) = (&mut system.bodies, 0.0);
    let largest = system
        .physics
        .walls
        .map_or(f64::INFINITY, |walls| 0.5 * walls.narrowest());
    let mut rows: Vec<_> = bodies.rows().into_iter().map(Some).collect();
    for touch in touching {
        let Partner::Body(other) = touch.partner else {
            continue;
        };
        let (Some(a), Some(b)) = (rows[other], rows[touch.body]) else {
            continue;
        };
        let ((kept, mut whole), (gone, part)) = if (a.fixed, a.mass) >= (b.fixed, b.mass) {
            ((other, a), (touch.body, b))
        } else {
            ((touch.body, b), (other, a))
        };
        impacts.push(Impact {
            bodies: [whole.id, part.id],
            names: [kept, gone].map(|index| bodies.name(index).into_owned()),
            speed: whole.velocity.distance(part.velocity),
            merged: true,
        });
        whole.mass += part.mass;
        let share = if whole.fixed {
            0.0
        } else {
            part.mass / whole.mass
        };
        heat += 0.5 * part.mass * (1.0 - share) * whole.velocity.distance_squared(part.velocity);
        whole.position += (part.position - whole.position) * share;
        whole.velocity += (part.velocity - whole.velocity) * share;
        if part.radius > 0.0 {
            whole.radius = (whole.radius.powi(3) + part.radius.powi(3))
                .cbrt()
                .min(largest.max(whole.radius));
        }
        (rows[kept], rows[gone]) = (Some(whole), None);
    }
    bodies.set_rows(rows.into_iter().flatten().collect());
    heat
}
