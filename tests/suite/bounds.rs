//! Queries on bounding boxes, and the overall extent.

use ossein::{BoundingBox, Player, Rect};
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

#[test]
fn the_extent_covers_what_is_drawn_and_every_bone() {
    let player = Draft::default().slot("body", square()).bone("arm", json!({"y": 30, "length": 50})).play();
    assert_eq!(player.extent(), Some(Rect { min: [-10.0, -10.0], max: [50.0, 30.0] }));
}
