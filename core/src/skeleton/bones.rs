//! World transforms, and the local values that constraints work on.

use std::ops::{Index, IndexMut};

use glam::DVec2;

use super::Pose;
use crate::math::{angle_of, direction, or_one, wrap_degrees};
use crate::model::{BoneId, Id, Inherit, Model};
use crate::{LocalTransform, Transform};

#[derive(Debug)]
pub(crate) struct Bones {
    states: Vec<BoneState>,
    /// What bones without a parent hang from.
    pub root: Transform,
}

#[derive(Debug)]
pub(crate) struct BoneState {
    /// A copy of the pose that constraints change.
    pub working: LocalTransform,
    pub world: Transform,
    /// An inactive bone keeps the transforms that it last had.
    pub is_active: bool,
    parent: Option<BoneId>,
    inherit: Inherit,
    x_direction: CachedDirection,
    y_direction: CachedDirection,
}

/// Most bones keep their angles from frame to frame, and a sine costs more than all the rest of placing one.
#[derive(Clone, Copy, Debug)]
struct CachedDirection {
    degrees: f64,
    unit: DVec2,
}

impl CachedDirection {
    const ZERO: Self = Self { degrees: 0.0, unit: DVec2::X };

    #[inline]
    fn of(&mut self, degrees: f64) -> DVec2 {
        if degrees.to_bits() != self.degrees.to_bits() {
            *self = Self { degrees, unit: direction(degrees.to_radians()) };
        }
        self.unit
    }
}

impl BoneState {
    #[inline]
    fn place(&mut self, frame: &Transform) {
        let local = &self.working;
        let x_axis = self.x_direction.of(local.rotation + local.shear_x) * local.scale_x;
        let y_axis = self.y_direction.of(local.rotation + 90.0 + local.shear_y) * local.scale_y;
        let (x_axis, y_axis) = match self.inherit {
            Inherit::Normal => (frame.vector(x_axis), frame.vector(y_axis)),
            partial => inherit_partly(partial, frame, x_axis, y_axis),
        };
        self.world = Transform { x_axis, y_axis, origin: frame.point(local.position()) };
    }
}

#[inline(never)]
fn inherit_partly(mode: Inherit, frame: &Transform, x_axis: DVec2, y_axis: DVec2) -> (DVec2, DVec2) {
    match mode {
        Inherit::Normal | Inherit::OnlyTranslation => (x_axis, y_axis),
        Inherit::NoRotation => (x_axis * frame.x_axis.length(), y_axis * frame.y_axis.length()),
        Inherit::NoScale => {
            let unit = |axis: DVec2| axis / or_one(axis.length());
            let unscaled = Transform { x_axis: unit(frame.x_axis), y_axis: unit(frame.y_axis), ..*frame };
            (unscaled.vector(x_axis), unscaled.vector(y_axis))
        }
    }
}

impl Bones {
    pub(crate) fn new(model: &Model) -> Self {
        let states = model.bones.iter().zip(&model.setup.bones).map(|(bone, &working)| BoneState {
            working,
            world: Transform::IDENTITY,
            is_active: true,
            parent: bone.parent,
            inherit: Inherit::Normal,
            x_direction: CachedDirection::ZERO,
            y_direction: CachedDirection::ZERO,
        });
        Self { states: states.collect(), root: Transform::IDENTITY }
    }

    /// Takes the pose as the working values of every active bone, and places it.
    pub(crate) fn place_all(&mut self, pose: &Pose) {
        for (index, (local, &inherit)) in pose.bones.iter().zip(pose.inherit.iter()).enumerate() {
            let state = &mut self.states[index];
            if state.is_active {
                state.working = *local;
                state.inherit = if state.parent.is_some() { inherit } else { Inherit::Normal };
                self.place(BoneId::from_index(index));
            }
        }
    }

    /// The transform that a bone's local values are relative to.
    #[inline]
    pub(crate) fn frame(&self, bone: BoneId) -> &Transform {
        self[bone].parent.map_or(&self.root, |parent| &self[parent].world)
    }

    /// Works out a bone's world transform from its working values.
    #[inline]
    pub(crate) fn place(&mut self, bone: BoneId) {
        let (earlier, rest) = self.states.split_at_mut(bone.to_index());
        let state = &mut rest[0];
        state.place(state.parent.map_or(&self.root, |parent| &earlier[parent.to_index()].world));
    }

    /// Places those of these bones that are active. Parents must come first.
    pub(crate) fn place_active(&mut self, bones: impl IntoIterator<Item = BoneId>) {
        for bone in bones {
            if self[bone].is_active {
                self.place(bone);
            }
        }
    }

    /// Places every active bone below this one.
    pub(crate) fn refresh_below(&mut self, model: &Model, bone: BoneId) {
        self.place_active(model.descendants(bone).iter().copied());
    }

    /// Turns an edit of the world transform back into working values, so that placing the bone again keeps it.
    ///
    /// As in the reference, a bone that inherits only in part keeps just the edit of its position.
    pub(crate) fn absorb(&mut self, bone: BoneId) {
        let local = self.frame(bone).inverse() * self[bone].world;
        let BoneState { working, inherit, .. } = &mut self[bone];
        (working.x, working.y) = local.origin.into();
        if *inherit == Inherit::Normal {
            let rotation = local.rotation() - working.shear_x;
            working.rotation = wrap_degrees(rotation);
            (working.scale_x, working.scale_y) = (local.x_axis.length(), local.y_axis.length());
            working.shear_y = wrap_degrees(angle_of(local.y_axis).to_degrees() - 90.0 - rotation);
        }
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
