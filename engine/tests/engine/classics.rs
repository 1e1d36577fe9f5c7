//! Published problems, with default settings, each in three systems of units.

use std::f64::consts::TAU;

use universe_engine::orbit::Orbit;
use universe_engine::{Approach, Span, Watcher};

use crate::*;

/// The largest distance in phase space from its start of any body of one of Li and Liao's orbits.
fn return_error(units: Units, [vx, vy]: [f64; 2], time: f64) -> f64 {
    let start = [(-1.0, 1.0), (1.0, 1.0), (0.0, -2.0)]
        .map(|(x, k)| point(1.0, [x, 0.0, 0.0], [k * vx, k * vy, 0.0]));
    let mut world = units.world(start.clone());
    world.advance_to(time * units.time).unwrap();
    let errors = start.iter().enumerate().map(|(place, start)| {
        let (position, velocity) = units.state(&world, place);
        position
            .distance(start.position)
            .max(velocity.distance(start.velocity))
    });
    errors.max_by(f64::total_cmp).unwrap()
}

#[test]
fn the_figure_eight_returns() {
    for units in UNITS {
        assert_near(
            return_error(units, [0.347_116_888_1, 0.532_724_945_4], 6.325_913_982_9),
            0.0,
            1e-9,
        );
    }
}

#[test]
fn the_butterfly_returns_three_times_though_a_force_passes_through_zero() {
    for units in UNITS {
        assert_near(
            return_error(
                units,
                [0.306_893_420_5, 0.125_506_567_0],
                3.0 * 6.234_674_839_1,
            ),
            0.0,
            1e-8,
        );
    }
}

#[test]
fn the_pleiades_reach_the_test_sets_solution_on_every_back_end() {
    // x, y, vx and vy at t = 0 and at t = 3.
    #[rustfmt::skip]
    let stars = [
        ([3.0, 3.0, 0.0, 0.0], [0.3706139143970502, -3.943437585517392, 3.417003806314313, -3.74124496123401]),
        ([3.0, -3.0, 0.0, 0.0], [3.237284092057233, -3.27138097397255, 1.354584501625501, 0.377345968575063]),
        ([-1.0, 2.0, 0.0, 0.0], [-3.222559032418324, 5.225081843456543, -2.590065597810775, 0.9386858869551074]),
        ([-3.0, 0.0, 0.0, -1.25], [0.659709145577531, -2.59061243497747, 2.025053734714242, 0.3667922227200571]),
        ([2.0, 0.0, 0.0, 1.0], [0.3425581707156584, 1.198213693392275, -1.155815100160448, -0.347404635380849]),
        ([-2.0, -4.0, 1.75, 0.0], [1.562172101400631, -0.2429682344935824, -0.8072988170223021, 2.344915448180937]),
        ([2.0, 4.0, -1.5, 0.0], [-0.7003092922212495, 1.09144924042898, 0.595239635420871, -1.947020434263292]),
    ];
    for (units, backend) in UNITS
        .into_iter()
        .flat_map(|u| Backend::available().into_iter().map(move |b| (u, b)))
    {
        let start = (1..)
            .zip(stars)
            .map(|(mass, ([x, y, vx, vy], _))| point(f64::from(mass), [x, y, 0.0], [vx, vy, 0.0]));
        let posed = units.world(start);
        let mut world =
            World::new(posed.bodies().clone(), posed.physics().clone(), backend).unwrap();
        world.advance_to(3.0 * units.time).unwrap();
        for (place, (_, [x, y, vx, vy])) in stars.into_iter().enumerate() {
            let (position, velocity) = units.state(&world, place);
            assert_close(position, [x, y, 0.0], 1e-10);
            assert_close(velocity, [vx, vy, 0.0], 1e-10);
        }
    }
}

/// The distance and the time of the closest of all approaches.
pub struct Nearest(pub Approach, pub (f64, f64));

impl Nearest {
    pub fn of(world: &World, pair: [usize; 2]) -> Self {
        Self(
            Approach::new(pair.map(|index| world.bodies().ids()[index])),
            (f64::INFINITY, 0.0),
        )
    }
}

impl Watcher for Nearest {
    fn moved(&mut self, span: &Span<'_>) -> std::ops::ControlFlow<f64> {
        if let Some(closest) = self
            .0
            .within(span)
            .filter(|closest| closest.distance < self.1.0)
        {
            self.1 = (closest.distance, (span.start() + closest.seconds).seconds());
        }
        std::ops::ControlFlow::Continue(())
    }
}

#[test]
fn the_pythagorean_problem_ends_in_the_published_binary() {
    for units in UNITS {
        let start = [(3.0, 1.0, 3.0), (4.0, -2.0, -1.0), (5.0, 1.0, -1.0)];
        let mut world = units.world(start.map(|(mass, x, y)| point(mass, [x, y, 0.0], [0.0; 3])));
        let mut nearest = Nearest::of(&world, [1, 2]);
        world
            .advance((100.0 * units.time).into(), &mut nearest)
            .unwrap();
        assert_near(nearest.1.0 / units.length, 4.1382e-4, 1e-8);
        assert_near(nearest.1.1 / units.time, 15.829_920, 1e-6);
        let binary = Orbit::of(world.bodies(), 1).unwrap();
        assert_eq!(binary.around, [2]);
        assert_near(binary.semi_major_axis() / units.length, 0.5525, 0.002);
        assert_near(binary.elements().e, 0.9887, 0.0002);
        assert!(units.state(&world, 0).0.length() > 60.0);
        assert_balanced(&world, 2e-11);
    }
}

#[test]
fn a_nearly_radial_orbit_keeps_its_energy_for_a_thousand_turns() {
    let e: f64 = 0.9999;
    for units in UNITS {
        let comet = point(
            0.0,
            [1.0 + e, 0.0, 0.0],
            [0.0, ((1.0 - e) / (1.0 + e)).sqrt(), 0.0],
        );
        let mut world = units.world([point(1.0, [0.0; 3], [0.0; 3]), comet]);
        let errors = (1..=1_000).map(|turn| {
            world
                .advance_to(f64::from(turn) * TAU * units.time)
                .unwrap();
            let (r, v) = units.state(&world, 1);
            (2.0 / r.length() - v.length_squared() - 1.0).abs()
        });
        assert_near(errors.max_by(f64::total_cmp).unwrap(), 0.0, 5e-10);
    }
}

#[test]
fn the_steps_do_not_depend_on_the_frame() {
    let steps = |origin: DVec3, drift: DVec3| {
        let pair = [
            (1.0, DVec3::ZERO, DVec3::ZERO),
            (0.1, DVec3::X, DVec3::Y * 0.5),
        ];
        let mut world =
            UNITS[0].world(pair.map(|(m, x, v)| point(m, (x + origin).into(), (v + drift).into())));
        world.advance_to(30.0).unwrap();
        (world.steps(), relative(&world, 1, 0).1)
    };
    let (at_rest, moving) = (
        steps(DVec3::ZERO, DVec3::ZERO),
        steps(DVec3::splat(1e9), DVec3::Z * 64.0),
    );
    assert_eq!(at_rest.0, moving.0);
    assert_close(moving.1, at_rest.1, 1e-10);
}
