//! Runs of quads. Most slots show one, and most neighbours share a batch, so the buffer's books are kept once a run.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, u16x16};

use super::DrawBuffer;
use super::buffer::{ItemRecord, Material};
use super::size::Size;
use super::surface::{Ink, lanes_of, placed, transformed};
use crate::model::{Content, Id, Quad, SlotId};
use crate::{Skeleton, Transform};

/// Room is made for a whole run before its length is known, so it has to have an end.
const MAX_RUN: usize = 256;

impl DrawBuffer {
    /// Paints slots from the front of the list, while they show nothing or quads that fit in one batch of `material`.
    /// Returns how many it has dealt with, which includes the first.
    #[inline(always)]
    pub(super) fn paint_quads<S: Simd>(
        &mut self,
        skeleton: &Skeleton,
        slots: &[SlotId],
        material: Material,
        (placement, tint): (Option<&Transform>, f32x8<S>),
    ) -> usize {
        let (simd, joined) = (tint.simd, self.size_to_join(material, Size::of_quads(1)));
        let most = self.batch_limits.quads_beyond(joined.unwrap_or(Size::ZERO)).clamp(1, MAX_RUN);
        let slots = &slots[..slots.len().min(most)];
        let (slot_poses, drawn) = (&*skeleton.pose.slots, skeleton.wardrobe.drawn());
        let (attachments, bones) = (&skeleton.model.attachments[..], skeleton.bones.states());

        let mut room = self.items.room::<1>(slots.len()).iter_mut().zip(self.vertices.room(4 * slots.len()));
        let (mut passed, mut count) = (0, 0);
        for &slot in slots {
            let slot_pose = &slot_poses[slot.to_index()];
            if let Some(id) = drawn.of(slot_pose.shown) {
                let attachment = &attachments[id.to_index()];
                let Content::Quad(quad) = &attachment.content else { break };
                if quad.texture != material.texture || attachment.blend != material.blend {
                    break;
                }
                let tint = lanes_of(simd, &slot_pose.tint) * tint * lanes_of(simd, &quad.tint);
                if tint[3] > 0.0
                    && let Some(([item], vertices)) = room.next()
                {
                    *item = ItemRecord::new(slot, id, bytemuck::cast(*tint), Size::of_quads(1));
                    let corners = (f64x4::load_array_ref(simd, &quad.xs), f64x4::load_array_ref(simd, &quad.ys));
                    let world = &bones[attachment.bone.to_index()].world;
                    let positions = match placement {
                        None => transformed(world, corners),
                        Some(_) => transformed(&placed(world, placement), corners),
                    };
                    Ink::new(tint).write(positions, &quad.uvs, vertices);
                    count += 1;
                }
            }
            passed += 1;
        }

        if count > 0 {
            self.items.keep(count);
            self.vertices.keep(4 * count);
            let base = self.add_to_batch(material, joined.is_some(), Size::of_quads(count), count);
            self.write_quad_indices(simd, base, count);
        }
        passed
    }

    #[inline(always)]
    pub(super) fn write_quad_indices<S: Simd>(&mut self, simd: S, base: u16, count: usize) {
        /// Those of eight quads fill three vectors.
        const EIGHT_QUADS: [u16; 48] = {
            let mut indices = [0; 48];
            let mut place = 0;
            while place < indices.len() {
                indices[place] = 4 * (place / 6) as u16 + Quad::INDICES[place % 6];
                place += 1;
            }
            indices
        };
        let mut base = u16x16::splat(simd, base);
        for block in self.indices.append::<48>(6 * count) {
            for (place, indices) in block.as_chunks_mut().0.iter_mut().zip(EIGHT_QUADS.as_chunks().0) {
                (u16x16::load_array_ref(simd, indices) + base).store_array(place);
            }
            base += 32;
        }
    }
}
