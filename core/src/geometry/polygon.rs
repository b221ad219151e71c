use glam::DVec2;

/// The edges of a closed outline, each from the previous corner to the next.
pub(crate) fn edges(
    corners: impl DoubleEndedIterator<Item = DVec2> + Clone,
) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    let last = corners.clone().next_back().unwrap_or_default();
    corners.scan(last, |previous, corner| Some([std::mem::replace(previous, corner), corner]))
}

/// The even-odd rule. An upright rectangle has its left and bottom edges, but not its right and top ones.
pub(crate) fn contains(corners: impl DoubleEndedIterator<Item = DVec2> + Clone, point: DVec2) -> bool {
    let crosses = |&[from, to]: &[DVec2; 2]| {
        (to.y > point.y) != (from.y > point.y) && point.x < (from.x - to.x) * (point.y - to.y) / (from.y - to.y) + to.x
    };
    edges(corners).filter(crosses).count() % 2 == 1
}

/// Whether two segments meet, ends included. Parallel ones never do.
pub(crate) fn touches([start, end]: [DVec2; 2], [other_start, other_end]: [DVec2; 2]) -> bool {
    let (span, other_span, gap) = (end - start, other_end - other_start, other_start - start);
    let cross = span.perp_dot(other_span);
    cross != 0.0 && [other_span, span].iter().all(|&along| (0.0..=1.0).contains(&(gap.perp_dot(along) / cross)))
}

/// Twice the area of a triangle: positive if the way through its corners turns left, and negative if it turns right.
#[inline]
pub(crate) fn turn([from, via, to]: [DVec2; 3]) -> f64 {
    (via - from).perp_dot(to - from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners(points: &[[i32; 2]]) -> Vec<DVec2> {
        points.iter().map(|&[x, y]| DVec2::new(x.into(), y.into())).collect()
    }

    #[test]
    fn a_rectangle_has_its_left_and_bottom_edges_only() {
        let square = corners(&[[0, 0], [2, 0], [2, 2], [0, 2]]);
        let inside = corners(&[[1, 1], [0, 1], [1, 0], [2, 1], [1, 2]]).into_iter();
        let inside: Vec<_> = inside.map(|point| contains(square.iter().copied(), point)).collect();
        assert_eq!(inside, [true, true, true, false, false]);
    }
}
