//! Many numbers over time, each as straight segments, and sampled with no search and no memory of the last frame.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8, f64x4, i32x4};
use glam::{Vec2, Vec4};

use crate::math::{BITS_BEYOND_32, mix};
use crate::simd::with_simd;

/// A time and a value.
pub(crate) type Point = [f32; 2];

/// How many points are looked at in one go.
const WINDOW: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Polylines {
    /// The lines, end to end. Each is opened by a point that has no value, and closed by one at infinity.
    points: Box<[Point]>,
    /// A row for each stretch of time. It gives, for each line, the last point before that stretch.
    rows: Box<[u32]>,
    line_count: usize,
    stretches: Stretches,
}

/// Equal stretches of time. The first and the last are open-ended.
#[derive(Clone, Copy, Debug, Default)]
struct Stretches {
    per_second: f32,
    last: f32,
}

impl Stretches {
    #[inline]
    fn at(self, time: f32) -> usize {
        (time * self.per_second).min(self.last) as u32 as usize
    }

    /// The same for the times of four points.
    #[inline(always)]
    fn of_points<S: Simd>(self, simd: S, points: &[Point; 4]) -> [i32; 4] {
        let pair = |first: usize| f32x4::from_slice(simd, points[first..first + 2].as_flattened());
        let (scaled, last) = (pair(0).unzip_low(pair(2)) * self.per_second, f32x4::splat(simd, self.last));
        *scaled.simd_lt(last).select(scaled, last).max(0.0).to_int::<i32x4<S>>()
    }
}

/// All the lines at one time.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    points: &'a [Point],
    /// With three more entries, so that it can be read in fours from any line.
    row: &'a [u32],
    pub time: f64,
    /// Rounded down, so that it compares with the points' times exactly as the true time does.
    rounded_time: f32,
}

impl Polylines {
    #[inline]
    pub(crate) fn at(&self, time: f64) -> Moment<'_> {
        let (time, rounded) = if (f32::MIN_POSITIVE.into()..f32::MAX.into()).contains(&time) {
            (time, f64::from_bits(time.to_bits() & !BITS_BEYOND_32) as f32)
        } else {
            limited_and_rounded(time)
        };
        let first = self.stretches.at(rounded) * self.line_count;
        let row = self.rows.get(first..first + self.line_count + 3).unwrap_or_default();
        Moment { points: &self.points, row, time, rounded_time: rounded }
    }

    pub(crate) fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Visits the stretches in which a line changes, a jump being one of no length, until `visit` returns false.
    pub(super) fn try_each_change(&self, mut visit: impl FnMut(f64, f64) -> bool) -> bool {
        self.points.chunk_by(|from, to| from[1] != to[1] && to[0] != f32::MIN).all(|run| match *run {
            [[_, no_value], [from, _], ..] if no_value.is_nan() => visit(from.into(), run[run.len() - 1][0].into()),
            [[from, _], .., [to, _]] => visit(from.into(), to.into()),
            _ => true,
        })
    }
}

#[inline(never)]
fn limited_and_rounded(time: f64) -> (f64, f32) {
    let time = if time > f32::MIN.into() { time.min(f32::MAX.into()) } else { f32::MIN.into() };
    let nearest = time as f32;
    (time, if f64::from(nearest) > time { nearest.next_down() } else { nearest })
}

