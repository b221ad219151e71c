//! Writing a skeleton's slots into a [`DrawBuffer`]. Each vertex is written once, straight into its batch.

use glam::DVec2;

use super::buffer::{ItemRecord, MaskRecord, Material, TextRecord};
use super::{DrawBuffer, Vertex};
use crate::geometry::BoneMatrix;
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
        let transform = Some(placement.transform).filter(|transform| *transform != Transform::IDENTITY);
        let mut painter =
            Painter { skeleton: self, buffer, transform, tint: placement.tint, mask: None, mask_end: None };
        for &slot in self.draw_order() {
            painter.paint_slot(slot);
            if painter.mask_end == Some(slot) {
                (painter.mask, painter.mask_end) = (None, None);
            }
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
    buffer: &'a mut DrawBuffer,
    /// `None` for the identity.
    transform: Option<Transform>,
    tint: Color,
    mask: Option<u32>,
    mask_end: Option<SlotId>,
}

/// A slot that is being painted.
struct Brush<'a> {
    slot: SlotId,
    attachment: AttachmentId,
    blend: BlendMode,
    /// Of the slot's bone, without the placement.
    world: &'a Transform,
    color: Color,
    dark: Option<Color>,
    first_vertex: usize,
}

impl Brush<'_> {
    #[inline]
    fn item(&self, vertex_count: usize, first_index: usize, index_count: usize) -> ItemRecord {
        ItemRecord {
            slot: self.slot,
            attachment: self.attachment,
            color: self.color,
            dark: self.dark,
            vertices: self.first_vertex..self.first_vertex + vertex_count,
            indices: first_index..first_index + index_count,
            first_particle_color: None,
        }
    }
}

