//! `wisdom-holman`: bodies that circle one star follow exact conics between small kicks, so a step
//! can be a twentieth of an orbit. What the map cannot follow is handed to `gauss`.
//!
//! The planets are a Jacobi `chain`, and the many small bodies a `swarm` about the star. Before
//! each step, whatever is about to have a close pass (`encounter`) is given its true state
//! (`corrector`) and joins a `party`, as in TRACE (Lu, Hernandez and Rein 2024); it returns to the
//! map the same way. If that is a planet, all the planets go.
//!
//! Only the start of the map's step is kept. The world sees the step in *pieces*, which end
//! wherever a step of a party does, so that every path through a piece is one polynomial.

mod agenda;
mod cast;
mod chain;
mod corrector;
mod drift;
mod encounter;
mod mutual;
mod party;
mod passes;
mod recoil;
mod roster;
mod swarm;
mod turn;

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::{Chord, Curve, Hit, Integrator, Union, gauss};
use crate::IntegratorKind;
use crate::columns::State;
use crate::system::{Halt, System};
use agenda::Agenda;
use cast::Cast;
pub(crate) use cast::star_and_planets;
use chain::Chain;
use corrector::Stage;
use mutual::Mutual;
use party::Party;
use passes::Passes;
use roster::Roster;
use swarm::{Kick, Pass};

/// After this many pieces of one step for each party the map starts afresh, since resuming takes
/// them all again.
const MOST_PIECES: f64 = 100_000.0;
/// In [`WisdomHolman::roles`], a body that is with `gauss`, less its band. A link has its place
/// in the chain.
const HELD: f64 = -1.0;

#[derive(Clone)]
pub(super) struct WisdomHolman {
    cast: Cast,
    /// The step, unless the star's `recoil` asks for a shorter one.
    step: f64,
    /// Whether the planets stay with `gauss` all the time.
    exact_planets: bool,
    at: Place,
    /// At the start of the step: the star's motion, and every other body's about the star. It is
    /// the map's for the swarm, and the true one for those in a party.
    state: State,
    chain: Chain,
    held: Roster,
    mutual: Option<Mutual>,
    passes: Passes,
    /// The planets' own comes first, if they have one.
    parties: Vec<Party>,
    agenda: Agenda,
    /// `held` and the chain's order as numbers, while they are saved or have just been loaded.
    roles: Vec<f64>,
}

/// Where the integrator stands, in numbers that can be saved with the rest.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Place {
    /// The signed step of the map; zero before the first.
    h: f64,
    /// The seconds into it at which the last piece began and ended, and how many there have been.
    from: f64,
    to: f64,
    pieces: f64,
    /// 1 while the planets are in the chain.
    chained: f64,
    /// For how many more steps they are known to have no close pass.
    calm: f64,
}

/// A position and a velocity.
#[derive(Clone, Copy, Default)]
struct Motion {
    position: DVec3,
    velocity: DVec3,
}

impl WisdomHolman {
    /// There is at least one source, and no fixed body but perhaps the heaviest.
    pub fn new(system: &System, step: f64) -> Self {
        let cast = Cast::new(system);
        let chosen = system.physics.integrator == IntegratorKind::Auto;
        Self {
            step,
            // Beside a swarm they cost next to nothing, so `auto` keeps their last digits.
            exact_planets: chosen || cast.anchored || cast.heavy_swarm,
            at: Place::default(),
            state: State::zeros(cast.count),
            chain: Chain::new(&cast, &system.bodies),
            held: Roster::default(),
            mutual: cast.heavy_swarm.then(|| Mutual::new(cast.count)),
            passes: Passes::default(),
            parties: Vec::new(),
            agenda: Agenda::default(),
            roles: Vec::new(),
            cast,
        }
    }

    fn is_chained(&self) -> bool {
        self.at.chained != 0.0
    }

    /// Goes on from `self.state`, which holds the bodies' true, inertial motions.
    fn forget(&mut self) {
        let star = Motion::of(&self.state, self.cast.star);
        shift_all(&mut self.state, &self.cast, star * -1.0);
        self.at = Place::default();
    }

    /// The signed step to take `time` after the start of the present one.
    fn step_after(&self, direction: f64, time: f64) -> f64 {
        match self.cast.has_swarm() {
            true => recoil::step(&self.cast, &self.sources(), direction * self.step, time),
            false => direction * self.step,
        }
    }

    fn has_ended(&self) -> bool {
        self.at.h != 0.0 && self.at.to == self.at.h.abs()
    }

    fn is_overlong(&self) -> bool {
        self.at.pieces >= MOST_PIECES * self.parties.len().max(1) as f64
    }