impl Moment<'_> {
    /// A line's value, unless its first point is still to come.
    #[inline(always)]
    pub(crate) fn value(&self, line: usize) -> Option<f64> {
        let time = Vec4::splat(self.rounded_time);
        let [from, to] = self.segment(self.row[line], |points: &[Point; 4]| {
            // The values are compared too, because that is quicker than leaving them out.
            let has_passed = |first: usize| Vec4::from_slice(points[first..].as_flattened()).cmple(time).bitmask();
            (has_passed(0) | has_passed(2) << 4 | 0b1010_1010).trailing_ones() as usize / 2
        });
        let (from, to) = (Vec2::from(*from).as_dvec2(), Vec2::from(*to).as_dvec2());
        let value = from.y + (to - from).y * ((self.time - from.x) / (to - from).x);
        (!value.is_nan()).then_some(value)
    }

    /// The values of four lines, with the same bits. One that has not started gives NaN.
    #[inline(always)]
    pub(crate) fn four_values<S: Simd>(&self, simd: S, lines: &[u32; 4]) -> f64x4<S> {
        let start = |lane: usize| self.row[lines[lane] as usize];
        self.values_from(simd, [start(0), start(1), start(2), start(3)])
    }

    /// `starts` are entries of the row.
    #[inline(always)]
    fn values_from<S: Simd>(&self, simd: S, starts: [u32; 4]) -> f64x4<S> {
        let segment = {
            #[inline(always)]
            |lane: usize| {
                let segment = self.segment(
                    starts[lane],
                    #[inline(always)]
                    |points: &[Point; WINDOW]| {
                        let (early, late) = points.as_flattened().split_at(WINDOW);
                        let times = f32x8::from_slice(simd, early).unzip_low(f32x8::from_slice(simd, late));
                        times.simd_le(self.rounded_time).to_bitmask().trailing_ones() as usize
                    },
                );
                f32x4::from_slice(simd, segment.as_flattened())
            }
        };
        let ((early_from, early_to), (late_from, late_to)) =
            (segment(0).interleave(segment(2)), segment(1).interleave(segment(3)));
        let ((from_time, from), (to_time, to)) = (early_from.interleave(late_from), early_to.interleave(late_to));
        let ((from_time, from), (to_time, to)) = (from_time.combine(from).widen(), to_time.combine(to).widen());
        from + (to - from) * ((f64x4::splat(simd, self.time) - from_time) / (to_time - from_time))
    }

    /// Whether a line has a value, without working it out.
    #[inline(always)]
    pub(crate) fn has_started(&self, line: usize) -> bool {
        let start = self.row[line] as usize;
        !self.points[start][1].is_nan() || self.points[start + 1][0] <= self.rounded_time
    }

    /// A line's points before and after the time. `count_passed` says how many of some points lie at or before it.
    #[inline(always)]
    fn segment<const N: usize>(&self, start: u32, count_passed: impl Fn(&[Point; N]) -> usize) -> &[Point; 2] {
        let mut start = start as usize;
        loop {
            let window = &self.points[start..start + N + 1];
            let passed = count_passed(window[1..].try_into().expect("N points follow the first"));
            if let Some(segment) = window.get(passed..).and_then(<[_]>::first_chunk) {
                return segment;
            }
            start += N;
        }
    }
}

/// A moment whose lines are asked for in their order, and so can be worked out a few blocks ahead.
pub(crate) struct Sweep<'a> {
    pub moment: Moment<'a>,
    simd_level: Level,
    first_line: u32,
    blocks: [[f64; 4]; 4],
}

impl<'a> Sweep<'a> {
    #[inline(always)]
    pub(crate) fn new(moment: Moment<'a>, simd_level: Level) -> Self {
        Self { moment, simd_level, first_line: u32::MAX / 2, blocks: [[0.0; 4]; 4] }
    }

    /// What [`Moment::value`] gives.
    #[inline(always)]
    pub(crate) fn value(&mut self, line: u32) -> Option<f64> {
        let known = self.blocks.as_flattened().get(line.wrapping_sub(self.first_line) as usize).copied();
        Some(known.unwrap_or_else(|| self.go_to(line))).filter(|value| !value.is_nan())
    }

    #[inline(never)]
    fn go_to(&mut self, line: u32) -> f64 {
        self.first_line = line;
        let moment = self.moment;
        with_simd!(self.simd_level, simd => {
            for (block, &starts) in self.blocks.iter_mut().zip(moment.row[line as usize..].as_chunks().0) {
                *block = *moment.values_from(simd, starts);
            }
        });
        self.blocks[0][0]
    }
}

/// Makes [`Polylines`], a line at a time.
#[derive(Default)]
pub(crate) struct PolylineWriter {
    points: Vec<Point>,
    starts: Vec<u32>,
}

impl PolylineWriter {
    pub(crate) fn line_count(&self) -> usize {
        self.starts.len()
    }

    pub(crate) fn reserve(&mut self, lines: usize, points: usize) {
        self.starts.reserve(lines);
        self.points.reserve(points + WINDOW);
    }

    /// Adds the line whose points `write` appends. Two points at one time make a jump.
    #[inline(always)]
    pub(crate) fn add_line(&mut self, write: impl FnOnce(&mut Vec<Point>)) {
        let start = self.points.len();
        self.starts.push(start as u32);
        self.points.push([f32::MIN, f32::NAN]);
        write(&mut self.points);
        // Without an early way out, many points are compared at once.
        if !self.points[start..].array_windows().fold(true, |sorted, [one, next]| sorted & (one[0] <= next[0])) {
            let line = self.points.split_off(start + 1);
            go_only_forwards(&line, &mut self.points);
        }
        self.points.push([f32::INFINITY, self.points[self.points.len() - 1][1]]);
    }

