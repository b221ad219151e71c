//! What holds for every document and every call, tried on seeded random ones.

use ossein::{Document, DrawBuffer, Encoding, Loader, Placement, PlayOptions, Player, Transform};
use ossein_tests::trial::{calls_that_keep_the_machine, small_limits, torment};
use ossein_tests::*;
use serde_json::{Value as Json, json};

fn loader() -> Loader<'static> {
    robot::rig_loader(robot::BINARIES[1]).limits(small_limits())
}

/// The text of each example, and of the document that has everything.
fn documents() -> impl Iterator<Item = Vec<u8>> {
    let names = EXAMPLES.into_iter().chain(cfg!(feature = "spine").then_some("robot"));
    names.map(example).chain([EVERYTHING.into()])
}

fn binary(bytes: &[u8]) -> Vec<u8> {
    Document::convert(bytes, Encoding::Binary).unwrap()
}

/// All that a host can see of a frame. Rust prints a float so that no other has the same text.
fn frame(player: &mut Player) -> String {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::IDENTITY);
    let bones = Vec::from_iter(player.bones().map(|bone| bone.world().to_array()));
    let texts = Vec::from_iter(player.slots().map(|slot| slot.text()));
    let bits = buffer.vertices().iter().flat_map(|vertex| [vertex.position, vertex.uv]).flatten().map(f32::to_bits);
    let vertices = bits.fold(0_u64, |hash, bits| hash.wrapping_mul(31).wrapping_add(bits.into()));
    format!("{bones:?} {texts:?} {vertices} {:?}", Vec::from_iter(player.notices()))
}

/// The largest number of an active bone or a vertex, which is NaN if one is.
fn reach(player: &Player) -> f64 {
    let mut buffer = DrawBuffer::new();
    player.draw_into(&mut buffer, Placement::IDENTITY);
    let vertices = buffer.items().flat_map(|item| item.vertices).flat_map(|vertex| vertex.position.map(f64::from));
    let numbers =
        player.bones().filter(|bone| bone.is_active()).flat_map(|bone| bone.world().to_array()).chain(vertices);
    numbers.map(f64::abs).max_by(f64::total_cmp).unwrap()
}

/// The document that has everything, with a machine that has grown at random by its schema.
fn random_machine(seed: u64) -> Json {
    let (mut json, dice) = (serde_json::from_str(EVERYTHING).unwrap(), &mut Dice::new(seed));
    (0..4).for_each(|_| grow(&mut json, "stateMachines", 15, dice));
    json
}

/// Each cut costs as much as the file is long, so beyond its first KiB only one in `stride` is tried.
fn assert_prefixes_err(stride: usize) {
    let exports = robot::EXPORTS.into_iter().filter(|_| cfg!(feature = "spine")).map(Vec::from);
    for bytes in documents().flat_map(|text| [binary(&text), text]).chain(exports) {
        let end = if bytes.starts_with(b"{") { bytes.trim_ascii_end().len() } else { bytes.len() };
        let (loader, lengths) = (loader(), (0..end).rev());
        for length in lengths.filter(|length| *length < 1024 || (end - 1 - length) % stride == 0) {
            assert!(loader.load(&bytes[..length]).is_err(), "{length} of {end} bytes load");
        }
        loader.load(&bytes[..end]).unwrap();
    }
}

#[test]
fn no_prefix_of_a_file_loads() {
    assert_prefixes_err(251);
}

#[test]
#[ignore = "it needs --release"]
fn no_prefix_at_all_of_a_file_loads() {
    assert_prefixes_err(1);
}

#[cfg(feature = "spine")]
#[test]
fn every_prefix_of_an_atlas_loads_or_errs() {
    let loads = |&end: &usize| {
        Document::loader().file("robot.atlas", &robot::ATLAS.as_bytes()[..end]).load(robot::BINARIES[1]).is_ok()
    };
    // It needs its last region.
    let first = (0..=robot::ATLAS.len()).filter(loads).min().unwrap();
    assert!(first > robot::ATLAS.len() * 9 / 10);
}

#[test]
fn random_machines_under_random_calls_stay_finite() {
    for seed in 0..60 {
        let document = loader().load(random_machine(seed).to_string().as_bytes()).unwrap();
        let (mut player, dice) = (Player::new(&document).unwrap(), &mut Dice::new(seed));
        for number in 0..60 {
            let method = dice.pick(calls_that_keep_the_machine().iter().copied());
            call(method, &mut player, dice);
            player.advance(dice.share() / 4.0);
            assert!(reach(&player).is_finite(), "seed {seed}, frame {number}, after {method}");
        }
    }
}

#[test]
fn both_encodings_give_each_other_back_and_play_alike() {
    let damaged = (0..40).map(|seed| {
        let (mut json, dice) = (serde_json::from_str(EVERYTHING).unwrap(), &mut Dice::new(seed));
        damage(&mut json, 8, dice);
        json["noise"] = (0..50).map(|_| json!([dice.share() * dice.pick(EXTREMES), dice.share() as f32])).collect();
        json.to_string().into_bytes()
    });
    let sound = Vec::from_iter(documents().chain(damaged).filter(|text| loader().load(text).is_ok()));
    assert!(sound.len() > 25);
    for text in sound {
        let (binary, again) = (binary(&text), Document::convert(&binary(&text), Encoding::Text).unwrap());
        assert!(is_same(&serde_json::from_slice(&text).unwrap(), &serde_json::from_slice(&again).unwrap()));
        let [one, other] = [text, binary].map(|bytes| {
            let mut player = Player::new(&loader().load(&bytes).unwrap()).unwrap();
            torment(&mut player, 0..4);
            frame(&mut player)
        });
        assert_eq!(one, other);
    }
}

