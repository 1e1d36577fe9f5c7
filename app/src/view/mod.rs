//! How a scene is looked at: the camera, drawn sizes, colours, the grid and the trails.
//!
//! This is plain arithmetic on a snapshot. It needs no GPU, and never changes the physics.

mod camera;
mod census;
mod conic;
mod file;
mod flashes;
mod framing;
mod globes;
mod grid;
mod guides;
mod keyframes;
pub mod labels;
mod lens;
mod locale;
pub mod looks;
mod pick;
mod points;
mod pose;
mod sizes;
#[cfg(test)]
mod tests;
mod throw;
mod walls;

use std::ops::RangeInclusive;
use std::sync::Arc;

use universe_engine::{Bodies, BodyId};
use universe_render_vk::{Frame, Lines};

use crate::simulation::{Aim, Cast, Reference, Snapshot, TrailSettings, greatest};
pub use camera::{Camera, Mode};
pub use census::{Axis, Census, Chart, ChartView, round_down};
pub use globes::{Images, anchor_looks, look_schema, release_looks, rename};
pub use grid::GridView;
pub use guides::Guides;
pub use keyframes::{Course, Keyframe};
pub use lens::{Lens, Viewport};
pub use pick::Pointer;
pub use points::{ColorBy, PointView};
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
    /// Those of the scene's film, in order. A merge leaves their ids alone, since it can be undone.
    pub keyframes: Vec<Keyframe>,
    /// Whether a plain drag throws a body, and does not turn the camera.
    pub throw_tool: bool,
    /// The throw that is being aimed.
    pub throw: Option<Throw>,
    /// Whether it is for a single picture, in which no spin needs blurring.
    pub(crate) still: bool,
    /// Those that the bodies' looks name.
    pub(crate) images: Images,
    painted: globes::Painted,
    /// What the simulation was last asked to forecast for this view.
    pub(crate) forecasting: Option<Aim>,
    /// The pair that the trails turn with, and its angle round z when it was last seen.
    bearing: Option<(Reference, f64)>,
    /// That of the bodies that it last followed.
    cast: Arc<Cast>,
}

/// The part of the look that belongs to a scene, and is saved with it.
#[derive(Clone, Debug, PartialEq)]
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
    /// The crowd.
    pub points: PointView,
    /// The chart of a against e.
    pub chart: ChartView,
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

    /// The index of the selection.
    pub fn selected(&self, bodies: &Bodies) -> Option<usize> {
        bodies.index_of(self.selection?)
    }

    /// The radius at which each of the cast's spheres is drawn through `lens`.
    pub fn drawn_radii(&self, bodies: &Bodies, lens: &Lens) -> Vec<f64> {
        self.look.sizes.radii(bodies, lens, &self.cast.spheres)
    }

    /// The same for the bodies at `indices`, whether spheres or points.
    pub fn radii_of(&self, bodies: &Bodies, lens: &Lens, indices: &[usize]) -> Vec<f64> {
        let drawn = self.drawn_radii(bodies, lens);
        let radius = |&index: &usize| match self.cast.spheres.binary_search(&index) {
            Ok(place) => drawn[place],
            Err(_) if self.singled_out(bodies).contains(&Some(index)) => {
                self.look.sizes.singled_out(bodies, lens, index)
            }
            Err(_) => bodies.radii()[index],
        };
        indices.iter().map(radius).collect()
    }

    /// Whether any sphere is drawn larger than it is.
    pub fn enlarges(&self, bodies: &Bodies, lens: &Lens) -> bool {
        let mut drawn = self
            .drawn_radii(bodies, lens)
            .into_iter()
            .zip(&self.cast.spheres);
        drawn.any(|(drawn, &index)| drawn > bodies.radii()[index])
    }

    /// Hands every id to whatever absorbed its body, drops those of bodies that are gone, and moves
    /// the camera with its focus.
    pub fn follow(&mut self, snapshot: &Snapshot) {
        let heir = |id| snapshot.heir(id);
        self.cast = snapshot.cast.clone();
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
        self.camera.follow(snapshot);
        self.turn_with_pair(&snapshot.bodies);
    }

    /// Trails that turn with a pair keep their shape. The camera turns too, so that it stands still.
    fn turn_with_pair(&mut self, bodies: &Bodies) {
        let reference = self.look.trails.reference;
        let bearing = self.pair_angle(bodies).map(|angle| (reference, angle));
        if let Some((old, new)) = std::mem::replace(&mut self.bearing, bearing).zip(bearing)
            && old.0 == new.0
        {
            self.camera.revolve(new.1 - old.1);
        }
    }

    /// The angle round z of the pair that the trails turn with.
    fn pair_angle(&self, bodies: &Bodies) -> Option<f64> {
        let [centre, partner] = self.look.trails.reference.pair(bodies)?;
        let apart = bodies.positions().get(partner) - bodies.positions().get(centre);
        Some(apart.truncate().to_angle())
    }

    /// Adds the bodies, their light, their trails, the box, the grid and the guides to `frame`.
    pub fn draw(&self, snapshot: &Snapshot, census: &Census, lens: &Lens, frame: &mut Frame) {
        let bodies = &*snapshot.bodies;
        frame.camera = lens.camera;
        frame.settings.starfield &= self.look.stars;
        let radii = self.drawn_radii(bodies, lens);
        frame
            .spheres
            .extend(self.cast.spheres.iter().zip(radii).map(|(&index, radius)| {
                let center = lens.place(bodies.positions().get(index));
                looks::sphere(bodies, index, center, lens.length(radius))
            }));
        let stars: Vec<usize>;
        (stars, frame.lights) =
            looks::lights(bodies, &self.cast.spheres, &frame.spheres, lens.target).unzip();
        self.draw_globes(snapshot, &stars, lens, frame);
        self.draw_flashes(snapshot, lens, frame);
        self.draw_points(bodies, census, lens, frame);
        frame.grid = self.look.grid.sheet(bodies, &self.cast, lens);
        frame.settings.grid.opacity *= grid::giving_way(frame);
        if let Some(walls) = &snapshot.physics.walls {
            walls::draw(walls, bodies, &self.cast.spheres, lens, &mut frame.lines);
        }
        if self.look.trails.show {
            self.draw_trails(snapshot, lens, &mut frame.lines);
        }
        self.draw_guides(snapshot, lens, &mut frame.lines);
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
