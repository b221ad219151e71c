//! Telling a binary export from other files, and which editor wrote an export.

use crate::format::binary::SIGNATURE;
use crate::format::json::quoted;
use crate::model::Edition;
use crate::{Finding, Place};

/// The editor's version, if this is a binary export of any age. Those have no signature, and start with a hash.
pub(super) fn binary_version(bytes: &[u8]) -> Option<&str> {
    if bytes.starts_with(SIGNATURE) {
        return None;
    }
    bytes.get(8..).and_then(leading_version).or_else(|| {
        // Until 3.8 the hash was text.
        let (hash, rest) = leading_string(bytes)?;
        let is_base64 = hash.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte));
        leading_version(rest).filter(|_| is_base64)
    })
}

/// Splits off a string that is short enough for its length to take one byte.
fn leading_string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&length_plus_one, rest) = bytes.split_first().filter(|(first, _)| first.is_ascii())?;
    rest.split_at_checked(length_plus_one.saturating_sub(1).into())
}

fn leading_version(bytes: &[u8]) -> Option<&str> {
    let version = str::from_utf8(leading_string(bytes)?.0).ok()?;
    major_and_minor(version)?;
    let is_plain = version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+_".contains(&byte));
    // In JSON, a line end or a tab could pass for the length and a number for the version. A space could start one
    // even inside a string.
    let could_be_json = match bytes.first()? {
        b'\t' | b'\n' | b'\r' => version.matches('.').count() < 2,
        length => *length >= b' ',
    };
    (is_plain && !could_be_json).then_some(version)
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let (major, rest) = version.split_once('.')?;
    let minor = rest.split(|each: char| !each.is_ascii_digit()).next()?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// Each minor version has a layout and defaults of its own, so reading one as another would go wrong in silence.
pub(super) fn edition(version: &str, place: Place) -> Result<Edition, Finding> {
    match major_and_minor(version) {
        Some((4, 2)) => Ok(Edition::V42),
        Some((4, 3)) => Ok(Edition::V43),
        _ => {
            let message = format!(
                "this was exported by Spine {}, and only 4.2 and 4.3 are supported; export it again with one of those",
                quoted(version)
            );
            Err(Finding::error("unsupported-version", place, message))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_follows_a_hash_of_any_bytes() {
        assert_eq!(binary_version(b"{\"a\":1, \x074.2.22\0"), Some("4.2.22"));
        assert_eq!(binary_version(b"\0\0\0\0\0\0\0\0\x0c4.3.75-beta"), Some("4.3.75-beta"));
        assert_eq!(binary_version(b"\0\0\0\0\0\0\0\0\n4.3.10-rc"), Some("4.3.10-rc"));
    }

    #[test]
    fn until_3_8_the_hash_was_text() {
        assert_eq!(binary_version(b"\x1cabcdefghijklmnopqrstuvwxy+/\x073.8.55"), Some("3.8.55"));
    }

    #[test]
    fn other_files_have_no_binary_version() {
        let others: [&[u8]; 5] = [
            b"",
            b"\0\0\0\0\0\0\0\0\x074.2",
            b"{\"size\":\n4.200000000}",
            b"{\"a\":\"by 4.2.22-and-a-long-suffix-that-goes-on\"}",
            &[SIGNATURE, b"\x01\x02\x01a\x064.2.22"].concat(),
        ];
        for bytes in others {
            assert_eq!(binary_version(bytes), None, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn the_first_two_numbers_select_the_edition() {
        assert_eq!(edition("4.2", Place::File), Ok(Edition::V42));
        assert_eq!(edition("4.3.75-beta", Place::File), Ok(Edition::V43));
    }

    #[test]
    fn a_refusal_names_the_version_found_and_those_supported() {
        for version in ["3.8.55", "4.1.17", "4.20.1", "14.2.0", "latest"] {
            let Finding { code, message, .. } = edition(version, Place::File).unwrap_err();
            assert_eq!(code, "unsupported-version");
            assert!(message.contains(version) && message.contains("4.2 and 4.3"), "{message}");
        }
    }
}
