//! What every part of a running machine can read and change.

mod snapshot;

use ossein_core::model::{Model, machine};
use ossein_core::{Blender, Event, Outlet, Overrides, Skeleton, StringPool, Value};
use ossein_particles::Mulberry32;

use crate::script_accounts::ScriptAccounts;
use crate::smoothing::Easing;
use crate::{PointerState, Probe};

/// The most events that wait for delivery.
const MAX_OUTBOX_EVENTS: usize = 8192;

/// What a machine acts on.
#[derive(Debug)]
pub struct Stage<'a> {
    /// The document.
    pub model: &'a Model,
    /// The skeleton that it drives.
    pub skeleton: &'a mut Skeleton,
    /// Where its notices and sounds go.
    pub outlet: &'a mut Outlet,
}

/// The state that layers, listeners and scripts share.
#[derive(Debug, Default)]
pub(crate) struct Shared {
    /// By input.
    pub values: Vec<Value>,
    /// By input: whether it is a trigger that has been fired and not used.
    pub armed: Vec<bool>,
    /// Of the smoothed inputs that have yet to reach their values, by ascending input.
    pub easings: Vec<Easing>,
    /// Chooses among transitions.
    pub random: Mulberry32,
    pub elapsed_seconds: f64,
    /// The length of the frame that is being played.
    pub frame_seconds: f64,
    /// Whether an input has changed, or an event has been delivered, since that frame began.
    pub is_stirred: bool,
    pub pointer: PointerState,
    /// The events that the end of this frame delivers.
    pub outbox: Vec<Event>,
    /// How many of them scripts raised.
    pub script_events: usize,
    pub accounts: Box<ScriptAccounts>,
    /// What scripts write over the animations.
    pub overrides: Overrides,
    /// By emitter, up to the last that was switched: what it has been switched to, for the life of the machine.
    pub emitter_switches: Vec<Option<bool>>,
    pub strings: StringPool,
    pub blender: Blender,
    pub probe: Option<Box<Probe>>,
}

impl Shared {
    /// Counts an event that a script wants to raise. Returns false if it must be dropped.
    pub(crate) fn admit_script_event(&mut self, model: &Model, outlet: &mut Outlet) -> bool {
        let is_admitted = self.script_events < model.limits.script_frame_events;
        if is_admitted {
            self.script_events += 1;
        } else {
            outlet.notices.count_dropped();
        }
        is_admitted
    }

    pub(crate) fn post(&mut self, outlet: &mut Outlet, event: Event) {
        if self.outbox.len() < MAX_OUTBOX_EVENTS {
            self.outbox.push(event);
        } else {
            outlet.notices.count_dropped();
        }
    }
}

/// A machine at work.
pub(crate) struct Context<'a> {
    pub model: &'a Model,
    pub definition: &'a machine::Machine,
    pub shared: &'a mut Shared,
    pub skeleton: &'a mut Skeleton,
    pub outlet: &'a mut Outlet,
}
