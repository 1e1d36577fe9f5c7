//! Merges and bounces between bodies.

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use universe_engine::constants::{EARTH_MASS, G};

use crate::walls::Patience;
use crate::*;

const EARTH_RADIUS: f64 = 6.371e6;

#[test]
fn a_fast_point_does_not_tunnel_through_earth_under_any_integrator() {
    for integrator in integrators() {
        for aim in [DVec3::X, DVec3::new(-0.6, 0.0, 0.8)] {
            let bullet = point(0.0, (1e8 * aim).into(), (-7e4 * aim).into());
            let earth = ball(EARTH_MASS, EARTH_RADIUS, [0.0; 3], [0.0; 3]);
            let mut world = world_of(
                [bullet, earth],
                json!({ "integrator": integrator, "step": "1 h" }),
            );
            world.advance_to(3_600.0).unwrap();
            assert_eq!(world.bodies().len(), 1, "{integrator}");
            assert_near(
                world.merges()[0].time,
                1_335.460,
                if integrator == "gauss" { 5e-4 } else { 15.0 },
            );
        }
    }
}

#[test]
fn contact_is_found_on_the_curved_path_and_not_on_its_chord() {
    // One step takes the ball up and down again. Its top is at z = 5, and its chord along z = 0.
    for integrator in ["verlet", "rk4", "gauss"] {
        for (target_z, hit) in [(5.19, true), (5.21, false), (0.0, false)] {
            let target = Body {
                fixed: true,
                ..ball(1.0, 0.1, [10.0, 0.0, target_z], [0.0; 3])
            };
            let physics = json!({ "G": 0, "integrator": integrator, "step": 2, "uniform_gravity": [0, 0, -10] });
            let mut world = world_of(
                [target, ball(1.0, 0.1, [-0.5, 0.0, -0.0], [10.5, 0.0, 10.0])],
                physics,
            );
            world.advance_to(2.0).unwrap();
            assert_eq!(
                world.merges().len(),
                usize::from(hit),
                "{integrator}, {target_z}"
            );
        }
    }
}

#[test]
fn a_merge_keeps_mass_and_momentum_at_the_centre_of_mass_and_books_heat_and_spin() {
    for integrator in integrators() {
        let pair = [
            ball(3.0, 1.0, [0.0; 3], [1.0, 0.0, 0.0]),
            ball(1.0, 1.0, [2.0, 0.0, 0.0], [-1.0, 2.0, 0.0]),
        ];
        for pair in [pair.clone(), [pair[1].clone(), pair[0].clone()]] {
            let mut world = world_of(pair, json!({ "G": 0, "integrator": integrator }));
            let ids = world.bodies().ids().to_vec();
            world.advance_to(1.0).unwrap();
            let merged = body(&world, 0);
            assert_eq!((world.bodies().len(), merged.mass), (1, 4.0));
            assert_close(merged.position, [0.5 + 0.5, 0.5, 0.0], 1e-13);
            assert_close(merged.velocity, [0.5, 0.5, 0.0], 1e-15);
            assert_near(merged.radius, 1.259_921, 1e-6);
            let booked = world.balance().booked.collisions;
            assert_near(booked.energy, 3.0, 1e-15);
            assert_close(booked.angular_momentum, [0.0, 0.0, 3.0], 1e-15);
            assert_balanced(&world, 1e-14);
            assert!(
                ids.iter()
                    .all(|&id| world.heir(id) == Some(world.bodies().ids()[0]))
            );
        }
    }
}

