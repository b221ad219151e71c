//! The masks of a frame, each with the triangles that cover it.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::reused::Reused;
use super::surface::{placed, transformed, xs_and_ys};
use crate::Transform;
use crate::geometry::{Posed, Triangulator};
use crate::model::Keeps;

/// A polygon to draw into a stencil, or to use as a clip path. Masks do not nest.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mask<'a> {
    /// Its number in the buffer. While this stays the same from batch to batch, so does the stencil.
    pub id: usize,
    /// Its corners, in the space of the vertices. It may be concave.
    pub polygon: &'a [[f32; 2]],
    /// The triangles of the area that it covers, counting into [`polygon`](Self::polygon). There may be none.
    pub indices: &'a [u16],
    /// Whether that area is the polygon's convex hull, and not the polygon itself.
    pub convex: bool,
    /// Whether it shows what lies outside that area, which is then the convex hull whatever `convex` says.
    pub inverse: bool,
}

#[derive(Debug, Default)]
pub(super) struct Masks {
    records: Vec<MaskRecord>,
    corners: Reused<[f32; 2], 3>,
    indices: Vec<u16>,
    triangulator: Triangulator,
}

#[derive(Debug)]
struct MaskRecord {
    keeps: Keeps,
    corners: Range<usize>,
    indices: Range<usize>,
}

impl Masks {
    pub(super) fn clear(&mut self) {
        self.records.clear();
        self.corners.truncate(0);
        self.indices.clear();
    }

    /// Returns the new mask's id. `rigid_indices` are the triangles of the polygon at rest.
    #[inline(always)]
    pub(super) fn add<S: Simd>(
        &mut self,
        simd: S,
        outline: Posed<'_>,
        placement: Option<&Transform>,
        keeps: Keeps,
        rigid_indices: &[u16],
    ) -> u32 {
        let (first_corner, first_index) = (self.corners.len(), self.indices.len());
        if outline.is_rigid() {
            let (world, points) =
                (placed(&outline.bones[outline.slot_bone].world, placement), &outline.vertices.points);
            for (corners, block) in
                self.corners.room(points.len()).as_chunks_mut::<4>().0.iter_mut().zip(points.blocks())
            {
                let (xs, ys) = transformed(&world, xs_and_ys(simd, block)).split();
                let (early, late) = corners.as_flattened_mut().split_at_mut(4);
                xs.zip_low(ys).store_slice(early);
                xs.zip_high(ys).store_slice(late);
            }
        } else {
            self.add_corners(outline, placement);
        }
        self.corners.keep(outline.vertices.points.len());
        // How many triangles there are changes with the pose, so room is made for the most there can be.
        self.indices.reserve((3 * self.corners.len()).saturating_sub(first_index));
        // Weights and deforms can change which corners are concave. One transform for all of them cannot.
        if outline.is_rigid() && !keeps.uses_hull() {
            self.indices.extend_from_slice(rigid_indices);
        } else {
            self.triangulate(first_corner, keeps);
        }
        let (corners, indices) = (first_corner..self.corners.len(), first_index..self.indices.len());
        self.records.push(MaskRecord { keeps, corners, indices });
        self.records.len() as u32 - 1
    }

    #[inline(never)]
    fn add_corners(&mut self, outline: Posed<'_>, placement: Option<&Transform>) {
        let room = self.corners.room(outline.vertices.points.len());
        outline.write_points(room, |corner| placement.map_or(corner, |by| by.point(corner)).as_vec2().into());
    }

    #[inline(never)]
    fn triangulate(&mut self, first_corner: usize, keeps: Keeps) {
        let corners = self.corners[first_corner..].iter().map(|&corner| Vec2::from(corner).as_dvec2());
        match keeps.uses_hull() {
            true => self.indices.extend(self.triangulator.fan_over_hull(corners)),
            false => self.indices.extend(self.triangulator.clip_ears(corners)),
        }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> Mask<'_> {
        let MaskRecord { keeps, corners, indices } = &self.records[id as usize];
        Mask {
            id: id as usize,
            polygon: &self.corners[corners.clone()],
            indices: &self.indices[indices.clone()],
            convex: keeps.convex,
            inverse: keeps.inverse,
        }
    }
}
