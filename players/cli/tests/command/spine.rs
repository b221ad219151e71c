//! `ossein new` and atlases, with Spine exports.

use super::*;

/// A folder with the robot's export in `art`, and its atlas and page in this one.
fn with_robot(atlas_folder: &str) -> Folder {
    let folder = Folder::new();
    ["art", atlas_folder].iter().for_each(|name| fs::create_dir_all(folder.0.path().join(name)).unwrap());
    folder.write("art/hero.skel", include_bytes!("../../../../tests/spine/robot-4.2.skel"));
    folder.write(&format!("{atlas_folder}/sheet.atlas"), include_bytes!("../../../../examples/robot/robot.atlas"));
    folder.write(&format!("{atlas_folder}/robot.png"), include_bytes!("../../../../examples/robot/robot.png"));
    folder
}

fn rig_of(folder: &Folder, document: &str) -> Json {
    serde_json::from_slice::<Json>(&folder.read(document)).unwrap()["rig"].take()
}

#[test]
fn new_makes_a_machine_over_the_animations_of_an_export() {
    let folder = with_robot("art");
    folder.output("new hero.obone --from art/hero.skel");
    assert_eq!(rig_of(&folder, "hero.obone"), json!({"spine": "art/hero.skel", "atlas": "art/sheet.atlas"}));
    let played = folder.output("play hero.obone --at '0.1 fire walk' --at '1 fire wave'");
    assert_mentions(&played, &["starts in idle", "idle -> walk", "footstep", "walk -> wave", "volume 0.75, pan 0.50"]);
}

#[test]
fn new_writes_paths_that_are_right_from_the_document_s_folder() {
    let folder = with_robot("game/pages");
    let outcome = folder.run("new ./art/../game/heroes/hero.obone --from art/hero.skel --atlas game/pages/sheet.atlas");
    assert_mentions(&outcome.err, &["warning", "outside", "hero.obone --assets art --assets ", "pages`"]);
    let expected = json!({"spine": "../../art/hero.skel", "atlas": "../pages/sheet.atlas"});
    assert_eq!(rig_of(&folder, "game/heroes/hero.obone"), expected);
    let info = folder.output("info game/heroes/hero.obone --assets art --assets game/pages");
    assert_mentions(&info, &["../pages/robot.png"]);
}

#[test]
fn an_atlas_that_is_not_beside_the_export_must_be_named() {
    let folder = with_robot("pages");
    for command in ["info", "play"] {
        let refusal = folder.run(&format!("{command} art/hero.skel"));
        assert_eq!(refusal.status, 2);
        assert_mentions(&refusal.err, &["hero.atlas"]);
        folder.output(&format!("{command} art/hero.skel --atlas pages/sheet.atlas"));
    }
    assert_mentions(&folder.output("info art/hero.skel --atlas pages/sheet.atlas"), &["pages/robot.png"]);
}
