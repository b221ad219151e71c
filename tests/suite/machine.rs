//! Inputs, transitions, blends, layers and bindings.

use ossein::{Color, Player, Value};
use ossein_tests::*;
use serde_json::{Value as Json, json};

/// A layer with the states `a`, `b` and `c`, which each hold an x for one second, and a trigger `go`.
fn abc(transitions: Json) -> Draft {
    let states = ["a", "b", "c"].map(|name| json!({"name": name, "animation": name}));
    Draft::default()
        .animation("a", [hold("x", 100.0), hold("y", 40.0)])
        .animation("b", [hold("x", 200.0)])
        .animation("c", [hold("x", 300.0)])
        .trigger("go")
        .layer("main", json!(states), transitions)
}

fn on_go(from: &str, to: &str) -> Json {
    json!({"from": from, "to": to, "conditions": [{"input": "go"}]})
}

/// The state of the first layer after each of some quarter-second frames, joined.
fn visited(player: &mut Player, frames: usize) -> String {
    let frame = |_| {
        player.advance(0.25);
        states(player)[0].to_owned()
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_trigger_fired_before_any_step_is_taken_once() {
    let mut player = Player::new(&abc(json!([on_go("a", "b"), on_go("b", "c")])).load()).unwrap();
    player.fire("go").unwrap();
    assert_eq!(visited(&mut player, 3), "bbb");
    assert_eq!(heard(&mut player, &["state"]), ["state - > a", "state a > b"]);
}

#[test]
fn unused_trigger_expires() {
    let mut player = abc(json!([{"from": "a", "to": "b"}, on_go("b", "c")])).play();
    player.fire("go").unwrap();
    assert_eq!(visited(&mut player, 8), "aaaabbbb");
    player.fire("go").unwrap();
    assert_eq!(visited(&mut player, 1), "c");
}

#[test]
fn a_trigger_is_used_up_by_the_first_layer_that_takes_it() {
    let second = json!([{"name": "a"}, {"name": "b"}]);
    let mut player = abc(json!([on_go("a", "b")])).layer("second", second, json!([on_go("a", "b")])).play();
    player.fire("go").unwrap();
    player.refresh();
    assert_eq!(states(&player), ["b", "a"]);
}

#[test]
fn an_exit_time_is_a_minimum_stay() {
    let draft = abc(json!([{"from": "a", "to": "b", "exitTime": 0.5, "conditions": [{"input": "on", "value": true}]}]));
    let draft = draft.input("on", true).set("stateMachines.0.layers.0.states.0.loop", true);
    assert_eq!(visited(&mut draft.play(), 3), "aab");
    let mut late = Player::builder(&draft.load()).input("on", false).build().unwrap();
    assert_eq!(visited(&mut late, 5), "aaaaa");
    late.set("on", true).unwrap();
    assert_eq!(visited(&mut late, 1), "b");
}

#[test]
fn a_states_speed_scales_its_time() {
    let draft = abc(json!([{"from": "a", "to": "b"}]));
    for (speed, expected) in [(2, "aabbbb"), (0, "aaaaaa"), (-1, "aaaaaa")] {
        let mut player = draft.clone().set("stateMachines.0.layers.0.states.0.speed", speed).play();
        assert_eq!(visited(&mut player, 6), expected);
    }
}

#[test]
fn a_states_own_transitions_come_before_those_from_any_state() {
    let mut player = abc(json!([on_go("@any", "c"), on_go("a", "b")])).play();
    for expected in [vec!["state a > b"], vec!["state b > c"], vec![]] {
        player.fire("go").unwrap();
        player.refresh();
        assert_eq!(heard(&mut player, &["state"]), expected);
    }
}

#[test]
fn a_transition_to_its_own_state_restarts_it() {
    let mut player = abc(json!([on_go("a", "a")])).set("animations.0.timelines.0", ramp("x", 100.0)).play();
    player.advance(0.5);
    player.fire("go").unwrap();
    player.advance(0.25);
    assert_eq!(local_x(&player), 25.0);
}

#[test]
fn a_cycle_of_empty_states_takes_four_transitions_a_frame() {
    let transitions = json!([{"from": "a", "to": "b"}, {"from": "b", "to": "a"}]);
    let mut player = Draft::default().layer("main", json!([{"name": "a"}, {"name": "b"}]), transitions).play();
    player.advance(0.25);
    assert_eq!(heard(&mut player, &["state"]).len(), 4);
}

#[test]
fn each_condition_compares_as_the_format_says() {
    for (held, op, value, passes) in [
        (json!(1), "==", json!(1.0 + 1e-10), true),
        (json!(1), "!=", json!(1.0 + 1e-10), true),
        (json!(1), "==", json!(1.001), false),
        (json!(1), "!=", json!(1), false),
        (json!(1), "<", json!(1), false),
        (json!(1), "<", json!(2), true),
        (json!(1), "<=", json!(1), true),
        (json!(1), ">", json!(1), false),
        (json!(1), ">", json!("0.5"), true),
        (json!(true), "==", json!(1), false),
        (json!(true), ">=", json!(1), true),
        (json!("7"), "==", json!(7), true),
        (json!("up"), "!=", json!("up"), false),
        (json!("up"), ">=", json!(0), false),
    ] {
        let transition = json!({"from": "a", "to": "b", "conditions": [{"input": "held", "op": op, "value": value}]});
        let player = abc(json!([transition])).input("held", held.clone()).play();
        assert_eq!(states(&player) == ["b"], passes, "{held} {op} {value}");
    }
}

#[test]
fn all_conditions_must_hold() {
    let conditions = json!([{"input": "go"}, {"input": "on", "value": true}]);
    let mut player = abc(json!([{"from": "a", "to": "b", "conditions": conditions}])).input("on", false).play();
    for (on, expected) in [(false, "a"), (true, "b")] {
        player.set("on", on).unwrap();
        player.fire("go").unwrap();
        assert_eq!(visited(&mut player, 1), expected);
    }
}

#[test]
fn a_transition_fades_shared_values_and_mixes_out_the_rest() {
    let mut player = abc(json!([on_go("a", "b")])).set("stateMachines.0.layers.0.transitions.0.duration", 1).play();
    player.fire("go").unwrap();
    for expected in [[125, 30], [150, 20], [175, 10], [200, 0]] {
        player.advance(0.25);
        assert_near(position(&player, "root"), expected);
    }
}

#[test]
fn on_complete_hands_over_in_a_tenth_of_a_second() {
    let mut player = abc(json!([])).set("stateMachines.0.layers.0.states.0.onComplete", "c").play();
    player.advance(1.0);
    assert_eq!(heard(&mut player, &[""]), ["complete a"]);
    player.advance(0.05);
    assert_near([local_x(&player)], [200]);
    assert_eq!(states(&player), ["c"]);
}

#[test]
fn an_exit_state_fades_the_layer_out_for_good() {
    let mut player = abc(json!([on_go("a", "b"), on_go("@any", "c")]))
        .set("stateMachines.0.layers.0.transitions.0.duration", 1)
        .set("stateMachines.0.layers.0.states.1.type", "exit")
        .play();
    for (seconds, x) in [(0.25, 75.0), (1.0, 0.0)] {
        player.fire("go").unwrap();
        player.advance(seconds);
        assert_eq!((states(&player), local_x(&player)), (vec!["exit"], x));
    }
}

#[test]
fn a_later_layer_wins_on_the_values_that_it_keys() {
    let player = abc(json!([])).layer("over", json!([{"name": "c", "animation": "c"}]), json!([])).play();
    assert_eq!(position(&player, "root"), [300.0, 40.0]);
}

#[test]
fn entering_a_state_assigns_its_inputs_before_it_is_reported() {
    let draft = abc(json!([on_go("a", "b")])).input("lives", 3);
    let mut player =
        draft.set("stateMachines.0.layers.0.states.1.inputs", json!([{"input": "lives", "value": 2}])).play();
    player.fire("go").unwrap();
    player.refresh();
    assert_eq!(heard(&mut player, &[""]), ["input go = true", "input lives = 2", "state a > b"]);
}

#[test]
fn a_value_is_converted_to_its_inputs_type_and_reported_only_if_it_changes() {
    let mut player = Draft::default().input("number", 0).input("flag", false).input("text", "").play();
    for (input, given, stored) in [
        ("number", Value::from(" 0x10 "), Value::from(16)),
        ("number", true.into(), 1.into()),
        ("flag", 2.into(), true.into()),
        ("flag", "yes".into(), false.into()),
        ("text", 1.5.into(), "1.5".into()),
    ] {
        player.set(input, given.clone()).unwrap();
        player.set(input, given).unwrap();
        assert_eq!(player.input(input), Ok(&stored));
        assert_eq!(heard(&mut player, &[""]), [format!("input {input} = {stored}")]);
    }
}

/// A blend along `hour` of `a` at 0, `b` at 12 and `c` at 24, listed out of order.
fn day() -> Draft {
    let entries = [("c", 24), ("a", 0), ("b", 12)].map(|(name, hour)| json!({"animation": name, "value": hour}));
    let blend = json!({"name": "a", "type": "blend1d", "blendInput": "hour", "blend": entries, "loop": true});
    abc(json!([])).input("hour", 0).set("stateMachines.0.layers.0.states.0", blend)
}

#[test]
fn a_blend_lays_the_upper_neighbour_over_the_lower() {
    let mut player = day().play();
    for (hour, expected) in [(-5, [100, 40]), (3, [125, 40]), (12, [200, 40]), (18, [250, 0]), (30, [300, 0])] {
        player.set("hour", hour).unwrap();
        player.refresh();
        assert_near(position(&player, "root"), expected);
    }
}

#[test]
fn only_the_stronger_half_of_a_blend_fires_keys() {
    let mut player = day().event_key(0, 0.5, "night").event_key(1, 0.5, "noon").play();
    for (hour, event) in [(5, "event night"), (6, "event noon")] {
        player.set("hour", hour).unwrap();
        player.advance(1.0);
        assert_eq!(heard(&mut player, &["event"]), [event]);
    }
}

#[test]
fn an_initial_input_shows_in_the_very_first_draw_list() {
    let document = day().slot("clock", json!({"type": "text", "text": "{hour}:00"})).load();
    let buffer = drawn(&Player::builder(&document).input("hour", 18).build().unwrap());
    let clock = buffer.items().next().unwrap();
    assert_eq!((clock.text, clock.vertices[0].position), (Some("18:00"), [250.0, 0.0]));
}

fn bound(target: &str, object: &str, property: &str, [low, high]: [Json; 2]) -> Json {
    json!({
        "input": "level", "target": target, "object": object, "property": property,
        "inMin": 10, "inMax": 20, "outMin": low, "outMax": high
    })
}

#[test]
fn a_binding_replaces_an_animation_within_its_range() {
    let binding = bound("bone", "root", "x", [json!(-8), json!(8)]);
    let mut player = abc(json!([])).input("level", 0).in_machine("bindings", binding).play();
    for (level, x) in [(0.0, -8.0), (12.5, -4.0), (99.0, 8.0)] {
        player.set("level", level).unwrap();
        player.refresh();
        assert_eq!(local_x(&player), x);
    }
}

#[test]
fn bindings_reach_colours_opacity_and_constraints() {
    let player = Draft::default()
        .bone("goal", json!({"x": 80}))
        .bone("follower", json!({}))
        .slot("lamp", square())
        .push("skeleton.transform", json!({"name": "pin", "bones": ["follower"], "target": "goal"}))
        .input("level", 12.5)
        .in_machine("bindings", bound("slot", "lamp", "color", [json!("#f00"), json!("#00f")]))
        .in_machine("bindings", bound("slot", "lamp", "alpha", [json!(0), json!(2)]))
        .in_machine("bindings", bound("transform", "pin", "mixTranslate", [json!(0), json!(1)]))
        .play();
    assert_eq!(player.slot("lamp").unwrap().color(), Color::new(0.75, 0.0, 0.25, 0.5));
    assert_near(position(&player, "follower"), [20, 0]);
}

#[test]
fn an_animation_replaces_the_machine_and_naming_the_machine_restarts_it() {
    let mut player = abc(json!([on_go("a", "b")])).play();
    player.fire("go").unwrap();
    player.refresh();
    player.play("c").unwrap();
    player.refresh();
    assert_eq!((local_x(&player), player.fire("go")), (300.0, Err(ossein::Error::NoMachine)));
    player.use_machine("machine").unwrap();
    player.refresh();
    assert_eq!((local_x(&player), states(&player), player.tracks().count()), (100.0, vec!["a"], 0));
}

#[test]
fn a_blend_with_no_entries_plays_nothing_for_the_length_of_its_animation() {
    let all = json!([{"name": "wait", "type": "blend1d", "animation": "slide"}, {"name": "next"}]);
    let draft = Draft::default().animation("slide", [hold("x", 5.0)]).event_key(0, 0.5, "half");
    let mut player = draft.layer("main", all, json!([{"from": "wait", "to": "next"}])).play();
    steps(&mut player, 4, 0.25);
    assert_eq!((states(&player), local_x(&player)), (vec!["wait"], 0.0));
    player.refresh();
    assert_eq!(heard(&mut player, &[""]), ["state wait > next"]);
}
