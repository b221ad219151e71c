//! Spine's binary exports.
#![no_main]

use libfuzzer_sys::fuzz_target;
use ossein_fuzz::{open, sow};
use ossein_tests::robot;
use ossein_tests::trial::torment;

fuzz_target!(init: sow(robot::BINARIES), |bytes: &[u8]| {
    // Most of an export is its animations, and `play` has only JSON.
    if let Some(document) = open(&robot::loader(), bytes) {
        let mut player = ossein::Player::new(&document).unwrap();
        for (animation, seed) in document.animations().take(8).zip(2..) {
            _ = player.play_with(animation.name, ossein::PlayOptions::new().fade(0.3));
            torment(&mut player, [seed]);
        }
    }
});
