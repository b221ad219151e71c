//! The attachments that lie on a rectangle: regions, sequences and texts.

use std::sync::Arc;

use glam::DVec2;

use super::Loader;
use super::attachments::{read_placement, read_tint};
use super::images::{Image, positive_size};
use crate::Transform;
use crate::format::node::Node;
use crate::math::Tint;
use crate::model::corners;
use crate::model::{Content, Sequence, SequenceMode, SlotId, Surface, Text, TextAlign, TextStyle, Vertices};
use crate::text::Template;

/// The whole of an image or a rectangle, as its least and greatest uv.
pub(super) const WHOLE: [DVec2; 2] = [DVec2::ZERO, DVec2::ONE];

#[derive(Clone, Copy)]
struct Rectangle {
    half_size: DVec2,
    /// The tangents of the two skew angles.
    slant: DVec2,
    placement: Transform,
}

impl Rectangle {
    fn plain(node: Node<'_>) -> Self {
        Self { half_size: node.point("width", "height") / 2.0, slant: DVec2::ZERO, placement: read_placement(node) }
    }

    fn scaled_and_skewed(node: Node<'_>) -> Self {
        if node.field("width").is_none() || node.field("height").is_none() {
            node.warn("missing-field", "this has no size, whatever its image has; give it `width` and `height`");
        }
        let plain = Self::plain(node);
        let scale = DVec2::from(["scaleX", "scaleY"].map(|key| node.number_or(key, 1.0)));
        let slant = node.point("skewX", "skewY").map(|degrees| libm::tan(degrees.to_radians()));
        Self { half_size: plain.half_size * scale, slant, ..plain }
    }

    /// The point in the bone's space at a uv of the rectangle.
    fn point(&self, uv: DVec2) -> DVec2 {
        let upright = self.half_size * DVec2::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y);
        self.placement.point(upright + DVec2::new(upright.y, upright.x) * self.slant)
    }

    fn outline(&self) -> Vertices {
        Vertices::rigid(corners(WHOLE).map(|uv| self.point(uv)))
    }
}

impl<'a> Loader<'a> {
    pub(super) fn read_region(&mut self, node: Node<'a>) -> (Vertices, Content) {
        let (rectangle, image) = (Rectangle::scaled_and_skewed(node), self.image(node));
        let uvs = match image.and_then(|image| self.image_polygon(&image)) {
            Some(polygon) => polygon.to_vec(),
            None => corners(image.and_then(|image| image.kept_box()).unwrap_or(WHOLE)).to_vec(),
        };
        let surface = self.fan(&rectangle, &uvs, image, &uvs);
        (rectangle.outline(), Content::image(surface, read_tint(node)))
    }

    pub(super) fn read_sequence(&mut self, slot: SlotId, name: &'a str, node: Node<'a>) -> (Vertices, Content) {
        use SequenceMode::{HoldLast, Loop, Once, PingPong};
        let rectangle = Rectangle::scaled_and_skewed(node);
        let mode = node.choice(
            "mode",
            &[("loop", Loop), ("once", Once), ("holdLast", HoldLast), ("pingPong", PingPong)],
            Loop,
        );
        let frames = node.objects("frames").filter(|_| mode.is_some());
        let sequence = Sequence {
            frames: frames.map(|frame| self.read_frame(&rectangle, frame)).collect(),
            tint: Tint::of_image(read_tint(node)),
            fps: node.number_or("fps", 24.0),
            mode: mode.unwrap_or(Loop),
            offset: node.number_or("offset", 0.0),
            keyed_counter: *self.counters.entry((slot, name)).or_insert_with(|| self.model.add_sequence_counter()),
            input: self.driving_input(node),
            resting_counter: None,
        };
        (rectangle.outline(), Content::Sequence(Box::new(sequence)))
    }

    /// `None` if the frame has nothing to show.
    fn read_frame(&mut self, rectangle: &Rectangle, frame: Node<'a>) -> Option<Surface> {
        let image = self.image(frame)?;
        let span = |start: DVec2, size: DVec2, whole: DVec2| [start / whole, (start + size) / whole];
        let cell = frame.object("rect").map(|rect| (rect.point("x", "y"), rect.point("width", "height")));
        let mut source =
            cell.map_or(WHOLE, |(start, size)| span(start, size, positive_size(frame.at("image"), image.size)));
        let mut target = frame.object("trim").map_or(WHOLE, |trim| {
            let whole = positive_size(trim, trim.point("sourceWidth", "sourceHeight"));
            span(trim.point("x", "y"), cell.map_or(image.size, |(_, size)| size), whole)
        });
        if let Some([kept_min, kept_max]) = image.kept_box() {
            let overlap = [source[0].max(kept_min), source[1].min(kept_max)];
            if !overlap[0].cmplt(overlap[1]).all() {
                return None;
            }
            target = overlap
                .map(|edge| target[0] + (target[1] - target[0]) * ((edge - source[0]) / (source[1] - source[0])));
            source = overlap;
        }
        Some(self.fan(rectangle, &corners(target), Some(image), &corners(source)))
    }

    pub(super) fn read_text(&mut self, node: Node<'a>) -> (Vertices, Content) {
        let rectangle = Rectangle::plain(node);
        let [width, height, outline_width] = node.numbers(["width", "height", "outlineWidth"]);
        let aligns = [("center", TextAlign::Center), ("left", TextAlign::Left), ("right", TextAlign::Right)];
        let style = TextStyle {
            font: node.text("font").unwrap_or("sans-serif").into(),
            size: node.number_or("size", 24.0),
            weight: node.number_or("weight", 400.0),
            align: node.choice_or_first("align", &aligns),
            width,
            height,
            fill: read_tint(node),
            outline: node.color("outline").filter(|_| outline_width != 0.0),
            outline_width,
        };
        let source = node.text("text").filter(|source| {
            node.at("text")
                .is_granted(self.expansion.spend(source.len().saturating_mul(Template::BYTES_PER_SOURCE_BYTE)))
        });
        let text = Text {
            template: Template::parse(source.unwrap_or_default(), &self.model.input_names),
            style: Arc::new(style),
            placement: rectangle.placement,
            surface: self.fan(&rectangle, &corners(WHOLE), None, &corners(WHOLE)),
        };
        (rectangle.outline(), Content::Text(Box::new(text)))
    }

    /// A convex polygon with its corners at `places` on the rectangle, which shows the image at `uvs`.
    fn fan(&mut self, rectangle: &Rectangle, places: &[DVec2], image: Option<Image>, uvs: &[DVec2]) -> Surface {
        Surface {
            points: places.iter().map(|&place| rectangle.point(place)).collect(),
            uvs: uvs.iter().map(|&uv| image.map_or(uv.as_vec2().to_array(), |image| image.texture_uv(uv))).collect(),
            indices: (2..places.len() as u16).flat_map(|corner| [0, corner - 1, corner]).collect(),
            texture: image.map(|image| self.texture_of(&image)),
            ..Surface::default()
        }
    }
}
