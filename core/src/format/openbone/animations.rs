//! Events and animations.

use hashbrown::{HashMap, HashSet};

use super::{Loader, add, id_of, name_of};
use crate::animation::{Curve, Timing, Timings};
use crate::built_with::SPINE;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::model::{Animation, AudioKey, ChannelId, EventDefinition, EventKey, Id, Keys, Timeline};
use crate::{Event, EventRecord, SharedStr};

impl<'a> Loader<'a> {
    pub(super) fn read_events(&mut self, root: Node<'a>) {
        let mut new_sounds = HashMap::new();
        for node in root.objects("events") {
            let [int, float] = node.numbers(["int", "float"]);
            let record = EventRecord {
                name: name_of(node).into(),
                id: id_of(node).into(),
                int,
                float,
                string: node.text("string").unwrap_or_default().into(),
                audio: node.word("audio").map(SharedStr::from),
                volume: node.number("volume"),
                ..EventRecord::default()
            };
            let cue =
                node.word("audio").and_then(|_| self.cue(node, "audio", &format!("event:{}", record.name).into()));
            match self.model.events.by_id(id_of(node)).filter(|_| SPINE && self.has_rig) {
                Some(event) => new_sounds.extend(cue.map(|cue| (event, cue))),
                None => _ = add(&mut self.model.events, node, EventDefinition { record, cue }),
            }
        }
        if SPINE {
            self.replace_sounds(&new_sounds);
        }
    }

    pub(super) fn read_animations(&mut self, root: Node<'a>) {
        let mut first_cursor = 0;
        for node in root.objects("animations") {
            let (timelines, timings) = self.read_timelines(node);
            let animation = Animation {
                length: read_length(node),
                timelines: timelines.into(),
                timings: timings.into(),
                first_cursor,
                audio_keys: self.read_audio_keys(node),
                event_keys: self.read_event_keys(node),
                ..Animation::default()
            };
            first_cursor += animation.timings.len();
            add(&mut self.model.animations, node, animation.finished());
        }
        self.model.channel_count = self.channels.len();
    }

    fn read_timelines(&mut self, animation: Node<'a>) -> (Vec<Timeline>, Vec<Timing>) {
        let (mut timelines, mut timings) = (Vec::new(), Timings::default());
        for node in animation.objects("timelines").filter(|node| node.objects("keys").next().is_some()) {
            let Some(keys) = self.read_keys(node) else { continue };
            let timing = timings.add(read_times(node, keys.interpolates()));
            let identity = ["target", "id", "property", "attachment"].map(|key| node.text(key).unwrap_or_default());
            let new_channel = ChannelId::from_index(self.channels.len());
            timelines.push(Timeline { timing, channel: *self.channels.entry(identity).or_insert(new_channel), keys });
        }
        let mut written_later = HashSet::new();
        for timeline in timelines.iter_mut().rev() {
            if let Keys::Bone { bone, property, adds, .. } = &mut timeline.keys {
                *adds = written_later.insert((*bone, *property));
            }
        }
        (timelines, timings.list)
    }

    fn read_audio_keys(&mut self, animation: Node<'a>) -> Box<[AudioKey]> {
        let source = format!("key:{}", name_of(animation)).into();
        let keys = animation.objects("audio").filter_map(|node| {
            let mut cue = self.cue(node, "sound", &source)?;
            cue.rate = node.number_or("rate", cue.rate);
            cue.looping = node.bool("loop").unwrap_or(cue.looping);
            cue.tag = Some(self.sounds.new_tag());
            Some(AudioKey { time: node.number_or("time", 0.0), cue })
        });
        keys.collect()
    }

    fn read_event_keys(&self, animation: Node<'a>) -> Box<[EventKey]> {
        let animation_name = SharedStr::from(name_of(animation));
        let keys = animation.objects("events").filter_map(|node| {
            let definition = node.required_reference("event", "event", &self.model.events)?;
            let defaults = self.model.events[definition].record.clone();
            let record = EventRecord {
                time: node.number_or("time", 0.0),
                int: node.number_or("int", defaults.int),
                float: node.number_or("float", defaults.float),
                string: node.text("string").map_or(defaults.string, SharedStr::from),
                animation: Some(animation_name.clone()),
                ..defaults
            };
            Some(EventKey { definition, event: Event { record }, cue: self.model.events[definition].cue.clone() })
        });
        keys.collect()
    }
}

/// Keys count towards the length even if they refer to nothing.
fn read_length(animation: Node<'_>) -> f64 {
    animation.number("duration").filter(|&duration| duration > 0.0).unwrap_or_else(|| {
        let timeline_keys = animation.objects("timelines").flat_map(|timeline| timeline.objects("keys"));
        let keys = timeline_keys.chain(animation.objects("events")).chain(animation.objects("audio"));
        keys.map(|key| key.number_or("time", 0.0)).fold(0.0, f64::max)
    })
}

/// What cannot change a sample is left out, so that more timelines share a timing.
fn read_times(timeline: Node<'_>, interpolates: bool) -> Box<[(f64, Curve)]> {
    let keys = timeline.objects("keys").map(|key| (key.number_or("time", 0.0), read_curve(key)));
    let mut keys: Box<[_]> =
        keys.map(|(time, curve)| (time, if interpolates { curve } else { Curve::Stepped })).collect();
    if !keys.is_sorted_by_key(|key| key.0) {
        timeline
            .at("keys")
            .breach("unsorted-keys", "these are not in order of time, so some are never shown; sort them");
    }
    match &mut *keys {
        [only] => *only = (0.0, Curve::Stepped),
        [.., last] => last.1 = Curve::Stepped,
        [] => {}
    }
    keys
}

pub(super) fn read_curve(key: Node<'_>) -> Curve {
    let Some(curve) = key.field("curve") else { return Curve::Linear };
    let Json::Array(handles) = curve.json else {
        return key.choice_or_first("curve", &[("linear", Curve::Linear), ("stepped", Curve::Stepped)]);
    };
    if handles.len() < 4 {
        curve.warn("bad-count", "this counts as linear; write [x1, y1, x2, y2]");
        return Curve::Linear;
    }
    let mut handles = curve.entries().map(Node::as_number);
    Curve::Bezier([(); 4].map(|()| handles.next().flatten().unwrap_or(0.0)))
}
