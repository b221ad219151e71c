//! The example robot, which is a Spine rig.

use ossein::{Document, Loader, Player};

/// Its atlas.
pub const ATLAS: &str = include_str!("../../examples/robot/robot.atlas");

/// Its 4.3 JSON export.
pub const JSON: &str = include_str!("../../examples/robot/robot.json");

/// Its binary exports: 4.2 and 4.3.
pub const BINARIES: [&[u8]; 2] = [include_bytes!("../spine/robot-4.2.skel"), include_bytes!("../spine/robot-4.3.skel")];

/// Its JSON exports: 4.2 and 4.3.
pub const JSONS: [&[u8]; 2] = [include_bytes!("../spine/robot-4.2.json"), JSON.as_bytes()];

/// All four of its exports.
pub const EXPORTS: [&[u8]; 4] = [JSONS[0], JSONS[1], BINARIES[0], BINARIES[1]];

/// Loads an export with the robot's atlas.
pub fn loader<'a>() -> Loader<'a> {
    Document::loader().limits(crate::untimed()).file("robot.atlas", ATLAS.as_bytes())
}

/// Loads a document whose `rig` is this export, under the names that `examples/robot.obone` uses.
pub fn rig_loader(export: &[u8]) -> Loader<'_> {
    loader().file("robot/robot.json", export).file("robot/robot.atlas", ATLAS.as_bytes())
}

/// Loads an export, which must give no warnings.
#[track_caller]
pub fn load(export: impl AsRef<[u8]>) -> Document {
    let document = loader().load(export.as_ref()).unwrap();
    assert_eq!(document.warnings(), []);
    document
}

/// A player of an export that plays nothing yet.
#[track_caller]
pub fn stopped(export: impl AsRef<[u8]>) -> Player {
    Player::builder(&load(export)).stopped().build().unwrap()
}

/// `examples/robot.obone`, from bytes.
pub fn with_machine() -> Document {
    rig_loader(JSON.as_bytes()).load(&crate::example("robot")).unwrap()
}
