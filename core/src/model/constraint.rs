//! Constraints and sliders, as they are defined. The solvers are in `crate::constraint`.

use super::{AnimationId, BoneId, InputName, SlotId};
use crate::{BoneProperty, Transform};

/// The values of a constraint that timelines and bindings can change. Each kind lists their names in `LIVE`.
pub(crate) type LiveValues = [f64; 7];

#[derive(Debug)]
pub(crate) struct Constraint {
    /// `None` if something that it needs does not exist.
    pub solver: Option<Solver>,
    /// The bones that it moves.
    pub bones: Box<[BoneId]>,
    /// It is passed over unless all of these are active.
    pub needs: Box<[BoneId]>,
    pub live_names: &'static [&'static str],
    /// Whether it exists only under a skin that lists it.
    pub needs_skin: bool,
    /// Whether anything after it can see its bones' local values. If not, its edits need not be turned back into them.
    pub absorbs: bool,
}

#[derive(Debug)]
pub(crate) enum Solver {
    Ik(Ik),
    Transform(Box<TransformCopy>),
    Path(PathFollow),
    Physics(Physics),
    /// The rest run in a schedule.
    ParentSpaceIk(Ik),
    ChannelCopy(Box<ChannelTransfer>),
    ChannelMap(Box<ChannelTransfer>),
    PathStations(PathFollow),
    Springs(Box<Springs>),
    Scrubber(Box<Scrubber>),
}

/// What happens to a bone's thickness when a constraint changes its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Thickness {
    Kept,
    Uniform,
    Volume,
}

#[derive(Debug)]
pub(crate) struct Ik {
    pub target: BoneId,
    pub thickness: Thickness,
}

impl Ik {
    pub(crate) const LIVE: &[&str] = &["mix", "softness", "bend", "stretch", "compress"];
}

/// A part of a transform that a transform constraint reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Rotation,
    X,
    Y,
    ScaleX,
    ScaleY,
    ShearY,
}

impl Channel {
    /// In the order in which they are written.
    pub(crate) const ALL: [Self; 6] = [Self::Rotation, Self::X, Self::Y, Self::ScaleX, Self::ScaleY, Self::ShearY];

    pub(crate) fn property(self) -> BoneProperty {
        match self {
            Self::Rotation => BoneProperty::Rotation,
            Self::X => BoneProperty::X,
            Self::Y => BoneProperty::Y,
            Self::ScaleX => BoneProperty::ScaleX,
            Self::ScaleY => BoneProperty::ScaleY,
            Self::ShearY => BoneProperty::ShearY,
        }
    }
}

#[derive(Debug)]
pub(crate) struct TransformCopy {
    pub target: BoneId,
    pub reads_local: bool,
    pub writes_local: bool,
    /// Whether it passes on how far the target is from its setup pose, in place of its value.
    pub relative: bool,
    /// By channel. Not used if there are mappings.
    pub offsets: [f64; 6],
    pub mappings: Box<[Mapping]>,
    /// The target's world transform in the bare setup pose.
    pub target_setup: Transform,
}

impl TransformCopy {
    pub(crate) const LIVE: &[&str] = &["mix", "mixRotate", "mixTranslate", "mixScale", "mixShear"];
}

#[derive(Debug)]
pub(crate) struct Mapping {
    pub from: Channel,
    pub to: Channel,
    pub scale: f64,
    pub offset: f64,
    pub min: f64,
    pub max: f64,
}

#[derive(Debug)]
pub(crate) struct PathFollow {
    pub slot: SlotId,
    /// Whether `position` is a fraction of the path's length, not a distance.
    pub position_is_fraction: bool,
    pub spacing: Spacing,
    pub rotate: PathRotation,
    pub constant_speed: bool,
    pub offset_degrees: f64,
}

impl PathFollow {
    pub(crate) const LIVE: &[&str] = &["position", "spacing", "mixRotate", "mixX", "mixY"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    Length,
    Fixed,
    Percent,
    Proportional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathRotation {
    Tangent,
    Chain,
    ChainScale,
}

#[derive(Debug)]
pub(crate) struct Physics {
    /// How much of the simulation reaches the bone's world x and y.
    pub translate: glam::DVec2,
    pub rotate: f64,
    pub stretch: f64,
    pub keeps_volume: bool,
    pub step_seconds: f64,
}

impl Physics {
    pub(crate) const LIVE: &[&str] = &["mix", "inertia", "strength", "damping", "mass", "gravity", "wind"];
}

/// Picks a moment of an animation from some value, and lays it on the pose.
#[derive(Debug)]
pub(crate) struct Slider {
    pub animation: AnimationId,
    pub driver: Driver,
    /// The driver's values at the two ends.
    pub range: [f64; 2],
    /// The animation's times at the two ends.
    pub times: [f64; 2],
    pub looping: bool,
    pub mix: f64,
    pub additive: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Driver {
    Bone(BoneId, BoneProperty),
    Input(InputName),
}

/// A transform constraint with a mix for each channel.
#[derive(Debug)]
pub(crate) struct ChannelTransfer {
    pub source: BoneId,
    pub reads_local: bool,
    pub writes_local: bool,
    pub additive: bool,
    /// By channel, added to what is read.
    pub offsets: [f64; 6],
    pub routes: Box<[Route]>,
}

impl ChannelTransfer {
    pub(crate) const LIVE: &[&str] = &["mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY"];
}

/// A channel that is read once, and the channels that it drives.
#[derive(Debug)]
pub(crate) struct Route {
    pub from: Channel,
    /// Taken off the reading.
    pub zero: f64,
    /// The `from` of each is this route's.
    pub outputs: Box<[Mapping]>,
}

/// Physics as damped offsets from the pose. Its live values are those of [`Physics`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Springs {
    /// How much of the simulation reaches the bone's world x and y.
    pub translate: glam::DVec2,
    pub rotate: f64,
    pub stretch: f64,
    pub shear: f64,
    pub thickness: Thickness,
    /// The greatest speed of the bone that is taken into account.
    pub speed_limit: f64,
    pub step_seconds: f64,
}

/// A slider that is a constraint: it lays an animation on what the constraints before it have left.
#[derive(Debug)]
pub(crate) struct Scrubber {
    pub animation: AnimationId,
    pub looping: bool,
    pub additive: bool,
    /// Without one, the time is a live value.
    pub driver: Option<ScrubberDriver>,
}

impl Scrubber {
    pub(crate) const LIVE: &[&str] = &["time", "mix"];
}

/// The time is `to` + (the reading − `from`) × `scale`.
#[derive(Debug)]
pub(crate) struct ScrubberDriver {
    pub bone: BoneId,
    pub channel: Channel,
    pub reads_local: bool,
    pub from: f64,
    pub to: f64,
    pub scale: f64,
}
