//! Star clusters and galaxies: made with G, their mass and their scale at 1, then scaled and placed.
//!
//! A galaxy's halo and bulge are Hernquist spheres, in equilibrium with the disc's mass taken as a
//! sphere too, which is the first step of McMillan and Dehnen (2007).

use glam::{DMat3, DVec3};

use super::disc::{self, Disc, Shape};
use super::random::{Random, draw};
use super::sphere::{self, Shells, Sphere};
use super::{Recipe, Site};
use crate::error::require;
use crate::quantity::{Length, Mass, Triple};
use crate::{Error, Member};

/// A halo's cut-off over its scale.
const HALO_REACH: f64 = 6.0;
const BULGE_REACH: f64 = 20.0;

pub(super) fn cluster(recipe: &Recipe, site: &Site<'_>) -> Result<Vec<Member>, Error> {
    let frame = Frame::of(recipe, site)?;
    let cutoff = frame.length("cutoff", recipe.cutoff, 30.0, 1.0)?;
    let shells = Shells::new(1.0, 1.0, cutoff, sphere::plummer);
    let sphere = Sphere::new(&shells, |r| shells.depth(r, frame.softening));
    let part = Part {
        stream: 0,
        count: recipe.count.get(),
        mass: 1.0,
    };
    Ok(frame.fill(part, false, |random| sphere.draw(random)))
}

/// The stars, with those of the bulge last, and the halo. Each has half of the count.
pub(super) fn galaxy(recipe: &Recipe, site: &Site<'_>) -> Result<[Vec<Member>; 2], Error> {
    let frame = Frame::of(recipe, site)?;
    let shape = Shape {
        cutoff: frame.length("cutoff", recipe.cutoff, 8.0, 1.0)?.min(30.0),
        height: frame.length("height", recipe.height, 0.2, 1e-3)?,
        toomre_q: recipe.toomre_q.unwrap_or(1.5),
        softening: frame.softening,
    };
    require(
        (0.0..=10.0).contains(&shape.toomre_q),
        "toomre_q",
        "must be from 0 to 10",
    )?;
    let halo_mass = frame.mass("halo_mass", recipe.halo_mass, 6.0)?;
    let halo_scale = frame.length("halo_scale", recipe.halo_scale, 3.0, 1e-3)?;
    let bulge_mass = frame.mass("bulge_mass", recipe.bulge_mass, 0.0)?;
    let bulge_scale = frame.length("bulge_scale", recipe.bulge_scale, 0.2, 1e-3)?;

    let count = recipe.count.get();
    let parts = 1 + usize::from(halo_mass > 0.0) + usize::from(bulge_mass > 0.0);
    require(
        count >= parts,
        "count",
        "must be at least one for each of disc, halo and bulge",
    )?;
    let dark = if halo_mass > 0.0 { count / 2 } else { 0 };
    let share = ((count - dark) as f64 * bulge_mass / (1.0 + bulge_mass)).ceil() as usize;
    let round = share.min(count - dark - 1);

    let halo = Shells::new(
        halo_mass,
        halo_scale,
        HALO_REACH * halo_scale,
        sphere::hernquist,
    );
    let bulge = Shells::new(
        bulge_mass,
        bulge_scale,
        BULGE_REACH * bulge_scale,
        sphere::hernquist,
    );
    let rounded = Shells::new(1.0, 1.0, shape.cutoff, disc::rounded);
    let spheres = |r| halo.depth(r, shape.softening) + bulge.depth(r, shape.softening);
    let spheroid = |shells, part: Part| {
        if part.count == 0 {
            return Vec::new();
        }
        let sphere = Sphere::new(shells, |r| spheres(r) + rounded.depth(r, shape.softening));
        frame.fill(part, true, |random| sphere.draw(random))
    };
    let disc = Disc::new(shape, spheres);
    let flat = Part {
        stream: 0,
        count: count - dark - round,
        mass: 1.0,
    };
    let mut stars = frame.fill(flat, false, |random| disc.draw(random));
    stars.extend(spheroid(
        &bulge,
        Part {
            stream: 1,
            count: round,
            mass: bulge_mass,
        },
    ));
    Ok([
        stars,
        spheroid(
            &halo,
            Part {
                stream: 2,
                count: dark,
                mass: halo_mass,
            },
        ),
    ])
}

