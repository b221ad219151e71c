use super::{Pose, Shown};
use crate::math::Tint;
use crate::model::{BoneId, EmitterId, KeyId, SlotId};
use crate::{BoneProperty, Color, SharedStr};

/// Values that are written over the animations on every frame, until they are taken back.
#[derive(Debug, Default)]
pub struct Overrides {
    /// Sorted by bone and property.
    pub(super) bones: Vec<((BoneId, u8), f64)>,
    /// Sorted by slot.
    pub(super) slots: Vec<(SlotId, SlotOverride)>,
    /// Sorted by emitter.
    pub(super) emitters: Vec<(EmitterId, bool)>,
}

/// What is written over one slot.
#[derive(Debug, Default)]
pub struct SlotOverride {
    /// Its colour, opacity included.
    pub color: Option<Color>,
    /// Its dark colour.
    pub dark: Option<Color>,
    /// What it shows.
    pub shows: Option<Shows>,
}

/// What a slot is made to show.
#[derive(Debug)]
pub enum Shows {
    /// Nothing.
    Nothing,
    /// Whatever the skin has under this key.
    Key(KeyId),
    /// A key that the document does not know, and so nothing.
    Unlisted(SharedStr),
}

impl Overrides {
    /// Fixes one local value of a bone.
    #[inline]
    pub fn set_bone(&mut self, bone: BoneId, property: BoneProperty, value: f64) {
        *entry(&mut self.bones, (bone, property as u8)) = value;
    }

    /// A slot's override, to change.
    pub fn slot_mut(&mut self, slot: SlotId) -> &mut SlotOverride {
        entry(&mut self.slots, slot)
    }

    /// Keeps an emitter on or off.
    pub fn set_emitting(&mut self, emitter: EmitterId, emitting: bool) {
        *entry(&mut self.emitters, emitter) = emitting;
    }

    /// Gives the emitters back to the animations.
    pub fn release_emitters(&mut self) {
        self.emitters.clear();
    }

    /// Gives a bone back to the animations.
    pub fn release_bone(&mut self, bone: BoneId) {
        self.bones.retain(|&((overridden, _), _)| overridden != bone);
    }

    /// Gives a slot back to the animations.
    pub fn release_slot(&mut self, slot: SlotId) {
        self.slots.retain(|&(overridden, _)| overridden != slot);
    }

    /// Gives every bone and slot back to the animations.
    pub fn release_all(&mut self) {
        self.bones.clear();
        self.slots.clear();
    }

    /// Writes them all.
    #[inline]
    pub fn apply(&self, pose: &mut Pose) {
        for &((bone, property), value) in &self.bones {
            pose.bones[bone][BoneProperty::ALL[usize::from(property)]] = value;
        }
        self.emitters.iter().for_each(|&(emitter, emitting)| pose.set_emitting(emitter, emitting));
        for (id, SlotOverride { color, dark, shows }) in &self.slots {
            let slot = &mut pose.slots[*id];
            slot.tint = Tint::new(color.unwrap_or(slot.tint.color), dark.or(slot.tint.dark()));
            slot.shown = match shows {
                None => slot.shown,
                Some(Shows::Nothing) => Shown::Nothing,
                Some(Shows::Key(key)) => Shown::Key(*key),
                Some(Shows::Unlisted(key)) => {
                    pose.unlisted_keys.push((*id, key.clone()));
                    Shown::Unlisted
                }
            };
        }
    }
}

#[inline]
fn entry<K: Ord + Copy, V: Default>(sorted: &mut Vec<(K, V)>, key: K) -> &mut V {
    let position = sorted.binary_search_by_key(&key, |entry| entry.0).unwrap_or_else(|position| {
        sorted.insert(position, (key, V::default()));
        position
    });
    &mut sorted[position].1
}
