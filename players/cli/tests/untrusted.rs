//! The command, on files that it should not trust and in runs that are cut short.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

fn ossein(folder: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ossein"));
    command.current_dir(folder).args(line.split(' '));
    command
}

/// The exit status, and what went to standard error.
fn run(folder: impl AsRef<Path>, line: &str) -> (i32, String) {
    let output = ossein(folder, line).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_refusal_names_the_option_that_lifts_it() {
    let (status, error) = run(EXAMPLES, "info button.obone --limit objects=10");
    assert!(status == 2 && error.contains("more than 10 objects") && error.contains("--limit objects=N"), "{error}");
    assert_eq!(run(EXAMPLES, "check button.obone --limit objects=10").0, 1);
    assert_eq!(run(EXAMPLES, "info button.obone --limit objects=10 --limit objects=1e4").0, 0);
    assert!(run(EXAMPLES, "info button.obone --limit things=1").1.contains("the limits are file_bytes"));
}

#[cfg(feature = "spine")]
#[test]
fn a_document_needs_the_folder_of_its_rig_allowed() {
    let root = tempfile::tempdir().unwrap();
    ["art", "game"].iter().for_each(|folder| fs::create_dir(root.path().join(folder)).unwrap());
    for name in ["robot.json", "robot.atlas", "robot.png"] {
        fs::copy(Path::new(EXAMPLES).join("robot").join(name), root.path().join("art").join(name)).unwrap();
    }
    assert_eq!(run(&root, "new above.obone --from art/robot.json"), (0, String::new()));
    let (status, advice) = run(&root, "new game/hero.obone --from art/robot.json");
    assert!(status == 0 && advice.contains("`ossein play game/hero.obone --assets art`"), "{advice}");

    let play = |options| run(&root, &format!("play game/hero.obone --for 0 --size 16 --png hero.png{options}"));
    let (status, error) = play("");
    assert!(status == 2 && error.contains("outside the document's folder") && error.contains("--assets"), "{error}");
    assert_eq!(play(" --assets art"), (0, String::new()));

    let statuses = ["", "assets ../art"].map(|options| {
        let scenario = format!("load hero.obone {options}\nexpect state idle\n");
        fs::write(root.path().join("game/hero.scenario"), scenario).unwrap();
        run(&root, "test game/hero.scenario").0
    });
    assert!(statuses[0] != 0 && statuses[1] == 0, "{statuses:?}");
}

#[test]
fn a_run_that_is_killed_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = ossein(&folder, "play --for 3600 --animation run --wav a.wav --gif a.gif --size 8");
    let mut child = command.arg(Path::new(EXAMPLES).join("knight.obone")).stdout(Stdio::piped()).spawn().unwrap();
    // The first line comes after the files are opened, and the last cannot come while the pipe is not read.
    let mut printed = BufReader::new(child.stdout.take().unwrap());
    assert!(printed.read_line(&mut String::new()).unwrap() > 0);
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
