use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};

use super::MixerError;

pub(super) const SAMPLE_RATES: RangeInclusive<u32> = 8_000..=384_000;

/// Renders a [`Mixer`](super::Mixer) on demand: to a file, in a test, or into an engine's own audio callback.
///
/// The same commands at the same frames give the same samples, however the frames are divided among calls.
pub struct Offline {
    manager: AudioManager<NoDevice>,
}

impl Offline {
    pub(super) fn new(sample_rate: u32) -> Result<Self, MixerError> {
        if !SAMPLE_RATES.contains(&sample_rate) {
            return Err(MixerError::SampleRate(sample_rate));
        }
        let Ok(manager) = AudioManager::new(AudioManagerSettings { backend_settings: sample_rate, ..<_>::default() });
        Ok(Self { manager })
    }

    pub(super) fn manager(&mut self) -> &mut AudioManager<impl Backend> {
        &mut self.manager
    }

    /// Overwrites `frames` with what comes next, as left and right samples cut off at ±1. It allocates nothing.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        if let Some(renderer) = self.manager.backend_mut().renderer.as_mut().filter(|_| !frames.is_empty()) {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
            // The voices that have just ended give up their places now, and not after the next commands.
            renderer.on_start_processing();
        }
    }
}

impl fmt::Debug for Offline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Offline").finish_non_exhaustive()
    }
}

/// A backend that only keeps its renderer. kira's own mock hides the samples.
struct NoDevice {
    renderer: Option<Renderer>,
}

impl Backend for NoDevice {
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self { renderer: None }, sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.renderer = Some(renderer);
        Ok(())
    }
}
