//! Bones, slots and skins.

use hashbrown::HashMap;

use super::{Builder, attachments, ids, label};
use crate::Finding;
use crate::format::spine::export::{self, AttachmentIndex};
use crate::math::Tint;
use crate::model::{Bone, BoneId, Id, Inherit, KeyId, Rescaled, Skin, Slot, SlotId};
use crate::skeleton::{Shown, SlotPose};

impl Builder<'_> {
    pub(super) fn add_bones(&mut self) {
        let bones = &self.export.bones;
        self.model.bones.reserve(bones.len());
        for (index, bone) in bones.iter().enumerate() {
            let (parent, length, needs_skin) = (bone.parent.map(BoneId::from_index), bone.length, bone.needs_skin);
            let item = Bone { parent, length, needs_skin, is_orphan: false, descendants: 0..0 };
            self.model.bones.push(label(bone.name), item);
            self.model.setup.inherit.push(self.inherit(index, bone.inherit));
        }
        self.model.setup.bones = bones.iter().map(|bone| bone.setup).collect();
    }

    pub(super) fn inherit(&self, bone: usize, mode: export::Inherit) -> Inherit {
        Inherit::Rescaled(match mode {
            // A root takes the skeleton's scale and nothing else, whatever its mode.
            _ if self.export.bones[bone].parent.is_none() => Rescaled::OnlyTranslation,
            export::Inherit::Normal => return Inherit::Normal,
            export::Inherit::OnlyTranslation => Rescaled::OnlyTranslation,
            export::Inherit::NoRotationOrReflection => Rescaled::NoRotationOrReflection,
            export::Inherit::NoScale => Rescaled::NoScale,
            export::Inherit::NoScaleOrReflection => Rescaled::NoScaleOrReflection,
        })
    }

    pub(super) fn add_slots(&mut self) -> Result<(), Finding> {
        let slots = &self.export.slots;
        self.model.slots.reserve(slots.len());
        for slot in slots {
            // A description of the slot spells it out.
            self.spend::<u8>(self.export.bones[slot.bone].name.len())?;
            let item = Slot { bone: Id::from_index(slot.bone), blend: slot.blend, keys: HashMap::new(), emitter: None };
            let id = self.model.slots.push(label(slot.name), item);
            self.model.setup.slots.push(SlotPose { tint: Tint::new(slot.color, slot.dark), shown: Shown::Nothing });
            self.model.setup.draw_order.push(id);
        }
        Ok(())
    }

    pub(super) fn add_skins(&mut self) -> Result<(), Finding> {
        let mut count = 0;
        for skin in &self.export.skins {
            self.first_attachments.push(count);
            count += skin.attachments.len();
        }
        self.model.skins.reserve(self.export.skins.len());
        self.model.attachments.reserve(count);
        self.model.keys.reserve(self.export.slots.len());
        let mut shared = attachments::Shared::new(self.export);
        self.audiences = attachments::audiences(self.export);

        for (skin_index, skin) in self.export.skins.iter().enumerate() {
            let mut entries = Vec::with_capacity(skin.attachments.len());
            for (place, entry) in skin.attachments.iter().enumerate() {
                let index = AttachmentIndex { skin: skin_index, attachment: place };
                let key = self.model.intern_key(Id::from_index(entry.slot), entry.key);
                let attachment = self.attachment(index, key, &mut shared)?;
                entries.push((key, self.attachment_id(index)));
                self.model.attachments.push(attachment);
            }
            let item = Skin { entries, bones: ids(&skin.bones), constraints: ids(&skin.constraints) };
            self.model.skins.push(label(skin.name), item);
        }
        self.model.default_skin = self.model.skins.by_id("default");
        Ok(())
    }

    pub(super) fn show_setup_attachments(&mut self) {
        for (index, slot) in self.export.slots.iter().enumerate() {
            let shown = self.key(index, slot.attachment).map_or(Shown::Nothing, Shown::Key);
            self.model.setup.slots[SlotId::from_index(index)].shown = shown;
        }
    }

    /// A key that no skin has is as good as none.
    pub(super) fn key(&self, slot: usize, name: Option<&str>) -> Option<KeyId> {
        self.model.slots[SlotId::from_index(slot)].keys.get(name?).copied()
    }
}
