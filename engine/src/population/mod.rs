//! Seeded generators of many bodies in equilibrium: belts, rings, star clusters and galaxies.

mod belt;
mod count;
mod disc;
mod random;
mod recipe;
mod site;
mod sphere;
mod stellar;

use glam::{DMat3, DQuat, DVec3};

use crate::error::require;
use crate::orbit::Elements;
use crate::{Bodies, Error, Physics, Population, PopulationKind};
pub use count::Count;
pub(crate) use count::share;
pub use recipe::{Recipe, Spread};
use site::{Names, Site};

const HALO_COLOR: [u8; 3] = [0x28, 0x20, 0x40];

/// Generates a scene's populations.
pub(crate) fn add_all(
    recipes: &[Recipe],
    bodies: &mut Bodies,
    physics: &Physics,
) -> Result<(), Error> {
    let total = recipes.iter().map(|recipe| recipe.count.get()).sum();
    check_total(total).map_err(|error| error.at("populations"))?;
    let mut site = Site::new(bodies, physics, recipes);
    for (place, recipe) in recipes.iter().enumerate() {
        let added = recipe.generate(&mut site);
        added.map_err(|error| error.within(format!("populations[{place}]")))?;
    }
    Ok(())
}

impl Recipe {
    /// Generates the population. An error names the key, and leaves `bodies` as they were.
    pub fn add_to(&self, bodies: &mut Bodies, physics: &Physics) -> Result<(), Error> {
        self.generate(&mut Site::new(bodies, physics, std::slice::from_ref(self)))
    }

    /// The Plummer length that it brings. Too short a one makes the forces noisy, and too long a one
    /// blurs them; the best falls slowly with the count (Athanassoula and others 2000).
    pub fn own_softening(&self) -> Option<f64> {
        let factor = match self.kind {
            PopulationKind::Plummer => 1.0,
            PopulationKind::Disc => 1.5,
            _ => return None,
        };
        let usual = factor * self.scale?.0 / (self.count.get() as f64).sqrt().sqrt();
        Some(self.softening.map_or(usual, f64::from)).filter(|&length| length > 0.0)
    }

    /// What it will be called: if it has no name, a letter tells it from others of its kind.
    pub fn name_among(&self, bodies: &Bodies) -> String {
        Names::of(bodies).choose(self)
    }

    /// The names of the bodies that it refers to.
    fn bodies_named(&self) -> impl Iterator<Item = &str> {
        let around = self.around.iter().flat_map(|around| around.names());
        let names = around.chain(&self.from).chain(&self.relative_to);
        names.map(String::as_str)
    }

    fn generate(&self, site: &mut Site<'_>) -> Result<(), Error> {
        let cause = "a halo comes with a disc; use belt, ring, plummer or disc";
        require(self.kind != PopulationKind::Halo, "kind", cause)?;
        self.check_keys()?;
        let (mass, softening) = (self.mass.map(f64::from), self.softening.map(f64::from));
        for (key, value) in [("mass", mass), ("softening", softening)] {
            require(
                value.is_none_or(|value| value >= 0.0),
                key,
                "cannot be negative",
            )?;
        }
        site.check_room(self.count.get())?;

        let mut population = Population::new(site.names.choose(self), self.kind);
        population.color = self.color.map(|color| color.0);
        population.softening = self.own_softening();
        let [members, dark] = match self.kind {
            PopulationKind::Belt => [belt::belt(self, site)?, Vec::new()],
            PopulationKind::Ring => [belt::ring(self, site)?, Vec::new()],
            PopulationKind::Plummer => [stellar::cluster(self, site)?, Vec::new()],
            PopulationKind::Disc | PopulationKind::Halo => stellar::galaxy(self, site)?,
        };
        let halo = Population {
            name: format!("{} halo", population.name),
            color: Some(self.halo_color.map_or(HALO_COLOR, |color| color.0)),
            kind: PopulationKind::Halo,
            ..population.clone()
        };
        site.add(population, &members);
        site.add(halo, &dark);
        Ok(())
    }

    /// Turns x, y and z to its own axes, which are `usual` unless it has a pole.
    fn orientation(&self, usual: DMat3) -> Result<DMat3, Error> {
        let pole = self.pole.map(|pole| pole.vector().try_normalize());
        require(pole != Some(None), "pole", "has no direction")?;
        let tilt = Elements {
            i: self.tilt.unwrap_or_default().0,
            ..Elements::default()
        };
        Ok(pole.flatten().map_or(usual, turned_to) * tilt.rotation())
    }
}

fn check_total(members: usize) -> Result<(), Error> {
    let cause = format!("a scene can hold {} members, not {members}", Count::MOST);
    require(members <= Count::MOST, "count", &cause)
}

/// The least rotation that takes z to the unit vector `pole`.
fn turned_to(pole: DVec3) -> DMat3 {
    DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Z, pole))
}
