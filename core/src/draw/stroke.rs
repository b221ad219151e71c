//! A closed line along an outline, as triangles.

use glam::DVec2;

/// A corner is bevelled if its mitre would be longer than this many widths.
pub(super) const MITRE_LIMIT: f64 = 10.0;

/// The most points that one corner of an outline turns into.
pub(crate) const POINTS_PER_CORNER: usize = 6;

/// Turns outlines into triangles, in memory that it keeps.
#[derive(Debug, Default)]
pub(super) struct Stroker {
    corners: Vec<DVec2>,
    pub points: Vec<DVec2>,
    /// Three for each triangle, counting into `points`.
    pub indices: Vec<usize>,
}

/// The left and right ends of a cut across the line.
type Rung = [usize; 2];

impl Stroker {
    pub(super) fn stroke(&mut self, outline: impl ExactSizeIterator<Item = DVec2>, width: f64) {
        let coincide = |one: DVec2, other: DVec2| one.distance_squared(other) < 1e-12;
        self.points.clear();
        self.indices.clear();
        self.corners.clear();
        self.points.reserve(POINTS_PER_CORNER * outline.len());
        self.corners.extend(outline);
        self.corners.dedup_by(|one, other| coincide(*one, *other));
        let Some(&start) = self.corners.first() else { return };
        self.corners.pop_if(|last| coincide(*last, start));
        if self.corners.len() < 2 {
            return;
        }

        let (first_arrival, mut departure) = self.join(0, width / 2.0);
        for corner in 1..self.corners.len() {
            let (arrival, next_departure) = self.join(corner, width / 2.0);
            self.span(std::mem::replace(&mut departure, next_departure), arrival);
        }
        self.span(departure, first_arrival);
    }

    fn span(&mut self, [from_left, from_right]: Rung, [to_left, to_right]: Rung) {
        self.indices.extend([from_left, from_right, to_right, from_left, to_right, to_left]);
    }

    fn rung(&mut self, center: DVec2, to_left: DVec2) -> Rung {
        self.points.extend([center + to_left, center - to_left]);
        [self.points.len() - 2, self.points.len() - 1]
    }

    /// Where the edge before a corner ends, and where the edge after it starts.
    fn join(&mut self, index: usize, half_width: f64) -> (Rung, Rung) {
        let count = self.corners.len();
        let corner = self.corners[index];
        let (incoming, incoming_length) = (corner - self.corners[(index + count - 1) % count]).normalize_and_length();
        let (outgoing, outgoing_length) = (self.corners[(index + 1) % count] - corner).normalize_and_length();
        let (turn_cosine, turn_sine) = (incoming.dot(outgoing), incoming.perp_dot(outgoing));
        let is_mitred = (1.0 + turn_cosine) * MITRE_LIMIT * MITRE_LIMIT >= 2.0;
        let mitre = (incoming + outgoing).perp() * (half_width / (1.0 + turn_cosine));

        // Edges that share one rung do not overlap, which matters when the line is translucent.
        if is_mitred && mitre.dot(incoming).abs() <= incoming_length.min(outgoing_length) {
            let rung = self.rung(corner, mitre);
            return (rung, rung);
        }
        let arrival = self.rung(corner, incoming.perp() * half_width);
        let departure = self.rung(corner, outgoing.perp() * half_width);
        let (outer, outwards) = if turn_sine > 0.0 { (1, -mitre) } else { (0, mitre) };
        self.indices.extend([self.points.len(), arrival[outer], departure[outer]]);
        self.points.push(corner);
        if is_mitred {
            self.indices.extend([self.points.len(), arrival[outer], departure[outer]]);
            self.points.push(corner + outwards);
        }
        (arrival, departure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stroked(outline: &[[f64; 2]], width: f64) -> Stroker {
        let mut stroker = Stroker::default();
        stroker.stroke(outline.iter().map(|&corner| corner.into()), width);
        stroker
    }

    #[test]
    fn a_square_gets_a_frame_with_no_overlap_whatever_its_winding_or_repeats() {
        let mut square = vec![[0.0, 0.0], [10.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0], [0.0, 0.0]];
        for _ in 0..2 {
            let Stroker { points, indices, .. } = stroked(&square, 2.0);
            let area = |&[a, b, c]: &[usize; 3]| (points[b] - points[a]).perp_dot(points[c] - points[a]).abs() / 2.0;
            assert_eq!(indices.as_chunks().0.iter().map(area).sum::<f64>(), 12.0 * 12.0 - 8.0 * 8.0);
            square.reverse();
        }
    }

    #[test]
    fn a_spike_is_mitred_up_to_ten_widths_and_bevelled_beyond() {
        // The mitre of a spike whose half-angle has the sine s is 1/s widths long, half of it beyond the tip.
        let reach_beyond_tip = |sine: f64| {
            let (along, across) = (100.0 * (1.0 - sine * sine).sqrt(), 100.0 * sine);
            let stroker = stroked(&[[0.0, 0.0], [-along, across], [-along, -across]], 2.0);
            stroker.points.iter().map(|point| point.x).fold(0.0, f64::max)
        };
        assert!((reach_beyond_tip(1.0 / 9.0) - 9.0).abs() < 1e-9);
        assert!((reach_beyond_tip(1.0 / 11.0) - 1.0 / 11.0).abs() < 1e-9);
    }

    #[test]
    fn a_point_has_no_stroke() {
        assert!(stroked(&[[1.0, 1.0]; 4], 2.0).indices.is_empty());
    }
}
