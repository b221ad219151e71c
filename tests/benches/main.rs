//! Benchmarks of loading and playing, on the examples and on generated documents.
//!
//! `cargo bench -p ossein-tests [-- FILTER]` times them, and `tests/benches/instructions.sh [FILTER]` counts their
//! instructions.

mod crowd;
mod examples;
mod generated;
mod scaling;
mod sleep;
mod snapshots;

use std::hint::black_box;

use divan::Bencher;
use ossein::{DrawBuffer, Placement, Player};

const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// One cycle of the generated animations, so that the cheap frames and the dear ones all count.
const FRAMES: u32 = 60;

fn main() {
    divan::main();
}

/// Callgrind is told to count what happens in here, so every benchmark's work goes through it.
#[inline(never)]
fn counted<Output>(work: impl FnOnce() -> Output) -> Output {
    black_box(work())
}

fn advance(player: &mut Player) {
    player.advance(FRAME_SECONDS);
    player.notices().for_each(|notice| drop(black_box(notice)));
}

/// Reads the batches as a renderer would, and empties the buffer.
fn submit(buffer: &mut DrawBuffer) {
    buffer.batches().for_each(|batch| _ = black_box(batch));
    buffer.clear();
}

/// Measures [`FRAMES`] whole frames of a warm player. `act` is what the host does before each.
fn play(bencher: Bencher, mut player: Player, act: impl Fn(&mut Player, u32)) {
    let mut buffer = DrawBuffer::new();
    let mut frames = || {
        for frame in 0..FRAMES {
            act(&mut player, frame);
            advance(&mut player);
            player.draw_into(&mut buffer, Placement::IDENTITY);
            submit(&mut buffer);
        }
    };
    frames();
    bencher.counter(FRAMES).bench_local(|| counted(&mut frames));
}