    /// `seconds` is the time of the last key.
    pub(crate) fn finish(mut self, seconds: f64) -> Polylines {
        let line_count = self.starts.len();
        if line_count == 0 {
            return Polylines::default();
        }
        // About four points in a stretch, so that one window usually does.
        let row_count = (self.points.len() / line_count / 4).clamp(1, 1 << 20);
        let per_second = if seconds > 1e-6 { (row_count as f64 / seconds) as f32 } else { 0.0 };
        let stretches = Stretches { per_second, last: (row_count - 1) as f32 };

        let point_count = self.points.len() as u32;
        self.points.extend([[f32::INFINITY, 0.0]; WINDOW]);
        let mut point_stretches = vec![[0; 4]; self.points.len() / 4];
        with_simd!(Level::baseline(), simd => {
            for (four, points) in point_stretches.iter_mut().zip(self.points.as_chunks().0) {
                *four = stretches.of_points(simd, points);
            }
        });

        // Each point is the last one before the next stretch, unless a later point is too.
        let mut rows = Vec::with_capacity((row_count + 1) * line_count + 3);
        rows.resize((row_count + 1) * line_count, 0);
        let ends = self.starts.iter().skip(1).copied().chain([point_count]);
        for (line, (&start, end)) in self.starts.iter().zip(ends).enumerate() {
            rows[line] = start;
            let later_rows = &mut rows[line_count + line..];
            let own = &point_stretches.as_flattened()[start as usize + 1..end as usize - 1];
            own.iter().zip(start + 1..).for_each(|(&stretch, point)| later_rows[stretch as usize * line_count] = point);
        }
        rows.truncate(row_count * line_count);
        for row in 1..row_count {
            let (earlier, this) = rows[(row - 1) * line_count..].split_at_mut(line_count);
            this.iter_mut().zip(earlier).for_each(|(point, earlier)| *point = (*point).max(*earlier));
        }
        rows.extend([rows[rows.len() - 1]; 3]);
        Polylines { points: self.points.into(), rows: rows.into(), line_count, stretches }
    }
}

/// Where a line doubles back, each time belongs to the first segment that reaches it.
#[cold]
fn go_only_forwards(line: &[Point], forwards: &mut Vec<Point>) {
    let mut reached = line[0][0];
    forwards.push(line[0]);
    for &[[from_time, from], to @ [to_time, to_value]] in line.array_windows() {
        if to_time >= reached {
            if from_time < reached {
                let share = f64::from(reached - from_time) / f64::from(to_time - from_time);
                forwards.push([reached, mix(from.into(), to_value.into(), share) as f32]);
            }
            forwards.push(to);
            reached = to_time;
        }
    }
}

#[cfg(test)]
mod tests {
    use ossein_particles::Mulberry32;

    use super::*;

    fn polylines(lines: &[Vec<Point>], seconds: f64) -> Polylines {
        let mut writer = PolylineWriter::default();
        lines.iter().for_each(|line| writer.add_line(|points| points.extend(line)));
        writer.finish(seconds)
    }

    fn plain_value(line: &[Point], time: f64) -> Option<f64> {
        let line: Vec<_> = line.iter().map(|point| point.map(f64::from)).collect();
        match line.iter().position(|point| point[0] > time) {
            None => Some(line[line.len() - 1][1]),
            Some(0) => None,
            Some(next) => {
                let ([from_time, from], [to_time, to]) = (line[next - 1], line[next]);
                Some(mix(from, to, (time - from_time) / (to_time - from_time)))
            }
        }
    }

    #[test]
    fn agrees_with_a_plain_search_on_and_beside_every_point() {
        let mut random = Mulberry32::new(1);
        let mut line = |count| {
            let mut line: Vec<_> =
                (0..count).map(|_| [(random.unit() * 30.0).floor() as f32 / 7.0, random.unit() as f32]).collect();
            line.sort_by(|one, other| one[0].total_cmp(&other[0]));
            line
        };
        let lines = [1, 90, 2, 7, 40, 1].map(&mut line);
        for seconds in [0.0, 1.0, 30.0 / 7.0] {
            let sampled = polylines(&lines, seconds);
            let times = (-2..32).map(|step| f64::from(step as f32 / 7.0));
            for time in times.flat_map(|time| [time.next_down(), time, time + 0.05]).chain([1e300, -1e300]) {
                assert!(
                    (0..lines.len())
                        .map(|line| sampled.at(time).value(line))
                        .eq(lines.iter().map(|line| plain_value(line, time))),
                    "at {time}"
                );
                for level in [Level::baseline(), Level::new()] {
                    let mut sweep = Sweep::new(sampled.at(time), level);
                    for line in [3, 4, 5, 0, 1, 2, 5] {
                        assert_eq!(sweep.value(line), plain_value(&lines[line as usize], time), "at {time}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_line_that_doubles_back_jumps_to_where_it_comes_forward_again() {
        let sampled = polylines(&[vec![[0.0, 0.0], [2.0, 2.0], [1.0, 10.0], [3.0, 20.0]]], 3.0);
        assert_eq!([1.5, 2.5].map(|time| sampled.at(time).value(0)), [Some(1.5), Some(17.5)]);
    }
}
