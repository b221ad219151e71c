//! Writing a skeleton's slots into a [`DrawBuffer`].

use super::DrawBuffer;
use super::buffer::{ItemRecord, Material, TextRecord};
use super::size::Size;
use super::surface::{Ink, Quad, placed};
use crate::model::{
    AttachmentId, BlendMode, Clip, Content, Handover, Particles, Sequence, SlotId, Stroke, Surface, Text, TextureId,
};
use crate::{Color, Rect, Skeleton, Transform};

/// Where a player is drawn, and in what tint. It has no effect on the pose, physics or the pointer.
///
/// ```
/// # use ossein_core::{Color, Placement, Transform};
/// let mirrored = Transform::from_translation(300.0, 0.0) * Transform::from_scale(-1.0, 1.0);
/// let ghost = Placement::new(mirrored).tint(Color::new(1.0, 1.0, 1.0, 0.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placement {
    transform: Transform,
    tint: Color,
}

impl Placement {
    /// In skeleton space, with no tint.
    pub const IDENTITY: Self = Self::new(Transform::IDENTITY);

    /// Through a transform from skeleton space, with no tint.
    pub const fn new(transform: Transform) -> Self {
        Self { transform, tint: Color::WHITE }
    }

    /// Moved, with no tint.
    pub const fn at(x: f64, y: f64) -> Self {
        Self::new(Transform::from_translation(x, y))
    }

    /// Multiplies every colour by this one.
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Skeleton {
    /// Appends what the pose shows to `buffer`.
    pub fn draw_into(&self, buffer: &mut DrawBuffer, placement: Placement) {
        let transform = Some(&placement.transform).filter(|transform| **transform != Transform::IDENTITY);
        let mut painter = Painter { skeleton: self, transform, tint: placement.tint, mask: OpenMask::default() };
        for &slot in self.draw_order() {
            painter.paint_slot(buffer, slot);
            if painter.mask.id.is_some() {
                painter.leave_masked_slot(buffer, slot);
            }
        }
        if buffer.cuts_to_masks {
            buffer.reserve_for_cuts();
        }
    }

    /// The smallest upright rectangle around all that is drawn, strokes aside, and the origin and tip of every bone.
    pub fn extent(&self) -> Option<Rect> {
        let mut buffer = DrawBuffer::new();
        self.draw_into(&mut buffer, Placement::IDENTITY);
        let vertices = buffer.items().flat_map(|item| item.vertices).map(|vertex| vertex.position.map(f64::from));
        let bone_ends =
            self.model.bones.entries().flat_map(|(id, bone)| {
                [0.0, bone.length].map(|along| self.bone_world(id).transform_point([along, 0.0]))
            });
        Rect::around(vertices.chain(bone_ends))
    }
}

struct Painter<'a> {
    skeleton: &'a Skeleton,
    /// `None` for the identity.
    transform: Option<&'a Transform>,
    tint: Color,
    mask: OpenMask,
}

/// The mask over the slots that are being painted. The default is none.
#[derive(Default)]
struct OpenMask {
    id: Option<u32>,
    /// What batches of triangles carry: the same, unless they are cut.
    stencil: Option<u32>,
    end: Option<SlotId>,
    /// How many items the buffer had before the present slot.
    item_count: usize,
}

/// A slot that is being painted.
#[derive(Clone, Copy)]
struct Brush<'a> {
    slot: SlotId,
    attachment: AttachmentId,
    blend: BlendMode,
    /// Of the slot's bone, without the placement.
    world: &'a Transform,
    color: Color,
    /// Without the tint.
    dark: Option<&'a Color>,
}

