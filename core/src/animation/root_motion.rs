//! Taking a bone's movement out of the pose, for the host to move the character by.

use glam::DVec2;
use ossein_snapshot::{Reader, Restored, Writer};

use super::{Laying, Overlay, Sample};
use crate::math::mix;
use crate::model::{Animation, BoneId, Keys, Model, Target};
use crate::{BoneProperty, Playhead, ReadId, Skeleton, WriteId};

const PROPERTIES: [BoneProperty; 2] = [BoneProperty::X, BoneProperty::Y];

/// Which of a bone's own axes of movement are handed over. The other stays in the picture, as the bob of a walk does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootAxes {
    /// Its local x.
    X,
    /// Its local y.
    Y,
    /// Both.
    Both,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RootMotion {
    pub bone: BoneId,
    pub axes: RootAxes,
    /// Of the animations laid so far in this frame, in the space of the bone's parent.
    pub stride: DVec2,
    /// Since the host last took it, in skeleton space.
    pub untaken: DVec2,
}

/// The part of an animation that one frame has played, in its own seconds, neither wrapped nor limited.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    from: f64,
    to: f64,
    looping: bool,
    reverse: bool,
}

impl Stride {
    /// The last `seconds` that a playhead has played. One that has only just started has played less.
    pub fn behind(playhead: Playhead, seconds: f64, looping: bool) -> Self {
        let to = playhead.time();
        let from = if to >= 0.0 { (to - seconds).max(0.0) } else { to - seconds };
        Self { from, to, looping, reverse: false }
    }

    pub(super) fn reversed_if(self, reverse: bool) -> Self {
        Self { reverse, ..self }
    }

    /// Each cycle of a loop goes on from where the one before ended.
    fn distance(self, length: f64, value_at: impl Fn(f64) -> f64) -> f64 {
        let value_at = |time: f64| value_at(if self.reverse { length - time } else { time });
        let place = |time: f64| {
            let cycles = if self.looping && length > 0.0 { (time / length).floor() } else { 0.0 };
            (cycles, value_at((time - cycles * length).min(length).max(0.0)))
        };
        let ((first_cycle, from), (last_cycle, to)) = (place(self.from), place(self.to));
        to - from + (last_cycle - first_cycle) * (value_at(length) - value_at(0.0))
    }
}

impl RootAxes {
    fn indices(self) -> std::ops::Range<usize> {
        match self {
            Self::X => 0..1,
            Self::Y => 1..2,
            Self::Both => 0..2,
        }
    }
}

impl Animation {
    /// A bone's value over time, give or take a constant, if the animation keys it.
    fn curve_of(&self, bone: BoneId, property: BoneProperty) -> Option<impl Fn(f64) -> f64> {
        let is_it = |keyed, of| keyed == bone && of == property;
        let component =
            self.components.iter().rfind(|each| matches!(each.target, Target::Bone(at, of) if is_it(at, of)));
        let keys = self.timelines.iter().rev().find_map(|timeline| match timeline.keys {
            Keys::Bone { bone, property, ref values, .. } if is_it(bone, property) => {
                Some((&self.timings[timeline.timing as usize], values))
            }
            _ => None,
        });
        (component.is_some() || keys.is_some()).then_some(move |time| match keys {
            Some((timing, values)) => timing.locate(time, &mut 0).number(values),
            None => component.and_then(|component| component.value_at(&self.lines.at(time))).unwrap_or(0.0),
        })
    }
}

impl RootMotion {
    pub(crate) fn save(&self, out: &mut Writer) {
        let Self { bone, axes, stride: _, untaken } = *self;
        out.id(bone);
        out.put(&(axes as u8));
        out.put(&untaken.to_array());
    }

    pub(crate) fn restore(model: &Model, from: &mut Reader<'_>) -> Restored<Self> {
        let (bone, axes) = (from.id(&model.bones)?, [RootAxes::X, RootAxes::Y, RootAxes::Both][from.index(3)?]);
        Ok(Self { bone, axes, stride: DVec2::ZERO, untaken: from.finites()?.into() })
    }