    fn must_start_afresh(&self) -> bool {
        let h = self.at.h;
        self.is_overlong() || (self.has_ended() && self.step_after(h.signum(), h) != h)
    }

    #[inline(never)]
    fn next_piece(&mut self, system: &mut System, direction: f64) -> Result<f64, Halt> {
        if self.must_start_afresh() {
            let mut state = self.state.clone();
            self.read(system, 1.0, &mut state);
            self.state = state;
            self.forget();
        }
        if self.at.h == 0.0 {
            self.begin(system, direction)?;
        } else if self.has_ended() {
            self.turn(system)?;
        }
        self.at.from = self.at.to;
        let end = self.pass_parties(system)?;
        self.at.to = end;
        self.at.pieces += 1.0;
        Ok(direction * (end - self.at.from))
    }

    /// Takes them into the piece that begins, and returns where it ends.
    fn pass_parties(&mut self, system: &System) -> Result<f64, Halt> {
        let moment = [self.at.from, self.at.h];
        (self.agenda).pass(&mut self.parties, system, self.cast.star, moment)
    }

    /// A path through the whole step of the map: uniform motion, plus a weighted sum of conics.
    fn conic_curve(
        &self,
        mut start: Motion,
        conics: impl Iterator<Item = (f64, f64, Motion)>,
    ) -> Curve {
        let (h, mut pulls) = (self.at.h, [DVec3::ZERO; _]);
        for (weight, gm, motion) in conics {
            let path = drift::sample(
                self.cast.backend,
                gm,
                motion,
                gauss::nodes().map(|node| node * h),
            );
            for (pull, Motion { position: x, .. }) in pulls.iter_mut().zip(path) {
                *pull -= x * (weight * gm / x.length().powi(3));
            }
            start = start + motion * weight;
        }
        let whole = gauss::curve(start.position, start.velocity, h, pulls);
        whole.part(self.at.from / h.abs(), self.at.to / h.abs())
    }
}

impl Integrator for WisdomHolman {
    fn restart(&mut self, system: &System) {
        self.state.copy_from(&system.bodies.state);
        self.forget();
    }

    fn step(&mut self, system: &mut System, direction: f64, _: f64) -> Result<f64, Halt> {
        system.interrupt.check()?;
        if self.at.calm > 0.0 && !self.cast.has_swarm() {
            let h = self.at.h;
            self.at.calm -= 1.0;
            self.chain
                .advance(&self.cast, &[Stage { time: h, weight: h }]);
            return Ok(h);
        }
        self.next_piece(system, direction)
    }

    fn carry_on(&mut self, system: &mut System, unions: &[Union]) -> Result<bool, Halt> {
        if self.mutual.is_none() || !self.has_ended() || self.must_start_afresh() {
            return Ok(false);
        }
        self.turn_without(system, unions.iter().map(|&([_, gone], _)| gone).collect())
    }

    fn shorten(&mut self, _: &mut System, fraction: f64) -> Result<(), Halt> {
        self.at.to = self.at.from + fraction * (self.at.to - self.at.from);
        self.agenda.hits.clear();
        Ok(())
    }

    fn read(&mut self, _: &mut System, fraction: f64, state: &mut State) {
        let (Place { h, from, to, .. }, star) = (self.at, self.cast.star);
        let time = if fraction == 1.0 {
            to
        } else {
            from + fraction * (to - from)
        };
        state.copy_from(&self.state);
        if h != 0.0 {
            let stages = corrector::to_true(h, time / h.abs());
            if self.cast.has_swarm() {
                let kicks = Kick::along_conics(&self.cast, stages, &self.sources());
                Pass::new(&self.cast, h, &kicks, None).run(state, self.cast.count, &self.aside());
            }
            if self.is_chained() {
                let links = self.chain.after(&self.cast, &stages);
                self.chain.unfold(&self.cast, &links, state);
            }
            for party in &mut self.parties {
                party.read(time, star, state, self.cast.count);
            }
            if let Some(mutual) = &self.mutual {
                mutual.apply(state, corrector::steady(h, time / h.abs()));
            }
        }
        shift_all(state, &self.cast, Motion::of(state, star));
    }

    fn curve(&self, body: usize) -> Curve {
        let piece = [self.at.from, self.at.to];
        let mapped = self.cast.is_in_swarm(body) && self.held.band_of(body).is_none();
        let mut parties = self.parties.iter().take_while(|_| !mapped);
        if let Some(curve) = parties.find_map(|party| party.curve(body, piece)) {
            return curve;
        }
        if self.cast.is_in_swarm(body) {
            let conic = (1.0, self.cast.star_gm, Motion::of(&self.state, body));
            return self.curve(self.cast.star)
                + self.conic_curve(Motion::default(), [conic].into_iter());
        }
        let (centre, conics) = self.chain.conics(body);
        self.conic_curve(centre, conics)
    }

