//! Fields of blends, layers and fades that do nothing where they stand.

use hashbrown::{HashMap, HashSet};

use crate::format::node::Node;
use crate::model::machine::{BoneMask, Layer, Machine, Plays};
use crate::model::{AnimationId, Model};

pub(super) fn check(node: Node<'_>, machine: &Machine, model: &Model) {
    for (node, layer) in node.objects("layers").zip(&machine.layers) {
        node.objects("states").filter(|state| !state.at("type").has_findings()).for_each(check_state);
        check_transitions(node);
        if let Some(mask) = layer.compositing.as_ref().and_then(|compositing| compositing.mask.as_ref()) {
            check_mask(node.at("mask"), mask, layer, model);
        }
    }
}

fn check_state(state: Node<'_>) {
    let kind = state.text("type").unwrap_or("animation");
    let only_in = |node: Node<'_>, key: &str, kinds: &[&str]| {
        if !node.lacks(key) && !kinds.contains(&kind) {
            let advice = format!("remove it, or make the state's `type` {}", kinds.join(" or "));
            node.at(key).warn("ignored", format!("`{key}` does nothing in a state of the type {kind}; {advice}"));
        }
    };
    let blends = ["blend1d", "blend2d", "direct"];
    if !blends.contains(&kind) {
        // The editor keeps the rest of a blend when the type is changed, and a `blend` with no type has its own finding.
        if state.flag("sync") && (state.lacks("blend") || !state.lacks("type") || !state.lacks("animation")) {
            only_in(state, "sync", &blends);
        }
        return;
    }
    only_in(state, "blendInput", &blends[..2]);
    only_in(state, "blendInputY", &["blend2d"]);
    for entry in state.objects("blend") {
        only_in(entry, "value", &blends[..2]);
        only_in(entry, "valueY", &["blend2d"]);
        ["input", "weight"].into_iter().for_each(|key| only_in(entry, key, &["direct"]));
        if kind == "direct" && entry.lacks("value") {
            entry.needs_any(&["input", "weight"], "this entry always plays at full weight");
        }
    }
}

fn check_transitions(layer: Node<'_>) {
    let mut lots = HashMap::<_, Vec<_>>::new();
    for transition in layer.objects("transitions") {
        let shapes_a_fade = |key| match key {
            "curve" => !transition.lacks(key) && !transition.at(key).has_findings(),
            _ => transition.text(key) == Some("smooth"),
        };
        if transition.number_or("duration", 0.0) <= 0.0 {
            for key in ["curve", "interrupt"].into_iter().filter(|key| shapes_a_fade(key)) {
                let message = format!("this `{key}` does nothing without a fade; give the transition a `duration`");
                transition.at(key).warn("ignored", message);
            }
        }
        if transition.number("weight").is_some() {
            lots.entry(transition.text("from")).or_default().push(transition);
        }
    }
    for transitions in lots.values() {
        if let [only] = transitions[..]
            && !only.has_findings()
        {
            let advice = "give one to each of those to choose among";
            let message =
                format!("no other transition with this `from` has a `weight`, so there is no choice; {advice}");
            only.at("weight").warn("ignored", message);
        }
    }
}

fn check_mask(node: Node<'_>, mask: &BoneMask, layer: &Layer, model: &Model) {
    let mut played = HashSet::<AnimationId>::new();
    for state in layer.states.iter() {
        match &state.plays {
            Plays::Animation(animation) => _ = played.insert(*animation),
            Plays::Blend { entries, .. } => played.extend(entries.iter().filter_map(|entry| entry.animation)),
            Plays::Plane(blend) => played.extend(blend.animations.iter().flatten()),
            Plays::Direct(entries) => played.extend(entries.iter().map(|entry| entry.animation)),
            Plays::Nothing | Plays::NothingFor(_) | Plays::Exit => {}
        }
    }
    let animations = played.iter().map(|&id| &model.animations[id]);
    let channels = animations.flat_map(|animation| {
        let of_timelines = animation.timelines.iter().map(|timeline| timeline.channel);
        of_timelines.chain(animation.components.iter().map(|component| component.channel))
    });
    let mut channels = channels.peekable();
    let is_sound = !node.entries().any(Node::has_findings);
    let may_pass = |channel| mask.admits(model, channel) || !node.may_search(1);
    if is_sound && channels.peek().is_some() && !channels.any(may_pass) {
        node.warn("masked-out", "this keeps out all that the layer's animations key; list bones that they move");
    }
}
