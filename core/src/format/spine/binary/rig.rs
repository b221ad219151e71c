//! Bones, slots and events.

use super::{Read, Reader};
use crate::format::spine::enumerations::{BLEND_MODES, INHERIT_MODES};
use crate::format::spine::export::{Bone, Event, Payload, Slot};
use crate::{Color, LocalTransform};

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(super) fn bone_index(&mut self) -> Read<usize> {
        self.index("bone", self.export.bones.len())
    }

    pub(super) fn slot_index(&mut self) -> Read<usize> {
        self.index("slot", self.export.slots.len())
    }

    pub(super) fn read_bones(&mut self) -> Read<()> {
        let count = self.count()?;
        self.export.bones = self.room_for(count);
        for index in 0..count {
            let bone = self.bone(index)?;
            self.export.bones.push(bone);
        }
        Ok(())
    }

    fn bone(&mut self, index: usize) -> Read<Bone<'a>> {
        let name = self.name()?;
        let parent = if index == 0 { None } else { Some(self.index("earlier bone", index)?) };
        let [rotation, x, y, scale_x, scale_y, shear_x, shear_y] = self.floats()?;
        let (inherit, length) = if self.is_43() {
            (self.choice(&INHERIT_MODES)?, self.float()?)
        } else {
            let length = self.float()?;
            (self.choice(&INHERIT_MODES)?, length)
        };
        let needs_skin = self.bool()?;
        if self.has_nonessential {
            let (_color, _icon) = (self.color()?, self.string()?);
            let _icon_size_and_rotation = self.take(if self.is_43() { 8 } else { 0 })?;
            let _visible = self.bool()?;
        }
        let setup = LocalTransform { x, y, rotation, scale_x, scale_y, shear_x, shear_y };
        Ok(Bone { name, parent, length, setup, inherit, needs_skin })
    }

    pub(super) fn slot(&mut self) -> Read<Slot<'a>> {
        let slot = Slot {
            name: self.name()?,
            bone: self.bone_index()?,
            color: self.color()?,
            dark: self.dark_color()?,
            attachment: self.optional_shared_name()?,
            blend: self.choice(&BLEND_MODES)?,
        };
        if self.has_nonessential {
            let _visible = self.bool()?;
        }
        Ok(slot)
    }

    fn dark_color(&mut self) -> Read<Option<Color>> {
        let bytes = self.array()?;
        let [_, r, g, b] = bytes.map(|byte| f64::from(byte) / 255.0);
        Ok((bytes != [0xFF; 4]).then_some(Color::from_f64([r, g, b, 1.0])))
    }

    pub(super) fn event(&mut self) -> Read<Event<'a>> {
        let name = self.name()?;
        let (int, float, string) = (self.zigzag()?.into(), self.float()?, self.string()?.unwrap_or_default());
        let audio = self.string()?.filter(|path| !path.is_empty());
        let [volume, balance] = if audio.is_some() { self.floats()? } else { [0.0; 2] };
        Ok(Event { name, payload: Payload { int, float, string, volume, balance }, audio })
    }
}
