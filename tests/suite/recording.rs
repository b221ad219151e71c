//! A player's calls, recorded as a scenario and replayed.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use ossein::audio::VoiceId;
use ossein::{
    BoneProperty, CatchUp, Color, Document, DrawBuffer, InputKind, Notice, Placement, PlayOptions, Player,
    PointerEvent, RootAxes, Snapshot, Transform, Value,
};
use ossein_headless::Scenario;
use ossein_tests::{Draft, square, untimed};
use serde_json::json;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const AWKWARD_TEXTS: [&str; 8] =
    ["", " two  words ", "#1", "\"'\\", "a\r\nb\t\u{1b}\0", "{level} é\u{301}", "true", "times"];

/// SplitMix64.
#[derive(Clone)]
pub(crate) struct Dice(pub u64);

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % limit.max(1) as u64) as usize
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 0
    }

    /// From 0 to 1, with all its digits.
    fn share(&mut self) -> f64 {
        self.below(999_983) as f64 / 999_983.0
    }

    /// Now and then one that a player refuses, or treats specially.
    fn around(&mut self, reach: f64) -> f64 {
        if self.below(12) == 0 {
            self.pick([f64::NAN, f64::INFINITY, -0.0, 1e-300])
        } else {
            (self.share() * 2.0 - 1.0) * reach
        }
    }

    /// The default if there is nothing to pick, which as a name is an error.
    pub(crate) fn pick<T: Default>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        let choices: Vec<_> = choices.into_iter().collect();
        let index = self.below(choices.len());
        choices.into_iter().nth(index).unwrap_or_default()
    }

    fn color(&mut self) -> Color {
        Color::from_hex(&format!("#{:08x}", self.below(u32::MAX as usize))).unwrap()
    }

    fn pointer_event(&mut self) -> PointerEvent {
        use PointerEvent::{Cancel, Down, Leave, Move, Up};
        let position = [self.around(60.0), self.around(100.0)];
        [Down(position), Down(position), Move(position), Move(position), Up(position), Leave, Cancel][self.below(7)]
    }

    fn options(&mut self) -> PlayOptions {
        let options = PlayOptions::new().track(self.below(2)).looping(self.flag()).delay(self.around(0.5));
        let options = options.speed(self.share() * 2.0).alpha(self.share()).additive(self.flag()).reverse(self.flag());
        self.pick([options, options.fade(0.0), options.fade(0.3), PlayOptions::new()])
    }
}

/// Defines `CALLS`, the names of a player's methods, and `call`, which calls one with random arguments.
macro_rules! calls {
    (|$player:ident, $dice:ident, $document:ident| $($method:ident($($argument:expr),*);)*) => {
        pub(crate) const CALLS: &[&str] = &[$(stringify!($method)),*];

        pub(crate) fn call(method: &str, $player: &mut Player, $dice: &mut Dice) {
            let $document = &$player.document().clone();
            match method {
                $(stringify!($method) => _ = $player.$method($($argument),*),)*
                _ => panic!("{method}"),
            }
        }
    };
}

fn slot<'a>(dice: &mut Dice, document: &'a Document) -> &'a str {
    dice.pick(document.slots().map(|slot| slot.name()))
}

fn animation<'a>(dice: &mut Dice, document: &'a Document) -> &'a str {
    dice.pick(document.animations().map(|animation| animation.name))
}

fn input<'a>(dice: &mut Dice, document: &'a Document, kinds: &[InputKind]) -> &'a str {
    let inputs = document.machines().flat_map(|machine| machine.inputs());
    dice.pick(inputs.filter(|input| kinds.contains(&input.kind)).map(|input| input.name))
}

fn value(dice: &mut Dice) -> Value {
    let values = [dice.around(1.0).into(), dice.flag().into(), dice.pick(AWKWARD_TEXTS).into(), Value::Null];
    dice.pick(values)
}

