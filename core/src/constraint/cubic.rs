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
            let (from, to) = (knots[index], *knots.get(index + 1).unwrap_or(&knots[0]));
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

    /// The same but for rounding. A chord is a fixed sum of the three legs between the control points.
    #[inline(always)]
    pub(super) fn quick_chord_sums<const N: usize>(&self, start: f64) -> [f64; N] {
        let shares: [[f64; N]; 3] = const {
            let (mut shares, mut chord) = ([[0.0; N]; 3], 0);
            while chord < N {
                let (from, to) = (leg_shares(chord as f64 / N as f64), leg_shares((chord + 1) as f64 / N as f64));
                (shares[0][chord], shares[1][chord], shares[2][chord]) =
                    (to[0] - from[0], to[1] - from[1], to[2] - from[2]);
                chord += 1;
            }
            shares
        };
        let [first, middle, last] = [self.0[1] - self.0[0], self.0[2] - self.0[1], self.0[3] - self.0[2]];
        let mut sums = [0.0; N];
        for (chord, sum) in sums.iter_mut().enumerate() {
            let x = first.x * shares[0][chord] + middle.x * shares[1][chord] + last.x * shares[2][chord];
            let y = first.y * shares[0][chord] + middle.y * shares[1][chord] + last.y * shares[2][chord];
            *sum = (x * x + y * y).sqrt();
        }
        let mut length = start;
        for sum in &mut sums {
            length += *sum;
            *sum = length;
        }
        sums
    }
}

/// How much of each leg a cubic has covered at a parameter.
const fn leg_shares(t: f64) -> [f64; 3] {
    [1.0 - (1.0 - t) * (1.0 - t) * (1.0 - t), t * t * (3.0 - 2.0 * t), t * t * t]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_chords_are_the_plain_ones() {
        let curve = Cubic([[1.0, 2.0], [30.0, -8.0], [-11.0, 40.0], [25.0, 19.0]].map(DVec2::from));
        for (quick, plain) in curve.quick_chord_sums::<10>(5.0).into_iter().zip(curve.chord_sums::<10>(5.0)) {
            assert!((quick - plain).abs() < 1e-12, "{quick} for {plain}");
        }
    }
}
