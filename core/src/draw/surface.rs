//! The vertices of a posed surface. Each is written once, straight into its batch, in a block of four.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f64x4, u8x16, u16x16, u32x8, u64x2};
use glam::DVec2;

use super::Vertex;
use super::reused::Reused;
use crate::geometry::{BoneMatrix, Skinning};
use crate::math::Tint;
use crate::model::{BoneId, Id, Surface};
use crate::skeleton::Offsets;
use crate::{Color, Skeleton, Transform};

/// The colour and the dark colour that an item's vertices share, as their bytes.
#[derive(Clone, Copy)]
pub(super) struct Ink(u64);

impl Ink {
    /// Limits and rounds as [`Color::to_bytes`] does.
    #[inline(always)]
    pub(super) fn new<S: Simd>(tint: f32x8<S>) -> Self {
        let simd = tint.simd;
        let scaled = tint * f32x8::simd_from(simd, [255.0, 255.0, 255.0, 255.0, 255.0, 255.0, 255.0, 0.0]);
        let limited = scaled.simd_gt(0.0).select(scaled, f32x8::splat(simd, 0.0)).min(255.0);
        let (color, dark) = ((limited + 8_388_608.0).bitcast::<u32x8<S>>() & 255).split();
        let words = color.relaxed_narrow(dark);
        let bytes: u8x16<S> = words.relaxed_narrow(words);
        Self(bytes.bitcast::<u64x2<S>>()[0])
    }

    #[inline(always)]
    pub(super) fn plain(color: Color) -> Self {
        Self(bytemuck::cast([color.to_bytes(), [0; 4]]))
    }

    #[inline(always)]
    pub(super) fn vertex(self, position: DVec2, uv: [f32; 2]) -> Vertex {
        let [color, dark] = bytemuck::cast(self.0);
        Vertex { position: position.as_vec2().to_array(), uv, color, dark }
    }

    /// `positions` has four xs and then four ys.
    #[inline(always)]
    pub(super) fn write<S: Simd>(self, positions: f32x8<S>, uvs: &[[f32; 2]; 4], vertices: &mut [Vertex; 4]) {
        let (xs, ys) = positions.split();
        let ([first, second], uvs) = (bytemuck::cast_mut::<_, [[f32; 12]; 2]>(vertices), uvs.as_flattened());
        self.write_two(xs.zip_low(ys), &uvs[..4], first);
        self.write_two(xs.zip_high(ys), &uvs[4..], second);
    }

    /// A vertex is three words of 64 bits: its position, its uv and its ink.
    #[inline(always)]
    fn write_two<S: Simd>(self, positions: f32x4<S>, uvs: &[f32], vertices: &mut [f32; 12]) {
        let simd = positions.simd;
        let (positions, uvs): (u64x2<S>, u64x2<S>) = (positions.bitcast(), f32x4::from_slice(simd, uvs).bitcast());
        let ink = u64x2::splat(simd, self.0);
        positions.zip_low(uvs).bitcast::<f32x4<S>>().store_slice(&mut vertices[..4]);
        ink.zip_high(positions).bitcast::<f32x4<S>>().store_slice(&mut vertices[4..8]);
        uvs.zip_high(ink).bitcast::<f32x4<S>>().store_slice(&mut vertices[8..]);
    }
}

#[inline(always)]
pub(super) fn lanes_of<S: Simd>(simd: S, tint: &Tint) -> f32x8<S> {
    f32x8::load_array_ref(simd, tint.channels())
}

/// Four points through a transform: their xs, then their ys. It works in 64 bits, to keep far-off backgrounds exact.
#[inline(always)]
pub(super) fn transformed<S: Simd>(by: &Transform, (xs, ys): (f64x4<S>, f64x4<S>)) -> f32x8<S> {
    (xs * by.x_axis.x + ys * by.y_axis.x + by.origin.x).narrow(xs * by.x_axis.y + ys * by.y_axis.y + by.origin.y)
}

#[inline(always)]
pub(super) fn xs_and_ys<S: Simd>(simd: S, [a, b, c, d]: &[DVec2; 4]) -> (f64x4<S>, f64x4<S>) {
    f64x4::simd_from(simd, [a.x, a.y, b.x, b.y]).deinterleave(f64x4::simd_from(simd, [c.x, c.y, d.x, d.y]))
}

/// A bone's transform followed by the placement's, where `None` stands for the identity.
#[inline(always)]
pub(super) fn placed(world: &Transform, placement: Option<&Transform>) -> Transform {
    if let Some(placement) = placement { *placement * *world } else { *world }
}

/// Memory for one player at a time.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// By bone. Only those that the player's meshes hang on are up to date.
    matrices: Vec<BoneMatrix>,
    deform_offsets: Reused<[f32; 2], 3>,
}

impl Scratch {
    /// Meshes share most of their bones, so these are worked out once for all of them.
    #[inline(always)]
    pub(super) fn pose_matrices<S: Simd>(&mut self, simd: S, skeleton: &Skeleton, placement: Option<&Transform>) {
        let (bones, wanted) = (skeleton.bones.states(), &skeleton.wardrobe.skinning_bones);
        if wanted.is_empty() {
            return;
        }
        if self.matrices.len() < bones.len() {
            self.matrices.resize(bones.len(), BoneMatrix::default());
        }
        let matrices = &mut self.matrices[..bones.len()];
        for bone in wanted {
            matrices[bone.to_index()] = BoneMatrix::new(simd, &placed(&bones[bone.to_index()].world, placement));
        }
    }
}

