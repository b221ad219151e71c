//! Writing a skeleton's slots into a [`DrawBuffer`].

use std::sync::Arc;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use crate::simd::with_simd;

use super::DrawBuffer;
use super::buffer::{ItemRecord, Material, TextRecord};
use super::images::Scene;
use super::size::Size;
use super::surface::{Ink, SurfaceWriter, lanes_of, placed, transformed};
use crate::math::Tint;
use crate::model::{
    Attachment, AttachmentId, BlendMode, BoneId, Clip, Content, Handover, Particles, Quad, Sequence, SlotId, Stroke,
    Surface, Text, TextureId,
};
use crate::{Color, Skeleton, Transform};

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
    is_identity: bool,
    tint: Color,
}

impl Placement {
    /// In skeleton space, with no tint.
    pub const IDENTITY: Self = Self::new(Transform::IDENTITY);

    /// Through a transform from skeleton space, with no tint.
    pub const fn new(transform: Transform) -> Self {
        Self {
            transform,
            is_identity: matches!(transform.to_array(), [1.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
            tint: Color::WHITE,
        }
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
        let tint = Tint::new(placement.tint, Some(placement.tint));
        let placement = (!placement.is_identity).then_some(&placement.transform);
        buffer.cutter.work_left = self.model.limits.frame_work;
        with_simd!(self.simd_level, simd => {
            buffer.scratch.pose_matrices(simd, self, placement);
            let scene = Scene { skeleton: self, placement, tint: lanes_of(simd, &tint) };
            Painter { scene, mask: OpenMask::default() }.paint(buffer)
        });
        if buffer.unborn_particles > 0 {
            buffer.reserve_for_particles();
        }
        if buffer.is_cutting() {
            buffer.reserve_for_cuts();
        }
    }

    #[inline(always)]
    pub(super) fn frame_of<'a>(&self, sequence: &'a Sequence) -> Option<&'a Surface> {
        let by_time = || sequence.fps * self.pose.animation_time.unwrap_or(self.clock_seconds);
        sequence.frame(self.counter_of(sequence).unwrap_or_else(by_time))
    }

    /// A sequence's frame counter, unless it follows time.
    #[inline(always)]
    pub(crate) fn counter_of(&self, sequence: &Sequence) -> Option<f64> {
        let keyed = self.pose.sequence_counters[sequence.keyed_counter];
        keyed.or_else(|| self.input_numbers[sequence.input?]).or(sequence.resting_counter)
    }
}

struct Painter<'a, S: Simd> {
    scene: Scene<'a, S>,
    mask: OpenMask,
}

/// The mask over the slots that are being painted. The default is none.
#[derive(Default)]
struct OpenMask {
    attachment: Option<AttachmentId>,
    /// Many masks mostly have nothing under them, so one is posed and put in the buffer only when it is first needed.
    is_pending: bool,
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
    bone: BoneId,
    /// Of that bone, without the placement.
    world: &'a Transform,
    tint: Tint,
}

impl Brush<'_> {
    /// With no dark colour, which only images have.
    fn colored(&self, color: Color) -> Self {
        Self { tint: Tint::new(self.tint.color * color, None), ..*self }
    }

    #[inline(always)]
    fn item(&self, size: Size) -> ItemRecord {
        ItemRecord::new(self.slot, self.attachment, self.tint, size)
    }
}

