//! Each kind of file, bad files, and reloading.

use std::fs;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use ossein::{Document, Encoding};
use ossein_bevy::{Ossein, OsseinAsset, OsseinError, OsseinPlayer, OsseinSettings};
use ossein_tests::Draft;
use serde_json::json;

use crate::game::{Extra, Game, examples, logged};

fn warnings(game: &Game, entity: Entity) -> Vec<&str> {
    game.world().resource::<Assets<OsseinAsset>>().get(game.get::<Ossein>(entity).asset()).unwrap().warnings().collect()
}

#[test]
fn every_format_loads_with_all_that_it_needs() {
    let mut game = Game::new(Extra::Nothing);
    game.write("knight.obonb", Document::convert(&ossein_tests::example("knight"), Encoding::Binary).unwrap());
    game.write("robot/robot.skel", fs::read(examples().join("../tests/spine/robot-4.3.skel")).unwrap());
    for name in ["knight.obone", "knight.obonb", "robot.obone", "robot/robot.json", "robot/robot.skel"] {
        let entity = game.start(game.load(name));
        assert_eq!(warnings(&game, entity), [""; 0], "{name}");
        assert!(game.player(entity).bone("head").is_ok() && !game.player(entity).document().textures().is_empty());
    }
}

#[test]
fn an_export_takes_the_atlas_that_is_named_or_else_the_nearest_in_name() {
    let mut game = Game::new(Extra::Nothing);
    fs::copy(game.path("robot/robot.atlas"), game.path("robot/other.atlas")).unwrap();
    fs::copy(game.path("robot/robot.json"), game.path("robot/robot-pro.json")).unwrap();
    let nearest = game.start(game.load("robot/robot-pro.json"));
    assert_eq!(game.player(nearest).document().atlas(), Some("robot.atlas"));

    let name_it = |settings: &mut OsseinSettings| settings.atlas = Some("other.atlas".into());
    let handle = game.world().resource::<AssetServer>().load_builder().with_settings(name_it).load("robot/robot.json");
    let named = game.start(Ossein::new(handle));
    assert_eq!(game.player(named).document().atlas(), Some("other.atlas"));
}

#[test]
fn a_missing_or_broken_asset_is_one_logged_error_on_its_entity() {
    let mut game = Game::new(Extra::Nothing);
    game.write("cut-short.obone", &ossein_tests::example("knight")[..900]);
    fs::remove_file(game.path("robot/robot.atlas")).unwrap();
    for (name, ossein, reason) in [
        ("absent", game.load("absent.obone"), "absent.obone"),
        ("cut short", game.load("cut-short.obone"), "line"),
        ("no atlas", game.load("robot.obone"), "robot/robot.atlas"),
        ("no such skin", game.load("knight.obone").start_with(|player| player.skin("golf")), "gold"),
    ] {
        let entity = game.start((ossein, Name::new(name)));
        game.frames(3);
        let error = game.get::<OsseinError>(entity).to_string();
        assert!(error.contains(reason) && !game.has::<OsseinPlayer>(entity), "{error}");
        assert_eq!(logged(&["ERROR", &format!("entity {entity} ({name})"), reason]), 1, "{error}");
    }
}

#[test]
fn an_image_that_is_missing_or_outside_the_asset_folder_is_left_out_with_a_warning() {
    let mut game = Game::new(Extra::Nothing);
    fs::copy(game.path("assets/star.png"), game.folder.path().join("outside.png")).unwrap();
    for (source, reason) in [("nowhere.png", "not found"), ("../outside.png", "outside the asset folder")] {
        let draft = Draft::default().image("it").set("images.0.src", source);
        let entity = game.start(
            game.load_draft(&draft.slot("it", json!({"type": "region", "image": "it", "width": 9, "height": 9}))),
        );
        assert!(game.has::<OsseinPlayer>(entity));
        assert!(
            matches!(warnings(&game, entity)[..], [only] if only.contains(reason)),
            "{:?}",
            warnings(&game, entity)
        );
        assert_eq!(logged(&["WARN", source, reason]), 1);
    }
}

