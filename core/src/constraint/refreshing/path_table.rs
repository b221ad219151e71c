//! Distances along a chain of cubic Bézier curves.

use glam::DVec2;

use crate::constraint::cubic::Cubic;
use crate::math::{angle_of, direction, modulo};

/// Part of the format: a more accurate length would put bones elsewhere than the editor does.
const CHORDS_PER_CURVE: usize = 32;

impl Cubic {
    /// Where the derivative vanishes, a short chord stands in for it, and failing that the whole curve's.
    fn station(&self, t: f64) -> Station {
        let mut tangent = self.derivative(t);
        if tangent.length_squared() < 1e-12 {
            let chord = self.point((t + 0.001).min(1.0)) - self.point((t - 0.001).max(0.0));
            tangent = if chord.length_squared() >= 1e-18 { chord } else { self.0[3] - self.0[0] };
        }
        Station { point: self.point(t), tangent }
    }
}

/// A point on a path, and the direction there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub point: DVec2,
    pub tangent: DVec2,
}

impl Station {
    fn moved_along(self, distance: f64) -> Self {
        Self { point: self.point + direction(angle_of(self.tangent)) * distance, ..self }
    }
}

#[derive(Debug, Default)]
pub(super) struct PathTable {
    curves: Vec<Cubic>,
    /// The length of the first 0, 1, 2, … chords.
    lengths: Vec<f64>,
    closed: bool,
}

impl PathTable {
    /// Curves are measured again only from the first one that has moved.
    pub(super) fn measure(&mut self, points: &[DVec2], closed: bool) {
        let curves = Cubic::chain(points, closed);
        let unmoved = curves.clone().zip(&self.curves).take_while(|(new, old)| new == *old).count();
        self.closed = closed;
        self.curves.truncate(unmoved);
        self.lengths.resize(unmoved * CHORDS_PER_CURVE + 1, 0.0);
        for curve in curves.skip(unmoved) {
            self.lengths.extend(curve.chord_sums::<CHORDS_PER_CURVE>(self.length()));
            self.curves.push(curve);
        }
    }

    pub(super) fn length(&self) -> f64 {
        self.lengths.last().copied().unwrap_or(0.0)
    }

    /// A closed path repeats, and an open one goes on straight beyond its ends. The path must have some length.
    pub(super) fn station(&self, distance: f64, constant_speed: bool) -> Station {
        let (length, last_curve) = (self.length(), self.curves.len() - 1);
        let distance = match self.closed {
            true => modulo(distance, length),
            false if distance <= 0.0 => return self.curves[0].station(0.0).moved_along(distance),
            false if distance >= length => return self.curves[last_curve].station(1.0).moved_along(distance - length),
            false => distance,
        };
        let chord_starts = &self.lengths[..self.lengths.len() - 1];
        let chord = chord_starts.partition_point(|&start| start <= distance).saturating_sub(1);
        let curve = chord / CHORDS_PER_CURVE;
        let fraction_between = |from: usize, to: usize| {
            let span = self.lengths[to] - self.lengths[from];
            if span == 0.0 { 0.0 } else { (distance - self.lengths[from]) / span }
        };
        let t = if constant_speed {
            ((chord % CHORDS_PER_CURVE) as f64 + fraction_between(chord, chord + 1)) / CHORDS_PER_CURVE as f64
        } else {
            fraction_between(curve * CHORDS_PER_CURVE, (curve + 1) * CHORDS_PER_CURVE)
        };
        self.curves[curve].station(t.min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Straight lines through these anchors, with the handles on them.
    fn corners(anchors: &[[f64; 2]]) -> Vec<DVec2> {
        anchors.iter().flat_map(|&anchor| [DVec2::from(anchor); 3]).collect()
    }

    #[test]
    fn an_open_path_goes_on_straight_beyond_its_ends() {
        let mut table = PathTable::default();
        table.measure(&corners(&[[0.0, 0.0], [10.0, 0.0], [10.0, 20.0]]), false);
        assert!((table.length() - 30.0).abs() < 1e-12);
        assert!(table.station(-5.0, true).point.distance(DVec2::new(-5.0, 0.0)) < 1e-9);
        assert!(table.station(35.0, true).point.distance(DVec2::new(10.0, 25.0)) < 1e-9);
    }

    #[test]
    fn measuring_again_gives_what_measuring_afresh_does() {
        let mut reused = PathTable::default();
        let shapes: [&[[f64; 2]]; 4] = [
            &[[0.0, 0.0], [3.0, 4.0], [9.0, 1.0]],
            &[[0.0, 0.0], [3.0, 4.0], [7.0, 7.0]],
            &[[0.0, 0.0], [3.0, 4.0]],
            &[[1.0, 0.0]],
        ];
        for (anchors, closed) in shapes.into_iter().flat_map(|anchors| [(anchors, true), (anchors, false)]) {
            let mut fresh = PathTable::default();
            fresh.measure(&corners(anchors), closed);
            reused.measure(&corners(anchors), closed);
            assert_eq!((&reused.curves, &reused.lengths), (&fresh.curves, &fresh.lengths));
        }
    }
}
