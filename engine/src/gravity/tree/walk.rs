//! The mutual walk of Dehnen (2002), which covers every pair of bodies by one interaction.
//!
//! Two cells interact through their series if the error is tolerable for both, and otherwise the
//! larger is opened; a leaf opens into its bodies. After Dehnen (2014) the error is estimated from
//! masses and sizes, so a light cell passes at a wider angle than a heavy one. With radii rho,
//! spreads sigma and the softened distance s, that which b causes in a is taken to be
//!
//! ```text
//! GM_b (rho_a + sigma_b)^4 / (s^4 (s^2 - (rho_a + rho_b)^2))
//! ```
//!
//! No series crosses the corner that `min_distance` has, so the bodies about that far from each
//! other are summed in pairs.

use std::ops::Range;

use glam::DVec3;

use super::cells::{Cell, Cells, largest};
use crate::Backend;
use crate::gravity::Field;
use crate::lanes::{Isa, Kernel, Lanes, V3};

/// The most that two radii may add up to, as a share of the distance, however light the cells.
const WIDEST: f64 = 0.9;
/// The sources are cut into about this many domains, unless that would make them smaller than
/// [`LEAST_DOMAIN`] bodies.
const DOMAINS: usize = 128;
const LEAST_DOMAIN: usize = 2048;

/// Two places in the list of cells.
pub(super) type Pair = [usize; 2];

#[derive(Default)]
pub(super) struct Interactions {
    /// Cell with cell, by series.
    pub far: Vec<Pair>,
    /// Each body of a leaf with the series of a cell; sorted by the cell.
    pub mixed: Vec<Pair>,
    /// Leaf with leaf, in pairs; each with the lower place first, and sorted by it.
    pub near: Vec<Pair>,
    /// The pairs within a leaf.
    pub own: Vec<usize>,
}

/// The walk, cut into pieces that depend on the bodies alone.
pub(super) struct Work {
    /// The largest subtrees that are small enough, as parts of the list of cells.
    pub domains: Vec<Range<usize>>,
    /// What involves a cell above the domains.
    pub top: Interactions,
    /// The rest, those among sources first.
    pub tasks: Vec<Task>,
}

pub(super) struct Task {
    /// The domains whose accelerations it changes: two, the lower first, or one twice.
    pub domains: [usize; 2],
    /// Where its walk starts.
    pub pairs: Vec<Pair>,
}

pub(super) struct Walk<'a> {
    cells: &'a Cells,
    backend: Backend,
    plummer2: f64,
    corner: f64,
}

impl<'a> Walk<'a> {
    pub fn new(cells: &'a Cells, field: &Field<'_>) -> Self {
        let (plummer, corner) = field.softening.lengths();
        Self {
            cells,
            backend: field.backend,
            plummer2: plummer * plummer,
            corner,
        }
    }

    /// Walks from the roots down to the domains.
    pub fn share_out(&self) -> Work {
        let Cells {
            list,
            dominant,
            ordinary,
            massless,
            ..
        } = self.cells;
        let most = (list[ordinary.start].count as usize / DOMAINS).max(LEAST_DOMAIN);
        let small = |at: usize| list[at].count as usize <= most;
        let (mut domains, mut at) = (Vec::new(), 0);
        while at < list.len() {
            let root = at;
            while small(root) && !list[at].is_leaf() {
                at += list[at].second as usize;
            }
            at += 1;
            domains.extend(small(root).then_some(root..at));
        }

        let mut roots = Vec::new();
        for a in [dominant, ordinary] {
            for b in [dominant, ordinary, massless] {
                if !a.is_empty() && !b.is_empty() && a.start <= b.start {
                    roots.push([a.start, b.start]);
                }
            }
        }
        let mut left = Vec::new();
        let mut is_above = |&pair: &Pair| {
            let within = small(pair[0]) && small(pair[1]);
            if within {
                let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                let changed = [high, if massless.contains(&high) { high } else { low }];
                left.push((
                    changed.map(|at| domains.partition_point(|d| d.end <= at)),
                    pair,
                ));
            }
            !within
        };
        let top = self.descend(roots, |pairs| pairs.retain(&mut is_above));
        left.sort_unstable();
        let tasks = left.chunk_by(|a, b| a.0 == b.0).map(|group| Task {
            domains: [group[0].0[1], group[0].0[0]],
            pairs: group.iter().map(|&(_, pair)| pair).collect(),
        });
        Work {
            tasks: tasks.collect(),
            domains,
            top,
        }
    }

