//! Tells what the left button means over the scene: a click, a double click, a throw, or a drag
//! that is left to the camera.

use std::time::{Duration, Instant};

use glam::Vec2;
use imgui::{Key, MouseButton, MouseCursor};
use universe_engine::BodyId;

use super::Form;
use crate::command::Command;
use crate::simulation;
use crate::view::labels::Labels;
use crate::view::{Focus, Lens, View};

/// A press that moves farther than this many points is a drag.
const TREMBLE: f32 = 5.0;
/// On the wall clock. ImGui's own stands still while the window rests, so to it any two clicks on
/// a paused scene are a double click.
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// Among more bodies than this, looking for points under the pointer is too slow for every frame.
const MOST_HOVERED: usize = 20_000;

/// What the left button is in the middle of.
#[derive(Debug, Default)]
pub(super) struct Gestures {
    /// The body that a click would be about.
    pub hovered: Option<BodyId>,
    press: Option<Press>,
    last_click: Option<(Instant, Vec2)>,
}

#[derive(Clone, Copy, Debug)]
struct Press {
    at: Vec2,
    throws: bool,
    dragged: bool,
}

impl Gestures {
    /// Reads one frame's input. Returns whether the left button is dragging the camera.
    pub fn read(&mut self, form: &mut Form, lens: &Lens, labels: &Labels) -> bool {
        let (ui, io, view) = (form.ui, form.ui.io(), form.session.view());
        let pixel = Vec2::from(io.mouse_pos);
        let over = !io.want_capture_mouse && ui.is_current_mouse_pos_valid();
        if over && ui.is_mouse_clicked(MouseButton::Left) {
            self.press = Some(Press {
                at: pixel,
                throws: !io.key_shift && (view.throw_tool || io.key_ctrl || io.key_super),
                dragged: false,
            });
        }
        let is_busy = io.want_text_input || form.session.dialog().is_some();
        if ui.is_key_pressed_no_repeat(Key::Escape) && !is_busy {
            if self.press.take().is_some() {
                form.send(Command::CancelThrow);
            } else if form.session.snapshot().progress.is_some() {
                form.send(simulation::Command::Cancel);
            } else if view.throw_tool {
                form.send(Command::ToggleThrowTool);
            } else if view.selection.is_some() && over {
                form.send(Command::Select(None));
            }
        }

        let bodies = &*form.session.snapshot().bodies;
        let dragging = self.press.is_some_and(|press| press.dragged);
        self.hovered = match &view.throw {
            Some(throw) => throw.target,
            None if !over || dragging => None,
            None => {
                let under = if bodies.len() > MOST_HOVERED {
                    View::spheres_under
                } else {
                    View::under
                };
                (under(view, bodies, lens.pointer(pixel)).first().copied()).or(labels.at(pixel))
            }
        };
        if self.hovered.is_some() {
            ui.set_mouse_cursor(Some(MouseCursor::Hand));
        }

        let Some(mut press) = self.press.take() else {
            return false;
        };
        let moved = ui.is_current_mouse_pos_valid()
            && pixel.distance(press.at) > TREMBLE * lens.viewport.scale;
        if press.throws && moved && !press.dragged {
            let kind = form.session.interface().spawn_kind;
            form.send(Command::BeginThrow(kind, lens.pointer(press.at)));
        }
        press.dragged |= moved;
        let aimed = view
            .throw
            .as_ref()
            .is_some_and(|throw| throw.pixel == pixel);
        if press.throws && press.dragged && !aimed && ui.is_current_mouse_pos_valid() {
            form.send(Command::AimThrow(lens.pointer(pixel)));
        }
        if ui.is_mouse_down(MouseButton::Left) {
            self.press = Some(press);
        } else if !press.dragged {
            self.click(form, lens, labels, press.at);
        } else if press.throws {
            // A window that loses the focus lets go of its buttons, and that is not a throw.
            form.send(
                match ui.is_mouse_released(MouseButton::Left) && !io.app_focus_lost {
                    true => Command::ReleaseThrow,
                    false => Command::CancelThrow,
                },
            );
        }
        press.dragged && !press.throws
    }

    fn click(&mut self, form: &mut Form, lens: &Lens, labels: &Labels, pixel: Vec2) {
        let (view, bodies) = (form.session.view(), &form.session.snapshot().bodies);
        let double = self.last_click.take().is_some_and(|(when, at)| {
            when.elapsed() < DOUBLE_CLICK && at.distance(pixel) < TREMBLE * lens.viewport.scale
        });
        let pointer = lens.pointer(pixel);
        let named = labels
            .at(pixel)
            .filter(|_| view.spheres_under(bodies, pointer).is_empty());
        form.send(match (named, double) {
            (Some(id), true) => Command::Follow(Focus::Body(id)),
            (Some(_), false) => Command::Select(named),
            (None, true) => Command::FocusAt(pointer),
            (None, false) => Command::Pick(pointer),
        });
        self.last_click = (!double).then(|| (Instant::now(), pixel));
    }
}
