//! Audio commands and mutes.

use ossein::audio::{AudioCommand, Play};
use ossein::{Notice, PlayOptions, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

/// A one-shot `tick` of half a second, and a looping `hum`.
fn sounds() -> Draft {
    let audio = json!({
        "assets": [{"name": "wave", "src": "wave.wav", "duration": 1}],
        "buses": [{"name": "sfx"}, {"name": "music"}],
        "sounds": [
            {"name": "tick", "asset": "wave", "volume": 0.5, "rate": 2},
            {"name": "hum", "asset": "wave", "bus": "music", "loop": true, "fadeOut": 0.25}
        ]
    });
    Draft::default().set("audio", audio)
}

fn keyed(key: Json) -> Draft {
    sounds().animation("loop", []).push("animations.0.audio", key)
}

fn first_play(player: &mut Player) -> Play {
    player.advance(0.25);
    let Some(Notice::Audio(AudioCommand::Play(play))) = player.next_notice() else { panic!("nothing played") };
    play
}

fn press(player: &mut Player) -> Vec<String> {
    player.pointer_down(0.0, 0.0);
    player.refresh();
    heard(player, &["audio", "input"])
}

#[test]
fn a_key_multiplies_the_volume_and_replaces_the_rate() {
    let play = first_play(&mut keyed(json!({"sound": "tick", "volume": 0.5, "rate": 3})).play());
    assert_eq!((play.volume, play.rate, play.looping, &*play.source), (0.25, 3.0, false, "key:loop"));
}

#[test]
fn a_bare_asset_plays_on_the_effects_bus() {
    let play = first_play(&mut keyed(json!({"sound": "wave"})).play());
    assert_eq!((&*play.sound.asset, play.sound.bus.as_deref(), play.volume), ("wave", Some("sfx"), 1.0));
}

#[test]
fn audio_keys_sound_before_events_and_an_event_sounds_before_it_is_reported() {
    let draft = keyed(json!({"time": 0.5, "sound": "hum"})).event_key(0, 0.25, "step");
    let mut player = draft.set("events.0.audio", "tick").play();
    player.advance(0.5);
    let expected = ["audio play hum as 1 from key:loop", "audio play tick as 2 from event:step", "event step"];
    assert_eq!(heard(&mut player, &[""]), expected);
}

#[test]
fn a_looping_key_starts_once_and_stops_with_its_animation() {
    let mut player = keyed(json!({"sound": "hum"})).animation("other", []).play();
    steps(&mut player, 10, 0.25);
    player.play_with("other", PlayOptions::new().fade(0.5)).unwrap();
    assert_eq!(heard(&mut player, &["audio"]), ["audio play hum as 1 from key:loop", "audio stop 1 over 0.5"]);
}

#[test]
fn leaving_a_state_stops_its_loops_then_plays_its_exit_sounds_then_the_next_states() {
    let states = json!([
        {"name": "a", "sounds": [{"sound": "hum"}, {"sound": "tick", "on": "exit"}]},
        {"name": "b", "sounds": [{"sound": "tick", "action": "stop"}]}
    ]);
    let transitions = json!([{"from": "a", "to": "b", "duration": 0.1, "conditions": [{"input": "go"}]}]);
    let mut player = sounds().trigger("go").layer("main", states, transitions).play();
    player.fire("go").unwrap();
    player.refresh();
    let expected =
        ["audio stop 1 over 0.25", "audio play tick as 2 from state:a", "audio stop 2 over 0", "state a > b"];
    assert_eq!(heard(&mut player, &["audio", "state"]), expected);
}

#[test]
fn stopping_a_sound_finds_only_voices_that_have_not_ended() {
    let actions = json!([{"type": "stopSound", "sound": "tick", "fade": 2}, {"type": "playSound", "sound": "tick"}]);
    let mut player = sounds().listener(None, "down", actions).play();
    press(&mut player);
    player.advance(0.25);
    assert_eq!(press(&mut player), ["audio stop 1 over 2", "audio play tick as 2 from listener:down"]);
    player.advance(0.5);
    assert_eq!(press(&mut player), ["audio play tick as 3 from listener:down"]);
}

#[test]
fn the_host_fades_and_stops_a_voice() {
    let mut player = keyed(json!({"sound": "hum"})).play();
    let voice = first_play(&mut player).voice;
    player.fade_voice(voice, 0.5, 2.0).unwrap();
    player.stop_voice(voice, None).unwrap();
    player.stop_voice(voice, None).unwrap();
    assert_eq!(heard(&mut player, &["audio"]), ["audio fade 1 to 0.5 over 2", "audio stop 1 over 0.25"]);
}

#[test]
fn stopping_the_player_silences_it_at_once() {
    let mut player = keyed(json!({"sound": "hum"})).play();
    first_play(&mut player);
    player.stop();
    assert_eq!(heard(&mut player, &["audio"]), ["audio stop 1 over 0"]);
}

fn with_switch(default: bool) -> Draft {
    sounds().input("quiet", default).set("stateMachines.0.inputs.0.mutes", "music")
}

#[test]
fn a_mute_and_its_input_stay_in_step_with_one_command_each_time() {
    let toggle = json!([{"type": "setMute", "bus": "music", "muted": "toggle"}]);
    let mut player = with_switch(false).listener(None, "down", toggle).play();
    player.set("quiet", true).unwrap();
    assert_eq!(heard(&mut player, &[""]), ["audio mute music", "input quiet = true"]);
    assert_eq!((player.is_muted("music"), player.is_muted("master")), (Ok(true), Ok(false)));
    assert_eq!(press(&mut player), ["audio unmute music", "input quiet = false"]);
    player.set_muted("music", false).unwrap();
    player.set_muted("master", true).unwrap();
    assert_eq!(heard(&mut player, &[""]), ["audio unmute music", "audio mute master"]);
}

#[test]
fn at_the_start_whichever_of_a_bus_and_its_input_is_muted_wins() {
    let mut by_input = Player::new(&with_switch(true).load()).unwrap();
    assert_eq!(heard(&mut by_input, &[""]), ["audio mute music"]);
    let mut by_bus = Player::new(&with_switch(false).set("audio.buses.1.muted", true).load()).unwrap();
    assert_eq!((by_bus.next_notice(), by_bus.input("quiet")), (None, Ok(&true.into())));
}

/// A hum that a trigger ends, beside a layer that loops over this many sounding events.
fn hum_beside_a_busy_layer(keys: usize) -> Player {
    let states = json!([{"name": "humming", "sounds": [{"sound": "hum"}]}, {"name": "quiet"}]);
    let transitions = json!([{"from": "humming", "to": "quiet", "conditions": [{"input": "go"}]}]);
    sounds()
        .animation("walk", [])
        .push("events", json!({"name": "step", "audio": "tick"}))
        .set("animations.0.events", vec![json!({"time": 0.5, "event": "step"}); keys])
        .trigger("go")
        .layer("mood", states, transitions)
        .layer("legs", json!([{"name": "walking", "animation": "walk", "loop": true}]), json!([]))
        .play()
}

#[test]
fn a_long_step_loses_no_stop_and_no_state_change() {
    for (keys, overflows) in [(1, false), (2000, true)] {
        let mut player = hum_beside_a_busy_layer(keys);
        player.fire("go").unwrap();
        player.advance(3600.0);
        let lines = heard(&mut player, &["audio stop 1 ", "state", "Dropped"]);
        assert_eq!(lines[usize::from(overflows)..], ["audio stop 1 over 0.25", "state humming > quiet"], "{keys} keys");
    }
}

#[test]
fn a_flood_of_one_shots_leaves_a_loop_playing() {
    let mut player = hum_beside_a_busy_layer(2000);
    player.advance(3600.0);
    player.notices().for_each(drop);
    player.fire("go").unwrap();
    player.refresh();
    assert_eq!(heard(&mut player, &["audio"]), ["audio stop 1 over 0.25"]);
}
