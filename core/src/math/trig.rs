//! Sines, cosines and arctangents, for where the last bit need not be that of `libm`.
//!
//! They are within a few units in the last place of the true values, and the same bits on every CPU.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};
use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, u64x4};
use glam::DVec2;

/// Beyond this many radians, taking off quarter turns in two parts is not exact.
pub(crate) const MAX_QUICK_RADIANS: f64 = 1e6;

/// π/2, as a part with 33 bits and the rest.
const QUARTER_TURN: [f64; 2] = [1.570_796_326_734_125_6, 6.077_100_506_506_192e-11];

/// Adding this rounds to a whole number, and leaves that number in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// The Taylor coefficients of cos x and of sin x / x, by powers of x².
const SERIES: [[f64; 2]; 9] = {
    let mut series = [[1.0; 2]; 9];
    let mut term = 1;
    while term < series.len() {
        let power = 2.0 * term as f64;
        let cosine = -series[term - 1][1] / power;
        series[term] = [cosine, cosine / (power + 1.0)];
        term += 1;
    }
    series
};

/// The series at `square`, in pairs of terms so that few steps wait for each other.
#[inline(always)]
fn series<T: Copy + Add<Output = T> + Mul<Output = T>>(square: T, term: impl Fn(usize) -> T) -> T {
    let fourth = square * square;
    let low = (term(1) + term(2) * square) + (term(3) + term(4) * square) * fourth;
    let high = (term(5) + term(6) * square) + (term(7) + term(8) * square) * fourth;
    term(0) + square * (low + high * (fourth * fourth))
}

/// The nearest number of quarter turns, with [`ROUNDER`] added, and what is left of the angle.
#[inline(always)]
fn reduce<T>(radians: T) -> (T, T)
where
    T: Copy + Sub<Output = T> + Add<f64, Output = T> + Mul<f64, Output = T>,
{
    let rounded = radians * FRAC_2_PI + ROUNDER;
    let quarters = rounded + -ROUNDER;
    (rounded, radians - quarters * QUARTER_TURN[0] - quarters * QUARTER_TURN[1])
}

/// The unit vector at an angle.
#[inline]
pub(crate) fn quick_direction(radians: f64) -> DVec2 {
    if radians.abs() < 0.78 { direction_near_zero(radians) } else { direction_by_quarters(radians) }
}

#[inline]
fn direction_near_zero(radians: f64) -> DVec2 {
    series(DVec2::splat(radians * radians), |term| SERIES[term].into()) * DVec2::new(1.0, radians)
}

#[inline(never)]
fn direction_by_quarters(radians: f64) -> DVec2 {
    if radians.abs() < MAX_QUICK_RADIANS {
        let (quarters, rest) = reduce(radians);
        let unit = direction_near_zero(rest);
        [unit, unit.perp(), -unit, -unit.perp()][quarters.to_bits() as usize % 4]
    } else {
        super::direction(radians)
    }
}

/// The cosines and the sines of four angles, each of less than [`MAX_QUICK_RADIANS`].
#[inline(always)]
pub(crate) fn quick_directions<S: Simd>(radians: f64x4<S>) -> [f64x4<S>; 2] {
    let (simd, (quarters, rest)) = (radians.simd, reduce(radians));
    let cosine = series(
        rest * rest,
        #[inline(always)]
        |term| f64x4::splat(simd, SERIES[term][0]),
    );
    let sine = series(
        rest * rest,
        #[inline(always)]
        |term| f64x4::splat(simd, SERIES[term][1]),
    ) * rest;

    let quarters: u64x4<S> = quarters.to_bits();
    let is_odd = (quarters & 1).simd_eq(1);
    let (cosine_sign, sine_sign) = (((quarters + 1) & 2) << 62, (quarters & 2) << 62);
    [
        f64x4::from_bits(is_odd.select(sine, cosine).to_bits() ^ cosine_sign),
        f64x4::from_bits(is_odd.select(cosine, sine).to_bits() ^ sine_sign),
    ]
}

/// A little more than the tangent of an eighth of a half turn.
const MAX_SMALL_TANGENT: f64 = 0.4143;

