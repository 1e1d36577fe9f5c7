//! The fixed-step integrators, and what all integrators share.

use std::f64::consts::{PI, TAU};

use universe_engine::Time;
use universe_engine::constants::{AU, YEAR};
use universe_engine::orbit::Orbit;
use universe_engine::quantity::Duration;

use crate::*;

/// A massless planet with a = 1 about GM = 1, started at periapsis.
fn kepler(e: f64, integrator: &str, step: f64) -> World {
    let planet = point(
        0.0,
        [1.0 - e, 0.0, 0.0],
        [0.0, ((1.0 + e) / (1.0 - e)).sqrt(), 0.0],
    );
    world_of(
        [point(1.0, [0.0; 3], [0.0; 3]), planet],
        json!({ "G": 1, "integrator": integrator, "step": step }),
    )
}

fn orbital_energy(world: &World) -> f64 {
    let (r, v) = relative(world, 1, 0);
    0.5 * v.length_squared() - 1.0 / r.length()
}

#[test]
fn halving_the_step_divides_each_error_by_two_to_its_order() {
    // At E = pi / 2, where the leading errors of none of them cancel.
    let (e, time, exact) = (0.3, PI / 2.0 - 0.3, DVec3::new(-0.3, 0.91_f64.sqrt(), 0.0));
    for (integrator, order, steps) in [
        ("euler", 1.0, 4_000.0),
        ("symplectic-euler", 1.0, 4_000.0),
        ("verlet", 2.0, 400.0),
        ("rk4", 4.0, 200.0),
    ] {
        let [coarse, fine] = [steps, 2.0 * steps].map(|steps| {
            let mut world = kepler(e, integrator, time / steps);
            world.advance_to(time).unwrap();
            body(&world, 1).position.distance(exact)
        });
        assert_near((coarse / fine).log2(), order, 0.03);
    }
}

#[test]
fn a_reading_between_two_steps_is_as_good_as_the_steps() {
    for (integrator, step, tolerance) in [
        ("verlet", 1e-3, 1e-6),
        ("rk4", 1e-2, 5e-10),
        ("gauss", 10.0, 2e-15),
    ] {
        let mut world = kepler(0.0, integrator, step);
        for time in [0.123_456_7, 0.987_654_3, 1.357_913_5] {
            world.advance_to(time).unwrap();
            assert_close(
                body(&world, 1).position,
                [time.cos(), time.sin(), 0.0],
                tolerance,
            );
            assert_close(
                body(&world, 1).velocity,
                [-time.sin(), time.cos(), 0.0],
                tolerance,
            );
        }
    }
}

#[test]
fn a_circular_orbit_closes_forwards_and_backwards() {
    for (integrator, tolerance) in [("verlet", 3e-6), ("rk4", 1e-12), ("gauss", 5e-15)] {
        for time in [TAU, -TAU] {
            let mut world = kepler(
                0.0,
                integrator,
                if integrator == "gauss" { 10.0 } else { 1e-3 },
            );
            world.advance_to(time).unwrap();
            assert_close(body(&world, 1).position, [1.0, 0.0, 0.0], tolerance);
        }
    }
}

#[test]
fn turning_round_retraces_the_orbit() {
    let mut world = kepler(0.6, "gauss", 10.0);
    world.advance_to(20.0).unwrap();
    world.advance_to(0.0).unwrap();
    assert_close(body(&world, 1).position, [0.4, 0.0, 0.0], 1e-12);
}

#[test]
fn euler_gains_energy_while_verlets_error_stays_bounded() {
    let halves = |integrator| {
        let mut world = kepler(0.3, integrator, TAU / 2_000.0);
        [0, 1].map(|half| {
            let errors = (1..=2_500).map(|sample| {
                world
                    .advance_to(f64::from(half * 2_500 + sample) * TAU / 100.0)
                    .unwrap();
                orbital_energy(&world) + 0.5
            });
            errors.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap()
        })
    };
    let [early, late] = halves("euler");
    assert!(early > 0.1 && late > 1.1 * early, "{early}, {late}");
    let [early, late] = halves("verlet");
    assert!(early.abs() < 1e-5);
    assert_near(late / early, 1.0, 0.01);
}

#[test]
fn momentum_is_kept_over_20000_steps() {
    let bodies = [
        point(3.0, [0.0, 0.1, 0.0], [0.0; 3]),
        point(1.0, [1.0, 0.0, 0.3], [0.0; 3]),
        point(0.3, [-0.4, 1.0, -0.2], [0.0; 3]),
    ];
    for integrator in integrators() {
        let physics = json!({ "G": 1, "integrator": integrator, "step": 1e-3, "softening": { "plummer": 0.3 } });
        let mut world = world_of(bodies.clone(), physics);
        let (mut worst, mut largest) = (0.0_f64, 0.0_f64);
        for _ in 0..20_000 {
            world.single_step(1.0, &mut ()).unwrap();
            let momenta = [0, 1, 2]
                .map(|place| body(&world, place))
                .map(|body| body.mass * body.velocity);
            worst = worst.max(momenta.iter().sum::<DVec3>().length());
            largest = largest.max(momenta.iter().map(|p| p.length()).sum());
        }
        assert_near(worst / largest, 0.0, 4e-14);
    }
}

