//! The inherit modes that take the skeleton's own scale exactly once, and the angles that go with them.

use glam::DVec2;

use crate::Transform;
use crate::math::{quick_angle, quick_direction};
use crate::model::{Edition, Rescaled};

/// Spine's π. It is a little too large, so the cosine of a right angle is negative, which poses depend on.
#[expect(clippy::approx_constant)]
pub(crate) const HALF_TURN: f64 = 3.141_592_7;

/// The cosine of half of that.
pub(crate) const RIGHT_COSINE: f64 = -2.320_510_333_314_241_7e-8;

#[inline]
pub(crate) fn radians(degrees: f64) -> f64 {
    degrees * (HALF_TURN / 180.0)
}

#[inline]
pub(crate) fn degrees(radians: f64) -> f64 {
    radians * (180.0 / HALF_TURN)
}

/// The angle of a vector, in degrees.
#[inline]
pub(crate) fn heading(vector: DVec2) -> f64 {
    degrees(quick_angle(vector))
}

/// A bone's world axes. `own` are its local ones, and `own_axes` gives them for another rotation.
pub(super) fn axes(
    mode: Rescaled,
    edition: Edition,
    frame: &Transform,
    scale: DVec2,
    (rotation, mut own): (f64, Transform),
    mut own_axes: impl FnMut(f64) -> Transform,
) -> Transform {
    let unscaled = match mode {
        Rescaled::OnlyTranslation => own,
        Rescaled::NoRotationOrReflection => {
            let least_length_squared = if edition == Edition::V42 { 1e-4 } else { 1e-10 };
            let squared = squared_frame(frame, scale);
            if squared.x_axis.length_squared() > least_length_squared {
                own.turn_by(DVec2::new(squared.x_axis.x, -squared.x_axis.y) / squared.x_axis.length());
                squared * own
            } else {
                let flat = Transform::from_axes(DVec2::ZERO, DVec2::new(-frame.y_axis.x, frame.y_axis.y));
                flat * own_axes(rotation - (90.0 - heading(frame.y_axis)))
            }
        }
        Rescaled::NoScale | Rescaled::NoScaleOrReflection => {
            unit_frame(mode, edition, frame, scale, rotation) * own_axes(0.0)
        }
    };
    // Under a skeleton or a parent of no size, so is the bone.
    if unscaled.is_finite() { unscaled.map(|axis| axis * scale) } else { Transform::ZERO }
}

/// The parent's x axis without the skeleton's scale, and a y axis square to it that keeps the parent's area.
pub(crate) fn squared_frame(frame: &Transform, scale: DVec2) -> Transform {
    let x_axis = frame.x_axis / scale;
    let area = (frame.determinant() / (scale.x * scale.y)).abs();
    Transform::from_axes(x_axis, x_axis.perp() * (area / x_axis.length_squared()))
}

/// Square unit axes, pointing where the parent takes a rotation.
pub(crate) fn unit_frame(
    mode: Rescaled,
    edition: Edition,
    frame: &Transform,
    scale: DVec2,
    rotation: f64,
) -> Transform {
    let pointing = frame.vector(quick_direction(radians(rotation))) / scale;
    let length = pointing.length();
    let x_axis = if edition == Edition::V42 && length <= 1e-5 { pointing * length } else { pointing / length };
    let is_mirrored = (frame.determinant() < 0.0) ^ (scale.x < 0.0) ^ (scale.y < 0.0);
    Transform::from_axes(x_axis, if mode == Rescaled::NoScale && is_mirrored { -x_axis.perp() } else { x_axis.perp() })
}
