//! Once a player is warm, a frame makes no heap allocation. QuickJS has a heap of its own, which is not counted.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use ossein::draw::BatchContent;
use ossein::{BoundingBoxes, Color, DrawBuffer, Notice, Placement, PlayOptions, Player};
use ossein_tests::{Draft, EVERYTHING, example, load, ramp, square};
use serde_json::json;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does all the work. Growing and zeroing go through `alloc` by default.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const FRAMES_PER_ROUND: u32 = 120;

/// Plays rounds of four seconds, in which `act` is called before each frame: two to warm up, and two that must not
/// allocate.
#[track_caller]
fn assert_warm_frames_do_not_allocate(mut player: Player, act: impl Fn(&mut Player, u32)) {
    let (mut buffer, mut cut_buffer, mut boxes) = (DrawBuffer::new(), DrawBuffer::new(), BoundingBoxes::default());
    cut_buffer.set_cut_to_masks(true);
    let mut round = || {
        let (before, mut changes) = (ALLOCATIONS.get(), 0);
        for frame in 0..FRAMES_PER_ROUND {
            act(&mut player, frame);
            player.advance(1.0 / 30.0);
            for notice in player.notices() {
                assert!(!matches!(notice, Notice::ScriptError(_)), "{notice:?}");
                changes += u32::from(matches!(notice, Notice::StateChanged { .. } | Notice::AnimationStarted { .. }));
            }
            player.bounding_boxes_into(&mut boxes);
            black_box(player.bounds());
            buffer.clear();
            player.draw_into(&mut buffer, Placement::at(5.0, 5.0).tint(Color::new(1.0, 0.5, 1.0, 1.0)));
            cut_buffer.clear();
            player.draw_into(&mut cut_buffer, Placement::IDENTITY);
            for batch in buffer.batches().chain(cut_buffer.batches()) {
                if let BatchContent::Triangles(triangles) = black_box(batch).content {
                    black_box(triangles.tint_runs().count());
                }
            }
        }
        assert!(changes >= 2 && !buffer.vertices().is_empty(), "too little happened for the count to mean anything");
        ALLOCATIONS.get() - before
    };
    assert_ne!(round() + round(), 0, "the allocator is not counting");
    assert_eq!([round(), round()], [0, 0]);
}

fn start(bytes: impl AsRef<[u8]>) -> Player {
    Player::new(&load(bytes)).unwrap()
}

/// Clicks at the mean of the corners of a slot's hit area, which is found once because that allocates.
fn clicker(player: &Player, slot: &str) -> impl Fn(&mut Player) + use<> {
    let corners = player.slot(slot).unwrap().hit_area();
    let [x, y] = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64);
    assert!(player.slot(slot).unwrap().is_hit([x, y]));
    move |player| {
        player.pointer_move(x, y);
        player.pointer_down(x, y);
        player.pointer_up(x, y);
    }
}

#[test]
fn the_button_under_hovers_and_clicks() {
    let button = start(example("button"));
    let click = clicker(&button, "button");
    assert_warm_frames_do_not_allocate(button, |button, frame| match frame {
        // The count has two digits before the warm-up ends, so the label has reached its length.
        10 | 20 | 22 | 24 | 70 | 90 => click(button),
        50 | 100 => button.pointer_leave(),
        _ => {}
    });
}

#[test]
fn the_slider_under_several_fingers_and_a_keyboard() {
    use ossein::PointerEvent::{Cancel, Down, Leave, Move, Up};

    assert_warm_frames_do_not_allocate(start(example("slider")), |slider, frame| {
        let (finger, x) = (u64::from(frame / 30), f64::from(frame % 30) * 12.0 - 130.0);
        let event = match frame % 30 {
            0 => Down([x, 0.0]),
            25 if finger == 1 => Cancel,
            25 => Up([x, 99.0]),
            26 => Leave,
            _ => Move([x, 40.0]),
        };
        if frame % 30 <= 26 {
            slider.pointer(finger, event);
        }
        slider.pointer_move(-x, 0.0);
        black_box((slider.hover_at(x, 0.0), slider.listener_bounds("slide").unwrap()));
        if frame % 50 == 0 {
            slider.activate("mute").unwrap();
        }
    });
}

