//! Timelines whose keys are 32-bit, relative to the setup pose, and joined by straight segments in place of curves.

use std::ops::Range;

use super::{Animation, AttachmentId, BoneId, ChannelId, ConstraintId, Run, SlotId, Timeline};
use crate::BoneProperty;

/// One number that an animation keys.
#[derive(Debug)]
pub(crate) struct Component {
    pub target: Target,
    pub family: Family,
    pub channel: ChannelId,
    /// The target's setup value.
    pub setup: f64,
    pub keyed: Keyed,
}

/// Where a component's value comes from. The editor keys x with y, and red with green, moved or not.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Keyed {
    /// One of the animation's `lines`. Neighbours with the same keys share one.
    Line(u32),
    /// It has this value from time 0 on.
    Fixed(f32),
}

/// A number of a pose.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Bone(BoneId, BoneProperty),
    /// One of the channels of its tint.
    Color(SlotId, u8),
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
    /// The same, and once its first key has come, what it writes is limited to [0, 1].
    Limited,
    /// The same, and also before its first key.
    AlwaysLimited,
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
    pub runs: Box<[Run]>,
    /// Its line in the animation's `morph_progress`.
    pub progress: usize,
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
    /// Among the animation's timelines. Snapshots go by this, so that groups can be put in any order.
    pub place_in_file: u32,
    pub components: Range<u32>,
    pub timelines: Range<u32>,
    /// What it keys, in the animation's `group_channels`.
    pub channels: Range<u32>,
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

impl Group {
    #[inline]
    pub(crate) fn components(&self) -> Range<usize> {
        self.components.start as usize..self.components.end as usize
    }

    #[inline]
    pub(crate) fn timelines<'a>(&self, animation: &'a Animation) -> &'a [Timeline] {
        &animation.timelines[self.timelines.start as usize..self.timelines.end as usize]
    }

    pub(crate) fn channels<'a>(&self, animation: &'a Animation) -> &'a [ChannelId] {
        &animation.group_channels[self.channels.start as usize..self.channels.end as usize]
    }
}
