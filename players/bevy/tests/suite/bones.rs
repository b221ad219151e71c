//! Followers, targets, root motion, bounding boxes and physics.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use ossein::{Player, RootAxes};
use ossein_bevy::{BoneTarget, FollowBone, OsseinBoxes, RootMotion};
use ossein_tests::{Draft, assert_within, local_x, position, ramp, world};
use serde_json::json;

use crate::game::{Extra, FRAME_SECONDS, Game, logged};

/// Bevy's transforms are `f32`.
const NEAR: f64 = 1e-3;

fn at(game: &Game, entity: Entity, point: Vec3) -> [f64; 3] {
    game.get::<GlobalTransform>(entity).transform_point(point).as_dvec3().to_array()
}

/// Its root moves by one unit a frame.
fn sliding_arm() -> Draft {
    Draft::default().bone("hand", json!({"y": 10, "rotation": 90, "scaleY": -2})).animation("slide", [ramp("x", 64.0)])
}

#[test]
fn a_follower_is_on_its_bone_in_the_same_frame() {
    let mut game = Game::new(Extra::Nothing);
    let mirrored = Transform::from_xyz(100.0, 0.0, 5.0).with_scale(Vec3::new(-1.0, 1.0, 1.0));
    let owner = game.start((game.load_draft(&sliding_arm()), mirrored));
    let sword =
        game.world_mut().spawn((FollowBone::new("hand"), Transform::from_xyz(0.0, 0.0, 0.5), ChildOf(owner))).id();
    game.frames(3);
    assert_within(NEAR, at(&game, sword, Vec3::ZERO), [96.0, 10.0, 5.5]);
    assert_within(NEAR, at(&game, sword, Vec3::new(3.0, 1.0, 0.0)), [94.0, 13.0, 5.5]);
}

#[test]
fn an_unknown_bone_is_logged_once() {
    let mut game = Game::new(Extra::Nothing);
    let owner = game.start((game.load_draft(&sliding_arm()), RootMotion::new("rooot", RootAxes::X)));
    game.world_mut().spawn((FollowBone::new("hnad"), ChildOf(owner)));
    game.world_mut().spawn(BoneTarget::new(owner, "handd"));
    game.frames(3);
    assert_eq!(["rooot", "hnad", "handd"].map(|name| logged(&["ERROR", name, "root, hand"])), [1; 3]);
}

#[test]
fn a_bone_goes_to_its_target_until_that_is_gone() {
    let mut game = Game::new(Extra::Nothing);
    let draft =
        Draft::default().bone("arm", json!({"x": 5, "rotation": 90})).bone("hand", json!({"parent": "arm", "x": 7}));
    let owner =
        game.start((game.load_draft(&draft), Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::splat(2.0))));
    let target = (BoneTarget::new(owner, "hand").with_rotation(), Transform::from_xyz(140.0, 60.0, 0.0));
    let target = game.world_mut().spawn(target).id();
    game.update();
    assert_within(NEAR, world(game.player(owner), "hand"), [1.0, 0.0, 0.0, 1.0, 20.0, 30.0]);

    game.world_mut().despawn(target);
    game.update();
    assert_within(NEAR, position(game.player(owner), "hand"), [5.0, 7.0]);
}

#[test]
fn root_motion_moves_the_entity_the_way_it_faces_and_not_the_pose() {
    let mut game = Game::new(Extra::Nothing);
    let upwards = Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0));
    let walker = game.start((game.load_draft(&sliding_arm()), upwards, RootMotion::new("root", RootAxes::X)));
    // On past the end of the loop.
    game.frames(79);
    assert_within(NEAR, at(&game, walker, Vec3::ZERO), [0.0, 160.0, 0.0]);
    assert_within(NEAR, [local_x(game.player(walker))], [0.0]);

    game.world_mut().entity_mut(walker).remove::<RootMotion>();
    game.update();
    assert_within(NEAR, [local_x(game.player(walker))], [17.0]);
}

#[test]
fn boxes_are_in_the_world_and_meet_those_of_other_entities() {
    let mut game = Game::new(Extra::Nothing);
    let wedge = game
        .load_draft(&Draft::default().slot("body", json!({"type": "boundingBox", "vertices": [0, 0, 20, 0, 0, 20]})));
    let left = game.start((wedge.clone(), OsseinBoxes::default(), Transform::from_xyz(100.0, 0.0, 0.0)));
    let right = game.start((wedge, OsseinBoxes::default(), Transform::from_xyz(130.0, 0.0, 0.0)));
    let meet = |game: &Game| game.get::<OsseinBoxes>(left).first_overlap(game.get::<OsseinBoxes>(right)).is_some();
    assert_eq!(game.get::<OsseinBoxes>(left).at_point([105.0, 5.0]).count(), 1);
    assert!(!meet(&game));
    game.insert(right, Transform::from_xyz(130.0, 0.0, 0.0).with_scale(Vec3::new(-1.0, 1.0, 1.0)));
    game.update();
    assert!(meet(&game));
}

#[test]
fn physics_feels_the_entity_or_its_parent_move_but_not_a_teleport_or_a_flip() {
    let mut game = Game::new(Extra::Nothing);
    let cart = game.world_mut().spawn((Transform::default(), Visibility::default())).id();
    let knight = game.load("knight.obone");
    let rider = game.start((knight.clone(), ChildOf(cart)));
    let document = game.player(rider).document().clone();
    game.world_mut().despawn(rider);
    let [walker, teleported, flipped] = [(); 3].map(|()| game.world_mut().spawn(knight.clone()).id());
    let rider = game.world_mut().spawn((knight, ChildOf(cart))).id();

    // The same motion within skeleton space, and none.
    let [mut moved, mut still] = [(); 2].map(|()| Player::new(&document).unwrap());
    for frame in 0..12 {
        let x = 6.0 * frame as f32;
        for entity in [walker, cart, teleported] {
            game.insert(entity, Transform::from_xyz(x, 0.0, 0.0));
        }
        game.insert(flipped, Transform::from_scale(Vec3::new(if frame % 2 == 0 { 1.0 } else { -1.0 }, 1.0, 1.0)));
        if frame > 0 {
            game.player_mut(teleported).ignore_motion();
        }
        game.update();
        moved.set_position(x.into(), 0.0).unwrap();
        [&mut moved, &mut still].into_iter().for_each(|player| player.advance(FRAME_SECONDS));
    }
    let cape = |player: &Player| player.bone("cape-3").unwrap().world().rotation();
    assert!((cape(&moved) - cape(&still)).abs() > 2.0);
    let found = [walker, rider, teleported, flipped].map(|entity| cape(game.player(entity)));
    assert_within(NEAR, found, [&moved, &moved, &still, &still].map(cape));
}