impl Painter<'_> {
    #[inline]
    fn paint_slot(&mut self, slot: SlotId) {
        let Skeleton { model, pose, bones, .. } = self.skeleton;
        let Some(attachment) = self.skeleton.slot_attachment(slot) else { return };
        let bone = &bones[model.slots[slot].bone];
        if !bone.is_active {
            return;
        }
        let mut brush = Brush {
            slot,
            attachment,
            blend: model.slots[slot].blend,
            world: &bone.world,
            color: pose.slots[slot].color * self.tint,
            dark: None,
            first_vertex: self.buffer.vertices.len(),
        };
        let (surface, color) = match &model.attachments[attachment].content {
            Content::Image { surface, color } => (surface, *color),
            Content::Sequence(sequence) => match sequence.frame(self.frame_counter(sequence)) {
                Some(surface) => (surface, sequence.color),
                None => return,
            },
            Content::Shape { surface, fill, stroke } => return self.paint_shape(brush, surface, *fill, *stroke),
            Content::Text(text) => return self.paint_text(&brush, text),
            Content::Particles(particles) => return self.paint_particles(brush, particles),
            Content::Clipping(clip) => return self.meet_mask(&brush, clip),
            Content::BoundingBox | Content::Path { .. } | Content::Point(_) => return,
        };
        brush.color = brush.color * color;
        brush.dark = pose.slots[slot].dark.map(|dark| dark * self.tint);
        if brush.color.a > 0.0 {
            self.write_vertices(&brush, surface);
            self.finish_item(&brush, surface, None, 0);
        }
    }

    fn frame_counter(&self, sequence: &Sequence) -> f64 {
        let Skeleton { pose, input_numbers, clock_seconds, .. } = self.skeleton;
        let driven = pose.sequence_counters[sequence.keyed_counter].or_else(|| input_numbers[sequence.input?]);
        driven
            .or(sequence.resting_counter)
            .unwrap_or_else(|| sequence.fps * pose.animation_time.unwrap_or(*clock_seconds))
    }

    #[inline]
    fn placed(&self, world: &Transform) -> Transform {
        self.transform.map_or(*world, |transform| transform * *world)
    }

    #[inline]
    fn material(&self, blend: BlendMode, texture: Option<TextureId>, text: Option<u32>) -> Material {
        Material { texture, blend, mask: self.mask, text }
    }

    #[inline]
    fn write_vertices(&mut self, brush: &Brush<'_>, surface: &Surface) {
        let Skeleton { model, pose, bones, .. } = self.skeleton;
        let color = brush.color.to_bytes();
        let dark = brush.dark.map_or([0; 4], |dark| Color { a: 0.0, ..dark }.to_bytes());
        let vertex = |(position, &uv)| Vertex { position, uv, color, dark };
        let offsets = pose.deform(model, surface.deforms);

        if let Some(skinning) = &surface.skinning {
            let mut matrices = std::mem::take(&mut self.buffer.matrices);
            matrices.clear();
            matrices.extend(skinning.bones.iter().map(|&bone| BoneMatrix::from(self.placed(&bones[bone].world))));
            let vertices = &mut self.buffer.vertices;
            match offsets {
                None => vertices.extend(skinning.positions(&matrices).zip(&surface.uvs).map(vertex)),
                Some(offsets) => {
                    vertices.extend(skinning.deformed_positions(&matrices, offsets).zip(&surface.uvs).map(vertex));
                }
            }
            self.buffer.matrices = matrices;
            return;
        }
        // One transform for each vertex is as cheap in 64 bits, and keeps far-off backgrounds exact.
        let world = self.placed(brush.world);
        let position = |point: DVec2| world.point(point).as_vec2().to_array();
        let (vertices, points) = (&mut self.buffer.vertices, surface.points.iter());
        match offsets {
            None => vertices.extend(points.map(|&point| position(point)).zip(&surface.uvs).map(vertex)),
            Some(offsets) => {
                let moved = points.zip(offsets).map(|(&point, &offset)| position(point + DVec2::from(offset)));
                vertices.extend(moved.zip(&surface.uvs).map(vertex));
            }
        }
    }

    /// Batches the item, leaving room for `extra_indices` more, and returns its first vertex's index in the batch.
    #[inline]
    fn finish_item(&mut self, brush: &Brush<'_>, surface: &Surface, text: Option<u32>, extra_indices: usize) -> u16 {
        let material = self.material(brush.blend, surface.texture, text);
        let buffer = &mut *self.buffer;
        let base = buffer.join_batch(material, brush.first_vertex, surface.indices.len() + extra_indices);
        buffer.items.push(brush.item(surface.uvs.len(), buffer.indices.len(), surface.indices.len()));
        buffer.indices.extend(surface.indices.iter().map(|index| index + base));
        base
    }

    #[inline(never)]
    fn paint_shape(&mut self, mut brush: Brush<'_>, surface: &Surface, fill: Color, stroke: Option<Stroke>) {
        let stroke = stroke.map(|stroke| Stroke { color: brush.color * stroke.color, ..stroke });
        let stroke = stroke.filter(|stroke| stroke.color.a > 0.0);
        brush.color = brush.color * fill;
        if brush.color.a <= 0.0 && stroke.is_none() {
            return;
        }
        self.write_vertices(&brush, surface);
        let (Some(stroke), Some(&uv)) = (stroke, surface.uvs.first()) else {
            self.finish_item(&brush, surface, None, 0);
            return;
        };

        let DrawBuffer { stroker, vertices, .. } = &mut *self.buffer;
        stroker.stroke(surface.points.iter().map(|&point| brush.world.point(point)), stroke.width);
        let (transform, color) = (self.transform.unwrap_or_default(), stroke.color.to_bytes());
        let positions = stroker.points.iter().map(|&point| transform.point(point).as_vec2().to_array());
        vertices.extend(positions.map(|position| Vertex { position, uv, color, dark: [0; 4] }));
        let index_count = stroker.indices.len();
        let base = self.finish_item(&brush, surface, None, index_count);
        let first = usize::from(base) + surface.points.len();
        self.buffer.indices.extend(self.buffer.stroker.indices.iter().map(|index| (first + index) as u16));
    }

    #[inline(never)]
    fn paint_text(&mut self, brush: &Brush<'_>, text: &Text) {
        if brush.color.a <= 0.0 {
            return;
        }
        let transform = self.placed(brush.world) * text.placement;
        let DrawBuffer { texts, text_contents, .. } = &mut *self.buffer;
        let (start, record) = (text_contents.len(), texts.len() as u32);
        self.skeleton.write_text(brush.slot, text, text_contents);
        texts.push(TextRecord { content: start..text_contents.len(), style: text.style.clone(), transform });
        self.write_vertices(brush, &text.surface);
        self.finish_item(brush, &text.surface, Some(record), 0);
    }

    #[inline(never)]
    fn paint_particles(&mut self, brush: Brush<'_>, particles: &Particles) {
        let Skeleton { model, emitters, .. } = self.skeleton;
        let emitter = model.slots[brush.slot].emitter.and_then(|id| emitters.get(id, brush.attachment));
        let (Some(emitter), Some((texture, uvs))) = (emitter, particles.look) else { return };
        let material = self.material(particles.blend, texture, None);
        let (buffer, settings) = (&mut *self.buffer, &particles.settings);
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
            let color = Color::from(quad.color).to_bytes();
            let vertex = |corner: usize| Vertex {
                position: corners[corner].map(|value| value as f32),
                uv: uvs[corner],
                color,
                dark: [0; 4],
            };
            buffer.vertices.extend_from_slice(&[0, 1, 2, 3].map(vertex));
            buffer.particle_colors.push(quad.color.into());
        }
        let count = buffer.particle_colors.len() - first_color;
        if count > 0 {
            let base = buffer.join_batch(material, brush.first_vertex, 6 * count);
            let item = brush.item(4 * count, buffer.indices.len(), 6 * count);
            buffer.items.push(ItemRecord { first_particle_color: Some(first_color as u32), ..item });
            buffer
                .indices
                .extend((0..count as u16).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|index| base + 4 * quad + index)));
        }
    }

    /// A clipping attachment that is met while a mask stays open is ignored.
    #[inline(never)]
    fn meet_mask(&mut self, brush: &Brush<'_>, clip: &Clip) {
        if self.mask_end == Some(brush.slot) && clip.handover != Handover::Late {
            self.mask_end = None;
            self.mask = self.mask.filter(|_| clip.handover == Handover::Never);
        }
        let outline = self.skeleton.outline(brush.attachment).unrounded_points();
        if self.mask.is_some() || outline.len() < 3 {
            return;
        }
        let transform = self.transform.unwrap_or_default();
        let DrawBuffer { masks, mask_corners, mask_indices, .. } = &mut *self.buffer;
        let (first_corner, first_index) = (mask_corners.len(), mask_indices.len());
        mask_corners.extend(outline.map(|corner| transform.point(corner).as_vec2().to_array()));
        mask_indices.extend_from_slice(&clip.indices);
        (self.mask, self.mask_end) = (Some(masks.len() as u32), clip.end);
        let (corners, indices) = (first_corner..mask_corners.len(), first_index..mask_indices.len());
        masks.push(MaskRecord { corners, indices, keeps: clip.keeps });
    }
}