pub(super) struct SurfaceWriter<'a> {
    pub skeleton: &'a Skeleton,
    /// `None` for the identity.
    pub placement: Option<&'a Transform>,
    pub scratch: &'a mut Scratch,
}

impl SurfaceWriter<'_> {
    /// Writes to the start of the lists, which must have room for the overhang. `bone` is the slot's.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn write<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        bone: BoneId,
        ink: Ink,
        base: u16,
        (vertices, indices): (&mut [Vertex], &mut [u16]),
    ) {
        let mut places = indices.as_chunks_mut().0.iter_mut();
        for block in surface.indices.blocks() {
            let Some(place) = places.next() else { break };
            (u16x16::load_array_ref(simd, block) + base).store_array(place);
        }
        let Skeleton { model, pose, bones, .. } = self.skeleton;
        let (vertices, uvs) = (vertices.as_chunks_mut().0, surface.uvs.blocks());
        if let Some(offsets) = pose.deforms.offsets(model, surface.deforms) {
            let mut writer = SurfaceWriter { scratch: self.scratch, ..*self };
            return writer.write_deformed(simd, surface, bone, ink, offsets, vertices);
        }
        if let Some(skinning) = &surface.skinning {
            return write_skinned(simd, (skinning, &self.scratch.matrices, None), ink, uvs, vertices);
        }
        let world = placed(&bones[bone].world, self.placement);
        for ((block, uvs), points) in vertices.iter_mut().zip(uvs).zip(surface.points.blocks()) {
            ink.write(transformed(&world, xs_and_ys(simd, points)), uvs, block);
        }
    }

    #[inline(never)]
    fn write_deformed<S: Simd>(
        &mut self,
        simd: S,
        surface: &Surface,
        bone: BoneId,
        ink: Ink,
        offsets: Offsets<'_>,
        vertices: &mut [[Vertex; 4]],
    ) {
        simd.vectorize(
            #[inline(always)]
            move || {
                let (Scratch { matrices, deform_offsets }, uvs) = (&mut *self.scratch, surface.uvs.blocks());
                if let Some(skinning) = &surface.skinning {
                    let offsets = add_up(simd, offsets, skinning.deform_pair_count, deform_offsets);
                    return write_skinned(simd, (skinning, matrices, Some(offsets)), ink, uvs, vertices);
                }
                let (world, points) =
                    (placed(&self.skeleton.bones[bone].world, self.placement), surface.points.blocks());
                let offsets = add_up(simd, offsets, surface.points.len(), deform_offsets).as_chunks::<4>().0;
                for (((block, uvs), points), offsets) in vertices.iter_mut().zip(uvs).zip(points).zip(offsets) {
                    let (first, second) = f32x8::from_slice(simd, offsets.as_flattened()).widen();
                    let ((xs, ys), (x_moves, y_moves)) = (xs_and_ys(simd, points), first.deinterleave(second));
                    ink.write(transformed(&world, (xs + x_moves, ys + y_moves)), uvs, block);
                }
            },
        )
    }
}

#[inline(always)]
fn write_skinned<S: Simd>(
    simd: S,
    (skinning, matrices, offsets): (&Skinning, &[BoneMatrix], Option<&[[f32; 2]]>),
    ink: Ink,
    uvs: &[[[f32; 2]; 4]],
    vertices: &mut [[Vertex; 4]],
) {
    skinning.skin(
        simd,
        matrices,
        offsets,
        vertices.iter_mut().zip(uvs),
        #[inline(always)]
        |positions, (block, uvs)| ink.write(positions, uvs, block),
    )
}

#[inline(always)]
fn add_up<'a, S: Simd>(
    simd: S,
    offsets: Offsets<'_>,
    pair_count: usize,
    scratch: &'a mut Reused<[f32; 2], 3>,
) -> &'a [[f32; 2]] {
    let pairs = &mut scratch.room(pair_count)[..pair_count.next_multiple_of(4)];
    offsets.write_to(simd, pairs.as_flattened_mut());
    pairs
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::simd::with_simd;

    #[test]
    fn ink_has_the_bytes_of_each_colour_and_none_for_the_dark_ones_alpha() {
        for channel in (-100..1100).map(|step| step as f32 / 997.0).chain([f32::NAN, f32::INFINITY, -1e30]) {
            let (color, dark) = (Color::new(channel, 0.25, 0.5, 1.0), Color::new(0.75, 0.0, channel, 0.0));
            for level in [Level::baseline(), Level::new()] {
                let ink = with_simd!(level, simd => Ink::new(lanes_of(simd, &Tint::new(color, Some(dark)))));
                let vertex = ink.vertex(DVec2::ZERO, [0.0; 2]);
                assert_eq!((vertex.color, vertex.dark), (color.to_bytes(), dark.to_bytes()));
            }
        }
    }
}
