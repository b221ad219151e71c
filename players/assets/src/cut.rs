//! Masks for a target with no stencil. A draw buffer can cut triangles itself, but not a text's quad.

use glam::{DVec2, Vec2};
use ossein::draw::{Mask, Vertex};

/// Cuts triangles to a mask, in memory that it keeps. A renderer with no stencil needs it for a masked
/// [`TextQuad`](crate::TextQuad).
#[derive(Debug, Default)]
pub struct Cutter {
    /// What is left of a triangle: always convex.
    rest: Vec<Vertex>,
    parts: [Vec<Vertex>; 2],
    /// Each edge of an inverse mask's triangles, with its triangle on its left.
    edges: Vec<[u16; 2]>,
}

impl Cutter {
    /// Adds what the mask shows of the triangles to `out`, three vertices for each triangle. With no mask, that is all
    /// of them.
    ///
    /// # Panics
    ///
    /// If an index is past the end of `vertices`.
    pub fn cut(&mut self, vertices: &[Vertex], indices: &[u16], mask: Option<Mask<'_>>, out: &mut Vec<Vertex>) {
        let Some(mask) = mask else { return out.extend(indices.iter().map(|&index| vertices[usize::from(index)])) };
        let corner = |index: u16| wide(mask.polygon[usize::from(index)]);
        let left_turning = mask.indices.as_chunks().0.iter().filter_map(|&[a, b, c]| {
            let turn = (corner(b) - corner(a)).perp_dot(corner(c) - corner(a));
            (turn != 0.0).then_some(if turn > 0.0 { [[a, b], [b, c], [c, a]] } else { [[a, c], [c, b], [b, a]] })
        });
        let mut edges = std::mem::take(&mut self.edges);
        edges.clear();
        if mask.inverse {
            edges.extend(left_turning.clone().flatten());
            edges.sort_unstable();
        }
        // An edge that two triangles share is no part of the hull.
        let hull = edges.iter().filter(|&&[from, to]| edges.binary_search(&[to, from]).is_err());

        for triangle in indices.as_chunks::<3>().0 {
            let triangle = triangle.map(|index| vertices[usize::from(index)]);
            if mask.inverse {
                triangle.as_slice().clone_into(&mut self.rest);
                hull.clone().for_each(|edge| fan(self.cut_off_right_of(edge.map(corner)), out));
                if edges.is_empty() {
                    out.extend(triangle);
                }
                continue;
            }
            for window in left_turning.clone() {
                triangle.as_slice().clone_into(&mut self.rest);
                for edge in window {
                    self.cut_off_right_of(edge.map(corner));
                }
                fan(&self.rest, out);
            }
        }
        self.edges = edges;
    }

    /// Keeps what is on the left of a line, and returns what was on its right.
    fn cut_off_right_of(&mut self, [from, to]: [DVec2; 2]) -> &[Vertex] {
        let leftness = |vertex: &Vertex| (to - from).perp_dot(wide(vertex.position) - from);
        let [left, right] = &mut self.parts;
        left.clear();
        right.clear();
        for (this, next) in self.rest.iter().zip(self.rest.iter().cycle().skip(1)) {
            let (here, there) = (leftness(this), leftness(next));
            if here > 0.0 { &mut *left } else { &mut *right }.push(*this);
            if (here > 0.0) != (there > 0.0) {
                let between = |one, other| wide(one).lerp(wide(other), here / (here - there)).as_vec2().into();
                let (position, uv) = (between(this.position, next.position), between(this.uv, next.uv));
                left.push(Vertex { position, uv, ..*this });
                right.push(Vertex { position, uv, ..*this });
            }
        }
        std::mem::swap(&mut self.rest, left);
        right
    }
}

fn fan(polygon: &[Vertex], out: &mut Vec<Vertex>) {
    out.extend(polygon.windows(2).skip(1).flat_map(|side| [polygon[0], side[0], side[1]]));
}

fn wide(pair: [f32; 2]) -> DVec2 {
    Vec2::from(pair).as_dvec2()
}
