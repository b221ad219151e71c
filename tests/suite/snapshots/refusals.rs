//! Snapshots that cannot be used, and those that only look as if they could.

use ossein::{BoneProperty, Document, Encoding, Error, Notice, PlayOptions, Player, Snapshot, SnapshotError};
use ossein_tests::{Draft, EVERYTHING, drawn, example, load, ramp, robot};
use serde_json::json;

use super::random_runs::{assert_alike, seen};
use super::{Host, documents};
use ossein_tests::Dice;

const HEADER_BYTES: usize = 24;

fn after_random_calls(document: &Document, seed: u64) -> Player {
    let mut player = Player::builder(document).scripts(seed.is_multiple_of(4)).build().unwrap();
    let mut host = Host::take(&mut player, seed);
    (0..80).for_each(|_| host.act(&mut player));
    player
}

#[track_caller]
fn refusal(player: &mut Player, bytes: &[u8]) -> SnapshotError {
    match player.restore(bytes) {
        Err(Error::BadSnapshot(error)) => error,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused_and_changes_nothing() {
    let document = load(EVERYTHING);
    let bytes = after_random_calls(&document, 4).save().into_bytes();
    let [mut player, mut untouched] = [8, 8].map(|seed| after_random_calls(&document, seed));

    for place in 0..bytes.len() {
        assert!(matches!(refusal(&mut player, &bytes[..place]), SnapshotError::Cut { length, .. } if length == place));
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        match (refusal(&mut player, &flipped), place) {
            (SnapshotError::NotASnapshot, 0..4)
            | (SnapshotError::Cut { .. }, 8..16)
            | (SnapshotError::Corrupt, 4..) => {}
            other => panic!("{other:?}"),
        }
        // With a checksum to match, it is read up to the cut.
        if place >= HEADER_BYTES + 8 && place % 7 == 0 {
            let mut cut = bytes[..place].to_vec();
            Snapshot::reseal(&mut cut);
            assert!(matches!(refusal(&mut player, &cut), SnapshotError::Impossible { .. }));
        }
    }
    assert_eq!(refusal(&mut player, &[&bytes[..], &[0]].concat()), SnapshotError::Corrupt);

    for _ in 0..30 {
        assert_alike(&player, &seen(&untouched), "after the refusals");
        assert_eq!(Vec::from_iter(player.notices()), Vec::from_iter(untouched.notices()));
        [&mut player, &mut untouched].into_iter().for_each(|player| player.advance(0.05));
    }
}

#[test]
fn a_refusal_says_what_is_wrong_and_what_to_do() {
    let mut player = Draft::default().play();
    let mut newer = player.save().into_bytes();
    newer[4] = 2;
    Snapshot::reseal(&mut newer);
    let of_another = Draft::default().set("name", "another").play().save().into_bytes();
    let messages = [&newer[..], &of_another, &newer[..40], b"{}"].map(|bytes| refusal(&mut player, bytes).to_string());
    assert_eq!(
        messages,
        [
            "the snapshot has format version 2, and 1 is the latest supported; update Ossein",
            "the snapshot is of another document, or of another revision of this one; load the one it was saved from",
            "the snapshot is cut short after 40 bytes; use a whole copy",
            "this is not a snapshot; give the bytes that saving a player gave",
        ]
    );
    assert!(Snapshot::from_bytes(newer).is_err() && Snapshot::from_bytes(of_another).is_ok());
}

fn opens(saved_from: &Document, restored_in: &Document) -> bool {
    Player::new(restored_in).unwrap().restore(Player::new(saved_from).unwrap().save()).is_ok()
}

#[test]
fn a_snapshot_opens_in_any_spelling_of_its_document() {
    let binary = Document::convert(EVERYTHING.as_bytes(), Encoding::Binary).unwrap();
    let text_again = Document::convert(&binary, Encoding::Text).unwrap();
    let resaved = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")).into_bytes();
    for spelling in [binary, text_again, resaved] {
        assert!(opens(&load(EVERYTHING), &load(spelling)));
    }
    assert!(opens(
        &robot::load(robot::JSON),
        &robot::load(format!("\u{feff}{}\r\n", robot::JSON.replace('\n', "\r\n")))
    ));
}

#[test]
fn one_changed_value_in_a_document_or_its_rig_makes_it_another() {
    let moving_to = |x| Draft::default().animation("move", [ramp("x", x)]).load();
    assert!(opens(&moving_to(1.0), &moving_to(1.0)));
    assert!(!opens(&moving_to(1.0), &moving_to(1.0 + f64::EPSILON)) && !opens(&moving_to(1.0), &moving_to(-1.0)));
    let named = |name: &str| Draft::default().set("name", name).load();
    for (one, other) in [("abc", "axc"), ("aaaa", "aaaaa"), ("abcdefgh", "abcdxfgh"), ("abcdefghi", "abcdxfghi")] {
        assert!(!opens(&named(one), &named(other)), "{one} and {other}");
    }
    let [older, newer] = robot::BINARIES.map(|rig| robot::rig_loader(rig).load(&example("robot")).unwrap());
    assert!(opens(&older, &older) && !opens(&older, &newer));
}

#[test]
fn an_emitter_that_rounding_has_overfilled_is_not_refused() {
    let bursts = json!([{"time": 0, "count": 0.5}]);
    let emitter = json!({"type": "particles", "maxParticles": 1, "rate": 600, "bursts": bursts});
    let mut player = Draft::default().slot("smoke", emitter).stopped();
    player.advance(1.0 / 60.0);
    let (snapshot, before) = (player.save(), seen(&player));
    assert_eq!(drawn(&player).vertices().len(), 2 * 4);
    player.restore(snapshot).unwrap();
    assert_alike(&player, &before, "after the restore");
}

#[test]
fn nor_is_a_player_that_was_given_the_wildest_numbers() {
    for (name, document) in documents() {
        for seed in 0..8 {
            let mut player = Player::builder(&document).scripts(false).build().unwrap();
            let (mut host, dice) = (Host::take(&mut player, seed), &mut Dice::new(seed));
            for round in 0..40 {
                let [x, y] = [(); 2].map(|()| dice.pick([f64::MAX, f64::MIN, f64::MIN_POSITIVE, 0.0, 1.0]));
                let options = PlayOptions::new().track(dice.below(2)).speed(x).alpha(y).delay(x).fade(y);
                let animation = dice.pick(document.animations().map(|animation| animation.name));
                match dice.below(10) {
                    0 => _ = player.set_scale(x, y),
                    1 => _ = player.teleport(x, y),
                    2 => _ = player.set_forces([x, y], [y, x]),
                    3 => _ = player.set_bone(dice.pick(document.bones()), BoneProperty::ALL[dice.below(7)], x),
                    4 => _ = player.pointer_move(x, y),
                    5 => player.advance(x),
                    _ if host.keeps_machine => _ = player.play_over(animation, options),
                    6 => _ = player.queue(animation, options),
                    _ => _ = player.play_with(animation, options),
                }
                (0..3).for_each(|_| host.act(&mut player));
                let snapshot = player.save();
                assert_eq!(player.restore(snapshot), Ok(()), "{name}, seed {seed}, round {round}");
            }
        }
    }
}

fn mutate(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let place = HEADER_BYTES + dice.below(bytes.len() - HEADER_BYTES - 8);
    match dice.below(8) {
        0 => bytes[place] ^= 1 << dice.below(8),
        1 | 2 => bytes[place] = dice.pick([0, 1, 2, 0x7F, 0xFF]),
        3 => _ = bytes.splice(place..=place, [0xFF, 0xFF, 0xFF, 0xFF, 0x0F]),
        _ => {
            let number = dice.pick([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1.0, 1e9, -1e9, 0.0]);
            // Where a number seems to end, by its exponent.
            let is_number_end = |&end: &usize| matches!(bytes[end] & 0x7F, 0x3F | 0x40);
            let end = (place.max(HEADER_BYTES + 7)..bytes.len() - 8).find(is_number_end).unwrap_or(place + 7);
            bytes[end - 7..=end].copy_from_slice(&number.to_le_bytes());
        }
    }
}

/// A host could have given these wild values itself.
fn take_back_settings(player: &mut Player) {
    player.release_all();
    let results = [player.set_speed(1.0), player.set_position(0.0, 0.0), player.set_scale(1.0, 1.0)];
    assert!(results.iter().all(Result::is_ok) && player.set_forces([1.0, 0.0], [0.0, -1.0]).is_ok());
}

#[test]
fn a_forged_snapshot_is_refused_or_else_plays_on_and_comes_right() {
    let (mut accepted, mut refused) = (0, 0);
    for (name, document) in documents() {
        for seed in 0..6 {
            let (mut player, dice) = (after_random_calls(&document, seed), &mut Dice::new(seed));
            let honest = player.save();
            for attempt in 0..50 {
                let (mut bytes, when) =
                    (honest.clone().into_bytes(), format!("{name}, seed {seed}, attempt {attempt}"));
                mutate(&mut bytes, dice);
                Snapshot::reseal(&mut bytes);
                if player.restore(&bytes).is_err() {
                    refused += 1;
                    continue;
                }
                accepted += 1;
                seen(&player);
                take_back_settings(&mut player);
                (0..4).for_each(|_| player.advance(0.05));
                assert!(player.bones().all(|bone| bone.world().is_finite() || !bone.is_active()), "{when}");
                assert!(!player.notices().any(|notice| matches!(notice, Notice::Dropped(_))), "{when}");
                let again = player.save();
                assert_eq!(player.restore(again), Ok(()), "{when}");
            }
        }
    }
    assert!(accepted > 500 && refused > 200, "{accepted} were accepted and {refused} refused");
}

/// A host asks for whole particles. A fraction of one is rounded up, and the stream then overfills the emitter.
#[test]
fn a_player_takes_its_own_snapshot_after_one_that_asks_for_a_fraction_of_a_particle() {
    let emitter = json!({"type": "particles", "maxParticles": 1, "rate": 600});
    let mut player = Draft::default().slot("smoke", emitter).stopped();
    player.emit_particles("smoke", 140).unwrap();
    let mut forged = player.save().into_bytes();
    let request = forged.array_windows().position(|bytes| *bytes == 140_f64.to_le_bytes()).unwrap();
    forged[request..request + 8].copy_from_slice(&0.5_f64.to_le_bytes());
    Snapshot::reseal(&mut forged);
    player.restore(forged).unwrap();
    player.advance(1.0 / 60.0);
    assert_eq!(drawn(&player).vertices().len(), 2 * 4);
    let own = player.save();
    player.restore(own).unwrap();
}

/// One of these flags says that the machine has started, and a second start would list its scripts twice.
#[test]
fn a_player_takes_its_own_snapshot_after_one_with_a_flag_cleared() {
    let mut player = Draft::default().script("counter", "function onEvent() {}").play();
    let saved = player.save().into_bytes();
    for flag in (HEADER_BYTES..saved.len()).filter(|&at| saved[at] == 1) {
        let mut forged = saved.clone();
        forged[flag] = 0;
        Snapshot::reseal(&mut forged);
        if player.restore(forged).is_ok() {
            player.advance(0.25);
            let own = player.save();
            player.restore(own).unwrap();
        }
    }
}
