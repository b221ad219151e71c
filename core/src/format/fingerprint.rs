//! What ties a snapshot to its document. Saved games depend on every detail of this.

use ossein_snapshot::hash;

use super::json::Json;

/// Of a file that only a program writes. That is far less work than going through its values.
pub(super) fn of_text(bytes: &[u8]) -> u64 {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
    // Unlike `contains`, this compiles to SIMD.
    if text.iter().fold(0, |found, &byte| found | u8::from(byte == b'\r')) == 0 {
        return hash(text);
    }
    let mut text = text.to_vec();
    text.retain(|&byte| byte != b'\r');
    hash(&text)
}

impl Json<'_> {
    /// Mixes every key and value into a fingerprint, in order. Spelling, spacing and encoding make no difference.
    #[inline]
    pub(super) fn fingerprint(&self, so_far: u64) -> u64 {
        if !crate::built_with::TOOLS {
            return so_far;
        }
        match *self {
            Self::Null => mixed(so_far, 1),
            Self::Bool(flag) => mixed(so_far, 2 + u64::from(flag)),
            // Converting a document to text drops the sign of a zero.
            Self::Number(number) => mixed(so_far, (number + 0.0).to_bits()),
            Self::String(text) => with_text(so_far, text),
            Self::Array(items) => with_items(so_far, items),
            Self::Object(members) => with_members(so_far, members),
        }
    }
}

fn with_items(so_far: u64, items: &[Json<'_>]) -> u64 {
    items.iter().fold(mixed(so_far, 4 + 2 * items.len() as u64), |so_far, item| item.fingerprint(so_far))
}

fn with_members(so_far: u64, members: &[(&str, Json<'_>)]) -> u64 {
    let start = mixed(so_far, 5 + 2 * members.len() as u64);
    members.iter().fold(start, |so_far, (key, value)| value.fingerprint(with_text(so_far, key)))
}

/// Most are short keys, which two overlapping words hold whole.
#[inline(always)]
fn with_text(so_far: u64, text: &str) -> u64 {
    let bytes = text.as_bytes();
    let word = match (bytes.first_chunk().zip(bytes.last_chunk()), bytes.len()) {
        (_, 0) => 0,
        (None, length) => u64::from_le_bytes([bytes[0], bytes[length / 2], bytes[length - 1], 0, 0, 0, 0, 0]),
        (Some((&first, &last)), ..=8) => {
            u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << 32
        }
        _ => hash(bytes),
    };
    mixed(so_far.wrapping_add(bytes.len() as u64), word)
}

/// It can be undone for either argument, so a change to one value always changes the fingerprint.
#[inline(always)]
fn mixed(so_far: u64, word: u64) -> u64 {
    (so_far ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}
