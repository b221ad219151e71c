//! What a Spine export says, whether it came as JSON or as binary, from 4.2 or from 4.3.
//!
//! The readers fill in every default, turn names into indices, and refuse what would not be sound. So in an [`Export`]
//! every index is in range, every number is finite, and what the comments here promise holds.
//!
//! The lists that every timeline has are short and many, so they lie in an arena.

use glam::DVec2;

use crate::model::{BlendMode, Channel, Edition, PathRotation, Spacing, Thickness};
use crate::{Color, LocalTransform};

#[derive(Debug)]
pub(super) struct Export<'a> {
    pub edition: Edition,
    /// The x, y, width and height of the setup pose.
    pub bounds: [f64; 4],
    pub reference_scale: f64,
    /// Parents come before their children.
    pub bones: Vec<Bone<'a>>,
    pub slots: Vec<Slot<'a>>,
    /// Those of 4.2 are its four lists joined: IK, transform, path, physics.
    pub constraints: Vec<Constraint<'a>>,
    pub skins: Vec<Skin<'a>>,
    pub events: Vec<Event<'a>>,
    pub animations: Vec<Animation<'a>>,
}

#[derive(Debug)]
pub(super) struct Bone<'a> {
    pub name: &'a str,
    pub parent: Option<usize>,
    pub length: f64,
    pub setup: LocalTransform,
    pub inherit: Inherit,
    pub needs_skin: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Inherit {
    Normal,
    OnlyTranslation,
    NoRotationOrReflection,
    NoScale,
    NoScaleOrReflection,
}

#[derive(Debug)]
pub(super) struct Slot<'a> {
    pub name: &'a str,
    pub bone: usize,
    pub color: Color,
    pub dark: Option<Color>,
    pub attachment: Option<&'a str>,
    pub blend: BlendMode,
}

#[derive(Debug)]
pub(super) struct Constraint<'a> {
    pub name: &'a str,
    /// The `order` field in 4.2, and the constraint's own index in 4.3.
    pub order: usize,
    pub needs_skin: bool,
    pub kind: ConstraintKind,
}

#[derive(Debug)]
pub(super) enum ConstraintKind {
    Ik {
        bones: Vec<usize>,
        target: usize,
        /// The mix, the softness, the bend (1 or −1), stretch and compress (1 or 0).
        live: [f64; 5],
        thickness: Thickness,
    },
    Transform {
        bones: Vec<usize>,
        source: usize,
        /// In 4.2 both are `local`.
        local_source: bool,
        local_target: bool,
        /// `relative` in 4.2.
        additive: bool,
        clamp: bool,
        /// In file order. Empty in 4.2.
        mappings: Vec<Mapping>,
        /// In the order of [`Channel::ALL`].
        offsets: [f64; 6],
        mixes: [f64; 6],
    },
    Path {
        bones: Vec<usize>,
        slot: usize,
        position_is_fraction: bool,
        spacing: Spacing,
        rotate: PathRotation,
        offset_degrees: f64,
        /// The position, the spacing, `mixRotate`, `mixX` and `mixY`.
        live: [f64; 5],
    },
    Physics {
        bone: usize,
        /// `x`, `y`, `rotate`, `scaleX` and `shearX`.
        influences: [f64; 5],
        thickness: Thickness,
        limit: f64,
        /// Positive.
        fps: f64,
        /// The mix, inertia, strength, damping, mass (positive, and not its inverse), gravity and wind.
        live: [f64; 7],
        /// Which of those follow global timelines.
        is_global: [bool; 7],
    },
    Slider {
        animation: usize,
        looping: bool,
        additive: bool,
        /// The time and the mix.
        live: [f64; 2],
        driver: Option<SliderDriver>,
    },
}

/// One entry of `properties`.
#[derive(Debug)]
pub(super) struct Mapping {
    pub from: Channel,
    pub offset: f64,
    /// Never empty.
    pub to: Vec<MappingOutput>,
}

