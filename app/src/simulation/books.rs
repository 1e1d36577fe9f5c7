//! The conserved quantities for the diagnostics, and their drift over the recent past.

use std::collections::VecDeque;
use std::sync::Arc;

use universe_engine::{Balance, Drift};

use super::moment::Moment;

const MOST_POINTS: usize = 600;
/// Up to so many pairs, the books are drawn up for every snapshot.
const CHEAP_PAIRS: usize = 100_000;
/// Beyond that they wait for so many steps, since they cost about one.
const STEPS_BETWEEN: u64 = 16;

/// The drift at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DriftPoint {
    /// Seconds since the scene's start.
    pub time: f64,
    /// Of each conserved quantity.
    pub drift: Drift,
}

#[derive(Default)]
pub(super) struct Books {
    pub balance: Balance,
    pub history: Arc<VecDeque<DriftPoint>>,
    /// The step count at the last balance, unless that is void.
    steps: Option<u64>,
}

impl Books {
    pub fn update(&mut self, moment: &Moment) {
        let (world, steps) = (&moment.world, moment.world.steps());
        let recent = self
            .steps
            .is_some_and(|then| then.abs_diff(steps) < STEPS_BETWEEN);
        if recent && moment.pairs() > CHEAP_PAIRS {
            return;
        }
        (self.balance, self.steps) = (world.balance(), Some(steps));
        let point = DriftPoint {
            time: world.time().seconds(),
            drift: self.balance.drift,
        };
        let history = Arc::make_mut(&mut self.history);
        if history.back().is_some_and(|last| last.time == point.time) {
            history.pop_back();
        } else if history.len() == MOST_POINTS {
            history.pop_front();
        }
        history.push_back(point);
    }

    /// Has the balance drawn up at the next update, whatever that costs.
    pub fn void(&mut self) {
        self.steps = None;
    }

    /// Forgets what does not lie on the way from `start` to `now`.
    pub fn rewind(&mut self, start: f64, now: f64) {
        let way = start.min(now)..=start.max(now);
        Arc::make_mut(&mut self.history).retain(|point| way.contains(&point.time));
    }
}
