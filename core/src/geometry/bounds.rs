//! Queries on the bounding boxes of a pose.

use std::ops::Range;

use glam::DVec2;

use super::polygon::{contains, edges, touches};
use crate::model::{AttachmentId, AttachmentKind, SlotId};
use crate::{Skeleton, Transform};

/// An upright rectangle. It includes its edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The least x and y.
    pub min: [f64; 2],
    /// The greatest x and y.
    pub max: [f64; 2],
}

impl Rect {
    /// The smallest rectangle around these points, if there are any.
    pub fn around(points: impl IntoIterator<Item = [f64; 2]>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// Whether the point is inside or on an edge.
    pub fn contains(self, point: [f64; 2]) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// Whether the two share a point.
    pub fn overlaps(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }
}

/// A copy of the bounding boxes that a pose shows, back to front, in skeleton space.
#[derive(Clone, Debug, Default)]
pub struct BoundingBoxes {
    boxes: Vec<(SlotId, AttachmentId, Rect, Range<usize>)>,
    corners: Vec<[f64; 2]>,
}

/// One polygon of [`BoundingBoxes`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoundingBox<'a> {
    /// The slot that shows it.
    pub slot: SlotId,
    /// Its attachment.
    pub attachment: AttachmentId,
    /// The smallest upright rectangle around it.
    pub extent: Rect,
    /// Its corners: three or more.
    pub polygon: &'a [[f64; 2]],
}

impl BoundingBox<'_> {
    /// Whether the point is inside it.
    pub fn contains(&self, point: [f64; 2]) -> bool {
        self.extent.contains(point) && contains(self.corners(), point.into())
    }

    /// Whether the segment crosses its outline or lies inside it.
    pub fn meets_segment(&self, start: [f64; 2], end: [f64; 2]) -> bool {
        let crosses = || edges(self.corners()).any(|edge| touches([start.into(), end.into()], edge));
        Rect::around([start, end]).is_some_and(|extent| extent.overlaps(self.extent))
            && (crosses() || self.contains(start))
    }

    /// Whether their outlines cross, or one lies inside the other.
    pub fn overlaps(&self, other: &BoundingBox<'_>) -> bool {
        let cross = || edges(self.corners()).any(|edge| edges(other.corners()).any(|theirs| touches(edge, theirs)));
        self.extent.overlaps(other.extent)
            && (cross() || other.contains(self.polygon[0]) || self.contains(other.polygon[0]))
    }

    fn corners(&self) -> impl DoubleEndedIterator<Item = DVec2> + Clone {
        self.polygon.iter().map(|&corner| corner.into())
    }
}

impl BoundingBoxes {
    /// All of them, furthest back first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = BoundingBox<'_>> + DoubleEndedIterator {
        self.boxes.iter().map(|(slot, attachment, extent, corners)| BoundingBox {
            slot: *slot,
            attachment: *attachment,
            extent: *extent,
            polygon: &self.corners[corners.clone()],
        })
    }

    /// Takes them from skeleton space to another, such as the world in which their player is placed.
    pub fn transform(&mut self, transform: Transform) {
        self.corners.iter_mut().for_each(|corner| *corner = transform.transform_point(*corner));
        for (_, _, extent, corners) in &mut self.boxes {
            *extent = Rect::around(self.corners[corners.clone()].iter().copied()).unwrap_or(*extent);
        }
    }

    /// The smallest upright rectangle around all of them, if there are any.
    pub fn extent(&self) -> Option<Rect> {
        self.iter().map(|each| each.extent).reduce(Rect::union)
    }

    /// Those that contain a point, furthest back first.
    pub fn at_point(&self, point: [f64; 2]) -> impl DoubleEndedIterator<Item = BoundingBox<'_>> {
        self.iter().filter(move |each| each.contains(point))
    }

    /// Those that a segment crosses or lies inside, furthest back first.
    pub fn on_segment(&self, start: [f64; 2], end: [f64; 2]) -> impl DoubleEndedIterator<Item = BoundingBox<'_>> {
        self.iter().filter(move |each| each.meets_segment(start, end))
    }

    /// The first of these that overlaps one of `others`, with the first that it overlaps.
    pub fn first_overlap<'a>(&'a self, others: &'a Self) -> Option<(BoundingBox<'a>, BoundingBox<'a>)> {
        self.iter().find_map(|own| Some((own, others.iter().find(|other| own.overlaps(other))?)))
    }
}

impl Skeleton {
    /// Replaces the contents of `copy` with the bounding boxes of this pose.
    pub fn bounding_boxes_into(&self, copy: &mut BoundingBoxes) {
        copy.boxes.clear();
        copy.corners.clear();
        for &slot in self.draw_order().iter().filter(|&&slot| self.is_bone_active(self.model.slots[slot].bone)) {
            let Some(id) = self.slot_attachment(slot) else { continue };
            let attachment = &self.model.attachments[id];
            if attachment.kind == AttachmentKind::BoundingBox && attachment.outline.points.len() >= 3 {
                let start = copy.corners.len();
                copy.corners.extend(self.outline(id).points().map(|corner| corner.to_array()));
                let extent = Rect::around(copy.corners[start..].iter().copied());
                copy.boxes.extend(extent.map(|extent| (slot, id, extent, start..copy.corners.len())));
            }
        }
    }
}
