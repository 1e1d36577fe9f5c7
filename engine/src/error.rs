//! What can go wrong, in words that a user can act on.

use std::fmt::Display;

/// An error of the engine. Whatever returns one has changed nothing, except that a run which
/// fails stands at its last good state.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// A scene, a value or a combination of settings that cannot be used. The text gives the
    /// place, then the cause.
    #[error("{0}")]
    Invalid(String),
    /// The motion cannot be followed any further. The text names the body.
    #[error("{0}")]
    Breakdown(String),
    /// The [`Interrupt`](crate::Interrupt) was raised. The run can go on as if it had not been.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid(cause.into())
    }

    /// Puts a place, such as a file or a key, in front of the cause.
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other,
        }
    }

    /// For an error at a key: puts the path of the object that holds the key in front of it.
    pub fn within(self, object: impl Display) -> Self {
        match self {
            Self::Invalid(keyed) => Self::Invalid(format!("{object}.{keyed}")),
            other => other,
        }
    }
}

/// `Ok` if `condition` holds, and otherwise an error at `place`.
pub(crate) fn require(condition: bool, place: &str, cause: &str) -> Result<(), Error> {
    if condition {
        Ok(())
    } else {
        Err(Error::invalid(cause).at(place))
    }
}

/// The same for a number that must be zero or more.
pub(crate) fn require_size(place: &str, value: f64) -> Result<(), Error> {
    let fits = value >= 0.0 && value.is_finite();
    require(fits, place, "must be zero or more, and finite")
}

/// What to tell someone who wrote `word` where one of `known` belongs: the nearest if one is
/// near, and otherwise the choices.
pub fn suggestion<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    const MOST_LISTED: usize = 24;
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), &name.to_lowercase());
    let nearest = known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        // In a word as short as a unit, one letter is all the meaning.
        Some(name) if likeness(name) > 0.8 && word.len() > 2 => format!("did you mean \"{name}\"?"),
        Some(_) if known.len() <= MOST_LISTED => format!("use one of {}", known.join(", ")),
        Some(_) => format!("use one of {} and so on", known[..MOST_LISTED].join(", ")),
        None => "there is none to choose from".into(),
    }
}
