//! The progress bar. It moves without stopping the world: each stop works out the state of every
//! body, which for a million takes longer than the time between two moves.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use universe_engine::{Deadline, Span, Time, Watcher, quantity};

/// How often it moves.
pub const INTERVAL: Duration = Duration::from_millis(100);
const TICKS: f64 = 1e6;

pub struct Progress {
    pub bar: ProgressBar,
    next: Deadline,
    start: f64,
    end: f64,
}

impl Progress {
    /// For a run between two times, which stands at `now`.
    pub fn new([start, end]: [f64; 2], now: Time) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}  {eta} left")?;
        let bar = ProgressBar::new(TICKS as u64)
            .with_style(style)
            .with_position(ticks([start, end], now))
            .with_finish(ProgressFinish::AndClear);
        bar.reset_eta();
        Ok(Self {
            bar,
            next: Deadline::after(INTERVAL),
            start,
            end,
        })
    }
}

impl Watcher for Progress {
    #[inline]
    fn moved(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
        if self.next.moved(span).is_break() {
            let elapsed = quantity::Duration(span.start().seconds() - self.start);
            (self.bar).set_position(ticks([self.start, self.end], span.start()));
            self.bar.set_message(elapsed.to_string());
            self.next = Deadline::after(INTERVAL);
        }
        ControlFlow::Continue(())
    }
}

fn ticks([start, end]: [f64; 2], now: Time) -> u64 {
    ((now.seconds() - start) / (end - start) * TICKS) as u64
}
