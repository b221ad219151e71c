//! The movement that blends, layers and one-shots hand to the game.

use ossein::{PlayOptions, RootAxes};
use ossein_tests::assert_near;

use super::*;

/// A walk goes 10 in its 1 s, and a run 30 in its 0.5 s. `wave` leaves the leg alone.
fn gaits() -> Rig {
    let going = |distance| [Keyed::Bone("leg", "x", [0.0, distance])];
    Rig::default().with("walk", 1.0, going(10.0)).with("run", 0.5, going(30.0)).with("wave", 1.0, [x("hand", 1.0)])
}

#[track_caller]
fn assert_goes(player: &mut Player, seconds: f64, distance: f64) {
    player.set_root_motion("leg", RootAxes::X).unwrap();
    player.advance(seconds);
    assert_near([player.take_root_motion()[0], x_of(player, "leg")], [distance, 0.0]);
}

#[test]
fn a_synced_blend_goes_its_mean_stride_in_its_mean_cycle() {
    // What only the lower entry keys stays whole, here as in the pose.
    for (upper, cycle, stride) in [("run", 0.75, 20.0), ("wave", 1.0, 10.0)] {
        let blend = json!([{"animation": "walk", "value": -1}, {"animation": upper, "value": 1}]);
        let state = json!([{"name": "mix", "type": "blend1d", "sync": true, "loop": true, "blend": blend}]);
        gaits().play(Draft::default().layer("main", state, json!([])), |player| {
            assert_goes(player, 0.4 * cycle, 0.4 * stride);
            assert_goes(player, 2.0 * cycle, 2.0 * stride);
        });
    }
}

#[test]
fn a_layer_moves_the_character_as_much_as_it_shows() {
    for (fields, speed) in [
        (json!({"weight": 0.25}), 0.75 * 10.0 + 0.25 * 60.0),
        (json!({"weight": 0.25, "additive": true}), 10.0 + 0.25 * 60.0),
        (json!({"mask": ["leg"]}), 60.0),
        (json!({"mask": ["arm"]}), 10.0),
    ] {
        let machine =
            Draft::default().layer("lower", looping(&["walk"]), json!([])).layer("upper", looping(&["run"]), json!([]));
        gaits()
            .play(machine.merge("stateMachines.0.layers.1", fields), |player| assert_goes(player, 1.25, 1.25 * speed));
    }
}

#[test]
fn a_one_shot_moves_it_and_a_frozen_pose_does_not() {
    let transitions = json!([to("run", 1.0, json!({})), to("wave", 1.0, json!({"interrupt": "smooth"}))]);
    gaits().play(triggers(&["run", "wave"]).layer("main", looping(&["walk", "run", "wave"]), transitions), |player| {
        player.play_over("run", PlayOptions::new().fade(0.0)).unwrap();
        assert_goes(player, 0.5, 30.0);
        assert_goes(player, 0.5, 5.0);
        player.fire("run").unwrap();
        assert_goes(player, 0.5, 0.5 * 35.0);
        player.fire("wave").unwrap();
        assert_goes(player, 0.5, 0.0);
    });
}
