//! What slots show. All that does not depend on the pose is worked out at load.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;

use super::{AttachmentId, BlendMode, BoneId, CounterId, DeformId, InputName, Padded, SlotId, TextureId};
use crate::geometry::{Skinning, triangulate};
use crate::math::{Tint, floor};
use crate::text::Template;
use crate::{Color, SharedStr, Transform};

/// Something that a slot can show.
#[derive(Debug)]
pub struct Attachment {
    /// Its name.
    pub name: SharedStr,
    /// What it is.
    pub kind: AttachmentKind,
    /// The slot that it belongs to.
    pub slot: SlotId,
    /// Those of that slot, copied so that drawing need not look there.
    pub(crate) bone: BoneId,
    pub(crate) blend: BlendMode,
    /// The attachment whose deform and sequence timelines act on it, if that is not itself.
    pub(crate) timeline_owner: Option<AttachmentId>,
    /// The polygon that the pointer can hit, the outline of a mask, or a path's control points.
    pub(crate) outline: Vertices,
    pub(crate) content: Content,
}

/// The kinds of attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttachmentKind {
    /// An image on a rectangle.
    Region,
    /// An image on triangles.
    Mesh,
    /// A filled rectangle, ellipse or polygon.
    Shape,
    /// A flip-book on a rectangle.
    Sequence,
    /// A text in a box.
    Text,
    /// A particle emitter.
    Particles,
    /// A mask over the slots that follow.
    Clipping,
    /// A polygon for hit tests.
    BoundingBox,
    /// A chain of curves for bones to follow.
    Path,
    /// A marker.
    Point,
}

impl AttachmentKind {
    pub(crate) const ALL: [Self; 10] = [
        Self::Region,
        Self::Mesh,
        Self::Shape,
        Self::Sequence,
        Self::Text,
        Self::Particles,
        Self::Clipping,
        Self::BoundingBox,
        Self::Path,
        Self::Point,
    ];

    /// What documents call it.
    pub fn name(self) -> &'static str {
        ["region", "mesh", "shape", "sequence", "text", "particles", "clipping", "boundingBox", "path", "point"]
            [self as usize]
    }
}

// A tag of its own is quicker to test than one that is hidden in a field.
#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Content {
    Quad(Quad),
    /// Any other region or mesh.
    Image {
        surface: Surface,
        tint: Tint,
    },
    Shape {
        surface: Surface,
        fill: Color,
        stroke: Option<Stroke>,
    },
    Sequence(Box<Sequence>),
    Text(Box<Text>),
    Particles(Box<Particles>),
    Clipping(Clip),
    BoundingBox,
    Path {
        closed: bool,
        /// The length up to the end of each curve, for a path that is not measured as it moves.
        fixed_lengths: Option<Box<[f64]>>,
    },
    Point(Transform),
}

impl Content {
    pub(crate) fn image(surface: Surface, color: Color) -> Self {
        let is_rigid = surface.skinning.is_none() && surface.deforms == [None; 2];
        match (surface.points.as_array(), surface.uvs.as_array()) {
            (Some::<&[_; 4]>(corners), Some(&uvs)) if is_rigid && *surface.indices == Quad::INDICES => {
                Self::Quad(Quad::new(*corners, uvs, color, surface.texture))
            }
            _ => Self::Image { surface, tint: Tint::of_image(color) },
        }
    }

    /// The weights of what it draws. The frames of a sequence share theirs.
    pub(crate) fn skinning(&self) -> Option<&Skinning> {
        match self {
            Self::Image { surface, .. } => surface.skinning.as_deref(),
            Self::Sequence(sequence) => sequence.frames.iter().flatten().next()?.skinning.as_deref(),
            _ => None,
        }
    }
}

/// An image on four corners that only its bone moves. Most are, and they are drawn with no loop and no pointer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    pub xs: [f64; 4],
    pub ys: [f64; 4],
    pub uvs: [[f32; 2]; 4],
    pub tint: Tint,
    pub texture: Option<TextureId>,
}

impl Quad {
    pub(crate) const INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

    pub(crate) fn new(corners: [DVec2; 4], uvs: [[f32; 2]; 4], color: Color, texture: Option<TextureId>) -> Self {
        let (xs, ys) = (corners.map(|corner| corner.x), corners.map(|corner| corner.y));
        Self { xs, ys, uvs, tint: Tint::of_image(color), texture }
    }
}

