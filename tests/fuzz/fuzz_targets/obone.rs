//! OpenBone's JSON.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ossein_fuzz::{assert_round_trip, documents, loader, mutate_tree_or_bytes, open, sow};

fuzz_target!(init: sow(documents()), |bytes: &[u8]| {
    open(&loader(), bytes);
    assert_round_trip(bytes);
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate_tree_or_bytes(buffer, size, max, seed)
});
