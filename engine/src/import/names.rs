//! The names that people know objects by, and telling when two files mean the same one.

use std::collections::HashSet;

use super::object::{Object, Role};

/// Pluto's number as a minor planet.
const PLUTO: u32 = 134_340;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Name {
    pub text: String,
    /// As a minor planet; 0 if it has none.
    pub number: u32,
}

impl Name {
    /// From a small body's full name, as JPL or the Minor Planet Center writes it:
    ///
    /// | Written | Name |
    /// |---|---|
    /// | `1 Ceres (A801 AA)`, `(1) Ceres` | `Ceres` |
    /// | `15789 (1993 SC)`, `(1935 UZ)` | `1993 SC`, `1935 UZ` |
    /// | `1I/'Oumuamua (A/2017 U1)` | `1I/'Oumuamua` |
    /// | `Hale-Bopp (C/1995 O1)` | `C/1995 O1 (Hale-Bopp)` |
    pub fn of_small_body(written: &str) -> Self {
        let written = written.trim().replace('`', "'").replace('\u{a0}', " ");
        let (first, rest) = written.split_once(' ').unwrap_or((&written, ""));
        let rest = rest.trim_start();
        let number = match first.trim_matches(['(', ')']).parse() {
            // In `2004 MN4` it is a year.
            Ok(number) if first.starts_with('(') == first.ends_with(')') => {
                Some(number).filter(|_| first.starts_with('(') || !is_order(rest))
            }
            _ => None,
        };
        let rest = match number {
            Some(_) if !rest.is_empty() => rest,
            _ => &written,
        };
        let text = match split_parentheses(rest) {
            ("", Some(designation)) => designation.into(),
            (name, Some(_)) if is_comet_designation(name) => rest.into(),
            (name, Some(inner)) if is_comet_designation(inner) && !name.contains('/') => {
                format!("{inner} ({name})")
            }
            (name, _) => name.into(),
        };
        Self {
            text,
            number: number.unwrap_or(0),
        }
    }
}

/// `a (b)` as `a` and `b`.
pub(super) fn split_parentheses(text: &str) -> (&str, Option<&str>) {
    match text.strip_suffix(')').and_then(|t| t.rsplit_once('(')) {
        Some((before, inner)) => (before.trim(), Some(inner.trim())),
        None => (text, None),
    }
}

/// Whether this is what follows the year in `2004 MN4`, or the number in `2040 P-L`.
fn is_order(text: &str) -> bool {
    let word = text.split(' ').next().unwrap_or_default();
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let provisional = letters.len() == 2 && letters.bytes().all(|b| b.is_ascii_uppercase());
    provisional || ["P-L", "T-1", "T-2", "T-3"].contains(&word)
}

fn is_comet_designation(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [
            b'A' | b'C' | b'D' | b'P' | b'X',
            b'/',
            b'0'..=b'9' | b'-',
            ..
        ]
    )
}

/// What is the same about an object in every file.
#[derive(Debug, PartialEq, Eq, Hash)]
enum Identity {
    Number(u32),
    Moon(String),
    Other(String),
}

impl Identity {
    fn of(object: &Object) -> Self {
        let Name { text, number } = &object.name;
        if *number > 0 {
            return Self::Number(*number);
        }
        if matches!(object.role, Role::Moon(_)) {
            return Self::Moon(text.to_lowercase());
        }
        Self::Other(match text.split_once('/') {
            // JPL's `73P/Schwassmann-Wachmann 3-B` is the Center's `73P-B/Schwassmann-Wachmann`.
            Some((number, name)) if number.starts_with(|c: char| c.is_ascii_digit()) => {
                let is_fragment = |end: &&str| end.bytes().all(|b| b.is_ascii_uppercase());
                let end = name.rsplit_once('-').map(|(_, end)| end);
                match end.filter(is_fragment).filter(|end| end.len() <= 2) {
                    Some(fragment) => format!("{number}-{fragment}"),
                    None => number.into(),
                }
            }
            _ => split_parentheses(text).0.into(),
        })
    }
}

/// The objects of the files so far. One file's own rows are not compared with each other, so a
/// catalogue alone costs nothing here.
#[derive(Debug, Default)]
pub(super) struct Register {
    identities: HashSet<Identity>,
    /// The names of the moons among them.
    moons: HashSet<String>,
    entered: usize,
}

impl Register {
    /// Takes from `new` whatever the ephemeris or the `earlier` objects have, and names those.
    pub fn admit(&mut self, earlier: &mut [Object], new: &mut Vec<Object>) -> Option<String> {
        self.identities
            .extend(earlier[self.entered..].iter().map(Identity::of));
        self.moons.extend(moons(&earlier[self.entered..]));
        self.entered = earlier.len();
        let repeated = new.extract_if(.., |object| {
            object.role == Role::Known
                || object.name.number == PLUTO
                || !earlier.is_empty() && self.identities.contains(&Identity::of(object))
        });
        let names: Vec<String> = repeated.map(|object| object.name.text).collect();
        tell_from_moons(earlier, &moons(new));
        tell_from_moons(new, &self.moons);
        (!names.is_empty()).then(|| super::some_of(&names, names.len()))
    }
}

fn moons(objects: &[Object]) -> HashSet<String> {
    let moons = objects.iter().filter(|o| matches!(o.role, Role::Moon(_)));
    moons.map(|moon| moon.name.text.clone()).collect()
}

/// An asteroid that shares a moon's name goes by its number too: `85 Io`.
fn tell_from_moons(objects: &mut [Object], moons: &HashSet<String>) {
    if moons.is_empty() {
        return;
    }
    for Object { name, .. } in objects {
        if name.number > 0 && moons.contains(&name.text) {
            name.text = format!("{} {}", name.number, name.text);
        }
    }
}
