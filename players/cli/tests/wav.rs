//! `ossein play --wav`

use std::fs;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

/// Mono, 48 kHz and 16 bits, with the three samples 1000, −2000 and 30000.
const TICK: &[u8] = b"RIFF\x2a\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xbb\0\0\0\x77\x01\0\x02\0\x10\0\
    data\x06\0\0\0\xe8\x03\x30\xf8\x30\x75";

/// A folder with `clock.obone`, which plays `tick` and `lost` a quarter of the way through each second.
fn folder(master_volume: f64) -> TempDir {
    let document = json!({
        "format": "openbone",
        "skeleton": {"bones": [{"name": "root"}]},
        "audio": {
            "master": master_volume,
            "assets": [{"name": "tick", "src": "tick.wav"}, {"name": "lost", "src": "lost.ogg"}]
        },
        "animations": [{
            "name": "run", "duration": 1, "audio": [{"time": 0.25, "sound": "tick"}, {"time": 0.25, "sound": "lost"}]
        }]
    });
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("clock.obone"), document.to_string()).unwrap();
    fs::write(folder.path().join("tick.wav"), TICK).unwrap();
    folder
}

fn play(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ossein"));
    command.current_dir(folder).args(["play", "clock.obone", "--fps", "8"]).args(arguments.split(' '));
    command
}

/// The exit status and standard error.
fn run(folder: &TempDir, arguments: &str) -> (i32, String) {
    let output = play(folder, arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_file_has_each_sound_at_its_time_and_a_missing_one_is_told_once() {
    let folder = folder(0.5);
    let (status, errors) = run(&folder, "--for 1.5 --wav out.wav");
    assert_eq!((status, errors.lines().count()), (0, 1), "{errors}");
    assert!(errors.starts_with(r#"warning: sound "lost" ("lost.ogg"): it cannot be read"#), "{errors}");

    let bytes = fs::read(folder.path().join("out.wav")).unwrap();
    // 72,000 frames are 0x46500 bytes.
    let header =
        b"RIFF\x24\x65\x04\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x80\xbb\0\0\0\xee\x02\0\x04\0\x10\0data\0\x65\x04\0";
    let mut expected = vec![[0i16; 2]; 72_000];
    for start in [12_000, 60_000] {
        expected[start..start + 3].copy_from_slice(&[[500; 2], [-1000; 2], [15_000; 2]]);
    }
    assert_eq!(&bytes[..44], header);
    assert!(bytes[44..].iter().copied().eq(expected.as_flattened().iter().flat_map(|sample| sample.to_le_bytes())));
}

#[test]
fn at_half_speed_a_sound_comes_twice_as_late_and_lasts_twice_as_long() {
    let folder = folder(0.5);
    assert!(play(&folder, "--for 1 --wav out.wav --at").arg("0 speed 0.5").output().unwrap().status.success());
    let bytes = fs::read(folder.path().join("out.wav")).unwrap();
    let left = |frame: usize| i16::from_le_bytes([bytes[44 + 4 * frame], bytes[45 + 4 * frame]]);
    assert_eq!([24_000, 24_002, 24_004].map(left), [500, -1000, 15_000]);
}

#[test]
fn clipping_is_a_warning_with_its_time() {
    let (status, errors) = run(&folder(2.0), "--for 0.5 --wav out.wav");
    assert!(status == 0 && errors.contains("reaches full scale at 0.250 s"), "{errors}");
}

#[test]
fn a_run_that_fails_leaves_the_old_file_and_no_other() {
    let folder = folder(1.0);
    let path = folder.path().join("clock.obone");
    let with_slot = fs::read_to_string(&path)
        .unwrap()
        .replace(r#""bones":"#, r#""slots":[{"name":"face","bone":"root"}],"bones":"#);
    fs::write(path, with_slot).unwrap();
    fs::write(folder.path().join("out.wav"), "old").unwrap();

    let half_way = play(&folder, "--wav out.wav").args(["--at", "1 click face"]).output().unwrap();
    assert!(half_way.status.code() == Some(2) && !half_way.stdout.is_empty(), "{half_way:?}");
    for (arguments, reason) in [
        ("--wav out.wav --for 30000", "6 hours"),
        ("--wav nowhere/out.wav", "nowhere/out.wav: cannot be written"),
        ("--wav .", "not a plain file"),
    ] {
        let (status, errors) = run(&folder, arguments);
        assert!(status == 2 && errors.contains(reason), "{errors}");
    }
    assert_eq!(fs::read(folder.path().join("out.wav")).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn the_file_is_finished_even_if_nobody_reads_the_timeline() {
    let folder = folder(1.0);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = play(&folder, "--json --for 40 --wav out.wav").stdout(writer).stderr(Stdio::null()).status().unwrap();
    assert!(status.success());
    assert_eq!(fs::metadata(folder.path().join("out.wav")).unwrap().len(), 44 + 40 * 48_000 * 4);
}
