//! File formats. Nothing outside this module knows one.

mod binary;
mod json;
mod node;
mod openbone;
mod text_file;

use std::io::Read;
use std::path::Path;

use crate::model::Model;
use crate::{Finding, Limits, LoadError, Place};
use json::Json;

/// The two ways to store an OpenBone document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// JSON text: `.obone`.
    Text,
    /// The compact form: `.obonb`.
    Binary,
}

/// Reads a whole file, unless it is over the limit.
pub fn read_file(path: &Path, limits: &Limits) -> Result<Vec<u8>, LoadError> {
    let mut bytes = Vec::new();
    // One byte more than the limit is enough for `load` to refuse it.
    let most = (limits.file_bytes as u64).saturating_add(1);
    match std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) => {
            let finding = Finding::error("unreadable", Place::File, format!("cannot be read: {error}"));
            Err(LoadError::from(finding).in_file(path))
        }
    }
}

/// Loads a document. Its format is told from its content.
pub fn load(bytes: &[u8], limits: Limits) -> Result<Model, LoadError> {
    with_json(bytes, &limits, |json| openbone::load(json, limits.clone()))
}

/// Writes a document in the given encoding. Every field, known or not, and every number is kept exactly.
pub fn convert(bytes: &[u8], encoding: Encoding, limits: &Limits) -> Result<Vec<u8>, LoadError> {
    with_json(bytes, limits, |json| {
        openbone::load(json, limits.clone())?;
        Ok(match encoding {
            Encoding::Text => json.to_text().into_bytes(),
            Encoding::Binary => binary::encode(json),
        })
    })
}

fn with_json<T>(
    bytes: &[u8],
    limits: &Limits,
    read: impl FnOnce(&Json<'_>) -> Result<T, LoadError>,
) -> Result<T, LoadError> {
    if bytes.len() > limits.file_bytes {
        let message = format!("is larger than {} bytes; to load it, raise `Limits::file_bytes`", limits.file_bytes);
        Err(Finding::error("too-large", Place::File, message).into())
    } else if bytes.starts_with(binary::SIGNATURE) {
        read(&binary::decode(bytes, limits.file_bytes)?)
    } else {
        read(&Json::parse(&text_file::decode(bytes)?)?)
    }
}
