//! A coarse look at the surroundings of each leaf: for the error that it can tolerate, and for its
//! neighbours.
//!
//! Dehnen (2014) measures the error of an interaction against the acceleration, or against f, the
//! sum of the magnitudes of the pulls, which is never near zero. This takes the first with a little
//! of the second. Both come from the monopoles of a few dozen cells, so they are good to a factor
//! of a few, and nothing is remembered from the last step.

use glam::DVec3;
use rayon::prelude::*;

use super::cells::Cells;
use super::taylor;
use crate::Column;
use crate::gravity::Field;
use crate::gravity::law::Law;
use crate::lanes::V3;

/// The weight of f beside the acceleration.
const FLOOR: f64 = 0.05;
/// A cell's mass counts as being at its centre from this many spreads away.
const CLEAR: f64 = 1.5;

impl Cells {
    /// Lets each interaction err by this `share` of the least acceleration in a cell.
    pub fn set_tolerances(&mut self, law: Law<f64>, share: f64) {
        let cells = self.list.par_iter().enumerate().with_min_len(256);
        let pulls = cells.map(|(at, cell)| cell.is_leaf().then(|| self.pull(law, at)));
        for (at, pull) in pulls.collect::<Vec<_>>().into_iter().enumerate().rev() {
            self.list[at].tolerance = match pull {
                _ if self.dominant.contains(&at) => f64::NEG_INFINITY,
                Some(pull) => share * pull,
                None => {
                    let parts = self.list[at].parts(at);
                    f64::min(self.list[parts[0]].tolerance, self.list[parts[1]].tolerance)
                }
            };
            // The multipoles of a round cell mostly cancel; those of a flat or a thin one do not.
            self.list[at].spread *= 1.5 - taylor::roundness(&self.multipoles[at].moments);
        }
    }

    /// The size of the acceleration on the far side of a leaf, without the dominant bodies.
    fn pull(&self, law: Law<f64>, at: usize) -> f64 {
        let (leaf, mut acceleration, mut f) = (&self.list[at], DVec3::ZERO, 0.0);
        self.survey(at, |source| {
            let source = &self.list[source];
            let d = source.centre - leaf.centre;
            let distance = (d.length() + leaf.radius).max(source.spread);
            if distance > 0.0 {
                let tide = source.gm * law.attraction(V3::of(DVec3::X * distance));
                acceleration += d * tide;
                f += distance * tide;
            }
        });
        // In units of f, since the square of an acceleration may be out of range.
        let net = (acceleration / f.max(f64::MIN_POSITIVE)).length();
        f * (net + FLOOR)
    }

    /// Covers the ordinary sources with leaves, and with cells whose mass is clear of `leaf`.
    fn survey(&self, leaf: usize, mut visit: impl FnMut(usize)) {
        let (here, massless) = (self.list[leaf].centre, self.massless.contains(&leaf));
        let mut subtrees = Vec::with_capacity(64);
        subtrees.push(self.ordinary.clone());
        while let Some(subtree) = subtrees.pop() {
            let cell = &self.list[subtree.start];
            let reach = match massless || subtree.contains(&leaf) {
                true => cell.radius,
                false => cell.radius.min(CLEAR * cell.spread),
            };
            if cell.is_leaf() || cell.centre.distance_squared(here) >= reach * reach {
                visit(subtree.start);
            } else {
                let [one, other] = cell.parts(subtree.start);
                subtrees.extend([one..other, other..subtree.end]);
            }
        }
    }
}

/// Visits groups of bodies that hold each body with the dominant ones and, nearly always, with its
/// closest sources. With each goes the sum of GM / s^3 over the other sources. Returns false,
/// having visited none, for a scene that is better taken whole.
pub(crate) fn neighbourhoods(field: &Field<'_>, mut visit: impl FnMut(&[usize], f64)) -> bool {
    if field.sources <= super::DIRECT_SOURCES || !super::is_finite(field) {
        return false;
    }
    let (mut cells, law) = (Cells::default(), Law::<f64>::new(field.softening));
    cells.build(field, &mut Column::default());
    let mut body_in = vec![0; cells.slots];
    for (body, &slot) in cells.slot_of.iter().enumerate() {
        body_in[slot as usize] = body;
    }
    let bodies = |at: usize| &body_in[cells.list[at].slots()][..cells.list[at].count as usize];
    for (at, leaf) in cells.list.iter().enumerate().filter(|c| c.1.is_leaf()) {
        let (mut leaves, mut tide) = (Vec::from_iter(cells.dominant.clone().chain([at])), 0.0);
        cells.survey(at, |other| {
            let source = &cells.list[other];
            let d = source.centre - leaf.centre;
            if source.is_leaf() && d.length() <= source.radius + leaf.radius {
                leaves.push(other);
            } else {
                tide += source.gm * law.attraction(V3::of(d));
            }
        });
        leaves.sort_unstable();
        leaves.dedup();
        let group: Vec<usize> = leaves.into_iter().flat_map(bodies).copied().collect();
        visit(&group, tide);
    }
    true
}
