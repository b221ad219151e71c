//! The masks of a frame, each with the triangles that cover it.

use std::ops::Range;

use glam::Vec2;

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
    corners: Vec<[f32; 2]>,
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
        self.corners.clear();
        self.indices.clear();
    }

    /// Returns the new mask's id. `known_indices` are the triangles of the polygon itself, or empty if not known.
    pub(super) fn add(
        &mut self,
        outline: Posed<'_>,
        placement: Option<&Transform>,
        keeps: Keeps,
        known_indices: &[u16],
    ) -> u32 {
        let (first_corner, first_index) = (self.corners.len(), self.indices.len());
        match placement {
            None => outline.append_points(&mut self.corners, |corner| corner.as_vec2().into()),
            Some(placement) => {
                outline.append_points(&mut self.corners, |corner| placement.point(corner).as_vec2().into())
            }
        }
        // How many triangles there are changes with the pose, so room is made for the most there can be.
        self.indices.reserve((3 * self.corners.len()).saturating_sub(first_index));
        let corners = self.corners[first_corner..].iter().map(|&corner| Vec2::from(corner).as_dvec2());
        match keeps {
            _ if keeps.uses_hull() => self.indices.extend(self.triangulator.fan_over_hull(corners)),
            _ if !known_indices.is_empty() => self.indices.extend_from_slice(known_indices),
            _ => self.indices.extend(self.triangulator.clip_ears(corners)),
        }
        let (corners, indices) = (first_corner..self.corners.len(), first_index..self.indices.len());
        self.records.push(MaskRecord { keeps, corners, indices });
        self.records.len() as u32 - 1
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
