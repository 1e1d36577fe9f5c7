//! The solver and the step for a collisionless scene, from a few hundred of its members.
//!
//! No single orbit matters there, only the smooth field. A typical member moves half a softening
//! length in a step (Rodionov and Sotnikova 2005, Astronomy Reports 49, 470).

use std::ops::Range;

use glam::DVec3;

use super::step::{PRIMARIES, orbit_step, pericentre_rate2};
use crate::gravity::law::Law;
use crate::gravity::tree;
use crate::lanes::V3;
use crate::system::System;
use crate::{Bodies, Body, Physics, SolverKind};

const SAMPLE: usize = 256;
/// The sources from which a scene with no populations may be collisionless.
const SNAPSHOT: usize = 2800;
/// The softening lengths that a member moves in a step.
const STRIDE: f64 = 0.5;
/// The step times the rate of a member's pass by a heavy body: some twenty steps to a turn.
const REACH: f64 = 0.2;
/// The sources up to which `direct-f32` and `direct` beat `tree`, between AVX2's and AVX-512's.
const SINGLE_SOURCES: usize = 8000;
const DOUBLE_SOURCES: usize = 4000;

/// The members of a scene's clusters and galaxies; or, as a snapshot from a file has none, thousands
/// of bodies in open space that the scene's own softening keeps from having close passes.
pub(super) struct Collisionless {
    /// The softening length.
    length: f64,
    /// The other bodies, as rising runs.
    ordinary: Vec<Range<usize>>,
}

impl Collisionless {
    pub fn of(bodies: &Bodies, physics: &Physics) -> Option<Self> {
        let length = Some(bodies.softening(physics).length()).filter(|&length| length > 0.0)?;
        if bodies.own_softening().is_some() {
            let ordinary = bodies.ordinary();
            return Some(Self { length, ordinary });
        }
        let gm = &bodies.gm()[..bodies.sources()];
        let open = physics.walls.is_none() && physics.uniform_gravity.is_none();
        if gm.len() <= SNAPSHOT || !open {
            return None;
        }
        let dominant = tree::dominant(gm);
        let apart: f64 = dominant.iter().map(|&body| gm[body]).sum();
        // Two members turn each other through a right angle at about its size over their number.
        let place = |k: usize| bodies.positions().get(k * (gm.len() - 1) / SAMPLE);
        let near = |&k: &usize| place(k).distance(place(k + 1)) < length * gm.len() as f64;
        let smooth = (0..SAMPLE).filter(near).count() > SAMPLE / 2;
        (smooth && 2.0 * apart < gm.iter().sum::<f64>()).then(|| Self {
            length,
            ordinary: dominant.into_iter().map(|body| body..body + 1).collect(),
        })
    }

    /// The fastest solver that is accurate enough.
    pub fn solver(&self, bodies: &Bodies, physics: &Physics) -> SolverKind {
        // Only with the tree does relativity leave out the pairs in which it cannot be told.
        let relativistic = physics.relativity > 0.0 && bodies.sources() > tree::DIRECT_SOURCES;
        if relativistic || bodies.sources() > SINGLE_SOURCES {
            SolverKind::Tree
        } else if self.fits_f32(bodies) {
            SolverKind::DirectF32
        } else if bodies.sources() <= DOUBLE_SOURCES {
            SolverKind::Direct
        } else {
            SolverKind::Tree
        }
    }

    /// Whether single precision will do.
    pub fn fits_f32(&self, bodies: &Bodies) -> bool {
        let mut ordinary = self.ordinary.iter().cloned().flatten();
        let pulls = |first| first < bodies.sources();
        let paired = ordinary.next().is_some_and(pulls) && ordinary.next().is_some();
        // In f32, a scene this wide still has its positions to a thousandth of the softening.
        let first = bodies.positions().get(0);
        let near = |index| bodies.positions().get(index).distance(first) < 1e4 * self.length;
        !paired && (0..bodies.len()).all(near)
    }

    /// The step that the members need, and the one that the ordinary bodies would on their own.
    pub fn steps(&self, system: &System, solver: SolverKind) -> [f64; 2] {
        let System {
            bodies, physics, ..
        } = system;
        let ordinary = bodies.subset(self.ordinary.iter().cloned().flatten());
        let ordinary = System::new(ordinary, physics.clone(), system.backend);
        let members = self.members_step(bodies, physics, &ordinary.bodies);
        [members, orbit_step(&ordinary, solver)]
    }

    /// Among themselves and past the `ordinary` bodies.
    fn members_step(&self, bodies: &Bodies, physics: &Physics, ordinary: &Bodies) -> f64 {
        let (length, stride) = (
            self.length,
            (bodies.len() - ordinary.len()).div_ceil(SAMPLE),
        );
        let starts = [0]
            .into_iter()
            .chain(self.ordinary.iter().map(|run| run.end));
        let ends = self
            .ordinary
            .iter()
            .map(|run| run.start)
            .chain([bodies.len()]);
        let members = starts.zip(ends).flat_map(|(start, end)| start..end);
        let heaviest = members
            .clone()
            .map(|i| bodies.masses()[i])
            .fold(0.0, f64::max);
        let sample: Vec<Body> = members.step_by(stride).map(|i| bodies.get(i)).collect();
        let size = sample.len() as f64;

        let drift = sample.iter().map(|member| member.velocity).sum::<DVec3>() / size;
        let moving = sample
            .iter()
            .map(|member| member.velocity.distance_squared(drift));
        // A cold cluster will fall until it has the speed that the virial theorem gives it.
        let law = Law::<f64>::new(bodies.softening(physics));
        let pairs = sample
            .iter()
            .enumerate()
            .flat_map(|(at, a)| sample[..at].iter().map(move |b| (a, b)));
        let binding = pairs
            .map(|(a, b)| 0.5 * (a.mass + b.mass) * law.depth(V3::of(a.position - b.position)));
        let speed2 = moving
            .sum::<f64>()
            .max(physics.g * stride as f64 * binding.sum::<f64>())
            / size;

        let probes = sample.into_iter().map(|member| Body {
            mass: 0.0,
            ..member
        });
        let sources = ordinary
            .heaviest(PRIMARIES)
            .into_iter()
            .map(|index| ordinary.get(index));
        let mut passes: Bodies = sources.chain(probes).collect();
        passes.set_g(physics.g);
        let rate2 = pericentre_rate2(&passes, length).max(physics.g * heaviest / length.powi(3));
        (STRIDE * length / speed2.sqrt()).min(REACH / rate2.sqrt())
    }
}
