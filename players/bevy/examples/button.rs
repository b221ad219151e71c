//! A button and a slider over a backdrop. A click that misses them falls through, and recolours the backdrop.

use bevy::camera::CompositingSpace;
use bevy::prelude::*;
use ossein_bevy::ossein::Notice;
use ossein_bevy::{Ossein, OsseinEvent, OsseinNotice, OsseinPlugin};

fn main() {
    App::new()
        .add_plugins(DefaultPlugins.set(AssetPlugin { file_path: "../../examples".into(), ..default() }))
        .add_plugins(OsseinPlugin::default())
        .add_systems(Startup, spawn)
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, CompositingSpace::Srgb));

    let backdrop = Sprite::from_color(Color::hsl(40.0, 0.7, 0.92), Vec2::splat(4000.0));
    commands.spawn((backdrop, Pickable::default(), Transform::from_xyz(0.0, 0.0, -1.0))).observe(recolor);

    commands
        .spawn((
            Ossein::new(assets.load("button.obone")),
            Transform::from_xyz(0.0, 90.0, 0.0).with_scale(Vec3::splat(1.5)),
        ))
        .observe(|event: On<OsseinEvent>| info!("the button says {}", event.name()));

    commands.spawn((Ossein::new(assets.load("slider.obone")), Transform::from_xyz(0.0, -170.0, 0.0))).observe(
        |notice: On<OsseinNotice>| {
            if let Notice::InputChanged { name, value, .. } = &notice.notice {
                info!("the slider's {name} is {value}");
            }
        },
    );
}

fn recolor(click: On<Pointer<Click>>, mut sprites: Query<&mut Sprite>) -> Result {
    let mut backdrop = sprites.get_mut(click.entity)?;
    backdrop.color = backdrop.color.rotate_hue(70.0);
    Ok(())
}
