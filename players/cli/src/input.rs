//! The options that say which document is loaded, and how far it is trusted.

use std::path::{Path, PathBuf};

use anyhow::Context;
use ossein::{Document, Limits, LoadError, Loader};
use ossein_assets::Files;

/// The document that a command works on.
#[derive(clap::Args)]
pub(crate) struct Input {
    /// The document: .obone, .obonb, or a Spine export (.json, .skel)
    #[arg(value_name = "DOC")]
    pub path: PathBuf,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(clap::Args)]
pub(crate) struct Loading {
    /// A Spine export's atlas [default: the one beside it]
    #[arg(long, value_name = "FILE")]
    pub atlas: Option<PathBuf>,
    /// Also let the document read assets or a rig from this folder; may be repeated [default: only its own]
    #[arg(long, value_name = "DIR")]
    pub assets: Vec<PathBuf>,
    /// Change a limit, as in file_bytes=1e9; may be repeated
    #[arg(long, value_name = "NAME=N", value_parser = limit)]
    limit: Vec<(String, f64)>,
}

fn limit(text: &str) -> anyhow::Result<(String, f64)> {
    let parts = text.split_once('=').and_then(|(name, value)| Some((name, value.parse().ok()?)));
    let (name, value) = parts.context("write a name and a number, as in file_bytes=1e9")?;
    Limits::default().set(name, value)?;
    Ok((name.into(), value))
}

impl Input {
    pub(crate) fn open(&self) -> Result<Document, LoadError> {
        self.loading.open(&self.path)
    }

    pub(crate) fn files(&self) -> Files {
        let atlas_folder = self.loading.atlas.iter().filter_map(|atlas| atlas.parent());
        let folders = self.loading.assets.iter().map(PathBuf::as_path).chain(atlas_folder);
        folders.fold(Files::beside(&self.path), Files::allow)
    }
}

impl Loading {
    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        // They were tried when they were parsed.
        self.limit.iter().for_each(|(name, value)| _ = limits.set(name, *value));
        limits
    }

    pub(crate) fn loader(&self) -> Loader<'static> {
        let loader = self.assets.iter().fold(Document::loader().limits(self.limits()), Loader::allow);
        self.atlas.iter().fold(loader, Loader::atlas)
    }

    /// Loads a document, and tells of its warnings.
    pub(crate) fn open(&self, path: &Path) -> Result<Document, LoadError> {
        self.loader().open(path).inspect(|document| crate::tell_warnings(path, document))
    }
}
