//! What bodies are called, and finding one by its name.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Bodies, BodyId, Population};
use crate::Error;
use crate::error::suggestion;

/// A misspelt name is compared with so many. With all of a catalogue, that would take seconds.
const MOST_SUGGESTED: usize = 2000;

impl Bodies {
    /// The name of the body at `index`. Without one, the seventh is `body 7`, and the seventh
    /// member of a population named Belt is `Belt 7`.
    pub fn name(&self, index: usize) -> Cow<'_, str> {
        self.name_of(self.ids[index])
    }

    fn name_of(&self, id: BodyId) -> Cow<'_, str> {
        match (self.details_of(id), self.population_with(id)) {
            (Some(details), _) if !details.name.is_empty() => Cow::from(&details.name),
            (_, Some(own)) => match own.names.get(id.0 - own.ids.start) {
                Some(name) => name.into(),
                None => format!("{} {}", own.name, id.0 - own.ids.start + 1).into(),
            },
            _ => format!("body {}", id.0 + 1).into(),
        }
    }

    /// The index of the one body with this name. Case matters only to tell two bodies apart.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        Directory::new(self, [name]).find(self, name, |id| self.index_of(id))
    }
}

/// Finds any number of names that are known beforehand, for one pass over those of the bodies.
pub(crate) struct Directory {
    /// The bodies that were given each name that is wanted, by its [`key`].
    given: BTreeMap<String, Vec<BodyId>>,
    /// The id from which the unnamed are counted, by the key of the words before their number.
    numbered: BTreeMap<String, Vec<u64>>,
}

impl Directory {
    pub fn new<'a>(bodies: &Bodies, wanted: impl IntoIterator<Item = &'a str>) -> Self {
        let wanted = wanted.into_iter().map(|name| (key(name), Vec::new()));
        let mut directory = Self {
            given: wanted.collect(),
            numbered: [("body".into(), vec![0])].into(),
        };
        let singles = bodies.details.iter();
        directory.enter_given(singles.map(|(&id, details)| (&*details.name, id)));
        for population in &bodies.populations {
            directory.enter(population);
        }
        directory
    }

    pub fn enter(&mut self, population: &Population) {
        let firsts = self.numbered.entry(key(&population.name)).or_default();
        firsts.push(population.ids.start);
        let ids = population.ids.clone().map(BodyId);
        self.enter_given(population.names.iter().zip(ids));
    }

    fn enter_given<'a>(&mut self, names: impl Iterator<Item = (&'a str, BodyId)>) {
        // One buffer serves the keys of a whole catalogue.
        let mut key = String::new();
        for (name, id) in names {
            name.trim().clone_into(&mut key);
            key.make_ascii_lowercase();
            if let Some(ids) = self.given.get_mut(&key) {
                ids.push(id);
            }
        }
    }

    /// The one body with this name, as `locate` gives it. That also tells which bodies exist.
    pub fn find<T>(
        &self,
        bodies: &Bodies,
        name: &str,
        locate: impl Fn(BodyId) -> Option<T>,
    ) -> Result<T, Error> {
        let (stem, number) = name.trim().rsplit_once(' ').unwrap_or(("", name.trim()));
        let place = number.parse().unwrap_or(1_u64).saturating_sub(1);
        let firsts = self.numbered.get(&key(stem)).into_iter().flatten();
        let numbered = firsts.filter_map(|first| Some(BodyId(first.checked_add(place)?)));
        let given = self.given.get(&key(name)).into_iter().flatten().copied();
        let alike = given.chain(numbered);
        let among = |mut ids: Vec<BodyId>| {
            ids.sort_unstable();
            ids.dedup();
            let located = ids.into_iter().filter_map(|id| Some((id, locate(id)?)));
            let mut found: Vec<_> = located.collect();
            let place = find_name(name, found.iter().map(|&(id, _)| bodies.name_of(id)))?;
            Ok(found.swap_remove(place).1)
        };
        among(alike.clone().collect()).or_else(|_: Error| {
            let suggested = bodies.singles().take(MOST_SUGGESTED);
            among(
                alike
                    .chain(suggested.map(|index| bodies.ids[index]))
                    .collect(),
            )
        })
    }
}

fn key(name: &str) -> String {
    name.trim().to_ascii_lowercase()
}

/// The place of the one entry of `names` that is `wanted`.
pub(crate) fn find_name<S: AsRef<str>>(
    wanted: &str,
    names: impl Iterator<Item = S> + Clone,
) -> Result<usize, Error> {
    let wanted = wanted.trim();
    for same in [str::eq, str::eq_ignore_ascii_case] {
        let places = names.clone().enumerate();
        let mut found = places.filter(|(_, name)| same(name.as_ref().trim(), wanted));
        match (found.next(), found.next()) {
            (Some((place, _)), None) => return Ok(place),
            (Some(_), Some(_)) => {
                let cause = format!("more than one body is named \"{wanted}\"; rename one");
                return Err(Error::invalid(cause));
            }
            _ => {}
        }
    }
    let hint = suggestion(wanted, names.filter(|name| !name.as_ref().is_empty()));
    Err(Error::invalid(format!(
        "no body is named \"{wanted}\"; {hint}"
    )))
}
