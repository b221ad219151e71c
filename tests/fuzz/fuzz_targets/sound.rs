//! WAV, Ogg Vorbis and MP3. libFuzzer stops at any panic, also at one that would be caught.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ossein::Document;
use ossein_assets::{Files, load_sounds};
use ossein_fuzz::{files_in, load, sow};
use ossein_tests::Draft;

static DOCUMENT: LazyLock<Document> =
    LazyLock::new(|| load(&Draft::default().push("audio.assets", serde_json::json!({"name": "a", "src": "a"}))));

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let waves = files_in("examples/assets", &["wav"]).into_iter().map(|wave| wave[..200].into());
    waves.chain(files_in("players/assets/tests/tones", &["ogg", "mp3"]))
}

/// Gives each Ogg page the checksum of what it holds now, or no change would get past it.
fn mend_checksums(file: &mut [u8]) -> Option<()> {
    let mut rest = file;
    while rest.starts_with(b"OggS") {
        let segments = rest.get(27..27 + usize::from(*rest.get(26)?))?;
        let length = 27 + segments.len() + segments.iter().map(|&length| usize::from(length)).sum::<usize>();
        let page;
        (page, rest) = rest.split_at_mut_checked(length)?;
        page[22..26].fill(0);
        let step = |sum: u32, _| sum << 1 ^ (0x04c1_1db7 * (sum >> 31));
        let checksum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte) << 24, step));
        page[22..26].copy_from_slice(&checksum.to_le_bytes());
    }
    Some(())
}

fuzz_target!(init: sow(seeds()), |bytes: &[u8]| {
    let mut file = bytes.to_vec();
    mend_checksums(&mut file);
    load_sounds(&DOCUMENT, &Files::from_loader(move |_| Ok(file.clone())));
});
