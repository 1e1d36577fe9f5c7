//! The potential energy of pairs.

use std::ops::Range;

use rayon::prelude::*;

use super::law::Law;
use super::{Field, Solver};
use crate::lanes::{Isa, Kernel, Lanes, V3};
use crate::time::two_sum;

/// Fewer sources than this are not worth threads.
const THREADED_FROM: usize = 1024;

pub(super) fn energy(field: &Field<'_>, masses: &[f64]) -> f64 {
    let share = |body: usize| -masses[body] * depth(field, body, 0..body);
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

/// That of all pairs, by `solver`, or of those that hold any of `some` sources, whose indices rise.
pub(crate) fn of(
    solver: &dyn Solver,
    field: &Field<'_>,
    masses: &[f64],
    some: Option<&[usize]>,
) -> f64 {
    let Some(some) = some else {
        return solver.potential_energy(field, masses);
    };
    let share = |(place, &body): (usize, &usize)| {
        // A pair of two of them is counted at the second.
        let later = some[place..].iter();
        let ends = later.clone().skip(1).chain([&field.sources]);
        let between = later.zip(ends).map(|(&from, &to)| from + 1..to);
        let runs = between.chain(std::iter::once(0..body));
        -masses[body] * runs.map(|run| depth(field, body, run)).sum::<f64>()
    };
    some.iter().enumerate().map(share).sum()
}

/// The depth, at one body, of the potential of some `others`.
fn depth(field: &Field<'_>, body: usize, others: Range<usize>) -> f64 {
    field.backend.run(Depth {
        field,
        body,
        others,
    })
}

struct Depth<'a> {
    field: &'a Field<'a>,
    body: usize,
    others: Range<usize>,
}

impl Kernel for Depth<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self) -> f64 {
        let Self {
            field,
            body,
            others,
        } = self;
        let law = Law::<I::F64>::new(field.softening);
        let here = V3::of(field.position.get(body));
        let (positions, gm) = (field.position.lanes(), field.gm.lanes::<I::F64>());
        let mut sum = I::F64::of(0.0);
        let (width, first) = (I::F64::WIDTH, others.start / I::F64::WIDTH);
        let [before, end] = [others.start as f64 - 1.0, others.end as f64].map(I::F64::of);
        let mut index = I::F64::counting() + I::F64::of((first * width) as f64);
        for (block, &gm) in (first..).zip(&gm[first..others.end.div_ceil(width)]) {
            let depth = law.depth(V3::at(positions, block) - here) * gm;
            sum = sum + depth.where_less(before, index).where_less(index, end);
            index = index + I::F64::of(width as f64);
        }
        sum.sum()
    }
}
