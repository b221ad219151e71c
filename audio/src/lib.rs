//! Sounds, audio commands and their ledger. Part of Ossein. `ossein` is the crate to depend on.
//!
//! A player makes no sound itself. It keeps a [`Ledger`] of the voices that it believes are playing, and gives
//! [`AudioCommand`]s to whatever mixer the host has. The feature `mixer` brings one.

#![forbid(unsafe_code)]

mod bank;
mod command;
mod ledger;
#[cfg(feature = "mixer")]
mod mixer;

pub use bank::{AudioAsset, Bus, Cue, Sound, SoundBank};
pub use command::{AudioCommand, Play, VoiceId};
pub use ledger::{Ledger, MAX_BUSES, MAX_MUTES, MAX_VOICES, Owner};
#[cfg(feature = "mixer")]
pub use {
    kira,
    mixer::{Channel, Clip, Mixer, MixerError, Offline, Sounds},
};
