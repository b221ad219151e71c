//! Built-ins that make or read strings.

use rquickjs::{Result, Value};

use super::{Guard, json_visitor};
use crate::{engine, prices};

/// For what does a step's work, apart from the string that it makes.
pub(super) fn measure<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay_for_text(&guard.call.this())?;
    guard.pay(guard.call.arguments().len() as u64 * prices::NUMBER_TO_TEXT)?;
    let result = guard.measured(guard.call.forward()?)?;
    guard.pay_flat(engine::intrinsic_length(&result).unwrap_or_default() / 8).map(|()| result)
}

/// A call pays for converting its arguments, but not its `this`.
pub(super) fn convert_this<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay_for_text(&guard.call.this())?;
    guard.call.forward()
}

/// As a setter, it gets an argument that no call has paid for.
pub(super) fn parse_number<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay_for_text(&guard.call.argument(0))?;
    guard.pay(prices::TEXT_TO_NUMBER)?;
    guard.call.forward()
}

pub(super) fn format<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay_flat(prices::FORMAT)?;
    let text = guard.measured(guard.call.forward()?)?;
    guard.pay_flat(3 * engine::intrinsic_length(&text).unwrap_or_default()).map(|()| text)
}

pub(super) fn transform<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (text, length) = guard.this_text()?;
    guard.pay_flat(length)?;
    guard.measured(guard.call.forward_on(&text)?)
}

/// Combining marks are put in order by insertion.
pub(super) fn normalize<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let ((text, length), other) = (guard.this_text()?, guard.call.argument(0));
    let (other, other_length) = if other.is_undefined() { (other, 0) } else { guard.text(&other)? };
    guard.pay_flat([length, other_length].map(|length| 8 * length + length * length / 2).iter().sum())?;
    guard.measured(guard.forward_with(&text, [&other])?)
}

pub(super) fn search<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let ((text, length), (wanted, wanted_length)) = (guard.this_text()?, guard.text(&guard.call.argument(0))?);
    guard.pay_flat(prices::searching(length, wanted_length))?;
    guard.forward_with(&text, [&wanted, &guard.call.argument(1)])
}

/// For what goes through its first argument as a string, or keeps it.
pub(super) fn read<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let argument = guard.call.argument(0);
    let (text, length) = if argument.is_undefined() { (argument, 0) } else { guard.text(&argument)? };
    guard.pay(length)?;
    // It may be all numbers.
    guard.pay_flat(4 * length)?;
    guard.forward_with(&guard.call.this(), [&text, &guard.callback(1)?])
}

pub(super) fn stringify<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let [value, replacer, indent] = [0, 1, 2].map(|index| guard.call.argument(index));
    if replacer.is_array() {
        return Err(guard.throw("JSON.stringify takes no list of keys in a script; pass a function"));
    }
    let visitor = json_visitor(&replacer)?;
    guard.measured(guard.forward_with(&guard.call.this(), [&value, &visitor, &indent])?)
}

/// Sees each value that is about to be written as JSON.
pub(super) fn visit_json<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let value = if guard.call.original().is_function() { guard.call.forward()? } else { guard.call.argument(1) };
    guard.pay_flat(prices::NUMBER_TO_TEXT)?;
    if value.is_object() && !value.is_array() {
        guard.pay_scan()?;
    }
    Ok(value)
}
