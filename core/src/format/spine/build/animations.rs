//! Animations. A timeline of the file becomes a group, with a timeline of ours for each number that it keys.

use super::curves::{narrowed, timing};
use super::{Builder, label};
use crate::animation::{LeadIn, Timings};
use crate::format::spine::export::{self, AttachmentIndex, ConstraintKind, Curves, Keys as Source};
use crate::model::{
    Animation, BoneId, ChannelId, Component, Edition, EventKey, Family, Group, GroupKind, Id, Keys, Morph,
    NumberTarget, ResetKey, Target, Timeline,
};
use crate::{BoneProperty, Finding, SharedStr};

/// What a timeline keys, as far as roles and fades are concerned. The numbers are indices in the export.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Channel {
    Bone(usize, BoneProperty),
    Inherit(usize),
    Rgb(usize),
    Alpha(usize),
    Dark(usize),
    Attachment(usize),
    /// A constraint, or all that are global, and the first live value of the kind of timeline.
    Live(Option<usize>, usize),
    Deform(AttachmentIndex),
    Sequence(AttachmentIndex),
    FolderMember(usize),
    DrawOrder,
    Events,
    PhysicsReset,
}

/// An animation so far.
#[derive(Default)]
struct Draft {
    name: SharedStr,
    timelines: Vec<Timeline>,
    timings: Timings,
    groups: Vec<Group>,
    event_keys: Vec<EventKey>,
    reset_keys: Vec<ResetKey>,
}

/// What one timeline of the file becomes.
pub(super) struct Parts {
    kind: GroupKind,
    /// Of the group.
    pub channels: Vec<Channel>,
    pub defers_to: Option<Channel>,
    bone: Option<usize>,
    pub timelines: Vec<(Channel, Keys)>,
}

impl Parts {
    pub(super) fn new(kind: GroupKind, bone: Option<usize>, timelines: Vec<(Channel, Keys)>) -> Self {
        let mut channels: Vec<_> = timelines.iter().map(|&(channel, _)| channel).collect();
        channels.dedup();
        Self { kind, channels, defers_to: None, bone, timelines }
    }

    fn on(self, channel: Channel) -> Self {
        Self { channels: vec![channel], ..self }
    }
}

