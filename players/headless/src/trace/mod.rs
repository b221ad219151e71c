//! Trace files: cases to play, with the samples that they should give. `docs/traces.md` has the format.

mod compare;
mod plan;
mod run;
mod sample;

pub use compare::{Difference, Report};

use std::io::Read;
use std::path::{Path, PathBuf};

use ossein::{Document, Limits, LoadError, Loader};
use serde_json::Value as Json;

use plan::Plan;
use run::Outcome;

/// A trace file, with its document.
#[derive(Debug)]
pub struct Trace {
    path: PathBuf,
    json: Json,
    plan: Plan,
    document: Document,
}

/// Why a trace could not be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The trace cannot be read, or asks for something that its document does not have.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    Unusable {
        /// The trace file.
        path: PathBuf,
        /// What is wrong with it, and where.
        problem: String,
    },
    /// Its document cannot be loaded.
    #[error(transparent)]
    Document(#[from] LoadError),
}

impl Trace {
    /// Reads a trace, which may be gzipped, and loads the document that it names.
    ///
    /// Scripts get only their counted budget, with no clock behind it, so that a busy machine cannot change a result.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TraceError> {
        let path = path.as_ref();
        Self::read(path, || std::fs::File::open(path), Document::loader(), |loader, document| loader.open(document))
    }

    /// The same with no file system. `files` are the trace that is called `name`, its document, and what that needs.
    #[doc(hidden)]
    pub fn from_files(name: &str, files: &[(String, Vec<u8>)]) -> Result<Self, TraceError> {
        let find = |path: &Path| files.iter().find(|(name, _)| Path::new(name) == path).map(|(_, bytes)| &bytes[..]);
        let loader = files.iter().fold(Document::loader(), |loader, (name, bytes)| loader.file(name, bytes));
        let open = || find(name.as_ref()).ok_or(std::io::ErrorKind::NotFound.into());
        Self::read(name.as_ref(), open, loader, |loader, document| {
            loader.load(find(&document).unwrap_or_default()).map_err(|error| error.in_file(document))
        })
    }

    fn read<'a, R: Read>(
        path: &Path,
        open: impl FnOnce() -> std::io::Result<R>,
        loader: Loader<'a>,
        load: impl FnOnce(Loader<'a>, PathBuf) -> Result<Document, LoadError>,
    ) -> Result<Self, TraceError> {
        let mut limits = Limits::default();
        limits.script_clock = None;
        limits.queued_notices = 1 << 20;

        let unusable = |problem| TraceError::Unusable { path: path.into(), problem };
        let bytes = open().and_then(|mut file| read_unzipped(&mut file, limits.file_bytes));
        let bytes = bytes.map_err(|error| unusable(format!("cannot be read: {error}")))?;
        let text = &ossein::reading::decode_text(&bytes).map_err(|finding| unusable(finding.to_string()))?;
        let no_trace = |why: &dyn std::fmt::Display| unusable(format!("is not a trace: {why}"));
        let json = serde_json::from_str(text).map_err(|_| no_trace(&ossein::reading::explain_json(text)))?;
        let plan: Plan = serde_json::from_str(text).map_err(|error| no_trace(&error))?;
        let beside = |name: &String| path.with_file_name("").join(name);
        let loader = plan.atlas.iter().map(beside).fold(loader.limits(limits), Loader::atlas);
        let document = load(loader, beside(&plan.document))?;
        Ok(Self { path: path.into(), json, plan, document })
    }

    /// The document that it plays.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Plays the cases, and returns the trace as JSON, with their samples in place of any that it had.
    pub fn record(&self) -> Result<String, TraceError> {
        let mut json = self.json.clone();
        let cases = json.get_mut("cases").and_then(Json::as_array_mut).into_iter().flatten();
        for (index, case) in cases.filter_map(Json::as_object_mut).enumerate() {
            let Outcome { samples, script_errors } = self.play(index)?;
            case.retain(|key, _| key != "samples" && key != "scriptErrors");
            if script_errors > 0 {
                case.insert("scriptErrors".into(), script_errors.into());
            }
            case.insert("samples".into(), samples.into());
        }
        Ok(json.to_string())
    }

    /// Plays the cases, and compares what they give with the trace's samples.
    pub fn check(&self) -> Result<Report, TraceError> {
        if self.plan.cases.is_empty() {
            return Err(self.unusable("has no cases to check".into()));
        }
        let mut report = Report::default();
        for (index, case) in self.plan.cases.iter().enumerate() {
            let expected = &self.json["cases"][index];
            let no_samples =
                || self.unusable(format!("cases[{index}] has no samples to compare with; record them first"));
            let samples = expected["samples"].as_array().ok_or_else(no_samples)?;
            let script_errors = expected["scriptErrors"].as_u64().unwrap_or(0);
            report.add_case(&case.name, (samples, script_errors), &self.play(index)?, self.plan.dialect());
        }
        Ok(report)
    }

    fn play(&self, index: usize) -> Result<Outcome, TraceError> {
        let outcome = run::play(&self.document, &self.plan, &self.plan.cases[index]);
        outcome.map_err(|problem| self.unusable(format!("cases[{index}]: {problem}")))
    }

    fn unusable(&self, problem: String) -> TraceError {
        TraceError::Unusable { path: self.path.clone(), problem }
    }
}

fn read_unzipped(file: &mut dyn Read, most_bytes: usize) -> std::io::Result<Vec<u8>> {
    let read = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
        let too_large = || std::io::Error::other(format!("it is larger than {most_bytes} bytes"));
        if bytes.len() > most_bytes { Err(too_large()) } else { Ok(bytes) }
    };
    let bytes = read(file)?;
    if bytes.starts_with(b"\x1f\x8b") { read(&mut flate2::read::MultiGzDecoder::new(&bytes[..])) } else { Ok(bytes) }
}
