//! What a restore tells the mixer.

use ossein::audio::{AudioCommand, VoiceId};
use ossein::{Notice, Player};
use ossein_tests::Draft;
use serde_json::json;

/// It starts in silence. The trigger `on` starts a hum that loops, and `off` ends it. A press rings once; a move hums.
fn radio() -> Player {
    let audio = json!({
        "assets": [{"name": "wave", "src": "wave.wav", "duration": 10}],
        "buses": [{"name": "music"}],
        "sounds": [{"name": "hum", "asset": "wave", "bus": "music", "loop": true, "fadeOut": 0.5}],
    });
    let on = |from, to, trigger| json!({"from": from, "to": to, "conditions": [{"input": trigger, "op": "fired"}]});
    let states = json!([{"name": "silent"}, {"name": "humming", "sounds": [{"sound": "hum"}]}]);
    let transitions = json!([on("silent", "humming", "on"), on("humming", "silent", "off")]);
    let draft = Draft::default().set("audio", audio).trigger("on").trigger("off").layer("radio", states, transitions);
    let playing = |sound| json!([{"type": "playSound", "sound": sound}]);
    draft.listener(None, "down", playing("wave")).listener(None, "move", playing("hum")).play()
}

fn switch(player: &mut Player, trigger: &str) {
    player.fire(trigger).unwrap();
    player.advance(0.25);
}

fn ring(player: &mut Player) {
    player.pointer_down(0.0, 0.0);
    player.pointer_up(0.0, 0.0);
    player.advance(0.25);
}

fn commands(player: &mut Player) -> Vec<String> {
    let describe = |notice| match notice {
        Notice::Audio(AudioCommand::Play(play)) => {
            Some(format!("play {} {} {}", play.voice, play.sound.name, play.volume))
        }
        Notice::Audio(AudioCommand::Stop { voice, fade, .. }) => Some(format!("stop {voice} {fade}")),
        Notice::Audio(AudioCommand::Fade { voice, volume, .. }) => Some(format!("fade {voice} {volume}")),
        Notice::Audio(AudioCommand::Mix { bus, muted, .. }) => Some(format!("mute {bus:?} {muted}")),
        _ => None,
    };
    player.notices().filter_map(describe).collect()
}

const NOTHING: [&str; 0] = [];

#[test]
fn a_rollback_leaves_alone_what_was_already_playing_and_stops_what_came_later() {
    let mut player = radio();
    switch(&mut player, "on");
    ring(&mut player);
    let snapshot = player.save();
    ring(&mut player);
    assert_eq!(commands(&mut player), ["play p1 hum 1", "play p2 wave 1", "play p3 wave 1"]);
    player.restore(&snapshot).unwrap();
    assert_eq!(commands(&mut player), ["stop p3 0"]);
    player.restore(&snapshot).unwrap();
    assert_eq!(commands(&mut player), NOTHING);
}

#[test]
fn another_player_starts_the_loops_at_their_volumes_and_takes_the_mutes_but_rings_nothing() {
    let (mut player, mut other) = (radio(), radio());
    switch(&mut player, "on");
    ring(&mut player);
    player.fade_voice(VoiceId::from_number(1), 0.25, 1.0).unwrap();
    player.set_muted("music", true).unwrap();
    // Its first voice is another sound.
    ring(&mut other);
    other.set_muted("master", true).unwrap();
    commands(&mut other);

    other.restore(player.save()).unwrap();
    assert_eq!(commands(&mut other), ["stop p1 0", "mute Some(\"music\") true", "mute None false", "play p1 hum 0.25"]);
    switch(&mut other, "off");
    assert_eq!(commands(&mut other), ["stop p1 0.5"]);
}

#[test]
fn a_loop_that_plays_on_keeps_the_source_that_was_saved() {
    let [mut by_state, mut by_listener] = [radio(), radio()];
    switch(&mut by_state, "on");
    by_listener.pointer_move(0.0, 0.0);
    by_listener.refresh();
    assert_eq!(commands(&mut by_listener), ["play p1 hum 1"]);
    by_listener.restore(by_state.save()).unwrap();
    assert!(commands(&mut by_listener).is_empty() && by_listener.save() == by_state.save());
}

#[test]
fn a_loop_that_was_faded_or_stopped_since_comes_back() {
    let mut player = radio();
    switch(&mut player, "on");
    let snapshot = player.save();
    player.fade_voice(VoiceId::from_number(1), 0.0, 1.0).unwrap();
    player.restore(&snapshot).unwrap();
    switch(&mut player, "off");
    player.restore(&snapshot).unwrap();
    assert_eq!(commands(&mut player), ["play p1 hum 1", "fade p1 0", "fade p1 1", "stop p1 0.5", "play p1 hum 1"]);
}

#[test]
fn sounds_that_the_replayed_frames_start_again_are_not_interrupted() {
    let mut player = radio();
    let snapshot = player.save();
    let frames = |player: &mut Player| {
        switch(player, "on");
        ring(player);
    };
    frames(&mut player);
    assert_eq!(commands(&mut player), ["play p1 hum 1", "play p2 wave 1"]);
    for _ in 0..3 {
        player.restore(&snapshot).unwrap();
        frames(&mut player);
    }
    assert_eq!(commands(&mut player), NOTHING);

    // The ring turns out not to have happened.
    player.restore(&snapshot).unwrap();
    switch(&mut player, "on");
    assert_eq!(commands(&mut player), ["stop p2 0"]);

    // Once the mixer has been told to stop, it must be told to start.
    player.restore(&snapshot).unwrap();
    assert_eq!(commands(&mut player), ["stop p1 0"]);
    switch(&mut player, "on");
    assert_eq!(commands(&mut player), ["play p1 hum 1"]);
}

#[test]
fn unread_news_of_what_was_undone_is_dropped() {
    let mut player = radio();
    let snapshot = player.save();
    switch(&mut player, "on");
    player.restore(snapshot).unwrap();
    let notices: Vec<_> = player.notices().collect();
    assert!(matches!(notices[..], [Notice::Audio(AudioCommand::Play(_)), Notice::Audio(AudioCommand::Stop { .. })]));
}
