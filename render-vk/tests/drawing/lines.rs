//! Widths, joints, clipping and fading of lines.

use glam::{Vec2, Vec3, vec2, vec3};
use universe_render_vk::{Picture, Sphere};

use crate::studio::{CENTER, at, blank, difference, draw, pixels, red, validated};

/// The light in one column, which for a level line is its width times its brightness.
fn column(picture: &Picture, x: u32) -> f32 {
    (0..picture.height).map(|y| red(picture.pixel(x, y))).sum()
}

#[test]
fn a_line_keeps_its_width_as_it_recedes_and_follows_the_pixel_scale() {
    validated(|renderer| {
        for (width, pixel_scale) in [(0.5, 1.0), (1.5, 1.0), (1.5, 2.0)] {
            let mut frame = blank();
            frame.camera.pixel_scale = pixel_scale;
            let ends = [at(vec2(10.0, 62.0), 1.0), at(vec2(180.0, 66.0), 1e4)];
            frame.lines.path(ends, 0.5 * Vec3::X, 1.0, width);
            let picture = draw(renderer, &frame);
            for x in 15..175 {
                let measured = column(&picture, x) / 0.5;
                assert!(
                    (measured / (width * pixel_scale) - 1.0).abs() < 0.05,
                    "{measured} wide at x = {x}"
                );
            }
        }
    });
}

#[test]
fn joints_leave_no_beads_or_gaps_however_close_they_are() {
    validated(|renderer| {
        for segments in [90, 400, 3000] {
            let around = |i| Vec2::from_angle(std::f32::consts::TAU * i as f32 / segments as f32);
            let mut frame = blank();
            frame.lines.path(
                (0..=segments).map(|i| at(CENTER + 50.0 * around(i), 2.0)),
                Vec3::X,
                0.4,
                4.0,
            );
            let picture = draw(renderer, &frame);
            // The two round caps overlap where the circle closes, on the right.
            let middle = pixels(&picture).filter(|(pixel, _)| {
                (pixel.distance(CENTER) - 50.0).abs() < 0.9 && pixel.x < 144.0
            });
            let values: Vec<f32> = middle.map(|(_, color)| red(color)).collect();
            assert!(values.len() > 400);
            assert!(
                values.iter().all(|value| (value - 0.4).abs() < 0.02),
                "{segments} segments: {values:?}"
            );
        }
    });
}

#[test]
fn a_line_from_behind_the_camera_is_the_same_as_its_visible_part() {
    validated(|renderer| {
        let mut from = |y: f32| {
            let mut frame = blank();
            frame.camera.near = 1e-9;
            frame.lines.path(
                [vec3(0.3, y, -0.2), vec3(0.3, 20.0, -0.2)],
                Vec3::X,
                1.0,
                2.0,
            );
            draw(renderer, &frame)
        };
        let visible = from(0.1);
        assert!(column(&visible, 170) > 1.0);
        assert!(difference(&from(-1e6), &visible) < 0.01);
    });
}

#[test]
fn a_sphere_hides_the_line_behind_it_and_not_the_line_before_it() {
    validated(|renderer| {
        let mut frame = blank();
        frame.spheres.push(Sphere::lit(3.0 * Vec3::Y, 1.0, Vec3::Z));
        for (y, depth) in [(54.5, 1.9), (74.5, 2.5)] {
            frame.lines.path(
                [at(vec2(0.0, y), depth), at(vec2(192.0, y), depth)],
                Vec3::X,
                1.0,
                3.0,
            );
        }
        let picture = draw(renderer, &frame);
        let seen = [(96, 54), (96, 74), (20, 74)].map(|(x, y)| red(picture.pixel(x, y)) > 0.5);
        assert_eq!(seen, [true, false, true]);
    });
}

#[test]
fn a_trail_fades_with_age_and_is_not_joined_to_the_next() {
    validated(|renderer| {
        let mut frame = blank();
        for y in [30.0, 100.0] {
            let ages = (0..=16).map(|i| i as f32 / 16.0);
            frame.lines.trail(
                ages.map(|age| (at(vec2(16.0 + 160.0 * age, y), 1.0), age)),
                Vec3::X,
                2.0,
            );
        }
        let picture = draw(renderer, &frame);
        let along = [20, 60, 100, 140, 174].map(|x| column(&picture, x));
        assert!(
            along.is_sorted_by(|young, old| young > old) && along[4] < 0.02 * along[0],
            "{along:?}"
        );
        assert!(
            pixels(&picture)
                .all(|(pixel, color)| (pixel.y - 65.0).abs() > 30.0 || red(color) == 0.0)
        );
    });
}
