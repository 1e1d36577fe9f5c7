//! The contacts of one step, met in the order of time. Rates here are per step, not per second.
//!
//! Two things keep their number finite where bodies come to rest on each other. A body that keeps
//! landing is given a hop of half a step, no higher than a resting contact may sink. And blows in
//! very quick succession lose nothing, as in the TC model of Luding and McNamara (1998).

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::chords::Entry;
use super::detours::{Contact, Detours, Effect, Merger};
use crate::bodies::Row;
use crate::contacts::bounce::friction;
use crate::contacts::merge::Fusion;
use crate::contacts::sweep::Gap;
use crate::contacts::touch::{FINE_SLOP, Partner, SLOP, Touch, can_meet};
use crate::gravity::law::Law;
use crate::integrators::{Curve, Integrator};
use crate::lanes::V3;
use crate::system::System;
use crate::{Collisions, Totals};

/// A body that has bounced this often in one step keeps landing.
const LANDINGS: u32 = 2;
/// After this many, a blow within [`QUICK`] of the last loses nothing.
const RATTLING: u32 = 8;
const QUICK: f64 = 1.0 / 64.0;
/// After this many it is jammed: it sinks into other bodies until the step ends, and stops dead at
/// a wall. Only one that is wedged between two walls gets to ten times as many.
const JAMMED: u32 = 1000;
/// The least that a gap must narrow to count as a blow, as a share of its slop.
const TRACE: f64 = 1e-3;

/// A body as the contacts so far have left it.
#[derive(Clone, Copy)]
struct Mover {
    curve: Curve,
    mass: f64,
    radius: f64,
    gone: bool,
    /// How often its contacts have been looked for again, and how far it has strayed since.
    searches: u32,
    strayed: f64,
    /// How often it has bounced as the lighter party, and when it last did.
    bounces: u32,
    bounced: f64,
}

pub(super) struct Queue<'a> {
    system: &'a System,
    integrator: &'a dyn Integrator,
    h: f64,
    /// Those that have had a contact, each with its index, and one more than the place here of each
    /// body; empty while none has.
    movers: Vec<(usize, Mover)>,
    places: Vec<u32>,
    /// The bits of a fraction, which sort as it does; and the `searches` that it was foreseen at.
    coming: BinaryHeap<Reverse<(u64, Touch, [u32; 2])>>,
    met: Vec<Contact>,
}

impl<'a> Queue<'a> {
    pub fn new(system: &'a System, integrator: &'a dyn Integrator, h: f64) -> Self {
        Self {
            system,
            integrator,
            h,
            movers: Vec::new(),
            places: Vec::new(),
            coming: BinaryHeap::new(),
            met: Vec::new(),
        }
    }

    /// Notes when `touch` next closes, from the fraction `from` on.
    pub fn foresee(&mut self, touch: Touch, from: f64) {
        let (body, other) = (self.mover(touch.body), self.partner(touch));
        let possible = match (touch.partner, &other) {
            (Partner::Body(index), Some(other)) => {
                let pair = [(touch.body, body.radius), (index, other.radius)];
                !other.gone && can_meet(&self.system.bodies, pair)
            }
            _ => true,
        };
        if body.gone || !possible {
            return;
        }
        let gap = self.gap(touch, &body, other.as_deref());
        let (width, widening) = gap.at(from);
        let merges = other.is_some() && self.system.physics.collisions == Collisions::Merge;
        let sunk = match other {
            Some(_) => merges && width < -FINE_SLOP * gap.shape.reach,
            None => width < -gap.shape.slop && body.bounces < JAMMED,
        };
        let fraction = if sunk {
            Some(from)
        } else if merges || widening > 0.0 {
            gap.falls_to(width.min(0.0), from, 1.0)
        } else {
            gap.falls_to((width - TRACE * gap.shape.slop).min(0.0), from, 1.0)
        };
        let searches = [body.searches, other.map_or(0, |other| other.searches)];
        (self.coming).extend(fraction.map(|at| Reverse((at.to_bits(), touch, searches))));
    }