impl<S: Simd> Painter<'_, S> {
    #[inline(always)]
    fn paint(&mut self, buffer: &mut DrawBuffer) {
        let Scene { skeleton, tint, .. } = self.scene;
        let mut slots = skeleton.draw_order();
        loop {
            if self.mask.attachment.is_none() {
                slots = buffer.paint_images(&self.scene, None, slots);
            }
            // What is no image is seen to on its own, and so is each slot under a mask.
            let Some(&slot) = slots.split_off_first() else { return };
            let slot_pose = &skeleton.pose.slots[slot];
            if let Some(attachment) = skeleton.wardrobe.drawn().of(slot_pose.shown) {
                let Attachment { bone, blend, ref content, .. } = skeleton.model.attachments[attachment];
                if self.mask.is_pending && may_draw(content, slot_pose.tint.color) {
                    self.pose_mask(buffer);
                }
                match content {
                    Content::Quad(_) | Content::Image { .. } | Content::Sequence(_) => {
                        buffer.paint_images(&self.scene, self.mask.stencil, &[slot]);
                    }
                    Content::Clipping(clip) => self.meet_mask(slot, attachment, clip),
                    Content::BoundingBox | Content::Path { .. } | Content::Point(_) => {}
                    _ if !crate::built_with::OPENBONE => {}
                    _ => {
                        let tint = bytemuck::cast(*(lanes_of(tint.simd, &slot_pose.tint) * tint));
                        let world = &skeleton.bones[bone].world;
                        self.paint_other(buffer, Brush { slot, attachment, blend, bone, world, tint }, content);
                    }
                }
            }
            if self.mask.attachment.is_some() {
                self.leave_masked_slot(buffer, slot);
            }
        }
    }

    #[inline(never)]
    fn paint_other(&mut self, buffer: &mut DrawBuffer, brush: Brush<'_>, content: &Content) {
        // What is not inlined into the loop over the slots has to switch SIMD on for itself.
        self.scene.tint.simd.vectorize(
            #[inline(always)]
            || match content {
                Content::Shape { surface, fill, stroke } => self.paint_shape(buffer, &brush, surface, fill, stroke),
                Content::Text(text) => self.paint_text(buffer, &brush.colored(Color::WHITE), text),
                Content::Particles(particles) => self.paint_particles(buffer, &brush.colored(Color::WHITE), particles),
                _ => {}
            },
        )
    }

    #[inline(always)]
    fn material(&self, blend: BlendMode, texture: Option<TextureId>) -> Material {
        Material { texture, blend, mask: self.mask.stencil, text: None }
    }

    /// Leaves room in the batch for a stroke to follow, and returns the first vertex's index in the batch.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn paint_surface(
        &self,
        buffer: &mut DrawBuffer,
        brush: &Brush<'_>,
        surface: &Surface,
        material: Material,
        stroke_size: Size,
    ) -> u16 {
        let (simd, size) = (self.scene.tint.simd, Size::of(surface) + stroke_size);
        let base = buffer.push_item(material, brush.item(size).resized(size, stroke_size));
        let DrawBuffer { vertices, indices, scratch, .. } = buffer;
        let room = (vertices.room(surface.uvs.len()), indices.room(surface.indices.len()));
        let mut writer = SurfaceWriter { skeleton: self.scene.skeleton, placement: self.scene.placement, scratch };
        writer.write(simd, surface, brush.bone, Ink::new(lanes_of(simd, &brush.tint)), base, room);
        buffer.keep(Size::of(surface));
        base
    }

    #[inline(always)]
    fn paint_shape(
        &self,
        buffer: &mut DrawBuffer,
        brush: &Brush<'_>,
        surface: &Surface,
        fill: &Color,
        stroke: &Option<Stroke>,
    ) {
        let stroke = stroke.map(|stroke| Stroke { color: brush.tint.color * stroke.color, ..stroke });
        let (stroke, brush) = (stroke.filter(|stroke| stroke.color.a > 0.0), brush.colored(*fill));
        if brush.tint.color.a <= 0.0 && stroke.is_none() {
            return;
        }
        let stroke = stroke.zip(surface.uvs.first());
        let stroke_size = stroke.map_or(Size::ZERO, |(stroke, _)| {
            buffer.stroker.stroke(surface.points.iter().map(|&point| brush.world.point(point)), stroke.width);
            Size { vertices: buffer.stroker.points.len(), indices: buffer.stroker.indices.len() }
        });
        let base =
            self.paint_surface(buffer, &brush, surface, self.material(brush.blend, surface.texture), stroke_size);
        if let Some((stroke, &uv)) = stroke {
            let DrawBuffer { stroker, vertices, indices, .. } = buffer;
            let (transform, ink) = (self.scene.placement.copied().unwrap_or_default(), Ink::plain(stroke.color));
            vertices.extend(stroker.points.iter().map(|&point| ink.vertex(transform.point(point), uv)));
            indices.extend(stroker.indices.iter().map(|index| (usize::from(base) + surface.uvs.len() + index) as u16));
        }
    }

    #[inline(always)]
    fn paint_text(&self, buffer: &mut DrawBuffer, brush: &Brush<'_>, text: &Text) {
        if brush.tint.color.a <= 0.0 {
            return;
        }
        let transform = placed(brush.world, self.scene.placement) * text.placement;
        let DrawBuffer { texts, text_styles, text_contents, .. } = buffer;
        let (start, record) = (text_contents.len(), texts.len() as u32);
        self.scene.skeleton.write_text(brush.slot, text, text_contents);
        match text_styles.get_mut(texts.len()) {
            Some(kept) if Arc::ptr_eq(kept, &text.style) => {}
            Some(kept) => *kept = text.style.clone(),
            None => text_styles.push(text.style.clone()),
        }
        texts.push(TextRecord { content: start..text_contents.len(), transform });
        let material =
            Material { mask: self.mask.id, text: Some(record), ..self.material(brush.blend, text.surface.texture) };
        self.paint_surface(buffer, brush, &text.surface, material, Size::ZERO);
    }

    #[inline(always)]
    fn paint_particles(&self, buffer: &mut DrawBuffer, brush: &Brush<'_>, particles: &Particles) {
        let Skeleton { model, emitters, .. } = self.scene.skeleton;
        let emitter = model.slots[brush.slot].emitter.and_then(|id| emitters.get(id, brush.attachment));
        let (Some(emitter), Some((texture, uvs))) = (emitter, particles.look) else { return };
        let settings = &particles.settings;
        let first_color = buffer.particle_colors.len();
        let (simd, lead_seconds) = (self.scene.tint.simd, emitters.clock.remainder_seconds());
        emitter.for_each_quad(
            settings,
            brush.world.to_array(),
            lead_seconds,
            brush.tint.color.to_f64(),
            #[inline(always)]
            |quad| {
                let [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = quad.corners;
                let (xs, ys) = (f64x4::simd_from(simd, [x0, x1, x2, x3]), f64x4::simd_from(simd, [y0, y1, y2, y3]));
                let positions = match self.scene.placement {
                    Some(placement) => transformed(placement, (xs, ys)),
                    None => xs.narrow(ys),
                };
                let tint = f64x4::simd_from(simd, quad.color).narrow(f64x4::splat(simd, 0.0));
                Ink::new(tint).write(positions, &uvs, &mut buffer.vertices.room(4).as_chunks_mut().0[0]);
                buffer.vertices.keep(4);
                buffer.particle_colors.push(bytemuck::cast(*tint.split().0));
            },
        );
        let count = buffer.particle_colors.len() - first_color;
        let unborn = settings.capacity().saturating_sub(count);
        buffer.unborn_particles += unborn;
        if buffer.is_cutting() && self.mask.id.is_some() {
            buffer.cutter.expect_more(4 * unborn);
        }
        if count == 0 {
            return;
        }
        let mut item = brush.item(Size::of_quads(count));
        item.first_particle_color = Some(first_color as u32);
        let base = buffer.push_item(self.material(particles.blend, texture), item);
        for (triangles, quad) in buffer.indices.room(6 * count).as_chunks_mut().0.iter_mut().zip(0..count as u16) {
            *triangles = Quad::INDICES.map(|corner| base + 4 * quad + corner);
        }
        buffer.indices.keep(6 * count);
    }

    /// A clipping attachment that is met while a mask stays open is ignored.
    #[inline(never)]
    fn meet_mask(&mut self, slot: SlotId, attachment: AttachmentId, clip: &Clip) {
        if self.mask.end == Some(slot) {
            match clip.handover {
                Handover::Late => {}
                Handover::Early => self.mask = OpenMask::default(),
                Handover::Never => self.mask.end = None,
            }
        }
        if self.mask.attachment.is_none() && self.scene.skeleton.model.attachments[attachment].outline.points.len() >= 3
        {
            // Only a late handover closes a mask after a slot that shows one, even if that is the mask's own.
            let end = clip.end.filter(|&end| end != slot || clip.handover == Handover::Late);
            self.mask = OpenMask { attachment: Some(attachment), is_pending: true, end, ..OpenMask::default() };
        }
    }

    #[inline(always)]
    fn pose_mask(&mut self, buffer: &mut DrawBuffer) {
        let Some(attachment) = self.mask.attachment else { return };
        let Content::Clipping(clip) = &self.scene.skeleton.model.attachments[attachment].content else { return };
        let (outline, transform) = (self.scene.skeleton.outline(attachment), self.scene.placement);
        let id = buffer.masks.add(self.scene.tint.simd, outline, transform, clip.keeps, &clip.indices);
        let stencil = (!buffer.is_cutting()).then_some(id);
        self.mask = OpenMask { is_pending: false, id: Some(id), stencil, item_count: buffer.items.len(), ..self.mask };
        if buffer.is_cutting() {
            buffer.cutter.set_mask(buffer.masks.get(id));
        }
    }

    #[inline(always)]
    fn leave_masked_slot(&mut self, buffer: &mut DrawBuffer, slot: SlotId) {
        if buffer.is_cutting() && !self.mask.is_pending && buffer.items.len() > self.mask.item_count {
            buffer.cut_last_item();
            self.mask.item_count = buffer.items.len();
        }
        if self.mask.end == Some(slot) {
            self.mask = OpenMask::default();
        }
    }
}

fn may_draw(content: &Content, slot_color: Color) -> bool {
    match content {
        Content::Clipping(_) | Content::BoundingBox | Content::Path { .. } | Content::Point(_) => false,
        Content::Particles(_) => true,
        _ => slot_color.a != 0.0,
    }
}
