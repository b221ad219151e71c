//! `ossein info`

use std::io::{self, Write};

use ossein::draw::{Texture, TextureSource};
use ossein::{Control, Document, InputKind, LayerWeight, MachineInfo, Role};
use ossein_headless::describe::{name_or_id, quoted};
use ossein_headless::json::{self, number};
use serde_json::{Value as Json, json};

use crate::Status;

/// List what a host can use: machines, inputs, animations, events, skins, texts and sounds
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ossein info examples/button.obone\n  ossein info examples/knight.obone --json")]
pub(crate) struct Arguments {
    #[command(flatten)]
    document: crate::Input,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut impl Write) -> anyhow::Result<Status> {
        let document = self.document.open()?;
        match self.json {
            true => writeln!(out, "{:#}", to_json(&document))?,
            false => describe(&document, out)?,
        }
        Ok(Status::Success)
    }
}

fn to_json(document: &Document) -> Json {
    let (artboard, audio) = (document.artboard(), document.audio());
    json!({
        "name": document.name(),
        "width": number(artboard.size[0]),
        "height": number(artboard.size[1]),
        "machines": list(document.machines(), machine_to_json),
        "animations": list(document.animations(), |each| json!({"name": each.name, "duration": number(each.duration)})),
        "events": list(document.events(), |event| {
            let (name, int, float) = (name_or_id(event.name(), event.id()), number(event.int()), number(event.float()));
            json!({"name": name, "int": int, "float": float, "string": event.string()})
        }),
        "skins": list(document.skins(), Json::from),
        "texts": list(document.texts(), |(slot, template)| json!({"slot": slot, "template": template})),
        "sounds": list(audio.sounds.iter(), |sound| {
            let (name, bus) = (name_or_id(&sound.name, &sound.id), sound.bus.as_deref());
            json!({"id": sound.id, "name": name, "asset": sound.asset, "bus": bus, "loop": sound.looping})
        }),
        "buses": list(audio.buses.iter(), |bus| {
            json!({"id": *bus.id, "name": name_or_id(&bus.name, &bus.id), "muted": bus.muted})
        }),
        "scripts": list(document.scripts(), Json::from),
        "textures": list(document.textures().iter(), |texture| {
            let [width, height] = texture.size.map(number);
            json!({"name": texture.name, "width": width, "height": height, "file": file_of(texture)})
        }),
        "bones": list(document.bones(), Json::from),
        "slots": list(document.slots(), |slot| json!({"name": slot.name(), "bone": slot.bone(), "attachments": slot.attachments()})),
        "warnings": list(document.warnings().iter(), |warning| json!({"code": warning.code, "message": warning.to_string()})),
    })
}

fn machine_to_json(machine: MachineInfo<'_>) -> Json {
    json!({
        "name": machine.name(),
        "inputs": list(machine.inputs(), |input| {
            let (default, smoothing) = (json::value(input.default), input.smoothing.map(number));
            json!({"name": input.name, "type": input.kind.name(), "default": default, "smoothing": smoothing})
        }),
        "layers": list(machine.layers(), |layer| {
            let weight = match layer.weight {
                LayerWeight::Fixed(weight) => number(weight),
                LayerWeight::Input(input) => input.into(),
            };
            json!({
                "name": layer.name, "entry": layer.entry, "states": layer.states,
                "weight": weight, "additive": layer.is_additive, "mask": layer.mask,
            })
        }),
        "triggers": if machine.shares_triggers() { "allLayers" } else { "firstLayer" },
        "listeners": list(machine.listeners(), |listener| {
            json!({"name": listener.name, "event": listener.event.name(), "slot": listener.slot, "opaque": listener.is_opaque})
        }),
        "controls": list(machine.controls().into_iter(), |control| {
            let mut json = json!({"listener": control.listener, "label": control.label, "role": control.role.name()});
            if let Some(input) = input_of(machine, control.role) {
                json["input"] = input.into();
            }
            if let Role::Slider { min, max, step, .. } = control.role {
                (json["min"], json["max"], json["step"]) = (number(min), number(max), step.map(number).into());
            }
            json
        }),
    })
}

