//! A running simulation: bodies, laws, an integrator and the books.
//!
//! The integrator may be ahead of the *displayed* time, which is the only one that a caller sees.
//! An edit applies at the displayed time, and restarts the integrator there.

mod advance;
mod approach;
mod crowd;
mod edit;
mod resume;
mod validate;
mod watch;

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::bodies::Changes;
use crate::contacts::Contacts;
use crate::forces::Extras;
use crate::integrators::{self, Integrator};
use crate::ledger::{Accounts, Ledger, Scales};
use crate::system::System;
use crate::{
    Backend, Balance, Bodies, BodyId, Date, Error, Gpu, Interrupt, Merge, Physics, Plan, Time,
    Totals, ephemeris,
};
pub use approach::{Approach, Closest, first_moment};
pub(crate) use resume::Resume;
pub use watch::{Path, Span, Watcher};

/// Bodies in motion.
///
/// ```
/// use universe_engine::{Backend, Body, DVec3, Physics, World};
///
/// let star = Body { mass: 1.0, ..Body::default() };
/// let planet = Body { position: DVec3::X, velocity: DVec3::Y, ..Body::default() };
/// let physics = Physics { g: 1.0, ..Physics::default() };
/// let mut world = World::new([star, planet].into_iter().collect(), physics, Backend::default())?;
///
/// world.advance_to(std::f64::consts::PI)?;
/// assert!(world.bodies().positions().get(1).distance(DVec3::NEG_X) < 1e-14);
/// # Ok::<(), universe_engine::Error>(())
/// ```
pub struct World {
    system: System,
    plan: Plan,
    integrator: Box<dyn Integrator>,
    contacts: Contacts,
    ledger: Ledger,
    /// Until something changes, the ledger is empty, and the totals that it will open with are not
    /// summed unless they are asked for: with a million bodies that would hold up the first picture.
    opened: bool,
    /// The totals of the displayed bodies, once they have been summed.
    totals: OnceCell<(Totals, Scales)>,
    /// What undoes the merges that are displayed and that the integrator does not know of yet.
    unmerged: Changes,
    /// What left the bodies between the start of the integrator's run and the displayed time.
    unbooked: Accounts,
    /// The displayed time, and whether the bodies' state is that of it yet.
    now: Time,
    shown: bool,
    /// The start and the signed length of the integrator's last step, which holds `now`. The
    /// length is zero after a restart.
    start: Time,
    h: f64,
    steps: u64,
    epoch: Option<Date>,
    /// Whether any body came from the ephemeris.
    pub(crate) real_sky: bool,
    /// Whether it was saved in the middle of a run that it could not take up.
    restarted: bool,
    heirs: BTreeMap<BodyId, BodyId>,
    notices: Vec<String>,
}

impl World {
    /// A world at time zero. Refuses bodies or settings that cannot run, naming the cause.
    pub fn new(bodies: Bodies, physics: Physics, backend: Backend) -> Result<Self, Error> {
        Self::with_gpu(bodies, physics, backend, &Gpu::default())
    }

    /// The same with a GPU, which its forks share, for the `gpu` solver and for `auto` to consider.
    pub fn with_gpu(
        bodies: Bodies,
        physics: Physics,
        backend: Backend,
        gpu: &Gpu,
    ) -> Result<Self, Error> {
        validate::check(&bodies, &physics)?;
        let mut system = System::new(bodies, physics, backend);
        system.gpu = gpu.clone();
        let plan = Plan::choose(&system);
        system.follow(&plan);
        Ok(Self {
            integrator: integrators::build(&plan, &system),
            contacts: Contacts::new(&mut system),
            ledger: Ledger::default(),
            opened: false,
            totals: OnceCell::new(),
            unmerged: Changes::new(),
            unbooked: Accounts::default(),
            now: Time::default(),
            shown: true,
            start: Time::default(),
            h: 0.0,
            steps: 0,
            epoch: None,
            real_sky: false,
            restarted: false,
            heirs: BTreeMap::new(),
            notices: Vec::new(),
            system,
            plan,
        })
    }

    /// A copy that goes on exactly as this world does, for a checkpoint or a forecast. It has an
    /// interrupt of its own, and the solver that its plan names.
    pub fn fork(&self) -> Self {
        let mut system = System::new(
            self.bodies().clone(),
            self.physics().clone(),
            self.backend(),
        );
        system.gpu = self.gpu().clone();
        // Merges may have left fewer bodies than `auto` chose it for.
        system.follow(&self.plan);
        let mut contacts = Contacts::new(&mut system);
        contacts.recall(&mut system, self.contacts.memory());
        Self {
            system,
            contacts,
            integrator: self.integrator.fork(),
            ledger: self.ledger.clone(),
            totals: self.totals.clone(),
            unmerged: self.unmerged.clone(),
            heirs: self.heirs.clone(),
            notices: self.force_notices(),
            ..*self
        }
    }

