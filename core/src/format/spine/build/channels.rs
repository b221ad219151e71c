//! Numbering what timelines key.

use hashbrown::HashMap;

use crate::BoneProperty;
use crate::format::spine::export::AttachmentIndex;
use crate::model::{ChannelId, Id};

/// What a timeline keys, as far as roles and fades are concerned. The numbers are indices in the export.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Channel {
    Bone(usize, BoneProperty),
    Inherit(usize),
    Rgb(usize),
    Alpha(usize),
    Dark(usize),
    Attachment(usize),
    /// A constraint, or all that are global, and the first live value of the kind of timeline.
    Live(Option<usize>, usize),
    Deform(AttachmentIndex),
    Sequence(AttachmentIndex),
    FolderMember(usize),
    DrawOrder,
    Events,
    PhysicsReset,
}

/// The channels that have been asked for, numbered in that order.
pub(super) struct Channels {
    /// Most are these, and they need no hashing.
    of_bones: Vec<[Option<ChannelId>; BoneProperty::ALL.len()]>,
    others: HashMap<Channel, ChannelId>,
    count: usize,
}

impl Channels {
    pub(super) fn new(bone_count: usize, slot_count: usize) -> Self {
        Self {
            of_bones: vec![Default::default(); bone_count],
            others: HashMap::with_capacity(4 * slot_count),
            count: 0,
        }
    }

    #[inline]
    pub(super) fn id(&mut self, channel: Channel) -> ChannelId {
        let new = || {
            self.count += 1;
            ChannelId::from_index(self.count - 1)
        };
        match channel {
            Channel::Bone(bone, property) => *self.of_bones[bone][property as usize].get_or_insert_with(new),
            _ => *self.others.entry(channel).or_insert_with(new),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }
}
