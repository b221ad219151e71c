//! Pointer listeners, as they are defined.

use std::ops::Deref;

use hashbrown::HashMap;

use super::machine::Action;
use super::{BoneId, InputId, Label, ListenerId, SlotId, Table};
use crate::SharedStr;

/// The listeners of one machine. It dereferences to their table, in which each has a name that finds it.
#[derive(Debug, Default)]
pub struct Listeners {
    table: Table<ListenerId, Listener>,
    drags: Vec<ListenerId>,
    offers: HashMap<Area, Offer>,
    has_opaque_slot: bool,
    pub(crate) grab_count: usize,
}

/// What all the listeners of one area do with a press.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// One acts on a press, a release or a click.
    pub clicks: bool,
    /// One starts a drag.
    pub drags: bool,
    /// One hides the listeners beneath.
    pub is_opaque: bool,
}

impl Listeners {
    pub(crate) fn push(&mut self, label: Label, listener: Listener) {
        if !listener.only_watches() {
            let offer = self.offers.entry(listener.area).or_default();
            offer.clicks |= listener.event.is_tap() && !listener.actions.is_empty();
            offer.drags |= listener.event.is_drag();
            offer.is_opaque |= listener.is_opaque;
            self.has_opaque_slot |= listener.is_opaque;
        }
        self.table.push(label, listener);
    }

    /// Call it once all have been pushed.
    pub(crate) fn derive_drags(&mut self) {
        self.drags = self.table.ids().filter(|&id| self.table[id].event.is_drag()).collect();
        self.drags.sort_by_key(|&id| self.table[id].event as u8);
    }

    /// Those of `dragStart`, then those of `drag`, and then those of `dragEnd`.
    pub fn drags(&self) -> &[ListenerId] {
        &self.drags
    }

    /// `None` if nothing listens there, or only watches.
    #[inline]
    pub fn offer(&self, area: Area) -> Option<Offer> {
        self.offers.get(&area).copied()
    }

    /// Whether any of them can hide another.
    pub fn has_opaque_slot(&self) -> bool {
        self.has_opaque_slot
    }

    /// How many actions have a [`Follow::grab`].
    pub fn grab_count(&self) -> usize {
        self.grab_count
    }
}

impl Deref for Listeners {
    type Target = Table<ListenerId, Listener>;

    fn deref(&self) -> &Self::Target {
        &self.table
    }
}

/// What the pointer does somewhere.
#[derive(Debug)]
pub struct Listener {
    /// Where.
    pub area: Area,
    /// On what.
    pub event: ListenerEvent,
    /// Whether its slot hides the listeners beneath. Only one with a slot can be.
    pub is_opaque: bool,
    /// The listener whose hovered and pressed flags it uses: the first with its id. A drag has its own.
    pub flags: usize,
    /// What a screen reader calls it.
    pub spoken_label: SharedStr,
    /// What it does.
    pub actions: Vec<Action>,
}

impl Listener {
    /// Whether it has no slot and takes no press. It then hears every sample, and makes none a hit.
    #[inline]
    pub fn only_watches(&self) -> bool {
        use ListenerEvent::{Enter, Exit, Move, Up};
        self.area == Area::Everywhere && matches!(self.event, Up | Move | Enter | Exit)
    }

    /// Its actions that follow the pointer.
    pub fn follows(&self) -> impl Iterator<Item = &Follow> {
        self.actions
            .iter()
            .filter_map(|action| if let Action::Follow(follow) = action { Some(&**follow) } else { None })
    }
}

/// Where a listener listens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    /// At any position.
    Everywhere,
    /// In a slot's hit area.
    Slot(SlotId),
    /// Its slot does not exist.
    Nowhere,
}

/// What a listener waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ListenerEvent {
    /// A release in its area, after a press there.
    Click,
    /// A press in its area.
    Down,
    /// A release in its area.
    Up,
    /// A move in its area.
    Move,
    /// The first pointer comes into its area.
    Enter,
    /// The last pointer goes out of its area.
    Exit,
    /// A press in its area, which it then holds on to.
    DragStart,
    /// That press, and each new position of its pointer.
    Drag,
    /// The end of that press, anywhere.
    DragEnd,
}

impl ListenerEvent {
    pub(crate) const ALL: [Self; 9] = {
        use ListenerEvent::{Click, Down, Drag, DragEnd, DragStart, Enter, Exit, Move, Up};
        [Click, Down, Up, Move, Enter, Exit, DragStart, Drag, DragEnd]
    };

    /// What documents call it.
    pub fn name(self) -> &'static str {
        ["click", "down", "up", "move", "enter", "exit", "dragStart", "drag", "dragEnd"][self as usize]
    }

    /// Whether it is a part of a tap.
    #[doc(hidden)]
    pub fn is_tap(self) -> bool {
        matches!(self, Self::Click | Self::Down | Self::Up)
    }

    /// Whether it is a part of a drag.
    #[doc(hidden)]
    pub fn is_drag(self) -> bool {
        matches!(self, Self::DragStart | Self::Drag | Self::DragEnd)
    }
}

/// An action that makes something follow the pointer.
#[derive(Debug)]
pub struct Follow {
    /// The bone along whose axes the pointer is measured, or else the frame that the skeleton hangs from.
    pub space: Option<BoneId>,
    /// Where a drag keeps the gap that there was at its press, if it does.
    pub grab: Option<usize>,
    /// What follows.
    pub follower: Follower,
}

/// What follows the pointer.
#[derive(Debug)]
pub enum Follower {
    /// A bone, with the least and the greatest of its x and of its y. An axis that has none stays put.
    Bone(BoneId, [Option<[f64; 2]>; 2]),
    /// A number input.
    Input(PointerMap),
}

/// How a position becomes a number.
#[derive(Debug)]
pub struct PointerMap {
    /// What gets the number.
    pub input: InputId,
    /// What is measured.
    pub axis: Axis,
    /// The measures at the two ends, which differ.
    pub from: [f64; 2],
    /// The input's values at the two ends.
    pub to: [f64; 2],
    /// The values are multiples of this away from the lesser end. It is above 0.
    pub step: Option<f64>,
}

impl PointerMap {
    /// The least and the greatest value.
    pub fn range(&self) -> [f64; 2] {
        [self.to[0].min(self.to[1]), self.to[0].max(self.to[1])]
    }
}

/// A measure of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// Its x.
    X,
    /// Its y.
    Y,
    /// Its direction from the origin, in degrees.
    Angle,
}
