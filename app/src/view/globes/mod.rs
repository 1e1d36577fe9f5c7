//! The bodies that are large enough on screen to show a surface, a spin, rings and shadows.

#[rustfmt::skip]
mod atlas;
mod images;
mod keys;
mod paint;
mod painted;
mod shadows;
mod spin;
mod worlds;

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3, Vec3};
use universe_engine::quantity::{Angle, Duration};
use universe_engine::scene::Color;
use universe_engine::{Bodies, Date};
use universe_render_vk::{Frame, Globe, MAX_GLOBES, Rings, Surface, Terrain};

use super::{Lens, View, looks};
use crate::simulation::Snapshot;
pub use images::Images;
pub(super) use keys::Keys;
pub use keys::{anchor_looks, look_schema, release_looks, rename};
pub(super) use painted::Painted;
use spin::Spin;
pub(super) use worlds::World;
use worlds::lot;

/// The radius from which the renderer shows any detail: a planet's in points, and a star's as a
/// share of the picture's height.
const LEAST_PLANET: f64 = 2.0;
const LEAST_STAR: f64 = 0.02;
/// Seconds of play that a frame is taken to last, whatever the frame rate, so that films repeat.
const SHUTTER: f64 = 1.0 / 60.0;
/// The radians that a body can turn in a frame and still be followed by the eye.
const FOLLOWED: f64 = 0.06;
/// Saturn's rings, from the inner edge of C to the outer edge of A, over its mean radius.
const RINGS: [f64; 2] = [74_658.0 / 58_232.0, 136_775.0 / 58_232.0];
/// The gas round a hole, from the last stable orbit outwards, over the radius of its shadow.
const GAS: [f64; 2] = [1.155, 4.2];
/// The sine of the least angle at which the rings of a much enlarged globe are seen.
const OPEN: f64 = 0.38;
/// They open as the logarithm of the enlargement, from the first of these to the second.
const OPENING: [f64; 2] = [20.0, 200.0];

/// A body with its look worked out.
struct Dressed<'a> {
    bodies: &'a Bodies,
    index: usize,
    keys: Keys,
    world: World,
    seed: u32,
}

impl View {
    /// `stars` are the bodies of the frame's lights, whose first spheres are the cast's.
    pub(super) fn draw_globes(
        &self,
        snapshot: &Snapshot,
        stars: &[usize],
        lens: &Lens,
        frame: &mut Frame,
    ) {
        let (bodies, cast) = (&*snapshot.bodies, &self.cast.spheres);
        let angle = |place: usize| {
            let sphere = frame.spheres[place];
            f64::from(sphere.radius) / sphere.center.as_dvec3().length()
        };
        let shows = |&place: &usize| {
            let sphere = frame.spheres[place];
            let least = match sphere.emission > 0.0 {
                true => LEAST_STAR * f64::from(lens.viewport.size[1]) * lens.pixel_angle(),
                false => LEAST_PLANET * lens.point_angle(),
            };
            angle(place) > least && sphere.center.dot(lens.camera.forward) > -4.0 * sphere.radius
        };
        for place in super::greatest((0..cast.len()).filter(shows), MAX_GLOBES, angle) {
            let body = Dressed::new(bodies, cast[place]);
            let shines = bodies.is_star(body.index);
            // With no star there is no shadow either, and a ball looks better with its highlight.
            if body.world == World::Plain && stars.is_empty() && body.is_bare() {
                continue;
            }
            let mut spin = self.spin(&body, snapshot);
            let playing = !(snapshot.paused || self.still);
            let step = f64::from(playing) * (spin.rate * snapshot.time_scale * SHUTTER).abs();
            let smear = (step - FOLLOWED).clamp(0.0, TAU);
            if smear == TAU {
                spin.angle = 0.0;
            }
            let has_air = |other| Dressed::new(bodies, other).air().is_some();
            let (sphere, rings) = (frame.spheres[place], body.rings());
            if rings.is_some() && body.world != World::Hole {
                let enlarged = sphere.radius / lens.length(bodies.radii()[body.index]);
                spin.equator = opened(spin.equator, sphere.center.as_dvec3(), enlarged.into());
            }
            let reach = rings.map_or(1.0, |rings| rings.outer.into());
            frame.globes.push(Globe {
                sphere: place,
                axes: spin.axes().as_mat3(),
                smear: smear as f32,
                surface: self.surface(&body),
                air: body.air().unwrap_or_default(),
                rings,
                shadows: match shines {
                    true => Vec::new(),
                    false => shadows::on(bodies, body.index, reach, stars, cast, has_air),
                },
            });
        }
    }

    fn surface(&self, body: &Dressed) -> Surface {
        let image = body
            .keys
            .image
            .as_ref()
            .and_then(|path| self.images.get(path));
        if body.bodies.is_star(body.index) {
            Surface {
                terrain: Terrain::Star,
                seed: body.seed as u8,
                ..Surface::default()
            }
        } else if image.is_some() {
            Surface {
                map: image,
                ..Surface::default()
            }
        } else {
            let color = looks::srgb(body.bodies, body.index);
            body.world.surface(body.seed, color, &self.painted)
        }
    }

