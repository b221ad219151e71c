//! Bones, slots and skins.

use std::ops::Range;

use hashbrown::HashMap;

use super::{AttachmentId, BoneId, ConstraintId, EmitterId, KeyId, SlotId};
use crate::SharedStr;

/// A bone's place in the tree. Its setup values are in the setup pose.
#[derive(Debug)]
pub struct Bone {
    /// Its parent.
    pub parent: Option<BoneId>,
    /// The distance from its origin to its tip, along its x axis.
    pub length: f64,
    /// Whether it exists only under a skin that lists it.
    pub(crate) needs_skin: bool,
    /// Whether it names a parent that is not there, which a skin's bone list then counts as inactive.
    pub(crate) is_orphan: bool,
    /// Its run in the depth-first list of bones.
    pub(crate) descendants: Range<usize>,
}

/// What a bone takes from its parent, besides its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Inherit {
    Normal,
    OnlyTranslation,
    NoRotation,
    NoScale,
    /// The rest take the skeleton's own scale exactly once, whatever else they leave out.
    Rescaled(Rescaled),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rescaled {
    OnlyTranslation,
    NoRotationOrReflection,
    NoScale,
    NoScaleOrReflection,
}

/// A place on a bone that shows one attachment at a time.
#[derive(Debug)]
pub struct Slot {
    /// The bone that its attachments are on.
    pub bone: BoneId,
    /// How its attachments are blended.
    pub blend: BlendMode,
    /// Every key that a skin or a timeline has for it.
    pub keys: HashMap<SharedStr, KeyId>,
    /// Set if any of its attachments is a particle emitter.
    pub emitter: Option<EmitterId>,
}

#[derive(Debug)]
pub(crate) struct Key {
    pub slot: SlotId,
    pub name: SharedStr,
}

/// A set of attachments, with the bones and constraints that exist only for them.
#[derive(Debug, Default)]
pub struct Skin {
    /// What it shows for each key, in file order.
    pub entries: Vec<(KeyId, AttachmentId)>,
    pub(crate) bones: Vec<BoneId>,
    pub(crate) constraints: Vec<ConstraintId>,
}

impl Skin {
    /// Whether wearing it can change which bones are placed, or how.
    pub fn changes_the_rig(&self) -> bool {
        !self.bones.is_empty() || !self.constraints.is_empty()
    }

    /// Adds all that another has, which wins where both have a key.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.bones.extend(other.bones);
        self.constraints.extend(other.constraints);
    }
}

/// How a premultiplied source colour S, of alpha a, is combined with the destination D.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendMode {
    /// S + D·(1 − a)
    Normal,
    /// S + D
    Additive,
    /// S·D + D·(1 − a)
    Multiply,
    /// S + D·(1 − S)
    Screen,
}

impl BlendMode {
    /// What documents call it.
    pub fn name(self) -> &'static str {
        ["normal", "additive", "multiply", "screen"][self as usize]
    }
}
