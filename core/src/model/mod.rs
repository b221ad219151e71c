//! A loaded document: immutable, with every name turned into an index and laid out for the frame loop.

mod animation;
mod assemble;
mod attachment;
mod blending;
mod constraint;
mod derive;
mod ids;
mod listener;
pub mod machine;
mod padded;
mod rig;
mod rules;
mod table;
mod tabled;
mod texture;
mod work;

pub use animation::{Animation, EventDefinition};
pub(crate) use animation::{AudioKey, EventKey, Keys, NumberTarget, ResetKey, Run, Timeline};
pub use attachment::{Attachment, AttachmentKind, TextAlign, TextStyle};
pub(crate) use attachment::{
    Clip, Content, Handover, Influence, Keeps, Particles, Quad, Sequence, SequenceMode, Stroke, Surface, Text,
    Vertices, Weights, corners,
};
pub(crate) use constraint::*;
pub use ids::*;
pub(crate) use padded::Padded;
pub use rig::{BlendMode, Bone, Skin, Slot};
pub(crate) use rig::{Inherit, Key, Rescaled};
pub(crate) use rules::{Activation, Edition, Mixing, Rules, Solving};
pub(crate) use table::Precedence;
pub use table::{Label, Table};
pub(crate) use tabled::*;
pub use texture::{Filter, Font, Sampling, Texture, TextureId, TextureSource, Wrap};

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use ossein_audio::SoundBank;

use crate::skeleton::{Pose, Wardrobe};
use crate::{Artboard, Finding, Limits, SharedStr, Value};

/// Everything in a document.
#[derive(Debug, Default)]
pub struct Model {
    /// Its title.
    pub name: String,
    /// The atlas of its Spine export, relative to the document.
    pub atlas: Option<String>,
    /// The rectangle that it is framed in.
    pub artboard: Artboard,
    /// The bones, parents first.
    pub bones: Table<BoneId, Bone>,
    /// The slots, in setup draw order.
    pub slots: Table<SlotId, Slot>,
    /// The skins.
    pub skins: Table<SkinId, Skin>,
    /// The attachments of all the skins.
    pub attachments: Vec<Attachment>,
    /// The animations.
    pub animations: Table<AnimationId, Animation>,
    /// The definitions of events.
    pub events: Table<EventId, EventDefinition>,
    /// The state machines.
    pub machines: Table<MachineId, machine::Machine>,
    /// The source code of the scripts.
    pub scripts: Table<ScriptId, String>,
    /// The sounds.
    pub audio: SoundBank,
    /// The textures that its attachments use.
    pub textures: Vec<Texture>,
    /// The fonts that it brings.
    pub fonts: Vec<Font>,
    /// The faults that did not stop it from loading.
    pub warnings: Vec<Finding>,
    /// The limits that it was loaded under, and is played under.
    pub limits: Limits,
    /// A hash of its content and its rig's, which ties snapshots to it.
    pub fingerprint: u64,

    pub(crate) rules: Rules,
    pub(crate) setup: Pose,
    /// The skin that lies under whichever are selected.
    pub(crate) default_skin: Option<SkinId>,
    /// The bones in depth-first order, so that the descendants of each are one run.
    pub(crate) bones_depth_first: Vec<BoneId>,
    pub(crate) keys: Vec<Key>,
    pub(crate) constraints: Table<ConstraintId, Constraint>,
    pub(crate) solve_order: Vec<ConstraintId>,
    pub(crate) sliders: Vec<Slider>,
    /// A percentage that scales IK softness and the forces of physics.
    pub(crate) reference_scale: f64,
    /// The slots that can show particles, in setup order.
    pub(crate) emitter_slots: Vec<SlotId>,
    pub(crate) deform_count: usize,
    /// The offsets of all deform keys, end to end.
    pub(crate) deform_numbers: Vec<f32>,
    /// By bone: its axes in its parent's space, in the setup pose.
    pub(crate) setup_axes: Vec<[glam::DVec2; 2]>,
    /// What players share until they choose a skin.
    pub(crate) bare_wardrobe: OnceLock<Arc<Wardrobe>>,
    pub(crate) reaches: OnceLock<crate::draw::Reaches>,
    pub(crate) channel_count: usize,
    /// By channel, if a layer has a mask: the place of its bone in `bones_depth_first`.
    pub(crate) channel_places: Vec<u32>,
    /// The most steps that laying one animation and solving can take.
    pub(crate) posing_work: usize,
    pub(crate) input_names: InputNames,
}

/// The strings that texts, sliders and sequences can ask for an input by, and what they get until a machine runs.
#[derive(Debug, Default)]
pub(crate) struct InputNames {
    pub ids: HashMap<SharedStr, InputName>,
    pub default_texts: Vec<Value>,
    pub default_numbers: Vec<Option<f64>>,
}

impl InputNames {
    pub(crate) fn intern(&mut self, text: &str) -> InputName {
        self.find(text).unwrap_or_else(|| {
            let name = InputName::from_index(self.ids.len());
            self.ids.insert(text.into(), name);
            self.default_texts.push(Value::Undefined);
            self.default_numbers.push(None);
            name
        })
    }

    pub(crate) fn find(&self, text: &str) -> Option<InputName> {
        self.ids.get(text).copied()
    }
}

impl Model {
    /// The name of a key.
    pub fn key_name(&self, key: KeyId) -> &SharedStr {
        &self.keys[key].name
    }

    /// How many slots can show particles.
    pub fn emitter_count(&self) -> usize {
        self.emitter_slots.len()
    }

    /// Every bone below this one, parents first.
    #[inline]
    pub(crate) fn descendants(&self, bone: BoneId) -> &[BoneId] {
        &self.bones_depth_first[self.bones[bone].descendants.clone()]
    }

    /// Whether two bones are the same, or one is below the other.
    pub(crate) fn are_in_line(&self, one: BoneId, other: BoneId) -> bool {
        // A bone comes just before its descendants.
        let (one, other) = (&self.bones[one].descendants, &self.bones[other].descendants);
        one.start <= other.end && other.start <= one.end
    }

    /// Visits the bones below one, parents first, and goes on below only those for which `visit` says so.
    #[inline]
    pub(crate) fn walk_below(&self, root: BoneId, mut visit: impl FnMut(BoneId) -> bool) {
        let Range { start: mut position, end } = self.bones[root].descendants;
        while position < end {
            let bone = self.bones_depth_first[position];
            position = if visit(bone) { position + 1 } else { self.bones[bone].descendants.end };
        }
    }

    /// The slots that can show a text, each with the attachment's template as written.
    pub fn text_templates(&self) -> impl Iterator<Item = (SlotId, &str)> {
        self.attachments.iter().filter_map(|attachment| match &attachment.content {
            Content::Text(text) => Some((attachment.slot, text.template.source())),
            _ => None,
        })
    }
}
