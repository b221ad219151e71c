//! Seeded particle emitters and their quads. Part of Ossein. `ossein` is the crate to depend on.
//!
//! An [`Emitter`] moves in fixed steps of [`STEP_SECONDS`] and draws from a seeded generator, so the same settings and
//! seed give the same particles at any frame rate. A [`Clock`] turns frame times into such steps.
//!
//! ```
//! use ossein_particles::{Drive, Emitter, Settings};
//!
//! let settings = Settings { rate: 60.0, ..Settings::default() };
//! let bone = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];
//! let mut emitter = Emitter::new(&settings, 7);
//! for _ in 0..10 {
//!     emitter.step(&settings, Drive { bone, emitting: true, rate: settings.rate });
//! }
//! let mut quads = Vec::new();
//! emitter.for_each_quad(&settings, bone, 0.0, [1.0; 4], |quad| quads.push(quad));
//! assert_eq!(quads.len(), 10);
//! ```

#![forbid(unsafe_code)]

mod clock;
mod dot;
mod emitter;
mod particle;
mod quad;
mod random;
mod settings;

pub use clock::{Clock, STEP_SECONDS};
pub use dot::{DOT_SIZE, dot_alpha};
pub use emitter::{Drive, Emitter};
pub use quad::{MAX_QUADS, Quad};
pub use random::{Mulberry32, hash_name};
pub use settings::{Burst, ColorStop, Settings, Shape, Space};

/// A bone's world transform `[a, b, c, d, x, y]`, which takes (p, q) to (a·p + b·q + x, c·p + d·q + y).
pub type BoneMatrix = [f64; 6];

fn affine([a, b, c, d, x, y]: BoneMatrix) -> glam::DAffine2 {
    glam::DAffine2::from_cols_array(&[a, c, b, d, x, y])
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

fn direction(radians: f64) -> glam::DVec2 {
    let (sin, cos) = libm::sincos(radians);
    glam::DVec2::new(cos, sin)
}
