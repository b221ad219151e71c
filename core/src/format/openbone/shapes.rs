//! Filled outlines. The formulas keep the reference's order of operations, because the triangles of a fully rounded
//! rectangle depend on the last bit of its points.

use std::f64::consts::PI;

use glam::DVec2;

use super::Loader;
use super::attachments::read_placement;
use crate::Color;
use crate::draw::POINTS_PER_CORNER;
use crate::format::budget::triangulation_cost;
use crate::format::node::Node;
use crate::geometry::triangulate;
use crate::math::direction;
use crate::model::{Content, Stroke, Surface, Vertices};

/// A shape and its stroke must fit in 16-bit indices.
const MAX_CORNERS: usize = (1 << 16) / (POINTS_PER_CORNER + 2);

#[derive(Clone, Copy)]
enum Shape {
    Rect,
    Ellipse,
    Polygon,
}

/// The corners of a polygon.
pub(super) fn read_outline(node: Node<'_>, key: &str) -> Vec<DVec2> {
    let corners = node.pairs(key);
    if corners.len() > MAX_CORNERS {
        node.at(key).error("bad-count", format_args!("has {} points, over {MAX_CORNERS}; simplify it", corners.len()));
        return Vec::new();
    }
    corners
}

impl<'a> Loader<'a> {
    /// The corners of a polygon that is to be triangulated.
    pub(super) fn read_filled_outline(&self, node: Node<'_>, key: &str) -> Vec<DVec2> {
        let corners = read_outline(node, key);
        let spent = self.triangulation.spend(triangulation_cost(corners.len()));
        if node.at(key).is_granted(spent) { corners } else { Vec::new() }
    }

    pub(super) fn read_shape(&mut self, node: Node<'a>) -> (Vertices, Content) {
        let half_size = node.point("width", "height") / 2.0;
        let shapes = [("rect", Shape::Rect), ("ellipse", Shape::Ellipse), ("polygon", Shape::Polygon)];
        let corners = match node.choice("shape", &shapes, Shape::Rect).unwrap_or(Shape::Polygon) {
            Shape::Rect => rounded_rectangle(half_size, node.number_or("radius", 0.0)),
            Shape::Ellipse => (0..32).map(|step| direction(f64::from(step) / 32.0 * PI * 2.0) * half_size).collect(),
            Shape::Polygon => self.read_filled_outline(node, "points"),
        };
        let placement = read_placement(node);
        let place = |corner: DVec2| placement.origin + placement.x_axis * corner.x + placement.y_axis * corner.y;
        let outline = Vertices::rigid(corners.into_iter().map(place));

        let (texture, uv) = self.white_texel().unzip();
        let surface = Surface {
            points: outline.points.clone(),
            uvs: outline.points.iter().map(|_| uv.unwrap_or_default()).collect(),
            indices: triangulate(&outline.points)[..].into(),
            texture,
            ..Surface::default()
        };
        let width = node.number("strokeWidth").filter(|&width| width > 0.0);
        let stroke = node.color("stroke").zip(width).map(|(color, width)| Stroke { color, width });
        (outline, Content::Shape { surface, fill: node.color("fill").unwrap_or(Color::WHITE), stroke })
    }
}

fn rounded_rectangle(half_size: DVec2, radius: f64) -> Vec<DVec2> {
    let radius = radius.min(half_size.min_element());
    if radius <= 0.0 {
        return [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|side| half_size * DVec2::from(side)).into();
    }
    let arc = |(side, start_degrees): ([f64; 2], f64)| {
        let center = (half_size - radius) * DVec2::from(side);
        (0..=8)
            .map(move |step| center + direction((start_degrees + 90.0 * f64::from(step) / 8.0).to_radians()) * radius)
    };
    [([1.0, -1.0], -90.0), ([1.0, 1.0], 0.0), ([-1.0, 1.0], 90.0), ([-1.0, -1.0], 180.0)]
        .into_iter()
        .flat_map(arc)
        .collect()
}