impl Builder<'_> {
    pub(super) fn add_animations(&mut self) -> Result<(), Finding> {
        let mut first_cursor = 0;
        for source in &self.export.animations {
            let label = label(source.name);
            let mut draft = Draft { name: label.name.clone(), ..Draft::default() };
            source.timelines.iter().try_for_each(|timeline| self.add_timeline(timeline, &mut draft))?;
            let mut channels: Vec<_> = draft.groups.iter().flat_map(|group| &group.channels).copied().collect();
            channels.sort();
            let last_times = source.timelines.iter().filter_map(|timeline| timeline.times.last());
            let animation = Animation {
                length: narrowed(last_times.copied().fold(0.0, f64::max)),
                timelines: draft.timelines.into(),
                timings: draft.timings.list.into(),
                first_cursor,
                audio_keys: Box::default(),
                event_keys: draft.event_keys.into(),
                reset_keys: draft.reset_keys.into(),
                groups: draft.groups.into(),
                channels: channels.into(),
                wraps_exactly: true,
                fires_in_order: true,
            };
            first_cursor += animation.timings.len();
            self.model.animations.push(label, animation);
        }
        self.model.channel_count = self.channels.len();
        Ok(())
    }

    fn add_timeline(&mut self, source: &export::Timeline<'_>, draft: &mut Draft) -> Result<(), Finding> {
        let (parts, start) = (self.parts(source, draft)?, draft.timelines.len());
        // One timing for the keys that are held, and one for those that follow the curves.
        let mut timings = [None; 2];
        for (channel, keys) in parts.timelines {
            let curves = source.keys.curves().filter(|_| keys.blends());
            let timing = *timings[usize::from(curves.is_some())]
                .get_or_insert_with(|| draft.timings.add(timing(&source.times, curves), LeadIn::Nothing));
            draft.timelines.push(Timeline { timing, channel: self.channel(channel), keys });
        }
        draft.groups.push(Group {
            kind: parts.kind,
            timelines: start..draft.timelines.len(),
            channels: parts.channels.into_iter().map(|channel| self.channel(channel)).collect(),
            defers_to: parts.defers_to.map(|channel| self.channel(channel)),
            bone: parts.bone.map(BoneId::from_index),
        });
        Ok(())
    }

    fn channel(&mut self, channel: Channel) -> ChannelId {
        let new = ChannelId::from_index(self.channels.len());
        *self.channels.entry(channel).or_insert(new)
    }

    fn parts(&mut self, source: &export::Timeline<'_>, draft: &mut Draft) -> Result<Parts, Finding> {
        let times = &source.times[..];
        Ok(match source.keys {
            Source::Bone { bone, properties, ref curves } => bone_parts(bone, properties, (times, curves)),
            Source::Color { slot, has_rgb, has_alpha, has_dark, ref curves } => {
                self.color_parts(slot, [has_rgb, has_alpha, has_dark], (times, curves))
            }
            Source::Live { constraint, first, ref curves } => self.live_parts(constraint, first, (times, curves))?,
            Source::Ik { constraint, ref curves, ref switches } => {
                let mut parts = self.live_parts(Some(constraint), 0, (times, curves))?;
                parts.timelines.extend((0..3).map(|switch| {
                    let target = NumberTarget::LiveSwitch(Id::from_index(constraint), 2 + switch as u8);
                    (parts.channels[0], Keys::Number(target, switches.iter().map(|key| key[switch]).collect()))
                }));
                parts
            }
            Source::Deform { attachment, ref runs, ref curves } => {
                let morph = Morph {
                    audience: self.audience(attachment)?,
                    runs: runs.iter().map(|(start, run)| (*start, run[..].into())).collect(),
                    tables: curves.progress_tables(times),
                };
                let keys = Keys::Morph(Box::new(morph));
                Parts::new(GroupKind::Numbers { sums: true }, None, vec![(Channel::Deform(attachment), keys)])
            }
            Source::Inherit { bone, ref modes } => {
                let keys =
                    Keys::Inherit(Id::from_index(bone), modes.iter().map(|&mode| self.inherit(bone, mode)).collect());
                Parts::new(GroupKind::Switch, Some(bone), vec![(Channel::Inherit(bone), keys)])
            }
            Source::Attachment { slot, ref keys } => {
                let keys =
                    Keys::Attachment(Id::from_index(slot), keys.iter().map(|&key| self.key(slot, key)).collect());
                let bone = self.export.slots[slot].bone;
                Parts::new(GroupKind::Attachment, Some(bone), vec![(Channel::Attachment(slot), keys)])
            }
            Source::Sequence { attachment, ref keys } => self.sequence_parts(attachment, times, keys)?,
            Source::DrawOrder { folder: None, ref keys } => self.draw_order_parts(keys)?,
            Source::DrawOrder { folder: Some(ref members), ref keys } => self.folder_parts(members, keys)?,
            Source::PhysicsReset { constraint } => {
                let constraint = constraint.map(Id::from_index);
                draft.reset_keys.extend(times.iter().map(|&time| ResetKey { time: narrowed(time), constraint }));
                Parts::new(GroupKind::Switch, None, Vec::new()).on(Channel::PhysicsReset)
            }
            Source::Events(ref keys) => {
                let keys = times.iter().zip(keys).map(|(&time, &key)| self.event_key(&draft.name, time, key));
                draft.event_keys.extend(keys);
                Parts::new(GroupKind::Events, None, Vec::new()).on(Channel::Events)
            }
        })
    }

    fn color_parts(&self, slot: usize, [has_rgb, has_alpha, has_dark]: [bool; 3], keys: Curved<'_>) -> Parts {
        let (id, is_rgba) = (Id::from_index(slot), has_rgb && has_alpha);
        let is_limited = self.export.edition == Edition::V43;
        let other = if is_limited { Family::Limited { even_early: false } } else { Family::Plain };
        let own = if is_rgba { Family::Limited { even_early: true } } else { other };
        let rgb = (0..3).filter(|_| has_rgb).map(|index| (Channel::Rgb(slot), Target::Color(id, index), own));
        let alpha = has_alpha.then_some((Channel::Alpha(slot), Target::Color(id, 3), own));
        let dark = (0..3).filter(|_| has_dark).map(|index| (Channel::Dark(slot), Target::Dark(id, index), other));
        let timelines = components(rgb.chain(alpha).chain(dark), keys).collect();
        Parts::new(GroupKind::Numbers { sums: false }, Some(self.export.slots[slot].bone), timelines)
    }

    fn live_parts(&mut self, named: Option<usize>, first: usize, keys: Curved<'_>) -> Result<Parts, Finding> {
        let constraints = &self.export.constraints;
        // Whether it adds when it is laid additively, and whether the roles of a fade know that it does.
        let (adds, sums) = match (named.map(|index| &constraints[index].kind), first) {
            _ if self.export.edition == Edition::V42 => (false, false),
            (Some(ConstraintKind::Ik { .. }), _) | (Some(ConstraintKind::Path { .. }), 1) => (false, false),
            (Some(ConstraintKind::Path { .. }), 2) | (Some(ConstraintKind::Slider { .. }), 0) => (true, false),
            (Some(ConstraintKind::Physics { .. }) | None, ..5) => (false, false),
            _ => (true, true),
        };
        let family = if adds { Family::Summable } else { Family::Plain };
        let mut timelines = Vec::new();
        for index in named.map_or(0..constraints.len(), |index| index..index + 1) {
            let kind = &constraints[index].kind;
            if named.is_none() {
                self.spend::<u8>(1)?;
                if !matches!(kind, ConstraintKind::Physics { is_global, .. } if is_global[first]) {
                    continue;
                }
                self.spend::<(Timeline, crate::model::CurveTable)>(keys.0.len())?;
            }
            let targets = (first..first + keys.1.channels).map(|live| Target::Live(Id::from_index(index), live as u8));
            let channel = Channel::Live(Some(index), first);
            timelines.extend(components(targets.map(|target| (channel, target, family)), keys));
        }
        Ok(Parts::new(GroupKind::Numbers { sums }, None, timelines).on(Channel::Live(named, first)))
    }
}

/// The times of a timeline's keys, and their values and curves.
type Curved<'a> = (&'a [f64], &'a Curves);

fn bone_parts(bone: usize, properties: &[BoneProperty], keys: Curved<'_>) -> Parts {
    let (family, kind) = match properties {
        [BoneProperty::Rotation] => (Family::Rotation, GroupKind::Rotation),
        [BoneProperty::ScaleX | BoneProperty::ScaleY, ..] => (Family::Factor, GroupKind::Numbers { sums: true }),
        _ => (Family::Offset, GroupKind::Numbers { sums: true }),
    };
    let target = |&property| (Channel::Bone(bone, property), Target::Bone(Id::from_index(bone), property), family);
    Parts::new(kind, Some(bone), components(properties.iter().map(target), keys).collect())
}

/// A timeline for each channel of the keys, in turn.
fn components(
    targets: impl Iterator<Item = (Channel, Target, Family)>,
    (times, curves): Curved<'_>,
) -> impl Iterator<Item = (Channel, Keys)> {
    targets.enumerate().map(move |(index, (channel, target, family))| {
        let (values, tables) = (curves.values_of(index), curves.tables_of(index, times));
        (channel, Keys::Component(Component { target, family, values, tables }))
    })
}
