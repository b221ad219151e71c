use std::fmt::{self, Write};

use ossein_core::model::{Id, Table};
use ossein_core::{Quoted, Value};

/// A call that could not be carried out. It has changed nothing.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The document has nothing of that name.
    #[error("no {kind} {} in {within}; {}", Quoted(name), list(kind, known))]
    #[non_exhaustive]
    Unknown {
        /// What was asked for, such as `input` or `bone`.
        #[doc(hidden)]
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// Where it was looked for, such as `machine "knight"`.
        #[doc(hidden)]
        within: String,
        /// The names that are there.
        known: Vec<String>,
    },
    /// A number is NaN or infinite, or a value does not suit its input.
    #[error("{what} cannot be {value}; give {wanted}")]
    #[non_exhaustive]
    BadValue {
        /// What was being set.
        #[doc(hidden)]
        what: String,
        /// What was given.
        #[doc(hidden)]
        value: String,
        /// What it takes.
        #[doc(hidden)]
        wanted: &'static str,
    },
    /// The call needs a state machine, and the player is not running one.
    #[error("no state machine is running; start one with `use_machine`")]
    NoMachine,
    /// The call needs an animation on a track, and there is none.
    #[error("no animation is playing there; start one with `play`")]
    NotPlaying,
    /// A handle belongs to another document or another state machine.
    #[error("this {0} handle belongs to another document or machine; look it up again")]
    ForeignHandle(#[doc(hidden)] &'static str),
    /// A snapshot was refused.
    #[error(transparent)]
    BadSnapshot(crate::SnapshotError),
}

impl Error {
    pub(crate) fn unknown(
        kind: &'static str,
        name: &str,
        within: String,
        known: impl Iterator<Item: ToString>,
    ) -> Self {
        Self::Unknown { kind, name: name.into(), within, known: known.map(|name| name.to_string()).collect() }
    }
}

/// The same as `Display`, because `unwrap` and `main` show this one.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn list(kind: &str, known: &[String]) -> String {
    const MAX_LISTED: usize = 100;
    if known.is_empty() {
        return "it has none".into();
    }
    let plural = if kind.ends_with('s') { "es" } else { "s" };
    let mut text = format!("its {kind}{plural} are {}", known[..known.len().min(MAX_LISTED)].join(", "));
    if known.len() > MAX_LISTED {
        // Writing to a string cannot fail.
        let _ = write!(text, " and {} more", known.len() - MAX_LISTED);
    }
    text
}

/// Finds an object by id or name, or says which there are.
pub(crate) fn find<I: Id, T>(
    table: &Table<I, T>,
    kind: &'static str,
    name: &str,
    within: impl FnOnce() -> String,
) -> Result<I, Error> {
    table
        .find(name)
        .ok_or_else(|| Error::unknown(kind, name, within(), table.labels().iter().map(|label| label.display())))
}

pub(crate) fn finite(what: &str, number: f64) -> Result<f64, Error> {
    match number.is_finite() {
        true => Ok(number),
        false => Err(Error::BadValue {
            what: what.into(),
            value: Value::from(number).to_string(),
            wanted: "a finite number",
        }),
    }
}
