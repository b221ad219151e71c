//! JavaScript, in the sandbox and in a plain QuickJS, which must agree.
#![no_main]

#[path = "../../../scripting/tests/differential/grammar.rs"]
mod grammar;
#[path = "../../../scripting/tests/differential/judge.rs"]
mod judge;
#[allow(dead_code, reason = "each test program uses a part")]
#[path = "../../../scripting/tests/support/world.rs"]
mod world;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ossein_fuzz::sow;
use ossein_tests::{Dice, runaways};

fn seeds() -> impl Iterator<Item = String> {
    let language = include_str!("../../../scripting/tests/language.js").lines().map(String::from);
    language.chain(runaways().map(|runaway| runaway.code.replace('§', ";")))
}

fuzz_target!(init: sow(seeds()), |bytes: &[u8]| {
    let code = String::from_utf8_lossy(bytes);
    if let Err(fault) = judge::judge(&code) {
        panic!("{code:?}: {fault}");
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max: usize, seed: u32| {
    let mut dice = Dice::new(seed.into());
    let below = &mut |count| dice.below(count);
    let code = match below(4) {
        0 => return libfuzzer_sys::fuzzer_mutate(buffer, size, max),
        1 => grammar::program(below),
        _ => grammar::mutate(&String::from_utf8_lossy(&buffer[..size]), below),
    };
    let length = code.len().min(max);
    buffer[..length].copy_from_slice(&code.as_bytes()[..length]);
    length
});
