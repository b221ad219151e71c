//! Players that know when nothing can change.

use ossein::{CatchUp, Document, PlayOptions, Player};
use ossein_tests::*;
use serde_json::{Value as Json, json};

const TICK: f64 = 1.0 / 60.0;
const FOR_EVER: Option<f64> = Some(f64::INFINITY);

fn in_state(state: Json, animation: impl IntoIterator<Item = Json>) -> Draft {
    let states = json!([{"name": "first", "animation": "a"}, {"name": "second"}]);
    let draft = Draft::default().animation("a", animation).layer("main", states, json!([]));
    draft.merge("stateMachines.0.layers.0.states.0", state)
}

fn asleep_after_each_quarter<const N: usize>(player: &mut Player) -> [Option<f64>; N] {
    std::array::from_fn(|_| {
        player.advance(0.25);
        player.asleep_for()
    })
}

#[test]
fn a_player_sleeps_for_ever_once_its_animation_is_over() {
    let mut player = in_state(json!({"loop": false}), [ramp("x", 8.0)]).play();
    assert_eq!(asleep_after_each_quarter(&mut player), [None, None, None, FOR_EVER, FOR_EVER]);
    assert_eq!((local_x(&player), heard(&mut player, &["complete"])), (8.0, vec!["complete a".into()]));
}

#[test]
fn it_sleeps_through_a_pause_in_a_loop_until_the_next_key_and_counts_in_the_hosts_seconds() {
    let blink = timeline("bone", "root", "x", json!([[0, 0], [0.125, 4], [0.875, 4], [1, 0]]));
    let mut player = in_state(json!({"loop": true}), [blink]).event_key(0, 0.625, "tick").play();
    // The frame after an event is played, since a script may have answered it.
    assert_eq!(asleep_after_each_quarter(&mut player), [Some(0.375), Some(0.125), None, None, Some(0.375)]);
    assert_eq!(heard(&mut player, &["event", "complete"]), ["event tick", "complete a"]);
    player.set_speed(0.5).unwrap();
    player.advance(0.0);
    assert_eq!(player.asleep_for(), Some(0.75));
}

#[test]
fn it_wakes_for_an_exit_time_whose_conditions_hold() {
    let exit = json!({"from": "first", "to": "second", "exitTime": 3, "conditions": [{"input": "go", "value": true}]});
    let draft = in_state(json!({"loop": false, "speed": 2}), []).input("go", false);
    let mut player = draft.push("stateMachines.0.layers.0.transitions", exit).play();
    player.advance(0.5);
    assert_eq!(player.asleep_for(), FOR_EVER);
    player.set("go", true).unwrap();
    player.advance(0.0);
    assert_eq!(player.asleep_for(), Some(1.0));
    // A host that waited, and passes the time in one step.
    player.advance(1.0);
    assert_eq!((player.asleep_for(), states(&player)), (None, vec!["first"]));
    player.advance(TICK);
    assert_eq!(states(&player), ["second"]);
}

#[test]
fn a_changed_input_wakes_it_and_the_draw_list_has_the_new_text() {
    let label = json!({"type": "text", "text": "{score} points"});
    let mut player = in_state(json!({"loop": false}), []).input("score", 1).slot("label", label).play();
    player.advance(1.0);
    player.set("score", 1.0).unwrap();
    player.set_position(0.0, 0.0).unwrap();
    player.set_scale(1.0, 1.0).unwrap();
    player.set_speed(1.0).unwrap();
    assert_eq!(player.asleep_for(), FOR_EVER, "what it has already changes nothing");

    player.set("score", 7.0).unwrap();
    assert_eq!(player.asleep_for(), None);
    player.advance(TICK);
    let buffer = drawn(&player);
    let Some(ossein::draw::BatchContent::Text(text)) = buffer.batches().next().map(|batch| batch.content) else {
        panic!("no text");
    };
    assert_eq!((text.content, player.asleep_for()), ("7 points", FOR_EVER));
}

#[test]
fn a_call_that_poses_at_once_asks_for_a_frame() {
    let mut player = Draft::default().stopped();
    let snapshot = player.save();
    let calls: [&dyn Fn(&mut Player); 3] =
        [&Player::refresh, &|player| player.restore(&snapshot).unwrap(), &|player| {
            _ = player.catch_up(1.0, CatchUp::new())
        }];
    assert_eq!(player.asleep_for(), None, "it has not been drawn yet");
    for call in calls {
        player.advance(TICK);
        _ = player.save();
        assert_eq!(player.asleep_for(), FOR_EVER);
        call(&mut player);
        assert_eq!(player.asleep_for(), None);
    }
}

