//! Keys and their curves as straight segments, ten for each Bézier. All are held in 32 bits, as in the reference.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f64x4};
use glam::DVec2;

use crate::animation::{Point, PolylineWriter};
use crate::format::spine::export::{Curves, Span};
use crate::simd::with_simd;

/// Where a deform's progress ends, for the inner points of its Béziers.
const NEARLY_ONE: f64 = 0.999_999_99;

/// What each control point counts for, at each inner tenth of a cubic's parameter.
const BASIS: [[f64; 4]; 9] = {
    let mut basis = [[0.0; 4]; 9];
    let mut point = 0;
    while point < basis.len() {
        let along = (point + 1) as f64 / 10.0;
        // The reference steps by a rounded constant, and so drifts.
        let (rest, drift) = (1.0 - along, 2e-11 * (point + 1) as f64);
        basis[point] = [
            rest * rest * rest - drift,
            3.0 * (rest * rest * along + drift),
            3.0 * (rest * along * along - drift),
            along * along * along + drift,
        ];
        point += 1;
    }
    basis
};

pub(super) fn narrowed(number: f64) -> f64 {
    f64::from(number as f32)
}

impl Curves<'_> {
    /// At least as many points as the lines of all its channels have.
    pub(super) fn point_count(&self) -> usize {
        (2 * self.spans.len() + 3) * self.channels + BASIS.len() * self.handles.len()
    }

    /// The value that a channel has from time 0 on, if it has only one.
    pub(super) fn fixed_value(&self, channel: usize, times: &[f64]) -> Option<f32> {
        let first = self.values[channel];
        let is_fixed = times[0] == 0.0
            && self.values[channel..].iter().step_by(self.channels).all(|&value| value == first)
            && self
                .handles
                .iter()
                .skip(channel)
                .step_by(self.channels)
                .all(|each| each[1] == first && each[3] == first);
        is_fixed.then_some(first as f32)
    }

    /// Whether a channel has the same keys as the one before it.
    pub(super) fn repeats(&self, channel: usize) -> bool {
        channel > 0
            && self.values.chunks(self.channels).all(|key| key[channel] == key[channel - 1])
            && self.handles.chunks(self.channels).all(|each| each[channel] == each[channel - 1])
    }

    pub(super) fn write_channel(&self, level: Level, channel: usize, times: &[f64], lines: &mut PolylineWriter) {
        let key = |key: usize| DVec2::new(times[key], self.values[key * self.channels + channel]);
        let mut handles = self.handles.iter().skip(channel).step_by(self.channels);
        with_simd!(level, simd => lines.add_line(#[inline(always)] |points| {
            let mut from = key(0);
            for (index, &span) in self.spans.iter().enumerate() {
                let to = key(index + 1);
                write_span(simd, span, [from, to], &mut handles, points);
                from = to;
            }
            points.push(from.as_vec2().into());
        }));
    }

    /// A deform's progress, which runs from 0 to 1 between each key and the next.
    pub(super) fn write_progress(&self, times: &[f64], lines: &mut PolylineWriter) {
        let mut handles = self.handles.iter();
        with_simd!(Level::baseline(), simd => lines.add_line(#[inline(always)] |points| {
            for (&span, &[from, to]) in self.spans.iter().zip(times.array_windows()) {
                write_span(simd, span, [DVec2::new(from, 0.0), DVec2::new(to, NEARLY_ONE)], &mut handles, points);
                points.push([to as f32, 1.0]);
            }
            points.push([times[self.spans.len()] as f32, 0.0]);
        }));
    }
}

/// All the points of a span but the key that ends it.
#[inline(always)]
fn write_span<'a, S: Simd>(
    simd: S,
    span: Span,
    [from, to]: [DVec2; 2],
    handles: &mut impl Iterator<Item = &'a [f64; 4]>,
    points: &mut Vec<Point>,
) {
    points.push(from.as_vec2().into());
    match span {
        Span::Linear => {}
        Span::Stepped => points.push([to.x as f32, from.y as f32]),
        Span::Bezier => {
            let Some(&[first_time, first, second_time, second]) = handles.next() else { return };
            let controls = [from, DVec2::new(first_time, first), DVec2::new(second_time, second), to];
            points.extend_from_slice(&inner_points(simd, controls));
        }
    }
}

#[inline(always)]
fn inner_points<S: Simd>(simd: S, controls: [DVec2; 4]) -> [Point; BASIS.len()] {
    let early = two_points(simd, controls, [0, 1]).narrow(two_points(simd, controls, [2, 3]));
    let late = two_points(simd, controls, [4, 5]).narrow(two_points(simd, controls, [6, 7]));
    let last = two_points(simd, controls, [8, 8]);
    let mut points = [[last[0] as f32, last[1] as f32]; BASIS.len()];
    points[..4].as_flattened_mut().copy_from_slice(&*early);
    points[4..8].as_flattened_mut().copy_from_slice(&*late);
    points
}

/// The time and the value of one inner point, and those of another.
#[inline(always)]
fn two_points<S: Simd>(simd: S, controls: [DVec2; 4], [one, other]: [usize; 2]) -> f64x4<S> {
    let share = {
        #[inline(always)]
        |index: usize| {
            let (DVec2 { x, y }, one, other) = (controls[index], BASIS[one][index], BASIS[other][index]);
            f64x4::simd_from(simd, [x, y, x, y]) * f64x4::simd_from(simd, [one, one, other, other])
        }
    };
    share(0) + share(1) + share(2) + share(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bezier_has_the_formats_check_values() {
        let handles = &[[0.75, 10.0, 1.25, 70.0]];
        let curves = Curves { channels: 1, values: &[10.0, 50.0], spans: &[Span::Bezier], handles };
        let mut lines = PolylineWriter::default();
        curves.write_channel(Level::new(), 0, &[0.5, 1.5], &mut lines);
        let lines = lines.finish(1.5);
        let checks =
            [(0.582, 11.66), (1.0, 37.5), (1.418, 53.74), (0.55, 11.012195), (0.8, 23.849542), (1.2, 49.09725)];
        for (time, value) in checks {
            assert!((lines.at(time).value(0).unwrap() - value).abs() < 5e-6, "at {time}");
        }
    }
}
