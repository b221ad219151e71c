//! The encoding of a saved player. Part of Ossein. `ossein` is the crate to depend on.
//!
//! This crate knows the [`envelope`], and how a number, a text or a list is written. What is written is up to the types
//! that hold the state, each of which has its part in a file `snapshot.rs` beside it.
//!
//! ```
//! use ossein_snapshot::envelope;
//!
//! let (mut bytes, fingerprint) = (Vec::new(), 7);
//! envelope::write(&mut bytes, fingerprint, |out| out.put(&Some(0.25_f64)));
//! let (written_for, mut from) = envelope::open(&bytes)?;
//! assert_eq!((written_for, from.get()?), (fingerprint, Some(0.25_f64)));
//! from.finish()?;
//! # Ok::<(), ossein_snapshot::SnapshotError>(())
//! ```

#![forbid(unsafe_code)]

pub mod envelope;
mod error;
mod field;
mod reader;
mod writer;

pub use error::{Restored, SnapshotError};
pub use field::Field;
pub use reader::Reader;
pub use writer::Writer;

/// The 64-bit XXH3 of some bytes, which checksums and fingerprints are made of.
#[inline]
pub fn hash(bytes: &[u8]) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes)
}
