//! Covering a long gap.

use ossein::CatchUp;
use ossein_tests::*;
use serde_json::json;

const TICK: f64 = 1.0 / 60.0;

/// A → B → C, each leaving at the end of a ramp of one second. B and C hum, and every ramp has a tick and an event.
fn relay() -> Draft {
    let hum = json!([{"sound": "hum"}]);
    let states = json!([
        {"name": "a", "animation": "ramp"},
        {"name": "b", "animation": "ramp", "sounds": hum},
        {"name": "c", "animation": "ramp", "sounds": hum},
    ]);
    let exits = json!([{"from": "a", "to": "b", "exitTime": 1}, {"from": "b", "to": "c", "exitTime": 1}]);
    let sounds = json!([{"name": "tick", "asset": "wave"}, {"name": "hum", "asset": "wave", "loop": true}]);
    Draft::default()
        .set("audio", json!({"assets": [{"name": "wave", "src": "wave.wav", "duration": 1}], "sounds": sounds}))
        .animation("ramp", [ramp("x", 8.0)])
        .event_key(0, 0.25, "step")
        .push("animations.0.audio", json!({"time": 0.25, "sound": "tick"}))
        .layer("main", states, exits)
}

#[test]
fn a_stall_is_played_as_its_frames_would_have_been() {
    let [mut caught_up, mut stepped, mut stalled] = [(); 3].map(|()| relay().play());
    assert_eq!(caught_up.catch_up(2.5, CatchUp::new()), 0.0);
    steps(&mut stepped, 150, TICK);
    stalled.advance(2.5);
    assert_eq!((states(&caught_up), local_x(&caught_up)), (vec!["c"], local_x(&stepped)));
    assert!(caught_up.notices().eq(stepped.notices()));
    assert_eq!(states(&stalled), ["a"]);
}

#[test]
fn what_is_left_of_a_gap_is_a_shorter_step_and_the_cap_hands_back_the_rest() {
    let mut player = relay().play();
    assert_eq!((player.catch_up(0.625, CatchUp::new().step(0.25)), local_x(&player)), (0.0, 5.0));
    assert_eq!((player.catch_up(9.0, CatchUp::new().step(0.125).max_steps(2)), local_x(&player)), (8.75, 7.0));
    for gap in [f64::NAN, f64::INFINITY, -1.0] {
        assert_eq!((player.catch_up(gap, CatchUp::new().step(gap)), local_x(&player)), (0.0, 7.0));
    }
}

#[test]
fn in_silence_only_the_states_and_the_loop_that_still_plays_are_heard() {
    let mut player = relay().play();
    player.catch_up(2.5, CatchUp::new().step(0.25).silent(true));
    // The voices: a tick, B's hum, a tick, C's hum and a tick.
    assert_eq!(heard(&mut player, &[""]), ["state a > b", "audio play hum as 4 from state:c", "state b > c"]);
    player.advance(0.75);
    assert_eq!(heard(&mut player, &[""]), ["complete ramp"]);
}

#[test]
fn a_player_that_falls_asleep_covers_up_to_the_longest_step_more() {
    let draft = Draft::default().animation("ramp", [ramp("x", 8.0)]);
    let mut player = draft.layer("main", json!([{"name": "a", "animation": "ramp", "loop": false}]), json!([])).play();
    assert_eq!((player.catch_up(3000.0, CatchUp::new()), local_x(&player)), (0.0, 8.0));
    // Ten steps of a second, and one of an hour.
    assert_eq!(player.catch_up(5000.0, CatchUp::new().step(1.0).max_steps(10)), 1390.0);
    assert_near([player.layer("main").unwrap().progress], [3000 + 3610]);
}
