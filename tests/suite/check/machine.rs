//! State machines. Where a finding makes a claim about playing, the test plays the document too.

use ossein_tests::{Draft, heard, square, states, steps, timeline};
use serde_json::{Value as Json, json};

use super::{assert_clean, assert_findings, check, draft, finds, sound};

const LAYER: &str = "stateMachines[0].layers[0]";

/// A layer of the states `a` and `b`, which each play for a second.
fn pair(draft: Draft, transitions: Json) -> Draft {
    let states = json!([{"name": "a", "animation": "second"}, {"name": "b", "animation": "second"}]);
    draft.animation("second", []).layer("main", states, transitions)
}

fn when(from: &str, to: &str, conditions: &[(&str, &str, Json)]) -> Json {
    let conditions = conditions.iter().map(|(input, op, value)| json!({"input": input, "op": op, "value": value}));
    json!({"from": from, "to": to, "conditions": Vec::from_iter(conditions)})
}

fn on(from: &str, to: &str, trigger: &str) -> Json {
    json!({"from": from, "to": to, "conditions": [{"input": trigger}]})
}

fn state(draft: Draft, index: usize, fields: Json) -> Draft {
    draft.merge(&format!("stateMachines.0.layers.0.states.{index}"), fields)
}

#[track_caller]
fn finds_in_layer(draft: Draft, heading: &str, part: &str) {
    finds(draft, &heading.replace('@', LAYER), part);
}

fn changes_in_a_frame(draft: &Draft) -> usize {
    let mut player = draft.play();
    player.advance(0.01);
    heard(&mut player, &["state"]).len()
}

#[test]
fn three_layers_on_one_trigger_are_warned_of_and_only_the_first_moves() {
    let layer =
        |draft: Draft, name| draft.layer(name, json!([{"name": "a"}, {"name": "b"}]), json!([on("a", "b", "go")]));
    let first = sound(layer(draft().trigger("go"), "legs"));
    let all = layer(layer(first, "arms"), "face");
    let heading =
        |layer| format!("warning shared-trigger stateMachines[0].layers[{layer}].transitions[0].conditions[0].input");
    assert_findings(&check(&all), &[(&heading(1), "layer \"legs\" takes trigger \"go\""), (&heading(2), "\"face\"")]);

    let mut player = all.play();
    player.fire("go").unwrap();
    player.advance(0.25);
    assert_eq!(states(&player), ["b", "a", "a"]);
}

