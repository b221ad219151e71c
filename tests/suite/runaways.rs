//! Scripts that go too far are stopped by counts alone, and the rest of the player goes on.

use ossein::{Document, Limits, Notice, Player, ScriptError};
use ossein_tests::*;
use serde_json::json;

fn start(draft: &Draft, change: impl FnOnce(&mut Limits)) -> Player {
    let mut limits = untimed();
    change(&mut limits);
    Player::new(&Document::loader().limits(limits).load(draft.text().as_bytes()).unwrap()).unwrap()
}

/// The errors of starting, and of this many frames.
fn errors(player: &mut Player, frames: usize) -> Vec<ScriptError> {
    let mut errors = Vec::new();
    for frame in 0..=frames {
        steps(player, frame.min(1), 0.25);
        errors.extend(
            player
                .notices()
                .filter_map(|notice| if let Notice::ScriptError(error) = notice { Some(error) } else { None }),
        );
    }
    errors
}

/// What is wrong with how a runaway was dealt with, if anything.
fn complaint(runaway: Runaway) -> Option<String> {
    let mut player = start(&runaway.draft(), |limits| limits.script_call_steps = 50_000);
    let errors = errors(&mut player, 5);
    let is_reported = match (runaway.error, errors.split_last()) {
        (_, None) => false,
        (Some(part), _) => errors.iter().all(|error| error.message.contains(part)),
        (None, Some((last, earlier))) => {
            let is_at_a_limit = |error: &ScriptError| error.hook.is_some() && error.message.contains("raise Limits::");
            errors.iter().all(is_at_a_limit)
                && earlier.len() < 3
                && last.is_suspended
                && earlier.iter().all(|error| !error.is_suspended)
        }
    };
    let went_on = player.input("frames") == Ok(&5.into()) && errors.iter().all(|error| error.script == "wild");
    (!is_reported || !went_on).then(|| format!("{}\n    {:?}", runaway.code, errors.first()))
}

#[test]
fn every_runaway_is_stopped_and_reported_and_the_other_script_goes_on() {
    let complaints = Vec::from_iter(runaways().filter_map(complaint));
    assert!(complaints.is_empty() && runaways().count() > 100, "{}", complaints.join("\n"));
}

#[test]
fn deep_recursion_is_safe_on_a_small_stack() {
    let nested = |opening: &str, closing: &str| opening.repeat(90) + "1" + &closing.repeat(90);
    let bodies = [
        "onStart()".into(),
        "ob.setBone('root', { get x() { onStart() } })".into(),
        "const a = []; a.push(a); `${a}`".into(),
        "JSON.parse('['.repeat(9000))".into(),
        "let a = []; for (let i = 0; i < 9000; i++) a = [a]; ob.log(a)".into(),
        nested("(", ")") + "; onStart()",
        nested("[", "]") + "; onStart()",
    ];
    for body in bodies {
        let document = Draft::default().script("deep", &format!("function onStart() {{ {body} }}")).load();
        let play = move || errors(&mut Player::new(&document).unwrap(), 0).len();
        assert_eq!(std::thread::Builder::new().stack_size(192 << 10).spawn(play).unwrap().join().unwrap(), 1, "{body}");
    }
}

#[test]
fn a_suspended_script_is_not_loaded_again_by_its_state() {
    let states = json!([{"name": "a", "scripts": ["wild"]}, {"name": "b"}]);
    let transitions = ["a", "b"].map(|to| json!({"from": "@any", "to": to, "conditions": [{"input": "go"}]}));
    let draft = Draft::default()
        .push("scripts", json!({"name": "wild", "code": "ob.log('loading'); for (;;);"}))
        .trigger("go")
        .layer("main", states, json!(transitions));
    let mut player = start(&draft, |limits| limits.script_load_steps = 10_000);
    for _ in 0..20 {
        player.fire("go").unwrap();
        player.advance(0.25);
    }
    let heard = heard(&mut player, &["log", "error"]);
    assert_eq!(heard.iter().filter(|line| line.starts_with("log")).count(), 3);
    assert!(heard.len() == 6 && heard[5].ends_with("the script is suspended"), "{heard:?}");
}

#[test]
fn with_no_clock_only_the_first_overrun_gets_the_whole_budget() {
    let code = "let turns = 0; function onUpdate(dt) { if (dt) { ob.log(turns); for (turns = 0; ; turns++); } }";
    let mut player = start(&Draft::default().script("wild", code), |limits| limits.script_call_steps = 400_000);
    steps(&mut player, 4, 0.25);
    let turns = Vec::from_iter(heard(&mut player, &["log"]).iter().map(|line| line[4..].parse::<u32>().unwrap()));
    assert!(matches!(turns[..], [0, first, second] if second > 100 && second <= first / 4), "{turns:?}");
}

#[test]
fn the_script_that_uses_up_a_frame_in_many_calls_is_the_one_suspended() {
    let hog = "function onUpdate(dt) { for (let i = 0; dt && i < 200; i++) ob.emit('e') }
               function onEvent() { for (let i = 0; i < 100; i++); }";
    let modest = "let n = 0; function onEvent() {} function onUpdate(dt) { if (dt) ob.setInput('frames', ++n) }";
    let draft = Draft::default().input("frames", 0).script("modest", modest).script("hog", hog);
    let mut player = start(&draft, |limits| limits.script_frame_steps = 200_000);
    let [error] = &errors(&mut player, 4)[..] else { panic!("one error in all") };
    assert!(error.script == "hog" && error.is_suspended && error.message.contains("script_frame_steps"), "{error}");
    assert_eq!(player.input("frames"), Ok(&4.into()));
}

#[test]
fn a_script_is_not_blamed_for_what_suspended_ones_spent() {
    let hog = "function onUpdate(dt) { if (dt) Array(1e9).fill(0) }";
    let modest =
        "let n = 0; function onUpdate(dt) { for (let i = 0; dt && i < 500; i++); if (dt) ob.setInput('frames', ++n) }";
    let draft = ["a", "b", "c", "d"].iter().fold(Draft::default(), |draft, name| draft.script(name, hog));
    let draft = draft.input("frames", 0).script("modest", modest);
    let mut player = start(&draft, |limits| limits.script_frame_steps = 200_000);
    let errors = errors(&mut player, 4);
    assert_eq!(Vec::from_iter(errors.iter().map(|error| &*error.script)), ["a", "b", "c", "d"]);
    // It loses only the frame that they used up.
    assert_eq!(player.input("frames"), Ok(&3.into()));
}

#[test]
fn instances_are_limited() {
    let draft = ["a", "b", "c"].iter().fold(Draft::default(), |draft, name| draft.script(name, ""));
    let [error] = &errors(&mut start(&draft, |limits| limits.script_instances = 2), 0)[..] else { panic!("one error") };
    assert!(error.script == "c" && error.message.ends_with("raise Limits::script_instances"), "{error}");
}

#[test]
fn log_lines_are_limited_in_number_and_cut_to_size() {
    let draft = Draft::default().script("chatty", "for (let i = 0; i < 5; i++) ob.log('ééé', i)");
    let mut player = start(&draft, |limits| (limits.script_frame_log_lines, limits.script_text_bytes) = (2, 4));
    assert_eq!(heard(&mut player, &[""]), ["Dropped(3)", "log éé", "log éé"]);
}
