use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

/// A bone's place in its parent's space. Angles are degrees, counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct LocalTransform {
    /// The origin's x.
    pub x: f64,
    /// The origin's y.
    pub y: f64,
    /// The direction of the bone.
    pub rotation: f64,
    /// The length of the x axis.
    pub scale_x: f64,
    /// The length of the y axis.
    pub scale_y: f64,
    /// An extra angle for the x axis.
    pub shear_x: f64,
    /// An extra angle for the y axis.
    pub shear_y: f64,
}

/// One of the numbers of a [`LocalTransform`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoneProperty {
    /// [`LocalTransform::x`]
    X,
    /// [`LocalTransform::y`]
    Y,
    /// [`LocalTransform::rotation`]
    Rotation,
    /// [`LocalTransform::scale_x`]
    ScaleX,
    /// [`LocalTransform::scale_y`]
    ScaleY,
    /// [`LocalTransform::shear_x`]
    ShearX,
    /// [`LocalTransform::shear_y`]
    ShearY,
}

impl BoneProperty {
    /// All seven, in the order of the fields.
    pub const ALL: [Self; 7] =
        [Self::X, Self::Y, Self::Rotation, Self::ScaleX, Self::ScaleY, Self::ShearX, Self::ShearY];

    /// What documents and scripts call it.
    pub fn name(self) -> &'static str {
        ["x", "y", "rotation", "scaleX", "scaleY", "shearX", "shearY"][self as usize]
    }
}

impl LocalTransform {
    #[inline]
    pub(crate) fn position(&self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl Index<BoneProperty> for LocalTransform {
    type Output = f64;

    #[inline]
    fn index(&self, property: BoneProperty) -> &f64 {
        &bytemuck::cast_ref::<_, [f64; 7]>(self)[property as usize]
    }
}

impl IndexMut<BoneProperty> for LocalTransform {
    #[inline]
    fn index_mut(&mut self, property: BoneProperty) -> &mut f64 {
        &mut bytemuck::cast_mut::<_, [f64; 7]>(self)[property as usize]
    }
}
