//! Attachments that show nothing, or not what was meant.

use crate::format::json::{Json, quoted};
use crate::format::node::Node;
use crate::model::Model;
use crate::text::Template;

pub(super) fn check(root: Node<'_>, model: &Model) {
    let slots = root.section("skeleton").objects("skins").flat_map(|skin| skin.section("attachments").members());
    for (_, node) in slots.flat_map(|(_, slot)| slot.members()) {
        match node.text("type") {
            Some("shape") => check_shape(node),
            Some("text") => check_text(node, model),
            Some("mesh") => {
                node.needs_any(&["triangles"], "this mesh draws nothing");
                check_weights(node);
            }
            Some("path" | "boundingBox") => check_weights(node),
            Some("sequence") => {
                node.needs_any(&["frames"], "this sequence shows nothing");
                node.needs_positive("fps");
            }
            Some("particles") if is_empty_list(node, "colors") => {
                node.at("colors").breach("bad-count", "this has no colour stop; add one, or leave `colors` out");
            }
            _ => {}
        }
    }
}

fn is_empty_list(node: Node<'_>, key: &str) -> bool {
    matches!(node.at(key).json, Json::Array(_)) && node.list(key).len() == 0
}

fn check_shape(node: Node<'_>) {
    match node.text("shape") {
        None | Some("rect" | "ellipse") => node.needs_all(&["width", "height"], "this shape has no size"),
        Some("polygon") => node.needs_any(&["points"], "this polygon has no corners"),
        _ => {}
    }
    if node.word("stroke").is_some() {
        node.needs_any(&["strokeWidth"], "the stroke has no width, and is not drawn");
    }
}

fn check_text(node: Node<'_>, model: &Model) {
    const MAX_PLACEHOLDERS_REPORTED: usize = 64;
    if node.word("outline").is_some() {
        node.needs_any(&["outlineWidth"], "the outline has no width, and is not drawn");
    }
    let place = node.at("text");
    if place.has_findings() {
        return;
    }
    let template = Template::parse(node.text("text").unwrap_or_default(), &model.input_names);
    for (name, _) in template.names().filter(|(_, input)| input.is_none()).take(MAX_PLACEHOLDERS_REPORTED) {
        let advice = match node.likely(name, model.input_names.ids.keys().map(|known| &**known)) {
            Some(likely) => format!("did you mean {}?", quoted(likely)),
            None => "add one, or write {{ and }} for braces".into(),
        };
        let message = format!("there is no input {}, so the text shows its placeholder; {advice}", quoted(name));
        place.warn("unknown-placeholder", message);
    }
}

fn check_weights(node: Node<'_>) {
    if is_empty_list(node, "weights") && node.list("vertices").len() > 0 {
        node.at("weights").breach("bad-count", "this is empty; write an entry for each vertex, or leave `weights` out");
    }
    for influence in node.list("weights").flat_map(Node::entries).filter_map(Node::as_object) {
        influence.needs_any(&["weight"], "this bone has no influence");
    }
}
