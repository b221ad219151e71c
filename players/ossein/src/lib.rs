//! A runtime for interactive 2D characters and UI.
//!
//! A state machine drives a skeleton. Scripts run in a limited sandbox. Sound leaves as commands and pictures leave as
//! triangles, so it fits any engine, and needs none in a test.
//!
//! ```
//! use ossein::{Document, DrawBuffer, Notice, Placement, Player};
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//!
//! let document = Document::open("examples/knight.obone")?;
//! let mut knight = Player::new(&document)?;
//! let mut buffer = DrawBuffer::new();
//! let mut footsteps = 0;
//!
//! knight.set("speed", 0.8)?;
//! for _ in 0..120 {
//!     knight.advance(1.0 / 60.0);
//!     while let Some(notice) = knight.next_notice() {
//!         match notice {
//!             Notice::Event(event) if event.name() == "footstep" => footsteps += 1,
//!             Notice::Audio(command) => { /* pass it to a mixer */ }
//!             _ => {}
//!         }
//!     }
//!     buffer.clear();
//!     knight.draw_into(&mut buffer, Placement::at(320.0, 0.0));
//!     for batch in buffer.batches() { /* one draw call each */ }
//! }
//! assert!(footsteps > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! | --- | --- |
//! | load a file, and see what it offers | [`Document`] |
//! | play it: inputs, the pointer, animations, bones, slots | [`Player`] |
//! | hear what happened | [`Notice`] |
//! | save it, and go back | [`Snapshot`] |
//! | draw it | [`DrawBuffer`], and the types in [`draw`] |
//! | sound it | the types in [`audio`] |
//! | fit it to a screen | [`Artboard::fit`] |
//!
//! # Conventions
//!
//! - Skeleton space has x to the right and y **up**. Texture coordinates have v down.
//! - Angles are degrees, counter-clockwise. Times are seconds. Colours are straight, in gamma space.
//! - Wherever a name is asked for, an object's id does too. An unknown one is an [`Error`] that lists the known ones.
//! - The same document, seed and calls give the same bits on every machine.
//! - Once it is warm, a frame allocates nothing. No file and no number makes the library panic, and it never prints.
//! - What this reference shows keeps working in later releases. What it hides is for Ossein's own crates, and may change.
//!
//! # Features
//!
//! `scripts`, on by default, runs documents' scripts in QuickJS. Without it, no C compiler is needed, scripts are
//! skipped, and a player that meets one gives [`Notice::ScriptsUnavailable`].
//!
//! `spine`, off by default, loads Spine 4.2 and 4.3 exports. Using Spine data needs a Spine licence.
//!
//! `mixer`, off by default, adds `audio::Mixer`, which plays audio commands on kira. `sound-device` also lets it open
//! the system's device, and on Linux needs ALSA's headers to build.

#![forbid(unsafe_code)]

mod control;
mod diagram;
mod document;
mod error;
mod handle;
mod info;
mod loader;
mod player;
mod snapshot;

pub use control::{Control, Role};
pub use document::Document;
pub use error::Error;
pub use handle::{Find, InputHandle};
pub use info::{AnimationInfo, AttachmentInfo, InputInfo, LayerInfo, LayerWeight, ListenerInfo, MachineInfo, SlotInfo};
pub use loader::Loader;
pub use ossein_core::format::Encoding;
pub use ossein_core::model::machine::{InputKind, ListenerEvent};
pub use ossein_core::model::{AttachmentId, AttachmentKind, BoneId, SlotId};
pub use ossein_core::{
    Artboard, BoneProperty, BoundingBox, BoundingBoxes, Color, DrawBuffer, Event, Finding, Fit, Lane, LimitError,
    Limits, LoadError, LocalTransform, Notice, Place, Placement, PlayOptions, Rect, Report, RootAxes, ScriptError,
    Severity, SharedStr, Transform, Value, View,
};
pub use ossein_snapshot::SnapshotError;
#[doc(hidden)]
pub use ossein_state_machine::{FrameStage, PartKind};
pub use ossein_state_machine::{Hover, PointerEvent};
pub use player::{Bone, CatchUp, LayerState, Player, PlayerBuilder, Slot, Track};
pub use snapshot::Snapshot;

/// What Ossein's other crates share with the loaders. It may change.
#[doc(hidden)]
pub mod reading {
    pub use ossein_core::format::{decode_text, explain_json, is_url, locate, mistaken_for, read_file, with_slashes};
}

/// What a renderer reads: batches, vertices, textures and fonts.
pub mod draw {
    pub use ossein_core::model::{
        BlendMode, Filter, Font, Sampling, TextAlign, TextStyle, Texture, TextureId, TextureSource, Wrap,
    };
    pub use ossein_core::{Batch, BatchContent, DrawItem, Mask, Section, TextBatch, TintRun, Triangles, Vertex};
}

/// Audio commands and the sounds that they refer to. With the feature `mixer`, also the mixer that plays them.
pub mod audio {
    pub use ossein_audio::{AudioAsset, AudioCommand, Bus, Play, Sound, SoundBank, VoiceId};
    #[cfg(feature = "mixer")]
    pub use ossein_audio::{Channel, Clip, Mixer, MixerError, Offline, Sounds, kira};
}
