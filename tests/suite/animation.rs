//! Timelines, curves and event keys.

use ossein::{Color, Notice, PlayOptions, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

fn x_at(seconds: f64, keys: Json) -> f64 {
    let draft = Draft::default().set("skeleton.bones.0.x", 1000);
    let mut player = draft.animation("move", [timeline("bone", "root", "x", keys)]).play();
    player.advance(seconds);
    local_x(&player)
}

#[test]
fn keys_are_absolute_and_hold_beyond_both_ends() {
    let xs = [0.0, 0.5, 0.875].map(|seconds| x_at(seconds, json!([[0.25, 10], [0.75, 30]])));
    assert_eq!(xs, [10.0, 20.0, 30.0]);
}

#[test]
fn each_curve_shapes_its_span() {
    let curves = [json!("linear"), json!("stepped"), json!([0.42, 0, 0.58, 1]), json!([0.34, 1.56, 0.64, 1])];
    let eased = curves.map(|curve| x_at(0.25, json!([[0, 0, curve], [1, 1]])));
    assert_within(1e-9, eased, [0.25, 0.0, 0.129162005, 0.816290288]);
}

#[test]
fn rotation_keys_do_not_take_the_short_way() {
    let keys = timeline("bone", "root", "rotation", json!([[0, 350], [1, 10]]));
    let mut player = Draft::default().animation("sweep", [keys]).play();
    player.advance(0.5);
    assert_eq!(player.bone("root").unwrap().local().rotation, 180.0);
}

#[test]
fn each_bone_property_has_its_timeline() {
    let names = ["x", "y", "rotation", "scaleX", "scaleY", "shearX", "shearY"];
    let player = Draft::default().animation("all", (2..).zip(names).map(|(n, name)| hold(name, n.into()))).play();
    let pose = player.bone("root").unwrap().local();
    assert_near([pose.x, pose.y, pose.rotation, pose.scale_x, pose.scale_y, pose.shear_x, pose.shear_y], 2..9);
}

#[test]
fn without_a_duration_the_last_key_of_any_kind_gives_the_length() {
    let draft = Draft::default().animation("move", [ramp("x", 1.0)]).event_key(0, 3.0, "late");
    let lengths = [2, 0].map(|duration| {
        draft.clone().set("animations.0.duration", duration).load().animations().next().unwrap().duration
    });
    assert_eq!(lengths, [2.0, 3.0]);
}

#[test]
fn slot_timelines_mix_colours_and_switch_attachments() {
    let timelines = [
        timeline("slot", "eye", "color", json!([[0, "#ff0000"], [1, "#0000ff00"]])),
        timeline("slot", "eye", "dark", json!([[0, "#000"], [1, "#0f0"]])),
        timeline("slot", "eye", "attachment", json!([[0, "shut"], [0.5, null]])),
    ];
    let draft = Draft::default().slot("eye", square()).attachment("eye", "shut", square());
    let mut player = draft.animation("blink", timelines).play();
    player.advance(0.25);
    let eye = player.slot("eye").unwrap();
    assert_eq!(eye.color(), Color::new(0.75, 0.0, 0.25, 0.75));
    assert_eq!((eye.dark_color(), eye.attachment()), (Some(Color::new(0.0, 0.25, 0.0, 1.0)), Some("shut")));
    player.advance(0.25);
    assert_eq!((player.slot("eye").unwrap().attachment(), drawn(&player).items().count()), (None, 0));
}

#[test]
fn a_draw_order_key_refills_the_setup_positions_of_its_slots() {
    let keys = json!([[0, ["E", "B"]], [0.25, ["C", "A"]], [0.5, []]]);
    let draft = ["A", "B", "C", "D", "E"].into_iter().fold(Draft::default(), |draft, name| draft.slot(name, square()));
    let mut player = draft.animation("shuffle", [timeline("drawOrder", "skeleton", "order", keys)]).play();
    for order in ["AECDB", "CBADE", "ABCDE"] {
        let buffer = drawn(&player);
        assert_eq!(String::from_iter(buffer.items().map(|item| player.slot(item.slot).unwrap().name())), order);
        player.advance(0.25);
    }
}

#[test]
fn a_loop_with_one_key_at_time_zero_holds_it_alone_and_in_a_blend() {
    let states = json!([{
        "name": "mixed", "type": "blend1d", "blendInput": "share", "loop": true,
        "blend": [{"animation": "left", "value": 0}, {"animation": "right", "value": 1}]
    }]);
    let draft = Draft::default()
        .push("animations", json!({"name": "left", "timelines": [hold("x", 10.0)]}))
        .push("animations", json!({"name": "right", "timelines": [hold("x", 30.0)]}))
        .input("share", 0.5)
        .layer("main", states, json!([]));
    let alone = Player::builder(&draft.load()).animation("left").build().unwrap();
    for (mut player, x) in [(alone, 10), (draft.play(), 20)] {
        for seconds in [0.0, 1.0 / 60.0, 1.0, 1e9] {
            player.advance(seconds);
            assert_near(world(&player, "root"), [1, 0, 0, 1, x, 0]);
        }
    }
}

#[test]
fn an_event_fires_in_the_step_that_reaches_it() {
    let mut player = Draft::default().animation("loop", []).event_key(0, 0.0, "start").event_key(0, 0.5, "half").play();
    let frames = [0.0, 0.25, 0.25, 0.25, 0.25].map(|seconds| {
        player.advance(seconds);
        heard(&mut player, &["event"]).concat()
    });
    assert_eq!(frames, ["", "event start", "event half", "", "event start"]);
}

#[test]
fn a_step_over_several_cycles_fires_key_by_key() {
    let mut player = Draft::default().animation("loop", []).event_key(0, 0.25, "a").event_key(0, 0.5, "b").play();
    player.advance(2.0);
    assert_eq!(heard(&mut player, &["event"]), ["event a", "event a", "event b", "event b"]);
}

#[test]
fn playing_backwards_poses_but_fires_nothing() {
    let mut player = Draft::default().animation("loop", [ramp("x", 100.0)]).event_key(0, 0.5, "half").stopped();
    player.play_with("loop", PlayOptions::new().speed(-1.0)).unwrap();
    player.advance(0.75);
    assert_eq!((local_x(&player), heard(&mut player, &["event"])), (25.0, vec![]));
}

#[test]
fn an_event_key_replaces_parts_of_the_payload() {
    let mut player = Draft::default()
        .push("events", json!({"id": "e1", "name": "step", "int": 1, "float": 2.5, "string": "left"}))
        .push("animations", json!({"name": "walk", "duration": 1, "events": [{"time": 0.25, "event": "e1", "int": 7}]}))
        .play();
    player.advance(0.5);
    let Some(Notice::Event(event)) = player.next_notice() else { panic!("no event") };
    assert_eq!((event.id(), event.name(), event.animation(), event.time()), ("e1", "step", Some("walk"), 0.25));
    assert_eq!((event.int(), event.float(), event.string()), (7.0, 2.5, "left"));
}

/// A loop of one second with an event, on a track and in a state.
fn loops_with_an_event() -> [Player; 2] {
    let draft = Draft::default().animation("loop", [ramp("x", 100.0)]).event_key(0, 0.5, "half");
    [draft.play(), draft.layer("main", json!([{"name": "loop", "animation": "loop", "loop": true}]), json!([])).play()]
}

#[test]
fn a_negative_or_non_finite_step_counts_as_zero() {
    for mut player in loops_with_an_event() {
        player.advance(0.25);
        for seconds in [-1.0, -1e9, f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            player.advance(seconds);
            assert_eq!((local_x(&player), player.next_notice()), (25.0, None));
        }
        player.advance(0.25);
        assert_eq!((local_x(&player), heard(&mut player, &[""])), (50.0, vec!["event half".into()]));
    }
}

#[test]
fn a_huge_step_has_bounded_output_and_later_frames_are_sound() {
    for seconds in [1e9, f64::MAX] {
        for mut player in loops_with_an_event() {
            player.advance(seconds);
            // One more says how many were dropped.
            assert!((1..=untimed().queued_notices + 1).contains(&player.notices().count()));
            // The longest step is an hour, which is a whole number of cycles.
            steps(&mut player, 3, 0.25);
            assert_eq!((local_x(&player), heard(&mut player, &[""])), (75.0, vec!["event half".into()]));
        }
    }
}
