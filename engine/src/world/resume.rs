//! What a saved scene carries, beyond what a person reads, to go on to the bit.
//!
//! It holds the integrator's last step, the books and the contacts, under a hash of itself and of
//! the bodies and settings that it was saved with. If any of those has been changed since, it is
//! ignored, and the run starts afresh from what the file shows.

use std::hash::Hasher;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use super::World;
use crate::bodies::Changes;
use crate::ledger::Ledger;
use crate::scene::Packed;
use crate::{Plan, Time, contacts, integrators};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Resume {
    check: String,
    #[serde(flatten)]
    hidden: Hidden,
    integrator: Packed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hidden {
    plan: Plan,
    now: Time,
    start: Time,
    h: f64,
    steps: u64,
    ledger: Ledger,
    contacts: contacts::Memory,
    notices: Vec<String>,
    real_sky: bool,
}

impl World {
    pub(crate) fn suspend(&mut self) -> Resume {
        self.open_books();
        self.unmerge();
        // Just after a restart the integrator knows nothing that the bodies do not.
        let memory = if self.h == 0.0 {
            Vec::new()
        } else {
            self.integrator.memory()
        };
        let numbers = memory.concat();
        self.keep_notices();
        let hidden = Hidden {
            plan: self.plan,
            now: self.now,
            start: self.start,
            h: self.h,
            steps: self.steps,
            ledger: self.ledger.clone(),
            contacts: self.contacts.memory().clone(),
            notices: self.notices.clone(),
            real_sky: self.real_sky,
        };
        let check = self.fingerprint(&hidden, &numbers);
        self.show();
        Resume {
            check,
            hidden,
            integrator: numbers.into(),
        }
    }

    /// Takes up where `resume` left off, if this new world is the one that it was saved from.
    pub(crate) fn resume(&mut self, resume: &Resume) {
        let hidden = &resume.hidden;
        (self.real_sky, self.restarted) = (hidden.real_sky, hidden.steps > 0);
        let numbers = &resume.integrator;
        if !hidden.contacts.fits(self.bodies().len()) {
            return;
        }
        if resume.check != self.fingerprint(hidden, numbers) {
            return self.drop_absorbed(&hidden.contacts);
        }
        let mut integrator = integrators::build(&hidden.plan, &self.system);
        if hidden.h != 0.0 {
            let memory = integrator.memory();
            if memory.iter().map(|part| part.len()).sum::<usize>() != numbers.len() {
                return;
            }
            for (number, saved) in memory.into_iter().flatten().zip(numbers.iter()) {
                *number = *saved;
            }
        }
        (self.integrator, self.plan, self.steps) = (integrator, hidden.plan, hidden.steps);
        (self.now, self.start, self.h) = (hidden.now, hidden.start, hidden.h);
        self.system.follow(&self.plan);
        (self.ledger, self.opened) = (hidden.ledger.clone(), true);
        self.contacts.recall(&mut self.system, &hidden.contacts);
        self.integrator.wake(&mut self.system);
        (self.real_sky, self.restarted) = (hidden.real_sky, false);
        self.notices = hidden.notices.clone();
        self.shown = hidden.h == 0.0;
        self.show();
    }

    /// Removes the massless bodies that are listed only for the integrator's sake. An edit may have
    /// moved them in the list, so each must still be going along with what absorbed it.
    fn drop_absorbed(&mut self, contacts: &contacts::Memory) {
        let mut bodies = self.bodies().clone();
        let velocity = |index: usize| bodies.velocities().get(index);
        let absorbed = contacts.detours().absorbed(&bodies);
        let riding = absorbed.filter(|&[kept, gone]| velocity(kept) == velocity(gone));
        let gone: Changes = riding.map(|[_, gone]| (bodies.ids()[gone], None)).collect();
        if !gone.is_empty() {
            bodies.rewrite(&gone);
            // Fewer bodies can run wherever these could.
            self.replace(bodies, self.physics().clone()).ok();
        }
    }

    /// A hash of everything that the motion depends on, and of what is hidden.
    fn fingerprint(&self, hidden: &Hidden, integrator: &[f64]) -> String {
        let mut hasher = XxHash64::with_seed(0);
        let settings = (self.physics(), self.now.seconds(), hidden);
        hasher.write(&serde_json::to_vec(&settings).unwrap_or_default());
        let mut write = |numbers: &[f64]| hasher.write(bytemuck::cast_slice(numbers));
        let bodies = self.bodies();
        let state = [bodies.positions().axes(), bodies.velocities().axes()];
        for column in [bodies.masses(), bodies.radii()]
            .iter()
            .chain(state.as_flattened())
        {
            write(&column[..bodies.len()]);
        }
        write(integrator);
        write(&Vec::from_iter(
            bodies.fixed().iter().map(|&index| index as f64),
        ));
        write(bodies.own_softening().as_slice());
        for run in bodies.ordinary() {
            write(&[run.start as f64, run.end as f64]);
        }
        for (index, details) in self.bodies().detailed() {
            if let Some(shape) = details.oblateness {
                write(&[index as f64, shape.j2, shape.radius]);
                write(&shape.pole.to_array());
            }
        }
        format!("{:016x}", hasher.finish())
    }
}
