//! Which body a click takes.

use super::*;

const MIDDLE: Vec2 = Vec2::new(640.0, 360.0);

/// The camera is at y = -100 and looks along y, from where one unit at the origin is 8.7 pixels.
fn lineup(bodies: &str) -> (World, View) {
    parsed(&format!(
        r#"{{ "physics": {{ "G": 0, "collisions": "ignore" }}, "bodies": [{bodies}], "view": {{
            "focus": "origin", "distance": 100, "pitch": 0, "yaw": 0, "sizes": {{ "true_scale": true }} }} }}"#
    ))
}

fn click(world: &World, view: &mut View, pixel: Vec2) -> String {
    let bodies = world.bodies();
    view.selection = view.pick(bodies, lens(view).pointer(pixel));
    let index = view.selection.and_then(|id| bodies.index_of(id));
    index.map_or("nothing".into(), |index| bodies.name(index).into())
}

#[test]
fn a_click_takes_the_body_under_the_ray_and_none_behind_the_eye() {
    let (world, mut view) = lineup(
        r#"{ "name": "Right", "radius": 2, "position": [20, 0, 0] },
           { "name": "Above", "radius": 2, "position": [0, 0, 20] },
           { "name": "Behind", "radius": 9, "position": [0, -150, 0] }"#,
    );
    let offset = 20.0 * 3.6 / std::f32::consts::FRAC_PI_8.tan();
    assert_eq!(click(&world, &mut view, MIDDLE + offset * Vec2::X), "Right");
    assert_eq!(click(&world, &mut view, MIDDLE - offset * Vec2::Y), "Above");
    for pixel in [MIDDLE, Vec2::NAN, Vec2::INFINITY] {
        assert_eq!(click(&world, &mut view, pixel), "nothing");
    }
}

#[test]
fn the_nearer_wins_and_repeated_clicks_reach_the_hidden_and_the_enclosed() {
    let (world, mut view) = lineup(
        r#"{ "name": "Core", "mass": 1, "radius": 1, "position": [0, -2, 0] },
           { "name": "Far", "mass": 9, "radius": 9, "position": [0, 40, 0] },
           { "name": "Near", "mass": 5, "radius": 5 }"#,
    );
    for name in ["Near", "Far", "Core", "Near"] {
        assert_eq!(click(&world, &mut view, MIDDLE), name);
    }
}

#[test]
fn a_click_goes_by_the_drawn_radius_and_a_dot_is_a_few_pixels_wide() {
    let (world, mut view) = lineup(r#"{ "name": "Dot", "radius": 1e-6 }"#);
    let at = |view: &mut View, pixels: f32| click(&world, view, MIDDLE + pixels * Vec2::X);
    assert_eq!(
        [at(&mut view, 8.0), at(&mut view, 12.0)],
        ["Dot", "nothing"]
    );
    (view.look.sizes.true_scale, view.look.sizes.drawn) = (false, 5.0);
    assert_eq!(
        [at(&mut view, 43.0), at(&mut view, 55.0)],
        ["Dot", "nothing"]
    );
}

#[test]
fn bodies_ten_metres_apart_are_told_apart_at_1e13_m() {
    let (world, mut view) = parsed(
        r#"{ "physics": { "G": 0 }, "view": { "focus": "A", "distance": 100, "pitch": 0, "yaw": 0 },
             "bodies": [{ "name": "A", "radius": 1, "position": [1e13, 1e13, 0] },
                        { "name": "B", "radius": 1, "position": [10000000000010, 1e13, 0] }] }"#,
    );
    for (pixels, name) in [(0.0, "A"), (43.0, "nothing"), (87.0, "B")] {
        assert_eq!(click(&world, &mut view, MIDDLE + pixels * Vec2::X), name);
    }
}

#[test]
fn from_afar_earth_comes_before_its_moon_on_every_side() {
    let (world, mut view) = preset("solar-system");
    for _ in 0..8 {
        view.camera.turn(DVec2::new(0.8, 0.0));
        let earth = lens(&view).project(position(world.bodies(), "Earth"));
        let under = view.under(world.bodies(), lens(&view).pointer(earth.unwrap()));
        let rank = |name| {
            let id = Focus::named(name, world.bodies()).unwrap().body();
            under.iter().position(|&other| Some(other) == id).unwrap()
        };
        assert!(rank("Earth") < rank("Moon"));
    }
}
