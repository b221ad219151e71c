//! What a build leaves out. Each part hangs on a value that is only known at run time, so no linker could drop it.
//!
//! These are constants and not `#[cfg]`, so that all code is checked in every build.

/// Whether one of the web player's features is on. Elsewhere they do nothing.
macro_rules! web {
    ($($feature:literal),+) => {
        cfg!(all(target_family = "wasm", any($(feature = $feature),+)))
    };
}

/// Spine's solvers and mixer.
pub(crate) const SPINE: bool = cfg!(feature = "spine");

/// The JSON parser.
pub(crate) const JSON: bool = !web!("only-binary");

/// The readers of `.obonb` and `.skel` files.
pub(crate) const BINARY: bool = !web!("only-json");

/// OpenBone's reader, solvers and attachments, and state machines.
pub const OPENBONE: bool = !web!("only-exports");

/// Layers that are laid as a list of weighted animations, as wider blends, masks, weights and shaped fades need.
pub const BLENDING: bool = !web!("only-exports", "only-plain");

/// The messages of a failed load, and UTF-16. The web player tries a fuller module when one without them fails.
pub(crate) const EXPLANATIONS: bool = !web!("only-plain");

/// The faults that do not stop a document from loading. On the web, a check finds them.
pub(crate) const WARNINGS: bool = !web!("lean");

/// What a page does not use: checks, probes, recording, snapshots, root motion, one-shots, starting in a chosen state,
/// files, and cutting to masks.
pub const TOOLS: bool = !web!("lean");
