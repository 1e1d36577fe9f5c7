//! The presets against the numbers that they stand for.

use std::f64::consts::TAU;

use universe_engine::constants::{AU, DAY, PARSEC, YEAR};
use universe_engine::orbit::Orbit;
use universe_engine::population::Count;
use universe_engine::{Backend, DVec3, IntegratorKind, World};
use universe_sim::presets::{self, PRESETS};

/// The preset under `auto`, and under `verlet` with the step that is chosen for it.
fn both_ways(name: &str) -> [World; 2] {
    [IntegratorKind::Auto, IntegratorKind::Verlet].map(|integrator| {
        let mut scene = presets::find(name).unwrap().scene().unwrap();
        scene.physics.integrator = integrator;
        scene.build(Backend::default()).unwrap()
    })
}

fn separation(world: &World, body: &str, origin: &str) -> DVec3 {
    let position = |name| {
        world
            .bodies()
            .positions()
            .get(world.bodies().find(name).unwrap())
    };
    position(body) - position(origin)
}

fn orbit(world: &World, name: &str) -> Orbit {
    Orbit::of(world.bodies(), world.bodies().find(name).unwrap()).unwrap()
}

/// Calls `look` at each of `samples` even intervals up to `duration`.
fn watch(world: &mut World, duration: f64, samples: u32, mut look: impl FnMut(&World)) {
    for sample in 1..=samples {
        world
            .advance_to(duration * f64::from(sample) / f64::from(samples))
            .unwrap();
        look(world);
    }
}

#[test]
fn every_preset_stays_finite_and_balanced_under_its_own_settings() {
    for preset in PRESETS {
        let mut scene = preset.small_scene().unwrap();
        // With a few hundred members, the drift of two merging galaxies is a matter of luck.
        if preset.name == "galaxies" {
            scene.set_member_count(Count::nearest(1000)).unwrap();
        }
        let mut world = scene.build(Backend::default()).unwrap();
        for _ in 0..500 {
            world.single_step(1.0, &mut ()).unwrap();
        }
        let (bodies, drift) = (world.bodies(), world.balance().drift);
        assert!(
            (0..bodies.len()).all(|index| bodies.get(index).check().is_ok()),
            "{}",
            preset.name
        );
        let worst = drift.energy.abs() + drift.momentum + drift.angular_momentum;
        // A collisionless scene takes some fifty steps to an orbit.
        let limit = bodies.own_softening().map_or(1e-11, |_| 1e-3);
        assert!(worst < limit, "{}: {drift:?}", preset.name);
    }
}

#[test]
fn the_made_up_astronomical_presets_have_no_net_momentum() {
    for name in [
        "two-body",
        "binary",
        "three-body",
        "precession",
        "trappist-1",
    ] {
        let [world, _] = both_ways(name);
        let bodies = world.bodies();
        let momenta = || {
            (0..bodies.len()).map(|index| bodies.masses()[index] * bodies.velocities().get(index))
        };
        assert!(
            momenta().sum::<DVec3>().length() < 1e-15 * momenta().map(DVec3::length).sum::<f64>(),
            "{name}"
        );
    }
}

#[test]
fn earth_turns_once_in_a_sidereal_year() {
    for name in ["two-body", "inner", "solar-system"] {
        for mut world in both_ways(name) {
            let (mut last, mut angle) = (separation(&world, "Earth", "Sun"), 0.0);
            watch(&mut world, 365.256_363 * DAY, 12, |world| {
                let now = separation(world, "Earth", "Sun");
                angle += std::mem::replace(&mut last, now).angle_between(now);
            });
            assert!((angle / TAU - 1.0).abs() < 1e-4, "{name}: {}", angle / TAU);
        }
    }
}

#[test]
fn the_moon_keeps_its_distance_for_two_years() {
    for mut world in both_ways("earth-moon") {
        watch(&mut world, 2.0 * YEAR, 3_000, |world| {
            assert!((3.5e8..4.1e8).contains(&separation(world, "Moon", "Earth").length()));
        });
    }
}

