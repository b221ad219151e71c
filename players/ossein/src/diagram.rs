//! A state machine as a diagram. It is first described as boxes and arrows, and then written in either notation.

use std::collections::HashSet;
use std::fmt::{self, Write};

use ossein_core::model::machine::{
    Amount, Area, Condition, Follower, Interrupt, Layer, Machine, Plays, State, Test, Transition,
};
use ossein_core::model::{BoneId, Id, InputId, Model, SlotId, StateId};

use crate::{MachineInfo, Value};

impl MachineInfo<'_> {
    /// The machine as a Mermaid flowchart, with a frame for each layer and the conditions on the arrows.
    pub fn to_mermaid(self) -> String {
        self.diagram(write_mermaid)
    }

    /// The same diagram as [`to_mermaid`](Self::to_mermaid), in Graphviz's DOT.
    pub fn to_graphviz(self) -> String {
        self.diagram(write_graphviz)
    }

    fn diagram(self, write: fn(&mut String, &[Frame]) -> fmt::Result) -> String {
        let describer = Describer { model: self.model, machine: &self.model.machines[self.id] };
        let layers = describer.machine.layers.iter().zip(self.layers());
        let frames: Vec<_> = layers
            .map(|(layer, info)| describer.frame(layer, info.to_string()))
            .chain(describer.pointer_frame())
            .collect();
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = write(&mut text, &frames);
        text
    }
}

/// A layer, or what follows the pointer.
struct Frame {
    title: String,
    boxes: Vec<(Spot, Shape, Vec<String>)>,
    arrows: Vec<(Spot, Spot, Vec<String>)>,
}

/// What a box stands for. It prints as an identifier, so that no name of the document's has to be one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Spot {
    Entry,
    Any,
    State(StateId),
    Anywhere,
    Area(SlotId),
    Input(InputId),
    Bone(BoneId),
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry => f.write_str("entry"),
            Self::Any => f.write_str("any"),
            Self::State(state) => write!(f, "{}", state.to_index()),
            Self::Anywhere => f.write_str("anywhere"),
            Self::Area(slot) => write!(f, "area{}", slot.to_index()),
            Self::Input(input) => write!(f, "input{}", input.to_index()),
            Self::Bone(bone) => write!(f, "bone{}", bone.to_index()),
        }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Dot,
    Hexagon,
    Rounded,
    Doubled,
}

/// The most that a label shows.
const MAX_LETTERS: usize = 120;

/// Enough to show, and to see that there is more. One long name may be in any number of labels.
fn start_of(name: &str) -> &str {
    name.char_indices().nth(MAX_LETTERS + 1).map_or(name, |(end, _)| &name[..end])
}

struct Describer<'a> {
    model: &'a Model,
    machine: &'a Machine,
}

