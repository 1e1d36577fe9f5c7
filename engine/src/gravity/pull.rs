//! The pull on one body, for showing it. No integrator uses this.

use glam::DVec3;

use crate::{Bodies, Physics};

/// The acceleration of the body at `index` by every source, softened as `physics` says, and by any
/// uniform gravity. The small terms of relativity and oblateness are left out.
pub fn pull(bodies: &Bodies, physics: &Physics, index: usize) -> DVec3 {
    let (plummer, least) = physics.softening.lengths();
    let here = bodies.positions().get(index);
    let pulls = (0..bodies.sources()).map(|source| {
        let d = bodies.positions().get(source) - here;
        d * bodies.gm()[source] / d.length().hypot(plummer).max(least).powi(3)
    });
    let uniform = physics.uniform_gravity.map_or(DVec3::ZERO, |g| g.vector());
    // The body's own term is 0 / 0 without softening.
    uniform + pulls.filter(|pull| pull.is_finite()).sum::<DVec3>()
}
