//! The map for the many small bodies, about the star: a lane is a body.
//!
//! Each drifts along its conic about the star, and is kicked by the planets' pulls less the star's
//! own acceleration. For a massless body that is Wisdom and Holman's map with the body as the
//! innermost Jacobi link. The same pass finds the bodies that the map cannot follow next.

use glam::DVec3;
use rayon::prelude::*;

use super::Motion;
use super::cast::Cast;
use super::corrector::{Stage, Stages};
use super::drift::{drift, sample};
use super::encounter::{PLANET_TOLERANCE, Pericentre, Reach};
use crate::columns::State;
use crate::gravity::law::Law;
use crate::lanes::{Isa, Kernel, Lanes, Twice, V3};

/// About 10 microseconds of work for one stage.
const BODIES_PER_TASK: usize = 2048;
/// Bodies times stages. Waking the threads for less takes longer than the work.
const THREADED_FROM: usize = 16_384;

/// A body that pulls on the swarm, with its motion about the star.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub body: usize,
    pub gm: f64,
    pub motion: Motion,
}

/// One stage, with the sources where they are at its kick.
pub(super) struct Kick {
    stage: Stage,
    sources: Vec<Source>,
    /// For each of the cast's bulges, its place and GM.
    bulges: Vec<(DVec3, f64)>,
    /// The star's acceleration.
    recoil: DVec3,
}

impl Kick {
    pub fn new(cast: &Cast, stage: Stage, sources: Vec<Source>) -> Self {
        let law = Law::<f64>::new(cast.softening);
        let pull = |source: &Source| {
            let x = source.motion.position;
            x * (source.gm * law.attraction(V3::of(x)))
        };
        let mut recoil: DVec3 = sources.iter().map(pull).sum();
        let mut bulges = Vec::with_capacity(cast.bulges.len());
        for bulge in &cast.bulges {
            let per_gm = |d: DVec3| bulge.pull(law, V3::of(d)).0.sum();
            if let Some(own) = sources.iter().find(|source| source.body == bulge.body) {
                recoil += per_gm(-own.motion.position) * own.gm;
                bulges.push((own.motion.position, own.gm));
            } else {
                recoil -= sources
                    .iter()
                    .map(|s| per_gm(s.motion.position) * s.gm)
                    .sum::<DVec3>();
                bulges.push((DVec3::ZERO, cast.star_gm));
            }
        }
        Self {
            stage,
            sources,
            bulges,
            recoil: recoil * f64::from(!cast.anchored),
        }
    }

    /// The corrector's kicks. They are so small that the sources may follow their conics.
    pub fn along_conics(cast: &Cast, stages: Stages, sources: &[Source]) -> Vec<Self> {
        let times = std::array::from_fn(|k| stages.get(k).map_or(0.0, |stage| stage.time));
        let conic =
            |source: &Source| sample(cast.backend, cast.star_gm + source.gm, source.motion, times);
        let paths: Vec<[Motion; 8]> = sources.iter().map(conic).collect();
        let kick = |(k, &stage): (usize, &Stage)| {
            let moved = sources.iter().zip(&paths).map(|(source, path)| Source {
                motion: path[k],
                ..*source
            });
            Self::new(cast, stage, moved.collect())
        };
        stages.iter().enumerate().map(kick).collect()
    }
}

/// The neighbourhoods that the swarm is kept out of.
pub(super) struct Watch {
    star: Pericentre,
    /// For each planet: itself, its reach, and the screen of that with its own speed put in.
    planets: Vec<(Source, Reach, [f64; 2])>,
}

impl Watch {
    /// `radius` gives a planet's. `whole` and `turn` are for [`Pericentre::new`].
    pub fn new(
        cast: &Cast,
        [h, whole]: [f64; 2],
        planets: &[Source],
        radius: &[f64],
        turn: f64,
    ) -> Self {
        let watch = |planet: &Source| {
            let (r, touch) = (
                planet.motion.position.length(),
                radius[planet.body] + cast.widest,
            );
            let reach = Reach::new(h, cast.star_gm, planet.gm, r, touch, PLANET_TOLERANCE);
            let [still, moving] = reach.screen();
            (
                *planet,
                reach,
                [
                    still + moving * planet.motion.velocity.length_squared(),
                    moving,
                ],
            )
        };
        let star = Pericentre::new(whole, cast.star_gm, cast.star_radius + cast.widest, turn);
        Self {
            star,
            planets: planets.iter().map(watch).collect(),
        }
    }

    /// The greatest hurry of any pass that the map cannot follow, or zero. A `body` that is a
    /// planet does not pass itself.
    #[inline(always)]
    pub fn hurry<L: Lanes>(&self, x: V3<L>, v: V3<L>, body: Option<usize>) -> L {
        let (r2, v2, one) = (x.dot(x), v.dot(v), L::of(1.0));
        // What is no longer finite is picked too, and `gauss` then names it.
        let mut worst = one - one.where_less(r2 + v2, L::of(f64::INFINITY));
        worst = worst.max(self.star.hurry(x, v));
        for (planet, reach, [still, moving]) in &self.planets {
            let d = x - V3::of(planet.motion.position);
            if body != Some(planet.body)
                && d.dot(d).any_less(v2.mul_add(L::of(*moving), L::of(*still)))
            {
                worst = worst.max(reach.hurry(d, v - V3::of(planet.motion.velocity)));
            }
        }
        worst
    }
}

/// A harmless orbit, for lanes that hold no body of the map: a nanoradian in a step `h`.
pub(super) fn parked(cast: &Cast, h: f64) -> Motion {
    let r = (1e6 * (cast.star_gm * h * h).cbrt()).clamp(1e-40, 1e90);
    Motion {
        position: DVec3::X * r,
        velocity: DVec3::Y * (cast.star_gm / r).sqrt(),
    }
}