/// While it warms up, no fade is ever interrupted.
#[test]
fn a_first_run_of_interruptions() {
    let to = |state| {
        json!({"from": "@any", "to": state, "duration": 1, "interrupt": "smooth",
        "conditions": [{"input": state}]})
    };
    let states = json!([{"name": "a", "animation": "ramp"}, {"name": "b", "animation": "ramp"}]);
    let draft = Draft::default().slot("box", square()).animation("ramp", [ramp("x", 8.0)]).trigger("a").trigger("b");
    let (player, calls) = (draft.layer("main", states, json!([to("a"), to("b")])).play(), Cell::new(0));
    assert_warm_frames_do_not_allocate(player, |player, frame| {
        let is_warm = calls.replace(calls.get() + 1) >= 2 * FRAMES_PER_ROUND;
        if is_warm || frame == 0 {
            player.fire(if player.state("main").unwrap() == Some("a") { "b" } else { "a" }).unwrap();
            player.play_over("ramp", PlayOptions::new().fade(0.5)).unwrap();
        }
    });
}

#[test]
fn the_knight_walking_running_and_fighting() {
    let knight = start(example("knight"));
    let click = clicker(&knight, "body");
    assert_warm_frames_do_not_allocate(knight, |knight, frame| {
        knight.set("speed", f64::from(frame.saturating_sub(20)) / 80.0).unwrap();
        knight.pointer_move(f64::from(frame), 200.0);
        match frame {
            10 => click(knight),
            30 | 70 => knight.set("guard", f64::from(frame == 30)).unwrap(),
            40 | 42 => knight.play_over("flinch", PlayOptions::new()).unwrap(),
            // The second interrupts the first one's fade.
            60 => knight.fire("attack").unwrap(),
            61 => knight.fire("flinch").unwrap(),
            90 => knight.fire("flinch").unwrap(),
            _ => {}
        }
    });
}

#[test]
fn the_portal_surging_closing_and_opening() {
    let portal = start(example("portal"));
    let click = clicker(&portal, "portal");
    assert_warm_frames_do_not_allocate(portal, |portal, frame| match frame {
        5 => click(portal),
        40 | 80 => portal.set("open", frame == 80).unwrap(),
        _ => {}
    });
}

#[test]
fn every_feature_under_a_state_machine() {
    for skin in ["default", "fancy"] {
        let player = Player::builder(&load(EVERYTHING)).skin(skin).build().unwrap();
        let click = clicker(&player, "body");
        assert_warm_frames_do_not_allocate(player, |player, frame| {
            player.set("level", f64::from(frame % 60) / 50.0).unwrap();
            match frame % 40 {
                5 | 7 => click(player),
                30 => player.pointer_leave(),
                _ => {}
            }
        });
    }
}

#[test]
fn tracks_with_queues_and_fades() {
    for (bytes, [first, second]) in [(EVERYTHING.into(), ["busy", "calm"]), (example("knight"), ["attack", "run"])] {
        assert_warm_frames_do_not_allocate(start(bytes), |player, frame| match frame {
            0 => {
                player.play_with(first, PlayOptions::new().looping(false).fade(0.3)).unwrap();
                player.queue(second, PlayOptions::new().fade(0.2)).unwrap();
            }
            50 => player.play_with(first, PlayOptions::new().track(1).alpha(0.5)).unwrap(),
            60 | 63 => player.play(second).unwrap(),
            100 => player.clear_track(1),
            _ => {}
        });
    }
}

#[cfg(feature = "mixer")]
#[test]
fn starting_mixing_and_cutting_voices() {
    use ossein::audio::{Clip, Mixer, Sounds};

    let (mut mixer, mut offline) = Mixer::offline(8000).unwrap();
    mixer.set_max_voices(3);
    let mut knight = Player::builder(&load(example("knight"))).animation("run").build().unwrap();
    let mut channel = mixer.channel(&Sounds::new(knight.document().audio(), |_| Some(Clip::mono(10, vec![0.1; 50]))));
    let mut frames = [[0.0; 2]; 200];
    let mut round = || {
        let before = ALLOCATIONS.get();
        for frame in 0..FRAMES_PER_ROUND {
            knight.advance(1.0 / 30.0);
            knight.sound_into(&mut channel);
            knight.notices().for_each(drop);
            channel.set_gain(f64::from(frame) / 100.0);
            offline.render(&mut frames);
        }
        ALLOCATIONS.get() - before
    };
    round();
    assert_eq!(round(), 0);
    assert!(channel.voices() == 3 && frames[0][0] > 0.0);
}

