//! `ossein test`, as a user runs it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// A white square of 10 × 10 pixels on black, and states whose names mean something to XML and to a terminal.
const TILE: &str = r##"{
    "format": "openbone", "width": 40, "height": 20, "originX": 20, "originY": 10, "background": "#000000",
    "skeleton": {
        "bones": [{"name": "root"}],
        "slots": [{"name": "tile", "bone": "root", "attachment": "tile"}],
        "skins": [{"name": "default", "attachments": {"tile": {
            "tile": {"type": "shape", "shape": "polygon", "points": [0, 0, 10, 0, 10, 10, 0, 10], "fill": "#ffffff"}
        }}}]
    },
    "animations": [{"name": "second", "duration": 1}],
    "stateMachines": [{"name": "tile", "layers": [{
        "name": "main", "entry": "<&\"]]>\u001b[2J\n",
        "states": [{"name": "<&\"]]>\u001b[2J\n", "animation": "second"}, {"name": "done"}],
        "transitions": [{"from": "<&\"]]>\u001b[2J\n", "to": "done"}]
    }]}]
}"##;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("tile.obone", TILE);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Both streams of a run that must end with this status.
    #[track_caller]
    fn test(&self, arguments: &str, status: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ossein"));
        let output = command.arg("test").args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{text}");
        text.replace(std::path::MAIN_SEPARATOR, "/")
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
fn folders_are_searched_and_each_file_runs_once_in_order() {
    let folder = Folder::new();
    folder.write("all/z.scenario", "load ../tile.obone");
    folder.write("all/deep/a.scenario", "load ../../tile.obone\nuntil state done");
    folder.write("all/.hidden/b.scenario", "nonsense");
    assert_eq!(
        folder.test("all all/z.scenario --coverage", 0),
        "ok    all/deep/a.scenario\nok    all/z.scenario\n\n\
         all/deep/../../tile.obone: states 2/2, transitions 1/1, listeners 0/0\n\n2 passed, 0 failed\n"
    );
}

#[test]
fn a_path_with_no_scenario_is_an_error() {
    let folder = Folder::new();
    folder.write("good.scenario", "load tile.obone");
    folder.write("empty/notes.txt", "");
    folder.write("blank.scenario", "# later\n");
    folder.write("latin.scenario", b"# caf\xe9");
    folder.write("lost.scenario", "load gone.obone");
    for (path, message) in [
        ("empty", "empty: there is no `*.scenario` file"),
        ("absent", "absent: cannot be read"),
        ("blank.scenario", "blank.scenario: has no steps"),
        ("latin.scenario", "latin.scenario: byte 5: this is not UTF-8"),
        ("lost.scenario", "lost.scenario:1: gone.obone"),
        ("tile.obone", "tile.obone:1: `{` is not a step"),
        ("--fps 0", "give 1 to 10000"),
        ("--fps nan", "give 1 to 10000"),
        ("--fps 30 --update", "needs 60"),
        ("--junit lost.scenario", "would overwrite"),
    ] {
        assert_has(&folder.test(&format!("good.scenario {path}"), 2), message);
    }
}

#[test]
fn a_scenario_can_pass_at_one_rate_and_fail_at_another() {
    let folder = Folder::new();
    // The transition needs a frame that starts after the second is over.
    folder.write("a.scenario", "load tile.obone\nwait 1.1\nexpect state done");
    let out = folder.test("a.scenario --fps 4,60", 1);
    assert!(out.starts_with("FAIL  a.scenario at 4 fps\na.scenario:3: expected state \"done\""), "{out}");
    assert!(out.ends_with("ok    a.scenario at 60 fps\n1 passed, 1 failed\n"), "{out}");
}

#[test]
fn names_stay_text_in_the_terminal_and_in_junit() {
    let folder = Folder::new();
    folder.write("a&b.scenario", "load tile.obone\nexpect state done");
    folder.write("pass.scenario", "load tile.obone");
    folder.write("typo.scenario", "lod tile.obone");
    let out = folder.test(". --coverage --junit report.xml", 2);
    assert!(!out.contains('\u{1b}') && !out.contains("[2J\n"), "{out:?}");

    let xml = fs::read_to_string(folder.path("report.xml")).unwrap();
    let report = roxmltree::Document::parse(&xml).unwrap();
    let element = |name| report.descendants().find(|node| node.has_tag_name(name)).unwrap();
    let totals = ["tests", "failures", "errors"].map(|name| element("testsuite").attribute(name).unwrap());
    assert_eq!(totals, ["3", "1", "1"]);
    assert_eq!(
        element("failure").attribute("message"),
        Some(r#"expected state "done", found main = <&"]]>\u{1b}[2J\n"#)
    );
    assert_has(element("failure").text().unwrap(), "a&b.scenario:2: ");
    assert_has(element("error").text().unwrap(), "did you mean `load`?");
}

#[test]
fn pictures_are_stored_compared_and_their_differences_shown() {
    let folder = Folder::new();
    let expect_after =
        |step: &str| folder.write("a.scenario", format!("load tile.obone\n{step}\nexpect picture p/a.png"));
    expect_after("");
    assert_has(&folder.test("a.scenario", 1), "found no such file");
    assert_has(&folder.test("a.scenario --update", 0), "wrote p/a.png");
    assert_eq!(folder.test("a.scenario --update", 0), "ok    a.scenario\n1 passed, 0 failed\n");
    let stored = fs::read(folder.path("p/a.png")).unwrap();

    // Three columns of ten go dark, and three light up.
    expect_after("position 3 0");
    assert_has(&folder.test("a.scenario", 1), "found 60 of 800 pixels different, by up to 255 of 255");
    assert_has(&folder.test("a.scenario --fps 30", 0), "(without its pictures)");
    let difference = std::io::Cursor::new(fs::read(folder.path("p/a.diff.png")).unwrap());
    let mut pixels = [0; 800 * 4];
    png::Decoder::new(difference).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!(pixels.chunks(4).filter(|pixel| *pixel == [255, 0, 0, 255]).count(), 60);
    assert!(folder.path("p/a.actual.png").exists() && fs::read(folder.path("p/a.png")).unwrap() == stored);

    expect_after("color tile 0.992 1 1 1");
    folder.test("a.scenario", 0);
    assert_eq!(fs::read_dir(folder.path("p")).unwrap().count(), 1);
    expect_after("color tile 0.988 1 1 1");
    assert_has(&folder.test("a.scenario", 1), "by up to 3 of 255");

    folder.write("b.scenario", "load tile.obone\nexpect picture p/a.png size 80");
    assert_has(&folder.test("b.scenario", 1), "80x40 pixels drawn and 40x20 stored");
    folder.write("p/a.png", "not a picture");
    assert_has(&folder.test("a.scenario", 1), "cannot be read");
}
