//! Snapshots, with their checksums mended. An input is the number of a document, and then a snapshot of its player.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ossein::{Document, Player, Snapshot};
use ossein_fuzz::{loaded_documents, sow};
use ossein_tests::trial::torment;

static DOCUMENTS: LazyLock<Vec<Document>> = LazyLock::new(loaded_documents);

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let runs = DOCUMENTS.iter().zip(0..).flat_map(|each| (0..8).map(move |run| (each, run)));
    runs.map(|((document, number), run)| {
        let mut player = Player::new(document).unwrap();
        torment(&mut player, 100 * run..103 * run);
        [&[number], player.save().as_bytes()].concat()
    })
}

fuzz_target!(init: sow(seeds()), |input: &[u8]| {
    let [number, snapshot @ ..] = input else { return };
    let mut snapshot = snapshot.to_vec();
    Snapshot::reseal(&mut snapshot);
    let mut player = Player::builder(&DOCUMENTS[usize::from(*number) % DOCUMENTS.len()]).stopped().build().unwrap();
    if player.restore(&snapshot).is_ok() {
        player.advance(1.0 / 60.0);
        torment(&mut player, (0..2).map(|call| snapshot.len() as u64 + call));
        let saved = player.save();
        player.restore(saved).expect("a player refuses its own snapshot");
    }
});
