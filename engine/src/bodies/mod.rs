//! The body store: columns of f64 in SI, with names and looks kept apart.
//!
//! Bodies with mass come first and massless ones after them, each group in the order of its ids.
//! So the sources of gravity are a prefix of every column, an id is found by bisection, and the
//! layout depends only on which bodies exist, not on the edits that led there.

mod body;
mod growing;
mod names;
mod population;
mod rewrite;
mod roll;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use crate::columns::{Column, OUTSIDE_SLOTS, State, Vectors};
use crate::constants;
pub use body::{Body, Details, Oblateness};
pub(crate) use growing::Growing;
pub(crate) use names::{Directory, find_name};
pub use population::{Member, Population, PopulationKind};
pub(crate) use rewrite::Changes;
pub(crate) use roll::Roll;

/// Names one body for as long as it exists, and no other after it. Ids rise in the scene's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u64);

impl BodyId {
    /// How many bodies were added before it.
    pub fn number(self) -> u64 {
        self.0
    }
}

/// All the bodies of a world. An *index* addresses the columns and holds until a body is added,
/// removed or merged; a [`BodyId`] outlasts that.
#[derive(Clone, Debug)]
pub struct Bodies {
    ids: Vec<BodyId>,
    mass: Vec<f64>,
    gm: Column,
    radius: Vec<f64>,
    pub(crate) state: State,
    /// Indices, rising.
    fixed: Vec<usize>,
    massive: usize,
    /// Shared between copies, since a catalogue names every body.
    details: Arc<BTreeMap<BodyId, Details>>,
    /// In the order of their ids.
    populations: Vec<Population>,
    g: f64,
    next_id: u64,
}

/// The hot data of one body, while the columns are rearranged.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub id: BodyId,
    pub mass: f64,
    pub radius: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    pub fixed: bool,
}

impl Bodies {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// How many have mass. They have the lowest indices.
    #[inline]
    pub fn massive(&self) -> usize {
        self.massive
    }

    /// How many exert gravity: those with mass, unless G is zero.
    #[inline]
    pub fn sources(&self) -> usize {
        if self.g == 0.0 { 0 } else { self.massive }
    }

    /// The id at each index.
    pub fn ids(&self) -> &[BodyId] {
        &self.ids
    }

    /// The mass at each index.
    #[inline]
    pub fn masses(&self) -> &[f64] {
        &self.mass
    }

    /// G times the mass at each index, then padding.
    #[inline]
    pub fn gm(&self) -> &Column {
        &self.gm
    }

    /// The physical radius at each index.
    #[inline]
    pub fn radii(&self) -> &[f64] {
        &self.radius
    }

    /// The position at each index, then padding.
    pub fn positions(&self) -> &Vectors {
        &self.state.position
    }

    /// The velocity at each index, then padding.
    pub fn velocities(&self) -> &Vectors {
        &self.state.velocity
    }

    /// The indices of the fixed bodies.
    #[inline]
    pub fn fixed(&self) -> &[usize] {
        &self.fixed
    }

    /// Whether the body at `index` is held in place.
    #[inline]
    pub fn is_fixed(&self, index: usize) -> bool {
        self.fixed.binary_search(&index).is_ok()
    }

    /// Whether the body at `index` shines: as the scene says, or if it is heavy enough to.
    pub fn is_star(&self, index: usize) -> bool {
        const LIGHTEST_STAR: f64 = 0.075 * constants::SUN_MASS;
        let said = self.details(index).and_then(|d| d.star);
        said.unwrap_or(self.mass[index] >= LIGHTEST_STAR)
    }

    /// 2GM/c^2 of the body at `index`, in metres.
    pub fn schwarzschild_radius(&self, index: usize) -> f64 {
        2.0 * self.gm[index] / constants::LIGHT_SPEED.powi(2)
    }

    /// The cold data of the body at `index`, if it has any.
    pub fn details(&self, index: usize) -> Option<&Details> {
        self.details_of(self.ids[index])
    }

    pub(crate) fn details_of(&self, id: BodyId) -> Option<&Details> {
        self.details.get(&id)
    }

    /// Every body that has cold data, with its index, in the scene's order.
    pub fn detailed(&self) -> impl Iterator<Item = (usize, &Details)> {
        let entries = self.details.iter();
        entries.filter_map(|(&id, details)| Some((self.index_of(id)?, details)))
    }

