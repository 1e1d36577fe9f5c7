//! A body's motion, as orbital elements or as a position and a velocity.

use universe_engine::Bodies;
use universe_engine::orbit::{Elements, Orbit};
use universe_engine::units::Dimension;

use crate::command::Command;
use crate::overlay::{Change, Form};
use crate::session::Message;
use crate::simulation::Patch;
use crate::spawn::Place;

/// What it orbits, in a sentence.
pub(super) fn summary(bodies: &Bodies, orbit: Option<&Orbit>) -> String {
    let Some(orbit) = orbit else {
        return "Orbits nothing heavier.".into();
    };
    let mut centre = bodies.name(orbit.around[0]).into_owned();
    match orbit.around[1..] {
        [] => {}
        [other] => centre += &format!(" and {}", bodies.name(other)),
        ref others => centre += &format!(" and {} more", others.len()),
    }
    match orbit.period() {
        Some(period) => format!(
            "Orbits {centre} every {}.",
            Dimension::Duration.show(period)
        ),
        None => format!("Passes {centre}, too fast to be bound."),
    }
}

/// Returns where the body goes, if an element was changed.
pub(super) fn elements(form: &mut Form, index: usize, orbit: Option<&Orbit>) -> Option<Place> {
    let Some(orbit) = orbit else {
        form.note("Only a body that something heavier pulls on has orbital elements.");
        return None;
    };
    let (before, axis) = (orbit.elements(), orbit.semi_major_axis());
    let mut after = before;
    let tip = "Half of the ellipse's long axis. It alone sets the period and the energy. A hyperbola's is negative.";
    let typed = form.quantity("Semi-major axis", tip, Dimension::Length, axis);
    typed.map(|axis| axis * (1.0 - before.e)).set(&mut after.q);
    let tip = "The least distance on this orbit.";
    form.quantity("Periapsis", tip, Dimension::Length, before.q)
        .set(&mut after.q);
    let tip = "0 is a circle, and from 1 up the body escapes. From one ellipse to another the semi-major axis is kept, and otherwise the periapsis.";
    if let Some(e) = form.number("Eccentricity", tip, before.e) {
        after = with_eccentricity(before, e);
    }
    for (label, tip, angle) in [
        (
            "Inclination",
            "The tilt from the xy plane. Beyond 90 degrees it goes round backwards.",
            &mut after.i,
        ),
        (
            "Node",
            "The longitude at which it rises through the xy plane.",
            &mut after.node,
        ),
        (
            "Periapsis angle",
            "From that node to the periapsis.",
            &mut after.peri,
        ),
        (
            "True anomaly",
            "From the periapsis to where the body is now.",
            &mut after.true_anomaly,
        ),
    ] {
        form.quantity(label, tip, Dimension::Angle, *angle)
            .set(angle);
    }
    form.note("These describe the orbit that it would keep if nothing else pulled on it.");
    // Bit for bit, so that a NaN is no change.
    if format!("{after:?}") == format!("{before:?}") {
        return None;
    }
    let place = place(&form.session.snapshot().bodies, index, orbit, after);
    place
        .map_err(|cause| form.send(Command::Say(Message::error(cause))))
        .ok()
}

fn with_eccentricity(elements: Elements, e: f64) -> Elements {
    let ellipses = e < 1.0 && elements.e < 1.0;
    let scale = if ellipses {
        (1.0 - e) / (1.0 - elements.e)
    } else {
        1.0
    };
    Elements {
        q: scale * elements.q,
        e,
        ..elements
    }
}

/// The place of the body at `index` if its `orbit` had these elements.
fn place(
    bodies: &Bodies,
    index: usize,
    orbit: &Orbit,
    elements: Elements,
) -> Result<Place, &'static str> {
    if elements.e < 0.0 {
        return Err("The eccentricity cannot be negative.");
    }
    if elements.q <= 0.0 {
        return Err(
            "The periapsis must be above zero: an ellipse's semi-major axis is positive, and a hyperbola's negative.",
        );
    }
    if 1.0 + elements.e * elements.true_anomaly.cos() <= 0.0 {
        return Err(
            "An open orbit does not reach so far round; first set the true anomaly nearer to 0.",
        );
    }
    let (position, velocity) = elements.state(orbit.gm);
    // The elements are about a barycentre, and a place is beside one body.
    let (body, primary) = (bodies.get(index), bodies.get(orbit.around[0]));
    Ok(Place::Beside {
        of: bodies.ids()[orbit.around[0]],
        position: (body.position - primary.position) - orbit.position + position,
        velocity: (body.velocity - primary.velocity) - orbit.velocity + velocity,
    })
}

pub(super) fn state(form: &mut Form, index: usize, patch: &mut Patch) {
    let bodies = &form.session.snapshot().bodies;
    let (position, velocity) = (
        bodies.positions().get(index),
        bodies.velocities().get(index),
    );
    patch.position = form.vector("", Dimension::Length, position);
    patch.velocity = form.vector("v", Dimension::Speed, velocity);
    let tip = "Changes the velocity's size, and keeps its direction.";
    if let Some(speed) = form.quantity("Speed", tip, Dimension::Speed, velocity.length()) {
        patch.velocity = Some(speed * velocity.normalize_or(glam::DVec3::X));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::open_scene;
    use crate::simulation::Edit;

    #[test]
    fn a_new_eccentricity_keeps_the_period_and_an_impossible_one_is_refused() {
        let scene = open_scene("solar-system".as_ref()).unwrap();
        let mut world = scene.build(Default::default()).unwrap();
        let index = world.bodies().find("Mars").unwrap();
        let before = Orbit::of(world.bodies(), index).unwrap();
        let moved = |e| {
            place(
                world.bodies(),
                index,
                &before,
                with_eccentricity(before.elements(), e),
            )
        };
        assert!(moved(-0.1).is_err());
        let beyond = Elements {
            e: 3.0,
            true_anomaly: 2.5,
            ..before.elements()
        };
        assert!(place(world.bodies(), index, &before, beyond).is_err());

        let patch = Patch {
            place: moved(0.3).ok(),
            ..Patch::default()
        };
        Edit::Update(world.bodies().ids()[index], patch)
            .apply(&mut world)
            .unwrap();
        let after = Orbit::about(world.bodies(), index, before.around.clone()).unwrap();
        assert!((after.elements().e - 0.3).abs() < 1e-12);
        assert!((after.period().unwrap() / before.period().unwrap() - 1.0).abs() < 1e-12);
    }
}
