//! The choices that JSON writes as words and binary as numbers.

use super::export::{ConstraintKind, Curves, Inherit, Keys, SequenceMode};
use crate::BoneProperty;
use crate::model::{BlendMode, Channel, PathRotation, Spacing, Thickness};

pub(super) struct Enumeration<T: 'static> {
    /// What messages call one of its values.
    pub noun: &'static str,
    entries: &'static [(usize, &'static str, T)],
}

impl<T: Copy> Enumeration<T> {
    pub(super) fn by_number(&self, number: usize) -> Option<T> {
        self.entries.iter().find(|entry| entry.0 == number).map(|entry| entry.2)
    }

    /// The case of the first letter does not matter.
    pub(super) fn by_word(&self, word: &str) -> Option<T> {
        let is_named = |known: &str| known.eq_ignore_ascii_case(word) && known.get(1..) == word.get(1..);
        self.entries.iter().find(|entry| is_named(entry.1)).map(|entry| entry.2)
    }

    /// All the words, for messages.
    pub(super) fn words(&self) -> String {
        self.entries.iter().map(|entry| entry.1).collect::<Vec<_>>().join(", ")
    }
}

pub(super) const INHERIT_MODES: Enumeration<Inherit> = Enumeration {
    noun: "inherit mode",
    entries: &[
        (0, "normal", Inherit::Normal),
        (1, "onlyTranslation", Inherit::OnlyTranslation),
        (2, "noRotationOrReflection", Inherit::NoRotationOrReflection),
        (3, "noScale", Inherit::NoScale),
        (4, "noScaleOrReflection", Inherit::NoScaleOrReflection),
    ],
};

pub(super) const BLEND_MODES: Enumeration<BlendMode> = Enumeration {
    noun: "blend mode",
    entries: &[
        (0, "normal", BlendMode::Normal),
        (1, "additive", BlendMode::Additive),
        (2, "multiply", BlendMode::Multiply),
        (3, "screen", BlendMode::Screen),
    ],
};

pub(super) const SCALE_Y_MODES: Enumeration<Thickness> = Enumeration {
    noun: "scaleY mode",
    entries: &[(0, "none", Thickness::Kept), (1, "uniform", Thickness::Uniform), (2, "volume", Thickness::Volume)],
};

pub(super) const PROPERTIES: Enumeration<Channel> = Enumeration {
    noun: "property",
    entries: &[
        (0, "rotate", Channel::Rotation),
        (1, "x", Channel::X),
        (2, "y", Channel::Y),
        (3, "scaleX", Channel::ScaleX),
        (4, "scaleY", Channel::ScaleY),
        (5, "shearY", Channel::ShearY),
    ],
};

/// Whether the position is a fraction.
pub(super) const POSITION_MODES: Enumeration<bool> =
    Enumeration { noun: "position mode", entries: &[(0, "fixed", false), (1, "percent", true)] };

pub(super) const SPACING_MODES: Enumeration<Spacing> = Enumeration {
    noun: "spacing mode",
    entries: &[
        (0, "length", Spacing::Length),
        (1, "fixed", Spacing::Fixed),
        (2, "percent", Spacing::Percent),
        (3, "proportional", Spacing::Proportional),
    ],
};

pub(super) const ROTATE_MODES: Enumeration<PathRotation> = Enumeration {
    noun: "rotate mode",
    entries: &[
        (0, "tangent", PathRotation::Tangent),
        (1, "chain", PathRotation::Chain),
        (2, "chainScale", PathRotation::ChainScale),
    ],
};

