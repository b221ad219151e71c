//! Spine's JSON exports.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ossein_fuzz::{compact, mutate_tree_or_bytes, open, sow};
use ossein_tests::robot;

fuzz_target!(init: sow(robot::JSONS.map(compact)), |bytes: &[u8]| {
    open(&robot::loader(), bytes);
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate_tree_or_bytes(buffer, size, max, seed)
});