#[test]
fn the_inner_planets_keep_their_axes_and_their_energy_for_ten_years() {
    // Earth's own axis wavers by a thousandth as the Moon swings it about.
    let axes = [
        ("Mercury", 0.387_099, 1e-4),
        ("Venus", 0.723_332, 1e-4),
        ("Earth", 1.0, 1.1e-3),
        ("Mars", 1.523_68, 3e-4),
    ];
    for mut world in both_ways("inner") {
        watch(&mut world, 10.0 * YEAR, 500, |world| {
            for (name, axis, tolerance) in axes {
                let error = orbit(world, name).semi_major_axis() / (axis * AU) - 1.0;
                assert!(error.abs() < tolerance, "{name}: {error}");
            }
            let balance = world.balance();
            assert!((balance.current.energy / balance.initial.energy - 1.0).abs() < 1e-5);
        });
    }
}

#[test]
fn the_triangle_keeps_its_sides_for_two_turns() {
    let side = 3_f64.sqrt() * AU;
    let period = TAU * (side.powi(3) / (3.0 * 1.327_124_400_18e20)).sqrt();
    for mut world in both_ways("three-body") {
        let start = separation(&world, "Alpha", "Beta");
        watch(&mut world, 2.0 * period, 200, |world| {
            for (a, b) in [("Alpha", "Beta"), ("Beta", "Gamma"), ("Gamma", "Alpha")] {
                assert!((separation(world, a, b).length() / side - 1.0).abs() < 0.01);
            }
        });
        assert!(separation(&world, "Alpha", "Beta").angle_between(start) < 0.01);
    }
}

#[test]
fn trappist_1_holds_its_chain_of_resonances() {
    let [mut world, _] = both_ways("trappist-1");
    // The three-body angle of each triple (Agol and others 2021) librates instead of turning.
    let chain = [
        ("bcd", [2.0, -5.0, 3.0]),
        ("cde", [1.0, -3.0, 2.0]),
        ("def", [2.0, -5.0, 3.0]),
        ("efg", [1.0, -3.0, 2.0]),
    ];
    let angles = |world: &World| {
        chain.map(|(planets, factors)| {
            let longitude = |name: char| {
                separation(world, &name.to_string(), "TRAPPIST-1")
                    .truncate()
                    .to_angle()
            };
            planets
                .chars()
                .zip(factors)
                .map(|(name, factor)| factor * longitude(name))
                .sum::<f64>()
        })
    };
    let start = angles(&world);
    watch(&mut world, 20.0 * YEAR, 200, |world| {
        for (now, start) in angles(world).into_iter().zip(start) {
            assert!((now - start).cos() > 0.0, "at {:?}", world.time());
        }
    });
}

#[test]
fn the_planet_of_two_suns_stays_on_its_orbit_about_both() {
    let [mut world, _] = both_ways("binary");
    watch(&mut world, 100.0 * YEAR, 300, |world| {
        let orbit = orbit(world, "Kepler-16 b");
        assert_eq!(orbit.around.len(), 2);
        assert!((orbit.position.length() / (0.7048 * AU) - 1.0).abs() < 0.08);
    });
}

#[test]
fn the_galaxies_throw_out_tails_and_then_merge() {
    const KPC: f64 = 1e3 * PARSEC;
    let mut scene = presets::find("galaxies").unwrap().scene().unwrap();
    scene.set_member_count("3000".parse().unwrap()).unwrap();
    let mut world = scene.build(Backend::default()).unwrap();
    // The middle of each galaxy's stars, and the share of them that is far from both.
    let mut look = |megayears: f64| {
        world.advance_to(megayears * 1e6 * YEAR).unwrap();
        let bodies = world.bodies();
        let stars = [0, 2].map(|place| {
            let members = bodies
                .members(&bodies.populations()[place])
                .into_iter()
                .flatten();
            Vec::from_iter(members.map(|index| bodies.positions().get(index)))
        });
        let middles = stars.each_ref().map(|stars| {
            DVec3::from([0, 1, 2].map(|axis| {
                let mut values = Vec::from_iter(stars.iter().map(|star| star[axis]));
                *values
                    .select_nth_unstable_by(stars.len() / 2, f64::total_cmp)
                    .1
            }))
        });
        let far = |star: &&DVec3| {
            middles
                .iter()
                .all(|middle| middle.distance(**star) > 30.0 * KPC)
        };
        let flung = stars.iter().flatten().filter(far).count() as f64 / 1500.0;
        (middles[0].distance(middles[1]) / KPC, flung)
    };
    let [start, passed, end] = [0.0, 600.0, 1400.0].map(&mut look);
    assert!(start.0 > 60.0 && start.1 == 0.0, "{start:?}");
    assert!(passed.0 > 20.0 && passed.1 > 0.05, "{passed:?}");
    assert!(end.0 < 3.0, "{end:?}");
}
