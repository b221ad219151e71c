//! What a build leaves out. Each part hangs on a value that is only known at run time, so no linker could drop it.
//!
//! These are constants and not `#[cfg]`, so that all code is checked in every build.

/// Spine's solvers and mixer.
pub(crate) const SPINE: bool = cfg!(feature = "spine");

/// The JSON parser.
pub(crate) const JSON: bool = !cfg!(all(feature = "only-binary-exports", target_family = "wasm"));

/// The reader of `.skel` files, if there is Spine at all.
pub(crate) const BINARY_EXPORTS: bool = !cfg!(all(feature = "only-json-exports", target_family = "wasm"));

/// OpenBone's reader, solvers and attachments, and state machines.
pub const OPENBONE: bool = JSON && BINARY_EXPORTS;

/// Checks, probes, recording, snapshots, root motion, files and cutting to masks, none of which the web player uses.
pub const TOOLS: bool = !cfg!(all(feature = "lean", target_family = "wasm"));
