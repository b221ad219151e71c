//! Where the pointer hits a slot.

use glam::DVec2;

use super::{Posed, polygon};
use crate::model::{AttachmentId, AttachmentKind, BoneId, Content, SlotId};
use crate::{Rect, Skeleton, Transform};

/// What is thinner than this share of its length counts as a line. Rounding leaves few things exactly flat.
const FLAT: f64 = 1e-6;

impl Skeleton {
    /// Whether a point lies in a slot's hit area. Opacity, masks and slots in front make no difference.
    pub fn hit_test(&self, slot: SlotId, point: [f64; 2]) -> bool {
        self.hit_outline(slot).is_some_and(|outline| polygon::contains(outline.points(), point.into()))
    }

    /// A slot's hit area as a polygon, which is empty if it has none.
    pub fn hit_area(&self, slot: SlotId) -> Vec<[f64; 2]> {
        self.hit_outline(slot).into_iter().flat_map(Posed::points).map(DVec2::into).collect()
    }

    /// The smallest upright rectangle around a slot's hit area, if it has one.
    pub fn hit_bounds(&self, slot: SlotId) -> Option<Rect> {
        let corners = self.hit_outline(slot)?.points();
        let (first, bounds) = (corners.clone().next()?, Rect::around(corners.clone().map(DVec2::into))?);
        let spread: f64 = polygon::edges(corners).map(|[from, to]| polygon::turn([first, from, to]).abs()).sum();
        (spread > FLAT * DVec2::from(bounds.min).distance_squared(bounds.max.into())).then_some(bounds)
    }

    /// A point along a bone's axes, or along those that the skeleton hangs from. `None` if they are squashed flat.
    pub fn to_bone_space(&self, bone: Option<BoneId>, point: [f64; 2]) -> Option<[f64; 2]> {
        let frame = bone.map_or(self.root(), |bone| self.bone_world(bone));
        let offset = DVec2::from(point) - frame.origin;
        let local = DVec2::new(offset.perp_dot(frame.y_axis), frame.x_axis.perp_dot(offset)) / frame.determinant();
        let is_flat =
            frame.determinant().abs() <= FLAT * (frame.x_axis.length_squared() + frame.y_axis.length_squared());
        (local.is_finite() && !is_flat).then(|| local.into())
    }

    /// Where the point attachment that a slot shows is, and which way it faces.
    pub fn marker(&self, slot: SlotId) -> Option<Transform> {
        let Content::Point(placement) = self.model.attachments[self.slot_attachment(slot)?].content else {
            return None;
        };
        Some(self.bone_world(self.model.slots[slot].bone) * placement)
    }

    /// The bounding box that the slot shows, else one that it has without showing it, else the outline of what it shows.
    fn hit_outline(&self, slot: SlotId) -> Option<Posed<'_>> {
        let is = |id: &AttachmentId, kind| self.model.attachments[*id].kind == kind;
        let shown = self.slot_attachment(slot).filter(|id| !is(id, AttachmentKind::Path));
        let shown_box = shown.filter(|id| is(id, AttachmentKind::BoundingBox));
        let attachment = shown_box.or(self.wardrobe.hit_boxes[slot]).or(shown)?;
        self.is_bone_active(self.model.slots[slot].bone).then(|| self.outline(attachment))
    }

    pub(crate) fn outline(&self, attachment: AttachmentId) -> Posed<'_> {
        Posed::outline(&self.model, &self.pose, &self.bones, &self.model.attachments[attachment])
    }
}
