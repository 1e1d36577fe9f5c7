//! The star and its planets under the symplectic map of Wisdom and Holman (1991).
//!
//! Each planet is a *link*, in Jacobi coordinates: its motion about the barycentre of the star and
//! the links inside it. Links drift along their conics, and are kicked by what those leave out. A
//! lane is a link, and both changes of coordinates are sums over the links of a column of weights
//! times that link spread over the lanes.

use std::slice::from_mut;

use glam::DVec3;

use super::Motion;
use super::cast::Cast;
use super::corrector::Stage;
use super::drift::drift;
use super::encounter::{LOOK_AHEAD, PLANET_TURN, Pericentre, hill_reach};
use crate::columns::State;
use crate::gravity::law::Law;
use crate::lanes::{Isa, Kernel, Lanes, V3};
use crate::orbit::Elements;
use crate::{Bodies, Column, Vectors};

const WIDTH: usize = 8;
/// Two orbits this share of their size apart, and some Hill radii, have no close encounters.
const CLEAR_GAP: f64 = 0.08;
/// The conics change slowly, and are looked at again after this many steps.
const MOST_CALM: f64 = 64.0;

/// What changes with time.
#[derive(Clone, Default)]
pub(super) struct Jacobi {
    position: Vectors,
    velocity: Vectors,
    /// The barycentre's position and velocity, and the angular momentum that fixed poles took up.
    whole: [DVec3; 3],
}

#[derive(Clone, Default)]
pub(super) struct Chain {
    /// The body of each link, from the inside out.
    order: Vec<usize>,
    /// Each link's own GM, and that plus the star's and the inner links'.
    gm: Column,
    enclosed: Column,
    radius: Vec<f64>,
    /// [`hill_reach`].
    hill: Vec<f64>,
    kilograms_per_gm: f64,
    /// For each block and each link, the link's share in the block's places about the star,
    to_star: Column,
    /// and that of its acceleration in the block's Jacobi accelerations.
    to_jacobi: Column,
    /// The map's variables, just after a kick.
    now: Jacobi,
    scratch: [Vectors; 2],
}

/// The distances from the star between which a link and its half of a gap stay, and where it is.
struct Ring {
    near: f64,
    far: f64,
    room: f64,
    /// Its Hill radii, at the most.
    hill: f64,
    position: DVec3,
    stride: f64,
}

impl Jacobi {
    fn link(&self, link: usize) -> Motion {
        Motion {
            position: self.position.get(link),
            velocity: self.velocity.get(link),
        }
    }

    fn set_link(&mut self, link: usize, motion: Motion) {
        self.position.set(link, motion.position);
        self.velocity.set(link, motion.velocity);
    }
}

impl Chain {
    /// A chain whose variables are still to be set.
    pub fn new(cast: &Cast, bodies: &Bodies) -> Self {
        let zeros = Vectors::zeros(cast.planets.len());
        let mut chain = Self {
            now: Jacobi {
                position: zeros.clone(),
                velocity: zeros.clone(),
                whole: Default::default(),
            },
            scratch: [zeros.clone(), zeros],
            ..Self::default()
        };
        chain.arrange(cast, bodies, cast.planets.clone());
        chain
    }

