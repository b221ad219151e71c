//! Scattered points, and the weights that mix the nearest of them into any other point.

use glam::DVec2;

use super::turn;

/// Points are triangulated on a grid of this many steps to the unit, which keeps circumcircles finite.
const GRID_STEPS: f64 = (1u64 << 30) as f64;

/// A triangle that is flatter than this is three points that were meant to be in line.
const LEAST_HEIGHT_PER_LENGTH: f64 = 1e-6;

/// Further out than this, the squares of distances could no longer tell one edge from another.
const FARTHEST: f64 = 1e5;

/// Points with their Delaunay triangulation.
#[derive(Debug)]
pub struct Plane {
    /// What coordinates are divided by, so that the points lie within ±1.
    unit: f64,
    points: Vec<DVec2>,
    /// In these, indices ascend.
    triangles: Vec<[usize; 3]>,
    edges: Vec<[usize; 2]>,
}

impl Plane {
    /// There must be at least one point, and no two alike.
    pub(crate) fn new(points: &[DVec2]) -> Self {
        let unit = crate::or_one(points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max));
        let points: Vec<_> = points.iter().map(|&point| point / unit).collect();
        let on_grid = points.iter().map(|&point| (point * GRID_STEPS).floor());
        let found = delaunator::triangulate(&Vec::from_iter(on_grid.map(|DVec2 { x, y }| delaunator::Point { x, y })));

        let (mut triangles, mut edges) = (Vec::new(), Vec::new());
        if found.triangles.is_empty() {
            edges.extend(found.hull.array_windows().copied());
        }
        let length_squared = |&[from, to]: &[usize; 2]| points[from].distance_squared(points[to]);
        let mut overlong = Vec::new();
        for &(mut corners) in found.triangles.as_chunks::<3>().0 {
            corners.sort_unstable();
            let [first, second, third] = corners;
            let mut sides = [[first, second], [second, third], [first, third]];
            sides.sort_by(|one, other| length_squared(one).total_cmp(&length_squared(other)));
            match turn(corners.map(|corner| points[corner])).abs() > LEAST_HEIGHT_PER_LENGTH * length_squared(&sides[2])
            {
                true => triangles.push(corners),
                false => overlong.push(sides[2]),
            }
            edges.extend(sides);
        }
        edges.iter_mut().for_each(|edge| edge.sort_unstable());
        edges.sort_unstable();
        edges.dedup();
        edges.retain(|edge| !overlong.contains(edge));
        Self { unit, points, triangles, edges }
    }

    /// Three points, in ascending order, with weights that add up to 1. Those that are not needed have none.
    ///
    /// Inside a triangle the weights are barycentric. Elsewhere they give the nearest point of any edge. NaN counts as 0.
    pub fn weights(&self, point: [f64; 2]) -> [(usize, f64); 3] {
        let point = DVec2::from(point.map(|each| if each.is_nan() { 0.0 } else { each / self.unit }));
        let point = point.clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST));
        for corners in &self.triangles {
            let [first, second, third] = corners.map(|corner| self.points[corner]);
            let areas = [[point, second, third], [point, third, first], [point, first, second]].map(turn);
            let whole = areas[0] + areas[1] + areas[2];
            if whole != 0.0 && areas.iter().all(|area| area * whole.signum() >= 0.0) {
                return [0, 1, 2].map(|index| (corners[index], areas[index] / whole));
            }
        }
        let nearest_on = |&[from, to]: &[usize; 2]| {
            let (start, span) = (self.points[from], self.points[to] - self.points[from]);
            let share = ((point - start).dot(span) / crate::or_one(span.dot(span))).clamp(0.0, 1.0);
            (point.distance_squared(start + span * share), [(from, 1.0 - share), (to, share), (to, 0.0)])
        };
        let nearest = self.edges.iter().map(nearest_on).min_by(|one, other| one.0.total_cmp(&other.0));
        nearest.map_or([(0, 1.0), (0, 0.0), (0, 0.0)], |(_, weights)| weights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights<const N: usize>(points: [[f64; 2]; N], at: [f64; 2]) -> [f64; N] {
        let mut by_point = [0.0; N];
        for (point, weight) in Plane::new(&points.map(DVec2::from)).weights(at) {
            by_point[point] += (weight * 1e6).round() / 1e6;
        }
        by_point
    }

    #[test]
    fn points_in_line_blend_only_with_their_neighbours() {
        assert_eq!(weights([[0.0, 0.0], [4.0, 0.0], [2.0, 0.0]], [3.0, 7.0]), [0.0, 0.5, 0.5]);
        assert_eq!(weights([[0.0, 0.0], [0.0, 4.0], [0.0, 2.0]], [-7.0, 0.5]), [0.75, 0.0, 0.25]);
        // These are in line only as decimals.
        assert_eq!(weights([[0.0, 0.0], [3.0, 0.3], [1.0, 0.1]], [2.0, 0.2]), [0.0, 0.5, 0.5]);
        assert_eq!(weights([[0.0, 0.0], [3.0, 0.3], [1.0, 0.1], [0.0, 2.0]], [2.1, -0.8]), [0.0, 0.5, 0.5, 0.0]);
    }

    #[test]
    fn one_point_is_everywhere_and_no_number_is_too_large() {
        assert_eq!(weights([[0.0, 0.0]], [5.0, f64::NAN]), [1.0]);
        let vast = [[-1e308, 0.0], [1e308, 0.0], [0.0, 1e308]];
        assert_eq!(weights(vast, [0.0, 5e307]), [0.25, 0.25, 0.5]);
        assert_eq!(weights([[0.0, 0.0], [1e-300, 0.0], [0.0, 1e-300]], [f64::MAX, 0.0]), [0.0, 1.0, 0.0]);
    }

    #[test]
    fn the_weights_rebuild_every_point_of_a_grid() {
        let points = Vec::from_iter((0..9).map(|index| DVec2::new(f64::from(index % 3), f64::from(index / 3)) - 1.0));
        let plane = Plane::new(&points);
        for step in 0..31 * 31 {
            let wanted = DVec2::new(f64::from(step % 31), f64::from(step / 31)) / 10.0 - 1.5;
            let (weights, nearest) = (plane.weights(wanted.into()), wanted.clamp(DVec2::NEG_ONE, DVec2::ONE));
            let rebuilt: DVec2 = weights.iter().map(|&(point, weight)| points[point] * weight).sum();
            assert!(rebuilt.distance(nearest) < 1e-12, "{wanted}: {weights:?}");
            // None comes from beyond the cell that the point is in.
            assert!(
                weights
                    .iter()
                    .all(|&(point, weight)| weight < 1e-12 || (points[point] - nearest).abs().max_element() < 1.0)
            );
        }
    }
}
