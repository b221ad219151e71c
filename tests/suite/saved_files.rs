//! Files as people save them, near misses, and paths that lead out of a document's folder.

use std::fs;
use std::path::{Path, PathBuf};

use ossein::Document;
use ossein::draw::TextureSource;
use ossein_headless::Scenario;
use ossein_tests::*;
use serde_json::json;

fn write(root: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn backslashes_in_a_path_become_slashes() {
    let draft = Draft::default().image("i").set("images.0.src", r"art\mon héros.png");
    let draft = draft.push("fonts", json!({"name": "f", "src": r"a\f.ttf"}));
    let draft = draft.push("audio.assets", json!({"name": "s", "src": r"data:,a\b"}));
    let document = draft.slot("s", json!({"type": "region", "image": "i", "width": 1, "height": 1})).load();
    assert_eq!(document.textures()[0].source, TextureSource::File("art/mon héros.png".into()));
    assert_eq!([&document.fonts()[0].source, &document.audio().assets[0].source], ["a/f.ttf", r"data:,a\b"]);
}

#[test]
fn a_scenario_may_be_utf16_and_set_a_limit() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "Mon Héros.OBONE", utf16(&Draft::default().input("n", 3).text()));
    let run = |text| Scenario::open(write(root.path(), "a.scenario", utf16(text))).unwrap().run().map(drop);
    run("load \"Mon Héros.OBONE\"\nexpect input n 3\n").unwrap();
    assert!(run("load \"Mon Héros.OBONE\" limit objects 1").unwrap_err().to_string().contains("Limits::objects"));
}

#[test]
fn a_spine_project_is_named() {
    let root = tempfile::tempdir().unwrap();
    let error = Document::open(write(root.path(), "hero.Spine", [0xed, 0x7d, 0x07])).unwrap_err();
    assert!(error.to_string().contains("is a Spine project"), "{error}");
}

#[cfg(feature = "spine")]
mod rigs {
    use super::*;

    fn with_rig(root: &Path, rig: serde_json::Value) -> PathBuf {
        write(root, "game/hero.obone", json!({"format": "openbone", "rig": rig}).to_string())
    }

    #[test]
    fn an_export_from_windows_loads() {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), "game/art é/ROBOT.JSON", utf16(robot::JSON));
        write(root.path(), "game/art é/ROBOT.ATLAS", utf16(&robot::ATLAS.replace("robot.png", r"pages\robot.png")));
        write(root.path(), "game/art é/pages/robot.png", "");
        let document = Document::open(with_rig(root.path(), json!({"spine": r"art é\ROBOT.JSON"}))).unwrap();
        assert_eq!(document.warnings(), []);
        assert_eq!(document.textures()[0].source, TextureSource::File("art é/pages/robot.png".into()));
    }

    #[test]
    fn a_git_lfs_pointer_in_place_of_an_atlas_is_named() {
        let loader = Document::loader().file("robot.atlas", b"version https://git-lfs.github.com/spec/v1\nsize 1\n");
        assert!(loader.load(robot::JSON.as_bytes()).unwrap_err().to_string().contains("git lfs pull"));
    }

    #[test]
    fn a_rig_stays_inside_the_documents_folder_until_the_host_widens_it() {
        let root = tempfile::tempdir().unwrap();
        for folder in ["art", "game"] {
            write(root.path(), &format!("{folder}/robot.json"), robot::JSON);
            write(root.path(), &format!("{folder}/robot.atlas"), robot::ATLAS);
        }
        let mut rigs =
            vec![json!({"spine": "../art/robot.json"}), json!({"spine": "robot.json", "atlas": r"..\art\robot.atlas"})];
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("../art", root.path().join("game/link")).unwrap();
            rigs.push(json!({"spine": "link/robot.json"}));
        }
        for rig in rigs {
            let path = with_rig(root.path(), rig);
            assert_eq!(Document::open(&path).unwrap_err().findings()[0].code, "bad-path");
            Document::loader().allow(root.path().join("art")).open(&path).unwrap();
        }
    }

    #[test]
    fn nothing_is_told_of_other_files_outside() {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), "game/robot.json", robot::JSON);
        write(root.path(), "secret.txt", "page\nsize: hunter2\n");
        for name in ["../secret.txt", "../absent.txt"] {
            let path = with_rig(root.path(), json!({"spine": "robot.json", "atlas": name}));
            assert_eq!(Document::open(path).unwrap_err().findings()[0].code, "bad-path");
            let image = Draft::default().image("i").set("images.0.src", name).text();
            let report = Document::check(write(root.path(), "game/image.obone", image));
            assert!(report.findings.iter().any(|finding| finding.code == "missing-asset"));
        }
    }
}
