//! Energy, momentum and angular momentum, and where any of them has gone.
//!
//! Whatever changes them on purpose is booked to an account. The bodies' totals plus the accounts
//! then stay at their first value, and any drift from it is the integrator's error.

use std::ops::{Add, AddAssign, Sub};

use glam::DVec3;
use serde::{Deserialize, Serialize};

/// An amount of each conserved quantity, in SI. Angular momentum is about the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    /// Joules.
    pub energy: f64,
    /// kg m/s.
    pub momentum: DVec3,
    /// kg m^2/s.
    pub angular_momentum: DVec3,
}

impl Totals {
    pub(crate) fn of_motion(mass: f64, position: DVec3, velocity: DVec3) -> Self {
        Self {
            energy: 0.5 * mass * velocity.length_squared(),
            momentum: mass * velocity,
            angular_momentum: mass * position.cross(velocity),
        }
    }

    fn plus(self, sign: f64, other: Self) -> Self {
        Self {
            energy: self.energy + sign * other.energy,
            momentum: self.momentum + sign * other.momentum,
            angular_momentum: self.angular_momentum + sign * other.angular_momentum,
        }
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.plus(1.0, other)
    }
}

impl Sub for Totals {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.plus(-1.0, other)
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// What has left the bodies' motion, by cause. What was put in counts as negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accounts {
    /// Its energy is heat, and its angular momentum is the spin of merged bodies.
    pub collisions: Totals,
    /// Energy alone, and negative: the potential energy that merged bodies had in each other's
    /// field, and that now binds one body.
    pub binding: Totals,
    /// Taken by the walls of the box.
    pub walls: Totals,
    /// Taken by fixed bodies, by the source of uniform gravity, and by the fixed poles of
    /// flattened bodies.
    pub outside: Totals,
    /// Taken out by the user: bodies added, removed or changed, and changed laws.
    pub edits: Totals,
}

impl Accounts {
    /// All of them together.
    pub fn sum(&self) -> Totals {
        self.collisions + self.binding + self.walls + self.outside + self.edits
    }
}

impl Add for Accounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            collisions: self.collisions + other.collisions,
            binding: self.binding + other.binding,
            walls: self.walls + other.walls,
            outside: self.outside + other.outside,
            edits: self.edits + other.edits,
        }
    }
}

/// One body's absorption by another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Merge {
    /// Seconds since the scene's start.
    pub time: f64,
    /// The body that goes on. An id means nothing in a file.
    #[serde(skip)]
    pub body: Option<crate::BodyId>,
    /// Its name.
    pub survivor: String,
    /// The name of the body that is gone.
    pub absorbed: String,
    /// Their relative speed, in m/s.
    pub speed: f64,
    /// As [`Impact::site`](crate::Impact::site).
    pub site: Option<(DVec3, f64)>,
}

/// A merge is the same after saving, which keeps no id.
impl PartialEq for Merge {
    fn eq(&self, other: &Self) -> bool {
        (self.time, self.speed, self.site) == (other.time, other.speed, other.site)
            && (&self.survivor, &self.absorbed) == (&other.survivor, &other.absorbed)
    }
}

/// The drift of each conserved quantity, over a size that cannot cancel to zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Drift {
    /// Over kinetic plus the magnitude of potential energy. Positive for a gain.
    pub energy: f64,
    /// Over the sum of m |v|.
    pub momentum: f64,
    /// Over the sum of m |r| |v|.
    pub angular_momentum: f64,
}

/// The books at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Balance {
    /// What the bodies had at the start.
    pub initial: Totals,
    /// What they have now, with the terms of every force that is on.
    pub current: Totals,
    /// What has left them.
    pub booked: Accounts,
    /// What is not accounted for.
    pub drift: Drift,
}

/// The denominators of [`Drift`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scales {
    pub energy: f64,
    pub momentum: f64,
    pub angular_momentum: f64,
}

impl Scales {
    fn max(self, other: Self) -> Self {
        Self {
            energy: self.energy.max(other.energy),
            momentum: self.momentum.max(other.momentum),
            angular_momentum: self.angular_momentum.max(other.angular_momentum),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    initial: Totals,
    /// The largest at the start or at any booking.
    scales: Scales,
    pub accounts: Accounts,
    pub merges: Vec<Merge>,
}

impl Ledger {
    pub fn open((initial, scales): (Totals, Scales)) -> Self {
        Self {
            initial,
            scales,
            accounts: Accounts::default(),
            merges: Vec::new(),
        }
    }

    /// What left the bodies in a jump from one measurement to another.
    pub fn loss(&mut self, before: (Totals, Scales), after: (Totals, Scales)) -> Totals {
        self.scales = self.scales.max(before.1).max(after.1);
        before.0 - after.0
    }

    /// What the bodies would have now, but for drift.
    pub fn expected(&self, unbooked: Accounts) -> Totals {
        self.initial - (self.accounts + unbooked).sum()
    }

    /// `unbooked` is what has left since the last booking.
    pub fn balance(&self, (current, now): (Totals, Scales), unbooked: Accounts) -> Balance {
        let booked = self.accounts + unbooked;
        let error = current - self.initial + booked.sum();
        // A system that starts at rest has no momentum to measure by, so the present counts too.
        // For energy it counts only as a last resort: a close pass would hide the error it makes.
        let mut scales = self.scales.max(now);
        if self.scales.energy > 0.0 {
            scales.energy = self.scales.energy;
        }
        let over = |error: f64, scale: f64| if scale > 0.0 { error / scale } else { 0.0 };
        Balance {
            initial: self.initial,
            current,
            booked,
            drift: Drift {
                energy: over(error.energy, scales.energy),
                momentum: over(error.momentum.length(), scales.momentum),
                angular_momentum: over(error.angular_momentum.length(), scales.angular_momentum),
            },
        }
    }
}
