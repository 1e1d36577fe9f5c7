//! The contacts within a party.
//!
//! Starting the map afresh for each merge in a large swarm would cost the square of its size. So
//! there a party meets them itself: it parks a massless body, and goes on with two that have mass as
//! one. The world is told of each as a [`Hit`], and takes the bodies out later, many at a time.

use super::Party;
use crate::Totals;
use crate::columns::{OUTSIDE_SLOTS, State};
use crate::contacts::{Fusion, first_touch, may_come_within};
use crate::integrators::gauss::Gauss;
use crate::integrators::wisdom_holman::Motion;
use crate::integrators::{Hit, Integrator};
use crate::system::{Halt, System};

impl Party {
    /// Finds the suspects and the hits of the last step, which it cuts at a merge of two with mass.
    pub(super) fn find_contacts(&mut self, star: usize) -> Result<(), Halt> {
        let mut touches = self.touches(star);
        touches.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (from, length, earlier) = (self.from, self.to - self.from, self.hits.len());
        for (fraction, places @ [b, a]) in touches {
            // A hit ends a piece, which must have a length.
            let fraction = fraction.max(1e-9);
            let time = (from + fraction * length).max(from.next_up()).min(self.to);
            if a < self.system.bodies.massive() {
                self.gauss.shorten(&mut self.system, fraction)?;
                (self.to, self.merging) = (time, Some(places));
                if !self.copied[a] {
                    let hit = self.merge_hit(places, star);
                    self.hits.push((time, hit));
                }
                break;
            }
            let (apart, motion) = (self.gauss.curve(a) - self.gauss.curve(b)).at(fraction);
            let hit = Hit {
                pair: places.map(|place| self.members[place]),
                apart,
                speed: motion.length() / length,
                loss: Totals::default(),
                binding: 0.0,
            };
            let again = |(_, other): &(f64, Hit)| other.pair[1] == hit.pair[1];
            if !self.hits[earlier..].iter().any(again) {
                self.hits.push((time, hit));
            }
        }
        Ok(())
    }

    /// The fractions at which pairs touch, by their rising places. Those that are the world's
    /// business become the suspects.
    fn touches(&mut self, star: usize) -> Vec<(f64, [usize; 2])> {
        self.suspects.clear();
        self.gauss.chords(&self.system, 0, &mut self.chords);
        let (bodies, mut touches) = (&self.system.bodies, Vec::new());
        let (radii, masses, star) = (bodies.radii(), bodies.masses(), self.place(star));
        // The whole swarm is mapped about the star, which must not jump, and must stay the heaviest.
        let light = |place: usize| 2.0 * masses[place] < masses[star];
        for (a, own) in self.chords.iter().enumerate() {
            for (b, other) in self.chords[..a.min(bodies.massive())].iter().enumerate() {
                let reach = radii[a] + radii[b];
                if reach == 0.0 || !may_come_within(own, other, reach) {
                    continue;
                }
                let alike = self.copied[a] == self.copied[b] && light(a) && light(b);
                if self.park.is_some() && (a >= bodies.massive() || alike) {
                    let path = self.gauss.curve(a) - self.gauss.curve(b);
                    touches.extend(first_touch(&self.system, [a, b], path).map(|at| (at, [b, a])));
                } else if !(self.copied[a] && self.copied[b]) {
                    self.suspects.push([a, b].map(|place| self.members[place]));
                }
            }
        }
        touches
    }

    /// What the merge that ends the last step takes from the party, where the star and the planets
    /// are. The tide of the rest of the swarm is left out.
    fn merge_hit(&mut self, places: [usize; 2], star: usize) -> Hit {
        self.show_end(star);
        let (fusion, merged) = self.fuse(places);
        let loss = self.system.totals().0 - merged.totals().0;
        let [kept, gone] = (fusion.pair).map(|place| self.system.bodies.positions().get(place));
        Hit {
            pair: fusion.pair.map(|place| self.members[place]),
            apart: gone - kept,
            speed: fusion.speed,
            loss: Totals {
                energy: fusion.heat,
                ..loss
            },
            binding: loss.energy - fusion.heat,
        }
    }

    /// The party's bodies with two of them as one.
    fn fuse(&self, places: [usize; 2]) -> (Fusion, System) {
        let System {
            bodies, physics, ..
        } = &self.system;
        let [a, b] = places.map(|place| (place, bodies.row(place)));
        let (fusion, mut merged) = (Fusion::of(physics, a, b), bodies.clone());
        merged.rewrite(&fusion.changes().into());
        for slot in bodies.len()..bodies.len() + OUTSIDE_SLOTS {
            Motion::of(&bodies.state, slot).store(&mut merged.state, slot - 1);
        }
        let system = System::new(merged, physics.clone(), self.system.backend);
        (fusion, system)
    }

    /// Takes away those that have hit something in the last step.
    pub fn clear_away(&mut self, star: usize) {
        if self.merging.is_none() && self.hits.last().is_none_or(|hit| hit.0 <= self.from) {
            return;
        }
        self.show_end(star);
        if let Some(places) = self.merging.take() {
            let (fusion, merged) = self.fuse(places);
            self.members.remove(fusion.pair[1]);
            self.copied.remove(fusion.pair[1]);
            self.chords.pop();
            self.gauss = Gauss::new(self.members.len(), f64::INFINITY);
            (self.system, self.merged) = (merged, true);
        }
        self.gauss.restart(&self.system);
    }

    fn show_end(&mut self, star: usize) {
        let mut own = std::mem::take(&mut self.system.bodies.state);
        self.gauss.read(&mut self.system, 1.0, &mut own);
        self.park_by(self.to, star, &mut own);
        self.system.bodies.state = own;
    }

    /// Parks the massless members that have hit something by `time`.
    pub(super) fn park_by(&self, time: f64, star: usize, own: &mut State) {
        let parked = self.park.unwrap_or_default() + Motion::of(own, self.place(star));
        for (_, hit) in self.hits.iter().filter(|hit| hit.0 <= time) {
            if let Ok(place) = self.members.binary_search(&hit.pair[1])
                && place >= self.system.bodies.massive()
            {
                parked.store(own, place);
            }
        }
    }

    /// In the world's `state`, gives each that is a member no more the motion of what absorbed it.
    pub(super) fn fill_in_absorbed(&self, star: usize, state: &mut State) {
        for (_, Hit { pair, .. }) in self.hits.iter().rev() {
            if self.members.binary_search(&pair[1]).is_err() {
                let carrier = (pair[0] != star).then(|| Motion::of(state, pair[0]));
                carrier.unwrap_or_default().store(state, pair[1]);
            }
        }
    }
}
