//! Gives ordinary bodies back their own law in a scene whose solver softens everything for the
//! sake of a collisionless population. They are summed again on their own, with and without the
//! softening, and the difference is added. So the cost follows their number, not the members'.

use super::{Direct, Field, Solver, Tree, potential};
use crate::{Bodies, Column, Error, Softening, Vectors};

/// Up to this many ordinary sources are summed exactly.
const EXACT_SOURCES: usize = 4096;

/// The ordinary bodies of a field, in columns of their own.
pub(crate) struct Ordinary {
    indices: Vec<usize>,
    sources: usize,
    position: Vectors,
    gm: Column,
    solver: Box<dyn Solver>,
}

impl Ordinary {
    /// `None` if no ordinary body pulls another.
    pub fn of(bodies: &Bodies, field: &Field<'_>, accuracy: f64) -> Option<Self> {
        let indices: Vec<usize> = bodies.ordinary().into_iter().flatten().collect();
        let sources = indices.partition_point(|&index| index < field.sources);
        if sources == 0 || indices.len() < 2 {
            return None;
        }
        let (mut position, mut gm) = (Vectors::zeros(indices.len()), Column::zeros(indices.len()));
        for (place, &index) in indices.iter().enumerate() {
            position.set(place, field.position.get(index));
            gm[place] = field.gm[index];
        }
        let solver: Box<dyn Solver> = match sources {
            ..=EXACT_SOURCES => Box::<Direct>::default(),
            _ => Box::new(Tree::new(accuracy)),
        };
        Some(Self {
            indices,
            sources,
            position,
            gm,
            solver,
        })
    }

    /// Corrects the accelerations that were summed for all of `whole`.
    pub fn correct(mut self, whole: &Field<'_>, acceleration: &mut Vectors) -> Result<(), Error> {
        let mut pulls = Vectors::zeros(self.indices.len());
        for (softening, sign) in [(whole.softening, -1.0), (Softening::None, 1.0)] {
            let field = Field {
                softening,
                ..part(whole, &self.indices, self.sources, &self.position, &self.gm)
            };
            self.solver.accelerate(&field, &mut pulls)?;
            for (place, &index) in self.indices.iter().enumerate() {
                acceleration.add(index, pulls.get(place) * sign);
            }
        }
        Ok(())
    }

    /// What [`potential::of`] lacks for `whole`.
    pub fn energy(&self, whole: &Field<'_>, masses: &[f64], some: Option<&[usize]>) -> f64 {
        let place = |index| self.indices.binary_search(index).ok();
        let some = some.map(|some| Vec::from_iter(some.iter().filter_map(place)));
        let masses: Vec<f64> = self.indices.iter().map(|&index| masses[index]).collect();
        let soft = part(whole, &self.indices, self.sources, &self.position, &self.gm);
        let sharp = Field {
            softening: Softening::None,
            ..soft
        };
        let energy = |field| potential::of(&*self.solver, field, &masses, some.as_deref());
        energy(&sharp) - energy(&soft)
    }
}

fn part<'a>(
    whole: &Field<'a>,
    indices: &[usize],
    sources: usize,
    position: &'a Vectors,
    gm: &'a Column,
) -> Field<'a> {
    Field {
        count: indices.len(),
        sources,
        position,
        gm,
        ..*whole
    }
}
