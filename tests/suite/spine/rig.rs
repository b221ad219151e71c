//! Documents that take their rig from an export.

use ossein::draw::TextureSource;
use ossein::{Document, Encoding, PlayOptions, Player};
use ossein_tests::robot::{self, EXPORTS, JSON};
use ossein_tests::*;
use serde_json::{Value as Json, json};

use super::{assert_mentions, drawn_slots, in_repository, sounds};

const FRAME: f64 = 1.0 / 60.0;

fn on_robot() -> Draft {
    Draft::default().set("rig", json!({"spine": "robot/robot.json"})).set("skeleton.bones", json!([]))
}

#[track_caller]
fn play(draft: &Draft, export: &[u8]) -> Player {
    let document = robot::rig_loader(export).load(draft.text().as_bytes()).unwrap();
    assert_eq!(document.warnings(), []);
    Player::new(&document).unwrap()
}

fn looping(draft: Draft, animation: &str) -> Draft {
    draft.layer(animation, json!([{"name": animation, "animation": animation, "loop": true}]), json!([]))
}

/// All that shows: the bones, the order of the slots, and each vertex with its uv and colours.
fn picture(player: &Player) -> impl PartialEq + std::fmt::Debug + use<> {
    let bones = Vec::from_iter(player.bones().map(|bone| bone.world().to_array()));
    (bones, drawn_slots(player), drawn(player).vertices().to_vec())
}

#[test]
fn it_loads_alike_from_disk_from_bytes_and_in_binary() {
    let binary = Document::convert(&example("robot"), Encoding::Binary).unwrap();
    let from_disk = Document::open(in_repository("examples/robot.obone")).unwrap();
    let documents = [from_disk, robot::with_machine(), robot::rig_loader(JSON.as_bytes()).load(&binary).unwrap()];
    let [first, rest @ ..] = documents.map(|document| {
        assert_eq!((document.warnings(), document.atlas()), (&[][..], Some("robot/robot.atlas")));
        assert_eq!(document.textures()[0].source, TextureSource::File("robot/robot.png".into()));
        let mut robot = Player::new(&document).unwrap();
        robot.fire("jump").unwrap();
        steps(&mut robot, 30, FRAME);
        assert!(position(&robot, "lift")[1] > 80.0 && drawn_slots(&robot).contains(&"jet".into()));
        picture(&robot)
    });
    assert!(rest.iter().all(|other| *other == first));
}

#[test]
fn the_files_that_it_lacks_are_named_one_by_one() {
    let machine = example("robot");
    let loader = Document::loader();
    assert_eq!(loader.load(&machine).unwrap_err().missing_file(), Some("robot/robot.json"));
    let loader = loader.file("robot/robot.json", JSON.as_bytes());
    assert_eq!(loader.load(&machine).unwrap_err().missing_file(), Some("robot/robot.atlas"));
}

#[test]
fn a_rig_that_cannot_be_used_is_an_error() {
    let error = |rig: Json, export: &[u8]| {
        robot::rig_loader(export).load(on_robot().set("rig", rig).text().as_bytes()).unwrap_err().to_string()
    };
    let rig = || json!({"spine": "robot/robot.json"});
    assert_mentions(error(json!("robot.json"), b""), &["rig", "{\"spine\":"]);
    assert_mentions(error(json!({"spine": "/robot.json"}), b""), &["rig.spine", "relative"]);
    assert_mentions(error(rig(), &example("robot")), &["robot/robot.json", "not a Spine export"]);
    assert_mentions(error(rig(), &robot::BINARIES[0][..900]), &["robot/robot.json", "byte"]);
}

#[test]
fn what_belongs_in_the_export_is_ignored_with_a_warning() {
    let draft = on_robot()
        .animation("extra", [])
        .push("skeleton.ik", json!({"name": "reach"}))
        .push("skeleton.slots", json!({"name": "head", "bone": "root"}));
    let document = robot::rig_loader(JSON.as_bytes()).load(draft.text().as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(document.warnings().iter().map(|warning| warning.code)), ["ignored"; 3]);
    assert_eq!((document.animations().len(), document.slot("head").unwrap().bone()), (5, "head"));
}

