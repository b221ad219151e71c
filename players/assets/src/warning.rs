//! Why an asset cannot be used.

use std::path::PathBuf;
use std::{fmt, io};

/// Why a file could not be read or decoded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// The document gives no source.
    #[error("it has no source; give it a `src`")]
    NoSource,
    /// The source is a URL.
    #[error("URLs are not fetched; save the file beside the document")]
    Url,
    /// The source is a path, and [`Files::embedded`](crate::Files::embedded) reads none.
    #[error("only `data:` URIs are read here; embed the file in the document")]
    NotEmbedded,
    /// The path, with its links followed, leaves the folders that may be read.
    #[error("it lies outside {}; move it there, or allow its folder (`--assets DIR`, `Files::allow`)", .0.display())]
    Outside(PathBuf),
    /// The file is missing, or the system or the host's loader refused it.
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    /// It is over a limit. The text says which, and how to raise it.
    #[error("it is too large: {0}")]
    TooLarge(String),
    /// Its content is damaged, or of a format that is not supported.
    #[error("it cannot be decoded: {0}")]
    Undecodable(String),
}

impl AssetError {
    pub(crate) fn too_large(excess: impl fmt::Display, limit: &str) -> Self {
        Self::TooLarge(format!("{excess}; make it smaller, or {}", ossein::Limits::how_to_raise(limit)))
    }
}

/// The kinds of file that a document uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// An atlas page or a loose image.
    Image,
    /// A font.
    Font,
    /// An audio file.
    Sound,
}

impl AssetKind {
    /// `image`, `font` or `sound`.
    pub fn name(self) -> &'static str {
        ["image", "font", "sound"][self as usize]
    }
}

/// An asset that is left out, and why. It prints as one line.
#[derive(Debug)]
#[non_exhaustive]
pub struct Warning {
    /// What it is.
    pub kind: AssetKind,
    /// What the document calls it.
    pub name: String,
    /// Its source, cut short if it is long.
    pub source: String,
    /// What is wrong.
    pub error: AssetError,
}

impl Warning {
    /// A warning about the asset of this kind, name and source.
    #[doc(hidden)]
    pub fn new(kind: AssetKind, name: &str, source: &str, error: AssetError) -> Self {
        let most_characters = if crate::files::is_data_uri(source) { 32 } else { 256 };
        let source = match source.char_indices().nth(most_characters) {
            Some((end, _)) => format!("{}…", &source[..end]),
            None => source.into(),
        };
        Self { kind, name: name.into(), source, error }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.kind.name(), self.name)?;
        if !self.source.is_empty() && self.source != self.name {
            write!(f, " ({:?})", self.source)?;
        }
        write!(f, ": {}", self.error)
    }
}

impl std::error::Error for Warning {}
