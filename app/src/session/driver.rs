//! One face for a simulation that is called directly and one that runs on its own thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;

use crate::simulation::{Capture, Command, Handle, Loaded, Simulation, Snapshot};

pub(super) enum Driver {
    /// A command is done, or refused, when it returns.
    Direct(Box<Simulation>),
    /// A command is queued, and a refusal comes with a later snapshot.
    Threaded(Handle),
}

impl Driver {
    pub fn apply(&mut self, command: Command) -> Result<()> {
        match self {
            Self::Direct(simulation) => simulation.apply(command)?,
            Self::Threaded(handle) => handle.send(command),
        }
        Ok(())
    }

    pub fn load(&mut self, build: impl FnOnce() -> Result<Loaded> + Send + 'static) -> Result<()> {
        match self {
            Self::Direct(simulation) => simulation.apply(Command::Load(build()?))?,
            Self::Threaded(handle) => handle.load(build),
        }
        Ok(())
    }

    /// The state after every command so far, now or soon.
    pub fn capture(&mut self) -> Receiver<Capture> {
        match self {
            Self::Direct(simulation) => {
                let (reply, receiver) = mpsc::channel();
                // The receiver is in hand, so this cannot fail.
                reply.send(simulation.capture()).ok();
                receiver
            }
            Self::Threaded(handle) => handle.capture(),
        }
    }

    /// The snapshot for a new frame.
    pub fn frame(&mut self) -> Arc<Snapshot> {
        match self {
            Self::Direct(simulation) => Arc::new(simulation.snapshot()),
            Self::Threaded(handle) => handle.frame(),
        }
    }
}
