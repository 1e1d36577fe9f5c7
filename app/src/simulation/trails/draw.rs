//! Turning samples into a smooth line in a chosen frame of reference.
//!
//! A point is where the body was in that frame, with the frame put where it is now. A line reaches
//! only as far as the samples of the frame's own bodies do.

use glam::{DMat3, DVec3};
use universe_engine::{Bodies, BodyId};

use super::Trails;
use super::track::Track;

/// A piece is halved while its middle lies further than this share of its length from its chord,
/// which is a bend of 2.3 degrees.
const FLATNESS: f64 = 0.005;
/// About the most points in one line.
const MOST_POINTS: usize = 16_384;
/// Near an eye, a piece is halved until it is within this many pixels of the path,
const PIXELS: f64 = 0.25;
/// and no longer than this many times its distance, which f32 can then still resolve.
const LONGEST: f64 = 100.0;
/// The most halvings near an eye: from Neptune's orbit down to a metre.
const DEEPEST: u32 = 40;

/// Where a line is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// In the scene's coordinates.
    pub position: DVec3,
    /// The angle that a pixel spans, in radians.
    pub pixel_angle: f64,
}

impl Eye {
    /// Whether a straight piece would show, in place of a path that passes `bulge` from its middle.
    fn resolves(&self, from: DVec3, chord: DVec3, bulge: f64) -> bool {
        let sight = from - self.position;
        let nearest = (-sight.dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
        let distance = (sight + nearest * chord).length();
        bulge > PIXELS * self.pixel_angle * distance || chord.length() > LONGEST * distance
    }
}

/// What a trail is drawn relative to. A body that does not exist means [`Self::Inertial`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reference {
    /// The scene's own coordinates.
    #[default]
    Inertial,
    /// Moving with a body.
    Body(BodyId),
    /// Moving with the first body, and turning with the second's orbit about it.
    Rotating(BodyId, BodyId),
}

impl Reference {
    /// The index of the body that it moves with, if there is one.
    pub fn centre(self, bodies: &Bodies) -> Option<usize> {
        match self {
            Self::Inertial => None,
            Self::Body(id) | Self::Rotating(id, _) => bodies.index_of(id),
        }
    }

    /// The indices of the centre and the partner, if it turns with two bodies that exist.
    pub fn pair(self, bodies: &Bodies) -> Option<[usize; 2]> {
        let Self::Rotating(centre, partner) = self else {
            return None;
        };
        Some([bodies.index_of(centre)?, bodies.index_of(partner)?])
    }

    /// The velocity of the body at `index` in this frame, which runs along its trail.
    pub fn velocity(self, bodies: &Bodies, index: usize) -> DVec3 {
        let (x, v) = (bodies.positions(), bodies.velocities());
        let centre = self.centre(bodies);
        let carried = self.pair(bodies).map_or(DVec3::ZERO, |[centre, partner]| {
            let apart = x.get(partner) - x.get(centre);
            let spin = apart.cross(v.get(partner) - v.get(centre)) / apart.length_squared();
            spin.cross(x.get(index) - x.get(centre))
        });
        v.get(index) - centre.map_or(DVec3::ZERO, |centre| v.get(centre)) - carried
    }
}

/// A point of a trail or a forecast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrailPoint {
    /// Where to draw it, in the scene's coordinates.
    pub position: DVec3,
    /// From 0 at the body to 1 at the far end of a line of full length.
    pub age: f64,
    /// When the body is there, in seconds since the scene's start.
    pub time: f64,
}

/// A frame through time, and where it is now.
struct Moving<'a> {
    origin: Track<'a>,
    origin_now: DVec3,
    partner: Option<(Track<'a>, DMat3)>,
}

impl Moving<'_> {
    fn since(&self) -> f64 {
        let partner = self
            .partner
            .map_or(f64::MIN, |(track, _)| track.first().time);
        self.origin.first().time.max(partner)
    }

    fn place(&self, position: DVec3, time: f64, direction: f64) -> DVec3 {
        let origin = self.origin.at(time);
        let offset = position - origin.position;
        let turned = self.partner.map_or(offset, |(partner, now)| {
            let partner = partner.at(time);
            let velocity = (partner.velocity - origin.velocity) * direction;
            now * (axes(partner.position - origin.position, velocity).transpose() * offset)
        });
        self.origin_now + turned
    }
}

/// Outward, along the orbit, and along its pole.
fn axes(position: DVec3, velocity: DVec3) -> DMat3 {
    let x = position.normalize_or(DVec3::X);
    let z = x
        .cross(velocity)
        .try_normalize()
        .unwrap_or_else(|| x.any_orthonormal_vector());
    DMat3::from_cols(x, z.cross(x), z)
}

