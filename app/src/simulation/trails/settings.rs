//! What the user and a scene can choose about trails.

use serde::{Deserialize, Serialize};
use universe_engine::Error;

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
    pub(in crate::simulation) fn check(&self) -> Result<(), Error> {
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
