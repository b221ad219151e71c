//! The mixer on a real sound device: ALSA, told to write what it is given to a file.
//!
//! ALSA reads its configuration once, from the environment, so each test runs again in a process of its own.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use ossein::audio::{Clip, Mixer, MixerError, Sounds};
use ossein_tests::Draft;
use serde_json::json;

const IN_CHILD: &str = "OSSEIN_TEST_HAS_ALSA_CONFIG";

fn is_child() -> bool {
    env::var_os(IN_CHILD).is_some()
}

fn run_again(folder: &Path, alsa_config: &str) {
    let path = folder.join("alsa.conf");
    fs::write(&path, alsa_config).unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]).current_dir(folder);
    let output = command.env(IN_CHILD, "1").env("ALSA_CONFIG_PATH", path).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

const SAMPLE_RATE: u32 = 48_000;
const FRAMES: u32 = 4800;

/// It has no sample of 0, so its start and end can be seen.
fn sawtooth(frame: u32) -> f32 {
    (frame % 64 + 1) as f32 / 64.0
}

#[test]
fn the_device_is_given_the_mix() {
    if is_child() {
        return play_a_sawtooth();
    }
    let folder = tempfile::tempdir().unwrap();
    run_again(folder.path(), r#"pcm.!default { type file; slave.pcm { type null }; file "out.raw"; format "raw" }"#);

    // The null device takes any format, and cpal then chooses stereo floats at 48 kHz.
    let bytes = fs::read(folder.path().join("out.raw")).unwrap();
    let samples = bytes.as_chunks().0.iter().map(|&sample| f32::from_ne_bytes(sample));
    let mut heard = samples.skip_while(|&sample| sample == 0.0);
    for frame in 0..FRAMES {
        let right = sawtooth(frame) * 0.5 * 0.25;
        assert_eq!([heard.next(), heard.next()], [Some(right / 2.0), Some(right)], "frame {frame}");
    }
    assert!(heard.all(|sample| sample == 0.0));
}

fn play_a_sawtooth() {
    let audio = json!({"assets": [{"name": "saw", "src": "saw.wav"}], "buses": [{"name": "sfx", "volume": 0.25}]});
    let key = json!({"sound": "saw", "volume": 0.5});
    let mut player = Draft::default().set("audio", audio).animation("main", []).push("animations.0.audio", key).play();
    let clip = Clip::mono(SAMPLE_RATE, (0..FRAMES).map(sawtooth).collect());
    let sounds = Sounds::new(player.document().audio(), |_| Some(clip.clone()));

    let mut mixer = Mixer::open_device().unwrap();
    let mut channel = mixer.channel(&sounds);
    channel.set_pan(0.5);
    player.advance(0.1);
    player.sound_into(&mut channel);

    // The plugin holds back a buffer's worth, which a second of silence pushes out.
    let silence = Sounds::new(player.document().audio(), |_| Some(Clip::mono(SAMPLE_RATE, vec![0.0; 48_000])));
    let mut flush = mixer.channel(&silence);
    player.advance(1.0);
    player.sound_into(&mut flush);

    let deadline = Instant::now() + Duration::from_secs(60);
    while mixer.voices() > 0 {
        assert!(Instant::now() < deadline, "the device takes no samples");
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn no_device_is_an_error() {
    match is_child() {
        true => assert!(matches!(Mixer::open_device(), Err(MixerError::Device(_)))),
        false => run_again(tempfile::tempdir().unwrap().path(), ""),
    }
}
