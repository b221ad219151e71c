//! `ossein check`

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ossein::{Finding, Loader, Place, Report, Severity};
use serde_json::json;

use crate::{Status, tell};

/// Find faults in documents and Spine exports
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ossein check examples/knight.obone
  ossein check assets --deny warnings
  ossein check examples/knight.obone --portable

Exit status: 0 if there is no error, 1 if there is, 2 if a path is not there or has no document in it.")]
pub(crate) struct Arguments {
    /// Documents, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    /// Also list the fields that other OpenBone players would ignore
    #[arg(long)]
    portable: bool,
    #[command(flatten)]
    loading: crate::Loading,
}

/// A document, with what was found in it.
type Checked = (PathBuf, Report);

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        let loader = self.loading.loader().portable(self.portable);
        let mut search = Search { loader, checked: Vec::new(), status: Status::Success };
        self.paths.iter().for_each(|path| search.argument(path));
        let Search { mut checked, mut status, .. } = search;
        let mut seen = HashSet::new();
        checked.retain(|(path, _)| seen.insert(path.clone()));

        let count = |severity| findings(&checked).filter(|(_, finding)| finding.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        if errors > 0 || (warnings > 0 && self.deny.is_some()) {
            status = status.max(Status::Failed);
        }
        let counts = [(checked.len(), "file"), (errors, "error"), (warnings, "warning")];
        let written = if self.json { write_json(out, &checked, counts) } else { write_text(out, &checked, counts) };
        // The verdict stands even if the reader has stopped listening.
        match written.and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(status),
        }
    }
}

struct Search {
    loader: Loader<'static>,
    checked: Vec<Checked>,
    status: Status,
}

impl Search {
    fn argument(&mut self, path: &Path) {
        let before = self.checked.len();
        match path.metadata() {
            Err(error) => self.refuse(path, format_args!("cannot be read: {error}")),
            Ok(metadata) if !metadata.is_dir() => self.checked.push((path.into(), self.loader.check(path))),
            Ok(_) => {
                self.folder(path);
                if self.checked.len() == before {
                    self.refuse(path, format_args!("has no .obone, .obonb or Spine export in it"));
                }
            }
        }
    }

    /// Links to folders are not followed, since they may lead round in a circle.
    fn folder(&mut self, folder: &Path) {
        let mut entries = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
            Ok(entries) => entries,
            Err(error) => return self.refuse(folder, format_args!("cannot be read: {error}")),
        };
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending)) && path.is_file();
            if name.starts_with('.') || name == "node_modules" {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.folder(&path);
            } else if ends_in(&[".obone", ".obonb", ".skel", ".skel.bytes", ".json", ".spine-json"]) {
                let report = self.loader.check(&path);
                if !name.ends_with(".json") || is_meant_as_document(&path, &report) {
                    self.checked.push((path, report));
                }
            }
        }
    }

    fn refuse(&mut self, path: &Path, reason: std::fmt::Arguments<'_>) {
        tell("error", format_args!("{}: {reason}", path.display()));
        self.status = Status::Unusable;
    }
}

/// Most JSON files in a project are something else. One that cannot be parsed is judged by how it starts.
fn is_meant_as_document(path: &Path, report: &Report) -> bool {
    match report.findings.first().filter(|_| report.path.as_deref() == Some(path)).map(|finding| finding.code) {
        Some("not-a-document" | "syntax" | "encoding" | "too-large") => {
            let mut start = Vec::new();
            let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
            // UTF-16 has a zero beside each of these letters.
            let is_filler = |character: char| character.is_whitespace() || character == '\0';
            let start: String = String::from_utf8_lossy(&start).split(is_filler).collect();
            let has_atlas = || path.with_extension("atlas").is_file();
            (start.starts_with("versionhttps://git-lfs") && has_atlas())
                || start.contains(r#""format":"openbone""#)
                || (start.contains(r#""skeleton":{"#) && start.contains(r#""spine":"#))
        }
        _ => true,
    }
}

fn findings(checked: &[Checked]) -> impl Iterator<Item = (&Path, &Finding)> {
    checked.iter().flat_map(|(document, report)| {
        report.findings.iter().map(|finding| (report.path.as_deref().unwrap_or(document), finding))
    })
}

fn write_text(out: &mut impl Write, checked: &[Checked], counts: [(usize, &str); 3]) -> io::Result<()> {
    for (path, finding @ Finding { severity, code, .. }) in findings(checked) {
        let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
        let text = format!("{}{line}: {severity}[{code}]: {finding}", path.display());
        // A file's name may have a line end in it.
        writeln!(out, "{}", text.replace('\n', "\\n"))?;
    }
    let [files, errors, warnings] =
        counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    writeln!(out, "{files} checked: {errors}, {warnings}")
}

fn write_json(out: &mut impl Write, checked: &[Checked], counts: [(usize, &str); 3]) -> io::Result<()> {
    let findings = findings(checked).map(|(path, finding)| {
        let place = match &finding.place {
            Place::JsonPath(path) => Some(path.clone()),
            Place::Text { line, column } => Some(format!("line {line}, column {column}")),
            Place::Byte(offset) => Some(format!("byte {offset}")),
            _ => None,
        };
        json!({
            "file": path.to_string_lossy(), "line": finding.line, "place": place,
            "severity": finding.severity.to_string(), "code": finding.code, "message": finding.message,
        })
    });
    let [files, errors, warnings] = counts.map(|(count, _)| count);
    let all = json!({"files": files, "errors": errors, "warnings": warnings, "findings": Vec::from_iter(findings)});
    writeln!(out, "{all:#}")
}
