//! One body's samples, and its motion between them.
//!
//! Between two samples a body follows Hermite's cubic, which for samples a quarter of a radian
//! apart stays within 1e-5 of a circle's radius. So a body can be asked for at any time, and one
//! trail can be drawn relative to another.

use glam::DVec3;

/// A body's inertial state at one time. When time runs backwards, `time` and `velocity` are both
/// negated, so that samples always rise in time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub time: f64,
    pub position: DVec3,
    pub velocity: DVec3,
    /// How many turns of its orbit the body has made.
    pub turns: f64,
    /// Taken only for the sake of a faster satellite, and the first to go when room is short.
    pub spare: bool,
}

/// Adds `sample`, keeping at most `capacity`.
pub(super) fn push(samples: &mut Vec<Sample>, sample: Sample, capacity: usize) {
    if samples.len() >= capacity {
        let recent = samples[samples.len() - capacity / 4].time;
        samples.retain(|sample| !sample.spare || sample.time >= recent);
        samples.drain(..samples.len().saturating_sub(capacity * 3 / 4));
    }
    samples.push(sample);
}

/// Samples, and the state at which they end.
#[derive(Clone, Copy)]
pub(super) struct Track<'a> {
    pub samples: &'a [Sample],
    pub head: &'a Sample,
}

impl<'a> Track<'a> {
    pub fn first(&self) -> &'a Sample {
        self.samples.first().unwrap_or(self.head)
    }

    /// The state at `time`, or at the nearer end if that lies outside.
    pub fn at(&self, time: f64) -> Sample {
        let after = self.samples.partition_point(|sample| sample.time <= time);
        let to = self.samples.get(after).unwrap_or(self.head);
        match after.checked_sub(1) {
            Some(before) if time < to.time => between(&self.samples[before], to, time),
            _ => *to,
        }
    }

    /// When the body had made so many turns.
    pub fn time_of(&self, turns: f64) -> f64 {
        let after = self.samples.partition_point(|sample| sample.turns <= turns);
        let to = self.samples.get(after).unwrap_or(self.head);
        match after.checked_sub(1).map(|before| &self.samples[before]) {
            Some(from) if turns < to.turns => {
                from.time + (to.time - from.time) * (turns - from.turns) / (to.turns - from.turns)
            }
            _ => to.time,
        }
    }
}

fn between(from: &Sample, to: &Sample, time: f64) -> Sample {
    let h = to.time - from.time;
    let s = (time - from.time) / h;
    let (change, linear) = (to.position - from.position, from.velocity * h);
    let cubic = linear + to.velocity * h - 2.0 * change;
    let square = change - linear - cubic;
    Sample {
        time,
        position: from.position + s * (linear + s * (square + s * cubic)),
        velocity: (linear + s * (2.0 * square + 3.0 * s * cubic)) / h,
        turns: from.turns + s * (to.turns - from.turns),
        spare: true,
    }
}
