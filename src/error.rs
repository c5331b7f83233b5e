//! The one error type: a message for a person, and whether their input was at fault.

use std::fmt::Display;

/// Why something could not be done. Its text names the cause and, where there is one, the remedy.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    bad_input: bool,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { message: message.into(), bad_input: true }
    }

    pub(crate) fn failure(message: impl Into<String>) -> Self {
        Self { message: message.into(), bad_input: false }
    }

    /// Says where it happened: a file, a line or a flag.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// True when an argument or a file was wrong, false when the machine let us down.
    pub fn is_bad_input(&self) -> bool {
        self.bad_input
    }
}

/// Returns early with a bad-input error.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::Error::input(format!($($message)*))) };
}
pub(crate) use refuse;

/// The known name that a mistyped one most likely meant, if any is near enough to help.
pub fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.55;
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let is_part = typed.len().min(name.len()) > 2 && (name.contains(&typed) || typed.contains(name));
        strsim::normalized_damerau_levenshtein(&typed, name) + if is_part { 0.4 } else { 0.0 }
    };
    known
        .into_iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|name| likeness(name) >= LEAST_LIKENESS)
}
