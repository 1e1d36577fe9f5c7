//! The kernels that turn interactions into fields and accelerations, equal and opposite.
//!
//! Between cells, each lane is another pair of cells, whose rows of numbers are transposed on the
//! way in and out. Between leaves, the lanes are bodies, and the law is that of `direct`.

use super::cells::{BLOCK, Cells, Multipole};
use super::sums::{Local, Sums};
use super::taylor::{self, MOMENTS, TERMS};
use super::walk::{Interactions, Pair};
use crate::gravity::Field;
use crate::gravity::exchange::Run;
use crate::gravity::law::Law;
use crate::lanes::{Isa, Kernel, Lanes, V3};

const MULTIPOLE: usize = size_of::<Multipole>() / size_of::<f64>();
const LOCAL: usize = size_of::<Local>() / size_of::<f64>();

pub(super) struct Forces<'a> {
    cells: &'a Cells,
    field: &'a Field<'a>,
    found: &'a Interactions,
    /// A cell in neither is a source that meets massless bodies, and so feels nothing.
    held: [Sums<'a>; 2],
}

impl<'a> Forces<'a> {
    pub fn add(
        cells: &'a Cells,
        field: &'a Field<'a>,
        found: &'a Interactions,
        held: [Sums<'a>; 2],
    ) {
        field.backend.run(Self {
            cells,
            field,
            found,
            held,
        });
    }

    #[inline(always)]
    fn sums(&mut self, at: usize) -> Option<&mut Sums<'a>> {
        let holds = |sums: &Sums| at.wrapping_sub(sums.first_cell) < sums.locals.len();
        let sums = &mut self.held[usize::from(holds(&self.held[1]))];
        holds(sums).then_some(sums)
    }

    #[inline(always)]
    fn local(&mut self, at: usize) -> Option<&mut Local> {
        let sums = self.sums(at)?;
        Some(&mut sums.locals[at - sums.first_cell])
    }

    #[inline(always)]
    fn columns<L: Lanes>(&mut self, leaf: usize) -> Option<[&mut [L]; 3]> {
        let cell = &self.cells.list[leaf];
        Some(self.sums(leaf)?.columns(cell))
    }

    /// At most one pair for each lane.
    #[inline(always)]
    fn between_cells<L: Lanes<Scalar = f64>>(&mut self, law: Law<L>, pairs: &[Pair]) {
        let (a, b) = (gather(self.cells, pairs, 0), gather(self.cells, pairs, 1));
        let d = taylor::derivatives(law, centre(&a) - centre(&b));
        self.scatter(pairs, 0, taylor::field::<L, false>(&b, &d));
        self.scatter(pairs, 1, taylor::field::<L, true>(&a, &d));
    }

    /// Adds each lane's field to the cell on one `side` of its pair.
    #[inline(always)]
    fn scatter<L: Lanes<Scalar = f64>>(&mut self, pairs: &[Pair], side: usize, field: [L; TERMS]) {
        let mut rows = [L::of(0.0); LOCAL];
        // The potential itself moves nothing.
        rows[1..TERMS].copy_from_slice(&field[1..]);
        let squares = TERMS.div_ceil(L::WIDTH);
        for square in 0..squares {
            L::transpose(&mut rows[square * L::WIDTH..]);
        }
        for (lane, pair) in pairs.iter().enumerate().take(L::WIDTH) {
            if let Some(local) = self.local(pair[side]) {
                let local: &mut [L] = bytemuck::cast_slice_mut(std::slice::from_mut(local));
                for square in 0..squares {
                    local[square] = local[square] + rows[square * L::WIDTH + lane];
                }
            }
        }
    }

    /// Pairs that all have the same cell.
    #[inline(always)]
    fn between_bodies_and_cell<L: Lanes<Scalar = f64>>(&mut self, law: Law<L>, pairs: &[Pair]) {
        let (cells, cell) = (self.cells, pairs[0][1]);
        let multipole = spread::<L>(cells, cell);
        let mut reaction = [L::of(0.0); TERMS];
        for &[at, _] in pairs {
            let (leaf, mut out) = (cells.leaf::<L>(at), self.columns(at));
            for (block, &gm) in leaf.gm.iter().enumerate() {
                let d = taylor::derivatives(law, leaf.at(block) - centre(&multipole));
                taylor::add_field_of_point(&mut reaction, gm, &d);
                let [_, x, y, z, ..] = taylor::field::<L, false>(&multipole, &d);
                if let Some(out) = &mut out {
                    V3 { x, y, z }.add_to(out, block);
                }
            }
        }
        if let Some(local) = self.local(cell) {
            for (total, term) in local.0.as_flattened_mut().iter_mut().zip(reaction).skip(1) {
                *total += term.sum();
            }
        }
    }

