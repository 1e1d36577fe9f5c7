//! The close passes and the contacts that the symplectic map hands to `gauss`.

use std::ops::ControlFlow;

use serde_json::{Value, json};
use universe_engine::constants::{AU, DAY, G, SUN_MASS, YEAR};
use universe_engine::orbit::Elements;
use universe_engine::{Backend, Body, DVec3, IntegratorKind, Oblateness, Scene, Span, Watcher};

use crate::planetary::{
    EARTH, JUPITER, belt, beside_gauss, misses, orbiting, passing, planets, worst,
};
use crate::wisdom_holman::map;
use crate::{assert_balanced, assert_close, assert_near, ball, bits, body, point, saved, world_of};

#[test]
fn a_pass_of_earth_changes_a_velocity_as_under_gauss() {
    for (physics, swarm, mass) in [
        (json!({}), 600, 0.0),
        (map("5 d"), 0, 0.0),
        (map("5 d"), 0, 1e22),
    ] {
        for speed in [4e3, 12e3, 40e3] {
            let mut bodies = planets();
            bodies.push(passing(&bodies, EARTH, mass, 1e8, speed, 30.0 * DAY));
            bodies.extend(belt(&bodies[0], swarm, 0.0));
            let [ours, exact] = beside_gauss(&bodies, physics.clone(), 90.0 * DAY);
            assert_eq!(ours.plan().integrator, IntegratorKind::WisdomHolman);
            // The deflection of a hyperbola, for a speed at pericentre far above escape.
            let change = 2.0 * G * bodies[EARTH].mass / (1e8 * speed);
            assert_close(
                body(&ours, 9).velocity,
                body(&exact, 9).velocity,
                1e-4 * change,
            );
        }
    }
}

#[test]
fn a_sungrazer_and_a_moon_are_left_to_gauss() {
    let mut bodies = planets();
    let grazing = Elements {
        q: 0.006 * AU,
        e: 0.9999,
        i: 2.5,
        true_anomaly: -3.0,
        ..Elements::default()
    };
    bodies.push(orbiting(&bodies[0], 0.0, grazing));
    bodies.push(orbiting(
        &bodies[EARTH],
        0.0,
        Elements {
            q: 3.8e8,
            ..Elements::default()
        },
    ));
    for mass in [0.0, 1e20] {
        bodies[9..].iter_mut().for_each(|body| body.mass = mass);
        let misses = misses(&beside_gauss(&bodies, map("5 d"), YEAR));
        assert_near(worst(&misses), 0.0, 1e-6 * AU);
    }
}

#[test]
fn an_impact_within_a_step_is_found_at_its_moment() {
    for (target, mass) in [(EARTH, 0.0), (EARTH, 1e15), (0, 0.0)] {
        let mut bodies = planets();
        let (distance, speed) = if target == 0 {
            (5e8, 7.2e5)
        } else {
            (5e6, 25e3)
        };
        bodies.push(passing(&bodies, target, mass, distance, speed, 32.4 * DAY));
        let [ours, exact] = beside_gauss(&bodies, map("5 d"), 60.0 * DAY);
        assert_eq!((ours.merges().len(), exact.merges().len()), (1, 1));
        assert_near(ours.merges()[0].time, exact.merges()[0].time, 1.0);
        assert_balanced(&ours, 1e-10);
    }
}

#[test]
fn a_body_that_falls_from_rest_hits_the_sun_at_the_time_of_free_fall() {
    for au in [0.3, 0.7, 0.75, 0.8, 0.9, 1.3, 4.0] {
        let sun = ball(SUN_MASS, 7e8, [0.0; 3], [0.0; 3]);
        let mut world = world_of(
            [sun, point(0.0, [au * AU, 0.0, 0.0], [0.0; 3])],
            map("48 d"),
        );
        world.advance_to(2.0 * YEAR).unwrap();
        let share: f64 = 7e8 / (au * AU);
        let unit = ((au * AU).powi(3) / (2.0 * G * SUN_MASS)).sqrt();
        let fall = unit * ((share * (1.0 - share)).sqrt() + share.sqrt().acos());
        assert_near(world.merges()[0].time, fall, 1e-3);
    }
}

