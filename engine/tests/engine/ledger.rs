//! The drift is integration error alone, whatever else changes the totals.

use universe_engine::constants::YEAR;

use crate::*;

/// Three bodies of like mass on tilted orbits, the first flattened and perhaps fixed.
fn trio(physics: Value, fixed: bool) -> World {
    world(json!({ "physics": physics, "bodies": [
        { "name": "A", "mass": 3, "radius": 0.1, "j2": 0.2, "pole": [0.3, 0.1, 1], "position": [1, 2, 3], "fixed": fixed },
        { "name": "B", "mass": 1, "orbit": { "around": "A", "a": 1, "e": 0.3, "i": 40 } },
        { "mass": 0.5, "orbit": { "around": ["A", "B"], "a": 6, "i": 10, "node": 70 } },
    ]}))
}

#[test]
fn every_force_and_every_mix_of_them_is_in_the_books() {
    for switches in 0..32 {
        let on = |bit: u32| switches >> bit & 1 == 1;
        let mut physics = json!({ "G": 1, "j2": on(0), "collisions": "ignore" });
        // GM / (r c^2) reaches about 0.004.
        physics["relativity"] = json!(if on(1) { 8e13 } else { 0.0 });
        physics["uniform_gravity"] = json!(on(2).then_some([0.001, 0.0, -0.002]));
        physics["softening"] = if on(3) {
            json!({ "plummer": 0.2 })
        } else {
            json!("none")
        };
        let mut world = trio(physics.clone(), on(4));
        world.advance_to(30.0).unwrap();
        println!("{physics}");
        assert_balanced(&world, 1e-13);
    }
}

#[test]
fn the_fixed_step_integrators_keep_the_outside_account_too() {
    for (integrator, tolerance) in [
        ("verlet", 1e-12),
        ("symplectic-euler", 1e-12),
        ("rk4", 1e-10),
    ] {
        let physics = json!({ "G": 1, "integrator": integrator, "step": 1e-3, "uniform_gravity": [0, 0, -0.01] });
        let mut world = trio(physics, true);
        world.advance_to(10.0).unwrap();
        let balance = world.balance();
        assert!(balance.booked.outside.angular_momentum.length() > 1.0);
        assert_near(balance.drift.momentum, 0.0, tolerance);
        assert_near(balance.drift.angular_momentum, 0.0, tolerance);
    }
}

#[test]
fn eulers_gain_shows_as_a_positive_drift_of_its_true_size() {
    let pair = [
        point(1.0, [0.0; 3], [0.0, -0.5, 0.0]),
        point(1.0, [2.0, 0.0, 0.0], [0.0, 0.5, 0.0]),
    ];
    let mut world = world_of(pair, json!({ "G": 1, "integrator": "euler", "step": 0.01 }));
    world.advance_to(20.0).unwrap();
    let (r, v) = relative(&world, 1, 0);
    let gain = 0.25 * v.length_squared() - 1.0 / r.length() + 0.25;
    assert!(gain > 0.01);
    assert_near(world.balance().drift.energy, gain / 0.75, 1e-14);
}

#[test]
fn a_drift_has_a_scale_when_the_totals_are_zero() {
    // A parabolic pair falling head on: energy, momentum and angular momentum are all zero.
    let pair = [
        point(1.0, [-0.5, 0.0, 0.0], [1.0, 0.0, 0.0]),
        point(1.0, [0.5, 0.0, 0.0], [-1.0, 0.0, 0.0]),
    ];
    let mut world = world_of(pair, json!({ "G": 1, "integrator": "euler", "step": 0.01 }));
    world.advance_to(0.2).unwrap();
    let balance = world.balance();
    assert_near(balance.initial.energy, 0.0, 1e-15);
    assert!((1e-4..0.1).contains(&balance.drift.energy.abs()));
    assert_eq!(
        (balance.drift.momentum, balance.drift.angular_momentum),
        (0.0, 0.0)
    );
}

#[test]
fn edits_are_booked_and_ids_go_stale_without_dangling() {
    let mut world = sky(
        &["Sun", "Earth", "Moon", "Jupiter"],
        "2026-01-01",
        json!({ "relativity": true }),
    );
    let ids = world.bodies().ids().to_vec();
    world.advance_to(0.3 * YEAR).unwrap();
    world.edit(|bodies| bodies.remove(ids[2])).unwrap();
    world.advance_to(0.5 * YEAR).unwrap();
    world
        .edit(|bodies| bodies.update(ids[1], |earth| earth.mass = 0.0))
        .unwrap();
    let added = world
        .edit(|bodies| bodies.add(point(1e29, [1e12, 0.0, 1e11], [0.0, 1e4, 0.0])))
        .unwrap();
    world
        .set_physics(Physics {
            relativity: 100.0,
            ..world.physics().clone()
        })
        .unwrap();
    world.advance_to(YEAR).unwrap();

    assert!(world.balance().booked.edits.momentum.length() > 9e32);
    assert_balanced(&world, 1e-14);
    assert!(!ids.contains(&added) && world.heir(ids[2]).is_none());
    let names = world
        .bodies()
        .scene_order()
        .into_iter()
        .map(|index| world.bodies().name(index));
    assert_eq!(
        names.collect::<Vec<_>>(),
        ["Sun", "Earth", "Jupiter", "body 5"]
    );
    assert_eq!(
        world
            .bodies()
            .name(world.bodies().index_of(ids[1]).unwrap()),
        "Earth"
    );
}

