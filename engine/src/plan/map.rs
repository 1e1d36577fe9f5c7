//! When a scene suits `wisdom-holman`, and with what step.

use crate::integrators::wisdom_holman::{star_and_planets, starts_calmly};
use crate::orbit::Elements;
use crate::system::System;
use crate::{Bodies, Details};

/// The fewest small bodies for which `auto` gives up the last digits of their paths. Below it
/// `gauss` takes a planetary system through some hundred years a second.
const SWARM: usize = 500;
/// The star is at least this many times as heavy as all the rest. The map's error goes as the
/// square of that share.
const DOMINANT: f64 = 200.0;
/// A swarm of over this share of the star's mass is a cluster.
const HEAVIEST_SWARM: f64 = 0.1;
/// With more bodies of mass than this in one party, a short fixed step is quicker than `gauss`.
const MOST_PASSING: usize = 1000;
/// The radians in a step times the share of the star's pull that is J2's. The error in an orbit's
/// period is about a third of its square.
const FLATTENED_TURN: f64 = 4e-4;
/// Radians in one step: on average over an orbit, and at its pericentre (Wisdom 2015).
const MEAN_TURN: f64 = 0.25;
const PERICENTRE_TURN: f64 = 0.45;
/// A pericentre that is this many times as fast as its orbit's mean is left to `gauss`.
const SHARPEST: f64 = 6.0;
/// So is the fastest share of a swarm, where the step is too long for it.
const FASTEST_SHARE: f64 = 0.1;
/// The step of a swarm with mass is shorter by this, since its members pass each other faster
/// than they circle the star.
const HEAVY: f64 = 0.6;
const SAMPLE: usize = 4096;

/// Whether the map can run at all: there is a star that far outweighs any swarm, nothing else is
/// held in place, none of the swarm is flattened, and no population has a softening of its own.
pub(super) fn can_run(bodies: &Bodies) -> bool {
    if bodies.sources() == 0 || bodies.own_softening().is_some() {
        return false;
    }
    let (gm, (star, planets)) = (bodies.gm(), star_and_planets(bodies));
    let swarm =
        gm.iter().sum::<f64>() - planets.iter().map(|&planet| gm[planet]).sum::<f64>() - gm[star];
    let flattened = |(body, details): (usize, &Details)| {
        details.oblateness.is_some()
            && body < bodies.sources()
            && body != star
            && !planets.contains(&body)
    };
    swarm < HEAVIEST_SWARM * gm[star]
        && !bodies.detailed().any(flattened)
        && bodies.fixed().iter().all(|&body| body == star)
}

/// The step, if many small bodies circle one star and seldom meet.
pub(super) fn step_if_suited(system: &System) -> Option<f64> {
    let System {
        bodies, physics, ..
    } = system;
    let open = physics.walls.is_none() && system.extras.beyond_the_map().is_none();
    if !(open && bodies.len() > SWARM && can_run(bodies)) {
        return None;
    }
    let (star, planets) = star_and_planets(bodies);
    let rest = bodies.gm().iter().sum::<f64>() - bodies.gm()[star];
    if bodies.len() - planets.len() <= SWARM || bodies.gm()[star] < DOMINANT * rest {
        return None;
    }
    let step = step(bodies)?.min(physics.step.map_or(f64::INFINITY, f64::from));
    let most = [MOST_PASSING, super::GAUSS_PAIRS / (planets.len() + 1)];
    starts_calmly(system, step, most).then_some(step)
}

/// A step that resolves every planet's orbit, and most of the swarm's, if there is any orbit.
pub(super) fn step(bodies: &Bodies) -> Option<f64> {
    let (star, planets) = star_and_planets(bodies);
    let shape = bodies.details(star).and_then(|details| details.oblateness);
    let bulge = shape.map_or(0.0, |shape| 1.5 * shape.j2.abs() * shape.radius.powi(2));
    let longest = |body: usize| {
        let gm = bodies.gm()[star] + bodies.gm()[body];
        let x = bodies.positions().get(body) - bodies.positions().get(star);
        let v = bodies.velocities().get(body) - bodies.velocities().get(star);
        let (q, e) = Elements::pericentre(gm, x, v);
        let inverse_a = 2.0 / x.length() - v.length_squared() / gm;
        // One that is barely bound, or not at all, is judged by its distance now.
        let mean = (gm * inverse_a.abs().max(0.5 / x.length()).powi(3)).sqrt();
        let pericentre = (gm * (1.0 + e) / q.powi(3)).sqrt().min(SHARPEST * mean);
        let turn = MEAN_TURN.min(FLATTENED_TURN * q.max(bodies.radii()[star]).powi(2) / bulge);
        (turn / mean).min(PERICENTRE_TURN / pericentre)
    };
    let in_swarm = |body: &usize| *body != star && !planets.contains(body);
    let sample = (0..bodies.len())
        .filter(in_swarm)
        .step_by(1 + bodies.len() / SAMPLE);
    let mut steps: Vec<f64> = sample.map(longest).collect();
    steps.sort_by(f64::total_cmp);
    let shortened = if bodies.sources() > planets.len() + 1 {
        HEAVY
    } else {
        1.0
    };
    let swarm = steps
        .get((FASTEST_SHARE * steps.len() as f64) as usize)
        .map(|step| shortened * step);
    let all = planets.iter().copied().map(longest).chain(swarm);
    all.filter(|&step| step > 0.0 && step.is_finite())
        .reduce(f64::min)
}
