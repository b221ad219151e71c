//! Saving and restoring, beside a frame of the same player. Each does its work [`FRAMES`] times.

use std::path::Path;

use divan::Bencher;
use ossein::{Document, PlayOptions, Player};

use crate::{FRAMES, advance, counted, examples};

const SPINEBOY: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/corpus/spine/4.3/spineboy-pro/spineboy-pro.skel");

/// Spineboy is not in the repository.
fn subjects() -> impl Iterator<Item = &'static str> {
    let spineboys = ["spineboy", "spineboy_fading"].into_iter().filter(|_| Path::new(SPINEBOY).exists());
    ["knight", "portal", "robot"].into_iter().chain(spineboys)
}

/// A second into playing.
fn start(subject: &str) -> Player {
    let mut player = match subject.starts_with("spineboy") {
        true => Player::builder(&Document::open(SPINEBOY).unwrap()).animation("run").build().unwrap(),
        false => examples::start(subject, true),
    };
    if subject.ends_with("fading") {
        player.play_with("walk", PlayOptions::new().fade(1e6)).unwrap();
    }
    (0..FRAMES).for_each(|_| advance(&mut player));
    player
}

#[divan::bench(args = subjects())]
fn frame(bencher: Bencher, subject: &str) {
    crate::play(bencher, start(subject), |_, _| {});
}

#[divan::bench(args = subjects())]
fn save(bencher: Bencher, subject: &str) {
    let mut player = start(subject);
    let mut snapshot = player.save();
    bencher.counter(FRAMES).bench_local(|| counted(|| (0..FRAMES).for_each(|_| player.save_into(&mut snapshot))));
}

#[divan::bench(args = subjects())]
fn restore(bencher: Bencher, subject: &str) {
    let mut player = start(subject);
    let snapshot = player.save();
    let mut restores = || (0..FRAMES).for_each(|_| player.restore(&snapshot).unwrap());
    restores();
    bencher.counter(FRAMES).bench_local(|| counted(&mut restores));
}
