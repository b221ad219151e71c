//! Values cross between a script and its world as if they were sent as JSON. Only unusual ones really are.

use rquickjs::convert::Coerced;
use rquickjs::{Ctx, Error, IntoAtom, Object, Result, String, Value};

use crate::engine::{self, Text, paid};
use crate::realm::Realm;
use crate::{guards, prices};

/// What is left of a number: nothing unless it is finite, and never −0.
pub(crate) fn finite(number: f64) -> Option<f64> {
    number.is_finite().then_some(number + 0.0)
}

/// A number for a script.
pub(crate) fn number<'js>(ctx: &Ctx<'js>, number: f64) -> Value<'js> {
    finite(number).map_or_else(|| Value::new_null(ctx.clone()), |number| Value::new_number(ctx.clone(), number))
}

/// What is left of the property `key` after a real trip: `undefined` if it vanishes. The key is shown to `toJSON`.
#[cold]
pub(crate) fn round_trip<'js>(key: impl IntoAtom<'js>, value: &Value<'js>) -> Result<Value<'js>> {
    let ctx = value.ctx();
    paid(ctx, Realm::of(ctx)?.meter.pay(prices::OB_CALL))?;
    let key = key.into_atom(ctx)?;
    let holder = Object::new_proto(ctx.clone(), None)?;
    holder.set(key.clone(), value)?;
    let copy = Object::from_value(stringify(&holder)?.parse_json(ctx)?)?;
    // What has vanished must not be found on the prototype.
    copy.set_prototype(None)?;
    copy.get(key)
}

/// Throws if JSON cannot carry a value, even one that nothing reads.
pub(crate) fn check<'js>(key: impl IntoAtom<'js>, value: &Value<'js>) -> Result<()> {
    if value.is_object() { round_trip(key, value).map(drop) } else { Ok(()) }
}

/// The value as JSON, or `null` if it would vanish.
pub(crate) fn stringify<'js>(value: &Value<'js>) -> Result<Text<'js>> {
    let ctx = value.ctx();
    let visitor = guards::json_visitor(&Value::new_undefined(ctx.clone()))?;
    text(&ctx.json_stringify_replacer(value, visitor)?.map_or_else(|| String::from_str(ctx.clone(), "null"), Ok)?)
}

/// The value as `String(value)` gives it.
pub(crate) fn to_text<'js>(value: &Value<'js>) -> Result<Text<'js>> {
    text(&value.get::<Coerced<String>>()?.0)
}

/// The string's text, with U+FFFD for each lone surrogate.
#[inline]
pub(crate) fn text<'js>(string: &String<'js>) -> Result<Text<'js>> {
    Text::new(string)?.map_or_else(|| repair(string), Ok)
}

#[cold]
fn repair<'js>(string: &String<'js>) -> Result<Text<'js>> {
    let repaired = engine::call(&Realm::of(string.ctx())?.originals.to_well_formed, Some(string), [])?;
    Text::new(&repaired.get()?)?.ok_or(Error::Unknown)
}
