//! Changing a bone. 4.2 brings its other half up to date at once, and 4.3 only when something asks for it.

use super::Solve;
use crate::model::{BoneId, Edition};
use crate::skeleton::Standing;
use crate::{LocalTransform, Transform};

impl Solve<'_> {
    /// Makes a bone's working values ready to be changed.
    #[inline]
    pub(super) fn begin_local_edit(&mut self, bone: BoneId) {
        if self.edition == Edition::V43 {
            self.settle(bone);
            self.bones[bone].standing = Standing::Unplaced;
            self.invalidate_below(bone);
        }
    }

    #[inline]
    pub(super) fn end_local_edit(&mut self, bone: BoneId) {
        if self.edition == Edition::V42 {
            self.bones.place(bone);
        }
    }

    pub(super) fn set_working(&mut self, bone: BoneId, working: LocalTransform) {
        if bytemuck::cast::<_, [f64; 7]>(working).iter().sum::<f64>().is_finite() {
            *self.bones.working_mut(bone) = working;
        }
    }

    /// Replaces a bone's world transform, unless the new one is not finite. Returns whether it did.
    #[inline(always)]
    pub(super) fn edit_world(&mut self, bone: BoneId, edited: Transform) -> bool {
        // The bones below are settled against the transform that they were edited under.
        if self.edition == Edition::V43 {
            self.bones[bone].standing = Standing::Edited;
            self.invalidate_below(bone);
        }
        let is_finite = (edited.x_axis + edited.y_axis + edited.origin).element_sum().is_finite();
        if is_finite {
            self.bones[bone].world = edited;
        }
        if self.edition == Edition::V42 && self.follows_up {
            self.recover_roughly(bone);
        }
        is_finite
    }

    #[inline(never)]
    fn recover_roughly(&mut self, bone: BoneId) {
        self.set_working(bone, self.recovered_roughly(bone));
    }

    /// Brings the working values of a bone whose world transform was edited up to date.
    #[inline]
    pub(super) fn settle(&mut self, bone: BoneId) {
        if self.bones[bone].standing == Standing::Edited {
            self.recover(bone);
        }
    }

    #[inline(never)]
    fn recover(&mut self, bone: BoneId) {
        self.set_working(bone, self.recovered(bone));
        self.bones[bone].standing = Standing::Placed;
    }

    #[inline(always)]
    fn invalidate_below(&mut self, bone: BoneId) {
        if self.follows_up {
            self.invalidate_descendants(bone);
        }
    }

    #[inline(never)]
    fn invalidate_descendants(&mut self, bone: BoneId) {
        let model = self.model;
        model.walk_below(bone, |below| {
            self.settle(below);
            std::mem::replace(&mut self.bones[below].standing, Standing::Unplaced) != Standing::Unplaced
        });
    }
}
