//! The bones during one solve: the local values that constraints work on, and placing bones from them.

use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, f64x4};
use glam::DVec2;

use super::axes::{four_local_axes, local_axes};
use super::bones::BoneState;
use super::{Bones, Pose, Standing, rescaled};
use crate::math::{angle_of, or_one, wrap_degrees};
use crate::model::{BoneId, Id, Inherit, Model, Rescaled, Solving};
use crate::{LocalTransform, Transform};

/// A bone's copy of the pose, which constraints change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Working {
    local: LocalTransform,
    /// Its x and y axes in its parent's space.
    axes: [DVec2; 2],
}

impl Working {
    const BLANK: Self = Self {
        local: LocalTransform { x: 0.0, y: 0.0, rotation: 0.0, scale_x: 0.0, scale_y: 0.0, shear_x: 0.0, shear_y: 0.0 },
        axes: [DVec2::ZERO; 2],
    };

    /// Lends room for `count` bones: on the stack, or for a large rig in `spare`.
    ///
    /// Nothing in it outlives a solve. On the stack it is in the cache already, and each player of a crowd is smaller.
    #[inline]
    pub(crate) fn with_room(count: usize, spare: &mut Vec<Self>, work: &mut dyn FnMut(&mut [Self])) {
        #[inline(never)]
        fn on_stack<const N: usize>(count: usize, work: &mut dyn FnMut(&mut [Working])) {
            work(&mut [Working::BLANK; N][..count]);
        }
        match count {
            ..=12 => on_stack::<12>(count, work),
            13..=32 => on_stack::<32>(count, work),
            33..=80 => on_stack::<80>(count, work),
            81..=128 => on_stack::<128>(count, work),
            _ => {
                spare.resize(count, Self::BLANK);
                work(spare);
            }
        }
    }
}

pub(crate) struct Placer<'a> {
    bones: &'a mut Bones,
    working: &'a mut [Working],
    solving: Solving,
}

impl<'a> Placer<'a> {
    /// Takes the pose as the working values of every bone, and places none. Its sines are those of `libm`.
    pub(crate) fn exact(model: &Model, pose: &Pose, bones: &'a mut Bones, working: &'a mut [Working]) -> Self {
        take_pose_exactly(model, pose, working);
        Self::new(model, pose, bones, working)
    }

    /// The same with quicker sines, for a schedule.
    #[inline(always)]
    pub(crate) fn quick<S: Simd>(
        simd: S,
        model: &Model,
        pose: &Pose,
        bones: &'a mut Bones,
        working: &'a mut [Working],
    ) -> Self {
        let solving = model.rules.solving;
        let ((working_fours, last_working), (fours, last)) = (working.as_chunks_mut::<4>(), pose.bones.as_chunks());
        for (working, locals) in working_fours.iter_mut().zip(fours) {
            four_local_axes(
                simd,
                locals,
                solving,
                #[inline(always)]
                |lane, axes| working[lane] = Working { local: locals[lane], axes },
            );
        }
        for (working, &local) in last_working.iter_mut().zip(last) {
            *working = Working { local, axes: local_axes(&local, solving) };
        }
        Self::new(model, pose, bones, working)
    }

    #[inline(always)]
    fn new(model: &Model, pose: &Pose, bones: &'a mut Bones, working: &'a mut [Working]) -> Self {
        for (state, &inherit) in bones.states.iter_mut().zip(pose.inherit.iter()) {
            (state.inherit, state.has_stale_axes, state.standing) = (inherit, false, Standing::Unplaced);
        }
        Self { bones, working, solving: model.rules.solving }
    }

    pub(crate) fn reborrow(&mut self) -> Placer<'_> {
        Placer { bones: self.bones, working: self.working, solving: self.solving }
    }

    #[inline]
    pub(crate) fn working(&self, bone: BoneId) -> &LocalTransform {
        &self.working[bone.to_index()].local
    }

    #[inline]
    pub(crate) fn working_mut(&mut self, bone: BoneId) -> &mut LocalTransform {
        self.bones[bone].has_stale_axes = true;
        &mut self.working[bone.to_index()].local
    }

    /// Works out a bone's world transform from its working values.
    #[inline]
    pub(crate) fn place(&mut self, bone: BoneId) {
        let Working { local, axes: [x_axis, y_axis] } = self.working[bone.to_index()];
        match split_parent(&mut self.bones.states, bone) {
            (Some(parent), state) if state.is_plain() => {
                state.world = parent.world * Transform { x_axis, y_axis, origin: local.position() }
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
            let working = &self.working[..states.len()];
            for &bone in &mut bones {
                let working = &working[bone.to_index()];
                let (parent, state) = split_parent(states, bone);
                match parent {
                    _ if !is_due(state) => {}
                    Some(parent) if state.is_plain() => state.world = compose(simd, &parent.world, working),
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
        let (state, Working { local, axes }) = (&mut self.bones[bone], &mut self.working[bone.to_index()]);
        if std::mem::take(&mut state.has_stale_axes) {
            *axes = local_axes(local, solving);
        }
        let own = Transform::from_axes(axes[0], axes[1]);
        let axes = match (state.inherit, solving) {
            (Inherit::Normal, _) => frame * own,
            (Inherit::Rescaled(Rescaled::OnlyTranslation), _) => own.map(|axis| axis * scale),
            (Inherit::Rescaled(mode), Solving::Scheduled(edition)) => {
                rescaled::axes(mode, edition, &frame, scale, local.rotation, |rotation| {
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

/// Exact sines cost more than all the rest of placing a bone, and many bones keep their setup angles.
fn take_pose_exactly(model: &Model, pose: &Pose, working: &mut [Working]) {
    let angles = |local: &LocalTransform| [local.rotation, local.shear_x, local.shear_y].map(f64::to_bits);
    let setups = model.setup.bones.iter().zip(&model.setup_directions);
    for ((working, &local), (setup, &[x, y])) in working.iter_mut().zip(&pose.bones).zip(setups) {
        let axes = match angles(&local) == angles(setup) {
            true => [x * local.scale_x, y * local.scale_y],
            false => local_axes(&local, Solving::Refreshing),
        };
        *working = Working { local, axes };
    }
}

#[inline(always)]
fn split_parent(states: &mut [BoneState], bone: BoneId) -> (Option<&BoneState>, &mut BoneState) {
    let (earlier, rest) = states.split_at_mut(bone.to_index());
    (earlier.get(rest[0].parent as usize), &mut rest[0])
}

#[inline(always)]
fn compose<S: Simd>(simd: S, parent: &Transform, Working { local, axes: [x, y] }: &Working) -> Transform {
    let (across, up) =
        (f64x2::simd_from(simd, parent.x_axis.to_array()), f64x2::simd_from(simd, parent.y_axis.to_array()));
    let own = f64x4::simd_from(simd, [x.x, x.y, y.x, y.y]);
    let (xs, ys) = (
        f64x4::simd_from(simd, [own[0], own[0], own[2], own[2]]),
        f64x4::simd_from(simd, [own[1], own[1], own[3], own[3]]),
    );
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
