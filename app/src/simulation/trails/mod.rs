//! Where the bodies have been.
//!
//! Samples are read from the integrator's own steps, a fixed angle of each body's orbit apart, so a
//! trail is as smooth at 1e10x as at 1x. They are inertial; a frame is applied when they are drawn.
//! A body is also sampled as often as its fastest satellite, so that it can be that one's frame.

mod draw;
mod pace;
mod track;

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use universe_engine::{Bodies, BodyId, Error, Span, Time, World};

pub use draw::{Reference, TrailPoint};
use pace::Background;
pub(super) use pace::pair_rate;
use track::{Sample, Track};

/// The most samples of all trails together: 19 MB.
const MOST_SAMPLES: usize = 1 << 18;
/// The most samples of one body within one step, where a softened pair passes through each other.
const MOST_IN_A_STEP: f64 = 32.0;
/// Partners are chosen anew after so many steps.
const SURVEY_STEPS: u32 = 8;

/// How long trails are, and how finely they are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TrailSettings {
    /// The length, in turns of each body's own orbit.
    pub turns: f64,
    /// Seconds that no trail is longer than.
    pub duration: Option<f64>,
    /// Samples in one turn. The line through them is smooth from about 12 up.
    pub density: f64,
}

impl Default for TrailSettings {
    fn default() -> Self {
        Self {
            turns: 0.9,
            duration: None,
            density: 24.0,
        }
    }
}

impl TrailSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        let cause = if !(self.turns > 0.0 && self.turns.is_finite()) {
            "a trail's length must be a positive number of turns"
        } else if !self.duration.is_none_or(|duration| duration > 0.0) {
            "a trail's duration must be positive"
        } else if !(4.0..=1024.0).contains(&self.density) {
            "a trail's density must be from 4 to 1024 samples a turn"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(cause.into()))
    }
}

#[derive(Clone, Debug)]
struct Trail {
    id: BodyId,
    /// In the bodies' columns.
    index: usize,
    /// Shared with snapshots and checkpoints until it next changes.
    samples: Arc<Vec<Sample>>,
    /// The state at the displayed time, or just before a contact.
    head: Sample,
    /// Among the trails.
    partner: Option<usize>,
    /// Radians a second: its own, and that of its fastest satellite.
    rate: f64,
    satellite_rate: f64,
    /// The time and the turns of the last sample, and the turns of the last that is not spare.
    last: (f64, f64),
    kept_turns: f64,
}

impl Trail {
    fn sample(&self, time: f64, (position, velocity): (DVec3, DVec3), direction: f64) -> Sample {
        let turns = self.last.1 + self.rate * (time - self.last.0) / TAU;
        Sample {
            time,
            position,
            velocity: velocity * direction,
            turns,
            spare: false,
        }
    }

    fn push(&mut self, sample: Sample, capacity: usize) {
        self.last = (sample.time, sample.turns);
        if !sample.spare {
            self.kept_turns = sample.turns;
        }
        track::push(Arc::make_mut(&mut self.samples), sample, capacity);
    }

    /// Keeps the corner, if the body goes on from `head` with the state `after`.
    fn turn(&mut self, after: Sample, capacity: usize) {
        let before = self.head;
        if after.velocity.distance(before.velocity) > 1e-6 * before.velocity.length() {
            self.push(before, capacity);
            self.push(after, capacity);
        }
    }
}

/// The trails of a world. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub(super) struct Trails {
    trails: Vec<Trail>,
    /// Those of the bodies that the last merge took: a forecast ends with one.
    absorbed: Vec<Trail>,
    settings: TrailSettings,
    followed: Vec<BodyId>,
    background: Background,
    /// 1, or -1 if time runs backwards.
    direction: f64,
    /// How many bodies there were when the trails' indices were found.
    count: usize,
    until_survey: u32,
    /// The last span may have ended in a bounce.
    touched: bool,
}

impl Trails {
    pub fn new(world: &World) -> Self {
        let mut trails = Self {
            direction: 1.0,
            ..Self::default()
        };
        trails.enrol(world);
        trails
    }

