use crate::envelope::VERSION;

/// What has been read from a snapshot, or why it could not be.
pub type Restored<T = ()> = Result<T, SnapshotError>;

/// Why a snapshot was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not begin as a snapshot does.
    #[error("this is not a snapshot; give the bytes that saving a player gave")]
    NotASnapshot,
    /// Its end is missing.
    #[error("the snapshot is cut short after {length} bytes; use a whole copy")]
    #[non_exhaustive]
    Cut {
        /// The bytes that there are.
        length: usize,
    },
    /// It has changed since it was saved.
    #[error("the snapshot is corrupt: it does not match its checksum; use another copy")]
    Corrupt,
    /// A later release saved it.
    #[error("the snapshot has format version {version}, and {VERSION} is the latest supported; update Ossein")]
    #[non_exhaustive]
    Newer {
        /// The version of its format.
        version: u32,
    },
    /// It was saved from another document, or before this one was edited.
    #[error("the snapshot is of another document, or of another revision of this one; load the one it was saved from")]
    OtherDocument,
    /// Its checksum is right, but it holds what this document's players cannot.
    #[error(
        "the snapshot has an impossible value before byte {offset}: it was altered, or saved under higher limits; \
         use another"
    )]
    #[non_exhaustive]
    Impossible {
        /// How far it had been read.
        offset: usize,
    },
}
