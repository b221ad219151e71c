//! Time: sampling keys, laying animations on a pose, and tracks.

mod curve;
mod lay;
mod playhead;
mod timing;
mod tracks;

pub(crate) use curve::Curve;
pub(crate) use lay::Sampler;
pub use lay::{Laying, MixOut};
pub use playhead::Playhead;
pub(crate) use timing::Timing;
pub use tracks::{PlayOptions, TrackEntry, Tracks, fade_progress};
