//! The J2 term of a flattened body's gravity, on every other body, with its reaction.
//!
//! The potential is GM J2 R^2 (3 z^2 / r^2 - 1) / (2 r^3), with z along the pole. The pole never
//! moves, so the torque that would make it precess goes to the outside. The term holds only
//! outside the body.

use glam::DVec3;

use super::{ExtraForce, Law, Outside, Phase};
use crate::lanes::{Lanes, V3};
use crate::{Bodies, Physics, Totals};

pub(super) struct Oblate(Vec<Bulge>);

struct Bulge {
    body: usize,
    /// J2 R^2.
    moment: f64,
    pole: DVec3,
}

impl ExtraForce for Oblate {
    fn new(bodies: &Bodies, physics: &Physics) -> Option<Self> {
        let bulges = bodies.detailed().filter_map(|(body, details)| {
            let shape = details.oblateness.filter(|_| body < bodies.sources())?;
            Some(Bulge {
                body,
                moment: shape.j2 * shape.radius * shape.radius,
                pole: shape.pole.normalize(),
            })
        });
        Some(Self(bulges.collect())).filter(|found| physics.j2 && !found.0.is_empty())
    }

    #[inline(always)]
    fn accelerate<L: Lanes<Scalar = f64>>(
        &mut self,
        phase: &Phase<'_, L>,
        acceleration: &mut [V3<L>],
        outside: &mut Outside<L>,
    ) {
        let (gm, masses) = (phase.bodies.gm(), phase.bodies.masses());
        for bulge in &self.0 {
            let pole = V3::of(bulge.pole);
            let own_gm = L::of(gm[bulge.body]);
            let (mut reaction, mut lever) = (V3::zero(), V3::zero());
            for other in 0..acceleration.len() {
                if other == bulge.body {
                    continue;
                }
                let d = phase.separation(bulge.body, other);
                let inverse2 = L::of(1.0) / phase.law.distance2(d);
                let scale = phase.law.attraction(d) * inverse2 * L::of(1.5 * bulge.moment);
                let z = d.dot(pole);
                let outward = (z * z * inverse2).mul_add(L::of(5.0), L::of(-1.0)) * scale;
                let to_equator = (z + z) * scale;
                let per_gm = pole.neg_mul_add(to_equator, d * outward);
                acceleration[other] = per_gm.mul_add(own_gm, acceleration[other]);
                reaction = per_gm.mul_add(L::of(gm[other]), reaction);
                lever = d.mul_add(to_equator * L::of(masses[other]), lever);
            }
            acceleration[bulge.body] -= reaction;
            outside.torque += lever.cross(pole) * own_gm;
        }
    }

    fn totals(&self, bodies: &Bodies, law: Law<f64>) -> Totals {
        let mut energy = 0.0;
        for bulge in &self.0 {
            let strength = 0.5 * bodies.gm()[bulge.body] * bulge.moment;
            for other in (0..bodies.massive()).filter(|&other| other != bulge.body) {
                let d = bodies.positions().get(other) - bodies.positions().get(bulge.body);
                let shape = 3.0 * d.dot(bulge.pole).powi(2) / law.distance2(V3::of(d)) - 1.0;
                energy += strength * bodies.masses()[other] * shape * law.attraction(V3::of(d));
            }
        }
        Totals {
            energy,
            ..Totals::default()
        }
    }
}
