//! IK, transform, path and physics constraints.

use std::f64::consts::{E, SQRT_2};

use ossein::{BoneProperty, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

fn tip(player: &Player, bone: &str) -> [f64; 2] {
    let bone = player.bone(bone).unwrap();
    bone.world().transform_point([bone.length(), 0.0])
}

fn heading(player: &Player, bone: &str) -> f64 {
    player.bone(bone).unwrap().world().rotation()
}

/// Bones of 30 and 40, so that a goal at 50 makes a right angle.
fn arm([x, y]: [i32; 2], fields: Json) -> Draft {
    Draft::default()
        .bone("upper", json!({"length": 30}))
        .bone("lower", json!({"parent": "upper", "x": 30, "length": 40}))
        .bone("goal", json!({"x": x, "y": y}))
        .push("skeleton.ik", json!({"name": "reach", "bones": ["upper", "lower"], "target": "goal", "mix": 1}))
        .merge("skeleton.ik.0", fields)
}

#[test]
fn two_bones_reach_the_goal_and_bend_to_the_chosen_side() {
    for (bend_positive, elbow) in [(true, [18, -24]), (false, [18, 24])] {
        let player = arm([50, 0], json!({"bendPositive": bend_positive})).play();
        assert_near(position(&player, "lower"), elbow);
        assert_near(tip(&player, "lower"), [50, 0]);
        assert_eq!(player.bone("upper").unwrap().local().rotation, 0.0, "constraints leave the pose alone");
    }
}

#[test]
fn two_bones_reach_the_goal_under_a_mirror() {
    assert_near(tip(&arm([30, 40], json!({})).set("skeleton.bones.0.scaleX", -1).play(), "lower"), [-30, 40]);
}

#[test]
fn a_distant_goal_is_approached_softly_or_stretched_for() {
    assert_near(tip(&arm([140, 0], json!({})).play(), "lower"), [70.0 - 1e-4, 0.0]);
    assert_near(tip(&arm([70, 0], json!({"softness": 10})).play(), "lower"), [70.0 - 10.0 / E, 0.0]);
    assert_near(tip(&arm([140, 0], json!({"stretch": true})).play(), "lower"), [140, 0]);
}

#[test]
fn one_bone_aims_by_its_mix() {
    let player = arm([0, 50], json!({"bones": ["upper"], "mix": 0.5})).play();
    assert_near([heading(&player, "upper"), heading(&player, "lower")], [45, 45]);
}

#[test]
fn one_bone_changes_its_length_and_thickness_as_asked() {
    for (x, fields, [length, thickness]) in [
        (60, json!({"compress": true}), [1.0, 1.0]),
        (60, json!({"stretch": true}), [2.0, 1.0]),
        (60, json!({"stretch": true, "uniform": true}), [2.0, 2.0]),
        (60, json!({"stretch": true, "volume": true}), [2.0, 0.5]),
        (15, json!({"stretch": true}), [1.0, 1.0]),
        (15, json!({"compress": true}), [0.5, 1.0]),
    ] {
        let player = arm([x, 0], fields).set("skeleton.ik.0.bones", json!(["upper"])).play();
        assert_near(world(&player, "upper"), [length, 0.0, 0.0, thickness, 0.0, 0.0]);
    }
}

#[test]
fn timelines_drive_a_constraints_values() {
    let bend = timeline("ik", "reach", "bend", json!([[0, 1], [0.5, -1]]));
    let mix = timeline("ik", "reach", "mix", json!([[0.5, 1], [0.75, 0]]));
    let mut player = arm([50, 0], json!({})).animation("flip", [bend, mix]).play();
    for elbow in [[18, -24], [18, 24], [30, 0]] {
        player.advance(0.25);
        assert_near(position(&player, "lower"), elbow);
    }
}

fn follower(fields: Json) -> Draft {
    let mixes = json!({"mixRotate": 1, "mixTranslate": 1, "mixScale": 1, "mixShear": 1});
    Draft::default()
        .bone("base", json!({"x": 100}))
        .bone("leader", json!({"x": 10, "y": 20, "rotation": 90, "scaleX": 2}))
        .bone("follower", json!({"parent": "base"}))
        .push("skeleton.transform", json!({"name": "follow", "bones": ["follower"], "target": "leader"}))
        .merge("skeleton.transform.0", mixes)
        .merge("skeleton.transform.0", fields)
}

#[test]
fn a_world_copy_has_its_offset_in_the_targets_space() {
    assert_near(world(&follower(json!({"offsetX": 5})).play(), "follower"), [0, -1, 2, 0, 10, 30]);
}

#[test]
fn a_local_copy_stays_in_its_own_parents_space() {
    assert_near(world(&follower(json!({"offsetX": 5, "local": true})).play(), "follower"), [0, -1, 2, 0, 115, 20]);
}

#[test]
fn each_channel_is_copied_by_its_own_mix() {
    let player = follower(json!({"mixRotate": 0, "mixTranslate": 0.5, "mixScale": 0.25, "offsetShear": -45})).play();
    assert_near(world(&player, "follower"), [1.25, SQRT_2 / 2.0, 0.0, SQRT_2 / 2.0, 55.0, 10.0]);
}

#[test]
fn a_relative_copy_passes_on_only_the_change_from_the_setup_pose() {
    for local in [false, true] {
        let mut player = follower(json!({"relative": true, "local": local})).play();
        assert_near(world(&player, "follower"), [1, 0, 0, 1, 100, 0]);
        player.set_bone("leader", BoneProperty::X, 13.0).unwrap();
        player.set_bone("leader", BoneProperty::Rotation, 180.0).unwrap();
        player.set_bone("leader", BoneProperty::ScaleX, 6.0).unwrap();
        player.refresh();
        assert_near(world(&player, "follower"), [0, -1, 3, 0, 103, 0]);
    }
}

#[test]
fn mappings_are_scaled_limited_and_summed() {
    let map = json!([
        {"from": "rotation", "to": "y", "scale": 2, "max": 50},
        {"from": "x", "to": "y", "scale": 0.5, "offset": 1}
    ]);
    assert_near(world(&follower(json!({"map": map})).play(), "follower"), [1, 0, 0, 1, 100, 56]);
}

#[test]
fn constraints_run_in_their_order_and_keep_earlier_edits() {
    let lift = json!({"bones": ["base"], "target": "root", "relative": true, "mixTranslate": 1, "offsetY": 7});
    for (order, y) in [(1, 27), (-1, 20)] {
        let draft = follower(json!({})).push("skeleton.transform", lift.clone());
        assert_near(position(&draft.set("skeleton.transform.1.order", order).play(), "follower"), [10, y]);
    }
}

/// Bones of 10 and 20 on a straight path from the origin up to y = 90, along which the parameter is even.
fn train(fields: Json) -> Draft {
    let constraint = json!({"bones": ["car", "trailer"], "target": "road", "mixRotate": 1, "mixX": 1, "mixY": 1});
    Draft::default()
        .bone("car", json!({"length": 10}))
        .bone("trailer", json!({"length": 20}))
        .slot("road", json!({"type": "path", "vertices": [0, -30, 0, 0, 0, 30, 0, 60, 0, 90, 0, 120]}))
        .push("skeleton.path", constraint)
        .merge("skeleton.path.0", fields)
}

#[test]
fn each_spacing_mode_gives_its_gap() {
    for (mode, spacing, gap) in [("length", 5.0, 15), ("fixed", 5.0, 5), ("percent", 0.1, 9), ("proportional", 0.5, 15)]
    {
        let player = train(json!({"position": 0.5, "spacingMode": mode, "spacing": spacing})).play();
        assert_near(world(&player, "car"), [0, -1, 1, 0, 0, 45]);
        assert_near(position(&player, "trailer"), [0, 45 + gap]);
    }
}

#[test]
fn an_open_path_goes_on_beyond_its_end_and_a_closed_one_wraps() {
    let draft = train(json!({"positionMode": "fixed", "position": 200}));
    assert_near(position(&draft.play(), "car"), [0, 200]);
    let closed = json!({"closed": true, "vertices": [0, 30, 0, 0, 0, 30, 0, 60, 0, 90, 0, 60]});
    assert_near(position(&draft.merge("skeleton.skins.0.attachments.road.road", closed).play(), "car"), [0, 20]);
}

#[test]
fn without_constant_speed_a_distance_stands_for_the_curves_parameter() {
    let draft = train(json!({"position": 0.25}))
        .set("skeleton.skins.0.attachments.road.road.vertices", json!([0, 0, 0, 0, 0, 0, 0, 90, 0, 90, 0, 90]));
    // Within a chord, which is a 32nd of the curve, the parameter is only interpolated.
    assert_within(0.05, position(&draft.play(), "car"), [0.0, 22.5]);
    let smoothstep_of_a_quarter = 3.0 / 16.0 - 2.0 / 64.0;
    let by_parameter = draft.set("skeleton.path.0.constantSpeed", false).play();
    assert_near(position(&by_parameter, "car"), [0.0, 90.0 * smoothstep_of_a_quarter]);
}

#[test]
fn a_chain_points_and_scales_to_the_next_station() {
    let corner = json!([0, 0, 0, 0, 0, 10, 0, 20, 0, 30, 10, 30, 20, 30, 30, 30, 30, 30]);
    for (mode, expected_tip) in [("tangent", [0, 10]), ("chainScale", [30, 30])] {
        let draft = train(json!({"rotateMode": mode, "spacingMode": "fixed", "spacing": 60}));
        let player = draft.set("skeleton.skins.0.attachments.road.road.vertices", corner.clone()).play();
        assert_near(tip(&player, "car"), expected_tip);
    }
    let draft = train(json!({"rotateMode": "chain", "spacingMode": "fixed", "spacing": 60, "offsetRotation": 10}));
    assert_near([heading(&draft.set("skeleton.skins.0.attachments.road.road.vertices", corner).play(), "car")], [55]);
}

fn bob(fields: Json) -> Draft {
    Draft::default()
        .bone("bob", json!({"length": 10}))
        .push("skeleton.physics", json!({"bone": "bob", "x": 1, "y": 1, "mass": 1, "mix": 1}))
        .merge("skeleton.physics.0", fields)
}

#[test]
fn a_falling_bone_is_shown_one_step_behind_and_between_steps() {
    // Each step adds 1 to the distance of the one before, so n steps fall n(n + 1)/2.
    let mut player = bob(json!({"gravity": 16, "fps": 4})).play();
    for (seconds, fallen) in [(0.25, 0.0), (0.25, 1.0), (0.25, 3.0), (0.125, 4.5)] {
        player.advance(seconds);
        assert_near(position(&player, "bob"), [0.0, -fallen]);
    }
}

#[test]
fn a_stall_makes_only_eight_steps_of_physics() {
    let mut player = bob(json!({"gravity": 16, "fps": 4})).play();
    player.advance(100.0);
    assert_near(position(&player, "bob"), [0, -7 * 8 / 2]);
}

#[test]
fn a_damped_spring_settles_where_it_balances_the_wind() {
    let draft = bob(json!({"wind": 500, "strength": 100, "mass": 2, "damping": 10}));
    for (reference_scale, x) in [(100, 10), (200, 20)] {
        let mut player = draft.clone().set("skeleton.referenceScale", reference_scale).play();
        steps(&mut player, 60, 0.1);
        assert_near(position(&player, "bob"), [x, 0]);
    }
}

#[test]
fn inertia_holds_a_bone_back_until_physics_is_reset() {
    let mut player = bob(json!({"inertia": 0.25})).play();
    player.set_position(100.0, 0.0).unwrap();
    player.refresh();
    assert_near(position(&player, "bob"), [75, 0]);
    player.reset_physics();
    player.refresh();
    assert_near(position(&player, "bob"), [100, 0]);
}

#[test]
fn a_bone_turns_and_stretches_towards_the_tip_it_left_behind() {
    let mut player = bob(json!({"x": 0, "y": 0, "rotate": 1, "scaleX": 1, "volume": true, "inertia": 1})).play();
    player.set_position(0.0, 10.0).unwrap();
    player.refresh();
    assert_near(world(&player, "bob"), [1.0, 0.5, -1.0, 0.5, 0.0, 10.0]);
}
