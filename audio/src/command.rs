use std::fmt;
use std::sync::Arc;

use crate::Sound;

/// One playing of a sound. Each player numbers its own voices, from 1, and reuses a number only after a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VoiceId(pub(crate) u64);

impl VoiceId {
    /// For replaying a recording.
    #[doc(hidden)]
    pub fn from_number(number: u64) -> Self {
        Self(number)
    }

    /// The voice's number.
    pub fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for VoiceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "p{}", self.0)
    }
}

/// An instruction for a mixer. Commands are given whether or not anything is muted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AudioCommand {
    /// Start a voice.
    Play(Play),
    /// Fade a voice out, linearly, and end it.
    #[non_exhaustive]
    Stop {
        /// The voice.
        voice: VoiceId,
        /// The length of the fade in seconds; 0 ends it now.
        fade: f64,
    },
    /// Move a voice's gain, linearly. Only a host causes this.
    #[non_exhaustive]
    Fade {
        /// The voice.
        voice: VoiceId,
        /// The gain to arrive at.
        volume: f64,
        /// The seconds to take.
        duration: f64,
    },
    /// Mute or unmute.
    #[non_exhaustive]
    Mix {
        /// The id of the bus, or `None` for the master.
        bus: Option<Arc<str>>,
        /// Its new state.
        muted: bool,
    },
}

/// How to start a voice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// What later commands call this voice.
    pub voice: VoiceId,
    /// The sound, which gives the asset, the bus and the fade-in.
    pub sound: Arc<Sound>,
    /// The voice's gain, without that of the bus or the master. It replaces the sound's.
    pub volume: f64,
    /// The voice's playback speed. It replaces the sound's.
    pub rate: f64,
    /// Whether the voice repeats until it is stopped. It replaces the sound's.
    pub looping: bool,
    /// From −1 (left) to 1 (right). It is 0 except for a Spine event's balance and a script's `pan`.
    pub pan: f64,
    /// `key:`, `event:`, `state:` or `listener:`, and the name of the animation, event, state or listener; or
    /// `script`.
    pub source: Arc<str>,
}
