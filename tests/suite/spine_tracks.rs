//! Playing Spine exports where 4.2 and 4.3 part ways. The expected values were recorded from the official runtime.

use ossein::{Document, PlayOptions, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

/// Three frames in a row, a quarter of the page each.
const ATLAS: &str = "page.png
size: 40, 10
f1
bounds: 0, 0, 10, 10
f2
bounds: 10, 0, 10, 10
f3
bounds: 20, 0, 10, 10
";

/// One bone, whose slot shows a linked mesh of three frames. The mesh that it follows has two.
fn player(version: &str, animations: Json) -> Player {
    let export = json!({
        "skeleton": {"spine": version},
        "bones": [{"name": "root"}],
        "slots": [{"name": "slot", "bone": "root", "attachment": "link"}],
        "skins": [{"name": "default", "attachments": {"slot": {
            "mesh": {
                "type": "mesh", "path": "f", "sequence": {"count": 2},
                "uvs": [0, 0, 1, 0, 0, 1], "vertices": [0, 0, 1, 0, 0, 1], "triangles": [0, 1, 2],
            },
            "link": {"type": "linkedmesh", "path": "f", "sequence": {"count": 3}, "parent": "mesh", "source": "mesh"},
        }}}],
        "animations": animations,
    });
    let loader = Document::loader().file("rig.atlas", ATLAS.as_bytes()).atlas("rig.atlas");
    Player::builder(&loader.load(export.to_string().as_bytes()).unwrap()).stopped().build().unwrap()
}

/// What is read after each quarter of a second.
fn quarters<const N: usize>(player: &mut Player, read: impl Fn(&Player) -> f64) -> [f64; N] {
    std::array::from_fn(|_| {
        player.advance(0.25);
        read(player)
    })
}

#[test]
fn a_sequence_played_once_ends_with_the_followed_mesh_in_4_2_and_with_the_shown_one_in_4_3() {
    for (version, left_edges) in [("4.2.0", [0.25, 0.25, 0.25]), ("4.3.0", [0.25, 0.5, 0.5])] {
        let keys = json!({"sequence": [{"mode": "once", "delay": 0.25}, {"time": 2}]});
        let mut player = player(version, json!({"once": {"attachments": {"default": {"slot": {"mesh": keys}}}}}));
        player.play_with("once", PlayOptions::new()).unwrap();
        assert_near(quarters::<3>(&mut player, |player| drawn(player).vertices()[0].uv[0].into()), left_edges);
    }
}

#[test]
fn an_interrupted_fade_lets_go_of_the_first_animation_gradually_only_in_4_3() {
    for (version, xs) in [("4.2.0", [73.75, 82.5, 91.25, 100.0, 0.0]), ("4.3.0", [31.875, 16.25, 8.75, 0.0, 0.0])] {
        let moved = |timeline: &str, value: f64| json!({"bones": {"root": {timeline: [{"value": value}]}}});
        let animations =
            json!({"a": moved("translatex", 100.0), "b": moved("translatex", -40.0), "c": moved("translatey", 8.0)});
        let mut player = player(version, animations);
        for (animation, x) in [("a", 100.0), ("b", 65.0)] {
            player.play_with(animation, PlayOptions::new().fade(1.0)).unwrap();
            assert_near(quarters::<1>(&mut player, local_x), [x]);
        }
        player.play_with("c", PlayOptions::new().fade(1.0)).unwrap();
        assert_near(quarters::<5>(&mut player, local_x), xs);
    }
}
