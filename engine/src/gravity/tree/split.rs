//! Sorts bodies into a binary tree, by halving the longest side of the box that just holds them.
//!
//! Such a cut falls into the gaps between clumps, and takes a far outlier off at once. Where it
//! separates nothing, or the tree grows too deep for the stack, the cut is at the median.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

/// The most bodies in a leaf: a whole number of blocks.
pub(super) const LEAF: usize = 40;
/// Fewer bodies than this are not worth a second thread.
pub(super) const THREADED_FROM: u32 = 4096;
const MEDIAN_FROM_DEPTH: usize = 96;

/// A body on its way to a leaf.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub position: [f64; 3],
    pub body: usize,
}

/// What the sorting decides of a [`Cell`](super::cells::Cell).
pub(super) struct Shape {
    pub count: u32,
    pub second: u32,
}

/// Puts `entries` in the order of the leaves, and appends their cells, each before its two parts.
pub(super) fn split(entries: &mut [Entry], depth: usize, cells: &mut Vec<Shape>) {
    let (at, count) = (cells.len(), entries.len() as u32);
    cells.push(Shape { count, second: 0 });
    if entries.len() <= LEAF {
        return;
    }

    let (min, max) = bounds(entries);
    let axis = (max - min).max_position();
    let mut cut = partition(entries, axis, min[axis].midpoint(max[axis]));
    if cut == 0 || cut == entries.len() || depth >= MEDIAN_FROM_DEPTH {
        cut = entries.len() / 2;
        entries.select_nth_unstable_by(cut, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    }

    let (below, above) = entries.split_at_mut(cut);
    if count < 4 * THREADED_FROM {
        split(below, depth + 1, cells);
        cells[at].second = (cells.len() - at) as u32;
        split(above, depth + 1, cells);
    } else {
        let mut second = Vec::new();
        rayon::join(
            || split(below, depth + 1, cells),
            || split(above, depth + 1, &mut second),
        );
        cells[at].second = (cells.len() - at) as u32;
        cells.append(&mut second);
    }
}

fn bounds(entries: &[Entry]) -> (DVec3, DVec3) {
    let (mut min, mut max) = (entries[0].position, entries[0].position);
    for entry in entries {
        for (axis, &x) in entry.position.iter().enumerate() {
            min[axis] = if min[axis] < x { min[axis] } else { x };
            max[axis] = if max[axis] > x { max[axis] } else { x };
        }
    }
    (min.into(), max.into())
}

/// Moves those below `plane` to the front, and counts them. It swaps at every entry, because a
/// branch would be mispredicted at every other one.
fn partition(entries: &mut [Entry], axis: usize, plane: f64) -> usize {
    let mut cut = 0;
    for index in 0..entries.len() {
        let below = entries[index].position[axis] < plane;
        entries.swap(cut, index);
        cut += usize::from(below);
    }
    cut
}
