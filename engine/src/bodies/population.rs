//! Many bodies that share a name and a colour. A member has no cold data of its own: it
//! belongs by its id, so the members with mass are one run of indices, and the massless another.

use std::ops::Range;

use glam::DVec3;

use super::{Bodies, BodyId, Growing, Roll};
use crate::choice::choice;
use crate::{Physics, Softening};

choice! {
    /// What a population stands for.
    PopulationKind {
        /// Orbits with a spread of elements, or an arc of them.
        Belt = "belt",
        /// Circular orbits in a planet's equator.
        Ring = "ring",
        /// A star cluster.
        Plummer = "plummer",
        /// The disc of a galaxy.
        Disc = "disc",
        /// The dark halo that comes with a disc.
        Halo = "halo",
    }
}

/// What the members of a population share.
#[derive(Clone, Debug, PartialEq)]
pub struct Population {
    /// Its seventh member is called this, then 7, unless it came with a name.
    pub name: String,
    /// sRGB.
    pub color: Option<[u8; 3]>,
    /// What it stands for.
    pub kind: PopulationKind,
    /// Metres: the Plummer length that it brings, if each member stands for many stars.
    pub softening: Option<f64>,
    pub(crate) ids: Range<u64>,
    /// Of members that came from a catalogue, by their numbers.
    pub(crate) names: Roll,
}

/// One body of a population, as it is added.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Member {
    /// Kilograms.
    pub mass: f64,
    /// Metres.
    pub radius: f64,
    /// Metres.
    pub position: DVec3,
    /// Metres a second.
    pub velocity: DVec3,
}

impl Population {
    /// One with no colour and no softening, for [`Bodies::add_population`].
    pub fn new(name: impl Into<String>, kind: PopulationKind) -> Self {
        Self {
            name: name.into(),
            color: None,
            kind,
            softening: None,
            ids: 0..0,
            names: Roll::default(),
        }
    }

    /// The ids that its members were given. Some may have merged or been removed since.
    pub fn ids(&self) -> Range<BodyId> {
        BodyId(self.ids.start)..BodyId(self.ids.end)
    }

    /// Whether each member stands for many stars, so that it is softened and touches nothing.
    pub fn is_collisionless(&self) -> bool {
        self.softening.is_some()
    }
}

impl Bodies {
    /// The populations, in the order in which they were added. One whose members have all merged
    /// into other bodies may still be among them.
    pub fn populations(&self) -> &[Population] {
        &self.populations
    }

    /// The indices of a population's members: those with mass, and the massless.
    pub fn members(&self, population: &Population) -> [Range<usize>; 2] {
        [0..self.massive, self.massive..self.len()].map(|group| {
            let ids = &self.ids[group.clone()];
            let place = |id| group.start + ids.partition_point(|other| other.0 < id);
            place(population.ids.start)..place(population.ids.end)
        })
    }

    /// How many members a population has left.
    pub fn count_of(&self, population: &Population) -> usize {
        self.members(population).iter().map(Range::len).sum()
    }

    /// The population that the body at `index` belongs to.
    pub fn population_of(&self, index: usize) -> Option<&Population> {
        self.population_with(self.ids[index])
    }

    pub(super) fn population_with(&self, BodyId(id): BodyId) -> Option<&Population> {
        let next = self.populations.partition_point(|p| p.ids.end <= id);
        self.populations.get(next).filter(|p| p.ids.start <= id)
    }

    /// The rising indices of the bodies that belong to no population. Members cost nothing here.
    pub fn singles(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        self.single_runs().into_iter().flatten()
    }

    /// The heaviest of those, which a belt or a ring goes round unless told otherwise.
    pub fn heaviest_single(&self) -> Option<usize> {
        self.singles()
            .max_by(|&a, &b| self.mass[a].total_cmp(&self.mass[b]))
    }

    /// [`Self::singles`], as runs.
    pub fn single_runs(&self) -> Vec<Range<usize>> {
        self.outside(|_| true)
    }

    /// The rising runs of indices of the bodies that are not collisionless.
    pub fn ordinary(&self) -> Vec<Range<usize>> {
        self.outside(Population::is_collisionless)
    }

    /// The Plummer length that the collisionless populations bring: the least of theirs.
    #[inline]
    pub fn own_softening(&self) -> Option<f64> {
        self.populations
            .iter()
            .filter_map(|p| p.softening)
            .reduce(f64::min)
    }

    /// The law between a collisionless member and any other body: the scene's if it sets one, and
    /// otherwise the populations' own. Two ordinary bodies always keep the scene's.
    #[inline]
    pub fn softening(&self, physics: &Physics) -> Softening {
        match (self.own_softening(), physics.softening) {
            (Some(length), Softening::None) => Softening::Plummer(length.into()),
            (_, given) => given,
        }
    }

    /// Whether the body at `index` is a member of a collisionless population.
    pub fn is_collisionless(&self, index: usize) -> bool {
        self.population_of(index)
            .is_some_and(Population::is_collisionless)
    }

    /// A store of the bodies at these rising indices, with their ids and without their cold data.
    pub(crate) fn subset(&self, indices: impl Iterator<Item = usize> + Clone) -> Self {
        let mut part = Self {
            g: self.g,
            next_id: self.next_id,
            ..Self::default()
        };
        part.fill(
            indices.clone().count(),
            indices.map(|index| self.row(index)),
        );
        part
    }

    /// Adds `members`, with ids in their order. A population without any is not kept.
    pub fn add_population(&mut self, population: Population, members: &[Member]) {
        Growing::new(self).add_population(population, members);
    }

    /// Removes a population with all its members, given its place in [`Self::populations`].
    pub fn remove_population(&mut self, place: usize) {
        let ids = self.populations[place].ids();
        let count = self.len() - self.count_of(&self.populations[place]);
        let old = self.take_columns();
        let rows = (0..old.len()).map(|index| old.row(index));
        self.fill(count, rows.filter(|row| !ids.contains(&row.id)));
    }

    /// The runs of indices between the members of the populations that are `chosen`.
    fn outside(&self, chosen: impl Fn(&Population) -> bool) -> Vec<Range<usize>> {
        let chosen = self.populations.iter().filter(|p| chosen(p));
        let mut taken: Vec<_> = chosen.flat_map(|p| self.members(p)).collect();
        taken.retain(|run| !run.is_empty());
        taken.sort_by_key(|run| run.start);
        let starts = [0].into_iter().chain(taken.iter().map(|run| run.end));
        let ends = taken.iter().map(|run| run.start).chain([self.len()]);
        let gaps = starts.zip(ends).map(|(start, end)| start..end);
        gaps.filter(|gap| !gap.is_empty()).collect()
    }
}