fn input_of(machine: MachineInfo<'_>, role: Role) -> Option<&str> {
    match role {
        Role::Switch { input } | Role::Slider { input, .. } => machine.input(input).map(|input| input.name),
        _ => None,
    }
}

/// Such as `slide (slider "Volume": volume, 0 to 100)`.
fn describe_control(machine: MachineInfo<'_>, Control { listener, label, role, .. }: Control<'_>) -> String {
    let input = input_of(machine, role).map_or_else(String::new, |input| format!(": {input}"));
    let range = match role {
        Role::Slider { min, max, .. } => format!(", {} to {}", number(min), number(max)),
        _ => String::new(),
    };
    format!("{listener} ({} {}{input}{range})", role.name(), quoted(label))
}

fn list<T>(items: impl Iterator<Item = T>, to_json: impl FnMut(T) -> Json) -> Json {
    items.map(to_json).collect()
}

/// `None` if the pixels are built in or embedded.
fn file_of(texture: &Texture) -> Option<&str> {
    match &texture.source {
        TextureSource::File(source) if !source.starts_with("data:") => Some(source),
        _ => None,
    }
}

fn describe(document: &Document, out: &mut impl Write) -> io::Result<()> {
    let ([width, height], audio) = (document.artboard().size, document.audio());
    let name = if document.name().is_empty() { "(no name)" } else { document.name() };
    writeln!(out, "{name}: {width} x {height}, {} bones, {} slots", document.bones().len(), document.slots().len())?;
    for machine in document.machines() {
        writeln!(out, "\nmachine {}", machine.name())?;
        let inputs = machine.inputs().map(|input| match input.kind {
            InputKind::Trigger if machine.shares_triggers() => format!("{} (trigger, for all layers)", input.name),
            InputKind::Trigger => format!("{} (trigger)", input.name),
            kind => {
                let smoothing =
                    input.smoothing.map(|seconds| format!(", smoothed over {seconds} s")).unwrap_or_default();
                format!("{} ({}, {}{smoothing})", input.name, kind.name(), json::value(input.default))
            }
        });
        row(out, "  inputs", inputs)?;
        for layer in machine.layers() {
            writeln!(out, "{:12}{layer}: {}", "  layer", layer.states.join(", "))?;
        }
        let listeners = machine.listeners().map(|each| {
            format!(
                "{} {}{}",
                each.event.name(),
                each.slot.unwrap_or("anywhere"),
                if each.is_opaque { " (opaque)" } else { "" }
            )
        });
        row(out, "  listens", listeners)?;
        row(out, "  controls", machine.controls().into_iter().map(|control| describe_control(machine, control)))?;
    }
    writeln!(out)?;
    row(out, "animations", document.animations().map(|each| format!("{} ({:.2} s)", each.name, each.duration)))?;
    row(out, "events", document.events().map(|event| name_or_id(event.name(), event.id()).into()))?;
    row(out, "skins", document.skins().map(String::from))?;
    row(out, "texts", document.texts().map(|(slot, template)| format!("{slot} ({})", quoted(template))))?;
    row(out, "sounds", audio.sounds.iter().map(|sound| name_or_id(&sound.name, &sound.id).into()))?;
    row(out, "buses", audio.buses.iter().map(|bus| name_or_id(&bus.name, &bus.id).into()))?;
    row(out, "scripts", document.scripts().map(String::from))?;
    let own_textures = document.textures().iter().filter(|texture| matches!(texture.source, TextureSource::File(_)));
    row(out, "textures", own_textures.map(|texture| file_of(texture).unwrap_or(&texture.name).into()))
}

/// A heading and its entries, wrapped at 100 columns. Without entries, nothing.
fn row(out: &mut impl Write, heading: &str, entries: impl Iterator<Item = String>) -> io::Result<()> {
    let mut lines = Vec::<String>::new();
    for entry in entries {
        match lines.last_mut() {
            Some(line) if line.len() + entry.len() < 86 => *line += &format!(", {entry}"),
            _ => lines.push(entry),
        }
    }
    if lines.is_empty() { Ok(()) } else { writeln!(out, "{heading:12}{}", lines.join(",\n            ")) }
}
