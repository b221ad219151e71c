//! Runs of regions and meshes. Most slots show one, and most neighbours share a batch, so the buffer's books are kept
//! once for a whole run.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, u16x8};

use super::buffer::{Batches, ItemRecord, Material};
use super::size::Size;
use super::surface::{Ink, Scratch, SurfaceWriter, lanes_of, placed, transformed};
use super::{DrawBuffer, Vertex};
use crate::model::{Attachment, BlendMode, Content, Id, Quad, SlotId, TextureId};
use crate::{Skeleton, Transform};

/// What all the images of one call have in common.
pub(super) struct Scene<'a, S: Simd> {
    pub skeleton: &'a Skeleton,
    /// `None` for the identity.
    pub placement: Option<&'a Transform>,
    pub tint: f32x8<S>,
}

/// The free part of a buffer, as far as one batch can reach. The lists of geometry have their overhang too.
struct Room<'a> {
    items: &'a mut [ItemRecord],
    vertices: &'a mut [Vertex],
    indices: &'a mut [u16],
    /// What the indices of the next item are raised by.
    base: u16,
    batches: &'a mut Batches,
    /// The rest is of the items that are written but not yet in a batch.
    material: Material,
    joins: bool,
    left_before: Left,
}

/// How much room there is.
#[derive(Clone, Copy)]
struct Left {
    items: usize,
    size: Size,
}

/// What an image needs of a batch.
#[derive(Clone, Copy)]
struct Needs {
    texture: Option<TextureId>,
    blend: BlendMode,
    size: Size,
}

impl DrawBuffer {
    /// Paints slots from the front of the list, for as long as they show images or nothing. Returns those that are left.
    ///
    /// A function of its own has the registers to itself.
    #[inline(never)]
    pub(super) fn paint_images<'s, S: Simd>(
        &mut self,
        scene: &Scene<'_, S>,
        stencil: Option<u32>,
        mut slots: &'s [SlotId],
    ) -> &'s [SlotId] {
        scene.tint.simd.vectorize(
            #[inline(always)]
            move || {
                // The first image most likely goes in the open batch.
                let open = self.batches.last().map(|open| (open.material.texture, open.material.blend));
                let (texture, blend) = open.unwrap_or((None, BlendMode::Normal));
                let mut needs = Needs { texture, blend, size: Size::ZERO };
                loop {
                    let material = Material { texture: needs.texture, blend: needs.blend, mask: stencil, text: None };
                    let joined = self.size_to_join(material, needs.size);
                    let taken = joined.unwrap_or(Size::ZERO);
                    // An image that is over the limits by itself gets the room, and no more.
                    let most = (self.batch_limits - taken).max(needs.size).with_overhang();
                    let items = self.items.room(slots.len());
                    let vertices = at_most(self.vertices.room(needs.size.vertices), most.vertices);
                    let indices = at_most(self.indices.room(needs.size.indices), most.indices);
                    let before =
                        Left { items: items.len(), size: Size { vertices: vertices.len(), indices: indices.len() } };
                    let (base, batches, joins) = (taken.vertices as u16, &mut self.batches, joined.is_some());
                    let mut room =
                        Room { items, vertices, indices, base, batches, material, joins, left_before: before };
                    let next = scene.fill(&mut room, &mut slots, &mut self.scratch);
                    let after = room.end_batch();
                    self.items.keep(before.items - after.items);
                    self.keep(before.size - after.size);
                    let Some(next) = next else { return slots };
                    needs = next;
                }
            },
        )
    }
}

