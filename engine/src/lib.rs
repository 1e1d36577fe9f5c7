//! The physics of universe-sim: N-body gravity that is accurate by default, on SIMD kernels.
//!
//! A [`Scene`] is a file's description of bodies and [`Physics`]. It builds a [`World`], which
//! moves to any time that it is asked for. Everything is SI and `f64`, and axes are right-handed
//! with z north. The engine opens no file and knows nothing of windows.
//!
//! Looking never changes the physics: on one [`Backend`], a world passes through the same states
//! to the bit however it is paced, paused, threaded, saved or resumed.

/// Has the README's code run as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod bodies;
mod choice;
mod columns;
pub mod constants;
mod contacts;
mod date;
mod deadline;
pub mod ephemeris;
mod error;
mod forces;
pub mod gravity;
pub mod import;
mod integrators;
mod lanes;
mod ledger;
pub mod orbit;
mod physics;
mod plan;
pub mod population;
pub mod quantity;
pub mod scene;
mod system;
mod time;
pub mod units;
mod world;

pub use bodies::{Bodies, Body, BodyId, Details, Member, Oblateness, Population, PopulationKind};
pub use columns::{Column, Vectors};
pub use contacts::Impact;
pub use date::Date;
pub use deadline::Deadline;
pub use error::{Error, suggestion};
pub use glam::DVec3;
pub use gravity::{Gpu, Interrupt};
pub use integrators::IntegratorKind;
pub use lanes::Backend;
pub use ledger::{Accounts, Balance, Drift, Merge, Totals};
pub use physics::{Collisions, Physics, Softening, SolverKind, Walls};
pub use plan::Plan;
pub use scene::Scene;
pub use time::Time;
pub use world::{Approach, Closest, Path, Span, Watcher, World, first_moment};
