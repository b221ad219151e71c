//! Built-ins that go through elements.

use rquickjs::atom::PredefinedAtom;
use rquickjs::convert::Coerced;
use rquickjs::{Array, Exception, Result, Value};

use super::{COMPARE, Guard, Guards};
use crate::engine::{self, Own};
use crate::prices;

/// The most arrays inside one another that are flattened.
const MAX_FLAT_DEPTH: u32 = 32;

impl<'js> Guard<'_, 'js> {
    /// The length that a built-in will find, as the first thing that it does.
    fn length(&self, value: &Value<'js>) -> Result<u64> {
        if let Some(length) = engine::intrinsic_length(value) {
            return Ok(length);
        }
        match inherited(value, PredefinedAtom::Length)? {
            Own::Nothing => Ok(0),
            Own::Data(length) if !length.is_object() => Ok(length.get::<Coerced<f64>>()?.0 as u64),
            _ => Err(self.throw("a `length` that is computed is not allowed here; use Array.from first")),
        }
    }

    /// Whether `slice` or `splice` is sure to make a plain array. A bound that is an object could yet change that.
    fn has_plain_species(&self) -> Result<bool> {
        let (array, species) = &self.realm.originals.array;
        Ok(!self.call.arguments().take(2).any(|bound| bound.is_object())
            && matches!(inherited(&self.call.this(), PredefinedAtom::Constructor)?, Own::Data(found) if found == *array)
            && matches!(inherited(array, PredefinedAtom::SymbolSpecies)?, Own::Accessor { getter } if getter == *species))
    }

    /// For a built-in that stores elements. A typed array makes a number of each.
    fn forward_to_store(&self, is_into_array: bool) -> Result<Value<'js>> {
        let conversion = if is_into_array { 0 } else { prices::TEXT_TO_NUMBER };
        self.forward_for(self.length(&self.call.this())?, prices::ELEMENT + conversion)
    }

    fn typed_length(&self) -> Result<u64> {
        Ok(engine::typed_length(&self.call.this())?.unwrap_or_default())
    }

    /// For each call of the first argument. Any function but an unguarded built-in pays for itself.
    fn callback_steps(&self) -> u64 {
        if self.call.is_bare_built_in(0) { prices::NUMBER_TO_TEXT } else { 0 }
    }

    fn forward_for(&self, length: u64, steps_each: u64) -> Result<Value<'js>> {
        self.pay(length.saturating_mul(steps_each))?;
        self.call.forward()
    }

    /// A script's comparisons are paid for one by one, since those that contradict each other make many more.
    fn forward_to_sort(&self, length: u64) -> Result<Value<'js>> {
        let steps_each = prices::NUMBER_TO_TEXT + 2 * u64::from(length.max(1).ilog2());
        if !self.call.argument(0).is_function() {
            return self.forward_for(length, steps_each);
        }
        self.pay(length.saturating_mul(steps_each))?;
        let comparison = engine::intercept::<Guards>(&self.callback(0)?, COMPARE)?;
        self.forward_with(&self.call.this(), [&comparison])
    }

    /// The elements of any list, in an array that the script cannot reach, paid for once more.
    pub(super) fn private_copy(&self, list: &Value<'js>) -> Result<Array<'js>> {
        let copy = Array::from_value(engine::call(&self.realm.originals.array_from, None, [list])?)?;
        copy.as_object().set_prototype(None)?;
        self.pay(self.length(&copy)?.saturating_mul(prices::ELEMENT + prices::TEXT_TO_NUMBER)).map(|()| copy)
    }

    /// The first argument, made safe to convert to numbers one by one.
    fn typed_source(&self) -> Result<Value<'js>> {
        let source = self.call.argument(0);
        if source.is_number() || source.type_of().is_void() || engine::is_array_buffer(&source) {
            return Ok(source);
        }
        self.private_copy(&source).map(Array::into_value)
    }

    /// Appends the elements of `source`, each by way of `mapper`, and those of arrays in it down to `depth`.
    fn flatten(
        &self,
        flat: &mut Flat<'js>,
        source: &Value<'js>,
        depth: u32,
        mapper: Option<&Value<'js>>,
    ) -> Result<()> {
        let (length, object) = (self.length(source)?, engine::to_object(source)?);
        self.pay(length.saturating_mul(prices::KEY))?;
        for index in 0..length.min(u32::MAX.into()) as u32 {
            if !object.contains_key(index)? {
                flat.length += u32::from(flat.keeps_holes);
                continue;
            }
            let mut element: Value = object.get(index)?;
            if let Some(mapper) = mapper {
                let index = Value::new_number(self.call.ctx.clone(), index.into());
                element = engine::call(mapper, Some(&self.call.argument(1)), [&element, &index, source])?;
            }
            self.append(flat, element, depth)?;
        }
        Ok(())
    }

    fn append(&self, flat: &mut Flat<'js>, element: Value<'js>, depth: u32) -> Result<()> {
        if depth == 0 || !element.is_array() {
            flat.length += 1;
            return engine::define(flat.array.as_object(), flat.length - 1, &element);
        }
        if flat.depth - depth >= MAX_FLAT_DEPTH {
            return Err(Exception::throw_range(self.call.ctx, "the arrays are nested too deeply"));
        }
        self.flatten(flat, &element, depth - 1, None)
    }

    fn flattened(
        &self,
        depth: u32,
        keeps_holes: bool,
        fill: impl FnOnce(&mut Flat<'js>) -> Result<()>,
    ) -> Result<Value<'js>> {
        let mut flat = Flat { array: Array::new(self.call.ctx.clone())?, length: 0, depth, keeps_holes };
        fill(&mut flat)?;
        flat.array.as_object().set(PredefinedAtom::Length, flat.length)?;
        Ok(flat.array.into_value())
    }
}

