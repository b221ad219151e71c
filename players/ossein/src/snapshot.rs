use std::fmt;

use ossein_snapshot::{Restored, envelope};
use ossein_state_machine::SavedScripts;

use crate::Error;

/// All that a [`Player`](crate::Player) was at one moment, as versioned bytes that are tied to its document.
///
/// The default one is empty, and is there to be [saved into](crate::Player::save_into).
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    pub(crate) bytes: Vec<u8>,
}

impl Snapshot {
    /// Takes bytes that are a whole snapshot, of a version that this release reads.
    ///
    /// That is only needed to look at them: [`Player::restore`](crate::Player::restore) takes any bytes.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        scripts_of(&bytes).map_err(Error::BadSnapshot)?;
        Ok(Self { bytes })
    }

    /// Its bytes, to store or send.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The names of the running scripts whose variables it lacks, because they have no `onSave` or that failed.
    ///
    /// A restore starts those afresh. If there are none, a restored player goes on exactly as the saved one does.
    pub fn unsaved_scripts(&self) -> impl Iterator<Item = &str> {
        scripts_of(&self.bytes).into_iter().flat_map(SavedScripts::unsaved)
    }

    /// Gives altered bytes the right length and checksum, so that a fuzzer can reach what lies behind those.
    #[doc(hidden)]
    pub fn reseal(bytes: &mut [u8]) {
        envelope::seal(bytes);
    }
}

fn scripts_of(bytes: &[u8]) -> Restored<SavedScripts<'_>> {
    SavedScripts::read(&mut envelope::open(bytes)?.1)
}

impl AsRef<[u8]> for Snapshot {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}