    /// Meets the next contact. Returns its fraction, and the paths that must be searched again.
    pub fn meet_next(&mut self) -> Option<(f64, [Option<Entry>; 2])> {
        loop {
            let Reverse((bits, touch, searches)) = self.coming.pop()?;
            let (body, other) = (self.mover(touch.body), self.partner(touch));
            let holds = |mover: &Mover, searches| !mover.gone && mover.searches == searches;
            if !holds(&body, searches[0]) || other.as_ref().is_some_and(|o| !holds(o, searches[1]))
            {
                continue;
            }
            let (mut body, mut other) = (*body, other.map(Cow::into_owned));
            let fraction = f64::from_bits(bits);
            let contact = match (touch.partner, &mut other) {
                (Partner::Body(index), Some(other))
                    if self.system.physics.collisions == Collisions::Merge =>
                {
                    Some(self.merge(fraction, [index, touch.body], [other, &mut body]))
                }
                _ => self.bounce(fraction, touch, &mut body, other.as_mut()),
            };
            self.met.extend(contact);
            let partner = touch.other().zip(other);
            let turned = partner.and_then(|(index, other)| self.keep(index, other));
            return Some((fraction, [self.keep(touch.body, body), turned]));
        }
    }

    pub fn finish(self) -> Detours {
        let end = |(index, mover): &(usize, Mover)| (*index, mover.curve.at(1.0).0);
        let ends = self.movers.iter().map(end).collect();
        let laid_out = |index| self.integrator.curve(index).at(1.0).0;
        Detours::new(self.met, ends, laid_out)
    }

