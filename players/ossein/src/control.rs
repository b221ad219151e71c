//! A machine's listeners, as a keyboard and a screen reader need them.

use hashbrown::HashSet;
use ossein_core::model::machine::{Action, Area, Follower, Listener, ListenerEvent};

use crate::{InputHandle, InputKind, MachineInfo};

/// Something that a pointer can work, and so a keyboard should too.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Control<'a> {
    /// The name to give to [`Player::activate`](crate::Player::activate) and
    /// [`Player::listener_bounds`](crate::Player::listener_bounds).
    pub listener: &'a str,
    /// What to call it to the user: the listener's `label`, else its name, else its slot's.
    pub label: &'a str,
    /// What kind it is.
    pub role: Role,
}

/// The kinds of [`Control`]. They are named after the roles of ARIA.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// Activating it presses it.
    Button,
    /// A button that toggles a bool.
    Switch {
        /// Whether it is on.
        input: InputHandle,
    },
    /// A press or a drag sets a number. For a key, set the input and then activate the listener.
    Slider {
        /// The number.
        input: InputHandle,
        /// Its least value.
        min: f64,
        /// Its greatest value.
        max: f64,
        /// What it moves by, unless it moves smoothly.
        step: Option<f64>,
    },
}

impl Role {
    /// `button`, `switch` or `slider`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Button => "button",
            Self::Switch { .. } => "switch",
            Self::Slider { .. } => "slider",
        }
    }
}

impl<'a> MachineInfo<'a> {
    /// What a keyboard and a screen reader should offer, in the order of the listeners.
    ///
    /// There is a slider for each input that a press or a drag maps the pointer to. Any other slot is a button if it
    /// acts on a click, or on only one of a press and a release.
    pub fn controls(self) -> Vec<Control<'a>> {
        let machine = &self.model.machines[self.id];
        let acting =
            || machine.listeners.entries().filter(|(_, each)| each.area != Area::Nowhere && !each.actions.is_empty());
        // An area with an event that it listens for, or with none once it has a control.
        let mut known = HashSet::new();
        for (_, listener) in acting() {
            known.insert((listener.area, Some(listener.event)));
            if self.sliders(listener).next().is_some() {
                known.insert((listener.area, None));
            }
        }
        let (mut controls, mut is_slid) = (Vec::new(), vec![false; machine.inputs.len()]);
        for (id, listener) in acting() {
            let has = |event| known.contains(&(listener.area, Some(event)));
            let is_button = match listener.event {
                ListenerEvent::Click => true,
                // A press that is activated alone would never be released.
                ListenerEvent::Down => {
                    !has(ListenerEvent::Click)
                        && !has(ListenerEvent::Up)
                        && !known.contains(&(Area::Everywhere, Some(ListenerEvent::Up)))
                }
                ListenerEvent::Up => {
                    !has(ListenerEvent::Click) && !has(ListenerEvent::Down) && !listener.only_watches()
                }
                _ => false,
            };
            let sliders = self
                .sliders(listener)
                .filter_map(|(handle, role)| (!std::mem::replace(&mut is_slid[handle.input], true)).then_some(role));
            let button = (is_button && known.insert((listener.area, None))).then(|| self.button(listener));
            let (name, label) = (machine.listeners.name(id), &listener.spoken_label);
            controls.extend(sliders.chain(button).map(|role| Control { listener: name, label, role }));
        }
        controls
    }

    fn sliders(self, listener: &Listener) -> impl Iterator<Item = (InputHandle, Role)> {
        let is_pressed = listener.event.is_tap() || listener.event.is_drag();
        listener.follows().filter(move |_| is_pressed).filter_map(move |follow| {
            let Follower::Input(map) = &follow.follower else { return None };
            let (input, [min, max]) = (InputHandle { machine: self.id, input: map.input }, map.range());
            Some((input, Role::Slider { input, min, max, step: map.step }))
        })
    }

    fn button(self, listener: &Listener) -> Role {
        let inputs = &self.model.machines[self.id].inputs;
        let toggled = listener.actions.iter().find_map(|action| match *action {
            Action::Toggle(input, _) if inputs[input].kind == InputKind::Bool => Some(input),
            _ => None,
        });
        toggled.map_or(Role::Button, |input| Role::Switch { input: InputHandle { machine: self.id, input } })
    }
}
