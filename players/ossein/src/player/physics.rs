//! Moving the whole skeleton, and what physics makes of that.

use super::sleep::Sleep;
use crate::error::finite;
use crate::{Error, Player, Transform};

/// # Position and physics
impl Player {
    /// Where the whole skeleton is within skeleton space.
    pub fn position(&self) -> [f64; 2] {
        self.skeleton.root().position()
    }

    /// How the whole skeleton is scaled within skeleton space.
    pub fn scale(&self) -> [f64; 2] {
        let [x, _, _, y, ..] = self.skeleton.root().to_array();
        [x, y]
    }

    /// Moves the whole skeleton within skeleton space.
    ///
    /// Physics and particles feel that, and the pointer and bounding boxes follow. To move only the picture, use a
    /// [`Placement`](crate::Placement).
    pub fn set_position(&mut self, x: f64, y: f64) -> Result<(), Error> {
        if self.position() != [x, y] {
            self.wake();
        }
        self.move_root(x, y)?;
        self.record_only(|_| format!("position {x} {y}"));
        Ok(())
    }

    fn move_root(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let [a, b, c, d, ..] = self.skeleton.root().to_array();
        self.skeleton.set_root(Transform::from_array([a, b, c, d, finite("x", x)?, finite("y", y)?]));
        Ok(())
    }

    /// Scales the whole skeleton within skeleton space, as a parent of its root would.
    ///
    /// In an OpenBone rig that is no true mirror: IK bends keep their side, and bones that do not inherit are left as
    /// they are. For one, use a [`Placement`](crate::Placement).
    pub fn set_scale(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let [position_x, position_y] = self.skeleton.root().position();
        let scale = [finite("the x scale", x)?, 0.0, 0.0, finite("the y scale", y)?, position_x, position_y];
        if self.scale() != [x, y] {
            self.wake();
        }
        self.skeleton.set_root(Transform::from_array(scale));
        self.record_only(|_| format!("scale {x} {y}"));
        Ok(())
    }

    /// Moves the whole skeleton as [`set_position`](Self::set_position) does, but so that physics feels nothing and
    /// goes on swinging as it was.
    pub fn teleport(&mut self, x: f64, y: f64) -> Result<(), Error> {
        let [from_x, from_y] = self.skeleton.root().position();
        self.move_root(x, y)?;
        self.skeleton.carry_physics(Transform::from_translation(from_x - x, from_y - y));
        self.record(|_| format!("teleport {x} {y}"));
        Ok(())
    }

    /// Makes physics react as if the skeleton had been carried through a motion, given in skeleton space.
    ///
    /// That is for a host that moves only the picture, with a [`Placement`](crate::Placement): pass on how far that has
    /// moved and turned since the last frame, and pass nothing for a teleport.
    pub fn carry_physics(&mut self, motion: Transform) -> Result<(), Error> {
        motion.to_array().into_iter().try_for_each(|number| finite("the motion", number).map(drop))?;
        self.skeleton.carry_physics(motion);
        if self.sleep != Sleep::Awake && self.skeleton.has_physics() {
            self.wake();
        }
        self.record_only(|_| motion.to_array().iter().fold("carry".into(), |line, number| format!("{line} {number}")));
        Ok(())
    }

    /// Sets where the wind and the gravity of physics constraints pull to: at first `[1, 0]` and `[0, -1]`.
    ///
    /// Each constraint has its own strength of each, which the vector's length multiplies.
    pub fn set_forces(&mut self, wind: [f64; 2], gravity: [f64; 2]) -> Result<(), Error> {
        wind.into_iter().chain(gravity).try_for_each(|number| finite("a force", number).map(drop))?;
        self.skeleton.set_forces(wind, gravity);
        self.record(|_| format!("forces {} {} {} {}", wind[0], wind[1], gravity[0], gravity[1]));
        Ok(())
    }

    /// Makes the next frame start physics at rest.
    pub fn reset_physics(&mut self) {
        self.skeleton.reset_physics();
        self.record(|_| "reset-physics".into());
    }
}
