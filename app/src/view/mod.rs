//! How a scene is looked at: the camera, drawn sizes, colours, the grid and the trails.
//!
//! This is plain arithmetic on a snapshot. It needs no GPU, and never changes the physics.

mod camera;
mod conic;
mod file;
mod framing;
mod grid;
mod guides;
pub mod labels;
mod lens;
mod locale;
pub mod looks;
mod pick;
mod pose;
mod sizes;
#[cfg(test)]
mod tests;
mod throw;

use std::ops::RangeInclusive;

use glam::{BVec3, DVec3, Vec3};
use universe_engine::{Bodies, BodyId, Walls};
use universe_render_vk::{Frame, Lines};

use crate::simulation::{Aim, Reference, Snapshot, TrailSettings};
pub use camera::{Camera, Mode};
pub use grid::GridView;
pub use guides::Guides;
pub use lens::{Lens, Viewport};
pub use pick::Pointer;
pub use pose::{Focus, Pose};
pub use sizes::Sizes;
pub use throw::Throw;

/// The camera, the look and the selection. Its ids can go stale, but never dangle.
#[derive(Clone, Debug)]
pub struct View {
    /// Where it is seen from.
    pub camera: Camera,
    /// How it is drawn.
    pub look: Look,
    /// The body that panels and keys act on.
    pub selection: Option<BodyId>,
    /// Whether a plain drag throws a body, and does not turn the camera.
    pub throw_tool: bool,
    /// The throw that is being aimed.
    pub throw: Option<Throw>,
    /// What the simulation was last asked to forecast for this view.
    pub(crate) forecasting: Option<Aim>,
    /// The pair that the trails turn with, and its angle round z when it was last seen.
    bearing: Option<(Reference, f64)>,
}

/// The part of the look that belongs to a scene, and is saved with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The field of view, in radians.
    pub fov: f64,
    /// Whether there are background stars.
    pub stars: bool,
    /// The exaggeration of bodies.
    pub sizes: Sizes,
    /// The potential grid.
    pub grid: GridView,
    /// The trails.
    pub trails: TrailView,
    /// Labels, arrows and the like.
    pub guides: Guides,
}

/// How trails are drawn. Their length and sampling are the simulation's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrailView {
    /// Whether they are drawn.
    pub show: bool,
    /// What they are drawn relative to.
    pub reference: Reference,
    /// In points.
    pub width: f32,
}

/// What a scene's `view` asks of the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// Simulated seconds a second.
    pub time_scale: f64,
    /// The trails' length and sampling.
    pub trails: TrailSettings,
}

impl Look {
    /// The fields of view on offer, in degrees.
    pub const FOVS: RangeInclusive<f64> = 1.0..=120.0;
}

impl View {
    /// The projection for one frame.
    pub fn lens(&self, viewport: Viewport) -> Lens {
        Lens::new(&self.camera, self.look.fov, viewport)
    }

    /// The radius at which each body is drawn through `lens`, by index.
    pub fn drawn_radii(&self, bodies: &Bodies, lens: &Lens) -> Vec<f64> {
        self.look.sizes.radii(bodies, lens)
    }

