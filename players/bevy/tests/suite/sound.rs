//! Sound through the mixer, and commands that are left to the game.

use bevy::prelude::*;
use ossein::Notice;
use ossein::audio::{AudioCommand, Mixer, Offline};
use ossein_bevy::{OsseinMixer, OsseinNotice};
use ossein_tests::Draft;
use serde_json::json;

use crate::game::{Extra, Game};

fn start_humming(game: &mut Game) -> Entity {
    let audio = json!({
        "assets": [{"name": "wave", "src": "assets/surge.wav", "duration": 0.8}],
        "sounds": [{"name": "hum", "asset": "wave", "loop": true}],
    });
    let states = json!([{"name": "humming", "sounds": [{"sound": "hum"}]}]);
    game.start(game.load_draft(&Draft::default().set("audio", audio).layer("mood", states, json!([]))))
}

/// Over a whole loop, once the ramps that prevent clicks are over.
fn is_heard(speaker: &mut Offline) -> bool {
    let mut second = vec![[0.0; 2]; 8000];
    speaker.render(&mut second);
    second[1000..].as_flattened().iter().any(|sample| *sample != 0.0)
}

fn commands(game: &mut Game) -> Vec<(Entity, AudioCommand)> {
    let command =
        |told: OsseinNotice| if let Notice::Audio(command) = told.notice { Some((told.entity, command)) } else { None };
    game.messages().into_iter().filter_map(command).collect()
}

#[test]
fn a_loop_sounds_on_the_mixer_pauses_with_the_game_or_its_player_and_ends_with_its_entity() {
    let mut game = Game::new(Extra::Nothing);
    let (mixer, mut speaker) = Mixer::offline(8000).unwrap();
    game.insert_resource(OsseinMixer(mixer));
    let entity = start_humming(&mut game);
    assert!(is_heard(&mut speaker));
    assert_eq!(commands(&mut game), []);

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.update();
    assert!(!is_heard(&mut speaker));
    game.world_mut().resource_mut::<Time<Virtual>>().unpause();
    game.update();
    assert!(is_heard(&mut speaker));

    for speed in [0.0, 1.0] {
        game.player_mut(entity).set_speed(speed).unwrap();
        game.update();
        assert_eq!(is_heard(&mut speaker), speed > 0.0);
    }

    game.world_mut().despawn(entity);
    assert!(!is_heard(&mut speaker));
    assert_eq!(game.world().resource::<OsseinMixer>().voices(), 0);
}

#[test]
fn with_no_mixer_the_game_gets_the_commands_and_a_stop_when_the_entity_goes() {
    let mut game = Game::new(Extra::Nothing);
    let entity = start_humming(&mut game);
    let [(speaker, AudioCommand::Play(play))] = &commands(&mut game)[..] else { panic!("not one start") };
    assert_eq!((*speaker, &*play.sound.asset, play.looping), (entity, "wave", true));

    game.add_observer(|told: On<OsseinNotice>, mut commands: Commands| {
        commands.spawn(Name::new(format!("{:?}", told.notice)));
    });
    game.world_mut().despawn(entity);
    let [(speaker, AudioCommand::Stop { voice, .. })] = &commands(&mut game)[..] else { panic!("not one stop") };
    assert_eq!((*speaker, *voice), (entity, play.voice));
    assert!(game.world_mut().query::<&Name>().iter(game.world()).any(|observed| observed.contains("Stop")));
}
