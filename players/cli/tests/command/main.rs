//! The `ossein` command, as a user runs it.

mod bench;
mod play;
#[cfg(feature = "spine")]
mod spine;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// A lamp that slides to x = 100 in a second once it is lit, with an event and a sound half way.
const LAMP: &str = r#"{
    "format": "openbone", "name": "Lamp", "width": 200, "height": 100,
    "skeleton": {
        "bones": [{"name": "root"}],
        "slots": [
            {"name": "switch", "bone": "root", "attachment": "hook"},
            {"name": "label", "bone": "root", "attachment": "label"}
        ],
        "skins": [{"name": "default", "attachments": {
            "switch": {
                "hook": {"type": "shape", "shape": "polygon", "points": [0, 0, 20, 0, 20, 2, 2, 2, 2, 20, 0, 20]}
            },
            "label": {"label": {"type": "text", "text": "{watts} W"}}
        }}]
    },
    "events": [{"name": "half", "int": 3, "audio": "ding"}],
    "audio": {"assets": [{"name": "wave", "src": "ding.wav"}], "sounds": [{"name": "ding", "asset": "wave"}]},
    "animations": [{
        "name": "slide", "events": [{"time": 0.5, "event": "half"}],
        "timelines": [{
            "target": "bone", "id": "root", "property": "x",
            "keys": [{"time": 0, "value": 0}, {"time": 1, "value": 100}]
        }]
    }],
    "stateMachines": [{
        "name": "lamp",
        "inputs": [{"name": "watts", "type": "number", "default": 40}, {"name": "light", "type": "trigger"}],
        "layers": [{
            "name": "main", "entry": "off", "states": [{"name": "off"}, {"name": "on", "animation": "slide"}],
            "transitions": [{"from": "off", "to": "on", "conditions": [{"input": "light"}]}]
        }],
        "listeners": [{"slot": "switch", "event": "click", "actions": [{"type": "fireTrigger", "input": "light"}]}]
    }]
}"#;

/// A folder to run in, which starts with `lamp.obone`.
struct Folder(TempDir);

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("lamp.obone", LAMP);
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Runs the command with arguments split as a shell would, of whose quotes only single ones are known.
    fn run(&self, line: &str) -> Outcome {
        let parts = line.split('\'').enumerate();
        let words =
            parts.flat_map(|(at, part)| if at % 2 == 0 { part.split_whitespace().collect() } else { vec![part] });
        let output = Command::new(env!("CARGO_BIN_EXE_ossein")).args(words).current_dir(&self.0).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), out, err }
    }

    /// The output of a run that must succeed without a word on standard error.
    #[track_caller]
    fn output(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert!(outcome.status == 0 && outcome.err.is_empty(), "{line}: {outcome:?}");
        outcome.out
    }

    /// Plays the lamp with `--json`.
    #[track_caller]
    fn play(&self, options: &str) -> Vec<Json> {
        self.output(&format!("play lamp.obone --json {options}")).lines().map(parse).collect()
    }
}

