//! The direct kernel: every pair, in either precision, on any back end.
//!
//! Bodies are taken in blocks of one register. A few bodies of a block at a time, each spread over
//! a register, meet the [`Run`] of all earlier blocks. Within a block the lanes that this would
//! leave idle compute the other direction, from the same distance to the bit, which spares small
//! scenes any sum across lanes. Massless bodies only receive.

use std::ops::Range;

use super::Field;
use super::exchange::Run;
use super::law::Law;
use crate::lanes::{Float, Isa, Kernel, Lanes, V3};

/// Ranges of bodies start at a multiple of this, which every register width divides.
pub(super) const ALIGNMENT: usize = 16;

/// All pairs whose later body is in `bodies`. Overwrites the acceleration of those bodies, and
/// adds to that of the earlier ones.
pub(super) struct Mutual<'a, T> {
    pub field: &'a Field<'a, T>,
    pub bodies: Range<usize>,
    pub acceleration: [&'a mut [T]; 3],
}

impl<T: Float> Mutual<'_, T> {
    /// Two kernels, so that a scene of one block pays nothing for setting up the second.
    #[inline(always)]
    pub fn sum(&mut self) {
        let backend = self.field.backend;
        if backend.run(WithinBlocks(self)) {
            backend.run(BetweenBlocks(self));
        }
    }
}

struct WithinBlocks<'a, 'b, T>(&'a mut Mutual<'b, T>);

impl<T: Float> Kernel for WithinBlocks<'_, '_, T> {
    /// Whether there is more than one block of sources.
    type Output = bool;

    #[inline(always)]
    fn run<I: Isa>(self) -> bool {
        let Mutual {
            field,
            bodies,
            acceleration,
        } = self.0;
        let view = View::<T::Widest<I>>::new(field);
        let (width, sources) = (<T::Widest<I>>::WIDTH, field.sources);
        let mut out = as_lanes(acceleration);
        for block in bodies.start / width..bodies.end.div_ceil(width) {
            let first = block * width;
            let sum = if first < sources {
                view.pull::<true>(block, first..sources.min(first + width))
            } else {
                view.pull::<false>(block, 0..sources)
            };
            view.without_padding(sum, block).store(&mut out, block);
        }
        sources > width
    }
}

struct BetweenBlocks<'a, 'b, T>(&'a mut Mutual<'b, T>);

impl<T: Float> Kernel for BetweenBlocks<'_, '_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Mutual {
            field,
            bodies,
            acceleration,
        } = self.0;
        let view = View::<T::Widest<I>>::new(field);
        let (width, count) = (<T::Widest<I>>::WIDTH, field.count);
        let mut out = as_lanes(acceleration);
        for block in (bodies.start / width).max(1)..bodies.end.min(field.sources).div_ceil(width) {
            let (mut row, end) = (block * width, count.min((block + 1) * width));
            // Four rows spill from sixteen registers, and are still the fastest in f32.
            while I::REGISTERS < 32 && size_of::<T>() == 4 && row + 4 <= end {
                view.exchange::<4>(row, &mut out);
                row += 4;
            }
            while row + 2 <= end {
                view.exchange::<2>(row, &mut out);
                row += 2;
            }
            for row in row..end {
                view.exchange::<1>(row, &mut out);
            }
            if field.interrupt.is_raised() {
                return;
            }
        }
    }
}

/// The pull of every source on the massless bodies from `first` on, which `acceleration` starts at.
pub(super) struct OneWay<'a, T> {
    pub field: &'a Field<'a, T>,
    pub first: usize,
    pub acceleration: [&'a mut [T]; 3],
}

impl<T: Float> Kernel for OneWay<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(mut self) {
        let view = View::<T::Widest<I>>::new(self.field);
        let width = <T::Widest<I>>::WIDTH;
        let mut out = as_lanes(&mut self.acceleration);
        let first = self.first / width;
        let end = self.field.count.div_ceil(width).min(first + out[0].len());
        for block in first..end {
            let sum = view.pull::<false>(block, 0..self.field.sources);
            view.without_padding(sum, block)
                .store(&mut out, block - first);
        }
    }
}

#[inline(always)]
fn as_lanes<'a, L: Lanes>([x, y, z]: &'a mut [&mut [L::Scalar]; 3]) -> [&'a mut [L]; 3] {
    use bytemuck::cast_slice_mut as cast;
    [cast(x), cast(y), cast(z)]
}

/// A field's columns, both as scalars and as blocks.
struct View<'a, L: Lanes> {
    position: [&'a [L::Scalar]; 3],
    gm: &'a [L::Scalar],
    position_blocks: [&'a [L]; 3],
    gm_blocks: &'a [L],
    law: Law<L>,
    count: usize,
}

impl<'a, L: Lanes> View<'a, L> {
    #[inline(always)]
    fn new(field: &Field<'a, L::Scalar>) -> Self {
        Self {
            position: field.position.axes(),
            gm: field.gm,
            position_blocks: field.position.lanes(),
            gm_blocks: field.gm.lanes(),
            law: Law::new(field.softening),
            count: field.count,
        }
    }

    /// The pull of `sources` on one block. If they are its `OWN` bodies, none pulls itself.
    #[inline(always)]
    fn pull<const OWN: bool>(&self, block: usize, sources: Range<usize>) -> V3<L> {
        let targets = V3::at(self.position_blocks, block);
        let mut sum = V3::zero();
        let mut lanes_away = L::counting();
        for source in sources {
            let d = V3::splat_at(self.position, source) - targets;
            let (attraction, gm) = (self.law.attraction(d), L::splat(self.gm[source]));
            if OWN {
                // More products, but fewer that wait for the attraction, as a small scene does.
                let attraction = attraction.where_less(L::of(0.0), lanes_away * lanes_away);
                sum = (d * gm).mul_add(attraction, sum);
                lanes_away = lanes_away - L::of(1.0);
            } else {
                sum = d.mul_add(attraction * gm, sum);
            }
        }
        sum
    }

    /// Adds the pairs of `ROWS` bodies from `first` on with every block before their own.
    #[inline(always)]
    fn exchange<const ROWS: usize>(&self, first: usize, out: &mut [&mut [L]; 3]) {
        let blocks = first / L::WIDTH;
        let (mut places, mut gm) = ([V3::zero(); ROWS], [L::of(0.0); ROWS]);
        for row in 0..ROWS {
            places[row] = V3::splat_at(self.position, first + row);
            gm[row] = L::splat(self.gm[first + row]);
        }
        let [x, y, z] = out;
        let mut earlier = Run {
            position: self.position_blocks,
            gm: &self.gm_blocks[..blocks],
            acceleration: [x, y, z],
        };
        let sums = earlier.exchange(self.law, places, gm);

        let mut pulls = V3::at([out[0], out[1], out[2]], blocks);
        let mut lanes_away = L::counting() - L::splat(L::Scalar::COUNTING[first % L::WIDTH]);
        for sum in sums {
            pulls += sum
                .spread_sum()
                .where_less(lanes_away * lanes_away, L::of(1.0));
            lanes_away = lanes_away - L::of(1.0);
        }
        pulls.store(out, blocks);
    }

    #[inline(always)]
    fn without_padding(&self, sum: V3<L>, block: usize) -> V3<L> {
        let left = (self.count - block * L::WIDTH).min(L::WIDTH);
        sum.where_less(L::counting(), L::of(left as f64))
    }
}
