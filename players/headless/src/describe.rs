//! What a player reports, in words for people.

use std::fmt::Display;

use ossein::audio::{AudioCommand, Play};
use ossein::{Event, Lane, Notice};

use crate::json;

/// A word of up to five letters for its kind, and what happened. `None` for those that are not worth a line.
pub fn notice(notice: &Notice) -> Option<(&'static str, String)> {
    Some(match notice {
        Notice::StateChanged { layer, from: Some(from), to, .. } => ("state", format!("{layer}: {from} -> {to}")),
        Notice::StateChanged { layer, to, .. } => ("state", format!("{layer}: starts in {to}")),
        Notice::InputChanged { name, fired: true, .. } => ("input", format!("{name} fired")),
        Notice::InputChanged { name, value, .. } => ("input", format!("{name} = {}", json::value(value))),
        Notice::Event(event) => ("event", self::event(event)),
        Notice::Audio(command) => ("audio", audio(command)),
        Notice::AnimationStarted { animation, .. } => ("track", format!("{animation} starts")),
        Notice::AnimationCompleted { animation, on: Lane::Track(_), .. } => ("track", format!("{animation} completes")),
        Notice::Log { script, message, .. } => ("log", format!("{script}: {message}")),
        Notice::ScriptError(error) => ("error", error.to_string()),
        _ => return None,
    })
}

/// What to call an event, a sound or a bus.
pub fn name_or_id<'a>(name: &'a str, id: &'a str) -> &'a str {
    if name.is_empty() { id } else { name }
}

/// Text in quotes. Unlike Rust's own quoting, this leaves combining marks and joined emoji readable.
pub fn quoted(text: &str) -> impl Display {
    serde_json::Value::from(text)
}

/// The name, and whatever of the payload is not zero or empty.
pub(crate) fn event(event: &Event) -> String {
    let numbers = [("int", event.int()), ("float", event.float())].into_iter().filter(|&(_, value)| value != 0.0);
    let string = Some(event.string()).filter(|text| !text.is_empty()).map(|text| format!("string {}", quoted(text)));
    with_details(
        name_or_id(event.name(), event.id()),
        numbers.map(|(name, value)| format!("{name} {value}")).chain(string),
    )
}

fn audio(command: &AudioCommand) -> String {
    match command {
        AudioCommand::Play(Play { voice, sound, volume, rate, pan, looping, .. }) => {
            let numbers = [("volume", volume, 1.0), ("rate", rate, 1.0), ("pan", pan, 0.0)];
            let numbers = numbers.into_iter().filter(|&(_, &value, usual)| value != usual);
            let details =
                numbers.map(|(name, value, _)| format!("{name} {value:.2}")).chain(looping.then(|| "looping".into()));
            with_details(&format!("play {} as {voice}", name_or_id(&sound.name, &sound.id)), details)
        }
        AudioCommand::Stop { voice, fade, .. } => format!("stop {voice} over {fade} s"),
        AudioCommand::Mix { bus, muted, .. } => {
            format!("{} {}", if *muted { "mute" } else { "unmute" }, bus.as_deref().unwrap_or("master"))
        }
        other => json::audio_command(other).to_string(),
    }
}

fn with_details(start: &str, details: impl Iterator<Item = String>) -> String {
    let details: Vec<_> = details.collect();
    if details.is_empty() { start.into() } else { format!("{start} ({})", details.join(", ")) }
}

/// The text with whatever could move a terminal's cursor, or reorder a line, written as an escape such as `\u{1b}`.
pub fn printable(text: &str) -> String {
    let is_active = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut printable = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_active(letter) { printable.extend(letter.escape_default()) } else { printable.push(letter) }
    }
    printable
}
