//! Following the bodies between two displayed times, without disturbing them.

use std::ops::ControlFlow;

use glam::DVec3;

use super::World;
use crate::integrators::Curve;
use crate::{Bodies, BodyId, Impact, IntegratorKind, Time};

/// Sees everything that [`World::advance`] passes through, and may stop it. Stopping changes
/// nothing about where the bodies go afterwards.
pub trait Watcher {
    /// The bodies have moved through `span`. `Break(t)` stops the world `t` seconds into it.
    fn moved(&mut self, _span: &Span<'_>) -> ControlFlow<f64> {
        ControlFlow::Continue(())
    }

    /// Two bodies have collided at `time`. `Break` stops the world just after that.
    fn collided(&mut self, _time: Time, _impact: &Impact) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Watches nothing.
impl Watcher for () {}

/// Both watch, and whichever stops first, stops.
impl<A: Watcher, B: Watcher> Watcher for (&mut A, &mut B) {
    #[inline]
    fn moved(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
        match self.0.moved(span) {
            ControlFlow::Continue(()) => self.1.moved(span),
            ControlFlow::Break(duration) => {
                self.1.moved(&Span { duration, ..*span })?;
                ControlFlow::Break(duration)
            }
        }
    }

    fn collided(&mut self, time: Time, impact: &Impact) -> ControlFlow<()> {
        let first = self.0.collided(time, impact);
        self.1.collided(time, impact)?;
        first
    }
}

/// A stretch of time within one step. No body appears, vanishes or bounces inside it, unless the
/// bodies are many: then those that merge are here until the step ends, and the path of one that
/// collides is a smooth curve between its true places at the two ends of the step. Under
/// `wisdom-holman` one may be here for some steps more, on the path of what it hit.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub(super) world: &'a World,
    pub(super) duration: f64,
}

impl Span<'_> {
    /// When it begins.
    #[inline]
    pub fn start(&self) -> Time {
        self.world.time()
    }

    /// Its length in seconds, negative if time runs backwards.
    #[inline]
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// The same, or under `wisdom-holman` the map's step, in which orbits still turn little.
    pub fn stride(&self) -> f64 {
        let plan = &self.world.plan;
        let map = plan
            .step
            .filter(|_| plan.integrator == IntegratorKind::WisdomHolman);
        map.unwrap_or(0.0)
            .max(self.duration.abs())
            .copysign(self.duration)
    }

    /// Which bodies there are. Their positions and velocities here are of an earlier time: ask
    /// [`Self::path`] for those.
    #[inline]
    pub fn bodies(&self) -> &Bodies {
        self.world.bodies()
    }

    /// The index of a body, unless it was absorbed in an earlier step.
    pub fn index_of(&self, id: BodyId) -> Option<usize> {
        let index = self.bodies().index_of(id)?;
        (self.world.contacts.detours().carrier(index).is_none()).then_some(index)
    }

    /// Whether a bounce or a merge, with a body or a wall, may end the step that holds it.
    #[inline]
    pub fn may_end_in_contact(&self) -> bool {
        self.world.contacts.pending()
    }

    /// The path of the body at `index`.
    pub fn path(&self, index: usize) -> Path {
        let world = self.world;
        let index = world.contacts.detours().carrier(index).unwrap_or(index);
        let mut curve = world.integrator.curve(index);
        if let Some(shift) = world.contacts.detours().shift(index) {
            curve = curve + Curve::new(&[DVec3::ZERO, shift]);
        }
        self.along(curve)
    }

    /// The path of the centre of mass; the origin if nothing has mass.
    pub fn barycentre(&self) -> Path {
        let masses = &self.bodies().masses()[..self.bodies().massive()];
        let total: f64 = masses.iter().sum();
        let share = |(index, mass): (usize, &f64)| self.path(index).curve * (mass / total);
        let shares = masses.iter().enumerate().map(share);
        self.along(shares.fold(Curve::new(&[]), |sum, share| sum + share))
    }

    fn along(&self, curve: Curve) -> Path {
        let world = self.world;
        Path {
            curve,
            offset: world.now - world.start,
            h: world.h,
        }
    }
}

/// One body's way through a [`Span`]. Subtract two for their relative motion.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    curve: Curve,
    offset: f64,
    h: f64,
}

impl Path {
    /// Position and velocity, `seconds` into the span.
    pub fn at(&self, seconds: f64) -> (DVec3, DVec3) {
        let (position, motion) = self.curve.at((self.offset + seconds) / self.h);
        (position, motion / self.h)
    }
}

impl std::ops::Sub for Path {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            curve: self.curve - other.curve,
            ..self
        }
    }
}
