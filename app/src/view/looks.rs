//! The colours of bodies, and the light that stars give.

use glam::{DVec3, Vec3};
use universe_engine::Bodies;
use universe_engine::constants::SUN_MASS;
use universe_render_vk::{Light, MAX_LIGHTS, Sphere};

/// For bodies that name no colour, in sRGB. Neighbours differ in hue and in brightness.
const PALETTE: [[u8; 3]; 8] = [
    [0xf2, 0xb8, 0x6b],
    [0x68, 0xb4, 0xec],
    [0xe8, 0x74, 0x62],
    [0x8f, 0xd8, 0x88],
    [0xb4, 0x94, 0xec],
    [0xec, 0xdc, 0x78],
    [0x5c, 0xd0, 0xc8],
    [0xec, 0x90, 0xc0],
];
/// For stars that name no colour: the least mass in Suns for each, roughly the main sequence.
const STAR_COLORS: [(f64, [u8; 3]); 4] = [
    (2.0, [0x9c, 0xc2, 0xff]),
    (0.85, [0xff, 0xd6, 0x8c]),
    (0.45, [0xff, 0xb8, 0x68]),
    (0.0, [0xff, 0x7a, 0x45]),
];

/// The sRGB colour of the body at `index`: its own, or one that stays with it for life.
pub fn srgb(bodies: &Bodies, index: usize) -> [u8; 3] {
    let suns = bodies.masses()[index] / SUN_MASS;
    let by_mass = || {
        let shines = suns > 0.01 && bodies.is_star(index);
        let class = STAR_COLORS
            .iter()
            .find(|&&(least, _)| shines && suns >= least);
        class.map(|&(_, color)| color)
    };
    let own = bodies.details(index).and_then(|details| details.color);
    own.or_else(by_mass)
        .unwrap_or(PALETTE[bodies.ids()[index].number() as usize % PALETTE.len()])
}

/// The same colour in linear light, as the renderer takes it.
pub fn color(bodies: &Bodies, index: usize) -> Vec3 {
    linear(srgb(bodies, index).map(|byte| f32::from(byte) / 255.0))
}

/// From sRGB between 0 and 1 to linear light (IEC 61966-2-1).
pub fn linear(srgb: [f32; 3]) -> Vec3 {
    Vec3::from(srgb).map(|c| match c {
        ..=0.04045 => c / 12.92,
        _ => ((c + 0.055) / 1.055).powf(2.4),
    })
}

/// The inverse of [`linear`].
pub fn encoded(linear: Vec3) -> [f32; 3] {
    linear.to_array().map(|c| match c {
        ..=0.003_130_8 => c * 12.92,
        _ => 1.055 * c.powf(1.0 / 2.4) - 0.055,
    })
}

/// The body at `index` as it is drawn.
pub(super) fn sphere(bodies: &Bodies, index: usize, center: Vec3, radius: f32) -> Sphere {
    let color = color(bodies, index);
    if bodies.is_star(index) {
        Sphere::star(center, radius, color / color.max_element().max(1e-3))
    } else {
        Sphere::lit(center, radius, color)
    }
}

/// The stars that give most light at `target`, the brightest first. `spheres` are the bodies'.
pub(super) fn lights(bodies: &Bodies, spheres: &[Sphere], target: DVec3) -> Vec<Light> {
    let stars = || (0..spheres.len()).filter(|&index| spheres[index].emission > 0.0);
    let heaviest = stars()
        .map(|index| bodies.masses()[index])
        .fold(0.0, f64::max);
    // The main sequence's mass-luminosity relation. A massless star still shines a little.
    let luminosity = |index: usize| (bodies.masses()[index] / heaviest).powf(3.5).max(1e-9);
    let flux = |index| luminosity(index) / bodies.positions().get(index).distance_squared(target);
    let brightest = super::greatest(stars(), MAX_LIGHTS, flux);
    let light = |index: usize| Light {
        position: spheres[index].center,
        color: spheres[index].color,
        luminosity: luminosity(index),
    };
    brightest.into_iter().map(light).collect()
}
