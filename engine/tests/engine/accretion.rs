//! Merges of bodies with mass in a large swarm, which the symplectic map meets as it goes.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use universe_engine::constants::{AU, DAY, G, SUN_MASS};
use universe_engine::orbit::Elements;
use universe_engine::{Backend, Body, Scene};

use crate::planetary::{belt, beside_gauss, misses, orbiting, worst};
use crate::wisdom_holman::map;
use crate::{assert_near, ball, bits, body, saved, world_of};

/// Three hundred swollen planetesimals and two embryos in a narrow ring, with dust among them.
fn accreting(anchored: bool) -> Vec<Body> {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let sun = Body {
        fixed: anchored,
        ..ball(SUN_MASS, 7e8, [0.0; 3], [0.0; 3])
    };
    let member = |k: usize| {
        let (mass, radius) = match k {
            0..2 => (1e23, 4e9),
            2..300 => (1e20 * random.random_range(1.0..2.0), 1e9),
            _ => (0.0, 0.0),
        };
        let [node, peri, true_anomaly] = [(); 3].map(|()| random.random_range(0.0..TAU));
        let [q, e, i] = [0.95..1.05, 0.0..0.05, 0.0..0.01].map(|span| random.random_range(span));
        let orbit = Elements {
            q: q * AU,
            e,
            i,
            node,
            peri,
            true_anomaly,
        };
        Body {
            radius,
            ..orbiting(&sun, mass, orbit)
        }
    };
    let mut bodies = Vec::from_iter((0..400).map(member));
    bodies.extend([ball(1e20, 1e5, [0.0, 0.0, AU], [0.0; 3]), sun]);
    bodies
}

#[test]
fn planetesimals_accrete_as_under_gauss_with_no_fresh_start() {
    for anchored in [false, true] {
        let pair = beside_gauss(&accreting(anchored), map("5 d"), 100.0 * DAY);
        let [ours, exact] = [0, 1].map(|k| pair[k].merges());
        assert!(
            exact.len() > 30 && ours.len() == exact.len(),
            "{}",
            exact.len()
        );
        let mut late = 0.0_f64;
        for (ours, exact) in ours.iter().zip(exact) {
            assert_eq!(
                (&ours.survivor, &ours.absorbed),
                (&exact.survivor, &exact.absorbed)
            );
            assert!(ours.site.unwrap().0.distance(exact.site.unwrap().0) < 1e-3);
            late = late.max((ours.time - exact.time).abs());
        }
        assert_near(late, 0.0, 30.0);
        assert_near(worst(&misses(&pair)), 0.0, 1e-6 * AU);
        let [a, b] = [0, 1].map(|k| pair[k].balance().booked);
        assert_near(a.collisions.energy / b.collisions.energy, 1.0, 1e-5);
        assert_near(a.binding.energy / b.binding.energy, 1.0, 1e-4);
        let drift = pair[0].balance().drift;
        assert_near(drift.energy.abs() + drift.angular_momentum, 0.0, 3e-9);
    }
}

#[test]
fn looking_saving_and_interrupting_change_no_bit_of_accretion() {
    let [mut straight, mut stopped] = [(); 2].map(|()| world_of(accreting(true), map("5 d")));
    straight.advance_to(42.0 * DAY).unwrap();
    let merges = straight.merges().iter().map(|merge| merge.time);
    let mut times = Vec::from_iter(merges.chain((1..40).map(|day| f64::from(day) * DAY)));
    times.sort_by(f64::total_cmp);
    for time in times {
        stopped.advance_to(time).unwrap();
        stopped.interrupt().raise();
        stopped.advance_to(time + 1.0).ok();
        let shown = bits(stopped.bodies());
        let file = Scene::parse(&saved(&mut stopped)).unwrap();
        stopped = file.build(Backend::default()).unwrap().fork();
        assert!(bits(stopped.bodies()) == shown, "{time}");
    }
    stopped.advance_to(42.0 * DAY).unwrap();
    assert!(bits(stopped.bodies()) == bits(straight.bodies()));
    assert_eq!(stopped.balance(), straight.balance());
}

#[test]
fn a_giant_that_falls_into_the_star_does_not_jolt_the_swarm() {
    for mass in [0.0, 1e18] {
        let sun = ball(SUN_MASS, 7e8, [0.0; 3], [0.0; 3]);
        let mut bodies = belt(&sun, 300, mass);
        bodies.extend([sun, ball(2e27, 7e7, [0.0, 0.0, AU], [0.0; 3])]);
        let pair = beside_gauss(&bodies, map("5 d"), 100.0 * DAY);
        assert_eq!(pair[0].merges().len(), 1);
        assert_near(worst(&misses(&pair)), 0.0, 1e-6 * AU);
    }
}

#[test]
fn two_that_merge_hit_what_lies_on_their_new_path_in_the_same_step() {
    let sun = ball(SUN_MASS, 7e8, [0.0; 3], [0.0; 3]);
    let speed = (G * SUN_MASS / AU).sqrt();
    // After a day the first two meet head on, and drift into the third, which neither would come near.
    let meeting = vec![
        sun.clone(),
        ball(0.0, 1e7, [AU, 0.0, 0.0], [2e3, speed, 8e3]),
        ball(0.0, 1e7, [AU, 1e6, 0.0], [2e3, speed, -8e3]),
        ball(
            0.0,
            1e7,
            [AU + 2e3 * 2.0 * DAY, 0.0, 0.0],
            [0.0, speed, 0.0],
        ),
    ];
    let mut earlier = world_of(meeting, json!({}));
    earlier.advance_to(-DAY).unwrap();
    for third in [0.0, 5e17] {
        let mut bodies = belt(&sun, 300, 1e18);
        let with_mass = |(place, mass)| Body {
            mass,
            ..body(&earlier, place)
        };
        bodies.extend([(0, SUN_MASS), (1, 1.1e18), (2, 1.1e18), (3, third)].map(with_mass));
        let pair = beside_gauss(&bodies, map("5 d"), 10.0 * DAY);
        assert_eq!([0, 1].map(|k| pair[k].merges().len()), [2, 2]);
        assert_near(worst(&misses(&pair)), 0.0, 1e-8 * AU);
    }
}
