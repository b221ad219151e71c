//! Events, and the sounds that their audio settings stand for.

use std::sync::Arc;

use hashbrown::HashMap;
use ossein_audio::{AudioAsset, Cue, Sound};

use super::curves::narrowed;
use super::{Builder, label};
use crate::format::files::beside;
use crate::format::spine::export::Payload;
use crate::model::{EventDefinition, EventId, EventKey, Id};
use crate::{Event, EventRecord, SharedStr};

impl Builder<'_> {
    /// Each audio path becomes one asset and one sound, and is the id of both.
    pub(super) fn add_events(&mut self) {
        let mut sounds = HashMap::new();
        for event in &self.export.events {
            let cue = event.audio.map(|path| {
                let sound = sounds.entry(path).or_insert_with(|| self.add_sound(path)).clone();
                with_levels(&Cue::new(sound, 1.0, format!("event:{}", event.name).into()), event.payload)
            });
            let label = label(event.name);
            let (name, id, audio) = (label.name.clone(), label.id.clone(), event.audio.map(SharedStr::from));
            let record = with_payload(EventRecord { name, id, audio, ..EventRecord::default() }, event.payload);
            self.model.events.push(label, EventDefinition { record, cue });
        }
    }

    fn add_sound(&mut self, path: &str) -> Arc<Sound> {
        let (mut asset, mut sound) = (AudioAsset::default(), Sound::default());
        (asset.id, asset.name, asset.source) = (path.into(), path.into(), beside(self.source.name, path));
        (sound.id, sound.name, sound.asset) = (path.into(), path.into(), path.into());
        (sound.volume, sound.rate) = (1.0, 1.0);
        let sound = Arc::new(sound);
        self.model.audio.assets.push(asset);
        self.model.audio.sounds.push(sound.clone());
        sound
    }

    pub(super) fn event_key(
        &self,
        animation: &SharedStr,
        time: f64,
        (event, payload): (usize, Payload<'_>),
    ) -> EventKey {
        let definition = EventId::from_index(event);
        let EventDefinition { record, cue } = &self.model.events[definition];
        let record = EventRecord { time: narrowed(time), animation: Some(animation.clone()), ..record.clone() };
        let cue = cue.as_ref().map(|cue| with_levels(cue, payload));
        EventKey { definition, event: Event { record: with_payload(record, payload) }, cue }
    }
}

fn with_payload(record: EventRecord, Payload { int, float, string, volume, .. }: Payload<'_>) -> EventRecord {
    EventRecord { int, float, string: string.into(), volume: record.audio.as_ref().map(|_| volume), ..record }
}

fn with_levels(cue: &Cue, payload: Payload<'_>) -> Cue {
    Cue { volume: payload.volume, pan: payload.balance.clamp(-1.0, 1.0), ..cue.clone() }
}
