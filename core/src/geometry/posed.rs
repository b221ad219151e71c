use glam::DVec2;

use crate::model::{Attachment, BoneId, Model, Vertices};
use crate::skeleton::{Bones, Pose};

/// Vertices in a pose, exactly as the reference has them: worked out in 64 bits and rounded once to 32.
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

    pub(crate) fn points(self) -> impl ExactSizeIterator<Item = DVec2> + DoubleEndedIterator + Clone {
        (0..self.vertices.points.len()).map(move |index| self.point(index).as_vec2().as_dvec2())
    }

    fn point(&self, index: usize) -> DVec2 {
        let offset = self.offsets.map_or(DVec2::ZERO, |offsets| offsets[index].into());
        let Some(weights) = &self.vertices.weights else {
            return self.bones[self.slot_bone].world.point(self.vertices.points[index] + offset);
        };
        // The one offset is added in each bone's own space, unconverted, as in the reference.
        let pulls =
            weights[index].iter().map(|pull| self.bones[pull.bone].world.point(pull.point + offset) * pull.weight);
        pulls.fold(DVec2::ZERO, |sum, pull| sum + pull)
    }
}
