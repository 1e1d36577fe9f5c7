//! The solvers against a plain loop and against closed forms.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use universe_engine::gravity::Field;
use universe_engine::quantity::Length;
use universe_engine::{Column, Interrupt, Softening, SolverKind, Vectors};

use crate::*;

/// GM and position of each body, those with a GM first.
pub type Cloud = Vec<(f64, DVec3)>;

pub fn cloud(sources: usize, massless: usize, scale: f64, centre: f64) -> Cloud {
    let mut random = ChaCha8Rng::seed_from_u64(sources as u64);
    let mut body = |index| {
        let gm = if index < sources {
            random.random_range(0.1..1.0) * scale
        } else {
            0.0
        };
        (gm, DVec3::from_array(random.random()) * scale + centre)
    };
    (0..sources + massless).map(&mut body).collect()
}

pub fn with_field<R>(
    cloud: &Cloud,
    softening: Softening,
    backend: Backend,
    work: impl FnOnce(&Field) -> R,
) -> R {
    let (mut position, mut gm) = (Vectors::zeros(cloud.len()), Column::zeros(cloud.len()));
    for (index, body) in cloud.iter().enumerate() {
        gm[index] = body.0;
        position.set(index, body.1);
    }
    let sources = cloud.iter().filter(|body| body.0 > 0.0).count();
    let interrupt = &Interrupt::default();
    work(&Field {
        count: cloud.len(),
        sources,
        position: &position,
        gm: &gm,
        softening,
        backend,
        interrupt,
    })
}

pub fn solve(
    kind: SolverKind,
    cloud: &Cloud,
    softening: Softening,
    backend: Backend,
) -> Vec<DVec3> {
    let mut acceleration = Vectors::zeros(cloud.len());
    with_field(cloud, softening, backend, |field| {
        kind.build().accelerate(field, &mut acceleration)
    })
    .unwrap();
    (0..cloud.len())
        .map(|index| acceleration.get(index))
        .collect()
}

/// Each body's acceleration, and the sum of the magnitudes of its terms.
fn plain_loop(cloud: &Cloud, softening: Softening) -> Vec<(DVec3, f64)> {
    let pull_on = |(i, &(_, here)): (usize, &(f64, DVec3))| {
        let others = cloud
            .iter()
            .enumerate()
            .filter(|&(j, other)| j != i && other.0 > 0.0);
        others.fold((DVec3::ZERO, 0.0), |(sum, size), (_, &(gm, there))| {
            let r = here.distance(there);
            let r = match softening {
                Softening::None => r,
                Softening::Plummer(Length(length)) => r.hypot(length),
                Softening::MinDistance(Length(length)) => r.max(length),
            };
            let pull = gm * (there - here) / r.powi(3);
            (sum + pull, size + pull.length())
        })
    };
    cloud.iter().enumerate().map(pull_on).collect()
}

const LAWS: [Softening; 3] = [
    Softening::None,
    Softening::Plummer(Length(0.1)),
    Softening::MinDistance(Length(0.3)),
];

