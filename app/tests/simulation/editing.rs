//! An edit changes what it names, and nothing else.

use universe_engine::Error;
use universe_engine::constants::{DAY, YEAR};
use universe_sim::simulation::{Edit, Motion, Patch, Simulation};

use crate::{body, id, orbit, start};

fn move_mars(simulation: &mut Simulation, motion: Motion) -> Result<(), Error> {
    let patch = Patch {
        motion: Some(motion),
        ..Patch::default()
    };
    simulation.apply(Edit::Update(id(simulation, "Mars"), patch))
}

#[test]
fn a_new_name_and_colour_leave_the_trajectory_the_same_to_the_bit() {
    let [plain, painted] = [None, Some("Terra")].map(|name| {
        let mut simulation = start("inner");
        simulation.advance(3.3 * DAY).unwrap();
        let patch = Patch {
            name: name.map(Into::into),
            color: name.map(|_| [1, 2, 3]),
            ..Patch::default()
        };
        simulation
            .apply(Edit::Update(id(&simulation, "Earth"), patch))
            .unwrap();
        simulation.advance(YEAR).unwrap();
        body(&simulation, name.unwrap_or("Earth"))
    });
    assert_eq!(
        (plain.position, plain.velocity),
        (painted.position, painted.velocity)
    );
    assert_eq!(plain.details.oblateness, painted.details.oblateness);
    assert_eq!(painted.details.color, Some([1, 2, 3]));
}

#[test]
fn one_component_changes_and_the_rest_stay_as_the_edit_finds_them() {
    let mut simulation = start("inner");
    simulation.advance(50.0 * DAY).unwrap();
    let mut expected = body(&simulation, "Mars");
    expected.velocity.z = 5.0;
    move_mars(&mut simulation, Motion::Velocity(2, 5.0)).unwrap();
    assert_eq!(body(&simulation, "Mars"), expected);
}

#[test]
fn a_new_eccentricity_keeps_the_period_and_an_impossible_one_is_refused() {
    let mut simulation = start("inner");
    move_mars(&mut simulation, Motion::TrueAnomaly(2.5)).unwrap();
    let before = orbit(&simulation, "Mars", "Sun");
    for e in [-0.1, 3.0] {
        assert!(move_mars(&mut simulation, Motion::Eccentricity(e)).is_err());
    }
    move_mars(&mut simulation, Motion::Eccentricity(0.3)).unwrap();
    let after = orbit(&simulation, "Mars", "Sun");
    assert!((after.elements().e - 0.3).abs() < 1e-12);
    assert!((after.elements().true_anomaly - 2.5).abs() < 1e-12);
    assert!((after.period().unwrap() / before.period().unwrap() - 1.0).abs() < 1e-12);
}
