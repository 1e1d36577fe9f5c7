//! Scene files: reading one, building its world, and saving a world as one.

mod body;
mod gathered;
mod json;
mod members;
mod orbit;
mod packed;
mod schema;
pub mod table;
mod text;

use std::io;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::bodies::Growing;
use crate::error::require;
use crate::population::{self, Count, Recipe};
use crate::quantity::Duration;
use crate::world::Resume;
use crate::{
    Backend, Bodies, Body, Date, Error, Gpu, Interrupt, Physics, Population, World, ephemeris,
};
pub use body::Color;
use body::{BodyEntry, Built};
pub use json::section;
use members::MembersEntry;
pub use orbit::Around;
pub(crate) use packed::Packed;
pub(crate) use text::decode;

/// The version of the format that this program reads and writes.
const FORMAT: u32 = 1;

/// A scene as its file says it, before anything is worked out.
///
/// ```
/// use universe_engine::{Backend, Scene};
///
/// let scene = Scene::parse(br#"{ "bodies": [
///     { "name": "Sun", "mass": "1 Msun" },
///     { "name": "Earth", "orbit": { "around": "Sun", "a": "1 au" } }
/// ] }"#)?;
/// let world = scene.build(Backend::default())?;
/// assert_eq!(world.bodies().velocities().get(1).y.round(), 29_785.0);
/// # Ok::<(), universe_engine::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(
    title = "universe-sim scene",
    description = "Bodies, the physics that moves them, and how to show them.",
    extend("anyOf" = [{ "required": ["bodies"] }, { "required": ["populations"] }])
)]
#[serde(
    deny_unknown_fields,
    expecting = "a scene: an object with the key \"bodies\" or \"populations\""
)]
pub struct Scene {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    /// The version of the format.
    #[serde(default = "first_format", deserialize_with = "known_format")]
    #[schemars(extend("const" = FORMAT))]
    format: u32,
    /// A few words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// What to watch for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Where its numbers come from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub source: String,
    /// The date at time zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
    /// A date to carry the bodies to before the world begins, with its time at zero there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Date>,
    /// The time at which the bodies are as given.
    #[serde(default)]
    time: Duration,
    /// Whether to move the barycentre to rest at the origin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    centre: bool,
    /// The settings.
    #[serde(default)]
    pub physics: Physics,
    /// How to show it. The engine only keeps this; read it with [`section`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<serde_json::Value>,
    /// How it was read, if it was imported and so is in no scene file yet.
    #[serde(skip)]
    pub report: Option<crate::import::Report>,
    /// How far the run that saved it had come. The engine only keeps this.
    #[serde(skip_serializing)]
    #[schemars(
        with = "Option<serde_json::Value>",
        description = "Written by the program: how far an unfinished run had come."
    )]
    pub run: Option<Box<RawValue>>,
    /// Many bodies from a few keys each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    populations: Vec<Recipe>,
    /// Bodies, one by one.
    bodies: Option<Vec<BodyEntry>>,
    /// Written by the program: the populations as they have become.
    #[serde(default, skip_serializing)]
    members: Vec<MembersEntry>,
    /// One that cannot be read is no error, and is `Some(None)`.
    #[serde(default, skip_serializing, deserialize_with = "if_readable")]
    #[schemars(
        with = "Option<serde_json::Value>",
        description = "Written by the program: what it needs to go on to the bit."
    )]
    resume: Option<Option<Resume>>,
}

