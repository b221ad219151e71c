//! `ossein check` and `ossein graph`, as a user runs them.

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

const SOUND: &str = r#"{"format": "openbone", "width": 9, "height": 9,
    "skeleton": {"bones": [{"name": "root"}, {"name": "arm", "parent": "root"}]},
    "stateMachines": [{"name": "first"},
        {"name": "second", "layers": [{"entry": "idle", "states": [{"name": "idle"}]}]}]
}"#;

/// A folder with a sound document, one with a warning, and one with an error.
fn folder(more: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (odd, broken) = (SOUND.replace("parent", "parnet"), SOUND.replace(r#""parent": "root""#, r#""parent": "rot""#));
    for (name, content) in [("sound.obone", SOUND), ("odd.obone", &odd), ("broken.obone", &broken)].iter().chain(more) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

/// The exit status, standard output and standard error.
fn run(folder: &TempDir, line: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ossein")).args(line.split(' ')).current_dir(folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

#[test]
fn errors_fail_and_warnings_fail_only_when_denied() {
    let folder = folder(&[("torn.obone", "{"), ("empty/notes.txt", "")]);
    for (arguments, status) in [
        ("sound.obone --deny warnings", 0),
        ("odd.obone", 0),
        ("odd.obone --deny warnings", 1),
        ("sound.obone broken.obone", 1),
        ("torn.obone", 1),
        ("empty/notes.txt", 1),
        ("broken.obone absent.obone", 2),
        ("sound.obone empty", 2),
        ("sound.obone --deny everything", 2),
    ] {
        for format in ["", " --json"] {
            let outcome = run(&folder, &format!("check {arguments}{format}"));
            assert_eq!((outcome.0, outcome.2.is_empty()), (status, status != 2), "{arguments}{format}: {outcome:?}");
        }
    }
}

#[test]
fn a_finding_is_one_line_with_its_file_line_severity_code_place_and_advice() {
    let expected = "broken.obone:2: error[unknown-reference]: skeleton.bones[1].parent: there is no bone (listed \
                    before this one) \"rot\"; did you mean \"root\"?\n2 files checked: 1 error, 0 warnings\n";
    assert_eq!(run(&folder(&[]), "check broken.obone sound.obone broken.obone").1, expected);
}

#[test]
fn json_has_what_the_library_finds() {
    let folder = folder(&[]);
    let message = &ossein::Document::check(folder.path().join("odd.obone")).findings[0].message;
    let finding = json!({
        "file": "odd.obone", "line": 2, "place": "skeleton.bones[1].parnet",
        "severity": "warning", "code": "unknown-field", "message": message,
    });
    let printed: Json = serde_json::from_str(&run(&folder, "check --json odd.obone sound.obone").1).unwrap();
    assert_eq!(printed, json!({"files": 2, "errors": 0, "warnings": 1, "findings": [finding]}));
}

#[test]
fn a_folder_is_searched_for_documents_and_other_json_is_passed_over() {
    let utf16 = String::from_iter(r#"{"format": "openbone",}"#.chars().flat_map(|each| [each, '\0']));
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    let folder = folder(&[
        ("art/map.json", pointer),
        ("art/orc.atlas", ""),
        ("art/orc.json", pointer),
        ("art/wide.json", &utf16),
        ("art/deep/ONE.OBONE", "{"),
        ("art/hero.json", r#"{"skeleton": {"spine": "4.2.00"}, "bones": ["#),
        ("art/lamp.json", SOUND),
        ("art/package.json", r#"{"dependencies": {"spine": "4"}}"#),
        ("art/tsconfig.json", "{ // with a comment"),
        ("art/.cache/old.obone", "{"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("art/deep/up")).unwrap();
    let out = run(&folder, "check art").1.replace('\\', "/");
    let starts = Vec::from_iter(out.lines().filter_map(|line| line.split(':').next()));
    assert_eq!(starts, ["art/deep/ONE.OBONE", "art/hero.json", "art/orc.json", "art/wide.json", "5 files checked"]);
}

#[test]
fn graph_draws_the_chosen_machine_in_either_notation() {
    let folder = folder(&[("still.obone", r#"{"format": "openbone"}"#)]);
    assert_eq!(run(&folder, "graph sound.obone"), (0, "flowchart LR\n".into(), String::new()));
    let (status, out, _) = run(&folder, "graph sound.obone --machine second --format graphviz");
    assert!(status == 0 && out.starts_with("digraph") && out.contains("label=\"idle\""), "{out}");
    for (arguments, part) in [("sound.obone --machine third", "first, second"), ("still.obone", "no state machine")] {
        let (status, out, err) = run(&folder, &format!("graph {arguments}"));
        assert!(status == 2 && out.is_empty() && err.contains(part), "{err}");
    }
}

#[test]
fn no_command_lets_a_name_act_on_the_terminal() {
    let name = "a\u{1b}[2J\u{9b}\r\u{202e}z";
    let states = json!([{"name": name, name: 1}, {"name": "other", "animation": name}]);
    let machine = json!({"name": name, "layers": [{"name": name, "entry": name, "states": states}]});
    let folder = folder(&[("odd.obone", &json!({"format": "openbone", "stateMachines": [machine]}).to_string())]);
    for command in ["check", "graph", "graph --format dot", "graph --machine x", "info", "play", "info --json"] {
        let (_, out, err) = run(&folder, &format!("{command} odd.obone"));
        let printed = [out.as_str(), &err].concat();
        assert!(
            printed.contains("2J") && !printed.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}']),
            "{command}: {printed:?}"
        );
        if command.ends_with("--json") {
            assert_eq!(serde_json::from_str::<Json>(&out).unwrap()["machines"][0]["name"], name);
        }
    }
}
