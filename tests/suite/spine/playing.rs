//! An export on tracks.

use ossein::{PlayOptions, Player, Transform};
use ossein_headless::Trace;
use ossein_tests::robot::{self, EXPORTS, JSON, JSONS};
use ossein_tests::*;

use super::{drawn_slots, in_repository, sounds};

const FRAME: f64 = 1.0 / 60.0;

#[test]
fn each_export_matches_its_trace_of_the_official_runtime() {
    for export in ["4.2.json", "4.2.skel", "4.3.json", "4.3.skel"] {
        let trace = Trace::open(in_repository(&format!("tests/spine/robot-{export}.trace.json.gz"))).unwrap();
        let report = trace.check().unwrap();
        assert_eq!(report.differences, [], "{export}");
        assert!(report.samples > 30);
    }
}

#[test]
fn an_event_with_audio_plays_at_its_key_s_volume_and_balance() {
    for export in EXPORTS {
        let mut robot = robot::stopped(export);
        robot.play("wave").unwrap();
        robot.play_with("walk", PlayOptions::new().track(1)).unwrap();
        steps(&mut robot, 4, 0.25);
        let click = || String::from("../assets/click.wav");
        assert_eq!(sounds(&mut robot), [(click(), 0.5, -0.25), (click(), 0.75, 0.5)]);
    }
}

#[test]
fn several_skins_are_worn_together() {
    let look = |skins: &[&str]| {
        let mut robot = robot::stopped(JSON);
        robot.set_skins(skins.iter().copied()).unwrap();
        robot.refresh();
        (robot.slot("scarf").unwrap().attachment_id().unwrap(), drawn_slots(&robot).contains(&"hat".into()))
    };
    let (red, violet) = (look(&[]).0, look(&["violet"]).0);
    assert_ne!(red, violet);
    assert_eq!(look(&["violet", "party"]), (violet, true));
    assert_eq!(look(&["violet", "default"]), (red, false), "the later one wins");
}

/// The direction of a bone, in degrees, some frames after something is done to a robot that stands still.
fn heading_after(export: &[u8], bone: &str, frames: usize, act: impl Fn(&mut Player)) -> f64 {
    let mut robot = robot::stopped(export);
    steps(&mut robot, 5, FRAME);
    act(&mut robot);
    steps(&mut robot, frames, FRAME);
    let [a, _, c, ..] = world(&robot, bone);
    super::degrees_of([a, c]).rem_euclid(360.0)
}

#[test]
fn physics_feels_a_move_and_not_a_teleport() {
    for export in JSONS {
        let antenna = |act: fn(&mut Player)| heading_after(export, "antenna", 2, act);
        let moved = antenna(|robot| robot.set_position(20.0, 0.0).unwrap());
        assert!(moved > 98.0 + 5.0, "its tip should stay behind, but it points at {moved}");
        assert_within(1e-3, [antenna(|_| {}), antenna(|robot| robot.teleport(2000.0, -300.0).unwrap())], [98, 98]);
        let carried = antenna(|robot| robot.carry_physics(Transform::from_translation(20.0, 0.0)).unwrap());
        assert_near([carried], [moved]);
    }
}

#[test]
fn forces_turn_gravity_and_wind() {
    for export in JSONS {
        // The scarf points left, at 180°, so more than that is down.
        let scarf =
            |wind, gravity| heading_after(export, "scarf1", 120, |robot| robot.set_forces(wind, gravity).unwrap());
        let [none, down, up] = [0.0, -1.0, 1.0].map(|y| scarf([0.0; 2], [0.0, y]) - 180.0);
        assert!(none.abs() < 0.01 && down > 1.0, "{none}, {down}");
        assert_within(0.01, [up], [-down]);
        // Its wind is −4 and its gravity 14.
        assert_within(0.01, [scarf([0.0, 3.5], [0.0; 2]) - 180.0], [down]);
    }
}

