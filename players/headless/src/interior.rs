//! A point well inside a polygon of any shape.

type Point = [f64; 2];

const SCAN_LINES: u32 = 33;

/// Each span is compared with every edge, so only the widest of a line are tried.
const MAX_SPANS: usize = 8;

/// Of the midpoints of the polygon's spans along evenly spaced lines, the one furthest from every edge.
///
/// Inside is by the even-odd rule, as for listeners. `None` if the polygon has no area.
pub(crate) fn interior_point(polygon: &[Point]) -> Option<Point> {
    let extent = ossein::Rect::around(polygon.iter().copied())?;
    let edges = || polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1));
    // Rounding alone can put a point on an edge this far from it.
    let noise = 1e-12 * extent.min.into_iter().chain(extent.max).map(f64::abs).fold(0.0, f64::max);
    let mut best = (noise * noise, None);
    // From the middle outwards, so that of equally good points the most central is kept.
    for line in (0..SCAN_LINES).map(|line| f64::from(line.div_ceil(2)) * if line % 2 == 0 { 1.0 } else { -1.0 }) {
        let y = extent.min[1] + (extent.max[1] - extent.min[1]) * (0.5 + line / f64::from(SCAN_LINES));
        let crossing = edges().filter(|(from, to)| (from[1] > y) != (to[1] > y));
        let mut crossings: Vec<f64> =
            crossing.map(|(from, to)| from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1])).collect();
        crossings.sort_by(f64::total_cmp);
        let spans = crossings.as_chunks_mut().0;
        if spans.len() > MAX_SPANS {
            spans.sort_by(|[one, its_end], [other, others_end]| (others_end - other).total_cmp(&(its_end - one)));
        }
        for [enters, leaves] in spans.iter().take(MAX_SPANS) {
            let point = [enters.midpoint(*leaves), y];
            let clearance = edges().map(|edge| distance_squared(point, edge)).fold(f64::INFINITY, f64::min);
            if clearance > best.0 * (1.0 + 1e-9) {
                best = (clearance, Some(point));
            }
        }
    }
    best.1
}

fn distance_squared(point: Point, (from, to): (Point, Point)) -> f64 {
    let (edge, offset) = ([to[0] - from[0], to[1] - from[1]], [point[0] - from[0], point[1] - from[1]]);
    let dot = |one: Point, other: Point| one[0] * other[0] + one[1] * other[1];
    let along = if edge == [0.0; 2] { 0.0 } else { (dot(offset, edge) / dot(edge, edge)).clamp(0.0, 1.0) };
    let gap = [offset[0] - edge[0] * along, offset[1] - edge[1] * along];
    dot(gap, gap)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_gives_its_centre() {
        assert_eq!(interior_point(&[[0.0, 0.0], [2.0, 0.0], [2.0, 10.0], [0.0, 10.0]]), Some([1.0, 5.0]));
    }

    #[test]
    fn a_horseshoe_gives_a_point_in_its_thick_arm_and_not_in_its_hollow() {
        let horseshoe = [[0, 0], [20, 0], [20, 20], [16, 20], [16, 1], [1, 1], [1, 20], [0, 20]];
        assert_eq!(interior_point(&horseshoe.map(|corner| corner.map(f64::from))), Some([18.0, 10.0]));
    }

    #[test]
    fn a_comb_gives_a_point_in_its_widest_tooth() {
        let tooth = |left: i32, width: i32| [[left, 1], [left, 100], [left + width, 100], [left + width, 1]];
        let teeth = (0..20).flat_map(|index| tooth(2 * index, 1)).chain(tooth(40, 10)).chain([[50, 0], [0, 0]]);
        assert_eq!(interior_point(&Vec::from_iter(teeth.map(|corner| corner.map(f64::from)))), Some([45.0, 50.0]));
    }

    #[test]
    fn a_line_has_no_inside() {
        assert_eq!(interior_point(&[[0.0, 0.0], [0.0, 5.0], [0.0, 9.0]]), None);
        assert_eq!(interior_point(&[[1000.1, 0.3], [1000.8, 2.4], [1001.2, 3.6]]), None);
        assert_eq!(interior_point(&[]), None);
    }
}
