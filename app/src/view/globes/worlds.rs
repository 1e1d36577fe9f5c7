//! The surfaces that a body can have: those of the real worlds, and kinds for any other.

use std::sync::Arc;

use glam::Vec3;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use universe_engine::constants::{EARTH_MASS, SUN_MASS};
use universe_render_vk::{Map, Storm, Surface, Terrain};

use super::paint::{Band, Patch, direction, linear, packed, paint, srgb};
use super::{Painted, atlas};
use crate::view::looks;

/// What a body's `surface` can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(in crate::view) enum World {
    Rocky,
    Icy,
    Giant,
    Plain,
    Hole,
    Sun,
    Mercury,
    Venus,
    Earth,
    Moon,
    Mars,
    Jupiter,
    Io,
    Europa,
    Ganymede,
    Callisto,
    Saturn,
    Uranus,
    Neptune,
    Pluto,
}

/// A world, and for a kind, the body's seed and sRGB colour.
pub(super) type Variety = (World, u32, u32);

impl World {
    /// The real world with this name. A copy, such as `Earth 2`, counts.
    pub fn named(name: &str) -> Option<Self> {
        let stem = name
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim()
            .to_lowercase();
        let world: Result<_, serde::de::value::Error> = Self::deserialize(stem.into_deserializer());
        world.ok().filter(|world| world.is_real())
    }

    /// What a body of so many kilograms and metres is likely to be.
    pub fn likely(mass: f64, radius: f64) -> Self {
        let density = mass / (4.0 / 3.0 * std::f64::consts::PI * radius.powi(3));
        let is_compact = radius > 0.0 && density > 1e7 || mass > 0.08 * SUN_MASS;
        if looks::is_hole(mass, radius) {
            Self::Hole
        } else if radius < 50.0 && mass < 1e15 || is_compact {
            // A ball, a probe or a dead star.
            Self::Plain
        } else if mass > 10.0 * EARTH_MASS || radius > 1.5e7 {
            Self::Giant
        } else if mass > 1e19 && density < 2300.0 {
            Self::Icy
        } else {
            Self::Rocky
        }
    }

    /// The sRGB colour of a real world from afar.
    pub fn color(self) -> Option<[u8; 3]> {
        let color: u32 = match self {
            Self::Mercury | Self::Moon | Self::Ganymede | Self::Callisto => 0xb4aca4,
            Self::Venus | Self::Saturn => 0xead294,
            Self::Earth | Self::Neptune => 0x5490ee,
            Self::Mars => 0xde6c42,
            Self::Jupiter | Self::Europa | Self::Pluto => 0xdcbc98,
            Self::Io => 0xecd45c,
            Self::Uranus => 0x92dce2,
            _ => return None,
        };
        let [_, color @ ..] = color.to_be_bytes();
        Some(color)
    }

    fn is_real(self) -> bool {
        !matches!(
            self,
            Self::Rocky | Self::Icy | Self::Giant | Self::Plain | Self::Hole
        )
    }

    /// The light that its air scatters, if it has any. `color` is the body's own.
    pub fn air(self, mass: f64, color: Vec3) -> Option<Vec3> {
        Some(match self {
            Self::Earth => Vec3::new(0.13, 0.34, 0.85),
            Self::Venus => Vec3::new(0.5, 0.43, 0.28),
            Self::Mars => Vec3::new(0.24, 0.17, 0.13),
            Self::Jupiter | Self::Saturn => Vec3::new(0.1, 0.11, 0.13),
            Self::Uranus | Self::Neptune => Vec3::new(0.1, 0.2, 0.32),
            Self::Pluto => Vec3::new(0.02, 0.04, 0.09),
            Self::Giant => 0.25 * color,
            Self::Rocky | Self::Icy if mass > 0.3 * EARTH_MASS => {
                0.5 * color.lerp(Vec3::new(0.3, 0.55, 1.0), 0.5)
            }
            _ => return None,
        })
    }

    /// `seed` and the sRGB `color` matter only to a kind.
    pub fn surface(self, seed: u32, [red, green, blue]: [u8; 3], painted: &Painted) -> Surface {
        let variety = match self.is_real() {
            true => (self, self as u32, 0),
            false => (self, seed, u32::from_be_bytes([0, red, green, blue])),
        };
        painted.get(variety, make)
    }
}

