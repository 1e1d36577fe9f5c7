//! The potential energy of the same interactions as the forces. That of two cells is the sum of
//! M_n L_n, so no field has to be kept or handed down.

use rayon::prelude::*;

use super::cells::Cells;
use super::forces::{centre, gather, spread};
use super::taylor::{self, MOMENTS, TERMS};
use super::walk::{Interactions, Walk};
use crate::gravity::Field;
use crate::gravity::law::Law;
use crate::lanes::{Isa, Kernel, Lanes, V3};

/// The sum over all pairs of both GMs times the depth of the potential.
pub(super) fn binding(cells: &Cells, field: &Field<'_>) -> f64 {
    let walk = Walk::new(cells, field);
    let work = walk.share_out();
    let of = |found: &Interactions| {
        field.backend.run(Binding {
            cells,
            field,
            found,
        })
    };
    let shares = work.tasks.par_iter().map(|task| of(&walk.finish(task)));
    of(&work.top) + shares.collect::<Vec<_>>().iter().sum::<f64>()
}

struct Binding<'a> {
    cells: &'a Cells,
    field: &'a Field<'a>,
    found: &'a Interactions,
}

impl Kernel for Binding<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<I: Isa>(self) -> f64 {
        self.sum::<I::F64>()
    }
}

impl Binding<'_> {
    #[inline(always)]
    fn sum<L: Lanes<Scalar = f64>>(self) -> f64 {
        let Self { cells, found, .. } = self;
        let law = Law::<L>::new(self.field.softening);
        let mut total = L::of(0.0);
        for pairs in found.far.chunks(L::WIDTH) {
            let (a, b) = (gather::<L>(cells, pairs, 0), gather(cells, pairs, 1));
            let d = derivatives(law, centre(&a) - centre(&b));
            let (field, mut sum) = (taylor::field::<L, false>(&b, &d), L::of(0.0));
            for n in 0..MOMENTS {
                sum = a[n].mul_add(field[n], sum);
            }
            total = total + sum.where_less(L::counting(), L::of(pairs.len() as f64));
        }
        for &[leaf, cell] in &found.mixed {
            let (leaf, multipole) = (cells.leaf::<L>(leaf), spread(cells, cell));
            for (block, &gm) in leaf.gm.iter().enumerate() {
                let d = derivatives(law, leaf.at(block) - centre(&multipole));
                total = gm.mul_add(taylor::field::<L, false>(&multipole, &d)[0], total);
            }
        }
        let own = found.own.iter().map(|&leaf| [leaf, leaf]);
        for [i, j] in found.near.iter().copied().chain(own) {
            let (bodies, blocks) = (cells.leaf::<f64>(i), cells.leaf::<L>(j));
            for (body, &gm) in bodies.gm.iter().enumerate() {
                let here = V3::splat_at(bodies.position, body);
                // Within a leaf, only the bodies before this one.
                let partners = if i == j {
                    body
                } else {
                    cells.list[j].count as usize
                };
                let mut sum = L::of(0.0);
                for block in 0..partners.div_ceil(L::WIDTH) {
                    let depth = law.depth(blocks.at(block) - here) * blocks.gm[block];
                    let left = L::of((partners - block * L::WIDTH) as f64);
                    sum = sum + depth.where_less(L::counting(), left);
                }
                total = sum.mul_add(L::splat(gm), total);
            }
        }
        total.sum()
    }
}

#[inline(always)]
fn derivatives<L: Lanes>(law: Law<L>, r: V3<L>) -> [L; TERMS] {
    let mut d = taylor::derivatives(law, r);
    d[0] = law.depth(r);
    d
}
