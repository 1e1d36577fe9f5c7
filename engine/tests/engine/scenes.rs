//! The scene format, its units and its errors.

use universe_engine::units::Dimension;

use crate::*;

const EXAMPLE: &str = r#"{
  "format": 1,
  "title": "A planet and a comet",
  "physics": { "integrator": "auto", "solver": "auto", "collisions": "merge", "relativity": false },
  "bodies": [
    { "name": "Sun", "mass": "1 Msun", "radius": "1 Rsun" },
    { "name": "Eärth", "gm": 3.986004418e14, "position": ["1 au", 0, 0], "velocity": [0, "29.78 km/s", 0] },
    { "name": "Comet", "orbit": { "around": "Sun", "q": "0.5 au", "e": 1, "i": 10, "node": 0, "peri": 0, "true_anomaly": -90 } }
  ]
}"#;

fn open(bytes: &[u8]) -> Result<World, Error> {
    Scene::parse(bytes)?.build(Backend::default())
}

#[test]
fn quantities_become_si() {
    let world = open(EXAMPLE.as_bytes()).unwrap();
    assert_near(world.bodies().gm()[0] / 1.327_124_400_18e20, 1.0, 3e-16);
    assert_near(world.bodies().gm()[1] / 3.986_004_418e14, 1.0, 3e-16);
    assert_eq!(
        (body(&world, 1).position.x, body(&world, 1).velocity.y),
        (149_597_870_700.0, 29_780.0)
    );
    assert_near(
        body(&world, 2).position.length() / 149_597_870_700.0,
        1.0,
        1e-15,
    );
}

