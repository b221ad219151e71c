//! Animations and events, as they are defined. Playing them is in `crate::animation`.

use ossein_audio::Cue;

use super::{BoneId, ChannelId, ConstraintId, CounterId, DeformId, EmitterId, EventId, Inherit, KeyId, SlotId};
use super::{Component, FlipBook, Folder, Group, Morph};
use crate::animation::{Holds, Outright, Polylines, Timing};
use crate::{BoneProperty, Color, Event, EventRecord};

/// Keys over time.
#[derive(Debug, Default)]
pub struct Animation {
    /// In seconds.
    pub length: f64,
    pub(crate) timelines: Box<[Timeline]>,
    /// Timelines whose keys have the same times and curves share a timing, so it is evaluated once.
    pub(crate) timings: Box<[Timing]>,
    /// Where the cursors of its timings start. They are only hints, so Spine's animations, which have few, share them.
    pub(crate) first_cursor: usize,
    pub(crate) audio_keys: Box<[AudioKey]>,
    pub(crate) event_keys: Box<[EventKey]>,
    /// In order of time.
    pub(crate) reset_keys: Box<[ResetKey]>,
    /// Those of `plain_groups` come first.
    pub(crate) components: Box<[Component]>,
    pub(crate) lines: Polylines,
    /// How far each [`Morph`] has got from one key to the next.
    pub(crate) morph_progress: Polylines,
    /// How many groups at the start have only components, and are always active.
    pub(crate) plain_groups: usize,
    /// Those components, ready to be laid at full weight.
    pub(crate) outright: Outright,
    /// Its components and timelines as chained tracks see them.
    pub(crate) groups: Box<[Group]>,
    pub(crate) group_channels: Box<[ChannelId]>,
    /// The same, sorted.
    pub(crate) channels: Box<[ChannelId]>,
    pub(crate) holds: Holds,
    /// Whether a loop takes the plain remainder of its time, and not one that rounds low bits away.
    pub(crate) wraps_exactly: bool,
    /// Whether its keys fire in order of time, from its first step even if that takes no time. Otherwise they wait for
    /// time to pass and fire key by key, and a loop's keys at its very end also fire as it starts.
    pub fires_in_order: bool,
}

impl Animation {
    /// Adds what follows from its keys.
    pub(crate) fn finished(self) -> Self {
        Self { holds: Holds::of(&self), ..self }
    }

    pub(crate) fn deform_count(&self) -> usize {
        let count = |timeline: &Timeline| match &timeline.keys {
            Keys::Deform(..) => 1,
            Keys::Morph(morph) => morph.audience.slots.len(),
            _ => 0,
        };
        self.timelines.iter().map(count).sum()
    }

    /// The components of its `plain_groups`.
    #[inline]
    pub(crate) fn plain_components(&self) -> &[Component] {
        &self.components[..self.groups[..self.plain_groups].last().map_or(0, |group| group.components.end as usize)]
    }
}

/// The offsets of a deform key that are not known to be 0.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub first_offset: u32,
    /// In the model's `deform_numbers`. Snapshots hold this, so the layout of that list is part of their format.
    pub first_number: u32,
    pub count: u32,
}

#[derive(Debug)]
pub(crate) struct Timeline {
    /// Its place among the animation's timings. It has a key for each time there.
    pub timing: u32,
    pub channel: ChannelId,
    pub keys: Keys,
}

/// What a timeline writes to, and the value of each key.
#[derive(Debug)]
pub(crate) enum Keys {
    Bone {
        bone: BoneId,
        property: BoneProperty,
        /// False if a later timeline of the animation writes the same value, in which case only that one adds.
        adds: bool,
        values: Box<[f64]>,
    },
    Number(NumberTarget, Box<[f64]>),
    Color(SlotId, Box<[Color]>),
    Dark(SlotId, Box<[Color]>),
    Deform(DeformId, Box<[Run]>),
    Inherit(BoneId, Box<[Inherit]>),
    Attachment(SlotId, Box<[Option<KeyId>]>),
    Emitting(EmitterId, Box<[Option<bool>]>),
    DrawOrder(Box<[Reordering]>),
    /// The rest are in `super::tabled`.
    Morph(Box<Morph>),
    FlipBook(Box<FlipBook>),
    Folder(Box<Folder>),
}

/// The positions that differ from the setup order, with the slot that takes each.
type Reordering = Box<[(SlotId, SlotId)]>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum NumberTarget {
    /// A constraint's live value.
    Live(ConstraintId, u8),
    /// The same, for one that is on or off.
    LiveSwitch(ConstraintId, u8),
    EmitterRate(EmitterId),
    SequenceCounter(CounterId),
}

impl Keys {
    /// Whether a weight mixes its value with what is underneath, in place of switching to it at one half.
    #[inline]
    pub(crate) fn blends(&self) -> bool {
        match self {
            Self::Bone { .. } | Self::Color(..) | Self::Dark(..) | Self::Deform(..) => true,
            Self::Morph(_) => true,
            Self::FlipBook(_) | Self::Folder(_) => false,
            Self::Number(target, _) => matches!(target, NumberTarget::Live(..) | NumberTarget::EmitterRate(_)),
            Self::Inherit(..) | Self::Attachment(..) | Self::Emitting(..) | Self::DrawOrder(_) => false,
        }
    }

    /// Whether its value moves between keys.
    pub(crate) fn interpolates(&self) -> bool {
        self.blends() || matches!(self, Self::Number(NumberTarget::SequenceCounter(_), _))
    }
}

#[derive(Debug)]
pub(crate) struct AudioKey {
    pub time: f64,
    pub cue: Cue,
}

#[derive(Debug)]
pub(crate) struct EventKey {
    pub definition: EventId,
    /// Ready to report, with the key's time.
    pub event: Event,
    pub cue: Option<Cue>,
}

/// A moment at which physics is put to rest.
#[derive(Debug)]
pub(crate) struct ResetKey {
    pub time: f64,
    /// `None` for all of them.
    pub constraint: Option<ConstraintId>,
}

/// An event's default payload, and its sound.
#[derive(Debug)]
pub struct EventDefinition {
    /// Its name and payload.
    pub record: EventRecord,
    /// Played each time it is raised.
    pub cue: Option<Cue>,
}
