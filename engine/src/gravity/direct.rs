//! The `direct` solver: how the pairs are shared out among threads.
//!
//! The triangle of pairs is cut into stripes of equal area. Each stripe sums into columns of its
//! own, which are then added in order. The cuts depend on the number of bodies alone, so the bits
//! are the same on any number of threads. The threads are those of the current `rayon` pool.

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::pairs::{ALIGNMENT, Mutual, OneWay};
use super::{Field, Solver};
use crate::lanes::{Float, Isa, Kernel, Lanes, V3};
use crate::{Error, Vectors};

/// About 50 microseconds of work: less is not worth waking a thread for.
const PAIRS_PER_TASK: usize = 1 << 17;
/// Each stripe costs a pass over its own columns, so their number grows only with the bodies.
const BODIES_PER_STRIPE: usize = 256;
const MOST_STRIPES: usize = 64;

/// Sums every pair, each once, equal and opposite.
#[derive(Default)]
pub struct Direct {
    stripes: Vec<Vectors>,
}

impl Solver for Direct {
    #[inline]
    fn accelerate(&mut self, field: &Field<'_>, acceleration: &mut Vectors) -> Result<(), Error> {
        sum(field, &mut self.stripes, acceleration)
    }
}

#[inline]
pub(super) fn sum<T: Float>(
    field: &Field<'_, T>,
    stripes: &mut Vec<Vectors<T>>,
    acceleration: &mut Vectors<T>,
) -> Result<(), Error> {
    let mutual = field.sources.next_multiple_of(ALIGNMENT).min(field.count);
    if mutual < 2 * BODIES_PER_STRIPE {
        Mutual {
            field,
            bodies: 0..mutual,
            acceleration: acceleration.axes_mut(),
        }
        .sum();
    } else {
        sum_in_stripes(field, mutual, stripes, acceleration);
    }
    if mutual < field.count {
        pull_massless(field, mutual, acceleration);
    }
    field.interrupt.check()
}

#[inline(never)]
fn sum_in_stripes<T: Float>(
    field: &Field<'_, T>,
    bodies: usize,
    stripes: &mut Vec<Vectors<T>>,
    acceleration: &mut Vectors<T>,
) {
    let count = (1 << (bodies / BODIES_PER_STRIPE).ilog2()).min(MOST_STRIPES);
    let cut = |stripe: usize| {
        let even = bodies as f64 * (stripe as f64 / count as f64).sqrt();
        (even as usize).next_multiple_of(ALIGNMENT).min(bodies)
    };
    stripes.resize_with(count, || Vectors::zeros(0));
    let work = |(stripe, sums): (usize, &mut Vectors<T>)| {
        let bodies = cut(stripe)..cut(stripe + 1);
        if sums.axes()[0].len().abs_diff(bodies.end + ALIGNMENT) < ALIGNMENT {
            sums.flat_mut().fill(T::zeroed());
        } else {
            *sums = Vectors::zeros(bodies.end + ALIGNMENT);
        }
        let acceleration = sums.axes_mut();
        Mutual {
            field,
            bodies,
            acceleration,
        }
        .sum();
    };
    if rayon::current_num_threads() > 1 {
        stripes.par_iter_mut().enumerate().for_each(work);
    } else {
        stripes.iter_mut().enumerate().for_each(work);
    }
    field.backend.run(Total {
        stripes,
        bodies,
        acceleration,
    });
}

#[inline(never)]
fn pull_massless<T: Float>(field: &Field<'_, T>, first: usize, acceleration: &mut Vectors<T>) {
    let chunk = (PAIRS_PER_TASK / field.sources.max(1))
        .next_multiple_of(ALIGNMENT)
        .max(ALIGNMENT);
    let work = |(task, acceleration): (usize, [&mut [T]; 3])| {
        if !field.interrupt.is_raised() {
            let first = first + task * chunk;
            field.backend.run(OneWay {
                field,
                first,
                acceleration,
            });
        }
    };
    let [x, y, z] = acceleration.axes_mut().map(|axis| &mut axis[first..]);
    if x.len() > chunk && rayon::current_num_threads() > 1 {
        let [x, y, z] = [x, y, z].map(|axis| axis.par_chunks_mut(chunk));
        x.zip(y)
            .zip(z)
            .map(|((x, y), z)| [x, y, z])
            .enumerate()
            .for_each(work);
    } else {
        let [x, y, z] = [x, y, z].map(|axis| axis.chunks_mut(chunk));
        x.zip(y)
            .zip(z)
            .map(|((x, y), z)| [x, y, z])
            .enumerate()
            .for_each(work);
    }
}

/// Adds up the stripes, in order.
struct Total<'a, T> {
    stripes: &'a [Vectors<T>],
    bodies: usize,
    acceleration: &'a mut Vectors<T>,
}

impl<T: Float> Kernel for Total<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let blocks = self.bodies.div_ceil(<T::Widest<I>>::WIDTH);
        let mut out = self.acceleration.lanes_mut::<T::Widest<I>>();
        for axis in &mut out {
            axis[..blocks].fill(Zeroable::zeroed());
        }
        for stripe in self.stripes {
            let sums = stripe.lanes();
            for block in 0..blocks.min(sums[0].len()) {
                let total = V3::at([out[0], out[1], out[2]], block) + V3::at(sums, block);
                total.store(&mut out, block);
            }
        }
    }
}