/// The result of `concat`, `flat` or `flatMap`. The engine's own read lengths that no guard could see in advance.
struct Flat<'js> {
    array: Array<'js>,
    length: u32,
    /// What was asked for.
    depth: u32,
    keeps_holes: bool,
}

/// What a value or its prototypes have under a key. A number or a boolean is made an object first.
fn inherited<'js>(value: &Value<'js>, key: PredefinedAtom) -> Result<Own<'js>> {
    let mut owner = if value.type_of().is_void() { None } else { Some(engine::to_object(value)?) };
    while let Some(object) = owner {
        match engine::own_property(&object, key)? {
            Own::Nothing => owner = object.get_prototype(),
            found => return Ok(found),
        }
    }
    Ok(Own::Nothing)
}

/// What a comparison returns is made a number.
pub(super) fn compare<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let order = guard.call.forward()?;
    guard.pay(if order.is_number() { 0 } else { prices::TEXT_TO_NUMBER }).map(|()| order)
}

pub(super) fn visit<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_for(guard.length(&guard.call.this())?, prices::ELEMENT + guard.callback_steps())
}

pub(super) fn fill<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_to_store(guard.call.this().is_array())
}

pub(super) fn cut<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_to_store(guard.has_plain_species()?)
}

pub(super) fn join<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.measured(guard.forward_for(guard.length(&guard.call.this())?, prices::NUMBER_TO_TEXT)?)
}

pub(super) fn sort<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_to_sort(guard.length(&guard.call.this())?)
}

pub(super) fn apply<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (call, list) = (guard.call, guard.call.argument(1));
    // Its `length` is a getter.
    if engine::typed_length(&list)?.is_some() {
        return guard.forward_with(&call.this(), [&call.argument(0), &guard.private_copy(&list)?.into_value()]);
    }
    guard.forward_for(guard.length(&list)?, prices::ELEMENT + prices::TEXT_TO_NUMBER)
}

/// It pays by the memory that it takes, so it must not be given an array that has room already.
pub(super) fn from<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (call, nothing) = (guard.call, Value::new_undefined(guard.call.ctx.clone()));
    let array = guard.forward_with(&nothing, [&call.argument(0), &guard.callback(1)?, &call.argument(2)])?;
    guard.pay(guard.length(&array)?.saturating_mul(prices::ELEMENT)).map(|()| array)
}

/// For a built-in that makes a number of each argument, and for an iterator's `next`, which does so of a `length`.
pub(super) fn convert<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_for(guard.call.arguments().len().max(1) as u64, prices::TEXT_TO_NUMBER)
}

/// An iterator over anything else would convert its `length` on every turn.
pub(super) fn iterate<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let this = guard.call.this();
    if !this.is_array() && !this.is_string() && engine::typed_length(&this)?.is_none() {
        return Err(guard.throw("only an array has an array's iterator in a script; use Array.from first"));
    }
    guard.call.forward()
}

pub(super) fn concat<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let mut parts = [guard.call.this()].into_iter().chain(guard.call.arguments());
    guard.flattened(1, true, |flat| parts.try_for_each(|part| guard.append(flat, part, 1)))
}

pub(super) fn flat<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let depth = guard.call.argument(0);
    let depth = if depth.is_undefined() { 1 } else { depth.get::<Coerced<f64>>()?.0 as u32 };
    guard.flattened(depth, false, |flat| guard.flatten(flat, &guard.call.this(), depth, None))
}

pub(super) fn flat_map<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.flattened(1, false, |flat| guard.flatten(flat, &guard.call.this(), 1, Some(&guard.callback(0)?)))
}

pub(super) fn visit_typed<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_for(guard.typed_length()?, prices::ELEMENT + guard.callback_steps())
}

pub(super) fn join_typed<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.measured(guard.forward_for(guard.typed_length()?, prices::NUMBER_TO_TEXT)?)
}

pub(super) fn sort_typed<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_to_sort(guard.typed_length()?)
}

pub(super) fn copy_to_typed<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (call, source) = (guard.call, guard.private_copy(&guard.call.argument(0))?);
    guard.forward_with(&call.this(), [&source, &guard.callback(1)?, &call.argument(2)])
}

pub(super) fn construct_typed<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay(prices::SPREAD)?;
    guard.construct_with([&guard.typed_source()?, &guard.call.argument(1), &guard.call.argument(2)])
}
