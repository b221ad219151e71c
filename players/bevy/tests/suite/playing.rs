//! Time, inputs, notices, culling, and the end of a player.

use bevy::prelude::*;
use ossein::{Notice, Player};
use ossein_bevy::{
    Files, Ossein, OsseinAsset, OsseinEvent, OsseinNotice, OsseinPlayer, OsseinPlugin, OsseinStateChanged,
};
use ossein_tests::{Draft, assert_near, local_x, ramp, square};

use crate::game::{Extra, FRAME_SECONDS, Game, logged};

#[test]
fn a_knight_loads_takes_an_input_changes_state_raises_an_event_and_is_despawned() {
    let mut game = Game::new(Extra::Nothing);
    let knight = game.start(game.load("knight.obone"));
    assert_eq!(game.heard(knight), ["body -> idle", "action -> ready", "guard -> crouch"]);
    game.messages::<OsseinStateChanged>();

    game.player_mut(knight).fire("attack").unwrap();
    game.update();
    assert_eq!(game.heard(knight), ["action -> attack"]);
    let [change] = &game.messages::<OsseinStateChanged>()[..] else { panic!("not one message") };
    assert_eq!((change.entity, change.from.as_deref(), &*change.to), (knight, Some("ready"), "attack"));

    // An observer on the entity acts on the player.
    game.world_mut().entity_mut(knight).observe(|event: On<OsseinEvent>, mut players: Query<&mut OsseinPlayer>| {
        players.get_mut(event.entity).unwrap().fire("flinch").unwrap();
    });
    game.until(|game| game.messages::<OsseinEvent>().iter().any(|event| event.name() == "hit"));
    game.update();
    assert_eq!(game.heard(knight), ["hit", "action -> flinch"]);

    let asset = game.get::<Ossein>(knight).asset().id();
    game.world_mut().despawn(knight);
    game.until(|game| !game.world().resource::<Assets<OsseinAsset>>().contains(asset));
    assert_eq!(game.heard(knight), [""; 0]);
}

#[test]
fn players_follow_virtual_time() {
    let mut game = Game::new(Extra::Nothing);
    // One unit a frame.
    let entity = game.start(game.load_draft(&Draft::default().animation("slide", [ramp("x", 64.0)])));
    let mut after_four_frames = |change: fn(&mut Time<Virtual>)| {
        change(&mut game.world_mut().resource_mut());
        game.frames(4);
        local_x(game.player(entity))
    };
    let places = [
        after_four_frames(|_| ()),
        after_four_frames(|time| time.set_relative_speed(2.0)),
        after_four_frames(|time| time.pause()),
    ];
    assert_near(places, [5.0, 13.0, 13.0]);
}

#[test]
fn a_crowd_on_a_server_plays_as_lone_players_do_and_is_heard_in_order() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), OsseinPlugin::default().without_sound_device()));
    app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(std::time::Duration::from_secs_f64(
        FRAME_SECONDS,
    )));
    app.update();
    let document = ossein_tests::load(ossein_tests::example("knight"));
    let knight = Ossein::new(app.world_mut().add_asset(OsseinAsset::new(document.clone(), &Files::embedded())));
    let start = |number: u32| move |player: ossein::PlayerBuilder| player.input("speed", f64::from(number) / 40.0);
    let crowd: Vec<_> =
        (0..40).map(|number| app.world_mut().spawn(knight.clone().start_with(start(number))).id()).collect();

    app.update();
    let mut speakers: Vec<_> =
        app.world_mut().resource_mut::<Messages<OsseinStateChanged>>().drain().map(|it| it.entity).collect();
    speakers.dedup();
    assert_eq!(speakers, crowd);

    (1..20).for_each(|_| app.update());
    for (number, entity) in (0..).zip(crowd) {
        let mut lone = start(number)(Player::builder(&document)).build().unwrap();
        ossein_tests::steps(&mut lone, 20, FRAME_SECONDS);
        let bones = |player: &Player| Vec::from_iter(player.bones().map(|bone| bone.world()));
        assert_eq!(bones(app.world().get::<OsseinPlayer>(entity).unwrap()), bones(&lone));
    }
}

