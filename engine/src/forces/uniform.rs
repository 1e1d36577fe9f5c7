//! Uniform gravity. Its potential is zero at the origin.

use glam::DVec3;

use super::{ExtraForce, Law, Outside, Phase};
use crate::lanes::{Lanes, V3};
use crate::{Bodies, Physics, Totals};

pub(super) struct Uniform(DVec3);

impl ExtraForce for Uniform {
    fn new(_: &Bodies, physics: &Physics) -> Option<Self> {
        Some(Self(physics.uniform_gravity?.vector()))
    }

    #[inline(always)]
    fn accelerate<L: Lanes<Scalar = f64>>(
        &mut self,
        phase: &Phase<'_, L>,
        acceleration: &mut [V3<L>],
        outside: &mut Outside<L>,
    ) {
        for (i, (acceleration, &mass)) in acceleration
            .iter_mut()
            .zip(phase.bodies.masses())
            .enumerate()
        {
            *acceleration += V3::of(self.0);
            outside.take(V3::of(-mass * self.0), phase.position(i));
        }
    }

    fn totals(&self, bodies: &Bodies, _: Law<f64>) -> Totals {
        let energy = |i: usize| -bodies.masses()[i] * self.0.dot(bodies.positions().get(i));
        Totals {
            energy: (0..bodies.massive()).map(energy).sum(),
            ..Totals::default()
        }
    }
}
