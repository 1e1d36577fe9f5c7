//! Getting to another time: by integrating on, or by replaying from a checkpoint.
//!
//! A journey can be made in slices. A replay runs on a copy, so until it arrives the displayed
//! moment stays as it is, and cancelling it changes nothing.

use std::time::{Duration, Instant};

use universe_engine::{Deadline, Error, IntegratorKind, Time};

use super::moment::Steps;
use super::story::{Cursor, Story};
use super::{Progress, Simulation};

/// The most edits that can be undone.
pub(crate) const MOST_UNDONE: usize = 500;
/// About the most memory in the worlds that their stories have shelved.
const MOST_SHELVED_BYTES: usize = 1 << 30;
/// A replay leaves a checkpoint about every so many pairs summed, which is a millisecond or so.
const CHECKPOINT_PAIRS: usize = 500_000;
/// Play leaves them this much further apart: a replay fills in those that reverse play needs.
const PLAY_SPACING: u64 = 16;

/// The most pairs with which a new series is worth a replay.
const BACKFILL_PAIRS: usize = 20_000;

/// A place in history that undo or redo returns to.
pub(super) struct Bookmark {
    pub label: String,
    pub story: Story,
    pub time: Time,
}

/// How much work may be done at once. Whichever part runs out first ends it.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub time: Duration,
    pub steps: u64,
}

impl Budget {
    pub const UNLIMITED: Self = Self {
        time: Duration::from_secs(1 << 30),
        steps: u64::MAX,
    };
}

/// Why a journey is made.
pub(super) enum Purpose {
    Play,
    Step,
    Run,
    Scrub,
    Undo,
    Redo,
    Reset,
}

pub(super) struct Journey {
    purpose: Purpose,
    from: Time,
    target: Time,
    /// The copy that is being replayed, and its story if that is another.
    replay: Option<Cursor>,
    story: Option<Story>,
}

impl Journey {
    pub fn is_play(&self) -> bool {
        matches!(self.purpose, Purpose::Play)
    }

    pub fn is_replay(&self) -> bool {
        self.replay.is_some()
    }
}

impl Simulation {
    /// Sets out for `target`, in another story or in the present one.
    pub(super) fn set_out(&mut self, purpose: Purpose, target: Time, story: Option<Story>) {
        let here = story.is_none().then(|| {
            self.story
                .progress(self.cursor.chapter, self.time(), target)
        });
        let mut replay = match (&purpose, here.flatten()) {
            // Time that is played or stepped through is not skipped, so that it is all recorded.
            (Purpose::Play | Purpose::Step | Purpose::Run, Some(_)) => None,
            (_, here) => {
                self.checkpoints
                    .nearest(story.as_ref().unwrap_or(&self.story), target, here)
            }
        };
        if let Some(replay) = &mut replay {
            replay.moment.configure(&self.recording);
        }
        let from = replay.as_ref().unwrap_or(&self.cursor).moment.time();
        self.journey = Some(Journey {
            purpose,
            from,
            target,
            replay,
            story,
        });
    }

    /// Sets out for the end of the integrator's step, or back by the length of one.
    pub(super) fn set_out_one_step(&mut self) {
        /// Seconds: beyond any step, and within what the engine will run for.
        const FAR: f64 = 1e99;
        let (now, direction) = (self.time(), self.direction());
        if (now - self.story.start()) * direction >= 0.0 {
            return self.set_out(Purpose::Step, now + direction * FAR, None);
        }
        let world = self.world();
        let last = Some(world.last_step()).filter(|&step| step > 0.0);
        let step = last
            .or(world.plan().step)
            .unwrap_or(self.clock.scale() / 60.0);
        self.set_out(Purpose::Scrub, now + direction * step, None);
    }

    /// Replays the recent past, so that a series that has just been asked for covers it too.
    pub(super) fn backfill(&mut self) {
        let spacing = PLAY_SPACING * spacing(&self.cursor);
        let steps = self.world().steps().saturating_sub(8 * spacing);
        let quick = self.cursor.moment.pairs() <= BACKFILL_PAIRS;
        if quick
            && !self.cursor.moment.unrepeatable
            && self.journey.as_ref().is_none_or(Journey::is_play)
        {
            self.checkpoints.forget_from(&self.story, steps);
            self.set_out(Purpose::Scrub, self.time(), Some(self.story.clone()));
        }
    }

    /// Ends a journey that the user waits for, if it is a short one. Commands that come together
    /// then act in turn, and not each in place of the last.
    pub(super) fn finish_if_near(&mut self) {
        if self
            .journey
            .as_ref()
            .is_some_and(|journey| !journey.is_play())
        {
            let steps = (CHECKPOINT_PAIRS / self.cursor.moment.pairs().max(500)) as u64;
            let interrupt = std::mem::take(&mut self.interrupt);
            // A breakdown is in the next snapshot.
            self.work(Budget {
                steps,
                ..Budget::UNLIMITED
            })
            .ok();
            self.interrupt = interrupt;
        }
    }

