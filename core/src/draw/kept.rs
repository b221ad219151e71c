//! The part of the plane that a mask lets through, in the forms that cutting needs.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::Mask;
use super::convex::ConvexMerger;
use crate::geometry::{contains, edges, turn};

/// From one point to another. As a limit, it keeps what lies to its left.
pub(super) type Edge = [DVec2; 2];

/// An upright rectangle, without its edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    min: DVec2,
    max: DVec2,
}

impl Bounds {
    const EVERYWHERE: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    const NOWHERE: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub(super) fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::NOWHERE, |all, point| Self { min: point.min(all.min), max: point.max(all.max) })
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x && other.min.x < self.max.x && self.min.y < other.max.y && other.min.y < self.max.y
    }
}

/// How much of a shape is let through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Share {
    Nothing,
    Part,
    All,
}

/// What lies to the left of some edges.
#[derive(Debug)]
struct Piece {
    limits: Range<usize>,
    bounds: Bounds,
}

/// What one mask lets through: as an outline, to tell which shapes need cutting, and as convex pieces to cut them to.
#[derive(Debug, Default)]
pub(super) struct KeptArea {
    /// The polygon or its hull. It is empty if the mask covers nothing.
    outline: Vec<DVec2>,
    is_inverse: bool,
    /// The edges of the outline that enter the bounds last focused on.
    near_edges: Vec<(Edge, Bounds)>,
    pieces: Vec<Piece>,
    limits: Vec<Edge>,
    merger: ConvexMerger,
}

impl KeptArea {
    pub(super) fn set(&mut self, mask: Mask<'_>) {
        let Self { outline, is_inverse, near_edges, pieces, limits, merger } = self;
        // Room for the worst pose of this polygon.
        let corner_count = mask.polygon.len();
        clear_for(outline, corner_count);
        clear_for(near_edges, corner_count);
        clear_for(pieces, corner_count);
        clear_for(limits, 3 * corner_count);

        *is_inverse = mask.inverse;
        let corner = |index: usize| Vec2::from(mask.polygon[index]).as_dvec2();
        match mask.indices.as_chunks::<3>().0 {
            [] => {}
            fan @ [[first, second, _], ..] if mask.convex || mask.inverse => {
                let hull = [first, second].into_iter().chain(fan.iter().map(|[.., last]| last));
                outline.extend(hull.map(|&index| corner(index.into())));
            }
            _ => outline.extend((0..corner_count).map(corner)),
        }
        if !outline.iter().all(|corner| corner.is_finite()) {
            outline.clear();
        }

        let mut add_piece = |edges: &mut dyn Iterator<Item = Edge>| {
            let first = limits.len();
            limits.extend(edges);
            let corners = limits[first..].iter().map(|[start, _]| *start);
            let bounds = if mask.inverse { Bounds::EVERYWHERE } else { Bounds::around(corners) };
            pieces.push(Piece { limits: first..limits.len(), bounds });
        };
        if outline.is_empty() {
            // It keeps all or nothing, so no shape will need cutting.
        } else if mask.inverse {
            // The edges that face a point outside a hull are one unbroken run. So for exactly one edge, the point is
            // outside that edge and inside the one before it.
            let hull = edges(outline.iter().copied());
            for (before, [start, end]) in hull.clone().zip(hull.cycle().skip(1)) {
                add_piece(&mut [[end, start], before].into_iter());
            }
        } else if mask.convex || turns_only_left(outline) {
            add_piece(&mut edges(outline.iter().copied()));
        } else {
            merger.merge(outline, mask.indices, add_piece);
        }
    }

    /// How much of a rectangle is kept. Until the next call, only triangles within it may be asked about.
    pub(super) fn focus_on(&mut self, bounds: Bounds) -> Share {
        let Bounds { min, max } = bounds;
        let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
        let is_finite = min.is_finite() && max.is_finite();
        let all_edges = edges(self.outline.iter().copied()).map(|edge| (edge, Bounds::around(edge)));
        let enters = |&(edge, around): &(Edge, Bounds)| !is_finite || around.overlaps(bounds) && divides(edge, corners);
        self.near_edges.clear();
        self.near_edges.extend(all_edges.filter(enters));
        if self.near_edges.is_empty() { self.share_at(min.midpoint(max)) } else { Share::Part }
    }

    /// How much of a triangle is kept. Nothing is, of one that has no area or is not finite.
    pub(super) fn share_of(&self, triangle @ [a, b, c]: [DVec2; 3]) -> Share {
        let sides = match turn(triangle) {
            area if !area.is_normal() => return Share::Nothing,
            area if area > 0.0 => [[a, b], [b, c], [c, a]],
            _ => [[b, a], [c, b], [a, c]],
        };
        let bounds = Bounds::around(triangle);
        // A segment and a triangle are apart only if a line along one of their sides separates them.
        let enters = |&(edge, around): &(Edge, Bounds)| {
            let reaches_inside = |&[from, to]: &Edge| edge.iter().any(|&end| turn([from, to, end]) > 0.0);
            around.overlaps(bounds) && divides(edge, triangle) && sides.iter().all(reaches_inside)
        };
        if self.near_edges.iter().any(enters) { Share::Part } else { self.share_at((a + b + c) / 3.0) }
    }

    /// The limits of each piece that may overlap these bounds. No two pieces overlap each other.
    pub(super) fn pieces_near(&self, bounds: Bounds) -> impl Iterator<Item = &[Edge]> {
        let near = self.pieces.iter().filter(move |piece| piece.bounds.overlaps(bounds));
        near.map(|piece| &self.limits[piece.limits.clone()])
    }

    /// A shape that the outline does not enter shares the fate of any point inside it.
    fn share_at(&self, point: DVec2) -> Share {
        if contains(self.outline.iter().copied(), point) == self.is_inverse { Share::Nothing } else { Share::All }
    }
}

/// Whether a polygon is convex, once it has been given the winding for that. Most masks are.
fn turns_only_left(polygon: &mut [DVec2]) -> bool {
    let [first, second, .., before_last, last] = *polygon else { return false };
    let corners = polygon.array_windows().copied().chain([[before_last, last, first], [last, first, second]]);
    let (mut least, mut most, mut reversals) = (0f64, 0f64, 0);
    for corner @ [from, via, to] in corners {
        let turn = turn(corner);
        (least, most) = (if turn < least { turn } else { least }, if turn > most { turn } else { most });
        reversals += usize::from((from.x < via.x) != (via.x < to.x));
    }
    if least < 0.0 && most == 0.0 {
        polygon.reverse();
    }
    // A star turns to one side too, but goes round more than once.
    (least == 0.0) != (most == 0.0) && reversals <= 2
}

/// Whether the line through an edge has some of the points on each side.
fn divides<const COUNT: usize>([from, to]: Edge, points: [DVec2; COUNT]) -> bool {
    let turns = points.map(|point| turn([from, to, point]));
    turns.iter().any(|&turn| turn > 0.0) && turns.iter().any(|&turn| turn < 0.0)
}

/// Empties a list, and makes room for this many entries.
pub(super) fn clear_for<T>(list: &mut Vec<T>, count: usize) {
    list.clear();
    list.reserve(count);
}
