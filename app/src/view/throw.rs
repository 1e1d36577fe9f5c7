//! A throw that is being aimed: from two places of the pointer to a position and a velocity.
//!
//! The body starts in the horizontal plane through the point looked at, or in the plane that faces
//! the camera if that one is seen edge on. Its speed is counted in circular speeds about the body
//! that rules the place, so the same drag makes the same orbit at any scale.

use glam::{DVec3, Vec2};
use universe_engine::{Bodies, Body, BodyId, Collisions};

use super::{Focus, Lens, Pointer, View, locale};
use crate::simulation::{Aim, Edit, Reference, Snapshot};
use crate::spawn::Place;

/// The horizontal plane is edge on under this sine of the pitch.
const EDGE_ON: f64 = 0.17;
/// Towards the horizon, a throw starts at most this many of the camera's distances from the eye.
const FARTHEST: f64 = 4.0;
/// A body whose real radius spans more than this many points can be hit without help.
const EASY_TARGET: f64 = 12.0;

/// A body in the hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Throw {
    /// What is thrown.
    pub body: Body,
    /// The body that rules the place. The position and the velocity are relative to it.
    pub from: Option<BodyId>,
    /// Where it starts.
    pub position: DVec3,
    /// As it is dragged.
    pub velocity: DVec3,
    /// The speed of a drag of [`Self::CIRCULAR_DRAG`]: with gravity, that of a circular orbit.
    pub unit_speed: f64,
    /// The body under the pointer, which the throw is steered to hit.
    pub target: Option<BodyId>,
    /// Where the drag has got to.
    pub pixel: Vec2,
    /// Whether time ran before it began.
    pub was_playing: bool,
    /// Of the plane in which it is aimed.
    normal: DVec3,
}

impl Throw {
    /// The length of the drag, in points, that gives the speed of a circular orbit.
    pub const CIRCULAR_DRAG: f32 = 90.0;

    /// `body`, at rest under `pixel`. `None` if that is no place.
    pub fn begin(body: Body, snapshot: &Snapshot, lens: &Lens, pixel: Vec2) -> Option<Self> {
        let bodies = &*snapshot.bodies;
        let (forward, ray) = (lens.camera.forward.as_dvec3(), lens.ray(pixel));
        let upright = forward.z.abs() < EDGE_ON || snapshot.physics.uniform_gravity.is_some();
        let normal = if upright {
            forward
        } else {
            DVec3::Z * forward.z.signum()
        };
        let target = lens.relative(lens.target);
        let reach = target.dot(normal) / ray.dot(normal).max(f64::MIN_POSITIVE);
        let mut place = lens.target + (ray * reach.min(FARTHEST * lens.distance) - target);
        if let Some(walls) = &snapshot.physics.walls {
            place = place
                .max(walls.min.vector() + body.radius)
                .min(walls.max.vector() - body.radius);
        }
        let ruler = locale::ruler(snapshot, lens, place);
        let position = place - ruler.map_or(DVec3::ZERO, |index| bodies.positions().get(index));
        let gm = ruler.map_or(0.0, |index| {
            bodies.gm_about(index, snapshot.physics.g * body.mass)
        });
        (ray.is_finite() && position.is_finite()).then(|| Self {
            body,
            from: ruler.map(|index| bodies.ids()[index]),
            position,
            velocity: DVec3::ZERO,
            unit_speed: locale::typical_speed(snapshot, lens, gm, position.length()),
            target: None,
            pixel,
            was_playing: !snapshot.paused,
            normal,
        })
    }

    /// Aims it towards `pointer`, the faster the farther that is from the body.
    pub fn aim_at(&mut self, view: &View, snapshot: &Snapshot, pointer: Pointer) {
        let (bodies, lens) = (&*snapshot.bodies, view.lens(pointer.viewport));
        let start = self.start(bodies);
        let Some(begun) = lens.project(start).filter(|_| pointer.pixel.is_finite()) else {
            return;
        };
        // The direction in the plane that appears to run through the pointer, even above the horizon.
        let (ray, start) = (lens.ray(pointer.pixel), lens.relative(start));
        let direction = ray * start.dot(self.normal) - start * ray.dot(self.normal);
        let drag = begun.distance(pointer.pixel) / (Self::CIRCULAR_DRAG * lens.viewport.scale);
        self.velocity = direction.normalize_or_zero() * f64::from(drag) * self.unit_speed;
        self.pixel = pointer.pixel;

        let needs_help = |&id: &BodyId| {
            bodies.index_of(id).is_some_and(|index| {
                let distance = lens.relative(bodies.positions().get(index)).length();
                let radius = bodies.radii()[index];
                radius > 0.0 && radius < EASY_TARGET * lens.point_angle() * distance
            })
        };
        let collides = snapshot.physics.collisions != Collisions::Ignore;
        let under = view.under(bodies, pointer).first().copied();
        self.target = under.filter(|id| collides && needs_help(id));
    }

    /// Where it starts, in the scene's coordinates.
    pub fn start(&self, bodies: &Bodies) -> DVec3 {
        let index = self.from.and_then(|id| bodies.index_of(id));
        self.position + index.map_or(DVec3::ZERO, |index| bodies.positions().get(index))
    }

    /// What to forecast.
    pub fn aim(&self) -> Aim {
        match self.target {
            Some(target) => Aim::Strike(self.body.clone(), self.place(), target),
            None => Aim::Throw(self.body.clone(), self.place()),
        }
    }

    /// What letting go does.
    pub fn edit(&self) -> Edit {
        match self.target {
            Some(target) => Edit::Strike(self.body.clone(), self.place(), target),
            None => Edit::Add(self.body.clone(), self.place()),
        }
    }

    fn place(&self) -> Place {
        let (position, velocity) = (self.position, self.velocity);
        match self.from {
            Some(of) => Place::Beside {
                of,
                position,
                velocity,
            },
            None => Place::At { position, velocity },
        }
    }
}

impl View {
    /// What the forecast should be of: the throw, or else the selection if its path is asked for.
    pub fn wanted_forecast(&self) -> Option<Aim> {
        let selected = self.selection.filter(|_| self.look.guides.forecast);
        let thrown = self.throw.as_ref().map(Throw::aim);
        thrown.or(selected.map(Aim::Body))
    }

    /// What the forecast is drawn relative to. Beside a followed planet, a path through fixed
    /// space would leave the picture at once, whichever way the body was thrown.
    pub fn forecast_reference(&self) -> Reference {
        let from = self.throw.as_ref().and_then(|throw| throw.from);
        match (self.look.trails.reference, self.camera.pose().focus) {
            (Reference::Inertial, Focus::Body(id)) if from == Some(id) => Reference::Body(id),
            (reference, _) => reference,
        }
    }
}