#[derive(Debug)]
pub(super) struct MappingOutput {
    pub channel: Channel,
    pub offset: f64,
    pub max: f64,
    pub scale: f64,
}

#[derive(Debug)]
pub(super) struct SliderDriver {
    pub bone: usize,
    pub channel: Channel,
    pub local: bool,
    pub from: f64,
    pub to: f64,
    pub scale: f64,
}

#[derive(Debug)]
pub(super) struct Skin<'a> {
    /// The default skin is the one named `default`.
    pub name: &'a str,
    pub bones: Vec<usize>,
    pub constraints: Vec<usize>,
    /// In file order.
    pub attachments: Vec<Attachment<'a>>,
}

/// A place in [`Export::skins`], and a place in that skin's attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct AttachmentIndex {
    pub skin: usize,
    pub attachment: usize,
}

#[derive(Debug)]
pub(super) struct Attachment<'a> {
    pub slot: usize,
    pub key: &'a str,
    pub name: &'a str,
    pub kind: AttachmentKind<'a>,
}

#[derive(Debug)]
pub(super) enum AttachmentKind<'a> {
    Region {
        image: Image<'a>,
        position: DVec2,
        rotation: f64,
        scale: DVec2,
        size: DVec2,
    },
    Mesh {
        image: Image<'a>,
        mesh: Mesh,
    },
    /// `source` is the mesh that it names, and `geometry` the [`Self::Mesh`] that this leads to in the end.
    LinkedMesh {
        image: Image<'a>,
        source: AttachmentIndex,
        geometry: AttachmentIndex,
        follows_timelines: bool,
    },
    BoundingBox(Vertices),
    /// It has three vertices, and one length, for each knot.
    Path {
        vertices: Vertices,
        closed: bool,
        constant_speed: bool,
        lengths: Vec<f64>,
    },
    Point {
        position: DVec2,
        rotation: f64,
    },
    Clipping {
        vertices: Vertices,
        end: Option<usize>,
        convex: bool,
        inverse: bool,
    },
}

#[derive(Debug)]
pub(super) struct Image<'a> {
    /// The name of its atlas region, or the start of those of its frames.
    pub path: &'a str,
    pub color: Color,
    pub sequence: Option<Sequence>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sequence {
    /// At least 1.
    pub count: usize,
    pub start: usize,
    /// At most 64.
    pub digits: usize,
    pub setup: usize,
}

#[derive(Debug)]
pub(super) struct Mesh {
    pub vertices: Vertices,
    /// One for each vertex.
    pub uvs: Vec<DVec2>,
    pub triangles: Vec<u16>,
    pub hull: usize,
}

/// At most 65,536 of them, or 8,192 for a clipping polygon.
#[derive(Debug)]
pub(super) enum Vertices {
    Rigid(Vec<DVec2>),
    /// How many of the influences belong to each vertex, and the influences.
    Weighted(Vec<u32>, Vec<crate::model::Influence>),
}

#[derive(Debug)]
pub(super) struct Event<'a> {
    pub name: &'a str,
    pub payload: Payload<'a>,
    /// The path of its sound, which is not empty.
    pub audio: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Payload<'a> {
    pub int: f64,
    pub float: f64,
    pub string: &'a str,
    pub volume: f64,
    pub balance: f64,
}

#[derive(Debug)]
pub(super) struct Animation<'a> {
    pub name: &'a str,
    /// In the order in which they are applied.
    pub timelines: Vec<Timeline<'a>>,
}

/// Times and values are as read, before any narrowing to 32 bits, which they survive as finite numbers.
#[derive(Debug)]
pub(super) struct Timeline<'a> {
    /// Never empty. Each list in `keys` has an entry, or a row, for each.
    pub times: &'a [f64],
    pub keys: Keys<'a>,
}

