//! Quantities as they stand in a file: a bare number or a string with its unit. Each type reads
//! either into SI, and writes the bare number.

use std::fmt;
use std::str::FromStr;

use glam::DVec3;
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::Error;
use crate::units::Dimension;

macro_rules! quantities {
    ($($name:ident),*) => {$(
        #[doc = concat!("A [`Dimension::", stringify!($name), "`], in SI.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        pub struct $name(pub f64);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Dimension::$name).map(Self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_f64(self.0 / Dimension::$name.bare(1.0))
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                Dimension::$name.parse(text).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&Dimension::$name.show(self.0))
            }
        }

        impl From<f64> for $name {
            fn from(value: f64) -> Self {
                Self(value)
            }
        }

        impl From<$name> for f64 {
            fn from(quantity: $name) -> f64 {
                quantity.0
            }
        }
    )*};
}
quantities!(
    Length,
    Duration,
    Mass,
    Angle,
    Speed,
    Acceleration,
    Gm,
    TimeScale
);

impl Visitor<'_> for Dimension {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}: a number, or a string with its unit")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(self.bare(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(self.bare(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(self.bare(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        self.parse(text).map_err(E::custom)
    }
}

/// Three quantities of one kind: `[x, y, z]` in a file, `x,y,z` on a command line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Triple<Q>(pub [Q; 3]);

impl<Q: Copy + Into<f64>> Triple<Q> {
    /// The vector, in SI.
    pub fn vector(self) -> DVec3 {
        DVec3::from_array(self.0.map(Into::into))
    }
}

impl<Q: From<f64>> From<DVec3> for Triple<Q> {
    fn from(vector: DVec3) -> Self {
        Self(vector.to_array().map(Q::from))
    }
}

impl<Q> TryFrom<Vec<Q>> for Triple<Q> {
    type Error = Error;

    fn try_from(values: Vec<Q>) -> Result<Self, Error> {
        let cause = |found| format!("needs three values (x, y and z), not {found}");
        let array = values.try_into();
        array
            .map(Self)
            .map_err(|v: Vec<Q>| Error::invalid(cause(v.len())))
    }
}

impl<'de, Q: Deserialize<'de>> Deserialize<'de> for Triple<Q> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(Vec::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl<Q: FromStr<Err = Error>> FromStr for Triple<Q> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let values: Result<Vec<Q>, Error> = text.split(',').map(str::parse).collect();
        values?.try_into()
    }
}
