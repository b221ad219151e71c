//! World transforms, and the local values that constraints work on.

use std::ops::{Index, IndexMut};

use glam::DVec2;

use super::{Pose, rescaled};
use crate::math::{angle_of, direction, or_one, wrap_degrees};
use crate::model::{BoneId, Id, Inherit, Model, Solving};
use crate::{LocalTransform, Transform};

#[derive(Debug)]
pub(crate) struct Bones {
    states: Vec<BoneState>,
    /// What bones without a parent hang from: a scale and a move.
    pub root: Transform,
    solving: Solving,
    radians_per_degree: f64,
}

#[derive(Debug)]
pub(crate) struct BoneState {
    /// A copy of the pose that constraints change.
    pub working: LocalTransform,
    pub inherit: Inherit,
    pub world: Transform,
    /// An inactive bone keeps the transforms that it last had.
    pub is_active: bool,
    pub standing: Standing,
    parent: Option<BoneId>,
    x_direction: CachedDirection,
    y_direction: CachedDirection,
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

/// Most bones keep their angles from frame to frame, and a sine costs more than all the rest of placing one.
#[derive(Clone, Copy, Debug)]
struct CachedDirection {
    degrees: f64,
    unit: DVec2,
}

impl CachedDirection {
    const ZERO: Self = Self { degrees: 0.0, unit: DVec2::X };

    #[inline]
    fn of(&mut self, degrees: f64, radians_per_degree: f64) -> DVec2 {
        if degrees.to_bits() != self.degrees.to_bits() {
            *self = Self { degrees, unit: direction(degrees * radians_per_degree) };
        }
        self.unit
    }
}

impl BoneState {
    /// Its own axes, were its rotation this one.
    #[inline]
    fn local_axes(&mut self, rotation: f64, radians_per_degree: f64) -> Transform {
        let local = &self.working;
        Transform::from_axes(
            self.x_direction.of(rotation + local.shear_x, radians_per_degree) * local.scale_x,
            self.y_direction.of(rotation + 90.0 + local.shear_y, radians_per_degree) * local.scale_y,
        )
    }
}

impl Bones {
    pub(crate) fn new(model: &Model) -> Self {
        let solving = model.rules.solving;
        let (world, radians_per_degree) = match solving {
            Solving::Refreshing => (Transform::IDENTITY, 1f64.to_radians()),
            Solving::Scheduled(_) => (Transform::from_array([0.0; 6]), rescaled::radians(1.0)),
        };
        let states = model.bones.iter().zip(&model.setup.bones).map(|(bone, &working)| BoneState {
            working,
            inherit: Inherit::Normal,
            world,
            is_active: true,
            standing: Standing::Unplaced,
            parent: bone.parent,
            x_direction: CachedDirection::ZERO,
            y_direction: CachedDirection::ZERO,
        });
        Self { states: states.collect(), root: Transform::IDENTITY, solving, radians_per_degree }
    }

    /// Takes the pose as the working values of every bone, and places none.
    pub(crate) fn take_pose(&mut self, pose: &Pose) {
        for ((state, local), &inherit) in self.states.iter_mut().zip(&pose.bones).zip(pose.inherit.iter()) {
            (state.working, state.inherit, state.standing) = (*local, inherit, Standing::Unplaced);
        }
    }

    /// Places every active bone.
    pub(crate) fn place_all(&mut self) {
        self.place_active((0..self.states.len()).map(BoneId::from_index));
    }

    /// The skeleton's own scale.
    #[inline]
    pub(crate) fn root_scale(&self) -> DVec2 {
        DVec2::new(self.root.x_axis.x, self.root.y_axis.y)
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
        if state.inherit != Inherit::Normal {
            return self.place_partly(bone);
        }
        let frame = state.parent.map_or(&self.root, |parent| &earlier[parent.to_index()].world);
        let axes = state.local_axes(state.working.rotation, self.radians_per_degree);
        state.world = *frame * Transform { origin: state.working.position(), ..axes };
    }

    #[inline(never)]
    fn place_partly(&mut self, bone: BoneId) {
        let (frame, scale) = (*self.frame(bone), self.root_scale());
        let state = &mut self.states[bone];
        let (inherit, rotation, origin) =
            (state.inherit, state.working.rotation, frame.point(state.working.position()));
        let mut own_axes = |rotation| state.local_axes(rotation, self.radians_per_degree);
        let axes = match (inherit, self.solving) {
            (Inherit::Rescaled(mode), Solving::Scheduled(edition)) => {
                rescaled::axes(mode, edition, &frame, scale, rotation, own_axes)
            }
            (Inherit::NoRotation, _) => {
                let own = own_axes(rotation);
                Transform::from_axes(own.x_axis * frame.x_axis.length(), own.y_axis * frame.y_axis.length())
            }
            (Inherit::NoScale, _) => {
                let unit = |axis: DVec2| axis / or_one(axis.length());
                Transform::from_axes(unit(frame.x_axis), unit(frame.y_axis)) * own_axes(rotation)
            }
            _ => own_axes(rotation),
        };
        state.world = Transform { origin, ..axes };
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
