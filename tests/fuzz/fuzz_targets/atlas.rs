//! Spine's atlases, under an export with a region, a mesh and a sequence.
#![no_main]

use libfuzzer_sys::fuzz_target;
use ossein::Document;
use ossein_fuzz::{open, sow};
use ossein_tests::robot;

const EXPORT: &str = r#"{
    "skeleton": {"spine": "4.2.43"},
    "bones": [{"name": "root"}],
    "slots": [
        {"name": "a", "bone": "root", "attachment": "head"},
        {"name": "b", "bone": "root", "attachment": "hat"},
        {"name": "c", "bone": "root", "attachment": "eyes"}
    ],
    "skins": [{"name": "default", "attachments": {
        "a": {"head": {"width": 9, "height": 9}},
        "b": {"hat": {"type": "mesh", "uvs": [0, 0, 1, 0, 1, 1], "triangles": [0, 1, 2], "vertices": [0, 0, 9, 0, 9, 9], "hull": 3}},
        "c": {"eyes": {"width": 9, "height": 9, "sequence": {"count": 2}}}
    }}]
}"#;

fuzz_target!(init: sow([robot::ATLAS]), |bytes: &[u8]| {
    open(&Document::loader().file("robot.atlas", bytes), EXPORT.as_bytes());
});