    /// Works out the weights for the planets in this `order`.
    pub fn arrange(&mut self, cast: &Cast, bodies: &Bodies, order: Vec<usize>) {
        let (links, padded) = (order.len(), order.len().next_multiple_of(WIDTH));
        let (mut gm, mut enclosed) = (Column::zeros(padded), Column::zeros(padded));
        let mut inner = vec![cast.star_gm; padded + 1];
        for link in 0..padded {
            gm[link] = order.get(link).map_or(0.0, |&body| cast.gm[body]);
            enclosed[link] = inner[link] + gm[link];
            inner[link + 1] = enclosed[link];
        }
        let weights = |weight: &dyn Fn(usize, usize) -> f64| {
            let mut column = Column::zeros(links * padded);
            for lane in 0..padded {
                for link in 0..links {
                    column[(lane / WIDTH * links + link) * WIDTH + lane % WIDTH] =
                        weight(lane, link);
                }
            }
            column
        };
        self.to_star = weights(&|lane, link| f64::from(link < lane) * gm[link] / enclosed[link]);
        // The star's acceleration is minus the planets', so the sum runs over the outer links.
        self.to_jacobi = weights(&|lane, link| f64::from(link >= lane) * gm[link] / inner[lane]);
        self.radius = order.iter().map(|&body| bodies.radii()[body]).collect();
        self.hill = order
            .iter()
            .map(|&body| hill_reach(cast.gm[body] / cast.star_gm))
            .collect();
        self.kilograms_per_gm = bodies.masses()[cast.star] / cast.star_gm;
        (self.order, self.gm, self.enclosed) = (order, gm, enclosed);
    }

    pub fn order(&self) -> &[usize] {
        &self.order
    }

    pub fn now(&self) -> &Jacobi {
        &self.now
    }

    /// Sets the order and the variables from the motions about the star in `state`. Idle lanes are
    /// `parked`.
    pub fn fold(&mut self, cast: &Cast, bodies: &Bodies, state: &State, parked: Motion) {
        let binding = |&body: &usize| {
            let Motion { position, velocity } = Motion::of(state, body);
            2.0 * cast.star_gm / position.length() - velocity.length_squared()
        };
        let mut order = cast.planets.clone();
        order.sort_by(|a, b| binding(b).total_cmp(&binding(a)));
        self.arrange(cast, bodies, order);
        let mut centre = Motion::default();
        for link in 0..self.gm.len() {
            let about_centre = |&body| Motion::of(state, body) - centre;
            let motion = self.order.get(link).map_or(parked, about_centre);
            self.now.set_link(link, motion);
            centre = centre + motion * (self.gm[link] / self.enclosed[link]);
        }
        let whole = Motion::of(state, cast.star) + centre;
        self.now.whole = [
            whole.position,
            whole.velocity,
            state.velocity.get(cast.count + 1),
        ];
    }

    /// The other way: from these `links` into `state`.
    pub fn unfold(&self, cast: &Cast, links: &Jacobi, state: &mut State) {
        let mut centre = Motion::default();
        for (link, &body) in self.order.iter().enumerate() {
            (links.link(link) + centre).store(state, body);
            centre = centre + links.link(link) * (self.gm[link] / self.enclosed[link]);
        }
        let [position, velocity, spin] = links.whole;
        (Motion { position, velocity } - centre).store(state, cast.star);
        state.velocity.set(cast.count + 1, spin);
    }

    /// The barycentre's motion, and the conics that a body's path is the weighted sum of, each
    /// with its GM. Any body that is no link is taken for the star.
    pub fn conics(&self, body: usize) -> (Motion, impl Iterator<Item = (f64, f64, Motion)>) {
        let own = self.order.iter().position(|&other| other == body);
        let conics = (own.unwrap_or(0)..self.order.len()).map(move |link| {
            let weight = f64::from(own == Some(link)) - self.gm[link] / self.enclosed[link];
            (weight, self.enclosed[link], self.now.link(link))
        });
        (
            Motion {
                position: self.now.whole[0],
                velocity: self.now.whole[1],
            },
            conics,
        )
    }

    /// Takes the variables through `stages`.
    #[inline]
    pub fn advance(&mut self, cast: &Cast, stages: &[Stage]) {
        cast.backend.run(Advance {
            chain: self,
            cast,
            stages,
        });
    }

    /// The same, on a copy.
    pub fn after(&mut self, cast: &Cast, stages: &[Stage]) -> Jacobi {
        let before = self.now.clone();
        self.advance(cast, stages);
        std::mem::replace(&mut self.now, before)
    }

