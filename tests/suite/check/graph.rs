//! Diagrams of state machines.

use ossein_tests::Draft;
use serde_json::json;

/// In Mermaid and in Graphviz.
fn diagrams(draft: &Draft) -> [String; 2] {
    let document = draft.load();
    let machine = document.machine("machine").unwrap();
    [machine.to_mermaid(), machine.to_graphviz()]
}

#[track_caller]
fn assert_has_lines(diagram: &str, lines: &[&str]) {
    lines.iter().for_each(|line| assert!(diagram.lines().any(|each| each.trim() == *line), "no {line} in:\n{diagram}"));
}

#[test]
fn every_way_between_states_is_an_arrow_with_what_it_waits_for() {
    let states = json!([
        {"name": "idle", "animation": "breathe", "loop": true},
        {"name": "run", "speed": 2, "onComplete": "idle"},
        {"name": "gone", "type": "exit"},
    ]);
    let conditions =
        json!([{"input": "speed", "op": ">=", "value": 0.5}, {"input": "mood", "op": "!=", "value": "sad"}]);
    let transitions = json!([
        {"from": "idle", "to": "run", "conditions": conditions, "exitTime": 1.5},
        {"from": "idle", "to": "gone"},
        {"from": "@any", "to": "gone", "conditions": [{"input": "die"}]},
    ]);
    let draft = Draft::default().animation("breathe", []).input("speed", 0).input("mood", "").trigger("die");
    let draft = draft.layer("body", states, transitions).layer("face", json!([{"name": "idle"}]), json!([]));
    let [mermaid, graphviz] = diagrams(&draft);
    let lines = [
        r#"subgraph layer0 ["body"]"#,
        r#"s0_0("idle<br>(breathe, loop)")"#,
        r#"s0_1("run<br>(speed 2)")"#,
        r#"s0_2((("gone")))"#,
        r#"s1_0("idle")"#,
        "s0_entry --> s0_0",
        r#"s0_0 -->|"speed >= 0.5<br>mood != #34;sad#34;<br>after 1.5 plays"| s0_1"#,
        r#"s0_0 -->|"at the end"| s0_2"#,
        r#"s0_1 -->|"on complete"| s0_0"#,
        r#"s0_any -.->|"die fired"| s0_2"#,
    ];
    assert_has_lines(&mermaid, &lines);
    let lines = [
        r#"s0_2 [label="gone", peripheries=2]"#,
        r#"s0_0 -> s0_1 [label="speed >= 0.5\nmood != \"sad\"\nafter 1.5 plays"]"#,
        r#"s0_any -> s0_2 [label="die fired", style=dashed]"#,
    ];
    assert_has_lines(&graphviz, &lines);
}

#[test]
fn names_stay_text() {
    for (name, in_mermaid, in_graphviz) in [
        ("a\"]|", "a#34;#93;#124;", r#"a\"]|"#),
        ("<b>&lt;", "#60;b#62;#38;lt#59;", "<b>&amp;lt;"),
        ("`_a_b*`", "#96;#95;a_b#42;#96;", "`_a_b*`"),
        ("%%{$$", "#37;#37;#123;#36;#36;", "%%{$$"),
        ("1. fa:fa-car", "1#46; fa#58;fa-car", "1. fa:fa-car"),
        ("direction LR", "direction#32;LR", "direction LR"),
        ("\\N\\", "#92;N#92;", r"\\N\\"),
        ("\n\u{1b}", "#92;n#92;u#123;1b#125;", r"\\n\\u{1b}"),
        ("ﬂ°", "fl#176;", "ﬂ°"),
        ("歩く", "歩く", "歩く"),
    ] {
        let [mermaid, graphviz] = diagrams(&Draft::default().layer(name, json!([{"name": name}]), json!([])));
        assert_has_lines(
            &mermaid,
            &[&format!("subgraph layer0 [\"{in_mermaid}\"]"), &format!("s0_0(\"{in_mermaid}\")")],
        );
        assert_has_lines(&graphviz, &[&format!("label=\"{in_graphviz}\""), &format!("s0_0 [label=\"{in_graphviz}\"]")]);
    }
}

#[test]
fn what_follows_the_pointer_has_a_frame_of_its_own() {
    let map = json!({"type": "mapPointer", "input": "level", "inMin": 0, "inMax": 9, "outMax": 100});
    let draft = Draft::default().input("level", 0).slot("knob", ossein_tests::square());
    let draft = draft.listener(Some("knob"), "drag", json!([map, {"type": "moveBone", "bone": "root"}]));
    let lines = [
        r#"subgraph layer0 ["pointer"]"#,
        r#"s0_area0{{"knob"}}"#,
        r#"s0_input0("input level")"#,
        r#"s0_bone0("bone root")"#,
        r#"s0_area0 -->|"drag<br>0 to 100"| s0_input0"#,
        r#"s0_area0 -->|"drag"| s0_bone0"#,
    ];
    assert_has_lines(&diagrams(&draft)[0], &lines);
}