#[test]
fn two_empty_states_that_lead_to_each_other_are_named_as_a_cycle() {
    let waiting = sound(pair(draft(), json!([when("a", "b", &[]), when("b", "a", &[])])));
    let empty = state(sound(state(waiting, 0, json!({"animation": null}))), 1, json!({"animation": null}));
    assert_eq!(changes_in_a_frame(&empty), 4);
    finds_in_layer(empty, "warning instant-cycle @.transitions[0]", r#""a" -> "b" -> "a""#);
}

#[test]
fn a_cycle_is_found_at_any_length_and_without_the_way_into_it() {
    let states = (0..500).map(|at| json!({"name": format!("s{at}"), "onComplete": format!("s{}", at % 499 + 1)}));
    let ring = draft().layer("main", Json::from_iter(states), json!([]));
    finds_in_layer(ring, "warning instant-cycle @.states[1].onComplete", r#""s8" -> … -> "s1""#);
}

#[test]
fn conditions_that_can_hold_together_make_a_cycle() {
    let with = |back| {
        let transitions =
            json!([when("a", "b", &[("speed", ">=", json!(1))]), when("b", "a", &[("speed", back, json!(1))])]);
        pair(draft().input("speed", 1), transitions)
    };
    assert_eq!(changes_in_a_frame(&sound(with("<"))), 0);
    assert_eq!(changes_in_a_frame(&with("<=")), 4);
    finds_in_layer(with("<="), "warning instant-cycle @.transitions[0]", "on \"speed\"");

    assert_clean(&with("<=").set("stateMachines.0.layers.0.transitions.1.exitTime", 0.5));
    assert_clean(&state(with("<="), 1, json!({"inputs": [{"input": "speed", "value": 2}]})));
    assert_clean(&pair(draft().trigger("go"), json!([on("a", "b", "go"), on("b", "a", "go")])));
}

#[test]
fn two_transitions_from_any_state_can_make_a_cycle() {
    let any = |to, input| when("@any", to, &[(input, "==", json!(true))]);
    let draft = pair(draft().input("hurt", true).input("dead", true), json!([any("a", "hurt"), any("b", "dead")]));
    assert_eq!(changes_in_a_frame(&draft), 4);
    finds_in_layer(draft.clone(), "warning instant-cycle @.transitions[1]", "\"hurt\" and \"dead\"");
    assert_clean(
        &draft.push("stateMachines.0.layers.0.transitions.0.conditions", json!({"input": "dead", "value": false})),
    );
}

#[test]
fn a_state_that_does_not_move_forward_never_reaches_its_end() {
    let waiting = sound(pair(draft(), json!([when("a", "b", &[])])));
    let completing = sound(state(pair(draft(), json!([])), 0, json!({"onComplete": "b"})));
    for speed in [-1, 0] {
        for (draft, place) in [(&waiting, "transitions[0]"), (&completing, "states[0].onComplete")] {
            let stalled = state(draft.clone(), 0, json!({"speed": speed}));
            let mut player = stalled.play();
            steps(&mut player, 20, 0.25);
            assert_eq!(states(&player), ["a"]);
            finds_in_layer(
                stalled.clone(),
                &format!("warning never-taken @.{place}"),
                r#""a" -> "b" can never be taken"#,
            );
            assert_clean(&state(stalled, 0, json!({"animation": null})));
        }
        assert_clean(&state(pair(draft().trigger("go"), json!([on("a", "b", "go")])), 0, json!({"speed": speed})));
    }
}

#[test]
fn some_states_cannot_be_left_that_way() {
    let heading = "warning never-taken @.transitions[0]";
    let twice = sound(pair(draft(), json!([{"from": "a", "to": "b", "exitTime": 2}])));
    finds_in_layer(state(twice, 0, json!({"animation": null})), heading, "lower `exitTime`");
    let round = sound(pair(draft(), json!([when("b", "a", &[]), when("a", "b", &[])])));
    finds_in_layer(state(round, 1, json!({"type": "exit"})), heading, "exit state");
    finds_in_layer(pair(draft(), json!([when("a", "a", &[]), when("a", "b", &[])])), heading, "its own state");
}

#[test]
fn conditions_that_contradict_each_other_are_never_met() {
    // The last is a second condition that can be met along with the first.
    for (default, [first, contrary, compatible]) in [
        (json!(0), [(">", json!(1)), ("<=", json!(1)), ("<", json!(1.5))]),
        (json!(0), [("==", json!(1)), ("!=", json!(1)), (">=", json!(1))]),
        (json!(false), [("==", json!(true)), ("==", json!(false)), ("!=", json!(false))]),
        (json!(""), [("==", json!("x")), ("==", json!("y")), ("!=", json!("y"))]),
    ] {
        let with = |(op, value)| {
            let conditions = [("it", first.0, first.1.clone()), ("it", op, value)];
            pair(draft().input("it", default.clone()), json!([when("a", "b", &conditions)]))
        };
        assert_clean(&with(compatible));
        finds_in_layer(with(contrary), "warning never-taken @.transitions[0]", "no value of \"it\"");
    }
}

#[test]
fn an_earlier_transition_can_shut_out_a_later_one() {
    let with = |bounds: [i32; 2]| {
        let transitions = bounds.map(|bound| when("a", "b", &[("speed", ">", json!(bound))]));
        pair(draft().input("speed", 0), json!(transitions))
    };
    assert_clean(&with([5, 1]));
    assert_clean(&with([1, 5]).set("stateMachines.0.layers.0.transitions.0.exitTime", 1));
    finds_in_layer(with([1, 5]), "warning never-taken @.transitions[1]", "tried first");
}

#[test]
fn a_state_that_nothing_leads_to_is_unreachable() {
    finds_in_layer(pair(draft(), json!([when("b", "a", &[])])), "warning unreachable-state @.states[1]", "\"b\"");
    assert_clean(&pair(draft().trigger("go"), json!([on("@any", "b", "go")])));
    finds_in_layer(pair(draft(), json!([when("a", "c", &[])])), "error unknown-reference @.transitions[0].to", "\"c\"");
}

#[test]
fn a_condition_has_the_type_of_its_input() {
    let heading = "warning wrong-input-type @.transitions[0].conditions[0].value";
    let with = |draft, op, value| pair(draft, json!([when("a", "b", &[("it", op, value)])]));
    for (default, op, value, part) in [
        (json!(false), "==", json!(1), "the number 1 never holds"),
        (json!(false), "!=", json!("true"), "always holds"),
        (json!(0), "==", json!("5"), "write a number"),
        (json!(0), ">", json!("fast"), "never holds"),
        (json!(""), "<", json!("b"), "is for numbers"),
    ] {
        finds_in_layer(with(draft().input("it", default), op, value), heading, part);
    }
    finds_in_layer(with(draft().trigger("it"), "==", json!(false)), heading, "when it is fired");
    assert_clean(&with(draft().trigger("it"), "==", json!(true)));
}

#[test]
fn actions_blends_and_bindings_have_the_type_of_their_input() {
    let heading = "warning wrong-input-type stateMachines[0].listeners[0].actions[0]";
    let act = |action| draft().input("count", 0).listener(None, "click", json!([action]));
    finds(act(json!({"type": "fireTrigger", "input": "count"})), &format!("{heading}.input"), "only a trigger");
    finds(act(json!({"type": "toggleInput", "input": "count"})), &format!("{heading}.input"), "only a bool");
    finds(act(json!({"type": "setInput", "input": "count", "value": "x"})), &format!("{heading}.value"), "a number");
    let valueless = act(json!({"type": "setInput", "input": "count"}));
    finds(valueless, "warning missing-field stateMachines[0].listeners[0].actions[0]", "`value`");

    let states = json!([{"name": "a", "type": "blend1d", "blendInput": "it", "blend": [{"animation": "go"}]}]);
    let blend = |draft: Draft| draft.animation("go", []).layer("main", states.clone(), json!([]));
    finds_in_layer(blend(draft().trigger("it")), "warning wrong-input-type @.states[0].blendInput", "a number");
    let untyped = state(sound(blend(draft().input("it", 0))), 0, json!({"type": null}));
    finds_in_layer(untyped, "warning missing-field @.states[0]", "\"blend1d\"");
    finds_in_layer(
        state(blend(draft()), 0, json!({"blendInput": null})),
        "warning missing-field @.states[0]",
        "`blendInput`",
    );

    let binding = json!({
        "input": "it", "target": "bone", "object": "root", "property": "x", "inMax": 1, "outMin": 0, "outMax": 9,
    });
    let bound = |default: Json| draft().input("it", default).in_machine("bindings", binding.clone());
    finds(bound(json!("")), "warning wrong-input-type stateMachines[0].bindings[0].input", "a number or a bool");
    let rangeless = sound(bound(json!(0))).set("stateMachines.0.bindings.0.inMax", Json::Null);
    finds(rangeless, "warning missing-field stateMachines[0].bindings[0]", "`inMax`");
}

#[test]
fn an_input_that_nothing_refers_to_is_unused() {
    let lonely = draft().input("top speed", 0);
    finds(
        lonely.clone().script("other", "ob.input('speed')"),
        "warning unused-input stateMachines[0].inputs[0]",
        "top speed",
    );
    assert_clean(&lonely.clone().script("reader", "ob.input('top speed')"));
    assert_clean(&lonely.clone().slot("label", json!({"type": "text", "text": "{top speed}"})));
    let slider = json!({"animation": "go", "input": "top speed", "mix": 1, "to": 1});
    assert_clean(&lonely.animation("go", []).push("skeleton.sliders", slider));
    assert_clean(
        &draft().in_machine("inputs", json!({"name": "quiet", "type": "bool", "default": false, "mutes": null})),
    );
}

#[test]
fn a_listener_needs_a_hit_area() {
    let heading = "warning no-hit-area stateMachines[0].listeners[0].slot";
    let button = |attachment| draft().slot("button", attachment).reporter("button", "click");
    for attachment in [json!({"type": "text", "text": "OK"}), json!({"type": "point"}), json!({"type": "particles"})] {
        finds(button(attachment), heading, "nothing with an area");
    }
    let hidden = sound(button(square())).set("skeleton.slots.0.attachment", Json::Null);
    finds(hidden.clone(), heading, "shows nothing");
    assert_clean(&hidden.clone().animation("show", [timeline("slot", "button", "attachment", json!([[0, "button"]]))]));
    assert_clean(&hidden.attachment("button", "area", json!({"type": "boundingBox", "vertices": [0, 0, 9, 0, 0, 9]})));
}

#[test]
fn a_listener_has_actions_that_do_something() {
    let draft = draft().slot("sparks", json!({"type": "particles"})).script("count", "function bump() {}");
    let with = |actions| draft.clone().listener(None, "click", actions);
    finds(with(Json::Null), "warning missing-field stateMachines[0].listeners[0]", "`actions`");
    let emitting = with(json!([{"type": "emitParticles", "slot": "sparks"}]));
    finds(emitting, "warning missing-field stateMachines[0].listeners[0].actions[0]", "`count`");
    let run = |name| with(json!([{"type": "runScript", "script": "count", "fn": name}]));
    assert_clean(&run("bump"));
    finds(run("bupm"), "error unknown-reference stateMachines[0].listeners[0].actions[0].fn", "\"bump\"?");
}
