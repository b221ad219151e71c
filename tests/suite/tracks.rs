//! Animations on tracks: fades, queues, completion and seeking.

use ossein::{Error, PlayOptions, Player};
use ossein_tests::*;
use serde_json::json;

const ONCE: PlayOptions = PlayOptions::new().looping(false);

fn stage() -> Player {
    let hide = timeline("slot", "hat", "attachment", json!([[0, null]]));
    Draft::default()
        .slot("hat", square())
        .animation("old", [hold("x", 100.0), hold("y", 40.0), hold("rotation", 170.0), hide])
        .animation("new", [hold("x", 200.0), hold("scaleX", 5.0), hold("rotation", -170.0)])
        .animation("slide", [ramp("x", 100.0)])
        .event_key(2, 0.5, "half")
        .stopped()
}

fn playing(player: &Player) -> Vec<&str> {
    player.tracks().filter_map(|track| track.animation).collect()
}

#[test]
fn a_fade_mixes_shared_values_and_mixes_out_the_rest() {
    let mut player = stage();
    player.play("old").unwrap();
    player.play_with("new", PlayOptions::new().fade(1.0)).unwrap();
    player.advance(0.25);
    let pose = player.bone("root").unwrap().local();
    assert_near([pose.x, pose.y, pose.scale_x, pose.rotation], [125, 30, 2, 175]);
    player.advance(0.5);
    assert_eq!(player.slot("hat").unwrap().attachment(), None, "a switch is held until the fade is over");
    player.advance(0.25);
    assert_eq!((position(&player, "root"), player.slot("hat").unwrap().attachment()), ([200.0, 0.0], Some("hat")));
}

#[test]
fn an_incoming_switch_happens_half_way_through_the_fade() {
    let mut player = stage();
    player.set_default_fade(1.0).unwrap();
    player.play("new").unwrap();
    player.play("old").unwrap();
    for hat in [Some("hat"), None] {
        player.advance(0.25);
        assert_eq!(player.slot("hat").unwrap().attachment(), hat);
    }
}

#[test]
fn the_default_fade_is_a_fifth_of_a_second_and_an_empty_track_has_none() {
    let mut player = stage();
    for (animation, x) in [("old", 100), ("new", 150)] {
        player.play(animation).unwrap();
        player.advance(0.1);
        assert_near([local_x(&player)], [x]);
    }
}

#[test]
fn a_higher_track_lies_over_a_lower_one_by_its_alpha() {
    let mut player = stage();
    player.play_with("new", PlayOptions::new().track(7).alpha(0.25)).unwrap();
    player.play("old").unwrap();
    player.refresh();
    assert_eq!(position(&player, "root"), [125.0, 40.0]);
    player.set_track_alpha(7, 0.5).unwrap();
    player.refresh();
    assert_eq!(local_x(&player), 150.0);
    player.clear_track(7);
    player.refresh();
    assert_eq!((local_x(&player), playing(&player)), (100.0, vec!["old"]));
    assert_eq!(player.set_track_alpha(7, 1.0), Err(Error::NotPlaying));
}

#[test]
fn a_loop_completes_each_cycle_and_anything_else_once_and_holds() {
    for (looping, completions, x) in [(true, 2, 50.0), (false, 1, 100.0)] {
        let mut player = stage();
        player.play_with("slide", PlayOptions::new().looping(looping)).unwrap();
        steps(&mut player, 10, 0.25);
        assert_eq!((heard(&mut player, &["complete slide"]).len(), local_x(&player)), (completions, x));
    }
}

#[test]
fn a_queued_animation_starts_at_the_end_and_shows_a_frame_later() {
    let mut player = stage();
    player.play_with("old", ONCE).unwrap();
    player.queue("slide", ONCE.fade(0.0)).unwrap();
    steps(&mut player, 2, 0.75);
    assert_eq!(heard(&mut player, &[""]), ["start old", "complete old", "start slide"]);
    assert_eq!(local_x(&player), 100.0);
    player.advance(0.25);
    assert_eq!(local_x(&player), 25.0, "time left over is not carried across");
}

#[test]
fn a_queued_delay_counts_from_the_start_of_the_animation_before() {
    let mut player = stage();
    player.play("old").unwrap();
    player.advance(0.25);
    player.queue("new", ONCE.delay(0.75)).unwrap();
    for animation in ["old", "new"] {
        player.advance(0.25);
        assert_eq!(playing(&player), [animation]);
    }
}

#[test]
fn playing_drops_the_queue() {
    let mut player = stage();
    player.queue("old", ONCE).unwrap();
    player.queue("new", ONCE).unwrap();
    player.play_with("slide", ONCE).unwrap();
    steps(&mut player, 3, 1.0);
    assert_eq!(playing(&player), ["slide"]);
}

#[test]
fn an_outgoing_animation_moves_on_but_fires_nothing() {
    let mut player = stage();
    player.play("slide").unwrap();
    player.play_with("new", PlayOptions::new().fade(1.0)).unwrap();
    player.advance(0.5);
    assert_eq!((local_x(&player), heard(&mut player, &["event"])), (125.0, vec![]));
}

#[test]
fn the_players_speed_and_the_tracks_multiply() {
    let mut player = stage();
    player.play("slide").unwrap();
    player.set_speed(0.5).unwrap();
    player.set_track_speed(0, 3.0).unwrap();
    player.advance(0.5);
    assert_eq!(local_x(&player), 75.0);
}

#[test]
fn seeking_poses_at_once_and_fires_nothing_on_the_way() {
    let mut player = stage();
    assert_eq!(player.seek(0.5), Err(Error::NotPlaying));
    player.play("slide").unwrap();
    player.seek(0.75).unwrap();
    assert_eq!(local_x(&player), 75.0);
    player.advance(0.125);
    assert_eq!(heard(&mut player, &["event"]), [""; 0]);
    player.seek(0.25).unwrap();
    player.advance(0.25);
    assert_eq!((local_x(&player), heard(&mut player, &["event"])), (50.0, vec!["event half".into()]));
}

#[test]
fn seeking_gives_the_same_picture_from_anywhere() {
    let document = load(EVERYTHING);
    let [fresh, played] = [0, 50].map(|frames| {
        let mut player = Player::builder(&document).animation("busy").build().unwrap();
        steps(&mut player, frames, 0.03);
        player.seek(0.31).unwrap();
        drawn(&player)
    });
    assert!(fresh.items().any(|item| item.particle_colors.is_some()));
    assert_eq!(fresh.vertices(), played.vertices());
}