#[cfg(feature = "spine")]
#[test]
fn the_robot_under_its_machine() {
    let mut robot = Player::new(&ossein_tests::robot::with_machine()).unwrap();
    robot.set_skins(["violet", "party"]).unwrap();
    let click = clicker(&robot, "touch");
    assert_warm_frames_do_not_allocate(robot, |robot, frame| match frame {
        0 | 70 => robot.set("walking", frame == 0).unwrap(),
        10 => click(robot),
        40 => robot.fire("jump").unwrap(),
        _ => {}
    });
}

#[cfg(feature = "spine")]
#[test]
fn the_robot_on_tracks_with_queued_and_interrupted_fades() {
    for export in ossein_tests::robot::EXPORTS {
        let mut robot = Player::builder(&ossein_tests::robot::load(export)).animation("wave").build().unwrap();
        // An export's sounds have no duration, so their voices pile up for ten seconds: longer than the warm-up.
        ossein_tests::steps(&mut robot, 40, 0.25);
        let upper = PlayOptions::new().track(2).fade(0.2);
        assert_warm_frames_do_not_allocate(robot, |robot, frame| match frame {
            0 => {
                robot.play_with("hum", PlayOptions::new().track(1)).unwrap();
                robot.play_with("jump", PlayOptions::new().looping(false)).unwrap();
                robot.queue("walk", PlayOptions::new().fade(0.3)).unwrap();
            }
            20 => {
                robot.fade_out(2, 0.0).unwrap();
                robot.queue("wave", upper.looping(false)).unwrap();
                robot.queue_fade_out(2, 0.3, 0.0).unwrap();
            }
            60 | 64 => robot.play("idle").unwrap(),
            62 => robot.play_with("walk", PlayOptions::new().reverse(true)).unwrap(),
            80 => robot.play_with("jump", upper.additive(true).alpha(0.5)).unwrap(),
            110 => robot.clear_track(2),
            _ => {}
        });
    }
}

#[test]
fn emitters_that_fill_up_for_the_first_time() {
    let emitter = json!({"type": "particles", "rate": 0, "maxParticles": 1000, "lifetime": [9, 9]});
    let slots = ["first", "second", "third"];
    let mut player = slots.iter().fold(Draft::default(), |draft, slot| draft.slot(slot, emitter.clone())).play();
    let mut buffer = DrawBuffer::new();
    let [_, filling] = [1, 999].map(|count| {
        slots.iter().for_each(|&slot| player.emit_particles(slot, count).unwrap());
        let before = ALLOCATIONS.get();
        player.advance(1.0 / 30.0);
        buffer.clear();
        player.draw_into(&mut buffer, Placement::IDENTITY);
        ALLOCATIONS.get() - before
    });
    assert_eq!((buffer.vertices().len(), filling), (12_000, 0));
}

/// Before every frame it plays four that are then undone.
#[test]
fn a_rollback_on_every_frame() {
    let knight = Player::builder(&load(example("knight"))).scripts(false).build().unwrap();
    let snapshot = std::cell::RefCell::new(ossein::Snapshot::default());
    assert_warm_frames_do_not_allocate(knight, |knight, frame| {
        let snapshot = &mut *snapshot.borrow_mut();
        knight.save_into(snapshot);
        knight.fire("flinch").unwrap();
        (0..4).for_each(|_| knight.advance(1.0 / 30.0));
        knight.restore(&*snapshot).unwrap();
        knight.set("speed", f64::from(frame / 30) / 3.0).unwrap();
        if frame % 60 == 10 {
            knight.fire("attack").unwrap();
        }
    });
}
