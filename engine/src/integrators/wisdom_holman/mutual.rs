//! The pull of a swarm that has mass, on itself and on everything else.
//!
//! The world's solver sums it, with the masses of the planets and of whatever is with them left
//! out, and every body takes it as a kick at each step of the map. About the star these are not
//! canonical variables: to first order in the swarm's mass the map is still symplectic, and beyond
//! that it is only symmetric in time.

use glam::DVec3;

use super::cast::Cast;
use super::corrector;
use super::roster::{LOOSE, Roster};
use crate::Vectors;
use crate::columns::{OUTSIDE_SLOTS, State};
use crate::gravity::Field;
use crate::gravity::law::Law;
use crate::integrators::not_finite;
use crate::lanes::V3;
use crate::system::{Halt, System};

#[derive(Clone)]
pub(super) struct Mutual {
    /// At the last kick: the star's acceleration, and every other body's less the star's.
    pull: Vectors,
}

impl Mutual {
    pub fn new(bodies: usize) -> Self {
        Self {
            pull: State::zeros(bodies).position,
        }
    }

    /// Sums the pull at `state`, which it leaves as it was, but for the part that `gauss` sums.
    pub fn evaluate(
        &mut self,
        cast: &Cast,
        system: &mut System,
        state: &mut State,
        held: &Roster,
    ) -> Result<(), Halt> {
        let mut gm = system.bodies.gm().clone();
        for body in held
            .loose()
            .chain(cast.planets.iter().copied())
            .chain([cast.star])
        {
            gm[body] = 0.0;
        }
        let (star, mut pull) = (
            state.position.get(cast.star),
            State::zeros(cast.count).position,
        );
        state.position.set(cast.star, DVec3::ZERO);
        let field = Field {
            count: cast.count,
            sources: cast.gm.len(),
            position: &state.position,
            gm: &gm,
            softening: system.physics.softening,
            backend: cast.backend,
            interrupt: &system.interrupt,
        };
        let summed = system.solver.accelerate(&field, &mut pull);
        state.position.set(cast.star, star);
        summed?;
        if !pull.flat::<f64>().iter().sum::<f64>().is_finite() {
            return Err(not_finite(cast.count, &[&pull]));
        }

        let recoil = pull.get(cast.star);
        if cast.anchored {
            let force = recoil * system.bodies.masses()[cast.star];
            pull.set(cast.star, DVec3::ZERO);
            pull.set(cast.count, force);
            pull.set(cast.count + 1, star.cross(force));
        } else {
            (0..cast.count)
                .filter(|&body| body != cast.star)
                .for_each(|body| pull.add(body, -recoil));
        }
        for band in held.members() {
            for &source in band.iter().filter(|&&source| gm[source] > 0.0) {
                for &body in &band {
                    pull.add(body, pull_of(cast, state, source, body) * -gm[source]);
                }
            }
        }
        self.pull = pull;
        Ok(())
    }

    /// Adds the pull to the positions and the velocities, times these factors.
    pub fn apply(&self, state: &mut State, factors: [f64; 2]) {
        for (vectors, factor) in [&mut state.position, &mut state.velocity]
            .into_iter()
            .zip(factors)
        {
            for (value, pull) in vectors
                .flat_mut::<f64>()
                .iter_mut()
                .zip(self.pull.flat::<f64>())
            {
                *value += factor * pull;
            }
        }
    }

    /// Makes the outside slots read zero at the end of a step `h`, since the world has booked them.
    pub fn empty_slots(&self, state: &mut State, first: usize, h: f64) {
        let [_, impulse] = corrector::steady(h, 1.0);
        for slot in first..first + OUTSIDE_SLOTS {
            state.velocity.set(slot, -impulse * self.pull.get(slot));
        }
    }

    /// Those that are with `gauss`, before or after, begin to feel sources through kicks in place
    /// of `gauss`, or the other way round, as the roster changes.
    pub fn change(
        &mut self,
        cast: &Cast,
        state: &mut State,
        h: f64,
        [old, new]: [&Roster; 2],
        all: &[usize],
    ) {
        let everyone = [all, &cast.planets, &[cast.star]].concat();
        let (members, mut changes) = ([old.members(), new.members()], Vec::new());
        for &source in all.iter().take_while(|&&source| source < cast.gm.len()) {
            let bands = [old, new].map(|roster| roster.band_of(source));
            let company = [0, 1].map(|k| members[k][bands[k].unwrap_or(LOOSE)].as_slice());
            let felt = match bands.map(|band| band == Some(LOOSE)) {
                [true, true] => continue,
                [false, false] => company,
                _ => [&everyone, &[][..]],
            };
            for &body in felt.into_iter().flatten() {
                let sign = f64::from(old.joins(source, body)) - f64::from(new.joins(source, body));
                if sign != 0.0 {
                    changes.push((
                        body,
                        pull_of(cast, state, source, body) * (sign * cast.gm[source]),
                    ));
                }
            }
        }
        let [shift, impulse] = corrector::steady(h, 0.0);
        for (body, pull) in changes {
            self.pull.add(body, pull);
            state.position.add(body, -shift * pull);
            state.velocity.add(body, -impulse * pull);
        }
    }

    pub fn memory(&mut self) -> &mut [f64] {
        self.pull.flat_mut()
    }
}

/// For each unit of GM, the pull of `source` on the star, or on another body less that on the star.
fn pull_of(cast: &Cast, state: &State, source: usize, body: usize) -> DVec3 {
    let (law, place) = (Law::<f64>::new(cast.softening), state.position.get(source));
    let pull_at = |x: DVec3| (place - x) * law.attraction(V3::of(place - x));
    let recoil = pull_at(DVec3::ZERO) * f64::from(!cast.anchored);
    match body == cast.star {
        true => recoil,
        false => pull_at(state.position.get(body)) - recoil,
    }
}
