use glam::DVec2;

use crate::model::{Attachment, BoneId, Influence, Model, Vertices};
use crate::skeleton::{Bones, Pose};

/// Vertices in a pose, worked out in 64 bits, exactly as the reference has them.
///
/// Paths and hit tests need that. Drawing has a faster way, in [`Skinning`](super::Skinning).
#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub vertices: &'a Vertices,
    pub offsets: Option<&'a [[f64; 2]]>,
    pub bones: &'a Bones,
    pub slot_bone: BoneId,
}

impl<'a> Posed<'a> {
    pub(crate) fn outline(model: &Model, pose: &'a Pose, bones: &'a Bones, attachment: &'a Attachment) -> Self {
        let vertices = &attachment.outline;
        Self {
            vertices,
            offsets: pose.deform(model, vertices.deforms),
            bones,
            slot_bone: model.slots[attachment.slot].bone,
        }
    }

    /// Rounded once to 32 bits.
    pub(crate) fn points(self) -> impl ExactSizeIterator<Item = DVec2> + DoubleEndedIterator + Clone {
        self.unrounded_points().map(|point| point.as_vec2().as_dvec2())
    }

    pub(crate) fn unrounded_points(self) -> impl ExactSizeIterator<Item = DVec2> + DoubleEndedIterator + Clone {
        (0..self.vertices.points.len()).map(move |vertex| self.point(vertex))
    }

    fn point(&self, vertex: usize) -> DVec2 {
        let offset = |index: usize| self.offsets.map_or(DVec2::ZERO, |offsets| offsets[index].into());
        let Some(weights) = &self.vertices.weights else {
            return self.bones[self.slot_bone].world.point(self.vertices.points[vertex] + offset(vertex));
        };
        weights.of_vertex(vertex).fold(DVec2::ZERO, |sum, index| {
            let Influence { bone, point, weight } = weights.influences[index];
            // An offset for the whole vertex is added in each bone's own space, unconverted, as in the reference.
            let point = point + offset(if weights.deforms_each_influence { index } else { vertex });
            sum + self.bones[bone].world.point(point) * weight
        })
    }
}
