//! What `ossein play` prints, for programs and for people.

use std::fmt::Display;
use std::io::{self, Write};

use ossein::audio::{AudioCommand, Play};
use ossein::{Event, InputInfo, InputKind, Lane, Notice, Player, Value};
use ossein_headless::json::{self, number};
use serde_json::json;

pub(crate) trait Timeline {
    fn notice(&mut self, seconds: f64, notice: &Notice) -> io::Result<()>;
    fn end(&mut self, seconds: f64, player: &Player) -> io::Result<()>;
}

/// What to call an event, a sound or a bus.
pub(crate) fn name_or_id<'a>(name: &'a str, id: &'a str) -> &'a str {
    if name.is_empty() { id } else { name }
}

/// Text in quotes. Unlike Rust's own quoting, this leaves combining marks and joined emoji readable.
pub(crate) fn quoted(text: &str) -> impl Display {
    serde_json::Value::from(text)
}

fn inputs(player: &Player) -> impl Iterator<Item = (InputInfo<'_>, &Value)> {
    let inputs = player.machine().into_iter().flat_map(|machine| machine.inputs());
    inputs.filter_map(|input| Some((input, player.input(input.handle).ok()?)))
}

fn texts(player: &Player) -> impl Iterator<Item = (&str, String)> {
    player.slots().filter_map(|slot| Some((slot.name(), slot.text()?)))
}

/// One JSON object a line.
pub(crate) struct Json<W>(pub W);

impl<W: Write> Json<W> {
    fn line(&mut self, seconds: f64, kind: &str, fields: serde_json::Value) -> io::Result<()> {
        let start = [("t".to_owned(), number(seconds)), ("kind".to_owned(), kind.into())];
        let fields = if let serde_json::Value::Object(fields) = fields { fields } else { Default::default() };
        writeln!(self.0, "{}", start.into_iter().chain(fields).collect::<serde_json::Value>())
    }
}

impl<W: Write> Timeline for Json<W> {
    fn notice(&mut self, seconds: f64, notice: &Notice) -> io::Result<()> {
        let (kind, fields) = match notice {
            Notice::StateChanged { layer, from, to, .. } => {
                ("state", json!({"layer": **layer, "from": from.as_deref(), "to": **to}))
            }
            Notice::InputChanged { name, value, .. } => ("input", json!({"name": **name, "value": json::value(value)})),
            Notice::Event(event) => {
                let (int, float) = (number(event.int()), number(event.float()));
                let name = name_or_id(event.name(), event.id());
                ("event", json!({"name": name, "int": int, "float": float, "string": event.string()}))
            }
            Notice::Audio(command) => ("audio", json::audio_command(command)),
            Notice::Log { script, message, .. } => ("log", json!({"script": **script, "message": **message})),
            Notice::ScriptError(error) => ("error", json!({"script": *error.script, "message": error.detail()})),
            _ => return Ok(()),
        };
        self.line(seconds, kind, fields)
    }

    fn end(&mut self, seconds: f64, player: &Player) -> io::Result<()> {
        let bones = player.bones().map(|bone| (bone.name(), bone.world().to_array().map(number)));
        let inputs = inputs(player).map(|(input, value)| (input.name, json::value(value)));
        let fields = json!({
            "states": json::states(player),
            "inputs": inputs.collect::<serde_json::Value>(),
            "texts": texts(player).collect::<serde_json::Value>(),
            "bones": bones.collect::<serde_json::Value>(),
        });
        self.line(seconds, "end", fields)
    }
}

/// Three columns: the time, the kind, and what happened.
pub(crate) struct Readable<W>(pub W);

impl<W: Write> Readable<W> {
    fn line(&mut self, seconds: f64, kind: &str, text: impl Display) -> io::Result<()> {
        writeln!(self.0, "{seconds:7.3}  {kind:<5}  {text}")
    }

    fn summary(&mut self, heading: &str, entries: impl Iterator<Item = String>) -> io::Result<()> {
        let entries: Vec<_> = entries.collect();
        if entries.is_empty() { Ok(()) } else { writeln!(self.0, "{:16}{heading}: {}", "", entries.join(", ")) }
    }
}

impl<W: Write> Timeline for Readable<W> {
    fn notice(&mut self, seconds: f64, notice: &Notice) -> io::Result<()> {
        let (kind, text) = match notice {
            Notice::StateChanged { layer, from: Some(from), to, .. } => ("state", format!("{layer}: {from} -> {to}")),
            Notice::StateChanged { layer, to, .. } => ("state", format!("{layer}: starts in {to}")),
            Notice::InputChanged { name, fired: true, .. } => ("input", format!("{name} fired")),
            Notice::InputChanged { name, value, .. } => ("input", format!("{name} = {}", json::value(value))),
            Notice::Event(event) => ("event", describe_event(event)),
            Notice::Audio(command) => ("audio", describe_audio(command)),
            Notice::AnimationStarted { animation, .. } => ("track", format!("{animation} starts")),
            Notice::AnimationCompleted { animation, on: Lane::Track(_), .. } => {
                ("track", format!("{animation} completes"))
            }
            Notice::Log { script, message, .. } => ("log", format!("{script}: {message}")),
            Notice::ScriptError(error) => ("error", error.to_string()),
            _ => return Ok(()),
        };
        self.line(seconds, kind, text)
    }

    fn end(&mut self, seconds: f64, player: &Player) -> io::Result<()> {
        let mut buffer = ossein::DrawBuffer::new();
        player.draw_into(&mut buffer, ossein::Placement::IDENTITY);
        let (triangles, batches) = (buffer.indices().len() / 3, buffer.batches().count());
        self.line(seconds, "end", format_args!("triangles: {triangles}, draw calls: {batches}"))?;
        self.summary(
            "states",
            player.states().map(|each| format!("{} = {}", each.layer, each.state.unwrap_or("(none)"))),
        )?;
        let lasting = inputs(player).filter(|(input, _)| input.kind != InputKind::Trigger);
        self.summary("inputs", lasting.map(|(input, value)| format!("{} = {}", input.name, json::value(value))))?;
        self.summary("texts", texts(player).map(|(slot, text)| format!("{slot} = {}", quoted(&text))))
    }
}

/// The name, and whatever of the payload is not zero or empty.
fn describe_event(event: &Event) -> String {
    let numbers = [("int", event.int()), ("float", event.float())].into_iter().filter(|&(_, value)| value != 0.0);
    let string = Some(event.string()).filter(|text| !text.is_empty()).map(|text| format!("string {}", quoted(text)));
    with_details(
        name_or_id(event.name(), event.id()),
        numbers.map(|(name, value)| format!("{name} {value}")).chain(string),
    )
}

fn describe_audio(command: &AudioCommand) -> String {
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