    /// For how many steps `h` no link can have a close pass, with another or with the star: their
    /// conics keep clear of each other all the way round, or they are too far apart for now.
    pub fn calm_steps(&self, cast: &Cast, h: f64) -> f64 {
        let mut calm = MOST_CALM;
        let star = Pericentre::new(h, cast.star_gm, cast.star_radius + cast.widest, PLANET_TURN);
        let mut rings = Vec::<Ring>::with_capacity(self.order.len());
        for link in 0..self.order.len() {
            let (
                gm,
                Motion {
                    position: x,
                    velocity: v,
                },
            ) = (self.enclosed[link], self.now.link(link));
            let (r, (near, e)) = (x.length(), Elements::pericentre(gm, x, v));
            let inverse_a = 2.0 / r - v.length_squared() / gm;
            let far = (1.0 + e) / inverse_a.max(0.0);
            // Its greatest travel in a step, while it comes no nearer than half way to the star.
            let stride = h.abs() * (gm * (2.0 / near.max(0.5 * r) - inverse_a)).sqrt();
            let deep = f64::from(near < 1.05 * star.deep);
            if inverse_a.is_nan() || star.at(0.95 * near.max(0.5 * r), stride * stride, deep) > 0.0
            {
                return 0.0;
            }
            if near < 0.5 * r {
                calm = calm.min(0.5 * r / stride - LOOK_AHEAD);
            }
            let margin = 0.5 * CLEAR_GAP;
            let ring = Ring {
                near: near * (1.0 - margin) - self.radius[link],
                far: far * (1.0 + margin) + self.radius[link],
                room: r * margin + self.radius[link],
                hill: self.hill[link] * far.min(2.0 * r),
                position: x,
                stride,
            };
            for other in &rings {
                let hill = ring.hill.max(other.hill);
                if other.far + hill >= ring.near && ring.far + hill >= other.near {
                    let gap = x.distance(other.position) - ring.room - other.room - hill;
                    calm = calm.min(gap / (stride + other.stride) - LOOK_AHEAD);
                }
            }
            rings.push(ring);
        }
        calm.floor().max(0.0)
    }

    pub fn memory(&mut self) -> [&mut [f64]; 3] {
        let Jacobi {
            position,
            velocity,
            whole,
        } = &mut self.now;
        [
            position.flat_mut(),
            velocity.flat_mut(),
            bytemuck::cast_slice_mut(from_mut(whole)),
        ]
    }
}

struct Advance<'a> {
    chain: &'a mut Chain,
    cast: &'a Cast,
    stages: &'a [Stage],
}

impl Kernel for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self {
            chain,
            cast,
            stages,
        } = self;
        let mut time = 0.0;
        for stage in stages {
            chain.drift::<I::F64x8>(stage.time - time);
            if stage.weight != 0.0 {
                chain.kick::<I::F64x8>(cast, stage.weight);
            }
            time = stage.time;
        }
    }
}

impl Chain {
    #[inline(always)]
    fn drift<L: Lanes<Scalar = f64>>(&mut self, time: f64) {
        let Jacobi {
            position,
            velocity,
            whole,
        } = &mut self.now;
        whole[0] += whole[1] * time;
        for (block, &gm) in self.enclosed.lanes::<L>().iter().enumerate() {
            let (mut x, mut v) = (
                V3::at(position.lanes(), block),
                V3::at(velocity.lanes(), block),
            );
            drift(gm, &mut x, &mut v, L::of(time));
            x.store(&mut position.lanes_mut(), block);
            v.store(&mut velocity.lanes_mut(), block);
        }
    }