impl Painter<'_> {
    #[inline(always)]
    fn paint_slot(&mut self, buffer: &mut DrawBuffer, slot: SlotId) {
        let Skeleton { model, pose, bones, .. } = self.skeleton;
        let Some(attachment) = self.skeleton.slot_attachment(slot) else { return };
        let bone = &bones[model.slots[slot].bone];
        if !bone.is_active {
            return;
        }
        // Made anew in each arm, so that for a quad it can stay in registers.
        let brush = |color: Color| Brush {
            slot,
            attachment,
            blend: model.slots[slot].blend,
            world: &bone.world,
            color: pose.slots[slot].color * self.tint * color,
            dark: pose.slots[slot].dark.as_ref(),
        };
        let plain_brush = || Brush { dark: None, ..brush(Color::WHITE) };
        let (surface, color) = match &model.attachments[attachment].content {
            Content::Image { surface, color } => (surface, color),
            Content::Sequence(sequence) => match sequence.frame(self.frame_counter(sequence)) {
                Some(surface) => (surface, &sequence.color),
                None => return,
            },
            Content::Shape { surface, fill, stroke } => {
                return self.paint_shape(buffer, &plain_brush(), surface, fill, stroke);
            }
            Content::Text(text) => return self.paint_text(buffer, &plain_brush(), text),
            Content::Particles(particles) => return self.paint_particles(buffer, &plain_brush(), particles),
            Content::Clipping(clip) => return self.meet_mask(buffer, slot, attachment, clip),
            Content::BoundingBox | Content::Path { .. } | Content::Point(_) => return,
        };
        match Quad::of(surface) {
            Some(quad) => self.paint_quad(buffer, &brush(*color), quad, surface),
            None => self.paint_mesh(buffer, &brush(*color), surface),
        }
    }

    fn frame_counter(&self, sequence: &Sequence) -> f64 {
        let Skeleton { pose, input_numbers, clock_seconds, .. } = self.skeleton;
        let driven = pose.sequence_counters[sequence.keyed_counter].or_else(|| input_numbers[sequence.input?]);
        driven
            .or(sequence.resting_counter)
            .unwrap_or_else(|| sequence.fps * pose.animation_time.unwrap_or(*clock_seconds))
    }

    #[inline(always)]
    fn material(&self, blend: BlendMode, texture: Option<TextureId>) -> Material {
        Material { texture, blend, mask: self.mask.stencil, text: None }
    }

    #[inline(always)]
    fn item(&self, brush: &Brush<'_>, size: Size) -> ItemRecord {
        let Brush { slot, attachment, color, .. } = *brush;
        let dark = brush.dark.map(|dark| *dark * self.tint);
        ItemRecord { slot, attachment, color, dark, size, stroke_size: Size::ZERO, first_particle_color: None }
    }

    #[inline(always)]
    fn paint_quad(&self, buffer: &mut DrawBuffer, brush: &Brush<'_>, quad: Quad<'_>, surface: &Surface) {
        if brush.color.a > 0.0 {
            let item = self.item(brush, Size::of_quads(1));
            let ink = Ink::new(item.color, item.dark);
            let base = buffer.push_item(self.material(brush.blend, surface.texture), item);
            buffer.indices.extend(quad.indices.map(|index| index + base));
            buffer.vertices.extend(quad.vertices(&placed(brush.world, self.transform), ink));
        }
    }

    #[inline(never)]
    fn paint_mesh(&self, buffer: &mut DrawBuffer, brush: &Brush<'_>, surface: &Surface) {
        if brush.color.a > 0.0 {
            self.paint_surface(buffer, brush, surface, self.material(brush.blend, surface.texture), Size::ZERO);
        }
    }

    /// Leaves room in the batch for a stroke to follow, and returns the first vertex's index in the batch.
    #[inline(always)]
    fn paint_surface(
        &self,
        buffer: &mut DrawBuffer,
        brush: &Brush<'_>,
        surface: &Surface,
        material: Material,
        stroke_size: Size,
    ) -> u16 {
        let item = ItemRecord { stroke_size, ..self.item(brush, Size::of(surface) + stroke_size) };
        let ink = Ink::new(item.color, item.dark);
        let base = buffer.push_item(material, item);
        buffer.indices.extend(surface.indices.iter().map(|index| index + base));
        buffer.write_vertices(self.skeleton, surface, brush.world, self.transform, ink);
        base
    }

    #[inline(never)]
    fn paint_shape(
        &self,
        buffer: &mut DrawBuffer,
        brush: &Brush<'_>,
        surface: &Surface,
        fill: &Color,
        stroke: &Option<Stroke>,
    ) {
        let stroke = stroke.map(|stroke| Stroke { color: brush.color * stroke.color, ..stroke });
        let stroke = stroke.filter(|stroke| stroke.color.a > 0.0);
        let brush = Brush { color: brush.color * *fill, dark: None, ..*brush };
        if brush.color.a <= 0.0 && stroke.is_none() {
            return;
        }
        let material = self.material(brush.blend, surface.texture);
        let (Some(stroke), Some(&uv)) = (stroke, surface.uvs.first()) else {
            self.paint_surface(buffer, &brush, surface, material, Size::ZERO);
            return;
        };

        buffer.stroker.stroke(surface.points.iter().map(|&point| brush.world.point(point)), stroke.width);
        let stroke_size = Size { vertices: buffer.stroker.points.len(), indices: buffer.stroker.indices.len() };
        let first = usize::from(self.paint_surface(buffer, &brush, surface, material, stroke_size)) + surface.uvs.len();
        let DrawBuffer { stroker, vertices, indices, .. } = buffer;
        let (transform, ink) = (self.transform.copied().unwrap_or_default(), Ink::new(stroke.color, None));
        vertices.extend(stroker.points.iter().map(|&point| ink.vertex(transform.point(point), uv)));
        indices.extend(stroker.indices.iter().map(|index| (first + index) as u16));
    }

    #[inline(never)]
    fn paint_text(&self, buffer: &mut DrawBuffer, brush: &Brush<'_>, text: &Text) {
        if brush.color.a <= 0.0 {
            return;
        }
        let transform = placed(brush.world, self.transform) * text.placement;
        let DrawBuffer { texts, text_contents, .. } = buffer;
        let (start, record) = (text_contents.len(), texts.len() as u32);
        self.skeleton.write_text(brush.slot, text, text_contents);
        texts.push(TextRecord { content: start..text_contents.len(), style: text.style.clone(), transform });
        let material =
            Material { mask: self.mask.id, text: Some(record), ..self.material(brush.blend, text.surface.texture) };
        self.paint_surface(buffer, brush, &text.surface, material, Size::ZERO);
    }

    #[inline(never)]
    fn paint_particles(&self, buffer: &mut DrawBuffer, brush: &Brush<'_>, particles: &Particles) {
        let Skeleton { model, emitters, .. } = self.skeleton;
        let emitter = model.slots[brush.slot].emitter.and_then(|id| emitters.get(id, brush.attachment));
        let (Some(emitter), Some((texture, uvs))) = (emitter, particles.look) else { return };
        let settings = &particles.settings;
        // Room for a full emitter, so that a new peak in the count does not allocate.
        buffer.vertices.reserve(4 * settings.capacity());
        buffer.indices.reserve(6 * settings.capacity());
        buffer.particle_colors.reserve(settings.capacity());

        let first_color = buffer.particle_colors.len();
        for quad in
            emitter.quads(settings, brush.world.to_array(), emitters.clock.remainder_seconds(), brush.color.into())
        {
            let corners =
                self.transform.map_or(quad.corners, |by| quad.corners.map(|corner| by.transform_point(corner)));
            let ink = Ink::new(quad.color.into(), None);
            buffer.vertices.extend((0..4).map(|corner| ink.vertex(corners[corner].into(), uvs[corner])));
            buffer.particle_colors.push(quad.color.into());
        }
        let count = buffer.particle_colors.len() - first_color;
        if buffer.cuts_to_masks && self.mask.id.is_some() {
            buffer.cutter.expect_more(4 * settings.capacity().saturating_sub(count));
        }
        if count == 0 {
            return;
        }
        let item =
            ItemRecord { first_particle_color: Some(first_color as u32), ..self.item(brush, Size::of_quads(count)) };
        let base = buffer.push_item(self.material(particles.blend, texture), item);
        let first_index = buffer.indices.len();
        buffer.indices.resize(first_index + 6 * count, 0);
        for (quad, triangles) in buffer.indices[first_index..].as_chunks_mut().0.iter_mut().enumerate() {
            *triangles = [0, 1, 2, 0, 2, 3].map(|corner| base + 4 * quad as u16 + corner);
        }
    }

    /// A clipping attachment that is met while a mask stays open is ignored.
    #[inline(never)]
    fn meet_mask(&mut self, buffer: &mut DrawBuffer, slot: SlotId, attachment: AttachmentId, clip: &Clip) {
        if self.mask.end == Some(slot) {
            match clip.handover {
                Handover::Late => {}
                Handover::Early => self.mask = OpenMask::default(),
                Handover::Never => self.mask.end = None,
            }
        }
        let outline = self.skeleton.outline(attachment);
        if self.mask.id.is_some() || outline.vertices.points.len() < 3 {
            return;
        }
        let transform = self.transform.copied().unwrap_or_default();
        let polygon = outline.unrounded_points().map(|corner| transform.point(corner).as_vec2().to_array());
        // Weights and deforms can change which corners are concave. One transform for all of them cannot.
        let is_rigid = outline.vertices.weights.is_none() && outline.offsets.is_none();
        let id = buffer.masks.add(polygon, clip.keeps, if is_rigid { &clip.indices } else { &[] });
        let stencil = (!buffer.cuts_to_masks).then_some(id);
        // Only a late handover closes a mask after a slot that shows one, even if that is the mask's own.
        let end = clip.end.filter(|&end| end != slot || clip.handover == Handover::Late);
        self.mask = OpenMask { id: Some(id), stencil, end, item_count: buffer.items.len() };
        if buffer.cuts_to_masks {
            buffer.cutter.set_mask(buffer.masks.get(id));
        }
    }

    #[inline(never)]
    fn leave_masked_slot(&mut self, buffer: &mut DrawBuffer, slot: SlotId) {
        if buffer.cuts_to_masks && buffer.items.len() > self.mask.item_count {
            buffer.cut_last_item();
            self.mask.item_count = buffer.items.len();
        }
        if self.mask.end == Some(slot) {
            self.mask = OpenMask::default();
        }
    }
}
