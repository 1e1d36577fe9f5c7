//! The pair law, over lanes that may be bodies or the stages of one step.
//!
//! A source pulls with GM d / s^3, where d points at it and s^2 = max(d^2 + plummer^2, min^2).
//! Both lengths are zero without softening, so one expression serves all three laws.

use crate::lanes::{Lanes, V3};
use crate::physics::Softening;

#[derive(Clone, Copy)]
pub(crate) struct Law<L> {
    plummer2: L,
    min2: L,
}

impl<L: Lanes> Law<L> {
    #[inline(always)]
    pub fn new(softening: Softening) -> Self {
        let (plummer, min) = softening.lengths();
        Self {
            plummer2: L::of(plummer * plummer),
            min2: L::of(min * min),
        }
    }

    /// 1 / s^3: the pull is this, times GM, times `d`.
    #[inline(always)]
    pub fn attraction(self, d: V3<L>) -> L {
        self.distance2(d).inverse_cube()
    }

    /// The same by way of [`Lanes::inverse_cubes`], for a sum that is a small perturbation.
    #[inline(always)]
    pub fn quick_attraction(self, d: V3<L>) -> L {
        let mut each = [self.distance2(d)];
        L::inverse_cubes(&mut each);
        each[0] * L::of(L::CUBES_UNIT)
    }

    /// s^2 between `others` and each of `places`.
    #[inline(always)]
    pub fn distances2<const N: usize>(self, others: V3<L>, places: &[V3<L>; N]) -> [L; N] {
        let mut each = [L::of(0.0); N];
        for (square, &place) in each.iter_mut().zip(places) {
            *square = self.distance2(others - place);
        }
        each
    }

    /// `value` beyond the minimum distance, and zero within it.
    #[inline(always)]
    pub fn unless_within(self, value: L, d: V3<L>) -> L {
        value.where_less(self.min2, self.unclamped(d))
    }

    /// s^2.
    #[inline(always)]
    pub fn distance2(self, d: V3<L>) -> L {
        self.min2.max(self.unclamped(d))
    }

    /// The depth of the potential for each unit of GM: 1 / s, and the parabola that continues it
    /// within the minimum distance.
    #[inline(always)]
    pub fn depth(self, d: V3<L>) -> L {
        let s2 = self.distance2(d);
        let inverse = L::of(1.0) / s2.sqrt();
        let within = (s2 - self.unclamped(d)) * L::of(0.5);
        (within * inverse * inverse).mul_add(inverse, inverse)
    }

    #[inline(always)]
    fn unclamped(self, d: V3<L>) -> L {
        let x2 = d.x.mul_add(d.x, self.plummer2);
        d.z.mul_add(d.z, d.y.mul_add(d.y, x2))
    }
}

impl Softening {
    /// Whichever length it has, or zero.
    #[inline(always)]
    pub(crate) fn length(self) -> f64 {
        let (plummer, min) = self.lengths();
        plummer + min
    }

    /// The Plummer length and the minimum distance.
    #[inline(always)]
    pub(crate) fn lengths(self) -> (f64, f64) {
        match self {
            Self::None => (0.0, 0.0),
            Self::Plummer(length) => (length.0, 0.0),
            Self::MinDistance(length) => (0.0, length.0),
        }
    }
}
