//! The flags that the window, the pictures and `run` share: the date, the machine, and one for
//! each key of a scene's `physics`.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use universe_engine::import::Journey;
use universe_engine::population::Count;
use universe_engine::quantity::{Acceleration, Duration, Length, Triple};
use universe_engine::{
    Collisions, Date, IntegratorKind, Interrupt, Physics, Scene, Softening, SolverKind, Walls,
    World,
};
use universe_render_vk::Options;

use super::{Graphics, Machine};
use crate::import::{self, Choosing};
use crate::spawn::Spawn;
use crate::view::View;
use crate::{files, gpu};

const PHYSICS: &str = "Physics (each overrides the scene)";

/// How to turn a scene into a world.
#[derive(Args, Clone, Debug, Default)]
pub struct Setup {
    /// Start at this date: 2029-04-13, "2029-04-13T21:46:00 TDB", "JD 2451545.0" or now
    #[arg(long)]
    pub date: Option<Date>,
    /// Scale the scene's populations to this many members in all, keeping their masses
    #[arg(long, value_name = "N")]
    pub count: Option<Count>,
    /// The threads and the instruction set.
    #[command(flatten)]
    pub machine: Machine,
    /// The GPU.
    #[command(flatten)]
    pub graphics: Graphics,

    /// Add a body: asteroid, moon, earth, jupiter, sun, white-dwarf, neutron-star or black-hole.
    /// Or a population, with any :COUNT: plummer, disc, or a belt or ring round the body in focus.
    /// With no place, it goes ahead of the camera. May be repeated
    #[arg(long, value_name = "KIND[@X,Y,Z[,VX,VY,VZ]]")]
    pub spawn: Vec<Spawn>,

    /// The constant of gravitation: 1 for textbook units, 0 for none
    #[arg(long = "G", value_name = "NUMBER", help_heading = PHYSICS, allow_hyphen_values = true)]
    g: Option<f64>,
    #[arg(long, value_name = "NAME", help_heading = PHYSICS, help = one_of(IntegratorKind::ALL))]
    integrator: Option<IntegratorKind>,
    /// The fixed step, or the longest that gauss may take
    #[arg(long, value_name = "DURATION", help_heading = PHYSICS, allow_hyphen_values = true)]
    step: Option<Duration>,
    /// The relative error that gauss aims at in one step
    #[arg(long, value_name = "NUMBER", help_heading = PHYSICS, allow_hyphen_values = true)]
    tolerance: Option<f64>,
    #[arg(long, value_name = "NAME", help_heading = PHYSICS, help = one_of(SolverKind::ALL))]
    solver: Option<SolverKind>,
    /// The rms relative error in the accelerations that tree keeps under
    #[arg(long, value_name = "NUMBER", help_heading = PHYSICS, allow_hyphen_values = true)]
    accuracy: Option<f64>,
    /// none, plummer:LENGTH or min_distance:LENGTH
    #[arg(long, value_name = "LAW", help_heading = PHYSICS)]
    softening: Option<Softening>,
    #[arg(long, value_name = "MODE", help_heading = PHYSICS, help = one_of(Collisions::ALL))]
    collisions: Option<Collisions>,
    /// Of elastic collisions, from 0 to 1
    #[arg(long, value_name = "NUMBER", help_heading = PHYSICS, allow_hyphen_values = true)]
    restitution: Option<f64>,
    /// true, false, or a factor on the post-Newtonian terms
    #[arg(long, value_name = "STRENGTH", help_heading = PHYSICS, value_parser = strength)]
    #[arg(num_args = 0..=1, default_missing_value = "true")]
    relativity: Option<f64>,
    /// Whether flattened bodies pull as such: true or false
    #[arg(long, value_name = "BOOL", help_heading = PHYSICS, value_parser = switch)]
    #[arg(num_args = 0..=1, default_missing_value = "true")]
    j2: Option<bool>,
    /// An acceleration that every free body feels
    #[arg(long, value_name = "X,Y,Z", help_heading = PHYSICS, allow_hyphen_values = true)]
    uniform_gravity: Option<Triple<Acceleration>>,
    /// Walls between two opposite corners
    #[arg(long = "box", value_name = "X,Y,Z:X,Y,Z", help_heading = PHYSICS, allow_hyphen_values = true)]
    #[arg(value_parser = corners)]
    walls: Option<[Triple<Length>; 2]>,

