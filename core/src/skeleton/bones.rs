//! World transforms, and the local values that constraints work on.

use std::ops::{Index, IndexMut};

use fearless_simd::Simd;
use glam::DVec2;

use super::axes::{four_local_axes, local_axes};
use super::{Pose, rescaled};
use crate::math::{angle_of, or_one, wrap_degrees};
use crate::model::{BoneId, Id, Inherit, Model, Rescaled, Solving};
use crate::{LocalTransform, Transform};

#[derive(Debug)]
pub(crate) struct Bones {
    states: Vec<BoneState>,
    /// During a solve, the pose's own list of values, which constraints change in place.
    working: Vec<LocalTransform>,
    /// What those that they have changed were before, to be put back after the solve.
    animated: Vec<(BoneId, LocalTransform)>,
    /// What bones without a parent hang from: a scale and a move.
    pub root: Transform,
    solving: Solving,
}

#[derive(Debug)]
pub(crate) struct BoneState {
    pub world: Transform,
    /// Its x and y axes in its parent's space, while it is [`Freshness::Untouched`] or [`Freshness::Renewed`].
    axes: [DVec2; 2],
    /// Its own place, if it has no parent.
    parent: u32,
    pub inherit: Inherit,
    freshness: Freshness,
    pub standing: Standing,
    /// An inactive bone keeps the transforms that it last had.
    pub is_active: bool,
}

