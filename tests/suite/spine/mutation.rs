//! Damaged exports, atlases and machines: each is refused or plays, and none panics.

use ossein::Document;
use ossein_tests::robot::{self, ATLAS, BINARIES, JSON, JSONS};
use ossein_tests::{Dice, example};

use crate::mutation::{loads, play_damaged};

#[test]
fn damaged_json_never_panics() {
    for export in JSONS {
        let loaded = play_damaged(&robot::loader(), &serde_json::from_slice(export).unwrap(), 0..120, 3);
        assert!(loaded > 30, "only {loaded} loaded, so little was played");
    }
}

#[test]
fn a_damaged_machine_on_a_rig_never_panics() {
    let machine = serde_json::from_slice(&example("robot")).unwrap();
    let loaded = play_damaged(&robot::rig_loader(BINARIES[1]), &machine, 0..60, 8);
    assert!(loaded > 30, "only {loaded} loaded, so little was played");
}

#[test]
fn a_damaged_binary_never_panics() {
    let patches: [&[u8]; 7] =
        [&[0], &[1], &[0x7f], &[0xff, 0xff, 0xff, 0xff, 0x07], &[0x7f, 0x80, 0, 0], &[0x7f, 0x7f, 0xff, 0xff], &[0; 4]];
    let survives = |&seed: &u64| {
        let (mut bytes, mut dice) = (BINARIES[seed as usize % 2].to_vec(), Dice::new(seed));
        for _ in 0..=seed % 3 {
            let (at, flipped) = (dice.below(bytes.len() - 5), dice.below(bytes.len()));
            let patch = dice.pick(patches);
            bytes[at..at + patch.len()].copy_from_slice(patch);
            bytes[flipped] ^= 1 << dice.below(8);
        }
        loads(seed, &robot::loader(), &bytes)
    };
    let loaded = (0..300).filter(survives).count();
    assert!(loaded > 60, "only {loaded} loaded, so little was played");
}

#[test]
fn a_damaged_atlas_never_panics() {
    let words = ["0", "-1", "180", "270", "2147483648", "1e999", "NaN", "true", "", ":", ",", "\n", "\n\n", "é"];
    let survives = |&seed: &u64| {
        let (mut parts, mut dice) = (Vec::from_iter(ATLAS.split(' ')), Dice::new(seed));
        let at = dice.below(parts.len());
        let end = parts[at].trim_start_matches(char::is_alphanumeric);
        let damaged = [dice.pick(words), end].concat();
        parts[at] = &damaged;
        loads(seed, &Document::loader().file("robot.atlas", parts.join(" ").as_bytes()), JSON.as_bytes())
    };
    let loaded = (0..80).filter(survives).count();
    assert!(loaded > 30, "only {loaded} loaded, so little was played");
}
