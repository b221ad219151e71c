//! WAV, Ogg Vorbis and MP3 files, decoded for the mixer.

mod vetting;

use std::collections::HashMap;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};

use ossein::Document;
use ossein::audio::{Clip, Sounds};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::errors::Error as DecoderError;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Probe;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::formats::{MpaReader, OggReader, WavReader};
use symphonia::default::meta::Id3v2Reader;

use crate::files::Reading;
use crate::{AssetError, AssetKind, Files, Warning};

/// 16 MiB, which is many times what encoders use.
const MAX_CODEBOOK_VALUES: u64 = 1 << 22;

/// Decodes all of a document's audio files, for any number of players to share.
///
/// A file is told by its content, and decoded once however many assets have it as their source. One that cannot be
/// used gives one warning, and its sounds are skipped. Together they may take
/// [`Limits::sound_bytes`](ossein::Limits::sound_bytes) once decoded.
///
/// ```
/// use ossein::audio::Mixer;
/// use ossein::{Document, Player};
/// use ossein_assets::{Files, load_sounds};
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
///
/// let document = Document::open("examples/knight.obone")?;
/// let (sounds, warnings) = load_sounds(&document, &Files::beside("examples/knight.obone"));
/// assert!(warnings.is_empty());
///
/// let (mut mixer, mut offline) = Mixer::offline(48_000)?; // or `Mixer::open_device()`
/// let (mut knight, mut channel) = (Player::new(&document)?, mixer.channel(&sounds));
/// knight.set("speed", 0.8)?;
///
/// let mut second = vec![[0.0; 2]; 48_000];
/// for frame in second.chunks_mut(800) {
///     knight.advance(1.0 / 60.0);
///     knight.sound_into(&mut channel);
///     offline.render(frame);
/// }
/// assert!(second.iter().any(|[left, _]| left.abs() > 0.01));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load_sounds(document: &Document, files: &Files) -> (Sounds, Vec<Warning>) {
    let max_bytes = document.limits().sound_bytes;
    let mut reading = Reading::new(document.limits(), max_bytes, "sound_bytes");
    let (mut by_source, mut warnings) = (HashMap::new(), Vec::new());
    let mut budget = Budget::new(max_bytes);
    let sounds = Sounds::new(document.audio(), |asset| {
        let load = || {
            let clip = reading.read(files, &asset.source).and_then(|bytes| budget.decode(&bytes));
            clip.map_err(|error| warnings.push(Warning::new(AssetKind::Sound, &asset.name, &asset.source, error))).ok()
        };
        by_source.entry(asset.source.clone()).or_insert_with(load).clone()
    });
    (sounds, warnings)
}

/// What a document's files may yet take, in samples.
struct Budget {
    max_bytes: usize,
    to_keep: usize,
    /// Also counts files that fail part of the way through, so that a long list of them cannot take hours.
    to_decode: usize,
}

impl Budget {
    fn new(max_bytes: usize) -> Self {
        let samples = max_bytes / size_of::<f32>();
        Self { max_bytes, to_keep: samples, to_decode: 2 * samples }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Clip, AssetError> {
        let mut pcm = Pcm::default();
        let max_samples = self.to_keep.min(self.to_decode);
        // The decoders are not ours, and a fault in one that vetting misses must not take the host down.
        let outcome = catch_unwind(AssertUnwindSafe(|| pcm.read(bytes, max_samples))).unwrap_or(Err(Fault::Damaged));
        self.to_decode -= pcm.samples.len();
        let clip = outcome.and_then(|()| pcm.into_clip()).map_err(|fault| fault.explain(self.max_bytes))?;
        self.to_keep -= clip.samples().len();
        Ok(clip)
    }
}

#[derive(Default)]
struct Pcm {
    samples: Vec<f32>,
    /// The sample rate and the number of channels, once there are samples.
    layout: Option<(u32, usize)>,
}

impl Pcm {
    /// Trusts no length that the file claims, and stops as soon as it passes `max_samples`.
    fn read(&mut self, bytes: &[u8], max_samples: usize) -> Result<(), Fault> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), <_>::default());
        let mut file = vetted_probe(bytes)?.probe(&<_>::default(), source, <_>::default(), <_>::default())?;
        let track = file.default_track(TrackType::Audio).ok_or(Fault::Unsupported)?;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else { return Err(Fault::Unsupported) };
        if codec.codec == CODEC_ID_VORBIS
            && codec.extra_data.as_deref().is_some_and(|headers| codebook_values(headers) > MAX_CODEBOOK_VALUES)
        {
            return Err(Fault::Damaged);
        }
        let mut decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &<_>::default())?;
        let (track_id, mut block) = (track.id, Vec::<f32>::new());
        loop {
            let packet = match file.next_packet() {
                Ok(Some(packet)) if packet.track_id == track_id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return Ok(()),
                // Encoders that write to a pipe claim a length that they never reach.
                Err(DecoderError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
                Err(error) => return Err(error.into()),
            };
            let decoded = decoder.decode(&packet)?;
            let layout @ (sample_rate, channels) = (decoded.spec().rate(), decoded.num_planes());
            if !(1..=2).contains(&channels) {
                return Err(Fault::Channels(channels));
            }
            if sample_rate == 0 || *self.layout.get_or_insert(layout) != layout {
                return Err(Fault::Damaged);
            }
            decoded.copy_to_vec_interleaved(&mut block);
            if block.len() > max_samples - self.samples.len() {
                return Err(Fault::TooLong);
            }
            self.samples.extend_from_slice(&block);
        }
    }

    fn into_clip(self) -> Result<Clip, Fault> {
        match self.layout.filter(|_| !self.samples.is_empty()).ok_or(Fault::Empty)? {
            (sample_rate, 1) => Ok(Clip::mono(sample_rate, self.samples)),
            (sample_rate, _) => Ok(Clip::stereo(sample_rate, self.samples)),
        }
    }
}

