//! Key times, and the tables that stand in for Bézier curves. Both are held in 32 bits, as in the reference.

use crate::animation::Curve;
use crate::format::spine::export::{Curves, Span};
use crate::model::CurveTable;

/// Where a deform's progress ends, for the inner points of its tables.
const NEARLY_ONE: f64 = 0.999_999_99;

pub(super) fn narrowed(number: f64) -> f64 {
    f64::from(number as f32)
}

/// The times, each with the way to the next. Without curves, every key is held.
pub(super) fn timing(times: &[f64], curves: Option<&Curves>) -> Box<[(f64, Curve)]> {
    let mut tables = 0..;
    let curve = |key: usize| match curves.and_then(|curves| curves.spans.get(key)) {
        Some(Span::Linear) => Curve::Linear,
        Some(Span::Bezier) => tables.next().map_or(Curve::Linear, Curve::Table),
        Some(Span::Stepped) | None => Curve::Stepped,
    };
    times.iter().map(|&time| narrowed(time)).zip((0..).map(curve)).collect()
}

impl Curves {
    pub(super) fn values_of(&self, channel: usize) -> Box<[f32]> {
        self.values.iter().skip(channel).step_by(self.channels).map(|&value| value as f32).collect()
    }

    pub(super) fn tables_of(&self, channel: usize, times: &[f64]) -> Box<[CurveTable]> {
        self.tables(channel, times, |key, [first, second]| {
            let [from, to] = [key, key + 1].map(|key| self.values[key * self.channels + channel]);
            points([from, first, second, to], to)
        })
    }

    pub(super) fn progress_tables(&self, times: &[f64]) -> Box<[CurveTable]> {
        self.tables(0, times, |_, [first, second]| points([0.0, first, second, NEARLY_ONE], 1.0))
    }

    /// `values` is given the key that starts a span, and the values of the span's two handles.
    fn tables(
        &self,
        channel: usize,
        times: &[f64],
        values: impl Fn(usize, [f64; 2]) -> [f32; 11],
    ) -> Box<[CurveTable]> {
        let keys = (0..self.spans.len()).filter(|&key| self.spans[key] == Span::Bezier);
        let handles = self.handles.iter().skip(channel).step_by(self.channels);
        let table = |(key, &[first_time, first, second_time, second]): (usize, &[f64; 4])| CurveTable {
            times: points([times[key], first_time, second_time, times[key + 1]], times[key + 1]),
            values: values(key, [first, second]),
        };
        keys.zip(handles).map(table).collect()
    }
}

/// One coordinate of a cubic at each tenth of its parameter.
fn points([start, first, second, end]: [f64; 4], last: f64) -> [f32; 11] {
    std::array::from_fn(|point| {
        let (along, rest) = (point as f64 / 10.0, 1.0 - point as f64 / 10.0);
        let exact =
            rest * rest * (rest * start + 3.0 * along * first) + along * along * (3.0 * rest * second + along * end);
        // The reference steps by a rounded constant.
        let drift = 2e-11 * point as f64 * (end - start + 3.0 * (first - second));
        (if point == 10 { last } else { exact + drift }) as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_the_formats_check_values() {
        let handles = vec![[0.75, 10.0, 1.25, 70.0]];
        let curves = Curves { channels: 1, values: vec![10.0, 50.0], spans: vec![Span::Bezier], handles };
        let table = &curves.tables_of(0, &[0.5, 1.5])[0];
        assert_eq!(
            [1, 5, 9].map(|point| (table.times[point], table.values[point])),
            [(0.582, 11.66), (1.0, 37.5), (1.418, 53.74)]
        );
        for (time, value) in [(0.55, 11.012195), (0.8, 23.849542), (1.2, 49.097250), (1.45, 52.280488)] {
            assert!((table.at(time) - value).abs() < 5e-6, "at {time}");
        }
    }
}
