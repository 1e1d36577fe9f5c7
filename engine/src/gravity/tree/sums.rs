//! Where the forces are added up: how threads share that, and the pass down the tree.
//!
//! A mutual interaction writes to both of its cells. So the tasks are dealt into rounds in which
//! no two have a domain in common, and a round ends before the next begins. Each number is then
//! added to in one order, on any number of threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::cells::{BLOCK, Cell, Cells};
use super::forces::Forces;
use super::split::{LEAF, THREADED_FROM};
use super::taylor::{self, TERMS};
use super::walk::{Task, Walk};
use crate::Backend;
use crate::gravity::Field;
use crate::lanes::{Isa, Kernel, Lanes, V3};

/// The series of the field about a cell's centre, in whole registers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Local(pub [[f64; BLOCK]; TERMS.div_ceil(BLOCK)]);

/// The sums of a run of cells.
#[derive(Default)]
pub(super) struct Sums<'a> {
    pub first_cell: usize,
    pub first_slot: usize,
    pub locals: &'a mut [Local],
    /// For each leaf in turn, its columns of x, y and z.
    pub accelerations: &'a mut [f64],
}

impl<'a> Sums<'a> {
    /// The sums of the cells before `at`, and those of the rest.
    fn split(self, cells: &Cells, at: usize) -> (Self, Self) {
        let first_slot = cells.slots_of(&(at..at)).start;
        let locals = self.locals.split_at_mut(at - self.first_cell);
        let accelerations = (self.accelerations).split_at_mut(3 * (first_slot - self.first_slot));
        let before = Self {
            locals: locals.0,
            accelerations: accelerations.0,
            ..self
        };
        let rest = Self {
            first_cell: at,
            first_slot,
            locals: locals.1,
            accelerations: accelerations.1,
        };
        (before, rest)
    }

    fn borrow(&mut self) -> Sums<'_> {
        Sums {
            locals: self.locals,
            accelerations: self.accelerations,
            ..*self
        }
    }

    /// Those of each of some runs of cells, which are in order.
    fn divide(mut self, cells: &Cells, runs: &[Range<usize>]) -> Vec<Self> {
        let mut shares = Vec::with_capacity(runs.len());
        for run in runs {
            let share;
            (share, self) = self.split(cells, run.start).1.split(cells, run.end);
            shares.push(share);
        }
        shares
    }

    /// Adds every interaction, unless it is interrupted.
    pub fn interact(&mut self, cells: &Cells, field: &Field<'_>) {
        let walk = Walk::new(cells, field);
        let work = walk.share_out();
        Forces::add(cells, field, &work.top, [self.borrow(), Sums::default()]);

        let shares = self.borrow().divide(cells, &work.domains);
        let shares: Vec<_> = shares.into_iter().map(Mutex::new).collect();
        let hold = |domain: usize| {
            shares[domain]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let run = |task: &&Task| {
            if !field.interrupt.is_raised() {
                let [low, high] = task.domains;
                let (mut one, mut other) = (hold(low), (low != high).then(|| hold(high)));
                let other = other.as_mut().map(|sums| sums.borrow());
                let held = [one.borrow(), other.unwrap_or_default()];
                Forces::add(cells, field, &walk.finish(task), held);
            }
        };
        for round in rounds(&work.tasks, shares.len()) {
            round.par_iter().with_max_len(1).for_each(run);
        }
    }

    /// Hands the field of the first cell, which holds all the others, down to its bodies.
    fn pass_down(self, cells: &Cells, backend: Backend) {
        let at = self.first_cell;
        let cell = &cells.list[at];
        if cell.is_leaf() {
            return backend.run(Evaluate { cells, sums: self });
        }
        let (own, parts) = self.split(cells, at + 1);
        let (one, other) = parts.split(cells, at + cell.second as usize);
        let whole = own.locals[0].0.as_flattened();
        let hand_to = |part: Self| {
            let d = V3::of(cells.list[part.first_cell].centre - cell.centre);
            taylor::add_field(part.locals[0].0.as_flattened_mut(), whole, d);
            part.pass_down(cells, backend);
        };
        if cell.count >= THREADED_FROM {
            rayon::join(|| hand_to(one), || hand_to(other));
        } else {
            hand_to(one);
            hand_to(other);
        }
    }

    /// Adds the field of every cell to the accelerations of its bodies, and leaves those slot by
    /// slot in place of the columns, so that each is one read from memory.
    pub fn evaluate(self, cells: &Cells, backend: Backend) {
        let trees = [&cells.dominant, &cells.ordinary, &cells.massless].map(Range::clone);
        for tree in self.divide(cells, &trees) {
            if !tree.locals.is_empty() {
                tree.pass_down(cells, backend);
            }
        }
    }

    /// The columns of a leaf that is among these cells.
    #[inline(always)]
    pub fn columns<L: Lanes>(&mut self, leaf: &Cell) -> [&mut [L]; 3] {
        let slots = leaf.slots();
        let all = &mut self.accelerations[3 * (slots.start - self.first_slot)..][..3 * slots.len()];
        let (x, rest) = bytemuck::cast_slice_mut(all).split_at_mut(slots.len() / L::WIDTH);
        let (y, z) = rest.split_at_mut(x.len());
        [x, y, z]
    }
}

/// Puts each task into the first round that has its domains free.
fn rounds(tasks: &[Task], domains: usize) -> Vec<Vec<&Task>> {
    let mut rounds: Vec<(Vec<&Task>, Vec<bool>)> = Vec::new();
    for task in tasks {
        let [a, b] = task.domains;
        let free = rounds.iter().position(|(_, busy)| !busy[a] && !busy[b]);
        let round = free.unwrap_or_else(|| {
            rounds.push((Vec::new(), vec![false; domains]));
            rounds.len() - 1
        });
        let (tasks, busy) = &mut rounds[round];
        tasks.push(task);
        (busy[a], busy[b]) = (true, true);
    }
    rounds.into_iter().map(|(tasks, _)| tasks).collect()
}

/// The field of one leaf, at its bodies.
struct Evaluate<'a> {
    cells: &'a Cells,
    sums: Sums<'a>,
}

impl Kernel for Evaluate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { cells, mut sums } = self;
        let (cell, local) = (&cells.list[sums.first_cell], sums.locals[0]);
        let leaf = cells.leaf::<I::F64>(sums.first_cell);
        let [x, y, z] = sums.columns(cell);
        let mut totals = [V3::<f64>::zero(); LEAF];
        for block in 0..leaf.gm.len() {
            let d = leaf.at(block) - V3::of(cell.centre);
            let total = V3::at([x, y, z], block) + taylor::gradient(local.0.as_flattened(), d);
            for lane in 0..I::F64::WIDTH {
                let axes = [total.x.scalars(), total.y.scalars(), total.z.scalars()];
                totals[block * I::F64::WIDTH + lane] = V3::at(axes, lane);
            }
        }
        let totals = bytemuck::cast_slice(&totals[..cell.slots().len()]);
        sums.accelerations.copy_from_slice(totals);
    }
}
