//! The `orbit` of a body in a scene file.

use std::collections::HashSet;
use std::f64::consts::TAU;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::orbit::{self, Centre, Elements};
use crate::quantity::{Angle, Duration, Length};
use crate::units::Dimension;
use crate::{Body, Error};

/// A conic, whose size is one of `a`, `q` and `period`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with \"around\" and a size"
)]
pub(super) struct OrbitEntry {
    around: Around,
    /// The semi-major axis; a hyperbola's is negative.
    a: Option<Length>,
    /// The distance at periapsis.
    q: Option<Length>,
    /// The time of one turn.
    period: Option<Duration>,
    /// The eccentricity, from 0 up.
    #[serde(default)]
    e: f64,
    /// The inclination.
    #[serde(default)]
    i: Angle,
    /// The longitude of the ascending node.
    #[serde(default)]
    node: Angle,
    /// The argument of periapsis.
    #[serde(default)]
    peri: Angle,
    /// The place on the orbit; negative before periapsis.
    true_anomaly: Option<Angle>,
    /// Instead of `true_anomaly`.
    mean_anomaly: Option<Angle>,
}

/// What is orbited: a body, or the barycentre of several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a body's name, or a list of names")]
pub enum Around {
    /// A name.
    One(String),
    /// Names.
    Several(Vec<String>),
}

impl Around {
    pub(crate) fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

impl OrbitEntry {
    /// The position and velocity of a body of this `mass`. `find` looks up the others by name.
    pub fn state<'a>(
        &self,
        g: f64,
        mass: f64,
        find: impl Fn(&str) -> Result<&'a Body, Error>,
    ) -> Result<(DVec3, DVec3), Error> {
        let (mut around, mut named) = (Vec::new(), HashSet::new());
        for name in self.around.names() {
            let body = find(name).map_err(|error| error.at("around"))?;
            require(
                named.insert(std::ptr::from_ref(body)),
                "around",
                "names a body twice",
            )?;
            around.push(body);
        }
        let centre = Centre::of(around.iter().map(|body| Centre {
            gm: g * body.mass,
            position: body.position,
            velocity: body.velocity,
            fixed: body.fixed,
        }));
        let gm = centre.gm_with(g * mass);
        require(
            gm > 0.0,
            "around",
            "has no gravity to orbit in; it needs a mass, and G above 0",
        )?;
        let (position, velocity) = self.elements(gm)?.state(gm);
        Ok((centre.position + position, centre.velocity + velocity))
    }

    fn elements(&self, gm: f64) -> Result<Elements, Error> {
        let e = self.e;
        require(e >= 0.0, "e", "cannot be negative")?;
        let q = match (self.a, self.q, self.period) {
            (Some(Length(a)), None, None) => {
                require(e != 1.0, "a", "is infinite for a parabola; give q")?;
                require(
                    e > 1.0 || a > 0.0,
                    "a",
                    "must be positive when e is below 1",
                )?;
                require(
                    e < 1.0 || a < 0.0,
                    "a",
                    "must be negative when e is above 1; or give q",
                )?;
                a * (1.0 - e)
            }
            (None, Some(Length(q)), None) => {
                require(q > 0.0, "q", "must be positive")?;
                q
            }
            (None, None, Some(Duration(period))) => {
                require(e < 1.0, "period", "needs e below 1; give q")?;
                require(period > 0.0, "period", "must be positive")?;
                (gm * (period / TAU).powi(2)).cbrt() * (1.0 - e)
            }
            _ => return Err(Error::invalid("give exactly one of a, q and period").at("a")),
        };
        let true_anomaly = match (self.true_anomaly, self.mean_anomaly) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid("give either this or true_anomaly").at("mean_anomaly"));
            }
            (None, Some(Angle(mean))) => orbit::true_anomaly(e, mean),
            (given, None) => given.unwrap_or_default().0,
        };
        let elements = Elements {
            q,
            e,
            i: self.i.0,
            node: self.node.0,
            peri: self.peri.0,
            true_anomaly,
        };
        if e >= 1.0 && 1.0 + e * true_anomaly.cos() <= 0.0 {
            let limit = Dimension::Angle.show(elements.farthest_anomaly());
            let cause = format!("this orbit only reaches {limit} from its periapsis");
            return Err(Error::invalid(cause).at("true_anomaly"));
        }
        Ok(elements)
    }
}
