//! One entry of a saved scene's `members`: a population as it has become, in packed columns.

use std::collections::BTreeMap;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Packed;
use super::body::{BodyEntry, Built, Color};
use crate::bodies::{Growing, Roll};
use crate::error::require;
use crate::quantity::Length;
use crate::{Bodies, Body, BodyId, Error, Member, Population, PopulationKind};

/// A population as the program has saved it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a saved population")]
pub(super) struct MembersEntry {
    name: String,
    kind: PopulationKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<Color>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub softening: Option<Length>,
    /// How many of the scene's `bodies` come before it.
    pub after: usize,
    /// The members that have a name or the like of their own, by number. These override the rest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub edited: BTreeMap<u32, BodyEntry>,
    /// The members' numbers from zero, unless none is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    numbers: Option<Packed>,
    /// By number, for members that came with names.
    #[serde(default, skip_serializing_if = "Roll::is_empty")]
    #[schemars(with = "Vec<String>")]
    names: Roll,
    /// One for all, or one each.
    mass: Packed,
    radius: Packed,
    /// x, y, z, vx, vy and vz of each.
    state: Packed,
}

impl MembersEntry {
    pub fn of(bodies: &Bodies, population: &Population, after: usize) -> Self {
        let mut order: Vec<usize> = bodies.members(population).into_iter().flatten().collect();
        order.sort_by_key(|&index| bodies.ids()[index]);
        let number = |index: usize| bodies.ids()[index].0 - population.ids.start;
        let column = |of: &dyn Fn(usize) -> f64| column(order.iter().map(|&index| of(index)));
        let whole = number(order[order.len() - 1]) + 1 == order.len() as u64;
        let special = |&index: &usize| bodies.details(index).is_some() || bodies.is_fixed(index);
        let edited = order.iter().copied().filter(special);
        let entry = |index| BodyEntry::of(bodies, index, bodies.ids()[index].0 as usize);
        let motion =
            |&index: &usize| [bodies.positions(), bodies.velocities()].map(|v| v.get(index));
        Self {
            name: population.name.clone(),
            kind: population.kind,
            color: population.color.map(Color),
            softening: population.softening.map(Length),
            after,
            names: population.names.clone(),
            edited: edited
                .map(|index| (number(index) as u32 + 1, entry(index)))
                .collect(),
            numbers: (!whole).then(|| column(&|index| number(index) as f64)),
            mass: column(&|index| bodies.masses()[index]),
            radius: column(&|index| bodies.radii()[index]),
            state: states(order.iter().map(motion)),
        }
    }

    /// A population of these bodies, of which it keeps the names but not the looks.
    pub fn listing(name: &str, kind: PopulationKind, bodies: &[Body], after: usize) -> Self {
        Self {
            name: name.into(),
            kind,
            color: None,
            softening: None,
            after,
            edited: BTreeMap::new(),
            numbers: None,
            names: bodies.iter().map(|body| &*body.details.name).collect(),
            mass: column(bodies.iter().map(|body| body.mass)),
            radius: column(bodies.iter().map(|body| body.radius)),
            state: states(bodies.iter().map(|body| [body.position, body.velocity])),
        }
    }

    pub fn count(&self) -> usize {
        self.state.len() / 6
    }

    pub fn add_to(&self, bodies: &mut Growing<'_>, g: f64) -> Result<(), Error> {
        let count = self.count();
        require(
            count > 0 && 6 * count == self.state.len(),
            "state",
            "needs six numbers for each member",
        )?;
        for (key, column) in [("mass", &self.mass), ("radius", &self.radius)] {
            require(
                [1, count].contains(&column.len()),
                key,
                "needs one number, or one for each member",
            )?;
        }
        if let Some(numbers) = &self.numbers {
            let whole = numbers
                .iter()
                .all(|&number| f64::from(number as u32) == number);
            let fits = whole && numbers.len() == count && numbers.is_sorted_by(|a, b| a < b);
            require(
                fits,
                "numbers",
                "needs a rising whole number for each member",
            )?;
        }
        require(
            self.softening.is_none_or(|length| length.0 >= 0.0),
            "softening",
            "cannot be negative",
        )?;

        let pick = |column: &Packed, place: usize| column[place.min(column.len() - 1)];
        let member = |(place, state): (usize, &[f64])| Member {
            mass: pick(&self.mass, place),
            radius: pick(&self.radius, place),
            position: DVec3::from_slice(state),
            velocity: DVec3::from_slice(&state[3..]),
        };
        let number = |place: usize| {
            self.numbers
                .as_ref()
                .map_or(place as u64, |all| all[place] as u64)
        };
        let mut population = Population::new(&self.name, self.kind);
        population.names = self.names.clone();
        population.color = self.color.map(|color| color.0);
        population.softening = self.softening.map(f64::from).filter(|&length| length > 0.0);
        let members = self.state.chunks_exact(6).enumerate().map(member);
        let first = bodies.add_numbered(population, members, (0..count).map(number));

        for (&number, entry) in &self.edited {
            let place = format!("edited.{number}");
            let built = entry.build(g, &[], &Built::default(), &[]);
            let built = built.map_err(|error| error.within(&place))?;
            let found = number > 0 && bodies.replace(BodyId(first + u64::from(number) - 1), built);
            require(found, &place, "no member has this number")?;
        }
        Ok(())
    }
}

/// One number if all are alike.
fn column(values: impl Iterator<Item = f64> + Clone) -> Packed {
    let first = values.clone().next();
    match values.clone().all(|value| Some(value) == first) {
        true => Vec::from_iter(first).into(),
        false => Vec::from_iter(values).into(),
    }
}

/// Positions and velocities, end to end.
fn states(motions: impl Iterator<Item = [DVec3; 2]>) -> Packed {
    let arrays = Vec::from_iter(motions.map(|motion| motion.map(|vector| vector.to_array())));
    arrays.into_flattened().into_flattened().into()
}
