//! From a handle on an entity to a running player.

use std::fmt;
use std::sync::Arc;

use bevy::asset::{AssetLoadFailedEvent, LoadState};
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{VisibilityClass, add_visibility_class};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use ossein::{InputKind, Player, PlayerBuilder};

use crate::{OsseinAsset, OsseinPlayer};

/// Makes an entity play a document.
///
/// The entity gets an [`OsseinPlayer`] once the asset has loaded, or else an [`OsseinError`]. Inserting another
/// `Ossein` starts afresh, and removing it takes the player away.
#[derive(Component, Clone, Default)]
#[require(Transform, Visibility, VisibilityClass, Aabb)]
#[component(on_add = add_visibility_class::<Ossein>, on_remove = remove_player)]
#[must_use]
pub struct Ossein {
    asset: Handle<OsseinAsset>,
    start: Option<Arc<dyn Fn(PlayerBuilder) -> PlayerBuilder + Send + Sync>>,
}

impl Ossein {
    /// Plays the document's first state machine, or else loops its first animation.
    pub fn new(asset: Handle<OsseinAsset>) -> Self {
        Self { asset, start: None }
    }

    /// Chooses how the player starts, now and after each reload.
    ///
    /// ```
    /// # use ossein_bevy::Ossein;
    /// # let knight = bevy::asset::Handle::default();
    /// let golden = Ossein::new(knight).start_with(|player| player.skin("gold").input("speed", 0.8));
    /// ```
    pub fn start_with(self, start: impl Fn(PlayerBuilder) -> PlayerBuilder + Send + Sync + 'static) -> Self {
        Self { start: Some(Arc::new(start)), ..self }
    }

    /// What it plays.
    pub fn asset(&self) -> &Handle<OsseinAsset> {
        &self.asset
    }

    fn build(&self, asset: &OsseinAsset, before_reload: Option<&OsseinPlayer>) -> Result<OsseinPlayer, ossein::Error> {
        let builder = self.start.iter().fold(Player::builder(asset.document()), |builder, start| start(builder));
        let mut player = builder.build()?;
        if let Some(old) = before_reload {
            carry_over(old, &mut player);
        }
        Ok(OsseinPlayer::new(player, self.asset.id()))
    }
}

impl fmt::Debug for Ossein {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ossein").field("asset", &self.asset).finish_non_exhaustive()
    }
}

/// Why an entity with an [`Ossein`] has no player. It is also logged, and goes away once a reload succeeds.
#[derive(Component, Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct OsseinError(String);

fn remove_player(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(mut classes) = world.get_mut::<VisibilityClass>(entity) {
        classes.retain(|class| *class != std::any::TypeId::of::<Ossein>());
    }
    world.commands().entity(entity).try_remove::<(OsseinPlayer, OsseinError)>();
}

pub(crate) fn start_players(
    mut commands: Commands,
    entities: Query<(Entity, Ref<Ossein>, Option<&OsseinPlayer>, Has<OsseinError>, Option<&Name>)>,
    (assets, server): (Res<Assets<OsseinAsset>>, Res<AssetServer>),
    mut changes: MessageReader<AssetEvent<OsseinAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<OsseinAsset>>,
    #[cfg(feature = "mixer")] mut mixer: Option<ResMut<crate::OsseinMixer>>,
) {
    let arrived = changes.read().filter_map(|change| match change {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(*id),
        _ => None,
    });
    // A reload that fails leaves the old asset, which plays on.
    let failed = failures.read().map(|failure| failure.id).filter(|id| !assets.contains(*id));
    let news: HashSet<_> = arrived.chain(failed).collect();

    for (entity, ossein, old, has_error, name) in &entities {
        let (id, is_waiting) = (ossein.asset.id(), old.is_none() && !has_error);
        if !is_waiting && !ossein.is_changed() && !news.contains(&id) {
            continue;
        }
        let mut commands = commands.entity(entity);
        let error = match assets.get(id) {
            Some(asset) => match ossein.build(asset, old.filter(|_| !ossein.is_changed())) {
                Ok(player) => {
                    #[cfg(feature = "mixer")]
                    let player = player.with_channel(mixer.as_mut().map(|mixer| mixer.channel(&asset.sounds)));
                    commands.try_remove::<OsseinError>().try_insert(player);
                    continue;
                }
                Err(error) => Some(error.to_string()),
            },
            None => match server.load_state(id) {
                LoadState::Failed(error) => Some(error.to_string()),
                _ => None,
            },
        };
        if !is_waiting {
            commands.try_remove::<(OsseinPlayer, OsseinError)>();
        }
        if let Some(message) = error {
            let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
            error!("entity {entity}{name} cannot play: {message}");
            commands.try_insert(OsseinError(message));
        }
    }
}

/// Keeps the speed, skins and inputs across a reload. What the new document no longer has is left out.
fn carry_over(old: &Player, new: &mut Player) {
    new.set_speed(old.speed()).ok();
    new.set_skins(old.skins()).ok();
    for input in old.machine().into_iter().flat_map(|machine| machine.inputs()) {
        // One that nobody has set takes the new document's default, which may be the very thing that was edited.
        let renewed = new.input_handle(input.name).ok().and_then(|handle| new.machine()?.input(handle));
        let starts_set =
            renewed.is_some_and(|renewed| new.input(renewed.handle).is_ok_and(|value| value != renewed.default));
        let is_set =
            |value: &&ossein::Value| input.kind != InputKind::Trigger && (starts_set || *value != input.default);
        if let Some(value) = old.input(input.handle).ok().filter(is_set) {
            new.set(input.name, value.clone()).ok();
        }
    }
}