/// A cluster of unit mass with two ordinary bodies, some way into its run.
fn cluster(physics: Value) -> World {
    let mut world = world(json!({ "physics": physics,
        "bodies": [{ "mass": 0.02, "position": [0.1, 0, 0] }, { "mass": 0.01, "position": [0, 0.2, 0] }],
        "populations": [{ "kind": "plummer", "count": 1500, "mass": 1, "scale": 1 }],
    }));
    world.advance_to(0.01).unwrap();
    world
}

#[test]
fn an_edit_of_a_few_among_many_books_what_summing_every_pair_shows() {
    for (mut physics, tolerance) in [
        (json!({ "solver": "direct" }), 1e-14),
        (
            json!({ "solver": "direct", "softening": { "min_distance": 0.3 }, "uniform_gravity": [0, 0, -1] }),
            1e-14,
        ),
        (json!({ "solver": "tree" }), 1e-5),
    ] {
        physics["G"] = json!(1);
        let mut world = cluster(physics);
        let ids = world.bodies().ids().to_vec();
        let edits: [&dyn Fn(&mut Bodies); 7] = [
            &|bodies| _ = bodies.add(point(0.03, [0.1, 0.1, 0.0], [0.0, 1.0, 0.0])),
            &|bodies| _ = bodies.update(ids[1], |body| body.position.z = 0.05),
            &|bodies| _ = bodies.update(ids[700], |body| body.mass = 0.0),
            &|bodies| _ = bodies.update(ids[700], |body| body.mass = 0.1),
            &|bodies| {
                ids[..9]
                    .iter()
                    .for_each(|&id| _ = bodies.update(id, |body| body.mass *= 2.0))
            },
            &|bodies| _ = [0, 1, 800, 1501].map(|place| bodies.remove(ids[place])),
            // Too many to take one by one.
            &|bodies| ids[100..200].iter().for_each(|&id| _ = bodies.remove(id)),
        ];
        for edit in edits {
            let before = world.balance();
            world.edit(edit).unwrap();
            let after = world.balance();
            let gain = after.current.energy - before.current.energy;
            assert!(gain.abs() > 1e-4);
            let booked = before.booked.edits.energy - after.booked.edits.energy;
            assert_near(booked, gain, tolerance);
        }
    }
}

#[test]
fn a_far_body_that_joins_a_cluster_brings_a_points_energy_and_a_larger_scale() {
    let mut world =
        cluster(json!({ "G": 1, "solver": "direct", "integrator": "euler", "step": 0.01 }));
    let error = world.balance().drift.energy;
    let far = point(1e9, [1e6, 0.0, 0.0], [0.0; 3]);
    world.edit(|bodies| bodies.add(far)).unwrap();
    let balance = world.balance();
    // G m M / r.
    assert_near(balance.booked.edits.energy, 1030.0, 1e-4);
    // Plummer's sphere has 9 pi / 64 of kinetic and potential energy, and less if it is softened.
    assert_near(1030.0 * balance.drift.energy / error, 0.44, 0.05);
}

#[test]
fn a_change_of_solver_books_the_difference_of_their_errors() {
    let mut world = cluster(json!({ "G": 1, "solver": "tree", "accuracy": 1e-2 }));
    let drift = world.balance().drift.energy;
    let physics = Physics {
        solver: universe_engine::SolverKind::Direct,
        ..world.physics().clone()
    };
    world.set_physics(physics).unwrap();
    assert!(world.balance().booked.edits.energy.abs() > 1e-9);
    assert_near(world.balance().drift.energy, drift, 0.01 * drift.abs());
}

#[test]
fn a_refused_change_changes_nothing() {
    let [mut world, mut twin] = [(); 2].map(|()| trio(json!({ "G": 1 }), false));
    world.advance_to(1.234).unwrap();
    let first = body(&world, 0);
    assert!(world.edit(|bodies| bodies.add(first)).is_err());
    assert!(
        world
            .edit(|bodies| bodies.add(point(f64::NAN, [9.0; 3], [0.0; 3])))
            .is_err()
    );
    let impossible = json!({ "integrator": "gauss", "solver": "direct-f32" });
    assert!(
        world
            .set_physics(serde_json::from_value(impossible).unwrap())
            .is_err()
    );
    world.advance_to(5.0).unwrap();
    twin.advance_to(5.0).unwrap();
    assert_eq!(bits(world.bodies()), bits(twin.bodies()));
}
