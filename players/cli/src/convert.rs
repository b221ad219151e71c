//! `ossein convert`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use ossein::{Document, Encoding};

use crate::Status;

/// Rewrite a document as .obonb (binary) or .obone (text), losing nothing
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ossein convert knight.obone knight.obonb\n  ossein convert knight.obonb knight.obone"
)]
pub(crate) struct Arguments {
    /// The document, in either encoding
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write; its extension chooses the encoding
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let encoding = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obone" | "json") => Encoding::Text,
            Some("obonb") => Encoding::Binary,
            _ => bail!("{}: end the name in .obone for text, or in .obonb for binary", self.output.display()),
        };
        crate::open(&self.input, None)?;
        let bytes = fs::read(&self.input).with_context(|| format!("{}: cannot be read", self.input.display()))?;
        let converted = Document::convert(&bytes, encoding).map_err(|error| error.in_file(&self.input))?;
        replace(&self.output, &converted).with_context(|| format!("{}: cannot be written", self.output.display()))?;
        Ok(Status::Success)
    }
}

/// Writes beside the file and then renames, so that a full disk cannot destroy what was there.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let result = fs::write(&temporary, bytes).and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        // It may never have been made, and the first error is the one to report.
        let _ = fs::remove_file(&temporary);
    }
    result
}
