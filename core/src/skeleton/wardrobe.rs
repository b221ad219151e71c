//! What the selected skins make of each key, bone and constraint.

use std::sync::Arc;

use super::{Bones, Pose, Shown};
use crate::built_with::SPINE;
use crate::constraint::{Stage, schedule};
use crate::model::{
    Activation, AttachmentId, AttachmentKind, BoneId, ConstraintId, Content, Id, Model, Particles, SkinId, SlotId,
    Solving,
};

#[derive(Debug, Default)]
pub(crate) struct Wardrobe {
    /// Later ones win.
    pub skins: Vec<SkinId>,
    /// By key.
    attachments: Vec<Option<AttachmentId>>,
    /// The same, but for those of slots whose bones are inactive.
    drawn: Vec<Option<AttachmentId>>,
    /// The bones that the weighted ones among those hang on.
    pub skinning_bones: Vec<BoneId>,
    /// By slot: the bounding box that the pointer hits there, even while the slot shows something else.
    pub hit_boxes: Vec<Option<AttachmentId>>,
    /// In the order in which they are solved.
    pub active_constraints: Vec<ConstraintId>,
    /// Empty unless the document is solved by one.
    pub schedule: Vec<Stage>,
}

/// An attachment, or none, for each key.
#[derive(Clone, Copy)]
pub(crate) struct ByKey<'a>(&'a [Option<AttachmentId>]);

impl ByKey<'_> {
    #[inline(always)]
    pub(crate) fn of(self, shown: Shown) -> Option<AttachmentId> {
        if let Shown::Key(key) = shown { *self.0.get(key.to_index())? } else { None }
    }
}

impl Wardrobe {
    /// Selects skins, and marks the bones that are active under them.
    pub(crate) fn put_on(model: &Model, skins: &[SkinId], bones: &mut Bones) -> Arc<Self> {
        let listed = skins.iter().flat_map(|&skin| &model.skins[skin].bones);
        activate(model, flags(model.bones.len(), listed), bones);
        let new = || Arc::new(Self::new(model, skins, bones));
        if skins.is_empty() { model.bare_wardrobe.get_or_init(new).clone() } else { new() }
    }

    fn new(model: &Model, skins: &[SkinId], bones: &Bones) -> Self {
        let selected = || skins.iter().map(|&skin| &model.skins[skin]);
        let entries = || model.default_skin.iter().chain(skins).flat_map(|&skin| &model.skins[skin].entries);

        let mut attachments = vec![None; model.keys.len()];
        entries().for_each(|&(key, attachment)| attachments[key] = Some(attachment));

        let is_on_active_bone = |&id: &AttachmentId| bones[model.attachments[id].bone].is_active;
        let drawn = Vec::from_iter(attachments.iter().map(|attachment| attachment.filter(is_on_active_bone)));
        let skinning_bones = skinning_bones(model, &drawn);

        let mut hit_boxes = vec![None; model.slots.len()];
        let mut ranks = vec![u64::MAX; model.slots.len()];
        for &(key, _) in entries() {
            let (slot, rank) = (model.keys[key].slot, key_rank(&model.keys[key].name));
            let is_box = attachments[key].is_some_and(|id| model.attachments[id].kind == AttachmentKind::BoundingBox);
            if is_box && rank < ranks[slot] {
                (hit_boxes[slot], ranks[slot]) = (attachments[key], rank);
            }
        }

        let is_listed = flags(model.constraints.len(), selected().flat_map(|skin| &skin.constraints));
        let is_active = |&id: &ConstraintId| {
            let constraint = &model.constraints[id];
            (!constraint.needs_skin || is_listed[id]) && constraint.needs.iter().all(|&bone| bones[bone].is_active)
        };
        let active_constraints: Vec<_> = model.solve_order.iter().copied().filter(is_active).collect();
        let schedule = match model.rules.solving {
            Solving::Scheduled(edition) if SPINE => schedule(model, edition, skins, &active_constraints, bones),
            _ => Vec::new(),
        };
        Self { skins: skins.into(), attachments, drawn, skinning_bones, hit_boxes, active_constraints, schedule }
    }

    /// What a slot shows in this pose.
    #[inline]
    pub(crate) fn shown(&self, pose: &Pose, slot: SlotId) -> Option<AttachmentId> {
        ByKey(&self.attachments).of(pose.slots[slot].shown)
    }

    #[inline(always)]
    pub(crate) fn drawn(&self) -> ByKey<'_> {
        ByKey(&self.drawn)
    }

    /// What a slot shows, if that is an emitter.
    pub(crate) fn particles<'m>(
        &self,
        model: &'m Model,
        pose: &Pose,
        slot: SlotId,
    ) -> Option<(AttachmentId, &'m Particles)> {
        let id = self.shown(pose, slot)?;
        if let Content::Particles(particles) = &model.attachments[id].content { Some((id, particles)) } else { None }
    }
}

fn skinning_bones(model: &Model, drawn: &[Option<AttachmentId>]) -> Vec<BoneId> {
    let skinnings = drawn.iter().flatten().filter_map(|&id| model.attachments[id].content.skinning());
    let mut is_used = vec![false; model.bones.len()];
    skinnings.flat_map(|skinning| skinning.bones()).for_each(|bone| is_used[bone] = true);
    model.bones.ids().filter(|&bone| is_used[bone]).collect()
}

fn activate(model: &Model, mut is_listed: Vec<bool>, bones: &mut Bones) {
    let skins_list_bones = model.bones.iter().any(|bone| bone.needs_skin);
    if model.rules.activation == Activation::WithDescendants {
        for id in model.bones.ids().rev() {
            if let Some(parent) = model.bones[id].parent {
                is_listed[parent] |= is_listed[id];
            }
        }
    }
    for (id, bone) in model.bones.entries() {
        let has_support = match (model.rules.activation, bone.parent) {
            (Activation::WithDescendants, _) => true,
            (Activation::UnderActiveParent, Some(parent)) => bones[parent].is_active,
            (Activation::UnderActiveParent, None) => !(bone.is_orphan && skins_list_bones),
        };
        bones[id].is_active = has_support && (!bone.needs_skin || is_listed[id]);
    }
}

fn flags<'a, I: Id + 'a>(count: usize, set: impl IntoIterator<Item = &'a I>) -> Vec<bool> {
    let mut flags = vec![false; count];
    set.into_iter().for_each(|id| flags[id.to_index()] = true);
    flags
}

/// The reference keeps attachments in a JavaScript object, which lists keys that are array indices first.
fn key_rank(key: &str) -> u64 {
    let is_plain = !key.starts_with('+') && (key == "0" || !key.starts_with('0'));
    u64::from(key.parse().ok().filter(|_| is_plain).unwrap_or(u32::MAX))
}
