//! Collisions between bodies, and with the walls of the box.
//!
//! After each step the bodies' curved paths are swept for the first contact, and the step is cut
//! there, so nothing tunnels whatever the step. The contact is resolved before the next step.
//! A scene of many bodies meets all the contacts of a step within it instead (`crowd`), and
//! under `wisdom-holman` its merges are met by the map's parties.
//!
//! A ball that bounces ever lower would cut infinitely many steps. So a contact that cannot open
//! wider than its *slop* counts as *resting*: it may sink a little during a step, and is put back,
//! without a bounce, whenever the state is read. One that stands alone is also held by a force, and
//! then hardly sinks. Massless bodies pass through each other.

mod bounce;
mod broad;
mod crowd;
mod merge;
mod support;
mod sweep;
mod touch;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::forces::{Ground, Support};
use crate::integrators::{Chord, Integrator};
use crate::system::System;
use crate::{Bodies, BodyId, Collisions, Totals};
use bounce::Solver;
use broad::BroadPhase;
pub(crate) use broad::may_come_within;
use crowd::Crowd;
pub(crate) use crowd::{Boxes, Detours, Entry};
pub(crate) use merge::Fusion;
pub(crate) use sweep::first_touch;
use touch::{Partner, Touch};

/// The most bodies for which each contact ends a step.
pub(crate) const FEW_BODIES: usize = 256;

/// Two bodies have hit each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    /// Their ids. If they merged, the first goes on.
    pub bodies: [BodyId; 2],
    /// Their names.
    pub names: [String; 2],
    /// Their relative speed, in m/s.
    pub speed: f64,
    /// Whether they merged, or else bounced.
    pub merged: bool,
    /// For a merge: the direction from the first to the second, and the second's radius over that
    /// of the whole.
    pub site: Option<(DVec3, f64)>,
}

impl Impact {
    /// A bounce.
    fn of(bodies: &Bodies, pair: [usize; 2], speed: f64) -> Self {
        Self {
            bodies: pair.map(|index| bodies.ids()[index]),
            names: pair.map(|index| bodies.name(index).into_owned()),
            speed,
            merged: false,
            site: None,
        }
    }

    /// The same as a merge, of a second body that lies `toward` there and has `radius`.
    fn merging(self, toward: DVec3, radius: f64, whole_radius: f64) -> Self {
        let size = radius / whole_radius.max(f64::MIN_POSITIVE);
        Self {
            merged: true,
            site: Some((toward.normalize_or_zero(), size)),
            ..self
        }
    }
}

/// What resolving or settling did.
#[derive(Default)]
pub(crate) struct Outcome {
    pub impacts: Vec<Impact>,
    /// Whether two bodies acted on each other.
    pub paired: bool,
    /// What the walls took from the bodies' motion.
    pub walls: Totals,
    /// The kinetic energy that merges took, if there were any.
    pub merge_heat: Option<f64>,
}

/// What outlasts a step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// Sorted.
    resting: Vec<Touch>,
    /// The contact that ended the last step.
    trigger: Option<Touch>,
    /// Whether the contacts must be resolved before the next step. Doing so twice is not the same
    /// as doing it once, so this must outlast a stop between the two.
    pending: bool,
    /// Those that a force holds during the last step.
    supports: Vec<Support>,
    /// Those within the last step, if it was that of a crowd; or the map's recent hits.
    detours: Detours,
}

impl Memory {
    pub fn detours(&self) -> &Detours {
        &self.detours
    }

    /// Whether it speaks only of the first `bodies` bodies.
    pub fn fits(&self, bodies: usize) -> bool {
        let held = |support: &Support| match support.ground {
            Ground::Wall { .. } => support.body < bodies,
            Ground::Body { other, .. } => support.body.max(other) < bodies,
        };
        self.supports.iter().all(held)
            && self.detours.fits(bodies)
            && self
                .resting
                .iter()
                .chain(&self.trigger)
                .all(|touch| touch.fits(bodies))
    }
}

#[derive(Default)]
pub(crate) struct Contacts {
    memory: Memory,
    /// Whether two bodies can collide.
    pairs: bool,
    walled: bool,
    chords: Vec<Chord>,
    broad: BroadPhase,
    crowd: Crowd,
}

