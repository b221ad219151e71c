//! OpenBone's binary encoding.
#![no_main]

use libfuzzer_sys::fuzz_target;
use ossein::{Document, Encoding};
use ossein_fuzz::{assert_round_trip, documents, loader, open, sow};

fn seeds() -> Vec<Vec<u8>> {
    documents().iter().map(|text| Document::convert(text, Encoding::Binary).unwrap()).collect()
}

fuzz_target!(init: sow(seeds()), |bytes: &[u8]| {
    open(&loader(), bytes);
    assert_round_trip(bytes);
});
