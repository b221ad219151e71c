//! Runs of regions and meshes. Most slots show one, and most neighbours share a batch, so the buffer's books are kept
//! once for a whole run.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, u16x8};

use super::DrawBuffer;
use super::buffer::{ItemRecord, Material};
use super::size::Size;
use super::surface::{Ink, SurfaceWriter, lanes_of, placed, transformed};
use crate::math::Tint;
use crate::model::{Content, Id, Quad, SlotId, Surface, TextureId};
use crate::{Skeleton, Transform};

/// What a slot shows, if that is textured triangles.
#[derive(Clone, Copy)]
pub(super) enum Image<'a> {
    Quad(&'a Quad),
    Surface(&'a Surface, &'a Tint),
}

impl<'a> Image<'a> {
    #[inline(always)]
    pub(super) fn of(content: &'a Content, skeleton: &Skeleton) -> Option<Self> {
        match content {
            Content::Quad(quad) => Some(Self::Quad(quad)),
            Content::Image { surface, tint } => Some(Self::Surface(surface, tint)),
            Content::Sequence(sequence) => Some(Self::Surface(skeleton.frame_of(sequence)?, &sequence.tint)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn texture_and_size(self) -> (Option<TextureId>, Size) {
        match self {
            Self::Quad(quad) => (quad.texture, Size::of_quads(1)),
            Self::Surface(surface, _) => (surface.texture, Size::of(surface)),
        }
    }
}

impl DrawBuffer {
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
        let (simd, joined) = (tint.simd, self.size_to_join(material, first_size));
        let taken = joined.unwrap_or(Size::ZERO);
        let Self { vertices, indices, items, scratch, batch_limits, .. } = self;
        let (vertex_room, index_room) = (vertices.room(first_size.vertices), indices.room(first_size.indices));
        let room = Size { vertices: vertex_room.len(), indices: index_room.len() } - Size::OVERHANG;
        let most = (*batch_limits - taken).min(room).max(first_size);

        let (slot_poses, drawn) = (&*skeleton.pose.slots, skeleton.wardrobe.drawn());
        let (attachments, bones) = (&skeleton.model.attachments[..], skeleton.bones.states());
        let (item_room, mut writer) = (items.room(slots.len()), SurfaceWriter { skeleton, placement, scratch });
        let (mut rest, mut count, mut used) = (slots, 0, Size::ZERO);
        while let [slot, ref later @ ..] = *rest {
            let slot_pose = &slot_poses[slot.to_index()];
            let Some(id) = drawn.of(slot_pose.shown) else {
                rest = later;
                continue;
            };
            let attachment = &attachments[id.to_index()];
            let Some(image) = Image::of(&attachment.content, skeleton) else { break };
            let (texture, size) = image.texture_and_size();
            if texture != material.texture || attachment.blend != material.blend || !(used + size).fits_in(most) {
                break;
            }
            rest = later;
            let (Image::Quad(Quad { tint: own_tint, .. }) | Image::Surface(_, own_tint)) = image;
            let tint = lanes_of(simd, &slot_pose.tint) * tint * lanes_of(simd, own_tint);
            if tint[3] > 0.0 {
                item_room[count] = ItemRecord::new(slot, id, bytemuck::cast(*tint), size);
                let (vertices, indices) = (&mut vertex_room[used.vertices..], &mut index_room[used.indices..]);
                let (world, base) = (&bones[attachment.bone.to_index()].world, (taken.vertices + used.vertices) as u16);
                match image {
                    Image::Quad(quad) => {
                        (u16x8::simd_from(simd, [0, 1, 2, 0, 2, 3, 0, 0]) + base).store_slice(&mut indices[..8]);
                        let corners = (f64x4::load_array_ref(simd, &quad.xs), f64x4::load_array_ref(simd, &quad.ys));
                        let positions = match placement {
                            None => transformed(world, corners),
                            Some(_) => transformed(&placed(world, placement), corners),
                        };
                        Ink::new(tint).write(positions, &quad.uvs, &mut vertices.as_chunks_mut().0[0]);
                    }
                    Image::Surface(surface, _) => {
                        writer.write(simd, surface, world, Ink::new(tint), base, (vertices, indices))
                    }
                }
                (count, used) = (count + 1, used + size);
            }
        }

        if count > 0 {
            self.items.keep(count);
            self.keep(used);
            self.add_to_batch(material, joined.is_some(), used, count);
        }
        slots.len() - rest.len()
    }
}