/// Takes the first `count` bodies of a state through `kicks`.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    cast: &'a Cast,
    kicks: &'a [Kick],
    watch: Option<&'a Watch>,
    parked: Motion,
}

impl<'a> Pass<'a> {
    pub fn new(cast: &'a Cast, h: f64, kicks: &'a [Kick], watch: Option<&'a Watch>) -> Self {
        Self {
            cast,
            kicks,
            watch,
            parked: parked(cast, h),
        }
    }

    /// Leaves out the bodies that are `aside`. Returns those that the watch picks at the end, rising.
    pub fn run(self, state: &mut State, count: usize, aside: &[usize]) -> Vec<usize> {
        let kept: Vec<Motion> = aside.iter().map(|&body| Motion::of(state, body)).collect();
        aside
            .iter()
            .for_each(|&body| self.parked.store(state, body));

        let ([x, y, z], [vx, vy, vz]) = (state.position.axes_mut(), state.velocity.axes_mut());
        let mut columns =
            [x, y, z, vx, vy, vz].map(|axis| axis[..count].chunks_mut(BODIES_PER_TASK));
        let tasks = (0..count).step_by(BODIES_PER_TASK).map(|first| Task {
            pass: self,
            first,
            columns: columns
                .each_mut()
                .map(|chunks| chunks.next().unwrap_or_default()),
        });
        let backend = self.cast.backend;
        let mut picked: Vec<usize> =
            if count * self.kicks.len() >= THREADED_FROM && rayon::current_num_threads() > 1 {
                let tasks: Vec<_> = tasks.collect();
                tasks
                    .into_par_iter()
                    .flat_map_iter(|task| backend.run(task))
                    .collect()
            } else {
                tasks.flat_map(|task| backend.run(task)).collect()
            };

        aside
            .iter()
            .zip(kept)
            .for_each(|(&body, motion)| motion.store(state, body));
        picked.retain(|body| aside.binary_search(body).is_err());
        picked
    }

    /// Takes only `bodies`.
    pub fn run_on(self, state: &mut State, bodies: &[usize]) {
        let mut few = State::zeros(bodies.len());
        for (place, &body) in bodies.iter().enumerate() {
            Motion::of(state, body).store(&mut few, place);
        }
        self.run(&mut few, bodies.len(), &[]);
        for (place, &body) in bodies.iter().enumerate() {
            Motion::of(&few, place).store(state, body);
        }
    }

    #[inline(always)]
    fn follow<L: Lanes<Scalar = f64>>(&self, x: &mut V3<L>, v: &mut V3<L>) {
        let (cast, mut time) = (self.cast, 0.0);
        let (gm, law) = (L::of(cast.star_gm), Law::<L>::new(cast.softening));
        for Kick {
            stage,
            sources,
            bulges,
            recoil,
        } in self.kicks
        {
            drift(gm, x, v, L::of(stage.time - time));
            time = stage.time;
            if stage.weight == 0.0 {
                continue;
            }
            let mut sum = V3::of(-*recoil);
            for source in sources {
                let d = V3::of(source.motion.position) - *x;
                sum = d.mul_add(law.quick_attraction(d) * L::of(source.gm), sum);
            }
            for (bulge, &(centre, gm)) in cast.bulges.iter().zip(bulges) {
                sum = bulge
                    .pull(law, *x - V3::of(centre))
                    .0
                    .mul_add(L::of(gm), sum);
            }
            if let Some(term) = cast.softening_term(*x) {
                sum += term;
            }
            if let Some(term) =
                cast.relativity_term(gm, *x, sum.mul_add(L::of(0.5 * stage.weight), *v))
            {
                sum += term;
            }
            *v = sum.mul_add(L::of(stage.weight), *v);
        }
    }
}

struct Task<'a> {
    pass: Pass<'a>,
    first: usize,
    columns: [&'a mut [f64]; 6],
}

impl Kernel for Task<'_> {
    type Output = Vec<usize>;

    /// A drift is one long chain of results, so two registers go through it side by side.
    #[inline(always)]
    fn run<I: Isa>(self) -> Vec<usize> {
        self.each_block::<Twice<I::F64x8>>()
    }
}

impl Task<'_> {
    #[inline(always)]
    fn each_block<L: Lanes<Scalar = f64>>(self) -> Vec<usize> {
        let Self {
            pass,
            first,
            mut columns,
        } = self;
        let (count, mut picked) = (columns[0].len(), Vec::new());
        for start in (0..count).step_by(L::WIDTH) {
            let used = L::WIDTH.min(count - start);
            let mut block: [L; 6] = bytemuck::cast([
                V3::<L>::of(pass.parked.position),
                V3::of(pass.parked.velocity),
            ]);
            for (lanes, column) in block.iter_mut().zip(&columns) {
                *lanes = lanes.load_first(&column[start..start + used]);
            }
            let [mut x, mut v]: [V3<L>; 2] = bytemuck::cast(block);
            pass.follow(&mut x, &mut v);
            block = bytemuck::cast([x, v]);
            for (lanes, column) in block.iter().zip(&mut columns) {
                lanes.store_first(&mut column[start..start + used]);
            }

            if let Some(watch) = pass.watch {
                let hurry = watch.hurry(x, v, None);
                if L::of(0.0).any_less(hurry) {
                    note(hurry.scalars(), first + start, used, &mut picked);
                }
            }
        }
        picked
    }
}

#[cold]
fn note(hurry: &[f64], first: usize, used: usize, picked: &mut Vec<usize>) {
    picked.extend(
        (0..used)
            .filter(|&lane| hurry[lane] > 0.0)
            .map(|lane| first + lane),
    );
}
