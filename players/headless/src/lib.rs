//! Plays [Ossein](ossein) documents with no window, sound device or textures.
//!
//! A [`Step`] is something that a user does, written as a line of text. A [`Trace`] records what a document poses,
//! draws and reports, or checks that against an earlier record.
//!
//! ```
//! use ossein::{Document, Player};
//! use ossein_headless::Step;
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//!
//! let mut button = Player::new(&Document::open("examples/button.obone")?)?;
//! "hover button".parse::<Step>()?.apply(&mut button)?;
//! button.advance(1.0 / 60.0);
//! assert!(button.states().any(|layer| layer.state == Some("hover")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod interior;
pub mod json;
mod step;
mod trace;

pub use step::{Step, StepError};
pub use trace::{Difference, Report, Trace, TraceError};