/// From rest at r, a body falls to x r in sqrt(r^3 / 2 GM) (sqrt(x (1 - x)) + acos(sqrt(x))).
#[test]
fn a_rain_on_the_star_lands_on_time_with_few_fresh_starts_and_resumes_to_the_bit() {
    let height = |drop: usize| 1.0 + 0.01 * drop as f64;
    let rain = || {
        let drops = (0..100).map(|k| ball(0.0, 1e-6, [0.0, 0.0, height(k)], [0.0; 3]));
        let circling = (0..300).map(|k| {
            let r = 3.0 + 0.01 * f64::from(k);
            point(0.0, [r, 0.0, 0.0], [0.0, r.sqrt().recip(), 0.0])
        });
        let bodies = [ball(1.0, 0.01, [0.0; 3], [0.0; 3])]
            .into_iter()
            .chain(drops)
            .chain(circling);
        world_of(
            bodies,
            json!({ "G": 1, "integrator": "wisdom-holman", "step": 0.01 }),
        )
    };

    /// Notes each number of bodies that the integrator has.
    struct Counts(Vec<usize>);
    impl Watcher for Counts {
        fn moved(&mut self, span: &Span<'_>) -> ControlFlow<f64> {
            self.0.push(span.bodies().len());
            assert!(span.path(1).at(0.0).0.length() < 6.0);
            ControlFlow::Continue(())
        }
    }
    let (mut straight, mut stopped, mut counts) = (rain(), rain(), Counts(Vec::new()));
    straight.advance(4.0.into(), &mut counts).unwrap();
    counts.0.dedup();
    assert_eq!(counts.0.len(), 3);
    assert_eq!(
        (straight.merges().len(), straight.bodies().len()),
        (100, 301)
    );
    for (drop, merge) in straight.merges().iter().enumerate() {
        let (r, x) = (height(drop), (0.01 + 1e-6) / height(drop));
        let time = (0.5 * r.powi(3)).sqrt() * ((x * (1.0 - x)).sqrt() + x.sqrt().acos());
        assert!(
            (merge.time - time).abs() < 1e-10,
            "{drop}: {}",
            merge.time - time
        );
        assert!((merge.speed / (2.0 / r * (1.0 / x - 1.0)).sqrt() - 1.0).abs() < 1e-7);
    }

    let landings = straight.merges().iter().map(|merge| merge.time);
    for (landed, time) in landings.enumerate().step_by(7) {
        for (offset, count) in [(-1e-4, landed), (1e-9, landed + 1), (0.004, landed + 1)] {
            stopped.advance_to(time + offset).unwrap();
            let shown = bits(stopped.bodies());
            let file = Scene::parse(&saved(&mut stopped)).unwrap();
            stopped = file.build(Backend::default()).unwrap().fork();
            assert_eq!(bits(stopped.bodies()), shown);
            assert_eq!(
                (stopped.merges().len(), stopped.bodies().len()),
                (count, 401 - count)
            );
        }
    }
    // An edit of the file brings none of them back.
    let mut edited: Value = serde_json::from_slice(&saved(&mut stopped)).unwrap();
    edited["physics"]["collisions"] = json!("ignore");
    assert!(edited["bodies"].as_array().unwrap().len() > 302);
    assert_eq!(crate::world(edited).bodies().len(), 302);

    stopped.advance_to(4.0).unwrap();
    assert_eq!(bits(stopped.bodies()), bits(straight.bodies()));
}

#[test]
fn a_planets_sharp_pericentre_does_not_shake_the_swarm() {
    let sun = point(SUN_MASS, [0.0; 3], [0.0; 3]);
    for (mass, q, e) in [
        (2e27, 0.12, 0.8),
        (2e27, 0.03, 0.95),
        (6e24, 0.05, 0.95),
        (2e27, 0.5, 1.0),
    ] {
        let orbit = Elements {
            q: q * AU,
            e,
            i: 1.5,
            true_anomaly: -2.6,
            ..Elements::default()
        };
        let mut bodies = vec![sun.clone(), orbiting(&sun, mass, orbit)];
        bodies.extend(belt(&sun, 20, 0.0));
        for years in [3.0, -3.0] {
            let pair = beside_gauss(
                &bodies,
                json!({ "integrator": "wisdom-holman" }),
                years * YEAR,
            );
            assert_near(worst(&misses(&pair)), 0.0, 2e-6 * AU);
        }
    }
}

#[test]
fn orbits_that_are_too_fast_for_the_step_are_as_right_as_the_rest() {
    let all = planets();
    let mut bodies = vec![all[0].clone(), all[JUPITER].clone()];
    bodies[0].details.oblateness = Some(Oblateness {
        j2: 1e-3,
        radius: 7e8,
        pole: DVec3::Z,
    });
    bodies.extend(belt(&all[0], 10, 0.0));
    for (q, e) in [(0.04, 0.98), (0.19, 0.83), (0.6, 0.97), (0.5, 0.0)] {
        let orbit = Elements {
            q: q * AU,
            e,
            i: 0.9,
            true_anomaly: -2.0,
            ..Elements::default()
        };
        bodies.push(orbiting(&all[0], 0.0, orbit));
    }
    for step in ["3.5 d", "30 d", "170 d"] {
        let physics = json!({ "integrator": "wisdom-holman", "step": step, "relativity": true });
        assert_near(
            worst(&misses(&beside_gauss(&bodies, physics, 20.0 * YEAR))),
            0.0,
            3e-6 * AU,
        );
    }
}

#[test]
fn a_ball_that_rests_on_a_planet_is_held_and_the_least_step_stays_finite() {
    let mut bodies = planets();
    let (earth, up) = (
        bodies[EARTH].clone(),
        DVec3::Z * (bodies[EARTH].radius + 1.0),
    );
    bodies.push(ball(
        0.0,
        1.0,
        (earth.position + up).into(),
        earth.velocity.into(),
    ));
    let mut world = world_of(
        bodies.clone(),
        json!({ "integrator": "wisdom-holman", "collisions": "elastic" }),
    );
    world.advance_to(DAY).unwrap();
    assert!(world.steps() < 1000, "{}", world.steps());

    let mut world = world_of(bodies.clone(), map("1e-200 s"));
    world.advance_to(1e-199).unwrap();
    assert_close(
        body(&world, JUPITER).position,
        bodies[JUPITER].position,
        1e-3,
    );
}

