//! Pixels, as renderers sample them.

use std::borrow::Cow;
use std::fmt;

/// Rows of RGBA bytes, top first, in gamma space and multiplied by their alpha. It has at least one pixel.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// `None` if there are no pixels, or not as many as the size says.
    pub(crate) fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Option<Self> {
        let fits = pixels.len() as u64 == u64::from(size[0]) * u64::from(size[1]);
        (fits && !pixels.is_empty()).then_some(Self { size, pixels })
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its pixels.
    #[inline]
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The next mip level: each side halved and rounded down. `None` once it is a single pixel.
    #[doc(hidden)]
    pub fn halved(&self) -> Option<Self> {
        if self.size == [1, 1] {
            return None;
        }
        let [width, height] = self.size.map(|side| side as usize);
        let size = self.size.map(|side| (side / 2).max(1));
        let average = |column: usize, row: usize| {
            let block = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
                self.pixels[(2 * row + down).min(height - 1) * width + (2 * column + right).min(width - 1)]
            });
            [0, 1, 2, 3]
                .map(|channel| ((block.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8)
        };
        let rows = (0..size[1] as usize).flat_map(|row| (0..size[0] as usize).map(move |column| average(column, row)));
        Self::new(size, rows.collect())
    }

    /// The mip levels that a device with this limit on a texture's sides can hold. If none fits, the last is halved
    /// until it does.
    pub fn levels_within(levels: &[Self], max_side: u32) -> Cow<'_, [Self]> {
        let fits = |image: &Self| image.size.iter().all(|side| *side <= max_side);
        match levels.iter().position(fits) {
            Some(first) => levels[first..].into(),
            None => {
                Vec::from_iter(std::iter::successors(levels.last().and_then(Self::halved), Self::halved).find(fits))
                    .into()
            }
        }
    }

    pub(crate) fn premultiply(&mut self) {
        for [color @ .., alpha] in &mut self.pixels {
            for channel in color {
                *channel = ((u32::from(*channel) * u32::from(*alpha) + 127) / 255) as u8;
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.pixels.as_flattened().len()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_averages_blocks_down_to_one_pixel() {
        let image = Image::new([4, 1], [0, 100, 200, 255].map(|value| [value; 4]).into()).unwrap();
        let half = image.halved().unwrap();
        assert_eq!((half.size(), half.pixels()), ([2, 1], &[[50; 4], [228; 4]][..]));
        assert_eq!(half.halved().unwrap().pixels(), [[139; 4]]);
        assert_eq!(half.halved().unwrap().halved(), None);
    }

    #[test]
    fn levels_that_are_too_large_are_left_out_or_halved() {
        let levels: Vec<_> = std::iter::successors(Image::new([8, 1], vec![[0; 4]; 8]), Image::halved).collect();
        let widths = |levels, max| Vec::from_iter(Image::levels_within(levels, max).iter().map(|level| level.size[0]));
        assert_eq!(widths(&levels, 8), [8, 4, 2, 1]);
        assert_eq!(widths(&levels, 3), [2, 1]);
        assert_eq!(widths(&levels[..1], 3), [2]);
    }
}
