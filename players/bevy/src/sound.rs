//! Players' sound, on Ossein's mixer.

use bevy::prelude::*;
use ossein::audio::{Channel, Mixer};

use crate::OsseinPlayer;

/// The [`Mixer`] on which players sound. Each gets a channel of it when it starts.
///
/// The plugin opens one on the default device, unless the game has inserted its own or asked for
/// [none](crate::OsseinPlugin::without_sound_device). With none, audio commands come as
/// [`OsseinNotice`](crate::OsseinNotice)s.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct OsseinMixer(pub Mixer);

#[cfg(feature = "sound-device")]
pub(crate) fn open_device(world: &mut World) {
    if !world.contains_resource::<OsseinMixer>() {
        match Mixer::open_device() {
            Ok(mixer) => world.insert_resource(OsseinMixer(mixer)),
            Err(error) => warn!("Ossein's players will be silent: {error}"),
        }
    }
}

impl OsseinPlayer {
    pub(crate) fn with_channel(self, channel: Option<Channel>) -> Self {
        Self { channel, ..self }
    }

    /// Its channel of the [`OsseinMixer`], for gain, pan and muting. The plugin sets the speed.
    pub fn channel(&mut self) -> Option<&mut Channel> {
        self.channel.as_mut()
    }
}