    /// What to take from a file that is no scene.
    #[command(flatten)]
    pub choosing: Choosing,
}

impl Setup {
    /// Reads a preset or a file, applies the flags, and builds its world.
    pub fn load(&self, name: &Path) -> Result<(Scene, World)> {
        self.load_on(name, &self.graphics.options())
    }

    /// The same, with the GPU that `options` open.
    pub fn load_on(&self, name: &Path, options: &Options) -> Result<(Scene, World)> {
        let gpu = gpu::on_demand(options);
        // A scene that asks for a GPU opens without one, but a flag must be obeyed.
        if options.device.is_some() {
            gpu.kind().map_err(|cause| anyhow!("--device: {cause}"))?;
        } else if self.solver == Some(SolverKind::Gpu) {
            let advice = "install your GPU's Vulkan driver, or use another solver";
            gpu.kind()
                .map_err(|cause| anyhow!("--solver gpu: {cause}; {advice}"))?;
        }
        let (choice, backend) = (self.choosing.choice(), self.machine.backend());
        let open = |journey: &Journey<'_>| files::open(name, &choice, journey);
        let mut scene = import::in_terminal(self.date, backend, open)?;
        self.apply(&mut scene.physics);
        if self.softening == Some(Softening::None) {
            scene.unsoften();
        }
        if let Some(count) = self.count {
            let scaled = scene.set_member_count(count);
            scaled.map_err(|error| error.at("--count").at(name.display()))?;
        }
        let world = View::check_keys(scene.view.as_ref())
            .and_then(|()| scene.build_unless(&Interrupt::default(), backend, &gpu))
            .map_err(|error| error.at(name.display()))?;
        Ok((scene, world))
    }

    /// Adds the bodies of `--spawn` to a world that has no session, as the scene's own view would.
    pub fn spawn_into(&self, scene: &Scene, world: &mut World) -> Result<()> {
        if self.spawn.is_empty() {
            return Ok(());
        }
        let (mut view, _) = View::of(scene, world.bodies(), world.physics())?;
        for spawn in &self.spawn {
            view.camera.track(world.bodies(), |id| world.heir(id));
            let edit = spawn.edit(&view.camera, world.bodies(), world.physics());
            edit.and_then(|edit| edit.apply(world)).context("--spawn")?;
        }
        Ok(())
    }

    /// Refuses values that no scene could take, as bad usage.
    pub fn check(&self) -> Result<(), clap::Error> {
        let mut physics = Physics::default();
        self.apply(&mut physics);
        let kind = clap::error::ErrorKind::ValueValidation;
        physics
            .check()
            .map_err(|error| clap::Error::raw(kind, format!("--{error}\n")))
    }

    fn apply(&self, physics: &mut Physics) {
        macro_rules! replace {
            ($($key:ident),*) => {$(physics.$key = self.$key.unwrap_or(physics.$key);)*};
        }
        replace!(
            g,
            integrator,
            tolerance,
            solver,
            accuracy,
            softening,
            collisions,
            restitution,
            relativity,
            j2
        );
        physics.step = self.step.or(physics.step);
        physics.uniform_gravity = self.uniform_gravity.or(physics.uniform_gravity);
        if let Some([min, max]) = self.walls {
            let old = physics.walls.unwrap_or(Walls::between(min, max));
            physics.walls = Some(Walls { min, max, ..old });
        }
    }
}

/// "a, b or c".
fn one_of(choices: &[impl ToString]) -> String {
    let mut words: Vec<String> = choices.iter().map(ToString::to_string).collect();
    let last = words.pop().unwrap_or_default();
    format!("{} or {last}", words.join(", "))
}

fn switch(text: &str) -> Result<bool, &'static str> {
    match text {
        "true" | "on" => Ok(true),
        "false" | "off" => Ok(false),
        _ => Err("use true or false"),
    }
}

fn strength(text: &str) -> Result<f64, &'static str> {
    let factor = switch(text).map(f64::from).or(text.parse());
    factor.map_err(|_| "use true, false or a number")
}

fn corners(text: &str) -> Result<[Triple<Length>; 2]> {
    let (min, max) = text
        .split_once(':')
        .context("give two corners, like -1,-1,0:1,1,2")?;
    Ok([min.parse()?, max.parse()?])
}
