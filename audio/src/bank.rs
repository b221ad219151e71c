use std::sync::Arc;

/// All that a document says about sound.
///
/// A voice is heard at its own volume × its bus's × the master's, as linear amplitudes, or not at all if its bus or the
/// master is muted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SoundBank {
    /// The overall gain, which may exceed 1.
    pub master_volume: f64,
    /// Whether everything is muted until a command says otherwise.
    pub muted: bool,
    /// The audio files.
    pub assets: Vec<AudioAsset>,
    /// The groups that sounds are mixed in.
    pub buses: Vec<Bus>,
    /// The ways in which the assets are played.
    pub sounds: Vec<Arc<Sound>>,
    /// How each asset is played when a document names it in place of a sound.
    #[doc(hidden)]
    pub bare_sounds: Vec<Arc<Sound>>,
}

impl Default for SoundBank {
    fn default() -> Self {
        Self {
            master_volume: 1.0,
            muted: false,
            assets: Vec::new(),
            buses: Vec::new(),
            sounds: Vec::new(),
            bare_sounds: Vec::new(),
        }
    }
}

/// An audio file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AudioAsset {
    /// What sounds call it.
    pub id: String,
    /// What people call it.
    pub name: String,
    /// A `data:` URI, a path relative to the document, or a URL.
    pub source: String,
    /// Its length in seconds, if the document gives it.
    pub duration: Option<f64>,
}

/// A group of sounds with one volume and one mute switch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bus {
    /// What sounds and commands call it.
    pub id: Arc<str>,
    /// What people call it: usually `sfx`, `music` or `ui`.
    pub name: String,
    /// The gain of its sounds.
    pub volume: f64,
    /// Whether it is muted until a command says otherwise.
    pub muted: bool,
}

/// A way to play an asset.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// What the document calls it.
    pub id: String,
    /// What people call it.
    pub name: String,
    /// The id of its asset.
    pub asset: String,
    /// The length of that asset in seconds, if known.
    pub asset_duration: Option<f64>,
    /// The id of its bus. Without one, only the master applies.
    pub bus: Option<Arc<str>>,
    /// Its gain.
    pub volume: f64,
    /// Its playback speed, which also shifts the pitch.
    pub rate: f64,
    /// Whether it repeats until it is stopped.
    pub looping: bool,
    /// Seconds over which it fades in.
    pub fade_in: f64,
    /// Seconds over which it fades out when it is stopped.
    pub fade_out: f64,
}

/// A place in a document that starts a sound, with that place's adjustments already applied.
#[derive(Clone, Debug)]
pub struct Cue {
    /// The sound.
    pub sound: Arc<Sound>,
    /// The voice's gain.
    pub volume: f64,
    /// The voice's playback speed.
    pub rate: f64,
    /// Whether the voice loops.
    pub looping: bool,
    /// From −1 (left) to 1 (right).
    pub pan: f64,
    /// A loop is not started while one with the same owner and tag is playing.
    pub tag: Option<u32>,
    /// What starts it, such as `event:footstep`.
    pub source: Arc<str>,
}

impl Cue {
    /// Plays `sound` as it is defined, with its volume times `gain`.
    pub fn new(sound: Arc<Sound>, gain: f64, source: Arc<str>) -> Self {
        Self {
            volume: sound.volume * gain,
            rate: sound.rate,
            looping: sound.looping,
            pan: 0.0,
            tag: None,
            source,
            sound,
        }
    }
}
