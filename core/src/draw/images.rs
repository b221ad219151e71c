//! Runs of regions and meshes. Most slots show one, and most neighbours share a batch, so the buffer's books are kept
//! once for a whole run.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, u16x8};

use super::buffer::{ItemRecord, Material};
use super::size::Size;
use super::surface::{Ink, Scratch, SurfaceWriter, lanes_of, placed, transformed};
use super::{DrawBuffer, Vertex};
use crate::math::Tint;
use crate::model::{Attachment, AttachmentId, Content, Id, Quad, SlotId, Surface, TextureId};
use crate::{Skeleton, Transform};

/// The texture and the size of what a slot shows, if that is textured triangles.
#[inline(always)]
pub(super) fn image_of(content: &Content, skeleton: &Skeleton) -> Option<(Option<TextureId>, Size)> {
    match content {
        Content::Quad(quad) => Some((quad.texture, Size::of_quads(1))),
        _ => surface_of(content, skeleton).map(|(surface, _)| (surface.texture, Size::of(surface))),
    }
}

#[inline(always)]
fn surface_of<'a>(content: &'a Content, skeleton: &Skeleton) -> Option<(&'a Surface, &'a Tint)> {
    match content {
        Content::Image { surface, tint } => Some((surface, tint)),
        Content::Sequence(sequence) => Some((skeleton.frame_of(sequence)?, &sequence.tint)),
        _ => None,
    }
}

/// The free part of a buffer, while images of one material are written to it.
struct Run<'a, S: Simd> {
    skeleton: &'a Skeleton,
    /// `None` for the identity.
    placement: Option<&'a Transform>,
    tint: f32x8<S>,
    material: Material,
    items: &'a mut [ItemRecord],
    vertices: &'a mut [Vertex],
    indices: &'a mut [u16],
    /// How many vertices the batch had before.
    first_vertex: usize,
    most: Size,
    used: Size,
    item_count: usize,
}

impl DrawBuffer {
    /// Paints one quad, whose own tint is in `tint` already. Where each has its own texture, runs would not pay.
    #[inline(always)]
    pub(super) fn paint_quad<S: Simd>(
        &mut self,
        (slot, attachment, quad): (SlotId, AttachmentId, &Quad),
        material: Material,
        (world, placement): (&Transform, Option<&Transform>),
        tint: f32x8<S>,
    ) {
        if tint[3] > 0.0 {
            let (simd, size) = (tint.simd, Size::of_quads(1));
            let base = self.push_item(material, ItemRecord::new(slot, attachment, bytemuck::cast(*tint), size));
            quad_indices(simd, base).store_slice(&mut self.indices.room(size.indices)[..8]);
            let block = &mut self.vertices.room(size.vertices).as_chunks_mut().0[0];
            Ink::new(tint).write(corners(simd, quad, world, placement), &quad.uvs, block);
            self.keep(size);
        }
    }

    /// Paints slots from the front of the list, while they show nothing or images that fit in one batch with the first,
    /// which has this material and size. Returns how many it has dealt with.
    #[inline(always)]
    pub(super) fn paint_images<S: Simd>(
        &mut self,
        skeleton: &Skeleton,
        slots: &[SlotId],
        (material, first_size): (Material, Size),
        (placement, tint): (Option<&Transform>, f32x8<S>),
    ) -> usize {
        // An oversized image is alone, so that nothing takes its room if it is transparent.
        let slots = if first_size.fits_in(self.batch_limits) { slots } else { &slots[..1] };
        let joined = self.size_to_join(material, first_size);
        let taken = joined.unwrap_or(Size::ZERO);
        let (vertices, indices) = (self.vertices.room(first_size.vertices), self.indices.room(first_size.indices));
        let room = Size { vertices: vertices.len(), indices: indices.len() } - Size::OVERHANG;
        let mut run = Run {
            skeleton,
            placement,
            tint,
            material,
            items: self.items.room(slots.len()),
            vertices,
            indices,
            first_vertex: taken.vertices,
            most: (self.batch_limits - taken).min(room).max(first_size),
            used: Size::ZERO,
            item_count: 0,
        };
        let rest = run.add_images(slots, &mut self.scratch);

        let Run { used, item_count, .. } = run;
        if item_count > 0 {
            self.items.keep(item_count);
            self.keep(used);
            self.add_to_batch(material, joined.is_some(), used, item_count);
        }
        slots.len() - rest.len()
    }
}