#[test]
fn twenty_four_impacts_in_one_step_leave_one_body_in_any_order() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for stagger in [0.0, 0.01] {
        let small = (0..24).map(|i| {
            let direction = DVec3::X.rotate_z(f64::from(i) * std::f64::consts::TAU / 24.0);
            ball(
                1.0,
                0.1,
                (direction * (20.0 + stagger * f64::from(i))).into(),
                (-30.0 * direction).into(),
            )
        });
        let mut bodies: Vec<Body> = small
            .chain([ball(100.0, 5.0, [0.0; 3], [0.0; 3])])
            .collect();
        let centre = bodies
            .iter()
            .map(|body| body.mass * body.position)
            .sum::<DVec3>()
            / 124.0;
        for integrator in integrators() {
            bodies.shuffle(&mut random);
            let mut world = world_of(
                bodies.clone(),
                json!({ "integrator": integrator, "step": 1 }),
            );
            world.advance_to(1.0).unwrap();
            assert_eq!(
                (
                    world.bodies().len(),
                    world.merges().len(),
                    body(&world, 0).mass
                ),
                (1, 24, 124.0)
            );
            assert_close(body(&world, 0).position, centre, 1e-13);
            assert_near(body(&world, 0).radius, 125.024_f64.cbrt(), 1e-13);
        }
    }
}

#[test]
fn the_broad_phase_finds_exactly_the_pairs_that_meet_among_thousands() {
    // Each pair has a lane of its own, and meets only if its offset is less than two radii.
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let (mut bodies, mut meeting) = (Vec::new(), 0);
    for lane in 0..1_500 {
        let (y, z) = (f64::from(lane % 40) * 30.0, f64::from(lane / 40) * 30.0);
        let (offset, gap) = (
            random.random_range(0.0..20.0),
            random.random_range(3.0..50.0),
        );
        meeting += usize::from(offset < 2.0);
        bodies.push(ball(1.0, 1.0, [0.0, y, z], [0.0; 3]));
        bodies.push(ball(
            f64::from(lane % 2),
            1.0,
            [gap, y + offset, z],
            [-100.0, 0.0, 0.0],
        ));
    }
    bodies.shuffle(&mut random);
    let mut world = world_of(bodies, json!({ "G": 0, "integrator": "verlet", "step": 1 }));
    world.advance_to(1.0).unwrap();
    assert_eq!(world.merges().len(), meeting);
}

#[test]
fn an_elastic_collision_keeps_momentum_and_energy() {
    for (integrator, g) in integrators()
        .map(|name| (name, 0.0))
        .chain([("gauss", 1.0)])
    {
        let pair = [
            ball(3.0, 0.5, [0.0; 3], [1.0, 0.1, 0.0]),
            ball(1.0, 0.3, [4.0, 0.4, 0.2], [-2.0, 0.0, 0.0]),
        ];
        let mut world = world_of(
            pair,
            json!({ "G": g, "integrator": integrator, "collisions": "elastic" }),
        );
        world.advance_to(3.0).unwrap();
        assert!(body(&world, 1).velocity.x > 0.0, "they met");
        let balance = world.balance();
        assert_near(balance.current.energy / balance.initial.energy, 1.0, 1e-12);
        assert_close(balance.current.momentum, [1.0, 0.3, 0.0], 1e-12);
    }
}

#[test]
fn a_head_on_bounce_parts_at_the_restitution_times_the_closing_speed() {
    let pair = [
        ball(3.0, 0.5, [0.0; 3], [1.0, 0.0, 0.0]),
        ball(1.0, 0.5, [5.0, 0.0, 0.0], [-3.0, 0.0, 0.0]),
    ];
    let mut world = world_of(
        pair,
        json!({ "G": 0, "collisions": "elastic", "restitution": 0.5 }),
    );
    world.advance_to(2.0).unwrap();
    assert_close(body(&world, 0).position, [0.5, 0.0, 0.0], 1e-14);
    assert_close(body(&world, 1).position, [3.5, 0.0, 0.0], 1e-14);
    assert_near(
        world.balance().booked.collisions.energy,
        0.5 * 0.75 * 16.0 * 0.75,
        1e-14,
    );
}

#[test]
fn a_blow_passes_down_newtons_cradle() {
    let row = (0..4).map(|i| ball(1.0, 0.5, [f64::from(i), 0.0, 0.0], [0.0; 3]));
    let striker = ball(1.0, 0.5, [4.5, 0.0, 0.0], [-1.0, 0.0, 0.0]);
    let mut world = world_of(
        row.chain([striker]),
        json!({ "G": 0, "collisions": "elastic" }),
    );
    world.advance_to(2.0).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|place| body(&world, place).velocity.x),
        [-1.0, 0.0, 0.0, 0.0, 0.0]
    );
}

