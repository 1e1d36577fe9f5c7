//! Turns the keys and the pointer into commands, when no panel wants them.
//!
//! It reads ImGui's input and not the window's, so that a click on a field and the keys typed
//! after it are seen in order however slowly frames come.

use glam::{DVec2, DVec3, Vec2};
use imgui::{Key, MouseButton};

use super::Form;
use crate::command::{self, Command};
use crate::view::{Lens, Mode};

/// Radians turned by dragging one point, in orbit. In flight the view moves with the pointer.
const TURN_RATE: f64 = 0.006;
/// The keys that move right, ahead and up, each with its opposite.
const MOVES: [(Key, Key); 3] = [(Key::D, Key::A), (Key::W, Key::S), (Key::E, Key::Q)];
/// Shift multiplies speeds by this, and Alt divides them.
const HURRY: f64 = 5.0;

/// Call this after the panels, so that it knows whether one is being typed in.
pub(super) fn keys(form: &mut Form) {
    let (ui, io) = (form.ui, form.ui.io());
    if io.want_text_input || ui.is_any_item_active() || form.session.dialog().is_some() {
        return;
    }
    for (shortcut, command) in command::shortcuts() {
        for _ in 0..shortcut.presses(ui) {
            form.send(command.clone());
        }
    }
    let held = |key| f64::from(ui.is_key_down(key));
    let direction = DVec3::from(MOVES.map(|(more, less)| held(more) - held(less)));
    if let Some(direction) = direction
        .try_normalize()
        .filter(|_| !io.key_ctrl && !io.key_super)
    {
        form.send(Command::Fly(
            direction * pace(io) * f64::from(io.delta_time),
        ));
    }
}

/// Dragging and scrolling over the scene. `left` is whether the left button drags the camera.
pub(super) fn pointer(form: &mut Form, lens: &Lens, left: bool) {
    let (ui, io) = (form.ui, form.ui.io());
    if io.want_capture_mouse {
        return;
    }
    if io.mouse_wheel != 0.0 {
        form.send(Command::Scroll(f64::from(io.mouse_wheel) * pace(io).sqrt()));
    }
    let moved = Vec2::from(io.mouse_delta).as_dvec2();
    if moved == DVec2::ZERO {
        return;
    }
    // When frames are slow, most of a drag arrives with its release.
    let held = |button| {
        (ui.is_mouse_down(button) || ui.is_mouse_released(button)) && !ui.is_mouse_clicked(button)
    };
    if held(MouseButton::Middle) || (left && io.key_shift) {
        form.send(Command::Pan(moved * lens.pixel_angle()));
    } else if left || held(MouseButton::Right) {
        let rate = match form.session.view().camera.mode {
            Mode::Orbit => TURN_RATE / f64::from(lens.viewport.scale),
            Mode::Fly => 2.0 * lens.pixel_angle(),
        };
        form.send(Command::Turn(moved * rate));
    }
}

fn pace(io: &imgui::Io) -> f64 {
    HURRY.powi(i32::from(io.key_shift) - i32::from(io.key_alt))
}
