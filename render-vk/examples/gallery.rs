//! Draws a made-up planetary system in each of the renderer's looks, for tuning shaders by eye.
//!
//! `cargo run -p universe-render-vk --example gallery -- DIR` writes the pictures to `DIR`.

use std::error::Error;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, vec3};
use universe_render_vk::{
    Camera, Frame, Grid, GridStyle, Light, Options, Picture, Renderer, Sphere, Well,
};

const SUN: Vec3 = vec3(1.0, 0.6, 0.25);
/// Orbital radius, phase, drawn radius, mass and colour.
const PLANETS: [(f32, f32, f32, f64, Vec3); 6] = [
    (0.7, 2.0, 0.001, 2e-7, vec3(0.5, 0.45, 0.4)),
    (1.1, 0.3, 0.035, 2e-6, vec3(0.9, 0.7, 0.35)),
    (1.6, 4.1, 0.045, 3e-6, vec3(0.1, 0.3, 0.85)),
    (2.2, 2.7, 0.03, 3e-7, vec3(0.8, 0.22, 0.08)),
    (3.1, 5.5, 0.11, 1e-3, vec3(0.75, 0.5, 0.3)),
    (4.2, 1.2, 0.09, 3e-4, vec3(0.3, 0.7, 0.75)),
];

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: gallery DIR")?);
    std::fs::create_dir_all(&directory)?;

    let wide = system(vec3(0.0, -8.0, 3.6), vec3(0.0, 0.0, -0.5));
    let mut shaded = wide.clone();
    shaded.settings.grid.style = GridStyle::Shaded;
    let mut no_post = wide.clone();
    no_post.settings.post.enabled = false;
    let earth = orbit(1.6, 4.1);
    let frames = [
        ("wireframe", wide),
        ("shaded", shaded),
        ("no-post", no_post),
        ("close-up", system(earth + vec3(0.17, -0.08, 0.04), earth)),
        (
            "skimming",
            system(earth + vec3(0.0, 0.0, 0.0451), Vec3::ZERO),
        ),
        ("star", system(vec3(0.3, -0.7, 0.2), vec3(0.15, 0.0, 0.0))),
        ("balls", balls(vec3(2.2, -4.6, 1.6))),
    ];
    let mut renderer = Renderer::offscreen([1280, 720], &Options::default())?;
    for (name, frame) in frames {
        save(
            &renderer.capture(&frame, None)?,
            &directory.join(name).with_extension("png"),
        )?;
    }
    Ok(())
}

fn orbit(radius: f32, phase: f32) -> Vec3 {
    (radius * Vec2::from_angle(phase)).extend(0.0)
}

fn system(eye: Vec3, target: Vec3) -> Frame {
    let mut frame = Frame::new(Camera::looking(target - eye, 1e-6));
    frame.spheres.push(Sphere::star(-eye, 0.17, SUN));
    frame.lights.push(Light {
        position: -eye,
        color: SUN,
        luminosity: 1.0,
    });
    let mut wells = vec![Well {
        position: -eye,
        mass: 1.0,
    }];
    for (distance, phase, radius, mass, color) in PLANETS {
        let at = |age: f32| orbit(distance, phase - 0.8 * TAU * age) - eye;
        frame.spheres.push(Sphere::lit(at(0.0), radius, color));
        frame.lines.trail(
            (0..=240)
                .map(|i| i as f32 / 240.0)
                .map(|age| (at(age), age)),
            color,
            1.5,
        );
        wells.push(Well {
            position: at(0.0),
            mass,
        });
    }
    frame.grid = Some(Grid {
        center: -eye,
        extent: 6.5,
        phase: Vec2::ZERO,
        wells,
    });
    frame
}

fn balls(eye: Vec3) -> Frame {
    let mut frame = Frame::new(Camera::looking(-eye, 1e-3));
    frame.settings.starfield = false;
    for (distance, phase, _, _, color) in PLANETS {
        let center = orbit(0.18 * distance, phase) + 0.7 * (3.0 * phase).sin() * Vec3::Z;
        frame.spheres.push(Sphere::lit(center - eye, 0.2, color));
    }
    for [a, b, c] in [
        [Vec3::X, Vec3::Y, Vec3::Z],
        [Vec3::Y, Vec3::Z, Vec3::X],
        [Vec3::Z, Vec3::X, Vec3::Y],
    ] {
        for middle in [b + c, b - c, c - b, -b - c] {
            frame.lines.path(
                [middle - a - eye, middle + a - eye],
                vec3(0.3, 0.4, 0.6),
                0.6,
                1.25,
            );
        }
    }
    frame
}

fn save(picture: &Picture, path: &Path) -> Result<(), Box<dyn Error>> {
    let file = std::io::BufWriter::new(std::fs::File::create(path)?);
    let mut encoder = png::Encoder::new(file, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    Ok(encoder.write_header()?.write_image_data(&picture.rgba)?)
}