#[test]
fn only_a_script_with_an_update_hook_keeps_it_awake() {
    for (code, asleep_for) in [("function onUpdate() {}", None), ("function onPointer() {}", FOR_EVER)] {
        let mut player = in_state(json!({"loop": false}), []).script("script", code).play();
        player.advance(1.0);
        assert_eq!(player.asleep_for(), asleep_for, "{code}");
    }
}

#[test]
fn what_a_script_does_on_the_last_event_is_shown_before_it_sleeps() {
    let code = "function onEvent() { ob.setBone('root', {x: 5}); }";
    let mut player = in_state(json!({"loop": false}), []).event_key(0, 1.0, "end").script("script", code).play();
    player.advance(1.0);
    assert_eq!(player.asleep_for(), None);
    player.advance(TICK);
    assert_eq!((local_x(&player), player.asleep_for()), (5.0, FOR_EVER));
}

#[test]
fn it_stays_awake_while_a_particle_lives_or_a_sequence_runs() {
    let puff = json!({"type": "particles", "rate": 0, "loop": false, "duration": 0.25, "lifetime": [0.6, 0.6],
        "bursts": [{"time": 0, "count": 1}]});
    let mut player = Draft::default().slot("puff", puff).stopped();
    assert_eq!(asleep_after_each_quarter(&mut player), [None, None, FOR_EVER]);

    let mut player = Draft::default().slot("dust", json!({"type": "particles", "rate": 0})).stopped();
    assert_eq!(asleep_after_each_quarter(&mut player), [FOR_EVER]);

    let flame =
        json!({"type": "sequence", "frames": [{"image": "a"}, {"image": "b"}], "fps": 4, "width": 9, "height": 9});
    let mut player = Draft::default().image("a").image("b").slot("flame", flame).stopped();
    assert_eq!(asleep_after_each_quarter(&mut player), [None; 4]);
    player.set_attachment("flame", None).unwrap();
    assert_eq!(asleep_after_each_quarter(&mut player), [FOR_EVER]);
}

#[test]
fn a_speed_of_0_puts_it_to_sleep_unless_a_script_or_a_transition_has_work() {
    let draft = in_state(json!({"loop": true}), [ramp("x", 8.0)]);
    let paused = |mut player: Player| {
        player.advance(0.25);
        player.set_speed(0.0).unwrap();
        player.advance(TICK);
        player
    };
    let mut player = paused(draft.play());
    assert_eq!(player.asleep_for(), FOR_EVER);
    player.advance(0.5);
    player.set_speed(1.0).unwrap();
    player.advance(0.25);
    assert_eq!((local_x(&player), player.asleep_for()), (4.0, None));

    assert_eq!(paused(draft.clone().script("busy", "function onUpdate() {}").play()).asleep_for(), None);
    let way = |from, to| json!({"from": from, "to": to, "exitTime": 0});
    let restless =
        draft.set("stateMachines.0.layers.0.transitions", json!([way("first", "second"), way("second", "first")]));
    assert_eq!(paused(restless.play()).asleep_for(), None);
}

#[test]
fn carrying_wakes_only_a_player_with_physics() {
    let draft = Draft::default().bone("bob", json!({"length": 30}));
    let springy = draft.clone().push("skeleton.physics", json!({"bone": "bob", "x": 1, "inertia": 0.5, "mix": 1}));
    for (draft, asleep_for) in [(draft, FOR_EVER), (springy, None)] {
        let mut player = draft.stopped();
        steps(&mut player, 30, TICK);
        assert_eq!(player.asleep_for(), FOR_EVER);
        player.carry_physics(ossein::Transform::from_translation(5.0, 0.0)).unwrap();
        assert_eq!(player.asleep_for(), asleep_for);
    }
}

