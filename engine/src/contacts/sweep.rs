//! The narrow phase: the first moment at which a gap closes along a curved path.
//!
//! By conservative advancement. The gap's second derivative is no lower than minus the path's
//! bend, so it cannot close before the parabola with that bend does. Jumping to that moment never
//! passes a contact, and converges on one as fast as Newton's method.

use glam::DVec3;

use super::touch::{FINE_SLOP, Partner, Shape, Touch};
use crate::integrators::{Curve, Integrator};
use crate::system::System;

pub(super) struct Sweep<'a> {
    system: &'a System,
    integrator: &'a dyn Integrator,
    resting: &'a [Touch],
    first: Option<(f64, Touch)>,
    /// The resting contacts, each with the fraction at which it is wider than its slop.
    opens: Vec<(Touch, f64)>,
}

impl<'a> Sweep<'a> {
    pub fn new(system: &'a System, integrator: &'a dyn Integrator, resting: &'a [Touch]) -> Self {
        Self {
            system,
            integrator,
            resting,
            first: None,
            opens: Vec::new(),
        }
    }

    pub fn follow(&mut self, touch: Touch) {
        let shape = touch.shape(self.system);
        let curve = match touch.partner {
            Partner::Wall { .. } => self.integrator.curve(touch.body),
            Partner::Body(other) => {
                self.integrator.curve(touch.body) - self.integrator.curve(other)
            }
        };
        let gap = Gap::new(curve, shape);
        let bend = gap.bend;

        let mut level = 0.0;
        if self.resting.binary_search(&touch).is_ok() {
            let (width, widening) = gap.at(0.0);
            let short_of_slop = (shape.slop - width).max(0.0);
            let spare = widening * widening - 2.0 * bend * short_of_slop;
            let leaving = widening > 0.0 && spare > 0.0;
            let opens = if leaving {
                2.0 * short_of_slop / (widening + spare.sqrt())
            } else {
                f64::INFINITY
            };
            self.opens.push((touch, opens));
            level = width.min(0.0) - if leaving { 0.0 } else { shape.sink };
        }
        if let Some(fraction) = gap.falls_to(level, 0.0, self.end())
            && self.first.is_none_or(|first| (fraction, touch) < first)
        {
            self.first = Some((fraction, touch));
        }
    }

    /// The first contact, and the resting ones that have not opened before it.
    pub fn finish(self) -> (Option<(f64, Touch)>, Vec<Touch>) {
        let end = self.end();
        let closed = self.opens.iter().filter(|(_, opens)| *opens > end);
        (self.first, closed.map(|&(touch, _)| touch).collect())
    }

    fn end(&self) -> f64 {
        self.first.map_or(1.0, |(fraction, _)| fraction)
    }
}

/// The fraction at which a `pair` of bodies, one on this `path` about the other, first touch.
/// One that has just grown may overlap the other from the start.
pub(crate) fn first_touch(system: &System, pair: [usize; 2], path: Curve) -> Option<f64> {
    let gap = Gap::new(path, Touch::between(pair).shape(system));
    let sunk = gap.at(0.0).0 < -FINE_SLOP * gap.shape.reach;
    sunk.then_some(0.0).or_else(|| gap.falls_to(0.0, 0.0, 1.0))
}

/// A contact's gap along the path of its body, relative to any partner.
pub(super) struct Gap {
    pub curve: Curve,
    pub shape: Shape,
    bend: f64,
}

impl Gap {
    pub fn new(curve: Curve, shape: Shape) -> Self {
        let bend = shape.plane.map_or(curve.bend().length(), |normal| {
            curve.bend().dot(normal.abs())
        });
        Self { curve, shape, bend }
    }

    /// Its width and the derivative of that.
    pub fn at(&self, fraction: f64) -> (f64, f64) {
        let (position, motion): (DVec3, DVec3) = self.curve.at(fraction);
        let (width, normal) = self.shape.gap(position);
        (width, normal.dot(motion))
    }

    /// The first fraction from `start` to `end` at which it narrows to `level`.
    pub fn falls_to(&self, level: f64, start: f64, end: f64) -> Option<f64> {
        let close_enough = 1e-8 * self.shape.slop;
        let mut fraction = start;
        loop {
            let (width, widening) = self.at(fraction);
            let height = (width - level).max(0.0);
            let speed = (widening * widening + 2.0 * self.bend * height).sqrt();
            let jump = if widening > 0.0 {
                (speed + widening) / self.bend
            } else if height > 0.0 {
                2.0 * height / (speed - widening)
            } else {
                0.0
            };
            let next = fraction + jump;
            if next > end || next.is_nan() {
                return None;
            }
            if next == fraction || (height <= close_enough && widening <= 0.0) {
                return Some(next);
            }
            fraction = next;
        }
    }
}
