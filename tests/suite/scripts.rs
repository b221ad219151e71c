//! Scripts in a running machine.

use ossein::{Color, Notice, Player, ScriptError};
use ossein_tests::*;
use serde_json::json;

/// Keeps the notices of starting up.
fn start(draft: &Draft) -> Player {
    Player::new(&draft.load()).unwrap()
}

fn errors(player: &mut Player) -> Vec<ScriptError> {
    let error = |notice| if let Notice::ScriptError(error) = notice { Some(error) } else { None };
    player.notices().filter_map(error).collect()
}

#[test]
fn hooks_run_at_their_points_of_the_frame() {
    let code = "
        function onStart() { ob.log('start', ob.time()) }
        function onPointer(p) { ob.log(p.type, p.x, p.y, ob.pointer().down) }
        function onUpdate(dt) { ob.log('update', dt, ob.time()) }
        function onEvent(e) { ob.log(e.name, e.time, e.animation) }";
    let draft = Draft::default().animation("walk", []).event_key(0, 0.125, "step").script("spy", code);
    let mut player = start(&draft.layer("main", json!([{"name": "walk", "animation": "walk"}]), json!([])));
    assert_eq!(heard(&mut player, &[""]), ["log start 0", "state - > walk", "log update 0 0"]);
    player.pointer_down(3.0, 4.0);
    player.advance(0.25);
    assert_eq!(
        heard(&mut player, &[""]),
        ["log down 3 4 true", "log update 0.25 0.25", "event step", "log step 0.125 walk"]
    );
}

#[test]
fn the_texts_that_a_script_sets_are_bounded_in_all() {
    let code = "let n = 0; function onUpdate() { ob.setText('s' + n, 'x'.repeat(3840)); n++ }";
    let draft =
        (0..262).fold(Draft::default(), |draft, index| draft.slot(&format!("s{index}"), json!({"type": "text"})));
    let mut player = start(&draft.script("writer", code));
    (0..262).for_each(|_| player.advance(0.1));
    // Each counts as 4 KiB, so the 257th is the last that finds no more than 1 MiB before it.
    let lengths = Vec::from_iter(player.slots().map(|slot| slot.text().unwrap().len()));
    assert_eq!(lengths, [vec![3840; 257], vec![0; 5]].concat());
    assert!(errors(&mut player)[0].message.starts_with("RangeError: too much text"));
}

#[test]
fn an_unknown_attachment_key_is_kept_only_if_it_is_short() {
    let kept = [128, 129].map(|bytes| {
        let code = format!("function onStart() {{ ob.slot('hat', {{attachment: 'x'.repeat({bytes})}}) }}");
        let player = start(&Draft::default().slot("hat", square()).script("dresser", &code));
        player.slot("hat").unwrap().attachment().map(str::len)
    });
    assert_eq!(kept, [Some(128), None]);
}

#[test]
fn a_state_has_a_new_instance_for_each_visit() {
    let code = "let frames = 0; function onUpdate() { ob.log(++frames) }";
    let states = json!([{"name": "a", "scripts": ["count"]}, {"name": "b"}]);
    let transitions = ["a", "b"].map(|to| json!({"from": "@any", "to": to, "conditions": [{"input": "go"}]}));
    let draft = Draft::default().push("scripts", json!({"name": "count", "code": code})).trigger("go");
    let mut player = start(&draft.layer("main", states, json!(transitions)));
    for _ in 0..2 {
        player.fire("go").unwrap();
        steps(&mut player, 2, 0.25);
    }
    assert_eq!(heard(&mut player, &["log"]), ["log 1", "log 2", "log 1"]);
}

#[test]
fn a_listener_calls_a_function_of_a_script_that_gets_no_hooks() {
    let code = "let n = 0; const count = () => ob.setInput('score', ++n); function onStart() { n = 100 }";
    let mut player = Draft::default()
        .push("scripts", json!({"name": "counter", "code": code}))
        .input("score", 0)
        .listener(None, "down", json!([{"type": "runScript", "script": "counter", "fn": "count"}]))
        .play();
    (0..2).for_each(|_| _ = player.pointer_down(0.0, 0.0));
    player.refresh();
    assert_eq!(heard(&mut player, &[""]), ["input score = 1", "input score = 2"]);
}

#[test]
fn a_trigger_fired_in_an_update_is_seen_in_the_same_frame() {
    let transitions = json!([{"from": "a", "to": "b", "conditions": [{"input": "go"}]}]);
    let draft = Draft::default().trigger("go").layer("main", json!([{"name": "a"}, {"name": "b"}]), transitions);
    let mut player = draft.script("timer", "function onUpdate(dt) { if (dt) ob.fire('go') }").play();
    player.advance(0.25);
    assert_eq!(states(&player), ["b"]);
}