/// Of a player that has just started.
fn snapshot(dice: &mut Dice, document: &Document) -> Snapshot {
    let mut player = Player::new(document).unwrap();
    player.advance(dice.share());
    player.save()
}

calls! { |player, dice, document|
    advance(dice.around(0.1));
    advance_in_stages(dice.around(0.1), |_| {});
    refresh();
    save();
    save_into(&mut Snapshot::default());
    set_speed(0.5 + dice.around(1.0).abs());
    set(input(dice, document, &[InputKind::Bool, InputKind::Number, InputKind::Text, InputKind::Trigger]), value(dice));
    fire(input(dice, document, &[InputKind::Trigger]));
    play_over(animation(dice, document), dice.options());
    finish_fades();
    pointer_down(dice.around(60.0), dice.around(100.0));
    pointer_up(dice.around(60.0), dice.around(100.0));
    pointer_move(dice.around(150.0), dice.around(150.0));
    pointer_leave();
    pointer_cancel();
    pointer(dice.pick([1, 2, u64::MAX]), dice.pointer_event());
    activate(dice.pick(document.machines().flat_map(|machine| machine.listeners()).map(|listener| listener.name)));
    set_muted(dice.pick(["master", "sfx"]), dice.flag());
    fade_voice(VoiceId::from_number(dice.below(12) as u64), dice.share(), dice.around(1.0));
    stop_voice(VoiceId::from_number(dice.below(12) as u64), dice.pick([None, Some(0.25)]));
    set_bone(dice.pick(document.bones()), BoneProperty::ALL[dice.below(7)], dice.around(2.0));
    set_slot_color(slot(dice, document), dice.color());
    set_slot_dark_color(slot(dice, document), dice.color());
    set_attachment(slot(dice, document), dice.flag().then(|| slot(dice, document)));
    release_bone(dice.pick(document.bones()));
    release_slot(slot(dice, document));
    release_all();
    set_text(dice.pick(document.texts()).0, dice.flag().then(|| dice.pick(AWKWARD_TEXTS)));
    set_skins(document.skins().filter(|_| dice.flag()));
    set_skins_next_frame(document.skins().filter(|_| dice.flag()));
    emit_particles(slot(dice, document), dice.below(9) as u32);
    set_emitting(slot(dice, document), dice.flag());
    restart_emitter(slot(dice, document));
    reset_particles();
    set_position(dice.around(9.0), dice.around(9.0));
    set_scale(1.0 + dice.around(0.5), 1.0 + dice.around(0.5));
    teleport(dice.around(9.0), dice.around(9.0));
    carry_physics(Transform::from_translation(dice.around(9.0), dice.around(9.0)));
    set_forces([dice.around(1.0), dice.around(1.0)], [dice.around(1.0), dice.around(1.0)]);
    reset_physics();
    set_track_speed(dice.below(2), dice.around(2.0));
    set_track_alpha(dice.below(2), dice.share());
    clear_track(dice.below(2));
    set_default_fade(dice.share());
    seek(dice.around(1.0));
    catch_up(dice.around(0.2), CatchUp::new().step(dice.around(0.1)).max_steps(dice.below(9) as u32).silent(dice.flag()));
    set_root_motion(dice.pick(document.bones()), [RootAxes::X, RootAxes::Y, RootAxes::Both][dice.below(3)]);
    release_root_motion();
    // From here on, they stop or restart the machine.
    use_machine(dice.pick(document.machines().map(|machine| machine.name())));
    stop();
    restore(snapshot(dice, document));
    play(animation(dice, document));
    play_with(animation(dice, document), dice.options());
    queue(animation(dice, document), dice.options());
    fade_out(dice.below(2), dice.share());
    queue_fade_out(dice.below(2), dice.share(), dice.around(1.0));
}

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
    let (path, dice) = (Path::new(ROOT).join(path), &mut Dice(seed));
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
            if ["advance", "advance_in_stages", "refresh", "set_skins"].contains(&method) {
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

/// A method that is added to `Player` fails here until it is among the `calls!`, and so is known to be recorded.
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
