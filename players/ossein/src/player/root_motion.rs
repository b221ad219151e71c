//! Handing a bone's movement to the game.

use super::recording::name;
use crate::{BoneId, Error, Find, Player, RootAxes};

/// # Root motion
impl Player {
    /// Hands the movement that animations give a bone to the host, instead of drawing it.
    ///
    /// On these axes the bone stays where the setup pose has it. Its movement adds up across the ends of loops, and
    /// mixes as the animations do in fades and blends. Rotation stays in the picture.
    pub fn set_root_motion(&mut self, bone: impl Find<BoneId>, axes: RootAxes) -> Result<(), Error> {
        let bone = self.document.find(bone)?;
        self.skeleton.set_root_motion(Some((bone, axes)));
        self.record(|model| format!("root-motion {} {}", name(&model.bones, bone), format!("{axes:?}").to_lowercase()));
        Ok(())
    }

    /// Draws the bone's movement again. What has not been taken is dropped.
    pub fn release_root_motion(&mut self) {
        self.skeleton.set_root_motion(None);
        self.record(|_| "release-root-motion".into());
    }

    /// How far the [chosen bone](Self::set_root_motion) has moved since this was last called, in skeleton space.
    pub fn take_root_motion(&mut self) -> [f64; 2] {
        self.skeleton.take_root_motion()
    }
}
