//! A player's calls, recorded as a scenario and replayed.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use ossein::{BoneProperty, Document, DrawBuffer, Notice, Placement, PlayOptions, Player};
use ossein_headless::Scenario;
use ossein_tests::{CALLS, Dice, Draft, call, square, untimed};
use serde_json::json;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Rust prints a float so that no other has the same text.
fn pose(player: &Player) -> String {
    let bones: Vec<_> = player.bones().map(|bone| bone.world().to_array()).collect();
    format!("{player:?} {bones:?}")
}

fn picture(player: &Player) -> (Vec<ossein::draw::Vertex>, Vec<Option<String>>) {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::IDENTITY);
    (buffer.vertices().to_vec(), player.slots().map(|slot| slot.text()).collect())
}

/// Plays random calls, and holds every frame of the replay against it. Returns the steps that it used.
fn replays(path: &str, seed: u64, seconds: u32) -> BTreeSet<String> {
    let (path, dice) = (Path::new(ROOT).join(path), &mut Dice::new(seed));
    let document = Document::loader().limits(untimed()).open(&path).unwrap();
    let mut player = Player::builder(&document).seed(seed).record(true).build().unwrap();
    let (mut frames, mut notices) = (Vec::new(), Vec::<Notice>::new());
    let keeping_the_machine = CALLS.iter().position(|method| *method == "use_machine").unwrap();
    for frame in 0..seconds * 60 {
        // Six seconds for the machine, and then four for the tracks.
        let choices = if frame % 600 < 360 { &CALLS[..keeping_the_machine] } else { CALLS };
        let chosen = if frame % 600 == 0 {
            Some("use_machine")
        } else {
            dice.flag().then(|| dice.pick(choices.iter().copied()))
        };
        if let Some(method) = chosen {
            call(method, &mut player, dice);
            notices.extend(player.notices());
            if ["advance", "advance_in_stages", "refresh"].contains(&method) {
                frames.push((pose(&player), picture(&player)));
            }
        }
        player.advance(1.0 / 60.0);
        frames.push((pose(&player), picture(&player)));
        notices.extend(player.notices());
    }
    let recording = player.recording(&path).unwrap();

    let whole = Scenario::parse(&recording).unwrap().run().unwrap();
    assert!(whole.seconds() >= seconds.into() && whole.notices() == notices, "the notices differ");
    assert_eq!(pose(whole.player()), pose(&player));

    let (load, lines) = recording.split_once('\n').unwrap();
    let (mut replay, mut frames) = (Scenario::parse(load).unwrap().run().unwrap(), frames.into_iter());
    for (line, number) in lines.lines().zip(2..) {
        let Some(step) = line.strip_prefix("step ") else {
            replay.run(line).unwrap();
            continue;
        };
        let (seconds, times) = step.split_once(" times ").unwrap_or((step, "1"));
        for _ in 0..times.parse().unwrap() {
            replay.run(&format!("step {seconds}")).unwrap();
            let (posed, drawn) = frames.next().unwrap();
            assert_eq!(pose(replay.player()), posed, "line {number}");
            assert!(picture(replay.player()) == drawn, "line {number} draws something else");
        }
    }
    assert_eq!(frames.len(), 0);
    recording.lines().map(|line| line.split(' ').next().unwrap().into()).collect()
}

#[test]
fn a_minute_of_random_calls_replays_to_the_same_frames_with_every_kind_of_step() {
    // The 54 steps without `hover`, `click`, `drag` and `skin`, which are short for others, and with a scenario's own
    // `load`, `step`, `save` and `restore`.
    let (count, mut steps) = (54 - 4 + 4, replays("tests/everything.obone", 1, 60));
    // Some calls seldom succeed, and each new call changes which do.
    for seed in 4..20 {
        if steps.len() < count {
            steps.extend(replays("tests/everything.obone", seed, 10));
        }
    }
    assert_eq!(steps.len(), count, "{steps:?}");
}

#[test]
fn random_calls_replay_on_the_knight() {
    replays("examples/knight.obone", 2, 12);
}

#[test]
fn random_calls_replay_on_a_spine_rig() {
    replays("examples/robot.obone", 3, 12);
}

/// A method that is added to `Player` fails here until it is among the `calls!` of `src/calls.rs`, and so is known to be recorded.
#[test]
fn the_random_calls_are_all_that_change_a_player() {
    let mut methods = BTreeSet::new();
    for file in fs::read_dir(format!("{ROOT}/players/ossein/src/player")).unwrap() {
        let source = fs::read_to_string(file.unwrap().path()).unwrap();
        let signatures = source.split("pub fn ").skip(1).filter_map(|rest| rest.split_once('('));
        let changing = signatures.filter(|(_, arguments)| arguments.trim_start().starts_with("&mut self"));
        methods.extend(changing.map(|(name, _)| name.split('<').next().unwrap().to_owned()));
    }
    let only_take_notices = ["next_notice", "notices", "sound_into", "take_root_motion"];
    assert_eq!(methods, CALLS.iter().chain(&only_take_notices).map(|name| name.to_string()).collect());
}

#[test]
fn how_a_player_was_built_and_awkward_names_are_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let draft = Draft::default().input("top # speed", 0).input("name", "").trigger("go!").slot("say \"hi\"", square());
    let twins = draft.bone("twin", json!({"id": "first"})).bone("twin", json!({"id": "second"})).animation("a b", []);
    fs::write(folder.path().join("my file.obone"), twins.text()).unwrap();
    let builder = Player::builder(&twins.load()).record(true).skin("default").seed(u64::MAX).scripts(false);
    let replayed = |player: &Player| {
        let path = folder.path().join("replay.scenario");
        fs::write(&path, player.recording("my file.obone").unwrap()).unwrap();
        Scenario::open(path).unwrap().run().unwrap()
    };

    let with_inputs =
        builder.clone().machine("machine").input("top # speed", "0x10").input("name", 7.0).input("go!", 0.0);
    let mut player = with_inputs.build().unwrap();
    player.set_bone(player.bones().last().unwrap().id(), BoneProperty::X, 0.1).unwrap();
    player.set_attachment("say \"hi\"", None).unwrap();
    player.set("absent", 1.0).unwrap_err();
    (0..3).for_each(|_| player.advance(0.5));
    assert_eq!(
        player.recording("my file.obone").unwrap(),
        r#"load "my file.obone" machine machine skin default seed 18446744073709551615 no-scripts input "top # speed" 16 input name 7 input "go!" true
bone second x 0.1
hide "say \"hi\""
step 0.5 times 3
"#
    );
    assert_eq!(replayed(&player).notices(), Vec::from_iter(player.notices()));

    let options = PlayOptions::new().track(2).looping(false).speed(0.5);
    for builder in [builder.clone().animation_with("a b", options), builder.stopped()] {
        let player = builder.build().unwrap();
        assert_eq!(pose(replayed(&player).player()), pose(&player));
    }
    assert_eq!(twins.play().recording("x"), None);
}