#[test]
fn the_benchmarks_game_energies_come_out() {
    #[rustfmt::skip]
    let giants = [
        [4.841431442464721, -1.1603200440274284, -0.10362204447112311, 1.660076642744037e-3, 7.699011184197404e-3, -6.90460016972063e-5, 9.547919384243266e-4],
        [8.34336671824458, 4.124798564124305, -0.4035234171143214, -2.767425107268624e-3, 4.998528012349172e-3, 2.3041729757376393e-5, 2.858859806661308e-4],
        [12.894369562139131, -15.111151401698631, -0.22330757889265573, 2.964601375647612e-3, 2.3784717395948095e-3, -2.9658956854023756e-5, 4.366244043351563e-5],
        [15.379697114850917, -25.919314609987964, 0.17925877295037118, 2.6806777249038932e-3, 1.628241700382423e-3, -9.515922545197159e-5, 5.1513890204661145e-5],
    ];
    let giants = giants.map(|[x, y, z, vx, vy, vz, m]| {
        point(m * TAU * TAU, [x, y, z], [vx, vy, vz].map(|v| v * 365.24))
    });
    let momentum: DVec3 = giants.iter().map(|giant| giant.mass * giant.velocity).sum();
    let sun = point(TAU * TAU, [0.0; 3], (-momentum / (TAU * TAU)).into());
    let physics = json!({ "G": 1, "integrator": "symplectic-euler", "step": 0.01 });
    let mut world = world_of([sun].into_iter().chain(giants), physics);
    assert_near(world.balance().current.energy, -0.169_075_164, 5e-10);
    world.advance_to(10.0).unwrap();
    assert_near(world.balance().current.energy, -0.169_087_605, 5e-10);
}

#[test]
fn a_fixed_body_stays_at_rest_and_is_orbited_with_its_own_gm_alone() {
    for integrator in integrators() {
        let mut world = world(json!({
            "physics": { "G": 1, "integrator": integrator, "step": 1e-4 },
            "bodies": [
                { "name": "pin", "mass": 1, "position": [3, 4, 5], "fixed": true },
                { "mass": 1, "orbit": { "around": "pin", "a": 1 } },
            ],
        }));
        world.advance_to(PI).unwrap();
        assert_eq!(
            (body(&world, 0).position, body(&world, 0).velocity),
            (DVec3::new(3.0, 4.0, 5.0), DVec3::ZERO)
        );
        assert_close(relative(&world, 1, 0).0, [-1.0, 0.0, 0.0], 3e-3);
    }
}

#[test]
fn switching_the_integrator_goes_on_from_the_displayed_state() {
    let mut world = kepler(0.0, "verlet", 1e-4);
    for (turn, kind) in IntegratorKind::ALL.iter().enumerate() {
        world.advance_to(0.333_33 * turn as f64).unwrap();
        let before = bits(world.bodies());
        world
            .set_physics(Physics {
                integrator: *kind,
                ..world.physics().clone()
            })
            .unwrap();
        assert_eq!(bits(world.bodies()), before);
    }
    world.advance_to(2.0).unwrap();
    assert_close(
        body(&world, 1).position,
        [2_f64.cos(), 2_f64.sin(), 0.0],
        1e-4,
    );
}

#[test]
fn a_step_that_is_chosen_from_the_scene_resolves_a_comets_periapsis() {
    let mut world = world(json!({
        "physics": { "integrator": "verlet" },
        "bodies": [
            { "name": "Sun", "mass": "1 Msun" },
            { "orbit": { "around": "Sun", "a": "1 au", "e": 0.95, "true_anomaly": 180 } },
        ],
    }));
    world.advance_to(3.0 * YEAR).unwrap();
    assert_near(
        Orbit::of(world.bodies(), 1).unwrap().semi_major_axis() / AU,
        1.0,
        1e-6,
    );
}

#[test]
fn auto_takes_gauss_unless_the_scene_is_large_or_the_solver_single_precision() {
    let row = |count: usize| (0..count).map(|i| point(1.0, [i as f64, 0.0, 0.0], [0.0; 3]));
    let chosen = |count, solver| {
        world_of(row(count), json!({ "solver": solver }))
            .plan()
            .integrator
            .name()
    };
    assert_eq!(
        [
            chosen(10_000, "auto"),
            chosen(10_001, "auto"),
            chosen(3, "direct-f32")
        ],
        ["gauss", "verlet", "verlet"]
    );
}