/// Plays the same rare calls on a player that may sleep and on one that is woken before every frame. Returns the share
/// of the frames that the first slept through.
fn share_slept(document: &Document, seed: u32, tolerance: f64, act: impl Fn(&mut Player, f64)) -> f64 {
    let mut random = Dice::new(seed.into());
    let mut players = [(); 2].map(|()| Player::new(document).unwrap());
    let (frames, mut slept) = (1500, 0);
    for frame in 0..frames {
        if random.share() < 0.006 {
            let choice = random.share();
            players.iter_mut().for_each(|player| act(player, choice));
        }
        let seconds = if seed.is_multiple_of(2) { TICK } else { random.share() * 0.08 };
        let [sleeper, woken] = &mut players;
        slept += u32::from(sleeper.asleep_for().is_some_and(|asleep| asleep > seconds));
        woken.release_root_motion();
        let [sleeper, woken] = [sleeper, woken].map(|player| {
            player.advance(seconds);
            let bones: Vec<_> = player.bones().flat_map(|bone| bone.world().to_array()).collect();
            let looks: Vec<_> = drawn(player).vertices().iter().map(|vertex| vertex.uv).collect();
            let slots: Vec<_> = player.slots().map(|slot| (slot.color(), slot.attachment_id())).collect();
            (bones, (looks, slots, format!("{player:?}"), Vec::from_iter(player.notices())))
        });
        assert_within(tolerance, sleeper.0, woken.0);
        assert_eq!(sleeper.1, woken.1, "seed {seed}, frame {frame}");
    }
    f64::from(slept) / f64::from(frames)
}

/// Plays or queues one of a document's animations, in one of many ways.
fn play_something(player: &mut Player, choice: f64) {
    let mut random = Dice::new(choice.to_bits());
    let mut pick = |count: usize| random.below(count);
    let document = player.document().clone();
    let animations: Vec<_> = document.animations().map(|animation| animation.name).collect();
    let options = PlayOptions::new().looping(pick(4) == 0).speed([1.0, 1.0, 2.5, 0.0, -1.0][pick(5)]);
    let options = options.track(pick(4) / 3).alpha([1.0, 0.5][pick(2)]).reverse(pick(5) == 0);
    match pick(6) {
        0 => player.queue(animations[pick(animations.len())], options.delay([0.0, 2.5][pick(2)])).unwrap(),
        1 => player.fade_out(pick(2), 0.3).unwrap(),
        _ => player.play_with(animations[pick(animations.len())], options).unwrap(),
    }
}

fn pausing_animations() -> Draft {
    let x = |keys| timeline("bone", "root", "x", keys);
    let draft = Draft::default().slot("box", square());
    draft
        .animation("pause", [x(json!([[0.1, 0], [0.2, 9], [0.8, 9], [0.9, 3]]))])
        .animation("jumps", [x(json!([[0, 1, "stepped"], [0.3, 2, "stepped"], [0.5, 2], [0.5, 7], [1, 7]]))])
        .animation("blink", [timeline("slot", "box", "attachment", json!([[0, "box"], [0.4, null], [0.5, "box"]]))])
        .animation("late", [hold("rotation", 30.0)])
        .event_key(0, 0.5, "middle")
        .event_key(1, 0.0, "start")
        .event_key(3, 1.0, "end")
}

#[test]
fn sleep_changes_no_bit_of_tracks() {
    let document = pausing_animations().load();
    let slept: f64 = (0..12).map(|seed| share_slept(&document, seed, 0.0, play_something)).sum();
    assert!(slept / 12.0 > 0.3, "{slept}");
}

#[test]
fn sleep_in_a_pause_changes_nothing() {
    let stumble = |player: &mut Player, choice: f64| {
        let mut random = Dice::new(choice.to_bits());
        player.set_default_fade(random.pick([0.0, 0.2, 5.0])).unwrap();
        player.set_speed(random.pick([0.0, 0.0, 1.0])).unwrap();
        (0..random.below(4)).for_each(|_| play_something(player, random.share()));
    };
    let documents = [(pausing_animations().load(), 0.0)].into_iter();
    for (document, tolerance) in documents.chain(robot::JSONS.map(|export| (robot::load(export), 1e-3))) {
        let slept: f64 = (0..4).map(|seed| share_slept(&document, seed, tolerance, stumble)).sum();
        assert!(slept / 4.0 > 0.4, "{slept}");
    }
}

#[test]
fn sleep_changes_no_bit_of_a_machine() {
    let states = json!([
        {"name": "a", "animation": "pause", "loop": true},
        {"name": "b", "animation": "jumps", "loop": false, "onComplete": "c"},
        {"name": "c", "type": "blend1d", "blendInput": "mix", "speed": 0.7, "loop": true,
            "blend": [{"animation": "blink", "value": 0}, {"animation": "late", "value": 1}]},
    ]);
    let transitions = json!([
        {"from": "a", "to": "b", "exitTime": 2.6, "duration": 0.2},
        {"from": "c", "to": "a", "exitTime": 1.3, "conditions": [{"input": "mix", "op": ">", "value": 0.4}]},
    ]);
    let document = pausing_animations().input("mix", 0).layer("main", states, transitions).load();
    for seed in 0..8 {
        assert!(share_slept(&document, seed, 0.0, |player, choice| player.set("mix", choice).unwrap()) > 0.5);
    }
}

