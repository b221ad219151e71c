//! State machines with many of one thing.

use ossein_tests::{Draft, ramp, square};
use serde_json::{Value as Json, json};

/// A square, an animation `slide`, and an input `level` that stays at 0.5.
fn stage() -> Draft {
    Draft::default().slot("square", square()).animation("slide", [ramp("x", 10.0)]).input("level", 0.5)
}

/// The states `state0` and so on, and transitions that lead round them ten times a second.
fn ring(count: usize) -> (Json, Vec<Json>) {
    let name = |index| format!("state{}", index % count);
    let states = (0..count).map(|index| json!({"name": name(index), "animation": "slide"}));
    let onwards = |index| json!({"from": name(index), "to": name(index + 1), "exitTime": 0.1, "duration": 0.05});
    (states.collect(), (0..count).map(onwards).collect())
}

fn with_ring(draft: Draft, layer: &str, count: usize) -> Draft {
    let (states, transitions) = ring(count);
    draft.layer(layer, states, transitions.into())
}

pub(crate) fn states(count: usize) -> String {
    with_ring(stage(), "ring", count).text()
}

/// All are tried on every frame, and none passes.
pub(crate) fn transitions(count: usize) -> String {
    let states = json!([{"name": "here", "animation": "slide", "loop": true}, {"name": "there"}]);
    let transition = |(index, from): (usize, &str)| json!({"from": from, "to": "there", "conditions": [{"input": "level", "op": ">", "value": index + 1}]});
    stage().layer("main", states, (0..count).zip(["here", "@any"].into_iter().cycle()).map(transition).collect()).text()
}

pub(crate) fn blend_entries(count: usize) -> String {
    let entries = (0..count).map(|index| json!({"animation": "slide", "value": index as f64 / count as f64}));
    let state = json!({
        "name": "blend", "type": "blend1d", "loop": true, "blendInput": "level", "blend": Json::from_iter(entries),
    });
    stage().layer("main", json!([state]), json!([])).text()
}

pub(crate) fn layers(count: usize) -> String {
    (0..count).fold(stage(), |draft, index| with_ring(draft, &format!("layer{index}"), 2)).text()
}

/// Each has a slot and an input of its own, and fires while the pointer is near the origin.
pub(crate) fn listeners(count: usize) -> String {
    let add = |draft: Draft, index| {
        let name = format!("button{index}");
        let actions = json!([{"type": "toggleInput", "input": name}]);
        let listener = json!({"name": name, "slot": name, "event": "move", "actions": actions});
        draft.slot(&name, square()).input(&name, false).in_machine("listeners", listener)
    };
    (0..count).fold(with_ring(stage(), "ring", 2), add).text()
}

/// Each has a slot and an input of its own, which a drag of the whole stack sets. The slot at the back is opaque.
pub(crate) fn drags(count: usize) -> String {
    let add = |draft: Draft, index| {
        let name = format!("knob{index}");
        let actions = json!([{"type": "mapPointer", "input": name, "inMin": 0, "inMax": 1e6, "keepOffset": true}]);
        let listener = json!({"name": name, "slot": name, "event": "drag", "opaque": index == 0, "actions": actions});
        draft.slot(&name, square()).input(&name, 0).in_machine("listeners", listener)
    };
    (0..count).fold(with_ring(stage(), "ring", 2), add).text()
}

/// Each moves a bone, and is shown in a text.
pub(crate) fn bound_inputs(count: usize) -> String {
    let add = |draft: Draft, index| {
        let name = format!("gauge{index}");
        let text = json!({"type": "text", "text": format!("{{{name}:0%}}"), "width": 40, "height": 20});
        let binding = json!({
            "input": name, "target": "bone", "object": name, "property": "x",
            "inMin": 0, "inMax": 1, "outMin": 0, "outMax": 100,
        });
        draft.bone(&name, json!({})).slot(&name, text).input(&name, 0.5).in_machine("bindings", binding)
    };
    (0..count).fold(with_ring(stage(), "ring", 2), add).text()
}
