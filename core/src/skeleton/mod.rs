//! One instance of a document's rig: its pose, its world transforms and its simulations.

mod axes;
mod bones;
mod deforms;
mod emitters;
mod overrides;
mod placer;
mod pose;
pub(crate) mod rescaled;
mod rest;
mod snapshot;
mod wardrobe;

pub(crate) use axes::local_axes;
pub(crate) use bones::{Bones, Standing};
pub(crate) use deforms::{Deforms, Offsets};
pub use overrides::{Overrides, Shows, SlotOverride};
pub(crate) use placer::{HeapRoom, Placer, StackRoom, Working};
pub use pose::Pose;
pub(crate) use pose::{Shown, SlotPose};
pub(crate) use wardrobe::Wardrobe;

use std::sync::Arc;

use fearless_simd::Level;

use crate::simd::with_simd;
use ossein_particles::{Clock, STEP_SECONDS};

use crate::animation::{Laying, RootMotion, Sampler};
use crate::built_with;
use crate::constraint::{Forces, Memories};
use crate::math::{mix, saturate};
use crate::model::{AttachmentId, BoneId, ConstraintId, Driver, EmitterId, InputName, Model, SkinId, SlotId, Solving};
use crate::text::Template;
use crate::{Color, LocalTransform, SharedStr, Transform, Value};
use emitters::Emitters;

/// Seeking replays particles for at most the last minute.
const MAX_REPLAYED_STEPS: usize = 3600;

/// On a huge rig it replays less, so that it costs at most this many of the dearest frames that the limits allow.
const MAX_FRAMES_PER_SEEK: usize = 4;

/// A posed skeleton. A frame is [`reset_pose`](Self::reset_pose), any number of [`lay`](Self::lay)s, and
/// [`solve`](Self::solve).
#[derive(Debug)]
pub struct Skeleton {
    /// What the host writes over the pose, last of all.
    pub overrides: Overrides,
    pub(crate) model: Arc<Model>,
    pub(crate) pose: Pose,
    pub(crate) bones: Bones,
    /// Empty unless the rig is too large to be solved on the stack.
    spare_working: HeapRoom,
    pub(crate) wardrobe: Arc<Wardrobe>,
    /// The widest SIMD that this CPU has.
    pub(crate) simd_level: Level,
    pub(crate) emitters: Emitters,
    pub(crate) sampler: Sampler,
    pub(crate) memories: Memories,
    pub(crate) forces: Forces,
    /// All the time that has been fed in.
    pub(crate) clock_seconds: f64,
    /// The clock at the last solve, if only [`doze`](Self::doze) has moved it since.
    dozing_since: Option<f64>,
    pub(crate) root_motion: Option<Box<RootMotion>>,
    /// By input name: what sliders and sequences read.
    pub(crate) input_numbers: Vec<Option<f64>>,
    /// By input name: what text templates show.
    pub(crate) input_texts: Vec<Value>,
    pub(crate) text_overrides: Vec<(SlotId, Template)>,
}

impl Skeleton {
    /// A skeleton in its setup pose, with no skin. A `seed` of 0 gives the particles of the reference.
    pub fn new(model: Arc<Model>, seed: u32) -> Self {
        let (mut bones, simd_level) = (Bones::new(&model), Level::new());
        let mut skeleton = Self {
            overrides: Overrides::default(),
            pose: Pose { deforms: Deforms::new(&model), ..model.setup.clone() },
            simd_level,
            wardrobe: Wardrobe::put_on(&model, &[], &mut bones),
            bones,
            spare_working: HeapRoom::default(),
            emitters: Emitters::new(&model, seed),
            sampler: Sampler::new(&model, simd_level),
            memories: Memories::new(&model),
            forces: Forces::default(),
            clock_seconds: 0.0,
            dozing_since: None,
            root_motion: None,
            input_numbers: model.input_names.default_numbers.clone(),
            input_texts: model.input_names.default_texts.clone(),
            text_overrides: Vec::new(),
            model,
        };
        // This solve can be observed: physics takes the setup pose for its resting place.
        if skeleton.model.rules.solving == Solving::Refreshing {
            skeleton.solve(0.0);
        }
        skeleton
    }

    /// Goes back to the setup pose. World transforms and simulations are left alone.
    pub fn reset_pose(&mut self) {
        self.pose.reset_to(&self.model.setup);
    }

