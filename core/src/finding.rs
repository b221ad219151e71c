//! Faults in documents.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::built_with::{SPINE, TOOLS};

/// A fault in a document, with its place in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How bad it is.
    pub severity: Severity,
    /// Its kind, such as `unknown-reference`.
    pub code: &'static str,
    /// Where it is.
    pub place: Place,
    /// The line of that place, from 1. Only a check works it out, and only in a text file.
    pub line: Option<u32>,
    /// What is wrong, what follows from it, and what to do.
    pub message: String,
}

/// How bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The document plays, but probably not as its author meant.
    Warning,
    /// The document cannot be played. In a check, also one that plays but is broken, as by a reference to nothing.
    Error,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A value, such as `skeleton.bones[3].parent`.
    JsonPath(String),
    /// A character of a text file.
    Text {
        /// From 1.
        line: usize,
        /// From 1.
        column: usize,
    },
    /// A byte of a binary file, from 0.
    Byte(usize),
}

impl Finding {
    pub(crate) fn error(code: &'static str, place: Place, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, code, place, line: None, message: message.into() }
    }

    /// Stands for any error, in a build without explanations.
    pub(crate) fn unexplained() -> Self {
        Self::error("feature-off", Place::File, "")
    }
}

/// `warning` or `error`.
impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["warning", "error"][*self as usize])
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::File => {}
            Place::JsonPath(path) => write!(f, "{path}: ")?,
            Place::Text { line, column } => write!(f, "line {line}, column {column}: ")?,
            Place::Byte(offset) => write!(f, "byte {offset}: ")?,
        }
        f.write_str(&self.message)
    }
}

/// All that a check found in one document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The file that the findings are in: the document, or a rig or atlas that fails to load. Bytes have none.
    pub path: Option<PathBuf>,
    /// In the order of the file.
    pub findings: Vec<Finding>,
}

impl Report {
    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

impl From<LoadError> for Report {
    fn from(LoadError { path, findings, .. }: LoadError) -> Self {
        Self { path, findings }
    }
}

/// Why a document could not be loaded. It prints as the file, the place and the fault.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    path: Option<PathBuf>,
    missing_file: Option<String>,
    findings: Vec<Finding>,
}

impl LoadError {
    fn new(findings: Vec<Finding>) -> Self {
        Self { path: None, missing_file: None, findings }
    }

    /// What was read, with its warnings, unless one of the findings is an error.
    pub(crate) fn conclude<T>(read: Option<T>, findings: Vec<Finding>) -> Result<(T, Vec<Finding>), Self> {
        match read {
            Some(read) if findings.iter().all(|finding| finding.severity < Severity::Error) => Ok((read, findings)),
            _ => Err(Self::new(findings)),
        }
    }

    pub(crate) fn for_lack_of(self, file: &str) -> Self {
        Self { missing_file: Some(file.into()), ..self }
    }

    /// The file that the document needs and did not get, as a path relative to the document.
    ///
    /// A host with no file system fetches it, hands it to the loader, and tries again.
    pub fn missing_file(&self) -> Option<&str> {
        self.missing_file.as_deref()
    }

    /// Names the file that the bytes came from, unless the fault is known to be in another.
    #[must_use]
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { path: self.path.or_else(|| Some(path.into())), ..self }
    }

    /// The file that is at fault: the document, unless that was loaded from bytes, or its rig or its atlas.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// All that was found: at least one error, and any warnings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl From<Finding> for LoadError {
    fn from(finding: Finding) -> Self {
        Self::new(vec![finding])
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_SHOWN: usize = 5;
        let mut errors = self.findings.iter().filter(|finding| finding.severity == Severity::Error);
        for (index, error) in errors.by_ref().take(MAX_SHOWN).enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            // A build without Spine or files has no second file to name.
            match self.path.as_ref().filter(|_| SPINE || TOOLS) {
                Some(path) => write!(f, "{}: {error}", path.display())?,
                None => write!(f, "{error}")?,
            }
        }
        match errors.count() {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

/// The same as `Display`, because `unwrap` and `main` show this one.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}
