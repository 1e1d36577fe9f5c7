//! A distance or an orbital element against time.
//!
//! Points lie on an even grid of simulated time, read from the integrator's steps, so they do not
//! depend on the frame rate. When the grid is full, every second point goes. The minima of a
//! distance are found apart from the grid, where the bodies stop closing.

use std::io::{self, Write};
use std::sync::Arc;

use glam::DVec3;
use universe_engine::orbit::Orbit;
use universe_engine::{Bodies, BodyId, Span, Time, World};

use super::trails::pair_rate;

const MOST_POINTS: usize = 2048;
/// The first spacing of the grid, in radians of the pair's motion.
const FIRST_SPACING: f64 = 1.0 / 256.0;

/// What to plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    /// Between the centres of two bodies.
    Distance(BodyId, BodyId),
    /// Of a body's orbit about whatever dominates it when the series begins.
    Element(BodyId, Element),
}

/// An orbital element that can be plotted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// Metres; negative for a hyperbola.
    SemiMajorAxis,
    /// A pure number.
    Eccentricity,
    /// Degrees.
    Inclination,
    /// The longitude of the ascending node, in degrees.
    Node,
    /// The argument of periapsis, in degrees.
    Periapsis,
    /// Metres.
    PeriapsisDistance,
}

impl Element {
    /// Every element.
    pub const ALL: [Self; 6] = [
        Self::SemiMajorAxis,
        Self::Eccentricity,
        Self::Inclination,
        Self::Node,
        Self::Periapsis,
        Self::PeriapsisDistance,
    ];

    /// Its name, and its unit: `m`, `deg` or none.
    pub fn label(self) -> (&'static str, &'static str) {
        match self {
            Self::SemiMajorAxis => ("semi-major axis", "m"),
            Self::Eccentricity => ("eccentricity", ""),
            Self::Inclination => ("inclination", "deg"),
            Self::Node => ("ascending node", "deg"),
            Self::Periapsis => ("argument of periapsis", "deg"),
            Self::PeriapsisDistance => ("periapsis distance", "m"),
        }
    }

    fn of(self, orbit: &Orbit) -> f64 {
        let elements = orbit.elements();
        match self {
            Self::SemiMajorAxis => orbit.semi_major_axis(),
            Self::Eccentricity => elements.e,
            Self::Inclination => elements.i.to_degrees(),
            Self::Node => elements.node.to_degrees(),
            Self::Periapsis => elements.peri.to_degrees(),
            Self::PeriapsisDistance => elements.q,
        }
    }
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// Seconds since the scene's start.
    pub time: f64,
    /// In the series' unit.
    pub value: f64,
}

/// The record of one [`Plot`]. It ends when one of its bodies does.
#[derive(Clone, Debug)]
pub struct Series {
    /// What it records.
    pub plot: Plot,
    /// The same in words, with the bodies' names.
    pub title: String,
    /// `m`, `deg` or empty.
    pub unit: &'static str,
    /// In the order in which they were passed.
    pub points: Arc<Vec<Reading>>,
    /// For a distance: the least of its minima so far.
    pub closest: Option<Reading>,
    /// For a distance: the last of its minima.
    pub latest_minimum: Option<Reading>,
    body: BodyId,
    around: Vec<BodyId>,
    origin: Time,
    /// Signed seconds between points, and how many have been due.
    spacing: f64,
    due: usize,
    closing: bool,
}

impl Series {
    /// `None` if a body is missing, or orbits nothing.
    pub(super) fn begin(plot: Plot, world: &World) -> Option<Self> {
        let bodies = world.bodies();
        let (Plot::Distance(body, _) | Plot::Element(body, _)) = plot;
        let index = bodies.index_of(body)?;
        let (around, (quantity, unit), link) = match plot {
            Plot::Distance(_, other) => (vec![bodies.index_of(other)?], ("distance", "m"), "from"),
            Plot::Element(_, element) => {
                (Orbit::of(bodies, index)?.around, element.label(), "about")
            }
        };
        let mut series = Self {
            plot,
            title: format!(
                "{quantity} of {} {link} {}",
                bodies.name(index),
                bodies.name(around[0])
            ),
            unit,
            points: Arc::default(),
            closest: None,
            latest_minimum: None,
            body,
            around: around.iter().map(|&other| bodies.ids()[other]).collect(),
            origin: world.time(),
            spacing: 0.0,
            due: 0,
            closing: false,
        };
        let orbit = series.orbit(bodies, |index| {
            (
                bodies.positions().get(index),
                bodies.velocities().get(index),
            )
        })?;
        let spacing = FIRST_SPACING / pair_rate(orbit.gm, orbit.position, orbit.velocity);
        series.spacing = if spacing.is_normal() {
            spacing
        } else {
            FIRST_SPACING
        };
        Some(series)
    }

