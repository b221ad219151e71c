//! The plugin in whole Bevy apps with no window: once with no GPU, and once drawing into an image.
//!
//! They are one binary because each one links Bevy.

mod bones;
mod game;
mod loading;
mod playing;
mod pointer;
mod rendering;
mod sound;
