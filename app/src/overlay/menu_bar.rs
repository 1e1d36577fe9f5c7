//! The menus, and beside them the time, the number of bodies and the frame rate.

use universe_engine::units::Dimension;

use super::{Form, theme};
use crate::command::{Command, Dialog, Document, WindowCommand};
use crate::panels::{Panel, timeline};
use crate::simulation;
use crate::view::{Focus, Mode};

const TEXT_SIZES: [f32; 7] = [0.75, 0.9, 1.0, 1.15, 1.3, 1.6, 2.0];

/// Returns the bar's height.
pub(super) fn draw(form: &mut Form, panels: &[Box<dyn Panel>], frame_rate: Option<f64>) -> f32 {
    let ui = form.ui;
    close_on_escape(ui);
    let spacing = [0.7, 0.35].map(|ems| (ems * form.em()).round());
    let _spacing = ui.push_style_var(imgui::StyleVar::ItemSpacing(spacing));
    let Some(_bar) = ui.begin_main_menu_bar() else {
        return 0.0;
    };
    ui.menu("File", || file(form));
    ui.menu("Edit", || edit(form));
    ui.menu("Time", || time(form));
    ui.menu("Camera", || camera(form));
    ui.menu("View", || view(form, panels));
    ui.menu("Reset", || reset(form));
    let help = ui.menu_item(Command::ToggleHelp.about().label);
    form.offer(help, Command::ToggleHelp);
    status(form, frame_rate);
    ui.window_size()[1]
}

/// ImGui does this only under its own keyboard navigation. Opening a popup closes every menu, list
/// and picker, and this one then closes itself unseen.
fn close_on_escape(ui: &imgui::Ui) {
    if ui.is_key_pressed_no_repeat(imgui::Key::Escape) {
        ui.open_popup("escape");
        ui.popup("escape", || ui.close_current_popup());
    }
}

fn file(form: &mut Form) {
    let (ui, session) = (form.ui, form.session);
    form.menu_item(Command::from(Document::New).guarded(), false);
    form.menu_item(Dialog::Open.into(), false);
    ui.menu_with_enabled("Open recent", !session.recent().is_empty(), || {
        for path in session.recent() {
            if ui.menu_item(path.display().to_string()) {
                form.send(Command::Open(path.clone(), None).guarded());
            }
        }
    });
    if !session.recoveries().is_empty() {
        form.menu_item(Dialog::Recover.into(), false);
    }
    ui.separator();
    form.menu_item(Document::Save.into(), false);
    form.menu_item(Dialog::Save(None).into(), false);
    ui.separator();
    form.menu_item(WindowCommand::Screenshot.into(), false);
    form.menu_item(session.record_or_stop(), false);
    if cfg!(feature = "hot-reload") {
        form.menu_item(WindowCommand::ReloadShaders.into(), false);
    }
    form.ui.separator();
    form.menu_item(WindowCommand::Quit.into(), false);
}

fn edit(form: &mut Form) {
    let ui = form.ui;
    for (command, what) in timeline::undo_and_redo(form.session) {
        let label = format!("{} {}", command.about().label, what.unwrap_or_default());
        let keys = command.shortcut().map(|keys| keys.to_string());
        let item = ui.menu_item_config(label).enabled(what.is_some());
        form.offer(item.shortcut(keys.unwrap_or_default()).build(), command);
    }
    ui.separator();
    form.menu_item(Command::SpawnAhead, false);
    ui.disabled(form.session.view().selection.is_none(), || {
        form.menu_item(Command::DuplicateSelection, false);
        form.menu_item(Command::DeleteSelection, false);
    });
    form.menu_item(simulation::Edit::DeleteAll.into(), false);
}

fn time(form: &mut Form) {
    form.menu_item(Command::TogglePause, form.session.snapshot().paused);
    let reversed = form.session.snapshot().reversed;
    form.menu_item(simulation::Command::Reverse(!reversed).into(), reversed);
    for command in [
        simulation::Command::Step.into(),
        Command::Slower,
        Command::Faster,
    ] {
        form.menu_item(command, false);
    }
}