/// A number in [0, 1) that depends on `seed` and `draw` alone (SplitMix64's finaliser).
pub(super) fn lot(seed: u32, draw: u32) -> f32 {
    let mut key = (u64::from(seed) << 32 | u64::from(draw)).wrapping_add(0x9e37_79b9_7f4a_7c15);
    key = (key ^ key >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    key = (key ^ key >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (key >> 40) as f32 / 16_777_216.0
}

fn make((world, seed, color): Variety) -> Surface {
    use atlas::*;
    let surface = |terrain, map: Map, warp, grain| Surface {
        terrain,
        map: Some(map.into()),
        seed: seed as u8,
        warp,
        grain,
        ..Surface::default()
    };
    let rock = |bands: &[Band], patches, [warp, grain, craters, cracks]: [f32; 4]| Surface {
        craters,
        cracks,
        ..surface(Terrain::Rock, paint(bands, 5.0, patches), warp, grain)
    };
    let gas = |bands, soft, warp, grain, storm: Option<(f32, f32, f32, u32)>| Surface {
        storm: storm.map(|(north, east, radius, color)| Storm {
            place: direction(north, east),
            radius,
            color: linear(color),
        }),
        ..surface(Terrain::Gas, paint(bands, soft, &[]), warp, grain)
    };
    let all = |color| [(-90.0, color)];
    let lot = |draw| lot(seed, draw);
    let shade = |pale: f32, gain: f32| {
        packed((gain * srgb(color).lerp(Vec3::splat(0.75), pale)).min(Vec3::ONE))
    };
    let patches = |pale, [least, most]: [f32; 2]| -> Vec<Patch> {
        let patch = |n: u32| {
            let [north, east, tall, wide, tone] =
                [0, 1, 2, 3, 4].map(|draw| lot(10 + 5 * n + draw));
            let (size, gain) = (34.0 - n as f32, least + (most - least) * tone);
            (
                120.0 * north - 60.0,
                360.0 * east - 180.0,
                size * (0.3 + 0.5 * tall),
                size * (0.4 + wide),
                shade(pale, gain),
            )
        };
        (0..26).map(patch).collect()
    };
    match world {
        World::Plain | World::Sun => Surface::default(),
        World::Hole => Surface {
            terrain: Terrain::Hole,
            ..Surface::default()
        },
        World::Mercury => rock(&all(0x888079), MERCURY, [0.06, 0.35, 1.0, 0.0]),
        World::Venus => gas(VENUS, 12.0, 0.16, 0.22, None),
        World::Earth => Surface {
            coast: coast(),
            ..surface(Terrain::Ocean, paint(EARTH_ZONES, 4.0, EARTH), 0.035, 0.6)
        },
        World::Moon => rock(&all(0x9e9b96), MOON, [0.05, 0.3, 1.0, 0.0]),
        World::Mars => rock(MARS_ZONES, MARS, [0.06, 0.35, 0.25, 0.0]),
        World::Jupiter => gas(
            JUPITER,
            1.6,
            0.04,
            0.6,
            Some((-21.0, -60.0, 0.16, 0xb87c58)),
        ),
        World::Io => rock(IO_ZONES, IO, [0.05, 0.6, 0.0, 0.0]),
        World::Europa => rock(&all(0xd4ccbc), EUROPA, [0.1, 0.2, 0.02, 1.0]),
        World::Ganymede => rock(
            &[(48.0, 0xb0aca8), (-48.0, 0x9a9288), (-90.0, 0xb0aca8)],
            GANYMEDE,
            [0.08, 0.4, 0.5, 0.2],
        ),
        World::Callisto => rock(&all(0x5e554b), CALLISTO, [0.03, 0.7, 1.0, 0.0]),
        World::Saturn => gas(SATURN, 2.5, 0.008, 0.12, None),
        World::Uranus => gas(URANUS, 9.0, 0.01, 0.04, None),
        World::Neptune => gas(NEPTUNE, 4.0, 0.04, 0.2, Some((-20.0, 30.0, 0.2, 0x34569c))),
        World::Pluto => rock(PLUTO_ZONES, PLUTO, [0.06, 0.35, 0.15, 0.0]),
        World::Rocky => {
            let (cap, ground) = (62.0 + 50.0 * lot(0), shade(0.25, 0.75));
            let bands = [(cap, 0xe0e0e0), (-cap, ground), (-180.0, 0xe0e0e0)];
            rock(
                &bands,
                &patches(0.25, [0.45, 0.95]),
                [0.11, 0.5, 0.15 + 0.8 * lot(1), 0.0],
            )
        }
        World::Icy => rock(
            &all(shade(0.6, 1.1)),
            &patches(0.4, [0.75, 1.15]),
            [0.1, 0.25, 0.6 * lot(1), 0.4 + 0.6 * lot(2)],
        ),
        World::Giant => {
            let band = |n: u32| {
                let tone = lot(10 + n);
                let color = match n % 2 {
                    0 => shade(0.05, 0.6 + 0.25 * tone),
                    _ => shade(0.3 + 0.3 * tone, 1.05),
                };
                (72.0 - 9.0 * n as f32 + 6.0 * lot(40 + n), color)
            };
            let storm = (
                70.0 * lot(0) - 35.0,
                0.0,
                0.08 + 0.1 * lot(1),
                shade(0.0, 0.6),
            );
            gas(
                &Vec::from_iter((0..19).map(band)),
                2.0 + 3.0 * lot(2),
                0.045,
                0.45,
                Some(storm),
            )
        }
    }
}

/// From Natural Earth; `make_coast.py` beside the picture says how.
fn coast() -> Option<Arc<Map>> {
    let land = image::load_from_memory(include_bytes!("../../../assets/coast.png"))
        .ok()?
        .into_luma8();
    Some(Map::shares(land.dimensions().into(), land.into_raw()).into())
}
