//! Scenarios from Rust: what passes, what fails, and what a failure says.

use ossein::Player;
use ossein_headless::{Failure, Rehearsal, Scenario, Suite};
use ossein_tests::{Draft, ramp, square};
use serde_json::json;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");

/// `go` starts a slide to x = 100 that takes a second, with the event `half` and its sound on the way.
fn lamp() -> Draft {
    Draft::default()
        .slot("light switch", square())
        .attachment("light switch", "broken", square())
        .slot("label", json!({"type": "text", "text": "{watts} W"}))
        .animation("slide", [ramp("x", 100.0)])
        .event_key(0, 0.5, "half")
        .merge("events.0", json!({"int": 3, "float": 0.5, "string": "a b", "audio": "ding"}))
        .set("audio", json!({"assets": [{"name": "w", "src": "w.wav"}], "sounds": [{"name": "ding", "asset": "w"}]}))
        .input("watts", 40)
        .input("fused", false)
        .trigger("go")
        .layer(
            "main",
            json!([{"name": "off"}, {"name": "on", "animation": "slide"}, {"name": "gone", "type": "exit"}]),
            json!([
                {"from": "off", "to": "on", "conditions": [{"input": "go"}, {"input": "watts", "op": ">", "value": 10}]},
                {"from": "on", "to": "off", "exitTime": 2},
                {"from": "@any", "to": "gone", "conditions": [{"input": "fused", "value": true}]},
            ]),
        )
        .listener(Some("light switch"), "click", json!([{"type": "fireTrigger", "input": "go"}]))
}

fn rehearse(draft: &Draft) -> Rehearsal {
    Rehearsal::new(Player::builder(&ossein_tests::load(draft.text()))).unwrap()
}

#[track_caller]
fn failure(draft: &Draft, lines: &str) -> Failure {
    rehearse(draft).run(lines).expect_err(lines)
}

#[track_caller]
fn assert_says(failure: &Failure, text: &str) {
    assert!(failure.to_string().contains(text), "{text:?} is not in:\n{failure}");
}

#[test]
fn the_examples_pass_at_three_rates_and_reach_all_their_parts() {
    let results = Suite::find([EXAMPLES]).unwrap().fps([30.0, 60.0, 144.0]).unwrap().run();
    let coverage = results.check().unwrap();
    assert!(coverage.is_complete(), "{coverage}");
    for file in std::fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
        assert!(!file.ends_with(".obone") || coverage.parts().any(|(path, _)| path.ends_with(&file)), "{file}");
    }
}

