//! Populations among other bodies, and through a file.

use serde_json::json;
use universe_engine::constants::{AU, YEAR};
use universe_engine::population::Recipe;
use universe_engine::{Backend, Scene, SolverKind};

use super::{assert_relative, disc, members, plummer, with};
use crate::{bits, relative, saved, try_world, world};

#[test]
fn a_seed_gives_the_same_bits_on_any_threads_and_back_end() {
    let scene = |seed: u64| {
        let populations = [
            json!({ "kind": "belt", "count": 9000, "a": [1, 2], "e": [0, 0.9], "i": [0, 90] }),
            json!({ "kind": "ring", "count": 100, "a": [1, 2] }),
            plummer(100),
            with(disc(200), json!({ "bulge_mass": 0.2 })),
        ];
        let populations = populations.map(|keys| with(keys, json!({ "seed": seed })));
        let scene =
            json!({ "physics": { "G": 1 }, "bodies": [{ "mass": 1 }], "populations": populations });
        Scene::parse(scene.to_string().as_bytes()).unwrap()
    };
    let made = |seed, threads, backend| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| bits(scene(seed).build(backend).unwrap().bodies()))
    };
    let first = made(1, 1, Backend::default());
    assert!(first == made(1, 3, "portable".parse().unwrap()));
    let shared = first
        .iter()
        .zip(made(2, 1, Backend::default()))
        .filter(|(a, b)| **a == *b);
    // Only the masses, the radii and a ring's zeros.
    assert!(shared.count() < first.len() / 4 + 300);
}

#[test]
fn a_count_scales_every_population_and_keeps_its_mass() {
    let text =
        json!({ "physics": { "G": 1 }, "populations": [plummer(300), disc(900)] }).to_string();
    let mut scene = Scene::parse(text.as_bytes()).unwrap();
    scene.set_member_count("4e2".parse().unwrap()).unwrap();
    let world = scene.build(Backend::default()).unwrap();
    assert_eq!(
        [0, 1, 2].map(|place| members(&world, place).len()),
        [100, 150, 150]
    );
    assert_relative(world.bodies().masses().iter().sum(), 8.0, 1e-12);
    assert!(scene.set_member_count("1".parse().unwrap()).is_err());
}

#[test]
fn a_pair_inside_a_cluster_keeps_its_kepler_orbit_under_every_method() {
    for (count, physics, solver) in [
        (300, json!({}), SolverKind::Direct),
        (300, json!({ "solver": "tree" }), SolverKind::Tree),
        (
            40,
            json!({ "integrator": "gauss", "relativity": true }),
            SolverKind::Direct,
        ),
    ] {
        let mut world = world(json!({
            "physics": physics,
            "bodies": [
                { "name": "Sun", "mass": "1 Msun", "radius": "1 Rsun" },
                { "mass": "1 Mearth", "orbit": { "around": "Sun", "period": "1 yr", "e": 0.3 } },
            ],
            "populations": [{ "kind": "plummer", "count": count, "mass": "1000 Msun", "scale": "1 pc" }],
        }));
        assert_eq!(world.plan().solver, solver);
        let start = relative(&world, 1, 0).0;
        world.advance_to(0.5 * YEAR).unwrap();
        assert_relative(
            relative(&world, 1, 0).0.length(),
            start.length() * 1.3 / 0.7,
            1e-4,
        );
        assert!(world.balance().drift.energy.abs() < 1e-5);
        world.advance_to(YEAR).unwrap();
        assert!(relative(&world, 1, 0).0.distance(start) < 1e-3 * AU);
    }
}

