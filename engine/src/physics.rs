//! The settings of a world: the `physics` object of a scene file.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::choice::choice;
use crate::error::{require, require_size};
use crate::forces::Extras;
use crate::quantity::{Acceleration, Duration, Length, Triple};
use crate::{Bodies, Error, IntegratorKind, constants};

/// The laws, and the methods that follow them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, SmartDefault)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub struct Physics {
    /// The constant of gravitation: 1 for textbook units, 0 for no mutual gravity.
    #[serde(rename = "G")]
    #[default(constants::G)]
    pub g: f64,
    /// How time is stepped.
    #[default(IntegratorKind::Auto)]
    pub integrator: IntegratorKind,
    /// The step of a fixed-step integrator, and the longest that `gauss` may take. If unset, it is
    /// chosen from the scene.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<Duration>,
    /// The relative error that `gauss` aims at in one step.
    #[default(1e-16)]
    pub tolerance: f64,
    /// How gravity is summed.
    #[default(SolverKind::Auto)]
    pub solver: SolverKind,
    /// The rms relative error in the accelerations that `tree` keeps under.
    #[default(1e-3)]
    pub accuracy: f64,
    /// How gravity is tamed at short range.
    #[serde(deserialize_with = "softening")]
    #[default(Softening::None)]
    pub softening: Softening,
    /// What touching bodies do.
    #[default(Collisions::Merge)]
    pub collisions: Collisions,
    /// The share of their closing speed with which two `elastic` bodies part.
    #[default(1.0)]
    pub restitution: f64,
    /// The factor on the first post-Newtonian terms: 0 is off, 1 is nature. A file may also say
    /// `false` or `true`.
    #[serde(deserialize_with = "strength")]
    #[schemars(with = "Strength")]
    pub relativity: f64,
    /// Whether the J2 of the bodies that give one acts.
    #[default(true)]
    pub j2: bool,
    /// An acceleration that every free body feels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uniform_gravity: Option<Triple<Acceleration>>,
    /// Walls that keep the bodies in.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub walls: Option<Walls>,
}

impl Physics {
    /// Refuses values that mean nothing and combinations that cannot run, naming the key.
    pub fn check(&self) -> Result<(), Error> {
        let share = |key, value| require((0.0..=1.0).contains(&value), key, "must be from 0 to 1");
        require_size("G", self.g)?;
        Extras::check(self)?;
        share("restitution", self.restitution)?;
        if let Some(Duration(step)) = self.step {
            require(step > 0.0 && step.is_finite(), "step", "must be positive")?;
        }
        let usable = (1e-20..=1e-6).contains(&self.tolerance);
        require(usable, "tolerance", "must be from 1e-20 to 1e-6")?;
        let usable = (1e-5..=1e-2).contains(&self.accuracy);
        require(usable, "accuracy", "must be from 1e-5 to 1e-2")?;
        if let Softening::Plummer(length) | Softening::MinDistance(length) = self.softening {
            require_size("softening", length.0)?;
        }
        if let Some(walls) = self.walls {
            let open = walls.min.vector().cmplt(walls.max.vector()).all();
            require(open, "box", "min must be less than max on every axis")?;
            share("box.restitution", walls.restitution)?;
            require_size("box.friction", walls.friction)?;
        }
        if self.integrator == IntegratorKind::WisdomHolman {
            let force = Extras::new(&Bodies::default(), self).beyond_the_map();
            if let Some(key) = force.or(self.walls.map(|_| "box")) {
                let cause = format!(
                    "wisdom-holman follows orbits about a star, with no {key}; use another"
                );
                return Err(Error::invalid(cause).at("integrator"));
            }
        }
        require(
            (self.integrator, self.solver) != (IntegratorKind::Gauss, SolverKind::Tree),
            "solver",
            "gauss cannot converge on approximate forces; use direct, or another integrator",
        )?;
        require(
            self.integrator != IntegratorKind::Gauss
                || !matches!(self.solver, SolverKind::DirectF32 | SolverKind::Gpu),
            "solver",
            "gauss cannot converge on single-precision forces; use direct, or another integrator",
        )
    }
}

choice! {
    /// A method of summing gravity.
    SolverKind {
        /// Chosen from the scene.
        Auto = "auto",
        /// Every pair, in double precision.
        Direct = "direct",
        /// Every pair, in single precision: over twice as fast, to about six digits.
        DirectF32 = "direct-f32",
        /// A fast multipole method, to the `accuracy`, at a linear cost.
        Tree = "tree",
        /// Every pair, in single precision, on a GPU. Without one, `direct-f32` stands in.
        Gpu = "gpu",
    }
}

choice! {
    /// What two bodies do when they touch.
    Collisions {
        /// They become one.
        Merge = "merge",
        /// They bounce, with the `restitution`.
        Elastic = "elastic",
        /// They pass through each other.
        Ignore = "ignore",
    }
}

/// A change to the inverse-square law that keeps it finite at zero distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Softening {
    /// Point masses.
    None,
    /// The squared distance grows by the square of this length.
    Plummer(Length),
    /// Newton's law beyond this distance, and that of a uniform ball within it.
    MinDistance(Length),
}

impl FromStr for Softening {
    type Err = Error;

    /// `none`, `plummer:LENGTH` or `min_distance:LENGTH`.
    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once([':', '=']) {
            None if text == "none" => Ok(Self::None),
            Some(("plummer", length)) => length.parse().map(Self::Plummer),
            Some(("min_distance" | "min-distance", length)) => {
                length.parse().map(Self::MinDistance)
            }
            _ => Err(Error::invalid(
                "use none, plummer:LENGTH or min_distance:LENGTH",
            )),
        }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with min and max")]
pub struct Walls {
    /// The corner with the least coordinates.
    pub min: Triple<Length>,
    /// The opposite corner.
    pub max: Triple<Length>,
    /// The share of its speed towards a wall with which a body leaves it.
    #[serde(default = "Walls::full_restitution")]
    pub restitution: f64,
    /// Coulomb's coefficient: the most impulse along a wall for each unit of impulse across it.
    #[serde(default)]
    pub friction: f64,
}

impl Walls {
    /// A box that takes nothing from what bounces off it.
    pub fn between(min: Triple<Length>, max: Triple<Length>) -> Self {
        Self {
            min,
            max,
            restitution: Self::full_restitution(),
            friction: 0.0,
        }
    }

    fn full_restitution() -> f64 {
        1.0
    }

    /// The length of the shortest edge.
    pub(crate) fn narrowest(&self) -> f64 {
        (self.max.vector() - self.min.vector()).min_element()
    }
}

/// Straight from the text, a bare length would be called bad JSON.
fn softening<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Softening, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    if !value.is_string() && !value.is_object() {
        return Err(de::Error::custom(
            r#"use "none", {"plummer": L} or {"min_distance": L}"#,
        ));
    }
    Softening::deserialize(value).map_err(de::Error::custom)
}

/// A switch, or a factor.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true, false or a strength")]
enum Strength {
    Switch(bool),
    Factor(f64),
}

fn strength<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(match Strength::deserialize(deserializer)? {
        Strength::Switch(on) => f64::from(on),
        Strength::Factor(factor) => factor,
    })
}
