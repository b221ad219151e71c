//! The particle emitters of a skeleton.

use ossein_particles::{Clock, Drive, Emitter, Settings};

use super::pose::EmitterValues;
use super::{Bones, Pose, Wardrobe};
use crate::Transform;
use crate::model::{AttachmentId, EmitterId, Id, Model};

const PARTICLE_MOVES_PER_STEP: usize = 8;

#[derive(Debug)]
pub(crate) struct Emitters {
    pub(super) slots: Vec<EmitterSlot>,
    pub clock: Clock,
    /// Mixed into each emitter's own seed.
    pub(super) seed: u32,
}

#[derive(Debug, Default)]
pub(super) struct EmitterSlot {
    /// Kept when it is discarded, so that the next one can use its memory.
    pub emitter: Option<Emitter>,
    /// The attachment that the emitter was made for, or `None` if it has been discarded.
    pub made_for: Option<AttachmentId>,
    pub requested: f64,
}

impl Emitters {
    pub(crate) fn new(model: &Model, seed: u32) -> Self {
        let slots = model.emitter_slots.iter().map(|_| EmitterSlot::default()).collect();
        Self { slots, clock: Clock::default(), seed }
    }

    /// The slot's emitter, if it was made for this attachment.
    pub(crate) fn get(&self, id: EmitterId, attachment: AttachmentId) -> Option<&Emitter> {
        let slot = &self.slots[id];
        slot.emitter.as_ref().filter(|_| slot.made_for == Some(attachment))
    }

    pub(crate) fn request(&mut self, id: EmitterId, count: f64) {
        self.slots[id].requested += count.max(0.0);
    }

    pub(crate) fn restart(&mut self, id: EmitterId) {
        self.slots[id].emitter.iter_mut().for_each(Emitter::restart);
    }

    pub(crate) fn reset(&mut self) {
        self.clock = Clock::default();
        for slot in &mut self.slots {
            (slot.made_for, slot.requested) = (None, 0.0);
        }
    }

    /// Whether a [`step`](Self::step) would change nothing.
    pub(crate) fn are_idle(&self, model: &Model, wardrobe: &Wardrobe, pose: &Pose, bones: &Bones) -> bool {
        self.slots.iter().zip(&model.emitter_slots).zip(pose.emitters.iter()).all(|((state, &slot), live)| {
            let bone = &bones[model.slots[slot].bone];
            let is_idle = match (wardrobe.particles(model, pose, slot), &state.emitter) {
                _ if !bone.is_active => true,
                (None, _) => state.made_for.is_none(),
                (Some((attachment, particles)), Some(emitter)) if state.made_for == Some(attachment) => {
                    emitter.is_idle(&particles.settings, live.drive(&particles.settings, bone.world))
                }
                (Some(_), _) => false,
            };
            is_idle && state.requested == 0.0
        })
    }

    /// Makes one fixed step of every emitter that is showing. Returns the steps of frame work that prewarming may take.
    pub(crate) fn step(&mut self, model: &Model, wardrobe: &Wardrobe, pose: &Pose, bones: &Bones) -> usize {
        let mut prewarming = 0;
        for (index, (state, &slot)) in self.slots.iter_mut().zip(&model.emitter_slots).enumerate() {
            let requested = std::mem::take(&mut state.requested);
            let bone = &bones[model.slots[slot].bone];
            if !bone.is_active {
                continue;
            }
            let Some((attachment, particles)) = wardrobe.particles(model, pose, slot) else {
                state.made_for = None;
                continue;
            };
            let (settings, seed) = (&particles.settings, particles.seed ^ self.seed);
            let emitter = state.emitter.get_or_insert_with(|| Emitter::new(settings, seed));
            if state.made_for.replace(attachment) != Some(attachment) {
                emitter.renew(settings, seed);
                prewarming += settings.most_prewarm_moves() / PARTICLE_MOVES_PER_STEP;
            }
            let live = pose.emitters[EmitterId::from_index(index)];
            emitter.request(requested);
            emitter.step(settings, live.drive(settings, bone.world));
        }
        prewarming
    }
}

impl EmitterValues {
    fn drive(self, settings: &Settings, bone: Transform) -> Drive {
        let (emitting, rate) = (self.emitting.unwrap_or(settings.emitting), self.rate.unwrap_or(settings.rate));
        Drive { bone: bone.to_array(), emitting, rate }
    }
}
