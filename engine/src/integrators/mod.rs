//! Integrators. Each owns its state, takes steps of its own choosing, and can tell the state at
//! any time within the last one, so that looking never changes the physics.

mod curve;
mod euler;
mod fixed;
mod gauss;
pub(crate) mod pace;
mod rk4;
mod verlet;
pub(crate) mod wisdom_holman;

use glam::DVec3;

use crate::choice::choice;
use crate::columns::State;
use crate::system::{Halt, System};
use crate::{Plan, Totals};
pub(crate) use curve::Curve;
use fixed::{Fixed, Scheme};
pub(crate) use gauss::solo::Almanac;

/// Defines [`IntegratorKind`]. Each entry ends with what makes it from a system and a step.
macro_rules! integrators {
    ($($(#[doc = $about:literal])* $kind:ident = $name:literal => $new:expr,)*) => {
        choice! {
            /// A method of stepping time.
            IntegratorKind { $($(#[doc = $about])* $kind = $name,)* }
        }

        impl IntegratorKind {
            fn build(self, system: &System, step: f64) -> Box<dyn Integrator> {
                match self { $(Self::$kind => Box::new($new(system, step)),)* }
            }
        }
    };
}

integrators! {
    /// Chosen from the scene.
    Auto = "auto" => adaptive,
    /// Adaptive, of order 16, and accurate to rounding error.
    Gauss = "gauss" => adaptive,
    /// Conics about the heaviest body between small kicks, with close passes left to `gauss`.
    WisdomHolman = "wisdom-holman" => wisdom_holman::WisdomHolman::new,
    /// Fixed step, order 2, symplectic.
    Verlet = "verlet" => fixed(|_| verlet::Verlet),
    /// Fixed step, order 4.
    Rk4 = "rk4" => fixed(rk4::Rk4::new),
    /// Fixed step, order 1, symplectic: velocities first, then positions.
    SymplecticEuler = "symplectic-euler" => fixed(|_| euler::Euler::<true>),
    /// Fixed step, order 1. It gains energy on every orbit.
    Euler = "euler" => fixed(|_| euler::Euler::<false>),
}

fn adaptive(system: &System, longest: f64) -> gauss::Gauss {
    gauss::Gauss::new(system.bodies.len(), longest)
}

/// `scheme` is given the number of bodies.
fn fixed<S: Scheme>(scheme: fn(usize) -> S) -> impl Fn(&System, f64) -> Fixed<S> {
    move |system, step| Fixed::new(scheme(system.bodies.len()), system.bodies.len(), step)
}

/// A *fraction* runs from 0 at the start of the last step to 1 at its end. A method that fails
/// leaves the last step as it was, though after a failed `step` only its end can be read.
pub(crate) trait Integrator: Send {
    /// Forgets the past, and goes on from the bodies' own state. Their number has not changed.
    fn restart(&mut self, system: &System);

    /// Takes the next step, forwards if `direction` is 1 and backwards if it is -1, and returns
    /// its signed length. The direction changes only after a restart. `elapsed` is the time now.
    fn step(&mut self, system: &mut System, direction: f64, elapsed: f64) -> Result<f64, Halt>;

    /// Begins [`Self::step`]: after this the curves and the chords can be read.
    fn lay_out(&mut self, system: &mut System, direction: f64, elapsed: f64) -> Result<f64, Halt> {
        self.step(system, direction, elapsed)
    }

    /// Ends it. Contacts will move some bodies by `shifts` from the ends of their curves, and
    /// forces that are still to be found are found there. What is read leaves the shifts out.
    fn finish(&mut self, _system: &mut System, _shifts: &[(usize, DVec3)]) -> Result<(), Halt> {
        Ok(())
    }

    /// Goes on from the bodies' own state, which is the end of the last step after its contacts,
    /// with no restart. It has done nothing if it fails, or returns false because it needs one.
    fn carry_on(&mut self, _system: &mut System, _unions: &[Union]) -> Result<bool, Halt> {
        Ok(false)
    }

    /// Takes the last step again, only up to `fraction`.
    fn shorten(&mut self, system: &mut System, fraction: f64) -> Result<(), Halt>;

    /// The state at `fraction`, as accurate as the steps themselves.
    fn read(&mut self, system: &mut System, fraction: f64, state: &mut State);

    /// One body's path through the last step.
    fn curve(&self, body: usize) -> Curve;

    /// A cheap bound on the path of each body from `first` on, a multiple of [`CHORD_BLOCK`].
    fn chords(&self, system: &System, first: usize, chords: &mut [Chord]);

    /// The same more coarsely, for one block and as columns: where each body starts, and a distance
    /// from there that it stays within. Worth a version of its own for a swarm.
    fn reaches(&self, system: &System, first: usize, columns: [&mut [f64]; 4]) {
        let mut chords = [Chord::default(); CHORD_BLOCK];
        let [x, y, z, reach] = columns;
        self.chords(system, first, &mut chords[..x.len()]);
        for (k, chord) in chords[..x.len()].iter().enumerate() {
            (x[k], y[k], z[k], reach[k]) = chord.from.extend(chord.reach()).into();
        }
    }

    /// The only pairs that can touch in the last step, the higher index first, if it knows them.
    fn suspects(&self) -> Option<&[[usize; 2]]> {
        None
    }

    /// The merges that ended the last step, if it meets those itself. The absorbed bodies do no
    /// harm for as long as the world leaves them in, but those with mass must go at the next pause.
    fn hits(&self) -> &[Hit] {
        &[]
    }

    /// Whether the last step ended where all bodies pause, and not only those that were in a hurry.
    fn is_at_pause(&self) -> bool {
        true
    }

    /// An integrator that goes on exactly as this one does.
    fn fork(&self) -> Box<dyn Integrator>;

    /// Every number that the next step or a reading depends on. Writing them into a new
    /// integrator of the same kind makes it this one, to the bit.
    fn memory(&mut self) -> Vec<&mut [f64]>;

    /// Works out whatever follows from the memory, if any, that has just been written into it.
    fn wake(&mut self, _system: &mut System) {}
}

/// So many chords are asked for at a time in a scene of many bodies.
pub(crate) const CHORD_BLOCK: usize = 128;

/// At each fraction, a body is within `bulge` of the same fraction of the way from `from` to `to`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chord {
    pub from: DVec3,
    pub to: DVec3,
    pub bulge: f64,
}

impl Chord {
    /// The body is never farther from where it started.
    #[inline]
    pub fn reach(&self) -> f64 {
        (self.to - self.from).abs().element_sum() + self.bulge
    }
}

/// A body comes to the surface of one that absorbs it.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    /// The one that goes on, and the other.
    pub pair: [usize; 2],
    /// The second's position relative to the first, and its speed.
    pub apart: DVec3,
    pub speed: f64,
    /// What the merge takes from the bodies' motion, and from their potential energy.
    pub loss: Totals,
    pub binding: f64,
}

/// A merge, by the indices before it: the first body goes on, moved this share of the way to the
/// second.
pub(crate) type Union = ([usize; 2], f64);

/// The planned integrator, started from the bodies' own state.
pub(crate) fn build(plan: &Plan, system: &System) -> Box<dyn Integrator> {
    let step = plan.step.unwrap_or(f64::INFINITY);
    let mut integrator = plan.integrator.build(system, step);
    integrator.restart(system);
    integrator
}

/// Replaces an integrator by [`build`]'s, and never holds the memory of both.
pub(crate) fn rebuild(integrator: &mut Box<dyn Integrator>, plan: &Plan, system: &System) {
    *integrator = Box::new(Fixed::new(verlet::Verlet, 0, 0.0));
    *integrator = build(plan, system);
}

/// The first of `bodies` bodies whose state is not finite.
#[cold]
fn not_finite(bodies: usize, columns: &[&crate::Vectors]) -> Halt {
    let broken = |&i: &usize| columns.iter().any(|column| !column.get(i).is_finite());
    Halt::NotFinite((0..bodies).find(broken).unwrap_or(0))
}