#[test]
fn a_path_with_backslashes_leads_where_one_with_slashes_does() {
    let mut game = Game::new(Extra::Nothing);
    fs::copy(game.path("assets/star.png"), game.folder.path().join("above.png")).unwrap();
    for (source, is_outside) in [(r"assets\star.png", false), (r"..\above.png", true)] {
        let region = json!({"type": "region", "image": "it", "width": 9, "height": 9});
        let draft = Draft::default().image("it").set("images.0.src", source).slot("it", region);
        let entity = game.start(game.load_draft(&draft));
        let reasons = warnings(&game, entity).into_iter().map(|warning| warning.contains("outside the asset folder"));
        assert_eq!(Vec::from_iter(reasons), Vec::from_iter(is_outside.then_some(true)));
    }
}

#[test]
fn a_changed_document_restarts_its_players_with_their_inputs_and_skins() {
    let mut game = Game::new(Extra::Watcher);
    let knight = game.start(game.load("knight.obone"));
    game.player_mut(knight).set("speed", 0.8).unwrap();
    game.player_mut(knight).set_skins(["gold"]).unwrap();

    let text = String::from_utf8(ossein_tests::example("knight")).unwrap();
    game.write("knight.obone", text.replacen("\"Knight\"", "\"Paladin\"", 1));
    game.until(|game| game.player(knight).document().name() == "Paladin");
    assert_eq!(game.player(knight).state("body").unwrap(), Some("move"));
    assert!(game.player(knight).skins().eq(["gold"]));
}

#[test]
fn an_input_that_the_game_has_set_back_to_its_default_stays_so_after_a_reload() {
    let mut game = Game::new(Extra::Watcher);
    let knight = game.start(game.load("knight.obone").start_with(|player| player.input("speed", 0.8)));
    game.player_mut(knight).set("speed", 0.0).unwrap();

    let text = String::from_utf8(ossein_tests::example("knight")).unwrap();
    game.write("knight.obone", text.replacen("\"Knight\"", "\"Paladin\"", 1));
    game.until(|game| game.player(knight).document().name() == "Paladin");
    assert_eq!(game.player(knight).input("speed").unwrap().as_number(), Some(0.0));
}

#[test]
fn a_changed_image_or_sound_reloads_its_document() {
    let mut game = Game::new(Extra::Watcher);
    let button = game.start(game.load("button.obone"));
    for (file, count) in [("assets/star.png", 1), ("assets/click.wav", 2)] {
        game.write(file, "no longer anything");
        game.until(|game| warnings(game, button).len() == count);
    }
}

#[test]
fn a_broken_document_starts_once_it_is_mended_and_plays_on_if_it_breaks_again() {
    let mut game = Game::new(Extra::Watcher);
    game.write("on-and-off.obone", "{");
    let entity = game.start(game.load("on-and-off.obone"));
    assert!(game.has::<OsseinError>(entity));

    game.write("on-and-off.obone", Draft::default().text());
    game.until(|game| game.has::<OsseinPlayer>(entity));
    assert!(!game.has::<OsseinError>(entity));

    let errors = logged(&["ERROR", "on-and-off.obone"]);
    game.write("on-and-off.obone", "[");
    game.until(|_| logged(&["ERROR", "on-and-off.obone"]) > errors);
    game.frames(3);
    assert!(game.has::<OsseinPlayer>(entity) && !game.has::<OsseinError>(entity));
}

#[test]
fn an_entity_that_was_disabled_while_its_asset_arrived_starts_when_it_is_enabled() {
    let mut game = Game::new(Extra::Nothing);
    let button = game.load("button.obone");
    let pooled = game.world_mut().spawn((button.clone(), Disabled)).id();
    game.start(button);
    game.world_mut().entity_mut(pooled).remove::<Disabled>();
    game.update();
    assert!(game.has::<OsseinPlayer>(pooled));
}

#[test]
fn replacing_the_component_starts_afresh_and_removing_it_takes_the_player_away() {
    let mut game = Game::new(Extra::Nothing);
    let entity = game.start(game.load("knight.obone"));
    let portal = game.load("portal.obone");
    game.insert(entity, portal);
    game.until(|game| game.world().get::<OsseinPlayer>(entity).is_some_and(|it| it.document().name() == "Portal"));
    game.world_mut().entity_mut(entity).remove::<Ossein>();
    game.update();
    assert!(!game.has::<OsseinPlayer>(entity));
}
