//! The plugin's update against the same players with no engine around them.
//!
//! It counts the CPU time of the whole process. The contestants take turns, and the median turn of each counts.

#![allow(clippy::print_stdout, clippy::type_complexity)]

use std::hint::black_box;
use std::time::Duration;

use bevy::camera::visibility::{VisibilityPlugin, update_frusta};
use bevy::camera::{CameraProjection, ScalingMode};
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, ParallelSliceMut};
use bevy::time::TimeUpdateStrategy;
use cpu_time::ProcessTime;
use ossein::{Document, DrawBuffer, Placement, Player, PlayerBuilder};
use ossein_bevy::{Files, Ossein, OsseinAsset, OsseinPlugin};

const CHARACTERS: usize = 1000;
const SQUAD: usize = 50;
const TURNS: usize = 15;
const FRAMES_A_TURN: u32 = 16;
const FRAME: Duration = Duration::from_nanos(16_666_667);
const UNITS_A_FRAME: f32 = 2.0;

type Start = fn(PlayerBuilder) -> PlayerBuilder;

/// As `docs/embedding.md` plays a crowd: squads on a thread pool, each drawing into one buffer.
fn bare(document: &Document, start: Start) -> impl FnMut() + use<> {
    let player = || start(Player::builder(document)).build().unwrap();
    let squad = |_| (Vec::from_iter((0..SQUAD).map(|_| player())), DrawBuffer::new());
    let mut squads: Vec<_> = (0..CHARACTERS / SQUAD).map(squad).collect();
    move || {
        squads.par_chunk_map_mut(ComputeTaskPool::get(), 1, |_, squads| {
            let (players, buffer) = &mut squads[0];
            buffer.clear();
            buffer.set_cut_to_masks(true);
            for player in players {
                player.carry_physics(ossein::Transform::from_translation(UNITS_A_FRAME.into(), 0.0)).unwrap();
                player.advance(FRAME.as_secs_f64());
                player.notices().for_each(drop);
                player.draw_into(buffer, Placement::IDENTITY);
            }
            black_box(buffer);
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    All,
    None,
    /// Bevy's own systems propagate the transforms, and find that a camera sees all.
    Camera,
}

fn in_bevy(asset: &OsseinAsset, start: Start, sight: Sight) -> impl FnMut() + use<> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), OsseinPlugin::default().without_sound_device()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.add_systems(Update, |mut all: Query<&mut Transform, With<Ossein>>| {
        all.iter_mut().for_each(|mut transform| transform.translation.x += UNITS_A_FRAME);
    });
    if sight == Sight::Camera {
        app.add_plugins((TransformPlugin, MeshPlugin, VisibilityPlugin)).add_systems(Startup, update_frusta);
        let scaling_mode = ScalingMode::Fixed { width: 1e5, height: 1e5 };
        let mut projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
        projection.update(1.0, 1.0);
        app.world_mut().spawn((Camera2d, Projection::Orthographic(projection)));
    }
    let character = Ossein::new(app.world_mut().add_asset(asset.clone())).start_with(start);
    let visibility = if sight == Sight::All { ViewVisibility::VISIBLE } else { ViewVisibility::HIDDEN };
    app.world_mut().spawn_batch(vec![(character, visibility); CHARACTERS]);
    app.finish();
    app.update();

    let mut players = app.world_mut().query_filtered::<&ViewVisibility, With<ossein_bevy::OsseinPlayer>>();
    let as_wanted = players.iter(app.world()).filter(|visibility| visibility.get() == (sight != Sight::None));
    assert_eq!(as_wanted.count(), CHARACTERS);
    move || app.update()
}

fn main() {
    let crowds: [(&str, Start); 2] = [
        ("knight", |player| player.scripts(false).input("speed", 0.8)),
        ("robot", |player| player.input("walking", true)),
    ];
    for (name, start) in crowds {
        let path = format!("{}/../../examples/{name}.obone", env!("CARGO_MANIFEST_DIR"));
        let asset = OsseinAsset::new(Document::open(&path).unwrap(), &Files::beside(path));
        let mut contestants: [(&str, Box<dyn FnMut()>, Vec<Duration>); 4] = [
            ("bare players", Box::new(bare(asset.document(), start)), Vec::new()),
            ("the plugin", Box::new(in_bevy(&asset, start, Sight::All)), Vec::new()),
            ("off screen", Box::new(in_bevy(&asset, start, Sight::None)), Vec::new()),
            ("with Bevy's culling", Box::new(in_bevy(&asset, start, Sight::Camera)), Vec::new()),
        ];
        for _ in 0..TURNS {
            for (_, frame, times) in &mut contestants {
                let clock = ProcessTime::now();
                (0..FRAMES_A_TURN).for_each(|_| frame());
                times.push(clock.elapsed() / FRAMES_A_TURN);
            }
        }
        let medians = contestants.map(|(label, _, mut times)| (label, *times.select_nth_unstable(TURNS / 2).1));
        for (label, time) in medians {
            let (milliseconds, ratio) = (1e3 * time.as_secs_f64(), time.div_duration_f64(medians[0].1));
            println!("{CHARACTERS} {name}s, {label:<20} {milliseconds:6.2} ms a frame {ratio:5.2}×");
        }
    }
}
