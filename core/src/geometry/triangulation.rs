//! Covering a polygon, or its convex hull, with triangles.

use glam::DVec2;

use super::polygon::{touches, turn};

/// Each time a polygon crosses itself, ear clipping may have to try every pair of corners, so a long scribble takes
/// seconds. This many tries allow anything up to 512 corners, 8,192 crossings among 2,048, and 512 among 8,192.
const MAX_TRIES: u64 = 1 << 35;

/// Ear clipping, with the very indices of the reference.
pub(crate) fn triangulate(corners: &[DVec2]) -> Box<[u16]> {
    Triangulator::default().clip_ears(corners.iter().copied()).collect()
}

/// Covers polygons with triangles, in memory that it keeps.
///
/// A polygon gets none if it has no area, a corner that is not finite, or more corners than 16 bits can count.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: earcut::Earcut<f64>,
    corners: Vec<[f64; 2]>,
    left_to_right: Vec<u32>,
    indices: Vec<u32>,
}

impl Triangulator {
    /// The triangles of the polygon itself, or none if it is too tangled for [`MAX_TRIES`].
    pub(crate) fn clip_ears(&mut self, corners: impl Iterator<Item = DVec2>) -> impl Iterator<Item = u16> {
        self.start(corners);
        if !self.is_tangled() {
            self.earcut.earcut_slice(&self.corners, &[], &mut self.indices);
        }
        self.indices.iter().map(|&index| index as u16)
    }

    /// The triangles of its convex hull, as a counter-clockwise fan. The hull is found by Andrew's monotone chain.
    pub(crate) fn fan_over_hull(&mut self, corners: impl Iterator<Item = DVec2>) -> impl Iterator<Item = u16> {
        self.start(corners);
        let Self { corners, left_to_right, indices: hull, .. } = self;
        // Adding zero turns −0 into 0, which would otherwise be sorted apart.
        let corner = |index: u32| DVec2::from(corners[index as usize]) + 0.0;
        left_to_right.clear();
        left_to_right.extend(0..corners.len() as u32);
        left_to_right.sort_unstable_by(|&one, &other| {
            let by_x = corner(one).x.total_cmp(&corner(other).x);
            by_x.then(corner(one).y.total_cmp(&corner(other).y)).then(one.cmp(&other))
        });

        hull.reserve(2 * corners.len());
        for _lower_then_upper in 0..2 {
            let chain_start = hull.len();
            for &next in left_to_right.iter() {
                while let [.., from, via] = hull[chain_start..]
                    && turn([from, via, next].map(corner)) <= 0.0
                {
                    hull.pop();
                }
                hull.push(next);
            }
            // Each chain ends where the other starts.
            hull.pop();
            left_to_right.reverse();
        }
        hull.array_windows().skip(1).flat_map(|&[from, to]| [hull[0], from, to].map(|index| index as u16))
    }

    /// Sweeps the edges from left to right, so that only those which overlap in x are compared.
    fn is_tangled(&mut self) -> bool {
        let Self { corners, left_to_right, .. } = self;
        let count = corners.len() as u64;
        let max_crossings = MAX_TRIES / (count * count).max(1);
        if count * count / 2 <= max_crossings {
            return false;
        }
        let edge = |index: u32| {
            let next = corners.get(index as usize + 1).unwrap_or(&corners[0]);
            [corners[index as usize], *next].map(DVec2::from)
        };
        let left = |[from, to]: [DVec2; 2]| from.x.min(to.x);
        left_to_right.clear();
        left_to_right.extend(0..count as u32);
        left_to_right.sort_unstable_by(|&one, &other| left(edge(one)).total_cmp(&left(edge(other))));

        let mut crossings = 0;
        left_to_right.iter().enumerate().any(|(place, &index)| {
            let this @ [from, to] = edge(index);
            let later = left_to_right[place + 1..].iter().map(|&other| edge(other));
            let overlapping = later.take_while(|&other| left(other) <= from.x.max(to.x));
            let unjoined = overlapping.filter(|&[other_from, other_to]| to != other_from && other_to != from);
            crossings += unjoined.filter(|&other| touches(this, other)).count() as u64;
            crossings > max_crossings
        })
    }

    fn start(&mut self, corners: impl Iterator<Item = DVec2>) {
        self.indices.clear();
        self.corners.clear();
        self.corners.extend(corners.map(<[f64; 2]>::from));
        // Products of coordinates must not overflow, or no test for a turn means anything.
        let is_in_range = |&corner: &[f64; 2]| DVec2::from(corner).length_squared() < 1e300;
        if self.corners.len() > 1 << 16 || !self.corners.iter().all(is_in_range) {
            self.corners.clear();
        }
    }
}

impl std::fmt::Debug for Triangulator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Triangulator").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use ossein_particles::Mulberry32;

    use super::*;

    fn corners(points: &[[i32; 2]]) -> Vec<DVec2> {
        points.iter().map(|&[x, y]| DVec2::new(x.into(), y.into())).collect()
    }

    /// `earcut` has changed its output in a patch release before.
    #[test]
    fn triangles_have_the_references_indices() {
        assert_eq!(*triangulate(&corners(&[[0, 0], [2, 0], [2, 2], [0, 2]])), [2, 3, 0, 2, 0, 1]);
        assert_eq!(*triangulate(&corners(&[[0, 0], [0, 2], [2, 2], [2, 0]])), [1, 0, 3, 1, 3, 2]);
        assert_eq!(*triangulate(&corners(&[[0, 0], [10, 0], [10, 10], [5, 3], [0, 10]])), [3, 4, 0, 3, 0, 1, 3, 1, 2]);
    }

    #[test]
    fn a_hull_leaves_out_dents_repeats_and_corners_on_its_sides() {
        let fan = |points| Triangulator::default().fan_over_hull(corners(points).into_iter()).collect::<Vec<_>>();
        assert_eq!(fan(&[[0, 0], [0, 4], [2, 1], [4, 4], [4, 2], [4, 0], [4, 0]]), [0, 6, 3, 0, 3, 1]);
        assert!(fan(&[[0, 0], [2, 2], [1, 1]]).is_empty());
        assert!(fan(&[]).is_empty());
    }

    #[test]
    fn a_scribble_gets_no_triangles() {
        let mut random = Mulberry32::new(1);
        let scribble: Vec<_> = (0..8192).map(|_| (DVec2::new(random.unit(), random.unit()) * 5.0).floor()).collect();
        assert!(triangulate(&scribble).is_empty());
        assert!(!triangulate(&scribble[..512]).is_empty());
    }

    #[test]
    fn a_long_outline_keeps_its_triangles_if_it_is_simple_or_nearly_so() {
        let zigzag = (0..2000).map(|y| [10 * (y % 2), y]);
        let mut saw = corners(&zigzag.chain([[-5, 1999], [-5, 0]]).collect::<Vec<_>>());
        assert_eq!(triangulate(&saw).len(), 3 * 2000);
        saw.swap(100, 110);
        assert!(!triangulate(&saw).is_empty());
    }
}
