//! The curves of a path.

use glam::DVec2;

/// A cubic Bézier curve, by its control points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cubic(pub [DVec2; 4]);

impl Cubic {
    /// The curves through a path's points: an incoming handle, an anchor and an outgoing handle for each knot.
    pub(super) fn chain(points: &[DVec2], closed: bool) -> impl ExactSizeIterator<Item = Self> + Clone {
        let knots = points.as_chunks::<3>().0;
        let count = if knots.len() < 2 { 0 } else { knots.len() - usize::from(!closed) };
        (0..count).map(|index| {
            let (from, to) = (knots[index], knots[(index + 1) % knots.len()]);
            Self([from[1], from[2], to[0], to[1]])
        })
    }

    #[inline]
    pub(super) fn point(&self, t: f64) -> DVec2 {
        let [start, first, second, end] = self.0;
        let u = 1.0 - t;
        start * (u * u * u) + first * (3.0 * u * u * t) + second * (3.0 * u * t * t) + end * (t * t * t)
    }

    #[inline]
    pub(super) fn derivative(&self, t: f64) -> DVec2 {
        let [start, first, second, end] = self.0;
        let u = 1.0 - t;
        (first - start) * (3.0 * u * u) + (second - first) * (6.0 * u * t) + (end - second) * (3.0 * t * t)
    }

    /// `start` plus the length of the first 1, 2, … of `N` chords, cut at equal steps of the parameter.
    #[inline]
    pub(super) fn chord_sums<const N: usize>(&self, start: f64) -> [f64; N] {
        let (mut length, mut previous) = (start, self.0[0]);
        std::array::from_fn(|chord| {
            let point = self.point((chord + 1) as f64 / N as f64);
            length += (point - std::mem::replace(&mut previous, point)).length();
            length
        })
    }
}
