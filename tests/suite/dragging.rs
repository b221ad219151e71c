//! Drags, and the actions that follow the pointer.

use ossein::PointerEvent::{Down, Move, Up};
use ossein::{BoneProperty, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

/// A square around the origin that reports these events.
fn reporting(events: &[&str]) -> Player {
    events.iter().fold(Draft::default().slot("pad", square()), |draft, event| draft.reporter("pad", event)).play()
}

fn next_frame(player: &mut Player) -> String {
    player.advance(0.25);
    heard(player, &["event"]).join(" ").replace("event ", "")
}

/// A square on the bone `knob`, with one action for its drag.
fn knob(draft: Draft, action: Json) -> Draft {
    let draft = draft.slot("knob", square()).set("skeleton.slots.0.bone", "knob");
    draft.listener(Some("knob"), "drag", json!([action]))
}

/// The input `level` starts at 50, and follows a drag of a square around the origin as these fields say.
fn slider(fields: Json) -> Draft {
    let draft = knob(Draft::default().bone("knob", json!({})), json!({"type": "mapPointer", "input": "level"}));
    draft.input("level", 50).merge("stateMachines.0.listeners.0.actions.0", fields)
}

fn level(player: &mut Player) -> f64 {
    player.advance(0.25);
    player.input("level").unwrap().as_number().unwrap()
}

/// The level at each of these points of one drag from the origin.
fn levels<const N: usize>(mut player: Player, points: [[f64; 2]; N]) -> [f64; N] {
    player.pointer_down(0.0, 0.0);
    points.map(|[x, y]| {
        player.pointer_move(x, y);
        level(&mut player)
    })
}

fn knob_after_a_frame(player: &mut Player) -> [f64; 2] {
    player.advance(0.25);
    player.bone("knob").unwrap().world().position()
}

#[test]
fn a_drag_starts_moves_and_ends_in_that_order_whatever_the_order_of_its_listeners() {
    let mut player = reporting(&["dragEnd", "drag", "dragStart"]);
    player.pointer_move(0.0, 0.0);
    assert_eq!(next_frame(&mut player), "");
    player.pointer_down(0.0, 0.0);
    assert_eq!(next_frame(&mut player), "dragStart drag");
    player.pointer_move(500.0, 0.0);
    player.pointer_move(500.0, 0.0);
    assert_eq!(next_frame(&mut player), "drag");
    player.pointer_up(600.0, 0.0);
    assert_eq!(next_frame(&mut player), "drag dragEnd");

    // A press beside it starts nothing, even if it moves in.
    player.pointer_down(50.0, 0.0);
    player.pointer_move(0.0, 0.0);
    player.pointer_up(0.0, 0.0);
    assert_eq!(next_frame(&mut player), "");
}

#[test]
fn a_slider_that_is_released_outside_its_area_or_the_window_ends_its_drag_once() {
    type Ending = fn(&mut Player);
    let endings: [(Ending, f64); 5] = [
        (|player| assert!(player.pointer_up(7.5, 300.0)), 0.875),
        (|player| assert!(player.pointer_up(1e5, -1e5)), 1.0),
        (|player| assert!(player.pointer_up(f64::NAN, 0.0)), 0.75),
        (Player::pointer_leave, 0.75),
        (Player::pointer_cancel, 0.75),
    ];
    for (end, last_level) in endings {
        let mut player = slider(json!({"inMin": -10, "inMax": 10})).reporter("knob", "dragEnd").play();
        player.pointer_down(0.0, 0.0);
        assert!(player.is_dragging(0) && player.pointer_move(5.0, 99.0));
        assert_eq!(next_frame(&mut player), "");
        end(&mut player);
        assert!(!player.is_dragging(0));
        assert_eq!(next_frame(&mut player), "dragEnd");
        assert!(!player.pointer_move(-50.0, 0.0) && !player.pointer_up(-50.0, 0.0));
        assert_eq!((next_frame(&mut player).as_str(), level(&mut player)), ("", last_level));
    }
}

#[test]
fn a_press_whose_release_never_came_ends_with_the_next_press() {
    let mut player = reporting(&["dragStart", "dragEnd"]);
    player.pointer_down(0.0, 0.0);
    player.pointer_down(1.0, 0.0);
    assert!(player.is_dragging(0) && !player.pointer_down(50.0, 0.0) && !player.is_dragging(0));
    assert_eq!(next_frame(&mut player), "dragStart dragEnd dragStart dragEnd");
}

#[test]
fn a_release_that_a_flood_pushes_out_of_the_queue_still_ends_its_drag() {
    let mut player = reporting(&["dragEnd", "move"]);
    player.pointer_down(0.0, 0.0);
    player.advance(0.25);
    player.pointer_up(0.0, 0.0);
    // Of the moves that hit, only the last is among the newest 4,096.
    (0..10_000).for_each(|_| _ = player.pointer_move(0.0, 0.0));
    (1..4096).for_each(|_| _ = player.pointer_move(50.0, 0.0));
    assert_eq!(next_frame(&mut player), "dragEnd move");
}

#[test]
fn a_drag_of_over_eight_units_makes_no_click() {
    for (reach, events) in [(8.0, "click dragEnd"), (8.5, "dragEnd")] {
        let mut player = reporting(&["click", "dragEnd"]);
        player.pointer_down(0.0, 0.0);
        player.pointer_move(0.0, reach);
        player.pointer_up(0.0, 0.0);
        assert_eq!(next_frame(&mut player), events);
    }
}

#[test]
fn two_pointers_drag_two_knobs_and_neither_can_take_the_other_s() {
    let draft = knob(Draft::default().bone("knob", json!({})), json!({"type": "moveBone", "bone": "knob"}));
    let draft = draft.bone("other", json!({"x": 100})).slot("other", square()).set("skeleton.slots.1.bone", "other");
    let mut player = draft.listener(Some("other"), "drag", json!([{"type": "moveBone", "bone": "other"}])).play();
    for (id, x) in [(7, 1.0), (u64::MAX, 102.0), (9, 3.0)] {
        assert!(player.pointer(id, Down([x, 0.0])));
    }
    assert_eq!([7, u64::MAX, 9].map(|id| player.is_dragging(id)), [true, true, false]);
    player.pointer(9, Up([3.0, 50.0]));
    player.pointer(7, Move([1.0, 20.0]));
    player.pointer(u64::MAX, Move([132.0, 0.0]));
    assert_near(knob_after_a_frame(&mut player), [0, 20]);
    assert_near(player.bone("other").unwrap().world().position(), [130, 0]);
}

#[test]
fn a_bone_follows_under_a_turned_and_scaled_parent_and_stays_until_it_is_released() {
    // The parent's x axis points up, and its units are twice as long. So the knob is at (100, 20).
    let parent = json!({"x": 100, "rotation": 90, "scaleX": 2, "scaleY": 2});
    let rig = Draft::default().bone("arm", parent).bone("knob", json!({"parent": "arm", "x": 10}));
    for (fields, dropped) in [
        (json!({}), [60.0, 80.0]),
        (json!({"keepOffset": false}), [64.0, 86.0]),
        (json!({"axis": "x"}), [100.0, 80.0]),
        (json!({"axis": "y"}), [60.0, 20.0]),
        (json!({"minX": 0, "maxX": 25, "maxY": 5}), [90.0, 50.0]),
    ] {
        let draft = knob(rig.clone(), json!({"type": "moveBone", "bone": "knob"}));
        let draft = draft.merge("stateMachines.0.listeners.0.actions.0", fields);
        let mut player = draft.listener(None, "enter", json!([{"type": "releaseBone", "bone": "knob"}])).play();
        player.pointer_down(104.0, 26.0);
        player.pointer_up(64.0, 86.0);
        player.advance(0.25);
        assert_near(knob_after_a_frame(&mut player), dropped);
        player.activate("enter").unwrap();
        assert_near(knob_after_a_frame(&mut player), [100.0, 20.0]);
    }
}

#[test]
fn a_bone_whose_parent_is_flat_or_whose_pointer_is_absurd_stays_finite() {
    let action = json!({"type": "moveBone", "bone": "knob"});
    let mut player = knob(Draft::default().bone("knob", json!({"x": 1})), action).play();
    player.pointer_down(0.0, 0.0);
    player.pointer_move(f64::INFINITY, 0.0);
    player.set_bone("root", BoneProperty::ScaleY, 0.0).unwrap();
    player.advance(0.25);
    player.pointer_move(30.0, 30.0);
    assert_eq!(knob_after_a_frame(&mut player), [1.0, 0.0]);
}

#[test]
fn the_pointer_maps_to_a_number_clamped_and_in_steps() {
    let along_x = [[-99.0, 0.0], [-5.0, 9.0], [3.0, 0.0], [99.0, 0.0]];
    let played = |fields| {
        slider(json!({"inMin": -10, "inMax": 10})).merge("stateMachines.0.listeners.0.actions.0", fields).play()
    };
    assert_eq!(levels(played(json!({})), along_x), [0.0, 0.25, 0.65, 1.0]);
    assert_eq!(levels(played(json!({"outMin": 100, "outMax": -100})), along_x), [100.0, 50.0, -30.0, -100.0]);
    // 1, 3, 6.2 and 9 before the steps.
    assert_eq!(levels(played(json!({"outMin": 1, "outMax": 9, "step": 2})), along_x), [1.0, 3.0, 7.0, 9.0]);
    assert_eq!(levels(played(json!({"step": 0.1})), [[-4.2, 0.0], [4.4, 0.0]]), [0.3, 0.7]);
    assert_eq!(levels(played(json!({"step": 0.3})), [[9.0, 0.0], [10.0, 0.0]]), [0.3 * 3.0, 1.0]);
    assert_eq!(levels(played(json!({"axis": "y"})), along_x), [0.5, 0.95, 0.5, 0.5]);
}

#[test]
fn a_dial_has_its_seam_opposite_the_middle_of_its_arc() {
    let dial = slider(json!({"axis": "angle", "inMin": 225, "inMax": -45, "outMin": 0, "outMax": 270}));
    let points = [[-1.0, -9.0], [-5.0, -5.0], [-5.0, 0.0], [0.0, 5.0], [5.0, 0.0], [1.0, -9.0]];
    assert_near(levels(dial.play(), points), [0, 0, 45, 135, 225, 270]);
}

#[test]
fn a_kept_offset_moves_the_value_from_where_it_was() {
    let mut player = slider(json!({"inMin": 100, "inMax": 300, "outMax": 100, "keepOffset": true})).play();
    player.pointer_down(6.0, 0.0);
    assert_eq!(level(&mut player), 50.0);
    for (x, expected) in [(26.0, 60.0), (999.0, 100.0), (-14.0, 40.0)] {
        player.pointer_move(x, 0.0);
        assert_eq!(level(&mut player), expected);
    }
}

#[test]
fn the_pointer_is_measured_on_a_bone_or_else_where_the_host_has_put_the_skeleton() {
    let rail = json!({"y": -10, "rotation": 90, "scaleX": 4});
    let on_rail = slider(json!({"bone": "rail", "inMin": 0, "inMax": 10})).bone("rail", rail).play();
    assert_near(levels(on_rail, [[77.0, 0.0], [0.0, 20.0]]), [0.25, 0.75]);

    let mut moved = slider(json!({"inMin": 0, "inMax": 10})).play();
    moved.set_position(5.0, 0.0).unwrap();
    moved.set_scale(-2.0, 1.0).unwrap();
    moved.refresh();
    assert_eq!(levels(moved, [[0.0, 0.0], [-10.0, 0.0]]), [0.25, 0.75]);
}

#[test]
fn a_drag_goes_on_in_a_restored_player() {
    let document = slider(json!({"inMin": 100, "inMax": 300, "outMax": 100, "keepOffset": true})).load();
    let [mut original, mut restored] = [(); 2].map(|()| Player::new(&document).unwrap());
    original.pointer(5, Down([6.0, 0.0]));
    original.advance(0.25);
    original.pointer(5, Move([26.0, 0.0]));
    restored.restore(original.save()).unwrap();
    assert_eq!((restored.is_dragging(5), level(&mut restored)), (true, 60.0));
    assert!(restored.pointer(5, Up([46.0, 99.0])));
    assert_eq!(level(&mut restored), 70.0);
}

#[test]
fn the_example_slider_sleeps_even_while_it_is_held_and_a_move_or_a_key_wakes_it() {
    let mut player = Player::new(&load(example("slider"))).unwrap();
    let calls: [fn(&mut Player); 4] = [
        |player| assert!(player.pointer_down(28.0, 0.0)),
        |player| assert!(player.pointer_move(140.0, 99.0)),
        |player| player.activate("mute").unwrap(),
        Player::pointer_cancel,
    ];
    steps(&mut player, 4, 0.25);
    for call in calls {
        assert_eq!(player.asleep_for(), Some(f64::INFINITY));
        call(&mut player);
        assert_eq!(player.asleep_for(), None);
        steps(&mut player, 4, 0.25);
    }
    assert_near(knob_after_a_frame(&mut player), [140, 0]);
    assert_eq!([player.state("knob"), player.state("sound")], [Ok(Some("rest")), Ok(Some("muted"))]);
}

#[cfg(feature = "spine")]
#[test]
fn a_bone_of_a_spine_rig_is_dragged() {
    let action = json!({"type": "moveBone", "bone": "root"});
    let listener = json!({"name": "carry", "slot": "touch", "event": "drag", "opaque": true, "actions": [action]});
    let machine = json!({"name": "machine", "listeners": [listener]});
    let rig = json!({"spine": "robot/robot.json", "atlas": "robot/robot.atlas"});
    let text = json!({"format": "openbone", "rig": rig, "stateMachines": [machine]}).to_string();
    let mut robot = Player::new(&robot::rig_loader(robot::JSONS[1]).load(text.as_bytes()).unwrap()).unwrap();
    let before = robot.listener_bounds("carry").unwrap().unwrap();
    let [x, y] = [0, 1].map(|axis| before.min[axis].midpoint(before.max[axis]));
    assert!(robot.pointer_down(x, y) && robot.pointer_up(x + 300.0, y - 40.0));
    robot.advance(0.25);
    assert_near(robot.bone("root").unwrap().world().position(), [300, -40]);
    assert_eq!([x, x + 300.0].map(|x| robot.hover_at(x, y - 40.0)), [ossein::Hover::Nothing, ossein::Hover::Draggable]);
}
