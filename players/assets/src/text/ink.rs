//! From glyph outlines to pixels.

use ossein::draw::TextStyle;
use ossein::{Color, Rect};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, PathSegment, Pixmap, Point, Stroke, Transform};

use crate::Image;

/// Every GPU takes a texture of this size.
const MAX_SIDE: f32 = 2048.0;

/// Clear texels around the ink, so that a filter fades out before the quad ends.
const MARGIN: f32 = 2.0;

/// The untinted picture of a text, and the part of its box (with y down) that the picture covers.
pub(super) fn paint(glyphs: Path, style: &TextStyle, texels_per_unit: f32) -> Option<(Image, Rect)> {
    let outline = style.outline.filter(|_| style.outline_width > 0.0);
    let reach = outline.map_or(0.0, |_| style.outline_width as f32);
    let ink = glyphs.bounds().outset(reach, reach)?;
    let density = texels_per_unit.min((MAX_SIDE - 2.0 * (MARGIN + 1.0)) / ink.width().max(ink.height()));
    // Whole texels from the box's centre, so that a text on whole pixels stays sharp.
    let min = [ink.left(), ink.top()].map(|edge| (edge * density).floor() - MARGIN);
    let max = [ink.right(), ink.bottom()].map(|edge| (edge * density).ceil() + MARGIN);
    let size = [0, 1].map(|axis| (max[axis] - min[axis]).min(MAX_SIDE) as u32);

    let mut pixmap = Pixmap::new(size[0], size[1])?;
    let glyphs = glyphs.transform(Transform::from_row(density, 0.0, 0.0, density, -min[0], -min[1]))?;
    if let Some(color) = outline {
        let pen = Stroke { width: 2.0 * reach * density, line_join: LineJoin::Round, ..Stroke::default() };
        pixmap.stroke_path(&flattened(&glyphs)?, &solid(color), &pen, Transform::identity(), None);
    }
    pixmap.fill_path(&glyphs, &solid(style.fill), FillRule::Winding, Transform::identity(), None);

    let [min, max] = [min, max].map(|corner| corner.map(|texels| f64::from(texels) / f64::from(density)));
    Some((Image::new(size, pixmap.data().as_chunks().0.into())?, Rect { min, max }))
}

/// The path with its curves as short lines. A pen that is wider than a curve is tight would leave holes in it.
fn flattened(path: &Path) -> Option<Path> {
    let mut lines = PathBuilder::new();
    for segment in path.segments() {
        let start = lines.last_point().unwrap_or_default();
        match segment {
            PathSegment::MoveTo(point) => lines.move_to(point.x, point.y),
            PathSegment::LineTo(end) => lines.line_to(end.x, end.y),
            PathSegment::QuadTo(control, end) => add_curve(&mut lines, [start, control, end]),
            PathSegment::CubicTo(first, second, end) => add_curve(&mut lines, [start, first, second, end]),
            PathSegment::Close => lines.close(),
        }
    }
    lines.finish()
}

/// A Bézier curve, in enough lines to stay within about a tenth of a texel.
fn add_curve<const N: usize>(lines: &mut PathBuilder, points: [Point; N]) {
    let bend = points.windows(3).map(|three| (three[0] - three[1] - three[1] + three[2]).length()).fold(0.0, f32::max);
    let steps = (8.0 * bend).sqrt().ceil().max(1.0);
    for share in (1..=steps as u32).map(|step| step as f32 / steps) {
        let mut between = points.map(|point| [point.x, point.y]);
        for at in (1..N).rev().flat_map(|count| 0..count) {
            between[at] = [0, 1].map(|axis| between[at][axis] + (between[at + 1][axis] - between[at][axis]) * share);
        }
        lines.line_to(between[0][0], between[0][1]);
    }
}

fn solid(color: Color) -> Paint<'static> {
    let [red, green, blue, alpha] = color.to_bytes();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}
