//! The search for close passes within a swarm that has mass, at no quadratic cost.

use glam::DVec3;

use super::Motion;
use super::cast::Cast;
use super::encounter::{Reach, SWARM_TOLERANCE};
use crate::Collisions;
use crate::columns::State;
use crate::contacts::{Boxes, Entry};
use crate::integrators::Chord;
use crate::lanes::V3;
use crate::system::System;

/// The paths of the bodies with mass, and of those without.
#[derive(Clone, Default)]
pub(super) struct Passes([Boxes; 2]);

impl Passes {
    /// The pairs, among one in `every` of the swarm, that pass too closely for kicks in the coming
    /// step `h`.
    pub fn find(
        &mut self,
        cast: &Cast,
        system: &System,
        state: &State,
        h: f64,
        every: usize,
    ) -> Vec<[usize; 2]> {
        let (gm, radii) = (system.bodies.gm(), system.bodies.radii());
        let reach = |motion: Motion, gm, touch| {
            let r = motion.position.length();
            Reach::new(h, cast.star_gm, gm, r, touch, SWARM_TOLERANCE)
        };
        let passes = |centre: Motion, gm: f64, other: usize, touch: f64| {
            let apart = Motion::of(state, other) - centre;
            let (d, w) = (V3::<f64>::of(apart.position), V3::of(apart.velocity));
            reach(centre, gm, touch).hurry(d, w) > 0.0
        };
        let spin = |body: usize| state.position.get(body).cross(state.velocity.get(body));
        let sample = (0..cast.count).step_by(1 + cast.count / 64);
        let pole = sample.map(spin).sum::<DVec3>().normalize_or_zero();

        // Neighbours fall towards the star together, so their relative path bends only by its tide
        // across their relative travel. That is at most the sum of their travels from a circle's.
        let path = |motion: Motion, gm: f64, radius: f64| {
            let (x, v) = (motion.position, motion.velocity);
            let turn2 = cast.star_gm * h * h * x.length_recip().powi(3);
            let astray = (v * h - pole.cross(x) * turn2.sqrt().copysign(h)).length();
            let own = if gm > 0.0 {
                reach(motion, gm, 0.0).widest(2.0 * astray)
            } else {
                0.0
            };
            Chord {
                from: x,
                to: x + v * h - x * (0.5 * turn2),
                bulge: turn2 * astray + own + 2.0 * radius,
            }
        };
        let chord = |body: usize| match cast.is_in_swarm(body) {
            true => path(Motion::of(state, body), gm[body], radii[body]),
            false => Chord::default(),
        };
        let [sources, count] = [cast.gm.len(), cast.count].map(|end| end.div_ceil(every));
        for (boxes, run) in self.0.iter_mut().zip([0..sources, sources..count]) {
            boxes.fill(std::slice::from_ref(&run), |add| {
                run.clone()
                    .for_each(|place| add(Entry::new(place, chord(place * every), 0.0)));
            });
        }

        let ([heavy, massless], mut passing) = (&mut self.0, Vec::new());
        for pair in heavy
            .pairs(None)
            .into_iter()
            .chain(massless.pairs(Some(heavy)))
        {
            let [a, b] = pair.map(|place| place as usize * every);
            if !(cast.is_in_swarm(a) && cast.is_in_swarm(b)) {
                continue;
            }
            let [heavier, other] = if (gm[a], a) > (gm[b], b) {
                [a, b]
            } else {
                [b, a]
            };
            let centre = Motion::of(state, heavier);
            if passes(centre, gm[heavier], other, radii[a] + radii[b]) {
                passing.push([a, b]);
            }
        }

        // Two that merge go on along the path of their centre of mass, and may touch others there.
        let merging = system.physics.collisions == Collisions::Merge && every == 1;
        let may_merge = |&[a, b]: &[usize; 2]| a.max(b) < sources && radii[a] + radii[b] > 0.0;
        let pairs = passing
            .iter()
            .copied()
            .filter(|pair| merging && may_merge(pair));
        for [a, b] in pairs.collect::<Vec<_>>() {
            let (own, share) = (Motion::of(state, a), gm[b] / (gm[a] + gm[b]));
            let whole = own + (Motion::of(state, b) - own) * share;
            let radius = (radii[a].powi(3) + radii[b].powi(3)).cbrt();
            let entry = Entry::new(a, path(whole, 0.0, radius), 0.0);
            for boxes in &self.0 {
                boxes.near(&entry, &mut |other| {
                    if cast.is_in_swarm(other) && passes(whole, 0.0, other, radius + radii[other]) {
                        passing.push([a, other]);
                    }
                });
            }
        }
        passing
    }
}