    #[inline(always)]
    fn kick<L: Lanes<Scalar = f64>>(&mut self, cast: &Cast, weight: f64) {
        let (links, law) = (self.order.len(), Law::<L>::new(cast.softening));
        let (blocks, gm) = (links.div_ceil(WIDTH), &self.gm[..links]);
        let [places, pulls] = &mut self.scratch;
        for block in 0..blocks {
            combine::<L>(&self.now.position, &self.to_star, links, block)
                .store(&mut places.lanes_mut(), block);
        }

        let [x, y, z] = places.axes();
        let sources = [&x[..links], &y[..links], &z[..links]];
        for block in 0..blocks {
            let here = V3::<L>::at(places.lanes(), block);
            let mut sum = here * (law.attraction(here) * L::of(-cast.star_gm));
            for (link, &gm) in gm.iter().enumerate() {
                let d = V3::splat_at(sources, link) - here;
                sum = (d * L::of(gm)).mul_add(law.quick_attraction(d), sum);
            }
            sum.store(&mut pulls.lanes_mut(), block);
        }
        if !cast.bulges.is_empty() {
            self.add_bulges::<L>(cast, weight);
        }

        for (block, &gm) in self.enclosed.lanes::<L>().iter().enumerate() {
            let x = V3::<L>::at(self.now.position.lanes(), block);
            let v = V3::at(self.now.velocity.lanes(), block);
            let total = combine(&self.scratch[1], &self.to_jacobi, links, block);
            let mut rest = x.mul_add(gm * x.dot(x).inverse_cube(), total);
            if let Some(term) = cast.relativity_term(gm, x, rest.mul_add(L::of(0.5 * weight), v)) {
                rest += term;
            }
            rest.mul_add(L::of(weight), v)
                .store(&mut self.now.velocity.lanes_mut(), block);
        }
    }

    /// Adds the J2 terms to the pulls. Their reaction on the star follows from the momentum.
    #[inline(always)]
    fn add_bulges<L: Lanes<Scalar = f64>>(&mut self, cast: &Cast, weight: f64) {
        let (law, [places, pulls]) = (Law::<L>::new(cast.softening), &mut self.scratch);
        for bulge in &cast.bulges {
            let own = self.order.iter().position(|&body| body == bulge.body);
            let centre = own.map_or(DVec3::ZERO, |link| places.get(link));
            let own_gm = own.map_or(cast.star_gm, |link| self.gm[link]);
            let (mut reaction, mut lever) = (V3::zero(), V3::zero());
            for (block, &gm) in self.gm.lanes::<L>().iter().enumerate() {
                let d = V3::at(places.lanes(), block) - V3::of(centre);
                let (per_gm, to_equator) = bulge.pull(law, d);
                let (zero, d2) = (L::of(0.0), d.dot(d));
                let per_gm = per_gm.where_less(zero, d2);
                (per_gm * L::of(own_gm)).add_to(&mut pulls.lanes_mut(), block);
                reaction = per_gm.mul_add(gm, reaction);
                lever = d.mul_add((to_equator * gm).where_less(zero, d2), lever);
            }
            let (mut reaction, mut lever) = (reaction.sum(), lever.sum());
            if let Some(link) = own {
                let (per_gm, to_equator) =
                    bulge.pull(Law::<f64>::new(cast.softening), V3::of(-centre));
                reaction += per_gm.sum() * cast.star_gm;
                lever -= centre * (to_equator * cast.star_gm);
                pulls.add(link, -reaction);
            }
            self.now.whole[2] +=
                lever.cross(bulge.pole) * (own_gm * self.kilograms_per_gm * weight);
        }
    }
}

/// One block of `vectors`, plus each link's vector times its column of `weights`.
#[inline(always)]
fn combine<L: Lanes<Scalar = f64>>(
    vectors: &Vectors,
    weights: &Column,
    links: usize,
    block: usize,
) -> V3<L> {
    let [x, y, z] = vectors.axes();
    let axes = [&x[..links], &y[..links], &z[..links]];
    let weights = &weights.lanes::<L>()[block * links..][..links];
    // Two links at a time halve the wait for each addition's result.
    let (mut sum, (pairs, odd)) = (V3::at(vectors.lanes(), block), weights.as_chunks());
    for (pair, &[first, second]) in pairs.iter().enumerate() {
        let part = V3::splat_at(axes, 2 * pair) * first;
        sum += V3::splat_at(axes, 2 * pair + 1).mul_add(second, part);
    }
    for &weight in odd {
        sum = V3::splat_at(axes, links - 1).mul_add(weight, sum);
    }
    sum
}
