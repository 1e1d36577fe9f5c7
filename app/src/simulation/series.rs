//! A distance or an orbital element against time.
//!
//! Points lie on an even grid of simulated time, read from the integrator's steps, so they do not
//! depend on the frame rate. When the grid is full, every second point goes. The minima of a
//! distance are found apart from the grid, where the bodies stop closing.

use std::io::{self, Write};
use std::sync::Arc;

use universe_engine::orbit::Orbit;
use universe_engine::{Approach, BodyId, Span, Time, World};

use super::trails::pair_rate;

const MOST_POINTS: usize = 2048;
/// The first spacing of the grid, in radians of the pair's motion: 20 s for Earth and the Sun, so
/// that a plot begins at once at a slow time scale too.
const FIRST_SPACING: f64 = 1.0 / 262_144.0;

/// What to plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    /// Between the centres of two bodies.
    Distance(BodyId, BodyId),
    /// Of a body's orbit about whatever dominates it when the series begins.
    Element(BodyId, Element),
}

impl Plot {
    fn approach(self) -> Option<Approach> {
        match self {
            Self::Distance(a, b) => Some(Approach::new([a, b])),
            Self::Element(..) => None,
        }
    }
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
    body: BodyId,
    around: Vec<BodyId>,
    origin: Time,
    /// Signed seconds between points, and how many have been due.
    spacing: f64,
    due: usize,
    approach: Option<Approach>,
}

impl Series {
    /// `None` if a body is missing, or orbits nothing.
    pub(super) fn begin(plot: Plot, world: &World) -> Option<Self> {
        let bodies = world.bodies();
        let (Plot::Distance(body, _) | Plot::Element(body, _)) = plot;
        let index = bodies.index_of(body)?;
        let (around, (quantity, unit), link) = match plot {
            Plot::Distance(_, other) => (vec![bodies.index_of(other)?], ("distance", "m"), "from"),
            Plot::Element(_, element) => (
                super::Cast::of(bodies).orbit(bodies, index)?.around,
                element.label(),
                "about",
            ),
        };
        let orbit = Orbit::from_states(bodies, index, around.clone(), |index| {
            (
                bodies.positions().get(index),
                bodies.velocities().get(index),
            )
        });
        let spacing = FIRST_SPACING / pair_rate(orbit.gm, orbit.position, orbit.velocity);
        Some(Self {
            plot,
            title: format!(
                "{quantity} of {} {link} {}",
                bodies.name(index),
                bodies.name(around[0])
            ),
            unit,
            points: Arc::default(),
            closest: None,
            body,
            around: around.iter().map(|&other| bodies.ids()[other]).collect(),
            origin: world.time(),
            spacing: if spacing.is_normal() {
                spacing
            } else {
                FIRST_SPACING
            },
            due: 0,
            approach: plot.approach(),
        })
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
            (self.points, self.closest) = (Arc::default(), None);
            self.approach = self.plot.approach();
        }
        if let Some(found) = self
            .approach
            .as_mut()
            .and_then(|approach| approach.within(span))
        {
            let minimum = Reading {
                time: (span.start() + found.seconds).seconds(),
                value: found.distance,
            };
            if self
                .closest
                .is_none_or(|closest| minimum.value < closest.value)
            {
                self.closest = Some(minimum);
            }
        }
        loop {
            let time = self.origin + self.spacing * self.due as f64;
            let seconds = time - span.start();
            if (duration - seconds) * duration.signum() < 0.0 {
                return Some(());
            }
            let orbit = self.orbit(span, seconds)?;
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

    /// The body's motion about `around`, so many `seconds` into `span`. The span's own bodies may
    /// still list one that has been absorbed.
    fn orbit(&self, span: &Span<'_>, seconds: f64) -> Option<Orbit> {
        let around = self.around.iter().map(|&id| span.index_of(id));
        Some(Orbit::from_states(
            span.bodies(),
            span.index_of(self.body)?,
            around.collect::<Option<_>>()?,
            |index| span.path(index).at(seconds),
        ))
    }
}
