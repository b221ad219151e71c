//! Text as people really save it, and a name for what is not a document at all.

use std::borrow::Cow;

use crate::built_with::EXPLANATIONS;
use crate::{Finding, Place};

/// The text of a file that looks like a JSON object.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Finding> {
    if !EXPLANATIONS {
        let ([0xEF, 0xBB, 0xBF, unmarked @ ..] | unmarked) = bytes;
        return str::from_utf8(unmarked).map(Cow::from).map_err(|_| Finding::unexplained());
    }
    let text = decode_text(bytes).map_err(|error| match (&error.place, bytes) {
        (Place::Byte(_), [0xEF, 0xBB, 0xBF, rest @ ..] | rest) => not_json(rest).unwrap_or(error),
        _ => error,
    })?;
    not_json(text.as_bytes()).map_or(Ok(text), Err)
}

/// UTF-8 or UTF-16, with or without a byte-order mark.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, Finding> {
    Ok(match bytes {
        [0xFF, 0xFE, rest @ ..] | rest @ [1..0x80, 0, 1..0x80, 0, ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)?),
        [0xFE, 0xFF, rest @ ..] | rest @ [0, 1..0x80, 0, 1..0x80, ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)?),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => Cow::Borrowed(str::from_utf8(rest).map_err(|error| {
            let place = Place::Byte(bytes.len() - rest.len() + error.valid_up_to());
            Finding::error("encoding", place, "this is not UTF-8; save the file as UTF-8")
        })?),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Finding> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    let broken = || Finding::error("encoding", Place::File, "is not valid UTF-16; save the file as UTF-8");
    text.ok().filter(|_| odd_byte.is_empty()).ok_or_else(broken)
}

/// What a file is, if it is of a kind that is often found in place of another.
pub fn mistaken_for(bytes: &[u8]) -> Option<&'static str> {
    const KNOWN: &[(&[u8], &str)] = &[
        (b"version https://git-lfs", "a Git LFS pointer; fetch the real file with `git lfs pull`"),
        (b"RIVE", "a Rive file"),
        (b"\x89PNG", "a PNG image"),
        (b"\x1f\x8b", "compressed with gzip; unpack it first"),
        (b"PK\x03\x04", "a zip archive; unpack it first"),
        (b"{\\rtf", "rich text; save it as plain text"),
        (b"<", "HTML or XML"),
    ];
    KNOWN.iter().find(|(signature, _)| bytes.trim_ascii_start().starts_with(signature)).map(|known| known.1)
}

fn not_json(bytes: &[u8]) -> Option<Finding> {
    /// A comment, a Markdown fence or an invisible character gets the parser's more exact complaint.
    const JSON_STARTS: [&str; 7] = ["{", "/", "#", "```", "\u{a0}", "\u{200b}", "\u{feff}"];
    let start = bytes.trim_ascii_start();
    let what = match mistaken_for(start) {
        Some(what) => what,
        None if start.is_empty() => "empty",
        None if JSON_STARTS.iter().any(|each| start.starts_with(each.as_bytes())) => return None,
        None => "neither a JSON object (.obone, .json) nor in a binary encoding (.obonb, .skel)",
    };
    Some(Finding::error(
        "not-a-document",
        Place::File,
        format!("is not an OpenBone document or a Spine export: it is {what}"),
    ))
}
