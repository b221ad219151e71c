//! From a bone's angles and scales to its axes in its parent's space.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use glam::DVec2;

use super::rescaled;
use crate::LocalTransform;
use crate::built_with::SPINE;
use crate::math::{MAX_QUICK_RADIANS, direction, quick_direction, quick_directions};
use crate::model::Solving;

/// A bone's x and y axes in its parent's space.
///
/// Refreshing takes its sines from `libm`, whose very bits the reference has: with a true π, half turns are knife edges.
#[inline(never)]
pub(crate) fn local_axes(local: &LocalTransform, solving: Solving) -> [DVec2; 2] {
    let (x_degrees, y_degrees) = (local.rotation + local.shear_x, local.rotation + 90.0 + local.shear_y);
    let (x, y) = if solving == Solving::Refreshing || !SPINE {
        (direction(x_degrees.to_radians()), direction(y_degrees.to_radians()))
    } else {
        let x = quick_direction(rescaled::radians(x_degrees));
        let is_square = local.shear_x == local.shear_y;
        (
            x,
            if is_square {
                x.perp() + x * rescaled::RIGHT_COSINE
            } else {
                quick_direction(rescaled::radians(y_degrees))
            },
        )
    };
    [x * local.scale_x, y * local.scale_y]
}

/// [`local_axes`] for four bones of a schedule, with the same bits.
#[inline(always)]
pub(super) fn four_local_axes<S: Simd>(
    simd: S,
    [a, b, c, d]: [&LocalTransform; 4],
    solving: Solving,
) -> [[DVec2; 2]; 4] {
    let lanes = |value: fn(&LocalTransform) -> f64| f64x4::simd_from(simd, [value(a), value(b), value(c), value(d)]);
    let (rotation, shear_x, shear_y) =
        (lanes(|local| local.rotation), lanes(|local| local.shear_x), lanes(|local| local.shear_y));
    let [x_radians, y_radians] =
        [rotation + shear_x, rotation + 90.0 + shear_y].map(|degrees| degrees * rescaled::radians(1.0));
    if (x_radians.abs() + y_radians.abs()).simd_lt(MAX_QUICK_RADIANS).any_false() {
        return [a, b, c, d].map(|local| local_axes(local, solving));
    }
    let [cosine, sine] = quick_directions(x_radians);
    let mut y_unit = [cosine * rescaled::RIGHT_COSINE - sine, sine * rescaled::RIGHT_COSINE + cosine];
    let is_square = shear_x.simd_eq(shear_y);
    if is_square.any_false() {
        let sheared = quick_directions(y_radians);
        y_unit = [is_square.select(y_unit[0], sheared[0]), is_square.select(y_unit[1], sheared[1])];
    }
    let (scale_x, scale_y) = (lanes(|local| local.scale_x), lanes(|local| local.scale_y));
    let (x_axis, y_axis) = ([cosine * scale_x, sine * scale_x], [y_unit[0] * scale_y, y_unit[1] * scale_y]);
    let axes =
        |lane: usize| [DVec2::new(x_axis[0][lane], x_axis[1][lane]), DVec2::new(y_axis[0][lane], y_axis[1][lane])];
    [axes(0), axes(1), axes(2), axes(3)]
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use crate::simd::with_simd;

    use super::*;
    use crate::model::Edition;

    #[test]
    fn four_at_once_agree_with_one_at_a_time_and_with_the_plain_formula() {
        let solving = Solving::Scheduled(Edition::V43);
        let locals = [(90.0, 0.0, 0.0), (-200.0, 5.0, 5.0), (30.0, 10.0, -20.0), (1e9, 0.0, 0.0)].map(
            |(rotation, shear_x, shear_y)| LocalTransform {
                x: 0.0,
                y: 0.0,
                rotation,
                scale_x: 2.0,
                scale_y: -3.0,
                shear_x,
                shear_y,
            },
        );
        for (level, chosen) in [Level::baseline(), Level::new()]
            .into_iter()
            .flat_map(|level| [[0, 1, 1, 0], [2, 0, 1, 2], [0, 1, 2, 3]].map(|chosen| (level, chosen)))
        {
            let four = chosen.map(|index| &locals[index]);
            assert_eq!(
                with_simd!(level, simd => four_local_axes(simd, four, solving)),
                four.map(|local| local_axes(local, solving))
            );
        }
        for local in &locals[..3] {
            let plain = |degrees, scale| direction(rescaled::radians(local.rotation + degrees)) * scale;
            let [x, y] = local_axes(local, solving);
            assert!(
                x.abs_diff_eq(plain(local.shear_x, 2.0), 1e-14)
                    && y.abs_diff_eq(plain(90.0 + local.shear_y, -3.0), 1e-14)
            );
        }
    }
}
