//! Decoding. WAV files are written here; `tones/generate.sh` makes the others.

#![cfg(feature = "sounds")]

use std::f64::consts::TAU;
use std::io;

use ossein::audio::{Clip, Sounds};
use ossein::{Document, Limits};
use ossein_assets::{AssetError, Files, Warning, load_sounds};

/// The name, the bytes, the sample rate and the channels.
const TONES: [(&str, &[u8], u32, usize); 4] = [
    ("mono.ogg", include_bytes!("tones/mono.ogg"), 22_050, 1),
    ("mono.mp3", include_bytes!("tones/mono.mp3"), 22_050, 1),
    ("stereo.ogg", include_bytes!("tones/stereo.ogg"), 44_100, 2),
    ("stereo.mp3", include_bytes!("tones/stereo.mp3"), 44_100, 2),
];

const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;

fn wav(format: u16, channels: u16, sample_rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let (length, frame_bytes) = (data.len() as u32, channels * bits / 8);
    [
        &b"RIFF"[..],
        &(36 + length).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &sample_rate.to_le_bytes(),
        &(sample_rate * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &length.to_le_bytes(),
        data,
    ]
    .concat()
}

/// Its assets are named `a0`, `a1` and so on.
fn document(sources: &[&str]) -> Document {
    document_within(Limits::default(), sources)
}

fn document_within(limits: Limits, sources: &[&str]) -> Document {
    let assets = sources.iter().enumerate().map(|(index, src)| format!(r#"{{"name": "a{index}", "src": "{src}"}}"#));
    let audio = format!(r#"{{"assets": [{}]}}"#, Vec::from_iter(assets).join(","));
    let json = format!(r#"{{"format": "openbone", "skeleton": {{"bones": [{{"name": "root"}}]}}, "audio": {audio}}}"#);
    Document::loader().limits(limits).load(json.as_bytes()).unwrap()
}

/// Every source gives these bytes, but for `missing.wav` and `text.wav`.
fn files(bytes: &[u8]) -> Files {
    let bytes = bytes.to_vec();
    Files::from_loader(move |source| match source {
        "missing.wav" => Err(io::ErrorKind::NotFound.into()),
        "text.wav" => Ok(b"not a sound".to_vec()),
        _ => Ok(bytes.clone()),
    })
}

fn decode(bytes: &[u8]) -> Result<Clip, Warning> {
    let (sounds, mut warnings) = load_sounds(&document(&["file"]), &files(bytes));
    assert_eq!(warnings.len(), usize::from(sounds.clip("a0").is_none()));
    warnings.pop().map_or_else(|| Ok(sounds.clip("a0").unwrap().clone()), Err)
}

fn loaded(sounds: &Sounds, count: usize) -> Vec<bool> {
    (0..count).map(|index| sounds.clip(&format!("a{index}")).is_some()).collect()
}

#[test]
fn wav_samples_of_every_width_are_exact() {
    let floats = [0.5f32, -1.0].map(f32::to_le_bytes);
    for (format, bits, data) in [
        (INTEGERS, 8, &[0xc0, 0][..]),
        (INTEGERS, 16, &[0, 0x40, 0, 0x80]),
        (INTEGERS, 24, &[0, 0, 0x40, 0, 0, 0x80]),
        (INTEGERS, 32, &[0, 0, 0, 0x40, 0, 0, 0, 0x80]),
        (FLOATS, 32, floats.as_flattened()),
    ] {
        for (channels, frames) in [(1, 2), (2, 1)] {
            let clip = decode(&wav(format, channels, 11_025, bits, data)).unwrap();
            assert_eq!((clip.samples(), clip.frames(), clip.sample_rate()), (&[0.5, -1.0][..], frames, 11_025));
        }
    }
}

/// A loop has no gap only if the encoder's padding is gone from both ends.
#[test]
fn compressed_tones_keep_their_length_and_phase() {
    for (name, bytes, sample_rate, channels) in TONES {
        let clip = decode(bytes).unwrap();
        let frames = (f64::from(sample_rate) / 4.0).round() as usize;
        assert_eq!((clip.sample_rate(), clip.channels(), clip.frames()), (sample_rate, channels, frames), "{name}");
        let squared_errors = clip.samples().iter().enumerate().map(|(index, &sample)| {
            let cycles = [440.0, 660.0][index % channels] * (index / channels) as f64 / f64::from(sample_rate);
            let error = f64::from(sample) - 0.5 * libm::sin(TAU * cycles);
            error * error
        });
        // The codecs are lossy, but a shift of one frame would give at least 0.022.
        let error = (squared_errors.sum::<f64>() / clip.samples().len() as f64).sqrt();
        assert!(error < 0.015, "{name} is off by {error}");
    }
}

#[test]
fn a_source_is_decoded_once_and_its_fault_is_told_once() {
    let sources = ["tone", "missing.wav", "tone", "text.wav", "missing.wav"];
    let (sounds, warnings) = load_sounds(&document(&sources), &files(TONES[0].1));
    assert_eq!(loaded(&sounds, 5), [true, false, true, false, false]);
    assert!(std::ptr::eq(sounds.clip("a0").unwrap().samples(), sounds.clip("a2").unwrap().samples()));
    let [missing, text] = &Vec::from_iter(warnings.iter().map(Warning::to_string))[..] else { panic!("{warnings:?}") };
    assert!(missing.starts_with(r#"sound "a1" ("missing.wav"): it cannot be read"#), "{missing}");
    assert!(text.starts_with(r#"sound "a3" ("text.wav"): it cannot be decoded: it is not one stream of"#), "{text}");
}

#[test]
fn a_data_uri_needs_no_files() {
    let escaped = String::from_iter(wav(INTEGERS, 1, 8000, 8, &[0xc0]).iter().map(|byte| format!("%{byte:02x}")));
    let (sounds, _) = load_sounds(&document(&[&format!("data:audio/wav,{escaped}")]), &Files::embedded());
    assert_eq!(sounds.clip("a0").unwrap().samples(), [0.5]);
}

#[test]
fn the_bound_is_on_all_the_files_together() {
    let hundred_samples = files(&wav(INTEGERS, 1, 8000, 8, &[0; 100]));
    for (max_bytes, expected) in [(399, [false, false]), (799, [true, false]), (800, [true, true])] {
        let mut limits = Limits::default();
        limits.sound_bytes = max_bytes;
        let (sounds, warnings) = load_sounds(&document_within(limits, &["one", "two"]), &hundred_samples);
        assert_eq!(loaded(&sounds, 2), expected);
        assert!(warnings.iter().all(|warning| matches!(warning.error, AssetError::TooLarge(_))));
    }
}

#[test]
fn a_wav_that_claims_gigabytes_gives_what_it_has() {
    let mut bytes = wav(INTEGERS, 1, 8000, 8, &[0xc0; 5000]);
    bytes[4..8].copy_from_slice(&0x7fff_f024u32.to_le_bytes());
    bytes[40..44].copy_from_slice(&0x7fff_f000u32.to_le_bytes());
    assert_eq!(decode(&bytes).unwrap().samples(), [0.5; 5000]);
}

#[test]
fn what_cannot_be_played_says_why() {
    for (bytes, reason) in [
        (wav(INTEGERS, 6, 8000, 8, &[0; 12]), "it has 6 channels"),
        (wav(INTEGERS, 1, 8000, 8, &[]), "it has no samples"),
        (wav(INTEGERS, 1, 0, 8, &[0; 12]), "it is damaged"),
    ] {
        let warning = decode(&bytes).unwrap_err().to_string();
        assert!(warning.contains(reason), "{warning}");
    }
}

#[test]
fn a_damaged_file_gives_finite_samples_or_one_warning() {
    let floats = wav(FLOATS, 2, 8000, 32, [0.5, f32::NAN, f32::INFINITY, 1.0].map(f32::to_le_bytes).as_flattened());
    for (bytes, stride) in [(&floats[..], 1), (TONES[0].1, 211), (TONES[1].1, 67)] {
        for place in (0..bytes.len()).step_by(stride) {
            let with = |byte: u8| [&bytes[..place], &[byte], &bytes[place + 1..]].concat();
            for clip in [with(0), with(0xff), bytes[..place].to_vec()].iter().flat_map(|damaged| decode(damaged)) {
                assert!(clip.frames() > 0 && clip.samples().iter().all(|sample| sample.is_finite()));
            }
        }
    }
}

/// The decoders panic on each of these, at least in a debug build, and a panic prints even if it is caught.
#[test]
fn a_header_that_would_make_a_decoder_panic_does_not_reach_it() {
    static PANICS: std::sync::Mutex<Vec<std::thread::ThreadId>> = std::sync::Mutex::new(Vec::new());
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICS.lock().unwrap().push(std::thread::current().id());
        print(panic);
    }));
    let mut many_channels = wav(INTEGERS, 1, 8000, 32, &[0; 12]);
    many_channels[22..24].copy_from_slice(&[0xff; 2]);
    let behind_junk = [&b"junk"[..], &many_channels].concat();
    let found = [&include_bytes!("damaged/overflowing-root.ogg")[..], include_bytes!("damaged/overflowing-table.ogg")];
    for bytes in [&many_channels[..], &behind_junk, &wav(INTEGERS, 1, 0, 8, &[0; 12])].into_iter().chain(found) {
        assert!(matches!(decode(bytes).unwrap_err().error, AssetError::Undecodable(_)));
    }
    assert!(!PANICS.lock().unwrap().contains(&std::thread::current().id()));
}