/// A mask over the slots that follow. Its polygon is the attachment's outline.
#[derive(Debug)]
pub(crate) struct Clip {
    pub keeps: Keeps,
    /// The triangles of what it covers, for as long as its outline is neither weighted nor deformed.
    pub indices: Box<[u16]>,
    /// The last slot that is masked.
    pub end: Option<SlotId>,
    pub handover: Handover,
}

impl Clip {
    pub(crate) fn new(outline: &Vertices, keeps: Keeps, end: Option<SlotId>, handover: Handover) -> Self {
        let is_plain = !keeps.uses_hull() && outline.weights.is_none();
        Self { keeps, indices: if is_plain { triangulate(&outline.points) } else { Box::default() }, end, handover }
    }
}

/// What a mask lets through: the inside of its polygon, unless a flag says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keeps {
    /// The inside of its convex hull.
    pub convex: bool,
    /// The outside of its convex hull, with or without `convex`.
    pub inverse: bool,
}

impl Keeps {
    pub(crate) fn uses_hull(self) -> bool {
        self.convex || self.inverse
    }
}

/// When an open mask closes, if it ends at the very slot that shows another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handover {
    /// After the other has been ignored.
    Late,
    /// In time for the other to open.
    Early,
    /// It stays open.
    Never,
}

/// Points that follow the slot's bone or, with weights, several bones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vertices {
    /// In the space of the slot's bone. With weights, only their number counts.
    pub points: Padded<DVec2, 4>,
    pub weights: Option<Arc<Weights>>,
    /// The first of these that is keyed moves the points.
    pub deforms: [Option<DeformId>; 2],
}

impl Vertices {
    pub(crate) fn rigid(points: impl IntoIterator<Item = DVec2, IntoIter: ExactSizeIterator>) -> Self {
        Self { points: Padded::new(points.into_iter()), weights: None, deforms: [None; 2] }
    }

    /// The first `count` of them, or all if there are fewer.
    pub(crate) fn leading(&self, count: usize) -> Self {
        let points = self.points[..count.min(self.points.len())].into();
        Self { points, weights: self.weights.clone(), deforms: self.deforms }
    }
}

#[derive(Debug)]
pub(crate) struct Weights {
    pub influences: Box<[Influence]>,
    /// Where the influences of each vertex start, and then where the last ones end.
    bounds: Box<[u32]>,
    /// Whether a deform has an offset for each influence, in place of one for each vertex.
    pub deforms_each_influence: bool,
}

impl Weights {
    /// `counts` says how many of the influences belong to each vertex.
    pub(crate) fn new(counts: &[u32], influences: Box<[Influence]>, deforms_each_influence: bool) -> Self {
        let mut end = 0;
        let ends = counts.iter().map(|count| {
            end += count;
            end
        });
        Self { influences, bounds: std::iter::once(0).chain(ends).collect(), deforms_each_influence }
    }

    /// Which influences belong to a vertex.
    pub(crate) fn of_vertex(&self, vertex: usize) -> Range<usize> {
        self.bounds[vertex] as usize..self.bounds[vertex + 1] as usize
    }

    #[inline]
    pub(crate) fn by_vertex(&self) -> impl Iterator<Item = &[Influence]> {
        self.bounds.array_windows().map(|&[start, end]| &self.influences[start as usize..end as usize])
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.bounds.len() - 1
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Influence {
    pub bone: BoneId,
    /// The vertex in that bone's space.
    pub point: DVec2,
    pub weight: f64,
}

/// Textured triangles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    /// In the space of the slot's bone. Not used if there is skinning.
    pub points: Padded<DVec2, 4>,
    pub skinning: Option<Arc<Skinning>>,
    pub deforms: [Option<DeformId>; 2],
    /// As many as there are points.
    pub uvs: Padded<[f32; 2], 4>,
    pub indices: Padded<u16, 16>,
    pub texture: Option<TextureId>,
}

/// The corners of a box of uvs: top left, top right, bottom right, bottom left.
pub(crate) fn corners([min, max]: [DVec2; 2]) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub color: Color,
    /// In skeleton units, whatever the bone's scale.
    pub width: f64,
}