#[test]
fn a_state_that_stops_being_finite_ends_the_run_at_the_last_good_one() {
    // The mass is too small to bend the path, which lands on it exactly at the fourth step.
    for integrator in FIXED_STEP {
        let mut world = world(json!({
            "physics": { "G": 1, "integrator": integrator, "step": 0.25 },
            "bodies": [
                { "name": "bystander", "position": [0, 9, 0] },
                { "name": "target", "mass": 1e-40, "position": [8, 0, 0] },
                { "name": "bullet", "position": [7, 0, 0], "velocity": [1, 0, 0] },
            ],
        }));
        let error = world.advance_to(2.0).unwrap_err().to_string();
        assert!(
            error.contains("bullet") && error.contains("target") && !error.contains("bystander"),
            "{error}"
        );
        assert_eq!(
            (world.time().seconds(), body(&world, 2).position.x),
            (0.75, 7.75)
        );
    }
}

#[test]
fn two_points_that_fall_onto_each_other_stop_gauss_at_that_moment() {
    for offset in [0.0, 1e3] {
        let mut world = world(json!({
            "physics": { "G": 1 },
            "bodies": [
                { "name": "Castor", "mass": 1, "position": [offset - 1.0, 0, 0] },
                { "name": "Pollux", "mass": 1, "position": [offset + 1.0, 0, 0] },
            ],
        }));
        let error = world.advance_to(10.0).unwrap_err().to_string();
        assert!(
            error.contains("Castor") && error.contains("Pollux"),
            "{error}"
        );
        assert_near(world.time().seconds(), PI / 2_f64.sqrt(), 1e-13);
        assert!(body(&world, 0).velocity.is_finite());
    }
}

#[test]
fn gauss_keeps_its_accuracy_through_every_softening() {
    for softening in [json!({ "plummer": 0.1 }), json!({ "min_distance": 0.1 })] {
        let pair = [
            point(1.0, [-0.5, 0.0, 0.0], [0.0, 0.05, 0.0]),
            point(2.0, [0.5, 0.0, 0.0], [0.0; 3]),
        ];
        let mut world = world_of(pair, json!({ "G": 1, "softening": softening }));
        world.advance_to(20.0).unwrap();
        assert_balanced(&world, 1e-12);
    }
}

#[test]
fn two_fixed_bodies_close_together_do_not_shorten_the_step() {
    let pin = |x| Body {
        fixed: true,
        ..point(0.5, [x, 0.0, 0.0], [0.0; 3])
    };
    let mut world = world_of(
        [
            pin(0.0),
            pin(1e-6),
            point(0.0, [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]),
        ],
        json!({ "G": 1 }),
    );
    world.advance(TAU.into(), &mut walls::Patience(40)).unwrap();
    assert_close(body(&world, 2).position, [0.0, 1.0, 0.0], 1e-9);
}

/// Maxwell's ring: N equal masses on a unit circle turn at w^2 = GM + Gm / 4 times the sum of
/// 1 / sin(pi k / N).
#[test]
fn gauss_turns_a_ring_of_hundreds_at_maxwells_rate_on_any_number_of_threads() {
    let (count, mass) = (600, 1e-9);
    let sum: f64 = (1..count)
        .map(|k| 1.0 / (PI * f64::from(k) / f64::from(count)).sin())
        .sum();
    let rate = (1.0 + 0.25 * mass * sum).sqrt();
    let member = |k: i32| {
        let (sin, cos) = (TAU * f64::from(k) / f64::from(count)).sin_cos();
        point(mass, [cos, sin, 0.0], [-rate * sin, rate * cos, 0.0])
    };
    let tracer = point(0.0, [0.0, 0.0, 50.0], [0.0; 3]);
    let ends = [1, 3].map(|threads| {
        let bodies = (0..count)
            .map(member)
            .chain([point(1.0, [0.0; 3], [0.0; 3]), tracer.clone()]);
        let mut world = world_of(bodies, json!({ "G": 1, "integrator": "gauss" }));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| world.advance_to(1.0)).unwrap();
        world
    });
    assert_eq!(bits(ends[0].bodies()), bits(ends[1].bodies()));
    for k in 0..count {
        let angle = rate + TAU * f64::from(k) / f64::from(count);
        let there = DVec3::new(angle.cos(), angle.sin(), 0.0);
        assert!(body(&ends[0], k as usize).position.distance(there) < 1e-14);
    }
    assert_near(body(&ends[0], 601).velocity.z, -1.0 / 2500.0, 1e-8);
}

#[test]
fn a_step_that_cannot_move_the_clock_is_an_error_and_no_hang() {
    for integrator in IntegratorKind::ALL {
        let mut world = kepler(0.1, integrator.name(), 0.1);
        world.advance(Time::from(1.0) + 1e-17, &mut ()).unwrap();
        let mut physics = world.physics().clone();
        physics.step = Some(Duration(1e-300));
        world.set_physics(physics).unwrap();
        let error = world.single_step(1.0, &mut ()).unwrap_err().to_string();
        assert!(error.contains("too short to move time on"), "{error}");
    }
}
