//! Pointer samples, and the listeners that they fire.
//!
//! A host's call is answered at once, from the pose on screen, and then waits in the queue for the next frame.

mod follow;
mod hits;
mod queue;
mod snapshot;

pub use hits::{Hover, hover_at, listener_bounds, listening_slot_at};
pub use queue::PointerEvent;

use ossein_core::model::ListenerId;
use ossein_core::model::machine::{Action, Area, Listener, ListenerEvent, Listeners};

use crate::context::Context;
use crate::scripts::Scripts;
use crate::{Call, PointerKind, PointerSample};
use hits::Cover;
use queue::{POINTER_GONE, Queue, Queued, Sample, Seats};

#[derive(Debug)]
pub(crate) struct Pointer {
    pub queue: Queue,
    /// By listener.
    flags: Vec<Flags>,
    /// By [`Follow::grab`](ossein_core::model::machine::Follow::grab): the gap at the last press.
    grabs: Vec<[f64; 2]>,
    /// The pointer that scripts last heard of.
    scripts_seat: Seats,
    /// Worked out afresh for each sample. It is kept for its memory.
    cover: Cover,
}

/// Which pointers are over a listener, and which pressed it. At most one holds a drag listener.
#[derive(Clone, Copy, Debug, Default)]
struct Flags {
    hovered: Seats,
    pressed: Seats,
}

impl Flags {
    /// Takes note of a sample, and says whether the listener fires. Those of a drag fire later.
    #[inline]
    fn fires(&mut self, event: ListenerEvent, kind: PointerKind, sample: &Sample, is_hit: bool) -> bool {
        let hit = if is_hit { sample.seat } else { 0 };
        match (event, kind) {
            (ListenerEvent::Down, PointerKind::Down)
            | (ListenerEvent::Up, PointerKind::Up)
            | (ListenerEvent::Move, PointerKind::Move) => is_hit,
            (ListenerEvent::Click, PointerKind::Down) => {
                self.pressed |= hit;
                false
            }
            (ListenerEvent::Click, PointerKind::Up) => {
                let clicks = self.pressed & hit != 0 && sample.may_click;
                self.pressed &= !sample.seat;
                clicks
            }
            (ListenerEvent::Enter | ListenerEvent::Exit, _) => {
                let was_hovered = self.hovered != 0;
                self.hovered = self.hovered & !sample.seat | hit;
                was_hovered != (self.hovered != 0) && was_hovered == (event == ListenerEvent::Exit)
            }
            (_, PointerKind::Down) if event.is_drag() && self.pressed == 0 && sample.place().is_some() => {
                self.pressed = hit;
                false
            }
            _ => false,
        }
    }
}

impl Pointer {
    pub(crate) fn new(listeners: &Listeners) -> Self {
        Self {
            queue: Queue::default(),
            flags: vec![Flags::default(); listeners.len()],
            grabs: vec![[0.0; 2]; listeners.grab_count()],
            scripts_seat: 0,
            cover: Cover::default(),
        }
    }

    /// Whether the next frame has nothing to handle. A drag that is held changes nothing by itself.
    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Handles what is queued in order, against the pose of the previous frame.
    #[inline(always)]
    pub(crate) fn handle_samples(&mut self, context: &mut Context<'_>, scripts: &mut Scripts) {
        if !self.is_idle() {
            self.empty_queue(context, scripts);
        }
    }

    fn empty_queue(&mut self, context: &mut Context<'_>, scripts: &mut Scripts) {
        while let Some(queued) = self.queue.pop() {
            match queued {
                Queued::Sample(sample) => self.handle(&sample, context, scripts),
                Queued::Activation(listener) => self.activate(listener, context, scripts),
            }
        }
    }

