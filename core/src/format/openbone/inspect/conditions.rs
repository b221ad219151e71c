//! Reasoning about conditions: whether some can hold together, and whether they imply others.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::model::InputId;
use crate::model::machine::{Condition, InputKind, Machine, Test};
use crate::{SharedStr, Value};

/// What some conditions ask of each input that they name.
#[derive(Clone, Default)]
pub(super) struct Demands(BTreeMap<InputId, Allowed>);

/// A set of values. A bool is the number 0 or 1, and a fired trigger is 1.
#[derive(Clone, PartialEq)]
struct Allowed {
    /// Both ends are included.
    range: [f64; 2],
    text: Option<SharedStr>,
    except: Vec<Value>,
}

impl Allowed {
    const ALL: Self = Self { range: [f64::NEG_INFINITY, f64::INFINITY], text: None, except: Vec::new() };

    fn between(low: f64, high: f64) -> Self {
        Self { range: [low, high], ..Self::ALL }
    }

    /// `None` for a test of the wrong type, which is reported as such.
    fn of(kind: InputKind, test: &Test) -> Option<Self> {
        let exactly = |number| Self::between(number, number);
        let allowed = match (kind, test) {
            (_, Test::Fired) => exactly(1.0),
            (_, Test::Text { text, equal: true }) => Self { text: Some(text.clone()), ..Self::ALL },
            (_, Test::Text { text, .. }) => Self { except: vec![text.clone().into()], ..Self::ALL },
            (InputKind::Bool, &Test::Equal(Value::Bool(flag))) => exactly(flag.into()),
            (InputKind::Bool, &Test::Unequal(Value::Bool(flag))) => exactly((!flag).into()),
            (InputKind::Number, &Test::Equal(Value::Number(number))) => exactly(number),
            (InputKind::Number, &Test::Unequal(Value::Number(number))) => {
                Self { except: vec![number.into()], ..Self::ALL }
            }
            (InputKind::Number, &Test::Less(bound)) => Self::between(f64::NEG_INFINITY, bound.next_down()),
            (InputKind::Number, &Test::AtMost(bound)) => Self::between(f64::NEG_INFINITY, bound),
            (InputKind::Number, &Test::Greater(bound)) => Self::between(bound.next_up(), f64::INFINITY),
            (InputKind::Number, &Test::AtLeast(bound)) => Self::between(bound, f64::INFINITY),
            _ => return None,
        };
        (!allowed.range.iter().any(|end| end.is_nan())).then_some(allowed)
    }

    fn narrow(&mut self, other: &Self) {
        self.range = [self.range[0].max(other.range[0]), self.range[1].min(other.range[1])];
        self.except.extend_from_slice(&other.except);
        match (&self.text, &other.text) {
            (Some(own), Some(text)) if own != text => self.except.push(own.clone().into()),
            (None, text) => self.text.clone_from(text),
            _ => {}
        }
    }

    fn excludes(&self, value: &Value) -> bool {
        self.except.contains(value)
            || value.as_number().is_some_and(|number| number < self.range[0] || number > self.range[1])
            || value.as_text().zip(self.text.as_deref()).is_some_and(|(text, only)| text != only)
    }

    fn is_empty(&self) -> bool {
        let [low, high] = self.range;
        let only = self.text.clone().map(Value::Text).or((low == high).then_some(Value::Number(low)));
        low > high || only.is_some_and(|only| self.except.contains(&only))
    }

    fn is_within(&self, other: &Self) -> bool {
        other.range[0] <= self.range[0]
            && self.range[1] <= other.range[1]
            && (other.text.is_none() || other.text == self.text)
            && other.except.iter().all(|value| self.excludes(value))
    }
}

impl Demands {
    /// Comparing two takes the product of their lengths, so no conclusion is drawn from more than this.
    const MAX_CONDITIONS: usize = 16;

    /// `None` if nothing can be concluded from them.
    pub(super) fn of(conditions: &[Condition], machine: &Machine) -> Option<Self> {
        let mut demands = Self::default();
        for Condition { input, test } in conditions {
            demands.add(*input, &Allowed::of(machine.inputs[*input].kind, test)?);
        }
        (conditions.len() <= Self::MAX_CONDITIONS).then_some(demands)
    }

    fn add(&mut self, input: InputId, allowed: &Allowed) {
        match self.0.entry(input) {
            Entry::Occupied(entry) => entry.into_mut().narrow(allowed),
            Entry::Vacant(entry) => _ = entry.insert(allowed.clone()),
        }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        let mut both = self.clone();
        other.0.iter().for_each(|(&input, allowed)| both.add(input, allowed));
        both
    }

    pub(super) fn inputs(&self) -> impl ExactSizeIterator<Item = InputId> {
        self.0.keys().copied()
    }

    /// An input that no value of would do.
    pub(super) fn contradiction(&self) -> Option<InputId> {
        self.0.iter().find(|(_, allowed)| allowed.is_empty()).map(|(&input, _)| input)
    }

    /// Whether the others are met whenever these are.
    pub(super) fn imply(&self, others: &Self) -> bool {
        others.0.iter().all(|(input, wider)| self.0.get(input).is_some_and(|own| own.is_within(wider)))
    }
}
