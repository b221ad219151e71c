//! Documents, skeletons, animation and draw lists. Part of Ossein. `ossein` is the crate to depend on: what it does not
//! re-export from here is shared between Ossein's own crates, and may change.
//!
//! [`format`](mod@format) turns bytes into a [`Model`](model::Model). A [`Skeleton`] is one instance of it: [`Tracks`] or a state
//! machine lay animations on its pose, it solves the pose, and it draws into a [`DrawBuffer`].

// The web player's build calls JavaScript, in `decimal`.
#![cfg_attr(not(all(feature = "lean", target_family = "wasm")), forbid(unsafe_code))]

mod animation;
pub mod built_with;
mod constraint;
mod decimal;
mod draw;
mod finding;
pub mod format;
mod geometry;
mod limits;
mod math;
pub mod model;
mod notice;
mod quoted;
mod shared_str;
mod simd;
mod skeleton;
mod snapshot;
mod text;
mod value;

pub use animation::{
    Blender, Curve, Laying, MixOut, OneShots, Overlay, PlayOptions, Playhead, RootAxes, Sample, Stride, TrackEntry,
    Tracks, fade_progress,
};
pub use draw::{
    Artboard, Batch, BatchContent, DrawBuffer, DrawItem, Fit, Mask, Placement, Section, TextBatch, TintRun, Triangles,
    Vertex, View,
};
pub use finding::{Finding, LoadError, Place, Report, Severity};
pub use geometry::{BoundingBox, BoundingBoxes, Plane, Rect};
pub use limits::{LimitError, Limits};
pub use math::{BoneProperty, Color, LocalTransform, Transform, or_one};
pub use notice::{Event, EventRecord, Lane, Notice, NoticeQueue, Outlet, ScriptError};
pub use quoted::Quoted;
pub use shared_str::{SharedStr, StringPool};
pub use skeleton::{Overrides, Pose, Shows, Skeleton, SlotOverride};
pub use snapshot::{ReadId, WriteId};
pub use value::{Value, parse_number};
