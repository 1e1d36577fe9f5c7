//! Physical and astronomical constants, in SI.
//!
//! Astronomical masses are GM over G, because GM is known to ten digits and G to five: with the
//! default G, `1 Msun` pulls exactly as the Sun does.

/// The constant of gravitation (CODATA 2018).
pub const G: f64 = 6.6743e-11;
/// The speed of light.
pub const LIGHT_SPEED: f64 = 299_792_458.0;

/// A day.
pub const DAY: f64 = 86_400.0;
/// A Julian year.
pub const YEAR: f64 = 365.25 * DAY;

/// The astronomical unit (IAU 2012).
pub const AU: f64 = 149_597_870_700.0;
/// A light year.
pub const LIGHT_YEAR: f64 = LIGHT_SPEED * YEAR;
/// A parsec (IAU 2015).
pub const PARSEC: f64 = AU * 648_000.0 / std::f64::consts::PI;

/// The Sun's mass.
pub const SUN_MASS: f64 = 1.327_124_400_18e20 / G;
/// Earth's mass.
pub const EARTH_MASS: f64 = 3.986_004_418e14 / G;
/// Jupiter's mass, without its moons.
pub const JUPITER_MASS: f64 = 1.266_865_34e17 / G;

/// The Sun's nominal radius (IAU 2015).
pub const SUN_RADIUS: f64 = 6.957e8;
/// Earth's nominal equatorial radius (IAU 2015).
pub const EARTH_RADIUS: f64 = 6.3781e6;
/// Jupiter's nominal equatorial radius (IAU 2015).
pub const JUPITER_RADIUS: f64 = 7.1492e7;
