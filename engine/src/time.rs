//! Simulated time, as a compensated sum: a billion short steps add up without loss.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// Seconds since the scene's start, to about 32 digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Time(f64, f64);

impl Time {
    /// The nearest `f64`.
    pub fn seconds(self) -> f64 {
        self.0
    }
}

impl From<f64> for Time {
    fn from(seconds: f64) -> Self {
        Self(seconds, 0.0)
    }
}

impl Add<f64> for Time {
    type Output = Self;

    #[inline]
    fn add(self, seconds: f64) -> Self {
        let (sum, lost) = two_sum(self.0, seconds);
        let (high, low) = two_sum(sum, lost + self.1);
        Self(high, low)
    }
}

impl Sub for Time {
    /// Seconds.
    type Output = f64;

    #[inline]
    fn sub(self, earlier: Self) -> f64 {
        (self.0 - earlier.0) + (self.1 - earlier.1)
    }
}

/// The rounded sum and exactly what the rounding lost (Knuth), of numbers or of vectors.
#[inline(always)]
pub(crate) fn two_sum<T: Copy + Add<Output = T> + Sub<Output = T>>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}
