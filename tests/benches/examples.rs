//! The documents in `examples/`.

use divan::Bencher;
use ossein::{Document, Encoding, Player};
use ossein_tests::{example, robot};

use crate::counted;

const EXAMPLES: [&str; 4] = ["button", "knight", "portal", "robot"];

/// In its most usual state.
pub(crate) fn start(name: &str, runs_scripts: bool) -> Player {
    let document = robot::rig_loader(robot::JSON.as_bytes()).load(&example(name)).unwrap();
    let builder = Player::builder(&document).scripts(runs_scripts);
    let builder = match name {
        "knight" => builder.input("speed", 0.8),
        "robot" => builder.input("walking", true),
        _ => builder,
    };
    builder.build().unwrap()
}

#[cfg(feature = "scripts")]
#[divan::bench(args = EXAMPLES)]
fn play(bencher: Bencher, name: &str) {
    crate::play(bencher, start(name, true), |_, _| {});
}

#[divan::bench(args = EXAMPLES)]
fn play_without_scripts(bencher: Bencher, name: &str) {
    crate::play(bencher, start(name, false), |_, _| {});
}

/// From bytes in memory.
#[divan::bench(args = EXAMPLES)]
fn load(bencher: Bencher, name: &str) {
    let (loader, bytes) = (robot::rig_loader(robot::JSON.as_bytes()), example(name));
    bencher.bench_local(|| counted(|| loader.load(&bytes).unwrap()));
}

#[divan::bench(args = ossein_tests::EXAMPLES)]
fn load_binary(bencher: Bencher, name: &str) {
    let bytes = Document::convert(&example(name), Encoding::Binary).unwrap();
    bencher.bench_local(|| counted(|| Document::from_bytes(&bytes).unwrap()));
}

#[divan::bench(args = ["json", "skel"])]
fn load_robot_export(bencher: Bencher, encoding: &str) {
    let (loader, [_, bytes]) = (robot::loader(), if encoding == "json" { robot::JSONS } else { robot::BINARIES });
    bencher.bench_local(|| counted(|| loader.load(bytes).unwrap()));
}
