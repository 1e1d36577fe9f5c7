//! The first post-Newtonian N-body terms (Einstein, Infeld and Hoffmann 1938).
//!
//! These are the exact Euler-Lagrange equations of the EIH Lagrangian. The usual form puts
//! Newton's accelerations into the terms of order 1/c^2; keeping the true ones changes the motion
//! only at order 1/c^4, where neither form is right, and gains two things. Energy, momentum and
//! angular momentum are conserved exactly at any strength, so their drift is integration error
//! alone. And the energy bounds the speed, so a plunge stays finite. For body a, with k = 1/c^2,
//! U the depth of the potential, n the direction to b, alpha = n.v_a and beta = n.v_b:
//!
//! ```text
//! (1 + k (v_a^2 / 2 + 3 U_a)) a_a + k (v_a.a_a) v_a = Newton
//!     + k sum_b GM_b / r^2 [ n (3/2 v_a^2 + 2 v_b^2 - 4 v_a.v_b - 3/2 beta^2 - U_a - U_b)
//!                            + 3 (beta - alpha) v_a + (4 alpha - 3 beta) v_b ]
//!     + k sum_b GM_b / r   [ 7/2 a_b + 1/2 n (n.a_b) ]
//! ```
//!
//! The a_b come from the integrator's estimate: `gauss` iterates them to convergence, and the
//! fixed-step methods leave relativity out of them. There is no gravitational radiation and no horizon.

use bytemuck::Pod;
use glam::DVec3;

use super::partners::Partners;
use super::{ExtraForce, Law, Outside, Targets};
use crate::error::require_size;
use crate::lanes::{Lanes, V3};
use crate::{Bodies, Column, Error, Physics, Totals, constants};

/// The k U or k v^2 beyond which the next order matters at the level of tens of percent.
const VALID_BELOW: f64 = 0.05;

pub(super) struct Relativity {
    /// The strength over c^2.
    k: f64,
    partners: Partners,
    /// Room for the sources' [`Local`]s and estimates, and for the two kinds of [`Pairs`]' returns.
    scratch: [Column; 4],
    notice: Option<String>,
}

/// What the pair terms need to know of a block, at the places below.
type Local<L> = [L; 3];
const DEPTH: usize = 0;
const SPEED2: usize = 1;
/// 1, unless the field is so strong that the a_b terms must be cut for their iteration to converge.
const COUPLING: usize = 2;

impl ExtraForce for Relativity {
    const IN_THE_MAP: bool = true;

    fn check(physics: &Physics) -> Result<(), Error> {
        require_size("relativity", physics.relativity)
    }

    fn new(bodies: &Bodies, physics: &Physics) -> Option<Self> {
        let k = physics.relativity / constants::LIGHT_SPEED.powi(2);
        (physics.relativity > 0.0).then(|| Self {
            k,
            partners: Partners::new(bodies, physics, k),
            scratch: Default::default(),
            notice: None,
        })
    }

    #[inline(always)]
    fn accelerate<L: Lanes<Scalar = f64>, T: Targets<L>>(
        &mut self,
        bodies: &Bodies,
        targets: &mut T,
        _: &mut Outside<L>,
    ) {
        self.partners.survey(bodies, targets);
        let (k, limit) = (L::of(self.k), L::of(VALID_BELOW));
        let pairs = Pairs {
            bodies,
            partners: &self.partners,
            k: self.k,
        };
        let (blocks, chosen) = (T::blocks(bodies.sources()), self.partners.chosen());
        let [locals, estimates, depths, pulls] = &mut self.scratch;
        let locals: &mut [Local<L>] = room(locals, blocks);
        let estimates: &mut [V3<L>] = room(estimates, blocks);
        let (depths, pulls): (&mut [L], &mut [V3<L>]) = (room(depths, chosen), room(pulls, chosen));
        depths.fill(L::of(0.0));
        pulls.fill(V3::zero());

        for block in 0..blocks {
            locals[block][DEPTH] = pairs.depth(targets, block, depths);
            estimates[block] = targets.estimate(block) * free::<L, T>(bodies, block);
        }
        for (&source, &depth) in self.partners.sources().iter().zip(&*depths) {
            let own = &mut locals[source / T::WIDTH][DEPTH];
            *own = *own + T::only(T::total(depth), source);
        }
        for (block, own) in locals.iter_mut().enumerate() {
            *own = local(k, own[DEPTH], targets.block(block).velocity);
        }

        for block in 0..blocks {
            let sum = pairs.terms(targets, block, locals[block], locals, estimates, pulls);
            targets.add(block, sum);
        }
        for (&source, &pull) in self.partners.sources().iter().zip(&*pulls) {
            targets.push(source, T::total_vector(pull));
        }

        // Nothing depends on a massless body, so it is finished at one visit and takes no room.
        let mut strongest = None;
        for block in 0..T::blocks(bodies.len()) {
            let (v, mut force) = (targets.block(block).velocity, targets.acceleration(block));
            let own = if block < blocks {
                locals[block]
            } else {
                let own = local(k, pairs.depth(targets, block, &mut []), v);
                force += pairs.terms(targets, block, own, locals, estimates, &mut []);
                own
            };
            // An anchor takes the whole force, whatever the inertia.
            let inert = k * free::<L, T>(bodies, block);
            targets.set_acceleration(block, over_inertia(inert, own, v, force));

            let count = L::of(bodies.len() as f64);
            let strength = T::keep(own[DEPTH].max(own[SPEED2]), T::indices(block), count);
            if self.notice.is_none() && limit.any_less(k * strength) {
                note_strongest(&mut strongest, strength.scalars(), block, T::WIDTH);
            }
        }
        if let Some((_, body)) = strongest {
            self.notice = Some(format!(
                "{} moved too fast or too deep in a well for first-order relativity: \
                 its path is finite, but not nature's",
                bodies.name(body)
            ));
        }
    }