/// A root whose x is 10 in the setup pose and 50 in `hold`, and goes from 10 to 110 in `slide`: in each format.
fn sliders() -> [Player; 3] {
    let spine = |version: &str| {
        robot::stopped(format!(
            r#"{{"skeleton": {{"spine": "{version}"}}, "bones": [{{"name": "root", "x": 10}}], "animations": {{
                "hold": {{"bones": {{"root": {{"translatex": [{{"value": 40}}, {{"time": 1, "value": 40}}]}}}}}},
                "slide": {{"bones": {{"root": {{"translatex": [{{}}, {{"time": 1, "value": 100}}]}}}}}}
            }}}}"#
        ))
    };
    let slide = timeline("bone", "root", "x", serde_json::json!([[0, 10], [1, 110]]));
    let openbone = Draft::default().set("skeleton.bones.0.x", 10).animation("hold", [hold("x", 50.0)]);
    [openbone.animation("slide", [slide]).stopped(), spine("4.2.00"), spine("4.3.00")]
}

fn quarters<const N: usize>(player: &mut Player) -> [f64; N] {
    [(); N].map(|()| {
        player.advance(0.25);
        local_x(player)
    })
}

#[test]
fn fading_out_reaches_the_setup_pose_and_empties_the_track_in_every_format() {
    for mut player in sliders() {
        player.play("hold").unwrap();
        player.advance(0.25);
        player.fade_out(0, 1.0).unwrap();
        assert_near(quarters::<7>(&mut player), [40, 30, 20, 10, 10, 10, 10]);
        assert_eq!(player.tracks().count(), 0);
    }
}

#[test]
fn a_queued_fade_out_uncovers_the_lower_track_in_every_format() {
    for mut player in sliders() {
        player.play("hold").unwrap();
        player.play_with("slide", PlayOptions::new().track(1).looping(false)).unwrap();
        player.queue_fade_out(1, 0.5, 1.0).unwrap();
        let [.., at_its_end] = quarters::<4>(&mut player);
        let [.., afterwards] = quarters::<6>(&mut player);
        assert_near([at_its_end, afterwards], [110, 50]);
        assert_eq!(player.tracks().count(), 1);
    }
}

#[test]
fn an_additive_track_adds_its_difference_from_setup_in_every_format() {
    for mut player in sliders() {
        player.play("hold").unwrap();
        player.play_with("slide", PlayOptions::new().track(1).additive(true).alpha(0.5)).unwrap();
        assert_near(quarters::<3>(&mut player), [62.5, 75.0, 87.5]);
    }
}

#[test]
fn a_reversed_animation_runs_from_its_end_in_every_format() {
    for mut player in sliders() {
        player.play_with("slide", PlayOptions::new().reverse(true).looping(false)).unwrap();
        assert_near(quarters::<5>(&mut player), [85, 60, 35, 10, 10]);
    }
}

#[test]
fn a_bone_that_a_path_lists_twice_is_moved_twice() {
    let export = r#"{"skeleton": {"spine": "4.3.0"},
        "bones": [{"name": "root"}, {"name": "rider", "parent": "root", "x": 40}],
        "slots": [{"name": "road", "bone": "root", "attachment": "road"}],
        "constraints": [{"name": "ride", "type": "path", "bones": ["rider", "rider"], "slot": "road",
            "spacingMode": "percent", "spacing": 1, "mixRotate": 0, "mixX": 0.5}],
        "skins": [{"name": "default", "attachments": {"road": {"road": {"type": "path", "vertexCount": 6,
            "lengths": [90, 90], "vertices": [-30, 0, 0, 0, 30, 0, 60, 0, 90, 0, 120, 0]}}}}]}"#;
    let mut player = Player::builder(&ossein::Document::loader().load(export.as_bytes()).unwrap()).build().unwrap();
    player.refresh();
    // Halfway to the start, and then halfway to the end.
    assert_within(1e-9, player.bone("rider").unwrap().world().position(), [55, 0]);
}