    /// The first moment at which `reading` is known. A minimum is not, until it has been passed.
    pub fn just_after(&self, reading: Reading) -> Time {
        let time = Time::from(reading.time);
        time + 1e-8 * (time - self.origin)
    }

    /// Writes `time,value` rows, with the closest approach among them.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        let unit = if self.unit.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.unit)
        };
        writeln!(
            out,
            "time (s),\"{}{unit}\"",
            self.title.replace('"', "\"\"")
        )?;
        let mut rows: Vec<&Reading> = self.points.iter().chain(&self.closest).collect();
        rows.sort_by(|a, b| a.time.total_cmp(&b.time));
        rows.iter()
            .try_for_each(|row| writeln!(out, "{:?},{:?}", row.time, row.value))
    }

    pub(super) fn record(&mut self, span: &Span<'_>) -> Option<()> {
        let duration = span.duration();
        if duration * self.spacing < 0.0 {
            (self.origin, self.spacing, self.due) = (span.start(), -self.spacing, 0);
            (self.points, self.closest, self.latest_minimum) = (Arc::default(), None, None);
            self.closing = false;
        }
        if let Plot::Distance(a, b) = self.plot {
            let path = |id| Some(span.path(span.bodies().index_of(id)?));
            let relative = path(a)? - path(b)?;
            self.find_minimum(span, |seconds| relative.at(seconds));
        }
        loop {
            let time = self.origin + self.spacing * self.due as f64;
            let seconds = time - span.start();
            if (duration - seconds) * duration.signum() < 0.0 {
                return Some(());
            }
            let orbit = self.orbit(span.bodies(), |index| span.path(index).at(seconds))?;
            let value = match self.plot {
                Plot::Distance(..) => orbit.position.length(),
                Plot::Element(_, element) => element.of(&orbit),
            };
            let points = Arc::make_mut(&mut self.points);
            // A parabola has no semi-major axis.
            if value.is_finite() {
                points.push(Reading {
                    time: time.seconds(),
                    value,
                });
            }
            self.due += 1;
            if self.due == MOST_POINTS {
                *points = points.iter().step_by(2).copied().collect();
                (self.due, self.spacing) = (self.due / 2, 2.0 * self.spacing);
            }
        }
    }

    /// A step is short beside an orbit, so it holds at most one minimum.
    fn find_minimum(&mut self, span: &Span<'_>, relative: impl Fn(f64) -> (DVec3, DVec3)) {
        let closing = |seconds: f64| {
            let (position, velocity) = relative(seconds);
            position.dot(velocity) * span.duration() < 0.0
        };
        let (mut before, mut after) = (0.0, span.duration());
        let was_closing = std::mem::replace(&mut self.closing, closing(after));
        if self.closing || !(was_closing || closing(before)) {
            return;
        }
        for _ in 0..52 {
            let middle = 0.5 * (before + after);
            *if closing(middle) {
                &mut before
            } else {
                &mut after
            } = middle;
        }
        let minimum = Reading {
            time: (span.start() + after).seconds(),
            value: relative(after).0.length(),
        };
        self.latest_minimum = Some(minimum);
        if self
            .closest
            .is_none_or(|closest| minimum.value < closest.value)
        {
            self.closest = Some(minimum);
        }
    }

    /// The body's motion about the barycentre of `around`, given the state at each index.
    fn orbit(&self, bodies: &Bodies, state: impl Fn(usize) -> (DVec3, DVec3)) -> Option<Orbit> {
        let index = bodies.index_of(self.body)?;
        let (mut gm, mut centre, mut fixed) = (0.0, (DVec3::ZERO, DVec3::ZERO), true);
        for &id in &self.around {
            let other = bodies.index_of(id)?;
            gm += bodies.gm()[other];
            fixed &= bodies.is_fixed(other);
            let share = if gm > 0.0 {
                bodies.gm()[other] / gm
            } else {
                1.0
            };
            let (position, velocity) = state(other);
            centre = (
                centre.0.lerp(position, share),
                centre.1.lerp(velocity, share),
            );
        }
        let (position, velocity) = state(index);
        Some(Orbit {
            around: Vec::new(),
            gm: if fixed { gm } else { gm + bodies.gm()[index] },
            position: position - centre.0,
            velocity: velocity - centre.1,
        })
    }
}
