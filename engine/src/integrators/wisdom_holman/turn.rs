//! Between two steps of the map: the kick, and the handing of bodies to `gauss` and back.

use super::corrector::{self, Stage};
use super::encounter::{PLANET_TURN, SWARM_TURN};
use super::party::Party;
use super::roster::{LOOSE, Roster};
use super::swarm::{Kick, Pass, Source, Watch, parked};
use super::{Motion, Place, WisdomHolman};
use crate::columns::OUTSIDE_SLOTS;
use crate::contacts::FEW_BODIES;
use crate::lanes::V3;
use crate::system::{Halt, System};
use crate::{Collisions, SolverKind};

/// The fewest massless bodies that are worth a party, with its copy of the planets.
const SMALL_PARTY: usize = 8;
/// A party's size times the greatest hurry in it. Each close pass takes some sixty short steps, and
/// so do all who are with it.
const PARTY_HURRY: f64 = 128.0;

impl WisdomHolman {
    /// Starts the first step from the true state.
    pub(super) fn begin(&mut self, system: &mut System, direction: f64) -> Result<(), Halt> {
        if self.cast.heavy_swarm {
            // Those that swing by the star have a say in the step.
            self.held = self
                .picked(system, direction * self.step)
                .into_iter()
                .map(|body| (body, LOOSE))
                .collect();
        }
        let h = self.step_after(direction, 0.0);
        let held = self.first_held(system, h);
        if let Some(mutual) = &mut self.mutual {
            mutual.evaluate(&self.cast, system, &mut self.state, &held)?;
            mutual.apply(
                &mut self.state,
                corrector::steady(h, 0.0).map(|share| -share),
            );
        }
        (self.held, self.at.h) = (held, h);

        if self.cast.has_swarm() {
            let kicks = Kick::along_conics(&self.cast, corrector::to_map(h), &self.sources());
            let aside = self.aside();
            Pass::new(&self.cast, h, &kicks, None).run(&mut self.state, self.cast.count, &aside);
        }
        self.seat_planets(system);
        self.form_parties(system);
        Ok(())
    }

    /// Those of the swarm that cannot start in the map.
    pub(super) fn first_held(&mut self, system: &System, h: f64) -> Roster {
        let picked = self.picked(system, h);
        self.roster(system, h, &picked)
    }

    /// Those of them that start in a close pass of a planet or the star.
    fn picked(&mut self, system: &System, h: f64) -> Vec<usize> {
        self.held = Roster::default();
        let (watch, aside) = (self.watch(system, h, SWARM_TURN), self.aside());
        Pass::new(&self.cast, h, &[], Some(&watch)).run(&mut self.state, self.cast.count, &aside)
    }

    /// Those that are `picked` for the coming step, and those that pass each other in it.
    fn roster(&mut self, system: &System, h: f64, picked: &[usize]) -> Roster {
        let passing = match self.cast.heavy_swarm {
            true => self.passes.find(&self.cast, system, &self.state, h, 1),
            false => Vec::new(),
        };
        let copies = |loose: &[usize]| {
            1 + self.cast.planets.len() + loose.partition_point(|&body| body < self.cast.gm.len())
        };
        // A band's own pulls are taken off the solver's sum again, so that needs all its digits.
        let double = !matches!(
            system.physics.solver,
            SolverKind::DirectF32 | SolverKind::Gpu
        );
        Roster::new(picked, &passing, double.then_some(copies))
    }

    /// Ends a step and starts the next. If it fails, nothing has changed.
    pub(super) fn turn(&mut self, system: &mut System) -> Result<(), Halt> {
        let (h, whole) = (
            self.at.h,
            Stage {
                time: self.at.h,
                weight: self.at.h,
            },
        );
        let before = self.mutual.is_some().then(|| self.state.clone());
        for party in &mut self.parties {
            party.read(h.abs(), self.cast.star, &mut self.state, self.cast.count);
        }
        if self.is_chained() {
            self.chain.advance(&self.cast, &[whole]);
            self.chain
                .unfold(&self.cast, self.chain.now(), &mut self.state);
        }

        if self.cast.has_swarm() {
            let (watch, kicks) = (
                self.watch(system, h, SWARM_TURN),
                [Kick::new(&self.cast, whole, self.sources())],
            );
            let aside = self.aside();
            let picked = Pass::new(&self.cast, h, &kicks, Some(&watch)).run(
                &mut self.state,
                self.cast.count,
                &aside,
            );
            let staying = self.held.bodies.iter().copied();
            let staying = Vec::from_iter(staying.filter(|&body| self.hurry(&watch, body) > 0.0));
            if let (Some(mutual), Some(before)) = (&mut self.mutual, before) {
                if let Err(halt) = mutual.evaluate(&self.cast, system, &mut self.state, &self.held)
                {
                    self.state = before;
                    return Err(halt);
                }
                mutual.apply(&mut self.state, [0.0, h]);
            }
            let held = self.roster(system, h, &union(&picked, &staying));
            self.hand_over(held);
        }
        self.at = Place {
            from: 0.0,
            to: 0.0,
            pieces: 0.0,
            ..self.at
        };
        self.seat_planets(system);
        self.form_parties(system);
        Ok(())
    }