impl Describer<'_> {
    fn frame(&self, layer: &Layer, title: String) -> Frame {
        let (mut boxes, mut arrows) = (Vec::new(), Vec::new());
        let arrow = |from, transition: &Transition| (from, Spot::State(transition.to), self.requirements(transition));
        if let Some(entry) = layer.entry {
            boxes.push((Spot::Entry, Shape::Dot, vec!["entry".into()]));
            arrows.push((Spot::Entry, Spot::State(entry), Vec::new()));
        }
        for (id, state) in layer.states.entries() {
            let (spot, name) = (Spot::State(id), layer.states.name(id));
            let shape = if matches!(state.plays, Plays::Exit) { Shape::Doubled } else { Shape::Rounded };
            boxes.push((spot, shape, [name.to_string()].into_iter().chain(self.details(name, state)).collect()));
            arrows.extend(state.transitions.iter().map(|transition| arrow(spot, transition)));
            arrows.extend(state.on_complete.map(|next| (spot, Spot::State(next), vec!["on complete".into()])));
        }
        if !layer.from_any.is_empty() {
            boxes.push((Spot::Any, Shape::Hexagon, vec!["any state".into()]));
            arrows.extend(layer.from_any.iter().map(|transition| arrow(Spot::Any, transition)));
        }
        Frame { title, boxes, arrows }
    }

    /// An arrow from each listener's area to the inputs and bones that it makes follow the pointer, if any does.
    fn pointer_frame(&self) -> Option<Frame> {
        let (mut boxes, mut arrows, mut drawn) = (Vec::new(), Vec::new(), HashSet::new());
        for listener in self.machine.listeners.iter() {
            let (from, area) = match listener.area {
                Area::Slot(slot) => (Spot::Area(slot), self.model.slots.name(slot).as_str()),
                Area::Everywhere => (Spot::Anywhere, "anywhere"),
                Area::Nowhere => continue,
            };
            for follow in listener.follows() {
                let (to, follower, range) = match &follow.follower {
                    &Follower::Bone(bone, _) => {
                        (Spot::Bone(bone), format!("bone {}", start_of(self.model.bones.name(bone))), None)
                    }
                    Follower::Input(map) => {
                        let range = format!("{} to {}", Value::from(map.to[0]), Value::from(map.to[1]));
                        (Spot::Input(map.input), format!("input {}", self.machine.inputs.name(map.input)), Some(range))
                    }
                };
                let ends = [(from, Shape::Hexagon, vec![area.into()]), (to, Shape::Rounded, vec![follower])];
                boxes.extend(ends.into_iter().filter(|(spot, ..)| drawn.insert(*spot)));
                arrows.push((from, to, [listener.event.name().into()].into_iter().chain(range).collect()));
            }
        }
        (!arrows.is_empty()).then(|| Frame { title: "pointer".into(), boxes, arrows })
    }

    /// How a state plays, but for what its name says already.
    fn details(&self, name: &str, state: &State) -> Option<String> {
        let by = |kind: &str, inputs: &[Option<InputId>]| {
            let names = Vec::from_iter(inputs.iter().flatten().map(|&input| self.machine.inputs.name(input).as_str()));
            (!names.is_empty()).then(|| format!("{kind} by {}", names.join(" and ")))
        };
        let mut details = Vec::from_iter(match state.plays {
            Plays::Exit => return None,
            Plays::Animation(id) => Some(self.model.animations.name(id).as_str())
                .filter(|&played| played != name)
                .map(|played| start_of(played).into()),
            Plays::Blend { input, .. } => by("blend", &[input]),
            Plays::Plane(ref blend) => by("blend", &blend.inputs),
            Plays::Direct(ref entries) => {
                let input = |factor| if let Amount::Input(input) = factor { Some(input) } else { None };
                by("direct", &Vec::from_iter(entries.iter().flat_map(|entry| entry.factors).map(input)))
            }
            Plays::Nothing | Plays::NothingFor(_) => None,
        });
        details.extend(state.is_synced.then(|| "synced".into()));
        details.extend(state.looping.then(|| "loop".into()));
        details.extend((state.speed != 1.0).then(|| format!("speed {}", Value::from(state.speed))));
        (!details.is_empty()).then(|| format!("({})", start_of(&details.join(", "))))
    }

    /// One line for each.
    fn requirements(&self, transition: &Transition) -> Vec<String> {
        let wait = match transition.least_progress {
            1.0 => Some("at the end".into()),
            plays if plays > 0.0 => Some(format!("after {} plays", Value::from(plays))),
            _ => transition.conditions.is_empty().then(|| "at once".into()),
        };
        let after_fade = (transition.interrupt == Interrupt::Wait).then(|| "after any fade".into());
        let odds = transition.odds.map(|odds| format!("weight {}", Value::from(odds)));
        let conditions = transition.conditions.iter().map(|condition| self.condition(condition));
        conditions.chain(wait).chain(after_fade).chain(odds).collect()
    }

    fn condition(&self, Condition { input, test }: &Condition) -> String {
        let name = start_of(self.machine.inputs.name(*input));
        let (op, value) = match test {
            Test::Fired => return format!("{name} fired"),
            Test::Equal(value) => ("==", value.clone()),
            Test::Unequal(value) => ("!=", value.clone()),
            Test::Text { text, equal } => (if *equal { "==" } else { "!=" }, text.clone().into()),
            &Test::Less(bound) => ("<", bound.into()),
            &Test::AtMost(bound) => ("<=", bound.into()),
            &Test::Greater(bound) => (">", bound.into()),
            &Test::AtLeast(bound) => (">=", bound.into()),
        };
        let quote = if value.as_text().is_some() { "\"" } else { "" };
        format!("{name} {op} {quote}{value}{quote}")
    }
}

