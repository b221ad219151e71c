//! Pointers, and working listeners without one.

use ossein_core::Quoted;
use ossein_core::model::ListenerId;
use ossein_core::model::machine::Listeners;
use ossein_state_machine::{hover_at, listener_bounds, listening_slot_at};

use super::recording::Word;
use crate::error::find;
use crate::{Error, Hover, Player, PointerEvent, Rect, Slot};

/// # The pointer
///
/// Positions are in skeleton space: [`View::to_skeleton`](crate::View::to_skeleton) gives them from the screen. The
/// next frame handles the calls in order, against the pose that is showing now. Without a state machine they do
/// nothing, and a position that is not finite counts as far away.
///
/// A call returns true if it hit a listener's area or belongs to a drag. On false, the page or the game can use it.
impl Player {
    /// Pointer 0 was pressed.
    pub fn pointer_down(&mut self, x: f64, y: f64) -> bool {
        self.pointer(0, PointerEvent::Down([x, y]))
    }

    /// Pointer 0 was released.
    pub fn pointer_up(&mut self, x: f64, y: f64) -> bool {
        self.pointer(0, PointerEvent::Up([x, y]))
    }

    /// Pointer 0 moved.
    pub fn pointer_move(&mut self, x: f64, y: f64) -> bool {
        self.pointer(0, PointerEvent::Move([x, y]))
    }

    /// Pointer 0 left the surface, which ends its hover and its drag. Scripts see a move to (−10⁹, −10⁹).
    ///
    /// To let a drag go on outside the surface, send moves and the release from there instead.
    pub fn pointer_leave(&mut self) {
        self.pointer(0, PointerEvent::Leave);
    }

    /// Pointer 0 was taken away, as by a scroll or a loss of focus. That is a release far away, which makes no click.
    pub fn pointer_cancel(&mut self) {
        self.pointer(0, PointerEvent::Cancel);
    }

    /// One of several pointers did something. Any ids will do. Follow a finger's `Up` with `Leave`.
    ///
    /// There is room for 16 at once. One more takes the place of one that is not pressed, or else is ignored.
    ///
    /// ```
    /// use ossein::{Document, Player, PointerEvent};
    /// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    ///
    /// let mut slider = Player::new(&Document::open("examples/slider.obone")?)?;
    /// assert!(slider.pointer(7, PointerEvent::Down([-100.0, 0.0])));
    /// assert!(!slider.pointer(8, PointerEvent::Down([0.0, 900.0])));
    /// assert!(slider.pointer(7, PointerEvent::Up([5000.0, 0.0])));
    /// slider.advance(1.0 / 60.0);
    /// assert_eq!(slider.input("volume")?.as_number(), Some(100.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pointer(&mut self, id: u64, event: PointerEvent) -> bool {
        let event = event.finite();
        self.record(|_| {
            let step = match event {
                PointerEvent::Down([x, y]) => format!("down {x} {y}"),
                PointerEvent::Move([x, y]) => format!("move {x} {y}"),
                PointerEvent::Up([x, y]) => format!("up {x} {y}"),
                PointerEvent::Leave => "leave".into(),
                _ => "cancel".into(),
            };
            if id == 0 { step } else { format!("pointer {id} {step}") }
        });
        self.staged_machine().is_ok_and(|(machine, stage)| machine.push_pointer(id, event, stage))
    }

    /// What a press at this point would meet, for choosing a cursor. It fires nothing.
    pub fn hover_at(&self, x: f64, y: f64) -> Hover {
        self.listeners().map_or(Hover::Nothing, |listeners| hover_at(listeners, &self.skeleton, [x, y]))
    }

    /// The foremost slot that has a listener and is hit at this point. Listeners without a slot do not count.
    pub fn listening_slot_at(&self, x: f64, y: f64) -> Option<Slot<'_>> {
        self.slot(listening_slot_at(self.listeners().ok()?, &self.skeleton, [x, y])?).ok()
    }

    /// Whether a pointer holds a drag, from the call that presses it to the call that ends it.
    pub fn is_dragging(&self, id: u64) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.is_dragging(id))
    }

    /// Makes a listener fire in the next frame, in order with the pointer's calls, wherever its slot is.
    ///
    /// A `click` listener gets a whole tap: the `down`, `up` and `click` listeners of its slot fire, and the `up`
    /// listeners without a slot. A `drag` listener gets a whole drag. Actions that follow the pointer are skipped.
    /// [`MachineInfo::controls`](crate::MachineInfo::controls) lists what a keyboard should be offered.
    pub fn activate(&mut self, listener: &str) -> Result<(), Error> {
        let id = self.find_listener(listener)?;
        self.record(|_| format!("activate {}", Word(listener)));
        self.staged_machine()?.0.push_activation(id);
        Ok(())
    }

    /// The smallest upright rectangle around a listener's hit area, in skeleton space, for a focus ring.
    ///
    /// It is `None` if the listener has no slot, if that has no area now, or if an opaque slot covers it.
    pub fn listener_bounds(&self, listener: &str) -> Result<Option<Rect>, Error> {
        Ok(listener_bounds(self.listeners()?, self.find_listener(listener)?, &self.skeleton))
    }

    fn listeners(&self) -> Result<&Listeners, Error> {
        Ok(&self.document.model.machines[self.machine().ok_or(Error::NoMachine)?.id].listeners)
    }

    fn find_listener(&self, name: &str) -> Result<ListenerId, Error> {
        let machine = self.machine().ok_or(Error::NoMachine)?;
        find(self.listeners()?, "listener", name, || format!("machine {}", Quoted(machine.name())))
    }
}
