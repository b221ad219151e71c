//! Joining the triangles of a polygon into few convex pieces.

use glam::DVec2;

use crate::geometry::turn;

/// Removes every diagonal that it can, as Hertel and Mehlhorn do. That leaves at most two for each concave corner.
#[derive(Debug, Default)]
pub(super) struct ConvexMerger {
    sides: Vec<Side>,
    /// Each side's two corners, the lesser first, and its place in `sides`. Sorting brings a diagonal's two together.
    sides_by_corners: Vec<([u16; 2], usize)>,
}

/// One link in the counter-clockwise ring around a piece.
#[derive(Clone, Copy, Debug)]
struct Side {
    start: DVec2,
    previous: usize,
    next: usize,
    is_spent: bool,
}

impl ConvexMerger {
    /// Calls `each_piece` with the counter-clockwise edges of each piece. The triangles may have either winding.
    pub(super) fn merge(
        &mut self,
        corners: &[DVec2],
        indices: &[u16],
        mut each_piece: impl FnMut(&mut dyn Iterator<Item = [DVec2; 2]>),
    ) {
        self.link_triangles(corners, indices);
        self.sides_by_corners.sort_unstable();
        for diagonal in self.sides_by_corners.chunk_by(|one, other| one.0 == other.0) {
            if let [(_, one), (_, other)] = *diagonal {
                remove_if_convex(&mut self.sides, one, other);
            }
        }
        for mut place in 0..self.sides.len() {
            if !self.sides[place].is_spent {
                each_piece(&mut std::iter::from_fn(|| {
                    let Side { start, next, is_spent, .. } = self.sides[place];
                    self.sides[place].is_spent = true;
                    place = next;
                    (!is_spent).then(|| [start, self.sides[next].start])
                }));
            }
        }
    }

    fn link_triangles(&mut self, corners: &[DVec2], indices: &[u16]) {
        self.sides.clear();
        self.sides.reserve(3 * corners.len());
        self.sides_by_corners.clear();
        self.sides_by_corners.reserve(3 * corners.len());
        let corner = |index: u16| corners[usize::from(index)];
        for &[a, b, c] in indices.as_chunks().0 {
            let triangle = match turn([a, b, c].map(corner)) {
                area if area > 0.0 => [a, b, c],
                area if area < 0.0 => [c, b, a],
                _ => continue,
            };
            let first = self.sides.len();
            for [previous, this, next] in [[2, 0, 1], [0, 1, 2], [1, 2, 0]] {
                let (from, to) = (triangle[this], triangle[next]);
                let (previous, next) = (first + previous, first + next);
                self.sides.push(Side { start: corner(from), previous, next, is_spent: false });
                self.sides_by_corners.push(([from.min(to), from.max(to)], first + this));
            }
        }
    }
}

/// Joins the pieces on the two sides of a diagonal, unless that would make a concave corner at either of its ends.
fn remove_if_convex(sides: &mut [Side], one: usize, other: usize) {
    let joints = [[one, other], [other, one]].map(|[from, back]| [sides[from].previous, sides[back].next]);
    let is_convex = |[arriving, leaving]: [usize; 2]| {
        turn([arriving, leaving, sides[leaving].next].map(|side| sides[side].start)) >= 0.0
    };
    // Where a polygon crosses itself, two triangles can lie on the same side of a diagonal.
    if sides[one].start != sides[other].start && joints.into_iter().all(is_convex) {
        for [arriving, leaving] in joints {
            (sides[arriving].next, sides[leaving].previous) = (leaving, arriving);
        }
        (sides[one].is_spent, sides[other].is_spent) = (true, true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::triangulate;

    fn side_counts(corners: &[DVec2]) -> Vec<usize> {
        let mut counts = Vec::new();
        ConvexMerger::default().merge(corners, &triangulate(corners), |edges| counts.push(edges.count()));
        counts
    }

    #[test]
    fn a_convex_polygon_is_one_piece() {
        let parabola: Vec<_> = (-6..6).map(|x| DVec2::new(x.into(), (x * x).into())).collect();
        assert_eq!(side_counts(&parabola), [12]);
    }

    #[test]
    fn an_l_is_two_pieces() {
        let l = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
        assert_eq!(side_counts(&l.map(DVec2::from)), [4, 4]);
    }
}
