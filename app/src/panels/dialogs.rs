//! The questions that stand over the whole window: which file, and what to do with unsaved work.

use std::path::PathBuf;

use glam::Vec2;
use imgui::{Condition, Key, StyleColor, StyleVar, WindowFlags};
use universe_engine::units::Dimension;

use super::file_picker::{FilePicker, Purpose};
use crate::command::{Command, Dialog, Document, Film, Shortcut, WindowCommand};
use crate::film::Footage;
use crate::overlay::{Form, theme};
use crate::session::Tone;
use crate::store::Recovery;

/// In ems.
const WIDTH: f32 = 36.0;

/// What is half done in the open dialog.
#[derive(Default)]
pub(crate) struct Dialogs {
    picker: Option<FilePicker>,
    /// The unsaved work that is listed, each with its caption. One that is discarded keeps its
    /// row, or the second click of a double click would fall on the next.
    listed: Vec<(PathBuf, String)>,
    /// Of its contents in the last frame, in pixels.
    height: f32,
}

impl Dialogs {
    /// Draws the session's dialog, if it has one, on a veil that takes every click.
    pub fn draw(&mut self, form: &mut Form) {
        let Some(dialog) = form.session.dialog() else {
            (self.picker, self.listed) = (None, Vec::new());
            return;
        };
        let (ui, em) = (form.ui, form.em());
        let display = Vec2::from(ui.io().display_size);
        let _colors = [
            (StyleColor::WindowBg, [0.0, 0.0, 0.0, 0.55]),
            (StyleColor::ChildBg, ui.style_color(StyleColor::MenuBarBg)),
        ]
        .map(|(part, color)| ui.push_style_color(part, color));
        let _round = ui.push_style_var(StyleVar::ChildRounding(0.35 * em));
        let veil = ui.window("dialog").position([0.0; 2], Condition::Always);
        let flags =
            WindowFlags::NO_DECORATION | WindowFlags::NO_MOVE | WindowFlags::NO_SCROLL_WITH_MOUSE;
        let Some(_veil) = veil
            .size(display.to_array(), Condition::Always)
            .flags(flags)
            .begin()
        else {
            return;
        };
        let size = Vec2::new(WIDTH * em, self.height)
            .min(display - em)
            .max(Vec2::splat(4.0 * em));
        // Its top keeps still as it grows.
        let top = (0.18 * display.y).min(0.5 * (display.y - size.y));
        ui.set_cursor_pos([(0.5 * (display.x - size.x)).round(), top.round()]);
        let sheet = ui.child_window("sheet").size(size.to_array()).border(true);
        sheet.build(|| {
            self.contents(form, dialog);
            // The messages themselves may be under the veil.
            let said = form.session.messages();
            if let Some(refusal) = said.filter(|said| said.tone == Tone::Error).last() {
                form.text(theme::ERROR, &refusal.text);
            }
            self.height = ui.cursor_pos()[1] + (0.4 * em).round();
        });
        if ui.is_key_pressed_no_repeat(Key::Escape) {
            form.send(Document::Ask(None));
        }
    }

    fn contents(&mut self, form: &mut Form, dialog: &Dialog) {
        let mut pick = |purpose| {
            let fresh = || FilePicker::new(purpose, form.session);
            let mut picker = self
                .picker
                .take()
                .filter(|old| old.purpose == purpose)
                .unwrap_or_else(fresh);
            let chosen = picker.draw(form);
            self.picker = Some(picker);
            chosen
        };
        let answer = match dialog {
            Dialog::Open => pick(Purpose::Open).map(|path| Command::Open(path, None).guarded()),
            Dialog::Save(then) => pick(Purpose::Save).map(|path| match then {
                Some(then) => Document::SaveThen(path, then.clone()).into(),
                None => Command::Save(path),
            }),
            Dialog::Export(plot) => {
                pick(Purpose::Export).map(|path| Document::Export(*plot, path).into())
            }
            Dialog::Record => pick(Purpose::Record).map(|path| Film::Record(path).into()),
            Dialog::Unsaved(then) => unsaved(form, then),
            Dialog::Recording => recording(form),
            Dialog::Recover => recover(form, &mut self.listed),
        };
        if let Some(command) = answer {
            form.send(command);
        }
    }
}

fn unsaved(form: &mut Form, then: &Command) -> Option<Command> {
    let session = form.session;
    form.strong(
        theme::TEXT,
        format!("Save your edits to \"{}\"?", session.title()),
    );
    let keys = [Key::S, Key::D].map(Shortcut::Ctrl);
    form.note(format!(
        "They are in no file, and will be lost otherwise. {} saves, and {} does not.",
        keys[0], keys[1]
    ));
    form.ui.spacing();
    let next = Box::new(then.clone());
    let save = match session.file() {
        Some(file) => Document::SaveThen(file.into(), next).into(),
        None => Dialog::Save(Some(next)).into(),
    };
    let answers = [
        ("Save", save),
        ("Don't save", then.clone()),
        ("Cancel", Document::Ask(None).into()),
    ];
    let labels = answers.each_ref().map(|(label, _)| *label);
    form.toggles(labels, Some(0))
        .or(keys.iter().position(|key| key.presses(form.ui) > 0))
        .map(|place| answers[place].1.clone())
}

fn recording(form: &mut Form) -> Option<Command> {
    form.strong(theme::TEXT, "Quit before the video is finished?");
    let key = Shortcut::Ctrl(Key::D);
    if let Some(Footage { done, frames }) = form.session.footage() {
        form.note(format!(
            "It would end after {done} of its {frames} frames. {key} quits."
        ));
    }
    form.ui.spacing();
    let pressed = (key.presses(form.ui) > 0).then_some(1);
    match form
        .toggles(["Go on recording", "Quit"], Some(0))
        .or(pressed)?
    {
        0 => Some(Document::Ask(None).into()),
        _ => Some(WindowCommand::Quit.into()),
    }
}

fn caption(work: &Recovery) -> String {
    let age = work.written.elapsed().unwrap_or_default().as_secs_f64();
    let title = if work.title.is_empty() {
        "Untitled"
    } else {
        &work.title
    };
    format!(
        "{title}, {} ago",
        Dimension::Duration.show_digits(age.round(), 2)
    )
}

fn recover(form: &mut Form, listed: &mut Vec<(PathBuf, String)>) -> Option<Command> {
    let (ui, offered) = (form.ui, form.session.recoveries());
    if listed.is_empty() {
        listed.extend(
            offered
                .iter()
                .map(|work| (work.path().into(), caption(work))),
        );
    }
    form.strong(theme::TEXT, "There is unsaved work from an earlier run");
    for (place, (path, caption)) in listed.iter().enumerate() {
        let _id = ui.push_id_usize(place);
        ui.separator();
        let _gone = ui.begin_disabled(offered.iter().all(|work| work.path() != path));
        form.text(theme::TEXT, caption);
        form.buttons([
            Command::from(Document::Restore(path.clone())).guarded(),
            Document::Discard(path.clone()).into(),
        ]);
    }
    ui.separator();
    let later = ui.button("Later");
    form.tooltip("It stays in the File menu, and is offered again at the next start.");
    later.then(|| Document::Ask(None).into())
}
