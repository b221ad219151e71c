//! Queries on bounding boxes, and the bounds of the picture.

use ossein::{BoundingBox, Document, PlayOptions, Player, Rect};
use ossein_tests::*;
use serde_json::json;

/// A triangle, and in front of it a square that covers its corner at the origin.
fn target() -> Player {
    Draft::default()
        .slot("triangle", json!({"type": "boundingBox", "vertices": [0, 0, 20, 0, 0, 20]}))
        .slot("square", json!({"type": "boundingBox", "vertices": [-5, -5, 5, -5, 5, 5, -5, 5]}))
        .play()
}

fn names<'a>(player: &Player, boxes: impl IntoIterator<Item = BoundingBox<'a>>) -> Vec<&str> {
    boxes.into_iter().map(|each| player.slot(each.slot).unwrap().name()).collect()
}

#[test]
fn a_point_finds_the_boxes_around_it_from_the_back() {
    let player = target();
    let boxes = player.bounding_boxes();
    assert_eq!(boxes.extent(), Some(Rect { min: [-5.0, -5.0], max: [20.0, 20.0] }));
    assert_eq!(names(&player, boxes.at_point([1.0, 1.0])), ["triangle", "square"]);
    assert_eq!(names(&player, boxes.at_point([15.0, 15.0])), [""; 0]);
}

#[test]
fn a_segment_finds_the_boxes_that_it_crosses_or_lies_in() {
    let player = target();
    let boxes = player.bounding_boxes();
    assert_eq!(names(&player, boxes.on_segment([-50.0, 10.0], [50.0, 10.0])), ["triangle"]);
    assert_eq!(names(&player, boxes.on_segment([-2.0, -2.0], [-1.0, -1.0])), ["square"]);
    assert_eq!(names(&player, boxes.on_segment([15.0, 15.0], [19.0, 12.0])), [""; 0]);
}

#[test]
fn snapshots_overlap_by_their_outlines_and_outlast_the_pose() {
    let mut player = target();
    let at_home = player.bounding_boxes();
    for (offset, expected) in [(12.0, vec!["triangle", "square"]), (16.0, vec![])] {
        player.set_position(offset, offset).unwrap();
        player.refresh();
        let moved = player.bounding_boxes();
        assert_eq!(names(&player, at_home.first_overlap(&moved).into_iter().flat_map(<[_; 2]>::from)), expected);
    }
}

#[test]
fn a_snapshot_is_taken_into_the_space_where_its_player_is_placed() {
    let player = target();
    let mut boxes = player.bounding_boxes();
    boxes.transform(ossein::Transform::from_array([-2.0, 0.0, 0.0, 1.0, 100.0, 0.0]));
    assert_eq!(boxes.extent(), Some(Rect { min: [60.0, -5.0], max: [110.0, 20.0] }));
    assert_eq!(names(&player, boxes.at_point([70.0, 1.0])), ["triangle"]);
}

#[test]
fn a_box_that_is_not_shown_is_not_listed() {
    let mut player = target();
    player.set_attachment("triangle", None).unwrap();
    player.refresh();
    assert_eq!(names(&player, player.bounding_boxes().iter()), ["square"]);
}

fn corners(player: &Player) -> Vec<f64> {
    player.bounds().map_or(Vec::new(), |bounds| [bounds.min, bounds.max].concat())
}

#[test]
fn the_bounds_are_those_of_what_shows_and_not_of_bones_or_boxes() {
    let far = json!({"type": "boundingBox", "vertices": [90, 0, 99, 0, 90, 9]});
    let draft = Draft::default().slot("body", square()).slot("far", far).bone("arm", json!({"y": 30, "length": 50}));
    let mut player = draft.merge("skeleton.bones.0", json!({"x": 5, "rotation": 90, "scaleX": -2})).play();
    assert_near(corners(&player), [-5, -20, 15, 20]);
    player.set_slot_color("body", ossein::Color::new(1.0, 1.0, 1.0, 0.0)).unwrap();
    player.refresh();
    assert_eq!(player.bounds(), None);
}