    /// Hands every id to whatever absorbed its body, drops those of bodies that are gone, and moves
    /// the camera with its focus.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        let heir = |id| snapshot.heir(id);
        self.selection = self.selection.and_then(heir);
        let reference = &mut self.look.trails.reference;
        *reference = match *reference {
            Reference::Inertial => Reference::Inertial,
            Reference::Body(id) => heir(id).map_or(Reference::Inertial, Reference::Body),
            Reference::Rotating(centre, partner) => match (heir(centre), heir(partner)) {
                (Some(centre), Some(partner)) if centre != partner => {
                    Reference::Rotating(centre, partner)
                }
                (centre, _) => centre.map_or(Reference::Inertial, Reference::Body),
            },
        };
        self.camera.track(&snapshot.bodies, heir);
        self.turn_with_pair(&snapshot.bodies);
    }

    /// Trails that turn with a pair keep their shape. The camera turns too, so that it stands still.
    fn turn_with_pair(&mut self, bodies: &Bodies) {
        let reference = self.look.trails.reference;
        let bearing = reference.pair(bodies).map(|[centre, partner]| {
            let apart = bodies.positions().get(partner) - bodies.positions().get(centre);
            (reference, apart.truncate().to_angle())
        });
        if let Some((old, new)) = std::mem::replace(&mut self.bearing, bearing).zip(bearing)
            && old.0 == new.0
        {
            self.camera.revolve(new.1 - old.1);
        }
    }

    /// Adds the bodies, their light, their trails, the box, the grid and the guides to `frame`.
    pub fn draw(&self, snapshot: &Snapshot, lens: &Lens, frame: &mut Frame) {
        let bodies = &*snapshot.bodies;
        frame.camera = lens.camera;
        frame.settings.starfield &= self.look.stars;
        let radii = self.drawn_radii(bodies, lens);
        frame
            .spheres
            .extend(radii.iter().enumerate().map(|(index, &radius)| {
                let center = lens.place(bodies.positions().get(index));
                looks::sphere(bodies, index, center, lens.length(radius))
            }));
        frame.lights = looks::lights(bodies, &frame.spheres, lens.target);
        frame.grid = self.look.grid.sheet(bodies, lens);
        if let Some(walls) = &snapshot.physics.walls {
            draw_box(walls, lens, &mut frame.lines);
        }
        if self.look.trails.show {
            self.draw_trails(snapshot, lens, &mut frame.lines);
        }
        self.draw_guides(snapshot, lens, &radii, &mut frame.lines);
    }

    fn draw_trails(&self, snapshot: &Snapshot, lens: &Lens, lines: &mut Lines) {
        let TrailView {
            reference, width, ..
        } = self.look.trails;
        for id in snapshot.trailed() {
            let Some(index) = snapshot.bodies.index_of(id) else {
                continue;
            };
            let points = snapshot
                .trail_seen(id, reference, Some(lens.eye()))
                .into_iter();
            let samples = points.map(|point| (lens.place(point.position), point.age as f32));
            lines.trail(samples, looks::color(&snapshot.bodies, index), width);
        }
    }
}

/// The twelve edges of the box, and tiles on its floor by which to judge height.
fn draw_box(walls: &Walls, lens: &Lens, lines: &mut Lines) {
    const COLOR: Vec3 = Vec3::new(0.3, 0.42, 0.65);
    const TILES: u8 = 8;
    let (min, max) = (walls.min.vector(), walls.max.vector());
    let mut line = |ends: [DVec3; 2], opacity, width| {
        lines.path(
            ends.map(|share| lens.place(min + share * (max - min))),
            COLOR,
            opacity,
            width,
        );
    };
    for share in (1..TILES).map(|tile| f64::from(tile) / f64::from(TILES)) {
        line([0.0, 1.0].map(|y| DVec3::new(share, y, 0.0)), 0.12, 1.0);
        line([0.0, 1.0].map(|x| DVec3::new(x, share, 0.0)), 0.12, 1.0);
    }
    for bits in 0..8 {
        let corner = DVec3::from(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)));
        for axis in DVec3::AXES
            .into_iter()
            .filter(|axis| axis.dot(corner) == 0.0)
        {
            line([corner, corner + axis], 0.55, 1.25);
        }
    }
}

/// The `count` of `indices` with the greatest `key`, the greatest first. Ties go to the first.
fn greatest(
    indices: impl Iterator<Item = usize>,
    count: usize,
    key: impl Fn(usize) -> f64,
) -> Vec<usize> {
    let mut best: Vec<(f64, usize)> = Vec::with_capacity(count + 1);
    for index in indices {
        let value = key(index);
        if best.len() < count || best.last().is_some_and(|last| value > last.0) {
            best.insert(
                best.partition_point(|other| other.0 >= value),
                (value, index),
            );
            best.truncate(count);
        }
    }
    best.into_iter().map(|(_, index)| index).collect()
}