    /// Walks the rest of the way.
    pub fn finish(&self, task: &Task) -> Interactions {
        self.descend(task.pairs.clone(), |_| ())
    }

    /// `put_off` may take pairs away before they are looked at.
    fn descend(
        &self,
        mut pairs: Vec<Pair>,
        mut put_off: impl FnMut(&mut Vec<Pair>),
    ) -> Interactions {
        let list = self.cells.list.as_slice();
        let (mut found, mut close) = (Interactions::default(), Vec::new());
        while !pairs.is_empty() {
            put_off(&mut pairs);
            // A generation at a time, and with no branch on a test that goes either way as often.
            close.resize(pairs.len(), [0; 2]);
            let (mut far, mut others) = (0, 0);
            for index in 0..pairs.len() {
                let [i, j] = pairs[index];
                let (a, b) = (&list[i], &list[j]);
                let apart = (i != j) & self.are_apart(a, b, a.centre.distance_squared(b.centre));
                pairs[far] = [i, j];
                close[others] = if a.radius >= b.radius { [i, j] } else { [j, i] };
                far += usize::from(apart);
                others += usize::from(!apart);
            }
            found.far.extend(&pairs[..far]);
            pairs.clear();
            for &pair in &close[..others] {
                self.open(pair, &mut pairs, &mut found);
            }
        }
        found.near.sort_unstable_by_key(|pair| pair[0]);
        // Stable, so that massless leaves among them do not change the order of the sources.
        found.mixed.sort_by_key(|pair| pair[1]);
        found
    }

    /// Deals with two cells that are too close for their series.
    #[inline(always)]
    fn open(&self, [large, small]: Pair, pairs: &mut Vec<Pair>, found: &mut Interactions) {
        let (a, b) = (&self.cells.list[large], &self.cells.list[small]);
        if large == small && a.is_leaf() {
            found.own.push(large);
        } else if large == small {
            let [one, other] = a.parts(large);
            pairs.extend([[one, one], [other, other], [one, other]]);
        } else if !a.is_leaf() {
            pairs.extend(a.parts(large).map(|part| [part, small]));
        } else if self.bodies_are_apart(large, b) {
            found.mixed.push([large, small]);
        } else if !b.is_leaf() {
            pairs.extend(b.parts(small).map(|part| [large, part]));
        } else {
            found.near.push([large.min(small), large.max(small)]);
        }
    }

    /// Whether two cells may meet by their series, at this squared distance.
    #[inline(always)]
    fn are_apart(&self, a: &Cell, b: &Cell, r2: f64) -> bool {
        let reach = a.radius + b.radius;
        if self.corner > 0.0 && r2 < (self.corner + reach).powi(2) {
            // Within the corner the potential is a parabola, and its series is exact.
            return r2.sqrt() + reach < self.corner;
        }
        let s2 = r2 + self.plummer2;
        let room = s2 * s2 * (s2 - reach * reach);
        let tolerates = |sink: &Cell, source: &Cell| {
            source.gm * (sink.radius + source.spread).powi(4) <= sink.tolerance * room
        };
        (reach * reach < WIDEST * WIDEST * s2) & tolerates(a, b) & tolerates(b, a)
    }

    fn bodies_are_apart(&self, leaf: usize, cell: &Cell) -> bool {
        let (cells, from) = (self.cells, cell.centre);
        let [nearest, farthest] = self.backend.run(Distances { cells, leaf, from });
        let point = &Cell {
            radius: 0.0,
            spread: 0.0,
            ..cells.list[leaf]
        };
        let corner2 = self.corner * self.corner;
        let apart = |r2| self.are_apart(point, cell, r2);
        apart(nearest) && (nearest >= corner2 || (farthest < corner2 && apart(farthest)))
    }
}

/// The least and the greatest squared distance of a leaf's bodies from a point.
struct Distances<'a> {
    cells: &'a Cells,
    leaf: usize,
    from: DVec3,
}

impl Kernel for Distances<'_> {
    type Output = [f64; 2];

    #[inline(always)]
    fn run<I: Isa>(self) -> [f64; 2] {
        let (leaf, zero) = (self.cells.leaf::<I::F64>(self.leaf), I::F64::of(0.0));
        let (mut negated_least, mut greatest) = (I::F64::of(f64::NEG_INFINITY), zero);
        for block in 0..leaf.gm.len() {
            let d = leaf.at(block) - V3::of(self.from);
            negated_least = negated_least.max(zero - d.dot(d));
            greatest = greatest.max(d.dot(d));
        }
        [-largest(negated_least), largest(greatest)]
    }
}
