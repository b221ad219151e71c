use std::fmt;

use super::desk::{ChannelId, Fade, Fate, Order, Output, Progress, Routing, SharedDesk, StreamId};
use super::{Sounds, valid};
use crate::{AudioCommand, Play, VoiceId};

/// One player's way into a [`Mixer`](super::Mixer): its voices, mutes, gain and pan. Dropping it stops its voices.
///
/// It is `Send` and `Sync`, and borrows nothing. No call allocates, and a setter that changes nothing takes no lock.
/// Changes of mute, gain and pan are spread over 5 ms, so that they do not click.
pub struct Channel {
    id: ChannelId,
    desk: SharedDesk,
    sounds: Sounds,
    /// By the index of the document's bus, as is `muted_buses`.
    streams: Vec<StreamId>,
    muted_buses: Vec<bool>,
    is_master_muted: bool,
    controls: Controls,
}

/// What the host sets, and the document can neither see nor undo.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Controls {
    gain: f64,
    pan: f64,
    speed: f64,
    player_speed: f64,
    muted: bool,
    paused: bool,
}

impl Channel {
    pub(super) fn new(desk: SharedDesk, sounds: Sounds, streams: Vec<StreamId>) -> Self {
        let id = desk.lock().new_channel();
        Self {
            id,
            desk,
            streams,
            muted_buses: sounds.buses().iter().map(|bus| bus.muted).collect(),
            is_master_muted: sounds.starts_muted(),
            controls: Controls { gain: 1.0, pan: 0.0, speed: 1.0, player_speed: 1.0, muted: false, paused: false },
            sounds,
        }
    }

    /// Carries out one of its player's commands. One for a voice, a bus or a clip that is not there does nothing.
    pub fn apply(&mut self, command: AudioCommand) {
        match command {
            AudioCommand::Play(play) => self.play(&play),
            AudioCommand::Stop { voice, fade } => self.amend(voice, |order| order.stop(valid::fade(fade))),
            AudioCommand::Fade { voice, volume, duration } => {
                self.amend(voice, |order| order.fade_to(valid::gain(volume), valid::fade(duration)))
            }
            AudioCommand::Mix { bus, muted } => {
                match bus.map(|id| self.sounds.bus_index(&id)) {
                    None => self.is_master_muted = muted,
                    Some(Some(index)) => self.muted_buses[index] = muted,
                    Some(None) => return,
                }
                self.update_outputs();
            }
        }
    }

    fn play(&self, play: &Play) {
        let Some(clip) = self.sounds.clip(&play.sound.asset).filter(|clip| clip.frames() > 0) else { return };
        let bus = play.sound.bus.as_ref().and_then(|id| self.sounds.bus_index(id));
        let routing = Routing { bus, rate: valid::rate(play.rate), pan: valid::pan(play.pan) };
        let mut desk = self.desk.lock();
        let serial = desk.new_serial();
        desk.add(Order {
            serial,
            channel: self.id,
            voice: play.voice,
            stream: bus.map_or(StreamId::NO_BUS, |index| self.streams[index]),
            clip: clip.clone(),
            looping: play.looping,
            routing,
            output: self.output(routing),
            fade: Some(Fade {
                from: Some(0.0),
                to: valid::gain(play.volume),
                seconds: valid::fade(play.sound.fade_in),
            }),
            fate: Fate::Play,
            progress: Progress::Waiting,
        });
    }

    /// A voice that has been stopped takes no more commands.
    fn amend(&self, voice: VoiceId, change: impl Fn(&mut Order)) {
        let mut desk = self.desk.lock();
        desk.orders_of(self.id).filter(|order| order.voice == voice && order.fate == Fate::Play).for_each(change);
    }

    fn output(&self, routing: Routing) -> Output {
        let Controls { gain, pan, speed, player_speed, muted, paused } = self.controls;
        let unless = |muted: bool, gain: f64| if muted { 0.0 } else { valid::gain(gain) };
        let bus = routing.bus.map_or(1.0, |index| unless(self.muted_buses[index], self.sounds.buses()[index].volume));
        let level = bus * unless(self.is_master_muted, self.sounds.master_volume()) * unless(muted, gain);
        let pan = valid::pan(routing.pan + pan);
        Output {
            levels: [level * (1.0 - pan).min(1.0), level * (1.0 + pan).min(1.0)],
            rate: if paused { 0.0 } else { routing.rate * valid::speed(speed * player_speed) },
        }
    }

    fn update_outputs(&self) {
        self.desk.lock().orders_of(self.id).for_each(|order| order.output = self.output(order.routing));
    }

    fn set(&mut self, controls: Controls) {
        if self.controls != controls {
            self.controls = controls;
            self.update_outputs();
        }
    }

    /// Multiplies all its voices by a linear amplitude, such as one that falls with distance. It is 1 at first.
    pub fn set_gain(&mut self, gain: f64) {
        self.set(Controls { gain: valid::gain(gain), ..self.controls });
    }

    /// Moves its voices towards the left (−1) or the right (1), on top of their own pan.
    ///
    /// The far side falls linearly to silence, and the near side stays as it is.
    pub fn set_pan(&mut self, pan: f64) {
        self.set(Controls { pan: valid::pan(pan), ..self.controls });
    }

    /// Silences it, whatever the document mutes or unmutes. Its voices keep running.
    pub fn set_muted(&mut self, muted: bool) {
        self.set(Controls { muted, ..self.controls });
    }

    /// Holds its voices and their fades where they are. A voice that starts meanwhile waits at its beginning.
    pub fn set_paused(&mut self, paused: bool) {
        self.set(Controls { paused, ..self.controls });
    }

    /// Multiplies the rate of its voices, and so their pitch, but not the speed of their fades.
    ///
    /// The speed that a player passes on with its commands multiplies this. 0 pauses, and any other product counts as
    /// at least 0.05.
    pub fn set_speed(&mut self, speed: f64) {
        self.set(Controls { speed: speed.max(0.0), ..self.controls });
    }

    /// What `Player::sound_into` calls.
    #[doc(hidden)]
    pub fn set_player_speed(&mut self, player_speed: f64) {
        self.set(Controls { player_speed, ..self.controls });
    }

    /// How many of its voices are playing. Those that are muted or paused count.
    pub fn voices(&self) -> usize {
        self.desk.lock().voices(|order| order.channel == self.id)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        let mut desk = self.desk.lock();
        desk.orders_of(self.id).for_each(Order::cut);
        desk.forget_ended();
    }
}

impl fmt::Debug for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("Channel");
        shown.field("voices", &self.voices()).field("controls", &self.controls).finish_non_exhaustive()
    }
}