#[test]
fn the_bounds_have_room_for_a_text_that_overflows_its_box() {
    let label = json!({"type": "text", "text": "{word}", "width": 20, "height": 10, "size": 8, "align": "left"});
    let player = Draft::default().input("word", "WWWWW\nw\nw").slot("label", label).play();
    // Five ems from the left edge, three lines of 1.2, and a quarter of an em all round.
    assert_near(corners(&player), [-12.0, -16.4, 32.0, 16.4]);
}

/// Returns how many times as wide or as high as the vertices the bounds are.
#[track_caller]
fn assert_bounds_hold_the_vertices(player: &Player) -> f64 {
    let buffer = drawn(player);
    let Some(least) = Rect::around(buffer.vertices().iter().map(|vertex| vertex.position.map(f64::from))) else {
        return 1.0;
    };
    let bounds = player.bounds().unwrap();
    let looseness = [0, 1].map(|axis| {
        // Vertices have 32 bits.
        let holds = bounds.min[axis] <= least.min[axis] + 1e-3 && least.max[axis] - 1e-3 <= bounds.max[axis];
        assert!(holds, "{bounds:?} does not hold {least:?} in {player:?}");
        (bounds.max[axis] - bounds.min[axis]) / (least.max[axis] - least.min[axis])
    });
    looseness[0].max(looseness[1])
}

#[test]
fn the_bounds_hold_each_slot_in_every_animation() {
    let openbone = EXAMPLES.map(example).into_iter().chain([EVERYTHING.into()]).map(load);
    let documents: Vec<Document> = openbone.chain(robot::JSONS.map(robot::load)).collect();
    for document in &documents {
        for (index, animation) in document.animations().enumerate() {
            let mut player = Player::builder(document).animation(animation.name).build().unwrap();
            player.set_position(300.0, -200.0).unwrap();
            player.set_scale(-1.5, 0.75).unwrap();
            player.play_with(animation.name, PlayOptions::new().track(1).additive(true).alpha(0.5)).unwrap();
            // One slot at a time, or the outermost would hide the faults of the rest.
            for shown in document.slots() {
                player.release_all();
                for slot in document.slots().filter(|slot| slot.id() != shown.id()) {
                    player.set_attachment(slot.id(), None).unwrap();
                }
                player.advance(0.05 + 0.01 * index as f64);
                assert_bounds_hold_the_vertices(&player);
            }
        }
    }
}

#[test]
fn a_characters_bounds_are_not_much_too_large() {
    let mut robot = Player::new(&robot::load(robot::JSONS[0])).unwrap();
    robot.advance(0.25);
    assert!(assert_bounds_hold_the_vertices(&robot) < 1.5);
}

#[test]
fn the_bounds_hold_a_mesh_whose_weights_do_not_add_up_to_one() {
    for [root, arm] in [[0.25, 0.25], [1.0, 1.5], [2.0, -1.0], [0.0, 0.0]] {
        let vertex = |x: f64, y: f64| json!([2, 0, x, y, root, 1, x, y, arm]);
        let vertices = [vertex(0.0, 0.0), vertex(10.0, 0.0), vertex(0.0, 10.0), vertex(5.0, 5.0)];
        let mut vertices: Vec<_> = vertices.iter().flat_map(|vertex| vertex.as_array().unwrap().clone()).collect();
        // One ordinary vertex.
        (vertices[4], vertices[8]) = (1.into(), 0.into());
        let mesh = json!({"type": "mesh", "path": "page", "uvs": [0, 0, 1, 0, 0, 1, 1, 1], "triangles": [0, 1, 2, 1, 2, 3],
            "vertices": vertices});
        let export = json!({
            "skeleton": {"spine": "4.2.0"},
            "bones": [{"name": "root", "x": 100}, {"name": "arm", "parent": "root", "y": 50}],
            "slots": [{"name": "skin", "bone": "root", "attachment": "skin"}],
            "skins": [{"name": "default", "attachments": {"skin": {"skin": mesh}}}],
        });
        let loader = Document::loader().file("rig.atlas", b"page.png\nsize:8,8\npage\nbounds:0,0,8,8\n".as_slice());
        let player = Player::new(&loader.atlas("rig.atlas").load(export.to_string().as_bytes()).unwrap()).unwrap();
        assert_eq!(drawn(&player).vertices().len(), 4);
        assert_bounds_hold_the_vertices(&player);
    }
}