/// `1` and `1.0` are the same number.
fn is_same(one: &Json, other: &Json) -> bool {
    match (one, other) {
        (Json::Number(one), Json::Number(other)) => one.as_f64() == other.as_f64(),
        (Json::Array(one), Json::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same(one, other))
        }
        (Json::Object(one), Json::Object(other)) => {
            one.keys().eq(other.keys()) && one.values().zip(other.values()).all(|(one, other)| is_same(one, other))
        }
        _ => one == other,
    }
}

#[test]
fn the_order_of_fields_changes_nothing() {
    fn reverse(json: &mut Json) {
        match json {
            Json::Array(entries) => entries.iter_mut().for_each(reverse),
            Json::Object(fields) => {
                *fields = std::mem::take(fields).into_iter().rev().collect();
                // The order of a slot's attachments is part of a document.
                fields.iter_mut().filter(|(key, _)| *key != "attachments").for_each(|(_, value)| reverse(value));
            }
            _ => {}
        }
    }
    for text in documents() {
        let mut reversed = serde_json::from_slice(&text).unwrap();
        reverse(&mut reversed);
        assert_eq!(play(&text, 1), play(reversed.to_string().as_bytes(), 1));
    }
}

fn play(bytes: &[u8], seed: u64) -> Vec<String> {
    let mut player = Player::builder(&loader().load(bytes).unwrap()).seed(seed).build().unwrap();
    let dice = &mut Dice::new(seed);
    let frames = (0..60).map(|number| {
        let methods = if number < 40 { calls_that_keep_the_machine() } else { CALLS };
        call(dice.pick(methods.iter().copied()), &mut player, dice);
        player.advance(dice.share() / 4.0);
        frame(&mut player)
    });
    frames.collect()
}

#[test]
fn equal_seeds_and_calls_give_equal_bits() {
    for (text, seed) in documents().chain((0..8).map(|seed| random_machine(seed).to_string().into())).zip(1..) {
        let elsewhere = std::thread::scope(|scope| scope.spawn(|| play(&text, seed)).join().unwrap());
        assert!(play(&text, seed) == elsewhere, "seed {seed}");
        assert!(play(&text, seed + 1) != elsewhere);
    }
}

/// Takes back what a host has set, and nothing that only the player holds: physics, particles and clocks go on.
fn calm_down(player: &mut Player) {
    player.release_all();
    player.set_speed(1.0).unwrap();
    player.set_position(0.0, 0.0).unwrap();
    player.set_scale(1.0, 1.0).unwrap();
    player.set_forces([1.0, 0.0], [0.0, -1.0]).unwrap();
    let document = player.document().clone();
    for input in document.machines().flat_map(|machine| machine.inputs()) {
        _ = player.set(input.name, 0.0);
    }
    player.pointer_move(0.0, 0.0);
    // A one-shot with a huge weight and almost no speed lasts until another takes its place.
    for track in [0, 1, usize::MAX] {
        _ = player.play_over(document.animations().next().unwrap().name, PlayOptions::new().track(track).fade(0.0));
    }
}

#[test]
fn wild_calls_do_not_poison_later_frames() {
    for text in documents() {
        let document = loader().load(&text).unwrap();
        for seed in 0..12 {
            let (mut player, dice) = (Player::builder(&document).record(true).build().unwrap(), &mut Dice::wild(seed));
            for _ in 0..60 {
                call(dice.pick(calls_that_keep_the_machine().iter().copied()), &mut player, dice);
                player.advance(dice.around(0.1));
            }
            calm_down(&mut player);
            (0..150).for_each(|_| player.advance(1.0 / 15.0));
            assert!(
                reach(&player) < 1e4,
                "{:e} after:\n{}",
                reach(&player),
                player.recording(document.name()).unwrap()
            );
        }
    }
}

#[test]
fn physics_is_back_in_a_few_frames_from_any_huge_number() {
    let upsets: [fn(&mut Player, f64); 4] = [
        |player, number| _ = player.set_position(number, number),
        |player, number| _ = player.set_scale(number, number),
        |player, number| _ = player.set_forces([number; 2], [number; 2]),
        |player, number| _ = player.carry_physics(Transform::from_translation(number, 0.0)),
    ];
    for document in documents().map(|text| loader().load(&text).unwrap()) {
        for (upset, number) in upsets.iter().flat_map(|upset| [1e18, 1e155, -1e308].map(|number| (upset, number))) {
            let mut player = Player::builder(&document).scripts(false).build().unwrap();
            upset(&mut player, number);
            (0..3).for_each(|_| player.advance(1.0 / 30.0));
            calm_down(&mut player);
            (0..3).for_each(|_| player.advance(1.0 / 30.0));
            player.reset_particles();
            assert!(reach(&player) < 1e4, "{} after {number} reaches {}", document.name(), reach(&player));
        }
    }
}

#[test]
fn a_clock_runs_on_after_a_huge_speed_or_seek() {
    let draft = Draft::default().animation("ramp", [ramp("x", 100.0)]);
    for seeks in [false, true] {
        let mut player = draft.stopped();
        player.play_with("ramp", PlayOptions::new().speed(1e300)).unwrap();
        if seeks {
            player.seek(1e300).unwrap()
        } else {
            player.advance(0.25)
        }
        player.set_track_speed(0, 1.0).unwrap();
        player.advance(0.25);
        assert_eq!(player.bone("root").unwrap().local().x, 25.0);
    }
}
