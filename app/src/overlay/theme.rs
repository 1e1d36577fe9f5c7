//! The overlay's fonts, colours and spacing.
//!
//! ImGui works in physical pixels here, and everything is measured in *ems*, the height of a line
//! of text. So the DPI and the text size are one factor.

use imgui::{FontConfig, FontGlyphRanges, FontId, FontSource, Style, StyleColor};

/// sRGB and opacity.
pub type Color = [f32; 4];

/// Ordinary text.
pub const TEXT: Color = rgb(0xdfe4ee);
/// Labels and explanations.
pub const MUTED: Color = rgb(0x939eb4);
/// Whatever is chosen or on.
pub const ACCENT: Color = rgb(0x6cb2ff);
/// Something that limits trust in the run.
pub const WARNING: Color = rgb(0xf2bd62);
/// A refusal or a failure.
pub const ERROR: Color = rgb(0xff8578);
/// Something that is as it should be.
pub const GOOD: Color = rgb(0x7fd8a4);
/// Behind a field or a plot.
pub const FIELD: Color = rgb(0x1b2231);
/// A rule or an axis.
pub const LINE: Color = rgb(0x2a3346);
/// Behind something that is chosen.
pub const CHOSEN: Color = rgb(0x24466f);
/// Nothing.
pub const CLEAR: Color = [0.0; 4];
const PANEL: Color = rgb(0x0e121b);
const RAISED: Color = rgb(0x252e41);
const HOVERED: Color = rgb(0x313e58);

/// The height of a line of text, in points, at a text size of 1.
pub const EM: f32 = 15.0;

const REGULAR: &[u8] = include_bytes!("../../assets/Roboto-Regular.ttf");
const MEDIUM: &[u8] = include_bytes!("../../assets/Roboto-Medium.ttf");
/// Latin, Greek, Cyrillic, punctuation, and raised and lowered figures.
const LETTERS: &[u32] = &[0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x209c, 0];
/// Arrows, operators, shapes, the Sun and the planets, and a tick: Roboto lacks most of them.
const SIGNS: &[u32] = &[
    0x2070, 0x209c, 0x2190, 0x21bb, 0x2206, 0x2299, 0x25a0, 0x25cf, 0x2609, 0x2609, 0x263d, 0x2647,
    0x2713, 0x2715, 0x275a, 0x275a, 0,
];

const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    [
        red as f32 / 255.0,
        green as f32 / 255.0,
        blue as f32 / 255.0,
        1.0,
    ]
}

/// `color` with another opacity.
pub const fn faded([red, green, blue, _]: Color, opacity: f32) -> Color {
    [red, green, blue, opacity]
}

/// Builds the fonts and the style for lines `em` pixels high. Returns the font for headings.
pub(super) fn apply(imgui: &mut imgui::Context, em: f32) -> FontId {
    let source = |data, size_pixels, ranges| FontSource::TtfData {
        data,
        size_pixels,
        config: Some(FontConfig {
            glyph_ranges: FontGlyphRanges::from_slice(ranges),
            oversample_h: if em < 30.0 { 3 } else { 1 },
            // Thin light strokes on a dark ground look fainter than their coverage.
            rasterizer_multiply: 1.15,
            ..FontConfig::default()
        }),
    };
    let atlas = imgui.fonts();
    atlas.clear();
    let [_, strong] = [REGULAR, MEDIUM].map(|letters| {
        atlas.add_font(&[
            source(letters, em, LETTERS),
            source(dejavu::sans::regular(), em, SIGNS),
        ])
    });
    measure(imgui.style_mut(), em);
    paint(imgui.style_mut());
    strong
}

fn measure(style: &mut Style, em: f32) {
    let px = |ems: f32| (ems * em).round();
    style.window_padding = [px(0.75), px(0.6)];
    style.window_min_size = [1.0; 2];
    style.frame_padding = [px(0.5), px(0.25)];
    style.item_spacing = [px(0.4), px(0.35)];
    style.item_inner_spacing = [px(0.45), px(0.25)];
    style.cell_padding = [px(0.3), px(0.12)];
    style.indent_spacing = px(1.0);
    style.scrollbar_size = px(0.65);
    style.grab_min_size = px(0.4);
    style.window_border_size = 0.0;
    style.popup_rounding = px(0.35);
    style.frame_rounding = px(0.25);
    style.grab_rounding = px(0.2);
    style.scrollbar_rounding = px(0.3);
}

fn paint(style: &mut Style) {
    use StyleColor::*;
    let groups: [(Color, &[StyleColor]); 12] = [
        (TEXT, &[Text]),
        (MUTED, &[TextDisabled]),
        (faded(PANEL, 0.94), &[WindowBg]),
        (PANEL, &[MenuBarBg, TitleBg, TitleBgCollapsed]),
        (rgb(0x161c29), &[PopupBg]),
        (CLEAR, &[ChildBg, ScrollbarBg, BorderShadow, TableHeaderBg]),
        (
            LINE,
            &[Border, Separator, TableBorderLight, TableBorderStrong],
        ),
        (FIELD, &[FrameBg]),
        (
            RAISED,
            &[
                Button,
                FrameBgHovered,
                FrameBgActive,
                HeaderHovered,
                TitleBgActive,
            ],
        ),
        (
            HOVERED,
            &[ButtonHovered, ScrollbarGrab, ScrollbarGrabHovered],
        ),
        (
            CHOSEN,
            &[
                ButtonActive,
                Header,
                HeaderActive,
                ScrollbarGrabActive,
                TextSelectedBg,
            ],
        ),
        (ACCENT, &[CheckMark, PlotHistogram, NavHighlight]),
    ];
    for (color, parts) in groups {
        for &part in parts {
            style[part] = color;
        }
    }
    // A slider's number is written over its grab.
    style[SliderGrab] = faded(ACCENT, 0.45);
    style[SliderGrabActive] = faded(ACCENT, 0.6);
}
