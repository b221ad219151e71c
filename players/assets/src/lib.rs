//! The files that an Ossein document refers to, found and decoded once for all its players.
//!
//! [`Files`] says where they may come from. An asset that cannot be used gives a [`Warning`], and the rest still play.
//!
//! With the feature `pictures`, which is on by default, an `Artwork` holds a document's images and fonts, and a
//! `Typesetter` turns its texts into quads.
//!
//! With the feature `sounds`, `load_sounds` decodes its audio files for the mixer.

#![forbid(unsafe_code)]

#[cfg(feature = "pictures")]
mod artwork;
#[cfg(feature = "pictures")]
mod codecs;
#[cfg(feature = "pictures")]
mod cut;
mod files;
#[cfg(feature = "pictures")]
mod image;
#[cfg(feature = "sounds")]
mod sounds;
#[cfg(feature = "pictures")]
mod text;
mod warning;

#[cfg(feature = "pictures")]
pub use artwork::{Artwork, DecodedTexture};
#[cfg(feature = "pictures")]
pub use cut::Cutter;
pub use files::Files;
#[cfg(feature = "pictures")]
pub use image::Image;
#[cfg(feature = "sounds")]
pub use sounds::load_sounds;
#[cfg(feature = "pictures")]
pub use text::{DEFAULT_FONT, TextId, TextQuad, Typesetter};
pub use warning::{AssetError, AssetKind, Warning};