#[test]
fn units_are_read_as_people_type_them() {
    use Dimension::*;
    let cases = [
        (Length, "1.5AU", 2.243_968_060_5e11),
        (Length, " −2e3 km ", -2e6),
        (Length, "1 pc", 3.085_677_581_491_367e16),
        (Length, "1 ly", 9.460_730_472_580_8e15),
        (Duration, "2 days", 172_800.0),
        (Duration, "1e-3Myr", 3.155_76e10),
        (Speed, "36 km/h", 10.0),
        (Speed, "1 au / d", 1_731_456.836_805_555_5),
        (Acceleration, "-9.81 m/s²", -9.81),
        (Gm, "1 km^3/s^2", 1e9),
        (Angle, "180", std::f64::consts::PI),
        (Angle, "2rad", 2.0),
        (TimeScale, "1 d/s", 86_400.0),
    ];
    for (dimension, text, expected) in cases {
        assert_near(dimension.parse(text).unwrap() / expected, 1.0, 3e-16);
    }
    for text in [
        "",
        "km",
        "1,5 km",
        "1 000 km",
        "1 kg",
        "nan",
        "inf",
        "1e999",
        "1e308 kpc",
        "1..2",
        "5e",
    ] {
        assert!(Length.parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_value_is_shown_in_a_unit_that_suits_it() {
    use Dimension::*;
    let cases = [
        (Length, 6.371e6, "6371 km"),
        (Length, 1.496e11, "1 au"),
        (Length, 3.844e8, "384400 km"),
        (Length, -0.25, "-0.25 m"),
        (Length, 0.0, "0 m"),
        (Mass, 5.972e24, "1 Mearth"),
        (Mass, 1.988e30, "0.9998 Msun"),
        (Mass, 3e12, "3e12 kg"),
        (Duration, 2.36e6, "27.31 d"),
        (Speed, 29_780.0, "29.78 km/s"),
    ];
    for (dimension, value, expected) in cases {
        assert_eq!(dimension.show(value), expected);
        assert_near(
            dimension.parse(expected).unwrap(),
            value,
            1e-3 * value.abs(),
        );
    }
}

#[test]
fn a_file_saved_on_windows_reads_as_the_clean_one() {
    let expected = open(EXAMPLE.as_bytes()).unwrap();
    let marked = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.as_bytes(), &utf16] {
        let world = open(bytes).unwrap();
        assert_eq!(
            (bits(world.bodies()), body(&world, 1)),
            (bits(expected.bodies()), body(&expected, 1))
        );
    }
    let latin1: Vec<u8> = EXAMPLE.chars().map(|c| c as u8).collect();
    assert_eq!(
        open(&latin1).err().unwrap().to_string(),
        "line 7: not UTF-8 text; save the file as UTF-8"
    );
}

#[test]
fn each_fault_is_named_with_its_place_and_cause() {
    let faults = [
        (
            r#""relativity": false"#,
            r#""softening": 0.1"#,
            r#"physics.softening: use "none", {"plummer": L}"#,
        ),
        (
            r#""mass": "1"#,
            r#""masss": "1"#,
            r#"bodies[0].masss: unknown key; did you mean "mass"? (line 6)"#,
        ),
        (
            "1 Msun",
            "1 Msum",
            r#"bodies[0].mass: "1 Msum" is not a mass: unknown unit "Msum"; did you mean "Msun"?"#,
        ),
        ("1 Msun", "-1 Msun", "bodies[0].mass: cannot be negative"),
        (
            "29.78 km/s",
            "29.78 km",
            "bodies[1].velocity[1]: \"29.78 km\" is not a speed",
        ),
        (
            r#"["1 au", 0, 0]"#,
            r#"["1 au", 0]"#,
            "bodies[1].position: needs three values",
        ),
        (
            r#""merge""#,
            r#""merged""#,
            r#"physics.collisions: unknown value "merged"; did you mean "merge"?"#,
        ),
        (
            r#""relativity": false"#,
            r#""softening": "plumer""#,
            "physics.softening: unknown value \"plumer\"; did you",
        ),
        (
            r#""relativity": false"#,
            r#""relativity": "yes""#,
            "physics.relativity: expected true, false or a strength",
        ),
        (
            r#""relativity": false"#,
            r#""step": 0"#,
            "physics.step: must be positive",
        ),
        (
            r#""integrator": "auto""#,
            r#""integrator": "wisdom-holman", "uniform_gravity": [0, 0, 1]"#,
            "physics.integrator: wisdom-holman follows orbits about a star, with no uniform_gravity",
        ),
        (
            r#""relativity": false"#,
            r#""G": 0"#,
            "bodies[1].gm: means nothing when G is 0",
        ),
        (
            r#""around": "Sun""#,
            r#""around": "Son""#,
            r#"bodies[2].orbit.around: no body is named "Son""#,
        ),
        (
            r#""around": "Sun""#,
            r#""around": "Comet""#,
            "bodies[2].orbit.around: \"Comet\" must come before",
        ),
        (
            r#""q": "0.5 au""#,
            r#""a": "0.5 au""#,
            "bodies[2].orbit.a: is infinite for a parabola; give q",
        ),
        (
            r#""e": 1,"#,
            r#""e": 1, "period": 3,"#,
            "bodies[2].orbit.a: give exactly one of a, q and period",
        ),
        (
            "-90",
            "180",
            "bodies[2].orbit.true_anomaly: this orbit only reaches 180 deg",
        ),
        (
            r#""gm""#,
            r#""mass": 1, "gm""#,
            "bodies[1].gm: give either mass or gm",
        ),
        (
            r#""gm""#,
            r#""fixed": true, "gm""#,
            "bodies[1].velocity: a fixed body has none",
        ),
        (
            r#""format": 1"#,
            r#""format": 2"#,
            "format: this program reads format 1, not 2",
        ),
        (
            "-90 } }",
            "-90 } },",
            "line 9, column 3: not valid JSON: trailing comma",
        ),
        (
            r#""around": "Sun""#,
            r#""around": ["Sun", "sun"]"#,
            "bodies[2].orbit.around: names a body twice",
        ),
        (
            r#""radius""#,
            r#""mass""#,
            "bodies[0]: has the key \"mass\" twice",
        ),
    ];
    for (from, to, expected) in faults {
        let error = open(EXAMPLE.replace(from, to).as_bytes())
            .err()
            .expect(expected)
            .to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn no_truncation_or_wild_number_panics_or_hangs() {
    for end in 0..EXAMPLE.len() {
        assert!(open(&EXAMPLE.as_bytes()[..end]).is_err());
    }
    let example: Value = serde_json::from_str(EXAMPLE).unwrap();
    let mut opened = 0;
    let places = [
        "0/mass",
        "0/radius",
        "1/gm",
        "1/position/0",
        "1/velocity/1",
        "2/orbit/q",
        "2/orbit/e",
        "2/orbit/i",
    ];
    for (place, value) in places
        .iter()
        .flat_map(|p| [0.0, -1.0, 5e-324, 1e-200, 1e99, 1e308].map(|v| (p, v)))
    {
        let mut scene = example.clone();
        *scene.pointer_mut(&format!("/bodies/{place}")).unwrap() = value.into();
        let Ok(mut world) = try_world(&scene) else {
            continue;
        };
        opened += 1;
        let _ = (0..50).try_for_each(|_| world.single_step(1.0, &mut ()));
        assert!(
            bits(world.bodies())
                .into_iter()
                .all(|x| f64::from_bits(x).is_finite()),
            "{place} = {value:e}"
        );
    }
    // At least the three least values of each number but the Sun's mass, Earth's place and q.
    assert!(opened >= 15, "{opened}");
}

#[test]
fn a_saved_scene_keeps_every_body_and_setting() {
    let mut original = world(json!({
        "date": "2029-04-13T21:46:00.25",
        "physics": {
            "G": 0.1, "step": 0.1, "softening": { "min_distance": 0.3 }, "restitution": 0.3, "relativity": 2,
            "uniform_gravity": [0, 1, 2], "box": { "min": [-9, -9, -9], "max": [9, 9, 9], "friction": 0.1 },
        },
        "bodies": [
            { "position": [1, 2, 3] },
            { "name": "a \"b\", c", "mass": 0.1, "radius": 0.2, "j2": 0.01, "pole": [1, 2, 3], "color": "#0a0b0c", "star": true, "fixed": true },
        ],
    }));
    original.advance_to(1.0 / 3.0).unwrap();
    let copy = open(&saved(&mut original)).unwrap();
    assert_eq!(
        (copy.physics(), copy.time(), copy.date()),
        (original.physics(), original.time(), original.date())
    );
    assert_eq!(
        [body(&copy, 0), body(&copy, 1)],
        [body(&original, 0), body(&original, 1)]
    );
}

#[test]
fn an_empty_scene_runs() {
    for integrator in integrators() {
        let mut world = world(json!({ "physics": { "integrator": integrator }, "bodies": [] }));
        world.advance_to(10.0).unwrap();
        assert_eq!(open(&saved(&mut world)).unwrap().time().seconds(), 10.0);
        let (physics, backend) = (world.physics().clone(), world.backend());
        let mut bare = World::new(Bodies::default(), physics, backend).unwrap();
        bare.advance_to(10.0).unwrap();
    }
}
