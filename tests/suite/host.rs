//! What a host relies on: overrides, handles, errors, and players that share nothing.

use ossein::{BoneProperty, Color, Document, DrawBuffer, Error, Fit, Notice, PlayOptions, Player};
use ossein_tests::*;
use serde_json::json;

#[test]
fn players_documents_and_buffers_can_cross_threads() {
    fn assert_send_and_sync<T: Send + Sync>() {}
    assert_send_and_sync::<(Player, Document, DrawBuffer, Notice, Error)>();

    let mut player = Player::new(&load(EVERYTHING)).unwrap();
    std::thread::scope(|scope| scope.spawn(|| steps(&mut player, 5, 0.25)).join()).unwrap();
    player.advance(0.25);
    assert_eq!(heard(&mut player, &["error"]), [""; 0]);
}

#[test]
fn advancing_in_stages_names_them_in_order_and_plays_the_same_frame() {
    use ossein::FrameStage::{Animating, Scripts, Solving};
    let clip = Draft::default().animation("slide", [ramp("x", 100.0)]);
    let machine = clip.clone().layer("main", json!([{"name": "sliding", "animation": "slide"}]), json!([]));
    for (draft, expected) in [(clip, &[Animating, Solving][..]), (machine, &[Scripts, Animating, Solving])] {
        let (mut player, mut stages) = (draft.play(), Vec::new());
        player.set_speed(2.0).unwrap();
        player.advance_in_stages(0.25, |ended| stages.push(ended));
        assert_eq!((&stages[..], player.bone("root").unwrap().local().x), (expected, 50.0));
    }
}

#[test]
fn playing_one_player_hard_leaves_another_of_the_same_document_untouched() {
    let shared = load(EVERYTHING);
    let [mut busy, mut neighbour, mut alone] =
        [&shared, &shared, &load(EVERYTHING)].map(|each| Player::new(each).unwrap());
    for frame in 0..40 {
        busy.set("level", f64::from(frame) / 30.0).unwrap();
        busy.set_skins([None, Some("fancy")][frame as usize % 2]).unwrap();
        busy.set_text("label", Some("mine")).unwrap();
        busy.set_bone("upper", BoneProperty::ScaleX, 3.0).unwrap();
        busy.pointer_down(0.0, 0.0);
        busy.pointer_up(0.0, 0.0);
        busy.advance(0.3);

        // The script's variables show in the events that it counts, and its random numbers in the pose.
        let [seen, expected] = [&mut neighbour, &mut alone].map(|player| {
            if frame == 20 {
                player.fire("go").unwrap();
            }
            player.advance(0.05);
            let notices = format!("{:?}", Vec::from_iter(player.notices()));
            (notices, states(player).join(" "), player.slot("label").unwrap().text(), drawn(player).vertices().to_vec())
        });
        assert_eq!(seen, expected);
    }
}

fn dressed() -> Player {
    let fade = timeline("slot", "hat", "color", json!([[0, "#0000"]]));
    let draft = Draft::default().slot("hat", square()).attachment("hat", "crown", square());
    draft.animation("move", [ramp("x", 100.0), ramp("y", 100.0), fade]).play()
}

#[test]
fn a_bone_override_lasts_until_it_is_released_and_leaves_the_rest_animated() {
    let mut player = dressed();
    let root = player.document().bone_id("root").unwrap();
    player.set_bone(root, BoneProperty::X, -7.0).unwrap();
    steps(&mut player, 2, 0.25);
    assert_eq!(position(&player, "root"), [-7.0, 50.0]);
    player.release_bone(root).unwrap();
    player.advance(0.25);
    assert_eq!(position(&player, "root"), [75.0, 75.0]);
}

