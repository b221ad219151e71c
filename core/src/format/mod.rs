//! File formats. Nothing outside this module knows one.

mod binary;
mod budget;
mod check;
mod files;
mod fingerprint;
mod folders;
mod json;
mod json_faults;
mod json_parser;
mod lines;
mod node;
mod openbone;
mod spelling;
mod spine;
mod text_file;

pub use check::{Compile, SCHEMA, check};
pub use files::{Files, read_file};
pub use folders::{is_url, locate, with_slashes};
pub use json_faults::explain as explain_json;
pub use text_file::{decode_text, mistaken_for};

use bumpalo::Bump;

use crate::built_with::{BINARY, EXPLANATIONS, JSON, OPENBONE, SPINE, TOOLS};
use crate::model::Model;
use crate::{Finding, Limits, LoadError, Place};
use check::Inspect;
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

/// Loads a document. Its format is told from its content.
pub fn load(bytes: &[u8], files: &Files<'_>, limits: &Limits) -> Result<Model, LoadError> {
    load_with(None, bytes, files, limits)
}

fn load_with(
    inspect: Option<Inspect<'_>>,
    bytes: &[u8],
    files: &Files<'_>,
    limits: &Limits,
) -> Result<Model, LoadError> {
    let inspect = inspect.filter(|_| TOOLS);
    let load_document = |json: &Json<'_>| match OPENBONE {
        true => openbone::load(json, files, limits, inspect),
        false => Err(Finding::error("feature-off", Place::File, "is not a Spine export").into()),
    };
    // Without Spine, an export is looked for only in order to say what it is.
    if !(SPINE || EXPLANATIONS) {
        return with_json(bytes, limits, load_document);
    }
    let (atlas, is_checking) = (files.chosen_atlas(), inspect.is_some());
    spine::Source { name: &files.document_name(), atlas, files, limits, is_checking }.load_or(bytes, &load_document)
}

/// Writes a document in the given encoding. Every field, known or not, and every number is kept exactly.
pub fn convert(bytes: &[u8], encoding: Encoding, limits: &Limits) -> Result<Vec<u8>, LoadError> {
    with_json(bytes, limits, |json| {
        openbone::check(json, limits)?;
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
    files::check_size(bytes, limits)?;
    let arena = arena_for(bytes);
    match bytes.starts_with(binary::SIGNATURE) {
        true if OPENBONE && BINARY => read(&binary::decode(bytes, limits, &arena)?),
        false if JSON => read(&Json::parse_within(&text_file::decode(bytes)?, limits, &arena)?),
        _ => Err(Finding::error("feature-off", Place::File, "this build of Ossein does not read that encoding").into()),
    }
}

/// With room for what a file of this size usually turns into, so that it seldom has to grow.
fn arena_for(bytes: &[u8]) -> Bump {
    Bump::with_capacity(3 * bytes.len().min(4 << 20))
}