#[test]
fn a_settled_state_poses_exactly_as_its_animation_on_a_track() {
    for export in EXPORTS {
        for animation in robot::load(export).animations() {
            let mut state = play(&looping(on_robot(), animation.name), export);
            let mut track = Player::builder(&robot::load(export)).animation(animation.name).build().unwrap();
            for frame in 0..=(animation.duration * 16.0) as usize + 4 {
                assert!(picture(&state) == picture(&track), "{} differs in frame {frame}", animation.name);
                assert_eq!(heard(&mut state, &["event"]), heard(&mut track, &["event"]));
                state.advance(0.0625);
                track.advance(0.0625);
            }
        }
    }
}

#[test]
fn settled_layers_pose_as_tracks_do() {
    let animations = ["hum", "walk", "wave"];
    for export in robot::JSONS {
        let mut layers = play(&animations.into_iter().fold(on_robot(), looping), export);
        let mut tracks = robot::stopped(export);
        for (track, animation) in animations.into_iter().enumerate() {
            tracks.play_with(animation, PlayOptions::new().track(track)).unwrap();
        }
        tracks.refresh();
        layers.reset_physics();
        tracks.reset_physics();
        for _ in 0..70 {
            layers.advance(0.05);
            tracks.advance(0.05);
            assert_eq!(drawn_slots(&layers), drawn_slots(&tracks));
            // A higher track reaches its value by a sum that rounds differently.
            assert_within(1e-4, positions(drawn(&layers).vertices()), positions(drawn(&tracks).vertices()));
        }
    }
}

#[test]
fn a_blend_and_a_fade_mix_an_export_s_animations_evenly() {
    let export = json!({
        "skeleton": {"spine": "4.3.00"},
        "bones": [{"name": "root", "x": 10}],
        "animations": {
            "near": {"bones": {"root": {"translatex": [{"value": 20}, {"time": 1, "value": 20}]}}},
            "far": {"bones": {"root": {"translatex": [{"value": 100}, {"time": 1, "value": 100}]}}},
        },
    });
    let blend = json!([{"animation": "near", "value": 0}, {"animation": "far", "value": 1}]);
    let states = json!([{"name": "blend", "type": "blend1d", "blendInput": "mix", "blend": blend}, {"name": "rest"}]);
    let transitions = json!([{"from": "blend", "to": "rest", "duration": 1, "conditions": [{"input": "stop"}]}]);
    let draft = on_robot().input("mix", 0.25).trigger("stop").layer("main", states, transitions);
    let mut player = play(&draft, export.to_string().as_bytes());
    assert_near([local_x(&player)], [50]);
    player.set("mix", 0).unwrap();
    player.fire("stop").unwrap();
    player.advance(0.25);
    assert_near([local_x(&player)], [25]);
}

#[test]
fn a_listener_uses_the_rig_s_bounding_box_or_attachment() {
    let mut robot = play(&on_robot().reporter("touch", "click").reporter("foot-near", "down"), JSON.as_bytes());
    let mut click = |x, y| {
        robot.pointer_down(x, y);
        robot.pointer_up(x, y);
        robot.advance(FRAME);
        heard(&mut robot, &["event"])
    };
    // The box is 84 wide at the body, and about 114 at the head.
    assert_eq!([click(0.0, 110.0), click(50.0, 200.0)], [["event click"]; 2]);
    assert_eq!(click(50.0, 110.0), [""; 0]);
    assert_eq!(click(-12.0, 10.0), ["event down"]);
}

#[test]
fn an_event_takes_another_sound_and_keeps_its_keys_levels() {
    let draft = on_robot()
        .set("audio.assets", json!([{"name": "chime", "src": "chime.wav"}]))
        .set("events", json!(["beep", "footstep"].map(|name| json!({"name": name, "audio": "chime", "volume": 0.5}))));
    let heard_in = |animation| {
        let mut robot = play(&looping(draft.clone(), animation), JSON.as_bytes());
        steps(&mut robot, 3, 0.25);
        sounds(&mut robot)
    };
    assert_eq!(heard_in("wave"), [("chime".into(), 0.25, -0.25), ("chime".into(), 0.375, 0.5)]);
    assert_eq!(heard_in("jump"), [("chime".into(), 0.5, 0.0)]);
}

