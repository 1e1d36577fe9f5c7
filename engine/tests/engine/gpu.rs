//! What a world does with a device that it is handed: when it takes it, and when that fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use universe_engine::gravity::DeviceKind::{self, Discrete, Integrated, Software};
use universe_engine::gravity::{Device, Field};
use universe_engine::{Gpu, Interrupt, Softening, SolverKind, Vectors};

use crate::*;

/// Sums in a plain loop, and fails after so many sums.
struct Plain {
    kind: DeviceKind,
    sums: Arc<AtomicUsize>,
    lasts: usize,
}

impl Device for Plain {
    fn kind(&self) -> Result<DeviceKind, String> {
        Ok(self.kind)
    }

    fn sum(&self, field: &Field<'_, f32>, acceleration: &mut Vectors<f32>) -> Result<(), Error> {
        field.interrupt.check()?;
        if self.sums.fetch_add(1, Relaxed) >= self.lasts {
            acceleration.axes_mut()[0].fill(1e9);
            return Err(Error::Breakdown("it was unplugged".into()));
        }
        let softening2 = match field.softening {
            Softening::Plummer(length) => length.0.powi(2),
            _ => 0.0,
        };
        let at = |body: usize| DVec3::from(field.position.axes().map(|axis| axis[body].into()));
        for body in 0..field.count {
            let pulls = (0..field.sources)
                .filter(|&other| other != body)
                .map(|other| {
                    let d = at(other) - at(body);
                    let s2 = d.length_squared() + softening2;
                    d * (f64::from(field.gm[other]) / (s2 * s2.sqrt()))
                });
            let sum = pulls.sum::<DVec3>().to_array();
            for (axis, sum) in acceleration.axes_mut().into_iter().zip(sum) {
                axis[body] = sum as f32;
            }
        }
        Ok(())
    }
}

/// A device, and how many sums it has been asked for.
fn device(kind: DeviceKind, lasts: usize) -> (Gpu, impl Fn() -> usize) {
    let sums = Arc::<AtomicUsize>::default();
    let plain = Plain {
        kind,
        sums: sums.clone(),
        lasts,
    };
    (Gpu::new(plain), move || sums.load(Relaxed))
}

fn open(file: &[u8], gpu: &Gpu) -> World {
    let scene = Scene::parse(file).unwrap();
    scene
        .build_unless(&Interrupt::default(), Backend::default(), gpu)
        .unwrap()
}

/// Two masses on a circle with a period of 2 pi, and two balls that merge far away at time 1.
const PAIR: &[u8] = br#"{
    "physics": { "G": 1, "solver": "gpu", "integrator": "rk4", "step": 0.01 },
    "bodies": [
        { "mass": 4, "position": [1, 0, 0], "velocity": [0, 1, 0] },
        { "mass": 4, "position": [-1, 0, 0], "velocity": [0, -1, 0] },
        { "mass": 1e-9, "radius": 1, "position": [2, 0, 100], "velocity": [-1, 0, 0] },
        { "mass": 1e-9, "radius": 1, "position": [-2, 0, 100], "velocity": [1, 0, 0] }
    ]
}"#;

fn cluster(count: usize, mut physics: Value, bodies: Value) -> Vec<u8> {
    physics["G"] = 1.into();
    let populations = json!([{ "kind": "plummer", "count": count, "mass": 1, "scale": 1 }]);
    json!({ "physics": physics, "bodies": bodies, "populations": populations })
        .to_string()
        .into()
}

#[test]
fn the_device_outlives_forks_merges_edits_and_saving() {
    let (gpu, sums) = device(Software, usize::MAX);
    let mut world = open(PAIR, &gpu);
    world.advance_to(0.505).unwrap();
    let (mut fork, mut resumed) = (world.fork(), open(&saved(&mut world), &gpu));
    for world in [&mut world, &mut fork, &mut resumed] {
        world.advance_to(2.0).unwrap();
        assert_eq!(world.bodies().len(), 3);
        world
            .edit(|bodies| bodies.add(point(0.0, [0.0, 50.0, 0.0], [0.0; 3])))
            .unwrap();
        let before = (sums(), world.steps());
        world.advance_to(3.0).unwrap();
        assert_eq!(
            sums() - before.0,
            1 + 4 * (world.steps() - before.1) as usize
        );
        assert_close(
            body(world, 0).position,
            [3_f64.cos(), 3_f64.sin(), 0.0],
            2e-6,
        );
        assert_eq!(
            (world.plan().solver, world.notices()),
            (SolverKind::Gpu, vec![])
        );
    }
    assert!(
        [fork, resumed]
            .iter()
            .all(|other| bits(other.bodies()) == bits(world.bodies()))
    );
}

