//! Newtonian gravity between the bodies: the pair law, and the solvers that sum it.

mod direct;
mod exchange;
mod gpu;
pub(crate) mod law;
mod pairs;
pub(crate) mod potential;
mod pull;
mod single;
pub(crate) mod tree;
pub(crate) mod unsoften;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Backend, Column, Error, Physics, Softening, SolverKind, Vectors};
pub use direct::Direct;
pub(crate) use gpu::OnGpu;
pub use gpu::{Device, DeviceKind, Gpu};
pub use pull::pull;
pub use single::DirectF32;
pub use tree::Tree;

/// Turns positions into accelerations.
pub trait Solver: Send {
    /// Writes the acceleration of each of the first `field.count` bodies. The padding after them
    /// is left alone or set to zero. The same input must give the same bits.
    fn accelerate(&mut self, field: &Field<'_>, acceleration: &mut Vectors) -> Result<(), Error>;

    /// The potential energy of the field's sources, whose masses these are.
    fn potential_energy(&self, field: &Field<'_>, masses: &[f64]) -> f64 {
        potential::energy(field, masses)
    }

    /// Frees any memory that it keeps only to spare the next call an allocation.
    fn release(&mut self) {}
}

/// The bodies as a solver sees them.
#[derive(Clone, Copy)]
pub struct Field<'a, T = f64> {
    /// How many bodies feel gravity.
    pub count: usize,
    /// How many of them, from the first on, exert it.
    pub sources: usize,
    /// Where they are.
    pub position: &'a Vectors<T>,
    /// G times their masses.
    pub gm: &'a Column<T>,
    /// The law at short range.
    pub softening: Softening,
    /// The instruction set to use.
    pub backend: Backend,
    /// A long sum looks at this now and then, and gives up with [`Error::Interrupted`].
    pub interrupt: &'a Interrupt,
}

/// Lets another thread end a long step. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Makes the world return [`Error::Interrupted`] from each step until [`Self::clear`].
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Lets the world step again. It is for the thread that runs the world, between two calls:
    /// a sum that is under way must not lose sight of why it stopped.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// Whether it is raised.
    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// [`Error::Interrupted`] if it is raised.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.is_raised() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}

impl SolverKind {
    /// A new solver of this kind, with the default settings. For `gpu`, which has no device here,
    /// see [`Gpu::solver`].
    pub fn build(self) -> Box<dyn Solver> {
        self.build_for(&Physics::default())
    }

    pub(crate) fn build_for(self, physics: &Physics) -> Box<dyn Solver> {
        match self {
            Self::Auto | Self::Direct => Box::<Direct>::default(),
            Self::DirectF32 => Box::<DirectF32>::default(),
            Self::Gpu => Gpu::default().solver(),
            Self::Tree => Box::new(Tree::new(physics.accuracy)),
        }
    }
}
