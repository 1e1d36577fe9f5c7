//! The step of a fixed-step integrator, chosen from the scene.

use super::collisionless::Collisionless;
use crate::gravity::tree;
use crate::integrators::pace::{CIRCLING, Pace};
use crate::system::System;
use crate::{Bodies, SolverKind};

/// A fixed step times the scene's fastest rate: about 500 steps to a circular orbit.
pub(super) const FIXED_REACH: f64 = 0.007;
/// How many of the heaviest bodies are looked at as centres of orbits.
pub(super) const PRIMARIES: usize = 8;
/// The fixed step, in seconds, of a scene with no time scale.
const TIMELESS_STEP: f64 = 1.0 / 120.0;

/// The highest squared rate of any body now, from the pairs of neighbours and the tide of the
/// rest, at no quadratic cost.
fn neighbours_rate2(system: &System) -> Option<f64> {
    let mut fastest = 0.0_f64;
    let visited = tree::neighbourhoods(&system.field(), |group, tide| {
        let bodies = group.iter().map(|&body| system.bodies.get(body)).collect();
        let group = System::new(bodies, system.physics.clone(), system.backend);
        fastest = fastest.max(Pace::by_pull(&group).rate2 + CIRCLING * tide);
    });
    visited.then_some(fastest)
}

/// The step for a scene. In a collisionless one it is the shorter of the members' and the one that
/// the ordinary bodies would have on their own.
pub(super) fn fixed_step(
    system: &System,
    solver: SolverKind,
    collisionless: Option<&Collisionless>,
) -> f64 {
    let step = match collisionless {
        Some(collisionless) => {
            let [members, ordinary] = collisionless.steps(system, solver);
            members.min(ordinary)
        }
        None => orbit_step(system, solver),
    };
    if step > 0.0 && step.is_finite() {
        step
    } else {
        TIMELESS_STEP
    }
}

/// A step that resolves the scene now, and each bound orbit at its pericentre.
pub(super) fn orbit_step(system: &System, solver: SolverKind) -> f64 {
    let nearby =
        matches!(solver, SolverKind::Tree | SolverKind::Gpu).then(|| neighbours_rate2(system));
    let rate2 = nearby
        .flatten()
        .unwrap_or_else(|| Pace::by_pull(system).rate2)
        .max(pericentre_rate2(
            &system.bodies,
            system.physics.softening.length(),
        ));
    FIXED_REACH / rate2.sqrt()
}

/// The highest squared rate at the pericentre of any bound orbit about one of the heaviest bodies.
pub(super) fn pericentre_rate2(bodies: &Bodies, softening: f64) -> f64 {
    /// A plunge would ask for no step at all, so it is resolved only this far in.
    const DEEPEST: f64 = 0.01;
    let mut fastest = 0.0_f64;
    for primary in bodies.heaviest(PRIMARIES) {
        for body in (0..bodies.len()).filter(|&body| body != primary && !bodies.is_fixed(body)) {
            let gm = bodies.gm()[primary] + bodies.gm()[body];
            let r = bodies.positions().get(body) - bodies.positions().get(primary);
            let v = bodies.velocities().get(body) - bodies.velocities().get(primary);
            if v.length_squared() * r.length() < 2.0 * gm {
                let h = r.cross(v);
                let e = (v.cross(h) / gm - r.normalize_or_zero()).length();
                let touching = bodies.radii()[body] + bodies.radii()[primary];
                let q = (h.length_squared() / (gm * (1.0 + e)))
                    .max(touching)
                    .max(softening)
                    .max(DEEPEST * r.length());
                fastest = fastest.max((CIRCLING + e) * gm / q.powi(3));
            }
        }
    }
    fastest
}