impl Scene {
    /// Reads a scene file: JSON in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let text = decode(bytes)?;
        check_count(json::long_list_of_bodies(&text, Count::MOST))?;
        let scene: Self = json::parse(&text)?;
        check_count(
            scene.listed().len() + scene.members.iter().map(MembersEntry::count).sum::<usize>(),
        )?;
        if scene.bodies.is_none() && scene.member_count() == 0 {
            return Err(Error::invalid(
                "needs the key \"bodies\" or \"populations\"",
            ));
        }
        Ok(scene)
    }

    /// How many bodies it holds, with the members of its populations.
    pub fn body_count(&self) -> usize {
        self.listed().len() + self.member_count()
    }

    /// How many members its populations have.
    pub fn member_count(&self) -> usize {
        let planned = self.populations.iter().map(|recipe| recipe.count.get());
        planned
            .chain(self.members.iter().map(MembersEntry::count))
            .sum()
    }

    /// Scales its populations in proportion, to `count` members in all. Each keeps its mass.
    pub fn set_member_count(&mut self, count: Count) -> Result<(), Error> {
        if !self.members.is_empty() {
            let cause =
                "a saved scene's members cannot be made anew; scale the scene that it came from";
            return Err(Error::invalid(cause));
        }
        population::share(&mut self.populations, count)
    }

    /// Takes away the softening that its populations bring, so that their members are points.
    pub fn unsoften(&mut self) {
        let recipes = self
            .populations
            .iter_mut()
            .filter(|r| r.own_softening().is_some());
        let saved = self.members.iter_mut().map(|entry| &mut entry.softening);
        for softening in recipes.map(|recipe| &mut recipe.softening).chain(saved) {
            *softening = Some(0.0.into());
        }
    }

    /// The `look` of each body that has one, with its place in the file.
    pub fn looks_mut(&mut self) -> impl Iterator<Item = (String, &mut serde_json::Value)> {
        let listed = self.bodies.iter_mut().flatten().enumerate();
        let listed = listed.filter_map(|(place, entry)| {
            let look = entry.look_mut()?;
            Some((format!("bodies[{place}].look"), look))
        });
        let members = self.members.iter_mut().enumerate();
        listed.chain(members.flat_map(|(place, members)| {
            members
                .edited
                .iter_mut()
                .filter_map(move |(number, entry)| {
                    let look = entry.look_mut()?;
                    Some((format!("members[{place}].edited.{number}.look"), look))
                })
        }))
    }

    fn listed(&self) -> &[BodyEntry] {
        self.bodies.as_deref().unwrap_or_default()
    }

    /// Whether a program wrote it from a running world, whatever has been edited in it since.
    pub fn is_saved(&self) -> bool {
        self.resume.is_some()
    }

    /// Works out every body, and returns the world at its start.
    pub fn build(&self, backend: Backend) -> Result<World, Error> {
        self.build_unless(&Interrupt::default(), backend, &Gpu::default())
    }

    /// The same [with a GPU](World::with_gpu), and `interrupt` ends
    /// the run that carries the bodies to [`Self::start`].
    pub fn build_unless(
        &self,
        interrupt: &Interrupt,
        backend: Backend,
        gpu: &Gpu,
    ) -> Result<World, Error> {
        self.physics
            .check()
            .map_err(|error| error.within("physics"))?;
        let Some(start) = self.start else {
            return self.build_at(interrupt, self.date, self.time.0, backend, gpu);
        };
        let cause =
            "this scene has no date to start from; give it a \"date\", or use one of the real sky";
        let date = self.date.ok_or(Error::invalid(cause))?;
        if self.members.is_empty() && self.listed().iter().all(BodyEntry::is_from_ephemeris) {
            return self.build_at(interrupt, Some(start), 0.0, backend, gpu);
        }
        let mut carried = self.build_at(interrupt, Some(date), self.time.0, backend, gpu)?;
        carried.set_interrupt(interrupt.clone());
        carried.advance_to(start.since(date))?;
        let mut world =
            World::with_gpu(carried.bodies().clone(), self.physics.clone(), backend, gpu)?;
        world.set_clock(Some(start), 0.0.into());
        world.real_sky = carried.real_sky;
        Ok(world)
    }

    /// `world` as it is now, under this scene's title, description and view. Building the result
    /// gives a world that goes on exactly as this one does.
    pub fn with_state_of(&self, world: &mut World) -> Self {
        world.unmerge();
        let bodies = world.bodies();
        let mut singles: Vec<usize> = bodies.singles().collect();
        singles.sort_by_key(|&index| bodies.ids()[index]);
        let alive = |population: &&Population| bodies.count_of(population) > 0;
        let members = bodies.populations().iter().filter(alive).map(|population| {
            let after =
                singles.partition_point(|&index| bodies.ids()[index] < population.ids().start);
            MembersEntry::of(bodies, population, after)
        });
        let entries = singles.iter().copied().enumerate();
        Self {
            format: FORMAT,
            date: world.epoch(),
            start: None,
            time: Duration(world.time().seconds()),
            centre: false,
            physics: world.physics().clone(),
            populations: Vec::new(),
            bodies: Some(
                entries
                    .map(|(place, index)| BodyEntry::of(bodies, index, place))
                    .collect(),
            ),
            members: members.collect(),
            resume: Some(Some(world.suspend())),
            ..self.without_bodies()
        }
    }

    /// Writes the file, with one line for each body and each population.
    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        let head = serde_json::to_string_pretty(&self.without_bodies())?;
        write!(out, "{}", head.trim_end_matches("[]\n}"))?;
        write_lines(&mut out, self.listed())?;
        if !self.members.is_empty() {
            write!(out, ",\n  \"members\": ")?;
            write_lines(&mut out, &self.members)?;
        }
        if let Some(run) = &self.run {
            write!(out, ",\n  \"run\": {run}")?;
        }
        if let Some(resume) = &self.resume {
            write!(out, ",\n  \"resume\": ")?;
            serde_json::to_writer(&mut out, resume)?;
        }
        writeln!(out, "\n}}")
    }

    fn without_bodies(&self) -> Self {
        Self {
            schema: self.schema.clone(),
            run: None,
            title: self.title.clone(),
            description: self.description.clone(),
            source: self.source.clone(),
            physics: self.physics.clone(),
            view: self.view.clone(),
            report: None,
            populations: self.populations.clone(),
            bodies: Some(Vec::new()),
            members: Vec::new(),
            resume: None,
            ..*self
        }
    }

    fn build_at(
        &self,
        interrupt: &Interrupt,
        epoch: Option<Date>,
        time: f64,
        backend: Backend,
        gpu: &Gpu,
    ) -> Result<World, Error> {
        let needs_sky = self.listed().iter().any(BodyEntry::is_from_ephemeris);
        let sky = match epoch.and_then(|epoch| epoch.after(time)) {
            Some(date) if needs_sky => {
                ephemeris::solar_system_unless(interrupt, date.since(Date::J2000), backend)?
            }
            _ => Vec::new(),
        };
        let mut bodies = self.given_bodies(&sky)?;
        population::add_all(&self.populations, &mut bodies, &self.physics)?;
        if self.centre {
            require(
                bodies.fixed().is_empty(),
                "centre",
                "cannot move a fixed body",
            )?;
            let (position, velocity) = bodies.barycentre();
            for index in 0..bodies.len() {
                bodies.state.position.add(index, -position);
                bodies.state.velocity.add(index, -velocity);
            }
        }
        let mut world = World::with_gpu(bodies, self.physics.clone(), backend, gpu)?;
        world.set_clock(epoch, time.into());
        world.real_sky = needs_sky;
        if let Some(Some(resume)) = &self.resume {
            world.resume(resume);
        }
        Ok(world)
    }

    /// Those that are listed and the saved members, in the scene's order.
    fn given_bodies(&self, sky: &[Body]) -> Result<Bodies, Error> {
        let mut list = Built::default();
        for (place, entry) in self.listed().iter().enumerate() {
            let body = entry.build(self.physics.g, sky, &list, &self.listed()[place..]);
            list.push(body.map_err(|error| error.within(format!("bodies[{place}]")))?);
        }
        let (mut bodies, mut listed, mut taken) = (Bodies::default(), list.bodies.into_iter(), 0);
        let mut growing = Growing::new(&mut bodies);
        for (place, entry) in self.members.iter().enumerate() {
            growing.extend(listed.by_ref().take(entry.after.saturating_sub(taken)));
            taken = taken.max(entry.after);
            let added = entry.add_to(&mut growing, self.physics.g);
            added.map_err(|error| error.within(format!("members[{place}]")))?;
        }
        growing.extend(listed);
        drop(growing);
        Ok(bodies)
    }
}

fn check_count(bodies: usize) -> Result<(), Error> {
    let cause = format!("a scene can hold {}, not {bodies}", Count::MOST);
    require(bodies <= Count::MOST, "bodies", &cause)
}

fn write_lines(mut out: impl io::Write, entries: &[impl Serialize]) -> io::Result<()> {
    write!(out, "[")?;
    for (place, entry) in entries.iter().enumerate() {
        write!(out, "{}\n    ", if place == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut out, entry)?;
    }
    write!(out, "\n  ]")
}

fn if_readable<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Option<Resume>>, D::Error> {
    let text = <&RawValue>::deserialize(deserializer)?;
    Ok(Some(serde_json::from_str(text.get()).ok()))
}

fn first_format() -> u32 {
    1
}

fn known_format<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => Err(serde::de::Error::custom(format!(
            "this program reads format {FORMAT}, not {other}; a newer one may"
        ))),
    }
}