    fn totals(&self, bodies: &Bodies, law: Law<f64>) -> Totals {
        let (positions, velocities) = (bodies.positions(), bodies.velocities());
        let (mut totals, mut partners) = (Totals::default(), self.partners.clone());
        partners.choose(bodies, |a| velocities.get(a).length_squared());
        for (a, mass) in bodies.masses()[..bodies.massive()].iter().enumerate() {
            let (x, v) = (positions.get(a), velocities.get(a));
            let (mut depth, mut drag) = (0.0, DVec3::ZERO);
            for &b in partners.all(a).iter().filter(|&&b| b != a) {
                let d = positions.get(b) - x;
                let inverse = law.distance2(V3::of(d)).sqrt().recip();
                let (n, other) = (d * inverse, velocities.get(b));
                depth += bodies.gm()[b] * inverse;
                drag += bodies.gm()[b] * inverse * (3.0 * v - 3.5 * other - 0.5 * n * n.dot(other));
            }
            let v2 = v.length_squared();
            let momentum = self.k * mass * (0.5 * v2 * v + drag);
            totals += Totals {
                energy: self.k * mass * (0.375 * v2 * v2 + 0.5 * v.dot(drag) + 0.5 * depth * depth),
                momentum,
                angular_momentum: x.cross(momentum),
            };
        }
        totals
    }

    fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }
}

/// What is left of those terms for a massless body at `x` from one mass at rest, with velocity `v`:
/// Schwarzschild's, in harmonic coordinates. `spring` is GM / r^3.
#[inline(always)]
pub(crate) fn schwarzschild<L: Lanes>(k: f64, spring: L, x: V3<L>, v: V3<L>) -> V3<L> {
    let four = L::of(4.0);
    let outward = four * spring * x.dot(x) - v.dot(v);
    v.mul_add(four * x.dot(v), x * outward) * (spring * L::of(k))
}

/// The sums over a block's partners. Each pair is met once: what the block does to a source is
/// added, lane by lane, to that source's place in `returns`, which is empty for a massless block.
struct Pairs<'a> {
    bodies: &'a Bodies,
    partners: &'a Partners,
    k: f64,
}

