/// The side of the built-in soft dot, in texels.
pub const DOT_SIZE: u32 = 64;

/// The alpha of one texel of the built-in dot, which is white throughout.
pub fn dot_alpha(column: u32, row: u32) -> u8 {
    const SOLID_RADIUS: f64 = 0.35;
    let from_centre = |texel: u32| (f64::from(texel) + 0.5) / f64::from(DOT_SIZE) - 0.5;
    let radius = 2.0 * glam::DVec2::new(from_centre(column), from_centre(row)).length();
    let falloff = (1.0 - (radius - SOLID_RADIUS) / (1.0 - SOLID_RADIUS)).clamp(0.0, 1.0);
    (255.0 * libm::pow(falloff, 1.6)).round() as u8
}

#[cfg(test)]
mod tests {
    #[test]
    fn middle_row_has_the_formats_values() {
        assert_eq!([32, 44, 52, 60, 63].map(|column| super::dot_alpha(column, 32)), [255, 230, 99, 15, 1]);
    }
}