    /// The bodies at the displayed time.
    pub fn bodies(&self) -> &Bodies {
        &self.system.bodies
    }

    /// The settings as they were given.
    pub fn physics(&self) -> &Physics {
        &self.system.physics
    }

    /// The methods in use, with `auto` resolved.
    pub fn plan(&self) -> Plan {
        let mut plan = self.plan;
        if self.system.gpu_trouble(&plan).is_some() {
            plan.solver = plan.spare;
        }
        plan
    }

    /// The GPU that it was built with.
    pub fn gpu(&self) -> &Gpu {
        &self.system.gpu
    }

    /// The instruction set in use.
    pub fn backend(&self) -> Backend {
        self.system.backend
    }

    /// The displayed time.
    pub fn time(&self) -> Time {
        self.now
    }

    /// The date at time zero, if the scene has one.
    pub fn epoch(&self) -> Option<Date> {
        self.epoch
    }

    /// The displayed date, if the scene has one and it lies within the years 1 to 9999.
    pub fn date(&self) -> Option<Date> {
        self.epoch?.after(self.now.seconds())
    }

    /// How many steps the integrator has taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of the integrator's last step in seconds; zero just after an edit or a contact.
    pub fn last_step(&self) -> f64 {
        self.h.abs()
    }

    /// The conserved quantities and their drift. The first call after a change costs about one
    /// evaluation of the forces.
    pub fn balance(&self) -> Balance {
        let totals = self.totals();
        match self.opened {
            true => self.ledger.balance(totals, self.unbooked),
            false => Ledger::open(totals).balance(totals, self.unbooked),
        }
    }

    /// Every merge so far, in order.
    pub fn merges(&self) -> &[Merge] {
        &self.ledger.merges
    }

    /// The body that `id` has become: itself, or what absorbed it. `None` once that is removed.
    pub fn heir(&self, mut id: BodyId) -> Option<BodyId> {
        while let Some(&survivor) = self.heirs.get(&id) {
            id = survivor;
        }
        self.bodies().index_of(id).map(|_| id)
    }

    /// What absorbed each body that has merged. That one may have been absorbed in turn.
    pub fn heirs(&self) -> &BTreeMap<BodyId, BodyId> {
        &self.heirs
    }

    /// What the user should know about how far to trust this run, a sentence each.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = self.force_notices();
        let sky = self.epoch.filter(|_| self.real_sky);
        notices.extend(sky.and_then(|epoch| ephemeris::notice(epoch, self.now.seconds())));
        notices.extend(self.system.gpu_trouble(&self.plan).map(|cause| {
            let spare = self.plan.spare;
            format!("the run goes on with {spare} on the processor, in place of the GPU: {cause}")
        }));
        if self.restarted {
            notices.push("the bodies or the physics were changed after saving, so the run starts afresh from them, with a new ledger".into());
        }
        notices
    }

    /// The flag with which another thread can end a long step.
    pub fn interrupt(&self) -> &Interrupt {
        &self.system.interrupt
    }

    /// Makes the world answer to a flag that outlives it.
    pub fn set_interrupt(&mut self, interrupt: Interrupt) {
        self.system.interrupt = interrupt;
    }

    /// Sets the clock of a new world.
    pub(crate) fn set_clock(&mut self, epoch: Option<Date>, time: Time) {
        (self.epoch, self.now, self.start) = (epoch, time, time);
    }

    fn totals(&self) -> (Totals, Scales) {
        *self.totals.get_or_init(|| self.system.totals())
    }

    /// Sums the totals that the ledger starts from, unless that is done. The first step or edit
    /// would do so; this keeps it out of a timing.
    pub fn open_books(&mut self) {
        if !std::mem::replace(&mut self.opened, true) {
            self.ledger = Ledger::open(self.totals());
        }
    }

    /// Starts a new integrator from the displayed bodies.
    fn rebuild_integrator(&mut self) {
        self.unmerged.clear();
        integrators::rebuild(&mut self.integrator, &self.plan, &self.system);
    }

    /// Fits the extra forces to a new set of bodies, keeping what they had to say.
    fn refresh_extras(&mut self) {
        self.keep_notices();
        self.system.extras = Extras::new(&self.system.bodies, &self.system.physics);
    }

    fn keep_notices(&mut self) {
        self.notices = self.force_notices();
    }

    /// The first that the extra forces gave: later ones would say the same of another body.
    fn force_notices(&self) -> Vec<String> {
        if self.notices.is_empty() {
            self.system.extras.notices().map(String::from).collect()
        } else {
            self.notices.clone()
        }
    }

    /// Makes the displayed time the one that the integrator has just been restarted from.
    fn close_step(&mut self) {
        self.book();
        (self.start, self.h) = (self.now, 0.0);
    }

    fn book(&mut self) {
        self.ledger.accounts = self.ledger.accounts + std::mem::take(&mut self.unbooked);
    }
}