#[test]
fn a_failing_script_is_logged_and_told() {
    let mut game = Game::new(Extra::Nothing);
    let draft = Draft::default().script("faulty", "function onStart() { throw new Error('on purpose'); }");
    let entity = game.start(game.load_draft(&draft));
    assert!(game.messages::<OsseinNotice>().iter().any(|told| matches!(told.notice, Notice::ScriptError(_))));
    assert_eq!(logged(&["ERROR", &format!("entity {entity}"), "faulty", "on purpose"]), 1);
}

#[test]
fn a_sleeping_player_is_not_marked_as_changed() {
    let mut game = Game::new(Extra::Nothing);
    let still = game.start(game.load_draft(&Draft::default().slot("square", square())));
    let moving = game.start(game.load_draft(&Draft::default().animation("slide", [ramp("x", 64.0)])));
    game.until(|game| game.player(still).asleep_for().is_some());
    let changed_at = |game: &Game| {
        [still, moving].map(|it| game.world().entity(it).get_ref::<OsseinPlayer>().unwrap().last_changed())
    };
    let before = changed_at(&game);
    // With no physics, it has nothing to feel that with.
    game.insert(still, Transform::from_xyz(5.0, 0.0, 0.0));
    game.frames(3);
    let after = changed_at(&game);
    assert_eq!([before[0] == after[0], before[1] == after[1]], [true, false]);
}

#[test]
fn a_player_off_screen_plays_on_and_is_seen_as_soon_as_its_animation_brings_it_in() {
    let mut game = Game::new(Extra::Nothing);
    game.world_mut().spawn(Camera2d);
    // The window reaches 640 to each side. The square is 20 wide, and comes 40 nearer on each frame.
    let draft =
        Draft::default().slot("square", square()).animation("come", [ramp("x", 2560.0)]).event_key(0, 0.125, "step");
    let entity = game.start((game.load_draft(&draft), Transform::from_xyz(-1565.0, 0.0, 0.0)));
    game.frames(21);
    assert!(!game.get::<ViewVisibility>(entity).get());
    assert_eq!(game.heard(entity), ["step"]);
    game.update();
    assert_near([local_x(game.player(entity)) - 1565.0], [-645.0]);
    assert!(game.get::<ViewVisibility>(entity).get());
}

#[test]
fn a_player_off_screen_is_seen_in_the_frame_in_which_its_picture_reaches_in_although_no_bone_moves() {
    let mut game = Game::new(Extra::Nothing);
    game.world_mut().spawn(Camera2d);
    let beam = serde_json::json!({"type": "shape", "width": 2000, "height": 10, "fill": "#fff"});
    let draft = Draft::default().slot("gun", square()).attachment("gun", "beam", beam);
    let entity = game.start((game.load_draft(&draft), Transform::from_xyz(-1500.0, 0.0, 0.0)));
    let seen = [Some("gun"), Some("beam"), Some("gun")].map(|key| {
        game.player_mut(entity).set_attachment("gun", key).unwrap();
        game.update();
        game.get::<ViewVisibility>(entity).get()
    });
    assert_eq!(seen, [false, true, false]);
}

#[test]
#[cfg(target_os = "linux")]
fn despawning_frees_the_scripts() {
    const HOARD_MIB: usize = 2;
    const PLAYERS: usize = 50;
    let resident_mib = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() >> 10
    };
    let mut game = Game::new(Extra::Nothing);
    let _alone = game.be_alone();
    let code = format!(
        "const hoard = new Uint8Array({HOARD_MIB} << 20);
        for (let page = 0; page < hoard.length; page += 4096) hoard[page] = 7;
        function onUpdate() {{ ob.setInput('kept', hoard[4096]); }}"
    );
    let hoarder = game.load_draft(&Draft::default().input("kept", 0).script("hoarder", &code));
    let mut live_and_die = || {
        let entity = game.start(hoarder.clone());
        assert_eq!(game.player(entity).input("kept").unwrap(), &7.0.into());
        game.world_mut().despawn(entity);
    };
    live_and_die();
    let before = resident_mib();
    (0..PLAYERS).for_each(|_| live_and_die());
    assert!(resident_mib() < before + PLAYERS * HOARD_MIB / 4);
}