impl Pairs<'_> {
    #[inline(always)]
    fn depth<L: Lanes<Scalar = f64>, T: Targets<L>>(
        &self,
        targets: &T,
        block: usize,
        returns: &mut [L],
    ) -> L {
        let (here, gm) = (targets.block(block), &**self.bodies.gm());
        let (counts, most) = self.partners.counts::<L, T>(self.bodies, block);
        let (own_gm, mut depth) = (T::load(gm, block), L::of(0.0));
        for (place, &b) in self.partners.sources()[..most].iter().enumerate() {
            let inverse = inverse_distance(targets.law(), here.to(&targets.body(b)));
            let inverse = T::keep(inverse, L::of(place as f64), counts);
            depth = inverse.mul_add(L::of(gm[b]), depth);
            if let Some(theirs) = returns.get_mut(place) {
                *theirs = inverse.mul_add(own_gm, *theirs);
            }
        }
        depth
    }

    #[inline(always)]
    fn terms<L: Lanes<Scalar = f64>, T: Targets<L>>(
        &self,
        targets: &T,
        block: usize,
        own: Local<L>,
        locals: &[Local<L>],
        estimates: &[V3<L>],
        returns: &mut [V3<L>],
    ) -> V3<L> {
        let (here, gm) = (targets.block(block), &**self.bodies.gm());
        let (counts, most) = self.partners.counts::<L, T>(self.bodies, block);
        let (own_gm, mut sum) = (L::of(self.k) * T::load(gm, block), V3::zero());
        for (place, &b) in self.partners.sources()[..most].iter().enumerate() {
            let (there, theirs) = (targets.body(b), &locals[b / T::WIDTH]);
            let other = [
                T::spread(&theirs[DEPTH], b),
                T::spread(&theirs[SPEED2], b),
                T::spread(&theirs[COUPLING], b),
            ];
            let d = here.to(&there);
            let inverse = T::keep(
                inverse_distance(targets.law(), d),
                L::of(place as f64),
                counts,
            );
            let (n, va, vb) = (d * inverse, here.velocity, there.velocity);
            let ab = T::spread_vector(&estimates[b / T::WIDTH], b);
            let terms = pair_terms([own, other], [va, vb], ab, n, inverse);
            sum = terms.mul_add(L::of(self.k * gm[b]) * inverse, sum);
            if let Some(theirs) = returns.get_mut(place) {
                // To turn 1 / r round is to turn n round, and it leaves the dot products as they are.
                let back = L::of(0.0) - inverse;
                let terms = pair_terms([other, own], [vb, va], estimates[block], n, back);
                *theirs = terms.mul_add(own_gm * inverse, *theirs);
            }
        }
        sum
    }
}

/// Both sums' terms for `b` acting on `a`, over k GM_b / r.
#[inline(always)]
fn pair_terms<L: Lanes>(
    [here, there]: [Local<L>; 2],
    [va, vb]: [V3<L>; 2],
    ab: V3<L>,
    n: V3<L>,
    inverse: L,
) -> V3<L> {
    let (alpha, beta) = (n.dot(va), n.dot(vb));
    let radial = L::of(1.5) * beta.neg_mul_add(beta, here[SPEED2]) + L::of(2.0) * there[SPEED2]
        - va.dot(vb).mul_add(L::of(4.0), here[DEPTH] + there[DEPTH]);
    let along_n = radial.mul_add(inverse, L::of(0.5) * here[COUPLING] * n.dot(ab));
    let along_va = L::of(3.0) * (beta - alpha) * inverse;
    let along_vb = alpha.mul_add(inverse, L::of(0.0) - along_va);
    let dragged = ab * (L::of(3.5) * here[COUPLING]);
    n.mul_add(along_n, va.mul_add(along_va, vb.mul_add(along_vb, dragged)))
}

/// Solves the equation for a_a, given its right-hand side.
#[inline(always)]
fn over_inertia<L: Lanes>(k: L, own: Local<L>, v: V3<L>, force: V3<L>) -> V3<L> {
    let one = L::of(1.0);
    let across = k.mul_add(
        own[SPEED2].mul_add(L::of(0.5), L::of(3.0) * own[DEPTH]),
        one,
    );
    let along = k.mul_add(own[SPEED2], across);
    v.neg_mul_add(k * v.dot(force) / along, force) * (one / across)
}

#[inline(always)]
fn inverse_distance<L: Lanes>(law: Law<L>, d: V3<L>) -> L {
    law.attraction(d) * law.distance2(d)
}

#[inline(always)]
fn local<L: Lanes>(k: L, depth: L, velocity: V3<L>) -> Local<L> {
    let limit = L::of(VALID_BELOW);
    [depth, velocity.dot(velocity), limit / limit.max(k * depth)]
}

/// 0 for a fixed body, and 1 for a free one.
#[inline(always)]
fn free<L: Lanes<Scalar = f64>, T: Targets<L>>(bodies: &Bodies, block: usize) -> L {
    if bodies.fixed().is_empty() {
        return L::of(1.0);
    }
    T::each(bodies, block, |body| f64::from(!bodies.is_fixed(body)))
}

/// Room for `len` values in `column`, which grows if it must.
#[inline(always)]
fn room<T: Pod>(column: &mut Column, len: usize) -> &mut [T] {
    let scalars = len * size_of::<T>() / size_of::<f64>();
    if column.len() < scalars {
        *column = Column::zeros(scalars);
    }
    bytemuck::cast_slice_mut(&mut column[..scalars])
}

#[cold]
fn note_strongest(most: &mut Option<(f64, usize)>, strengths: &[f64], block: usize, width: usize) {
    for (lane, &strength) in strengths.iter().enumerate() {
        if most.is_none_or(|(known, _)| strength > known) {
            *most = Some((strength, block * width + lane % width));
        }
    }
}