    fn chords(&self, _: &System, first: usize, chords: &mut [Chord]) {
        for (body, chord) in (first..).zip(chords) {
            *chord = self.curve(body).chord();
        }
    }

    fn suspects(&self) -> Option<&[[usize; 2]]> {
        Some(&self.agenda.suspects)
    }

    fn hits(&self) -> &[Hit] {
        &self.agenda.hits
    }

    fn is_at_pause(&self) -> bool {
        self.has_ended() || self.is_overlong()
    }

    fn fork(&self) -> Box<dyn Integrator> {
        Box::new(self.clone())
    }

    fn memory(&mut self) -> Vec<&mut [f64]> {
        self.roles = vec![0.0; self.cast.count];
        for (body, band) in self.held.iter() {
            self.roles[body] = HELD - band as f64;
        }
        for (link, &body) in self.chain.order().iter().enumerate() {
            self.roles[body] = link as f64;
        }
        let State { position, velocity } = &mut self.state;
        let at = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.at));
        let mut memory = vec![
            at,
            &mut self.roles,
            position.flat_mut(),
            velocity.flat_mut(),
        ];
        memory.extend(self.chain.memory());
        memory.extend(self.mutual.as_mut().map(Mutual::memory));
        memory
    }

    /// Its parties go through their pieces again.
    fn wake(&mut self, system: &mut System) {
        if self.at.h == 0.0 {
            return;
        }
        let roles = std::mem::take(&mut self.roles);
        let in_swarm = |&body: &usize| roles[body] <= HELD && self.cast.is_in_swarm(body);
        let band = |body: usize| (body, (HELD - roles[body]) as usize);
        self.held = (0..self.cast.count).filter(in_swarm).map(band).collect();
        let mut order = self.cast.planets.clone();
        order.sort_by(|&a, &b| roles[a].total_cmp(&roles[b]));
        self.chain.arrange(&self.cast, &system.bodies, order);
        self.form_parties(system);
        let interrupt = std::mem::take(&mut system.interrupt);
        // What failed before the save fails again at the next step, and is reported then.
        self.pass_parties(system).ok();
        system.interrupt = interrupt;
    }
}

/// Whether, at this `step`, at most half of those with mass would start with `gauss`, and at most so
/// many in one party with mass, and in all without.
pub(crate) fn starts_calmly(system: &System, step: f64, [heavy, massless]: [usize; 2]) -> bool {
    /// A sample is searched first: in a dense ring the whole search is long, and its answer plain.
    const SAMPLE: usize = 4096;
    let mut map = WisdomHolman::new(system, step);
    map.restart(system);
    let (sources, every) = (system.bodies.sources(), map.cast.count / SAMPLE);
    if map.cast.heavy_swarm && every > 1 {
        let passing = map.passes.find(&map.cast, system, &map.state, step, every);
        if passing.len().saturating_sub(1) * every * every > map.cast.count {
            return false;
        }
    }
    let held = map.first_held(system, step);
    let with_mass = |bodies: &[usize]| bodies.partition_point(|&body| body < sources);
    let mut parties = held.members();
    parties.push(held.loose().collect());
    let all = with_mass(&held.bodies);
    all <= sources / 2
        && parties.iter().all(|party| with_mass(party) <= heavy)
        && held.bodies.len() - all <= massless
}

/// Adds `motion` to that of every body but the star.
fn shift_all(state: &mut State, cast: &Cast, motion: Motion) {
    let star = Motion::of(state, cast.star);
    for (vectors, shift) in [
        (&mut state.position, motion.position),
        (&mut state.velocity, motion.velocity),
    ] {
        for (axis, shift) in vectors.axes_mut().into_iter().zip(shift.to_array()) {
            axis[..cast.count]
                .iter_mut()
                .for_each(|value| *value += shift);
        }
    }
    star.store(state, cast.star);
}

impl Motion {
    fn of(state: &State, body: usize) -> Self {
        Self {
            position: state.position.get(body),
            velocity: state.velocity.get(body),
        }
    }

    fn store(self, state: &mut State, body: usize) {
        state.position.set(body, self.position);
        state.velocity.set(body, self.velocity);
    }
}

impl Add for Motion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            position: self.position + other.position,
            velocity: self.velocity + other.velocity,
        }
    }
}

impl Sub for Motion {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Motion {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            position: self.position * factor,
            velocity: self.velocity * factor,
        }
    }
}