    /// Lays an animation on the pose.
    #[inline]
    pub fn lay(&mut self, laying: Laying) {
        self.sampler.lay(&self.model, &self.wardrobe, &mut self.pose, laying);
    }

    /// The pose, to write to.
    pub fn pose_mut(&mut self) -> &mut Pose {
        &mut self.pose
    }

    /// Finishes a frame of this length: overrides, sliders, world transforms, constraints and particles.
    pub fn solve(&mut self, seconds: f64) {
        if self.dozing_since.is_some() {
            self.stop_dozing();
        }
        self.clock_seconds += seconds;
        self.overrides.apply(&mut self.pose);
        if built_with::OPENBONE {
            self.apply_sliders();
        }
        let (mut stack, mut spare) = (StackRoom::new(), std::mem::take(&mut self.spare_working));
        with_simd!(self.simd_level, simd => {
            let working = Working::copy_of(&self.model, &self.pose, &mut stack, &mut spare);
            match self.model.rules.solving {
                Solving::Scheduled(edition) if built_with::SPINE => self.solve_scheduled(simd, working, edition),
                _ if built_with::OPENBONE => self.solve_refreshing(working, seconds),
                _ => {}
            }
        });
        self.spare_working = spare;
        if self.root_motion_bone().is_some() {
            self.hand_over_root_motion();
        }
        if built_with::OPENBONE && seconds > 0.0 && !self.model.emitter_slots.is_empty() {
            for _ in 0..self.emitters.clock.advance(seconds) {
                self.emitters.step(&self.model, &self.wardrobe, &self.pose, &self.bones);
            }
        }
    }

    fn apply_sliders(&mut self) {
        let animation_time = self.pose.animation_time;
        for slider in &self.model.sliders {
            let value = match slider.driver {
                Driver::Bone(bone, property) => self.pose.bones[bone][property],
                Driver::Input(input) => self.input_numbers[input].unwrap_or(0.0),
            };
            let [from, to] = slider.range;
            let share = if from == to { 0.0 } else { (value - from) / (to - from) };
            let share = if slider.looping { share - share.floor() } else { saturate(share) };
            let laying = Laying::new(slider.animation, mix(slider.times[0], slider.times[1], share), slider.mix);
            let laying = Laying { additive: slider.additive, ..laying };
            self.sampler.lay(&self.model, &self.wardrobe, &mut self.pose, laying);
        }
        self.pose.animation_time = animation_time;
    }

    /// Solves the pose at a moment, with the particles that playing up to it gives and with physics at rest.
    ///
    /// `pose_at` resets the pose and lays it for a time. It is called for each particle step on the way.
    pub fn seek(&mut self, seconds: f64, mut pose_at: impl FnMut(&mut Self, f64)) {
        self.emitters.reset();
        let (clock, steps) = Clock::at(seconds);
        let mut budget = self.model.limits.frame_work.saturating_mul(MAX_FRAMES_PER_SEEK);
        let affordable = budget / self.model.posing_work.max(1);
        let has_emitters = built_with::OPENBONE && !self.model.emitter_slots.is_empty();
        let replayed = if has_emitters { affordable.min(MAX_REPLAYED_STEPS) as u32 } else { 0 };
        for step in steps.saturating_sub(replayed)..steps {
            pose_at(self, f64::from(step) * STEP_SECONDS);
            self.reset_physics();
            self.solve(0.0);
            // Keys can switch an emitter that prewarms on every step.
            let prewarming = self.emitters.step(&self.model, &self.wardrobe, &self.pose, &self.bones);
            let Some(left) = budget.checked_sub(prewarming) else { break };
            budget = left;
        }
        self.emitters.clock = clock;
        pose_at(self, seconds);
        self.reset_physics();
        self.solve(0.0);
    }

    /// Selects skins to lay over the default one. Bones that they bring in are placed by the next solve.
    pub fn set_skins(&mut self, skins: &[SkinId]) {
        self.wardrobe = Wardrobe::put_on(&self.model, skins, &mut self.bones);
    }

    /// The selected skins.
    pub fn skins(&self) -> &[SkinId] {
        &self.wardrobe.skins
    }

    /// Sets what the bones without a parent hang from. Physics and particles feel it move.
    pub fn set_root(&mut self, root: Transform) {
        self.bones.root = root;
    }