#[test]
fn ignored_collisions_pass_through() {
    let pair = [
        ball(1.0, 1.0, [0.0; 3], [0.0; 3]),
        ball(1.0, 1.0, [5.0, 0.0, 0.0], [-1.0, 0.0, 0.0]),
    ];
    let mut world = world_of(pair, json!({ "G": 0, "collisions": "ignore" }));
    world.advance_to(10.0).unwrap();
    assert_close(body(&world, 1).position, [-5.0, 0.0, 0.0], 1e-14);
}

#[test]
fn two_planets_come_to_rest_on_each_other_and_keep_their_angular_momentum() {
    let circular = (2.0 * G * EARTH_MASS / (2.0 * EARTH_RADIUS)).sqrt();
    for integrator in ["auto", "verlet"] {
        for spin in [0.0, 0.2 * circular] {
            let planets = [
                ball(EARTH_MASS, EARTH_RADIUS, [0.0; 3], [0.0; 3]),
                ball(
                    EARTH_MASS,
                    EARTH_RADIUS,
                    [3.0 * EARTH_RADIUS, 0.0, 0.0],
                    [0.0, spin, 0.0],
                ),
            ];
            let physics =
                json!({ "integrator": integrator, "collisions": "elastic", "restitution": 0.5 });
            let mut world = world_of(planets, physics);
            world.advance(1e6.into(), &mut Patience(200_000)).unwrap();
            let (r, v) = relative(&world, 1, 0);
            // Verlet's own error can open the contact, as far as its slop.
            let gap = if integrator == "verlet" { 1e-4 } else { 1e-9 };
            assert_near(r.length() / EARTH_RADIUS, 2.0, gap);
            assert_near(r.cross(v).length() / EARTH_RADIUS, 3.0 * spin, 2e-6);
        }
    }
}

#[test]
fn a_fixed_body_absorbs_a_heavier_one_and_stays_put() {
    let pin = Body {
        fixed: true,
        ..ball(1.0, 1.0, [1.0, 2.0, 3.0], [0.0; 3])
    };
    let mut world = world_of(
        [ball(9.0, 1.0, [9.0, 2.0, 3.5], [-1.0, 0.0, 0.0]), pin],
        json!({ "G": 1 }),
    );
    world.advance_to(10.0).unwrap();
    assert_eq!(
        (body(&world, 0).mass, body(&world, 0).position),
        (10.0, DVec3::new(1.0, 2.0, 3.0))
    );
    assert_balanced(&world, 1e-14);
}

