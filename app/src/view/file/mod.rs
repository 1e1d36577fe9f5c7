//! The `view` object of a scene file. Every key may be left out, and is then chosen from the scene.

mod keyframes;
mod keys;
mod parts;

use std::ops::RangeInclusive;

use glam::DVec3;
use serde_json::Value;
use universe_engine::quantity::{Angle, Duration, Length, TimeScale, Triple};
use universe_engine::units::show_number;
use universe_engine::{Bodies, Error, Physics, Scene, scene};

use super::{Camera, ChartView, Focus, GridView, Look, Playback, PointView, Pose, View, framing};
use crate::simulation::Clock;
use crate::simulation::{Cast, Reference};
use keys::{ChartKeys, GridKeys, KeyframeKeys, PointKeys, SizeKeys, TrailKeys, ViewKeys};

const FOV: f64 = std::f64::consts::FRAC_PI_4;
/// Wide enough for any scene, and narrow enough that a cube or a product never overflows.
const SIZES: RangeInclusive<f64> = 1e-100..=1e100;
/// Of `sizes.least`, in degrees.
const LEAST_ANGLES: RangeInclusive<f64> = 0.0..=3.0;

fn keys(json: Option<&Value>) -> Result<ViewKeys, Error> {
    json.map_or(Ok(ViewKeys::default()), |json| scene::section("view", json))
}

impl View {
    /// The JSON Schema of a `view` object.
    pub fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<Option<ViewKeys>>()
    }

    /// Refuses a `view` object with an unknown key or a value of the wrong kind, for a caller that
    /// will not draw it.
    pub fn check_keys(json: Option<&Value>) -> Result<(), Error> {
        keys(json).map(drop)
    }

    /// The view that a scene's `view` object asks for. An error names its key.
    pub fn read(
        json: Option<&Value>,
        bodies: &Bodies,
        physics: &Physics,
    ) -> Result<(Self, Playback), Error> {
        keys(json)?
            .resolve(bodies, physics)
            .map_err(|error| error.within("view"))
    }

    /// The view of `scene`, whose world has these bodies. A name that no body has is a slip in a
    /// written scene. In a saved one its body has gone since, and the key is left to its default.
    pub fn of(
        scene: &Scene,
        bodies: &Bodies,
        physics: &Physics,
    ) -> Result<(Self, Playback), Error> {
        if scene.is_saved() {
            Self::read_what_is_left(scene.view.as_ref(), bodies, physics)
        } else {
            Self::read(scene.view.as_ref(), bodies, physics)
        }
    }

    /// As [`Self::read`], without the keys that name no body.
    pub fn read_what_is_left(
        json: Option<&Value>,
        bodies: &Bodies,
        physics: &Physics,
    ) -> Result<(Self, Playback), Error> {
        let mut keys = keys(json)?;
        keys.forget_missing(bodies);
        keys.resolve(bodies, physics)
            .map_err(|error| error.within("view"))
    }

    /// The `view` object that [`Self::read`] turns back into this.
    pub fn write(&self, bodies: &Bodies, playback: Playback) -> Value {
        let (
            pose,
            Look {
                fov,
                stars,
                sizes,
                grid,
                trails,
                guides,
                points,
                chart,
            },
        ) = (self.camera.pose(), self.look.clone());
        // A name that two bodies share could not be read back.
        let unique =
            |index| Some(bodies.name(index).into_owned()).filter(|name| bodies.find(name).is_ok());
        let name = |id| bodies.index_of(id).and_then(unique);
        let (focus, offset) = match pose.focus.body().map(name) {
            Some(None) => (Focus::Origin, self.camera.target()),
            _ => (pose.focus, pose.offset),
        };
        let (reference, rotating_with) = match trails.reference {
            Reference::Inertial => (None, None),
            Reference::Body(id) => (name(id), None),
            Reference::Rotating(centre, partner) => (name(centre), name(centre).and(name(partner))),
        };
        // The body that the gain was solved from may be gone, so it is restated for the default one.
        let largest = framing::largest(bodies, &Cast::of(bodies));
        let drawn =
            largest.map(|index| sizes.exaggerated(bodies.radii()[index], bodies.masses()[index]));
        let least = sizes.least * drawn.map_or(1.0, |drawn| drawn / sizes.drawn);
        let keys = ViewKeys {
            time_scale: Some(playback.time_scale.into()),
            focus: Some(focus.name(bodies)),
            offset: (offset != DVec3::ZERO).then(|| offset.into()),
            distance: Some(pose.distance.into()),
            pitch: Some(pose.pitch.into()),
            yaw: Some(pose.yaw.into()),
            fov: Some(fov.into()),
            stars: Some(stars),
            sizes: Some(SizeKeys {
                body: None,
                radius: drawn.filter(|drawn| SIZES.contains(drawn)).map(Length),
                exponent: Some(sizes.exponent),
                planets: (sizes.planets != 1.0).then_some(sizes.planets),
                least: (least > 0.0).then(|| Angle(least.min(LEAST_ANGLES.end().to_radians()))),
                distance: Some(sizes.distance.into()),
                true_scale: Some(sizes.true_scale),
            }),
            trails: Some(TrailKeys {
                show: Some(trails.show),
                reference,
                rotating_with,
                turns: Some(playback.trails.turns),
                duration: playback.trails.duration.map(Duration),
                density: Some(playback.trails.density),
                width: Some(trails.width),
            }),
            grid: Some(GridKeys {
                show: Some(grid.show),
                extent: Some(grid.extent),
            }),
            show: Some(guides),
            selection: self.selection.and_then(name),
            points: (points != PointView::default()).then(|| {
                let hidden = bodies
                    .populations()
                    .iter()
                    .filter(|population| !points.shows(population));
                PointKeys {
                    color: Some(points.color),
                    hide: Some(hidden.map(|population| population.name.clone()).collect()),
                }
            }),
            chart: (chart != ChartView::default()).then(|| ChartKeys {
                show: Some(chart.show),
                a: chart.a.map(|ends| ends.map(Length)),
                e: chart.e,
            }),
            keyframes: (!self.keyframes.is_empty())
                .then(|| keyframes::write(&self.keyframes, bodies)),
        };
        serde_json::to_value(keys).unwrap_or_default()
    }
}

