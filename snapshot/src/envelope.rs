//! What surrounds the state. It is the same in every version, so any release can tell a newer snapshot from a damaged one.

use std::ops::Range;

use crate::{Reader, Restored, SnapshotError, Writer, hash};

/// The version of the format that is written.
pub const VERSION: u32 = 1;

const SIGNATURE: &[u8; 4] = b"OSSN";
const LENGTH: Range<usize> = 8..16;
const HEADER_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 8;

/// Replaces `bytes` with a snapshot of the state that `write_state` writes.
pub fn write(bytes: &mut Vec<u8>, fingerprint: u64, write_state: impl FnOnce(&mut Writer)) {
    bytes.clear();
    let room = bytes.capacity();
    let mut out = Writer { bytes: std::mem::take(bytes) };
    out.raw(SIGNATURE);
    out.put(&VERSION);
    out.raw(&[0; LENGTH.end - LENGTH.start]);
    out.raw(&fingerprint.to_le_bytes());
    write_state(&mut out);
    out.raw(&[0; CHECKSUM_BYTES]);
    *bytes = out.bytes;
    seal(bytes);
    // The next one in this memory may be a little longer, if only because its counters have more digits.
    if bytes.len() > room {
        bytes.reserve(bytes.len() / 2);
    }
}

/// Sets the length and the checksum to those of the bytes as they are now, if there is room for both.
pub fn seal(bytes: &mut [u8]) {
    let length = bytes.len() as u64;
    if let Some((sealed, checksum)) = bytes.split_last_chunk_mut::<CHECKSUM_BYTES>()
        && sealed.len() >= HEADER_BYTES
    {
        sealed[LENGTH].copy_from_slice(&length.to_le_bytes());
        *checksum = hash(sealed).to_le_bytes();
    }
}

/// Checks a snapshot, and returns its document's fingerprint and a reader of its state.
pub fn open(bytes: &[u8]) -> Restored<(u64, Reader<'_>)> {
    if !bytes.starts_with(SIGNATURE) && !SIGNATURE.starts_with(bytes) {
        return Err(SnapshotError::NotASnapshot);
    }
    let cut = SnapshotError::Cut { length: bytes.len() };
    let (sealed, checksum) = bytes.split_last_chunk().filter(|(sealed, _)| sealed.len() >= HEADER_BYTES).ok_or(cut)?;
    let mut from = Reader::new(sealed);
    from.raw(SIGNATURE.len())?;
    let version: u32 = from.get()?;
    let (length, fingerprint) = (u64::from_le_bytes(from.array()?), u64::from_le_bytes(from.array()?));
    match version {
        _ if length > bytes.len() as u64 => Err(cut),
        _ if length < bytes.len() as u64 || hash(sealed) != u64::from_le_bytes(*checksum) => {
            Err(SnapshotError::Corrupt)
        }
        0 => Err(from.impossible()),
        1..=VERSION => Ok((fingerprint, from)),
        _ => Err(SnapshotError::Newer { version }),
    }
}
