//! Plays [Ossein](ossein) documents in Bevy: characters that react, sound, and draw among your sprites.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use ossein_bevy::{Ossein, OsseinEvent, OsseinPlayer, OsseinPlugin};
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, OsseinPlugin::default()))
//!         .add_systems(Startup, spawn)
//!         .add_systems(Update, attack)
//!         .run();
//! }
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     let knight = Ossein::new(assets.load("knight.obone"));
//!     commands.spawn(knight).observe(|event: On<OsseinEvent>| info!("the knight says {}", event.name()));
//! }
//!
//! fn attack(keys: Res<ButtonInput<KeyCode>>, mut knight: Single<&mut OsseinPlayer>) -> Result {
//!     if keys.just_pressed(KeyCode::Space) {
//!         knight.fire("attack")?;
//!     }
//!     Ok(())
//! }
//! ```
//!
//! An entity's local space is its player's skeleton space.
//!
//! | To | Use |
//! | --- | --- |
//! | spawn a character | [`Ossein`] |
//! | drive it, once it has loaded | [`OsseinPlayer`] |
//! | hear what happened | [`OsseinEvent`], [`OsseinStateChanged`], [`OsseinNotice`], [`OsseinError`] |
//! | tie entities to bones | [`FollowBone`], [`BoneTarget`], [`RootMotion`] |
//! | test for hits | [`OsseinBoxes`] |
//! | order your systems | [`OsseinSystems`] |
//!
//! # Features
//!
//! They are those of [`ossein`]: `scripts` and `sound-device`, which are on by default, and `mixer` and `spine`.

#![forbid(unsafe_code)]
// Queries and lists of system parameters are long by nature.
#![allow(clippy::type_complexity, clippy::too_many_arguments)]

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

mod advance;
mod asset;
mod bones;
mod notices;
mod picture;
mod player;
mod pointer;
mod render;
mod sheets;
#[cfg(feature = "mixer")]
mod sound;
mod spawn;

pub use asset::{OsseinAsset, OsseinSettings};
pub use bones::{BoneTarget, FollowBone, OsseinBoxes, RootMotion};
pub use notices::{OsseinEvent, OsseinNotice, OsseinStateChanged};
pub use ossein;
pub use ossein_assets::Files;
pub use picture::OsseinTint;
pub use player::OsseinPlayer;
#[cfg(feature = "mixer")]
pub use sound::OsseinMixer;
pub use spawn::{Ossein, OsseinError};

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::picking::PickingSystems;
use bevy::prelude::*;
use ossein::Limits;

/// Loads, plays and draws every entity that has an [`Ossein`]. Add it after `DefaultPlugins`.
///
/// A server needs only `MinimalPlugins` and `AssetPlugin` before it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OsseinPlugin {
    limits: Limits,
    #[cfg_attr(not(feature = "sound-device"), allow(dead_code))]
    leaves_device_closed: bool,
}

impl OsseinPlugin {
    /// Sets the limits under which documents are loaded and played.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Opens no sound device. Unless the game inserts an `OsseinMixer`, audio commands then come as [`OsseinNotice`]s.
    pub fn without_sound_device(self) -> Self {
        Self { leaves_device_closed: true, ..self }
    }
}

/// The plugin's work, in the order in which it runs.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OsseinSystems {
    /// In `PreUpdate`, after Bevy's picking: pointers reach the players.
    Pointer,
    /// In `PostUpdate`: entities whose assets have arrived or changed get their [`OsseinPlayer`]s.
    Start,
    /// In `PostUpdate`: [`BoneTarget`]s are read, players advance in parallel by `Time<Virtual>`, and their notices are
    /// sent.
    Advance,
    /// In `PostUpdate`, before transforms propagate: [`RootMotion`] and [`FollowBone`] move their entities.
    Follow,
    /// In `PostUpdate`, once transforms and visibility are known: [`OsseinBoxes`] and vertices are brought up to date.
    Draw,
}

impl Plugin for OsseinPlugin {
    fn build(&self, app: &mut App) {
        use OsseinSystems::{Advance, Draw, Follow, Pointer, Start};

        let loader =
            asset::OsseinLoader { limits: self.limits.clone(), server: app.world().resource::<AssetServer>().clone() };
        app.init_asset::<OsseinAsset>()
            .register_asset_loader(loader)
            .init_resource::<sheets::Sheets>()
            .add_message::<OsseinEvent>()
            .add_message::<OsseinStateChanged>()
            .add_message::<OsseinNotice>()
            .configure_sets(PreUpdate, Pointer.after(PickingSystems::Hover).run_if(pointer::is_picking_there))
            .configure_sets(
                PostUpdate,
                (
                    (Start, Advance, Follow).chain().after(AssetEventSystems).before(TransformSystems::Propagate),
                    Draw.after(TransformSystems::Propagate).after(VisibilitySystems::CheckVisibility).after(Follow),
                ),
            )
            .add_systems(
                PreUpdate,
                (
                    pointer::report_hits.in_set(PickingSystems::Backend).run_if(pointer::is_picking_there),
                    pointer::forward.in_set(Pointer),
                ),
            )
            .add_systems(
                PostUpdate,
                (
                    spawn::start_players.in_set(Start),
                    (bones::start_root_motion, bones::aim_bones, advance::advance_players).chain().in_set(Advance),
                    (bones::apply_root_motion, bones::follow_bones).chain().in_set(Follow),
                    (bones::place_boxes, picture::draw_visible).chain().in_set(Draw),
                ),
            );
        render::build(app);
    }

    #[cfg(feature = "sound-device")]
    fn finish(&self, app: &mut App) {
        if !self.leaves_device_closed {
            sound::open_device(app.world_mut());
        }
    }
}
