//! The broad phase: which contacts are worth following through a step.
//!
//! Each path gets a box. Those of the bodies with mass go into a tree, split at the median of the
//! longest side, and every body looks itself up in it, for a cost of N log N.

use std::ops::Range;

use glam::DVec3;

use super::touch::{Partner, Touch};
use crate::integrators::Chord;
use crate::system::System;

const LEAF_SIZE: usize = 16;

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    fn around(chord: &Chord, radius: f64) -> Self {
        let margin = chord.bulge + radius;
        Self {
            min: chord.from.min(chord.to) - margin,
            max: chord.from.max(chord.to) + margin,
        }
    }

    fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

/// Nodes are stored depth first, so a node's first child is the next one.
struct Node {
    bounds: Bounds,
    /// The node after this one's subtree.
    skip: usize,
    /// Empty unless it is a leaf.
    entries: Range<usize>,
}

#[derive(Default)]
pub(super) struct BroadPhase {
    entries: Vec<(Bounds, usize)>,
    nodes: Vec<Node>,
}

impl BroadPhase {
    /// Visits every wall contact that the chords allow, and every such pair if `pairs` is set.
    pub fn candidates(
        &mut self,
        system: &System,
        chords: &[Chord],
        pairs: bool,
        mut visit: impl FnMut(Touch),
    ) {
        let bodies = &system.bodies;
        let radii = bodies.radii();
        let bounds = |body: usize| Bounds::around(&chords[body], radii[body]);
        if let Some(walls) = system.physics.walls {
            for body in (0..bodies.len()).filter(|&body| !bodies.is_fixed(body)) {
                let own = bounds(body);
                let beyond = [
                    own.min.cmple(walls.min.vector()),
                    own.max.cmpge(walls.max.vector()),
                ];
                for (upper, beyond) in [false, true].into_iter().zip(beyond) {
                    for axis in (0..3).filter(|&axis| beyond.test(axis)) {
                        visit(Touch {
                            body,
                            partner: Partner::Wall { axis, upper },
                        });
                    }
                }
            }
        }
        if !pairs {
            return;
        }

        let mut near = |body: usize, other: usize| {
            let reach = radii[body] + radii[other];
            let both_fixed = bodies.is_fixed(body) && bodies.is_fixed(other);
            if reach > 0.0 && !both_fixed && may_come_within(&chords[body], &chords[other], reach) {
                visit(Touch {
                    body,
                    partner: Partner::Body(other),
                });
            }
        };
        self.entries.clear();
        self.entries
            .extend((0..bodies.massive()).map(|body| (bounds(body), body)));
        if self.entries.len() <= 2 * LEAF_SIZE {
            for body in 1..bodies.len() {
                let own = bounds(body);
                for (theirs, other) in self.entries.iter().take(body) {
                    if own.meets(theirs) {
                        near(body, *other);
                    }
                }
            }
            return;
        }
        self.nodes.clear();
        self.split(0..self.entries.len());
        // In the tree's order, one search walks much the same nodes as the last.
        let massless = (bodies.massive()..bodies.len()).map(|body| (bounds(body), body));
        for (own, body) in self.entries.iter().copied().chain(massless) {
            let mut at = 0;
            while let Some(node) = self.nodes.get(at) {
                if !own.meets(&node.bounds) {
                    at = node.skip;
                    continue;
                }
                for (theirs, other) in &self.entries[node.entries.clone()] {
                    if own.meets(theirs) && *other < body {
                        near(body, *other);
                    }
                }
                at += 1;
            }
        }
    }

    fn split(&mut self, range: Range<usize>) {
        let entries = &mut self.entries[range.clone()];
        let bounds = entries.iter().fold(entries[0].0, |all, (one, _)| Bounds {
            min: all.min.min(one.min),
            max: all.max.max(one.max),
        });
        let (at, leaf) = (self.nodes.len(), range.len() <= LEAF_SIZE);
        self.nodes.push(Node {
            bounds,
            skip: 0,
            entries: if leaf { range.clone() } else { 0..0 },
        });
        if !leaf {
            let (axis, half) = ((bounds.max - bounds.min).max_position(), range.len() / 2);
            entries.select_nth_unstable_by(half, |a, b| a.0.min[axis].total_cmp(&b.0.min[axis]));
            self.split(range.start..range.start + half);
            self.split(range.start + half..range.end);
        }
        self.nodes[at].skip = self.nodes.len();
    }
}

/// Bodies that travel together have boxes that overlap at every step; their chords tell better.
fn may_come_within(a: &Chord, b: &Chord, reach: f64) -> bool {
    let from = a.from - b.from;
    let motion = (a.to - b.to) - from;
    let nearest =
        (-from.dot(motion) / motion.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (from + motion * nearest).length_squared() <= (reach + a.bulge + b.bulge).powi(2)
}
