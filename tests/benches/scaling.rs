//! Documents with 1, 10 and 100 times as much of one thing. Each should cost at most about ten times the one before.

use divan::Bencher;
use ossein::Player;
use ossein_tests::robot;

use crate::counted;
use crate::generated::Format::{OpenBone, Spine};
use crate::generated::{machines, particles, rigs};

const FACTORS: [usize; 3] = [1, 10, 100];

/// Up to the first pose, since a player works some things out when it is made.
fn load(bencher: Bencher, text: &str) {
    let loader = robot::loader();
    bencher.bench_local(|| counted(|| Player::new(&loader.load(text.as_bytes()).unwrap()).unwrap()));
}

/// The pointer is held and moves on every frame, so that listeners have work to do.
fn play(bencher: Bencher, text: &str) {
    let mut player = Player::new(&robot::load(text)).unwrap();
    player.pointer_down(0.0, 0.0);
    crate::play(bencher, player, |player, frame| _ = player.pointer_move(frame.into(), 0.0));
}

/// For each entry, a module that loads and plays what its function makes of that count, times each factor.
macro_rules! scaling {
    ($($name:ident: $count:literal, $generate:expr;)*) => {$(
        mod $name {
            use super::*;

            #[divan::bench(args = FACTORS, sample_count = 10)]
            fn load(bencher: Bencher, factor: usize) {
                super::load(bencher, &$generate($count * factor));
            }

            #[divan::bench(args = FACTORS, sample_count = 10, max_time = 2)]
            fn play(bencher: Bencher, factor: usize) {
                super::play(bencher, &$generate($count * factor));
            }
        }
    )*};
}

/// The same, for a rig that either format can hold.
macro_rules! scaling_in_both_formats {
    ($($name:ident: $count:literal;)*) => {
        mod openbone {
            use super::*;
            scaling!($($name: $count, |count| rigs::$name(OpenBone, count);)*);
        }
        mod spine {
            use super::*;
            scaling!($($name: $count, |count| rigs::$name(Spine, count);)*);
        }
    };
}

scaling_in_both_formats! {
    flat_bones: 20;
    chained_bones: 20;
    flat_constraints: 9;
    chained_constraints: 9;
    chained_physics: 10;
    chain_on_a_path: 10;
    keys: 100;
    event_keys: 10;
    animations: 20;
    vertices: 100;
}

scaling! {
    living_particles: 100, particles::in_one_emitter;
    emitters: 5, particles::emitters;
    states: 20, machines::states;
    transitions: 20, machines::transitions;
    blend_entries: 20, machines::blend_entries;
    layers: 5, machines::layers;
    listeners: 20, machines::listeners;
    drags: 20, machines::drags;
    bound_inputs: 20, machines::bound_inputs;
}
