//! Timelines whose keys are 32-bit, relative to the setup pose, and joined by tables in place of curves.

use std::ops::Range;

use super::{AttachmentId, BoneId, ChannelId, ConstraintId, SlotId};
use crate::BoneProperty;

/// A curve as ten straight segments: the times of its eleven points, and their values.
#[derive(Debug)]
pub(crate) struct CurveTable {
    pub times: [f32; 11],
    pub values: [f32; 11],
}

/// One number over time.
#[derive(Debug)]
pub(crate) struct Component {
    pub target: Target,
    pub family: Family,
    pub values: Box<[f32]>,
    pub tables: Box<[CurveTable]>,
}

/// A number of a pose.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Bone(BoneId, BoneProperty),
    Color(SlotId, u8),
    Dark(SlotId, u8),
    Live(ConstraintId, u8),
}

/// What a key's value means, and how it mixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// It is added to the setup value.
    Offset,
    /// The same, for an angle that fades the short way round.
    Rotation,
    /// It multiplies the setup value.
    Factor,
    /// It replaces the setup value, or adds to what is underneath if it is laid additively.
    Summable,
    /// It replaces the setup value.
    Plain,
    /// The same, and what it writes is limited to [0, 1]: always, or only once its first key has come.
    Limited { even_early: bool },
}

/// The attachments that a timeline acts on: those that these slots show, if `owner` owns their timelines.
#[derive(Debug)]
pub(crate) struct Audience {
    pub slots: Box<[SlotId]>,
    pub owner: AttachmentId,
}

/// Deform keys.
#[derive(Debug)]
pub(crate) struct Morph {
    pub audience: Audience,
    /// For each key: where its offsets start, and those offsets. All others are 0.
    pub runs: Box<[(usize, Box<[f32]>)]>,
    /// Of the progress from one key to the next, from 0 to 1.
    pub tables: Box<[CurveTable]>,
}

/// Keys that each start a sequence playing.
#[derive(Debug)]
pub(crate) struct FlipBook {
    pub audience: Audience,
    /// If set, the owner's number of frames: it then counts for all, and the owner is acted on even if another
    /// attachment owns its timelines.
    pub owner_frames: Option<usize>,
    pub keys: Box<[FlipKey]>,
}

#[derive(Debug)]
pub(crate) struct FlipKey {
    pub time: f64,
    pub first_frame: f64,
    /// 0 holds the first frame.
    pub frame_seconds: f64,
    pub mode: super::SequenceMode,
    pub is_reversed: bool,
}

/// The draw order among some of the slots, wherever they are.
#[derive(Debug)]
pub(crate) struct Folder {
    pub members: Box<[SlotId]>,
    pub sorted_members: Box<[SlotId]>,
    /// For each key, the members in its order. An empty one is the order of `members`.
    pub orders: Box<[Box<[SlotId]>]>,
}

/// Timelines that were one in the file, and get one role and one weight on a chained track.
#[derive(Debug)]
pub(crate) struct Group {
    pub kind: GroupKind,
    pub timelines: Range<usize>,
    /// What it keys.
    pub channels: Box<[ChannelId]>,
    /// What counts for its role, though it does not key it.
    pub defers_to: Option<ChannelId>,
    /// It does nothing while this bone is inactive.
    pub bone: Option<BoneId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroupKind {
    /// `sums` says whether laying it additively leaves what is underneath in place.
    Numbers {
        sums: bool,
    },
    Rotation,
    Attachment,
    DrawOrder,
    /// An inherit mode, a sequence, a folder or a physics reset.
    Switch,
    Events,
}