    fn spin(&self, body: &Dressed, snapshot: &Snapshot) -> Spin {
        let Dressed {
            bodies,
            index,
            keys,
            world,
            seed,
        } = body;
        let time = snapshot.time.seconds();
        // Only in the real sky is a moon where its own clock expects it.
        let is_original = snapshot.epoch.is_some()
            && !bodies.name(*index).ends_with(|c: char| c.is_ascii_digit());
        let is_moon = matches!(
            world,
            World::Moon | World::Io | World::Europa | World::Ganymede | World::Callisto
        );
        let locked = keys
            .locked
            .unwrap_or(is_moon && !is_original && keys.day.is_none());
        if let Some(orbit) = locked.then(|| self.cast.orbit(bodies, *index)).flatten() {
            let turning = orbit.position.cross(orbit.velocity) / orbit.position.length_squared();
            let equator = Spin::equator_of(turning);
            let angle = (equator.transpose() * -orbit.position)
                .truncate()
                .to_angle();
            return Spin {
                equator,
                angle,
                rate: turning.length(),
            };
        }

        let since_j2000 = snapshot.epoch.map_or(0.0, |epoch| epoch.since(Date::J2000)) + time;
        let [lean, bearing, length] = [100, 101, 102].map(|draw| f64::from(lot(*seed, draw)));
        let hours = match bodies.is_star(*index) {
            true => 300.0 + 500.0 * length,
            false => 10.0 + 30.0 * length,
        };
        let steady = |equator, day: f64| Spin {
            equator,
            angle: TAU * (time / day).fract(),
            rate: TAU / day,
        };
        let mut spin = Spin::of(*world, since_j2000).unwrap_or_else(|| {
            let equator =
                DMat3::from_rotation_z(TAU * bearing) * DMat3::from_rotation_x(0.5 * lean);
            steady(equator, 3600.0 * hours)
        });
        let shape = bodies.details(*index).and_then(|own| own.oblateness);
        if let Some(Angle(tilt)) = keys.tilt {
            spin.equator = DMat3::from_rotation_x(tilt);
        } else if let Some(shape) =
            shape.filter(|_| !is_original || Spin::of(*world, 0.0).is_none())
        {
            spin.equator = Spin::equator_of(shape.pole);
        }
        keys.day
            .map_or(spin, |Duration(day)| steady(spin.equator, day))
    }
}

impl<'a> Dressed<'a> {
    fn new(bodies: &'a Bodies, index: usize) -> Self {
        let (keys, name) = (Keys::of(bodies, index), bodies.name(index));
        let likely = || World::likely(bodies.masses()[index], bodies.radii()[index]);
        // From the name and not the id, which a saved scene does not keep.
        let hashed = || {
            name.bytes().fold(0, |hash: u32, byte| {
                hash.wrapping_mul(31).wrapping_add(byte.into())
            })
        };
        Self {
            world: keys
                .surface
                .or_else(|| World::named(&name))
                .unwrap_or_else(likely),
            seed: keys.seed.unwrap_or_else(hashed),
            bodies,
            index,
            keys,
        }
    }

    fn is_bare(&self) -> bool {
        self.keys.image.is_none() && self.air().is_none() && self.rings().is_none()
    }

    fn air(&self) -> Option<Vec3> {
        let Self {
            bodies,
            index,
            keys,
            ..
        } = self;
        let own = self
            .world
            .air(bodies.masses()[*index], looks::color(bodies, *index));
        let air = keys
            .atmosphere_color
            .map(|color| 0.8 * linear(color))
            .or(own);
        match keys.atmosphere {
            _ if bodies.is_star(*index) => None,
            Some(true) => air.or(World::Earth.air(0.0, Vec3::ZERO)),
            Some(false) => None,
            None => air,
        }
    }

    fn rings(&self) -> Option<Rings> {
        let (keys, radius) = (&self.keys, self.bodies.radii()[self.index]);
        let described = keys.ring_radii.is_some() || keys.ring_color.is_some();
        let radii = keys.ring_radii.filter(|_| radius > 0.0);
        let (usual, color) = match self.world {
            World::Hole => (GAS, 0xffb070),
            _ => (RINGS, 0xd8c6a2),
        };
        let [inner, outer] = radii.map_or(usual, |radii| radii.map(|length| length.0 / radius));
        let is_hole = self.world == World::Hole && !self.bodies.is_star(self.index);
        let wanted = keys
            .rings
            .unwrap_or(described || is_hole || self.world == World::Saturn);
        wanted.then(|| Rings {
            inner: inner as f32,
            outer: outer as f32,
            color: keys.ring_color.map_or(paint::linear(color), linear),
        })
    }
}

/// A globe that is `enlarged` hundreds of times is an emblem, and edge on its rings would not be seen.
/// It leans until they are, on whichever side is turned to the eye.
fn opened(equator: DMat3, sight: DVec3, enlarged: f64) -> DMat3 {
    let least = OPEN * looks::rise(enlarged, OPENING);
    let (pole, sight) = (equator.z_axis, sight.normalize());
    let sine = pole.dot(sight);
    if sine.abs() < least {
        let lean = least.asin().copysign(sine) - sine.asin();
        DMat3::from_quat(DQuat::from_axis_angle(pole.cross(sight).normalize(), lean)) * equator
    } else {
        equator
    }
}

fn linear(Color(bytes): Color) -> Vec3 {
    looks::linear(looks::shares(bytes))
}
