//! A body's osculating conic: the orbit that it would keep if only its primary pulled. Its foci and
//! its sectors of equal time show Kepler's first two laws.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use universe_engine::Bodies;
use universe_engine::orbit::{self, Elements, Orbit};
use universe_render_vk::Lines;

use super::{Lens, looks};

const SECTORS: i32 = 12;
/// Every other sector is hatched with this many copies of its arc.
const HATCHES: u8 = 28;
/// The angle of one straight piece, in radians.
const PIECE: f64 = 0.01;
/// An open conic is drawn out to this many times the body's distance, or the camera's.
const REACH: f64 = 3.0;
/// The arm of the cross on a focus, in points.
const CROSS: f64 = 5.0;

/// A conic about the origin, as far as it is drawn.
pub(super) struct Conic {
    elements: Elements,
    /// The true anomaly at which the drawing ends.
    end: f64,
}

impl Conic {
    /// `None` for a straight fall. An open conic ends at the distance `reach`.
    pub fn new(orbit: &Orbit, reach: f64) -> Option<Self> {
        let elements = orbit.elements();
        let Elements { q, e, .. } = elements;
        let end = if e < 1.0 {
            0.5 * TAU
        } else {
            ((q * (1.0 + e) / reach - 1.0) / e).acos()
        };
        (q > 1e-9 * orbit.position.length() && end.is_finite()).then_some(Self { elements, end })
    }

    /// The points between two true anomalies.
    pub fn arc(&self, from: f64, to: f64) -> Vec<DVec3> {
        let pieces = ((to - from) / PIECE).ceil().clamp(1.0, 1e3);
        let point = |piece| {
            let elements = Elements {
                true_anomaly: from + (to - from) * f64::from(piece) / pieces,
                ..self.elements
            };
            elements.state(1.0).0
        };
        (0..=pieces as u32).map(point).collect()
    }

    /// The focus that no body is at. A parabola's is infinitely far.
    pub fn empty_focus(&self) -> DVec3 {
        let Elements { q, e, .. } = self.elements;
        self.elements.rotation() * DVec3::X * (-2.0 * e * q / (1.0 - e))
    }

    /// The arcs that the body covers in equal times, in order.
    pub fn sectors(&self) -> Vec<Vec<DVec3>> {
        let (e, half) = (self.elements.e, SECTORS / 2);
        let last = if e < 1.0 {
            self.end
        } else {
            orbit::mean_anomaly(e, self.end)
        };
        let edge = |sector: i32| match sector.abs() {
            count if count == half => self.end * f64::from(sector.signum()),
            _ => orbit::true_anomaly(e, last * f64::from(sector) / f64::from(half)),
        };
        (-half..half)
            .map(|sector| self.arc(edge(sector), edge(sector + 1)))
            .collect()
    }
}

pub(super) fn draw(bodies: &Bodies, index: usize, sectors: bool, lens: &Lens, lines: &mut Lines) {
    let Some(orbit) = Orbit::of(bodies, index) else {
        return;
    };
    let reach = REACH * orbit.position.length().max(lens.distance);
    let Some(conic) = Conic::new(&orbit, reach) else {
        return;
    };
    let focus = bodies.positions().get(index) - orbit.position;
    let color = looks::color(bodies, index).lerp(Vec3::ONE, 0.3);
    let mut path = |points: &[DVec3], scale: f64, opacity, width| {
        let points = points.iter().map(|point| lens.place(focus + point * scale));
        lines.path(points, color, opacity, width);
    };
    if sectors {
        for (place, arc) in conic.sectors().iter().enumerate() {
            path(&[DVec3::ZERO, arc[0]], 1.0, 0.3, 1.0);
            for hatch in (1..HATCHES).filter(|_| place % 2 == 0) {
                path(arc, f64::from(hatch) / f64::from(HATCHES), 0.16, 1.0);
            }
        }
    }
    // In two parts, so that it passes exactly through the body.
    let now = conic.elements.true_anomaly;
    path(&conic.arc(-conic.end, now), 1.0, 0.5, 1.2);
    path(&conic.arc(now, conic.end), 1.0, 0.5, 1.2);
    let (forward, up) = (lens.camera.forward.as_dvec3(), lens.camera.up.as_dvec3());
    for at in [DVec3::ZERO, conic.empty_focus()] {
        let arm = CROSS * lens.point_angle() * lens.relative(focus + at).length();
        for axis in [up, forward.cross(up)] {
            path(&[at - arm * axis, at + arm * axis], 1.0, 0.9, 1.5);
        }
    }
}
