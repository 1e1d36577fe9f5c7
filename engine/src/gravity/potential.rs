//! The potential energy of all pairs.

use rayon::prelude::*;

use super::Field;
use super::law::Law;
use crate::lanes::{Isa, Kernel, Lanes, V3};
use crate::time::two_sum;

/// Fewer sources than this are not worth threads.
const THREADED_FROM: usize = 1024;

pub(super) fn energy(field: &Field<'_>, masses: &[f64]) -> f64 {
    let share = |body: usize| -masses[body] * field.backend.run(Depth { field, body });
    let add = |(sum, lost): (f64, f64), term: f64| {
        let (sum, error) = two_sum(sum, term);
        (sum, lost + error)
    };
    let bodies = 0..field.sources;
    let (sum, lost) = if field.sources >= THREADED_FROM && rayon::current_num_threads() > 1 {
        let shares: Vec<f64> = bodies.into_par_iter().map(share).collect();
        shares.into_iter().fold((0.0, 0.0), add)
    } else {
        bodies.map(share).fold((0.0, 0.0), add)
    };
    sum + lost
}

/// The depth, at one body, of the potential of the bodies before it.
struct Depth<'a> {
    field: &'a Field<'a>,
    body: usize,
}

impl Kernel for Depth<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self) -> f64 {
        let Self { field, body } = self;
        let law = Law::<I::F64>::new(field.softening);
        let here = V3::of(field.position.get(body));
        let (positions, gm) = (field.position.lanes(), field.gm.lanes::<I::F64>());
        let mut sum = I::F64::of(0.0);
        let mut left = I::F64::of(body as f64);
        for (block, &gm) in gm[..body.div_ceil(I::F64::WIDTH)].iter().enumerate() {
            let depth = law.depth(V3::at(positions, block) - here) * gm;
            sum = sum + depth.where_less(I::F64::counting(), left);
            left = left - I::F64::of(I::F64::WIDTH as f64);
        }
        sum.sum()
    }
}