#[derive(Debug)]
pub(super) enum Keys<'a> {
    /// The channels are these properties: one, or an x and a y.
    Bone {
        bone: usize,
        properties: &'static [crate::BoneProperty],
        curves: Curves<'a>,
    },
    Inherit {
        bone: usize,
        modes: Vec<Inherit>,
    },
    /// The channels are those of these that it has, in this order: r, g, b; a; dark r, g, b.
    Color {
        slot: usize,
        has_rgb: bool,
        has_alpha: bool,
        has_dark: bool,
        curves: Curves<'a>,
    },
    Attachment {
        slot: usize,
        keys: Vec<Option<&'a str>>,
    },
    /// The channels are the mix and the softness. `switches` are as the last three of [`ConstraintKind::Ik`]'s `live`.
    Ik {
        constraint: usize,
        curves: Curves<'a>,
        switches: Vec<[f64; 3]>,
    },
    /// The channels are the constraint's `mixes`, or its `live` values from the index `first` on.
    ///
    /// The constraint is of the kind that the timeline is for. `None` is a global physics timeline.
    Live {
        constraint: Option<usize>,
        first: usize,
        curves: Curves<'a>,
    },
    /// The constraint is a physics one. `None` resets them all.
    PhysicsReset {
        constraint: Option<usize>,
    },
    /// The attachment has vertices, and each run (its offset, and its numbers) lies within its deform array.
    ///
    /// `curves` has one channel and no values.
    Deform {
        attachment: AttachmentIndex,
        runs: Vec<(usize, &'a [f32])>,
        curves: Curves<'a>,
    },
    /// The attachment is a region or a mesh, linked or not.
    Sequence {
        attachment: AttachmentIndex,
        keys: Vec<SequenceKey>,
    },
    /// `folder` lists distinct slots, or is `None` for the whole draw order.
    ///
    /// A key lists (setup position, place) for the items that it moves. Positions ascend, and places are distinct.
    DrawOrder {
        folder: Option<Vec<usize>>,
        keys: Vec<Vec<(usize, usize)>>,
    },
    Events(Vec<(usize, Payload<'a>)>),
}

#[derive(Debug)]
pub(super) struct Curves<'a> {
    pub channels: usize,
    /// A row of `channels` numbers for each key.
    pub values: &'a [f64],
    /// For each key but the last: how it gets to the next.
    pub spans: &'a [Span],
    /// For each Bézier span in turn, and each channel: t₁, v₁, t₂, v₂.
    pub handles: &'a [[f64; 4]],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Span {
    #[default]
    Linear,
    Stepped,
    Bezier,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SequenceKey {
    pub mode: SequenceMode,
    pub index: usize,
    pub delay: f64,
}

/// In the order of their numbers in binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SequenceMode {
    Hold,
    Once,
    Loop,
    PingPong,
    OnceReverse,
    LoopReverse,
    PingPongReverse,
}

impl<'a> Export<'a> {
    pub(super) fn attachment(&self, index: AttachmentIndex) -> &Attachment<'a> {
        &self.skins[index.skin].attachments[index.attachment]
    }

    pub(super) fn has_images(&self) -> bool {
        self.skins.iter().flat_map(|skin| &skin.attachments).any(|attachment| attachment.kind.image().is_some())
    }
}

impl<'a> AttachmentKind<'a> {
    pub(super) fn image(&self) -> Option<&Image<'a>> {
        match self {
            Self::Region { image, .. } | Self::Mesh { image, .. } | Self::LinkedMesh { image, .. } => Some(image),
            _ => None,
        }
    }
}

impl Keys<'_> {
    pub(super) fn curves(&self) -> Option<&Curves<'_>> {
        match self {
            Self::Bone { curves, .. }
            | Self::Color { curves, .. }
            | Self::Ik { curves, .. }
            | Self::Live { curves, .. }
            | Self::Deform { curves, .. } => Some(curves),
            _ => None,
        }
    }
}
