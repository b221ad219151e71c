//! Blends, layers and fades, and what other players would ignore.

use ossein::Document;
use ossein_tests::{Draft, heard, hold, states};
use serde_json::{Value as Json, json};

use super::{assert_clean, assert_findings, draft, finds, sound};

const LAYER: &str = "stateMachines.0.layers.0";

/// The state `a` is a plane, and `b` a direct blend. A trigger leads from each to the other.
fn blends() -> Draft {
    let points = json!([{"animation": "left"}, {"animation": "right", "valueY": 1}]);
    let states = json!([
        {"name": "a", "type": "blend2d", "sync": true, "blendInput": "x", "blendInputY": "y", "blend": points},
        {"name": "b", "type": "direct", "blend": [{"animation": "left", "input": "x"}, {"animation": "right", "weight": "y"}]}
    ]);
    let on_go = |from, to| json!({"from": from, "to": to, "conditions": [{"input": "go"}]});
    let rig = draft().bone("arm", json!({})).animation("left", [hold("x", -1.0)]).animation("right", [hold("x", 1.0)]);
    sound(rig.input("x", 0).input("y", 0).trigger("go").layer(
        "main",
        states,
        json!([on_go("a", "b"), on_go("b", "a")]),
    ))
}

/// Sets a field below the layer, and expects one finding there, or at the object that has the field.
#[track_caller]
fn finds_with(path: &str, value: Json, severity_and_code: &str, at: &str, part: &str) {
    let heading = format!("{severity_and_code} stateMachines[0].layers[0].{at}");
    finds(blends().set(&format!("{LAYER}.{path}"), value), &heading, part);
}

#[test]
fn a_blend_has_the_fields_of_its_type() {
    finds_with("states.0.blendInputY", Json::Null, "warning missing-field", "states[0]", "add `blendInputY`");
    finds_with("states.0.blend.1.valueY", json!(0), "warning duplicate-point", "states[0].blend[1]", "(0, 0)");
    finds_with("states.0.blend.0.input", json!("x"), "warning ignored", "states[0].blend[0].input", "`type` direct");
    finds_with("states.1.blendInput", json!("x"), "warning ignored", "states[1].blendInput", "blend1d or blend2d");
    finds_with("states.1.blend.0.input", Json::Null, "warning missing-field", "states[1].blend[0]", "full weight");
    finds_with(
        "states.1.blend.0.input",
        json!("go"),
        "warning wrong-input-type",
        "states[1].blend[0].input",
        "trigger",
    );
    finds_with("states.1", json!({"name": "b", "sync": true}), "warning ignored", "states[1].sync", "type animation");
    for state in [0, 1] {
        let path = format!("{LAYER}.states.{state}");
        // Each has the other's animations and inputs in use.
        let findings =
            Document::loader().check_bytes(blends().merge(&path, json!({"blend": []})).text().as_bytes()).findings;
        assert_findings(
            &findings,
            &[(&format!("warning missing-field stateMachines[0].layers[0].states[{state}].blend"), "empty")],
        );
    }
    let crowd = Json::from_iter((0..257).map(|_| json!({"animation": "left", "input": "x"})));
    finds_with("states.1.blend", crowd, "error bad-count", "states[1].blend", "over 256");
}

#[test]
fn a_layers_weight_and_mask_must_make_sense() {
    assert_clean(&blends().merge(LAYER, json!({"weight": "x", "additive": true, "mask": ["root"]})));
    finds_with("weight", json!(50), "error out-of-range", "weight", "counts as 1");
    finds_with("weight", json!("z"), "error unknown-reference", "weight", "no input \"z\"");
    finds_with("weight", json!("go"), "warning wrong-input-type", "weight", "a weight follows");
    finds_with("mask", json!(["amr"]), "error unknown-reference", "mask[0]", "no bone");
    finds_with("mask", json!(["arm"]), "warning masked-out", "mask", "keeps out all");
}

#[test]
fn what_shapes_a_fade_needs_one_and_lots_need_a_rival() {
    let shaped = json!({"duration": 1, "curve": "easeOut", "interrupt": "smooth"});
    assert_clean(&blends().merge(&format!("{LAYER}.transitions.0"), shaped));
    finds_with("transitions.0.curve", json!("easeIn"), "warning ignored", "transitions[0].curve", "`duration`");
    finds_with("transitions.0.curve", json!("bouncy"), "warning unknown-choice", "transitions[0].curve", "easeInOut");
    finds_with("transitions.0.interrupt", json!("smooth"), "warning ignored", "transitions[0].interrupt", "`duration`");
    finds_with("transitions.0.weight", json!(2), "warning ignored", "transitions[0].weight", "no choice");
    finds_with("transitions.0.weight", json!(0), "warning never-taken", "transitions[0]", "never chosen");
}

