//! Steers a throw so that it hits a body, which from afar is a far smaller mark than a pixel.
//!
//! This is the shooting method: Broyden's iteration on the velocity, to bring the miss at a fixed
//! time of flight to zero, with each trial a run of the whole system. It stops at the first trial
//! that ends in the impact. Its work is counted in steps, so it gives the same bits every time.

use std::ops::ControlFlow;

use glam::{DMat3, DVec3};
use universe_engine::{Body, BodyId, Error, Impact, Interrupt, Span, Time, Watcher, World};

/// Times of flight to try, over that of a straight line at the speed of the throw.
const FLIGHTS: [f64; 6] = [1.0, 0.7, 0.5, 0.3, 0.15, 0.05];
const ITERATIONS: usize = 16;
/// The limit on all trials together, in pairs summed and in steps.
const MOST_PAIRS: usize = 20_000_000;
const MOST_STEPS: usize = 100_000;

/// A velocity at which `body`, added to `world`, hits the body at index `target` in about the time
/// that its own velocity suggests. If none is found, it is its own.
pub(super) fn velocity(
    world: &World,
    body: &Body,
    target: usize,
    interrupt: &Interrupt,
) -> Result<DVec3, Error> {
    let bodies = world.bodies();
    let pairs = (bodies.len() * bodies.sources()).max(1);
    let mut range = Range {
        world,
        body,
        interrupt,
        interrupted: false,
        target: bodies.ids()[target],
        steps: (MOST_PAIRS / pairs).min(MOST_STEPS),
        thrown: None,
        struck: None,
    };
    let aim = bodies.get(target);
    let gap = aim.position - body.position;
    let straight = gap.length() / body.velocity.distance(aim.velocity);
    let mut flights = FLIGHTS.iter().map(|share| share * straight);
    let solve = |flight: f64| {
        // One that fails leaves most of the steps to the shorter ones.
        let reserve = 2 * range.steps / 3;
        range.steps -= reserve;
        let found = range.solve(aim.velocity + gap / flight, flight);
        range.steps += reserve;
        found
    };
    let found = flights.find_map(solve);
    // A search that was cut short would make the answer depend on the wall clock.
    if range.interrupted {
        return Err(Error::Interrupted);
    }
    Ok(found.unwrap_or(body.velocity))
}

/// Where trials are run, and what the present one has seen.
struct Range<'a> {
    world: &'a World,
    body: &'a Body,
    interrupt: &'a Interrupt,
    interrupted: bool,
    target: BodyId,
    /// Those that are left.
    steps: usize,
    thrown: Option<BodyId>,
    /// Whether the first thing that it hit was the target.
    struck: Option<bool>,
}

impl Range<'_> {
    fn solve(&mut self, mut velocity: DVec3, flight: f64) -> Option<DVec3> {
        let mut iterate = || {
            // Exact for a flight with no gravity.
            let mut slopes = DMat3::IDENTITY * flight;
            // The target does not keep a straight course. This step learns where it goes.
            velocity -= self.miss(velocity, flight)? / flight;
            let mut miss = self.miss(velocity, flight)?;
            for _ in 0..ITERATIONS {
                let speed = self.body.velocity.length().max(velocity.length());
                let change = -(slopes.inverse() * miss).clamp_length_max(speed);
                velocity += change;
                let before = std::mem::replace(&mut miss, self.miss(velocity, flight)?);
                let surprise = (miss - before - slopes * change) / change.length_squared();
                slopes += DMat3::from_cols(
                    surprise * change.x,
                    surprise * change.y,
                    surprise * change.z,
                );
            }
            ControlFlow::Continue(())
        };
        iterate().break_value().flatten()
    }

    /// From the target to the body after `flight` seconds. It breaks off with `velocity` if that
    /// is a hit, and with nothing if the trial came to some other end.
    fn miss(&mut self, velocity: DVec3, flight: f64) -> ControlFlow<Option<DVec3>, DVec3> {
        self.struck = None;
        match self.fly(velocity, flight) {
            Some(miss) if self.struck.is_none() => ControlFlow::Continue(miss),
            _ => ControlFlow::Break((self.struck == Some(true)).then_some(velocity)),
        }
    }

    fn fly(&mut self, velocity: DVec3, flight: f64) -> Option<DVec3> {
        if self.steps == 0 || !(flight > 0.0 && flight.is_finite() && velocity.is_finite()) {
            return None;
        }
        let mut world = self.world.fork();
        world.set_interrupt(self.interrupt.clone());
        let body = Body {
            velocity,
            ..self.body.clone()
        };
        let thrown = world.edit(|bodies| bodies.add(body)).ok()?;
        self.thrown = Some(thrown);
        let flown = world.advance(world.time() + flight, self);
        self.interrupted |= flown == Err(Error::Interrupted);
        flown.ok()?;
        let position = |id| Some(world.bodies().positions().get(world.bodies().index_of(id)?));
        Some(position(thrown)? - position(self.target)?)
    }
}

impl Watcher for Range<'_> {
    fn moved(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
        self.steps = self.steps.saturating_sub(1);
        match self.steps {
            0 => ControlFlow::Break(span.duration()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn collided(&mut self, _: Time, impact: &Impact) -> ControlFlow<()> {
        if !self.thrown.is_some_and(|id| impact.bodies.contains(&id)) {
            return ControlFlow::Continue(());
        }
        let on_target = impact.bodies.contains(&self.target);
        self.struck.get_or_insert(on_target);
        ControlFlow::Break(())
    }
}
