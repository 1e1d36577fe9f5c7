//! The world that populations are made for. What a recipe asks of it is kept up as they are added,
//! so the thousandth costs no more than the first.

use std::collections::{HashMap, HashSet};

use super::{Recipe, check_total};
use crate::bodies::{Directory, Growing, Row};
use crate::orbit::Centre;
use crate::{Bodies, Error, Member, Oblateness, Physics, Population, PopulationKind, Softening};

pub(super) struct Site<'a> {
    pub physics: &'a Physics,
    pub names: Names,
    /// Of the bodies that belong to no population.
    pub heaviest: Option<Row>,
    bodies: Growing<'a>,
    directory: Directory,
    members: usize,
    /// Metres. One length serves all populations, so each must know those of the later ones.
    least_softening: Option<f64>,
}

impl<'a> Site<'a> {
    /// For these `recipes`. The bodies are complete once it is dropped.
    pub fn new(bodies: &'a mut Bodies, physics: &'a Physics, recipes: &[Recipe]) -> Self {
        let softenings = recipes.iter().filter_map(Recipe::own_softening);
        Self {
            physics,
            names: Names::of(bodies),
            heaviest: bodies.heaviest_single().map(|index| bodies.row(index)),
            directory: Directory::new(bodies, recipes.iter().flat_map(Recipe::bodies_named)),
            members: bodies.len() - bodies.singles().count(),
            least_softening: softenings.chain(bodies.own_softening()).reduce(f64::min),
            bodies: Growing::new(bodies),
        }
    }

    pub fn check_room(&self, count: usize) -> Result<(), Error> {
        check_total(self.members + count)
    }

    pub fn add(&mut self, population: Population, members: &[Member]) {
        if members.is_empty() {
            return;
        }
        self.members += members.len();
        self.names.taken.insert(population.name.clone());
        self.bodies.add_population(population, members);
        let added = self.bodies.store().populations().last();
        self.directory.enter(added.expect("it has members"));
    }

    pub fn find(&self, name: &str) -> Result<Row, Error> {
        let store = self.bodies.store();
        self.directory.find(store, name, |id| self.bodies.row(id))
    }

    pub fn centre(&self, body: Row) -> Centre {
        Centre {
            gm: self.physics.g * body.mass,
            position: body.position,
            velocity: body.velocity,
            fixed: body.fixed,
        }
    }

    pub fn oblateness(&self, body: Row) -> Option<Oblateness> {
        self.bodies.store().details_of(body.id)?.oblateness
    }

    pub fn seed(&self, recipe: &Recipe) -> u64 {
        let before = self.bodies.store().populations().len();
        recipe.seed.unwrap_or(before as u64)
    }

    /// Metres: the Plummer length that its members will feel.
    pub fn softening(&self, recipe: &Recipe) -> f64 {
        let own = recipe.own_softening().and(self.least_softening);
        match self.physics.softening {
            Softening::None => own.unwrap_or(0.0),
            Softening::Plummer(length) => length.0,
            // The Plummer length of the same central depth.
            Softening::MinDistance(length) => length.0 / 1.5,
        }
    }
}

/// Names for populations that have none.
pub(super) struct Names {
    taken: HashSet<String>,
    /// For each stem, how many of its names have been tried.
    tried: HashMap<&'static str, u32>,
}

impl Names {
    pub fn of(bodies: &Bodies) -> Self {
        let populations = bodies.populations().iter();
        Self {
            taken: populations.map(|other| other.name.clone()).collect(),
            tried: HashMap::new(),
        }
    }

    /// Its own, or else the first that is free of Belt, Belt B to Belt Z, Belt #27 and so on.
    pub fn choose(&mut self, recipe: &Recipe) -> String {
        if let Some(name) = &recipe.name {
            return name.clone();
        }
        let stem = match recipe.kind {
            PopulationKind::Belt => "Belt",
            PopulationKind::Ring => "Ring",
            PopulationKind::Plummer => "Cluster",
            PopulationKind::Disc | PopulationKind::Halo => "Galaxy",
        };
        let tried = self.tried.entry(stem).or_default();
        loop {
            *tried += 1;
            let name = match *tried {
                1 => stem.to_owned(),
                letter @ ..=26 => format!("{stem} {}", char::from(b'A' + letter as u8 - 1)),
                number => format!("{stem} #{number}"),
            };
            if !self.taken.contains(&name) {
                return name;
            }
        }
    }
}
