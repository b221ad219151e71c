use super::mix;

/// A straight (not premultiplied) colour in gamma space, with channels from 0 to 1.
///
/// Curves that overshoot can take a channel outside that range; it is limited only when it is written to a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f64,
    /// Green.
    pub g: f64,
    /// Blue.
    pub b: f64,
    /// Opacity.
    pub a: f64,
}

impl Color {
    /// Opaque white, which tints nothing.
    pub const WHITE: Self = Self::new(1.0, 1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::new(0.0, 0.0, 0.0, 1.0);

    /// A colour from its channels.
    pub const fn new(r: f64, g: f64, b: f64, a: f64) -> Self {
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
            *channel = f64::from(digit(index * width)? * 16 + digit(index * width + width - 1)?) / 255.0;
        }
        Some(rgba.into())
    }

    /// The channels as bytes, limited to their range and rounded.
    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        // Adding 2²³ rounds to a whole number and leaves it in the low bits, which is far cheaper than four casts.
        let scaled = glam::DVec4::from_array(self.into()).as_vec4() * 255.0;
        let limited = glam::Vec4::select(scaled.cmpgt(glam::Vec4::ZERO), scaled, glam::Vec4::ZERO);
        let [r, g, b, a] = (limited.min(glam::Vec4::splat(255.0)) + 8_388_608.0).to_array().map(f32::to_bits);
        // The shifts push out all but that number.
        (r & 0xff | g << 8 | b << 16 | a << 24).to_le_bytes()
    }

    /// This colour at a share of 0 and `other` at 1, channel by channel.
    #[inline]
    pub fn mix(self, other: Self, share: f64) -> Self {
        self.zip(other, |from, to| mix(from, to, share))
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self::new(join(self.r, other.r), join(self.g, other.g), join(self.b, other.b), join(self.a, other.a))
    }
}

impl std::ops::Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.zip(other, |left, right| left * right)
    }
}

impl From<[f64; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [f64; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl From<Color> for [f64; 4] {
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
            assert_eq!(Color::from([channel; 4]).to_bytes(), [(channel * 255.0).round() as u8; 4], "{channel}");
        }
    }
}
