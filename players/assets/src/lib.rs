//! The files that an Ossein document refers to, found and decoded once for all its players.
//!
//! [`Files`] says where they may come from. An asset that cannot be used gives a [`Warning`], and the rest still play.

mod files;
#[cfg(feature = "sounds")]
mod sounds;
mod warning;

pub use files::Files;
#[cfg(feature = "sounds")]
pub use sounds::{load_sounds, load_sounds_within};
pub use warning::{AssetError, Warning};