impl<S: Simd> Run<'_, S> {
    /// Returns the slots that are left.
    #[inline(always)]
    fn add_images<'s>(&mut self, mut slots: &'s [SlotId], scratch: &mut Scratch) -> &'s [SlotId] {
        let (simd, skeleton) = (self.tint.simd, self.skeleton);
        let mut writer = SurfaceWriter { skeleton, placement: self.placement, scratch };
        while let [slot, ref later @ ..] = *slots {
            let slot_pose = &skeleton.pose.slots[slot];
            let Some(id) = skeleton.wardrobe.drawn().of(slot_pose.shown) else {
                slots = later;
                continue;
            };
            let attachment = &skeleton.model.attachments[id];
            if let Content::Quad(quad) = &attachment.content {
                if !self.material.is_for(quad.texture, attachment.blend) {
                    break;
                }
                match self.add_quads(slots) {
                    rest if rest.len() < slots.len() => slots = rest,
                    _ => break,
                }
                continue;
            }
            let Some((surface, own_tint)) = surface_of(&attachment.content, skeleton) else { break };
            let size = Size::of(surface);
            if !self.material.is_for(surface.texture, attachment.blend) || !(self.used + size).fits_in(self.most) {
                break;
            }
            slots = later;
            let tint = lanes_of(simd, &slot_pose.tint) * self.tint * lanes_of(simd, own_tint);
            if tint[3] > 0.0 {
                self.items[self.item_count] = ItemRecord::new(slot, id, bytemuck::cast(*tint), size);
                let room = (&mut self.vertices[self.used.vertices..], &mut self.indices[self.used.indices..]);
                let base = (self.first_vertex + self.used.vertices) as u16;
                (self.item_count, self.used) = (self.item_count + 1, self.used + size);
                writer.write(simd, surface, &skeleton.bones[attachment.bone].world, Ink::new(tint), base, room);
            }
        }
        slots
    }

    /// Returns the slots that are left. A function of its own has the registers to itself.
    #[inline(never)]
    fn add_quads<'s>(&mut self, slots: &'s [SlotId]) -> &'s [SlotId] {
        self.tint.simd.vectorize(
            #[inline(always)]
            move || {
                let Self { skeleton, placement, tint, material, used, .. } = *self;
                let (simd, free) = (tint.simd, self.most - used);
                let (slot_poses, drawn) = (&*skeleton.pose.slots, skeleton.wardrobe.drawn());
                let (attachments, bones) = (&skeleton.model.attachments[..], skeleton.bones.states());
                let blocks = self.vertices[used.vertices..][..free.vertices].as_chunks_mut().0;
                let items = &mut self.items[self.item_count..];
                let (most, mut count, mut rest) = (blocks.len().min(items.len()).min(free.indices / 6), 0, slots);
                while let [slot, ref later @ ..] = *rest {
                    let slot_pose = &slot_poses[slot.to_index()];
                    if let Some(id) = drawn.of(slot_pose.shown) {
                        let Attachment { content: Content::Quad(quad), blend, bone, .. } = &attachments[id.to_index()]
                        else {
                            break;
                        };
                        if !material.is_for(quad.texture, *blend) || count >= most {
                            break;
                        }
                        let tint = lanes_of(simd, &slot_pose.tint) * tint * lanes_of(simd, &quad.tint);
                        if tint[3] > 0.0 {
                            items[count] = ItemRecord::new(slot, id, bytemuck::cast(*tint), Size::of_quads(1));
                            let positions = corners(simd, quad, &bones[bone.to_index()].world, placement);
                            Ink::new(tint).write(positions, &quad.uvs, &mut blocks[count]);
                            count += 1;
                        }
                    }
                    rest = later;
                }

                let size = Size::of_quads(count);
                let indices = &mut self.indices[used.indices..][..size.indices + 2];
                let mut next = quad_indices(simd, (self.first_vertex + used.vertices) as u16);
                for quad in 0..count {
                    next.store_slice(&mut indices[6 * quad..][..8]);
                    next += 4;
                }
                (self.item_count, self.used) = (self.item_count + count, used + size);
                rest
            },
        )
    }
}

#[inline(always)]
fn corners<S: Simd>(simd: S, quad: &Quad, world: &Transform, placement: Option<&Transform>) -> f32x8<S> {
    let corners = (f64x4::load_array_ref(simd, &quad.xs), f64x4::load_array_ref(simd, &quad.ys));
    match placement {
        None => transformed(world, corners),
        Some(_) => transformed(&placed(world, placement), corners),
    }
}

/// Six indices, and two lanes that the next item writes over.
#[inline(always)]
fn quad_indices<S: Simd>(simd: S, first_vertex: u16) -> u16x8<S> {
    u16x8::simd_from(simd, [0, 1, 2, 0, 2, 3, 0, 0]) + first_vertex
}
