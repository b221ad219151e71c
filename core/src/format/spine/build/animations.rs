//! Animations. A timeline of the file becomes a group, with a component for each number that it keys.

use super::channels::Channel;
use super::curves::narrowed;
use super::{Builder, label};
use crate::animation::{Outright, Point, PolylineWriter, Timing};
use crate::format::spine::export::{self, ConstraintKind, Curves, Keys as Source};
use crate::model::{
    Animation, BoneId, ChannelId, Component, ConstraintId, Edition, EventKey, Family, Group, GroupKind, Id, Keyed,
    Keys, Morph, NumberTarget, ResetKey, Target, Timeline,
};
use crate::{BoneProperty, Finding, SharedStr};

/// An animation so far.
struct Draft {
    name: SharedStr,
    components: Vec<Component>,
    lines: PolylineWriter,
    morph_progress: PolylineWriter,
    timelines: Vec<Timeline>,
    timings: Vec<Timing>,
    groups: Vec<Group>,
    /// Of all groups in turn.
    channels: Vec<ChannelId>,
    event_keys: Vec<EventKey>,
    reset_keys: Vec<ResetKey>,
}

/// The times of a timeline's keys, and their values and curves.
type Curved<'a> = (&'a [f64], &'a Curves<'a>);

impl Builder<'_> {
    pub(super) fn add_animations(&mut self) -> Result<(), Finding> {
        self.find_switched_iks();
        self.model.animations.reserve(self.export.animations.len());
        for source in &self.export.animations {
            let label = label(source.name);
            let animation = self.animation(label.name.clone(), &source.timelines)?;
            self.model.animations.push(label, animation);
        }
        self.model.channel_count = self.channels.count();
        Ok(())
    }

    /// Every IK key has switches, but they mostly never leave their setup values, and then need no timelines.
    fn find_switched_iks(&mut self) {
        for timeline in self.export.animations.iter().flat_map(|animation| &animation.timelines) {
            if let Source::Ik { constraint, ref switches, .. } = timeline.keys
                && switches.iter().any(|key| *key != self.model.setup.live[ConstraintId::from_index(constraint)][2..5])
            {
                self.switched_iks.insert(constraint);
            }
        }
    }

    fn is_plain(&self, keys: &Source<'_>) -> bool {
        match *keys {
            Source::Bone { bone, .. } => !self.export.bones[bone].needs_skin,
            Source::Color { slot, .. } => !self.export.bones[self.export.slots[slot].bone].needs_skin,
            Source::Live { .. } => true,
            Source::Ik { constraint, .. } => !self.switched_iks.contains(&constraint),
            _ => false,
        }
    }

    fn animation(&mut self, name: SharedStr, timelines: &[export::Timeline<'_>]) -> Result<Animation, Finding> {
        let mut draft = Draft::with_room_for(name, timelines);
        // These depend on no other kind of timeline, so they can go first and be laid in a loop of their own.
        let mut others = Vec::with_capacity(timelines.len());
        for (timeline, place) in timelines.iter().zip(0..) {
            match self.is_plain(&timeline.keys) {
                true => self.add_group(timeline, place, &mut draft)?,
                false => others.push((timeline, place)),
            }
        }
        let (plain_groups, plain_components) = (draft.groups.len(), draft.components.len());
        others.iter().try_for_each(|&(timeline, place)| self.add_group(timeline, place, &mut draft))?;

        draft.reset_keys.sort_by(|one, other| one.time.total_cmp(&other.time));
        let mut channels = draft.channels.clone();
        channels.sort_unstable();
        let length =
            narrowed(timelines.iter().filter_map(|timeline| timeline.times.last()).copied().fold(0.0, f64::max));
        let lines = draft.lines.finish(length);
        // Where two timelines key one number, their order counts.
        let contested = Vec::from_iter(channels.array_windows().filter(|[one, next]| one == next).map(|pair| pair[0]));
        let is_alone = |component: &Component| contested.binary_search(&component.channel).is_err();
        let outright = Outright::new(&draft.components[..plain_components], is_alone);
        Ok(Animation {
            length,
            timelines: draft.timelines.into(),
            timings: draft.timings.into(),
            event_keys: draft.event_keys.into(),
            reset_keys: draft.reset_keys.into(),
            components: draft.components.into(),
            lines,
            outright,
            morph_progress: draft.morph_progress.finish(length),
            plain_groups,
            groups: draft.groups.into(),
            group_channels: draft.channels.into(),
            channels: channels.into(),
            wraps_exactly: true,
            fires_in_order: true,
            ..Animation::default()
        }
        .finished())
    }

    fn add_group(
        &mut self,
        source: &export::Timeline<'_>,
        place_in_file: u32,
        draft: &mut Draft,
    ) -> Result<(), Finding> {
        let sizes = |draft: &Draft| {
            [draft.components.len(), draft.timelines.len(), draft.channels.len()].map(|size| size as u32)
        };
        let start = sizes(draft);
        let kind = self.add_keys(source, draft)?;
        let end = sizes(draft);
        if end[1] > start[1] {
            draft.timings.push(Timing::held(source.times.iter().copied().map(narrowed)));
        }
        let bone = match source.keys {
            Source::Bone { bone, .. } | Source::Inherit { bone, .. } => Some(bone),
            Source::Color { slot, .. } | Source::Attachment { slot, .. } => Some(self.export.slots[slot].bone),
            _ => None,
        };
        let is_folder = matches!(source.keys, Source::DrawOrder { folder: Some(_), .. });
        let [components, timelines, channels] = [0, 1, 2].map(|list| start[list]..end[list]);
        draft.groups.push(Group {
            kind,
            place_in_file,
            components,
            timelines,
            channels,
            defers_to: is_folder.then(|| self.channels.id(Channel::DrawOrder)),
            bone: bone.filter(|&bone| self.export.bones[bone].needs_skin).map(BoneId::from_index),
        });
        Ok(())
    }

    /// Notes that the group being added keys a channel.
    #[inline]
    fn claim(&mut self, channel: Channel, draft: &mut Draft) -> ChannelId {
        *draft.channels.push_mut(self.channels.id(channel))
    }

    fn add_keys(&mut self, source: &export::Timeline<'_>, draft: &mut Draft) -> Result<GroupKind, Finding> {
        let times = source.times;
        let (kind, channel, keys) = match source.keys {
            Source::Bone { bone, properties, ref curves } => {
                return Ok(self.add_bone_keys(bone, properties, (times, curves), draft));
            }
            Source::Color { slot, has_rgb, has_alpha, has_dark, ref curves } => {
                return Ok(self.add_color_keys(slot, [has_rgb, has_alpha, has_dark], (times, curves), draft));
            }
            Source::Live { constraint, first, ref curves } => {
                return self.add_live_keys(constraint, first, (times, curves), draft);
            }
            Source::Ik { constraint, ref curves, ref switches } => {
                let (id, channel) =
                    (ConstraintId::from_index(constraint), self.channels.id(Channel::Live(Some(constraint), 0)));
                for switch in (0..3).filter(|_| self.switched_iks.contains(&constraint)) {
                    let values = switches.iter().map(|key| key[switch]).collect();
                    draft.add_timeline(channel, Keys::Number(NumberTarget::LiveSwitch(id, 2 + switch as u8), values));
                }
                return self.add_live_keys(Some(constraint), 0, (times, curves), draft);
            }
            Source::Deform { attachment, ref runs, ref curves } => {
                let morph = Morph {
                    audience: self.audience(attachment)?,
                    runs: runs.iter().map(|(start, run)| self.model.add_run(*start, run.iter().copied())).collect(),
                    progress: draft.morph_progress.line_count(),
                };
                curves.write_progress(times, &mut draft.morph_progress);
                (GroupKind::Numbers { sums: true }, Channel::Deform(attachment), Some(Keys::Morph(Box::new(morph))))
            }
            Source::Inherit { bone, ref modes } => {
                let modes = modes.iter().map(|&mode| self.inherit(bone, mode)).collect();
                (GroupKind::Switch, Channel::Inherit(bone), Some(Keys::Inherit(Id::from_index(bone), modes)))
            }
            Source::Attachment { slot, ref keys } => {
                let keys = keys.iter().map(|&key| self.key(slot, key)).collect();
                (GroupKind::Attachment, Channel::Attachment(slot), Some(Keys::Attachment(Id::from_index(slot), keys)))
            }
            Source::Sequence { attachment, ref keys } => {
                (GroupKind::Switch, Channel::Sequence(attachment), Some(self.flip_book(attachment, times, keys)?))
            }
            Source::DrawOrder { folder: None, ref keys } => {
                (GroupKind::DrawOrder, Channel::DrawOrder, Some(self.draw_orders(keys)?))
            }
            Source::DrawOrder { folder: Some(ref members), ref keys } => {
                members.iter().for_each(|&slot| _ = self.claim(Channel::FolderMember(slot), draft));
                draft.add_timeline(self.channels.id(Channel::DrawOrder), self.folder(members, keys)?);
                return Ok(GroupKind::Switch);
            }
            Source::PhysicsReset { constraint } => {
                let constraint = constraint.map(Id::from_index);
                draft.reset_keys.extend(times.iter().map(|&time| ResetKey { time: narrowed(time), constraint }));
                (GroupKind::Switch, Channel::PhysicsReset, None)
            }
            Source::Events(ref keys) => {
                // A key with no string of its own gets a copy of its event's.
                keys.iter().try_for_each(|(_, payload)| self.spend::<u8>(payload.string.len()))?;
                let keys = times.iter().zip(keys).map(|(&time, &key)| self.event_key(&draft.name, time, key));
                draft.event_keys.extend(keys);
                (GroupKind::Events, Channel::Events, None)
            }
        };
        let channel = self.claim(channel, draft);
        keys.into_iter().for_each(|keys| draft.add_timeline(channel, keys));
        Ok(kind)
    }

    /// Adds one channel of a timeline's keys.
    fn add_component(
        &self,
        (target, family, channel): (Target, Family, ChannelId),
        index: usize,
        (times, curves): Curved<'_>,
        draft: &mut Draft,
    ) {
        let keyed = match (curves.fixed_value(index, times), draft.components.last()) {
            (Some(value), _) => Keyed::Fixed(value),
            (None, Some(before)) if curves.repeats(index) => before.keyed,
            _ => {
                curves.write_channel(self.level, index, times, &mut draft.lines);
                Keyed::Line(draft.lines.line_count() as u32 - 1)
            }
        };
        draft.components.push(Component { target, family, channel, setup: self.model.setup.number(target), keyed });
    }

    fn add_bone_keys(
        &mut self,
        bone: usize,
        properties: &[BoneProperty],
        keys: Curved<'_>,
        draft: &mut Draft,
    ) -> GroupKind {
        let (family, kind) = match properties {
            [BoneProperty::Rotation] => (Family::Rotation, GroupKind::Rotation),
            [BoneProperty::ScaleX | BoneProperty::ScaleY, ..] => (Family::Factor, GroupKind::Numbers { sums: true }),
            _ => (Family::Offset, GroupKind::Numbers { sums: true }),
        };
        for (index, &property) in properties.iter().enumerate() {
            let channel = self.claim(Channel::Bone(bone, property), draft);
            self.add_component((Target::Bone(Id::from_index(bone), property), family, channel), index, keys, draft);
        }
        kind
    }

    fn add_color_keys(
        &mut self,
        slot: usize,
        [has_rgb, has_alpha, has_dark]: [bool; 3],
        keys: Curved<'_>,
        draft: &mut Draft,
    ) -> GroupKind {
        let (id, is_rgba) = (Id::from_index(slot), has_rgb && has_alpha);
        let has_dark = has_dark && self.export.slots[slot].dark.is_some();
        let is_limited = self.export.edition == Edition::V43;
        let other = if is_limited { Family::Limited } else { Family::Plain };
        let own = if is_rgba { Family::AlwaysLimited } else { other };
        let parts = [
            (has_rgb, 0..3, own, Channel::Rgb(slot)),
            (has_alpha, 3..4, own, Channel::Alpha(slot)),
            (has_dark, 4..7, other, Channel::Dark(slot)),
        ];
        let first = draft.components.len();
        for (_, numbers, family, channel) in parts.into_iter().filter(|part| part.0) {
            let channel = self.claim(channel, draft);
            for number in numbers {
                let index = draft.components.len() - first;
                self.add_component((Target::Color(id, number), family, channel), index, keys, draft);
            }
        }
        GroupKind::Numbers { sums: false }
    }

    /// Without a constraint, the keys are those of every physics constraint that follows global timelines.
    fn add_live_keys(
        &mut self,
        named: Option<usize>,
        first: usize,
        keys: Curved<'_>,
        draft: &mut Draft,
    ) -> Result<GroupKind, Finding> {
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
        self.claim(Channel::Live(named, first), draft);
        for constraint in named.map_or(0..constraints.len(), |index| index..index + 1) {
            if named.is_none() {
                let follows = matches!(constraints[constraint].kind, ConstraintKind::Physics { is_global, .. } if is_global[first]);
                self.spend::<Point>(if follows { 2 * keys.1.point_count() } else { 1 })?;
                if !follows {
                    continue;
                }
            }
            let channel = self.channels.id(Channel::Live(Some(constraint), first));
            for index in 0..keys.1.channels {
                let target = Target::Live(Id::from_index(constraint), (first + index) as u8);
                self.add_component((target, family, channel), index, keys, draft);
            }
        }
        Ok(GroupKind::Numbers { sums })
    }
}

impl Draft {
    fn with_room_for(name: SharedStr, timelines: &[export::Timeline<'_>]) -> Self {
        let (mut components, mut points, mut others) = (0, 0, 0);
        for timeline in timelines {
            match timeline.keys.curves().filter(|_| !matches!(timeline.keys, Source::Deform { .. })) {
                Some(curves) => (components, points) = (components + curves.channels, points + curves.point_count()),
                None => others += 1,
            }
        }
        let mut lines = PolylineWriter::default();
        lines.reserve(components, points);
        Self {
            name,
            components: Vec::with_capacity(components),
            lines,
            morph_progress: PolylineWriter::default(),
            timelines: Vec::with_capacity(others),
            timings: Vec::with_capacity(others),
            groups: Vec::with_capacity(timelines.len()),
            channels: Vec::with_capacity(components + others),
            event_keys: Vec::new(),
            reset_keys: Vec::new(),
        }
    }

    /// Its timing is added when its group is.
    fn add_timeline(&mut self, channel: ChannelId, keys: Keys) {
        self.timelines.push(Timeline { timing: self.timings.len() as u32, channel, keys });
    }
}
