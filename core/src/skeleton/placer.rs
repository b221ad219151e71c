//! The bones during one solve: the local values that constraints work on, and placing bones from them.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4};
use glam::DVec2;

use super::axes::{four_local_axes, local_axes};
use super::bones::BoneState;
use super::pose::BONES_PER_COPY;
use super::{Bones, Pose, Standing, rescaled};
use crate::built_with::SPINE;
use crate::math::{angle_of, or_one, wrap_degrees};
use crate::model::{BoneId, Id, Inherit, Model, Rescaled, Solving};
use crate::{LocalTransform, Transform};

/// A bone's x and y axes in its parent's space.
type Axes = [DVec2; 2];

/// The bones' copy of the pose, which constraints change.
pub(crate) struct Working<'a> {
    locals: &'a mut [LocalTransform],
    axes: &'a mut [Axes],
}

/// A larger rig is solved in memory of its own.
const MAX_BONES_ON_STACK: usize = 160;

pub(crate) struct StackRoom(ArrayVec<LocalTransform, MAX_BONES_ON_STACK>, ArrayVec<Axes, MAX_BONES_ON_STACK>);

#[derive(Debug, Default)]
pub(crate) struct HeapRoom(Vec<LocalTransform>, Vec<Axes>);

impl StackRoom {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(ArrayVec::new(), ArrayVec::new())
    }
}

impl<'a> Working<'a> {
    /// Lends a copy of a pose's values, with the axes of the setup pose: on the stack, or for a large rig in `heap`.
    ///
    /// Nothing in it outlives a solve. On the stack it is in the cache already, and each player of a crowd is smaller.
    #[inline(always)]
    pub(crate) fn copy_of(model: &Model, pose: &Pose, stack: &'a mut StackRoom, heap: &'a mut HeapRoom) -> Self {
        let mut pieces = pose.bones.chunks(BONES_PER_COPY).zip(model.setup_axes.chunks(BONES_PER_COPY));
        if pose.bones.len() <= MAX_BONES_ON_STACK
            && pieces.all(|(locals, axes)| {
                stack.0.try_extend_from_slice(locals).and(stack.1.try_extend_from_slice(axes)).is_ok()
            })
        {
            return Self { locals: &mut stack.0, axes: &mut stack.1 };
        }
        heap.0.clone_from(&pose.bones);
        heap.1.clone_from(&model.setup_axes);
        Self { locals: &mut heap.0, axes: &mut heap.1 }
    }
}

pub(crate) struct Placer<'a> {
    bones: &'a mut Bones,
    working: Working<'a>,
    solving: Solving,
}

impl<'a> Placer<'a> {
    /// Works out the axes of every bone, with the sines of `libm`, and places none.
    pub(crate) fn exact(model: &Model, pose: &Pose, bones: &'a mut Bones, working: Working<'a>) -> Self {
        for ((local, axes), setup) in working.locals.iter().zip(working.axes.iter_mut()).zip(&model.setup.bones) {
            if !have_same_axes(local, setup) {
                *axes = local_axes(local, Solving::Refreshing);
            }
        }
        Self::new(model, pose, bones, working)
    }

    /// The same with quicker sines, four bones at a time, for a schedule.
    #[inline(always)]
    pub(crate) fn quick<S: Simd>(
        simd: S,
        model: &Model,
        pose: &Pose,
        bones: &'a mut Bones,
        working: Working<'a>,
    ) -> Self {
        // From the pose: the copy has only just been written, and would keep these reads waiting.
        let (count, mut bone) = (pose.bones.len(), 0);
        let (locals, setups, axes) = (&pose.bones[..], &model.setup.bones[..count], &mut working.axes[..count]);
        loop {
            // Spare lanes work out the first bone's axes, which does no harm.
            let (mut changed, mut found) = ([0; 4], 0);
            while bone < count && found < 4 {
                if !have_same_axes(&locals[bone], &setups[bone]) {
                    (changed[found], found) = (bone, found + 1);
                }
                bone += 1;
            }
            if found == 0 {
                break;
            }
            let [a, b, c, d] = changed;
            let four = [&locals[a], &locals[b], &locals[c], &locals[d]];
            [axes[a], axes[b], axes[c], axes[d]] = four_local_axes(simd, four, model.rules.solving);
        }
        Self::new(model, pose, bones, working)
    }

    #[inline(always)]
    fn new(model: &Model, pose: &Pose, bones: &'a mut Bones, working: Working<'a>) -> Self {
        for (state, &inherit) in bones.states.iter_mut().zip(pose.inherit.iter()) {
            (state.inherit, state.has_stale_axes, state.standing) = (inherit, false, Standing::Unplaced);
        }
        Self { bones, working, solving: model.rules.solving }
    }

    #[inline]
    pub(crate) fn working(&self, bone: BoneId) -> &LocalTransform {
        &self.working.locals[bone.to_index()]
    }