    /// [`Self::turn`] for a swarm with mass, once `system` has lost the bodies that are `gone` by
    /// merges. A fresh start would lose the kick at the end of the step, and with it an order of
    /// accuracy. Returns false if the merges have changed who the planets are.
    pub(super) fn turn_without(
        &mut self,
        system: &mut System,
        mut gone: Vec<usize>,
    ) -> Result<bool, Halt> {
        gone.sort_unstable();
        let moved = |body: usize| gone.binary_search(&body).err().map(|before| body - before);
        let (mut next, h) = (Self::new(system, self.step), self.at.h);
        let planets = self.cast.planets.iter().map(|&planet| moved(planet));
        let alike = moved(self.cast.star) == Some(next.cast.star)
            && planets.eq(next.cast.planets.iter().copied().map(Some));
        let Some(mutual) = (self.mutual.as_ref()).filter(|_| alike && next.cast.heavy_swarm) else {
            return Ok(false);
        };
        (next.state, next.at) = (self.state.clone(), self.at);
        for party in &mut self.parties {
            party.clear_away(self.cast.star);
            party.read(h.abs(), self.cast.star, &mut next.state, self.cast.count);
        }
        mutual.empty_slots(&mut next.state, self.cast.count, h);
        for vectors in [&mut next.state.position, &mut next.state.velocity] {
            vectors.remove(self.cast.count + OUTSIDE_SLOTS, &gone);
        }
        let staying = |(body, band)| Some((moved(body)?, band));
        next.held = self.held.iter().filter_map(staying).collect();
        next.turn(system)?;
        *self = next;
        Ok(true)
    }

    /// Makes `held` those of the swarm that are with `gauss`.
    fn hand_over(&mut self, held: Roster) {
        let (h, old, new) = (self.at.h, &self.held.bodies, &held.bodies);
        let (all, entering, leaving) = (union(new, old), without(new, old), without(old, new));
        self.correct(&entering, || corrector::to_true(h, 0.0));
        if let Some(mutual) = &mut self.mutual {
            mutual.change(&self.cast, &mut self.state, h, [&self.held, &held], &all);
        }
        self.held = held;
        self.correct(&leaving, || corrector::to_map(h));
    }

    fn correct(&mut self, bodies: &[usize], stages: impl Fn() -> corrector::Stages) {
        if !bodies.is_empty() {
            let kicks = Kick::along_conics(&self.cast, stages(), &self.sources());
            Pass::new(&self.cast, self.at.h, &kicks, None).run_on(&mut self.state, bodies);
        }
    }

    /// Puts the planets in the chain if they can be there, and else gives them their true state.
    fn seat_planets(&mut self, system: &System) {
        let h = self.at.h;
        if self.is_chained() && self.at.calm == 0.0 {
            self.at.calm = self.chain.calm_steps(&self.cast, h);
        }
        let chained = self.at.calm > 0.0
            || !self.exact_planets && {
                let watch = self.watch(system, h, PLANET_TURN);
                self.cast
                    .planets
                    .iter()
                    .all(|&planet| self.hurry(&watch, planet) == 0.0)
            };
        self.at.calm = (self.at.calm - 1.0).max(0.0);

        if chained && !self.is_chained() {
            self.chain.fold(
                &self.cast,
                &system.bodies,
                &self.state,
                parked(&self.cast, h),
            );
            self.chain.advance(&self.cast, &corrector::to_map(h));
        } else if self.is_chained() && !(chained && self.held.bodies.is_empty()) {
            let links = self.chain.after(&self.cast, &corrector::to_true(h, 0.0));
            self.chain.unfold(&self.cast, &links, &mut self.state);
        }
        self.at.chained = f64::from(chained);
    }