fn camera(form: &mut Form) {
    let camera = &form.session.view().camera;
    for command in [
        Command::NextBody,
        Command::PreviousBody,
        Command::FocusSelection,
    ] {
        form.menu_item(command, false);
    }
    form.menu_item(
        Command::Follow(Focus::Barycentre),
        camera.pose().focus == Focus::Barycentre,
    );
    form.ui.separator();
    form.menu_item(Command::ToggleCameraMode, camera.mode == Mode::Fly);
}

fn view(form: &mut Form, panels: &[Box<dyn Panel>]) {
    let (ui, look, interface) = (form.ui, &form.session.view().look, form.session.interface());
    form.menu_item(Command::ToggleTrails, look.trails.show);
    form.menu_item(Command::ToggleGrid, look.grid.show);
    form.menu_item(Command::ToggleTrueScale, look.sizes.true_scale);
    form.menu_item(Command::ToggleChart, look.chart.show);
    ui.separator();
    for panel in panels {
        let open = interface.dock(panel.side()).open.as_deref() == Some(panel.title());
        if ui.menu_item_config(panel.title()).selected(open).build() {
            form.send(Command::ShowPanel(
                panel.side(),
                (!open).then(|| panel.title().into()),
            ));
        }
    }
    ui.separator();
    ui.menu(Command::SetTextSize(1.0).about().label, || {
        for size in TEXT_SIZES {
            let item = ui.menu_item_config(format!("{:.0}%", 100.0 * size));
            if item.selected(size == interface.text_size).build() {
                form.send(Command::SetTextSize(size));
            }
        }
    });
    form.menu_item(Command::TogglePanels, true);
    form.menu_item(WindowCommand::ToggleFullScreen.into(), false);
}

fn reset(form: &mut Form) {
    let simulation = simulation::Command::Reset.into();
    for command in [
        simulation,
        Command::ResetCamera,
        Command::ResetRendering,
        Command::ResetAll,
    ] {
        form.menu_item(command, false);
    }
}

/// From the right edge, and as much of it as fits. Each part keeps a steady width as it counts.
fn status(form: &Form, frame_rate: Option<f64>) {
    let (ui, snapshot) = (form.ui, form.session.snapshot());
    let count = snapshot.bodies.len();
    let rate = frame_rate.map(|rate| format!("{rate:.0} FPS"));
    let pace = match (snapshot.paused, &snapshot.slow) {
        (true, _) => (theme::WARNING, "Paused".into()),
        (false, Some(_)) => (theme::WARNING, Dimension::TimeScale.show(snapshot.achieved)),
        (false, None) => (theme::MUTED, Dimension::TimeScale.show(snapshot.time_scale)),
    };
    // The most wanted first, with the least width of each in ems.
    let mut parts = vec![
        (
            4.2,
            (
                theme::TEXT,
                timeline::moment(snapshot, snapshot.time.seconds()),
            ),
        ),
        (4.4, pace),
        (
            0.0,
            (
                theme::MUTED,
                format!("{count} {}", if count == 1 { "body" } else { "bodies" }),
            ),
        ),
    ];
    parts.extend(rate.map(|rate| (3.4, (theme::MUTED, rate))));

    let gap = 1.1 * form.em();
    let width = |(least, (_, text)): &(f32, (_, String))| {
        ui.calc_text_size(text)[0].max(least * form.em()) + gap
    };
    let ([start, top], end) = (ui.cursor_pos(), ui.window_size()[0]);
    while parts.iter().map(width).sum::<f32>() > end - start && parts.pop().is_some() {}
    let mut x = end - parts.iter().map(width).sum::<f32>();
    for part @ (_, (color, text)) in &parts {
        ui.set_cursor_pos([x.round(), top]);
        ui.text_colored(*color, text);
        x += width(part);
    }
}