    /// Goes on with the journey, for at most `budget`. A breakdown ends it, and pauses.
    pub(super) fn work(&mut self, budget: Budget) -> Result<(), Error> {
        let Some(mut journey) = self.journey.take() else {
            return Ok(());
        };
        let result = self.travel(&mut journey, budget);
        if !journey.is_replay() {
            self.story.reach(self.time());
            self.changed();
        }
        match result {
            Ok(true) => self.arrive(journey),
            Ok(false) | Err(Error::Interrupted) => self.journey = Some(journey),
            Err(error) => {
                self.clock.paused = true;
                return Err(self.report(error));
            }
        }
        Ok(())
    }

    /// How far a journey is that the user waits for.
    pub(super) fn progress(&self) -> Option<Progress> {
        let journey = self.journey.as_ref().filter(|journey| !journey.is_play())?;
        let now = journey
            .replay
            .as_ref()
            .unwrap_or(&self.cursor)
            .moment
            .time();
        let fraction = (now - journey.from) / (journey.target - journey.from);
        Some(Progress {
            label: if journey.is_replay() {
                "Replaying"
            } else {
                "Running"
            },
            fraction: Some(fraction.clamp(0.0, 1.0)).filter(|fraction| fraction.is_finite()),
        })
    }

    /// The present, as a place to come back to.
    pub(super) fn bookmark(&mut self, label: String) -> Bookmark {
        self.checkpoints.keep(&self.story, &self.cursor);
        Bookmark {
            label,
            story: self.story.clone(),
            time: self.time(),
        }
    }

    /// Makes `before` the place that undo returns to.
    pub(super) fn remember(&mut self, before: Bookmark) {
        self.redo.clear();
        self.undo.push(before);
        let most_shelved = (MOST_SHELVED_BYTES / self.cursor.moment.bytes().max(1)).max(1);
        let shelved = |undo: &[Bookmark]| {
            undo.iter()
                .filter(|old| old.story.shelved.is_some())
                .count()
        };
        while self.undo.len() > MOST_UNDONE || shelved(&self.undo) > most_shelved {
            self.undo.remove(0);
        }
    }

    /// Returns whether it has arrived.
    fn travel(&mut self, journey: &mut Journey, budget: Budget) -> Result<bool, Error> {
        let story = journey.story.as_ref().unwrap_or(&self.story);
        let sparseness = if journey.is_replay() { 1 } else { PLAY_SPACING };
        let cursor = journey.replay.as_mut().unwrap_or(&mut self.cursor);
        let one_step = matches!(journey.purpose, Purpose::Step);
        let (began, mut deadline) = (Instant::now(), Deadline::after(budget.time));
        let mut left = if one_step {
            budget.steps.min(1)
        } else {
            budget.steps
        };
        loop {
            let mut stop = story.stop(cursor.chapter, journey.target);
            while cursor.moment.time() == stop {
                if cursor.chapter == story.chapter_at(journey.target) {
                    return Ok(true);
                }
                story.turn_page(cursor)?;
                cursor.moment.configure(&self.recording);
                stop = story.stop(cursor.chapter, journey.target);
            }
            if left == 0 {
                return Ok(one_step && cursor.moment.time() != journey.from);
            }
            let (spacing, before) = (spacing(cursor) * sparseness, cursor.moment.world.steps());
            let mut steps = Steps((spacing - before % spacing).min(left));
            cursor
                .moment
                .advance(stop, &self.interrupt, &mut (&mut steps, &mut deadline))?;
            let after = cursor.moment.world.steps();
            if after / spacing > before / spacing {
                self.checkpoints.keep(story, cursor);
            }
            left = if began.elapsed() < budget.time {
                left.saturating_sub((after - before).max(1))
            } else {
                0
            };
        }
    }

    fn arrive(&mut self, journey: Journey) {
        match journey.purpose {
            Purpose::Undo => {
                let label = self.undo.pop().map(|undone| undone.label);
                let here = self.bookmark(label.unwrap_or_default());
                self.redo.push(here);
            }
            Purpose::Redo => {
                let label = self.redo.pop().map(|redone| redone.label);
                let here = self.bookmark(label.unwrap_or_default());
                self.undo.push(here);
            }
            Purpose::Reset => {
                let here = self.bookmark("reset".into());
                self.remember(here);
            }
            Purpose::Play | Purpose::Step | Purpose::Run | Purpose::Scrub => {}
        }
        if let Some(story) = journey.story {
            (self.story, self.gesture) = (story, None);
        } else if let Some(replay) = &journey.replay {
            self.leave_for(replay.chapter);
        }
        if let Some(replay) = journey.replay {
            self.cursor = replay;
            self.cursor.moment.configure(&self.recording);
            self.story.reach(self.time());
            self.books
                .rewind(self.story.start().seconds(), self.time().seconds());
            self.changed();
        }
    }
}

/// Steps between the checkpoints of a replay.
fn spacing(cursor: &Cursor) -> u64 {
    let most = match cursor.moment.world.plan().integrator {
        IntegratorKind::Gauss => 256,
        _ => 8192,
    };
    (CHECKPOINT_PAIRS / cursor.moment.pairs().max(1)).clamp(4, most) as u64
}
