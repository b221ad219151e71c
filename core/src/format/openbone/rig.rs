//! Bones, slots and skins.

use hashbrown::HashMap;

use super::{Loader, add};
use crate::built_with::{SPINE, TOOLS, WARNINGS};
use crate::format::node::Node;
use crate::math::Tint;
use crate::model::{AttachmentId, BlendMode, Bone, Id, Inherit, KeyId, Skin, Slot};
use crate::skeleton::{Shown, SlotPose};
use crate::{BoneProperty, Color, LocalTransform};

pub(super) const INHERIT_MODES: &[(&str, Inherit)] = &[
    ("normal", Inherit::Normal),
    ("onlyTranslation", Inherit::OnlyTranslation),
    ("noRotation", Inherit::NoRotation),
    ("noScale", Inherit::NoScale),
];

pub(super) fn bone_properties() -> [(&'static str, BoneProperty); 7] {
    BoneProperty::ALL.map(|property| (property.name(), property))
}

pub(super) fn read_blend(node: Node<'_>) -> BlendMode {
    let modes = [BlendMode::Normal, BlendMode::Additive, BlendMode::Multiply, BlendMode::Screen];
    node.choice_or_first("blend", &modes.map(|mode| (mode.name(), mode)))
}

impl<'a> Loader<'a> {
    pub(super) fn read_bones(&mut self, skeleton: Node<'a>) {
        let model = &mut self.model;
        for node in skeleton.objects("bones") {
            let parent = node.reference("parent", "bone (listed before this one)", &model.bones);
            let is_orphan = parent.is_none() && node.word("parent").is_some();
            let length = node.number_or("length", 0.0);
            add(&mut model.bones, node, Bone { parent, length, needs_skin: false, is_orphan, descendants: 0..0 });

            let [x, y, rotation, shear_x, shear_y] = node.numbers(["x", "y", "rotation", "shearX", "shearY"]);
            let [scale_x, scale_y] = ["scaleX", "scaleY"].map(|key| node.number_or(key, 1.0));
            model.setup.bones.push(LocalTransform { x, y, rotation, scale_x, scale_y, shear_x, shear_y });
            let inherit = node.choice_or_first("inherit", INHERIT_MODES);
            model.setup.inherit.push(if parent.is_some() { inherit } else { Inherit::Normal });
        }
    }

    pub(super) fn read_slots(&mut self, skeleton: Node<'a>) {
        for node in skeleton.objects("slots") {
            if let Some(slot) = self.model.slots.by_id(super::id_of(node)).filter(|_| SPINE && self.has_rig) {
                self.restate_slot(slot, node);
                continue;
            }
            let Some(bone) = node.required_reference("bone", "bone", &self.model.bones) else { continue };
            // A description of the slot spells it out.
            if TOOLS && !node.is_granted(self.expansion.spend(self.model.bones.name(bone).len())) {
                return;
            }
            let slot = Slot { bone, blend: read_blend(node), keys: HashMap::new(), emitter: None };
            let slot = add(&mut self.model.slots, node, slot);
            let shown =
                node.text("attachment").map_or(Shown::Nothing, |key| Shown::Key(self.model.intern_key(slot, key)));
            let color = node.color("color").unwrap_or(Color::WHITE);
            self.model.setup.slots.push(SlotPose { tint: Tint::new(color, node.color("dark")), shown });
            self.model.setup.draw_order.push(slot);
        }
    }

    pub(super) fn read_skins(&mut self, skeleton: Node<'a>) {
        for node in skeleton.objects("skins") {
            let skin = Skin {
                entries: node
                    .section("attachments")
                    .members()
                    .flat_map(|(id, slot)| self.read_entries(id, slot))
                    .collect(),
                bones: node.references("bones", "bone", &self.model.bones),
                constraints: node.references("constraints", "constraint", &self.model.constraints),
            };
            skin.bones.iter().for_each(|&bone| self.model.bones[bone].needs_skin = true);
            skin.constraints.iter().for_each(|&constraint| self.model.constraints[constraint].needs_skin = true);
            match self.model.skins.by_id(super::id_of(node)).filter(|_| SPINE && self.has_rig) {
                Some(id) => self.model.skins[id].absorb(skin),
                None => _ = add(&mut self.model.skins, node, skin),
            }
        }
        let skins = &self.model.skins;
        self.model.default_skin = if self.has_rig { skins.by_id("default") } else { skins.ids().next() };
        if WARNINGS {
            self.check_setup_keys(skeleton);
        }
    }

    fn read_entries(&mut self, slot_id: &str, node: Node<'a>) -> Vec<(KeyId, AttachmentId)> {
        let Some(slot) = self.model.slots.by_id(slot_id) else {
            node.report_unknown("slot", slot_id, self.model.slots.labels().iter().map(|label| &*label.id));
            return Vec::new();
        };
        let entries = node.as_object().into_iter().flat_map(Node::members).filter_map(|(key, attachment)| {
            let attachment = self.read_attachment(slot, key, attachment.as_object()?)?;
            self.model.attachments.push(attachment);
            Some((self.model.intern_key(slot, key), AttachmentId::from_index(self.model.attachments.len() - 1)))
        });
        entries.collect()
    }

    fn check_setup_keys(&self, skeleton: Node<'a>) {
        let mut is_in_a_skin = vec![false; self.model.keys.len()];
        self.model.skins.iter().flat_map(|skin| &skin.entries).for_each(|&(key, _)| is_in_a_skin[key] = true);
        for node in skeleton.objects("slots") {
            let slot = self.model.slots.by_id(super::id_of(node));
            let key = slot.and_then(|slot| self.model.slots[slot].keys.get(node.word("attachment")?));
            if key.is_some_and(|&key| !is_in_a_skin[key]) {
                node.at("attachment").warn_unknown("attachment, in any skin, under the key");
            }
        }
    }
}
