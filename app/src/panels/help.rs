//! The mouse, the keys as the command table has them, and how far to believe the picture.

use super::Panel;
use crate::command::{self, Command, WindowCommand};
use crate::overlay::{Form, theme};
use crate::session::Side;
use crate::spawn::POINT_MASS_NOTE;

/// What is read as a motion, and so is in no table of shortcuts.
const MOTIONS: [(&str, &str); 11] = [
    ("Click", "Select a body"),
    ("Double-click", "Follow it"),
    ("Ctrl+drag", "Throw a new body"),
    ("Drag", "Turn the view"),
    ("Shift+drag", "Slide the view"),
    ("Scroll or pinch", "Zoom"),
    ("W A S D", "Move"),
    ("Q E", "Move south, north"),
    ("Shift, Alt", "Move faster, slower"),
    ("Click a tab", "Open or fold a panel"),
    ("Escape", "Close, or cancel"),
];

const REAL: [&str; 3] = [
    "Every body pulls on every other by Newton's law, with Einstein's first correction where relativity is on. Masses, distances and speeds are real.",
    "The presets of the real sky start from JPL's DE440 ephemeris.",
    "Bodies collide at their real radii. A higher time scale takes more steps, never longer ones, and Diagnostics shows the error.",
];

const EXAGGERATED: [&str; 4] = [
    "Bodies are drawn far larger than they are, until you close in or choose true scale.",
    "The grid pictures the potential. It is not the shape of space, and light bodies dent it too much.",
    "Light does not fade with distance, and the background stars are not the real sky's.",
    POINT_MASS_NOTE,
];

pub(super) struct Help {
    /// Each command's keys, and its label.
    keys: Vec<(String, &'static str)>,
    /// Whether the keys are shown, or what is real.
    page: usize,
}

impl Help {
    pub fn new() -> Self {
        let mut keys: Vec<(String, &str)> = Vec::new();
        let idle = |command: &Command| {
            matches!(command, Command::Window(WindowCommand::ReloadShaders))
                && !cfg!(feature = "hot-reload")
        };
        for (shortcut, command) in command::shortcuts()
            .into_iter()
            .filter(|(_, command)| !idle(command))
        {
            let label = command.about().label;
            match keys.iter_mut().find(|(_, other)| *other == label) {
                Some((known, _)) => *known += &format!(" or {shortcut}"),
                None => keys.push((shortcut.to_string(), label)),
            }
        }
        Self { keys, page: 0 }
    }
}

impl Panel for Help {
    fn title(&self) -> &'static str {
        "Help"
    }

    fn side(&self) -> Side {
        Side::Right
    }

    fn draw(&mut self, form: &mut Form) {
        let pages = ["Mouse and keys", "What is real"];
        self.page = form.toggles(pages, Some(self.page)).unwrap_or(self.page);
        if self.page == 0 {
            form.heading("Moving about");
            for (motion, effect) in MOTIONS {
                form.value(motion, "", theme::TEXT, effect);
            }
            form.heading("Keys");
            for (keys, label) in &self.keys {
                form.value(keys, "", theme::TEXT, label);
            }
        } else {
            for (heading, facts) in [("Real", &REAL[..]), ("Exaggerated", &EXAGGERATED)] {
                form.heading(heading);
                facts.iter().for_each(|fact| form.text(theme::TEXT, fact));
            }
        }
    }
}
