//! What a build leaves out. Each part hangs on a value that is only known at run time, so no linker could drop it.
//!
//! These are constants and not `#[cfg]`, so that all code is checked in every build.

/// Spine's readers, solvers and mixer.
pub(crate) const SPINE: bool = cfg!(feature = "spine");

/// OpenBone's reader, solvers and attachments, and state machines.
pub const OPENBONE: bool = !cfg!(all(feature = "exports-only", target_family = "wasm"));

/// Checks, probes, recording, snapshots, root motion, files and cutting to masks, none of which the web player uses.
pub const TOOLS: bool = !cfg!(all(feature = "lean", target_family = "wasm"));
