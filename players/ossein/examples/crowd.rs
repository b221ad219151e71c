//! Plays ten thousand knights on all cores, and draws those that the camera sees.
//!
//! `cargo run --release -p ossein --example crowd`

#![allow(clippy::print_stdout, reason = "it is a program")]

use std::error::Error;
use std::ops::Range;
use std::time::Instant;

use ossein::{Document, DrawBuffer, Notice, Placement, Player};
use rayon::prelude::*;

const KNIGHTS: usize = 10_000;
const FRAMES: u32 = 120;

/// Enough for a task to be worth handing to a thread, and few enough for the threads to finish together.
const KNIGHTS_PER_SQUAD: usize = 64;

/// How far a knight's picture can be from his position.
const REACH: f64 = 200.0;

struct Knight {
    player: Player,
    x: f64,
}

/// Knights that one thread plays in turn, and the buffer that they share.
struct Squad {
    knights: Vec<Knight>,
    buffer: DrawBuffer,
    footsteps: usize,
}

impl Squad {
    fn new(document: &Document, numbers: Range<usize>) -> Result<Self, ossein::Error> {
        let knight = |number: usize| {
            // Each player's scripts would have a heap of their own.
            let builder = Player::builder(document).scripts(false).seed(number as u64);
            let mut player = builder.input("speed", 0.8).build()?;
            player.advance(number as f64 * 0.618 % 1.0); // So that they do not march in step.
            Ok(Knight { player, x: number as f64 })
        };
        Ok(Self { knights: numbers.map(knight).collect::<Result<_, _>>()?, buffer: DrawBuffer::new(), footsteps: 0 })
    }

    /// Draws each knight straight after advancing him, while his bones are in the cache.
    fn play(&mut self, seconds: f64, seen: &Range<f64>) {
        self.buffer.clear();
        for Knight { player, x } in &mut self.knights {
            player.advance(seconds);
            let is_footstep = |notice: &Notice| matches!(notice, Notice::Event(event) if event.name() == "footstep");
            self.footsteps += player.notices().filter(is_footstep).count();
            if seen.start < *x + REACH && *x - REACH < seen.end {
                player.draw_into(&mut self.buffer, Placement::at(*x - seen.start, 0.0));
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let document = Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/knight.obone"))?;
    let squad = |first: usize| Squad::new(&document, first..KNIGHTS.min(first + KNIGHTS_PER_SQUAD));
    let mut squads =
        (0..KNIGHTS).into_par_iter().step_by(KNIGHTS_PER_SQUAD).map(squad).collect::<Result<Vec<_>, _>>()?;

    let (start, mut draw_calls) = (Instant::now(), 0);
    for frame in 0..FRAMES {
        let left = 5.0 * f64::from(frame);
        squads.par_iter_mut().for_each(|squad| squad.play(1.0 / 60.0, &(left..left + 1920.0)));

        // A renderer takes the buffers in the squads' order, so the picture is the same on any number of threads.
        draw_calls = squads.iter().flat_map(|squad| squad.buffer.batches()).count();
    }

    let (frame_time, threads) = (start.elapsed() / FRAMES, rayon::current_num_threads());
    let footsteps: usize = squads.iter().map(|squad| squad.footsteps).sum();
    println!("{KNIGHTS} knights on {threads} threads: {frame_time:.1?} a frame");
    println!("{footsteps} footsteps; {draw_calls} draw calls in the last frame");
    Ok(())
}