    /// Strides mix as the positions that they come from do.
    fn mix_in(&mut self, model: &Model, laying: &Laying, stride: Stride) {
        let animation = &model.animations[laying.animation];
        for axis in self.axes.indices() {
            let curve_in = |id| model.animations[id].curve_of(self.bone, PROPERTIES[axis]);
            let Some(curve) = curve_in(laying.animation) else { continue };
            let uncovered = laying.mix_out.filter(|out| !out.successors().any(|next| curve_in(next).is_some()));
            let weight = uncovered.map_or(laying.weight, |out| out.weight).max(0.0);
            let (distance, sum) = (stride.distance(animation.length, curve), &mut self.stride[axis]);
            *sum = if laying.additive { *sum + distance * weight } else { mix(*sum, distance, weight.min(1.0)) };
        }
    }

    /// The same for what a [`Blender`](super::Blender) lays.
    #[cold]
    pub(super) fn mix_in_samples(&mut self, model: &Model, samples: &[Sample], overlay: Overlay<'_>) {
        if overlay.mask.is_some_and(|mask| !mask.has_bone(model, self.bone)) {
            return;
        }
        for axis in self.axes.indices() {
            let curve_in = |id| model.animations[id].curve_of(self.bone, PROPERTIES[axis]);
            let (mut distance, mut covered) = (0.0, 0.0);
            for sample in samples {
                let Some(curve) = curve_in(sample.animation) else { continue };
                let yielded = sample.yields.filter(|&(other, _)| curve_in(other).is_some());
                let weight = sample.weight * yielded.map_or(1.0, |(_, share)| 1.0 - share);
                distance += sample.stride.distance(model.animations[sample.animation].length, curve) * weight;
                covered += if overlay.is_additive { 0.0 } else { weight.max(0.0) };
            }
            self.stride[axis] += (distance - self.stride[axis] * f64::min(covered, 1.0)) * overlay.weight;
        }
    }
}

impl Skeleton {
    /// Chooses the bone whose movement is handed over, or none.
    pub fn set_root_motion(&mut self, chosen: Option<(BoneId, RootAxes)>) {
        let untaken = self.take_root_motion().into();
        self.root_motion = chosen.map(|(bone, axes)| Box::new(RootMotion { bone, axes, stride: DVec2::ZERO, untaken }));
    }

    /// How far the chosen bone would have moved since this was last called, in skeleton space.
    pub fn take_root_motion(&mut self) -> [f64; 2] {
        self.root_motion.as_mut().map_or([0.0; 2], |motion| std::mem::take(&mut motion.untaken).into())
    }

    /// The bone whose movement is handed over.
    #[inline]
    pub fn root_motion_bone(&self) -> Option<BoneId> {
        self.root_motion.as_ref().filter(|_| crate::built_with::TOOLS).map(|motion| motion.bone)
    }

    /// Counts the movement of an animation that is laid in this frame.
    #[cold]
    pub fn stride(&mut self, laying: &Laying, stride: Stride) {
        self.root_motion.iter_mut().for_each(|motion| motion.mix_in(&self.model, laying, stride));
    }

    /// Puts the chosen bone back where the setup pose has it. Call it between animations and overrides.
    #[inline]
    pub fn pin_root_motion_bone(&mut self) {
        let Some((bone, motion)) = self.root_motion_bone().zip(self.root_motion.as_ref()) else { return };
        for &property in &PROPERTIES[motion.axes.indices()] {
            self.pose.bones[bone][property] = self.model.setup.bones[bone][property];
        }
    }

    /// Puts this frame's movement aside, once the bone's parent has been solved.
    #[cold]
    pub(crate) fn hand_over_root_motion(&mut self) {
        let Some(motion) = &mut self.root_motion else { return };
        let space = self.model.bones[motion.bone].parent.map_or(self.bones.root, |parent| self.bones[parent].world);
        let stride = std::mem::take(&mut motion.stride);
        let sum = motion.untaken + space.x_axis * stride.x + space.y_axis * stride.y;
        if sum.is_finite() {
            motion.untaken = sum;
        }
    }
}
