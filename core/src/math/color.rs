use bytemuck::{Pod, Zeroable};
use glam::Vec4;

use super::mix;

/// A straight (not premultiplied) colour in gamma space, with channels from 0 to 1.
///
/// Curves that overshoot can take a channel outside that range; it is limited only when it is written to a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity.
    pub a: f32,
}

impl Color {
    /// Opaque white, which tints nothing.
    pub const WHITE: Self = Self::new(1.0, 1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// A colour from its channels.
    pub const fn new(r: f32, g: f32, b: f32, a: f32) -> Self {
        Self { r, g, b, a }
    }

    /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`. The `#` is optional.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text).as_bytes();
        let digit = |index: usize| char::from(digits[index]).to_digit(16);
        let (channels, width) = match digits.len() {
            length @ (3 | 4) => (length, 1),
            6 | 7 => (3, 2),
            8.. => (4, 2),
            _ => return None,
        };
        let mut rgba = [1.0; 4];
        for (index, channel) in rgba.iter_mut().enumerate().take(channels) {
            *channel = (digit(index * width)? * 16 + digit(index * width + width - 1)?) as f32 / 255.0;
        }
        Some(rgba.into())
    }

    /// The channels as bytes, limited to their range and rounded.
    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        // Adding 2²³ rounds to a whole number and leaves it in the low bits, which is far cheaper than four casts.
        let scaled = Vec4::from_array(self.into()) * 255.0;
        let limited = Vec4::select(scaled.cmpgt(Vec4::ZERO), scaled, Vec4::ZERO);
        let [r, g, b, a] = (limited.min(Vec4::splat(255.0)) + 8_388_608.0).to_array();
        [r.to_bits() as u8, g.to_bits() as u8, b.to_bits() as u8, a.to_bits() as u8]
    }

    /// This colour at a share of 0 and `other` at 1, channel by channel.
    #[inline]
    pub fn mix(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.to_f64(), other.to_f64());
        Self::from_f64(std::array::from_fn(|channel| mix(from[channel], to[channel], share)))
    }

    #[inline]
    pub(crate) fn to_f64(self) -> [f64; 4] {
        <[f32; 4]>::from(self).map(f64::from)
    }

    #[inline]
    pub(crate) fn from_f64(channels: [f64; 4]) -> Self {
        channels.map(|channel| channel as f32).into()
    }
}

impl std::ops::Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        (Vec4::from_array(self.into()) * Vec4::from_array(other.into())).to_array().into()
    }
}

impl From<[f32; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [f32; 4] {
    #[inline]
    fn from(Color { r, g, b, a }: Color) -> Self {
        [r, g, b, a]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read() {
        let bytes = |text| Color::from_hex(text).map(Color::to_bytes);
        assert_eq!(bytes("#f80"), Some([255, 136, 0, 255]));
        assert_eq!(bytes("F804"), Some([255, 136, 0, 68]));
        assert_eq!(bytes("#102030"), Some([16, 32, 48, 255]));
        assert_eq!(bytes("#10203040"), Some([16, 32, 48, 64]));
        assert_eq!(["", "#12", "red", "#12345", "#éééé"].map(bytes), [None; 5]);
    }

    #[test]
    fn bytes_are_the_plainly_limited_and_rounded_channels() {
        for channel in (-100..1100).map(|step| f64::from(step) / 997.0).chain([f64::NAN, f64::INFINITY, -1e300]) {
            assert_eq!(Color::from_f64([channel; 4]).to_bytes(), [(channel * 255.0).round() as u8; 4], "{channel}");
        }
    }
}
