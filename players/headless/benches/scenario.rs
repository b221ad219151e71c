//! Scenarios that check no picture. Each plays 60 s at 60 frames a second, so 60 ms is 1,000 times real time.

use divan::Bencher;
use ossein::{Document, Limits, Player};
use ossein_headless::Scenario;

const KNIGHT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/knight.obone");

/// Five seconds.
const ROUND: &str = "
    set speed 0.8
    move 200 150
    wait 2
    expect state body move
    expect event footstep
    click body
    wait 1
    expect event hit times 1
    expect sound swoosh
    set speed 0
    fire flinch
    wait 2
    expect state body idle
    expect state action ready
";

fn main() {
    divan::main();
}

/// All of it: reading the scenario, loading the document, starting its script, playing and checking.
#[divan::bench(sample_count = 50)]
fn knight_for_a_minute(bencher: Bencher) {
    let text = format!("load {KNIGHT:?}\n{}", ROUND.repeat(12));
    let run = || Scenario::parse(&text).unwrap().run().unwrap();
    assert!((run().seconds() - 60.0).abs() < 1e-6);
    bencher.bench_local(run);
}

/// About the same calls on a bare player, which shows what the scenario adds.
#[divan::bench(sample_count = 50)]
fn bare_player_for_a_minute() {
    let mut limits = Limits::default();
    limits.script_clock = None;
    let mut knight = Player::new(&Document::loader().limits(limits).open(KNIGHT).unwrap()).unwrap();
    for _ in 0..12 {
        knight.pointer_move(200.0, 150.0);
        for (speed, trigger, frames) in [(0.8, None, 120), (0.8, Some("attack"), 60), (0.0, Some("flinch"), 120)] {
            knight.set("speed", speed).unwrap();
            trigger.into_iter().for_each(|trigger| knight.fire(trigger).unwrap());
            for _ in 0..frames {
                knight.advance(1.0 / 60.0);
                knight.notices().for_each(drop);
            }
        }
    }
}
