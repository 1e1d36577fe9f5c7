//! One body on its own, outside the store.

use std::sync::Arc;

use glam::DVec3;

use crate::Error;
use crate::error::require;

/// One body, as it is added, read or edited.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    /// Kilograms. A massless body feels gravity and exerts none.
    pub mass: f64,
    /// Metres: the size that collides, not the size that is drawn.
    pub radius: f64,
    /// Metres.
    pub position: DVec3,
    /// Metres a second.
    pub velocity: DVec3,
    /// Held in place. Its velocity is zero.
    pub fixed: bool,
    /// Whatever is not needed at each step.
    pub details: Details,
}

/// A body's cold data. The default costs no memory in the store.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// Empty if it has none.
    pub name: String,
    /// sRGB.
    pub color: Option<[u8; 3]>,
    /// Whether it shines. If unset, its mass decides.
    pub star: Option<bool>,
    /// The flattening of its gravity.
    pub oblateness: Option<Oblateness>,
    /// How to draw it. The engine only keeps this; read it with [`section`](crate::scene::section).
    pub look: Option<Arc<serde_json::Value>>,
}

/// The second zonal harmonic of a body's gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Oblateness {
    /// The coefficient, positive for a flattened body.
    pub j2: f64,
    /// The radius that the coefficient refers to, in metres.
    pub radius: f64,
    /// The direction of the axis of symmetry, of any length.
    pub pole: DVec3,
}

impl Body {
    /// Refuses what no integrator could start from, naming the key.
    pub fn check(&self) -> Result<(), Error> {
        for (key, size) in [("mass", self.mass), ("radius", self.radius)] {
            require(size >= 0.0, key, "cannot be negative")?;
            require(size.is_finite(), key, "is too large")?;
        }
        for (key, vector) in [("position", self.position), ("velocity", self.velocity)] {
            // Its square is cubed for the pair law.
            require(vector.length() < 1e100, key, "is too large")?;
        }
        let moving = self.velocity != DVec3::ZERO;
        require(!(self.fixed && moving), "velocity", "a fixed body has none")?;
        if let Some(Oblateness { j2, radius, pole }) = self.details.oblateness {
            require(j2.abs() <= 1.0, "j2", "must lie between -1 and 1")?;
            require(radius > 0.0, "j2", "needs a radius or a j2_radius")?;
            require(pole.try_normalize().is_some(), "pole", "has no direction")?;
        }
        Ok(())
    }
}