#[derive(Debug)]
pub(crate) struct Sequence {
    /// `None` for a frame that shows nothing.
    pub frames: Box<[Option<Surface>]>,
    pub tint: Tint,
    pub fps: f64,
    pub mode: SequenceMode,
    pub offset: f64,
    pub keyed_counter: CounterId,
    pub input: Option<InputName>,
    /// The counter when nothing keys or drives it, for a sequence that does not follow time.
    pub resting_counter: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SequenceMode {
    Loop,
    Once,
    HoldLast,
    PingPong,
}

impl Sequence {
    /// What is shown when the frame counter has this value.
    #[inline(always)]
    pub(crate) fn frame(&self, counter: f64) -> Option<&Surface> {
        // The margin absorbs the drift of a running sum of frame times.
        let counter = counter + 1e-6;
        // All of Spine's sequences are of this kind, which needs only the quickest of casts.
        if self.mode == SequenceMode::HoldLast && self.offset == 0.0 && counter < i32::MAX.into() {
            return self.frames.get(counter.max(0.0) as i32 as usize).or(self.frames.last())?.as_ref();
        }
        self.frame_by_mode(counter)
    }

    #[inline(never)]
    fn frame_by_mode(&self, counter: f64) -> Option<&Surface> {
        let (count, step) = (self.frames.len() as f64, floor(counter));
        let step = if self.offset == 0.0 { step } else { floor(step + self.offset) };
        let index = match self.mode {
            _ if !step.is_finite() => 0.0,
            SequenceMode::Loop => step.rem_euclid(count),
            SequenceMode::Once => step,
            SequenceMode::HoldLast => step.min(count - 1.0),
            SequenceMode::PingPong => {
                let period = (2.0 * count - 2.0).max(1.0);
                let phase = step.rem_euclid(period);
                phase.min(period - phase)
            }
        };
        // The cast takes anything negative to frame 0.
        self.frames.get(index as usize)?.as_ref()
    }
}

#[derive(Debug)]
pub(crate) struct Text {
    pub template: Template,
    pub style: Arc<TextStyle>,
    /// From the box, centred on the origin, to the space of the slot's bone.
    pub placement: Transform,
    pub surface: Surface,
}

/// How a text is set. Lengths are in the units of its box.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// Family names in order of preference, separated by commas as in CSS.
    pub font: String,
    /// The em size. Lines are 1.2 times this apart.
    pub size: f64,
    /// The weight wanted, from 100 to 900.
    pub weight: f64,
    /// Where each line lies in the box.
    pub align: TextAlign,
    /// The box's width. It neither wraps nor cuts the text.
    pub width: f64,
    /// The box's height.
    pub height: f64,
    /// The colour of the glyphs, before the tint.
    pub fill: Color,
    /// The colour of a border around the glyphs, before the tint.
    pub outline: Option<Color>,
    /// How far that border reaches outside them.
    pub outline_width: f64,
}

/// Where a line lies in its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextAlign {
    /// It starts at the left edge.
    Left,
    /// It is centred.
    Center,
    /// It ends at the right edge.
    Right,
}

#[derive(Debug)]
pub(crate) struct Particles {
    pub settings: ossein_particles::Settings,
    /// The document's seed, mixed with the slot's name.
    pub seed: u32,
    pub blend: BlendMode,
    /// The texture and the uvs of a quad, or `None` if its image is missing.
    pub look: Option<(Option<TextureId>, [[f32; 2]; 4])>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Id;

    #[test]
    fn a_sequence_that_holds_its_last_frame_shows_the_same_by_the_short_cut() {
        let sequence = Sequence {
            frames: [(); 3].map(|()| Some(Surface::default())).into(),
            tint: Tint::of_image(Color::WHITE),
            fps: 0.0,
            mode: SequenceMode::HoldLast,
            offset: 0.0,
            keyed_counter: Id::from_index(0),
            input: None,
            resting_counter: None,
        };
        for counter in
            [f64::NAN, f64::NEG_INFINITY, -1e12, -0.5, 0.0, 0.999_999_5, 1.5, 2.0, 3.0, 2e9, 1e12, f64::INFINITY]
        {
            let [quick, plain] = [sequence.frame(counter), sequence.frame_by_mode(counter + 1e-6)].map(Option::unwrap);
            assert!(std::ptr::eq(quick, plain), "at {counter}");
        }
    }
}
