//! What a state machine has beyond the reference's two-way blends and plain layers.

use std::ops::Range;

use super::{AnimationId, BoneId, ChannelId, Content, Id, InputId, Keys, Model, NumberTarget, Target};
use crate::geometry::Plane;

/// How a layer is laid, if it uses anything that needs a [`Blender`](crate::Blender).
#[derive(Debug)]
pub struct Compositing {
    /// How strongly. It is limited to between 0 and 1.
    pub weight: Amount,
    /// Whether it adds its difference from the setup pose.
    pub is_additive: bool,
    /// What it may change, if not everything.
    pub mask: Option<BoneMask>,
    /// The most animations that one of its states plays at once.
    pub widest_state: usize,
    /// Whether any of its transitions interrupts smoothly.
    pub can_freeze: bool,
}

impl Compositing {
    /// Of a frozen pose and the state that fades in over it.
    pub fn most_samples(&self) -> usize {
        /// Besides those of two states. Each interruption in a row adds a state's.
        const SPARE_FROZEN_SAMPLES: usize = 32;
        SPARE_FROZEN_SAMPLES + 3 * self.widest_state
    }
}

/// A number that is fixed, or follows an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// This number.
    Fixed(f64),
    /// The value of a number, or 0 or 1 for a bool.
    Input(InputId),
}

/// Animations at points of a plane, of which two numbers choose a mix.
#[derive(Debug)]
pub struct PlaneBlend {
    /// For x and y. Without one, 0.
    pub inputs: [Option<InputId>; 2],
    /// By point. An entry without one keeps its place and lays nothing.
    pub animations: Vec<Option<AnimationId>>,
    /// The points.
    pub plane: Plane,
}

/// One animation of a direct blend.
#[derive(Debug)]
pub struct DirectEntry {
    /// What it plays.
    pub animation: AnimationId,
    /// Its weight is their product, limited to between 0 and 1.
    pub factors: [Amount; 2],
}

/// What a transition does if its layer is in the middle of a fade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// It fades from the state that was coming in, as in the reference.
    Jump,
    /// It fades from the pose on screen.
    Smooth,
    /// It is not taken.
    Wait,
}

/// Some bones with all their descendants, and whatever belongs to them.
#[derive(Debug)]
pub struct BoneMask {
    /// The bones that were named.
    pub roots: Vec<BoneId>,
    /// Runs of the depth-first list of bones: ascending, and apart.
    runs: Vec<Range<usize>>,
}

impl BoneMask {
    /// The model's bone tree must have been derived.
    pub(crate) fn new(roots: Vec<BoneId>, model: &Model) -> Self {
        let run = |&root: &BoneId| model.depth_first_place(root)..model.bones[root].descendants.end;
        let mut runs: Vec<_> = roots.iter().map(run).collect();
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|later, earlier| later.start < earlier.end);
        Self { roots, runs }
    }

    #[inline]
    pub(crate) fn admits(&self, model: &Model, channel: ChannelId) -> bool {
        self.has_place(model.channel_places[channel] as usize)
    }

    pub(crate) fn has_bone(&self, model: &Model, bone: BoneId) -> bool {
        self.has_place(model.depth_first_place(bone))
    }

    #[inline]
    fn has_place(&self, place: usize) -> bool {
        self.runs.get(self.runs.partition_point(|run| run.end <= place)).is_some_and(|run| run.start <= place)
    }
}

impl Model {
    fn depth_first_place(&self, bone: BoneId) -> usize {
        self.bones[bone].descendants.start - 1
    }

    /// Finds the bone that each channel belongs to, if a mask will ask. What has none goes with the first bone.
    pub(crate) fn derive_channel_places(&mut self) {
        let mut layers = self.machines.iter().flat_map(|machine| &machine.layers);
        if !layers.any(|layer| layer.compositing.as_ref().is_some_and(|compositing| compositing.mask.is_some())) {
            return;
        }
        let mut deformed = vec![None; self.deform_count];
        let mut counted = vec![None; self.setup.sequence_counters.len()];
        for attachment in &self.attachments {
            attachment.outline.deforms.iter().flatten().for_each(|&deform| deformed[deform] = Some(attachment.bone));
            if let Content::Sequence(sequence) = &attachment.content {
                counted[sequence.keyed_counter] = Some(attachment.bone);
            }
        }
        let of_slot = |slot| Some(self.slots[slot].bone);
        let of_constraint = |constraint| self.constraints[constraint].bones.first().copied();
        let of_target = |target| match target {
            Target::Bone(bone, _) => Some(bone),
            Target::Color(slot, _) => of_slot(slot),
            Target::Live(constraint, _) => of_constraint(constraint),
        };
        let of_keys = |keys: &Keys| match *keys {
            Keys::Bone { bone, .. } | Keys::Inherit(bone, _) => Some(bone),
            Keys::Color(slot, _) | Keys::Dark(slot, _) | Keys::Attachment(slot, _) => of_slot(slot),
            Keys::Number(NumberTarget::Live(id, _) | NumberTarget::LiveSwitch(id, _), _) => of_constraint(id),
            Keys::Number(NumberTarget::EmitterRate(emitter), _) | Keys::Emitting(emitter, _) => {
                of_slot(self.emitter_slots[emitter])
            }
            Keys::Number(NumberTarget::SequenceCounter(counter), _) => counted[counter],
            Keys::Deform(deform, _) => deformed[deform],
            Keys::Morph(ref morph) => Some(self.attachments[morph.audience.owner].bone),
            Keys::FlipBook(ref book) => Some(self.attachments[book.audience.owner].bone),
            Keys::DrawOrder(_) | Keys::Folder(_) => None,
        };

        let mut places = vec![0; self.channel_count];
        for animation in self.animations.iter() {
            let components = animation.components.iter().map(|each| (each.channel, of_target(each.target)));
            for (channel, bone) in
                components.chain(animation.timelines.iter().map(|each| (each.channel, of_keys(&each.keys))))
            {
                places[channel.to_index()] = bone.map_or(0, |bone| self.depth_first_place(bone) as u32);
            }
        }
        self.channel_places = places;
    }
}