    /// Starts a party for the planets unless they are in the chain, and those for the massless
    /// and the bands.
    pub(super) fn form_parties(&mut self, system: &System) {
        let mut old = std::mem::take(&mut self.parties).into_iter();
        self.agenda.open(0);
        if self.is_chained() && self.held.bodies.is_empty() {
            return;
        }
        let loose = Vec::from_iter(self.held.loose());
        let (heavy, massless) =
            loose.split_at(loose.partition_point(|&body| body < self.cast.gm.len()));
        let core = union(&union(&[self.cast.star], &self.cast.planets), heavy);
        let mut groups = self.group(system, massless, SMALL_PARTY.max(core.len()));
        groups.extend(self.held.members().into_iter().skip(1));
        let park = (self.cast.count > FEW_BODIES && system.physics.collisions == Collisions::Merge)
            .then(|| parked(&self.cast, self.at.h));

        let own = (!self.is_chained()).then(|| (core.clone(), &[][..]));
        let star = Motion::of(&self.state, self.cast.star);
        for (members, copies) in own
            .into_iter()
            .chain(groups.iter().map(|group| (union(&core, group), &core[..])))
        {
            let same = old.next().filter(|party| party.is_of(&members, copies));
            let mut party = same.unwrap_or_else(|| Party::new(system, members, copies));
            let inertial = |body| match body == self.cast.star || body >= self.cast.count {
                true => Motion::of(&self.state, body),
                false => Motion::of(&self.state, body) + star,
            };
            party.begin(system, inertial, self.cast.count, park);
            self.parties.push(party);
        }
        self.agenda.open(self.parties.len());
    }

    /// Shares out `massless` bodies, like with like, in groups of about `least` or more.
    fn group(&self, system: &System, massless: &[usize], least: usize) -> Vec<Vec<usize>> {
        if massless.len() < 2 * least {
            return Vec::from_iter((!massless.is_empty()).then(|| massless.to_vec()));
        }
        let watch = self.watch(system, self.at.h, SWARM_TURN);
        let mut ranked = Vec::from_iter(
            massless
                .iter()
                .map(|&body| (self.hurry(&watch, body), body)),
        );
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut groups, mut rest) = (Vec::new(), ranked.as_slice());
        while let Some(&(hurry, _)) = rest.first() {
            let size = ((PARTY_HURRY / hurry.max(0.25)) as usize).max(least);
            let group;
            (group, rest) = rest.split_at(size.min(rest.len()));
            groups.push(group.iter().map(|entry| entry.1).collect());
        }
        groups
    }

    /// The bodies that the swarm's pass leaves out, rising.
    pub(super) fn aside(&self) -> Vec<usize> {
        union(
            &union(&[self.cast.star], &self.cast.planets),
            &self.held.bodies,
        )
    }

    /// The planets, and then those of the swarm with mass that are with them.
    pub(super) fn sources(&self) -> Vec<Source> {
        let heavy = self
            .held
            .loose()
            .take_while(|&body| body < self.cast.gm.len());
        let source = |body: usize| Source {
            body,
            gm: self.cast.gm[body],
            motion: Motion::of(&self.state, body),
        };
        self.cast
            .planets
            .iter()
            .copied()
            .chain(heavy)
            .map(source)
            .collect()
    }

    fn watch(&self, system: &System, h: f64, turn: f64) -> Watch {
        // A member with mass must stay with `gauss` in a step that is shortened for its own sake.
        let whole = if self.cast.heavy_swarm {
            self.step.copysign(h)
        } else {
            h
        };
        Watch::new(
            &self.cast,
            [h, whole],
            &self.sources()[..self.cast.planets.len()],
            system.bodies.radii(),
            turn,
        )
    }

    fn hurry(&self, watch: &Watch, body: usize) -> f64 {
        let Motion { position, velocity } = Motion::of(&self.state, body);
        watch.hurry(V3::of(position), V3::of(velocity), Some(body))
    }
}

/// Both lists rise, and so does the result.
fn union(a: &[usize], b: &[usize]) -> Vec<usize> {
    let mut all = [a, b].concat();
    all.sort();
    all.dedup();
    all
}

fn without(a: &[usize], b: &[usize]) -> Vec<usize> {
    a.iter()
        .copied()
        .filter(|body| b.binary_search(body).is_err())
        .collect()
}