impl Contacts {
    /// For bodies that have just been placed.
    pub fn new(system: &mut System) -> Self {
        system.extras.set_supports(&[]);
        let solid = system.bodies.radii().iter().any(|&radius| radius > 0.0);
        let pairs = solid && system.physics.collisions != Collisions::Ignore;
        let walled = system.physics.walls.is_some();
        let memory = Memory {
            pending: pairs || walled,
            ..Memory::default()
        };
        Self {
            memory,
            pairs,
            walled,
            ..Self::default()
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Takes up where the contacts that had `memory` left off.
    pub fn recall(&mut self, system: &mut System, memory: &Memory) {
        self.memory.clone_from(memory);
        system.extras.set_supports(&memory.supports);
    }

    /// Sets the forces that hold what rests, for the next step.
    pub fn hold(&mut self, system: &mut System) {
        let held = support::find(system, &self.memory.resting);
        let mut solver = Solver::new(system, 1.0);
        held.iter().for_each(|&(touch, _)| solver.still(touch));
        self.memory.supports = held.into_iter().map(|(_, support)| support).collect();
        system.extras.set_supports(&self.memory.supports);
    }

    /// Whether there is anything to sweep for.
    #[inline]
    pub fn possible(&self) -> bool {
        self.pairs || self.walled
    }

    /// Whether something must be resolved before the next step.
    #[inline]
    pub fn pending(&self) -> bool {
        self.memory.pending
    }

    #[inline]
    pub fn resting(&self) -> bool {
        !self.memory.resting.is_empty()
    }

    /// The fraction of the integrator's last step at which it must end for a contact, if any.
    pub fn sweep(&mut self, system: &System, integrator: &dyn Integrator) -> Option<f64> {
        let suspects = integrator.suspects();
        if suspects.is_some_and(<[_]>::is_empty)
            && !self.resting()
            && self.memory.supports.is_empty()
        {
            return None;
        }
        let mut sweep = sweep::Sweep::new(system, integrator, &self.memory.resting);
        for &touch in &self.memory.resting {
            sweep.follow(touch);
        }
        let resting = &self.memory.resting;
        let mut follow = |touch| {
            if resting.binary_search(&touch).is_err() {
                sweep.follow(touch);
            }
        };
        if let Some(suspects) = suspects {
            suspects
                .iter()
                .for_each(|&pair| follow(Touch::between(pair)));
        } else {
            self.chords.resize(system.bodies.len(), Chord::default());
            integrator.chords(system, 0, &mut self.chords);
            self.broad
                .candidates(system, &self.chords, self.pairs, follow);
        }
        let (first, still_resting) = sweep.finish();
        self.memory.resting = still_resting;
        self.memory.trigger = first.map(|(_, touch)| touch);
        self.memory.pending = first.is_some() || self.resting() || !self.memory.supports.is_empty();
        first.map(|(fraction, _)| fraction)
    }

    /// Every contact of the step that the integrator has laid out, whose signed length is `h`.
    pub fn sweep_crowd(
        &mut self,
        system: &mut System,
        integrator: &dyn Integrator,
        h: f64,
    ) -> Detours {
        self.memory.pending = false;
        self.crowd.sweep(system, integrator, h, self.pairs)
    }

    /// Whether the last step has contacts within it.
    #[inline]
    pub fn detoured(&self) -> bool {
        !self.memory.detours.contacts.is_empty()
    }

    pub fn detours(&self) -> &Detours {
        &self.memory.detours
    }

    pub fn detours_mut(&mut self) -> &mut Detours {
        &mut self.memory.detours
    }

    /// Forgets them, and the trigger, whose indices they have changed. Whatever touches is still to
    /// be resolved, unless the integrator `meets` that itself.
    pub fn land(&mut self, meets: bool) {
        (self.memory.detours, self.memory.trigger) = (Detours::default(), None);
        self.memory.pending |= !meets;
    }

    /// Puts resting bodies back on what they rest on, `elapsed` into a step.
    pub fn settle(&self, system: &mut System, elapsed: f64) -> Outcome {
        let mut solver = Solver::new(system, elapsed.signum());
        solver.settle(&self.memory.resting, elapsed);
        solver.outcome
    }

    /// Everything that touches at the bodies' own state, which [`Self::resolve`] is to be given.
    pub fn due(&mut self, system: &System, direction: f64) -> Vec<Touch> {
        self.memory.pending = false;
        let bodies = &system.bodies;
        self.chords.clear();
        self.chords.extend((0..bodies.len()).map(|i| {
            let (at, bulge) = (bodies.positions().get(i), touch::widest_slop(system, i));
            Chord {
                from: at,
                to: at,
                bulge,
            }
        }));
        let mut touching = Vec::from_iter(self.memory.trigger.take());
        self.broad
            .candidates(system, &self.chords, self.pairs, |touch| {
                if touch.is_closed(system, direction) {
                    touching.push(touch);
                }
            });
        touching.sort();
        touching.dedup();
        touching
    }

    /// Merges or bounces what is `touching`.
    pub fn resolve(
        &mut self,
        system: &mut System,
        mut touching: Vec<Touch>,
        direction: f64,
    ) -> Outcome {
        let (mut merges, mut heat) = (Vec::new(), 0.0);
        if system.physics.collisions == Collisions::Merge {
            // A merged body is larger, and may reach others.
            while touching
                .iter()
                .any(|touch| matches!(touch.partner, Partner::Body(_)))
            {
                heat += merge::merge(system, &touching, &mut merges);
                self.memory.resting.clear();
                touching = self.due(system, direction);
            }
        }
        let mut solver = Solver::new(system, direction);
        solver.bounce(&touching, &self.memory.resting);
        self.memory.resting = touching;
        let mut outcome = solver.outcome;
        outcome.paired |= !merges.is_empty();
        outcome.merge_heat = (!merges.is_empty()).then_some(heat);
        outcome.impacts.extend(merges);
        outcome
    }
}
