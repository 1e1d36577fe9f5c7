//! Forecasts, and plotted series.

use universe_engine::constants::{DAY, YEAR};
use universe_engine::{Body, DVec3};
use universe_sim::simulation::{Aim, Command, Element, Plot, Reference};
use universe_sim::spawn::Place;

use crate::{bits, body, id, start};

#[test]
fn a_throw_foresees_its_impact_and_changes_nothing() {
    let mut simulation =
        start(r#"{ "bodies": [{ "name": "Earth", "mass": "1 Mearth", "radius": "6371 km" }] }"#);
    let before = bits(simulation.world());
    let place = Place::At {
        position: DVec3::X * 1e8,
        velocity: DVec3::X * -7e4,
    };
    simulation
        .apply(Command::Forecast(Some(Aim::Throw(Body::default(), place))))
        .unwrap();
    let snapshot = simulation.snapshot();
    let hit = snapshot.forecast.as_ref().unwrap().impact.clone().unwrap();
    assert!(
        hit.name == "Earth" && (hit.time - 1335.460).abs() < 1e-3,
        "{hit:?}"
    );
    let path = snapshot.forecast_path(Reference::Body(hit.with));
    assert_eq!(path[0].position.x, 1e8);
    assert!((path[path.len() - 1].position.x - 6.371e6).abs() < 1.0);
    assert_eq!(bits(simulation.world()), before);

    simulation.apply(Command::Forecast(None)).unwrap();
    assert!(
        simulation
            .snapshot()
            .forecast_path(Reference::Inertial)
            .is_empty()
    );
}

#[test]
fn a_forecast_comes_true() {
    let mut simulation = start("inner");
    simulation.advance(9.0 * DAY).unwrap();
    simulation
        .apply(Command::Forecast(Some(Aim::Body(id(&simulation, "Mars")))))
        .unwrap();
    let path = simulation.snapshot().forecast_path(Reference::Inertial);
    assert!(path[path.len() - 1].time > 687.0 * DAY);
    for point in path {
        simulation
            .advance(point.time - simulation.time().seconds())
            .unwrap();
        assert!(body(&simulation, "Mars").position.distance(point.position) < 1e7);
    }
}

#[test]
fn apophis_s_closest_approach_is_found_even_after_it_has_passed() {
    let mut simulation = start("apophis");
    simulation.advance(30.0 * DAY).unwrap();
    let plot = Plot::Distance(id(&simulation, "Apophis"), id(&simulation, "Earth"));
    simulation.apply(Command::Plot(vec![plot])).unwrap();
    let snapshot = simulation.snapshot();
    let closest = snapshot.series[0].closest.unwrap();
    let day = snapshot
        .epoch
        .unwrap()
        .after(closest.time)
        .unwrap()
        .julian_day();
    assert!((closest.value - 38_011.5e3).abs() < 10e3, "{closest:?}");
    assert!((day - 2_462_240.407_092).abs() * DAY < 5.0, "{day}");

    let mut csv = Vec::new();
    snapshot.series[0].write_csv(&mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    assert!(csv.starts_with("time (s),\"distance of Apophis from Earth (m)\"\n0.0,"));
    assert!(csv.contains(&format!("\n{:?},{:?}\n", closest.time, closest.value)));

    simulation.apply(Command::Scrub(DAY.into())).unwrap();
    let series = &simulation.snapshot().series[0];
    assert!(series.closest.is_none() && series.points.last().unwrap().time <= DAY);
}

#[test]
fn a_series_is_bounded_and_the_same_at_any_frame_rate() {
    let [coarse, fine] = [1, 4096].map(|frames| {
        let mut simulation = start("two-body");
        let plot = Plot::Element(id(&simulation, "Earth"), Element::Eccentricity);
        simulation.apply(Command::Plot(vec![plot])).unwrap();
        (0..frames).for_each(|_| simulation.advance(50.0 * YEAR / f64::from(frames)).unwrap());
        simulation.snapshot().series[0].points.clone()
    });
    assert!((1024..2048).contains(&coarse.len()) && coarse.len() == fine.len());
    for (a, b) in coarse.iter().zip(fine.iter()) {
        assert!(a.time == b.time && (a.value - b.value).abs() < 1e-13);
        assert!((a.value - 0.016_711_23).abs() < 1e-8);
    }
}

/// From rest at 1, a body falls to x in (sqrt(x (1 - x)) + acos(sqrt(x))) / sqrt(2), for GM = 1.
#[test]
fn a_series_ends_when_its_body_lands_although_the_map_carries_that_on() {
    let mut simulation = start(
        r#"{ "physics": { "G": 1, "integrator": "wisdom-holman", "step": 0.01 },
        "bodies": [
            { "name": "Star", "mass": 1, "radius": 0.01 },
            { "name": "Drop", "position": [0, 0, 1] }
        ],
        "populations": [{ "kind": "belt", "count": 400, "a": [3, 6] }] }"#,
    );
    let plot = Plot::Distance(id(&simulation, "Drop"), id(&simulation, "Star"));
    simulation.apply(Command::Plot(vec![plot])).unwrap();
    simulation.advance(1.5).unwrap();
    let landing = (0.0099_f64.sqrt() + 0.1_f64.acos()) / 2_f64.sqrt();
    let last = *simulation.snapshot().series[0].points.last().unwrap();
    assert!((0.0..0.002).contains(&(landing - last.time)), "{last:?}");
}
