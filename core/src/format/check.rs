//! Loading a document in order to find its faults.

use super::{Files, lines, read_file};
use crate::{Limits, Report};

/// A JSON Schema of every field of an OpenBone document.
pub const SCHEMA: &str = include_str!("../../obone.schema.json");

/// Compiles a script without running it, and says what is wrong with it.
pub type Compile<'a> = &'a dyn Fn(&str) -> Result<(), String>;

/// Why a document is being loaded.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Play,
    /// The loader goes on to analyse what it has read.
    Check(Compile<'a>),
}

impl Purpose<'_> {
    pub(super) fn is_check(self) -> bool {
        matches!(self, Self::Check(_))
    }
}

/// Finds all the faults of a document.
pub fn check(bytes: &[u8], files: &Files<'_>, limits: &Limits, compile: Compile<'_>) -> Report {
    let loaded = super::load_for(Purpose::Check(compile), bytes, files, limits);
    let mut report = loaded.map_or_else(Report::from, |model| Report { path: None, findings: model.warnings });
    match &report.path {
        None => {
            lines::fill_in(&mut report.findings, bytes);
            report.path = files.document.map(Into::into);
        }
        Some(other) => {
            let bytes = (files.document.is_some() && other.is_file()).then(|| read_file(other, limits).ok()).flatten();
            lines::fill_in(&mut report.findings, &bytes.unwrap_or_default());
        }
    }
    report
}