impl<S: Simd> Scene<'_, S> {
    /// Paints images from the front of `slots`. If it stops at one that cannot go in this room, it says what that needs.
    #[inline(always)]
    fn fill(&self, room: &mut Room<'_>, slots: &mut &[SlotId], scratch: &mut Scratch) -> Option<Needs> {
        let (simd, skeleton) = (self.tint.simd, self.skeleton);
        let (slot_poses, drawn) = (&*skeleton.pose.slots, skeleton.wardrobe.drawn());
        let (attachments, bones) = (&skeleton.model.attachments[..], skeleton.bones.states());
        while let [slot, ref later @ ..] = **slots {
            let slot_pose = &slot_poses[slot.to_index()];
            'slot: {
                let Some(id) = drawn.of(slot_pose.shown) else { break 'slot };
                let Attachment { ref content, blend, bone, .. } = attachments[id.to_index()];
                let tint = lanes_of(simd, &slot_pose.tint) * self.tint;
                let (surface, own_tint) = match content {
                    Content::Quad(quad) => {
                        let tint = tint * lanes_of(simd, &quad.tint);
                        if tint[3] > 0.0 {
                            let needs = Needs { texture: quad.texture, blend, size: Size::of_quads(1) };
                            if !room.admits(needs) {
                                return Some(needs);
                            }
                            let positions = corners(simd, quad, &bones[bone.to_index()].world, self.placement);
                            Ink::new(tint).write(positions, &quad.uvs, &mut room.vertices.as_chunks_mut().0[0]);
                            quad_indices(simd, room.base).store_slice(&mut room.indices[..8]);
                            room.items[0] = ItemRecord::new(slot, id, bytemuck::cast(*tint), needs.size);
                            room.pass(needs.size);
                        }
                        break 'slot;
                    }
                    Content::Image { surface, tint } => (surface, tint),
                    Content::Sequence(sequence) => match skeleton.frame_of(sequence) {
                        Some(surface) => (surface, &sequence.tint),
                        None => break 'slot,
                    },
                    _ => return None,
                };
                let tint = tint * lanes_of(simd, own_tint);
                if tint[3] > 0.0 {
                    let needs = Needs { texture: surface.texture, blend, size: Size::of(surface) };
                    if !room.admits(needs) {
                        return Some(needs);
                    }
                    room.items[0] = ItemRecord::new(slot, id, bytemuck::cast(*tint), needs.size);
                    let mut writer = SurfaceWriter { skeleton, placement: self.placement, scratch };
                    writer.write(simd, surface, bone, Ink::new(tint), room.base, (room.vertices, room.indices));
                    room.pass(needs.size);
                }
            }
            *slots = later;
        }
        None
    }
}

impl Room<'_> {
    #[inline(always)]
    fn left(&self) -> Left {
        Left { items: self.items.len(), size: Size { vertices: self.vertices.len(), indices: self.indices.len() } }
    }

    /// Whether an image fits. If it does but has another material, that starts a batch.
    #[inline(always)]
    fn admits(&mut self, Needs { texture, blend, size }: Needs) -> bool {
        let fits = !self.items.is_empty() && (size + Size::OVERHANG).fits_in(self.left().size);
        if fits && !(TextureId::are_same(texture, self.material.texture) && blend == self.material.blend) {
            self.left_before = self.end_batch();
            (self.material.texture, self.material.blend, self.joins, self.base) = (texture, blend, false, 0);
        }
        fits
    }

    /// Enters what has been written in the batches, and returns what is left.
    #[inline(always)]
    fn end_batch(&mut self) -> Left {
        let (before, left) = (self.left_before, self.left());
        if before.items > left.items {
            self.batches.add(self.material, self.joins, before.size - left.size, before.items - left.items);
        }
        left
    }

    /// Moves on past an item that has been written.
    #[inline(always)]
    fn pass(&mut self, size: Size) {
        self.items = &mut std::mem::take(&mut self.items)[1..];
        self.vertices = &mut std::mem::take(&mut self.vertices)[size.vertices..];
        self.indices = &mut std::mem::take(&mut self.indices)[size.indices..];
        self.base = self.base.wrapping_add(size.vertices as u16);
    }
}

#[inline(always)]
fn at_most<T>(items: &mut [T], count: usize) -> &mut [T] {
    let count = count.min(items.len());
    &mut items[..count]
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
