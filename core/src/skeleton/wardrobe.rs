//! What the selected skin makes of each key, bone and constraint.

use super::{Bones, Pose, Shown};
use crate::model::{AttachmentId, AttachmentKind, ConstraintId, Content, Id, Model, Particles, SkinId, SlotId};

#[derive(Debug, Default)]
pub(crate) struct Wardrobe {
    pub skin: Option<SkinId>,
    /// By key.
    attachments: Vec<Option<AttachmentId>>,
    /// By slot: the bounding box that the pointer hits there, even while the slot shows something else.
    pub hit_boxes: Vec<Option<AttachmentId>>,
    /// In the order in which they are solved.
    pub active_constraints: Vec<ConstraintId>,
}

impl Wardrobe {
    /// Selects a skin, and marks the bones that are active under it.
    pub(crate) fn new(model: &Model, skin: Option<SkinId>, bones: &mut Bones) -> Self {
        let selected = skin.map(|skin| &model.skins[skin]);
        let entries = || model.skins.first().into_iter().chain(selected).flat_map(|skin| &skin.entries);

        let mut attachments = vec![None; model.keys.len()];
        entries().for_each(|&(key, attachment)| attachments[key] = Some(attachment));

        let mut hit_boxes = vec![None; model.slots.len()];
        let mut ranks = vec![u64::MAX; model.slots.len()];
        for &(key, _) in entries() {
            let (slot, rank) = (model.keys[key].slot, key_rank(&model.keys[key].name));
            let is_box = attachments[key].is_some_and(|id| model.attachments[id].kind == AttachmentKind::BoundingBox);
            if is_box && rank < ranks[slot] {
                (hit_boxes[slot], ranks[slot]) = (attachments[key], rank);
            }
        }

        let is_listed = flags(model.bones.len(), selected.map_or(&[], |skin| &skin.bones));
        let skins_list_bones = model.bones.iter().any(|bone| bone.needs_skin);
        for (id, bone) in model.bones.entries() {
            let has_support = bone.parent.map_or(!(bone.is_orphan && skins_list_bones), |id| bones[id].is_active);
            bones[id].is_active = has_support && (!bone.needs_skin || is_listed[id]);
        }

        let is_listed = flags(model.constraints.len(), selected.map_or(&[], |skin| &skin.constraints));
        let is_active = |&id: &ConstraintId| {
            let constraint = &model.constraints[id];
            let mut needed_bones = constraint.bones.iter().chain(&constraint.source);
            (!constraint.needs_skin || is_listed[id]) && needed_bones.all(|&bone| bones[bone].is_active)
        };
        let active_constraints = model.solve_order.iter().copied().filter(is_active).collect();
        Self { skin, attachments, hit_boxes, active_constraints }
    }

    /// What a slot shows in this pose.
    #[inline]
    pub(crate) fn shown(&self, pose: &Pose, slot: SlotId) -> Option<AttachmentId> {
        match pose.slots[slot].shown {
            Shown::Key(key) => self.attachments[key],
            Shown::Nothing | Shown::Unlisted => None,
        }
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

fn flags<I: Id>(count: usize, set: &[I]) -> Vec<bool> {
    let mut flags = vec![false; count];
    set.iter().for_each(|id| flags[id.to_index()] = true);
    flags
}

/// The reference keeps attachments in a JavaScript object, which lists keys that are array indices first.
fn key_rank(key: &str) -> u64 {
    let is_plain = !key.starts_with('+') && (key == "0" || !key.starts_with('0'));
    u64::from(key.parse().ok().filter(|_| is_plain).unwrap_or(u32::MAX))
}