#[test]
fn every_back_end_matches_a_plain_loop_at_counts_that_leave_a_remainder() {
    let counts = (0..=35).map(|sources| (sources, sources % 3 * 7)).chain([
        (0, 5),
        (131, 0),
        (531, 29),
        (1, 300),
    ]);
    for (sources, massless) in counts {
        let cloud = cloud(sources, massless, 1.0, 0.0);
        for softening in LAWS {
            let expected = plain_loop(&cloud, softening);
            for backend in Backend::available() {
                for (kind, tolerance) in
                    [(SolverKind::Direct, 3e-15), (SolverKind::DirectF32, 2e-5)]
                {
                    for (found, (exact, size)) in solve(kind, &cloud, softening, backend)
                        .iter()
                        .zip(&expected)
                    {
                        let error = found.distance(*exact);
                        assert!(
                            error <= tolerance * size,
                            "{kind}, {backend}, {sources}+{massless}: {error:e}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn a_far_body_leaves_the_other_pulls_right_or_else_not_finite() {
    for (distance, in_range) in [(9e49, true), (1e90, false), (1e120, false)] {
        let mut cloud = cloud(200, 0, 1e20, 0.0);
        cloud[150].1.x = distance;
        let expected = plain_loop(&cloud, Softening::None);
        for backend in Backend::available() {
            let found = solve(SolverKind::Direct, &cloud, Softening::None, backend);
            for (body, (found, (exact, size))) in found.iter().zip(&expected).enumerate() {
                let right = found.distance(*exact) <= 3e-15 * size;
                let excused = !in_range && (body == 150 || !found.is_finite());
                assert!(right || excused, "{backend}, {distance:e}: body {body}");
            }
        }
    }
}

#[test]
fn single_precision_is_within_1e_5_rms_at_any_scale_and_far_from_the_origin() {
    for (scale, centre) in [(1e-3, 0.0), (1e13, 0.0), (1e21, 0.0), (1e7, 1e13)] {
        let cloud = cloud(1_000, 0, scale, centre);
        let expected = plain_loop(&cloud, Softening::None);
        for backend in Backend::available() {
            let found = solve(SolverKind::DirectF32, &cloud, Softening::None, backend);
            let squares = found
                .iter()
                .zip(&expected)
                .map(|(a, (b, _))| a.distance_squared(*b) / b.length_squared());
            assert_near((squares.sum::<f64>() / 1e3).sqrt(), 0.0, 1e-5);
        }
    }
}

#[test]
fn the_pull_falls_with_the_square_of_distance() {
    for backend in Backend::available() {
        for r in [1e-9, 1.0, 2.0, 3.0, 1e20] {
            let cloud = vec![(5.0, DVec3::ZERO), (0.0, DVec3::new(0.0, r, 0.0))];
            let found = solve(SolverKind::Direct, &cloud, Softening::None, backend);
            assert_close(found[1] * r * r, [0.0, -5.0, 0.0], 4e-15);
            assert_eq!(found[0], DVec3::ZERO, "a massless body pulls nothing");
        }
    }
}

#[test]
fn the_forces_cancel() {
    for backend in Backend::available() {
        for count in [2, 7, 50, 700] {
            let cloud = cloud(count, 0, 1e11, 0.0);
            let found = solve(SolverKind::Direct, &cloud, Softening::None, backend);
            let forces = || cloud.iter().zip(&found).map(|(body, a)| body.0 * *a);
            assert_near(
                forces().sum::<DVec3>().length() / forces().map(DVec3::length).sum::<f64>(),
                0.0,
                1e-14,
            );
        }
    }
}

#[test]
fn softened_laws_have_their_closed_forms_and_are_finite_at_zero_separation() {
    let (plummer, min) = (
        Softening::Plummer(Length(4.0)),
        Softening::MinDistance(Length(4.0)),
    );
    // Law, distance, pull and depth of the potential, for a GM of 1.
    let cases = [
        (plummer, 3.0, 3.0 / 125.0, 0.2),
        (plummer, 0.0, 0.0, 0.25),
        (min, 5.0, 0.04, 0.2),
        (min, 2.0, 2.0 / 64.0, 44.0 / 128.0),
        (min, 0.0, 0.0, 0.375),
    ];
    for backend in Backend::available() {
        for (law, r, pull, depth) in cases {
            let cloud = vec![(1.0, DVec3::ZERO), (1.0, DVec3::X * r)];
            assert_close(
                solve(SolverKind::Direct, &cloud, law, backend)[0],
                [pull, 0.0, 0.0],
                3e-17,
            );
            let energy = with_field(&cloud, law, backend, |f| {
                SolverKind::Direct.build().potential_energy(f, &[1.0; 2])
            });
            assert_near(energy, -depth, 1e-16);
        }
    }
}

#[test]
fn a_hundred_coincident_bodies_and_a_far_one_are_finite_when_softened() {
    let mut cloud = vec![(1e10, DVec3::splat(3.0)); 100];
    cloud.push((1e10, DVec3::X * 1e20));
    for length in [1e-3, 1.0, 1e9] {
        let law = Softening::Plummer(Length(length));
        for &kind in SolverKind::ALL {
            for (found, (exact, _)) in solve(kind, &cloud, law, Backend::default())
                .iter()
                .zip(plain_loop(&cloud, law))
            {
                assert!(
                    found.distance(exact) <= 1e-5 * exact.length(),
                    "{kind}: {found} for {exact}"
                );
            }
        }
    }
}

#[test]
fn coincident_unsoftened_points_are_refused_by_name_unless_both_are_massless() {
    let scene = |mass: f64| {
        json!({ "bodies": [
            { "name": "far", "mass": 1, "position": [1e20, 0, 0] },
            { "name": "Castor", "mass": mass },
            { "name": "Pollux", "mass": mass, "position": [-0.0, 0, 0] },
        ]})
    };
    let error = try_world(&scene(1.0)).err().unwrap().to_string();
    assert!(error.contains("Castor and Pollux"), "{error}");
    world(scene(0.0)).advance_to(1.0).unwrap();
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    for (sources, massless) in [(2_500, 0), (700, 3_001), (9, 60_000)] {
        let cloud = cloud(sources, massless, 1.0, 0.0);
        for kind in [SolverKind::Direct, SolverKind::DirectF32] {
            let [one, two, five] = [1, 2, 5].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new()
                    .num_threads(threads)
                    .build()
                    .unwrap();
                pool.install(|| solve(kind, &cloud, Softening::None, Backend::default()))
            });
            assert!(one == two && one == five, "{kind}, {sources}+{massless}");
        }
    }
}
