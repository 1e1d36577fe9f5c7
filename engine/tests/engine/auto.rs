//! Which integrator `auto` takes for a scene, and how near `gauss` that choice stays.

use serde_json::{Value, json};
use universe_engine::constants::{AU, DAY, SUN_MASS, YEAR};
use universe_engine::{Backend, IntegratorKind, Scene, SolverKind, World};

use crate::planetary::{belt, beside_gauss, misses, planets, worst};
use crate::{assert_near, ball, bits, body, point, relative, saved, world, world_of};

#[test]
fn auto_keeps_main_belt_asteroids_near_gauss_and_the_planets_on_it() {
    let mut bodies = planets();
    bodies.extend(belt(&bodies[0], 600, 0.0));
    let pair = beside_gauss(&bodies, json!({}), 10.0 * YEAR);
    assert_eq!(pair[0].plan().integrator, IntegratorKind::WisdomHolman);
    assert!(pair[0].plan().explain(pair[0].physics())[0].contains("many small bodies"));
    let misses = misses(&pair);
    assert_near(worst(&misses[..9]), 0.0, 1e-11 * AU);
    assert_near(worst(&misses[9..]), 0.0, 1e-7 * AU);
}

#[test]
fn auto_chooses_again_when_the_scene_changes() {
    let mut world = world_of(planets(), json!({}));
    assert_eq!(world.plan().integrator, IntegratorKind::Gauss);
    let sun = body(&world, 0);
    world
        .edit(|bodies| bodies.extend(belt(&sun, 600, 1e18)))
        .unwrap();
    assert_eq!(world.plan().integrator, IntegratorKind::WisdomHolman);
    assert_near(world.plan().step.unwrap(), 3.5 * DAY, 0.1 * DAY);
    world
        .edit(|bodies| bodies.add(point(SUN_MASS, [9.0 * AU, 0.0, 0.0], [0.0; 3])))
        .unwrap();
    assert_eq!(world.plan().integrator, IntegratorKind::Gauss);
}

/// A comet with e = 1.01 and q = 1, which starts 3,000 times as far out, 28,000 before it passes.
fn comet_beside(populations: Value, physics: Value) -> Value {
    let orbit = json!({ "around": "Star", "q": 1, "e": 1.01, "mean_anomaly": -1600 });
    let bodies = json!([{ "name": "Star", "mass": 1 }, { "orbit": orbit }]);
    json!({ "physics": physics, "bodies": bodies, "populations": populations })
}

/// Its speed at infinity is sqrt(GM (e - 1) / q).
fn assert_comet_leaves_at_its_own_speed(world: &mut World, tolerance: f64) {
    world.advance_to(56_000.0).unwrap();
    let (x, v) = relative(world, 1, 0);
    assert!(x.dot(v) > 0.0 && x.length() > 3000.0);
    assert_near(
        (v.length_squared() - 2.0 / x.length()).sqrt(),
        0.1,
        tolerance,
    );
}

#[test]
fn a_far_cluster_takes_no_digit_from_a_comets_pass() {
    let cluster = json!([{
        "kind": "plummer", "count": 50, "mass": 1, "scale": 1e7, "position": [1e9, 0, 0]
    }]);
    let mut world = world(comet_beside(cluster, json!({ "G": 1 })));
    assert_eq!(world.plan().integrator, IntegratorKind::Gauss);
    assert_comet_leaves_at_its_own_speed(&mut world, 1e-9);
}

#[test]
fn a_fixed_step_that_auto_chose_shrinks_for_a_pass_and_grows_again_and_resumes_to_the_bit() {
    let scene = comet_beside(json!([]), json!({ "G": 1, "solver": "tree" }));
    let (mut whole, mut broken) = (world(scene.clone()), world(scene));
    assert_eq!(whole.plan().integrator, IntegratorKind::Verlet);
    let first = whole.plan().step.unwrap();
    assert_comet_leaves_at_its_own_speed(&mut whole, 2e-5);
    assert_near(whole.plan().step.unwrap() / first, 1.0, 0.5);

    while broken.time().seconds() < 50_000.0 {
        (0..32).for_each(|_| broken.single_step(1.0, &mut ()).unwrap());
        let file = Scene::parse(&saved(&mut broken)).unwrap();
        broken = file.build(Backend::default()).unwrap();
    }
    broken.advance_to(56_000.0).unwrap();
    assert_eq!(bits(broken.bodies()), bits(whole.bodies()));
}