#[test]
fn smoothing_is_for_numbers_that_are_drawn() {
    let smoothed =
        |draft: Draft, input, seconds: f64| draft.set(&format!("stateMachines.0.inputs.{input}.smoothing"), seconds);
    assert_clean(&smoothed(blends(), 0, 0.2));
    finds(smoothed(blends(), 0, -1.0), "error out-of-range stateMachines[0].inputs[0].smoothing", "above 0");
    finds(smoothed(blends(), 2, 1.0), "warning wrong-input-type stateMachines[0].inputs[2].smoothing", "trigger");
    let tested =
        blends().input("hp", 1).push(&format!("{LAYER}.transitions.0.conditions"), json!({"input": "hp", "value": 1}));
    finds(
        smoothed(sound(tested), 3, 1.0),
        "warning ignored stateMachines[0].inputs[3].smoothing",
        "only what is drawn",
    );
}

#[test]
fn a_transition_that_waits_or_draws_lots_does_not_always_win() {
    let with_rival = |first: Json, rival: Json| {
        let second = json!({"from": "a", "to": "a", "duration": 1, "conditions": [{"input": "go"}]});
        let draft = blends().push(&format!("{LAYER}.transitions"), second);
        draft.merge(&format!("{LAYER}.transitions.0"), first).merge(&format!("{LAYER}.transitions.2"), rival)
    };
    let (waits, weighted) = (json!({"interrupt": "wait"}), json!({"weight": 1}));
    assert_clean(&with_rival(weighted.clone(), weighted));
    assert_clean(&with_rival(waits.clone(), json!({})));
    finds(
        with_rival(waits.clone(), waits),
        "warning never-taken stateMachines[0].layers[0].transitions[2]",
        "tried first",
    );
}

#[test]
fn states_that_wait_for_each_others_fades_are_no_instant_cycle() {
    let with = |seconds: f64| {
        let way = |from, to| json!({"from": from, "to": to, "duration": seconds, "interrupt": "wait"});
        draft().layer("main", json!([{"name": "a"}, {"name": "b"}]), json!([way("a", "b"), way("b", "a")]))
    };
    let mut player = sound(with(1.0)).play();
    player.advance(0.25);
    assert_eq!(heard(&mut player, &["state"]), [""; 0]);
    finds(with(0.0), "warning instant-cycle stateMachines[0].layers[0].transitions[0]", "every frame");
}

#[test]
fn layers_that_all_see_a_trigger_are_not_warned_of() {
    let way = json!([{"from": "a", "to": "b", "conditions": [{"input": "go"}]}]);
    let layer = |draft: Draft, name| draft.layer(name, json!([{"name": "a"}, {"name": "b"}]), way.clone());
    let all = ["legs", "arms", "face"].into_iter().fold(draft().trigger("go"), layer);
    let mut player = sound(all.set("stateMachines.0.triggers", "allLayers")).play();
    player.fire("go").unwrap();
    player.advance(0.25);
    assert_eq!(states(&player), ["b"; 3]);
}

#[test]
fn a_portable_check_lists_what_only_ossein_reads() {
    let check = |draft: &Draft| Document::loader().portable(true).check_bytes(draft.text().as_bytes()).findings;
    let with_ids = draft().set("skeleton.bones.0.id", "root").set("skeleton.skins.0.id", "default");
    assert_eq!(check(&with_ids), []);
    assert_findings(&check(&draft()), &[("warning not-portable skeleton.bones[0]", "this object and 1 more")]);

    let draft = blends()
        .set("stateMachines.0.triggers", "allLayers")
        .set("stateMachines.0.inputs.0.smoothing", 1)
        .merge(LAYER, json!({"weight": 0.5, "additive": true, "mask": ["root"]}))
        .merge(&format!("{LAYER}.transitions.0"), json!({"duration": 1, "curve": "ease", "interrupt": "wait"}));
    let mut places = Vec::from_iter(check(&draft).into_iter().filter_map(|finding| match finding.place {
        ossein::Place::JsonPath(path) if !finding.message.contains("`id`") => {
            Some(path.replace("stateMachines[0].", "").replace("layers[0].", ""))
        }
        _ => None,
    }));
    places.sort();
    let expected = "additive inputs[0].smoothing mask states[0].blendInputY states[0].blend[1].valueY states[0].sync \
        states[0].type states[1].blend[0].input states[1].blend[1].weight states[1].type transitions[0].curve \
        transitions[0].interrupt triggers weight";
    assert_eq!(places.join(" "), expected);
}
