//! Adding to the store many times over, at a cost in proportion to what is added.

use super::{Bodies, Body, BodyId, Changes, Member, Population, Row};

/// A store that is being added to. Ids, names and populations are entered at once. Rows wait until
/// they would double the columns, or this is dropped.
pub(crate) struct Growing<'a> {
    store: &'a mut Bodies,
    /// In the order of their ids.
    waiting: Vec<Row>,
    replaced: Changes,
}

impl<'a> Growing<'a> {
    pub fn new(store: &'a mut Bodies) -> Self {
        Self {
            store,
            waiting: Vec::new(),
            replaced: Changes::new(),
        }
    }

    /// Its columns may lack the newest bodies.
    pub fn store(&self) -> &Bodies {
        self.store
    }

    /// A body as it was added.
    pub fn row(&self, id: BodyId) -> Option<Row> {
        match self.waiting.binary_search_by_key(&id, |row| row.id) {
            Ok(place) => Some(self.waiting[place]),
            Err(_) => Some(self.store.row(self.store.index_of(id)?)),
        }
    }

    pub fn extend(&mut self, bodies: impl IntoIterator<Item = Body>) {
        for body in bodies {
            let row = self.store.split(BodyId(self.store.next_id), body);
            self.waiting.push(row);
            self.store.next_id += 1;
        }
    }

    /// As [`Bodies::add_population`].
    pub fn add_population(&mut self, population: Population, members: &[Member]) {
        self.add_numbered(population, members.iter().copied(), 0..members.len() as u64);
    }

    /// Adds a population whose members have these rising numbers, counted from zero. Returns the id
    /// of number zero.
    pub fn add_numbered(
        &mut self,
        mut population: Population,
        members: impl ExactSizeIterator<Item = Member> + Clone,
        numbers: impl DoubleEndedIterator<Item = u64> + Clone,
    ) -> u64 {
        let first = self.store.next_id;
        let Some(last) = numbers.clone().next_back() else {
            return first;
        };
        self.store.next_id += last + 1;
        population.ids = first..self.store.next_id;
        self.store.populations.push(population);
        let count = self.waiting.len() + members.len();
        let rows = members.zip(numbers).map(|(member, number)| Row {
            id: BodyId(first + number),
            mass: member.mass,
            radius: member.radius,
            position: member.position,
            velocity: member.velocity,
            fixed: false,
        });
        if count < self.store.len() {
            self.waiting.extend(rows);
        } else {
            let rows = self.waiting.iter().copied().chain(rows);
            self.store.append(count, rows);
            self.waiting.clear();
        }
        first
    }

    /// Has `body` take the place of the one with this id. Returns whether there is one.
    pub fn replace(&mut self, id: BodyId, body: Body) -> bool {
        let exists = self.row(id).is_some();
        if exists {
            self.replaced.insert(id, Some(self.store.split(id, body)));
        }
        exists
    }
}

impl Drop for Growing<'_> {
    fn drop(&mut self) {
        if !self.waiting.is_empty() {
            let rows = self.waiting.iter().copied();
            self.store.append(rows.len(), rows);
        }
        if !self.replaced.is_empty() {
            self.store.rewrite(&self.replaced);
        }
    }
}