fn write_mermaid(out: &mut String, frames: &[Frame]) -> fmt::Result {
    // An empty label is a syntax error.
    let label = |lines: &[String]| match lines.iter().map(|line| mermaid_text(line)).collect::<Vec<_>>().join("<br>") {
        text if text.is_empty() => "\" \"".into(),
        text => format!("\"{text}\""),
    };
    writeln!(out, "flowchart LR")?;
    for (layer, frame) in frames.iter().enumerate() {
        writeln!(out, "    subgraph layer{layer} [{}]", label(std::slice::from_ref(&frame.title)))?;
        writeln!(out, "        direction TB")?;
        for (spot, shape, lines) in &frame.boxes {
            let (open, close) = [("((", "))"), ("{{", "}}"), ("(", ")"), ("(((", ")))")][*shape as usize];
            writeln!(out, "        s{layer}_{spot}{open}{}{close}", label(lines))?;
        }
        for (from, to, lines) in &frame.arrows {
            let arrow = if *from == Spot::Any { "-.->" } else { "-->" };
            let label = if lines.is_empty() { String::new() } else { format!("|{}|", label(lines)) };
            writeln!(out, "        s{layer}_{from} {arrow}{label} s{layer}_{to}")?;
        }
        writeln!(out, "    end")?;
    }
    // Without links, which these do not draw, Mermaid lays the layers out in an order of its own.
    (1..frames.len()).try_for_each(|layer| writeln!(out, "    layer{} ~~~ layer{layer}", layer - 1))
}

/// Mermaid reads HTML, Markdown, icons, formulas and its own directives even inside quotes. So only what is known to be
/// harmless stays as it is, and the rest becomes character codes.
fn mermaid_text(text: &str) -> String {
    // Mermaid marks character codes with this ligature internally, and finds it even after decoding.
    let letters: Vec<char> = visible(text).replace('ﬂ', "fl").chars().collect();
    let mut escaped = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let neighbours = [index.checked_sub(1).map(|before| &letters[before]), letters.get(index + 1)];
        let is_between = |test: fn(&char) -> bool| neighbours.iter().all(|each| each.is_some_and(test));
        let is_harmless = match letter {
            '=' | '!' | ',' | '(' => true,
            ')' => letters[..index].contains(&'('),
            '<' | '>' => matches!(neighbours, [Some(' '), Some(' ' | '=')]),
            ' ' => index > 0 && !escaped.ends_with("direction"),
            '.' => is_between(char::is_ascii_digit),
            '_' | '-' => is_between(|each| each.is_alphanumeric()),
            _ => letter.is_alphanumeric(),
        };
        match is_harmless {
            true => escaped.push(letter),
            false => escaped += &format!("#{};", u32::from(letter)),
        }
    }
    escaped
}

fn write_graphviz(out: &mut String, frames: &[Frame]) -> fmt::Result {
    // Graphviz reads escapes such as `\N`, and HTML's entities, in any label.
    let text = |line: &String| visible(line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let label = |lines: &[String]| format!("label=\"{}\"", lines.iter().map(text).collect::<Vec<_>>().join("\\n"));
    writeln!(out, "digraph machine {{")?;
    writeln!(out, "    graph [fontname=\"sans-serif\", labeljust=l, color=gray, nodesep=0.5]")?;
    writeln!(out, "    node [fontname=\"sans-serif\", shape=box, style=rounded]")?;
    writeln!(out, "    edge [fontname=\"sans-serif\", fontsize=10]")?;
    for (layer, frame) in frames.iter().enumerate() {
        writeln!(out, "    subgraph cluster_{layer} {{")?;
        writeln!(out, "        {}", label(std::slice::from_ref(&frame.title)))?;
        for (spot, shape, lines) in &frame.boxes {
            let look =
                [", shape=point, width=0.15", ", shape=hexagon, style=dashed", "", ", peripheries=2"][*shape as usize];
            writeln!(out, "        s{layer}_{spot} [{}{look}]", label(lines))?;
        }
        for (from, to, lines) in &frame.arrows {
            let look = if *from == Spot::Any { ", style=dashed" } else { "" };
            writeln!(out, "        s{layer}_{from} -> s{layer}_{to} [{}{look}]", label(lines))?;
        }
        writeln!(out, "    }}")?;
    }
    writeln!(out, "}}")
}

/// Spells out what would act on a terminal or reorder the text around it. Graphviz refuses a very long string.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars().take(MAX_LETTERS) {
        match letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
        {
            true => shown.extend(letter.escape_default()),
            false => shown.push(letter),
        }
    }
    shown.extend(text.chars().nth(MAX_LETTERS).map(|_| '…'));
    shown
}
