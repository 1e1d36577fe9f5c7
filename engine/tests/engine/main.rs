//! The engine against closed forms and published numbers. One binary keeps linking short.

mod accretion;
mod auto;
mod classics;
mod collisions;
mod crowds;
mod determinism;
mod forces;
mod gpu;
mod gravity;
mod handovers;
mod import;
mod integrators;
mod ledger;
mod orbits;
mod planetary;
mod populations;
mod relativity;
mod scenes;
mod sky;
mod tree;
mod walls;
mod wisdom_holman;

use serde_json::{Value, json};
use universe_engine::{Backend, Bodies, Body, DVec3, Error, IntegratorKind, Physics, Scene, World};

const FIXED_STEP: [&str; 4] = ["verlet", "rk4", "symplectic-euler", "euler"];

/// Every integrator's name but `auto`.
fn integrators() -> impl Iterator<Item = &'static str> {
    IntegratorKind::ALL[1..].iter().map(|kind| kind.name())
}

fn try_world(scene: &Value) -> Result<World, Error> {
    Scene::parse(scene.to_string().as_bytes())?.build(Backend::default())
}

fn world(scene: Value) -> World {
    try_world(&scene).unwrap()
}

fn world_of(bodies: impl IntoIterator<Item = Body>, physics: Value) -> World {
    let physics: Physics = serde_json::from_value(physics).unwrap();
    World::new(bodies.into_iter().collect(), physics, Backend::default()).unwrap()
}

fn point(mass: f64, position: [f64; 3], velocity: [f64; 3]) -> Body {
    ball(mass, 0.0, position, velocity)
}

fn ball(mass: f64, radius: f64, position: [f64; 3], velocity: [f64; 3]) -> Body {
    Body {
        mass,
        radius,
        position: position.into(),
        velocity: velocity.into(),
        ..Body::default()
    }
}

/// The body in this place of the scene's order.
fn body(world: &World, place: usize) -> Body {
    world.bodies().get(world.bodies().scene_order()[place])
}

/// Position and velocity of one body as seen from another, by their places in the scene.
fn relative(world: &World, place: usize, origin: usize) -> (DVec3, DVec3) {
    let (body, origin) = (body(world, place), body(world, origin));
    (
        body.position - origin.position,
        body.velocity - origin.velocity,
    )
}

/// Every bit of every mass, radius, position and velocity.
fn bits(bodies: &Bodies) -> Vec<u64> {
    let numbers = bodies.scene_order().into_iter().flat_map(|index| {
        let Body {
            mass,
            radius,
            position: x,
            velocity: v,
            ..
        } = bodies.get(index);
        [mass, radius, x.x, x.y, x.z, v.x, v.y, v.z]
    });
    numbers.map(f64::to_bits).collect()
}

/// The file that a world is saved as.
fn saved(world: &mut World) -> Vec<u8> {
    let mut file = Vec::new();
    let blank = Scene::parse(br#"{ "bodies": [] }"#).unwrap();
    blank.with_state_of(world).write(&mut file).unwrap();
    file
}

/// Bodies of the real sky at a date.
fn sky(names: &[&str], date: &str, physics: Value) -> World {
    let bodies: Vec<Value> = names
        .iter()
        .map(|name| json!({ "ephemeris": name }))
        .collect();
    world(json!({ "date": date, "physics": physics, "bodies": bodies }))
}

/// A system of units, in which a problem that was posed with G = 1 can be posed again.
#[derive(Clone, Copy, Debug)]
struct Units {
    length: f64,
    time: f64,
    g: f64,
}

/// The textbook's, then an astronomer's and a microscopic one in SI.
const UNITS: [Units; 3] = [
    Units {
        length: 1.0,
        time: 1.0,
        g: 1.0,
    },
    Units {
        length: 1.495_978_707e11,
        time: 5.022_642e6,
        g: 6.6743e-11,
    },
    Units {
        length: 3.7e-7,
        time: 1.3e-4,
        g: 6.6743e-11,
    },
];

impl Units {
    /// A world with default settings but for G.
    fn world(self, bodies: impl IntoIterator<Item = Body>) -> World {
        let scaled = bodies.into_iter().map(|body| Body {
            mass: body.mass * self.length.powi(3) / (self.g * self.time.powi(2)),
            position: body.position * self.length,
            velocity: body.velocity * (self.length / self.time),
            ..body
        });
        world_of(scaled, json!({ "G": self.g }))
    }

    /// A body's position and velocity, back in the textbook's units.
    fn state(self, world: &World, place: usize) -> (DVec3, DVec3) {
        let body = body(world, place);
        (
            body.position / self.length,
            body.velocity * (self.time / self.length),
        )
    }
}

/// Fails unless `actual` is within `tolerance` of `expected`. A NaN is within nothing.
#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    let error = (actual - expected).abs();
    println!(
        "{}: off by {error:.2e} of {tolerance:.1e}",
        std::panic::Location::caller()
    );
    assert!(
        error <= tolerance,
        "{actual} is {error:e} from {expected}, over {tolerance:e}"
    );
}

#[track_caller]
fn assert_close(actual: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    println!("{actual} against {expected}");
    assert_near(actual.distance(expected), 0.0, tolerance);
}

/// Fails unless every drift is within `tolerance`.
#[track_caller]
fn assert_balanced(world: &World, tolerance: f64) {
    let drift = world.balance().drift;
    println!("{drift:?}");
    for drift in [drift.energy, drift.momentum, drift.angular_momentum] {
        assert_near(drift, 0.0, tolerance);
    }
}
