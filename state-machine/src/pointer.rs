//! Pointer samples, and the listeners that they fire.

use std::collections::VecDeque;

use ossein_core::model::machine::{Area, ListenerEvent};

use crate::context::Context;
use crate::scripts::Scripts;
use crate::{Call, PointerKind, PointerSample};

/// Where the pointer is said to be once it has left the surface.
pub const POINTER_GONE: [f64; 2] = [-1e9, -1e9];

/// While a player is not advanced, samples beyond these push the oldest out.
const MAX_QUEUED_SAMPLES: usize = 4096;

#[derive(Debug)]
pub(crate) struct Pointer {
    queue: VecDeque<PointerSample>,
    /// By listener.
    flags: Vec<Flags>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Flags {
    hovered: bool,
    pressed: bool,
}

impl Flags {
    /// Takes note of a sample, and says whether the listener fires.
    fn fires(&mut self, event: ListenerEvent, kind: PointerKind, is_hit: bool) -> bool {
        match (event, kind) {
            (ListenerEvent::Down, PointerKind::Down)
            | (ListenerEvent::Up, PointerKind::Up)
            | (ListenerEvent::Move, PointerKind::Move) => is_hit,
            (ListenerEvent::Click, PointerKind::Down) => {
                self.pressed |= is_hit;
                false
            }
            (ListenerEvent::Click, PointerKind::Up) => std::mem::take(&mut self.pressed) && is_hit,
            (ListenerEvent::Enter, _) => !std::mem::replace(&mut self.hovered, is_hit) && is_hit,
            (ListenerEvent::Exit, _) => std::mem::replace(&mut self.hovered, is_hit) && !is_hit,
            _ => false,
        }
    }
}

impl Pointer {
    pub(crate) fn new(listener_count: usize) -> Self {
        Self { queue: VecDeque::new(), flags: vec![Flags::default(); listener_count] }
    }

    pub(crate) fn push(&mut self, sample: PointerSample) {
        if self.queue.len() == MAX_QUEUED_SAMPLES {
            self.queue.pop_front();
        }
        self.queue.push_back(sample);
    }

    /// Handles the queued samples in order, against the pose of the previous frame.
    #[inline(always)]
    pub(crate) fn handle_samples(&mut self, context: &mut Context<'_>, scripts: &mut Scripts) {
        while let Some(sample @ PointerSample { kind, position }) = self.queue.pop_front() {
            let pointer = &mut context.shared.pointer;
            pointer.position = position;
            pointer.down = kind == PointerKind::Down || (pointer.down && kind == PointerKind::Move);
            scripts.call_listed(Call::Pointer(sample), context);

            // Listeners on one slot tend to stand together, and actions do not change the pose.
            let mut last_test = (Area::Nowhere, false);
            for listener in &context.definition.listeners {
                if listener.area != last_test.0 {
                    let is_hit = match listener.area {
                        Area::Slot(slot) => context.skeleton.hit_test(slot, position),
                        area => area == Area::Everywhere,
                    };
                    last_test = (listener.area, is_hit);
                }
                if self.flags[listener.flags].fires(listener.event, kind, last_test.1) {
                    context.note_listener(listener);
                    context.act(&listener.actions, None, scripts);
                }
            }
        }
    }
}
