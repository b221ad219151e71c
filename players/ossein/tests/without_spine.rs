//! What a build without the `spine` feature makes of an export.
#![cfg(not(feature = "spine"))]

use ossein::Document;

#[test]
fn an_export_is_refused_with_the_name_of_the_feature() {
    for path in ["examples/robot/robot.json", "tests/spine/robot-4.2.skel", "examples/robot.obone"] {
        let error = Document::open(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap_err();
        assert_eq!(error.findings()[0].code, "feature-off");
        assert!(error.to_string().contains("the `spine` feature"), "{error}");
    }
}
