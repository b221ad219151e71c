//! What `ossein play` prints, for programs and for people.

use std::fmt::Display;
use std::io::{self, Write};

use ossein::{InputInfo, InputKind, Notice, Player, Value};
use ossein_headless::describe::{self, name_or_id, quoted};
use ossein_headless::json::{self, number};
use serde_json::json;

pub(crate) trait Timeline {
    fn notice(&mut self, seconds: f64, notice: &Notice) -> io::Result<()>;
    fn end(&mut self, seconds: f64, player: &Player) -> io::Result<()>;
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
        describe::notice(notice).map_or(Ok(()), |(kind, text)| self.line(seconds, kind, text))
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
