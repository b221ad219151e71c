//! Notices, as `../src/core/types.ts` declares them.

use ossein::audio::{AudioCommand, Play, VoiceId};
use ossein::{Lane, Notice};

use crate::reply::{Reply, object};

impl Reply for Notice {
    fn send(&self) {
        match self {
            Self::Event(event) => object! {
                kind: "event",
                name: event.name(),
                id: event.id(),
                time: event.time(),
                int: event.int(),
                float: event.float(),
                string: event.string(),
                animation: event.animation(),
            },
            Self::Audio(command) => command.send(),
            Self::StateChanged { layer, from, to, .. } => object! { kind: "state", layer: layer, from: from, to: to },
            Self::InputChanged { name, value, fired, .. } => {
                object! { kind: "input", name: name, value: value, fired: fired }
            }
            Self::AnimationStarted { animation, track, .. } => {
                object! { kind: "start", animation: animation, track: track }
            }
            Self::AnimationCompleted { animation, on, .. } => object! {
                kind: "complete",
                animation: animation,
                track: if let Lane::Track(track) = on { Some(track) } else { None },
                layer: if let Lane::Layer(layer) = on { Some(layer) } else { None },
            },
            Self::Log { script, message, .. } => object! { kind: "log", script: script, message: message },
            Self::ScriptError(error) => object! { kind: "error", script: error.script, message: error.to_string() },
            Self::Dropped(count) => object! { kind: "dropped", count: *count as f64 },
            _ => {}
        }
    }
}

impl Reply for AudioCommand {
    fn send(&self) {
        match self {
            Self::Play(Play { voice, sound, volume, rate, looping, pan, source, .. }) => object! {
                kind: "audio",
                type: "play",
                id: voice,
                sound: sound.id,
                asset: sound.asset,
                bus: sound.bus,
                volume: volume,
                rate: rate,
                loop: looping,
                pan: pan,
                fadeIn: sound.fade_in,
                source: source,
            },
            Self::Stop { voice, fade, .. } => object! { kind: "audio", type: "stop", id: voice, fade: fade },
            Self::Fade { voice, volume, duration, .. } => {
                object! { kind: "audio", type: "fade", id: voice, volume: volume, duration: duration }
            }
            Self::Mix { bus, muted, .. } => object! { kind: "audio", type: "mix", bus: bus, muted: muted },
            _ => {}
        }
    }
}

impl Reply for VoiceId {
    fn send(&self) {
        (self.number() as f64).send();
    }
}