#[test]
fn an_event_raised_in_answer_to_another_waits_a_frame() {
    let code = "function onStart() { ob.emit('ping') } function onEvent(e) { ob.emit('pong', {int: e.int + 1}) }";
    let mut player = Draft::default().push("events", json!({"name": "ping", "int": 6})).script("echo", code).play();
    player.advance(0.25);
    let Some(Notice::Event(event)) = player.next_notice() else { panic!("no event") };
    assert_eq!((event.name(), event.int(), player.next_notice()), ("pong", 7.0, None));
}

#[test]
fn a_scripts_overrides_last_until_the_host_releases_them() {
    let code = "
        function onStart() { ob.setBone('arm', {x: 5}); ob.slot('hat', {color: '#f00', attachment: null}) }
        function onPointer() { const arm = ob.bone('arm'); ob.log(arm.x, arm.worldX, ob.bone('leg')) }";
    let draft = Draft::default().set("skeleton.bones.0.x", 100).bone("arm", json!({})).slot("hat", square());
    let mut player = draft.script("pose", code).play();
    player.pointer_move(0.0, 0.0);
    player.advance(0.25);
    assert_eq!(heard(&mut player, &[""]), ["log 5 105 null"]);
    let hat = player.slot("hat").unwrap();
    assert_eq!((hat.color(), hat.attachment()), (Color::new(1.0, 0.0, 0.0, 1.0), None));
    player.release_all();
    player.refresh();
    assert_eq!((position(&player, "arm"), player.slot("hat").unwrap().attachment()), ([100.0, 0.0], Some("hat")));
}

#[test]
fn an_error_names_its_script_hook_and_line_and_ends_only_that_call() {
    let code = "let calls = 0;\nfunction onUpdate() {\n  ob.setInput('calls', ++calls);\n  ob.fire('nope');\n}";
    let mut player = Draft::default().input("calls", 0).script("clumsy", code).play();
    player.advance(0.25);
    let [error] = &errors(&mut player)[..] else { panic!("one error a frame") };
    assert_eq!((&*error.script, error.hook.as_deref(), error.line), ("clumsy", Some("onUpdate"), Some(4)));
    assert_eq!((&*error.message, player.input("calls")), ("Error: Input \"nope\" not found", Ok(&2.into())));
}

#[test]
fn a_script_that_does_not_load_is_reported_once_and_the_others_run() {
    let draft = Draft::default().input("ran", false).script("broken", "\nlet = = 1;");
    let mut player = start(&draft.script("sound", "ob.setInput('ran', true)"));
    steps(&mut player, 2, 0.25);
    let [error] = &errors(&mut player)[..] else { panic!("one error in all") };
    assert_eq!((&*error.script, &error.hook, error.line), ("broken", &None, Some(2)));
    assert!(error.message.starts_with("SyntaxError"));
    assert_eq!(player.input("ran"), Ok(&true.into()));
}

#[test]
fn the_host_can_turn_scripts_off() {
    let document = Draft::default().script("chatty", "ob.log('hello')").load();
    assert_eq!(Player::builder(&document).scripts(false).build().unwrap().next_notice(), None);
}

#[test]
fn the_date_follows_the_documents_clock() {
    let code = "const start = Date.now(); function onUpdate() { ob.log(Date.now() - start) }";
    let mut player = Draft::default().script("clock", code).play();
    player.advance(90.0);
    assert_eq!(heard(&mut player, &[""]), ["log 90000"]);
}

#[test]
fn random_numbers_depend_only_on_the_seed() {
    let document = Draft::default().script("dice", "ob.log(Math.random(), Math.random())").load();
    let [one, same, other, unseeded, unseeded_again] = [Some(1), Some(1), Some(2), None, None].map(|seed| {
        let builder = seed.into_iter().fold(Player::builder(&document), |builder, seed| builder.seed(seed));
        heard(&mut builder.build().unwrap(), &["log"])
    });
    assert!(one == same && one != other && one != unseeded && unseeded == unseeded_again);
}

#[test]
fn events_that_multiply_level_off() {
    let code = "function onStart() { ob.emit('ping') } function onEvent() { ob.emit('ping'); ob.emit('ping') }";
    let mut player = Draft::default().script("echo", code).play();
    let counts = [(); 11].map(|()| {
        player.refresh();
        heard(&mut player, &["event"]).len()
    });
    assert_eq!(counts, [2, 4, 8, 16, 32, 64, 128, 256, 256, 256, 256]);
}
