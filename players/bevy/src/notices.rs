//! What players say, as messages and as events for observers.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ossein::{Notice, SharedStr};

/// An animation, a listener or a script raised an event. It has the methods of [`ossein::Event`].
///
/// Observe it, on the entity or globally, or read it with a `MessageReader`.
#[derive(EntityEvent, Message, Clone, Debug, Deref)]
#[non_exhaustive]
pub struct OsseinEvent {
    /// The player's entity.
    pub entity: Entity,
    /// Its name and payload.
    #[deref]
    pub event: ossein::Event,
}

/// A layer of a state machine entered a state. Observe it, or read it with a `MessageReader`.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct OsseinStateChanged {
    /// The player's entity.
    pub entity: Entity,
    /// The layer's name.
    pub layer: SharedStr,
    /// The name of the state that it left, if it was in one.
    pub from: Option<SharedStr>,
    /// The name of the state that it entered.
    pub to: SharedStr,
}

/// Any other notice: a changed input, a completed animation, a script's error, or an audio command that no mixer took.
///
/// Observe it, or read it with a `MessageReader`. The stops of a despawned player's sounds come when its entity is gone.
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct OsseinNotice {
    /// The player's entity.
    pub entity: Entity,
    /// What happened.
    pub notice: Notice,
}

#[derive(SystemParam)]
pub(crate) struct Announcer<'w, 's> {
    commands: Commands<'w, 's>,
    events: MessageWriter<'w, OsseinEvent>,
    states: MessageWriter<'w, OsseinStateChanged>,
    others: MessageWriter<'w, OsseinNotice>,
}

impl Announcer<'_, '_> {
    pub(crate) fn announce(&mut self, entity: Entity, notice: Notice) {
        match notice {
            Notice::Event(event) => send(&mut self.commands, &mut self.events, OsseinEvent { entity, event }),
            Notice::StateChanged { layer, from, to, .. } => {
                send(&mut self.commands, &mut self.states, OsseinStateChanged { entity, layer, from, to });
            }
            notice => {
                log(entity, &notice);
                send(&mut self.commands, &mut self.others, OsseinNotice { entity, notice });
            }
        }
    }
}

fn send<E>(commands: &mut Commands<'_, '_>, messages: &mut MessageWriter<'_, E>, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    messages.write(event.clone());
    commands.trigger(event);
}

fn log(entity: Entity, notice: &Notice) {
    match notice {
        Notice::Log { script, message, .. } => info!("entity {entity}, script {script:?}: {message}"),
        Notice::ScriptError(error) => error!("entity {entity}, {error}"),
        Notice::ScriptsUnavailable => warn!("entity {entity} has scripts; to run them, turn on the `scripts` feature"),
        Notice::Dropped(count) => warn!("entity {entity} lost {count} notices; raise `Limits::queued_notices`"),
        _ => {}
    }
}
