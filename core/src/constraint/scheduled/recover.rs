//! From a world transform back to local values.

use glam::DVec2;

use super::Solve;
use crate::model::{BoneId, Inherit, Rescaled};
use crate::skeleton::rescaled::{degrees, heading, squared_frame, unit_frame};
use crate::{LocalTransform, Transform};

/// The plain inverse, which is not finite for a transform with no area.
pub(super) fn inverse(transform: &Transform) -> Transform {
    if transform.determinant() == 0.0 { Transform::from_array([f64::NAN; 6]) } else { transform.inverse() }
}

impl Solve<'_> {
    /// The working values that placing the bone turns into its present world transform.
    pub(super) fn recovered(&self, bone: BoneId) -> LocalTransform {
        let (frame, world, scale) = (self.bones.frame(bone), self.bones[bone].world, self.bones.root_scale());
        let (from_world, unscaled) = (inverse(frame), world.map(|vector| vector / scale));
        let [x, y] = from_world.vector(world.origin - frame.origin).into();

        // `aim` is the rotation of a bone whose own axes are not turned by it.
        let (own, turn, aim) = match self.bones[bone].inherit {
            Inherit::Rescaled(Rescaled::OnlyTranslation) => (unscaled, 0.0, None),
            Inherit::Rescaled(Rescaled::NoRotationOrReflection) => {
                let squared = squared_frame(frame, scale);
                (inverse(&squared) * unscaled, heading(squared.x_axis), None)
            }
            Inherit::Rescaled(mode) => {
                let aim = heading(from_world.vector(world.x_axis));
                (inverse(&unit_frame(mode, self.edition, frame, scale, aim)) * unscaled, 0.0, Some(aim))
            }
            _ => (from_world * world, 0.0, None),
        };
        let is_null = |axis: DVec2| axis.length_squared() <= 1e-10;
        let (x_angle, scale_x) =
            if is_null(own.x_axis) { (0.0, 0.0) } else { (heading(own.x_axis), own.x_axis.length()) };
        let (rotation, shear_x, shear_from) = aim.map_or((x_angle + turn, 0.0, x_angle), |aim| (aim, x_angle, 0.0));
        let unsheared = LocalTransform { x, y, rotation, scale_x, scale_y: own.y_axis.length(), shear_x, shear_y: 0.0 };
        if is_null(own.y_axis) {
            unsheared
        } else if is_null(own.x_axis) && aim.is_none() {
            LocalTransform { rotation: heading(own.y_axis) - 90.0 + turn, ..unsheared }
        } else {
            let hand = own.handedness();
            let shear_y = self.fold(heading(own.y_axis) - 90.0 * hand - shear_from);
            LocalTransform { scale_y: unsheared.scale_y * hand, shear_y, ..unsheared }
        }
    }

    /// 4.2's way, which does not undo placing: a sheared bone comes back shorter, and a mirrored one unmirrored.
    pub(super) fn recovered_roughly(&self, bone: BoneId) -> LocalTransform {
        let (frame, world, scale) = (self.bones.frame(bone), self.bones[bone].world, self.bones.root_scale());
        let lean = |axes: &Transform| degrees(libm::atan2(axes.x_axis.dot(axes.y_axis), axes.determinant()));
        if self.model.bones[bone].parent.is_none() {
            let [x, y] = (world.origin - frame.origin).into();
            let (scale_x, scale_y) = (world.x_axis.length(), world.y_axis.length());
            return LocalTransform {
                x,
                y,
                rotation: heading(world.x_axis),
                scale_x,
                scale_y,
                shear_x: 0.0,
                shear_y: lean(&world),
            };
        }

        let from_world = inverse(frame);
        let own = match self.bones[bone].inherit {
            Inherit::Rescaled(Rescaled::OnlyTranslation) => world,
            Inherit::Rescaled(Rescaled::NoRotationOrReflection) => {
                let along = frame.x_axis;
                let across = DVec2::new(-along.y * scale.x / scale.y, along.x * scale.y / scale.x);
                let squared =
                    Transform::from_axes(along, across * (frame.determinant().abs() / along.length_squared()));
                let from_squared = inverse(&squared);
                world.map(|axis| DVec2::new(from_squared.vector(axis).x, from_world.vector(axis).y))
            }
            Inherit::Rescaled(mode) => {
                inverse(&unit_frame(mode, self.edition, frame, scale, self.pose.bones[bone].rotation)) * world
            }
            _ => from_world * world,
        };
        let [x, y] = from_world.vector(world.origin - frame.origin).into();
        let (rotation, scale_x, scale_y, shear_y) = match own.x_axis.length() {
            length if length > 1e-4 => (heading(own.x_axis), length, own.determinant() / length, -lean(&own)),
            _ => (90.0 - heading(own.y_axis), 0.0, own.y_axis.length(), 0.0),
        };
        LocalTransform { x, y, rotation, scale_x, scale_y, shear_x: 0.0, shear_y }
    }
}