    /// Where a body is in the columns, if it still exists.
    pub fn index_of(&self, id: BodyId) -> Option<usize> {
        let (massive, massless) = self.ids.split_at(self.massive);
        let among_massless = || Some(self.massive + massless.binary_search(&id).ok()?);
        massive.binary_search(&id).ok().or_else(among_massless)
    }

    /// Every index, in the order in which the bodies were added.
    pub fn scene_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by_key(|&index| self.ids[index]);
        order
    }

    /// A copy of the body at `index`.
    pub fn get(&self, index: usize) -> Body {
        let row = self.row(index);
        Body {
            mass: row.mass,
            radius: row.radius,
            position: row.position,
            velocity: row.velocity,
            fixed: row.fixed,
            details: self.details(index).cloned().unwrap_or_default(),
        }
    }

    /// Adds a body. Each call rewrites the columns, so add many with [`Extend::extend`].
    pub fn add(&mut self, body: Body) -> BodyId {
        self.extend([body]);
        BodyId(self.next_id - 1)
    }

    /// Changes a body, which keeps its id. Returns whether it exists.
    pub fn update(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) -> bool {
        let Some(index) = self.index_of(id) else {
            return false;
        };
        let mut body = self.get(index);
        change(&mut body);
        let row = self.split(id, body);
        if (row.mass == 0.0, row.fixed) == (index >= self.massive, self.is_fixed(index)) {
            (self.mass[index], self.radius[index]) = (row.mass, row.radius);
            self.gm[index] = self.g * row.mass;
            self.state.position.set(index, row.position);
            self.state.velocity.set(index, row.velocity);
        } else {
            let mut rows = self.rows();
            rows[index] = row;
            self.set_rows(rows);
        }
        true
    }

    /// Removes a body. Returns whether it existed.
    pub fn remove(&mut self, id: BodyId) -> bool {
        let Some(gone) = self.index_of(id) else {
            return false;
        };
        let old = self.take_columns();
        let kept = (0..old.len()).filter(|&index| index != gone);
        self.fill(old.len() - 1, kept.map(|index| old.row(index)));
        true
    }

    /// Removes every body. Their ids are not used again.
    pub fn clear(&mut self) {
        self.set_rows(Vec::new());
    }

    /// Takes the positions and the velocities of `other`, which must hold the same bodies.
    pub fn move_like(&mut self, other: &Self) {
        self.state.copy_from(&other.state);
    }

    /// The indices of the heaviest sources, at most `count`, the heaviest first.
    pub(crate) fn heaviest(&self, count: usize) -> Vec<usize> {
        let heavier = |a: &usize, b: &usize| self.gm[*b].total_cmp(&self.gm[*a]).then(a.cmp(b));
        let mut sources: Vec<usize> = (0..self.sources()).collect();
        if sources.len() > count {
            sources.select_nth_unstable_by(count, heavier);
            sources.truncate(count);
        }
        sources.sort_by(heavier);
        sources
    }

    /// The centre of mass and its velocity; the origin if nothing has mass.
    pub fn barycentre(&self) -> (DVec3, DVec3) {
        let total: f64 = self.mass.iter().sum();
        let mean = |vectors: &Vectors| -> DVec3 {
            let weighted = (0..self.massive).map(|i| vectors.get(i) * (self.mass[i] / total));
            weighted.sum()
        };
        (mean(self.positions()), mean(self.velocities()))
    }

    /// The GM of an orbit about the body at `centre`, for a body whose own is `own`.
    pub fn gm_about(&self, centre: usize, own: f64) -> f64 {
        let centre = crate::orbit::Centre {
            gm: self.gm[centre],
            position: DVec3::ZERO,
            velocity: DVec3::ZERO,
            fixed: self.is_fixed(centre),
        };
        centre.gm_with(own)
    }

    /// Replaces the name and the looks of the body at `index`, and keeps its flattening.
    pub(crate) fn describe(&mut self, index: usize, mut details: Details) {
        details.oblateness = self.details(index).and_then(|old| old.oblateness);
        self.file(self.ids[index], details);
    }

    pub(crate) fn set_g(&mut self, g: f64) {
        self.g = g;
        self.gm = Column::zeros(self.len() + OUTSIDE_SLOTS);
        for (gm, mass) in self.gm.iter_mut().zip(&self.mass) {
            *gm = g * mass;
        }
    }

    pub(crate) fn row(&self, index: usize) -> Row {
        Row {
            id: self.ids[index],
            mass: self.mass[index],
            radius: self.radius[index],
            position: self.state.position.get(index),
            velocity: self.state.velocity.get(index),
            fixed: self.is_fixed(index),
        }
    }

    pub(crate) fn rows(&self) -> Vec<Row> {
        (0..self.len()).map(|index| self.row(index)).collect()
    }

    pub(crate) fn set_rows(&mut self, mut rows: Vec<Row>) {
        rows.sort_by_key(|row| (row.mass == 0.0, row.id));
        self.take_columns();
        self.fill(rows.len(), rows.into_iter());
    }

    /// Adds rows whose ids rise and are new.
    fn append(&mut self, count: usize, rows: impl Iterator<Item = Row> + Clone) {
        let old = self.take_columns();
        let massive = (0..old.massive).map(|index| old.row(index));
        let massless = (old.massive..old.len()).map(|index| old.row(index));
        let massive = massive.chain(rows.clone().filter(|row| row.mass != 0.0));
        let massless = massless.chain(rows.filter(|row| row.mass == 0.0));
        self.fill(old.len() + count, massive.chain(massless));
    }

    /// Empties the columns into a store with no cold data.
    fn take_columns(&mut self) -> Self {
        let cold = Self {
            details: std::mem::take(&mut self.details),
            populations: std::mem::take(&mut self.populations),
            g: self.g,
            next_id: self.next_id,
            ..Self::default()
        };
        std::mem::replace(self, cold)
    }

    /// Fills empty columns with `count` rows that are in the store's order.
    fn fill(&mut self, count: usize, rows: impl Iterator<Item = Row>) {
        self.state = State::zeros(count);
        self.ids.reserve_exact(count);
        self.mass.reserve_exact(count);
        self.radius.reserve_exact(count);
        rows.enumerate().for_each(|(index, row)| {
            self.ids.push(row.id);
            self.mass.push(row.mass);
            self.radius.push(row.radius);
            self.fixed.extend(row.fixed.then_some(index));
            self.state.position.set(index, row.position);
            self.state.velocity.set(index, row.velocity);
        });
        self.massive = self.mass.partition_point(|&mass| mass != 0.0);
        self.set_g(self.g);
        let mut details = std::mem::take(&mut self.details);
        Arc::make_mut(&mut details).retain(|&id, _| self.index_of(id).is_some());
        self.details = details;
        let mut populations = std::mem::take(&mut self.populations);
        populations.retain(|population| self.count_of(population) > 0);
        self.populations = populations;
    }

    /// Keeps a body's cold data, unless it is the default.
    fn file(&mut self, id: BodyId, details: Details) {
        if details != Details::default() {
            Arc::make_mut(&mut self.details).insert(id, details);
        } else if self.details.contains_key(&id) {
            Arc::make_mut(&mut self.details).remove(&id);
        }
    }

    /// Files a body's cold data, and returns the rest.
    fn split(&mut self, id: BodyId, body: Body) -> Row {
        self.file(id, body.details);
        Row {
            id,
            mass: body.mass,
            radius: body.radius,
            position: body.position,
            velocity: body.velocity,
            fixed: body.fixed,
        }
    }
}

impl Default for Bodies {
    /// Even an empty store has its outside slots.
    fn default() -> Self {
        Self {
            ids: Vec::new(),
            mass: Vec::new(),
            gm: Column::zeros(OUTSIDE_SLOTS),
            radius: Vec::new(),
            state: State::zeros(0),
            fixed: Vec::new(),
            massive: 0,
            details: Arc::default(),
            populations: Vec::new(),
            g: 0.0,
            next_id: 0,
        }
    }
}

impl Extend<Body> for Bodies {
    fn extend<T: IntoIterator<Item = Body>>(&mut self, bodies: T) {
        Growing::new(self).extend(bodies);
    }
}

impl FromIterator<Body> for Bodies {
    fn from_iter<T: IntoIterator<Item = Body>>(bodies: T) -> Self {
        let mut store = Self::default();
        store.extend(bodies);
        store
    }
}