fn parse(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

#[test]
fn info_lists_what_a_host_can_use() {
    let folder = Folder::new();
    assert_mentions(
        &folder.output("info lamp.obone"),
        &["machine lamp", "watts", "off, on", "half", "{watts} W", "ding"],
    );
    let info = parse(&folder.output("info lamp.obone --json"));
    assert_eq!(
        info["machines"][0]["inputs"][0],
        json!({"name": "watts", "type": "number", "default": 40, "smoothing": null})
    );
    assert_eq!(info["animations"], json!([{"name": "slide", "duration": 1}]));
    assert_eq!((&info["skins"], &info["warnings"]), (&json!(["default"]), &json!([])));
}

#[test]
fn info_lists_controls_and_play_works_them() {
    let folder = Folder::new();
    folder.write("slider.obone", include_str!("../../../../examples/slider.obone"));
    assert_mentions(
        &folder.output("info slider.obone"),
        &["drag knob (opaque)", r#"slider "Volume": volume, 0 to 100"#],
    );
    let controls = json!([
        {"listener": "mute", "label": "Mute", "role": "switch", "input": "muted"},
        {"listener": "slide", "label": "Volume", "role": "slider", "input": "volume", "min": 0, "max": 100, "step": 1},
    ]);
    assert_eq!(parse(&folder.output("info slider.obone --json"))["machines"][0]["controls"], controls);
    let played = folder.output("play slider.obone --for 1 --at '0.2 drag knob by 70 0' --at '0.6 activate mute'");
    assert_mentions(&played, &["volume = 85, muted = true"]);
}

#[test]
fn text_in_any_script_is_printed_as_it_reads() {
    let (folder, text) = (Folder::new(), "नमस्ते e\u{301} 👩\u{200d}🔧");
    folder.write("lamp.obone", LAMP.replace("{watts} W", text));
    for line in ["info lamp.obone", "play lamp.obone"] {
        assert_mentions(&folder.output(line), &[text]);
    }
}

#[test]
fn info_does_not_list_the_built_in_dot_for_a_person() {
    let folder = Folder::new();
    folder.write("lamp.obone", LAMP.replace(r#""type": "shape", "shape": "polygon""#, r#""type": "particles""#));
    assert!(!folder.output("info lamp.obone").contains("textures"));
    assert_mentions(&folder.output("info lamp.obone --json"), &["particle-dot"]);
}

#[test]
fn an_object_with_no_name_goes_by_its_id_except_in_a_trace() {
    let folder = Folder::new();
    let play = "play lamp.obone --fps 4 --for 1 --at '0 click switch'";
    let lines = ["info lamp.obone", "info lamp.obone --json", play, &format!("{play} --json")];
    let outputs = || lines.map(|line| folder.output(line));
    let named = outputs();
    folder.write("lamp.obone", LAMP.replace(r#""name""#, r#""id""#).replace(r#""id": "Lamp""#, r#""name": "Lamp""#));
    // A command's `source` is as traces have it.
    assert_eq!(outputs(), named.map(|output| output.replace("event:half", "event:")));

    let cases = json!([
        {"kind": "stateMachine", "stateMachine": "lamp"},
        {"kind": "tracks", "duration": 1, "actions": [{"t": 0, "op": "set", "animation": "slide"}]}
    ]);
    folder.write("cases.json", json!({"document": "lamp.obone", "cases": cases}).to_string());
    let cases = &parse(&folder.output("trace cases.json"))["cases"];
    let (machine, tracks) = (&cases[0]["samples"][0], &cases[1]["samples"][1]);
    assert_eq!(
        json!([machine["states"], machine["draw"][0]["slot"], tracks["tracks"]]),
        json!([{"": ""}, "", {"0": ""}])
    );
}

#[test]
fn a_slip_in_a_written_trace_is_refused() {
    const SOUND: &str = r#"{"document": "lamp.obone", "dt": 0.25, "comment": "", "queries": {"points": []}, "cases": [
        {"kind": "tracks", "duration": 1, "actions": [{"t": 0.75, "op": "clearAll"}]}
    ]}"#;
    let folder = Folder::new();
    folder.write("cases.json", SOUND);
    folder.output("trace cases.json");
    for (right, wrong, complaint) in [
        ("dt", "step", "unknown field `step`"),
        ("points", "point", "unknown field `point`"),
        ("duration", "duraton", "unknown field `duraton`"),
        ("0.75", "1", "actions[0], at 1 s, comes after the last step"),
        ("0.75", "-1", "before the start"),
        ("0.75", "0.125", "half way"),
        ("tracks", "setup", "makes no step"),
        ("0.25,", "0.25, // Seconds.", "JSON has no comments"),
        ("0.25", "NaN", "JSON has no NaN"),
    ] {
        folder.write("cases.json", SOUND.replace(right, wrong));
        let outcome = folder.run("trace cases.json");
        assert!(outcome.status == 2 && outcome.err.contains(complaint), "{wrong}: {outcome:?}");
    }
}

#[test]
fn a_recorded_trace_passes_its_check_until_a_sample_is_changed() {
    let folder = Folder::new();
    let case = json!({"name": "lit", "kind": "stateMachine", "stateMachine": "lamp", "duration": 1, "actions": [
        {"t": 0, "fire": "light"}
    ]});
    folder.write(
        "cases.json",
        json!({"document": "lamp.obone", "dt": 0.25, "sampleEvery": 1, "cases": [case]}).to_string(),
    );
    assert_eq!(folder.run("trace --check cases.json").status, 2, "there are no samples to check yet");

    let mut trace = parse(&folder.output("trace cases.json"));
    // As Python might write it.
    trace["sampleEvery"] = json!(1.0);
    folder.write("good.json", trace.to_string());
    assert_mentions(&folder.output("trace --check good.json"), &["1 passed, 0 failed"]);

    let x = &mut trace["cases"][0]["samples"][2]["bones"][0][4];
    assert_eq!(std::mem::replace(x, json!(50.01)), 50);
    folder.write("bad.json", trace.to_string());
    let outcome = folder.run("trace --check good.json bad.json");
    assert_eq!(outcome.status, 1);
    assert_mentions(&outcome.out, &["bad.json", "\"lit\" at 0.5 s", "bones[0][4]", "50.01", "1 passed, 1 failed"]);
}

#[test]
fn converting_there_and_back_loses_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.output("convert lamp.obone lamp.obonb") + &folder.output("convert lamp.obonb back.obone"), "");
    assert!(folder.read("lamp.obonb").starts_with(b"OBNB"));
    assert_eq!(serde_json::from_slice::<Json>(&folder.read("back.obone")).unwrap(), parse(LAMP));

    folder.write("misnamed.obone", folder.read("lamp.obonb"));
    let [text, binary] =
        ["lamp", "misnamed"].map(|name| folder.output(&format!("play {name}.obone --at '0 fire light'")));
    assert_eq!(text, binary);
}

#[test]
fn what_cannot_be_used_ends_with_status_2_and_no_results() {
    let folder = Folder::new();
    folder.write("cut.obone", &LAMP[..100]);
    folder.write("notes.txt", "hello");
    for (line, complaint) in [
        ("play missing.obone", &["missing.obone", "cannot be read"][..]),
        ("play cut.obone", &["cut.obone: line ", "cut short"]),
        ("info notes.txt", &["notes.txt", "not an OpenBone document"]),
        ("trace notes.txt", &["notes.txt", "not a trace"]),
        ("convert cut.obone lamp.obone", &["cut.obone"]),
        ("convert lamp.obone lamp.png", &["lamp.png", ".obonb"]),
        ("play lamp.obone --at '1 set wats 1'", &["\"wats\"", "watts, light"]),
        ("play lamp.obone --at '1 set watts bright'", &["\"bright\"", "a number"]),
        ("play lamp.obone --at '1 jump'", &["`jump`", "set, fire, down"]),
        ("play lamp.obone --animation walk", &["\"walk\"", "slide"]),
        ("play lamp.obone --machine torch", &["\"torch\"", "are lamp"]),
        ("play lamp.obone --skin gold", &["\"gold\"", "default"]),
        ("play lamp.obone --for -1", &["--for"]),
        ("play lamp.obone --for 1e300", &["--for"]),
        ("play lamp.obone --fps 0", &["--fps"]),
        ("dance", &["dance"]),
    ] {
        let outcome = folder.run(line);
        assert!(outcome.status == 2 && outcome.out.is_empty(), "{line}: {outcome:?}");
        assert_mentions(&outcome.err, complaint);
    }
    assert_eq!(folder.read("lamp.obone"), LAMP.as_bytes(), "a failed conversion leaves its target alone");
}

#[test]
fn warnings_go_to_standard_error_and_do_not_fail() {
    let folder = Folder::new();
    folder.write("lamp.obone", LAMP.replace(r#""animation": "slide""#, r#""animation": "slid""#));
    let outcome = folder.run("play lamp.obone --json");
    assert_eq!((outcome.status, outcome.out.lines().map(parse).count()), (0, 2));
    assert_mentions(&outcome.err, &["warning: lamp.obone: stateMachines[0].layers[0].states[1].animation", "\"slid\""]);
}

#[test]
#[cfg(feature = "scripts")]
fn a_failing_script_is_a_result_and_ends_with_status_1() {
    let (folder, mut lamp) = (Folder::new(), parse(LAMP));
    lamp["scripts"] = json!([{"name": "fuse", "code": "function onStart() {\n ob.log('on', 1);\n blow();\n}"}]);
    lamp["stateMachines"][0]["scripts"] = json!(["fuse"]);
    folder.write("lamp.obone", lamp.to_string());
    let outcome = folder.run("play lamp.obone --json");
    let lines: Vec<_> = outcome.out.lines().map(parse).collect();
    assert_eq!((outcome.status, &lines[0]), (1, &json!({"t": 0, "kind": "log", "script": "fuse", "message": "on 1"})));
    assert_eq!([&lines[1]["kind"], &lines[1]["script"], &lines.last().unwrap()["kind"]], ["error", "fuse", "end"]);
    assert_mentions(lines[1]["message"].as_str().unwrap(), &["onStart", "line 3", "ReferenceError"]);
}

#[test]
fn the_examples_in_the_help_run() {
    let (folder, examples) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples"));
    fs::create_dir(folder.0.path().join("examples")).unwrap();
    for name in ["button.obone", "knight.obone", "portal.obone"] {
        let document = fs::read(examples.join(name)).unwrap();
        folder.write(name, &document);
        folder.write(&format!("examples/{name}"), &document);
    }
    folder.write("examples/button.scenario", "load button.obone");
    // The overview comes last, because it checks a trace like the one that the examples of `trace` record.
    for command in ["play", "info", "convert", "test", "trace", ""] {
        let help = folder.output(&format!("{command} --help"));
        let examples = help.split_once("Examples:").unwrap().1;
        if let Some((content, rest)) = examples.split_once("echo '").and_then(|(_, rest)| rest.split_once("' > ")) {
            folder.write(rest.lines().next().unwrap(), content);
        }
        let lines: Vec<_> = examples.lines().filter_map(|line| line.trim().strip_prefix("ossein ")).collect();
        assert!(!lines.is_empty(), "{help}");
        for line in lines {
            let (line, target) = line.split_once(" > ").unwrap_or((line, "output"));
            let outcome = folder.run(line);
            assert_eq!(outcome.status, 0, "{line}: {outcome:?}");
            folder.write(target, &outcome.out);
            if target.ends_with(".trace.json") {
                folder.write("golden.trace.json", &outcome.out);
            }
        }
    }
}

#[test]
fn new_writes_a_document_that_plays_and_the_schema_that_it_names() {
    let folder = Folder::new();
    folder.output("new toys/top.obone");
    let document: Json = serde_json::from_slice(&folder.read("toys/top.obone")).unwrap();
    assert_eq!((&document["name"], &document["$schema"]), (&json!("top"), &json!("obone.schema.json")));
    assert_eq!(folder.read("toys/obone.schema.json"), include_bytes!("../../../../core/obone.schema.json"));
    assert_mentions(&folder.output("play toys/top.obone --at '0 click ball'"), &["idle -> jump", "landed"]);
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::new();
    let refusal = folder.run("new lamp.obone");
    assert_eq!((refusal.status, folder.read("lamp.obone")), (2, LAMP.into()));
    assert_mentions(&refusal.err, &["lamp.obone", "already"]);

    folder.write("obone.schema.json", "mine");
    assert_eq!(folder.output("new ball.obone"), "wrote ball.obone\n");
    assert_eq!(folder.read("obone.schema.json"), b"mine");
}

#[test]
fn new_writes_nothing_from_arguments_that_cannot_be_used() {
    let folder = Folder::new();
    for (arguments, part) in [
        ("a/hero.skel", ".obone"),
        ("a/hero.obone --from lost.skel", "lost.skel"),
        ("a/hero.obone --from lamp.obone", "not a Spine export"),
        ("a/hero.obone --atlas hero.atlas", "--from"),
    ] {
        let refusal = folder.run(&format!("new {arguments}"));
        assert_eq!((refusal.status, folder.0.path().join("a").exists()), (2, false));
        assert_mentions(&refusal.err, &[part]);
    }
}
