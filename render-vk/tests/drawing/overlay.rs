//! Dear ImGui over the picture. A process can hold one ImGui context, so this is one test.

use imgui::{Context, FontConfig, FontSource, ImColor32};
use universe_render_vk::{Picture, Renderer};

use crate::studio::{SIZE, busy, pixels, validated};

const SWATCH: [u8; 3] = [200, 100, 50];

/// Draws a letter, and a swatch that lies beyond the reach of 16-bit indices.
fn draw_overlay(renderer: &mut Renderer, imgui: &mut Context) -> Picture {
    {
        let list = imgui.new_frame().get_foreground_draw_list();
        for _ in 0..17_000 {
            list.add_rect([0.0, 0.0], [1.0, 1.0], ImColor32::BLACK)
                .filled(true)
                .build();
        }
        let color = ImColor32::from_rgb(SWATCH[0], SWATCH[1], SWATCH[2]);
        list.add_rect([10.0, 10.0], [20.0, 20.0], color)
            .filled(true)
            .build();
        list.add_text([140.0, 10.0], ImColor32::from_rgb(255, 0, 255), "H");
    }
    renderer.capture(&busy(1.0), Some(imgui.render())).unwrap()
}

#[test]
fn the_overlay_keeps_its_colours_and_follows_a_new_font() {
    validated(|renderer| {
        let mut imgui = Context::create();
        imgui.set_ini_filename(None);
        imgui.io_mut().display_size = SIZE.map(|side| side as f32);
        let ink = [13.0, 26.0].map(|size_pixels| {
            imgui.fonts().clear();
            let config = FontConfig {
                size_pixels,
                oversample_h: 1,
                pixel_snap_h: true,
                ..Default::default()
            };
            imgui.fonts().add_font(&[FontSource::DefaultFontData {
                config: Some(config),
            }]);
            renderer.upload_fonts(&mut imgui).unwrap();
            let picture = draw_overlay(renderer, &mut imgui);
            assert_eq!(picture.pixel(15, 15), SWATCH);
            pixels(&picture)
                .filter(|(_, [r, g, b])| *r > 200 && *g < 50 && *b > 200)
                .count()
        });
        assert!(
            ink[0] > 10 && ink[1] == 4 * ink[0],
            "a bitmap font at twice the size: {ink:?}"
        );
    });
}