/// A probe searches a file for the start of any format that it knows, so it is told of only the one that was vetted.
fn vetted_probe(bytes: &[u8]) -> Result<Probe, Fault> {
    let mut probe = Probe::new();
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => {
            vetting::wave(bytes).map(|()| probe.register_format::<WavReader<'_>>())?;
        }
        [b'O', b'g', b'g', b'S', ..] => vetting::ogg(bytes).map(|()| probe.register_format::<OggReader<'_>>())?,
        _ => {
            probe.register_format::<MpaReader<'_>>();
            probe.register_metadata::<Id3v2Reader<'_>>();
        }
    }
    Ok(probe)
}

/// A bound on the numbers that the decoder unpacks from Vorbis headers, where a few kilobytes can ask for gigabytes.
///
/// A codebook may start at any bit, with a pattern of 24 bits, 16 for its dimensions and 24 for its entries.
fn codebook_values(headers: &[u8]) -> u64 {
    const PATTERN: u64 = 0x56_4342;
    // The decoder refuses more, so these are chance matches or harmless.
    const MAX_DIMENSIONS: u64 = 32;
    const MAX_ENTRIES: u64 = 1 << 17;
    let bits = headers.iter().flat_map(|byte| (0..8).map(move |bit| u64::from(byte >> bit & 1)));
    let (mut window, mut values) = (0, 0);
    for bit in bits {
        window = window >> 1 | bit << 63;
        let (pattern, dimensions, entries) = (window & 0xff_ffff, window >> 24 & 0xffff, window >> 40);
        if pattern == PATTERN && dimensions <= MAX_DIMENSIONS && entries <= MAX_ENTRIES {
            values += dimensions * entries;
        }
    }
    values
}

enum Fault {
    Unsupported,
    Damaged,
    Empty,
    Channels(usize),
    TooLong,
}

impl From<DecoderError> for Fault {
    fn from(error: DecoderError) -> Self {
        match error {
            DecoderError::Unsupported(_) | DecoderError::ResetRequired => Self::Unsupported,
            _ => Self::Damaged,
        }
    }
}

impl Fault {
    fn explain(self, max_bytes: usize) -> AssetError {
        AssetError::Undecodable(match self {
            Self::Unsupported => {
                "it is not one stream of PCM WAV, Ogg Vorbis or MP3; convert it to one of those".into()
            }
            Self::Damaged => "it is damaged; export it again".into(),
            Self::Empty => "it has no samples; export it again".into(),
            Self::Channels(count) => format!("it has {count} channels; mix it down to mono or stereo"),
            Self::TooLong => {
                let excess = format_args!("with it, the document's sounds would decode to over {max_bytes} bytes");
                return AssetError::too_large(excess, "sound_bytes");
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codebooks_are_counted_at_any_bit() {
        let codebook = 0x56_4342_u128 | 32 << 24 | 1000 << 40;
        let headers = Vec::from_iter((0..8).flat_map(|shift| (codebook << shift).to_le_bytes()));
        assert_eq!(codebook_values(&headers), 8 * 32 * 1000);
    }

    #[test]
    fn the_headers_of_a_real_file_show_their_codebooks() {
        let bytes = Cursor::new(include_bytes!("../../tests/tones/stereo.ogg"));
        let source = MediaSourceStream::new(Box::new(bytes), <_>::default());
        let file =
            symphonia::default::get_probe().probe(&<_>::default(), source, <_>::default(), <_>::default()).unwrap();
        let Some(CodecParameters::Audio(codec)) = &file.tracks()[0].codec_params else { panic!() };
        let values = codebook_values(codec.extra_data.as_deref().unwrap());
        assert!(codec.codec == CODEC_ID_VORBIS && (1000..MAX_CODEBOOK_VALUES / 16).contains(&values), "{values}");
    }
}
