//! The component that holds a player.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use ossein::{Notice, Player};

use crate::picture::Picture;
use crate::pointer::Contact;
use crate::{OsseinAsset, OsseinNotice};

/// The running [`Player`] of an entity with an [`Ossein`](crate::Ossein). It has all of that type's methods.
///
/// The plugin inserts it when the asset has loaded, and again after each reload, so observe `On<Insert, OsseinPlayer>`
/// to set one up. The plugin also advances it, passes the pointer on and reads its notices.
#[derive(Component, Debug)]
#[component(on_discard = stop_sounds, clone_behavior = Ignore)]
pub struct OsseinPlayer {
    pub(crate) player: Player,
    pub(crate) asset: AssetId<OsseinAsset>,
    /// Tells it from the entity's earlier players, whose bones were others.
    pub(crate) serial: usize,
    pub(crate) picture: Picture,
    /// From skeleton space to the world, as physics last felt it.
    pub(crate) felt_placement: Option<ossein::Transform>,
    pub(crate) contacts: Vec<Contact>,
    #[cfg(feature = "mixer")]
    pub(crate) channel: Option<ossein::audio::Channel>,
}

impl OsseinPlayer {
    pub(crate) fn new(player: Player, asset: AssetId<OsseinAsset>) -> Self {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        Self {
            player,
            asset,
            serial: STARTED.fetch_add(1, Ordering::Relaxed),
            picture: Picture::default(),
            felt_placement: None,
            contacts: Vec::new(),
            #[cfg(feature = "mixer")]
            channel: None,
        }
    }

    /// Keeps physics from feeling how the entity moves in this frame, for a teleport.
    pub fn ignore_motion(&mut self) {
        self.felt_placement = None;
    }
}

impl Deref for OsseinPlayer {
    type Target = Player;

    fn deref(&self) -> &Player {
        &self.player
    }
}

impl DerefMut for OsseinPlayer {
    fn deref_mut(&mut self) -> &mut Player {
        self.picture.outdate();
        &mut self.player
    }
}

/// A channel stops its voices when it is dropped. A game that plays them itself has to be told.
fn stop_sounds(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(mut this) = world.get_mut::<OsseinPlayer>(entity) else { return };
    #[cfg(feature = "mixer")]
    if this.channel.is_some() {
        return;
    }
    this.player.stop();
    let last_commands: Vec<_> = this.player.notices().filter(|notice| matches!(notice, Notice::Audio(_))).collect();
    for notice in last_commands {
        let notice = OsseinNotice { entity, notice };
        world.write_message(notice.clone());
        world.commands().trigger(notice);
    }
}
