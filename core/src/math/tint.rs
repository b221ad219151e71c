use bytemuck::{Pod, Zeroable};

use super::Color;

/// A colour and perhaps a dark colour, side by side so that one SIMD operation does for both.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tint {
    pub color: Color,
    /// Its alpha is 1, or it is all zeros if there is none.
    dark: Color,
}

impl Tint {
    pub(crate) fn new(color: Color, dark: Option<Color>) -> Self {
        Self { color, dark: dark.map_or(Color::zeroed(), |dark| Color { a: 1.0, ..dark }) }
    }

    /// What multiplies a slot's colour by this one, and leaves its dark colour alone.
    pub(crate) fn of_image(color: Color) -> Self {
        Self { color, dark: Color::WHITE }
    }

    #[inline]
    pub(crate) fn dark(&self) -> Option<Color> {
        (self.dark.a != 0.0).then_some(self.dark)
    }

    pub(crate) fn set_dark(&mut self, dark: Color) {
        *self = Self::new(self.color, Some(dark));
    }

    /// Red, green, blue and alpha, and then the dark colour's red, green and blue.
    #[inline(always)]
    pub(crate) fn channels(&self) -> &[f32; 8] {
        bytemuck::cast_ref(self)
    }

    /// The dark colour's must be written only if there is one.
    #[inline(always)]
    pub(crate) fn channels_mut(&mut self) -> &mut [f32; 8] {
        bytemuck::cast_mut(self)
    }
}
