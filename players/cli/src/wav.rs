//! `ossein play --wav`

use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use ossein::audio::{Channel, Mixer, Offline};
use ossein::{Document, Notice};
use ossein_assets::{Files, load_sounds};

use crate::tell;
use crate::whole_file::WholeFile;

const SAMPLE_RATE: u32 = 48_000;
/// Two samples of 16 bits.
const FRAME_BYTES: u32 = 4;
/// What the header adds to the length of the samples, after the first eight bytes.
const HEADER_BYTES: u32 = 36;
const BLOCK_FRAMES: usize = 1024;

/// Mixes a player's sound into a file as it plays.
pub(crate) struct Wav {
    file: WholeFile,
    _mixer: Mixer,
    channel: Channel,
    offline: Offline,
    frames_written: u32,
    frames: u32,
    first_clipped_frame: Option<u32>,
}

impl Wav {
    /// Starts a file of this many seconds.
    pub(crate) fn create(path: &Path, seconds: f64, document: &Document, files: &Files) -> anyhow::Result<Self> {
        let frames = frame_at(seconds);
        let data_bytes = frames.checked_mul(FRAME_BYTES).filter(|&bytes| bytes <= u32::MAX - HEADER_BYTES);
        let data_bytes = data_bytes.context("--wav: a WAV file holds little more than 6 hours; lower --for")?;
        let mut file = WholeFile::create(path)?;
        file.write_all(&header(data_bytes))?;

        let (sounds, warnings) = load_sounds(document, files);
        warnings.iter().for_each(|warning| tell("warning", warning));
        let (mut mixer, offline) = Mixer::offline(SAMPLE_RATE)?;
        let channel = mixer.channel(&sounds);
        Ok(Self { file, _mixer: mixer, channel, offline, frames_written: 0, frames, first_clipped_frame: None })
    }

    /// Acts on a notice, at the time that has been reached.
    pub(crate) fn hear(&mut self, notice: &Notice) {
        if let Notice::Audio(command) = notice {
            self.channel.apply(command.clone());
        }
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        self.channel.set_speed(speed);
    }

    pub(crate) fn write_until(&mut self, seconds: f64) -> io::Result<()> {
        let (end, mut block) = (frame_at(seconds).min(self.frames), [[0.0; 2]; BLOCK_FRAMES]);
        while self.frames_written < end {
            let block = &mut block[..BLOCK_FRAMES.min((end - self.frames_written) as usize)];
            self.offline.render(block);
            for &frame in &*block {
                if frame.iter().any(|sample| sample.abs() >= 1.0) {
                    self.first_clipped_frame.get_or_insert(self.frames_written);
                }
                // The scale at which 16-bit files are decoded, so that a sample at full volume comes out as it went in.
                let bytes = frame.map(|sample| ((sample * 32_768.0).round() as i16).to_le_bytes());
                self.file.write_all(bytes.as_flattened())?;
                self.frames_written += 1;
            }
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.write_until(f64::INFINITY)?;
        if let Some(frame) = self.first_clipped_frame {
            let seconds = f64::from(frame) / f64::from(SAMPLE_RATE);
            tell(
                "warning",
                format_args!("the sound reaches full scale at {seconds:.3} s and may clip; lower a volume"),
            );
        }
        self.file.finish()
    }
}

fn frame_at(seconds: f64) -> u32 {
    (seconds * f64::from(SAMPLE_RATE)).round() as u32
}

fn header(data_bytes: u32) -> Vec<u8> {
    let (format_bytes, integer_pcm, channels, bits) = (16u32, 1u16, 2u16, 16u16);
    [
        &b"RIFF"[..],
        &(HEADER_BYTES + data_bytes).to_le_bytes(),
        b"WAVEfmt ",
        &format_bytes.to_le_bytes(),
        &integer_pcm.to_le_bytes(),
        &channels.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * FRAME_BYTES).to_le_bytes(),
        &(FRAME_BYTES as u16).to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
    ]
    .concat()
}
