//! Shorter steps while a body with mass swings close by the star.
//!
//! `gauss` takes the body itself through such a pericentre. But the swarm moves about the star,
//! and feels the star's recoil once a step, so the step must resolve that too. The error of sampling
//! a pericentre of `turn` radians a step falls as exp(-8.2 / turn), which is set by the nearest
//! singularity of a parabola's motion in complex time.

use super::Motion;
use super::cast::Cast;
use super::drift::sample;
use super::swarm::Source;
use crate::orbit::Elements;

/// What one sample may get wrong, as a share of the speed of an orbit that the whole step suits.
const TOLERANCE: f64 = 1e-8;
/// Below this, in radians, no planet's error reaches that.
const HARMLESS_TURN: f64 = 0.35;
/// A change of step goes through the corrector, so it is made this many steps from the pericentre.
const MARGIN: f64 = 6.0;
/// Only a fall through the centre of a star with no radius asks for more.
const MOST_HALVINGS: i32 = 40;

/// `whole`, halved until it resolves the star's recoil in a step that starts a time `after` now.
pub(super) fn step(cast: &Cast, sources: &[Source], whole: f64, after: f64) -> f64 {
    let (mut h, shortest) = (whole, whole.abs() * 0.5_f64.powi(MOST_HALVINGS));
    for source in sources.iter().filter(|_| !cast.anchored) {
        let (gm, Motion { position, velocity }) = (cast.star_gm + source.gm, source.motion);
        let binding = 2.0 * gm / position.length() - velocity.length_squared();
        let q = Elements::pericentre(gm, position, velocity).0;
        let spoils = |h: f64, near: f64| {
            let near = near.max(cast.star_radius).max(1e-50);
            let turn = h.abs() * (2.0 * gm / near - binding).max(gm / near).sqrt() / near;
            turn > HARMLESS_TURN && {
                let error =
                    source.gm * h.abs() / (near * near) * (50.0 * (-8.2 / turn).exp()).min(1.0);
                error > TOLERANCE * (0.25 * gm / whole.abs()).cbrt()
            }
        };
        let nearest = |h: f64| {
            let times = std::array::from_fn(|k| after + h * MARGIN * (k as f64 / 3.5 - 1.0));
            let path = sample(cast.backend, gm, source.motion, times);
            let closing = path.map(|at| at.position.dot(at.velocity) * h < 0.0);
            match closing.windows(2).any(|pair| pair[0] && !pair[1]) {
                true => q,
                false => path
                    .iter()
                    .map(|at| at.position.length())
                    .fold(f64::INFINITY, f64::min),
            }
        };
        while h.abs() > shortest && spoils(h, q) && spoils(h, nearest(h)) {
            h *= 0.5;
        }
    }
    h
}
