//! The artboard, bones, constraints, sliders and timelines.

use crate::format::json::quoted;
use crate::format::node::{Node, unknown_choice};
use crate::model::{BoneId, Channel, Model};

pub(super) fn check(root: Node<'_>, model: &Model) {
    let skeleton = root.section("skeleton");
    skeleton.needs_positive("referenceScale");
    for slider in skeleton.objects("sliders") {
        slider.needs_any(&["from", "to"], "the driver's range is from 0 to 0, so this never slides");
    }
    if root.field("rig").is_some() {
        return;
    }
    root.needs_all(&["width", "height"], "the artboard has no size, so a player has nothing to fit to its screen");
    if model.bones.is_empty() {
        root.at("skeleton").breach("missing-field", "there is no bone; add one to `skeleton.bones`");
    }

    for constraint in ["ik", "transform", "path"].into_iter().flat_map(|list| skeleton.objects(list)) {
        if constraint.list("bones").len() == 0 {
            constraint.at("bones").warn("missing-field", "this constraint moves nothing; list some `bones`");
        }
    }
    skeleton.objects("ik").for_each(|constraint| check_ik(constraint, model));
    skeleton.objects("path").for_each(|constraint| check_path(constraint, model));
    skeleton.objects("physics").for_each(check_physics);
    skeleton.objects("transform").flat_map(|constraint| constraint.objects("map")).for_each(check_mapping);
    for timeline in root.objects("animations").flat_map(|animation| animation.objects("timelines")) {
        if timeline.objects("keys").next().is_none() {
            check_empty_timeline(timeline, model);
        }
    }
}

fn bones_of(constraint: Node<'_>, model: &Model) -> Vec<BoneId> {
    constraint.references("bones", "bone", &model.bones)
}

fn check_ik(constraint: Node<'_>, model: &Model) {
    match bones_of(constraint, model)[..] {
        [] | [_] => {}
        [parent, child] if model.bones[child].parent == Some(parent) => {}
        _ => constraint.at("bones").warn("bad-chain", "IK cannot solve these; list one bone, or a bone and its child"),
    }
}

fn check_path(constraint: Node<'_>, model: &Model) {
    let bones = bones_of(constraint, model);
    if !bones.is_sorted() {
        let message = "these are not in the order of `skeleton.bones`; list ancestors first";
        constraint.at("bones").breach("bad-chain", message);
    }
    let Some(slot) = constraint.reference("target", "slot", &model.slots) else { return };
    let holder = model.slots[slot].bone;
    if let Some(bone) = bones.into_iter().filter(|&bone| bone == holder || model.is_below(holder, bone)).max() {
        let bone = quoted(model.bones.name(bone));
        let message = format!("this slot hangs from {bone}, which follows its path; put the slot on another bone");
        constraint.at("target").breach("bad-chain", message);
    }
}

fn check_physics(constraint: Node<'_>) {
    constraint.needs_any(&["x", "y", "rotate", "scaleX"], "none of the motion reaches the bone");
    constraint.needs_positive("fps");
    constraint.needs_positive("mass");
    if constraint.lacks("mass") {
        constraint.breach("missing-field", "`mass` is 0 when it is left out, and must be above 0; write \"mass\": 1");
    }
}

/// The loader warns of any unknown choice, but the format demands that these be known.
fn check_mapping(mapping: Node<'_>) {
    let channels = Channel::ALL.map(|channel| channel.property().name());
    for key in ["from", "to"] {
        if let Some(name) = mapping.text(key).filter(|name| !channels.contains(name)) {
            mapping.at(key).breach("unknown-choice", unknown_choice(name, channels.into_iter()));
        }
    }
}

/// The loader passes over a timeline with no keys. An empty list is harmless, but the `id` must still be right.
fn check_empty_timeline(timeline: Node<'_>, model: &Model) {
    timeline.needs_any(&["keys"], "this timeline does nothing");
    match timeline.text("target") {
        Some("bone") => _ = timeline.reference("id", "bone", &model.bones),
        Some("slot" | "deform" | "sequence" | "particles") => _ = timeline.reference("id", "slot", &model.slots),
        Some("ik" | "transform" | "path" | "physics") => _ = timeline.reference("id", "constraint", &model.constraints),
        _ => {}
    }
}