    /// Pairs that all have the same first leaf. The others are copied into one run, which two of
    /// its bodies at a time then meet in a single loop.
    #[inline(always)]
    fn between_leaves<L: Lanes<Scalar = f64>>(
        &mut self,
        law: Law<L>,
        pairs: &[Pair],
        copies: &mut Vec<L>,
    ) {
        const ROWS: usize = 2;
        let cells = self.cells;
        let blocks = |leaf: usize| (cells.list[leaf].count as usize).div_ceil(L::WIDTH);
        let len: usize = pairs.iter().map(|&[_, other]| blocks(other)).sum();
        copies.resize(copies.len().max(7 * len), L::of(0.0));
        let (bodies, reactions) = copies[..7 * len].split_at_mut(4 * len);
        reactions.fill(L::of(0.0));
        let ([x, y, z, gm], acceleration) = (equal_parts(bodies), equal_parts(reactions));
        let (mut position, mut next) = ([x, y, z], 0);
        for &[_, other] in pairs {
            let leaf = cells.leaf::<L>(other);
            for (block, &own) in leaf.gm.iter().enumerate() {
                leaf.at(block).store(&mut position, next);
                gm[next] = own;
                next += 1;
            }
        }
        let mut run = Run {
            position: [position[0], position[1], position[2]],
            gm,
            acceleration,
        };

        let at = pairs[0][0];
        let (leaf, mut out) = (cells.leaf::<f64>(at), self.columns::<f64>(at));
        for first in (0..leaf.gm.len()).step_by(ROWS) {
            let (mut places, mut gm) = ([V3::zero(); ROWS], [L::of(0.0); ROWS]);
            for row in 0..ROWS {
                places[row] = V3::splat_at(leaf.position, first + row);
                gm[row] = L::splat(leaf.gm.get(first + row).copied().unwrap_or(0.0));
            }
            let sums = run.exchange(law, places, gm);
            if let Some(out) = &mut out {
                for (row, sum) in sums.into_iter().enumerate() {
                    V3::of(sum.sum()).add_to(out, first + row);
                }
            }
        }

        let ([x, y, z], mut first) = (run.acceleration, 0);
        for &[_, other] in pairs {
            if let Some(mut out) = self.columns(other) {
                for block in 0..blocks(other) {
                    V3::at([x, y, z], first + block).add_to(&mut out, block);
                }
            }
            first += blocks(other);
        }
    }

    /// Each direction on its own, from the same distance to the bit.
    #[inline(always)]
    fn within_leaf<L: Lanes<Scalar = f64>>(&mut self, law: Law<L>, at: usize) {
        let (blocks, bodies) = (self.cells.leaf::<L>(at), self.cells.leaf::<f64>(at));
        let Some(mut out) = self.columns(at) else {
            return;
        };
        for block in 0..blocks.gm.len() {
            let (targets, mut sum) = (blocks.at(block), V3::zero());
            let mut lanes_away = L::counting() + L::of((block * L::WIDTH) as f64);
            for (source, &gm) in bodies.gm.iter().enumerate() {
                let d = V3::splat_at(bodies.position, source) - targets;
                let pull = law.attraction(d) * L::splat(gm);
                sum = d.mul_add(pull.where_less(L::of(0.0), lanes_away * lanes_away), sum);
                lanes_away = lanes_away - L::of(1.0);
            }
            sum.add_to(&mut out, block);
        }
    }
}

impl Kernel for Forces<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(mut self) {
        let (found, law) = (self.found, Law::<I::F64>::new(self.field.softening));
        for pairs in found.far.chunks(I::F64::WIDTH) {
            self.between_cells(law, pairs);
        }
        for pairs in found.mixed.chunk_by(|a, b| a[1] == b[1]) {
            self.between_bodies_and_cell(law, pairs);
        }
        let mut copies = Vec::new();
        for pairs in found.near.chunk_by(|a, b| a[0] == b[0]) {
            self.between_leaves(law, pairs, &mut copies);
        }
        for &leaf in &found.own {
            self.within_leaf(law, leaf);
        }
    }
}

#[inline(always)]
fn equal_parts<T, const N: usize>(all: &mut [T]) -> [&mut [T]; N] {
    let mut parts = all.chunks_exact_mut(all.len() / N);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

/// The multipoles on one `side` of some pairs, one in each lane. Spare lanes repeat the last.
#[inline(always)]
pub(super) fn gather<L: Lanes>(cells: &Cells, pairs: &[Pair], side: usize) -> [L; MULTIPOLE] {
    const { assert!(BLOCK.is_multiple_of(L::WIDTH)) };
    let mut terms = [L::of(0.0); MULTIPOLE];
    for lane in 0..L::WIDTH {
        let multipole = &cells.multipoles[pairs[lane.min(pairs.len() - 1)][side]];
        let row: &[L] = bytemuck::cast_slice(std::slice::from_ref(multipole));
        for (square, &part) in row.iter().enumerate() {
            terms[square * L::WIDTH + lane] = part;
        }
    }
    for square in 0..MULTIPOLE / L::WIDTH {
        L::transpose(&mut terms[square * L::WIDTH..]);
    }
    terms
}

/// One cell's multipole in every lane.
#[inline(always)]
pub(super) fn spread<L: Lanes>(cells: &Cells, at: usize) -> [L; MULTIPOLE] {
    let row: &[f64; MULTIPOLE] = bytemuck::cast_ref(&cells.multipoles[at]);
    let mut terms = [L::of(0.0); MULTIPOLE];
    for (term, &value) in terms.iter_mut().zip(row) {
        *term = L::of(value);
    }
    terms
}

#[inline(always)]
pub(super) fn centre<L: Lanes>(multipole: &[L; MULTIPOLE]) -> V3<L> {
    V3 {
        x: multipole[MOMENTS],
        y: multipole[MOMENTS + 1],
        z: multipole[MOMENTS + 2],
    }
}
