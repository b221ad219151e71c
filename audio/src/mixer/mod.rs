//! Carries out audio commands, on kira.
//!
//! A [`Channel`] turns one player's commands into orders on the `Desk`, which all the channels of a [`Mixer`] share.
//! Each bus is a kira track with one `Stream` on it, which picks up its orders and plays them as `Voice`s.
//!
//! The voices are ours and not kira's static sounds, because those fade in decibels, fall silent at −60 dB, allocate
//! when they start, and give samples that depend on the size of the blocks.

mod channel;
mod desk;
mod offline;
mod ramp;
mod sounds;
mod stream;
mod valid;
mod voice;

pub use channel::Channel;
pub use offline::Offline;
pub use sounds::{Clip, Sounds};

use std::{error, fmt};

use kira::AudioManager;
use kira::backend::Backend;
use kira::track::{TrackBuilder, TrackHandle};

use desk::{SharedDesk, StreamId};
use stream::Stream;

/// The most buses that get a track of their own. Documents choose their names, and an idle track still takes time.
const MAX_BUS_TRACKS: usize = 16;

/// Sounds any number of players, each through its own [`Channel`]. Dropping it silences them all.
///
/// It plays on one kira track, which has a sub-track for each name of a bus. So the `music` of every document meets on
/// one track, where a game can turn it down or add effects.
pub struct Mixer {
    desk: SharedDesk,
    track: TrackHandle,
    bus_tracks: Vec<(String, TrackHandle)>,
    /// Keeps the device open.
    #[cfg(feature = "device")]
    device: Option<AudioManager>,
}

impl Mixer {
    /// Opens the system's default sound device.
    ///
    /// On Linux, ALSA itself prints to standard error when there is none.
    #[cfg(feature = "device")]
    pub fn open_device() -> Result<Self, MixerError> {
        let mut manager = AudioManager::new(kira::AudioManagerSettings::default())
            .map_err(|error: kira::backend::cpal::Error| MixerError::Device(error.to_string()))?;
        let mut mixer = Self::new(&mut manager)?;
        mixer.device = Some(manager);
        Ok(mixer)
    }

    /// Plays on a new track of a manager that the game already has.
    pub fn new<B: Backend>(manager: &mut AudioManager<B>) -> Result<Self, MixerError> {
        Self::on_track(manager.add_sub_track(TrackBuilder::new()).map_err(|_| MixerError::NoRoom)?)
    }

    /// Plays on a track that the game has made, with its own effects and its own place among the game's tracks.
    pub fn on_track(mut track: TrackHandle) -> Result<Self, MixerError> {
        let desk = SharedDesk::default();
        track.play(Stream::new(StreamId::NO_BUS, &desk)).map_err(|_| MixerError::NoRoom)?;
        Ok(Self {
            desk,
            track,
            bus_tracks: Vec::new(),
            #[cfg(feature = "device")]
            device: None,
        })
    }

    /// A mixer with no device, and what renders it, at 8,000 to 384,000 frames a second.
    pub fn offline(sample_rate: u32) -> Result<(Self, Offline), MixerError> {
        let mut offline = Offline::new(sample_rate)?;
        Ok((Self::new(offline.manager())?, offline))
    }

    /// A channel for one player of the document that these sounds belong to. One that is silent takes no time.
    pub fn channel(&mut self, sounds: &Sounds) -> Channel {
        let streams = sounds.buses().iter().map(|bus| self.stream_of(&bus.name)).collect();
        Channel::new(self.desk.clone(), sounds.clone(), streams)
    }

    /// A bus that can have no track plays on the mixer's own, which sounds the same.
    fn stream_of(&mut self, bus: &str) -> StreamId {
        let index = self.bus_index(bus).or_else(|| self.push_bus(bus, TrackBuilder::new()).ok());
        index.map_or(StreamId::NO_BUS, StreamId::of_bus)
    }

    fn bus_index(&self, name: &str) -> Option<usize> {
        self.bus_tracks.iter().position(|(bus, _)| bus == name)
    }

    fn push_bus(&mut self, name: &str, builder: TrackBuilder) -> Result<usize, MixerError> {
        let index = self.bus_tracks.len();
        if index == MAX_BUS_TRACKS {
            return Err(MixerError::TooManyBuses);
        }
        let mut track = self.track.add_sub_track(builder).map_err(|_| MixerError::NoRoom)?;
        track.play(Stream::new(StreamId::of_bus(index), &self.desk)).map_err(|_| MixerError::NoRoom)?;
        self.bus_tracks.push((name.into(), track));
        Ok(index)
    }

    /// Makes the track for the buses of this name, with the game's effects. Call it before making their channels.
    pub fn add_bus(&mut self, name: &str, builder: TrackBuilder) -> Result<(), MixerError> {
        match self.bus_index(name) {
            Some(_) => Err(MixerError::BusExists(name.into())),
            None => self.push_bus(name, builder).map(drop),
        }
    }

    /// The track of the buses of this name, once it has been added or a channel has brought it.
    pub fn bus_track(&mut self, name: &str) -> Option<&mut TrackHandle> {
        self.bus_index(name).map(|index| &mut self.bus_tracks[index].1)
    }

    /// The track that all its sound passes through.
    pub fn track(&mut self) -> &mut TrackHandle {
        &mut self.track
    }

    /// Sets how many voices may play at once, over all channels: from 1 to 256, and 128 at first.
    ///
    /// A new voice always plays. At the cap, it takes the place of the oldest that is fading out after a stop; failing
    /// that, of the oldest one-shot; failing that, of the oldest loop.
    pub fn set_max_voices(&mut self, count: usize) {
        self.desk.lock().set_max_voices(count);
    }

    /// How many voices are playing, over all channels. Those that are muted or paused count.
    pub fn voices(&self) -> usize {
        self.desk.lock().voices(|_| true)
    }
}

impl fmt::Debug for Mixer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mixer").field("voices", &self.voices()).finish_non_exhaustive()
    }
}

/// Why a mixer, or a track for it, could not be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MixerError {
    /// There is no sound device, or it would not open, for this reason.
    Device(String),
    /// kira's manager or track is full.
    NoRoom,
    /// Sound cannot be rendered at this sample rate.
    SampleRate(u32),
    /// The buses of this name have a track already.
    BusExists(String),
    /// As many buses as may have a track have one.
    TooManyBuses,
}

impl fmt::Display for MixerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Device(reason) => write!(f, "no sound device could be opened: {reason}"),
            Self::NoRoom => write!(f, "kira has no room for the mixer; raise `sub_track_capacity` or `sound_capacity`"),
            Self::SampleRate(rate) => {
                let (least, most) = offline::SAMPLE_RATES.into_inner();
                write!(f, "cannot render at {rate} Hz; choose from {least} to {most}")
            }
            Self::BusExists(name) => write!(f, "bus {name:?} has a track already; add it once, before its channels"),
            Self::TooManyBuses => write!(f, "{MAX_BUS_TRACKS} buses have tracks already; add yours before any channel"),
        }
    }
}

impl error::Error for MixerError {}
