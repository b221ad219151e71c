//! A thousand robots, or as many as the first argument says. They walk in and out of view, and wave when clicked.
//!
//! Run it with `--release`.

use bevy::diagnostic::{FrameTimeDiagnosticsPlugin, LogDiagnosticsPlugin};
use bevy::prelude::*;
use ossein_bevy::{Ossein, OsseinPlayer, OsseinPlugin, OsseinTint};

const FIELD: Vec2 = Vec2::new(2400.0, 640.0);

fn main() {
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: "../../examples".into(), ..default() }))
        .add_plugins((OsseinPlugin::default(), FrameTimeDiagnosticsPlugin::default(), LogDiagnosticsPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(0x5a, 0x6f, 0xb5)))
        .add_systems(Startup, spawn)
        .add_systems(Update, march)
        .add_observer(set_up)
        .run();
}

/// Numbers from 0 to 1 that are spread evenly, and differently for each step.
fn scatter(number: u32, step: f32) -> f32 {
    (number as f32 * step).fract()
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let robot = Ossein::new(assets.load("robot.obone")).start_with(|player| player.input("walking", true));
    let count = std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(1000);
    for number in 0..count {
        let place = (Vec2::new(scatter(number, 0.754_878), scatter(number, 0.569_84)) - 0.5) * FIELD - Vec2::Y * 40.0;
        let facing = if number % 2 == 0 { 1.0 } else { -1.0 };
        commands.spawn((
            robot.clone(),
            OsseinTint(Color::hsl(360.0 * scatter(number, 0.618_034), 1.0, 0.9)),
            // The lower on the screen, the nearer.
            Transform::from_translation(place.extend(-place.y)).with_scale(Vec3::new(0.25 * facing, 0.25, 1.0)),
        ));
    }
}

fn set_up(started: On<Insert, OsseinPlayer>, mut players: Query<&mut OsseinPlayer>) -> Result {
    let mut player = players.get_mut(started.entity)?;
    player.set_speed(f64::from(0.7 + 0.6 * scatter(started.entity.index_u32(), 0.414_214)))?;
    if let Some(channel) = player.channel() {
        channel.set_gain(0.05);
    }
    Ok(())
}

fn march(time: Res<Time>, mut robots: Query<(&mut OsseinPlayer, &mut Transform)>) {
    for (mut player, mut transform) in &mut robots {
        transform.translation.x += 140.0 * player.speed() as f32 * transform.scale.x * time.delta_secs();
        if transform.translation.x.abs() > FIELD.x / 2.0 {
            transform.translation.x -= FIELD.x.copysign(transform.translation.x);
            player.ignore_motion();
        }
    }
}