pub(super) const SEQUENCE_MODES: Enumeration<SequenceMode> = Enumeration {
    noun: "sequence mode",
    entries: &[
        (0, "hold", SequenceMode::Hold),
        (1, "once", SequenceMode::Once),
        (2, "loop", SequenceMode::Loop),
        (3, "pingpong", SequenceMode::PingPong),
        (4, "onceReverse", SequenceMode::OnceReverse),
        (5, "loopReverse", SequenceMode::LoopReverse),
        (6, "pingpongReverse", SequenceMode::PingPongReverse),
    ],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ConstraintType {
    Ik,
    Transform,
    Path,
    Physics,
    Slider,
}

impl ConstraintType {
    /// In the order of 4.2's lists.
    pub(super) const OF_42: [Self; 4] = [Self::Ik, Self::Transform, Self::Path, Self::Physics];
    pub(super) const ALL: [Self; 5] = [Self::Ik, Self::Transform, Self::Path, Self::Physics, Self::Slider];

    pub(super) fn of(kind: &ConstraintKind) -> Self {
        match kind {
            ConstraintKind::Ik { .. } => Self::Ik,
            ConstraintKind::Transform { .. } => Self::Transform,
            ConstraintKind::Path { .. } => Self::Path,
            ConstraintKind::Physics { .. } => Self::Physics,
            ConstraintKind::Slider { .. } => Self::Slider,
        }
    }

    /// The field under which JSON lists those of this type.
    pub(super) fn key(self) -> &'static str {
        ["ik", "transform", "path", "physics", "slider"][self as usize]
    }

    /// What messages call one.
    pub(super) fn noun(self) -> &'static str {
        ["IK constraint", "transform constraint", "path constraint", "physics constraint", "slider"][self as usize]
    }
}

pub(super) const CONSTRAINT_TYPES: Enumeration<ConstraintType> = Enumeration {
    noun: "constraint type",
    entries: &[
        (0, "ik", ConstraintType::Ik),
        (1, "path", ConstraintType::Path),
        (2, "transform", ConstraintType::Transform),
        (3, "physics", ConstraintType::Physics),
        (4, "slider", ConstraintType::Slider),
    ],
};

#[derive(Clone, Copy)]
pub(super) enum AttachmentType {
    Region,
    BoundingBox,
    Mesh,
    LinkedMesh,
    Path,
    Point,
    Clipping,
}

pub(super) const ATTACHMENT_TYPES: Enumeration<AttachmentType> = Enumeration {
    noun: "attachment type",
    entries: &[
        (0, "region", AttachmentType::Region),
        (1, "boundingbox", AttachmentType::BoundingBox),
        (2, "mesh", AttachmentType::Mesh),
        (3, "linkedmesh", AttachmentType::LinkedMesh),
        (4, "path", AttachmentType::Path),
        (5, "point", AttachmentType::Point),
        (6, "clipping", AttachmentType::Clipping),
    ],
};

#[derive(Clone, Copy)]
pub(super) enum SlotTimeline {
    Attachment,
    Color(ColorParts),
}

/// What a colour timeline keys.
#[derive(Clone, Copy)]
pub(super) struct ColorParts {
    pub rgb: bool,
    pub alpha: bool,
    pub dark: bool,
}

impl ColorParts {
    pub(super) fn channels(self) -> usize {
        3 * usize::from(self.rgb) + usize::from(self.alpha) + 3 * usize::from(self.dark)
    }

