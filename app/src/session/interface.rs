//! The state of the overlay that belongs to a person and not to a scene.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::spawn::Kind;

/// Which panels show, and how large.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Interface {
    /// Whether the menu bar and the docks are drawn.
    pub panels: bool,
    /// A factor on the size of all text and controls.
    pub text_size: f32,
    /// The dock that was opened last, which stays if there is room for only one.
    pub last_side: Side,
    /// What is spawned or thrown next. It is not kept between runs.
    #[serde(skip)]
    pub spawn_kind: Kind,
    docks: [Dock; 2],
}

/// A side of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// What there is: scenes, bodies and their books.
    Left,
    /// How it is run and drawn.
    Right,
}

/// A column of panels, of which one at most is open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dock {
    /// The title of the open panel.
    pub open: Option<String>,
    /// In ems.
    pub width: f32,
}

impl Default for Interface {
    fn default() -> Self {
        let dock = |title: &str| Dock {
            open: Some(title.into()),
            width: 18.0,
        };
        Self {
            panels: true,
            text_size: 1.0,
            last_side: Side::Right,
            spawn_kind: Kind::default(),
            docks: [dock("Scenes"), dock("Simulation")],
        }
    }
}

impl Interface {
    /// The text sizes on offer.
    pub const TEXT_SIZES: RangeInclusive<f32> = 0.75..=2.0;

    /// The dock at one side.
    pub fn dock(&self, side: Side) -> &Dock {
        &self.docks[side as usize]
    }

    pub(super) fn show(&mut self, side: Side, title: Option<String>) {
        if title.is_some() {
            (self.panels, self.last_side) = (true, side);
        }
        self.docks[side as usize].open = title;
    }

    pub(super) fn toggle(&mut self, side: Side, title: &str) {
        let open = self.panels && self.dock(side).open.as_deref() == Some(title);
        self.show(side, (!open).then(|| title.into()));
    }

    /// Takes what outlasts a run from `stored`, whose file anyone may have edited. Hidden panels do
    /// not, since a window that began with none would give no hint of how to get them back.
    pub(super) fn restore(&mut self, stored: Self) {
        self.last_side = stored.last_side;
        self.set_text_size(stored.text_size);
        for (side, dock) in [Side::Left, Side::Right].into_iter().zip(stored.docks) {
            self.resize(side, dock.width);
            self.docks[side as usize].open = dock.open;
        }
    }

    pub(super) fn resize(&mut self, side: Side, width: f32) {
        self.docks[side as usize].width = within(width, Dock::WIDTHS);
    }

    pub(super) fn set_text_size(&mut self, size: f32) {
        self.text_size = within(size, Self::TEXT_SIZES);
    }
}

impl Dock {
    /// In ems. At the least, every control's text still fits.
    pub const WIDTHS: RangeInclusive<f32> = 16.5..=40.0;
}

impl Side {
    /// The opposite side.
    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// Unlike `clamp`, this takes NaN into the range too.
fn within(value: f32, range: RangeInclusive<f32>) -> f32 {
    value.max(*range.start()).min(*range.end())
}
