//! Skins and their attachments.

use glam::DVec2;

use super::primitives::{Flags, at};
use super::{Read, Reader};
use crate::Color;
use crate::format::spine::checks::{self, MAX_CLIPPING_VERTICES, MAX_VERTICES};
use crate::format::spine::enumerations::{ATTACHMENT_TYPES, AttachmentType, ConstraintType};
use crate::format::spine::export::{Attachment, AttachmentIndex, AttachmentKind, Image, Mesh, Skin, Vertices};
use crate::format::spine::links::Address;
use crate::model::{BoneId, Id, Influence};

const EDITOR_COLOR_BYTES: usize = 4;
const EDITOR_SIZE_BYTES: usize = 8;

impl<'a> Reader<'a> {
    pub(super) fn read_skins(&mut self) -> Read<()> {
        let default_slots = self.count()?;
        if default_slots > 0 {
            let attachments = self.attachments(default_slots)?;
            self.export.skins.push(Skin { name: "default", bones: Vec::new(), constraints: Vec::new(), attachments });
        }
        self.each(|reader| reader.skin().map(|skin| reader.export.skins.push(skin)))?;
        self.directory.resolve_links(&mut self.export.skins).or_else(|(offset, fault)| at(offset, Err(fault)))
    }

    fn skin(&mut self) -> Read<Skin<'a>> {
        let name = self.name()?;
        self.skip_nonessential(EDITOR_COLOR_BYTES)?;
        let (bones, constraints, slots) = (self.list(Self::bone_index)?, self.skin_constraints()?, self.count()?);
        Ok(Skin { name, bones, constraints, attachments: self.attachments(slots)? })
    }

    fn skin_constraints(&mut self) -> Read<Vec<usize>> {
        if self.is_43() {
            return self.list(|reader| reader.index("constraint", reader.export.constraints.len()));
        }
        let mut constraints = Vec::new();
        for of_type in ConstraintType::OF_42 {
            self.each(|reader| reader.constraint_index(of_type).map(|index| constraints.push(index)))?;
        }
        Ok(constraints)
    }

    /// Those of the next skin.
    fn attachments(&mut self, slots: usize) -> Read<Vec<Attachment<'a>>> {
        let mut attachments = self.room_for(slots);
        self.directory.reserve(attachments.capacity());
        for _ in 0..slots {
            let slot = self.slot_index()?;
            for _ in 0..self.count()? {
                let index = AttachmentIndex { skin: self.export.skins.len(), attachment: attachments.len() };
                attachments.push(self.attachment(index, slot)?);
            }
        }
        Ok(attachments)
    }

    fn attachment(&mut self, index: AttachmentIndex, slot: usize) -> Read<Attachment<'a>> {
        let (start, key, flags) = (self.offset(), self.shared_name()?, self.flags()?);
        at(start, self.directory.add(index, slot, key))?;
        let name = if flags.has(3) { self.shared_name()? } else { key };
        let kind = match flags.choice(0, 3, &ATTACHMENT_TYPES)? {
            AttachmentType::Region => AttachmentKind::Region {
                image: self.image(flags, name)?,
                rotation: self.float_if(flags.has(7), 0.0)?,
                position: self.point()?,
                scale: self.point()?,
                size: self.point()?,
            },
            AttachmentType::Mesh => AttachmentKind::Mesh { image: self.image(flags, name)?, mesh: self.mesh(flags)? },
            AttachmentType::LinkedMesh => {
                let (image, source) = (self.image(flags, name)?, self.link_source(slot)?);
                self.directory.link(index, image, source, flags.has(7), start)
            }
            AttachmentType::BoundingBox => self.with_editor_color(|reader| {
                Ok(AttachmentKind::BoundingBox(reader.counted_vertices(flags.has(4), MAX_VERTICES)?.1))
            })?,
            AttachmentType::Path => self.with_editor_color(|reader| reader.path_attachment(flags))?,
            AttachmentType::Point => self.with_editor_color(|reader| {
                Ok(AttachmentKind::Point { rotation: reader.float()?, position: reader.point()? })
            })?,
            AttachmentType::Clipping => self.with_editor_color(|reader| reader.clipping(flags))?,
        };
        Ok(Attachment { slot, key, name, kind })
    }

    /// Attachments without an image end in the colour that the editor draws them in.
    fn with_editor_color<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let attachment = read(self)?;
        self.skip_nonessential(EDITOR_COLOR_BYTES)?;
        Ok(attachment)
    }

    fn image(&mut self, flags: Flags, name: &'a str) -> Read<Image<'a>> {
        Ok(Image {
            path: if flags.has(4) { self.shared_name()? } else { name },
            color: if flags.has(5) { self.color()? } else { Color::WHITE },
            sequence: match flags.has(6) {
                true => Some(at(self.offset(), checks::sequence(self.several(Self::unsigned)?))?),
                false => None,
            },
        })
    }

    fn mesh(&mut self, flags: Flags) -> Read<Mesh> {
        let (start, hull) = (self.offset(), self.unsigned()?);
        let (count, vertices) = self.counted_vertices(flags.has(7), MAX_VERTICES)?;
        let uvs = self.points(count)?;
        // Every triangulation of these vertices has the same number of triangles, so it is not stored.
        let corners = 3 * (2 * count).saturating_sub(hull + 2);
        let triangles =
            self.repeat(corners, |reader| at(reader.offset(), checks::corner(reader.unsigned()?, count)))?;
        if self.is_43() {
            // The slots whose linked meshes follow this one, which the links say again.
            self.each(Self::slot_index)?;
        }
        if self.has_nonessential {
            // The editor's edges.
            self.each(Self::varint)?;
        }
        self.skip_nonessential(EDITOR_SIZE_BYTES)?;
        at(start, checks::mesh(vertices, uvs, triangles, hull))
    }

    fn link_source(&mut self, own_slot: usize) -> Read<Address<'a>> {
        let slot = if self.is_43() { self.slot_index()? } else { own_slot };
        let source = Address { slot, skin: self.unsigned()?, key: self.shared_name()? };
        self.skip_nonessential(EDITOR_SIZE_BYTES)?;
        Ok(source)
    }

    fn path_attachment(&mut self, flags: Flags) -> Read<AttachmentKind<'a>> {
        let (start, (count, vertices)) = (self.offset(), self.counted_vertices(flags.has(6), MAX_VERTICES)?);
        let lengths = self.repeat(at(start, checks::knot_count(count))?, Self::float)?;
        Ok(AttachmentKind::Path { vertices, closed: flags.has(4), constant_speed: flags.has(5), lengths })
    }

    fn clipping(&mut self, flags: Flags) -> Read<AttachmentKind<'a>> {
        let end = Some(self.slot_index()?);
        let (_, vertices) = self.counted_vertices(flags.has(4), MAX_CLIPPING_VERTICES)?;
        let [convex, inverse] = [5, 6].map(|bit| self.is_43() && flags.has(bit));
        Ok(AttachmentKind::Clipping { vertices, end, convex, inverse })
    }

    fn counted_vertices(&mut self, is_weighted: bool, most: usize) -> Read<(usize, Vertices)> {
        let count = at(self.offset(), checks::vertex_count(self.value_count()?, most))?;
        if !is_weighted {
            return Ok((count, Vertices::Rigid(self.points(count)?)));
        }
        let expected_influences = if self.is_43() { self.unsigned()?.saturating_sub(count) } else { count };
        let mut influences = self.room_for(expected_influences);
        let influence_counts = self.repeat(count, |reader| {
            // Each is four values, as it is in JSON.
            let (start, influence_count) = (reader.offset(), reader.value_count()?);
            reader.values.spend_at(start, influence_count.saturating_mul(3))?;
            for _ in 0..influence_count {
                let bone = BoneId::from_index(reader.bone_index()?);
                let [x, y, weight] = reader.floats()?;
                influences.push(Influence { bone, point: DVec2::new(x, y), weight });
            }
            Ok(influence_count as u32)
        })?;
        influences.shrink_to_fit();
        Ok((count, Vertices::Weighted(influence_counts, influences)))
    }
}
