//! `ossein bench`.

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
