//! The potential grid, and the stars behind it.

use glam::{Vec2, Vec3, vec3};
use universe_render_vk::{Frame, Grid, Picture, Well};

use crate::studio::{CENTER, FOCAL, blank, draw, pixels, red, validated};

fn with_grid(center: Vec3, extent: f32, wells: Vec<Well>) -> Frame {
    Frame {
        grid: Some(Grid {
            center,
            extent,
            phase: Vec2::ZERO,
            wells,
        }),
        ..blank()
    }
}

#[test]
fn a_lone_well_sinks_the_sheet_to_its_saturated_depth_whatever_its_mass() {
    validated(|renderer| {
        for (strength, mass) in [(0.7, 1e-3), (0.7, 1e42), (3.0, 1.0)] {
            // Seen edge on, the bottom of the well is the lowest thing in the picture.
            let center = 2.0 * Vec3::Y;
            let mut frame = with_grid(
                center,
                1.0,
                vec![Well {
                    position: center,
                    mass,
                }],
            );
            let settings = &mut frame.settings.grid;
            (settings.color, settings.strength, settings.depth) = (Vec3::X, strength, 0.5);
            let picture = draw(renderer, &frame);
            let lowest = pixels(&picture)
                .filter(|&(_, color)| red(color) > 0.0)
                .map(|(pixel, _)| pixel.y)
                .fold(0.0, f32::max);
            let expected = CENTER.y + FOCAL * 0.5 * (1.0 - f32::exp(-strength)) / 2.0;
            assert!(
                (lowest - expected).abs() < 1.2,
                "strength {strength}: {lowest}, not {expected}"
            );
        }
    });
}

#[test]
fn the_lines_are_a_cell_apart_and_move_with_the_phase() {
    validated(|renderer| {
        for phase in [0.0, 0.25] {
            // From straight above, with cells of 16 pixels.
            let mut frame = with_grid(-2.0 * Vec3::Z, 2.0, Vec::new());
            (frame.camera.forward, frame.camera.up) = (-Vec3::Z, Vec3::Y);
            (frame.settings.grid.color, frame.settings.grid.resolution) = (Vec3::X, 16);
            frame.grid.as_mut().unwrap().phase.x = phase;
            let picture = draw(renderer, &frame);
            for x in 60..132 {
                let cells = (x as f32 + 0.5 - CENTER.x) / 16.0 + phase;
                let on_line = 16.0 * (cells - cells.round()).abs() < 1.0;
                assert_eq!(
                    red(picture.pixel(x, 72)) > 0.0,
                    on_line,
                    "x = {x}, phase {phase}"
                );
            }
        }
    });
}

#[test]
fn the_grid_dims_the_stars_behind_it_and_no_others() {
    validated(|renderer| {
        let mut frame = with_grid(vec3(0.0, 0.0, -1.0), 100.0, Vec::new());
        frame.settings.starfield = true;
        // Black lines on a sheet this wide leave the dimming as its main effect.
        (frame.settings.grid.color, frame.settings.grid.resolution) = (Vec3::ZERO, 4);
        let dimmed = draw(renderer, &frame);
        frame.grid = None;
        let clear = draw(renderer, &frame);
        let starlight = |picture: &Picture, rows: std::ops::Range<f32>| -> f32 {
            pixels(picture)
                .filter(|(pixel, _)| rows.contains(&pixel.y))
                .map(|(_, color)| red(color))
                .sum()
        };
        assert_eq!(starlight(&dimmed, 0.0..60.0), starlight(&clear, 0.0..60.0));
        assert!(starlight(&dimmed, 70.0..100.0) < 0.3 * starlight(&clear, 70.0..100.0));
    });
}
