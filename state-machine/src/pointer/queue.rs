//! The host's side of the pointer: which pointers there are, and the calls that wait for the next frame.

mod snapshot;

use std::collections::VecDeque;

use ossein_core::Skeleton;
use ossein_core::model::ListenerId;
use ossein_core::model::machine::{Area, Listeners};

use super::hits::{dragged_area, leading_misses};
use crate::{PointerKind, PointerSample};

/// Where a pointer is said to be once it has left the surface.
pub(super) const POINTER_GONE: [f64; 2] = [-1e9, -1e9];

/// While a player is not advanced, calls beyond these push the oldest out.
const MAX_QUEUED: usize = 4096;

/// A drag that goes further than this from its press, in skeleton units along either axis, makes no click.
const CLICK_SLOP: f64 = 8.0;

/// A set of pointers, with a bit for each place in [`Queue::seats`].
pub(super) type Seats = u16;

/// What a pointer does. Positions are in skeleton space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PointerEvent {
    /// It was pressed.
    Down([f64; 2]),
    /// It moved, pressed or not.
    Move([f64; 2]),
    /// It was released.
    Up([f64; 2]),
    /// The host has lost sight of it, or its finger has lifted. That ends its hover and its drag.
    Leave,
    /// It was taken away, as by a scroll. That is a release far away, which makes no click.
    Cancel,
}

impl PointerEvent {
    /// The same, but far away if its position is not finite.
    #[must_use]
    #[doc(hidden)]
    pub fn finite(mut self) -> Self {
        if let Self::Down(position) | Self::Move(position) | Self::Up(position) = &mut self
            && !position.iter().all(|number| number.is_finite())
        {
            *position = POINTER_GONE;
        }
        self
    }

    /// As scripts and the listeners of OpenBone know it.
    #[inline]
    pub(super) fn as_sample(self) -> PointerSample {
        let (kind, position) = match self {
            Self::Down(position) => (PointerKind::Down, position),
            Self::Move(position) => (PointerKind::Move, position),
            Self::Up(position) => (PointerKind::Up, position),
            Self::Leave => (PointerKind::Move, POINTER_GONE),
            Self::Cancel => (PointerKind::Up, POINTER_GONE),
        };
        PointerSample { kind, position }
    }

