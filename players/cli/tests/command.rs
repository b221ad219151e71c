//! The `ossein` command, as a user runs it.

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
fn play_prints_one_json_object_for_each_thing_that_happens() {
    let mut lines = Folder::new().play("--fps 4 --for 1 --at '0.25 fire light' --at '0 set watts 60'");
    let bone = lines.last_mut().unwrap().as_object_mut().unwrap().remove("bones").unwrap()["root"].clone();
    assert_eq!((&bone[0], &bone[4], &bone[5]), (&json!(1), &json!(75), &json!(0)));
    let expected = json!([
        {"t": 0, "kind": "state", "layer": "main", "from": null, "to": "off"},
        {"t": 0, "kind": "input", "name": "watts", "value": 60},
        {"t": 0.25, "kind": "input", "name": "light", "value": true},
        {"t": 0.5, "kind": "state", "layer": "main", "from": "off", "to": "on"},
        {
            "t": 0.75, "kind": "audio", "type": "play", "id": "p1", "sound": "ding", "asset": "wave", "bus": null,
            "volume": 1, "rate": 1, "loop": false, "fadeIn": 0, "source": "event:half"
        },
        {"t": 0.75, "kind": "event", "name": "half", "int": 3, "float": 0, "string": ""},
        {
            "t": 1, "kind": "end", "states": {"main": "on"}, "inputs": {"watts": 60, "light": false},
            "texts": {"label": "60 W"}
        }
    ]);
    assert_eq!(Json::from(lines), expected);
}

#[test]
fn play_prints_a_timeline_that_a_person_can_read() {
    let timeline = Folder::new().output("play lamp.obone --fps 4 --for 1 --at '0 click switch'");
    assert_mentions(&timeline, &["0.250  state  main: off -> on", "0.500  event  half", "play ding", "\"40 W\""]);
    assert_mentions(&timeline, &["0.250  input  light fired\n", "inputs: watts = 40\n"]);
}

#[test]
fn a_step_comes_before_the_first_frame_that_starts_at_or_after_its_time() {
    let folder = Folder::new();
    for (fps, at, start) in [(4, 0.25, 0.25), (4, 0.26, 0.5), (100, 0.07, 0.07), (10, 0.3, 0.3)] {
        assert_eq!(folder.play(&format!("--fps {fps} --for 1 --at '{at} set watts 1'"))[1]["t"], start);
    }
}

#[test]
fn the_number_of_frames_is_rounded() {
    let folder = Folder::new();
    for (seconds, x) in [(0.0, 0), (0.6, 50), (0.65, 75)] {
        let lines = folder.play(&format!("--animation slide --fps 4 --for {seconds}"));
        assert_eq!(lines.last().unwrap()["bones"]["root"][4], x);
    }
}

#[test]
fn pointer_steps_are_in_skeleton_space_and_a_click_finds_a_hollow_shape() {
    let folder = Folder::new();
    for (steps, state) in [
        ("--at '0 click switch'", "on"),
        ("--at '0 down 1 15' --at '0 leave' --at '0.1 up 1 15'", "on"),
        ("--at '0 down 1 -15' --at '0 up 1 -15'", "off"),
        ("--at '0 hover switch'", "off"),
    ] {
        assert_eq!(folder.play(steps).last().unwrap()["states"]["main"], state, "{steps}");
    }
}

#[test]
fn a_text_step_replaces_the_template() {
    let lines = Folder::new().play("--at '0 text label only {watts} now'");
    assert_eq!(lines.last().unwrap()["texts"]["label"], "only 40 now");
}

