use std::ops::{Deref, Index, IndexMut};

use crate::math::mix;
use crate::model::machine::BindingOutput;
use crate::model::{DeformId, EmitterId, Id, Inherit, KeyId, LiveValues, Model, SlotId, Target};
use crate::{Color, LocalTransform, SharedStr};

/// Everything that animations write. Each frame starts again from the setup pose.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub(crate) bones: Vec<LocalTransform>,
    pub(crate) inherit: Watched<Inherit>,
    pub(crate) slots: Watched<SlotPose>,
    /// The slot at each position, back to front.
    pub(crate) draw_order: Watched<SlotId>,
    pub(crate) live: Watched<LiveValues>,
    pub(crate) emitters: Watched<EmitterValues>,
    pub(crate) sequence_counters: Watched<Option<f64>>,
    pub(crate) is_deformed: Watched<bool>,
    /// The offsets of all deforms, x and y in turn. Those of one that is not deformed are stale.
    pub(crate) deform_offsets: Vec<f64>,
    /// The keys of the slots that show [`Shown::Unlisted`].
    pub(crate) unlisted_keys: Vec<(SlotId, SharedStr)>,
    /// The time of the last dominant animation, which sequences follow.
    pub(crate) animation_time: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotPose {
    pub color: Color,
    pub dark: Option<Color>,
    pub shown: Shown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    Nothing,
    Key(KeyId),
    /// A key that a script made up. It shows nothing, but reads back as it was given.
    Unlisted,
}

/// What replaces an emitter's own settings in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EmitterValues {
    pub emitting: Option<bool>,
    pub rate: Option<f64>,
}

impl Pose {
    pub(crate) fn reset_to(&mut self, setup: &Self) {
        self.bones.copy_from_slice(&setup.bones);
        self.inherit.reset_to(&setup.inherit);
        self.slots.reset_to(&setup.slots);
        self.draw_order.reset_to(&setup.draw_order);
        self.live.reset_to(&setup.live);
        self.emitters.reset_to(&setup.emitters);
        self.sequence_counters.reset_to(&setup.sequence_counters);
        self.is_deformed.reset_to(&setup.is_deformed);
        self.unlisted_keys.clear();
        self.animation_time = None;
    }

    /// The offsets of the first of these deforms that has been keyed in this frame.
    #[inline]
    pub(crate) fn deform(&self, model: &Model, deforms: [Option<DeformId>; 2]) -> Option<&[[f64; 2]]> {
        let deform = deforms.into_iter().flatten().find(|&deform| self.is_deformed[deform])?;
        Some(self.deform_offsets[model.deform_ranges[deform].clone()].as_chunks().0)
    }

    pub(crate) fn deform_mut(&mut self, model: &Model, deform: DeformId) -> &mut [f64] {
        let offsets = &mut self.deform_offsets[model.deform_ranges[deform].clone()];
        if !std::mem::replace(&mut self.is_deformed[deform], true) {
            offsets.fill(0.0);
        }
        offsets
    }

    #[inline]
    pub(crate) fn number(&self, target: Target) -> f64 {
        match target {
            Target::Bone(bone, property) => self.bones[bone][property],
            Target::Color(slot, channel) => <[f64; 4]>::from(self.slots[slot].color)[usize::from(channel)],
            Target::Dark(slot, channel) => self.slots[slot].dark.map_or([0.0; 4], Into::into)[usize::from(channel)],
            Target::Live(constraint, index) => self.live[constraint][usize::from(index)],
        }
    }

    #[inline]
    pub(crate) fn set_number(&mut self, target: Target, value: f64) {
        let with_channel = |color: Color, channel: u8| {
            let mut channels = <[f64; 4]>::from(color);
            channels[usize::from(channel)] = value;
            Color::from(channels)
        };
        match target {
            Target::Bone(bone, property) => self.bones[bone][property] = value,
            Target::Color(slot, channel) => self.slots[slot].color = with_channel(self.slots[slot].color, channel),
            Target::Dark(slot, channel) => {
                self.slots[slot].dark = self.slots[slot].dark.map(|dark| with_channel(dark, channel))
            }
            Target::Live(constraint, index) => self.live[constraint][usize::from(index)] = value,
        }
    }

    /// Switches an emitter on or off for this frame.
    pub fn set_emitting(&mut self, emitter: EmitterId, emitting: bool) {
        self.emitters[emitter].emitting = Some(emitting);
    }

    /// Writes a binding's value at a share of the way between its two ends.
    pub fn bind(&mut self, output: &BindingOutput, share: f64) {
        let between = |[from, to]: [f64; 2]| mix(from, to, share);
        match *output {
            BindingOutput::Bone(bone, property, ends) => self.bones[bone][property] = between(ends),
            BindingOutput::Alpha(slot, ends) => self.slots[slot].color.a = between(ends),
            BindingOutput::Color(slot, [from, to]) => self.slots[slot].color = from.mix(to, share),
            BindingOutput::Live(constraint, index, ends) => self.live[constraint][usize::from(index)] = between(ends),
        }
    }
}

/// A list that knows whether it has been written to, so that resetting one that nothing animates costs nothing.
#[derive(Clone, Debug)]
pub(crate) struct Watched<T> {
    items: Vec<T>,
    is_changed: bool,
}

impl<T: Copy> Watched<T> {
    pub(crate) fn push(&mut self, item: T) {
        self.items.push(item);
    }

    #[inline]
    pub(crate) fn reset_to(&mut self, setup: &Self) {
        if std::mem::take(&mut self.is_changed) {
            self.items.copy_from_slice(&setup.items);
        }
    }
}

impl<T> Default for Watched<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_changed: false }
    }
}

impl<T> Deref for Watched<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I: Id, T> Index<I> for Watched<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.to_index()]
    }
}

impl<I: Id, T> IndexMut<I> for Watched<T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.is_changed = true;
        &mut self.items[id.to_index()]
    }
}