    pub(super) fn keys(self, slot: usize, curves: Curves<'_>) -> Keys<'_> {
        Keys::Color { slot, has_rgb: self.rgb, has_alpha: self.alpha, has_dark: self.dark, curves }
    }
}

pub(super) const SLOT_TIMELINES: Enumeration<SlotTimeline> = Enumeration {
    noun: "slot timeline",
    entries: &[
        (0, "attachment", SlotTimeline::Attachment),
        (1, "rgba", SlotTimeline::Color(ColorParts { rgb: true, alpha: true, dark: false })),
        (2, "rgb", SlotTimeline::Color(ColorParts { rgb: true, alpha: false, dark: false })),
        (3, "rgba2", SlotTimeline::Color(ColorParts { rgb: true, alpha: true, dark: true })),
        (4, "rgb2", SlotTimeline::Color(ColorParts { rgb: true, alpha: false, dark: true })),
        (5, "alpha", SlotTimeline::Color(ColorParts { rgb: false, alpha: true, dark: false })),
    ],
};

#[derive(Clone, Copy)]
pub(super) enum BoneTimeline {
    Properties(&'static [BoneProperty]),
    Inherit,
}

pub(super) const BONE_TIMELINES: Enumeration<BoneTimeline> = Enumeration {
    noun: "bone timeline",
    entries: &[
        (0, "rotate", BoneTimeline::Properties(&[BoneProperty::Rotation])),
        (1, "translate", BoneTimeline::Properties(&[BoneProperty::X, BoneProperty::Y])),
        (2, "translatex", BoneTimeline::Properties(&[BoneProperty::X])),
        (3, "translatey", BoneTimeline::Properties(&[BoneProperty::Y])),
        (4, "scale", BoneTimeline::Properties(&[BoneProperty::ScaleX, BoneProperty::ScaleY])),
        (5, "scalex", BoneTimeline::Properties(&[BoneProperty::ScaleX])),
        (6, "scaley", BoneTimeline::Properties(&[BoneProperty::ScaleY])),
        (7, "shear", BoneTimeline::Properties(&[BoneProperty::ShearX, BoneProperty::ShearY])),
        (8, "shearx", BoneTimeline::Properties(&[BoneProperty::ShearX])),
        (9, "sheary", BoneTimeline::Properties(&[BoneProperty::ShearY])),
        (10, "inherit", BoneTimeline::Inherit),
    ],
};

/// The last three of an IK constraint's `live` values.
pub(super) fn ik_switches(bends_positive: bool, compress: bool, stretch: bool) -> [f64; 3] {
    [if bends_positive { 1.0 } else { -1.0 }, stretch.into(), compress.into()]
}

// Places in a constraint's `live` values, of those that the readers treat apart.
pub(super) const PATH_MIXES: usize = 2;
pub(super) const PHYSICS_MIX: usize = 0;
pub(super) const PHYSICS_MASS: usize = 4;

/// The first of the constraint's `live` values that each keys.
pub(super) const PATH_TIMELINES: Enumeration<usize> =
    Enumeration { noun: "path timeline", entries: &[(0, "position", 0), (1, "spacing", 1), (2, "mix", PATH_MIXES)] };

#[derive(Clone, Copy)]
pub(super) enum PhysicsTimeline {
    /// An index into the constraint's `live` values.
    Live(usize),
    Reset,
}

pub(super) const PHYSICS_TIMELINES: Enumeration<PhysicsTimeline> = Enumeration {
    noun: "physics timeline",
    entries: &[
        (0, "inertia", PhysicsTimeline::Live(1)),
        (1, "strength", PhysicsTimeline::Live(2)),
        (2, "damping", PhysicsTimeline::Live(3)),
        (4, "mass", PhysicsTimeline::Live(PHYSICS_MASS)),
        (5, "wind", PhysicsTimeline::Live(6)),
        (6, "gravity", PhysicsTimeline::Live(5)),
        (7, "mix", PhysicsTimeline::Live(PHYSICS_MIX)),
        (8, "reset", PhysicsTimeline::Reset),
    ],
};

/// Which of the slider's `live` values each keys.
pub(super) const SLIDER_TIMELINES: Enumeration<usize> =
    Enumeration { noun: "slider timeline", entries: &[(0, "time", 0), (1, "mix", 1)] };

#[derive(Clone, Copy)]
pub(super) enum AttachmentTimeline {
    Deform,
    Sequence,
}

pub(super) const ATTACHMENT_TIMELINES: Enumeration<AttachmentTimeline> = Enumeration {
    noun: "attachment timeline",
    entries: &[(0, "deform", AttachmentTimeline::Deform), (1, "sequence", AttachmentTimeline::Sequence)],
};
