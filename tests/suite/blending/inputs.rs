//! Smoothed inputs, and triggers that every layer sees.

use ossein_tests::{assert_near, states, steps};

use super::*;

/// A blend that takes the leg from 0 to 100 as `level` goes from 0 to 1, with a time constant of half a second.
fn smoothed() -> Draft {
    let blend = json!([{"animation": "low", "value": 0}, {"animation": "high", "value": 1}]);
    let state = json!([{"name": "mix", "type": "blend1d", "blendInput": "level", "blend": blend}]);
    Draft::default().input("level", 0).set("stateMachines.0.inputs.0.smoothing", 0.5).layer("main", state, json!([]))
}

fn rig() -> Rig {
    Rig::of_legs(&[("low", 0.0), ("high", 100.0)])
}

const LEFT_AFTER_ONE: f64 = 1.0 / std::f64::consts::E;

#[test]
fn a_smoothed_input_covers_the_same_ground_at_any_frame_rate() {
    for frames in [1, 3, 15, 120] {
        rig().play(smoothed(), |player| {
            set(player, "level", 1.0, 0.0);
            assert_leg(player, 0.0);
            steps(player, frames, 0.5 / frames as f64);
            assert_leg(player, 100.0 * (1.0 - LEFT_AFTER_ONE));

            // It turns back from where it is, and setting the same value again changes nothing.
            (0..frames).for_each(|_| set(player, "level", 0.0, 0.5 / frames as f64));
            assert_leg(player, 100.0 * (1.0 - LEFT_AFTER_ONE) * LEFT_AFTER_ONE);
            player.advance(7.0);
            assert_eq!(x_of(player, "leg"), 0.0);
        });
    }
}

#[test]
fn what_is_drawn_follows_gradually_and_what_decides_sees_the_value_at_once() {
    let binding = json!({
        "input": "level", "target": "bone", "object": "root", "property": "y", "inMax": 1, "outMin": 0, "outMax": 10
    });
    let when_full = json!([{"from": "a", "to": "b", "conditions": [{"input": "level", "value": 1}]}]);
    let mut player = smoothed()
        .animation("low", [])
        .animation("high", [ossein_tests::ramp("x", 100.0)])
        .set("stateMachines.0.layers.0.weight", 0)
        .push("skeleton.sliders", json!({"name": "slider", "animation": "high", "mix": 1, "input": "level", "to": 1}))
        .slot("label", json!({"type": "text", "text": "{level:0%}"}))
        .in_machine("bindings", binding)
        .layer("logic", json!([{"name": "a"}, {"name": "b"}]), when_full)
        .play();
    set(&mut player, "level", 1.0, 0.5);
    let (root, share) = (player.bone("root").unwrap().local(), 1.0 - LEFT_AFTER_ONE);
    assert_near([root.x, root.y], [100.0 * share, 10.0 * share]);
    assert_eq!(player.slot("label").unwrap().text().unwrap(), "63%");
    assert_eq!((player.input("level").unwrap().as_number(), player.state("logic").unwrap()), (Some(1.0), Some("b")));
    player.advance(7.0);
    assert_eq!(player.slot("label").unwrap().text().unwrap(), "100%");
}

#[test]
fn the_first_pose_does_not_ease_in() {
    for document in rig().documents(&smoothed()) {
        assert_leg(&Player::builder(&document).input("level", 0.75).build().unwrap(), 75.0);
    }
}

#[test]
fn the_largest_numbers_ease_without_overflow() {
    rig().play(smoothed(), |player| {
        set(player, "level", f64::MIN, 10.0);
        set(player, "level", f64::MAX, 0.25);
        assert_leg(player, 0.0);
        player.advance(0.25);
        assert_leg(player, 100.0);
    });
}

/// Each goes from `a` to `b`, and from there to `c`, on the trigger `go`.
fn three_layers(triggers: &str) -> Draft {
    let on_go = |from, to| json!({"from": from, "to": to, "conditions": [{"input": "go"}]});
    let states = Json::from_iter(["a", "b", "c"].map(|name| json!({"name": name})));
    let layer = |draft: Draft, name| draft.layer(name, states.clone(), json!([on_go("a", "b"), on_go("b", "c")]));
    ["legs", "arms", "face"]
        .into_iter()
        .fold(Draft::default().trigger("go"), layer)
        .set("stateMachines.0.triggers", triggers)
}

#[test]
fn a_trigger_for_all_layers_moves_each_once_in_the_same_frame() {
    for (triggers, expected) in [("firstLayer", ["b", "a", "a"]), ("allLayers", ["b", "b", "b"])] {
        rig().play(three_layers(triggers), |player| {
            go(player, "go", 0.25);
            assert_eq!(states(player), expected);
            player.advance(0.25);
            assert_eq!(states(player), expected);
        });
    }
}

#[test]
fn a_failure_report_blames_no_other_layer_for_a_trigger_that_all_see() {
    let mut player = Player::builder(&three_layers("allLayers").load()).probed().build().unwrap();
    go(&mut player, "go", 0.25);
    assert!(player.explain(1)[0].ends_with("used up when arms went to b"), "{:?}", player.explain(1));
}
