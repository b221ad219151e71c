mod snapshot;

use std::ops::{Deref, Index, IndexMut};

use super::Deforms;
use crate::math::{Tint, mix};
use crate::model::machine::BindingOutput;
use crate::model::{EmitterId, Id, Inherit, KeyId, LiveValues, SlotId, Target};
use crate::{LocalTransform, SharedStr};

/// From about 2 KB on, glibc copies with `rep movsb`, which at such sizes is slower than its loop.
pub(super) const BONES_PER_COPY: usize = 36;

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
    pub(crate) deforms: Deforms,
    /// The keys of the slots that show [`Shown::Unlisted`].
    pub(crate) unlisted_keys: Vec<(SlotId, SharedStr)>,
    /// The time of the last dominant animation, which sequences follow.
    pub(crate) animation_time: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotPose {
    pub tint: Tint,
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
        let pieces = self.bones.chunks_mut(BONES_PER_COPY).zip(setup.bones.chunks(BONES_PER_COPY));
        pieces.for_each(|(piece, setup)| piece.copy_from_slice(setup));
        self.inherit.reset_to(&setup.inherit);
        self.slots.reset_to(&setup.slots);
        self.draw_order.reset_to(&setup.draw_order);
        self.live.reset_to(&setup.live);
        self.emitters.reset_to(&setup.emitters);
        self.sequence_counters.reset_to(&setup.sequence_counters);
        self.deforms.clear();
        self.unlisted_keys.clear();
        self.animation_time = None;
    }

    #[inline(always)]
    pub(crate) fn number(&self, target: Target) -> f64 {
        match target {
            Target::Bone(bone, property) => self.bones[bone][property],
            Target::Color(slot, channel) => self.slots[slot].tint.channels()[usize::from(channel)].into(),
            Target::Live(constraint, index) => self.live[constraint][usize::from(index)],
        }
    }

    #[inline(always)]
    pub(crate) fn set_number(&mut self, target: Target, value: f64) {
        match target {
            Target::Bone(bone, property) => self.bones[bone][property] = value,
            Target::Color(slot, channel) => self.slots[slot].tint.channels_mut()[usize::from(channel)] = value as f32,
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
            BindingOutput::Alpha(slot, ends) => self.slots[slot].tint.color.a = between(ends) as f32,
            BindingOutput::Color(slot, [from, to]) => self.slots[slot].tint.color = from.mix(to, share),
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
    pub(crate) fn items_mut(&mut self) -> &mut [T] {
        self.is_changed = true;
        &mut self.items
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