#[test]
fn a_text_in_one_of_the_rig_s_slots_keeps_that_slot_s_depth_and_new_slots_are_in_front() {
    let mut robot = Player::new(&robot::with_machine()).unwrap();
    robot.set("name", "NUT").unwrap();
    // By then the rig has keyed its draw order.
    steps(&mut robot, 8, 0.25);
    assert_eq!(robot.slot("badge").unwrap().text().as_deref(), Some("NUT"));
    let drawn = drawn_slots(&robot);
    let depths =
        ["body", "badge", "hand-near", "spark"].map(|slot| drawn.iter().position(|name| name == slot).unwrap());
    assert!(depths.is_sorted());
    assert_eq!(robot.draw_order().last().unwrap().name(), "jet");
}

#[test]
fn an_added_bone_follows_a_constrained_one() {
    let draft = looping(on_robot(), "walk").bone("tip", json!({"parent": "antenna", "x": 32, "inherit": "normal"}));
    for export in robot::JSONS {
        let mut robot = play(&draft, export);
        steps(&mut robot, 20, FRAME);
        let [a, b, c, d, x, y] = world(&robot, "antenna");
        assert_near(world(&robot, "tip"), [a, b, c, d, x + 32.0 * a, y + 32.0 * c]);
    }
}

#[test]
fn a_slider_and_a_binding_drive_the_rig_from_an_input() {
    let slider = json!({"animation": "jump", "input": "level", "mix": 1, "from": 0, "to": 1, "timeTo": 0.46});
    let binding = |target, object, property, most| {
        json!({"input": "level", "target": target, "object": object, "property": property,
               "inMin": 0, "inMax": 1, "outMin": 0, "outMax": most})
    };
    let draft = on_robot()
        .input("level", 1)
        .push("skeleton.sliders", slider)
        .in_machine("bindings", binding("path", "orbit", "position", 0.5))
        .in_machine("bindings", binding("bone", "orbit", "rotation", 90.0));
    for export in robot::JSONS {
        let robot = play(&draft, export);
        assert_within(0.01, position(&robot, "lift"), [0, 84]);
        // Half way round is the far end of an axis of 92, about (0, 196).
        assert_within(0.1, position(&robot, "spark"), [0, 104]);
    }
}

#[test]
fn a_fade_between_states_switches_attachments_halfway() {
    let states = json!([{"name": "idle", "animation": "idle"}, {"name": "wave", "animation": "wave"}]);
    let transitions = json!([{"from": "idle", "to": "wave", "duration": 1, "conditions": [{"input": "go"}]}]);
    let mut robot = play(&on_robot().trigger("go").layer("main", states, transitions), JSON.as_bytes());
    robot.fire("go").unwrap();
    for expected in ["eyes", "happy"] {
        robot.advance(0.375);
        assert_eq!(robot.slot("eyes").unwrap().attachment(), Some(expected));
    }
}

#[test]
fn a_looping_state_fires_its_first_keys_once_at_once_and_its_last_only_at_its_end() {
    let export = json!({
        "skeleton": {"spine": "4.3.00"},
        "bones": [{"name": "root"}],
        "events": {"first": {}, "last": {}},
        "animations": {"beat": {"events": [{"name": "first"}, {"time": 1, "name": "last"}]}},
    });
    let mut player = play(&looping(on_robot(), "beat"), export.to_string().as_bytes());
    let mut events_in = |seconds| {
        player.advance(seconds);
        heard(&mut player, &["event"])
    };
    assert_eq!(events_in(0.0), ["event first"]);
    assert_eq!([events_in(0.0), events_in(0.5)], [[""; 0]; 2]);
    assert_eq!(events_in(0.75), ["event last", "event first"]);
}
