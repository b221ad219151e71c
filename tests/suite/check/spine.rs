//! Spine exports.

use ossein::{Document, Finding};
use ossein_tests::robot::{self, ATLAS, BINARIES, EXPORTS, JSON};
use serde_json::{Value as Json, json};

use super::assert_findings;

const SCARF: &str = "/skins/0/attachments/scarf/scarf";

/// Checks the robot with the values at some JSON pointers replaced.
fn check_with(changes: &[(&str, Json)]) -> Vec<Finding> {
    let mut export: Json = serde_json::from_str(JSON).unwrap();
    changes.iter().for_each(|(pointer, value)| *export.pointer_mut(pointer).unwrap() = value.clone());
    robot::loader().check_bytes(export.to_string().as_bytes()).findings
}

#[test]
fn the_robot_is_clean_in_every_encoding() {
    EXPORTS.iter().for_each(|export| assert_eq!(robot::loader().check_bytes(export).findings, []));
}

#[test]
fn a_colour_has_eight_hex_digits_or_six_where_it_has_no_alpha() {
    for color in ["c4cce4", "c4cce4f", "fff", "c4cce4ff00"] {
        let findings = check_with(&[("/slots/2/color", json!(color))]);
        assert_findings(&findings, &[("warning bad-color slots[2].color", "rrggbbaa")]);
    }
    assert_findings(
        &check_with(&[("/slots/2/color", json!("red"))]),
        &[("warning wrong-type slots[2].color", "colour")],
    );
    let keyed =
        |timeline: &str| check_with(&[("/animations/hum/slots/bulb", json!({timeline: [{"color": "ffc857"}]}))]);
    assert_eq!(keyed("rgb"), []);
    assert_findings(&keyed("rgba"), &[("warning bad-color animations.hum.slots.bulb.rgba[0].color", "8 hex digits")]);
}

#[test]
fn vertices_that_disagree_with_their_uvs_are_read_as_weighted() {
    let with = |vertices| {
        let uvs = [0, 0, 1, 0, 0, 1];
        let mesh = json!({"type": "mesh", "path": "head", "uvs": uvs, "triangles": [0, 1, 2], "vertices": vertices});
        check_with(&[(SCARF, mesh), ("/animations", json!({"hum": {}}))])
    };
    assert_eq!(with(json!([0, 0, 9, 0, 0, 9])), []);
    let [misread, refused] = ["warning read-as-weighted", "error bad-count"]
        .map(|start| format!("{start} skins[0].attachments.scarf.scarf.vertices"));
    // These happen to make three weighted vertices, so they load.
    assert_findings(&with(json!([0, 0, 1, 0, 9, 9, 1])), &[(&misread, "7 numbers and `uvs` has 6")]);
    assert_findings(&with(json!([0, 0, 9, 0])), &[(&refused, ""), (&misread, "4 numbers and `uvs` has 6")]);
}

#[test]
fn deform_keys_need_an_attachment_with_vertices() {
    let with =
        |key: &str| check_with(&[("/animations/idle/attachments/default", json!({"head": {key: {"deform": [{}]}}}))]);
    let place = "animations.idle.attachments.default.head";
    assert_findings(&with("ghost"), &[(&format!("error unknown-reference {place}.ghost"), "\"ghost\"")]);
    assert_findings(&with("head"), &[(&format!("error wrong-kind {place}.head.deform"), "no vertices")]);
}

#[test]
fn a_handle_lies_between_its_keys() {
    let handle =
        |index, time| check_with(&[(&format!("/animations/idle/bones/hip/translate/1/curve/{index}"), json!(time))]);
    let expected = [("warning bad-curve animations.idle.bones.hip.translate[1].curve", "from 1 s to 2 s")];
    assert_findings(&handle(0, 0.37), &expected);
    assert_findings(&handle(6, 2.1), &expected);
    assert_eq!([handle(0, 0.9995), handle(6, 2.0), handle(1, 50.0)].concat(), []);

    for export in BINARIES {
        let at = export.windows(4).position(|bytes| bytes == 1.37_f32.to_be_bytes()).unwrap();
        let moved = [&export[..at], &0.5_f32.to_be_bytes(), &export[at + 4..]].concat();
        let part = "animation \"idle\", on bone \"hip\", the curve from 1 s to 2 s has a handle at 0.5 s";
        assert_findings(&robot::loader().check_bytes(&moved).findings, &[("warning bad-curve", part)]);
        assert_eq!(robot::loader().load(&moved).unwrap().warnings(), []);
    }
}

#[test]
fn a_region_is_in_the_atlas() {
    let atlas = ATLAS.replace("porthole", "window");
    for export in EXPORTS {
        let findings = Document::loader().file("robot.atlas", atlas.as_bytes()).check_bytes(export).findings;
        assert_findings(&findings, &[("error missing-region", "\"porthole\"")]);
    }
}

#[test]
fn a_page_or_a_sound_that_is_not_on_disk_is_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rig/robot.skel");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    std::fs::write(path.with_extension("atlas"), ATLAS).unwrap();
    for (export, sound) in
        [(JSON.as_bytes(), "warning missing-asset events.beep.audio"), (BINARIES[1], "warning missing-asset")]
    {
        std::fs::write(&path, export).unwrap();
        assert_findings(
            &Document::check(&path).findings,
            &[(sound, "click.wav"), ("warning missing-page", "robot.png")],
        );
    }
}

#[test]
fn a_document_has_the_faults_of_its_rig() {
    let check = |export: &str| robot::rig_loader(export.as_bytes()).check_bytes(&ossein_tests::example("robot"));
    let report = check(&JSON.replacen("ffc857ff", "ffc857", 1));
    assert_findings(&report.findings, &[("warning bad-color rig.spine", "robot/robot.json: slots[")]);
    let report = check(&JSON[..100]);
    assert_eq!((report.findings[0].code, report.path), ("syntax", Some("robot/robot.json".into())));
}

#[test]
fn keys_go_forwards() {
    let findings = check_with(&[("/animations/hum/bones/charge/translatex/0/time", json!(4))]);
    assert_eq!(Vec::from_iter(findings.iter().map(|finding| finding.code)), ["bad-order"]);
}

#[test]
fn a_binary_that_is_cut_short_is_corrupt() {
    let findings = robot::loader().check_bytes(&BINARIES[0][..BINARIES[0].len() / 2]).findings;
    assert_findings(&findings, &[("error corrupt", "")]);
}

#[test]
fn a_rig_is_named_by_a_relative_path_and_must_be_there() {
    let check = |path| {
        let document = json!({"format": "openbone", "version": 1, "rig": {"spine": path}});
        Document::loader().check_bytes(document.to_string().as_bytes()).findings
    };
    assert_findings(&check("/hero.json"), &[("error bad-path rig.spine", "relative")]);
    assert_findings(&check("hero.json"), &[("error missing-file", "hero.json")]);
}
