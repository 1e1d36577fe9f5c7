//! What the contacts of one step did, to be laid over the state that the integrator reads. Under
//! the map they are the merges that its parties have met, over many steps.
//!
//! A bounce and a merge are both linear in positions and velocities. So doing them, in order, to
//! the state of any later moment of the step gives what doing them at their own moments would have.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::bodies::{Changes, Row};
use crate::contacts::Impact;
use crate::contacts::merge::Fusion;
use crate::contacts::touch::Touch;
use crate::integrators::{Hit, Union};
use crate::ledger::Accounts;
use crate::system::System;
use crate::{Bodies, Totals};

/// Beyond so many bodies, summing the energy of all is quicker than summing theirs.
const MANY_MERGED: usize = 600;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contact {
    pub fraction: f64,
    pub(super) speed: f64,
    /// What it took from the bodies' motion.
    pub(super) loss: Totals,
    pub(super) effect: Effect,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Effect {
    /// The changes in velocity of the body and of its partner.
    Bounce {
        touch: Touch,
        kicks: [DVec3; 2],
        /// How far a wall pushes the body out of itself.
        push: DVec3,
    },
    Merge(Merger),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Merger {
    /// The one that goes on, and the other.
    pub pair: [usize; 2],
    /// How much of the way to the other the first is moved, and how far that is at the contact.
    pub share: f64,
    pub apart: DVec3,
    /// Of the two together.
    pub mass: f64,
    pub radius: f64,
    /// Their potential energy in each other's field.
    pub binding: f64,
    /// The mass that a fixed body brings to a halt.
    pub held: f64,
}

impl Merger {
    fn grown(&self, kept: Row) -> Row {
        Row {
            mass: self.mass,
            radius: self.radius,
            ..kept
        }
    }
}

impl Contact {
    /// Unless it is with a wall. `bodies` are those that the step began with.
    pub fn impact(&self, bodies: &Bodies) -> Option<Impact> {
        match &self.effect {
            Effect::Bounce { touch, .. } => {
                Some(Impact::of(bodies, [touch.other()?, touch.body], self.speed))
            }
            Effect::Merge(merger) => {
                let impact = Impact::of(bodies, merger.pair, self.speed);
                Some(impact.merging(merger.apart, bodies.radii()[merger.pair[1]], merger.radius))
            }
        }
    }

    pub fn merger(&self) -> bool {
        matches!(self.effect, Effect::Merge(_))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Detours {
    /// In the order of time.
    pub contacts: Vec<Contact>,
    /// How far from the end of its path each body that they involve ends the step. Sorted.
    pub shifts: Vec<(usize, DVec3)>,
    /// How many of them the watchers have been told of, and how many the ledger.
    pub told: usize,
    pub noted: usize,
    /// The bodies that hit something in an earlier step, sorted, each with what it hit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    riders: Vec<[usize; 2]>,
}

impl Detours {
    /// `ends` are where the bodies end the step, and `laid_out` where they would have.
    pub(super) fn new(
        contacts: Vec<Contact>,
        mut ends: BTreeMap<usize, DVec3>,
        laid_out: impl Fn(usize) -> DVec3,
    ) -> Self {
        side_by_side(&contacts, &mut ends, 1.0);
        let shift = |(index, end)| (index, end - laid_out(index));
        Self {
            contacts,
            shifts: ends.into_iter().map(shift).collect(),
            ..Self::default()
        }
    }

    /// Keeps the contacts so far, which are all hits, for another step, and adds those that end it.
    pub fn carry_over(&mut self, system: &System, hits: &[Hit]) {
        for contact in &mut self.contacts[self.riders.len()..] {
            contact.fraction = 0.0;
            if let Effect::Merge(Merger {
                pair: [kept, gone], ..
            }) = contact.effect
            {
                let place = self.riders.partition_point(|rider| rider[0] < gone);
                self.riders.insert(place, [gone, kept]);
            }
        }
        for hit in hits {
            let [kept, gone] = hit.pair.map(|index| self.heir(&system.bodies, index));
            let fusion = Fusion::of(&system.physics, kept, gone);
            self.contacts.push(Contact {
                fraction: 1.0,
                speed: hit.speed,
                loss: hit.loss,
                effect: Effect::Merge(Merger {
                    pair: fusion.pair,
                    share: fusion.share,
                    apart: hit.apart,
                    mass: fusion.whole.mass,
                    radius: fusion.whole.radius,
                    binding: hit.binding,
                    held: 0.0,
                }),
            });
        }
    }

    fn mergers(&self) -> impl DoubleEndedIterator<Item = &Merger> {
        (self.contacts.iter()).filter_map(|contact| match &contact.effect {
            Effect::Merge(merger) => Some(merger),
            Effect::Bounce { .. } => None,
        })
    }

    /// What the merges so far have made of the body at `index`.
    fn heir(&self, bodies: &Bodies, index: usize) -> (usize, Row) {
        let mut mergers = self
            .mergers()
            .rev()
            .take_while(|_| index < bodies.massive());
        match mergers.find(|merger| merger.pair.contains(&index)) {
            Some(merger) if merger.pair[0] != index => self.heir(bodies, merger.pair[0]),
            Some(merger) => (index, merger.grown(bodies.row(index))),
            None => (index, bodies.row(index)),
        }
    }

    /// Whether a body with mass has been absorbed.
    pub fn move_mass(&self, bodies: &Bodies) -> bool {
        self.mergers()
            .any(|merger| merger.pair[1] < bodies.massive())
    }

    /// The massless bodies that have been absorbed by now, each after what absorbed it.
    pub fn absorbed<'a>(&'a self, bodies: &'a Bodies) -> impl Iterator<Item = [usize; 2]> + 'a {
        (self.contacts[..self.noted].iter()).filter_map(|contact| match contact.effect {
            Effect::Merge(Merger { pair, .. }) if pair[1] >= bodies.massive() => Some(pair),
            _ => None,
        })
    }

    /// What `body` has become part of in earlier steps, if anything.
    #[inline]
    pub fn carrier(&self, body: usize) -> Option<usize> {
        let place = self.riders.binary_search_by_key(&body, |rider| rider[0]);
        let hit = self.riders[place.ok()?][1];
        self.carrier(hit).or(Some(hit))
    }

    /// Whether it speaks only of the first `bodies` bodies.
    pub fn fits(&self, bodies: usize) -> bool {
        let fits = |contact: &Contact| match &contact.effect {
            Effect::Bounce { touch, .. } => touch.fits(bodies),
            Effect::Merge(merger) => merger.pair.iter().all(|&index| index < bodies),
        };
        self.told.max(self.noted).max(self.riders.len()) <= self.contacts.len()
            && self
                .riders
                .as_flattened()
                .iter()
                .all(|&index| index < bodies)
            && self.contacts.iter().all(fits)
    }

    /// The merges in order, unless a fixed body has taken in mass, and with it the forces on that.
    pub fn unions(&self) -> Option<Vec<Union>> {
        let union = |merger: &Merger| (merger.held == 0.0).then_some((merger.pair, merger.share));
        self.mergers().map(union).collect()
    }

    pub fn shift(&self, body: usize) -> Option<DVec3> {
        let place = self.shifts.binary_search_by_key(&body, |shift| shift.0);
        Some(self.shifts[place.ok()?].1)
    }

    /// Does the first `passed` contacts to the bodies' state, which is that of `fraction` of a step
    /// of length `h`, and books them: with `tides`, also what the merges change in the field of the
    /// rest. Returns the changes that undo the merges.
    pub fn replay(
        &self,
        passed: usize,
        [fraction, h]: [f64; 2],
        tides: bool,
        system: &mut System,
        accounts: &mut Accounts,
    ) -> Changes {
        let (bodies, contacts) = (&mut system.bodies, &self.contacts[..passed]);
        let (mut merged, mut binding) = (BTreeMap::new(), 0.0);
        for contact in contacts {
            let state = &mut bodies.state;
            match &contact.effect {
                Effect::Bounce { touch, kicks, push } => {
                    state.position.add(touch.body, *push);
                    for (index, &kick) in touch.bodies().zip(kicks) {
                        (state.position).add(index, kick * ((fraction - contact.fraction) * h));
                        state.velocity.add(index, kick);
                    }
                    *match touch.other() {
                        Some(_) => &mut accounts.collisions,
                        None => &mut accounts.walls,
                    } += contact.loss;
                }
                Effect::Merge(merger) => {
                    let [kept, gone] = merger.pair;
                    // Taken now, since the outside's account has followed the body's path so far.
                    let (x, v) = (state.position.get(gone), state.velocity.get(gone));
                    let mut halted = Totals::of_motion(merger.held, x, v);
                    halted.energy = 0.0;
                    accounts.collisions += contact.loss + halted;
                    let gravity = system.physics.uniform_gravity.unwrap_or_default().vector();
                    accounts.binding.energy -= merger.held * gravity.dot(merger.apart);
                    binding += merger.binding;
                    for vectors in [&mut state.position, &mut state.velocity] {
                        vectors.add(kept, (vectors.get(gone) - vectors.get(kept)) * merger.share);
                    }
                    merged.extend([(kept, Some(merger)), (gone, None)]);
                }
            }
        }
        if merged.is_empty() {
            return Changes::new();
        }

        let change = |(&index, merger): (&usize, &Option<&Merger>)| {
            let row = bodies.row(index);
            (row.id, merger.map(|merger| merger.grown(row)))
        };
        let changes = merged.iter().map(change).collect();
        // What undoes the merges is what a saved scene shows, so it is a state that could be.
        let (state, walls) = (&mut bodies.state, system.physics.walls);
        let columns = [
            (&mut state.position, 1.0, walls),
            (&mut state.velocity, 0.0, None),
        ];
        for (vectors, spread, walls) in columns {
            let mut values = merged.keys().map(|&i| (i, vectors.get(i))).collect();
            side_by_side(contacts, &mut values, spread);
            for (index, value) in values {
                let inside = walls.map(|walls| value.clamp(walls.min.vector(), walls.max.vector()));
                vectors.set(index, inside.unwrap_or(value));
            }
        }
        let before = tides.then(|| potential_of(system, &changes));
        system.make_room();
        let undo = system.bodies.rewrite(&changes);
        accounts.binding.energy +=
            before.map_or(binding, |all| all - potential_of(system, &changes));
        undo
    }
}

/// The potential energy of the bodies that `changes` name, with or without that of other pairs.
fn potential_of(system: &System, changes: &Changes) -> f64 {
    let bodies = &system.bodies;
    let indices = changes.keys().filter_map(|&id| bodies.index_of(id));
    let mut sources = Vec::from_iter(indices.filter(|&index| index < bodies.sources()));
    sources.sort_unstable();
    let few = changes.len() <= MANY_MERGED || sources.is_empty();
    system.potential(few.then_some(&sources))
}

/// Given the `values` of merged bodies, puts their parts about those as they were when they met:
/// positions with a `spread` of 1, and velocities with 0.
fn side_by_side(contacts: &[Contact], values: &mut BTreeMap<usize, DVec3>, spread: f64) {
    for contact in contacts.iter().rev() {
        if let Effect::Merge(merger) = &contact.effect {
            let ([kept, gone], apart) = (merger.pair, merger.apart * spread);
            let own = values[&kept] - apart * merger.share;
            values.extend([(kept, own), (gone, own + apart)]);
        }
    }
}
