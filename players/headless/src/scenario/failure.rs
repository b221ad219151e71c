//! Why a scenario did not pass, and how that is shown.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_width::UnicodeWidthStr;

use super::line::Line;
use crate::StepError;
use crate::describe::printable;
use crate::words::{Typo, nearest, span_of};

/// An expectation that did not hold, a script that failed, or a scenario that cannot be played.
///
/// It displays, and debugs, as the whole report: the place, what was expected and found, why, and what happened last.
/// Names from a document cannot act on a terminal there.
#[derive(Clone)]
pub struct Failure(Box<Report>);

#[derive(Clone, Default)]
struct Report {
    is_unusable: bool,
    message: String,
    file: Option<PathBuf>,
    /// Its number and its text.
    line: Option<(usize, String)>,
    caret: Option<Range<usize>>,
    /// A word of the line to put the caret under, once the line is known.
    culprit: Option<String>,
    /// Each is a heading with its lines.
    sections: Vec<(String, Vec<String>)>,
}

impl Failure {
    /// What went wrong, in short.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The scenario's file, if it came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The number of the line, from 1, unless the fault is that of a whole file.
    pub fn line(&self) -> Option<usize> {
        self.0.line.as_ref().map(|(number, _)| *number)
    }

    /// Whether the test itself is at fault, with a typo or a missing file, and not what it tests.
    pub fn is_unusable(&self) -> bool {
        self.0.is_unusable
    }

    pub(super) fn failed(message: impl Into<String>) -> Self {
        Self(Box::new(Report { message: message.into(), ..Report::default() }))
    }

    pub(super) fn unusable(message: impl Into<String>) -> Self {
        Self(Box::new(Report { is_unusable: true, message: message.into(), ..Report::default() }))
    }

    pub(super) fn unloadable(error: ossein::LoadError) -> Self {
        let text = error.to_string();
        let mut lines = text.lines().map(String::from);
        Self::unusable(lines.next().unwrap_or_default()).with("also", lines)
    }

    pub(super) fn typo(Typo { span, message }: Typo, number: usize, text: &str) -> Self {
        let mut failure = Self::unusable(message);
        (failure.0.line, failure.0.caret) = (Some((number, text.into())), Some(span));
        failure
    }

    /// A name that the document does not have.
    pub(super) fn unknown<'a>(kind: &str, name: &str, within: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MAX_LISTED: usize = 30;
        let known: Vec<_> = known.into_iter().collect();
        let advice = match nearest(name, known.iter().copied()) {
            Some(meant) => format!("did you mean {meant:?}?"),
            None if known.is_empty() => "it has none".into(),
            None if known.len() > MAX_LISTED => format!("it has {} and more", known[..MAX_LISTED].join(", ")),
            None => format!("it has {}", known.join(", ")),
        };
        Self::unusable(format!("no {kind} {name:?} in {within}; {advice}")).blaming(name)
    }

    pub(super) fn blaming(mut self, word: &str) -> Self {
        self.0.culprit = Some(word.into());
        self
    }

    /// Gives it a line, unless it has one.
    pub(super) fn at(self, line: &Line) -> Self {
        self.at_text(line.number, &line.text)
    }

    pub(super) fn at_text(mut self, number: usize, text: &str) -> Self {
        if self.0.line.is_none() {
            self.0.caret = self.0.culprit.as_ref().and_then(|word| span_of(text, word));
            self.0.line = Some((number, text.into()));
        }
        self
    }

    pub(super) fn in_file(mut self, path: Option<&Path>) -> Self {
        self.0.file = path.map(PathBuf::from);
        self
    }

    /// Adds lines under a heading, if there are any.
    pub(super) fn with(mut self, heading: impl Into<String>, lines: impl IntoIterator<Item = String>) -> Self {
        let lines: Vec<_> = lines.into_iter().collect();
        self.0.sections.extend((!lines.is_empty()).then(|| (heading.into(), lines)));
        self
    }
}

impl From<ossein::Error> for Failure {
    fn from(error: ossein::Error) -> Self {
        match &error {
            ossein::Error::Unknown { kind, name, within, known, .. } => {
                Self::unknown(kind, name, within, known.iter().map(String::as_str))
            }
            ossein::Error::NoMachine => Self::unusable("no state machine is running; start one with `machine NAME`"),
            _ => Self::unusable(error.to_string()),
        }
    }
}

impl From<StepError> for Failure {
    fn from(error: StepError) -> Self {
        match &error {
            StepError::Player(error) => error.clone().into(),
            StepError::BadValue { value, .. } => Self::unusable(error.to_string()).blaming(value),
            StepError::NoHitArea(slot) => Self::failed(error.to_string()).blaming(slot),
            StepError::Malformed(message) => Self::unusable(message),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { message, file, line, caret, sections, .. } = &*self.0;
        match (file.as_ref().map(|file| printable(&file.to_string_lossy())), self.line()) {
            (Some(file), Some(number)) => write!(f, "{file}:{number}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(number)) => write!(f, "line {number}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(message))?;
        if let Some((number, text)) = line {
            let shown = |text: &str| printable(&text.replace('\t', " "));
            write!(f, "\n{number:>5} | {}", shown(text))?;
            if let Some(span) = caret {
                let (indent, width) = (shown(&text[..span.start]).width(), shown(&text[span.clone()]).width());
                // With no width, it marks the place of a word that is missing.
                let indent = " ".repeat(indent + usize::from(span.is_empty()));
                write!(f, "\n{} | {indent}{}", " ".repeat(number.to_string().len().max(5)), "^".repeat(width.max(1)))?;
            }
        }
        for (heading, lines) in sections {
            write!(f, "\n  {}:", printable(heading))?;
            lines.iter().try_for_each(|line| write!(f, "\n    {}", printable(line)))?;
        }
        Ok(())
    }
}

/// The same as `Display`, because `unwrap` and a failing `#[test]` show this one.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