#[test]
fn play_starts_in_a_named_state() {
    let folder = Folder::new();
    for state in ["on", "main=on"] {
        let first = folder.output(&format!("play lamp.obone --for 0 --state {state}"));
        assert!(first.lines().next().unwrap().ends_with("starts in on"), "{first}");
    }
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
    folder.write("slider.obone", include_str!("../../../examples/slider.obone"));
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
    assert_eq!(folder.read("toys/obone.schema.json"), include_bytes!("../../../core/obone.schema.json"));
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

#[cfg(feature = "spine")]
mod spine {
    use super::*;

    /// A folder with the robot's export in `art`, and its atlas and page in this one.
    fn with_robot(atlas_folder: &str) -> Folder {
        let folder = Folder::new();
        ["art", atlas_folder].iter().for_each(|name| fs::create_dir_all(folder.0.path().join(name)).unwrap());
        folder.write("art/hero.skel", include_bytes!("../../../tests/spine/robot-4.2.skel"));
        folder.write(&format!("{atlas_folder}/sheet.atlas"), include_bytes!("../../../examples/robot/robot.atlas"));
        folder.write(&format!("{atlas_folder}/robot.png"), include_bytes!("../../../examples/robot/robot.png"));
        folder
    }

    fn rig_of(folder: &Folder, document: &str) -> Json {
        serde_json::from_slice::<Json>(&folder.read(document)).unwrap()["rig"].take()
    }

    #[test]
    fn new_makes_a_machine_over_the_animations_of_an_export() {
        let folder = with_robot("art");
        folder.output("new hero.obone --from art/hero.skel");
        assert_eq!(rig_of(&folder, "hero.obone"), json!({"spine": "art/hero.skel", "atlas": "art/sheet.atlas"}));
        let played = folder.output("play hero.obone --at '0.1 fire walk' --at '1 fire wave'");
        assert_mentions(
            &played,
            &["starts in idle", "idle -> walk", "footstep", "walk -> wave", "volume 0.75, pan 0.50"],
        );
    }

    #[test]
    fn new_writes_paths_that_are_right_from_the_document_s_folder() {
        let folder = with_robot("game/pages");
        let outcome =
            folder.run("new ./art/../game/heroes/hero.obone --from art/hero.skel --atlas game/pages/sheet.atlas");
        assert_mentions(&outcome.err, &["warning", "outside"]);
        let expected = json!({"spine": "../../art/hero.skel", "atlas": "../pages/sheet.atlas"});
        assert_eq!(rig_of(&folder, "game/heroes/hero.obone"), expected);
        assert_mentions(&folder.output("info game/heroes/hero.obone"), &["../pages/robot.png"]);
    }

    #[test]
    fn an_atlas_that_is_not_beside_the_export_must_be_named() {
        let folder = with_robot("pages");
        for command in ["info", "play"] {
            let refusal = folder.run(&format!("{command} art/hero.skel"));
            assert_eq!(refusal.status, 2);
            assert_mentions(&refusal.err, &["hero.atlas"]);
            folder.output(&format!("{command} art/hero.skel --atlas pages/sheet.atlas"));
        }
        assert_mentions(&folder.output("info art/hero.skel --atlas pages/sheet.atlas"), &["pages/robot.png"]);
    }
}

mod bench {
    use super::*;

    /// A debug build adds a warning, so standard error is not checked.
    #[track_caller]
    fn measure(folder: &Folder, options: &str) -> Json {
        let outcome = folder.run(&format!("bench --json {options}"));
        assert_eq!(outcome.status, 0, "{outcome:?}");
        parse(&outcome.out)
    }

    fn write_lamp(folder: &Folder, name: &str, change: impl FnOnce(&mut Json)) {
        let mut lamp = parse(LAMP);
        change(&mut lamp);
        folder.write(name, lamp.to_string());
    }

    #[test]
    fn it_says_what_it_played_and_what_that_cost() {
        let folder = Folder::new();
        let report = measure(&folder, "lamp.obone --frames 7 --instances 5 --threads 2");
        let counts = ["frames", "instances", "threads", "batches"].map(|key| report[key].as_u64().unwrap());
        assert_eq!((counts, &report["machine"], &report["animation"]), ([7, 5, 2, 2], &json!("lamp"), &Json::Null));
        let [frame, each, load] = ["frame_us", "instance_frame_us", "load_us"].map(|key| report[key].as_f64().unwrap());
        assert!((frame / 5.0 - each).abs() < 0.001 && each > 0.0 && load > 0.0, "{report}");
        assert!(report["stages_us"].as_object().unwrap().keys().eq(["animating", "scripts", "solving", "drawing"]));

        let report = measure(&folder, "lamp.obone --frames 0 --animation slide");
        assert_eq!([&report["animation"], &report["frame_us"]], [&json!("slide"), &Json::Null]);
        let text = folder.run("bench lamp.obone --frames 3").out;
        assert_mentions(&text, &["machine lamp; frames: 3", "solving", "load", "bytes"]);
    }

    #[test]
    fn an_instance_weighs_more_with_more_bones_and_the_same_in_any_crowd() {
        let folder = Folder::new();
        write_lamp(&folder, "bony.obone", |lamp| {
            let bones = lamp["skeleton"]["bones"].as_array_mut().unwrap();
            bones.extend((0..100).map(|index| json!({"name": format!("bone{index}")})));
        });
        let weigh = |options| measure(&folder, &format!("{options} --frames 1"))["instance_bytes"].as_u64().unwrap();
        let lamp = weigh("lamp.obone");
        assert_eq!(weigh("lamp.obone --instances 9 --threads 3"), lamp);
        // A world transform is six `f64`s.
        assert!(weigh("bony.obone") >= lamp + 100 * 48);
    }

    #[test]
    fn cutting_to_masks_leaves_out_what_they_hide() {
        let folder = Folder::new();
        write_lamp(&folder, "masked.obone", |lamp| {
            let mask = json!({"type": "clipping", "end": "switch", "vertices": [90, 90, 99, 90, 99, 99]});
            lamp["skeleton"]["skins"][0]["attachments"]["mask"]["mask"] = mask;
            let slots = lamp["skeleton"]["slots"].as_array_mut().unwrap();
            slots.insert(0, json!({"name": "mask", "bone": "root", "attachment": "mask"}));
        });
        let triangles = |flag| measure(&folder, &format!("masked.obone --frames 1 {flag}"))["triangles"].as_u64();
        // The hook has six corners.
        assert_eq!(triangles("").unwrap() - triangles("--cut-to-masks").unwrap(), 4);
    }

    /// The script fails in the 200th frame after the lamp is turned up, which is beyond the pass that times stages.
    #[cfg(feature = "scripts")]
    #[test]
    fn it_plays_exactly_the_frames_asked_for() {
        let folder = Folder::new();
        write_lamp(&folder, "fused.obone", |lamp| {
            let code = "let n = 0; function onUpdate() { if (ob.input('watts') > 99 && ++n == 200) throw 'blown'; }";
            lamp["scripts"] = json!([{"name": "fuse", "code": code}]);
            lamp["stateMachines"][0]["scripts"] = json!(["fuse"]);
        });
        let run = |options| folder.run(&format!("bench fused.obone --step 'set watts 100' {options}"));
        assert_eq!([run("--frames 199").status, run("--frames 200 --no-scripts").status], [0, 0]);
        let failed = run("--frames 200");
        assert_eq!(failed.status, 1);
        assert_mentions(&failed.err, &["fuse", "blown"]);
        // All but the first have had a step, to put them out of phase.
        let crowd = ["--frames 198 --instances 2 --threads 2", "--frames 199 --instances 2 --threads 2"];
        assert_eq!(crowd.map(|options| run(options).status), [0, 1]);
    }

    #[test]
    fn what_cannot_be_played_is_refused() {
        let folder = Folder::new();
        for (options, hint) in [
            ("--animation slid", "slide"),
            ("--step 'set wats 1'", "watts"),
            ("--instances 0", "--instances"),
            ("--threads 0", "--threads"),
            ("--threads 2", "--instances 2"),
        ] {
            let refusal = folder.run(&format!("bench lamp.obone {options}"));
            assert_eq!((refusal.status, &*refusal.out), (2, ""), "{options}");
            assert_mentions(&refusal.err, &[hint]);
        }
    }
}

#[test]
fn a_run_that_is_saved_and_resumed_ends_as_the_whole_one_does() {
    let folder = Folder::new();
    let whole = folder.play("--at '0 fire light' --at '0.5 set watts 60' --for 0.75");
    folder.play("--at '0 fire light' --for 0.25 --save lamp.snapshot");
    let rest = folder.play("--resume lamp.snapshot --at '0.25 set watts 60' --for 0.5");
    let untimed = |line: &Json| {
        let mut line = line.clone();
        line["t"].take();
        line
    };
    // The input, the sound, the event and the end.
    assert_eq!(rest.len(), 4);
    assert!(rest.iter().map(untimed).eq(whole[whole.len() - 4..].iter().map(untimed)));

    folder.write("other.obone", LAMP.replace("100}]", "101}]"));
    folder.write("cut.snapshot", &folder.read("lamp.snapshot")[..50]);
    for (line, message) in [
        ("play other.obone --resume lamp.snapshot", "lamp.snapshot: the snapshot is of another document"),
        ("play lamp.obone --resume cut.snapshot", "cut.snapshot: the snapshot is cut short after 50 bytes"),
        ("play lamp.obone --resume absent", "absent: cannot be read"),
        ("play lamp.obone --save absent/lamp.snapshot", "lamp.snapshot: cannot be written"),
    ] {
        let Outcome { status, out, err } = folder.run(line);
        assert!(status == 2 && out.is_empty() && err.contains(message), "{line}: {err}");
    }
}
