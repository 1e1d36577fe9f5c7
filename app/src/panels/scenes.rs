//! The presets, each with what to watch for.

use super::Panel;
use crate::command::Command;
use crate::overlay::{Form, theme};
use crate::presets::PRESETS;
use crate::session::Side;

pub(super) struct Scenes {
    /// Name, title and description.
    presets: Vec<(&'static str, String, String)>,
}

impl Scenes {
    pub fn new() -> Self {
        let presets = PRESETS.iter().filter_map(|preset| {
            let scene = preset.scene().ok()?;
            Some((preset.name, scene.title, scene.description))
        });
        Self {
            presets: presets.collect(),
        }
    }
}

impl Panel for Scenes {
    fn title(&self) -> &'static str {
        "Scenes"
    }

    fn side(&self) -> Side {
        Side::Left
    }

    fn draw(&mut self, form: &mut Form) {
        for (name, title, description) in &self.presets {
            let current = form.session.source().as_os_str() == *name;
            if card(form, name, title, description, current) {
                form.send(Command::Open(name.into(), None));
            }
        }
    }
}

/// A title over a sentence, all of it one button. Returns whether it was pressed.
fn card(form: &Form, id: &str, title: &str, sentence: &str, current: bool) -> bool {
    let ui = form.ui;
    let width = ui.content_region_avail()[0];
    let height = |text| ui.calc_text_size(form.wrap(text, width))[1];
    let margin = (0.2 * form.em()).round();
    let [left, top] = ui.cursor_pos();
    let size = [0.0, height(title) + height(sentence) + 2.5 * margin];
    let pressed = ui
        .selectable_config(format!("##{id}"))
        .selected(current)
        .size(size)
        .build();
    let next = ui.cursor_pos();

    ui.set_cursor_pos([left, top + margin]);
    form.strong(theme::TEXT, title);
    ui.set_cursor_pos([left, top + height(title) + (1.5 * margin).round()]);
    form.text(if current { theme::TEXT } else { theme::MUTED }, sentence);
    ui.set_cursor_pos(next);
    ui.dummy([0.0; 2]);
    pressed
}
