//! The checker. Each test has a sound document, which must be clean, and shows what one slip in it gives.

mod blends;
mod document;
mod graph;
mod machine;
mod pointer;
#[cfg(feature = "spine")]
mod spine;

use ossein::{Document, Finding, Place};
use ossein_tests::{Draft, EXAMPLES};

const MANUAL: &str = include_str!("../../../docs/checking.md");

fn draft() -> Draft {
    Draft::default().set("width", 100).set("height", 100)
}

fn check(draft: &Draft) -> Vec<Finding> {
    Document::loader().check_bytes(draft.text().as_bytes()).findings
}

#[track_caller]
fn assert_clean(draft: &Draft) {
    assert_eq!(check(draft), []);
}

/// The same draft, once it has been found clean.
#[track_caller]
fn sound(draft: Draft) -> Draft {
    assert_clean(&draft);
    draft
}

/// Each is expected as `SEVERITY CODE PLACE`, and a part of its message.
#[track_caller]
fn assert_findings(findings: &[Finding], expected: &[(&str, &str)]) {
    let heading = |Finding { severity, code, place, .. }: &Finding| match place {
        Place::JsonPath(path) => format!("{severity} {code} {path}"),
        _ => format!("{severity} {code}"),
    };
    let headings = Vec::from_iter(expected.iter().map(|each| each.0));
    assert_eq!(Vec::from_iter(findings.iter().map(heading)), headings, "{findings:#?}");
    for (Finding { code, severity, message, .. }, (_, part)) in findings.iter().zip(expected) {
        assert!(message.contains(part), "{part:?} is not in: {message}");
        let start = format!("| `{code}` | {severity} |");
        assert!(MANUAL.lines().any(|row| row.starts_with(&start)), "docs/checking.md has no row {start}");
    }
}

/// Asserts that this is the only finding.
#[track_caller]
fn finds(draft: Draft, heading: &str, part: &str) {
    assert_findings(&check(&draft), &[(heading, part)]);
}

#[test]
fn our_examples_are_clean() {
    let with_rig = cfg!(feature = "spine").then_some("robot");
    for name in EXAMPLES.into_iter().chain(with_rig) {
        assert_eq!(Document::check(format!("{}/../examples/{name}.obone", env!("CARGO_MANIFEST_DIR"))).findings, []);
    }
    assert_eq!(Document::loader().check_bytes(ossein_tests::EVERYTHING.as_bytes()).findings, []);
}

#[test]
fn a_file_that_cannot_be_loaded_at_all_has_a_code_too() {
    assert_findings(&Document::check("no such file.obone").findings, &[("error unreadable", "cannot be read")]);
    assert_findings(&Document::loader().check_bytes(b"{}").findings, &[("error not-a-document", "not")]);

    let mut limits = ossein::Limits::default();
    limits.file_bytes = 10;
    let report =
        Document::loader().limits(limits).check(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/button.obone"));
    assert_findings(&report.findings, &[("error too-large", "file_bytes")]);
}

#[test]
fn a_default_has_the_type_of_its_input() {
    let findings = check(&draft().input("speed", 1).set("stateMachines.0.inputs.0.default", "x"));
    let findings = Vec::from_iter(findings.into_iter().filter(|finding| finding.code == "bad-default"));
    assert_findings(&findings, &[("warning bad-default stateMachines[0].inputs[0].default", "holds no number")]);
}
