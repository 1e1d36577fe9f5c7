//! Velocity Verlet (Swope and others 1982): second order, symplectic, one force a step.
//!
//! Its energy error stays bounded while the step resolves every orbit; a pass that is over within
//! a few steps breaks that. Forces that depend on velocity see a first-order estimate of it, which
//! keeps the order.

use super::fixed::{Point, Scheme};
use crate::lanes::Lanes;
use crate::system::{Halt, System};

#[derive(Clone)]
pub(super) struct Verlet;

impl Scheme for Verlet {
    #[inline(always)]
    fn advance<L: Lanes<Scalar = f64>>(
        &mut self,
        _: &mut System,
        from: &Point,
        h: f64,
        to: &mut Point,
    ) -> Result<(), Halt> {
        let [x0, v0, a0] = from.flat::<L>();
        let (h, half) = (L::of(h), L::of(0.5 * h));

        let [x1, v1, _] = to.flat_mut::<L>();
        for i in 0..x0.len() {
            x1[i] = a0[i].mul_add(half, v0[i]).mul_add(h, x0[i]);
            v1[i] = a0[i].mul_add(h, v0[i]);
        }
        Ok(())
    }

    #[inline(always)]
    fn close<L: Lanes<Scalar = f64>>(from: &Point, h: f64, to: &mut Point) {
        let ([_, v0, a0], [_, v1, a1]) = (from.flat::<L>(), to.flat_mut::<L>());
        let half = L::of(0.5 * h);
        for i in 0..v0.len() {
            v1[i] = a1[i].mul_add(half, a0[i].mul_add(half, v0[i]));
        }
    }
}
