//! Taking samples while the world moves. A step in which none is due costs a comparison or two.

use std::f64::consts::TAU;

use glam::DVec3;
use universe_engine::{Bodies, Span, Time};

use super::pace::{self, pair_rate};
use super::{Trail, Trails};

/// The most samples of one body within one step, where a softened pair passes through each other.
const MOST_IN_A_STEP: f64 = 32.0;

impl Trails {
    /// Takes the samples that fall within `span`.
    pub fn record(&mut self, span: &Span<'_>) {
        self.reindex(span.bodies());
        let direction = self.direction;
        let from = span.start().seconds() * direction;
        let to = (span.start() + span.duration()).seconds() * direction;
        if std::mem::take(&mut self.touched) {
            let capacity = self.capacity();
            for trail in &mut self.trails {
                let after = trail.sample(from, span.path(trail.index).at(0.0), direction);
                trail.turn(after, capacity);
            }
        }
        if self.until_survey == 0 {
            self.survey(span);
        }
        self.until_survey -= 1;
        if to >= self.due {
            self.take_all_due(span, from, to);
        }
        if span.may_end_in_contact() {
            self.touched = true;
            for trail in &mut self.trails {
                trail.head =
                    trail.sample(to, span.path(trail.index).at(span.duration()), direction);
            }
        }
    }

    fn take_all_due(&mut self, span: &Span<'_>, from: f64, to: f64) {
        let (angle, capacity) = (TAU / self.settings.density, self.capacity());
        let due = |trail: &Trail| trail.last.0 + angle / trail.rate.max(trail.satellite_rate);
        for place in 0..self.trails.len() {
            loop {
                let trail = &self.trails[place];
                let time = due(trail)
                    .max(trail.last.0 + (to - from) / MOST_IN_A_STEP)
                    .max(from);
                if !(time <= to && time > trail.last.0) {
                    break;
                }
                self.take(span, place, time, capacity);
            }
        }
        self.due = self.trails.iter().map(due).fold(f64::INFINITY, f64::min);
    }

    fn take(&mut self, span: &Span<'_>, place: usize, time: f64, capacity: usize) {
        let seconds = Time::from(time * self.direction) - span.start();
        let state = |place: usize| span.path(self.trails[place].index).at(seconds);
        let (own, trail) = (state(place), &self.trails[place]);
        let mut sample = trail.sample(time, own, self.direction);
        sample.spare = (sample.turns - trail.kept_turns) * self.settings.density < 0.9;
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
        let all: Vec<_> = all.map(|(trail, state)| (trail.index, state.0)).collect();
        self.trails
            .iter_mut()
            .for_each(|trail| trail.satellite_rate = 0.0);
        let now = span.start().seconds() * self.direction;
        for place in 0..all.len() {
            let partner = pace::partner(bodies, &all, place);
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
        (self.until_survey, self.due) = (self.survey_steps, f64::MIN);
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
}