    pub fn configure(&mut self, world: &World, settings: TrailSettings, followed: &[BodyId]) {
        self.settings = settings;
        if self.followed != followed {
            self.followed = followed.into();
            self.enrol(world);
        }
    }

    /// The bodies that have one.
    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.trails.iter().map(|trail| trail.id)
    }

    /// The memory that they hold.
    pub fn bytes(&self) -> usize {
        self.trails
            .iter()
            .map(|trail| size_of_val(&trail.samples[..]))
            .sum()
    }

    /// How many turns `id` had made at its last sample.
    pub fn turns(&self, id: BodyId) -> f64 {
        self.trails
            .iter()
            .find(|trail| trail.id == id)
            .map_or(0.0, |trail| trail.last.1)
    }

    /// Whether a trail is about to lose its oldest samples, or its spare ones.
    pub fn nearly_full(&self, id: BodyId) -> bool {
        self.track(id)
            .is_some_and(|track| track.samples.len() + 64 > self.capacity())
    }

    /// Call before the world moves. A trail cannot double back in time, so a turn clears it.
    pub fn face(&mut self, world: &World, direction: f64) {
        if direction != self.direction {
            self.direction = direction;
            self.trails.clear();
            self.enrol(world);
        }
    }

    /// Call after the world has moved.
    pub fn arrive(&mut self, world: &World) {
        self.reindex(world.bodies());
        let (capacity, direction) = (self.capacity(), self.direction);
        for trail in &mut self.trails {
            let now = trail.sample(
                world.time().seconds() * direction,
                state(world.bodies(), trail.index),
                direction,
            );
            if self.touched && now.time == trail.head.time {
                trail.turn(now, capacity);
            }
            trail.head = now;
        }
    }

    /// Call after an edit. A body that was moved starts afresh, and one that was pushed has a corner.
    pub fn enrol(&mut self, world: &World) {
        let (bodies, direction, capacity) = (world.bodies(), self.direction, self.capacity());
        let time = world.time().seconds() * direction;
        let mut old = std::mem::take(&mut self.trails);
        for index in pace::roster(bodies, &self.followed) {
            let (id, (position, velocity)) = (bodies.ids()[index], state(bodies, index));
            let head = Sample {
                time,
                position,
                velocity: velocity * direction,
                turns: 0.0,
                spare: false,
            };
            let kept = old
                .iter()
                .position(|trail| trail.id == id && trail.head.position == position);
            self.trails
                .push(match kept.map(|place| old.swap_remove(place)) {
                    Some(mut trail) => {
                        let head = Sample {
                            turns: trail.head.turns,
                            ..head
                        };
                        trail.turn(head, capacity);
                        Trail {
                            index,
                            head,
                            ..trail
                        }
                    }
                    None => Trail {
                        id,
                        index,
                        samples: Arc::new(vec![head]),
                        head,
                        partner: None,
                        rate: 0.0,
                        satellite_rate: 0.0,
                        last: (time, 0.0),
                        kept_turns: 0.0,
                    },
                });
        }
        let partners = self
            .trails
            .iter()
            .filter(|trail| trail.index < bodies.sources());
        self.background = Background::of(world, partners.count());
        (self.count, self.until_survey) = (bodies.len(), 0);
    }

    /// Takes the samples that fall within `span`.
    pub fn record(&mut self, span: &Span<'_>) {
        self.reindex(span.bodies());
        let (direction, capacity) = (self.direction, self.capacity());
        let from = span.start().seconds() * direction;
        let to = (span.start() + span.duration()).seconds() * direction;
        if std::mem::take(&mut self.touched) {
            for trail in &mut self.trails {
                let after = trail.sample(from, span.path(trail.index).at(0.0), direction);
                trail.turn(after, capacity);
            }
        }
        if self.until_survey == 0 {
            self.survey(span);
        }
        self.until_survey -= 1;

        let angle = TAU / self.settings.density;
        for place in 0..self.trails.len() {
            loop {
                let trail = &self.trails[place];
                let interval = angle / trail.rate.max(trail.satellite_rate);
                let time = (trail.last.0 + interval.max((to - from) / MOST_IN_A_STEP)).max(from);
                if !(time <= to && time > trail.last.0) {
                    break;
                }
                self.take(span, place, time, capacity);
            }
        }
        if span.may_end_in_contact() {
            self.touched = true;
            for trail in &mut self.trails {
                trail.head =
                    trail.sample(to, span.path(trail.index).at(span.duration()), direction);
            }
        }
    }

    fn take(&mut self, span: &Span<'_>, place: usize, time: f64, capacity: usize) {
        let seconds = Time::from(time * self.direction) - span.start();
        let state = |place: usize| span.path(self.trails[place].index).at(seconds);
        let (own, trail) = (state(place), &self.trails[place]);
        let mut sample = trail.sample(time, own, self.direction);
        sample.spare = (sample.turns - trail.kept_turns) * self.settings.density < 0.5;
        if !sample.spare {
            self.set_rate(span.bodies(), place, own, trail.partner.map(state));
        }
        self.trails[place].push(sample, capacity);
    }

    fn survey(&mut self, span: &Span<'_>) {
        let bodies = span.bodies();
        let states: Vec<_> = self
            .trails
            .iter()
            .map(|trail| span.path(trail.index).at(0.0))
            .collect();
        let all = self.trails.iter().zip(&states);
        let all: Vec<_> = all
            .map(|(trail, state)| (bodies.gm()[trail.index], state.0))
            .collect();
        self.trails
            .iter_mut()
            .for_each(|trail| trail.satellite_rate = 0.0);
        let now = span.start().seconds() * self.direction;
        for place in 0..all.len() {
            let partner = pace::partner(&all, place);
            let trail = &mut self.trails[place];
            if std::mem::replace(&mut trail.partner, partner) != partner && now > trail.last.0 {
                // The turns so far were made at the old rate.
                let sample = trail.sample(now, states[place], self.direction);
                let capacity = self.capacity();
                self.trails[place].push(sample, capacity);
            }
            self.set_rate(
                bodies,
                place,
                states[place],
                partner.map(|other| states[other]),
            );
        }
        self.until_survey = SURVEY_STEPS;
    }

    fn set_rate(
        &mut self,
        bodies: &Bodies,
        place: usize,
        own: (DVec3, DVec3),
        other: Option<(DVec3, DVec3)>,
    ) {
        let gm = |place: usize| bodies.gm()[self.trails[place].index];
        let partner = self.trails[place].partner;
        let rate = match partner.zip(other) {
            Some((partner, other)) => {
                pair_rate(gm(place) + gm(partner), own.0 - other.0, own.1 - other.1)
            }
            None => self.background.rate(own.1),
        };
        let rate = if rate.is_finite() {
            rate
        } else {
            self.trails[place].rate
        };
        if let Some(partner) = partner.filter(|&partner| gm(partner) >= gm(place)) {
            let fastest = &mut self.trails[partner].satellite_rate;
            *fastest = fastest.max(rate);
        }
        self.trails[place].rate = rate.max(self.background.least);
    }

    /// Follows the bodies to their places after a merge.
    fn reindex(&mut self, bodies: &Bodies) {
        if bodies.len() != self.count {
            let gone = |trail: &mut Trail| {
                bodies
                    .index_of(trail.id)
                    .map(|index| trail.index = index)
                    .is_none()
            };
            self.absorbed = self.trails.extract_if(.., gone).collect();
            (self.count, self.until_survey) = (bodies.len(), 0);
        }
    }

    /// Samples for each trail: several times its length, since it may be the frame of a slower body.
    fn capacity(&self) -> usize {
        let wanted = (4.0 * self.settings.turns * self.settings.density) as usize;
        wanted.clamp(1024, (MOST_SAMPLES / self.trails.len().max(8)).max(1024))
    }

    fn track(&self, id: BodyId) -> Option<Track<'_>> {
        let trail = self
            .trails
            .iter()
            .chain(&self.absorbed)
            .find(|trail| trail.id == id)?;
        Some(Track {
            samples: &trail.samples,
            head: &trail.head,
        })
    }
}

fn state(bodies: &Bodies, index: usize) -> (DVec3, DVec3) {
    (
        bodies.positions().get(index),
        bodies.velocities().get(index),
    )
}
