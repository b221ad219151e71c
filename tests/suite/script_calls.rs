//! What scripts do to sounds, texts, skins, particles and overrides, and what they read of the layers.

use ossein::audio::AudioCommand;
use ossein::{Color, Notice, Player};
use ossein_tests::*;
use serde_json::json;

/// A player whose script runs the first of `steps` on the first press, and so on.
fn stepping(draft: Draft, steps: &[&str]) -> Player {
    let steps = steps.iter().map(|step| format!("() => {{ {step} }},")).collect::<String>();
    draft.script("steps", &format!("const steps = [{steps}]; function onPointer() {{ steps.shift()() }}")).play()
}

fn step(player: &mut Player) -> &mut Player {
    player.pointer_down(0.0, 0.0);
    player.advance(1.0 / 60.0);
    player
}

fn sounds() -> Draft {
    let sounds = json!([
        {"name": "tick", "asset": "wave", "volume": 0.5, "rate": 2},
        {"id": "s2", "name": "hum", "asset": "wave", "loop": true, "fadeOut": 0.25}
    ]);
    Draft::default().set("audio", json!({"assets": [{"name": "wave", "src": "wave.wav"}], "sounds": sounds}))
}

#[test]
fn a_sound_is_played_as_defined_times_its_options() {
    for (options, expected) in [
        ("", (0.5, 2.0, 0.0)),
        ("{ volume: 0.5, rate: 1.5, pan: -0.25 }", (0.25, 3.0, -0.25)),
        ("{ volume: -1, rate: 0, pan: 9 }", (0.0, 0.125, 1.0)),
        ("{ volume: 1e300, rate: 1e300, pan: NaN }", (2.0, 32.0, 0.0)),
    ] {
        let mut player = stepping(sounds(), &[&format!("ob.playSound('tick', {options})")]);
        let Some(Notice::Audio(AudioCommand::Play(play))) = step(&mut player).next_notice() else { panic!("silence") };
        assert_eq!((play.volume, play.rate, play.pan), expected, "{options}");
    }
}

#[test]
fn a_sound_is_stopped_over_its_own_fade_or_the_one_given() {
    let code = "ob.playSound('hum'); ob.stopSound('s2'); ob.playSound('s2'); ob.stopSound('hum', 2)";
    let expected = [
        "audio play hum as 1 from script",
        "audio stop 1 over 0.25",
        "audio play hum as 2 from script",
        "audio stop 2 over 2",
    ];
    assert_eq!(heard(step(&mut stepping(sounds(), &[code])), &[""]), expected);
}

#[test]
fn a_text_is_replaced_and_brought_back() {
    let draft = Draft::default().slot("label", json!({"type": "text", "text": "own"})).input("score", 7);
    let steps = ["ob.setText('label', '{score} points')", "ob.setText('label', 12)", "ob.setText('label', null)"];
    let mut player = stepping(draft, &steps);
    for expected in ["7 points", "12", "own"] {
        assert_eq!(step(&mut player).slot("label").unwrap().text().as_deref(), Some(expected));
    }
}

#[test]
fn a_skin_is_worn_and_taken_off_but_not_without_end() {
    let draft = Draft::default().slot("hat", square()).push("skeleton.skins", json!({"name": "gold"}));
    let steps = [
        "for (let i = 0; i < 9; i++) ob.setSkin('gold')",
        "ob.setSkin(null)",
        "for (;;) ob.setSkin('gold'), ob.setSkin()",
    ];
    let mut player = stepping(draft, &steps);
    assert_eq!(Vec::from_iter(step(&mut player).skins()), ["gold"]);
    assert_eq!(step(&mut player).skins().len(), 0);
    let [error] = &heard(step(&mut player), &[""])[..] else { panic!("one error") };
    assert!(error.ends_with("RangeError: the skin was changed too often in one frame"), "{error}");
}

#[test]
fn particles_are_released_from_an_idle_emitter() {
    let draft = Draft::default().slot("smoke", json!({"type": "particles", "rate": 0, "lifetime": [9, 9]}));
    let steps = ["ob.emitParticles('smoke', 5)", "ob.emitParticles('smoke')", "ob.emitParticles('smoke', -3)"];
    let mut player = stepping(draft, &steps);
    assert_eq!([(); 3].map(|()| drawn(step(&mut player)).vertices().len() / 4), [5, 6, 6]);
}

#[test]
fn overrides_are_released_one_at_a_time() {
    let draft = Draft::default().bone("arm", json!({"x": 1})).slot("hat", square());
    let set = "ob.setBone('arm', {x: 5}); ob.slot('hat', {color: '#f00', attachment: null})";
    let mut player = stepping(draft, &[set, "ob.releaseBone('arm'); ob.releaseBone('no')", "ob.releaseSlot('hat')"]);
    let (red, white) = (Color::new(1.0, 0.0, 0.0, 1.0), Color::new(1.0, 1.0, 1.0, 1.0));
    for expected in [(5.0, red, None), (1.0, red, None), (1.0, white, Some("hat"))] {
        let player = &*step(&mut player);
        let hat = player.slot("hat").unwrap();
        assert_eq!((position(player, "arm")[0], hat.color(), hat.attachment()), expected);
    }
}

#[test]
fn a_script_reads_each_layers_state_as_it_is_at_that_moment() {
    let tell = "function onStart() { ob.log(ob.state(), ob.state('face')) }";
    let transitions = json!([{"from": "calm", "to": "cross", "conditions": [{"input": "go"}]}]);
    let draft = Draft::default()
        .script("tell", tell)
        .trigger("go")
        .layer("body", json!([{"name": "idle"}]), json!([]))
        .layer("face", json!([{"name": "calm"}, {"name": "cross", "scripts": ["tell"]}]), transitions);
    let mut player = Player::new(&draft.load()).unwrap();
    player.fire("go").unwrap();
    player.refresh();
    assert_eq!(heard(&mut player, &["log"]), ["log null null", "log idle cross"]);
}

#[test]
fn an_unknown_name_throws() {
    for (call, kind) in [
        ("playSound", "Sound"),
        ("stopSound", "Sound"),
        ("setText", "Slot"),
        ("setSkin", "Skin"),
        ("emitParticles", "Emitter"),
        ("state", "Layer"),
    ] {
        let mut player =
            stepping(Draft::default(), &[&format!("try {{ ob.{call}('x') }} catch (e) {{ ob.log(`${{e}}`) }}")]);
        assert_eq!(heard(step(&mut player), &[""]), [format!("log Error: {kind} \"x\" not found")]);
    }
}