impl Trails {
    /// The trail of `id`, oldest point first, ending exactly at its place in `bodies`.
    pub(in crate::simulation) fn behind(
        &self,
        id: BodyId,
        reference: Reference,
        bodies: &Bodies,
        eye: Option<Eye>,
    ) -> Vec<TrailPoint> {
        let (Some(track), Some(index)) = (self.track(id), bodies.index_of(id)) else {
            return Vec::new();
        };
        let (head, settings) = (track.head, self.settings);
        let longest = settings.duration.unwrap_or(f64::INFINITY);
        let since = track
            .time_of(head.turns - settings.turns)
            .max(head.time - longest);
        let age = |time: f64, turns: f64| {
            ((head.turns - turns) / settings.turns).max((head.time - time) / longest)
        };
        let mut points = self.line(track, since, self.moving(reference, bodies), eye, age);
        if let Some(last) = points.last_mut() {
            last.position = bodies.positions().get(index);
        }
        points
    }

    /// The whole track of `id` from the time `since` on, as a path that lies ahead of it.
    pub(in crate::simulation) fn ahead(
        &self,
        id: BodyId,
        since: f64,
        reference: Reference,
        bodies: &Bodies,
        eye: Option<Eye>,
    ) -> Vec<TrailPoint> {
        let Some(track) = self.track(id) else {
            return Vec::new();
        };
        let since = since * self.direction;
        let age = |time: f64, _| (time - since) / (track.head.time - since);
        self.line(track, since, self.moving(reference, bodies), eye, age)
    }

    fn moving(&self, reference: Reference, bodies: &Bodies) -> Option<Moving<'_>> {
        let find = |id| {
            let index = bodies.index_of(id)?;
            Some((
                self.track(id)?,
                bodies.positions().get(index),
                bodies.velocities().get(index),
            ))
        };
        let (origin, partner) = match reference {
            Reference::Inertial => return None,
            Reference::Body(origin) => (origin, None),
            Reference::Rotating(origin, partner) => (origin, find(partner)),
        };
        let (origin, origin_now, velocity_now) = find(origin)?;
        let partner = partner.map(|(track, position, velocity)| {
            (track, axes(position - origin_now, velocity - velocity_now))
        });
        Some(Moving {
            origin,
            origin_now,
            partner,
        })
    }

    fn line(
        &self,
        track: Track<'_>,
        since: f64,
        frame: Option<Moving<'_>>,
        eye: Option<Eye>,
        age: impl Fn(f64, f64) -> f64,
    ) -> Vec<TrailPoint> {
        let since = since
            .max(track.first().time)
            .max(frame.as_ref().map_or(f64::MIN, Moving::since));
        let until = track.head.time;
        if since >= until {
            return Vec::new();
        }
        let point = |time: f64| {
            let sample = track.at(time);
            let place = |frame: &Moving<'_>| frame.place(sample.position, time, self.direction);
            TrailPoint {
                position: frame.as_ref().map_or(sample.position, place),
                age: age(time, sample.turns).clamp(0.0, 1.0),
                time,
            }
        };
        let inside = &track.samples[track.samples.partition_point(|sample| sample.time <= since)..];
        let depth = (MOST_POINTS / (inside.len() + 1)).max(1).ilog2().min(7);
        let coarse = |level: u32, count: usize, from: DVec3, chord: DVec3, bulge: f64| {
            let seen = |eye: Eye| eye.resolves(from, chord, bulge);
            (level < depth && bulge > FLATNESS * chord.length())
                || (level < DEEPEST && count < MOST_POINTS && eye.is_some_and(seen))
        };
        let mut points = vec![point(since)];
        for time in inside.iter().map(|sample| sample.time).chain([until]) {
            if time > points[points.len() - 1].time {
                refine(&mut points, point(time), 0, &coarse, &point);
            }
        }
        points
            .iter_mut()
            .for_each(|point| point.time *= self.direction);
        points
    }
}

/// Continues `points` to `to`, halving the piece for as long as it is `coarse`. That is told how
/// often it has been halved, the points so far, and the piece's start, chord and bulge.
fn refine(
    points: &mut Vec<TrailPoint>,
    to: TrailPoint,
    level: u32,
    coarse: &impl Fn(u32, usize, DVec3, DVec3, f64) -> bool,
    point: &impl Fn(f64) -> TrailPoint,
) {
    let from = points[points.len() - 1];
    let middle = point(0.5 * (from.time + to.time));
    let bulge = middle.position - from.position.midpoint(to.position);
    // A body at rest in the frame bends only by rounding error.
    let bulge = bulge.length() - 1e-14 * to.position.length();
    let chord = to.position - from.position;
    let divisible = from.time < middle.time && middle.time < to.time;
    if divisible && coarse(level, points.len(), from.position, chord, bulge) {
        refine(points, middle, level + 1, coarse, point);
        refine(points, to, level + 1, coarse, point);
    } else {
        points.push(to);
    }
}
