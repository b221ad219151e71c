//! Plays and draws a document for a number of frames, as a game would. It is what to run under a profiler.
//!
//! `cargo run --release --example frames -- DOC FRAMES [--no-scripts] [INPUT=VALUE]...`

use std::error::Error;
use std::hint::black_box;

use ossein::{Document, DrawBuffer, Placement, Player};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, frames, options @ ..] = &arguments[..] else {
        return Err("usage: frames DOC FRAMES [--no-scripts] [INPUT=VALUE]...".into());
    };
    let document = Document::open(path)?;
    let mut player =
        Player::builder(&document).scripts(!options.iter().any(|option| option == "--no-scripts")).build()?;
    for (input, value) in options.iter().filter_map(|option| option.split_once('=')) {
        player.set(input, value)?;
    }

    let mut buffer = DrawBuffer::new();
    for _ in 0..frames.parse::<u64>()? {
        player.advance(1.0 / 60.0);
        player.notices().for_each(|notice| drop(black_box(notice)));
        buffer.clear();
        player.draw_into(&mut buffer, Placement::IDENTITY);
        buffer.batches().for_each(|batch| _ = black_box(batch));
    }
    Ok(())
}
