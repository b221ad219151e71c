//! The colour of a textured triangle at a pixel.

use glam::{DMat2, DVec2, Vec2, Vec4, Vec4Swizzles};
use ossein::draw::{Filter, Sampling, Vertex, Wrap};
use ossein_assets::Image;

use crate::blend::Pixel;

/// What a batch samples: an image, and any mip levels after it.
#[derive(Clone, Copy)]
pub(crate) struct Texture<'a> {
    pub levels: &'a [Image],
    pub sampling: Sampling,
}

/// One triangle's mapping, filter and tint. All three are the same across it.
pub(crate) struct Shader<'a> {
    level: Level<'a>,
    /// The next smaller level, and its share.
    smaller: Option<(Level<'a>, f32)>,
    /// What each channel of a texel adds to that channel, and what its alpha adds to all.
    tint: [Vec4; 2],
}

impl<'a> Shader<'a> {
    pub(crate) fn new(texture: Texture<'a>, [first, second, third]: [&Vertex; 3]) -> Self {
        let wide = |pair: [f32; 2]| Vec2::from(pair).as_dvec2();
        let sides = |pick: fn(&Vertex) -> [f32; 2]| {
            DMat2::from_cols(wide(pick(second)) - wide(pick(first)), wide(pick(third)) - wide(pick(first)))
        };
        let uv_per_pixel = sides(|vertex| vertex.uv) * sides(|vertex| vertex.position).inverse();
        let first_pixels_uv = wide(first.uv) + uv_per_pixel * (DVec2::splat(0.5) - wide(first.position));

        let Texture { levels, sampling } = texture;
        let size = size_of(&levels[0]);
        let texels_per_pixel = (uv_per_pixel.x_axis * size).length().max((uv_per_pixel.y_axis * size).length());
        let filter = if texels_per_pixel > 1.0 { sampling.min } else { sampling.mag };
        let level = |index: usize| {
            let image = &levels[index.min(levels.len() - 1)];
            let steps = [first_pixels_uv, uv_per_pixel.x_axis, uv_per_pixel.y_axis].map(|uv| uv * size_of(image));
            Level { image, filter, wrap: [sampling.wrap_u, sampling.wrap_v], steps }
        };
        let depth = || libm::log2(texels_per_pixel);
        let (level, smaller) = match sampling.mipmap.filter(|_| texels_per_pixel > 1.0) {
            None => (level(0), None),
            Some(Filter::Nearest) => (level((depth() + 0.5) as usize), None),
            Some(Filter::Linear) => {
                (level(depth() as usize), Some((level((depth() + 1.0) as usize), depth().fract() as f32)))
            }
        };

        let (light, dark) = (floats(first.color) / 255.0, floats(first.dark).with_w(0.0) / 255.0);
        Self { level, smaller, tint: [(light.with_w(1.0) - dark) * light.w, dark * light.w] }
    }

    #[inline(always)]
    pub(crate) fn color_at(&self, x: usize, y: usize) -> Pixel {
        let pixel = DVec2::new(f64::from(x as u32), f64::from(y as u32));
        let mut texel = self.level.sample(pixel);
        if let Some((smaller, share)) = &self.smaller {
            texel = texel.lerp(smaller.sample(pixel), *share);
        }
        bytes(texel * self.tint[0] + texel.wwww() * self.tint[1])
    }
}

struct Level<'a> {
    image: &'a Image,
    filter: Filter,
    wrap: [Wrap; 2],
    /// In texels: where the centre of pixel (0, 0) lies, and how far the next pixel to the right and the next below do.
    steps: [DVec2; 3],
}

impl Level<'_> {
    /// From 0 to 255.
    #[inline(always)]
    fn sample(&self, pixel: DVec2) -> Vec4 {
        let point = self.steps[0] + self.steps[1] * pixel.x + self.steps[2] * pixel.y;
        let ([width, height], texels) = (self.image.size(), self.image.pixels());
        let column = |x: i64| wrap(x, width, self.wrap[0]);
        let row_start = |y: i64| wrap(y, height, self.wrap[1]) * width as usize;
        if self.filter == Filter::Nearest {
            let [x, y] = in_256ths(point);
            return floats(texels[row_start(y >> 8) + column(x >> 8)]);
        }
        let [x, y] = in_256ths(point - 0.5);
        let (left, right) = (column(x >> 8), column((x >> 8) + 1));
        let [top, bottom] = [row_start(y >> 8), row_start((y >> 8) + 1)];
        let across = |start: usize| mix(spread(texels[start + left]), spread(texels[start + right]), x as u8);
        let mixed = mix(across(top), across(bottom), y as u8);
        floats([0, 32, 16, 48].map(|shift| (mixed >> shift) as u8))
    }
}

/// Rounded to the precision of a GPU's filter.
#[inline(always)]
fn in_256ths(point: DVec2) -> [i64; 2] {
    // A sum this large has whole numbers in its lowest bits.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    (point * 256.0 + ROUNDER).to_array().map(|sum| sum.to_bits().wrapping_sub(ROUNDER.to_bits()) as i64)
}

const ALTERNATE_BYTES: u64 = 0x00ff_00ff_00ff_00ff;

/// Red, blue, green and alpha, in 16 bits each, so that one multiplication serves all four.
#[inline(always)]
fn spread(texel: Pixel) -> u64 {
    let packed = u64::from(u32::from_le_bytes(texel));
    (packed | packed << 24) & ALTERNATE_BYTES
}

#[inline(always)]
fn mix(one: u64, other: u64, share_in_256ths: u8) -> u64 {
    let share = u64::from(share_in_256ths);
    (one * (256 - share) + other * share + 0x0080_0080_0080_0080) >> 8 & ALTERNATE_BYTES
}

#[inline(always)]
fn wrap(texel: i64, side: u32, wrap: Wrap) -> usize {
    let side = i64::from(side);
    (match wrap {
        _ if (0..side).contains(&texel) => texel,
        Wrap::Clamp => texel.clamp(0, side - 1),
        Wrap::Repeat => texel.rem_euclid(side),
        Wrap::MirroredRepeat => texel.rem_euclid(2 * side).min(2 * side - 1 - texel.rem_euclid(2 * side)),
    }) as usize
}

fn size_of(image: &Image) -> DVec2 {
    image.size().map(f64::from).into()
}

#[inline(always)]
fn floats(bytes: [u8; 4]) -> Vec4 {
    Vec4::from_array(bytes.map(f32::from))
}

#[inline(always)]
fn bytes(color: Vec4) -> Pixel {
    const ROUNDER: f32 = (1 << 23) as f32;
    (color.clamp(Vec4::ZERO, Vec4::splat(255.0)) + ROUNDER).to_array().map(|sum| sum.to_bits() as u8)
}