#[test]
fn sleep_changes_no_bit_of_blends_weights_and_one_shots() {
    let points =
        json!([{"animation": "pause"}, {"animation": "blink", "value": 1}, {"animation": "jumps", "valueY": 1}]);
    let states = json!([
        {"name": "plane", "type": "blend2d", "sync": true, "loop": true, "speed": 0.4, "blendInput": "mix", "blend": points},
        {"name": "hub"},
        {"name": "direct", "type": "direct", "blend": [{"animation": "jumps", "input": "mix"}, {"animation": "late"}]},
    ]);
    let transitions = json!([
        {"from": "plane", "to": "hub", "exitTime": 1.6},
        {"from": "hub", "to": "direct", "duration": 0.3, "interrupt": "smooth"},
        {"from": "direct", "to": "plane", "exitTime": 2, "duration": 0.2, "interrupt": "wait"},
    ]);
    let draft = pausing_animations().set("animations.2.duration", 2).input("mix", 0).layer("main", states, transitions);
    let document =
        draft.set("stateMachines.0.inputs.0.smoothing", 0.02).set("stateMachines.0.layers.0.weight", 0.7).load();
    let act = |player: &mut Player, choice| match choice {
        ..0.2 => player.play_over("jumps", PlayOptions::new()).unwrap(),
        ..0.45 => player.set_speed(f64::from(player.speed() == 0.0)).unwrap(),
        _ => player.set("mix", choice).unwrap(),
    };
    let slept: f64 = (0..8).map(|seed| share_slept(&document, seed, 0.0, act)).sum();
    assert!(slept / 8.0 > 0.3, "{slept}");
}

/// Physics stops when it is slower than a millionth of a unit a second, so a sleeper may be that little behind.
#[test]
fn physics_comes_to_rest_and_wakes_in_step() {
    let spring = json!({"bone": "bob", "x": 1, "y": 1, "rotate": 1, "inertia": 0.5, "strength": 200, "damping": 25,
        "gravity": 40, "mix": 1, "fps": 50});
    let document = Draft::default().bone("bob", json!({"length": 30})).push("skeleton.physics", spring).load();
    let shove = |player: &mut Player, choice| player.set_position(choice * 50.0, 0.0).unwrap();
    for seed in 0..4 {
        assert!(share_slept(&document, seed, 1e-5, shove) > 0.2);
    }
}

#[test]
fn sleep_changes_nothing_on_spine_rigs() {
    for export in robot::JSONS {
        let document = robot::load(export);
        let slept: f64 = (0..4).map(|seed| share_slept(&document, seed, 1e-3, play_something)).sum();
        assert!(slept / 4.0 > 0.05, "{slept}");
    }
}

/// Full damping leaves a spring no velocity after any step, yet each step takes it strength / 60² of the way back.
#[test]
fn a_spring_that_creeps_keeps_it_awake() {
    for (version, list) in [("4.2.0", "physics"), ("4.3.0", "constraints")] {
        let bones = json!([{"name": "root"}, {"name": "bob", "parent": "root"}]);
        let spring = json!({"name": "lag", "type": "physics", "bone": "bob", "x": 1, "inertia": 1, "strength": 360,
            "damping": 0});
        let export = json!({"skeleton": {"spine": version}, "bones": bones, list: [spring]});
        let loader = Document::loader().file("rig.atlas", b"".as_slice()).atlas("rig.atlas");
        let mut player = Player::new(&loader.load(export.to_string().as_bytes()).unwrap()).unwrap();
        player.set_position(10.0, 0.0).unwrap();
        steps(&mut player, 10, TICK);
        assert_eq!(player.asleep_for(), None, "{version}");
        steps(&mut player, 300, TICK);
        assert_within(1e-5, position(&player, "bob"), [10, 0]);
        assert_eq!(player.asleep_for(), FOR_EVER, "{version}");
    }
}

#[test]
fn a_restored_player_sleeps_through_what_the_original_does() {
    let draft = in_state(json!({"loop": false}), []).input("score", 1);
    let [mut original, mut twin] = [(); 2].map(|()| draft.play());
    original.advance(1.0);
    twin.restore(original.save()).unwrap();
    [&mut original, &mut twin].into_iter().for_each(|player| player.set("score", 1.0).unwrap());
    assert_eq!(twin.save().as_bytes(), original.save().as_bytes());
}
