//! What the app has to say in answer to a command.

use std::time::{Duration, Instant};

/// The most that are kept, and so shown, at once.
const KEPT: usize = 4;

/// A sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// What happened.
    pub text: String,
    /// How it is to be taken.
    pub tone: Tone,
}

/// The kinds of message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Something was done.
    News,
    /// There is a limit to how far the scene can be trusted.
    Caution,
    /// A refusal or a failure.
    Error,
}

impl Message {
    /// Something was done.
    pub fn news(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            tone: Tone::News,
        }
    }

    /// Something could not be done.
    pub fn error(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            tone: Tone::Error,
        }
    }
}

/// The latest messages, each with the moment at which it will have been read.
#[derive(Debug, Default)]
pub(super) struct Messages(Vec<(Message, Instant)>);

impl Messages {
    pub fn push(&mut self, message: Message) {
        let long = message.tone != Tone::News || message.text.len() > 60;
        let reading = Duration::from_secs(if long { 12 } else { 4 });
        self.0.retain(|(old, _)| *old != message);
        self.0.push((message, Instant::now() + reading));
        self.0.drain(..self.0.len().saturating_sub(KEPT));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Message> {
        self.0.iter().map(|(message, _)| message)
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.0.iter().map(|&(_, expiry)| expiry).min()
    }

    pub fn expire(&mut self, now: Instant) {
        self.0.retain(|&(_, expiry)| expiry > now);
    }

    pub fn withdraw(&mut self, text: &str) {
        self.0.retain(|(message, _)| message.text != text);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
