//! Listeners that cannot fire, and actions that do nothing.

use super::scripts::Mentions;
use crate::format::json::quoted;
use crate::format::node::Node;
use crate::model::{Attachment, AttachmentKind, Id, Model};
use crate::skeleton::Shown;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum HitArea {
    None,
    /// An attachment has one, but nothing in the document makes the slot show it.
    NeverShown,
    Some,
}

/// By slot.
pub(super) struct HitAreas(Vec<HitArea>);

impl HitAreas {
    pub(super) fn of(root: Node<'_>, model: &Model) -> Self {
        // Scripts and a rig's animations may show anything.
        let mut is_ever_shown = vec![root.field("rig").is_some() || !model.scripts.is_empty(); model.slots.len()];
        for slot in model.slots.ids() {
            is_ever_shown[slot] |= !matches!(model.setup.slots[slot].shown, Shown::Nothing);
        }
        let timelines = root.objects("animations").flat_map(|animation| animation.objects("timelines"));
        let switching = timelines.filter(|timeline| timeline.text("property") == Some("attachment"));
        for slot in switching.filter_map(|timeline| model.slots.by_id(timeline.text("id")?)) {
            is_ever_shown[slot] = true;
        }

        let mut areas = vec![HitArea::None; model.slots.len()];
        for &Attachment { slot, kind, .. } in model.attachments.iter().filter(|attachment| has_area(attachment)) {
            let counts = is_ever_shown[slot] || kind == AttachmentKind::BoundingBox;
            areas[slot] = areas[slot].max(if counts { HitArea::Some } else { HitArea::NeverShown });
        }
        Self(areas)
    }
}

fn has_area(Attachment { kind, outline, .. }: &Attachment) -> bool {
    let spreads = |axis: usize| outline.points.iter().any(|point| point[axis] != outline.points[0][axis]);
    *kind != AttachmentKind::Path
        && outline.points.len() >= 3
        && (outline.weights.is_some() || spreads(0) && spreads(1))
}

pub(super) fn check(machine: Node<'_>, model: &Model, hit_areas: &HitAreas, scripts: &[Mentions<'_>]) {
    for listener in machine.objects("listeners") {
        match (listener.flag("opaque"), listener.word("slot")) {
            (false, _) => listener.needs_any(&["actions"], "this listener does nothing"),
            (true, None) => {
                listener.at("opaque").warn("ignored", "nothing lies beneath a listener without a `slot`; add one")
            }
            (true, Some(_)) => {}
        }
        listener.objects("actions").for_each(|action| check_action(action, model, scripts));

        let Some(slot) = listener.word("slot").and_then(|id| model.slots.by_id(id)) else { continue };
        let reason = match hit_areas.0[slot] {
            HitArea::Some => continue,
            HitArea::NeverShown => "shows nothing unless the host makes it; give it an `attachment` or a bounding box",
            HitArea::None => "has nothing with an area; give it a bounding box, or an attachment with a size",
        };
        let message = format!("the pointer never hits slot {}, which {reason}", quoted(model.slots.name(slot)));
        listener.at("slot").warn("no-hit-area", message);
    }
}

fn check_action(action: Node<'_>, model: &Model, scripts: &[Mentions<'_>]) {
    match action.text("type") {
        Some("emitParticles") => action.needs_any(&["count"], "this releases no particles"),
        Some("runScript") => {
            let script = action.word("script").and_then(|id| model.scripts.by_id(id));
            let Some((words, name)) = script.map(|id| &scripts[id.to_index()]).zip(action.word("fn")) else { return };
            if !words.contains(name) {
                action.at("fn").report_unknown("function, in that script, named", name, words.iter().copied());
            }
        }
        _ => {}
    }
}
