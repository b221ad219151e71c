use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use kira::Frame;

use super::valid;
use crate::{AudioAsset, Bus, SoundBank};

/// Decoded audio. It is cheap to clone, and clones share their samples.
#[derive(Clone)]
pub struct Clip {
    /// Not `Arc<[f32]>`, since making one would copy them all.
    samples: Arc<Vec<f32>>,
    is_stereo: bool,
    sample_rate: u32,
}

impl Clip {
    /// One channel of samples, with full scale at ±1. A sample that is NaN becomes 0.
    pub fn mono(sample_rate: u32, samples: Vec<f32>) -> Self {
        Self::new(sample_rate, samples, false)
    }

    /// Two channels, left and right in turn.
    pub fn stereo(sample_rate: u32, samples: Vec<f32>) -> Self {
        Self::new(sample_rate, samples, true)
    }

    fn new(sample_rate: u32, mut samples: Vec<f32>, is_stereo: bool) -> Self {
        samples.iter_mut().for_each(|sample| *sample = valid::sample(*sample));
        samples.shrink_to_fit();
        Self { samples: Arc::new(samples), is_stereo, sample_rate: sample_rate.max(1) }
    }

    /// Its frames a second, which is at least 1.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// 1 for mono, or 2 for stereo.
    pub fn channels(&self) -> usize {
        1 + usize::from(self.is_stereo)
    }

    /// Its length in frames. A frame is one sample of each channel.
    pub fn frames(&self) -> usize {
        self.samples.len() >> usize::from(self.is_stereo)
    }

    /// Its samples, with the channels in turn.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    pub(super) fn frame(&self, index: usize) -> Frame {
        match self.is_stereo {
            true => Frame::new(self.samples[2 * index], self.samples[2 * index + 1]),
            false => Frame::from_mono(self.samples[index]),
        }
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Clip({} × {} at {} Hz)", self.frames(), self.channels(), self.sample_rate)
    }
}

/// A document's decoded audio files, with its buses. It is cheap to clone, and shared by all its players' channels.
#[derive(Clone, Debug)]
pub struct Sounds(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    clips: HashMap<String, Option<Clip>>,
    buses: Vec<Bus>,
    bus_indices: HashMap<Arc<str>, usize>,
    master_volume: f64,
    muted: bool,
}

impl Sounds {
    /// Asks `decode` once for each of a document's assets. The sounds of one that gets no clip are skipped.
    ///
    /// The crate `ossein-assets` does this for WAV, Ogg Vorbis and MP3 files.
    pub fn new(bank: &SoundBank, mut decode: impl FnMut(&AudioAsset) -> Option<Clip>) -> Self {
        // Of two with one id, the first counts.
        let mut clips = HashMap::new();
        for asset in &bank.assets {
            clips.entry(asset.id.clone()).or_insert_with(|| decode(asset));
        }
        let bus_indices = bank.buses.iter().enumerate().rev().map(|(index, bus)| (bus.id.clone(), index)).collect();
        let (buses, master_volume, muted) = (bank.buses.clone(), bank.master_volume, bank.muted);
        Self(Arc::new(Shared { clips, buses, bus_indices, master_volume, muted }))
    }

    /// The clip of the asset with this id.
    pub fn clip(&self, asset: &str) -> Option<&Clip> {
        self.0.clips.get(asset)?.as_ref()
    }

    pub(super) fn buses(&self) -> &[Bus] {
        &self.0.buses
    }

    pub(super) fn bus_index(&self, id: &str) -> Option<usize> {
        self.0.bus_indices.get(id).copied()
    }

    pub(super) fn master_volume(&self) -> f64 {
        self.0.master_volume
    }

    pub(super) fn starts_muted(&self) -> bool {
        self.0.muted
    }
}
