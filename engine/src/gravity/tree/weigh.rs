//! The pass up the tree, which gives each cell its centre, its sizes and its moments.

use glam::DVec3;

use super::cells::{Cell, Cells, Leaf, Multipole, largest, refill, reserve};
use super::split::{Entry, THREADED_FROM};
use super::taylor::{self, MOMENTS};
use crate::gravity::Field;
use crate::lanes::{Isa, Kernel, Lanes, V3};

impl Cells {
    /// Fills in all but the tolerances. `entries` are in the order of the leaves.
    pub fn weigh(&mut self, field: &Field<'_>, mut entries: &[Entry]) {
        reserve(&mut self.bodies, 4 * self.slots);
        refill(&mut self.multipoles, self.list.len());
        for tree in [&self.dominant, &self.ordinary, &self.massless] {
            if !tree.is_empty() {
                let slots = self.slots_of(tree);
                let own;
                (own, entries) = entries.split_at(self.list[tree.start].count as usize);
                let (cells, multipoles) = (&mut self.list, &mut self.multipoles);
                let bodies = &mut self.bodies[4 * slots.start..4 * slots.end];
                let (cells, multipoles) = (&mut cells[tree.clone()], &mut multipoles[tree.clone()]);
                weigh(field, own, cells, multipoles, bodies);
            }
        }
    }
}

/// Each slice is that of one cell and all that is in it.
fn weigh(
    field: &Field<'_>,
    entries: &[Entry],
    cells: &mut [Cell],
    multipoles: &mut [Multipole],
    bodies: &mut [f64],
) {
    let ([cell, cells @ ..], [multipole, multipoles @ ..]) = (cells, multipoles) else {
        return;
    };
    if cell.is_leaf() {
        return field.backend.run(WeighLeaf {
            gm: field.gm,
            entries,
            cell,
            multipole,
            bodies,
        });
    }

    let second = cell.second as usize - 1;
    let entries = entries.split_at(cells[0].count as usize);
    let bodies = bodies.split_at_mut(4 * (cells[second].first - cell.first) as usize);
    let (parts, poles) = (cells.split_at_mut(second), multipoles.split_at_mut(second));
    let mut one = || weigh(field, entries.0, parts.0, poles.0, bodies.0);
    let mut other = || weigh(field, entries.1, parts.1, poles.1, bodies.1);
    if cell.count >= THREADED_FROM {
        rayon::join(one, other);
    } else {
        one();
        other();
    }

    let (a, b) = (&cells[0], &cells[second]);
    cell.gm = a.gm + b.gm;
    let share = match cell.gm > 0.0 {
        true => b.gm / cell.gm,
        false => f64::from(b.count) / f64::from(cell.count),
    };
    cell.centre = a.centre + (b.centre - a.centre) * share;
    // From the leaves, since a bound on the parts' bounds would grow looser at every level.
    let mut fourth = 0.0;
    for leaf in cells.iter().filter(|cell| cell.is_leaf()) {
        let (d2, s2) = (
            leaf.centre.distance_squared(cell.centre),
            leaf.spread.powi(2),
        );
        cell.radius = cell.radius.max(d2.sqrt() + leaf.radius);
        fourth += leaf.gm * (d2 * d2 + 10.0 / 3.0 * d2 * s2 + s2 * s2);
    }
    cell.spread = spread(fourth, cell.gm);
    (multipole.moments, multipole.centre) = ([0.0; MOMENTS], cell.centre.into());
    for part in [0, second] {
        let d = V3::of(cells[part].centre - cell.centre);
        taylor::add_moments(&mut multipole.moments, &multipoles[part].moments, d);
    }
}

fn spread(fourth_moment: f64, gm: f64) -> f64 {
    (fourth_moment / gm.max(f64::MIN_POSITIVE)).sqrt().sqrt()
}

struct WeighLeaf<'a> {
    gm: &'a [f64],
    entries: &'a [Entry],
    cell: &'a mut Cell,
    multipole: &'a mut Multipole,
    bodies: &'a mut [f64],
}

impl Kernel for WeighLeaf<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { entries, cell, .. } = self;
        let (slots, origin) = (cell.slots().len(), DVec3::from(entries[0].position));
        let (mut by_mass, mut by_count) = (DVec3::ZERO, DVec3::ZERO);
        for slot in 0..slots {
            let (position, gm) = match entries.get(slot) {
                Some(entry) => (entry.position.into(), self.gm[entry.body]),
                None => (origin, 0.0),
            };
            for (column, value) in position.extend(gm).to_array().into_iter().enumerate() {
                self.bodies[column * slots + slot] = value;
            }
            cell.gm += gm;
            by_mass += (position - origin) * gm;
            by_count += position - origin;
        }
        cell.centre = match cell.gm > 0.0 {
            true => origin + by_mass / cell.gm,
            false => origin + by_count / f64::from(cell.count),
        };

        let (leaf, zero) = (Leaf::<I::F64>::new(cell, self.bodies), I::F64::of(0.0));
        let (mut moments, mut farthest, mut fourth) = ([zero; MOMENTS], zero, zero);
        for (block, &gm) in leaf.gm.iter().enumerate() {
            let d = leaf.at(block) - V3::of(cell.centre);
            let (d2, powers) = (d.dot(d), taylor::monomials(d));
            farthest = farthest.max(d2);
            fourth = (d2 * d2).mul_add(gm, fourth);
            for m in 0..MOMENTS {
                moments[m] = powers[m].mul_add(gm, moments[m]);
            }
        }
        cell.radius = largest(farthest).sqrt();
        cell.spread = spread(fourth.sum(), cell.gm);
        self.multipole.centre = cell.centre.into();
        for (total, moment) in self.multipole.moments.iter_mut().zip(moments) {
            *total = moment.sum();
        }
    }
}