/// What constraints have done to a bone's working values in this solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Freshness {
    Untouched,
    Changed,
    /// They were changed, and its axes have been worked out since.
    Renewed,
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
        let solving = model.rules.solving;
        let states = model.bones.entries().map(|(id, bone)| BoneState {
            world: if solving == Solving::Refreshing { Transform::IDENTITY } else { Transform::ZERO },
            axes: local_axes(&model.setup.bones[id], solving),
            parent: bone.parent.unwrap_or(id).to_index() as u32,
            inherit: Inherit::Normal,
            freshness: Freshness::Changed,
            standing: Standing::Unplaced,
            is_active: true,
        });
        let animated = Vec::with_capacity(model.constrained_bone_count);
        Self { states: states.collect(), working: Vec::new(), animated, root: Transform::IDENTITY, solving }
    }

    /// Starts a solve: borrows the pose's values as the working ones, and places no bone.
    #[inline(always)]
    pub(crate) fn take_pose<S: Simd>(&mut self, simd: S, model: &Model, pose: &mut Pose) {
        self.swap_values(pose);
        for (state, &inherit) in self.states.iter_mut().zip(pose.inherit.iter()) {
            (state.inherit, state.freshness, state.standing) = (inherit, Freshness::Untouched, Standing::Unplaced);
        }
        if self.solving == Solving::Refreshing {
            return self.renew_axes_exactly(model);
        }
        let ((state_fours, last_states), (fours, last)) = (self.states.as_chunks_mut::<4>(), self.working.as_chunks());
        for (states, locals) in state_fours.iter_mut().zip(fours) {
            four_local_axes(
                simd,
                locals,
                self.solving,
                #[inline(always)]
                |lane, axes| states[lane].axes = axes,
            );
        }
        for (state, local) in last_states.iter_mut().zip(last) {
            state.axes = local_axes(local, self.solving);
        }
    }

    /// Exact sines cost more than all the rest of placing a bone, and many bones keep their setup angles.
    fn renew_axes_exactly(&mut self, model: &Model) {
        let angles = |local: &LocalTransform| [local.rotation, local.shear_x, local.shear_y].map(f64::to_bits);
        let setups = model.setup.bones.iter().zip(&model.setup_directions);
        for ((state, local), (setup, &[x, y])) in self.states.iter_mut().zip(&self.working).zip(setups) {
            state.axes = match angles(local) == angles(setup) {
                true => [x * local.scale_x, y * local.scale_y],
                false => local_axes(local, self.solving),
            };
        }
    }

    /// Ends a solve: gives the pose its values back as they were.
    #[inline]
    pub(crate) fn return_pose(&mut self, pose: &mut Pose) {
        self.swap_values(pose);
        self.animated.drain(..).for_each(|(bone, animated)| pose.bones[bone] = animated);
    }

    /// Moves the list of values between here and the pose.
    #[inline]
    pub(crate) fn swap_values(&mut self, pose: &mut Pose) {
        std::mem::swap(&mut self.working, &mut pose.bones);
    }

    #[inline]
    pub(crate) fn working(&self, bone: BoneId) -> &LocalTransform {
        &self.working[bone]
    }

    #[inline]
    pub(crate) fn working_mut(&mut self, bone: BoneId) -> &mut LocalTransform {
        if std::mem::replace(&mut self.states[bone].freshness, Freshness::Changed) == Freshness::Untouched {
            self.animated.push((bone, self.working[bone]));
        }
        &mut self.working[bone]
    }

    /// A bone's values before any constraint.
    pub(crate) fn animated(&self, bone: BoneId) -> &LocalTransform {
        self.animated.iter().find(|saved| saved.0 == bone).map_or(&self.working[bone], |saved| &saved.1)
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

    #[inline(always)]
    pub(crate) fn states(&self) -> &[BoneState] {
        &self.states
    }

    /// Works out a bone's world transform from its working values.
    pub(crate) fn place(&mut self, bone: BoneId) {
        self.place_each(&[bone], |_| true);
    }

    /// Places those of these bones that `is_due` says so of. Parents must come first.
    #[inline(always)]
    pub(crate) fn place_each(&mut self, bones: &[BoneId], is_due: impl Fn(&mut BoneState) -> bool) {
        let mut bones = bones.iter();
        // The inner loop makes no call, so it keeps the lists in registers.
        'outer: loop {
            let (states, working) = (&mut self.states[..], &self.working[..]);
            let working = &working[..states.len()];
            for &bone in &mut bones {
                let origin = working[bone.to_index()].position();
                let [earlier @ .., state] = &mut states[..=bone.to_index()] else { continue };
                match earlier.get(state.parent as usize) {
                    _ if !is_due(state) => {}
                    Some(parent) if state.inherit == Inherit::Normal && state.freshness != Freshness::Changed => {
                        state.world = parent.world * Transform { x_axis: state.axes[0], y_axis: state.axes[1], origin };
                    }
                    _ => {
                        self.place_plainly(bone);
                        continue 'outer;
                    }
                }
            }
            return;
        }
    }

    /// The same for any bone: a root, one that inherits in part, or one that a constraint has changed.
    #[inline(never)]
    fn place_plainly(&mut self, bone: BoneId) {
        let (frame, scale, local) = (*self.frame(bone), self.root_scale(), &self.working[bone]);
        let state = &mut self.states[bone];
        if state.freshness == Freshness::Changed {
            (state.axes, state.freshness) = (local_axes(local, self.solving), Freshness::Renewed);
        }
        let own = Transform::from_axes(state.axes[0], state.axes[1]);
        let axes = match (state.inherit, self.solving) {
            (Inherit::Normal, _) => frame * own,
            (Inherit::Rescaled(Rescaled::OnlyTranslation), _) => own.map(|axis| axis * scale),
            (Inherit::Rescaled(mode), Solving::Scheduled(edition)) => {
                rescaled::axes(mode, edition, &frame, scale, local.rotation, |rotation| {
                    let [x_axis, y_axis] = local_axes(&LocalTransform { rotation, ..*local }, self.solving);
                    Transform::from_axes(x_axis, y_axis)
                })
            }
            (Inherit::NoRotation, _) => {
                Transform::from_axes(own.x_axis * frame.x_axis.length(), own.y_axis * frame.y_axis.length())
            }
            (Inherit::NoScale, _) => {
                let unit = |axis: DVec2| axis / or_one(axis.length());
                Transform::from_axes(unit(frame.x_axis), unit(frame.y_axis)) * own
            }
            _ => own,
        };
        state.world = Transform { origin: frame.point(local.position()), ..axes };
    }

    /// Places those of these bones that are active. Parents must come first.
    pub(crate) fn place_active(&mut self, bones: &[BoneId]) {
        self.place_each(bones, |state| state.is_active);
    }

    /// Places every active bone below this one.
    pub(crate) fn refresh_below(&mut self, model: &Model, bone: BoneId) {
        self.place_active(model.descendants(bone));
    }

    /// Turns an edit of the world transform back into working values, so that placing the bone again keeps it.
    ///
    /// As in the reference, a bone that inherits only in part keeps just the edit of its position.
    pub(crate) fn absorb(&mut self, bone: BoneId) {
        let (local, inherit) = (self.frame(bone).inverse() * self[bone].world, self[bone].inherit);
        let working = self.working_mut(bone);
        (working.x, working.y) = local.origin.into();
        if inherit == Inherit::Normal {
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
