//! Listeners and hit areas.

use ossein::{BoneProperty, Player};
use ossein_tests::*;
use serde_json::json;

/// A square around the origin that reports these pointer events.
fn button(events: &[&str]) -> Player {
    events.iter().fold(Draft::default().slot("button", square()), |draft, event| draft.reporter("button", event)).play()
}

fn next_frame(player: &mut Player) -> Vec<String> {
    player.advance(0.25);
    heard(player, &["event", "input"])
}

#[test]
fn exit_fires_once_whether_the_pointer_jumps_away_or_leaves() {
    let departures: [fn(&mut Player); 3] =
        [|player| player.pointer_move(5e3, 5e3), Player::pointer_leave, |player| player.pointer_move(f64::NAN, 0.0)];
    for depart in departures {
        let mut player = button(&["enter", "exit"]);
        player.pointer_move(0.0, 0.0);
        player.pointer_move(1.0, 1.0);
        assert_eq!(next_frame(&mut player), ["event enter"]);
        depart(&mut player);
        assert_eq!(next_frame(&mut player), ["event exit"]);
        depart(&mut player);
        player.pointer_leave();
        assert_eq!(next_frame(&mut player), [""; 0]);
    }
}

#[test]
fn down_and_up_in_one_frame_act_in_order_and_make_a_click() {
    let mut player = button(&["up", "click", "down", "move"]);
    player.pointer_down(0.0, 0.0);
    player.pointer_up(0.0, 0.0);
    assert_eq!(next_frame(&mut player), ["event down", "event up", "event click"]);
}

#[test]
fn a_click_needs_both_ends_inside_but_may_stray_between() {
    for (down_x, up_x, clicks) in [(0.0, 0.0, 1), (50.0, 0.0, 0), (0.0, 50.0, 0)] {
        let mut player = button(&["click"]);
        player.pointer_down(down_x, 0.0);
        player.pointer_move(50.0, 0.0);
        player.advance(10.0);
        player.pointer_up(up_x, 0.0);
        player.pointer_up(0.0, 0.0);
        assert_eq!(next_frame(&mut player).len(), clicks);
    }
}

#[test]
fn the_pointer_is_tested_against_the_pose_on_screen() {
    let mut player = button(&["move"]);
    player.set_bone("root", BoneProperty::X, 100.0).unwrap();
    for expected in [vec!["event move"], vec![]] {
        player.pointer_move(0.0, 0.0);
        assert_eq!(next_frame(&mut player), expected);
    }
}

#[test]
fn a_listener_without_a_slot_acts_on_inputs_from_anywhere() {
    let actions = json!([
        {"type": "setInput", "input": "score", "value": 5},
        {"type": "toggleInput", "input": "lit"},
        {"type": "fireTrigger", "input": "go"}
    ]);
    let mut player =
        Draft::default().input("score", 0).input("lit", false).trigger("go").listener(None, "down", actions).play();
    player.pointer_down(1e6, 1e6);
    assert_eq!(next_frame(&mut player), ["input score = 5", "input lit = true", "input go = true"]);
    player.pointer_down(0.0, 0.0);
    assert_eq!(next_frame(&mut player), ["input lit = false", "input go = true"]);
}

#[test]
fn a_bounding_box_is_the_hit_area_even_while_it_is_not_shown() {
    let area = json!({"type": "boundingBox", "vertices": [20, 0, 40, 0, 20, 20]});
    let player = Draft::default().slot("button", square()).attachment("button", "area", area).play();
    let hits = [[0.0, 0.0], [25.0, 5.0], [35.0, 15.0]].map(|point| player.slot("button").unwrap().is_hit(point));
    assert_eq!(hits, [false, true, false]);
}

#[test]
fn a_mesh_is_hit_within_its_hull_and_a_path_not_at_all() {
    let vertices = json!([0, 0, 10, 0, 0, 10, -10, 10, -10, 0, -5, 0]);
    let mesh = json!({"type": "mesh", "image": "art", "vertices": vertices, "uvs": vertices, "hull": 3});
    let path = json!({"type": "path", "vertices": vertices});
    let player = Draft::default().image("art").slot("mesh", mesh).slot("path", path).play();
    assert_near(player.slot("mesh").unwrap().hit_area().concat(), [0, 0, 10, 0, 0, 10]);
    assert!(!player.slot("path").unwrap().is_hit([1.0, 1.0]));
}
