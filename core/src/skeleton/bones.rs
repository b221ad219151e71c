//! What a skeleton keeps of its bones from frame to frame: their world transforms.

use std::ops::{Index, IndexMut};

use glam::DVec2;

use crate::Transform;
use crate::model::{BoneId, Id, Inherit, Model, Solving};

#[derive(Debug)]
pub(crate) struct Bones {
    pub(super) states: Vec<BoneState>,
    /// What bones without a parent hang from: a scale and a move.
    pub root: Transform,
}

#[derive(Debug)]
pub(crate) struct BoneState {
    pub world: Transform,
    /// Its own place, if it has no parent.
    pub(super) parent: u32,
    pub inherit: Inherit,
    /// Whether a constraint has changed its working values since its axes were worked out.
    pub(super) has_stale_axes: bool,
    pub standing: Standing,
    /// An inactive bone keeps the transforms that it last had.
    pub is_active: bool,
}

/// In a schedule: which of a bone's working values and its world transform is up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The working values.
    Unplaced,
    /// Both.
    Placed,
    /// The world transform.
    Edited,
}

impl Bones {
    pub(crate) fn new(model: &Model) -> Self {
        let states = model.bones.entries().map(|(id, bone)| BoneState {
            world: if model.rules.solving == Solving::Refreshing { Transform::IDENTITY } else { Transform::ZERO },
            parent: bone.parent.unwrap_or(id).to_index() as u32,
            inherit: Inherit::Normal,
            has_stale_axes: false,
            standing: Standing::Unplaced,
            is_active: true,
        });
        Self { states: states.collect(), root: Transform::IDENTITY }
    }

    #[inline(always)]
    pub(crate) fn states(&self) -> &[BoneState] {
        &self.states
    }

    /// The skeleton's own scale.
    #[inline]
    pub(crate) fn root_scale(&self) -> DVec2 {
        DVec2::new(self.root.x_axis.x, self.root.y_axis.y)
    }

    /// The transform that a bone's local values are relative to.
    #[inline]
    pub(crate) fn frame(&self, bone: BoneId) -> &Transform {
        self.states[..bone.to_index()].get(self[bone].parent as usize).map_or(&self.root, |parent| &parent.world)
    }
}

impl Index<BoneId> for Bones {
    type Output = BoneState;

    #[inline]
    fn index(&self, bone: BoneId) -> &BoneState {
        &self.states[bone]
    }
}

impl IndexMut<BoneId> for Bones {
    #[inline]
    fn index_mut(&mut self, bone: BoneId) -> &mut BoneState {
        &mut self.states[bone]
    }
}
