//! When a GPU that sums every pair beats the processor.
//!
//! The limits are worked out, not measured. A GPU takes 0.3 ms to answer, and 13 instructions a
//! pair; `tree` takes the same time for each body however many pull it. So the GPU is ahead while
//! the sources are fewer than its pairs a second times the tree's seconds a body, and, to make up
//! for the wait, more than a few thousand.

use std::ops::RangeInclusive;

use super::collisionless::Collisionless;
use crate::gravity::DeviceKind;
use crate::system::System;
use crate::{IntegratorKind, SolverKind};

/// A modest card does 3e11 pairs a second. On eight cores, the tree's 0.7 µs a body is 0.1 µs.
const DISCRETE_SOURCES: RangeInclusive<usize> = 6_000..=30_000;
/// A laptop's GPU does 5e10, and the tree takes 0.25 µs a body on its four cores.
const INTEGRATED_SOURCES: RangeInclusive<usize> = 8_000..=12_000;

/// Whether `auto` takes the GPU. The device is asked last, since that opens it.
pub(super) fn suits(system: &System, collisionless: &Collisionless) -> bool {
    let System {
        bodies, physics, ..
    } = system;
    physics.solver == SolverKind::Auto
        && physics.integrator != IntegratorKind::Gauss
        && physics.relativity == 0.0
        && DISCRETE_SOURCES.contains(&bodies.sources())
        && collisionless.fits_f32(bodies)
        && match system.gpu.kind() {
            Ok(DeviceKind::Discrete) => true,
            Ok(DeviceKind::Integrated) => INTEGRATED_SOURCES.contains(&bodies.sources()),
            Ok(DeviceKind::Software) | Err(_) => false,
        }
}
