//! Belts, arcs and rings: members on orbits about a body, which ignore each other's pull at first.

use std::collections::HashSet;
use std::f64::consts::TAU;

use glam::{DMat3, DVec3};

use super::random::draw;
use super::{Recipe, Site, Spread};
use crate::bodies::Row;
use crate::error::require;
use crate::orbit::{self, Centre, Elements};
use crate::{Error, Member};

const TURN: [f64; 2] = [0.0, TAU];

/// Every element is spread evenly over its range.
pub(super) fn belt(recipe: &Recipe, site: &Site<'_>) -> Result<Vec<Member>, Error> {
    let (centre, star) = centre(recipe, site)?;
    let mass = recipe.mass.map_or(0.0, f64::from) / recipe.count.get() as f64;
    let mut gm = centre.gm_with(site.physics.g * mass);
    let (mut plane, mut a, mut zero) = (DMat3::IDENTITY, None, 0.0);
    if let Some(name) = &recipe.from {
        require(recipe.pole.is_none(), "pole", "give either this or from")?;
        let planet = site.centre(site.find(name).map_err(|error| error.at("from"))?);
        // At the planet's distance, this gives its period, as at a Lagrange point.
        gm = centre.gm_with(planet.gm);
        let (r, v) = (
            planet.position - centre.position,
            planet.velocity - centre.velocity,
        );
        let orbit = Elements::from_state(gm, r, v);
        let bound = orbit.q > 0.0 && orbit.e < 1.0;
        require(
            bound,
            "from",
            "must be on a closed orbit about what the belt is around",
        )?;
        plane = Elements {
            peri: -orbit.node,
            ..orbit
        }
        .rotation();
        a = Some([orbit.q / (1.0 - orbit.e); 2]);
        zero = orbit.node + orbit.peri + orbit::mean_anomaly(orbit.e, orbit.true_anomaly);
    }
    let plane = recipe.orientation(plane)?;
    let (a, radius) = sizes(recipe, a)?;
    clear_of(star, a)?;
    let e = recipe.e.map_or([0.0; 2], Spread::ends);
    require(
        e.iter().all(|e| (0.0..1.0).contains(e)),
        "e",
        "must be from 0 to below 1",
    )?;
    let both = recipe.mean_anomaly.is_some() && recipe.mean_longitude.is_some();
    require(!both, "mean_anomaly", "give either this or mean_longitude")?;
    let i = recipe.i.map_or([0.0; 2], Spread::ends);
    let [node, peri, phase] = [
        recipe.node,
        recipe.peri,
        recipe.mean_anomaly.or(recipe.mean_longitude),
    ]
    .map(|angle| angle.map_or(TURN, Spread::ends))
    // From 350 to 10 degrees is an arc through 0.
    .map(|[from, to]| {
        [
            from,
            if to < from {
                from + (to - from).rem_euclid(TAU)
            } else {
                to
            },
        ]
    });

    Ok(draw(site.seed(recipe), 0, recipe.count.get(), |random| {
        let [a, e, i, node, peri, mut mean, radius] =
            [a, e, i, node, peri, phase, radius].map(|ends| random.between(ends));
        if recipe.mean_longitude.is_some() {
            mean += zero - node - peri;
        }
        let (q, true_anomaly) = (a * (1.0 - e), orbit::true_anomaly(e, mean));
        let (r, v) = Elements {
            q,
            e,
            i,
            node,
            peri,
            true_anomaly,
        }
        .state(gm);
        Member {
            mass,
            radius,
            position: centre.position + plane * r,
            velocity: centre.velocity + plane * v,
        }
    }))
}

fn clear_of(body: Row, a: [f64; 2]) -> Result<(), Error> {
    let cause =
        "reaches inside the body; it counts from the centre, in metres unless it has a unit";
    require(a[0].min(a[1]) > body.radius, "a", cause)
}

/// Circles of even surface density, at the speed that the planet's J2 asks for in its equator.
pub(super) fn ring(recipe: &Recipe, site: &Site<'_>) -> Result<Vec<Member>, Error> {
    let (centre, planet) = centre(recipe, site)?;
    let mass = recipe.mass.map_or(0.0, f64::from) / recipe.count.get() as f64;
    let gm = centre.gm_with(site.physics.g * mass);
    let shape = site.oblateness(planet);
    let pole = shape.map_or(DVec3::Z, |shape| shape.pole.normalize());
    let plane = recipe.orientation(super::turned_to(pole))?;
    let flattened = shape.filter(|_| site.physics.j2);
    let bulge = flattened.map_or(0.0, |shape| 1.5 * shape.j2 * shape.radius * shape.radius);
    let (a, radius) = sizes(recipe, None)?;
    clear_of(planet, a)?;

    Ok(draw(site.seed(recipe), 0, recipe.count.get(), |random| {
        let r = random.between(a.map(|a| a * a)).sqrt();
        let outward = random.azimuth();
        let speed = (gm / r * (1.0 + bulge / (r * r))).sqrt();
        Member {
            mass,
            radius: random.between(radius),
            position: centre.position + plane * outward * r,
            velocity: centre.velocity + plane * DVec3::Z.cross(outward) * speed,
        }
    }))
}

/// What the members orbit, and its first body.
fn centre(recipe: &Recipe, site: &Site<'_>) -> Result<(Centre, Row), Error> {
    let around: Vec<Row> = match &recipe.around {
        Some(around) => {
            let found = around.names().iter().map(|name| site.find(name));
            found
                .collect::<Result<_, _>>()
                .map_err(|error| error.at("around"))?
        }
        None => site.heaviest.into_iter().collect(),
    };
    let distinct: HashSet<_> = around.iter().map(|body| body.id).collect();
    require(
        distinct.len() == around.len(),
        "around",
        "names a body twice",
    )?;
    let centre = Centre::of(around.iter().map(|&body| site.centre(body)));
    let cause = "has no gravity to orbit in; it needs a body with a mass, and G above 0";
    require(centre.gm > 0.0, "around", cause)?;
    Ok((centre, around[0]))
}

/// The ranges of the orbits' sizes and of the members' own.
fn sizes(recipe: &Recipe, default: Option<[f64; 2]>) -> Result<([f64; 2], [f64; 2]), Error> {
    let a = recipe.a.map(Spread::ends).or(default);
    let a = a.ok_or(Error::invalid("is needed, like [\"2 au\", \"3 au\"]").at("a"))?;
    require(a[0].min(a[1]) > 0.0, "a", "must be positive")?;
    let radius = recipe.radius.map_or([0.0; 2], Spread::ends);
    require(
        radius[0].min(radius[1]) >= 0.0,
        "radius",
        "cannot be negative",
    )?;
    Ok((a, radius))
}
