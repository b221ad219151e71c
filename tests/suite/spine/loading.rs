//! Exports and atlases, sound and faulty.

use std::fs;

use ossein::{Document, LoadError, Place, Player};
use ossein_tests::robot::{self, ATLAS, BINARIES, EXPORTS, JSON};
use ossein_tests::*;

use super::{assert_mentions, drawn_slots, in_repository};

fn with_atlas(export: &str, atlas: impl AsRef<[u8]>) -> Result<Document, LoadError> {
    Document::loader().file("robot.atlas", atlas.as_ref()).load(export.as_bytes())
}

fn uvs(document: &Document) -> Vec<[f32; 2]> {
    drawn(&Player::new(document).unwrap()).vertices().iter().map(|vertex| vertex.uv).collect()
}

#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old:?} is not there");
    text.replace(old, new)
}

/// A folder with these files of the robot's.
fn folder_with(names: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        fs::copy(in_repository("examples/robot").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn a_skin_with_bones_and_no_attachments_can_be_worn() {
    for export in EXPORTS {
        let mut robot = robot::stopped(export);
        let has_hat =
            |robot: &Player| [robot.bone("hat").unwrap().is_active(), drawn_slots(robot).contains(&"hat".into())];
        assert_eq!(has_hat(&robot), [false; 2]);
        robot.set_skins(["party"]).unwrap();
        robot.refresh();
        assert_eq!(has_hat(&robot), [true; 2]);
    }
}

#[test]
fn another_version_is_refused_with_that_version_and_the_supported_ones() {
    let hash_as_text = b"\x1cabcdefghijklmnopqrstuvwxyzA".as_slice();
    for (version, hash) in [("3.8.55", hash_as_text), ("4.1.17", &[0; 8]), ("4.4.01", &[0; 8])] {
        let binary = [hash, b"\x07", version.as_bytes(), &BINARIES[0][15..]].concat();
        for export in [replaced(JSON, "4.3.00", version).as_bytes(), &binary] {
            let error = robot::loader().load(export).unwrap_err();
            assert_eq!(error.findings()[0].code, "unsupported-version");
            assert_mentions(error, &[version, "4.2 and 4.3"]);
        }
    }
}

#[test]
fn an_atlas_binds_with_any_line_ends_and_a_byte_order_mark() {
    let expected = uvs(&robot::load(JSON));
    for atlas in
        [replaced(ATLAS, "\n", "\r\n"), replaced(ATLAS, "\n", "\r"), format!("\u{feff}{ATLAS}"), format!("\n{ATLAS}")]
    {
        let document = with_atlas(JSON, atlas).unwrap();
        assert_eq!((uvs(&document), document.textures()[0].name.as_str()), (expected.clone(), "robot.png"));
    }
}

#[test]
fn a_region_whose_name_ends_in_a_space_binds_or_is_quoted() {
    let (export, atlas) =
        (replaced(JSON, r#""path": "head""#, r#""path": "head ""#), replaced(ATLAS, "\nhead\n", "\nhead \n"));
    let expected = uvs(&robot::load(JSON));
    assert_eq!(uvs(&with_atlas(&export, &atlas).unwrap()), expected);
    assert_eq!(uvs(&with_atlas(&export, ATLAS).unwrap()), expected);
    assert_eq!(uvs(&with_atlas(JSON, replaced(ATLAS, "\n", "  \n")).unwrap()), expected);
    assert_mentions(with_atlas(&export, replaced(ATLAS, "head", "face")).unwrap_err(), &["no region \"head \""]);
}

#[test]
fn an_empty_atlas_or_a_stray_blank_line_is_named_as_the_cause() {
    assert_mentions(with_atlas(JSON, "").unwrap_err(), &["robot.atlas", "has no regions"]);
    for (before, line) in [("filter", "line 4"), ("head", "line 6")] {
        let atlas = replaced(ATLAS, &format!("\n{before}"), &format!("\n\n{before}"));
        assert_mentions(with_atlas(JSON, atlas).unwrap_err(), &["robot.atlas", line, "blank line"]);
    }
}

#[test]
fn every_missing_region_is_named_with_its_slot() {
    let error = with_atlas(JSON, replaced(&replaced(ATLAS, "\neyes2\n", "\nx\n"), "scarf-violet", "y")).unwrap_err();
    let [frame, link] = error.findings() else { panic!("{error}") };
    assert_mentions(frame, &["\"robot.atlas\"", "region \"eyes2\"", "slot \"eyes\""]);
    assert_mentions(link, &["region \"scarf-violet\"", "slot \"scarf\""]);
}

#[test]
fn a_missing_atlas_is_named() {
    let folder = folder_with(&["robot.json"]);
    let export = folder.path().join("robot.json");
    let error = Document::open(&export).unwrap_err();
    assert_eq!((error.findings()[0].code, error.missing_file()), ("missing-atlas", Some("robot.atlas")));
    assert_mentions(
        Document::loader().atlas(folder.path().join("lost.atlas")).open(export).unwrap_err(),
        &["lost.atlas"],
    );
}

#[test]
fn a_missing_page_is_a_warning_that_names_it() {
    let document = Document::open(folder_with(&["robot.json", "robot.atlas"]).path().join("robot.json")).unwrap();
    let [warning] = document.warnings() else { panic!("{:?}", document.warnings()) };
    assert_eq!(warning.code, "missing-page");
    assert_mentions(warning, &["\"robot.png\""]);
}

#[test]
fn a_page_with_no_size_is_measured_from_its_png() {
    let (folder, atlas) = (folder_with(&["robot.json", "robot.png"]), replaced(ATLAS, "size: 512, 512\n", ""));
    fs::write(folder.path().join("robot.atlas"), &atlas).unwrap();
    let document = Document::open(folder.path().join("robot.json")).unwrap();
    assert_eq!((document.textures()[0].size, uvs(&document)), ([512.0; 2], uvs(&robot::load(JSON))));

    let error = with_atlas(JSON, atlas).unwrap_err();
    assert_eq!(error.missing_file(), Some("robot.png"));
    assert_mentions(error, &["\"robot.png\"", "size: WIDTH, HEIGHT"]);
}

#[test]
fn every_cut_of_a_binary_is_an_error_with_a_byte_offset() {
    /// The hash and the version, without which nothing shows that it is an export.
    const HEADER_BYTES: usize = 15;
    for export in BINARIES {
        for length in 0..export.len() {
            let error = robot::loader().load(&export[..length]).unwrap_err();
            let has_offset = matches!(error.findings()[0].place, Place::Byte(offset) if offset <= length);
            assert!(has_offset || length < HEADER_BYTES, "cut to {length}: {error}");
        }
    }
}
