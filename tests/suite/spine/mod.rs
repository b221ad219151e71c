//! Spine exports, mostly through the example robot. `tests/spine/README.md` says where its files come from.

mod loading;
mod mutation;
mod playing;
mod rig;
#[cfg(feature = "scripts")]
mod spineboy;

use std::path::{Path, PathBuf};

use ossein::audio::AudioCommand;
use ossein::{Notice, Player};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[track_caller]
fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in: {text}"));
}

/// Takes all the notices, and returns the name, volume and pan of each sound that started.
fn sounds(player: &mut Player) -> Vec<(String, f64, f64)> {
    let started = |notice| match notice {
        Notice::Audio(AudioCommand::Play(play)) => Some((play.sound.name.clone(), play.volume, play.pan)),
        _ => None,
    };
    player.notices().filter_map(started).collect()
}

/// The names of the slots that draw, back to front.
fn drawn_slots(player: &Player) -> Vec<String> {
    ossein_tests::drawn(player).items().map(|item| player.slot(item.slot).unwrap().name().to_owned()).collect()
}

#[allow(clippy::disallowed_methods, reason = "the last bit does not matter here")]
fn degrees_of([x, y]: [f64; 2]) -> f64 {
    y.atan2(x).to_degrees()
}