    pub(super) fn ends_drag(self) -> bool {
        matches!(self, Self::Up(_) | Self::Leave | Self::Cancel)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Queued {
    Sample(Sample),
    Activation(ListenerId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// The one pointer that it is of.
    pub seat: Seats,
    pub event: PointerEvent,
    /// Whether that pointer's last sample was somewhere else.
    pub has_moved: bool,
    pub may_click: bool,
    /// How many listeners, from the first, are known not to have it in their slot. That saves testing them twice.
    pub misses: u32,
}

impl Sample {
    /// A leave or a cancel.
    pub(super) fn away(seat: Seats, event: PointerEvent) -> Self {
        Self { seat, event, has_moved: true, may_click: false, misses: 0 }
    }

    /// Where it is, unless that is far away.
    #[inline]
    pub(super) fn place(&self) -> Option<[f64; 2]> {
        Some(self.event.as_sample().position).filter(|&position| position != POINTER_GONE)
    }
}

/// One pointer, as the host's last call left it. The seat is free while it is neither inside nor down.
#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    id: u64,
    is_inside: bool,
    is_down: bool,
    position: [f64; 2],
    /// What it drags, and where it pressed that.
    drag: Option<(Area, [f64; 2])>,
    /// Whether it has dragged too far to click.
    has_strayed: bool,
}

impl Seat {
    fn is_taken(&self) -> bool {
        self.is_inside || self.is_down
    }
}

#[derive(Debug, Default)]
pub(crate) struct Queue {
    queued: VecDeque<Queued>,
    seats: Vec<Seat>,
    /// The pointers whose release was pushed out of the queue. They are cancelled, so that nothing stays held.
    lost_releases: Seats,
}

impl Queue {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.queued.is_empty()
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Queued> {
        if self.lost_releases == 0 {
            return self.queued.pop_front();
        }
        let seat = 1 << self.lost_releases.trailing_zeros();
        self.lost_releases ^= seat;
        Some(Queued::Sample(Sample::away(seat, PointerEvent::Cancel)))
    }

    fn push(&mut self, queued: Queued) {
        if self.queued.len() >= MAX_QUEUED
            && let Some(Queued::Sample(oldest)) = self.queued.pop_front()
            && oldest.event.ends_drag()
        {
            self.lost_releases |= oldest.seat;
        }
        self.queued.push_back(queued);
    }

    pub(crate) fn push_activation(&mut self, listener: ListenerId) {
        self.push(Queued::Activation(listener));
    }

    /// Queues what a pointer did, and says whether that hit a listener or belongs to a drag.
    pub(crate) fn push_event(
        &mut self,
        id: u64,
        event: PointerEvent,
        listeners: &Listeners,
        skeleton: &Skeleton,
    ) -> bool {
        let is_away = matches!(event, PointerEvent::Leave | PointerEvent::Cancel);
        let Some(index) = self.seat_of(id).or_else(|| (!is_away).then(|| self.take_seat(id))?) else { return false };
        let (before, position) = (self.seats[index], event.as_sample().position);
        let event = if event == PointerEvent::Cancel && !before.is_down { PointerEvent::Leave } else { event };
        if event == PointerEvent::Leave && !before.is_inside {
            return false;
        }

        let mut seat = Seat { is_inside: !is_away, position, ..before };
        let is_far = |press: [f64; 2]| (0..2).any(|axis| (position[axis] - press[axis]).abs() > CLICK_SLOP);
        seat.has_strayed |= before.drag.is_some_and(|(_, press)| is_far(press));
        let may_click = !seat.has_strayed && !is_away;
        match event {
            PointerEvent::Down(_) => {
                self.seats[index].drag = None;
                let is_free = |area: &Area| self.seats.iter().all(|seat| seat.drag.is_none_or(|drag| drag.0 != *area));
                seat.drag = dragged_area(listeners, skeleton, position).filter(is_free).map(|area| (area, position));
                (seat.is_down, seat.has_strayed) = (true, false);
            }
            PointerEvent::Move(_) => {}
            PointerEvent::Leave => seat.drag = None,
            PointerEvent::Up(_) | PointerEvent::Cancel => (seat.is_down, seat.drag) = (false, None),
        }
        self.seats[index] = seat;

        let misses = leading_misses(listeners, skeleton, position);
        let has_moved = position != before.position;
        self.push(Queued::Sample(Sample { seat: 1 << index, event, has_moved, may_click, misses: misses as u32 }));
        let hits_backdrop = || position != POINTER_GONE && listeners.offer(Area::Everywhere).is_some();
        let was_dragging = before.drag.is_some() && !matches!(event, PointerEvent::Down(_));
        misses < listeners.len() || was_dragging || hits_backdrop()
    }

    /// Makes the next frame test every listener, because hit areas have changed since the calls.
    pub(crate) fn forget_misses(&mut self) {
        for queued in &mut self.queued {
            if let Queued::Sample(sample) = queued {
                sample.misses = 0;
            }
        }
    }

    pub(crate) fn is_dragging(&self, id: u64) -> bool {
        self.seat_of(id).is_some_and(|index| self.seats[index].drag.is_some())
    }

    fn seat_of(&self, id: u64) -> Option<usize> {
        self.seats.iter().position(|seat| seat.id == id && seat.is_taken())
    }

    /// A free seat, or else that of a pointer that is not pressed on the surface, which is cancelled.
    #[cold]
    fn take_seat(&mut self, id: u64) -> Option<usize> {
        if self.seats.len() < Seats::BITS as usize && self.seats.iter().all(Seat::is_taken) {
            self.seats.push(Seat::default());
        }
        let free = self.seats.iter().position(|seat| !seat.is_taken());
        let index = free.or_else(|| self.seats.iter().position(|seat| !(seat.is_down && seat.is_inside)))?;
        let evicted = std::mem::replace(&mut self.seats[index], Seat { id, ..Seat::default() });
        if evicted.is_taken() {
            let event = if evicted.is_down { PointerEvent::Cancel } else { PointerEvent::Leave };
            self.push(Queued::Sample(Sample::away(1 << index, event)));
        }
        Some(index)
    }
}
