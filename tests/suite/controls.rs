//! Working listeners without a pointer.

use ossein::{BoneProperty, Player, Rect, Role};
use ossein_tests::*;
use serde_json::json;

fn next_frame(player: &mut Player) -> String {
    player.advance(0.25);
    heard(player, &["event"]).join(" ").replace("event ", "")
}

fn controls(player: &Player) -> Vec<(&str, &str, Role)> {
    player.machine().unwrap().controls().into_iter().map(|each| (each.listener, each.label, each.role)).collect()
}

#[test]
fn activating_a_click_or_a_drag_gives_all_of_it_and_any_other_listener_fires_alone() {
    let events = ["click", "up", "down", "enter", "dragEnd", "drag", "dragStart"];
    let draft = Draft::default().slot("pad", square()).slot("other", square()).reporter("other", "move");
    let draft = draft.set("stateMachines.0.listeners.0.event", "down");
    let mut player = events.iter().fold(draft, |draft, event| draft.reporter("pad", event)).play();
    for (listener, fired) in
        [("click", "down click up"), ("drag", "dragStart drag dragEnd"), ("down", "down"), ("enter", "enter")]
    {
        player.activate(listener).unwrap();
        assert_eq!(next_frame(&mut player), fired);
    }
    let error = player.activate("clik").unwrap_err().to_string();
    assert!(error.starts_with(r#"no listener "clik" in machine "machine"; its listeners are move, click"#), "{error}");

    // It neither starts nor ends the drag of a pointer.
    player.pointer_down(0.0, 0.0);
    next_frame(&mut player);
    player.activate("drag").unwrap();
    assert_eq!(next_frame(&mut player), "drag");
}

#[test]
fn the_example_button_is_pressed_and_let_go_by_name() {
    let mut button = Player::new(&load(example("button"))).unwrap();
    assert_eq!(controls(&button), [("click", "Count", Role::Button)]);
    button.activate("click").unwrap();
    button.advance(0.01);
    assert_eq!(button.state("button"), Ok(Some("pressed")));
    steps(&mut button, 3, 0.25);
    assert_eq!((button.state("button"), button.input("clicks")), (Ok(Some("idle")), Ok(&1.0.into())));
}

#[test]
fn the_example_slider_is_one_switch_and_one_slider() {
    let slider = Player::new(&load(example("slider"))).unwrap();
    let [muted, volume] = ["muted", "volume"].map(|name| slider.input_handle(name).unwrap());
    let range = Role::Slider { input: volume, min: 0.0, max: 100.0, step: Some(1.0) };
    assert_eq!(controls(&slider), [("mute", "Mute", Role::Switch { input: muted }), ("slide", "Volume", range)]);
}

#[test]
fn a_pad_is_two_sliders_and_a_press_that_needs_its_release_is_no_button() {
    let map =
        |input, axis| json!({"type": "mapPointer", "input": input, "axis": axis, "inMin": 0, "inMax": 9, "outMin": 5});
    let draft = Draft::default().input("pan", 0).input("tilt", 0).input("gaze", 0);
    let draft = ["pad", "hold", "bell"].iter().fold(draft, |draft, slot| draft.slot(slot, square()));
    let draft = draft.listener(Some("pad"), "drag", json!([map("pan", "x"), map("tilt", "y")]));
    let draft = draft.listener(None, "move", json!([map("gaze", "x")])).reporter("hold", "down").reporter("hold", "up");
    let ring = json!({"slot": "bell", "event": "down", "actions": [{"type": "reportEvent", "event": "down"}]});
    let player = draft.in_machine("listeners", ring).play();
    let slider = |name| Role::Slider { input: player.input_handle(name).unwrap(), min: 1.0, max: 5.0, step: None };
    let expected =
        [("drag", "drag", slider("pan")), ("drag", "drag", slider("tilt")), ("down-5", "bell", Role::Button)];
    assert_eq!(controls(&player), expected);
}

#[test]
fn every_listener_has_a_name_that_finds_it() {
    let labels =
        [json!({"name": "click-4"}), json!({"name": "go", "id": "a"}), json!({"name": "go", "id": "b"}), json!({})];
    let player = labels.into_iter().fold(Draft::default(), |draft, label| draft.in_machine("listeners", label)).play();
    let names = Vec::from_iter(player.machine().unwrap().listeners().map(|listener| listener.name));
    assert_eq!(names, ["click-4", "go", "b", "click-4+"]);
    assert!(names.iter().chain(&["a"]).all(|name| player.listener_bounds(name) == Ok(None)));
}

#[test]
fn bounds_follow_the_pose_and_go_while_the_slot_is_hidden_or_covered() {
    let draft = Draft::default().slot("button", square()).reporter("button", "click").bone("sheet", json!({"x": 45}));
    let draft =
        draft.slot("sheet", json!({"type": "shape", "width": 90, "height": 90})).set("skeleton.slots.1.bone", "sheet");
    let mut player = draft.in_machine("listeners", json!({"slot": "sheet", "opaque": true})).play();
    let mut bounds_after = |bone, property, value| {
        player.set_bone(bone, property, value).unwrap();
        player.refresh();
        player.listener_bounds("click").unwrap()
    };
    assert_eq!(bounds_after("root", BoneProperty::Y, 5.0), Some(Rect { min: [-10.0, -5.0], max: [10.0, 15.0] }));
    assert_eq!(bounds_after("sheet", BoneProperty::X, 0.0), None);
    assert!(bounds_after("sheet", BoneProperty::X, 99.0).is_some());
    assert_eq!(bounds_after("root", BoneProperty::ScaleX, 0.0), None);
}