/// The Sun, Jupiter and asteroids of the mass of Ceres, two of which pass within 10,000 km.
fn heavy_belt(count: usize) -> Vec<Body> {
    let all = planets();
    let mut bodies = vec![all[0].clone(), all[JUPITER].clone()];
    bodies.extend(belt(&all[0], count, 1e21));
    bodies.push(passing(&bodies, 7, 1e21, 1e7, 300.0, 200.0 * DAY));
    bodies.push(passing(&bodies, 1, 1e21, 3e9, 12e3, 400.0 * DAY));
    bodies.push(passing(&bodies, 9, 0.0, 1e7, 500.0, 300.0 * DAY));
    bodies
}

/// Twenty more pairs pass each other slowly at much the same time, and one pair merges.
fn busy_belt() -> Vec<Body> {
    let mut bodies = heavy_belt(60);
    for k in 0..20 {
        let (mass, day) = (if k % 5 == 0 { 0.0 } else { 1e21 }, 190.0 + 3.0 * k as f64);
        bodies.push(passing(&bodies, 20 + k, mass, 1e7, 300.0, day * DAY));
    }
    bodies[45].radius = 5e5;
    bodies.push(passing(&bodies, 45, 1e21, 1e5, 2e3, 230.0 * DAY));
    bodies
}

#[test]
fn many_passes_at_once_go_in_bands_and_still_follow_gauss() {
    for solver in ["direct", "direct-f32"] {
        let physics = json!({ "integrator": "wisdom-holman", "solver": solver });
        let pair = beside_gauss(&busy_belt(), physics, 3.0 * YEAR);
        assert_near(pair[0].merges()[0].time, pair[1].merges()[0].time, 60.0);
        assert_near(worst(&misses(&pair)), 0.0, 3e-5 * AU);
        assert_balanced(&pair[0], 1e-8);
    }
}

#[test]
fn a_planet_too_light_to_stand_out_still_swings_the_star_for_a_far_belt() {
    let sun = ball(SUN_MASS, 7e8, [0.0; 3], [0.0; 3]);
    for (q, e) in [(AU, 0.0), (0.1 * AU, 0.995)] {
        let mut bodies = belt(&sun, 60, 2e24);
        bodies.extend(belt(&sun, 500, 0.0));
        for member in &mut bodies {
            (member.position, member.velocity) = (member.position * 16.0, member.velocity / 4.0);
        }
        let inner = Elements {
            q,
            e,
            true_anomaly: -3.0,
            ..Elements::default()
        };
        bodies.extend([orbiting(&sun, 6e24, inner), sun.clone()]);
        let pair = beside_gauss(&bodies, json!({}), 50.0 * YEAR);
        assert_eq!(pair[0].plan().integrator, IntegratorKind::WisdomHolman);
        let mut misses = misses(&pair);
        misses.sort_by(f64::total_cmp);
        assert_near(misses[misses.len() / 2], 0.0, 1e-5 * AU);
    }
}

#[test]
fn asteroids_that_attract_each_other_follow_gauss_through_their_passes() {
    for solver in ["direct", "direct-f32", "tree"] {
        let physics = json!({ "integrator": "wisdom-holman", "solver": solver });
        let pair = beside_gauss(&heavy_belt(60), physics, 3.0 * YEAR);
        // A missed pass would change a speed by 40 m/s, and a place by 0.02 au.
        assert_near(worst(&misses(&pair)), 0.0, 2e-5 * AU);
        assert_balanced(&pair[0], 1e-8);
    }
}

#[test]
fn saving_pausing_and_forking_in_the_middle_of_a_pass_change_no_bit() {
    let mut near_earth = planets();
    near_earth.push(passing(&near_earth, EARTH, 0.0, 1e8, 9e3, 200.0 * DAY));
    near_earth.extend(belt(&near_earth[0], 30, 0.0));
    for bodies in [planets(), near_earth, heavy_belt(40), busy_belt()] {
        let physics = json!({ "integrator": "wisdom-holman" });
        let [mut straight, mut stopped] =
            [(); 2].map(|()| world_of(bodies.clone(), physics.clone()));
        straight.advance_to(450.0 * DAY).unwrap();
        for day in [1.0, 100.3, 190.0, 199.9, 200.01, 210.0, 300.0, 400.2] {
            stopped.advance_to(day * DAY).unwrap();
            let file = saved(&mut stopped);
            let loaded = Scene::parse(&file)
                .unwrap()
                .build(Backend::default())
                .unwrap();
            assert_eq!(bits(loaded.bodies()), bits(stopped.bodies()));
            stopped = loaded.fork();
        }
        stopped.advance_to(450.0 * DAY).unwrap();
        assert_eq!(bits(stopped.bodies()), bits(straight.bodies()));
    }
}
