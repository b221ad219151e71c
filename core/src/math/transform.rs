use glam::DVec2;

use super::{angle_of, direction, wrap_degrees};

/// A 2D affine transform: two axes and an origin.
///
/// `outer * inner` applies `inner` first.
///
/// ```
/// # use ossein_core::Transform;
/// let facing_left = Transform::from_translation(100.0, 0.0) * Transform::from_scale(-1.0, 1.0);
/// assert_eq!(facing_left.transform_point([10.0, 5.0]), [90.0, 5.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub(crate) x_axis: DVec2,
    pub(crate) y_axis: DVec2,
    pub(crate) origin: DVec2,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { x_axis: DVec2::X, y_axis: DVec2::Y, origin: DVec2::ZERO };

    pub(crate) const ZERO: Self = Self::from_array([0.0; 6]);

    /// The transform that takes (p, q) to (a·p + b·q + x, c·p + d·q + y).
    pub const fn from_array([a, b, c, d, x, y]: [f64; 6]) -> Self {
        Self { x_axis: DVec2::new(a, c), y_axis: DVec2::new(b, d), origin: DVec2::new(x, y) }
    }

    /// `[a, b, c, d, x, y]`, as in [`Transform::from_array`].
    pub const fn to_array(&self) -> [f64; 6] {
        [self.x_axis.x, self.y_axis.x, self.x_axis.y, self.y_axis.y, self.origin.x, self.origin.y]
    }

    /// A move.
    pub const fn from_translation(x: f64, y: f64) -> Self {
        Self::from_array([1.0, 0.0, 0.0, 1.0, x, y])
    }

    /// A scaling about the origin. A negative factor mirrors.
    pub const fn from_scale(x: f64, y: f64) -> Self {
        Self::from_array([x, 0.0, 0.0, y, 0.0, 0.0])
    }

    /// A rotation about the origin, counter-clockwise where y is up.
    pub fn from_degrees(degrees: f64) -> Self {
        let x_axis = direction(degrees.to_radians());
        Self { x_axis, y_axis: x_axis.perp(), origin: DVec2::ZERO }
    }

    /// Where the origin goes.
    pub const fn position(&self) -> [f64; 2] {
        self.origin.to_array()
    }

    /// The direction of the x axis, in degrees from −180 to 180.
    #[inline]
    pub fn rotation(&self) -> f64 {
        angle_of(self.x_axis).to_degrees()
    }

    /// Where a point goes.
    pub fn transform_point(&self, point: [f64; 2]) -> [f64; 2] {
        self.point(point.into()).into()
    }

    /// The transform that undoes this one. If this one flattens the plane, the result is huge but finite.
    #[inline]
    pub fn inverse(&self) -> Self {
        let determinant = match self.determinant() {
            0.0 => 1e-9,
            other => other,
        };
        let x_axis = DVec2::new(self.y_axis.y, -self.x_axis.y) / determinant;
        let y_axis = DVec2::new(-self.y_axis.x, self.x_axis.x) / determinant;
        Self { x_axis, y_axis, origin: -(x_axis * self.origin.x + y_axis * self.origin.y) }
    }

    /// Whether none of its numbers is infinite or NaN.
    #[inline]
    pub fn is_finite(&self) -> bool {
        // Times zero, only a finite number is zero.
        (self.x_axis * 0.0 + self.y_axis * 0.0 + self.origin * 0.0).element_sum() == 0.0
    }

    #[inline]
    pub(crate) fn from_axes(x_axis: DVec2, y_axis: DVec2) -> Self {
        Self { x_axis, y_axis, origin: DVec2::ZERO }
    }

    /// Changes both axes and the origin alike.
    #[inline]
    pub(crate) fn map(&self, change: impl Fn(DVec2) -> DVec2) -> Self {
        Self { x_axis: change(self.x_axis), y_axis: change(self.y_axis), origin: change(self.origin) }
    }

    #[inline]
    pub(crate) fn point(&self, point: DVec2) -> DVec2 {
        self.vector(point) + self.origin
    }

    #[inline]
    pub(crate) fn vector(&self, vector: DVec2) -> DVec2 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    #[inline]
    pub(crate) fn determinant(&self) -> f64 {
        self.x_axis.perp_dot(self.y_axis)
    }

    /// −1 if it mirrors, otherwise 1.
    #[inline]
    pub(crate) fn handedness(&self) -> f64 {
        if self.determinant() < 0.0 { -1.0 } else { 1.0 }
    }

    /// How far the y axis is from square, in degrees: 180 for a mirror.
    pub(crate) fn skew(&self) -> f64 {
        wrap_degrees((angle_of(self.y_axis) - angle_of(self.x_axis)).to_degrees() - 90.0)
    }

    pub(crate) fn set_skew(&mut self, degrees: f64) {
        self.y_axis = direction(angle_of(self.x_axis) + (90.0 + degrees).to_radians()) * self.y_axis.length();
    }

    /// Rotates both axes and leaves the origin alone.
    pub(crate) fn turn(&mut self, degrees: f64) {
        if degrees != 0.0 {
            self.turn_by(direction(degrees.to_radians()));
        }
    }

    /// Rotates both axes by the angle of a unit vector.
    #[inline]
    pub(crate) fn turn_by(&mut self, rotation: DVec2) {
        (self.x_axis, self.y_axis) = (rotation.rotate(self.x_axis), rotation.rotate(self.y_axis));
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, inner: Self) -> Self {
        Self { x_axis: self.vector(inner.x_axis), y_axis: self.vector(inner.y_axis), origin: self.point(inner.origin) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_inverse_undoes_a_sheared_mirror() {
        let transform = Transform::from_array([-2.0, 1.0, 0.0, 4.0, 8.0, -16.0]);
        assert_eq!(transform.inverse() * transform, Transform::IDENTITY);
    }

    #[test]
    fn a_flat_transform_has_a_finite_inverse() {
        assert!(Transform::from_scale(0.0, 1.0).inverse().is_finite());
    }

    #[test]
    fn a_mirror_has_a_skew_of_a_half_turn() {
        assert_eq!(Transform::from_scale(1.0, -1.0).skew(), 180.0);
    }
}
