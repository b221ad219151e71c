//! Faults of an export that do not stop it from loading, and that only a check looks for.

use super::Source;
use super::export::{Export, Keys, Span, Timeline};
use crate::built_with::TOOLS;
use crate::format::files::beside;
use crate::format::json::{Json, quoted};
use crate::format::node::Node;
use crate::{Finding, Place, Severity};

/// In seconds. JSON exports round a key's time to four decimals, and a handle's to three.
const ROUNDING: f64 = 0.001;

/// Beyond this many, more would help nobody.
const MAX_FINDINGS: usize = 100;

impl Source<'_> {
    pub(super) fn inspect_json(&self, root: Node<'_>) {
        if !(TOOLS && self.is_checking) {
            return;
        }
        for slot in root.objects("slots") {
            check_colors(slot, &[("color", 8), ("dark", 6)]);
        }
        let slots = root.objects("skins").flat_map(|skin| skin.section("attachments").members());
        for (_, attachment) in slots.flat_map(|(_, slot)| slot.members()) {
            check_colors(attachment, &[("color", 8)]);
            check_mesh(attachment);
        }
        for (_, event) in root.section("events").members() {
            if let Some(message) = event.word("audio").and_then(|path| self.missing_sound(path)) {
                event.at("audio").warn("missing-asset", message);
            }
        }
        for (_, animation) in root.section("animations").members() {
            check_timelines(animation);
            for (name, keys) in animation.section("slots").members().flat_map(|(_, slot)| slot.members()) {
                let fields: &[_] = match name {
                    "rgba" => &[("color", 8)],
                    "rgb" => &[("color", 6)],
                    "rgba2" => &[("light", 8), ("dark", 6)],
                    "rgb2" => &[("light", 6), ("dark", 6)],
                    _ => continue,
                };
                keys.entries().for_each(|key| check_colors(key, fields));
            }
        }
    }

    /// Binary cannot have JSON's faults of spelling. Its values have no paths, so the messages say where.
    pub(super) fn inspect_binary(&self, export: &Export<'_>) -> Vec<Finding> {
        if !(TOOLS && self.is_checking) {
            return Vec::new();
        }
        let sounds =
            export.events.iter().filter_map(|event| Some(("missing-asset", self.missing_sound(event.audio?)?)));
        let curves = export.animations.iter().flat_map(|animation| {
            animation.timelines.iter().filter_map(|timeline| {
                let (fault, subject) = (first_stray_handle(timeline)?, subject_of(&timeline.keys, export));
                Some(("bad-curve", format!("in animation {}, on {subject}, {fault}", quoted(animation.name))))
            })
        });
        let warning =
            |(code, message)| Finding { severity: Severity::Warning, ..Finding::error(code, Place::File, message) };
        sounds.chain(curves).take(MAX_FINDINGS).map(warning).collect()
    }

    fn missing_sound(&self, path: &str) -> Option<String> {
        let message = || {
            format!(
                "the sound {} is not there, or is outside the folders that may be read; put it at that path from the export",
                quoted(path)
            )
        };
        self.files.lacks_asset(&beside(self.name, path)).then(message)
    }
}

/// Each field comes with the digits that Spine writes for it. An alpha too many is harmless.
fn check_colors(object: Node<'_>, fields: &[(&str, usize)]) {
    for &(key, wanted) in fields {
        let Some(text) = object.text(key).filter(|_| !object.at(key).has_findings()) else { continue };
        let digits = text.strip_prefix('#').unwrap_or(text);
        if ![wanted, 8].contains(&digits.len()) || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let (text, form) = (quoted(text), &"rrggbbaa"[..wanted]);
            let message =
                format!("{text} is not {wanted} hex digits, so runtimes may read it differently; write {form}");
            object.at(key).warn("bad-color", message);
        }
    }
}

/// Only the length of `vertices` tells whether a mesh is weighted, and a weighted vertex takes five numbers or more.
fn check_mesh(attachment: Node<'_>) {
    let (Some(vertices), Some(uvs)) = (attachment.field("vertices"), attachment.field("uvs")) else { return };
    let [numbers, uv_numbers] = [vertices, uvs].map(|list| list.entries().len());
    if numbers != uv_numbers && numbers < uv_numbers / 2 * 5 {
        let message = format!(
            "has {numbers} numbers and `uvs` has {uv_numbers}, so it is read as weighted, which it is too short to be; \
             write an x and a y for each uv"
        );
        vertices.warn("read-as-weighted", message);
    }
}

/// Every list under an animation that has curves in it is a list of keys.
fn check_timelines(node: Node<'_>) {
    node.members().for_each(|(_, child)| check_timelines(child));
    if !matches!(node.json, Json::Array(_)) {
        return;
    }
    for (key, next) in node.entries().zip(node.entries().skip(1)) {
        let Some(curve) = key.field("curve").filter(|curve| !matches!(curve.json, Json::String(_))) else { continue };
        let span = [key, next].map(|key| key.number_or("time", 0.0));
        if let Some(fault) = stray_handle(span, curve.entries().step_by(2).filter_map(Node::as_number)) {
            curve.warn("bad-curve", fault);
        }
    }
}

fn first_stray_handle(timeline: &Timeline<'_>) -> Option<String> {
    let curves = timeline.keys.curves()?;
    let spans = timeline.times.array_windows().zip(curves.spans).filter(|(_, span)| **span == Span::Bezier);
    let mut with_handles = spans.zip(curves.handles.chunks(curves.channels));
    with_handles.find_map(|((&span, _), handles)| {
        stray_handle(span, handles.iter().flat_map(|&[first, _, second, _]| [first, second]))
    })
}

fn stray_handle([start, end]: [f64; 2], mut handle_times: impl Iterator<Item = f64>) -> Option<String> {
    let time = handle_times.find(|time| start <= end && !(start - ROUNDING..=end + ROUNDING).contains(time))?;
    let [start, end, time] = [start, end, time].map(|seconds| seconds as f32);
    Some(format!(
        "the curve from {start} s to {end} s has a handle at {time} s, which can make the value jump; handles are \
         times and values, not fractions, so move it between the keys"
    ))
}

fn subject_of(keys: &Keys<'_>, export: &Export<'_>) -> String {
    let (kind, name) = match *keys {
        Keys::Bone { bone, .. } => ("bone", export.bones[bone].name),
        Keys::Color { slot, .. } => ("slot", export.slots[slot].name),
        Keys::Deform { attachment, .. } => ("attachment", export.attachment(attachment).key),
        Keys::Ik { constraint, .. } | Keys::Live { constraint: Some(constraint), .. } => {
            ("constraint", export.constraints[constraint].name)
        }
        _ => return "all physics constraints".into(),
    };
    format!("{kind} {}", quoted(name))
}
