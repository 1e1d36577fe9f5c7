//! What the user should know about how far to trust a world.
//!
//! Besides the engine's own notices, this tells when a dated scene has only a part of the real sky.
//! It goes by the bodies' names, so that it holds for saved and imported scenes too.

use universe_engine::constants::{DAY, YEAR};
use universe_engine::{World, ephemeris};

/// The moons that pull one another noticeably.
#[rustfmt::skip]
const MOONS: [(&str, &[&str]); 3] = [
    ("Jupiter", &["Io", "Europa", "Ganymede", "Callisto"]),
    ("Saturn", &["Mimas", "Enceladus", "Tethys", "Dione", "Rhea", "Titan", "Iapetus"]),
    ("Uranus", &["Miranda", "Ariel", "Umbriel", "Titania", "Oberon"]),
];
/// Metres from its planet, beyond which a body is an asteroid with a moon's name.
const MOONS_REACH: f64 = 1e10;
/// Only so many bodies are looked at, since this is asked at each frame. A catalogue comes after
/// the planets.
const MOST_NAMES: usize = 256;

/// A sentence each.
pub fn of(world: &World) -> Vec<String> {
    [world.notices(), omissions(world)].concat()
}

/// Those about what the scene leaves out, which its maker may well have meant to.
pub fn omissions(world: &World) -> Vec<String> {
    let mut notices = Vec::new();
    if world.epoch().is_none() {
        return notices;
    }
    let (bodies, elapsed) = (world.bodies(), world.time().seconds().abs());
    let place = |name: &str| {
        let mut named = bodies.detailed().take(MOST_NAMES);
        let (index, _) = named.find(|(_, own)| own.name == name)?;
        Some(bodies.positions().get(index))
    };
    if elapsed > YEAR && place("Sun").is_some() {
        let planets = ephemeris::names().into_iter();
        let planets = planets.filter(|name| !["Sun", "Pluto"].contains(name));
        notices.extend(lack("the real sky", planets, |name| place(name).is_some()));
    }
    for (planet, moons) in MOONS.into_iter().filter(|_| elapsed >= DAY) {
        let is_there = |moon: &str| {
            let both = place(planet).zip(place(moon));
            both.is_some_and(|(planet, moon)| planet.distance(moon) < MOONS_REACH)
        };
        let whole = format!("the real moons of {planet}");
        notices.extend(lack(&whole, moons.iter().copied(), is_there));
    }
    notices
}

/// What to say if some of the `parts` of a `whole` are there, and some are not.
fn lack<'a>(
    whole: &str,
    parts: impl Iterator<Item = &'a str>,
    is_there: impl Fn(&str) -> bool,
) -> Option<String> {
    let (present, absent): (Vec<_>, Vec<_>) = parts.partition(|name| is_there(name));
    (!present.is_empty() && !absent.is_empty()).then(|| {
        format!(
            "this scene drifts from {whole}, since it lacks the pull of {}",
            absent.join(", ")
        )
    })
}
