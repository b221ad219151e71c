//! A machine of ours, `tests/spine/spineboy.obone`, on Esoteric Software's example, which is not in the repository.

use std::fs;

use ossein::{Document, Player};
use ossein_tests::*;

use super::{degrees_of, in_repository};

const FRAME: f64 = 1.0 / 60.0;

fn on_each_export(check: impl Fn(Player)) {
    let machine = fs::read(in_repository("tests/spine/spineboy.obone")).unwrap();
    for version in ["4.2", "4.3"] {
        let read =
            |name| fs::read(in_repository(&format!("../shared/corpus/spine/{version}/spineboy-pro/{name}"))).unwrap();
        for export in ["spineboy-pro.json", "spineboy-pro.skel"] {
            let (export, atlas) = (read(export), read("spineboy-pma.atlas"));
            // A file is told by its content, so the JSON can go by the binary's name.
            let loader =
                Document::loader().limits(untimed()).file("spineboy-pro.skel", &export).file("spineboy.atlas", &atlas);
            let document = loader.load(&machine).unwrap();
            assert_eq!(document.warnings(), []);
            check(Player::new(&document).unwrap());
        }
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn he_idles_walks_runs_and_jumps_with_footsteps() {
    on_each_export(|mut boy| {
        let footsteps = |boy: &mut Player, frames| {
            steps(boy, frames, FRAME);
            heard(boy, &["event footstep"]).len()
        };
        assert_eq!(footsteps(&mut boy, 60), 0);
        // A walk has two in a second, from its first instant, and a run has three.
        boy.set("speed", 0.3).unwrap();
        assert_eq!(footsteps(&mut boy, 115), 4);
        boy.set("speed", 1).unwrap();
        assert_eq!(footsteps(&mut boy, 120), 6);

        boy.set("speed", 0).unwrap();
        boy.fire("jump").unwrap();
        assert_eq!((footsteps(&mut boy, 40), states(&boy)[0]), (0, "jump"));
        assert!(position(&boy, "front-foot")[1] > 300.0);
        assert_eq!((footsteps(&mut boy, 80), states(&boy)[0]), (1, "idle"));
    });
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn his_gun_follows_the_pointer_while_he_stands_and_runs() {
    let degrees_off = |boy: &Player, [x, y]: [f64; 2]| {
        let [a, _, c, _, muzzle_x, muzzle_y] = world(boy, "muzzle");
        let (to_x, to_y) = (x - muzzle_x, y - muzzle_y);
        degrees_of([a * to_x + c * to_y, a * to_y - c * to_x]).abs()
    };
    on_each_export(|mut boy| {
        for speed in [0, 1] {
            boy.set("speed", speed).unwrap();
            for pointer in [[1500.0, -300.0], [1500.0, 400.0], [1000.0, 1400.0], [200.0, 1800.0]] {
                boy.pointer_move(pointer[0], pointer[1]);
                steps(&mut boy, 20, FRAME);
                // The barrel is beside the arm that aims, so it is a little off at any finite distance.
                assert!(degrees_off(&boy, pointer) < 5.0, "{}° off {pointer:?}", degrees_off(&boy, pointer));
            }
        }
        boy.set("speed", 0).unwrap();
        boy.pointer_leave();
        steps(&mut boy, 30, FRAME);
        assert!(degrees_off(&boy, [200.0, 1800.0]) > 45.0);
    });
}