    fn mover(&self, index: usize) -> Cow<'_, Mover> {
        if let Some(&place @ 1..) = self.places.get(index) {
            return Cow::Borrowed(&self.movers[place as usize - 1].1);
        }
        Cow::Owned(Mover {
            curve: self.integrator.curve(index),
            mass: self.system.bodies.masses()[index],
            radius: self.system.bodies.radii()[index],
            gone: false,
            searches: 0,
            strayed: 0.0,
            bounces: 0,
            bounced: 0.0,
        })
    }

    fn partner(&self, touch: Touch) -> Option<Cow<'_, Mover>> {
        touch.other().map(|index| self.mover(index))
    }

    /// Stores a body, and returns its path if that must be searched again. A planet that dust has
    /// moved by less than its slop keeps the contacts that are foreseen for it.
    fn keep(&mut self, index: usize, mut mover: Mover) -> Option<Entry> {
        let search = !mover.gone && mover.strayed > SLOP * mover.radius;
        if search {
            (mover.searches, mover.strayed) = (mover.searches + 1, 0.0);
        }
        self.places.resize(self.system.bodies.len(), 0);
        match self.places[index] {
            0 => {
                self.movers.push((index, mover));
                self.places[index] = self.movers.len() as u32;
            }
            place => self.movers[place as usize - 1].1 = mover,
        }
        search.then(|| Entry::new(index, mover.curve.chord(), mover.radius))
    }

    fn gap(&self, touch: Touch, body: &Mover, other: Option<&Mover>) -> Gap {
        let radii = [body.radius, other.map_or(0.0, |other| other.radius)];
        let curve = other.map_or(body.curve, |other| body.curve - other.curve);
        Gap::new(curve, touch.shape_with(&self.system.physics, radii))
    }

    fn motion(&self, mover: &Mover, fraction: f64) -> Totals {
        let (position, motion) = mover.curve.at(fraction);
        Totals::of_motion(mover.mass, position, motion / self.h)
    }

    fn merge(&self, fraction: f64, pair: [usize; 2], mut movers: [&mut Mover; 2]) -> Contact {
        let [a, b] = [0, 1].map(|k| {
            let (position, motion) = movers[k].curve.at(fraction);
            let row = Row {
                mass: movers[k].mass,
                radius: movers[k].radius,
                position,
                velocity: motion / self.h,
                ..self.system.bodies.row(pair[k])
            };
            (pair[k], row)
        });
        let physics = &self.system.physics;
        let fusion = Fusion::of(physics, a, b);
        if fusion.pair != pair {
            movers.reverse();
        }
        let ([kept, gone], Fusion { whole, share, .. }) = (movers, &fusion);
        let relative = gone.curve - kept.curve;
        let (apart, motion) = relative.at(fraction);
        let binding = match physics.g * kept.mass * gone.mass {
            0.0 => 0.0,
            strength => -strength * Law::<f64>::new(physics.softening).depth(V3::of(apart)),
        };
        let loss = Totals {
            energy: fusion.heat,
            momentum: DVec3::ZERO,
            angular_momentum: kept.mass * share * apart.cross(motion / self.h),
        };
        let moved = apart.length() + motion.length() + relative.bend().length();
        kept.strayed += share * moved + (whole.radius - kept.radius);
        kept.curve = kept.curve + relative * *share;
        (kept.mass, kept.radius, gone.gone) = (whole.mass, whole.radius, true);
        Contact {
            fraction,
            speed: fusion.speed,
            loss,
            effect: Effect::Merge(Merger {
                pair: fusion.pair,
                share: *share,
                apart,
                mass: whole.mass,
                radius: whole.radius,
                binding,
                held: if whole.fixed { gone.mass } else { 0.0 },
            }),
        }
    }

    fn bounce(
        &self,
        fraction: f64,
        touch: Touch,
        body: &mut Mover,
        mut other: Option<&mut Mover>,
    ) -> Option<Contact> {
        let (physics, gap) = (
            &self.system.physics,
            self.gap(touch, body, other.as_deref()),
        );
        let shares = touch.shares(&self.system.bodies);
        let walls = physics.walls.filter(|_| other.is_none());
        let lighter = match &mut other {
            Some(other) if shares[1] > shares[0] => &mut **other,
            _ => &mut *body,
        };
        let (bounces, quick) = (lighter.bounces, fraction - lighter.bounced < QUICK);
        let restitution = match walls {
            None if bounces >= JAMMED => return None,
            None if bounces >= RATTLING && quick => 1.0,
            None => physics.restitution,
            Some(_) if bounces >= 10 * JAMMED => return None,
            Some(_) if bounces >= JAMMED => 0.0,
            Some(walls) => walls.restitution,
        };
        (lighter.bounces, lighter.bounced, lighter.strayed) = (bounces + 1, fraction, f64::MAX);

        let (position, motion) = gap.curve.at(fraction);
        let (width, normal) = gap.shape.gap(position);
        let closing = -normal.dot(motion);
        let pressing = normal.dot(gap.curve.at(0.0).1 - gap.curve.at(1.0).1);
        let hop = match bounces >= LANDINGS && pressing > 0.0 {
            true => (0.25 * pressing).min((2.0 * pressing * gap.shape.sink).sqrt()),
            false => 0.0,
        };
        let parting = (restitution * closing).max(hop).max(TRACE * gap.shape.slop);
        let blow = (closing + parting).max(0.0);
        let kick =
            blow * normal + walls.map_or(DVec3::ZERO, |w| friction(&w, motion, normal, blow));

        let push = walls.map_or(DVec3::ZERO, |_| normal * (-width).max(0.0));
        let (kicks, mut loss) = ([kick * shares[0], kick * -shares[1]], Totals::default());
        loss.energy = (physics.uniform_gravity).map_or(0.0, |g| body.mass * g.vector().dot(push));
        for (mover, kick) in [Some(body), other].into_iter().flatten().zip(kicks) {
            let before = self.motion(mover, fraction);
            mover.curve = mover.curve + Curve::new(&[push - kick * fraction, kick]);
            mover.strayed += kick.length();
            loss += before - self.motion(mover, fraction);
        }
        let kicks = kicks.map(|kick| kick / self.h);
        Some(Contact {
            fraction,
            speed: motion.length() / self.h.abs(),
            loss,
            effect: Effect::Bounce { touch, kicks, push },
        })
    }
}