#[test]
fn points_that_meet_head_on_under_autos_fixed_step_are_named() {
    let bodies = [-1.0, 1.0].map(|x| point(1.0, [x, 0.0, 0.0], [0.0; 3]));
    let mut world = world_of(bodies, json!({ "G": 1, "solver": "tree" }));
    let error = world.advance_to(10.0).unwrap_err().to_string();
    assert!(error.contains("meet as points"), "{error}");
    // The time of a free fall from a distance d is pi / 2 sqrt(d^3 / 2 GM).
    assert_near(
        world.time().seconds(),
        std::f64::consts::PI / 2.0_f64.sqrt(),
        1e-4,
    );
}

#[test]
fn a_softened_snapshot_gets_the_plan_of_the_population_that_it_was_made_from() {
    let sphere =
        json!({ "kind": "plummer", "count": 3000, "mass": 1, "scale": 1, "softening": 0.1 });
    let preset = world(json!({ "physics": { "G": 1 }, "populations": [sphere] }));
    let bodies = || (0..3000).map(|index| preset.bodies().get(index));
    let file = world_of(bodies(), json!({ "G": 1, "softening": { "plummer": 0.1 } }));
    assert_eq!(file.plan(), preset.plan());
    assert_eq!(file.plan().solver, SolverKind::DirectF32);

    for softening in [json!("none"), json!({ "plummer": 1e-6 })] {
        let points = world_of(bodies(), json!({ "G": 1, "softening": softening }));
        assert_eq!(points.plan().integrator, IntegratorKind::Gauss);
    }
}

#[test]
fn a_ring_gets_a_fixed_step_only_if_its_members_touch_often() {
    let ring = |radius: f64| {
        world(json!({
            "physics": { "G": 1, "collisions": "elastic" },
            "bodies": [{ "mass": 1 }],
            "populations": [{
                "kind": "belt", "count": 1000, "mass": 1e-8, "radius": radius,
                "a": [1, 1.05], "e": [0, 0.01], "i": [0, 0.3]
            }]
        }))
    };
    assert_eq!(ring(1e-5).plan().integrator, IntegratorKind::WisdomHolman);
    let dense = ring(2e-3).plan();
    assert_eq!(dense.integrator, IntegratorKind::Verlet);
    // Passes that bend no path do not shorten it from 500 steps to an orbit.
    assert_near(std::f64::consts::TAU / dense.step.unwrap(), 500.0, 30.0);
}

#[test]
fn a_box_gets_a_fixed_step_for_its_balls_and_not_for_orbits_that_never_reach_it() {
    let walls = json!({ "min": [-4, -4, -4], "max": [4, 4, 4] });
    let belt = json!({ "kind": "belt", "count": 300, "a": [1, 2] });
    let orbits = json!({ "physics": { "G": 1, "box": walls }, "bodies": [{ "mass": 1 }], "populations": [belt] });
    assert_eq!(world(orbits).plan().integrator, IntegratorKind::Gauss);

    // Softened, they are still no galaxy; and the scene's step only limits theirs.
    let place = |k: i32| [k % 15, k / 15 % 15, k / 225].map(|at| 0.5 * f64::from(at) - 3.5);
    let balls = (0..3000).map(|k| ball(1.0, 0.1, place(k), [0.0; 3]));
    let physics = json!({
        "box": walls, "uniform_gravity": [0, 0, -10], "collisions": "elastic",
        "softening": { "plummer": 0.01 }, "step": 1
    });
    let plan = world_of(balls, physics).plan();
    assert_eq!(plan.integrator, IntegratorKind::Verlet);
    // A fall through the box takes 1.3 s.
    assert_near(plan.step.unwrap(), 0.006, 0.001);
}

#[test]
fn a_cloud_that_has_merged_into_a_few_goes_back_to_gauss() {
    let place = |k: i32| [k % 7, k / 7 % 7, k / 49].map(|at| f64::from(at) - 3.0);
    let falling = |k: i32| ball(1e-3, 0.3, place(k), place(k).map(|at| -0.3 * at));
    let mut world = world_of((0..343).map(falling), json!({ "G": 1 }));
    assert_eq!(world.plan().integrator, IntegratorKind::Verlet);
    world.advance_to(20.0).unwrap();
    assert_eq!(
        (world.bodies().len(), world.plan().integrator),
        (1, IntegratorKind::Gauss)
    );
    assert_near(world.bodies().masses()[0], 0.343, 1e-14);
    let why = world.plan().explain(world.physics());
    assert!(why[1].starts_with("It was verlet"), "{why:?}");
}
