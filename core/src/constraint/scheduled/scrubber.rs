//! Sliders that are constraints, and so can be driven by what earlier constraints did.

use super::Solve;
use crate::animation::{Mixer, Sampler};
use crate::model::{BoneId, LiveValues, Scrubber};

impl Solve<'_> {
    /// `bones` are those that the animation has timelines for.
    #[inline(never)]
    pub(super) fn scrub(
        &mut self,
        scrubber: &Scrubber,
        bones: &[BoneId],
        &[time, mix, ..]: &LiveValues,
        sampler: &mut Sampler,
    ) {
        if mix == 0.0 || scrubber.driver.as_ref().is_some_and(|driver| !self.bones[driver.bone].is_active) {
            return;
        }
        let animation = &self.model.animations[scrubber.animation];
        let length = animation.length;
        let time = match &scrubber.driver {
            None if scrubber.looping && length != 0.0 => time % length,
            None => time,
            Some(driver) => {
                if driver.reads_local {
                    self.settle(driver.bone);
                }
                let reading = self.read(driver.bone, driver.channel, driver.reads_local, &[0.0; 6]);
                match driver.to + (reading - driver.from) * driver.scale {
                    time if !scrubber.looping => time.max(0.0),
                    _ if length == 0.0 => 0.0,
                    time => crate::math::modulo(time, length),
                }
            }
        };
        if time.is_nan() {
            return;
        }

        // Timelines write to a pose, so the working values take the place of the animated ones meanwhile.
        bones.iter().for_each(|&bone| self.begin_local_edit(bone));
        self.swap_with_pose(bones);
        let rig = (self.model, self.wardrobe, &*self.bones);
        Mixer::new(rig, self.pose, sampler, animation, time, self.edition).lay_over(mix, scrubber.additive);
        self.swap_with_pose(bones);
    }

    fn swap_with_pose(&mut self, bones: &[BoneId]) {
        for &bone in bones {
            std::mem::swap(self.bones.working_mut(bone), &mut self.pose.bones[bone]);
            std::mem::swap(&mut self.bones[bone].inherit, &mut self.pose.inherit[bone]);
        }
    }
}
