use glam::DVec2;

use crate::model::{Attachment, BoneId, Id, Influence, Model, Vertices};
use crate::skeleton::{Bones, Offsets, Pose};

/// Vertices in a pose, worked out in 64 bits, exactly as the reference has them.
///
/// Paths and hit tests need that. Drawing has a faster way, in [`Skinning`](super::Skinning).
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub vertices: &'a Vertices,
    pub offsets: Option<Offsets<'a>>,
    pub bones: &'a Bones,
    pub slot_bone: BoneId,
}

impl<'a> Posed<'a> {
    pub(crate) fn outline(model: &'a Model, pose: &'a Pose, bones: &'a Bones, attachment: &'a Attachment) -> Self {
        let vertices = &attachment.outline;
        Self { vertices, offsets: pose.deforms.offsets(model, vertices.deforms), bones, slot_bone: attachment.bone }
    }

    /// Whether all of it moves with the slot's bone.
    #[inline]
    pub(crate) fn is_rigid(&self) -> bool {
        self.vertices.weights.is_none() && self.offsets.is_none()
    }

    /// Rounded once to 32 bits.
    pub(crate) fn points(self) -> impl ExactSizeIterator<Item = DVec2> + DoubleEndedIterator + Clone {
        self.unrounded_points().map(|point| point.as_vec2().as_dvec2())
    }

    pub(crate) fn unrounded_points(self) -> impl ExactSizeIterator<Item = DVec2> + DoubleEndedIterator + Clone {
        (0..self.vertices.points.len()).map(move |vertex| self.point(vertex))
    }

    /// Writes [`unrounded_points`](Self::unrounded_points) to the start of a list, in a tighter loop.
    #[inline(always)]
    pub(crate) fn write_points<T>(self, list: &mut [T], convert: impl Fn(DVec2) -> T) {
        let (places, bones) = (list.iter_mut(), self.bones.states());
        match (&self.vertices.weights, self.offsets) {
            (Some(weights), None) => {
                for (place, influences) in places.zip(weights.by_vertex()) {
                    let mut sum = DVec2::ZERO;
                    for &Influence { bone, point, weight } in influences {
                        sum += bones[bone.to_index()].world.point(point) * weight;
                    }
                    *place = convert(sum);
                }
            }
            _ => places.zip(self.unrounded_points()).for_each(|(place, point)| *place = convert(point)),
        }
    }

    #[inline]
    fn point(&self, vertex: usize) -> DVec2 {
        match self.offsets {
            None => self.moved_point(vertex, |_, point| point),
            Some(offsets) => self.deformed_point(vertex, offsets),
        }
    }

    #[inline(never)]
    fn deformed_point(&self, vertex: usize, offsets: Offsets<'_>) -> DVec2 {
        self.moved_point(vertex, |pair, point| point + DVec2::new(offsets.get(2 * pair), offsets.get(2 * pair + 1)))
    }

    /// `deformed` adds a pair of offsets to a point.
    #[inline(always)]
    fn moved_point(&self, vertex: usize, deformed: impl Fn(usize, DVec2) -> DVec2) -> DVec2 {
        let Some(weights) = &self.vertices.weights else {
            return self.bones[self.slot_bone].world.point(deformed(vertex, self.vertices.points[vertex]));
        };
        let indices = weights.of_vertex(vertex);
        let influences = weights.influences[indices.clone()].iter().zip(indices);
        influences.fold(DVec2::ZERO, |sum, (&Influence { bone, point, weight }, index)| {
            // An offset for the whole vertex is added in each bone's own space, unconverted, as in the reference.
            let point = deformed(if weights.deforms_each_influence { index } else { vertex }, point);
            sum + self.bones[bone].world.point(point) * weight
        })
    }
}
