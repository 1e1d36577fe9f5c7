//! Uniform gravity. Its potential is zero at the origin.

use glam::DVec3;

use super::{ExtraForce, Law, Outside, Targets};
use crate::error::require_size;
use crate::lanes::{Lanes, V3};
use crate::{Bodies, Error, Physics, Totals};

pub(super) struct Uniform(DVec3);

impl ExtraForce for Uniform {
    fn check(physics: &Physics) -> Result<(), Error> {
        let strength = physics.uniform_gravity.map(|g| g.vector().length());
        require_size("uniform_gravity", strength.unwrap_or(0.0))
    }

    fn new(_: &Bodies, physics: &Physics) -> Option<Self> {
        Some(Self(physics.uniform_gravity?.vector()))
    }

    #[inline(always)]
    fn accelerate<L: Lanes<Scalar = f64>, T: Targets<L>>(
        &mut self,
        bodies: &Bodies,
        targets: &mut T,
        outside: &mut Outside<L>,
    ) {
        for block in 0..T::blocks(bodies.len()) {
            targets.add(block, V3::of(self.0));
            let reaction = V3::of(-self.0) * T::load(bodies.masses(), block);
            outside.take(reaction, targets.block(block).position());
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
