//! One face for a simulation that is called directly and one that runs on its own thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Result, bail};
use universe_engine::Interrupt;

use crate::simulation::{Capture, Command, Handle, Loaded, Simulation, Snapshot};

pub(super) enum Driver {
    /// A command is done, or refused, when it returns.
    Direct(Box<Simulation>),
    /// A command is queued, and a refusal comes with a later snapshot.
    Threaded(Handle),
}

impl Driver {
    pub fn apply(&mut self, command: Command) -> Result<()> {
        self.check()?;
        match self {
            Self::Direct(simulation) => simulation.apply(command)?,
            Self::Threaded(handle) => handle.send(command),
        }
        Ok(())
    }

    pub fn load(
        &mut self,
        build: impl FnOnce(&Interrupt) -> Result<Loaded> + Send + 'static,
    ) -> Result<()> {
        self.check()?;
        match self {
            Self::Direct(simulation) => {
                simulation.apply(Command::Load(build(&Interrupt::default())?))?
            }
            Self::Threaded(handle) => handle.load(build),
        }
        Ok(())
    }

    /// What `take` captures after every command so far, now or soon.
    pub fn capture(&mut self, take: fn(&mut Simulation) -> Capture) -> Receiver<Capture> {
        match self {
            Self::Direct(simulation) => {
                let (reply, receiver) = mpsc::channel();
                // The receiver is in hand, so this cannot fail.
                reply.send(take(simulation)).ok();
                receiver
            }
            Self::Threaded(handle) => handle.capture(take),
        }
    }

    /// The snapshot for a new frame.
    pub fn frame(&mut self) -> Arc<Snapshot> {
        match self {
            Self::Direct(simulation) => Arc::new(simulation.snapshot()),
            Self::Threaded(handle) => handle.frame(),
        }
    }

    /// The latest snapshot, when no frame will be drawn.
    pub fn glance(&mut self) -> Arc<Snapshot> {
        match self {
            Self::Direct(_) => self.frame(),
            Self::Threaded(handle) => handle.snapshot(),
        }
    }

    fn check(&self) -> Result<()> {
        if let Self::Threaded(handle) = self
            && let Some(failure) = handle.failure()
        {
            bail!("{failure}");
        }
        Ok(())
    }
}
