//! Placing the bones below an edit only when they are needed. Placing them at once is quadratic along a chain.

use super::Run;
use crate::model::BoneId;

impl Run<'_> {
    /// Notes that all below a bone must be placed again. The bone must have been [reached](Self::reach).
    pub(super) fn outdate_below(&mut self, bone: BoneId) {
        debug_assert!(self.stale_below.is_none_or(|root| root == bone));
        self.stale_below = Some(bone);
    }

    /// Brings every bone up to date.
    #[inline]
    pub(super) fn catch_up(&mut self) {
        if let Some(root) = self.stale_below.take() {
            self.bones.refresh_below(self.scene.model, root);
        }
    }

    /// Brings a bone up to date, so that it can be read.
    #[inline]
    pub(super) fn catch_up_for(&mut self, bone: BoneId) {
        if self.stale_below.is_some_and(|root| self.is_below(bone, root)) {
            self.reach(bone);
        }
    }

    /// Brings every bone up to date but for those below this one, so that it can be edited.
    pub(super) fn reach(&mut self, bone: BoneId) {
        match self.stale_below {
            Some(root) if root == bone => {}
            Some(root) if self.is_below(bone, root) => {
                self.place_around(root, bone, true);
                self.stale_below = Some(bone);
            }
            _ => self.catch_up(),
        }
    }

    /// Places all that is below `root` and not below `bone`.
    pub(super) fn place_around(&mut self, root: BoneId, bone: BoneId, includes_bone: bool) {
        let model = self.scene.model;
        let (outer, inner) = (&model.bones[root].descendants, &model.bones[bone].descendants);
        self.bones.place_active(&model.bones_depth_first[outer.start..inner.start - usize::from(!includes_bone)]);
        self.bones.place_active(&model.bones_depth_first[inner.end..outer.end]);
    }

    fn is_below(&self, bone: BoneId, root: BoneId) -> bool {
        let bones = &self.scene.model.bones;
        // Depth first, a bone comes just before its descendants.
        bones[root].descendants.contains(&(bones[bone].descendants.start - 1))
    }
}
