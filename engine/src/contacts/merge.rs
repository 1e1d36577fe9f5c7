//! Merging: mass and momentum are kept, the result sits at the centre of mass, and volumes add.
//!
//! The heavier body goes on, with its name and looks. A fixed one always does, and stays put.
//! Nothing grows wider than the box that it is in.

use super::Impact;
use super::touch::{Partner, Touch};
use crate::bodies::{Changes, Row};
use crate::system::System;
use crate::{BodyId, Physics};

/// Two bodies become one.
pub(crate) struct Fusion {
    /// The indices of the one that goes on, and of the other.
    pub pair: [usize; 2],
    pub whole: Row,
    /// The other, as it was.
    pub part: Row,
    /// How much of the way to the other's position and velocity the one that goes on is moved.
    pub share: f64,
    /// Their relative speed.
    pub speed: f64,
    /// The kinetic energy that is lost.
    pub heat: f64,
}

impl Fusion {
    /// Of two alike, the first goes on.
    pub fn of(physics: &Physics, a: (usize, Row), b: (usize, Row)) -> Self {
        let first = (a.1.fixed, a.1.mass) >= (b.1.fixed, b.1.mass);
        let ((kept, mut whole), (gone, part)) = if first { (a, b) } else { (b, a) };
        whole.mass += part.mass;
        let share = if whole.fixed {
            0.0
        } else {
            part.mass / whole.mass
        };
        let motion = part.velocity - whole.velocity;
        whole.position += (part.position - whole.position) * share;
        whole.velocity += motion * share;
        if part.radius > 0.0 {
            let largest = physics.walls.map_or(f64::INFINITY, |w| 0.5 * w.narrowest());
            whole.radius = (whole.radius.powi(3) + part.radius.powi(3))
                .cbrt()
                .min(largest.max(whole.radius));
        }
        Self {
            pair: [kept, gone],
            whole,
            part,
            share,
            speed: motion.length(),
            heat: 0.5 * part.mass * (1.0 - share) * motion.length_squared(),
        }
    }

    /// What becomes of the two.
    pub fn changes(&self) -> [(BodyId, Option<Row>); 2] {
        [(self.whole.id, Some(self.whole)), (self.part.id, None)]
    }
}

/// Merges each touching pair of which both still exist. Returns the kinetic energy that is lost.
pub(super) fn merge(system: &mut System, touching: &[Touch], impacts: &mut Vec<Impact>) -> f64 {
    let (bodies, mut heat, mut changes) = (&mut system.bodies, 0.0, Changes::new());
    for touch in touching {
        let Partner::Body(other) = touch.partner else {
            continue;
        };
        let row = |index: usize| {
            let changed = changes.get(&bodies.ids()[index]).copied();
            Some((index, changed.unwrap_or(Some(bodies.row(index)))?))
        };
        let (Some(a), Some(b)) = (row(other), row(touch.body)) else {
            continue;
        };
        let fusion = Fusion::of(&system.physics, a, b);
        let Fusion { whole, part, .. } = fusion;
        let impact = Impact::of(bodies, fusion.pair, fusion.speed);
        impacts.push(impact.merging(part.position - whole.position, part.radius, whole.radius));
        heat += fusion.heat;
        changes.extend(fusion.changes());
    }
    bodies.rewrite(&changes);
    heat
}
