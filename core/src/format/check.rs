//! Loading a document in order to find its faults.

use super::node::Node;
use super::{Files, lines, openbone, read_file};
use crate::model::Model;
use crate::{Limits, Report};

/// A JSON Schema of every field of an OpenBone document.
pub const SCHEMA: &str = include_str!("../../obone.schema.json");

/// Compiles a script without running it, and says what is wrong with it.
pub type Compile<'a> = &'a dyn Fn(&str) -> Result<(), String>;

/// Analyses an OpenBone document once it is read. It is passed in, so that only a program that checks links it.
pub(super) type Inspect<'a> = &'a dyn Fn(Node<'_>, &Model);

/// Finds all the faults of a document. If it is wanted portable, what only Ossein reads counts as one.
pub fn check(bytes: &[u8], files: &Files<'_>, limits: &Limits, compile: Compile<'_>, wants_portable: bool) -> Report {
    let inspect: Inspect<'_> = &|root, model| openbone::inspect(root, model, files, compile, wants_portable);
    let loaded = super::load_with(Some(inspect), bytes, files, limits);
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
