/// The side of the built-in soft dot, in texels.
pub const DOT_SIZE: u32 = 64;

/// The alpha of one texel of the built-in dot, which is white throughout.
pub fn dot_alpha(column: u32, row: u32) -> u8 {
    const SOLID_RADIUS: f64 = 0.35;
    let from_centre = |texel: u32| (f64::from(texel) + 0.5) / f64::from(DOT_SIZE) - 0.5;
    let radius = 2.0 * glam::DVec2::new(from_centre(column), from_centre(row)).length();
    let falloff = (1.0 - (radius - SOLID_RADIUS) / (1.0 - SOLID_RADIUS)).clamp(0.0, 1.0);
    alpha_of(falloff)
}

/// `255 × falloff^(8/5)`, rounded. It is found bit by bit, since nothing else in an OpenBone page needs `pow`.
fn alpha_of(falloff: f64) -> u8 {
    let power = |base: f64, exponent| std::iter::repeat_n(base, exponent).product::<f64>();
    let rounds_up_to = |alpha: u8| power((f64::from(alpha) - 0.5) / 255.0, 5) <= power(falloff, 8);
    (0..8).rev().fold(0, |alpha, bit| if rounds_up_to(alpha | 1 << bit) { alpha | 1 << bit } else { alpha })
}

#[cfg(test)]
mod tests {
    #[test]
    fn middle_row_has_the_formats_values() {
        assert_eq!([32, 44, 52, 60, 63].map(|column| super::dot_alpha(column, 32)), [255, 230, 99, 15, 1]);
    }

    #[test]
    fn alpha_follows_the_formats_power() {
        for falloff in (0..=100_000).map(|step| f64::from(step) / 1e5) {
            assert_eq!(super::alpha_of(falloff), (255.0 * libm::pow(falloff, 1.6)).round() as u8, "{falloff}");
        }
    }
}
