//! `ossein play`.

use super::*;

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
