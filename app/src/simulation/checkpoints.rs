//! Copies of past moments, from which a replay can start.
//!
//! They only save time: any of them can be dropped, and the story still leads to the same bits.
//! When there are too many, the one goes whose loss leaves the smallest gap for its distance from
//! the present, so they lie ever further apart the further back they are.

use universe_engine::Time;

use super::moment::Moment;
use super::story::{Cursor, Edition, Story};

const MOST: usize = 96;
const MOST_BYTES: usize = 256 << 20;

struct Checkpoint {
    edition: Edition,
    moment: Moment,
    bytes: usize,
}

/// In the order of edition, then of time.
#[derive(Default)]
pub(super) struct Checkpoints(Vec<Checkpoint>);

impl Checkpoints {
    pub fn bytes(&self) -> usize {
        self.0.iter().map(|checkpoint| checkpoint.bytes).sum()
    }

    pub fn keep(&mut self, story: &Story, cursor: &Cursor) {
        let (edition, moment) = (story.edition(cursor.chapter), &cursor.moment);
        if moment.unrepeatable {
            return;
        }
        let key = |checkpoint: &Checkpoint| (checkpoint.edition, checkpoint.moment.time());
        let here = (edition, moment.time());
        self.0.retain(|checkpoint| key(checkpoint) != here);
        let bytes = moment.bytes();
        while !self.0.is_empty() && (self.0.len() >= MOST || self.bytes() + bytes > MOST_BYTES) {
            self.0.remove(self.least_useful(moment.time()));
        }
        let place = self.0.partition_point(|checkpoint| key(checkpoint) < here);
        self.0.insert(
            place,
            Checkpoint {
                edition,
                moment: moment.fork(),
                bytes,
            },
        );
    }

    /// A copy of the known moment that is nearest to `target` on the way there, unless that is
    /// no nearer than the progress `rival`.
    pub fn nearest(
        &self,
        story: &Story,
        target: Time,
        rival: Option<(usize, f64)>,
    ) -> Option<Cursor> {
        let (mut best, mut found) = (rival, None);
        for Checkpoint {
            edition, moment, ..
        } in &self.0
        {
            let progress = story
                .find(*edition)
                .and_then(|chapter| story.progress(chapter, moment.time(), target));
            if progress > best {
                (best, found) = (progress, Some(moment));
            }
        }
        match best {
            Some((chapter, _)) => found.map(|moment| Cursor {
                moment: moment.fork(),
                chapter,
            }),
            None => Some(story.opening(target)),
        }
    }

    /// Forgets the checkpoints of `story` that are at or beyond `steps`.
    pub fn forget_from(&mut self, story: &Story, steps: u64) {
        self.0
            .retain(|kept| story.find(kept.edition).is_none() || kept.moment.world.steps() < steps);
    }

    fn least_useful(&self, now: Time) -> usize {
        let time = |place: usize| self.0[place].moment.time();
        let worth = |place: usize| {
            let same = |other: &usize| {
                self.0
                    .get(*other)
                    .is_some_and(|other| other.edition == self.0[place].edition)
            };
            let gap = |other: Option<usize>| {
                other
                    .filter(same)
                    .map(|other| (time(other) - time(place)).abs())
            };
            let distance = (now - time(place)).abs();
            let gap = match (gap(place.checked_sub(1)), gap(Some(place + 1))) {
                (Some(before), Some(after)) => before + after,
                // The ends of a chapter are where undo and redo go, and old ones matter less.
                _ => return place as f64 / MOST as f64,
            };
            gap / distance
        };
        (0..self.0.len())
            .min_by(|&a, &b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(0)
    }
}