#[test]
fn a_backward_run_collides_too() {
    let pair = [
        ball(1.0, 0.5, [0.0; 3], [0.0; 3]),
        ball(1.0, 0.5, [3.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
    ];
    let mut world = world_of(pair, json!({ "G": 0, "collisions": "elastic" }));
    world.advance_to(-5.0).unwrap();
    assert_close(body(&world, 0).position, [-3.0, 0.0, 0.0], 1e-14);
}

#[test]
fn the_heat_of_a_fall_is_its_kinetic_energy_and_the_binding_energy_is_booked_apart() {
    let pair = [
        ball(3.0, 0.5, [0.0; 3], [0.0; 3]),
        ball(1.0, 0.5, [4.0, 0.0, 0.0], [0.0; 3]),
    ];
    let mut world = world_of(pair, json!({ "G": 1 }));
    world.advance_to(10.0).unwrap();
    assert_near(world.balance().booked.collisions.energy, 3.0 - 0.75, 1e-9);
    assert_near(world.balance().booked.binding.energy, -3.0, 1e-9);
    assert_balanced(&world, 1e-14);
}

#[test]
fn a_long_cradle_and_a_light_ball_between_heavy_ones_lose_no_energy_in_either_order() {
    let cradle = vec![1.0; 50];
    for (masses, reversed) in [
        (&cradle[..], false),
        (&cradle[..], true),
        (&[1.0, 1e-6, 1.0][..], false),
    ] {
        let row = (0..).zip(masses).map(|(i, &mass)| match i {
            0 => ball(mass, 0.5, [-0.5, 0.0, 0.0], [1.0, 0.0, 0.0]),
            _ => ball(mass, 0.5, [f64::from(i), 0.0, 0.0], [0.0; 3]),
        });
        let mut row: Vec<Body> = row.collect();
        if reversed {
            row.reverse();
        }
        let mut world = world_of(row, json!({ "G": 0, "collisions": "elastic" }));
        world.advance_to(3.0).unwrap();
        assert_near(world.balance().current.energy, 0.5, 1e-12);
    }
}

#[test]
fn a_point_hops_on_a_planet_for_ever_at_restitution_one() {
    let gravity = G * EARTH_MASS / EARTH_RADIUS.powi(2);
    let earth = ball(EARTH_MASS, EARTH_RADIUS, [0.0; 3], [0.0; 3]);
    let hopper = point(0.0, [EARTH_RADIUS, 0.0, 0.0], [5.0, 0.0, 0.0]);
    let mut world = world_of([earth, hopper], json!({ "collisions": "elastic" }));
    world.advance_to(7.75 * 10.0 / gravity).unwrap();
    assert_near(body(&world, 1).velocity.x, -2.5, 1e-3);
}

#[test]
fn a_body_launched_from_a_surface_flies_and_merges_when_it_lands() {
    for integrator in ["auto", "verlet"] {
        let earth = ball(1.0, 1.0, [0.0; 3], [0.0; 3]);
        let shot = point(0.0, [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
        let mut world = world_of([earth, shot], json!({ "G": 1, "integrator": integrator }));
        world.advance_to(9.0).unwrap();
        // A radial orbit with a = 1, from E = pi / 2 to 3 pi / 2.
        assert_near(world.merges()[0].time, std::f64::consts::PI + 2.0, 1e-4);
    }
}

#[test]
fn small_balls_lie_and_slide_on_a_moving_planet_for_days_in_few_steps() {
    let on_surface = |direction: DVec3, speed: f64| {
        ball(
            1.0,
            0.1,
            (direction * (EARTH_RADIUS + 0.1)).into(),
            [0.0, 3e4, speed],
        )
    };
    let earth = ball(EARTH_MASS, EARTH_RADIUS, [0.0; 3], [0.0, 3e4, 0.0]);
    let bodies = [
        earth,
        on_surface(DVec3::Y, 0.0),
        on_surface(DVec3::X, 300.0),
    ];
    let mut world = world_of(
        bodies,
        json!({ "collisions": "elastic", "restitution": 0.3 }),
    );
    world.advance(2e5.into(), &mut Patience(5_000)).unwrap();
    assert_close(
        relative(&world, 1, 0).0,
        DVec3::Y * (EARTH_RADIUS + 0.1),
        0.1,
    );
    let (sin, cos) = (300.0 * 2e5 / (EARTH_RADIUS + 0.1)).sin_cos();
    assert_close(
        relative(&world, 2, 0).1,
        DVec3::new(-sin, 0.0, cos) * 300.0,
        1e-3,
    );
}

#[test]
fn a_merge_in_a_box_leaves_a_scene_that_can_be_opened() {
    let pair = [
        ball(1.0, 0.9, [1.0; 3], [1.0, 0.0, 0.0]),
        ball(1.0, 0.9, [5.0, 1.0, 1.0], [0.0; 3]),
    ];
    let mut world = world_of(
        pair,
        json!({ "G": 0, "box": { "min": [0, 0, 0], "max": [9, 2, 2] } }),
    );
    world.advance_to(3.0).unwrap();
    let reopened = Scene::parse(&saved(&mut world))
        .unwrap()
        .build(Backend::default())
        .unwrap();
    assert_eq!(
        (reopened.bodies().len(), body(&reopened, 0).radius),
        (1, 1.0)
    );
}
