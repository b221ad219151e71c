//! Angles, transforms and colours.
//!
//! Trigonometry comes from `libm`, and every formula keeps the reference's order of operations: at a half turn, the
//! last bit decides which way a bone swings.

mod color;
mod local;
mod tint;
mod transform;
mod trig;

pub use color::Color;
pub use local::{BoneProperty, LocalTransform};
pub(crate) use tint::Tint;
pub use transform::Transform;
pub(crate) use trig::{MAX_QUICK_RADIANS, quick_angle, quick_direction, quick_directions};

use glam::DVec2;

/// The low bits of a 64-bit number, for which one of 32 bits has no room.
pub(crate) const BITS_BEYOND_32: u64 = (1 << 29) - 1;

/// `from` at a share of 0 and `to` at 1, with no limit on the share.
#[inline]
pub(crate) fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// The same direction in (−180, 180].
#[inline]
pub(crate) fn wrap_degrees(degrees: f64) -> f64 {
    let within_turn = remainder(degrees, 360.0);
    if within_turn > 180.0 {
        within_turn - 360.0
    } else if within_turn <= -180.0 {
        within_turn + 360.0
    } else {
        within_turn
    }
}

/// `value % period` for a positive period, without the call where the answer is plain.
#[inline]
pub(crate) fn remainder(value: f64, period: f64) -> f64 {
    if value.abs() < period {
        value
    } else if value > 0.0 && value < 2.0 * period {
        value - period // Exact, as the two are within a factor of two.
    } else if value > 0.0 && value < period * 1e8 && f64::from(period as f32) == period {
        // A period of 24 bits times a count of 27 is exact, and so is taking that off.
        let rest = value - f64::from((value / period) as u32) * period;
        if rest < 0.0 { rest + period } else { rest }
    } else {
        value % period
    }
}

/// `value` brought into [0, period). The sum rounds low bits away, as it does in the reference.
#[inline]
pub(crate) fn modulo(value: f64, period: f64) -> f64 {
    remainder(remainder(value, period) + period, period)
}

/// `value.floor()`, without the call that CPUs before SSE4.1 need for it.
#[inline]
pub(crate) fn floor(value: f64) -> f64 {
    if value > 0.0 && value < 1e9 { f64::from(value as i32) } else { value.floor() }
}

/// Stands in for a divisor that may be exactly 0.
#[inline]
pub fn or_one(value: f64) -> f64 {
    if value == 0.0 { 1.0 } else { value }
}

#[inline]
pub(crate) fn saturate(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

/// The unit vector at an angle.
#[inline]
pub(crate) fn direction(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

/// The angle of a vector, in radians.
#[inline]
pub(crate) fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_turn_is_always_positive() {
        assert_eq!([180.0, -180.0, 540.0, 190.0, -730.0].map(wrap_degrees), [180.0, 180.0, 180.0, -170.0, -10.0]);
    }

    #[test]
    fn the_short_cuts_give_the_plain_remainder() {
        for period in [0.1, 1.0 / 3.0, 360.0, f64::from(0.7f32)] {
            for step in -500..500 {
                let value = f64::from(step) * period / 100.0;
                assert_eq!(remainder(value, period).to_bits(), (value % period).to_bits(), "{value} % {period}");
            }
        }
    }

    #[test]
    fn the_standard_conversions_use_the_formats_constants() {
        assert_eq!((1f64.to_radians(), 1f64.to_degrees()), (0.017453292519943295, 57.29577951308232));
    }
}