/// One component, of equal members.
#[derive(Clone, Copy)]
struct Part {
    stream: u64,
    count: usize,
    mass: f64,
}

/// The units, the axes and the place of a population.
struct Frame {
    mass: f64,
    scale: f64,
    speed: f64,
    /// Over the scale.
    softening: f64,
    seed: u64,
    turn: DMat3,
    position: DVec3,
    velocity: DVec3,
}

impl Frame {
    fn of(recipe: &Recipe, site: &Site<'_>) -> Result<Self, Error> {
        require(
            site.physics.g > 0.0,
            "kind",
            "needs G above 0 to hold together",
        )?;
        let (mass, scale) = (
            recipe.mass.unwrap_or_default().0,
            recipe.scale.unwrap_or_default().0,
        );
        for (key, value) in [("mass", mass), ("scale", scale)] {
            require(value > 0.0, key, "is needed, and must be positive")?;
            require(
                (1e-40..1e60).contains(&value),
                key,
                "must be from 1e-40 to 1e60",
            )?;
        }
        let mut frame = Self {
            mass,
            scale,
            speed: (site.physics.g * mass / scale).sqrt(),
            softening: site.softening(recipe) / scale,
            seed: site.seed(recipe),
            turn: recipe.orientation(DMat3::IDENTITY)?,
            position: recipe.position.map_or(DVec3::ZERO, Triple::vector),
            velocity: recipe.velocity.map_or(DVec3::ZERO, Triple::vector),
        };
        let cause = "the length in use is over 100 times the scale, so nothing holds it together";
        require(frame.softening <= 100.0, "softening", cause)?;
        if let Some(name) = &recipe.relative_to {
            let origin = site.find(name).map_err(|error| error.at("relative_to"))?;
            frame.position += origin.position;
            frame.velocity += origin.velocity;
        }
        Ok(frame)
    }

    /// A key's value over the scale.
    fn length(
        &self,
        key: &str,
        given: Option<Length>,
        usual: f64,
        least: f64,
    ) -> Result<f64, Error> {
        let length = given.map_or(usual, |length| length.0 / self.scale);
        let cause = format!("must be from {least} to 10000 times the scale");
        require((least..=1e4).contains(&length), key, &cause).map(|()| length)
    }

    /// A key's value over the mass.
    fn mass(&self, key: &str, given: Option<Mass>, usual: f64) -> Result<f64, Error> {
        let mass = given.map_or(usual, |mass| mass.0 / self.mass);
        let cause = "must be from 0 to a million times the disc's mass";
        require((0.0..=1e6).contains(&mass), key, cause).map(|()| mass)
    }

    /// Draws a part, with its centre of mass at the frame's place. If `mirrored`, its members come
    /// in opposite pairs: a few far ones would otherwise drag a cusp off the centre.
    fn fill(
        &self,
        Part {
            stream,
            count,
            mass,
        }: Part,
        mirrored: bool,
        state: impl Fn(&mut Random) -> (DVec3, DVec3) + Sync,
    ) -> Vec<Member> {
        let drawn = if mirrored { count.div_ceil(2) } else { count };
        let mut members = draw(self.seed, stream, drawn, |random| {
            let (position, velocity) = state(random);
            Member {
                mass: self.mass * mass / count as f64,
                radius: 0.0,
                position: self.turn * position * self.scale,
                velocity: self.turn * velocity * self.speed,
            }
        });
        members.extend_from_within(..count - drawn);
        for twin in &mut members[drawn..] {
            (twin.position, twin.velocity) = (-twin.position, -twin.velocity);
        }
        let mean = |of: fn(&Member) -> DVec3| members.iter().map(of).sum::<DVec3>() / count as f64;
        let (centre, drift) = (
            mean(|member| member.position),
            mean(|member| member.velocity),
        );
        for member in &mut members {
            member.position += self.position - centre;
            member.velocity += self.velocity - drift;
        }
        members
    }
}