impl Look {
    /// Refuses what cannot be drawn, naming the key.
    pub fn check(&self) -> Result<(), Error> {
        within("fov", degrees(self.fov), Self::FOVS)?;
        within("sizes.radius", self.sizes.drawn, SIZES)?;
        within("sizes.distance", self.sizes.distance, SIZES)?;
        within("sizes.exponent", self.sizes.exponent, 0.0..=1.0)?;
        within("sizes.planets", self.sizes.planets, 0.01..=100.0)?;
        within("sizes.least", degrees(self.sizes.least), LEAST_ANGLES)?;
        if let Some([least, most]) = self.chart.a {
            within("chart.a", most, SIZES)?;
            if !(0.0..=(1.0 - 1e-6) * most).contains(&least) {
                return Err(refusal(
                    "chart.a",
                    "needs the least semi-major axis, from 0 up, and then a greater one",
                ));
            }
        }
        within("chart.e", self.chart.e.unwrap_or(1.0), 1e-6..=1.0)?;
        within("grid.extent", self.grid.extent, 0.05..=20.0)?;
        within("trails.width", self.trails.width.into(), 0.25..=10.0)
    }
}

impl ViewKeys {
    fn forget_missing(&mut self, bodies: &Bodies) {
        let forget = |name: &mut Option<String>| name.take_if(|name| bodies.find(name).is_err());
        if self
            .focus
            .take_if(|name| Focus::named(name, bodies).is_err())
            .is_some()
        {
            self.offset = None;
        }
        forget(&mut self.selection);
        for keyframe in self.keyframes.iter_mut().flatten() {
            keyframe.forget_missing(bodies);
        }
        if let Some(hide) = self.points.as_mut().and_then(|points| points.hide.as_mut()) {
            hide.retain(|name| {
                bodies
                    .populations()
                    .iter()
                    .any(|own| own.name.eq_ignore_ascii_case(name))
            });
        }
        if let Some(sizes) = &mut self.sizes {
            forget(&mut sizes.body);
        }
        if let Some(trails) = &mut self.trails {
            forget(&mut trails.rotating_with);
            if forget(&mut trails.reference).is_some() {
                trails.rotating_with = None;
            }
        }
    }