#[test]
fn slot_overrides_last_until_they_are_released() {
    let look = |player: &Player| {
        let hat = player.slot("hat").unwrap();
        (hat.color(), hat.dark_color(), hat.attachment().unwrap().to_owned())
    };
    let mut player = dressed();
    player.set_slot_color("hat", Color::WHITE).unwrap();
    player.set_slot_dark_color("hat", Color::BLACK).unwrap();
    player.set_attachment("hat", Some("crown")).unwrap();
    steps(&mut player, 2, 0.25);
    assert_eq!(look(&player), (Color::WHITE, Some(Color::BLACK), "crown".into()));
    player.release_slot("hat").unwrap();
    player.refresh();
    assert_eq!(look(&player), (Color::new(0.0, 0.0, 0.0, 0.0), None, "hat".into()));
}

#[test]
fn the_skeletons_position_and_scale_lie_above_its_root() {
    let mut player = Draft::default().bone("arm", json!({"x": 10, "y": 10})).play();
    player.set_position(100.0, 0.0).unwrap();
    player.set_scale(-1.0, 2.0).unwrap();
    player.refresh();
    assert_near(world(&player, "arm"), [-1, 0, 0, 2, 90, 20]);
}

#[test]
fn the_artboard_fits_a_screen_and_maps_a_pixel_back() {
    let draft = Draft::default().set("width", 200).set("height", 100).set("originX", 50).set("originY", 80);
    let view = draft.load().artboard().fit([400.0, 400.0], Fit::Contain);
    assert_eq!((view.to_screen([10.0, 30.0]), view.to_skeleton([120.0, 200.0])), ([120.0, 200.0], [10.0, 30.0]));
}

#[test]
fn an_unknown_name_is_an_error_that_lists_the_known_ones_and_changes_nothing() {
    let mut player = Player::new(&load(EVERYTHING)).unwrap();
    for (result, known) in [
        (player.set("nope", 1), "level, sway, lit, quiet, title, go"),
        (player.fire("nope"), "level, sway, lit, quiet, title, go"),
        (player.play("nope"), "busy, calm, lean"),
        (player.use_machine("nope"), "machine"),
        (player.state("nope").map(drop), "main, intro"),
        (player.set_skins(Some("nope")), "default, fancy"),
        (player.bone("nope").map(drop), "root, upper, lower"),
        (player.set_text("nope", None), "mask, picture, sleeve"),
        (player.set_attachment("picture", Some("nope")), "picture, other"),
        (player.set_muted("nope", true), "sfx, music, master"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains("\"nope\"") && message.contains(known), "{message}");
    }
    assert_eq!(states(&player), ["mixed", "lean", "plane", "busy"]);
}

#[test]
fn a_number_that_is_not_finite_is_refused() {
    let mut player = Player::new(&load(EVERYTHING)).unwrap();
    for number in [f64::NAN, f64::INFINITY] {
        for result in [
            player.set("level", number),
            player.set_speed(number),
            player.set_bone("root", BoneProperty::X, number),
            player.set_slot_color("badge", Color::new(0.0, number as f32, 0.0, 1.0)),
            player.set_position(0.0, number),
            player.set_scale(number, 1.0),
            player.play_with("busy", PlayOptions::new().fade(number)),
            player.seek(number),
        ] {
            assert!(matches!(result, Err(Error::BadValue { .. })), "{result:?}");
        }
    }
    player.advance(0.25);
    assert!(player.machine().is_some() && player.bones().all(|bone| bone.world().is_finite()));
}

#[test]
fn a_handle_of_a_larger_document_is_an_error() {
    let large = Player::new(&load(EVERYTHING)).unwrap();
    let mut small = Draft::default().input("only", 0).play();
    assert!(matches!(small.bone(large.bone("tail").unwrap().id()), Err(Error::ForeignHandle(_))));
    assert!(matches!(small.fire(large.input_handle("go").unwrap()), Err(Error::ForeignHandle(_))));
}

#[test]
fn notices_that_nobody_reads_are_dropped_oldest_first_and_counted() {
    let mut player = Draft::default().input("count", 0).play();
    let cap = untimed().queued_notices as u32;
    (1..=cap + 10).for_each(|count| player.set("count", count).unwrap());
    assert_eq!(player.next_notice(), Some(Notice::Dropped(10)));
    assert_eq!(
        heard(&mut player, &[""]),
        Vec::from_iter((11..=cap + 10).map(|count| format!("input count = {count}")))
    );
}
