//! Each preset of the sandbox and the classroom shows what its description says.

use std::f64::consts::{PI, TAU};

use universe_engine::constants::{AU, DAY, G, LIGHT_SPEED, SUN_MASS, YEAR};
use universe_sim::simulation::{Command, Plot, Simulation};

use crate::{body, id, orbit, start};

fn is_bound(simulation: &Simulation, name: &str, to: &str) -> bool {
    orbit(simulation, name, to).period().is_some()
}

/// Runs a preset, and returns it with the least distance that there was between two bodies.
fn pass(preset: &str, [a, b]: [&str; 2], duration: f64) -> (Simulation, f64) {
    let mut simulation = start(preset);
    let plot = Plot::Distance(id(&simulation, a), id(&simulation, b));
    simulation.apply(Command::Plot(vec![plot])).unwrap();
    simulation.advance(duration).unwrap();
    let closest = simulation.snapshot().series[0].closest.unwrap().value;
    (simulation, closest)
}

#[test]
fn the_intruder_steals_one_planet_and_throws_out_another() {
    let (simulation, closest) = pass("intruder", ["Intruder", "Sun"], 10.0 * YEAR);
    assert!((closest / AU - 1.1).abs() < 1e-3);
    let owners = |planet| ["Sun", "Intruder"].map(|star| is_bound(&simulation, planet, star));
    let fates = ["Mercury", "Venus", "Earth", "Mars"].map(owners);
    for fate in [[true, false], [false, true], [false, false]] {
        assert!(fates.contains(&fate), "{fates:?}");
    }
}

#[test]
fn thirty_solar_masses_take_the_giant_planets_from_the_sun() {
    let (simulation, closest) = pass("compact-vs-sun", ["Compact object", "Sun"], 10.0 * YEAR);
    assert!((closest / AU - 3.0).abs() < 0.02);
    for planet in ["Jupiter", "Saturn", "Uranus", "Neptune"] {
        assert!(!is_bound(&simulation, planet, "Sun"), "{planet}");
    }
    assert!(body(&simulation, "Sun").velocity.length() > 50e3);
}

#[test]
fn the_probes_of_the_compact_object_precess_at_einstein_s_rate() {
    let mut simulation = start("compact");
    let before = orbit(&simulation, "Probe 10", "Compact object");
    simulation.advance(50.0 * before.period().unwrap()).unwrap();
    let (first, last) = (
        before.elements(),
        orbit(&simulation, "Probe 10", "Compact object").elements(),
    );
    let each_turn =
        6.0 * PI * G * 12.0 * SUN_MASS / (LIGHT_SPEED.powi(2) * first.q * (1.0 + first.e));
    let turned = (last.peri - first.peri).rem_euclid(TAU);
    assert!((turned / (50.0 * each_turn) - 1.0).abs() < 0.03, "{turned}");
    assert_eq!(simulation.world().bodies().len(), 13);
}

#[test]
fn slow_cannonballs_land_in_order_and_fast_ones_orbit_or_escape() {
    let mut simulation = start("cannon");
    simulation.advance(DAY).unwrap();
    let landed: Vec<String> = simulation
        .snapshot()
        .merges
        .into_iter()
        .map(|merge| merge.absorbed)
        .collect();
    assert_eq!(landed, ["3 km/s", "5 km/s", "6.5 km/s", "7.2 km/s"]);
    assert!(orbit(&simulation, "7.562 km/s", "Earth").elements().e < 1e-3);
    assert!(
        is_bound(&simulation, "9 km/s", "Earth") && !is_bound(&simulation, "10.7 km/s", "Earth")
    );
}

#[test]
fn the_slingshot_frees_the_probe_but_not_its_twin() {
    assert!(is_bound(&start("slingshot"), "Probe", "Sun"));
    let (simulation, closest) = pass("slingshot", ["Probe", "Jupiter"], 8.0 * YEAR);
    assert!(closest > 3.0 * body(&simulation, "Jupiter").radius);
    assert!(!is_bound(&simulation, "Probe", "Sun") && is_bound(&simulation, "Twin", "Sun"));
}

#[test]
fn jupiter_s_moons_keep_laplace_s_resonance() {
    const DAYS: u32 = 3000;
    let mut simulation = start("jupiter-moons");
    let longitudes = |simulation: &Simulation| {
        let places =
            ["Io", "Europa", "Ganymede"].map(|moon| orbit(simulation, moon, "Jupiter").position);
        places.map(|place| place.y.atan2(place.x).to_degrees())
    };
    let (mut last, mut turned) = (longitudes(&simulation), [0.0; 3]);
    for _ in 0..DAYS {
        simulation.advance(DAY).unwrap();
        let now @ [io, europa, ganymede] = longitudes(&simulation);
        let laplace = (io - 3.0 * europa + 2.0 * ganymede).rem_euclid(360.0);
        assert!((laplace - 180.0).abs() < 20.0, "{laplace}");
        (0..3).for_each(|moon| turned[moon] += (now[moon] - last[moon]).rem_euclid(360.0));
        last = now;
    }
    // Lieske's mean motions, in degrees a day.
    for (turned, motion) in turned
        .into_iter()
        .zip([203.488_956, 101.374_725, 50.317_609])
    {
        assert!((turned / f64::from(DAYS) - motion).abs() < 0.01, "{turned}");
    }
}
