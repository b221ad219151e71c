//! Documents of either format, kept well-formed, and played with their scripts under wild calls.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ossein::Player;
use ossein_fuzz::{compact, document_and_calls, documents, loader, mutate_tree, sow, with_calls};
use ossein_tests::robot;
use ossein_tests::trial::{small_limits, torment};

fuzz_target!(init: sow(documents().into_iter().chain(robot::JSONS.map(compact)).map(with_calls)), |input: &[u8]| {
    let (document, calls) = document_and_calls(input);
    if let Ok(document) = loader().limits(small_limits()).load(document) {
        torment(&mut Player::new(&document).unwrap(), calls);
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max: usize, seed: u32| { mutate_tree(buffer, size, max, seed) });
