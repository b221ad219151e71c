//! Damaged documents under hostile calls: each is refused or plays, and none panics.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ossein::{Document, Encoding, Loader};
use ossein_tests::trial::loads_and_survives;
use ossein_tests::{Dice, EVERYTHING, damage};
use serde_json::Value as Json;

/// Plays a file if it loads, and says whether it did. A panic names the seed.
pub(crate) fn loads(seed: u64, loader: &Loader<'_>, bytes: &[u8]) -> bool {
    catch_unwind(AssertUnwindSafe(|| loads_and_survives(loader, bytes, seed))).unwrap_or_else(|_| panic!("seed {seed}"))
}

/// Plays a damaged copy of a document for each seed, and returns how many of them loaded.
pub(crate) fn play_damaged(
    loader: &Loader<'_>,
    original: &Json,
    seeds: std::ops::Range<u64>,
    most_changes: u64,
) -> usize {
    let survives = |&seed: &u64| {
        let (mut json, dice) = (original.clone(), &mut Dice::new(seed));
        damage(&mut json, 1 + (seed % most_changes) as usize, dice);
        loads(seed, loader, json.to_string().as_bytes())
    };
    seeds.filter(survives).count()
}

#[test]
fn damaged_values_never_panic() {
    let loaded = play_damaged(&Document::loader(), &serde_json::from_str(EVERYTHING).unwrap(), 0..150, 16);
    assert!(loaded > 75, "only {loaded} loaded, so little was played");
}

#[test]
fn damaged_bytes_never_panic() {
    let original = Document::convert(EVERYTHING.as_bytes(), Encoding::Binary).unwrap();
    for seed in 0..200 {
        let (mut bytes, mut dice) = (original.clone(), Dice::new(seed));
        let at = dice.below(bytes.len());
        bytes[at] ^= 1 << dice.below(8);
        loads(seed, &Document::loader(), &bytes);
    }
}