    fn handle(&mut self, sample: &Sample, context: &mut Context<'_>, scripts: &mut Scripts) {
        let listeners = &context.definition.listeners;
        let simple @ PointerSample { kind, position } = sample.event.as_sample();
        self.tell_scripts(simple, sample.seat, context, scripts);
        if kind == PointerKind::Down && !listeners.drags().is_empty() {
            // The release of this pointer's last press may never have come.
            self.drag(&Sample::away(sample.seat, PointerEvent::Leave), context, scripts);
        }

        self.cover.lay(listeners, context.skeleton, position);
        // Listeners on one slot tend to stand together, and actions do not change the pose.
        let mut last_test = (None, false);
        for (index, listener) in listeners.iter().enumerate() {
            let is_hit = match listener.area {
                Area::Slot(slot) => {
                    if last_test.0 != Some(slot) {
                        let is_inside = index >= sample.misses as usize && context.skeleton.hit_test(slot, position);
                        last_test = (Some(slot), is_inside && !self.cover.hides(slot));
                    }
                    last_test.1
                }
                Area::Everywhere => listener.only_watches() || !self.cover.hides_backdrop(),
                Area::Nowhere => false,
            };
            if self.flags[listener.flags].fires(listener.event, kind, sample, is_hit) {
                self.fire(listener, sample.place(), context, scripts);
            }
        }
        if !listeners.drags().is_empty() {
            self.drag(sample, context, scripts);
        }
    }

    /// Scripts know of one pointer, so they hear of no other while that one is pressed on the surface.
    fn tell_scripts(&mut self, sample: PointerSample, seat: Seats, context: &mut Context<'_>, scripts: &mut Scripts) {
        let pointer = &mut context.shared.pointer;
        let is_taken = pointer.down && pointer.position != POINTER_GONE;
        if seat == self.scripts_seat || !is_taken {
            let stays_down = pointer.down && sample.kind == PointerKind::Move && seat == self.scripts_seat;
            (pointer.position, pointer.down) = (sample.position, sample.kind == PointerKind::Down || stays_down);
            self.scripts_seat = seat;
            scripts.call_listed(Call::Pointer(sample), context);
        }
    }

    /// Fires the drag listeners that the sample's pointer holds, and lets go of them if it ends the drag.
    fn drag(&mut self, sample: &Sample, context: &mut Context<'_>, scripts: &mut Scripts) {
        let listeners = &context.definition.listeners;
        let (starts, ends) = (matches!(sample.event, PointerEvent::Down(_)), sample.event.ends_drag());
        for &id in listeners.drags() {
            let (listener, flags) = (&listeners[id], &mut self.flags[id]);
            if flags.pressed != sample.seat {
                continue;
            }
            if ends {
                flags.pressed = 0;
            }
            if let Some(place) = sample.place().filter(|_| starts) {
                listener.follows().for_each(|follow| context.grab(follow, place, &mut self.grabs));
            }
            let fires = match listener.event {
                ListenerEvent::DragStart => starts,
                ListenerEvent::DragEnd => ends,
                _ => starts || (sample.has_moved && sample.place().is_some()),
            };
            if fires {
                self.fire(listener, sample.place(), context, scripts);
            }
        }
    }

    /// No click or drag comes without its press and its release, which documents rely on.
    fn activate(&self, id: ListenerId, context: &mut Context<'_>, scripts: &mut Scripts) {
        let listeners = &context.definition.listeners;
        let Listener { area, event, .. } = listeners[id];
        let is_here = |other: &Listener| other.area == area;
        let is_whole = area != Area::Nowhere;
        let mut fire = |listener| self.fire(listener, None, context, scripts);
        match event {
            ListenerEvent::Click if is_whole => {
                let presses = listeners.iter().filter(|other| other.event == ListenerEvent::Down && is_here(other));
                let releases = listeners.iter().filter(|other| match other.event {
                    ListenerEvent::Up => is_here(other) || other.only_watches(),
                    ListenerEvent::Click => is_here(other),
                    _ => false,
                });
                presses.chain(releases).for_each(fire);
            }
            ListenerEvent::Drag if is_whole && self.flags[id].pressed == 0 => {
                listeners.drags().iter().map(|&other| &listeners[other]).filter(|other| is_here(other)).for_each(fire)
            }
            _ => fire(&listeners[id]),
        }
    }

    /// Without a place, the actions that follow the pointer are skipped.
    #[inline]
    fn fire(&self, listener: &Listener, place: Option<[f64; 2]>, context: &mut Context<'_>, scripts: &mut Scripts) {
        context.note_listener(listener);
        for action in &listener.actions {
            match (action, place) {
                (Action::Follow(follow), Some(place)) => context.follow(follow, place, &self.grabs),
                _ => context.act(std::slice::from_ref(action), None, scripts),
            }
        }
    }
}
