//! Number inputs that the pose follows gradually.

use ossein_core::Value;
use ossein_core::model::InputId;
use ossein_core::model::machine::Amount;

use crate::context::{Context, Shared};

/// After this many time constants less than a millionth of a change is left, and the input has arrived.
const TIME_CONSTANTS_TO_ARRIVE: f64 = 14.0;

/// An input that is on its way to its value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Easing {
    pub input: InputId,
    /// Where it was when the value was set.
    pub from: f64,
    /// Since then. The number is a function of this alone, and so does not depend on the frame rate.
    pub seconds: f64,
    pub number: f64,
}

impl Shared {
    /// An input as the pose follows it.
    #[inline]
    pub(crate) fn number(&self, input: InputId) -> f64 {
        if self.easings.is_empty() { self.values[input].to_number() } else { self.eased_number(input) }
    }

    #[inline(never)]
    fn eased_number(&self, input: InputId) -> f64 {
        self.find_easing(input).map_or_else(|_| self.values[input].to_number(), |place| self.easings[place].number)
    }

    fn find_easing(&self, input: InputId) -> Result<usize, usize> {
        self.easings.binary_search_by_key(&input, |easing| easing.input)
    }

    /// The product of some amounts, from 0 to 1. An input that holds no number makes it 0.
    pub(crate) fn weight(&self, factors: &[Amount]) -> f64 {
        let number = |factor: &Amount| match *factor {
            Amount::Fixed(number) => number,
            Amount::Input(input) => self.number(input),
        };
        let product: f64 = factors.iter().map(number).product();
        if product > 0.0 { product.min(1.0) } else { 0.0 }
    }

    /// Sets off from where an input is now, before it gets a new value. Returns false if it has no number to leave.
    pub(crate) fn start_easing(&mut self, input: InputId) -> bool {
        let number = self.number(input);
        let easing = Easing { input, from: number, seconds: 0.0, number };
        match self.find_easing(input) {
            Ok(place) => self.easings[place] = easing,
            Err(place) if number.is_finite() => self.easings.insert(place, easing),
            Err(_) => {}
        }
        number.is_finite()
    }
}

impl Context<'_> {
    /// Moves the easings on, and shows their numbers in texts. An infinite step ends them all.
    #[inline(never)]
    pub(crate) fn ease_inputs(&mut self, seconds: f64) {
        let Shared { easings, values, .. } = self.shared;
        easings.retain_mut(|easing| {
            let (input, value) = (&self.definition.inputs[easing.input], values[easing.input].to_number());
            easing.seconds += seconds;
            let time_constants = input.smoothing.map_or(f64::INFINITY, |constant| easing.seconds / constant);
            let is_on_its_way = time_constants < TIME_CONSTANTS_TO_ARRIVE;
            let left = if is_on_its_way { libm::exp(-time_constants) } else { 0.0 };
            // The difference of the two could overflow.
            easing.number =
                (easing.from * left + value * (1.0 - left)).clamp(easing.from.min(value), easing.from.max(value));
            input.shown_as.iter().for_each(|&name| self.skeleton.publish_text(name, Value::Number(easing.number)));
            is_on_its_way
        });
    }
}
