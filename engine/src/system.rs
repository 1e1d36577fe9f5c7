//! The bodies with the laws that act on them: what an integrator is handed.

use crate::columns::State;
use crate::forces::{AddExtras, Extras};
use crate::gravity::law::Law;
use crate::gravity::unsoften::Ordinary;
use crate::gravity::{DeviceKind, Field, OnGpu, Solver, potential};
use crate::ledger::{Scales, Totals};
use crate::{Backend, Bodies, Error, Gpu, Interrupt, Physics, Plan, SolverKind, Vectors, plan};

pub(crate) struct System {
    /// Their state is the displayed one; an integrator keeps its own.
    pub bodies: Bodies,
    pub physics: Physics,
    pub backend: Backend,
    pub gpu: Gpu,
    pub solver: Box<dyn Solver>,
    pub extras: Extras,
    pub interrupt: Interrupt,
}

/// Why a step could not be taken.
pub(crate) enum Halt {
    /// The state of this body stopped being finite.
    NotFinite(usize),
    /// No step is short enough for this body.
    Singular(usize),
    /// Boxed to keep the result of a step in registers.
    Other(Box<Error>),
}

impl From<Error> for Halt {
    #[cold]
    fn from(error: Error) -> Self {
        Self::Other(Box::new(error))
    }
}

impl System {
    pub fn new(mut bodies: Bodies, physics: Physics, backend: Backend) -> Self {
        bodies.set_g(physics.g);
        Self {
            extras: Extras::new(&bodies, &physics),
            solver: plan::solver(&bodies, &physics).build_for(&physics),
            gpu: Gpu::default(),
            interrupt: Interrupt::default(),
            bodies,
            physics,
            backend,
        }
    }

    /// Takes a new solver, the one that `plan` names.
    pub fn follow(&mut self, plan: &Plan) {
        let mut solver = plan.spare.build_for(&self.physics);
        if plan.solver == SolverKind::Gpu {
            let gpu = match self.gpu_trouble(plan) {
                None => self.gpu.clone(),
                Some(_) => Gpu::default(),
            };
            solver = Box::new(OnGpu::new(gpu, solver, self.physics.accuracy));
        }
        self.solver = solver;
    }

    /// Why the GPU is not in use, if `plan` wants it and it is not.
    pub fn gpu_trouble(&self, plan: &Plan) -> Option<String> {
        match (plan.solver == SolverKind::Gpu).then(|| self.gpu.kind())? {
            // The plan was saved on another machine.
            Ok(DeviceKind::Software) if self.physics.solver == SolverKind::Auto => {
                Some("there is only a software driver".into())
            }
            kind => kind.err(),
        }
    }

    /// The total acceleration at `state`.
    #[inline(always)]
    pub fn accelerate(&mut self, state: &State, acceleration: &mut Vectors) -> Result<(), Halt> {
        let field = field(
            &self.bodies,
            &state.position,
            &self.physics,
            self.backend,
            &self.interrupt,
        );
        self.solver.accelerate(&field, acceleration)?;
        if let Some(ordinary) = self.wrongly_softened(&field) {
            ordinary.correct(&field, acceleration)?;
        }
        if self.extras.any() {
            self.backend.run(AddExtras {
                extras: &mut self.extras,
                bodies: &self.bodies,
                softening: self.physics.softening,
                state,
                acceleration,
            });
        }
        Ok(())
    }

    /// The bodies that `field` softens against each other though the scene does not.
    #[inline(always)]
    fn wrongly_softened(&self, field: &Field<'_>) -> Option<Ordinary> {
        if self.bodies.populations().is_empty() || field.softening == self.physics.softening {
            return None;
        }
        Ordinary::of(&self.bodies, field, self.physics.accuracy)
    }

    /// With so many bodies that memory counts, frees the solver's for other work, and says so.
    pub fn make_room(&mut self) -> bool {
        let many = self.bodies.len() >= 600_000;
        if many {
            self.solver.release();
        }
        many
    }

    /// The field of the bodies' own state.
    pub fn field(&self) -> Field<'_> {
        field(
            &self.bodies,
            self.bodies.positions(),
            &self.physics,
            self.backend,
            &self.interrupt,
        )
    }

    /// The conserved quantities of the bodies' own state, and sizes to measure their drift by.
    pub fn totals(&self) -> (Totals, Scales) {
        Self::with_potential(self.totals_but_potential(), self.potential(None))
    }

    /// The potential energy of Newton's pairs: of all, or of those that hold any of `some` sources,
    /// whose indices rise.
    pub fn potential(&self, some: Option<&[usize]>) -> f64 {
        let (field, masses) = (self.field(), self.bodies.masses());
        let ordinary = self.wrongly_softened(&field);
        potential::of(&*self.solver, &field, masses, some)
            + ordinary.map_or(0.0, |ordinary| ordinary.energy(&field, masses, some))
    }

    /// The totals without [`Self::potential`], which takes most of their time.
    pub fn totals_but_potential(&self) -> (Totals, Scales) {
        let bodies = &self.bodies;
        let extra = self.extras.totals(bodies, Law::new(self.physics.softening));
        let (mut totals, mut scales) = (Totals::default(), Scales::default());
        for (i, &mass) in bodies.masses()[..bodies.massive()].iter().enumerate() {
            let (x, v) = (bodies.positions().get(i), bodies.velocities().get(i));
            totals += Totals::of_motion(mass, x, v);
            scales.momentum += mass * v.length();
            scales.angular_momentum += mass * v.length() * x.length();
        }
        scales.energy = totals.energy + extra.energy.abs();
        (totals + extra, scales)
    }

    pub fn with_potential(rest: (Totals, Scales), potential: f64) -> (Totals, Scales) {
        let (mut totals, mut scales) = rest;
        totals.energy += potential;
        scales.energy += potential.abs();
        (totals, scales)
    }
}

#[inline(always)]
fn field<'a>(
    bodies: &'a Bodies,
    position: &'a Vectors,
    physics: &Physics,
    backend: Backend,
    interrupt: &'a Interrupt,
) -> Field<'a> {
    Field {
        count: bodies.len(),
        sources: bodies.sources(),
        position,
        gm: bodies.gm(),
        softening: bodies.softening(physics),
        backend,
        interrupt,
    }
}
