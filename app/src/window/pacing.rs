//! When the window draws: continuously while anything moves, and otherwise not at all.

use std::time::{Duration, Instant};

/// Frames drawn after the last input, which ImGui needs to settle its layout.
const SETTLING: u32 = 3;
/// The time between frames when the driver does not wait for the display, as under Xvfb.
const SHORTEST: Duration = Duration::from_millis(4);
/// The seconds that the first frame after a rest stands for.
const FIRST_FRAME: f64 = 1.0 / 60.0;
/// The most seconds that any frame stands for, so that a stall does not fling the camera.
const LONGEST_FRAME: f64 = 0.25;
/// Seconds over which the frame rate is counted.
const COUNTING: f64 = 0.5;

#[derive(Debug, Default)]
pub(super) struct Pacing {
    /// Frames to draw even if nothing else moves.
    owed: u32,
    /// When the last frame began, if the next follows straight on.
    last: Option<Instant>,
    counted: (u32, f64),
    rate: Option<f64>,
}

impl Pacing {
    /// Something has changed.
    pub fn wake(&mut self) {
        self.owed = self.owed.max(SETTLING);
    }

    /// When to draw next, if at all. `moving` is whether anything moves by itself.
    pub fn next_frame(&mut self, moving: bool, now: Instant) -> Option<Instant> {
        if moving || self.owed > 0 {
            return Some(self.last.map_or(now, |last| last + SHORTEST));
        }
        self.last = None;
        None
    }

    /// Starts a frame, and returns the seconds that it stands for.
    pub fn begin(&mut self, now: Instant) -> f64 {
        self.owed = self.owed.saturating_sub(1);
        let Some(last) = self.last.replace(now) else {
            return FIRST_FRAME;
        };
        let seconds = (now - last).as_secs_f64();
        let (frames, total) = (self.counted.0 + 1, self.counted.1 + seconds);
        self.counted = (frames, total);
        if total >= COUNTING {
            (self.rate, self.counted) = (Some(f64::from(frames) / total), (0, 0.0));
        }
        seconds.clamp(1e-6, LONGEST_FRAME)
    }

    /// Frames a second, while it last drew continuously.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_untouched_window_stops_drawing_and_its_rest_is_no_frame_time() {
        let (mut pacing, mut now) = (Pacing::default(), Instant::now());
        pacing.wake();
        for _ in 0..SETTLING {
            now = pacing.next_frame(false, now).unwrap();
            pacing.begin(now);
        }
        assert_eq!(pacing.next_frame(false, now), None);
        assert_eq!(pacing.begin(now + Duration::from_secs(60)), FIRST_FRAME);
    }
}
