//! Runs a document's state machines. Part of Ossein. `ossein` is the crate to depend on: what it does not re-export
//! from here is shared between Ossein's own crates, and may change.
//!
//! A [`Machine`] drives one skeleton. Its scripts run in whatever [`ScriptHost`] it is given.

#![forbid(unsafe_code)]

mod actions;
mod blend;
mod context;
mod inputs;
mod layer;
mod machine;
mod mixing;
mod pointer;
mod probe;
mod rest;
mod run;
mod script_accounts;
mod script_host;
mod scripts;
mod smoothing;
mod transitions;
mod world;

pub use context::Stage;
pub use layer::{ActiveState, LayerStatus};
pub use machine::{FrameStage, Machine};
pub use pointer::{Hover, PointerEvent, hover_at, listener_bounds, listening_slot_at};
pub use probe::{Part, PartKind, Probe};
pub use script_host::{
    Argument, Call, FrameBudget, Overrun, Payload, PointerKind, PointerSample, PointerState, Refusal, SavedScript,
    ScriptFault, ScriptHost, ScriptInstance, ScriptWorld, SoundOptions,
};
pub use scripts::SavedScripts;
