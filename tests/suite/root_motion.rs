//! A bone's movement, handed to the game.

use ossein::{Document, PlayOptions, Player, RootAxes};
use ossein_tests::*;
use serde_json::json;

/// `walk` goes 8 along x in its second and `run` 24, and both rise by 4. `wave` keys neither.
fn gaits() -> Draft {
    Draft::default()
        .animation("walk", [ramp("x", 8.0), ramp("y", 4.0)])
        .animation("run", [ramp("x", 24.0), ramp("y", 4.0)])
        .animation("wave", [ramp("rotation", 90.0)])
}

/// The same three, on both kinds of rig.
fn walkers() -> [Player; 3] {
    let moving = |x| json!({"bones": {"root": {"translate": [{}, {"time": 1, "x": x, "y": 4}]}}});
    let wave = json!({"bones": {"root": {"rotate": [{}, {"time": 1, "value": 90}]}}});
    let export = |version| {
        let export = json!({"skeleton": {"spine": version}, "bones": [{"name": "root"}],
            "animations": {"walk": moving(8), "run": moving(24), "wave": wave}});
        Document::loader().file("rig.atlas", b"".as_slice()).atlas("rig.atlas").load(export.to_string().as_bytes())
    };
    [gaits().load(), export("4.2.0").unwrap(), export("4.3.0").unwrap()].map(|document| {
        let mut player = Player::builder(&document).animation("walk").build().unwrap();
        player.set_root_motion("root", RootAxes::X).unwrap();
        player
    })
}

fn stride(player: &mut Player, seconds: f64) -> f64 {
    player.advance(seconds);
    player.take_root_motion()[0]
}

#[test]
fn the_chosen_axis_leaves_the_picture_and_adds_up_across_loops() {
    for mut player in walkers() {
        assert_near([0.75, 0.5, 3.25].map(|seconds| stride(&mut player, seconds)), [6, 4, 26]);
        assert_near(position(&player, "root"), [0, 2]);
        assert_eq!(player.take_root_motion(), [0.0; 2]);

        player.set_root_motion("root", RootAxes::Both).unwrap();
        player.set_scale(-2.0, 1.0).unwrap();
        steps(&mut player, 2, 0.125);
        assert_near(player.take_root_motion(), [-4, 1]);
        player.release_root_motion();
        player.refresh();
        assert_near(position(&player, "root"), [-12, 3]);
    }
}

#[test]
fn an_animation_that_ends_stops_and_one_in_reverse_walks_back() {
    for mut player in walkers() {
        player.play_with("run", PlayOptions::new().fade(0.0).looping(false).speed(2.0)).unwrap();
        assert_near([0.25, 0.5, 0.5].map(|seconds| stride(&mut player, seconds)), [12, 12, 0]);
        player.play_with("walk", PlayOptions::new().fade(0.0).reverse(true)).unwrap();
        assert_near([0.75, 0.5].map(|seconds| stride(&mut player, seconds)), [-6, -4]);
    }
}

#[test]
fn a_fade_mixes_the_speeds_and_a_track_that_does_not_key_the_bone_leaves_them() {
    for (next, strides) in [("run", [3, 4, 5, 6]), ("wave", [3, 2, 1, 0])] {
        for mut player in walkers() {
            player.play_with("wave", PlayOptions::new().track(1)).unwrap();
            stride(&mut player, 0.5);
            player.play_with(next, PlayOptions::new().fade(1.0)).unwrap();
            let scale = if next == "wave" { 2.0 } else { 1.0 };
            assert_near([0.25; 4].map(|seconds| stride(&mut player, seconds) * scale), strides);
        }
    }
}

#[test]
fn a_blend_state_moves_at_the_blended_speed() {
    let entries = json!([{"animation": "walk", "value": 0}, {"animation": "run", "value": 1}]);
    let state = json!([{"name": "move", "type": "blend1d", "loop": true, "blendInput": "pace", "blend": entries}]);
    let mut player = gaits().input("pace", 0.25).layer("main", state, json!([])).play();
    player.set_root_motion("root", RootAxes::X).unwrap();
    assert_near([stride(&mut player, 1.5)], [12.0 * 1.5]);
    player.set("pace", 1.0).unwrap();
    assert_near([stride(&mut player, 0.25)], [6]);
}

#[test]
fn a_bone_with_a_parent_turns_round_in_the_frame_in_which_the_skeleton_does() {
    let walk = timeline("bone", "hips", "x", json!([[0, 0], [1, 8]]));
    let mut player = Draft::default().bone("hips", json!({})).animation("walk", [walk]).play();
    player.set_root_motion("hips", RootAxes::X).unwrap();
    for facing in [1.0, -1.0, 2.0] {
        player.set_scale(facing, 1.0).unwrap();
        assert_near([stride(&mut player, 0.25)], [2.0 * facing]);
    }
}

#[test]
fn what_overrides_the_animations_is_drawn_and_gives_no_movement() {
    let binding = json!({"input": "lean", "target": "bone", "object": "root", "property": "y",
        "inMin": 0, "inMax": 1, "outMin": 0, "outMax": 3});
    let state = json!([{"name": "walk", "animation": "walk"}]);
    let draft = gaits().input("lean", 1).in_machine("bindings", binding).layer("main", state, json!([]));
    let mut player = draft.script("shove", "function onStart() { ob.setBone('root', {x: 5}); }").play();
    player.set_root_motion("root", RootAxes::Both).unwrap();
    player.advance(0.5);
    assert_near(player.take_root_motion(), [4, 2]);
    assert_near(position(&player, "root"), [5, 3]);
}