#[test]
fn a_saved_population_keeps_its_identity_and_goes_on_to_the_bit() {
    let mut world = world(json!({
        "physics": { "G": 1 },
        "bodies": [{ "name": "Hole", "mass": 0.1 }],
        "populations": [with(disc(400), json!({ "name": "M51", "color": "#102030" })),
                        { "kind": "belt", "count": 50, "a": [5, 6], "radius": [0.001, 0.002] }],
    }));
    let ids = world.bodies().ids().to_vec();
    let edits = world.edit(|bodies| {
        bodies.add(crate::point(0.01, [9.0, 0.0, 0.0], [0.0; 3]));
        bodies.remove(ids[3]);
        bodies.update(ids[5], |star| star.details.name = "Home".into());
        bodies.update(ids[420], |rock| rock.mass = 1e-3);
    });
    edits.unwrap();
    world.advance_to(0.77).unwrap();
    let file = String::from_utf8(saved(&mut world)).unwrap();
    assert!(file.lines().count() < 40);
    let open = |text: &str| {
        Scene::parse(text.as_bytes())
            .unwrap()
            .build(Backend::default())
            .unwrap()
    };
    let mut resumed = open(&file);
    assert_eq!(resumed.bodies().populations(), world.bodies().populations());
    assert!((0..451).all(|index| resumed.bodies().name(index) == world.bodies().name(index)));
    for world in [&mut world, &mut resumed] {
        world.advance_to(2.0).unwrap();
    }
    assert!(bits(resumed.bodies()) == bits(world.bodies()));

    let edited = open(&file.replace(r#""mass":0.1,"#, r#""mass":0.2,"#));
    assert_eq!((edited.bodies().masses()[0], edited.steps()), (0.2, 0));
    assert_eq!(edited.bodies().len(), 451);
}

#[test]
fn many_populations_are_the_same_added_together_one_by_one_or_from_a_saved_file() {
    let belt = json!({ "kind": "belt", "count": 3, "a": [1, 2] });
    let mut recipes = vec![with(belt.clone(), json!({ "name": "Belt C", "count": 40 }))];
    for round in 1..=30 {
        let name = format!("Heavy {round}");
        let ring =
            json!({ "kind": "ring", "count": 2, "a": 1e-3, "around": format!("heavy {round} 2") });
        recipes.extend([
            belt.clone(),
            with(belt.clone(), json!({ "name": name, "mass": 1e-3 })),
            ring,
        ]);
    }
    let scene =
        json!({ "physics": { "G": 1 }, "bodies": [{ "mass": 1 }, { "position": [9, 0, 0] }] });
    let mut whole = world(with(scene.clone(), json!({ "populations": recipes })));
    let mut bodies = world(scene).bodies().clone();
    for recipe in recipes {
        let recipe: Recipe = serde_json::from_value(recipe).unwrap();
        recipe.add_to(&mut bodies, whole.physics()).unwrap();
    }
    assert!(bits(whole.bodies()) == bits(&bodies));
    assert_eq!(whole.bodies().populations(), bodies.populations());
    let name = |round: usize| &*bodies.populations()[3 * round - 2].name;
    assert_eq!(
        [1, 2, 3, 25, 26].map(name),
        ["Belt", "Belt B", "Belt D", "Belt Z", "Belt #27"]
    );
    let place = |name| bodies.positions().get(bodies.find(name).unwrap());
    assert_relative(
        place("Ring #30 1").distance(place("Heavy 30 2")),
        1e-3,
        1e-9,
    );

    let pinned = ["Belt Z 2", "Heavy 30 3"].map(|name| bodies.ids()[bodies.find(name).unwrap()]);
    let pin =
        |body: &mut universe_engine::Body| (body.fixed, body.velocity) = (true, Default::default());
    whole
        .edit(|bodies| pinned.map(|id| bodies.update(id, pin)))
        .unwrap();
    let scene = Scene::parse(&saved(&mut whole)).unwrap();
    let opened = scene.build(Backend::default()).unwrap();
    assert!(bits(opened.bodies()) == bits(whole.bodies()));
    assert_eq!(opened.bodies().populations(), whole.bodies().populations());
    let fixed = opened.bodies().fixed().iter();
    let names: Vec<_> = fixed.map(|&index| opened.bodies().name(index)).collect();
    assert_eq!(names, ["Heavy 30 3", "Belt Z 2"]);
}

#[test]
fn a_name_that_a_body_shares_with_a_member_is_no_centre() {
    let belt = json!({ "kind": "belt", "count": 3, "a": 1, "mass": 1 });
    let ring = json!({ "kind": "ring", "count": 3, "a": 0.1, "around": "Belt 2" });
    let bodies = json!([{ "name": "Belt 2", "mass": 9 }]);
    let error = try_world(&json!({ "bodies": bodies, "populations": [belt, ring] }));
    let error = error.err().unwrap().to_string();
    assert!(
        error.starts_with("populations[1].around: more than one body"),
        "{error}"
    );
}

#[test]
fn a_world_whose_population_has_all_been_absorbed_saves_and_goes_on_to_the_bit() {
    let mut world = world(json!({
        "physics": { "G": 1 },
        "bodies": [{ "mass": 1, "radius": 0.9 }],
        "populations": [{ "kind": "belt", "count": 3, "a": 1, "e": 0.5, "mean_anomaly": [170, 190] },
                        { "kind": "ring", "count": 4, "a": [5, 6] }],
    }));
    world.advance_to(4.0).unwrap();
    assert_eq!(world.merges().len(), 3);
    let scene = Scene::parse(&saved(&mut world)).unwrap();
    let mut resumed = scene.build(Backend::default()).unwrap();
    for world in [&mut world, &mut resumed] {
        world.advance_to(9.0).unwrap();
        assert_eq!(world.bodies().name(4), "Ring 4");
    }
    assert!(bits(resumed.bodies()) == bits(world.bodies()));
}

#[test]
fn each_fault_of_a_population_is_named() {
    let belt = json!({ "kind": "belt", "count": 5, "a": 1 });
    for (population, fault) in [
        (
            with(plummer(9), json!({ "count": 1e12 })),
            "count: must be a whole number from 1 to 20000000",
        ),
        (
            with(plummer(9), json!({ "kind": "plumer" })),
            "did you mean \"plummer\"",
        ),
        (
            with(plummer(9), json!({ "scael": 1 })),
            "scael: unknown key; did you mean \"scale\"",
        ),
        (
            with(plummer(9), json!({ "e": 0.1 })),
            "e: a plummer has no such key",
        ),
        (with(plummer(9), json!({ "mass": 0 })), "mass: is needed"),
        (
            with(disc(9), json!({ "height": 0 })),
            "height: must be from",
        ),
        (disc(1), "count: must be at least"),
        (
            with(belt.clone(), json!({ "e": [0, 1] })),
            "e: must be from 0 to below 1",
        ),
        (
            with(belt.clone(), json!({ "a": ["1 kg", 2] })),
            "a[0]: \"1 kg\" is not a length",
        ),
        (
            with(belt, json!({ "around": "Sol" })),
            "around: no body is named \"Sol\"",
        ),
    ] {
        let scene =
            json!({ "bodies": [{ "name": "Sun", "mass": 1 }], "populations": [population] });
        let error = try_world(&scene).err().unwrap().to_string();
        assert!(
            error.starts_with("populations[0].") && error.contains(fault),
            "{error}"
        );
    }
}