#[test]
fn a_device_that_fails_within_a_step_costs_no_work_and_the_world_says_so() {
    let (gpu, sums) = device(Discrete, 203);
    let mut world = open(PAIR, &gpu);
    world.interrupt().raise();
    assert_eq!(world.advance_to(3.0), Err(Error::Interrupted));
    assert_eq!(
        world.plan().solver,
        SolverKind::Gpu,
        "an interrupt is no failure"
    );
    world.interrupt().clear();

    let mut checkpoint = world.fork();
    for world in [&mut world, &mut checkpoint] {
        world.advance_to(3.0).unwrap();
        assert_close(
            body(world, 0).position,
            [3_f64.cos(), 3_f64.sin(), 0.0],
            2e-6,
        );
        assert_eq!((world.plan().solver, sums()), (SolverKind::DirectF32, 204));
        let notice = world.notices().concat();
        assert!(
            notice.contains("direct-f32") && notice.contains("unplugged"),
            "{notice}"
        );
    }
}

#[test]
fn auto_takes_only_a_real_gpu_for_a_collisionless_scene_of_a_size_that_suits_it() {
    let binary = json!([{ "mass": 1e-3 }, { "mass": 1e-3, "position": [1e-3, 0, 0] }]);
    let (none, far) = (json!([]), json!([{ "position": [1e7, 0, 0] }]));
    for (kind, count, physics, bodies, solver) in [
        (Discrete, 20_000, json!({}), &none, "gpu"),
        (Discrete, 3_000, json!({}), &none, "direct-f32"),
        (Discrete, 40_000, json!({}), &none, "tree"),
        (Integrated, 10_000, json!({}), &none, "gpu"),
        (Integrated, 20_000, json!({}), &none, "tree"),
        (Software, 10_000, json!({}), &none, "tree"),
        (Discrete, 10_000, json!({}), &binary, "tree"),
        (Discrete, 10_000, json!({}), &far, "tree"),
        (
            Discrete,
            10_000,
            json!({ "relativity": true }),
            &none,
            "tree",
        ),
        (
            Discrete,
            10_000,
            json!({ "integrator": "gauss" }),
            &none,
            "direct",
        ),
        (Discrete, 10_000, json!({ "solver": "tree" }), &none, "tree"),
    ] {
        let world = open(&cluster(count, physics, bodies.clone()), &device(kind, 0).0);
        let reasons = world.plan().explain(world.physics()).concat();
        assert_eq!(
            world.plan().solver.name(),
            solver,
            "{kind:?}, {count}: {reasons}"
        );
        assert_eq!(reasons.contains("gpu, because"), solver == "gpu");
    }
}

#[test]
fn autos_choice_is_saved_and_opens_where_there_is_no_gpu() {
    let (gpu, _) = device(Discrete, usize::MAX);
    let mut world = open(&cluster(6_000, json!({}), json!([])), &gpu);
    world.single_step(1.0, &mut ()).unwrap();
    let (file, energy) = (saved(&mut world), world.balance().current.energy);
    assert_eq!(open(&file, &gpu).plan().solver, SolverKind::Gpu);

    let (software, sums) = device(Software, usize::MAX);
    for other in [Gpu::default(), software] {
        let mut world = open(&file, &other);
        assert_eq!(world.balance().current.energy, energy);
        world.single_step(1.0, &mut ()).unwrap();
        assert_eq!(
            (world.plan().solver, world.steps(), sums()),
            (SolverKind::DirectF32, 2, 0)
        );
        assert!(world.notices().concat().contains("in place of the GPU"));
    }

    // A run that began without one stays as it was.
    let mut world = open(&cluster(6_000, json!({}), json!([])), &Gpu::default());
    assert_near(energy / world.balance().current.energy, 1.0, 2e-4);
    assert_eq!(
        open(&saved(&mut world), &gpu).plan().solver,
        SolverKind::DirectF32
    );
}

#[test]
fn gauss_is_refused_with_the_gpu() {
    let scene = json!({ "physics": { "integrator": "gauss", "solver": "gpu" }, "bodies": [] });
    let error = try_world(&scene).err().unwrap().to_string();
    assert!(error.contains("single-precision"), "{error}");
}
