//! Listeners and hit areas.

use ossein::PointerEvent::{Down, Leave, Move, Up};
use ossein::{BoneProperty, Hover, Player};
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
    let departures: [fn(&mut Player); 3] = [
        |player| _ = player.pointer_move(5e3, 5e3),
        Player::pointer_leave,
        |player| _ = player.pointer_move(f64::NAN, 0.0),
    ];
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

#[test]
fn a_press_on_empty_canvas_is_reported_as_a_miss_at_once() {
    // Its `up` listener without a slot only watches.
    let mut player = Player::new(&load(example("button"))).unwrap();
    for (x, is_hit) in [(190.0, false), (0.0, true), (f64::NAN, false)] {
        assert_eq!([player.pointer_move(x, 0.0), player.pointer_down(x, 0.0), player.pointer_up(x, 0.0)], [is_hit; 3]);
    }
    player.stop();
    assert!(!player.pointer_down(0.0, 0.0) && player.hover_at(0.0, 0.0) == Hover::Nothing);
    assert!(Draft::default().listener(None, "click", json!([])).play().pointer_down(1e6, 0.0));
}

/// Squares at x = 0, 10 and 20, back to front, and the backdrop, which each report a press under their own name.
fn stack() -> Draft {
    let press = |draft: Draft, name: &str, slot: Option<&str>| {
        draft.push("events", json!({"name": name})).listener(
            slot,
            "down",
            json!([{"type": "reportEvent", "event": name}]),
        )
    };
    let add = |draft: Draft, (name, x)| {
        press(draft.slot(name, json!({"type": "shape", "x": x, "width": 40, "height": 20})), name, Some(name))
    };
    press([("back", 0), ("middle", 10), ("front", 20)].into_iter().fold(Draft::default(), add), "backdrop", None)
}

#[test]
fn an_opaque_slot_hides_the_listeners_that_are_drawn_beneath_it() {
    let watcher = json!([{"type": "setInput", "input": "seen", "value": true}]);
    let draft =
        stack().set("stateMachines.0.listeners.1.opaque", true).input("seen", false).listener(None, "up", watcher);
    let mut player = draft.play();
    player.pointer_down(5.0, 0.0);
    player.pointer_up(5.0, 0.0);
    assert_eq!(next_frame(&mut player), ["input seen = true", "event middle", "event front"]);
    player.pointer_down(-15.0, 0.0);
    assert_eq!(next_frame(&mut player), ["event back", "event backdrop"]);

    let reorder = timeline("drawOrder", "skeleton", "order", json!([[0, ["front", "middle", "back"]]]));
    let states = json!([{"name": "turned", "animation": "turn"}]);
    let mut player = draft.animation("turn", [reorder]).layer("order", states, json!([])).play();
    player.pointer_down(5.0, 0.0);
    assert_eq!(next_frame(&mut player), ["event back", "event middle"]);
}

#[test]
fn the_listening_slot_is_the_foremost_and_a_backdrop_is_none() {
    let player = stack().play();
    let slots = [-15.0, -5.0, 5.0, 45.0].map(|x| player.listening_slot_at(x, 0.0).map(|slot| slot.name()));
    assert_eq!(slots, [Some("back"), Some("middle"), Some("front"), None]);
    assert_ne!(player.hover_at(45.0, 0.0), Hover::Nothing);
}

#[test]
fn the_hover_is_that_of_the_foremost_area_that_takes_a_press() {
    let event = |draft: Draft, index, event| draft.set(&format!("stateMachines.0.listeners.{index}.event"), event);
    let draft = event(event(event(stack(), 0, "dragEnd"), 2, "enter"), 3, "move");
    let hovers = |draft: &Draft| [-15.0, 5.0, 35.0, 45.0, f64::NAN].map(|x| draft.play().hover_at(x, 0.0));
    assert_eq!(hovers(&draft), [Hover::Draggable, Hover::Clickable, Hover::Inert, Hover::Nothing, Hover::Nothing]);
    assert_eq!(hovers(&draft.set("stateMachines.0.listeners.2.opaque", true))[1], Hover::Inert);
}

#[test]
fn a_skin_that_is_put_on_after_the_call_counts_in_the_frame() {
    let wide =
        json!({"name": "wide", "attachments": {"button": {"button": {"type": "shape", "width": 90, "height": 20}}}});
    let mut player =
        Draft::default().slot("button", square()).reporter("button", "down").push("skeleton.skins", wide).play();
    assert!(!player.pointer_down(30.0, 0.0));
    player.set_skins(["wide"]).unwrap();
    assert_eq!(next_frame(&mut player), ["event down"]);
}

#[test]
fn a_slot_is_entered_by_the_first_pointer_left_by_the_last_and_clicked_by_each() {
    let mut player = button(&["enter", "exit", "click"]);
    player.pointer(1, Down([0.0, 0.0]));
    player.pointer(2, Down([50.0, 0.0]));
    player.pointer(3, Down([0.0, 0.0]));
    player.pointer(2, Up([0.0, 0.0]));
    assert_eq!(next_frame(&mut player), ["event enter"]);
    for id in [1, 3] {
        player.pointer(id, Up([0.0, 0.0]));
        player.pointer(id, Leave);
        assert_eq!(next_frame(&mut player), ["event click"]);
    }
    player.pointer(2, Leave);
    assert_eq!(next_frame(&mut player), ["event exit"]);
}

#[test]
fn a_cancel_is_a_release_far_away_that_makes_no_click() {
    let draft = Draft::default().slot("button", square());
    let draft = ["click", "up", "exit"].iter().fold(draft, |draft, event| draft.reporter("button", event));
    let anywhere = |event| json!({"event": event, "actions": [{"type": "reportEvent", "event": event}]});
    let mut player = draft.in_machine("listeners", anywhere("click")).in_machine("listeners", anywhere("up")).play();
    player.pointer_down(0.0, 0.0);
    player.pointer_cancel();
    player.pointer_cancel();
    assert_eq!(next_frame(&mut player), ["event exit", "event up"]);
    player.pointer_up(0.0, 0.0);
    assert_eq!(next_frame(&mut player), ["event up", "event up"]);
}

#[test]
fn sixteen_pointers_can_be_pressed_and_those_that_are_not_make_room() {
    let mut player = button(&["click"]);
    (100..10_000).for_each(|id| assert!(player.pointer(id, Move([0.0, 0.0]))));
    player.advance(0.25);
    assert_eq!((0..20).filter(|&id| player.pointer(id, Down([0.0, 0.0]))).count(), 16);
    (0..20).for_each(|id| _ = player.pointer(id, Up([0.0, 0.0])));
    assert_eq!(next_frame(&mut player).len(), 16);
}

#[cfg(feature = "scripts")]
#[test]
fn scripts_follow_one_pointer_while_it_is_pressed() {
    let code = "function onPointer(p) { ob.emit(`${p.type} ${p.x} ${ob.pointer().down}`); }";
    let mut player = Draft::default().script("watch", code).play();
    for (id, event) in [(1, Down([1.0, 0.0])), (2, Down([2.0, 0.0])), (2, Up([2.0, 0.0])), (1, Up([3.0, 0.0]))] {
        player.pointer(id, event);
    }
    player.pointer(2, Move([4.0, 0.0]));
    assert_eq!(next_frame(&mut player), ["event down 1 true", "event up 3 false", "event move 4 false"]);
}
