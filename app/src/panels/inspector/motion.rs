//! A body's motion, as orbital elements or as a position and a velocity.

use universe_engine::Bodies;
use universe_engine::orbit::Orbit;
use universe_engine::units::Dimension;

use crate::overlay::Form;
use crate::simulation::Motion;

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

/// Returns the element that was changed, if one was.
pub(super) fn elements(form: &mut Form, orbit: Option<&Orbit>) -> Option<Motion> {
    let Some(orbit) = orbit else {
        form.note("Only a body that something heavier pulls on has orbital elements.");
        return None;
    };
    let (now, axis) = (orbit.elements(), orbit.semi_major_axis());
    let tip = "Half of the ellipse's long axis. It alone sets the period and the energy. A hyperbola's is negative.";
    let axis = form.quantity("Semi-major axis", tip, Dimension::Length, axis);
    let tip = "The least distance on this orbit.";
    let periapsis = form.quantity("Periapsis", tip, Dimension::Length, now.q);
    let tip = "0 is a circle, and from 1 up the body escapes. From one ellipse to another the semi-major axis is kept, and otherwise the periapsis.";
    let eccentricity = form.number("Eccentricity", tip, now.e);
    let mut angle = |label, tip, value| form.quantity(label, tip, Dimension::Angle, value);
    let tip = "The tilt from the xy plane. Beyond 90 degrees it goes round backwards.";
    let inclination = angle("Inclination", tip, now.i);
    let tip = "The longitude at which it rises through the xy plane.";
    let node = angle("Node", tip, now.node);
    let tip = "From that node to the periapsis.";
    let peri = angle("Periapsis angle", tip, now.peri);
    let tip = "From the periapsis to where the body is now.";
    let anomaly = angle("True anomaly", tip, now.true_anomaly);
    form.note("These describe the orbit that it would keep if nothing else pulled on it.");
    (axis.map(Motion::SemiMajorAxis))
        .or(periapsis.map(Motion::Periapsis))
        .or(eccentricity.map(Motion::Eccentricity))
        .or(inclination.map(Motion::Inclination))
        .or(node.map(Motion::Node))
        .or(peri.map(Motion::PeriapsisAngle))
        .or(anomaly.map(Motion::TrueAnomaly))
}

/// Returns the part of the state that was changed, if one was.
pub(super) fn state(form: &mut Form, index: usize) -> Option<Motion> {
    let bodies = &form.session.snapshot().bodies;
    let velocity = bodies.velocities().get(index);
    let place = form.components("", Dimension::Length, bodies.positions().get(index));
    let pace = form.components("v", Dimension::Speed, velocity);
    let tip = "Changes the velocity's size, and keeps its direction.";
    let speed = form.quantity("Speed", tip, Dimension::Speed, velocity.length());
    (place.map(|(axis, value)| Motion::Position(axis, value)))
        .or(pace.map(|(axis, value)| Motion::Velocity(axis, value)))
        .or(speed.map(Motion::Speed))
}
