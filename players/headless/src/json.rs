//! A player's output as JSON, spelled as traces and the `ossein` command spell it.

use ossein::audio::{AudioCommand, Play};
use ossein::{Player, Value};
use serde_json::{Value as Json, json};

/// A number, with no decimal point if it is whole. One that is not finite is null.
pub fn number(number: f64) -> Json {
    let is_whole = number == number.trunc() && number.abs() < 1e15;
    if is_whole { Json::from(number as i64) } else { Json::from(number) }
}

/// An input's value.
pub fn value(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => Json::from(*flag),
        Value::Number(value) => number(*value),
        Value::Text(text) => Json::from(text.as_str()),
        _ => Json::Null,
    }
}

/// An object with the command's `type` and its other fields.
pub fn audio_command(command: &AudioCommand) -> Json {
    match command {
        AudioCommand::Play(Play { voice, sound, volume, rate, looping, pan, source, .. }) => {
            let mut json = json!({
                "type": "play",
                "id": voice.to_string(),
                "sound": sound.id,
                "asset": sound.asset,
                "bus": sound.bus.as_deref(),
                "volume": number(*volume),
                "rate": number(*rate),
                "loop": looping,
                "fadeIn": number(sound.fade_in),
                "source": **source,
            });
            if *pan != 0.0 {
                json["pan"] = number(*pan);
            }
            json
        }
        AudioCommand::Stop { voice, fade, .. } => {
            json!({"type": "stop", "id": voice.to_string(), "fade": number(*fade)})
        }
        AudioCommand::Fade { voice, volume, duration, .. } => {
            json!({"type": "fade", "id": voice.to_string(), "volume": number(*volume), "duration": number(*duration)})
        }
        AudioCommand::Mix { bus, muted, .. } => json!({"type": "mix", "bus": bus.as_deref(), "muted": muted}),
        _ => json!({"type": "unknown"}),
    }
}

/// An object with the state of each layer.
pub fn states(player: &Player) -> Json {
    player.states().map(|each| (each.layer, each.state)).collect()
}
