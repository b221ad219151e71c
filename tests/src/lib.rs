//! What the tests share: small documents, and short ways to read a player.
//!
//! Expected values come from the format's rules or from mathematics, never from Ossein's own output. Most animations
//! last one second and most steps are quarters, so that sums of times are exact.

#![forbid(unsafe_code)]

mod calls;
mod damage;
mod dice;
mod draft;
#[cfg(doctest)]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}
mod reading;
#[cfg(not(packaged))]
pub mod robot;
mod runaways;
pub mod trial;

pub use calls::{CALLS, call};
pub use damage::{damage, grow};
pub use dice::{Dice, EXTREMES};
pub use draft::{Draft, hold, ramp, square, timeline};
pub use reading::{assert_near, assert_within, drawn, heard, local_x, position, positions, states, steps, world};
pub use runaways::{Runaway, runaways};

use ossein::{Document, Limits};

/// A document with every kind of attachment, constraint, timeline, state and action.
pub const EVERYTHING: &str = include_str!("../everything.obone");

/// The names of the documents in `examples/`.
pub const EXAMPLES: [&str; 4] = ["button", "knight", "portal", "slider"];

/// The default limits without the scripts' clock, so that a busy machine cannot change a result.
pub fn untimed() -> Limits {
    let mut limits = Limits::default();
    limits.script_clock = None;
    limits
}

/// Loads a document that must be sound enough to play.
#[track_caller]
pub fn load(bytes: impl AsRef<[u8]>) -> Document {
    Document::loader().limits(untimed()).load(bytes.as_ref()).unwrap()
}

/// The bytes of a document in `examples/`.
pub fn example(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../examples/{name}.obone", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
