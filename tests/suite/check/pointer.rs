//! Drags, the actions that follow the pointer, and opaque listeners.

use ossein_tests::{Draft, square};
use serde_json::{Value as Json, json};

use super::{assert_clean, draft, finds, sound};

const ACTION: &str = "stateMachines.0.listeners.0.actions.0";

fn knob(action: Json) -> Draft {
    let draft = draft().bone("knob", json!({})).bone("tip", json!({"parent": "knob"})).slot("track", square());
    draft.listener(Some("track"), "drag", json!([action]))
}

fn bound(draft: Draft, property: &str) -> Draft {
    let binding = json!({
        "input": "level", "target": "bone", "object": "knob", "property": property, "inMax": 1, "outMin": 0, "outMax": 9,
    });
    draft.in_machine("bindings", binding)
}

/// `heading` has an `@` for the action's path.
#[track_caller]
fn finds_in_action(draft: &Draft, fields: Json, heading: &str, part: &str) {
    finds(draft.clone().merge(ACTION, fields), &heading.replace('@', "stateMachines[0].listeners[0].actions[0]"), part);
}

#[test]
fn a_pointer_map_has_a_number_and_two_ranges() {
    let draft = sound(knob(json!({"type": "mapPointer", "input": "level", "inMin": 0, "inMax": 9})).input("level", 0));
    finds_in_action(&draft, json!({"inMin": null}), "error missing-field @", "`inMin`");
    finds_in_action(&draft, json!({"inMax": 0}), "error out-of-range @.inMax", "differ");
    finds_in_action(&draft, json!({"outMax": 0}), "warning out-of-range @.outMax", "one value");
    finds_in_action(&draft, json!({"step": 0}), "error out-of-range @.step", "above 0");
    finds_in_action(&draft, json!({"axis": "z"}), "warning unknown-choice @.axis", "x, y, angle");
    finds_in_action(&draft, json!({"bone": "knbo"}), "error unknown-reference @.bone", "\"knob\"?");
    finds_in_action(&draft, json!({"maxX": 9}), "warning ignored @.maxX", "`moveBone`");
    let flag = draft.merge("stateMachines.0.inputs.0", json!({"type": "bool", "default": false}));
    finds_in_action(&flag, json!({}), "warning wrong-input-type @.input", "a number");
}

#[test]
fn the_pointer_is_not_measured_on_a_bone_that_its_input_moves() {
    let action = json!({"type": "mapPointer", "input": "level", "bone": "root", "inMin": 0, "inMax": 9});
    let draft = sound(bound(knob(action).input("level", 0), "x"));
    for bone in ["knob", "tip"] {
        finds_in_action(&draft, json!({"bone": bone}), "warning feedback @.bone", "bone \"knob\"");
    }
}

#[test]
fn a_moved_bone_has_limits_that_count_and_no_binding_over_it() {
    let draft = sound(knob(json!({"type": "moveBone", "bone": "knob", "axis": "x", "maxX": 5, "keepOffset": true})));
    finds_in_action(&draft, json!({"minX": 6}), "error out-of-range @.minX", "swap");
    finds_in_action(&draft, json!({"minY": 0}), "warning ignored @.minY", "only along x");
    finds_in_action(&draft, json!({"step": 1}), "warning ignored @.step", "`mapPointer`");
    let moving = draft.clone().set("stateMachines.0.listeners.0.event", "move");
    finds_in_action(&moving, json!({}), "warning ignored @.keepOffset", "only a drag");
    let draft = draft.input("level", 0);
    assert_clean(&bound(draft.clone(), "y"));
    finds_in_action(&bound(draft, "x"), json!({}), "warning ignored @.bone", "input \"level\"");
}

#[test]
fn an_opaque_listener_needs_a_slot_but_no_actions() {
    assert_clean(&draft().slot("panel", square()).in_machine("listeners", json!({"slot": "panel", "opaque": true})));
    let anywhere = json!({"opaque": true, "actions": [{"type": "releaseBone", "bone": "root"}]});
    finds(draft().in_machine("listeners", anywhere), "warning ignored stateMachines[0].listeners[0].opaque", "`slot`");
}
