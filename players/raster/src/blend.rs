//! The four blend modes, on premultiplied bytes.

use ossein::draw::BlendMode;

pub(crate) type Pixel = [u8; 4];

/// A colour, and how it is laid on what is there.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub color: Pixel,
    pub mode: BlendMode,
}

impl Ink {
    /// Whether the result is its colour, whatever was there.
    #[inline(always)]
    pub(crate) fn hides(self) -> bool {
        self.mode == BlendMode::Normal && self.color[3] == 255
    }

    /// Blends it onto each pixel. The loops have a fixed length, for the compiler to turn into SIMD.
    #[inline(always)]
    pub(crate) fn onto<const N: usize>(self, mut pixels: [Pixel; N]) -> [Pixel; N] {
        let (sources, transparency) = ([self.color; N], 255 - self.color[3]);
        let channels = pixels.as_flattened_mut().iter_mut().zip(sources.as_flattened());
        match self.mode {
            BlendMode::Normal => channels.for_each(|(old, new)| *old = new.saturating_add(times(*old, transparency))),
            BlendMode::Additive => channels.for_each(|(old, new)| *old = new.saturating_add(*old)),
            BlendMode::Screen => channels.for_each(|(old, new)| *old = new.saturating_add(times(*old, 255 - new))),
            BlendMode::Multiply => {
                channels.for_each(|(old, new)| *old = times(*old, *new).saturating_add(times(*old, transparency)))
            }
        }
        pixels
    }
}

/// The product of two fractions of 255, correctly rounded.
#[inline(always)]
pub(crate) fn times(one: u8, other: u8) -> u8 {
    let product = u16::from(one) * u16::from(other) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

pub(crate) fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> Pixel {
    [times(red, alpha), times(green, alpha), times(blue, alpha), alpha]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_product_is_correctly_rounded() {
        for (one, other) in (0..=255).flat_map(|one| (0..=255).map(move |other| (one, other))) {
            assert_eq!(times(one, other), (f64::from(one) * f64::from(other) / 255.0).round() as u8);
        }
    }
}
