//! A knight whom the arrow keys walk. Shift runs, and Space or a click attacks.
//!
//! He passes behind some posts and in front of others, has a sprite on the bone of his hand, and knocks posts over.

use bevy::camera::CompositingSpace;
use bevy::prelude::*;
use ossein_bevy::{FollowBone, Ossein, OsseinEvent, OsseinPlayer, OsseinPlugin, OsseinStateChanged};

const GROUND: f32 = -140.0;

#[derive(Component)]
struct Post;

fn main() {
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: "../../examples".into(), ..default() }))
        .add_plugins(OsseinPlugin::default())
        .insert_resource(ClearColor(Color::srgb_u8(0x34, 0x35, 0x6b)))
        .add_systems(Startup, spawn)
        .add_systems(Update, steer)
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    // Translucent colours then blend exactly as in the editor.
    commands.spawn((Camera2d, CompositingSpace::Srgb));

    let earth = Sprite::from_color(Color::srgb_u8(0x4c, 0x50, 0x8c), Vec2::new(4000.0, 600.0));
    commands.spawn((earth, Transform::from_xyz(0.0, GROUND - 270.0, -2.0)));
    for (x, z) in [(-480.0, 1.0), (-260.0, -1.0), (260.0, 1.0), (480.0, -1.0)] {
        let wood = Color::srgb(0.6, 0.4, 0.25).lighter(0.08 * z);
        let place = Transform::from_xyz(x, GROUND - 18.0 * z, z);
        commands.spawn((
            Post,
            Sprite::from_color(wood, Vec2::new(30.0, 190.0)),
            bevy::sprite::Anchor::BOTTOM_CENTER,
            place,
        ));
    }

    let gem = Sprite::from_color(Color::srgb(0.2, 1.0, 0.7), Vec2::splat(12.0));
    commands
        .spawn((Ossein::new(assets.load("knight.obone")), Transform::from_xyz(0.0, GROUND, 0.0)))
        .with_child((FollowBone::new("hand"), gem, Transform::from_xyz(0.0, 0.0, 0.1)))
        .observe(|change: On<OsseinStateChanged>| info!("{} is now in {}", change.layer, change.to))
        .observe(strike);
}

/// Does not run until the knight has loaded.
fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    knight: Single<(&mut OsseinPlayer, &mut Transform)>,
) -> Result {
    let (mut player, mut transform) = knight.into_inner();
    let direction = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    let (effort, units_per_second) = if keys.pressed(KeyCode::ShiftLeft) { (1.0, 367.0) } else { (0.3, 125.0) };

    player.set("speed", effort * f64::from(direction.abs()))?;
    if keys.just_pressed(KeyCode::Space) {
        player.fire("attack")?;
    }
    if direction != 0.0 {
        // His cape and plume feel this.
        transform.translation.x += direction * units_per_second * time.delta_secs();
        transform.scale.x = direction;
    }
    Ok(())
}

fn strike(
    event: On<OsseinEvent>,
    knights: Query<&GlobalTransform>,
    mut posts: Query<&mut Transform, With<Post>>,
) -> Result {
    if event.name() == "hit" {
        let knight = knights.get(event.entity)?;
        let blade = knight.transform_point(Vec3::X * 130.0);
        for mut post in posts.iter_mut().filter(|post| (post.translation.x - blade.x).abs() < 90.0) {
            post.rotate_z(-0.4 * knight.right().x);
        }
    }
    Ok(())
}
