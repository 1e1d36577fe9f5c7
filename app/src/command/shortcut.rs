//! A key, or a key with Ctrl or Shift, that sends a command.

use std::fmt;

use imgui::{Key, Ui};

/// One way to send a command from the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// A key alone.
    Plain(Key),
    /// A key with Shift.
    Shift(Key),
    /// A key with Ctrl, or with Command on a Mac.
    Ctrl(Key),
    /// Whichever keys type this sign in the user's layout. It repeats while it is held.
    Sign(char),
}

impl Shortcut {
    /// How many times it was pressed since the last frame.
    pub fn presses(self, ui: &Ui) -> usize {
        let io = ui.io();
        let modifiers = (io.key_ctrl || io.key_super, io.key_shift);
        let (key, wanted) = match self {
            Self::Sign(sign) => {
                return io
                    .input_queue_characters()
                    .filter(|&typed| typed == sign)
                    .count();
            }
            Self::Plain(key) => (key, (false, false)),
            Self::Shift(key) => (key, (false, true)),
            Self::Ctrl(key) => (key, (true, false)),
        };
        usize::from(modifiers == wanted && !io.key_alt && ui.is_key_pressed_no_repeat(key))
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(key) => write!(f, "{key:?}"),
            Self::Shift(key) => write!(f, "Shift+{key:?}"),
            Self::Ctrl(key) => write!(f, "Ctrl+{key:?}"),
            Self::Sign(sign) => write!(f, "{sign}"),
        }
    }
}