    fn resolve(self, bodies: &Bodies, physics: &Physics) -> Result<(View, Playback), Error> {
        let cast = Cast::of(bodies);
        let pose = self.pose(bodies, &cast, physics)?;
        let (trails, grid) = (
            self.trails.unwrap_or_default(),
            self.grid.unwrap_or_default(),
        );
        // Background stars would pass for members of a crowd, and the grid would cut through it.
        let bare = physics.walls.is_some() || !cast.runs.is_empty();
        let look = Look {
            fov: self.fov.map_or(FOV, f64::from),
            stars: self.stars.unwrap_or(!bare),
            sizes: self
                .sizes
                .unwrap_or_default()
                .resolve(bodies, &cast, pose.distance)?,
            grid: GridView {
                show: grid.show.unwrap_or(!bare && physics.g > 0.0),
                extent: grid.extent.unwrap_or(GridView::EXTENT),
            },
            trails: trails.view(bodies)?,
            guides: self.show.unwrap_or_default(),
            points: self.points.unwrap_or_default().resolve(bodies)?,
            chart: self
                .chart
                .map_or_else(ChartView::default, |keys| ChartView {
                    show: keys.show.unwrap_or(true),
                    a: keys.a.map(|ends| ends.map(f64::from)),
                    e: keys.e,
                }),
        };
        look.check()?;
        let time_scale = match self.time_scale {
            Some(TimeScale(scale)) => positive("time_scale", scale)?,
            None => framing::time_scale(bodies, &cast, physics, pose.distance),
        };
        let camera = Camera::new(pose, bodies);
        let selected = self.selection.map(|name| bodies.find(&name)).transpose();
        let selected = selected.map_err(|error| error.at("selection"))?;
        let mut view = View {
            camera,
            look,
            selection: selected.map(|index| bodies.ids()[index]),
            keyframes: Vec::new(),
            throw_tool: false,
            throw: None,
            still: false,
            images: Default::default(),
            painted: Default::default(),
            forecasting: None,
            bearing: None,
            cast: cast.into(),
        };
        let first = view.keyframe(0.0, Clock::new(time_scale).scale(), bodies);
        view.keyframes = keyframes::read(self.keyframes.unwrap_or_default(), first, bodies)?;
        Ok((
            view,
            Playback {
                time_scale,
                trails: trails.settings()?,
            },
        ))
    }

    fn pose(&self, bodies: &Bodies, cast: &Cast, physics: &Physics) -> Result<Pose, Error> {
        let mut pose = framing::pose(bodies, cast, physics);
        if let Some(name) = &self.focus {
            let focus = Focus::named(name, bodies).map_err(|error| error.at("focus"))?;
            pose = pose.closing_in_on(focus, bodies);
        }
        if let Some(Length(distance)) = self.distance {
            within("distance", positive("distance", distance)?, SIZES)?;
            pose.distance = distance;
        }
        pose.offset = self.offset.map_or(pose.offset, Triple::vector);
        if self.yaw.is_none() {
            pose = pose.facing_day(bodies).unwrap_or(pose);
        }
        pose.pitch = self.pitch.map_or(pose.pitch, f64::from);
        pose.yaw = self.yaw.map_or(pose.yaw, f64::from);
        within("offset", pose.offset.length(), 0.0..=*SIZES.end())?;
        within("pitch", degrees(pose.pitch), -90.0..=90.0)?;
        pose.distance = pose.distance.clamp(*SIZES.start(), *SIZES.end());
        Ok(pose)
    }
}

/// Rounded, so that a limit written in degrees is within itself.
fn degrees(radians: f64) -> f64 {
    (radians.to_degrees() * 1e9).round() / 1e9
}

pub(super) fn refusal(key: &str, cause: &str) -> Error {
    Error::Invalid(cause.into()).at(key)
}

pub(super) fn positive(key: &str, value: f64) -> Result<f64, Error> {
    if value > 0.0 {
        Ok(value)
    } else {
        Err(refusal(key, "must be positive"))
    }
}

pub(super) fn within(key: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let [least, most] = [*range.start(), *range.end()].map(show_number);
    Err(refusal(key, &format!("must be from {least} to {most}")))
}
