//! The words that stand over the scene itself: what the camera is doing and what is exaggerated at
//! the bottom, and messages, notices and progress at the top.

use glam::Vec2;
use imgui::StyleVar;
use universe_engine::units::Dimension;

use super::{Form, ink, pinned, theme};
use crate::command::{Command, Film};
use crate::session::Tone;
use crate::simulation::{self, Progress};
use crate::view::{Focus, Lens, Mode};

/// The width at which a message wraps, in ems.
const MESSAGE_WIDTH: f32 = 34.0;

/// Returns the height of the top of the words at the bottom, if they show.
pub(super) fn draw(form: &mut Form, lens: &Lens) -> Option<f32> {
    messages(form, lens);
    (form.session.interface().panels).then(|| footer(form, lens))
}

fn footer(form: &Form, lens: &Lens) -> f32 {
    let (view, bodies) = (form.session.view(), &form.session.snapshot().bodies);
    let camera = &view.camera;
    let focus = match camera.pose().focus {
        Focus::Barycentre => "the barycentre".into(),
        Focus::Origin => "a fixed point".into(),
        body => body.name(bodies),
    };
    let place = match camera.mode {
        Mode::Fly => format!("Flying at {}/s", Dimension::Length.show(camera.speed())),
        Mode::Orbit if camera.altitude() < 0.5 * camera.distance() => {
            format!(
                "{} above {focus}",
                Dimension::Length.show(camera.altitude())
            )
        }
        Mode::Orbit => format!("{} from {focus}", Dimension::Length.show(camera.distance())),
    };
    let enlarged = view.enlarges(bodies, lens);
    let caveats = [
        (enlarged, "Sizes are exaggerated."),
        (view.look.grid.show, "The grid is a visualisation."),
        (
            view.look.guides.vectors,
            "Green is velocity, orange is force.",
        ),
    ];
    let caveats: Vec<&str> = caveats
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|&(_, text)| text)
        .collect();
    let caveats = caveats.join(" ");

    let (ui, em) = (form.ui, form.em());
    let [min, max] = lens.viewport.free;
    let (left, right, bottom) = (min.x + 0.8 * em, max.x - 0.8 * em, max.y - 0.6 * em);
    let size = |text: &str| Vec2::from(ui.calc_text_size(text));
    let caption = |x: f32, text: &str| {
        let at = Vec2::new(x, bottom - size(text).y).round();
        ink::write(form, at, theme::MUTED, text);
        at.y
    };
    if caveats.is_empty() {
        caption(left, &form.wrap(&place, right - left))
    } else if size(&place).x + em + size(&caveats).x > right - left {
        caption(
            left,
            &form.wrap(&format!("{place}\n{caveats}"), right - left),
        )
    } else {
        caption(left, &place);
        caption(right - size(&caveats).x, &caveats)
    }
}

fn messages(form: &mut Form, lens: &Lens) {
    let (ui, em, session) = (form.ui, form.em(), form.session);
    let snapshot = session.snapshot();
    let said = session.messages().map(|message| {
        let color = match message.tone {
            Tone::News => theme::GOOD,
            Tone::Caution => theme::WARNING,
            Tone::Error => theme::ERROR,
        };
        (color, &message.text)
    });
    let notices = snapshot
        .notices
        .iter()
        .filter(|_| session.interface().panels);
    let lines: Vec<_> = notices
        .map(|notice| (theme::WARNING, notice))
        .chain(said)
        .collect();
    if lines.is_empty() && snapshot.progress.is_none() && session.footage().is_none() {
        return;
    }
    let [min, max] = lens.viewport.free;
    let _shape = [
        StyleVar::WindowRounding(0.35 * em),
        StyleVar::WindowBorderSize(1.0),
    ]
    .map(|shape| ui.push_style_var(shape));
    // Low enough to clear the tabs of a folded dock.
    let top = Vec2::new(0.5 * (min.x + max.x), min.y + 2.4 * em).round();
    let Some(_window) = pinned(form, "messages", top, [0.5, 0.0])
        .always_auto_resize(true)
        .begin()
    else {
        return;
    };
    let width = (MESSAGE_WIDTH * em).min(max.x - min.x - 2.0 * em).max(em);
    // For a word that is longer than a line, such as a path.
    let _wrap = ui.push_text_wrap_pos_with_pos(ui.cursor_pos()[0] + width);
    for (color, text) in lines {
        ui.text_colored(color, form.wrap(text, width));
    }
    if let Some(progress) = snapshot.progress {
        awaited(form, progress, simulation::Command::Cancel.into(), width);
    }
    if let Some(footage) = session.footage() {
        let (label, fraction) = ("Recording", Some(footage.share()));
        awaited(form, Progress { label, fraction }, Film::Stop.into(), width);
    }
    // Dismissing them would move a button from under the pointer, before it is let go.
    if ui.is_window_hovered()
        && !ui.is_any_item_hovered()
        && ui.is_mouse_clicked(imgui::MouseButton::Left)
    {
        form.send(Command::DismissMessages);
    }
}

/// How far something has got, if that is known, and a button that gives it up, within `width`.
fn awaited(form: &mut Form, progress: Progress, give_up: Command, width: f32) {
    let (ui, em) = (form.ui, form.em());
    if let Some(fraction) = progress.fraction {
        imgui::ProgressBar::new(fraction as f32)
            .size([12.0 * em, 0.0])
            .overlay_text(progress.label)
            .build(ui);
    } else {
        ui.align_text_to_frame_padding();
        ui.text(format!("{}…", progress.label));
    }
    if ui.item_rect_size()[0] + em + form.button_width(give_up.about().label) <= width {
        ui.same_line();
    }
    form.buttons([give_up]);
}