#[test]
fn each_expectation_passes_fails_and_is_negated() {
    let start = "click light switch\nstep 0.25 times 3";
    for (true_one, false_one, found) in [
        ("state on", "state off", "main = on"),
        ("state main on", "state main gone", "main = on"),
        ("input watts 40", "input watts 40.001", "40"),
        ("input watts 41 within 1", "input watts 41 within 0.9", "40"),
        ("input watts <= 40", "input watts < 40", "40"),
        ("input watts >= 40", "input watts > 40", "40"),
        ("input fused != true", "input fused = true", "false"),
        ("event half times 1", "event half times 2", r#"half (int 3, float 0.5, string "a b") once"#),
        ("event half int 3", "event half int 4", "half"),
        ("event half float 0.5", "event half float 0.51", "half"),
        ("event half string 'a b'", "event half string a", "half"),
        ("sound ding", "sound ding times 0", "ding once"),
        ("text label 40 W", r#"text label "40""#, r#""40 W""#),
        ("attachment 'light switch' 'light switch'", "attachment 'light switch' broken", r#""light switch""#),
        ("bone root 75 0", "bone root 75 0.02", "it at (75.0000, 0.0000), 0.0"),
        ("bone root 72 4 within 5", "bone root 72 4 within 4.9", "it at (75.0000, 0.0000), 5.0000 away"),
    ] {
        rehearse(&lamp()).run(&format!("{start}\nexpect {true_one}\nexpect no {false_one}")).unwrap();
        for wrong in [false_one, &format!("no {true_one}")] {
            let failure = failure(&lamp(), &format!("{start}\nexpect {wrong}"));
            assert_eq!((failure.line(), failure.is_unusable()), (Some(3), false), "{failure}");
            assert_says(&failure, &format!(", found {found}"));
        }
    }
}

#[test]
fn tracks_attachments_and_exit_states_can_be_expected() {
    let lines = "hide label\nexpect no attachment label
        set fused true\nexpect state gone\nexpect state exit
        play slide track 2 once\nexpect animation slide track 2\nexpect no animation slide track 0
        seek 250ms\nexpect bone root 25 0
        clear-track 2\nexpect no animation slide";
    rehearse(&lamp()).run(lines).unwrap();
}

#[test]
fn events_are_those_since_the_expectations_before() {
    let mut lamp = rehearse(&lamp());
    lamp.run("fire go\nwait 0.6\nwait 0.1\nexpect event half\nexpect sound ding").unwrap();
    lamp.run("wait 0.1\nexpect no event half\nexpect no sound ding").unwrap();
    lamp.run("play slide\nuntil event half\nuntil event half\nexpect event half times 1").unwrap();
    assert!((lamp.seconds() - 2.3).abs() < 0.02, "{}", lamp.seconds());
}

#[test]
fn an_expectation_plays_a_frame_only_after_a_step_or_a_call() {
    let mut lamp = rehearse(&lamp());
    lamp.run("expect state off\nuntil state off\nwait 0").unwrap();
    assert_eq!(lamp.seconds(), 0.0);
    lamp.player_mut().fire("go").unwrap();
    lamp.run("expect state on\nexpect state on").unwrap();
    assert_eq!(lamp.seconds(), 1.0 / 60.0);
}

#[test]
fn until_gives_up_at_its_limit() {
    let mut lamp = rehearse(&lamp());
    let failure = lamp.run("fire go\nuntil event half for 0.4").unwrap_err();
    assert_eq!(failure.message(), r#"expected event "half" within 0.4 s, found none"#);
    assert!((lamp.seconds() - 0.4).abs() < 1e-9);
}

#[test]
fn a_failure_gives_the_place_the_reasons_and_the_last_happenings() {
    let report = r#"line 4: expected state "off", found main = on
    4 | expect state off
  why main did not move on:
    on -> off: needs 2 of the animation played, and it was at 0.5
    @any -> gone: needs fused == true, and it was false
  last:
      0.000  state  main: starts in off
      0.000  >      fire go
      0.000  input  go fired
      0.250  state  main: off -> on
      0.500  audio  play ding as p1
      0.500  event  half (int 3, float 0.5, string "a b")"#;
    // Transitions see time as it was before the frame.
    assert_eq!(failure(&lamp(), "fire go\n\nstep 0.25 times 3\nexpect state off").to_string(), report);
}

#[test]
fn a_trigger_is_traced_to_the_frame_that_had_it() {
    let on_go = json!([{"from": "a", "to": "b", "conditions": [{"input": "go"}]}]);
    let two_layers = lamp().layer("second", json!([{"name": "a"}, {"name": "b"}]), on_go);
    for (lines, reason) in [
        ("expect state on", "off -> on: needs the trigger go, which has not been fired\n"),
        (
            "set watts 5\nfire go\nstep 0.5\nset watts 50\nwait 1\nexpect state on",
            "last fired at 0.500 s and expired (then: needs watts > 10, and it was 5)\n",
        ),
        ("fire go\nstep 0.5\nwait 1\nexpect state b", "last fired at 0.500 s and used up when main went to on\n"),
        ("fire go\nstep 1\nfire go\nstep 1\nwait 1\nexpect state on", "fired at 2.000 s, while the layer was in on\n"),
        ("set fused true\nexpect state on", "no transition leads on from here"),
    ] {
        assert_says(&failure(&two_layers, lines), reason);
    }
}

#[test]
fn a_trigger_that_a_later_layer_fires_and_a_misspelt_one_are_explained() {
    let states = json!([{"name": "a"}, {"name": "b", "inputs": [{"input": "go", "value": true}]}]);
    let draft = lamp().layer(
        "second",
        states,
        json!([{"from": "a", "to": "b", "conditions": [{"input": "watts", "value": 60}]}]),
    );
    assert_says(&failure(&draft, "set watts 60\nwait 1\nexpect state on"), "at 0.017 s by a later layer");

    let misspelt = lamp().set("stateMachines.0.layers.0.transitions.0.conditions.0.input", "og");
    assert_says(
        &failure(&misspelt, "fire go\nexpect state on"),
        "warnings:\n    stateMachines[0].layers[0].transitions[0]",
    );
}

#[cfg(feature = "spine")]
#[test]
fn each_of_a_documents_errors_has_a_line() {
    let mut export: serde_json::Value = serde_json::from_str(ossein_tests::robot::JSON).unwrap();
    let constraints = export["constraints"].as_array_mut().unwrap().iter_mut();
    let count = constraints.filter(|each| each["type"] == "physics").map(|each| each["fps"] = json!(0)).count();
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("bad.json"), export.to_string()).unwrap();
    std::fs::write(path("bad.atlas"), ossein_tests::robot::ATLAS).unwrap();
    std::fs::write(path("bad.scenario"), "load bad.json").unwrap();
    let failure = Scenario::open(path("bad.scenario")).unwrap().run().unwrap_err().to_string();
    assert!(count > 1 && failure.lines().filter(|line| line.contains("].fps")).count() == count, "{failure}");
}

#[test]
fn a_script_error_fails_unless_it_is_expected() {
    let draft = lamp().script("brittle", "function onEvent() { null.x }");
    for end in ["", "expect state on", "expect state on\nwait 1\nexpect no error"] {
        let failure = failure(&draft, &format!("fire go\nwait 1\nwait 0.1\n{end}"));
        assert_eq!((failure.line(), failure.is_unusable()), (Some(2), false));
        assert_says(&failure, r#"unexpected error in script "brittle", onEvent, line 1: TypeError"#);
    }
    rehearse(&draft).run("fire go\nwait 1\nexpect state on\nexpect error TypeError\nwait 0.1").unwrap();
    assert_says(&failure(&draft, "fire go\nwait 1\nexpect error RangeError"), "expected script error with");
    assert_says(&failure(&draft, "fire go\nwait 1\nexpect state off"), "scripts that failed before");
    assert_says(&failure(&lamp().script("typo", "function ("), ""), "loading");
}

#[test]
fn scripts_are_limited_by_count_and_not_by_the_clock() {
    let folder = tempfile::tempdir().unwrap();
    let run = |body: &str| {
        let path = folder.path().join("lamp.obone");
        std::fs::write(&path, lamp().script("busy", &format!("function onStart() {{ {body} }}")).text()).unwrap();
        Rehearsal::open(path).unwrap().run("")
    };
    // Within its steps, but far over the 16 ms that a call gets by the clock.
    run("for (let i = 0; i < 15e3; i++) String(1.2345678901234567e-300)").unwrap();
    assert_says(&run("for (;;);").unwrap_err(), "onStart");
}

#[test]
fn a_typo_gets_its_line_a_caret_and_the_nearest_word() {
    for (line, caret, advice) in [
        ("clik label", "^^^^", "did you mean `click`?"),
        ("Wait 1", "^^^^", "did you mean `wait`?"),
        ("expect stat on", "       ^^^^", "did you mean `state`?"),
        ("expect not state on", "       ^^^", "did you mean `no`?"),
        ("expect event half time 1", "                  ^^^^", "did you mean `times`?"),
        ("expect no event hlaf", "                ^^^^", r#"did you mean "half"?"#),
        ("expect no sound dong", "                ^^^^", r#"did you mean "ding"?"#),
        ("expect no state main of", "                     ^^", r#"did you mean "off"?"#),
        ("expect state mian off", "             ^^^^", r#"did you mean "main"?"#),
        ("expect no attachment label lable", "                           ^^^^^", r#"did you mean "label"?"#),
        ("expect no animation slid", "                    ^^^^", r#"did you mean "slide"?"#),
        ("click light swich # why", "      ^^^^^^^^^^^", r#"did you mean "light switch"?"#),
        ("set\twats 1", "    ^^^^", r#"did you mean "watts"?"#),
        ("set fused ture", "          ^^^^", "takes true or false"),
        ("expect input go true", "             ^^", "is a trigger"),
        ("bone 根 rotaton 1", "        ^^^^^^^", "did you mean `rotation`?"),
        ("wait 0,2", "     ^^^", "such as 0.2, 0.2s or 200ms"),
        ("wait -1", "     ^^", "from 0 to 3600"),
        ("wait 1e9", "     ^^^", "from 0 to 3600"),
        ("down 1", "       ^", "`down X Y`"),
        ("text label \"open", "           ^^^^^", "never closed"),
        ("expect picture lamp.obone", "               ^^^^^^^^^^", ".png"),
    ] {
        let failure = failure(&lamp(), &format!("# A comment\n\n  {line}"));
        assert_eq!((failure.line(), failure.is_unusable()), (Some(3), true), "{failure}");
        assert_says(&failure, advice);
        assert_eq!(failure.to_string().lines().nth(2), Some(&*format!("      | {caret}")), "{failure}");
    }
}

#[test]
fn events_that_only_a_script_raises_are_known() {
    let draft = lamp().script("herald", "function onEvent(e) { if (e.name == 'half') ob.emit('made' + 1); 'never' }");
    rehearse(&draft).run("fire go\nuntil event made1\nexpect no event never\nwait 0.1\nexpect no event made1").unwrap();
}

#[test]
fn line_ends_marks_tabs_and_units_read_as_meant() {
    let mut lamp = rehearse(&lamp());
    lamp.run("\u{feff}fire\tgo # now\r\n\r\n\t wait 0.2s\r# old\rwait 200ms\nwait 100 ms #\n").unwrap();
    assert!((lamp.seconds() - 0.5).abs() < 1e-9);
    assert_eq!(lamp.run("wait 0\r\n\r\nwait\r\n").unwrap_err().line(), Some(3));
}

#[test]
fn no_cut_of_a_line_panics() {
    let lines = [
        r#"expect event "hä\u{1b}\"" times 1 string 'é' # ö"#,
        "until no input watts >= 1 within 2 for 20 ms",
        "play slide track 1 fade 0.1s\u{a0}once",
        "text label 'é # \u{2028}ü",
    ];
    for line in lines {
        for cut in line.char_indices().flat_map(|(at, _)| [&line[..at], &line[at..]]) {
            let report =
                rehearse(&lamp()).run(&cut.replace("until", "expect")).err().map(|failure| failure.to_string());
            assert!(report.is_none_or(|report| report.starts_with("line 1: ")), "{cut}");
        }
    }
}

#[test]
fn a_scenario_begins_with_load_and_may_load_again() {
    for text in ["", "# nothing\n", "wait 1\nload a.obone"] {
        assert_says(&Scenario::parse(text).unwrap_err(), "begin with `load DOC`");
    }
    let load = format!("load '{EXAMPLES}/knight.obone'");
    let text = format!("{load} input speed 1\nexpect state move\n{load} skin gold\nexpect state idle");
    let end = Scenario::parse(&text).unwrap().run().unwrap();
    assert!(end.player().skins().eq(["gold"]));
    assert!(end.coverage().to_string().contains("states 4/6, transitions 1/6, listeners 0/1"), "{}", end.coverage());
}

#[test]
fn coverage_lists_what_nothing_reached_and_outlives_a_restart() {
    let draft = lamp().set("name", "Lamp").set("stateMachines.0.layers.0.states.1.onComplete", "off");
    let mut lamp = rehearse(&draft);
    assert!(lamp.coverage().to_string().contains("not reached: listener click light switch"));
    lamp.run("click light switch\nwait 1.5\nmachine machine\nwait 0.1\nstop").unwrap();
    let report = "Lamp: states 2/3, transitions 2/4, listeners 1/1
  not reached: state main: gone
  not reached: transition main: on -> off (exit time 2)
  not reached: transition main: @any -> gone (fused == true)
";
    assert_eq!(lamp.coverage().to_string(), report);
}

#[test]
fn states_that_cycle_without_waiting_still_let_a_scenario_end() {
    let transitions = json!([{"from": "a", "to": "b"}, {"from": "b", "to": "a"}]);
    let draft = Draft::default().layer("loop", json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]), transitions);
    assert_says(&failure(&draft, "until state c for 1"), "a -> b: it can be taken, but the layer had moved as far");
}