    #[inline]
    pub(crate) fn working_mut(&mut self, bone: BoneId) -> &mut LocalTransform {
        self.bones[bone].has_stale_axes = true;
        &mut self.working.locals[bone.to_index()]
    }

    /// Works out a bone's world transform from its working values.
    #[inline]
    pub(crate) fn place(&mut self, bone: BoneId) {
        let (origin, [x_axis, y_axis]) = (self.working(bone).position(), self.working.axes[bone.to_index()]);
        match split_parent(&mut self.bones.states, bone) {
            (Some(parent), state) if state.is_plain() => {
                state.world = parent.world * Transform { x_axis, y_axis, origin }
            }
            _ => self.place_any(bone),
        }
    }

    /// [`place`](Self::place), with the same bits, for those of these bones that `is_due` says so of.
    #[inline(always)]
    pub(crate) fn place_each<S: Simd>(&mut self, simd: S, bones: &[BoneId], is_due: impl Fn(&mut BoneState) -> bool) {
        let mut bones = bones.iter();
        // The inner loop makes no call, so it keeps the lists in registers.
        'outer: loop {
            let states = &mut self.bones.states[..];
            let (locals, axes) = (&self.working.locals[..states.len()], &self.working.axes[..states.len()]);
            for &bone in &mut bones {
                let (local, axes) = (&locals[bone.to_index()], &axes[bone.to_index()]);
                let (parent, state) = split_parent(states, bone);
                match parent {
                    _ if !is_due(state) => {}
                    Some(parent) if state.is_plain() => state.world = compose(simd, &parent.world, local, axes),
                    _ => {
                        self.place_any(bone);
                        continue 'outer;
                    }
                }
            }
            return;
        }
    }

    /// Also a root, a bone that inherits in part, or one that a constraint has changed.
    #[inline(never)]
    fn place_any(&mut self, bone: BoneId) {
        let (frame, scale, solving) = (*self.frame(bone), self.root_scale(), self.solving);
        let (local, axes) = (&self.working.locals[bone.to_index()], &mut self.working.axes[bone.to_index()]);
        let state = &mut self.bones[bone];
        if std::mem::take(&mut state.has_stale_axes) {
            *axes = local_axes(local, solving);
        }
        let own = Transform::from_axes(axes[0], axes[1]);
        let axes = match (state.inherit, solving) {
            (Inherit::Normal, _) => frame * own,
            (Inherit::Rescaled(Rescaled::OnlyTranslation), _) => own.map(|axis| axis * scale),
            (Inherit::Rescaled(mode), Solving::Scheduled(edition)) if SPINE => {
                rescaled::axes(mode, edition, &frame, scale, (local.rotation, own), |rotation| {
                    let [x_axis, y_axis] = local_axes(&LocalTransform { rotation, ..*local }, solving);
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
        for &bone in bones {
            if self[bone].is_active {
                self.place(bone);
            }
        }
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

/// Most bones keep those of the setup pose.
#[inline(always)]
fn have_same_axes(one: &LocalTransform, other: &LocalTransform) -> bool {
    let [one, other] = [one, other].map(bytemuck::cast_ref::<_, [u64; 7]>);
    // All but x and y, as one vector of four and one more.
    if cfg!(target_family = "wasm") {
        // Compiled for size, slices are compared a byte at a time.
        return (2..7).all(|index| one[index] == other[index]);
    }
    one[2..6] == other[2..6] && one[6] == other[6]
}

#[inline(always)]
fn split_parent(states: &mut [BoneState], bone: BoneId) -> (Option<&BoneState>, &mut BoneState) {
    let (earlier, rest) = states.split_at_mut(bone.to_index());
    (earlier.get(rest[0].parent as usize), &mut rest[0])
}

#[inline(always)]
fn compose<S: Simd>(simd: S, parent: &Transform, local: &LocalTransform, [x, y]: &Axes) -> Transform {
    let (across, up) =
        (f64x2::simd_from(simd, parent.x_axis.to_array()), f64x2::simd_from(simd, parent.y_axis.to_array()));
    let (xs, ys) = (f64x4::simd_from(simd, [x.x, x.x, y.x, y.x]), f64x4::simd_from(simd, [x.y, x.y, y.y, y.y]));
    let axes = f64x4::block_splat(across) * xs + f64x4::block_splat(up) * ys;
    let origin = across * local.x + up * local.y + f64x2::simd_from(simd, parent.origin.to_array());
    Transform {
        x_axis: DVec2::new(axes[0], axes[1]),
        y_axis: DVec2::new(axes[2], axes[3]),
        origin: DVec2::from(*origin),
    }
}

impl BoneState {
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.inherit == Inherit::Normal && !self.has_stale_axes
    }
}

impl Deref for Placer<'_> {
    type Target = Bones;

    #[inline(always)]
    fn deref(&self) -> &Bones {
        self.bones
    }
}

impl DerefMut for Placer<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Bones {
        self.bones
    }
}
