//! The vertices of a posed surface. Each is written once, straight into its batch.

use glam::DVec2;

use super::{DrawBuffer, Vertex};
use crate::geometry::BoneMatrix;
use crate::model::Surface;
use crate::{Color, Skeleton, Transform};

/// The colours that an item's vertices share.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    color: [u8; 4],
    dark: [u8; 4],
}

impl Ink {
    #[inline(always)]
    pub(super) fn new(color: Color, dark: Option<Color>) -> Self {
        Self { color: color.to_bytes(), dark: dark.map_or([0; 4], |dark| Color { a: 0.0, ..dark }.to_bytes()) }
    }

    #[inline(always)]
    pub(super) fn vertex(self, position: DVec2, uv: [f32; 2]) -> Vertex {
        Vertex { position: position.as_vec2().to_array(), uv, color: self.color, dark: self.dark }
    }
}

/// A surface of four points that only its bone moves. Most are, and known lengths save setting up loops.
#[derive(Clone, Copy)]
pub(super) struct Quad<'a> {
    points: &'a [DVec2; 4],
    uvs: &'a [[f32; 2]; 4],
    pub indices: &'a [u16; 6],
}

impl<'a> Quad<'a> {
    #[inline(always)]
    pub(super) fn of(surface: &'a Surface) -> Option<Self> {
        let Surface { points, uvs, indices, skinning: None, deforms: [None, None], .. } = surface else { return None };
        Some(Self { points: points.as_array()?, uvs: uvs.as_array()?, indices: indices.as_array()? })
    }

    #[inline(always)]
    pub(super) fn vertices(self, world: &Transform, ink: Ink) -> impl Iterator<Item = Vertex> {
        (0..4).map(move |corner| ink.vertex(world.point(self.points[corner]), self.uvs[corner]))
    }
}

/// A bone's transform followed by the placement's, where `None` stands for the identity.
#[inline(always)]
pub(super) fn placed(world: &Transform, placement: Option<&Transform>) -> Transform {
    placement.map_or(*world, |placement| *placement * *world)
}

impl DrawBuffer {
    /// `world` is that of the slot's bone.
    #[inline(always)]
    pub(super) fn write_vertices(
        &mut self,
        skeleton: &Skeleton,
        surface: &Surface,
        world: &Transform,
        placement: Option<&Transform>,
        ink: Ink,
    ) {
        let Skeleton { model, pose, bones, .. } = skeleton;
        let Self { vertices, matrices, .. } = self;
        let (uvs, offsets) = (&*surface.uvs, pose.deform(model, surface.deforms));

        if let Some(skinning) = &surface.skinning {
            matrices.clear();
            matrices.extend(skinning.bones.iter().map(|&bone| BoneMatrix::from(placed(&bones[bone].world, placement))));
            let vertex = |(position, &uv)| Vertex { position, uv, color: ink.color, dark: ink.dark };
            return match offsets {
                None => vertices.extend(skinning.positions(matrices).zip(uvs).map(vertex)),
                Some(offsets) => vertices.extend(skinning.deformed_positions(matrices, offsets).zip(uvs).map(vertex)),
            };
        }
        // One transform for each vertex is as cheap in 64 bits, and keeps far-off backgrounds exact.
        let world = placed(world, placement);
        let vertex = move |(point, &uv)| ink.vertex(world.point(point), uv);
        let points = surface.points.iter().copied();
        match offsets {
            None => vertices.extend(points.zip(uvs).map(vertex)),
            Some(offsets) => {
                let moved = points.zip(offsets).map(|(point, &offset)| point + DVec2::from(offset));
                vertices.extend(moved.zip(uvs).map(vertex));
            }
        }
    }
}
