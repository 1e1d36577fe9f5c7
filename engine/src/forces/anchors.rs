//! What holds a fixed body in place: it takes up the whole force on it, and does no work.

use super::{ExtraForce, Outside, Phase};
use crate::lanes::{Lanes, V3};
use crate::{Bodies, Physics};

pub(super) struct Anchors;

impl ExtraForce for Anchors {
    fn new(bodies: &Bodies, _: &Physics) -> Option<Self> {
        (!bodies.fixed().is_empty()).then_some(Self)
    }

    #[inline(always)]
    fn accelerate<L: Lanes<Scalar = f64>>(
        &mut self,
        phase: &Phase<'_, L>,
        acceleration: &mut [V3<L>],
        outside: &mut Outside<L>,
    ) {
        for &i in phase.bodies.fixed() {
            let mass = L::of(phase.bodies.masses()[i]);
            outside.take(acceleration[i] * mass, phase.position(i));
            acceleration[i] = V3::zero();
        }
    }
}
