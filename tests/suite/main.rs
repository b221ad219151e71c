//! The library as a host uses it. One binary, with a module for each subject, keeps the build short.

mod animation;
mod attachments;
mod audio;
mod batches;
#[cfg(feature = "spine")]
mod blending;
mod bones;
mod bounds;
mod catch_up;
mod check;
mod constraints;
mod controls;
mod dragging;
mod host;
mod limits;
mod loading;
mod machine;
#[cfg(feature = "mixer")]
mod mixer;
mod mutation;
mod particles;
mod pointer;
mod properties;
#[cfg(all(feature = "scripts", feature = "spine"))]
mod recording;
#[cfg(all(feature = "scripts", feature = "spine"))]
mod root_motion;
mod runaways;
mod saved_files;
mod scenarios;
#[cfg(feature = "schema")]
mod schema;
#[cfg(feature = "scripts")]
mod script_calls;
mod scripts;
#[cfg(feature = "spine")]
mod sleep;
#[cfg(all(feature = "scripts", feature = "spine"))]
mod snapshots;
mod spine;
#[cfg(feature = "spine")]
mod spine_tracks;
mod tracks;
