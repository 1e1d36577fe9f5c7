//! One possible contact, and its geometry.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::Collisions;
use crate::system::System;

/// A gap below this share of a contact's size is closed.
const SLOP: f64 = 1e-4;
/// The same for bodies that merge: there is no resting, so it need only cover rounding.
const MERGE_SLOP: f64 = 1e-9;
/// How far a resting contact may sink in one step, as a share of its size. This limits the step.
const SINK: f64 = 0.02;

/// A body, by its index, and what it may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Touch {
    pub body: usize,
    pub partner: Partner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Partner {
    Wall {
        axis: usize,
        upper: bool,
    },
    /// A body with mass and a lower index.
    Body(usize),
}

/// A contact's surfaces, for a body whose position is given relative to its partner's centre, or
/// to the origin for a wall.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// For a wall, the direction into the box.
    pub plane: Option<DVec3>,
    /// The distance along the normal at which the two touch.
    pub reach: f64,
    /// What the slop and the sink are shares of.
    size: f64,
}

impl Shape {
    /// The gap, negative for an overlap, and the direction in which the body must move to widen it.
    pub fn gap(&self, position: DVec3) -> (f64, DVec3) {
        let (normal, distance) = match self.plane {
            Some(normal) => (normal, normal.dot(position)),
            None => position.normalize_and_length(),
        };
        (distance - self.reach, normal)
    }

    pub fn slop(&self) -> f64 {
        SLOP * self.size
    }

    pub fn sink(&self) -> f64 {
        SINK * self.size
    }
}

impl Touch {
    pub(super) fn fits(self, bodies: usize) -> bool {
        match self.partner {
            Partner::Wall { axis, .. } => self.body < bodies && axis < 3,
            Partner::Body(other) => self.body < bodies && other < self.body,
        }
    }

    pub(super) fn shape(self, system: &System) -> Shape {
        let radii = system.bodies.radii();
        let radius = radii[self.body];
        match (self.partner, system.physics.walls) {
            (Partner::Wall { axis, upper }, Some(walls)) => {
                let (normal, corner) = match upper {
                    true => (-DVec3::AXES[axis], walls.max),
                    false => (DVec3::AXES[axis], walls.min),
                };
                let reach = normal.dot(corner.vector()) + radius;
                Shape {
                    plane: Some(normal),
                    reach,
                    size: size_at_wall(system, self.body),
                }
            }
            (Partner::Wall { .. }, None) => Shape {
                plane: None,
                reach: f64::NEG_INFINITY,
                size: 0.0,
            },
            (Partner::Body(other), _) => {
                let (reach, smaller) = (radius + radii[other], radius.min(radii[other]));
                Shape {
                    plane: None,
                    reach,
                    size: if smaller > 0.0 {
                        smaller
                    } else {
                        POINT_SIZE * reach
                    },
                }
            }
        }
    }

    /// The body's entry of `vectors`, less its partner's.
    pub(super) fn relative(self, vectors: &crate::Vectors) -> DVec3 {
        match self.partner {
            Partner::Wall { .. } => vectors.get(self.body),
            Partner::Body(other) => vectors.get(self.body) - vectors.get(other),
        }
    }

    /// Whether the two touch, at the bodies' own state.
    pub(super) fn is_closed(self, system: &System) -> bool {
        let shape = self.shape(system);
        let merging = shape.plane.is_none() && system.physics.collisions == Collisions::Merge;
        let slop = if merging {
            MERGE_SLOP * shape.size
        } else {
            shape.slop()
        };
        shape.gap(self.relative(system.bodies.positions())).0 <= slop
    }
}

/// A point has no size of its own, so it takes this share of what it touches.
const POINT_SIZE: f64 = 0.01;

fn size_at_wall(system: &System, body: usize) -> f64 {
    match (system.bodies.radii()[body], system.physics.walls) {
        (0.0, Some(walls)) => POINT_SIZE * walls.narrowest(),
        (radius, _) => radius,
    }
}

/// At least the slop of any contact of `body` with a wall, or with a body that is no larger.
pub(super) fn widest_slop(system: &System, body: usize) -> f64 {
    SLOP * size_at_wall(system, body)
}
