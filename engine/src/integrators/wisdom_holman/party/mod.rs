//! Bodies that `gauss` takes through one step of the map.
//!
//! A party is a small world of its own: the star, the planets and whichever bodies have joined
//! them. Massless bodies go in parties apart, by how fast their passes are, each with a copy of the
//! bodies that pull on it. So one satellite does not slow a thousand comets, and none of them
//! changes a planet's path. The bands of the `roster` have such copies too.

mod merges;

use super::Motion;
use crate::columns::{OUTSIDE_SLOTS, State};
use crate::forces::{Ground, Support};
use crate::integrators::gauss::Gauss;
use crate::integrators::{Chord, Curve, Hit, Integrator};
use crate::system::{Halt, System};
use crate::{Collisions, IntegratorKind, Physics, SolverKind};

pub(super) struct Party {
    /// Their indices in the whole world, rising.
    members: Vec<usize>,
    /// Whether each is a copy, whose path is another party's business.
    copied: Vec<bool>,
    system: System,
    gauss: Gauss,
    /// The seconds into the map's step at which its own last step began and ended.
    from: f64,
    to: f64,
    /// The pairs that may touch in that step, the higher index first.
    suspects: Vec<[usize; 2]>,
    chords: Vec<Chord>,
    /// Where a massless member goes, about the star, once it has hit something; `None` if merges are
    /// left to the world.
    park: Option<Motion>,
    /// Those of the map's step, each with its seconds into that.
    hits: Vec<(f64, Hit)>,
    /// The places of two with mass whose touch ends its last step, and whether any have merged.
    merging: Option<[usize; 2]>,
    merged: bool,
}

impl Party {
    pub fn new(world: &System, members: Vec<usize>, copies: &[usize]) -> Self {
        let bodies = members.iter().map(|&body| world.bodies.get(body)).collect();
        let physics = Physics {
            integrator: IntegratorKind::Gauss,
            solver: SolverKind::Direct,
            ..world.physics.clone()
        };
        let solid = physics.collisions != Collisions::Ignore
            && members.iter().any(|&body| world.bodies.radii()[body] > 0.0);
        Self {
            system: System::new(bodies, physics, world.backend),
            gauss: Gauss::new(members.len(), f64::INFINITY),
            chords: vec![Chord::default(); if solid { members.len() } else { 0 }],
            copied: members
                .iter()
                .map(|body| copies.binary_search(body).is_ok())
                .collect(),
            members,
            from: 0.0,
            to: 0.0,
            suspects: Vec::new(),
            park: None,
            hits: Vec::new(),
            merging: None,
            merged: false,
        }
    }

    /// Whether [`Self::new`] would make this one of these.
    pub fn is_of(&self, members: &[usize], copies: &[usize]) -> bool {
        let copied = self
            .members
            .iter()
            .zip(&self.copied)
            .filter(|entry| *entry.1);
        !self.merged && self.members == members && copied.map(|entry| entry.0).eq(copies)
    }

    pub fn suspects(&self) -> &[[usize; 2]] {
        &self.suspects
    }

    pub fn hits(&self) -> &[(f64, Hit)] {
        &self.hits
    }

    pub fn reached(&self) -> f64 {
        self.to
    }

    /// Starts a step of the map from each member's `inertial` motion, and the outside slots'.
    pub fn begin(
        &mut self,
        world: &System,
        inertial: impl Fn(usize) -> Motion,
        first_slot: usize,
        park: Option<Motion>,
    ) {
        let slots = first_slot..first_slot + OUTSIDE_SLOTS;
        for (place, body) in self.members.iter().copied().chain(slots).enumerate() {
            inertial(body).store(&mut self.system.bodies.state, place);
        }
        let place = |body: usize| self.members.binary_search(&body).ok();
        let own = |support: &Support| match support.ground {
            Ground::Body { other, shares } => Some(Support {
                body: place(support.body)?,
                ground: Ground::Body {
                    other: place(other)?,
                    shares,
                },
            }),
            Ground::Wall { .. } => None,
        };
        let supports = Vec::from_iter(world.extras.supports().iter().filter_map(own));
        self.system.extras.set_supports(&supports);
        self.gauss.restart(&self.system);
        (self.from, self.to, self.park, self.merging) = (0.0, 0.0, park, None);
        self.hits.clear();
    }

    /// Steps until it is past `time`, and never past the end of the map's step `h`.
    pub fn pass(&mut self, world: &System, star: usize, time: f64, h: f64) -> Result<(), Halt> {
        while self.to <= time {
            self.clear_away(star);
            let left = h.abs() - self.to;
            self.system.interrupt.clone_from(&world.interrupt);
            self.gauss.limit(left);
            let taken = self.gauss.step(&mut self.system, h.signum(), self.to);
            let taken = taken.map_err(|halt| match halt {
                Halt::NotFinite(place) => Halt::NotFinite(self.members[place]),
                Halt::Singular(place) => Halt::Singular(self.members[place]),
                other => other,
            })?;
            let end = if taken.abs() < left {
                self.to + taken.abs()
            } else {
                h.abs()
            };
            (self.from, self.to) = (self.to, end);
            self.find_contacts(star)?;
        }
        Ok(())
    }

    fn place(&self, member: usize) -> usize {
        self.members.partition_point(|&body| body < member)
    }

    fn fraction(&self, time: f64) -> f64 {
        if time >= self.to {
            1.0
        } else {
            (time - self.from) / (self.to - self.from)
        }
    }

    /// Writes the motions at `time` into the world's `state`: about the star for those that are its
    /// own, and, if it has no copies, the star's own and the outside slots'.
    pub fn read(&mut self, time: f64, star: usize, state: &mut State, first_slot: usize) {
        let mut own = std::mem::take(&mut self.system.bodies.state);
        if self.to > 0.0 {
            let fraction = self.fraction(time);
            self.gauss.read(&mut self.system, fraction, &mut own);
        }
        self.park_by(time, star, &mut own);
        let centre = Motion::of(&own, self.place(star));
        for (place, &body) in self
            .members
            .iter()
            .enumerate()
            .filter(|entry| !self.copied[entry.0])
        {
            (Motion::of(&own, place) - centre).store(state, body);
        }
        self.fill_in_absorbed(star, state);
        if !self.copied.contains(&true) {
            centre.store(state, star);
            for slot in 0..OUTSIDE_SLOTS {
                Motion::of(&own, self.members.len() + slot).store(state, first_slot + slot);
            }
        }
        self.system.bodies.state = own;
    }

    /// The path of `body` between two times within its last step, if it is a member.
    pub fn curve(&self, body: usize, [from, to]: [f64; 2]) -> Option<Curve> {
        let whole = self.gauss.curve(self.members.binary_search(&body).ok()?);
        Some(whole.part(self.fraction(from), self.fraction(to)))
    }
}

impl Clone for Party {
    fn clone(&self) -> Self {
        let System {
            bodies,
            physics,
            backend,
            ..
        } = &self.system;
        let mut system = System::new(bodies.clone(), physics.clone(), *backend);
        system.extras.set_supports(self.system.extras.supports());
        Self {
            members: self.members.clone(),
            copied: self.copied.clone(),
            system,
            gauss: self.gauss.clone(),
            suspects: self.suspects.clone(),
            chords: self.chords.clone(),
            hits: self.hits.clone(),
            ..*self
        }
    }
}
