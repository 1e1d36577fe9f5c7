//! The list of bodies, with a search. Only the rows in view are drawn, so its length costs nothing.

use universe_engine::units::Dimension;
use universe_engine::{Bodies, BodyId};

use super::Panel;
use crate::command::Command;
use crate::overlay::{Form, theme};
use crate::session::Side;
use crate::simulation::Command::Reset;
use crate::simulation::Edition;
use crate::view::looks;

#[derive(Default)]
pub(super) struct List {
    search: String,
    /// The bodies that match, in the scene's order.
    rows: Vec<BodyId>,
    /// The load, the edits and the number of bodies for which `rows` holds.
    valid: Option<(u64, Edition, usize, usize)>,
}

impl Panel for List {
    fn title(&self) -> &'static str {
        "Bodies"
    }

    fn side(&self) -> Side {
        Side::Left
    }

    fn draw(&mut self, form: &mut Form) {
        let (ui, snapshot) = (form.ui, form.session.snapshot());
        let bodies = &*snapshot.bodies;
        form.buttons([Reset.into(), Command::ResetCamera]);
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        let typed = ui
            .input_text("##search", &mut self.search)
            .hint("Search")
            .build();
        // Scrubbing past an edit changes the bodies, and not the edition.
        let now = snapshot.time.seconds();
        let passed = snapshot.timeline.edits.iter().filter(|&&time| time <= now);
        let state = Some((
            snapshot.loads,
            snapshot.edition,
            passed.count(),
            bodies.len(),
        ));
        if typed || self.valid != state {
            (self.rows, self.valid) = (matching(bodies, &self.search), state);
        }
        form.note(match (bodies.is_empty(), self.rows.is_empty()) {
            (true, _) => "There are none. Add some from the Spawn panel.",
            (_, true) => "No body has such a name.",
            _ => "Click to inspect, and twice to follow.",
        });
        ui.child_window("rows")
            .flags(imgui::WindowFlags::NO_NAV)
            .build(|| {
                for place in imgui::ListClipper::new(self.rows.len() as i32)
                    .begin(ui)
                    .iter()
                {
                    let _id = ui.push_id_int(place);
                    match bodies.index_of(self.rows[place as usize]) {
                        Some(index) => row(form, index),
                        None => ui.new_line(),
                    }
                }
            });
    }
}

/// The bodies whose name holds `search`, in any case.
fn matching(bodies: &Bodies, search: &str) -> Vec<BodyId> {
    let search = search.trim().to_lowercase();
    let found =
        |&index: &usize| search.is_empty() || bodies.name(index).to_lowercase().contains(&search);
    let indices = (0..bodies.len()).filter(found);
    let mut ids: Vec<BodyId> = indices.map(|index| bodies.ids()[index]).collect();
    ids.sort();
    ids
}

/// A dot of its colour, its name, and its mass if there is room.
fn row(form: &mut Form, index: usize) {
    let (ui, em, bodies) = (form.ui, form.em(), &*form.session.snapshot().bodies);
    let (id, name) = (bodies.ids()[index], bodies.name(index));
    let ([left, top], width) = (ui.cursor_screen_pos(), ui.content_region_avail()[0]);
    let selected = form.session.view().selection == Some(id);
    if ui.selectable_config("##body").selected(selected).build() {
        form.send(Command::Select(Some(id)));
        form.send(Command::ShowPanel(Side::Right, Some("Inspector".into())));
    }
    if ui.is_item_hovered() && ui.is_mouse_double_clicked(imgui::MouseButton::Left) {
        form.send(Command::Select(Some(id)));
        form.send(Command::FocusSelection);
    }
    let mass = match bodies.masses()[index] {
        0.0 => "massless".into(),
        mass => Dimension::Mass.show(mass),
    };
    let [name_width, mass_width] = [&*name, &mass].map(|text| ui.calc_text_size(text)[0]);
    let fits = name_width + mass_width + 1.6 * em < width;
    if !fits {
        form.tooltip(&format!("{name}\n{mass}"));
    }
    let [red, green, blue] = looks::srgb(bodies, index).map(|byte| f32::from(byte) / 255.0);
    let list = ui.get_window_draw_list();
    let dot = list.add_circle(
        [left + 0.4 * em, top + 0.5 * em],
        0.27 * em,
        [red, green, blue],
    );
    dot.filled(true).build();
    list.add_text([(left + 1.1 * em).round(), top], theme::TEXT, &name);
    if fits {
        list.add_text(
            [(left + width - mass_width).round(), top],
            theme::MUTED,
            mass,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spawn::Kind;

    #[test]
    fn a_search_ignores_case_and_keeps_the_order_of_the_scene_and_not_of_the_columns() {
        let mut massless = Kind::Moon.body();
        massless.mass = 0.0;
        let bodies: Bodies = [massless, Kind::Sun.body(), Kind::NeutronStar.body()]
            .into_iter()
            .collect();
        let found = matching(&bodies, " ON");
        let names: Vec<_> = found
            .iter()
            .map(|&id| bodies.name(bodies.index_of(id).unwrap()))
            .collect();
        assert_eq!(names, ["Moon", "Neutron star"]);
    }
}