/// (atan t / t − 1) / t² by powers of t², as a Chebyshev fit up to that tangent. It puts atan t out by 6e-18 of itself.
const ARCTANGENT_SERIES: [f64; 11] = [
    -0.333_333_333_333_333_3,
    0.199_999_999_999_955_05,
    -0.142_857_142_846_629_4,
    0.111_111_110_149_666_4,
    -0.090_909_045_663_543_99,
    0.076_921_829_174_611_61,
    -0.066_645_075_975_616_75,
    0.058_581_154_762_998_84,
    -0.050_852_748_016_420_944,
    0.039_226_605_510_871_36,
    -0.019_170_700_393_742_99,
];

/// The angle of a vector, in radians.
#[inline]
pub(crate) fn quick_angle(vector: DVec2) -> f64 {
    if vector.y.abs() < vector.x * MAX_SMALL_TANGENT {
        small_arctangent(vector.y / vector.x)
    } else {
        angle_by_eighths(vector)
    }
}

/// The nearest number of eighth turns, and the small angle that is left.
#[inline(never)]
fn angle_by_eighths(vector: DVec2) -> f64 {
    let DVec2 { x, y } = vector.abs();
    if !(1e-300..1e300).contains(&(x + y)) {
        return super::angle_of(vector);
    }
    let (eighths, tangent) = match () {
        _ if y < x * MAX_SMALL_TANGENT => (0.0, y / x),
        _ if x < y * MAX_SMALL_TANGENT => (2.0, -x / y),
        _ => (1.0, (y - x) / (y + x)),
    };
    let (eighths, tangent) = if vector.x < 0.0 { (4.0 - eighths, -tangent) } else { (eighths, tangent) };
    (eighths * FRAC_PI_4 + small_arctangent(tangent)).copysign(vector.y)
}

/// In pairs of terms, so that few steps wait for each other.
#[inline]
fn small_arctangent(tangent: f64) -> f64 {
    let square = tangent * tangent;
    let (fourth, terms) = (square * square, &ARCTANGENT_SERIES);
    let (eighth, pair) = (fourth * fourth, |first: usize| terms[first] + terms[first + 1] * square);
    let low = (pair(0) + pair(2) * fourth) + (pair(4) + pair(6) * fourth) * eighth;
    let high = pair(8) + terms[10] * fourth;
    // Not a plain sum, which would lose the sign of a zero.
    tangent - (0.0 - tangent * square * (low + high * (eighth * eighth)))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use fearless_simd::Level;

    use crate::simd::with_simd;

    use super::*;
    use crate::math::direction;

    fn angles() -> impl Iterator<Item = f64> {
        (-2000..2000).map(f64::from).flat_map(|step| [step / 137.0, step * 499.0, step * FRAC_PI_2, step * 1e-9])
    }

    #[test]
    fn agrees_with_the_plain_sine_and_cosine() {
        for angle in angles().chain([1e7, -1e300]) {
            let (quick, plain) = (quick_direction(angle), direction(angle));
            assert!((quick - plain).abs().cmple(plain.abs() * 5e-16 + 1e-19).all(), "{angle}: {quick} for {plain}");
        }
        assert!(quick_direction(-0.0).y.is_sign_negative() && quick_direction(f64::NAN).is_nan());
    }

    #[test]
    fn agrees_with_the_plain_arctangent() {
        let special = [0.0, -0.0, 1.0, -1.0, 1e-300, f64::INFINITY];
        let on_axes = special.into_iter().flat_map(|x| special.map(|y| DVec2::new(x, y)));
        for vector in angles().map(|angle| direction(angle) * 3.0).chain(on_axes) {
            let (quick, plain) = (quick_angle(vector), crate::math::angle_of(vector));
            assert!((quick - plain).abs() <= plain.abs() * 6e-16, "{vector}: {quick} for {plain}");
            assert_eq!(quick.is_sign_negative(), plain.is_sign_negative());
        }
    }

    #[test]
    fn four_at_once_give_the_same_bits_at_every_width() {
        for level in [Level::baseline(), Level::new()] {
            for angle in angles() {
                let [cosines, sines] =
                    with_simd!(level, simd => quick_directions(f64x4::splat(simd, angle)).map(|lanes| *lanes));
                assert_eq!(
                    [cosines[3], sines[3]].map(f64::to_bits),
                    quick_direction(angle).to_array().map(f64::to_bits)
                );
            }
        }
    }
}
