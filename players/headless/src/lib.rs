//! Plays and tests [Ossein](ossein) documents with no window, sound device or GPU.
//!
//! ```
//! use ossein_headless::Rehearsal;
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//!
//! Rehearsal::open("examples/button.obone")?.run(
//!     r#"hover button
//!        expect state hover
//!        click button
//!        expect event pressed
//!        expect text label "1 click""#,
//! )?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | run folders of scenario files, and see their [`Coverage`] | [`Suite`] |
//! | run one | [`Scenario`] |
//! | mix its lines with calls from Rust | [`Rehearsal`] |
//! | apply one line to any player | [`Step`] |
//! | record what a document poses, draws and reports, or check that against an earlier record | [`Trace`] |
//!
//! # Features
//!
//! `scripts`, on by default, and `spine` are those of `ossein`. `pictures` adds `expect picture`, which draws on the CPU.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod describe;
mod gesture;
mod interior;
#[doc(hidden)]
pub mod json;
mod scenario;
mod step;
mod trace;
mod words;

#[doc(inline)]
pub use ossein::PartKind;
pub use scenario::{Coverage, Failure, Part, Rehearsal, Results, Run, Scenario, Suite};
pub use step::{Step, StepError};
pub use trace::{Difference, Report, Trace, TraceError};