    /// What the bones without a parent hang from.
    pub fn root(&self) -> Transform {
        self.bones.root
    }

    /// Makes the next solve start every physics constraint at rest.
    pub fn reset_physics(&mut self) {
        self.model.constraints.ids().for_each(|id| self.memories.reset_physics(id, self.clock_seconds));
    }

    /// Does what a key does: resets one active physics constraint, or all of them.
    pub(crate) fn reset_physics_of(&mut self, constraint: Option<ConstraintId>) {
        let chosen =
            self.wardrobe.active_constraints.iter().filter(|&&id| constraint.is_none_or(|chosen| chosen == id));
        chosen.for_each(|&id| self.memories.reset_physics(id, self.clock_seconds));
    }

    /// Makes physics react as if the skeleton had also been carried through this motion.
    pub fn carry_physics(&mut self, motion: Transform) {
        self.memories.carry_physics(|point| motion.point(point) - point);
    }

    /// Sets where a wind of 1 and a gravity of 1 pull to.
    pub fn set_forces(&mut self, wind: [f64; 2], gravity: [f64; 2]) {
        self.forces = Forces { wind: wind.into(), gravity: gravity.into() };
    }

    /// Discards every particle.
    pub fn reset_particles(&mut self) {
        self.emitters.reset();
    }

    /// Starts an emitter's cycle again, so that its bursts replay.
    pub fn restart_emitter(&mut self, emitter: EmitterId) {
        self.emitters.restart(emitter);
    }

    /// Releases particles at the next step, even if the emitter is off.
    pub fn request_particles(&mut self, emitter: EmitterId, count: f64) {
        self.emitters.request(emitter, count);
    }

    /// Hands over an input's number, for sliders and sequences.
    pub fn publish_number(&mut self, input: InputName, number: f64) {
        self.input_numbers[input] = Some(number);
    }

    /// Hands over an input's value, for text templates.
    pub fn publish_text(&mut self, input: InputName, value: Value) {
        self.input_texts[input] = value;
    }

    /// Makes text templates forget every input.
    pub fn clear_published_texts(&mut self) {
        self.input_texts.fill(Value::Undefined);
    }

    /// Replaces the template of whatever text a slot shows, or brings the attachment's own back.
    pub fn set_text(&mut self, slot: SlotId, template: Option<&str>) {
        self.text_overrides.retain(|&(overridden, _)| overridden != slot);
        self.text_overrides.extend(template.map(|source| (slot, Template::parse(source, &self.model.input_names))));
    }

    /// The size of the templates that replace those of the other slots, with `overhead` for each.
    pub fn other_texts_bytes(&self, slot: SlotId, overhead: usize) -> usize {
        self.text_overrides.iter().filter(|entry| entry.0 != slot).map(|entry| entry.1.source().len() + overhead).sum()
    }

    /// A bone's pose, before constraints.
    pub fn bone_local(&self, bone: BoneId) -> LocalTransform {
        self.pose.bones[bone]
    }

    /// A bone's world transform, after constraints.
    pub fn bone_world(&self, bone: BoneId) -> Transform {
        self.bones[bone].world
    }

    /// Whether the selected skin lets a bone exist.
    pub fn is_bone_active(&self, bone: BoneId) -> bool {
        self.bones[bone].is_active
    }

    /// A slot's colour and its dark colour.
    pub fn slot_colors(&self, slot: SlotId) -> (Color, Option<Color>) {
        (self.pose.slots[slot].tint.color, self.pose.slots[slot].tint.dark())
    }

    /// The key that a slot is set to show, whether or not the skin has it.
    pub fn slot_key(&self, slot: SlotId) -> Option<&SharedStr> {
        match self.pose.slots[slot].shown {
            Shown::Nothing => None,
            Shown::Key(key) => Some(self.model.key_name(key)),
            Shown::Unlisted => self.pose.unlisted_keys.iter().find(|entry| entry.0 == slot).map(|entry| &entry.1),
        }
    }

    /// What a slot shows.
    #[inline]
    pub fn slot_attachment(&self, slot: SlotId) -> Option<AttachmentId> {
        self.wardrobe.shown(&self.pose, slot)
    }

    /// The slots, back to front.
    pub fn draw_order(&self) -> &[SlotId] {
        &self.pose.draw_order
    }
}
