//! World transforms, skins and sliders.

use std::f64::consts::SQRT_2;

use ossein::BoneProperty;
use ossein_tests::*;
use serde_json::json;

fn under_a_turned_and_stretched_parent(inherit: &str) -> Draft {
    Draft::default()
        .bone("parent", json!({"x": 10, "y": 20, "rotation": 90, "scaleX": 2, "scaleY": 3}))
        .bone("child", json!({"parent": "parent", "x": 1, "y": 1, "inherit": inherit}))
}

#[test]
fn each_inherit_mode_takes_its_part_of_the_parent() {
    for (mode, expected) in [
        ("normal", [0, -3, 2, 0, 7, 22]),
        ("onlyTranslation", [1, 0, 0, 1, 7, 22]),
        ("noRotation", [2, 0, 0, 3, 7, 22]),
        ("noScale", [0, -1, 1, 0, 7, 22]),
    ] {
        assert_near(world(&under_a_turned_and_stretched_parent(mode).play(), "child"), expected);
    }
}

#[test]
fn a_mirror_passes_through_no_scale_but_not_through_no_rotation() {
    for (mode, expected) in [("noScale", [-1, 0, 0, 1, 0, 0]), ("noRotation", [2, 0, 0, 1, 0, 0])] {
        let draft = Draft::default().set("skeleton.bones.0.scaleX", -2).bone("child", json!({"inherit": mode}));
        assert_near(world(&draft.play(), "child"), expected);
    }
}

#[test]
fn a_timeline_switches_the_inherit_mode() {
    let keys = timeline("bone", "child", "inherit", json!([[0, "normal"], [0.5, "onlyTranslation"]]));
    let mut player = under_a_turned_and_stretched_parent("noScale").animation("switch", [keys]).play();
    assert_near(world(&player, "child"), [0, -3, 2, 0, 7, 22]);
    player.advance(0.5);
    assert_near(world(&player, "child"), [1, 0, 0, 1, 7, 22]);
}

#[test]
fn shear_turns_each_axis_on_its_own() {
    let player = Draft::default().bone("sheared", json!({"shearX": 90, "shearY": -45, "scaleY": 2})).play();
    assert_near(world(&player, "sheared"), [0.0, SQRT_2, 1.0, SQRT_2, 0.0, 0.0]);
}

#[test]
fn a_skin_lies_over_the_default_skin() {
    let wide = json!({"type": "shape", "width": 60, "height": 20});
    let skin = json!({"name": "wide", "attachments": {"hat": {"hat": wide}}});
    let mut player = Draft::default().slot("hat", square()).slot("boot", square()).push("skeleton.skins", skin).play();
    for (skin, left_edges) in [(Some("wide"), [-30.0, -10.0]), (None, [-10.0, -10.0])] {
        player.set_skins(skin).unwrap();
        player.refresh();
        assert_eq!(player.skins().next(), skin);
        assert!(drawn(&player).items().map(|item| item.vertices[0].position[0]).eq(left_edges));
    }
}

#[test]
fn a_skins_bones_and_their_children_exist_only_while_it_is_worn() {
    let mut player = Draft::default()
        .bone("tail", json!({"x": 5}))
        .bone("tuft", json!({"parent": "tail", "x": 1}))
        .slot("tuft", square())
        .set("skeleton.slots.0.bone", "tuft")
        .push("skeleton.skins", json!({"name": "fox", "bones": ["tail"]}))
        .play();
    for (skin, is_there, x) in [(None, false, 0), (Some("fox"), true, 6), (None, false, 6)] {
        player.set_skins(skin).unwrap();
        player.refresh();
        assert_eq!(player.bone("tuft").unwrap().is_active(), is_there);
        assert_eq!(player.slot("tuft").unwrap().is_hit([5.0, 0.0]), is_there);
        assert_eq!(drawn(&player).items().count(), usize::from(is_there));
        assert_near(position(&player, "tuft"), [x, 0]);
    }
}

#[test]
fn a_skins_constraints_run_only_while_it_is_worn() {
    let mut player = Draft::default()
        .bone("goal", json!({"x": 5}))
        .bone("follower", json!({}))
        .push("skeleton.transform", json!({"name": "pin", "bones": ["follower"], "target": "goal", "mixTranslate": 1}))
        .push("skeleton.skins", json!({"name": "pinned", "constraints": ["pin"]}))
        .play();
    assert_near(position(&player, "follower"), [0, 0]);
    player.set_skins(Some("pinned")).unwrap();
    player.refresh();
    assert_near(position(&player, "follower"), [5, 0]);
}

/// Turning `dial` from 0 to 100 degrees takes the x of `root`, which rests at 20, from 0 to 100.
fn slider() -> Draft {
    Draft::default()
        .set("skeleton.bones.0.x", 20)
        .bone("dial", json!({}))
        .animation("slide", [ramp("x", 100.0)])
        .push("skeleton.sliders", json!({"animation": "slide", "bone": "dial", "from": 0, "to": 100, "mix": 1}))
}

#[test]
fn a_slider_picks_a_moment_from_a_bone() {
    for (fields, degrees, x) in [
        (json!({}), 25.0, 25),
        (json!({}), 125.0, 100),
        (json!({"loop": true}), 125.0, 25),
        (json!({"from": 100, "to": 0}), 25.0, 75),
        (json!({"timeFrom": 0.5, "timeTo": 0.75}), 40.0, 60),
        (json!({"mix": 0.5}), 60.0, 40),
    ] {
        let mut player = slider().merge("skeleton.sliders.0", fields).stopped();
        player.set_bone("dial", BoneProperty::Rotation, degrees).unwrap();
        player.refresh();
        assert_near([local_x(&player)], [x]);
    }
}

#[test]
fn an_additive_slider_adds_the_difference_from_the_setup_pose() {
    let draft = slider().merge("skeleton.sliders.0", json!({"additive": true, "mix": 0.5}));
    let mut player = draft.set("skeleton.bones.1.rotation", 60).animation("away", [hold("x", 1000.0)]).stopped();
    player.play("away").unwrap();
    player.refresh();
    assert_near([local_x(&player)], [1000 + (60 - 20) / 2]);
}

#[test]
fn a_slider_reads_an_inputs_default_until_a_machine_gives_it_a_value() {
    let draft = slider().merge("skeleton.sliders.0", json!({"bone": null, "input": "level"})).input("level", 30);
    assert_near([local_x(&draft.stopped())], [30]);
    let mut player = draft.play();
    player.set("level", 70).unwrap();
    player.refresh();
    assert_near([local_x(&player)], [70]);
}
