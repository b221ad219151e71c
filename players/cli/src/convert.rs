//! `ossein convert`

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use ossein::Encoding;

use crate::Status;
use crate::whole_file::WholeFile;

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
    #[command(flatten)]
    loading: crate::Loading,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let encoding = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obone" | "json") => Encoding::Text,
            Some("obonb") => Encoding::Binary,
            _ => bail!("{}: end the name in .obone for text, or in .obonb for binary", self.output.display()),
        };
        self.loading.open(&self.input)?;
        let bytes = fs::read(&self.input).with_context(|| format!("{}: cannot be read", self.input.display()))?;
        let converted = self.loading.loader().convert(&bytes, encoding).map_err(|error| error.in_file(&self.input))?;
        let mut file = WholeFile::create(&self.output)?;
        file.write_all(&converted)?;
        file.finish()?;
        Ok(Status::Success)
    }
}
