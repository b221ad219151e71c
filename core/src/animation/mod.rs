//! Time: sampling keys, laying animations on a pose, and tracks.

mod blender;
mod blender_keys;
mod curve;
mod holds;
mod lay;
mod mixer;
mod outright;
mod playhead;
mod polylines;
mod root_motion;
mod tabled;
mod timing;
mod tracks;

pub use blender::{Blender, Overlay, Sample};
pub use curve::Curve;
pub(crate) use holds::Holds;
pub(crate) use lay::Sampler;
pub use lay::{Laying, MixOut};
pub(crate) use mixer::Mixer;
pub(crate) use outright::Outright;
pub use playhead::Playhead;
pub(crate) use polylines::{Point, PolylineWriter, Polylines};
pub(crate) use root_motion::RootMotion;
pub use root_motion::{RootAxes, Stride};
pub(crate) use timing::{Timing, Timings};
pub use tracks::{OneShots, PlayOptions, TrackEntry, Tracks, fade_progress};
