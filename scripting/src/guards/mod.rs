//! Makes the built-ins pay for their work, and takes away those that cannot.
//!
//! A built-in that is in none of these tables does no more than a step's work, or loops only by calling functions or
//! taking memory, which the meter sees. The test beside this module lists those, and fails on any other.

mod arrays;
mod objects;
mod patterns;
#[cfg(test)]
mod tests;
mod texts;

use rquickjs::atom::PredefinedAtom;
use rquickjs::convert::Coerced;
use rquickjs::object::Filter;
use rquickjs::{Atom, Ctx, Exception, Function, IntoAtom, Object, Result, String, Value};

pub(crate) use self::objects::{check_base, check_lineage};
use crate::engine::{self, Intercepted, Interceptor, Own, paid};
use crate::meter::Meter;
use crate::prices;
use crate::realm::Realm;

type Rule = for<'js> fn(&Guard<'_, 'js>) -> Result<Value<'js>>;

/// Objects that no name leads to. Each is found by evaluating this.
const GENERATORS: &str = "(function*(){}).__proto__.prototype";
const GENERATOR_FUNCTIONS: &str = "(function*(){}).__proto__";
const ARRAY_ITERATORS: &str = "([]).keys().__proto__";
const MAP_ITERATORS: &str = "(new Map).keys().__proto__";
const SET_ITERATORS: &str = "(new Set).keys().__proto__";

const VARIADIC_MATH: &str = "globalThis.Math";
const TYPED_ARRAYS: &str = "Int8Array.__proto__.prototype";

/// An object, the rule for some of its properties, and their names. `@` starts the name of a well-known symbol, and
/// `get:`, `set:` or `new:` that of an accessor or a constructor.
const GUARDED: &[(&str, Rule, &str)] = &[
    // These three wrap functions that scripts pass, and so are no properties.
    ("", texts::visit_json, ""),
    ("", objects::call_bound, ""),
    ("", arrays::compare, ""),
    (
        "Array.prototype",
        arrays::visit,
        "copyWithin every filter find findIndex findLast findLastIndex forEach \
        includes indexOf lastIndexOf map reduce reduceRight reverse shift some toReversed toSpliced unshift with",
    ),
    ("Array.prototype", arrays::fill, "fill"),
    ("Array.prototype", arrays::cut, "slice splice"),
    ("Array.prototype", arrays::join, "join toLocaleString"),
    ("Array.prototype", arrays::sort, "sort toSorted"),
    ("Array.prototype", arrays::concat, "concat"),
    ("Array.prototype", arrays::flat, "flat"),
    ("Array.prototype", arrays::flat_map, "flatMap"),
    ("Array.prototype", texts::measure, "toString"),
    ("Array", arrays::from, "from"),
    ("Array.prototype", arrays::iterate, "entries keys values @iterator"),
    (ARRAY_ITERATORS, arrays::convert, "next"),
    (VARIADIC_MATH, arrays::convert, "hypot max min"),
    ("Int8Array.__proto__", arrays::convert, "of"),
    (
        TYPED_ARRAYS,
        arrays::visit_typed,
        "copyWithin every fill filter find findIndex findLast findLastIndex forEach \
        includes indexOf lastIndexOf map reduce reduceRight reverse slice some toReversed with",
    ),
    (TYPED_ARRAYS, arrays::join_typed, "join toLocaleString"),
    (TYPED_ARRAYS, arrays::sort_typed, "sort toSorted"),
    (TYPED_ARRAYS, arrays::copy_to_typed, "set"),
    (TYPED_ARRAYS, texts::measure, "toString"),
    ("Int8Array.__proto__", arrays::copy_to_typed, "from"),
    (
        "globalThis",
        arrays::construct_typed,
        "new:Float32Array new:Float64Array new:Int8Array new:Int16Array \
        new:Int32Array new:Uint8Array new:Uint8ClampedArray new:Uint16Array new:Uint32Array",
    ),
    ("Map.prototype", objects::visit_entries, "clear forEach"),
    ("Set.prototype", objects::visit_entries, "clear forEach"),
    ("Map", objects::group, "groupBy"),
    ("Object", objects::group, "groupBy"),
    ("globalThis", objects::construct_map, "new:Map"),
    ("globalThis", objects::construct_set, "new:Set"),
    (MAP_ITERATORS, objects::scan, "next"),
    (SET_ITERATORS, objects::scan, "next"),
    (GENERATORS, objects::resume, "next return throw"),
    ("String.prototype", texts::measure, "concat padEnd padStart repeat"),
    (
        "String.prototype",
        texts::convert_this,
        "@iterator at charAt charCodeAt codePointAt endsWith isWellFormed slice startsWith substr substring \
        toWellFormed trim trimEnd trimLeft trimRight trimStart",
    ),
    ("globalThis", texts::parse_number, "parseFloat"),
    ("Number", texts::parse_number, "parseFloat"),
    ("String.prototype", texts::transform, "toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase"),
    ("String.prototype", texts::normalize, "localeCompare normalize"),
    ("String.prototype", texts::search, "includes indexOf lastIndexOf"),
    ("String.prototype", patterns::split_or_replace, "replace replaceAll split"),
    ("String.prototype", patterns::match_text, "match matchAll search"),
    ("String", texts::measure, "fromCharCode fromCodePoint"),
    ("Number.prototype", texts::format, "toExponential toFixed toLocaleString toPrecision toString"),
    ("Symbol", texts::read, "for"),
    ("globalThis", texts::read, "new:Symbol"),
    ("JSON", texts::read, "parse"),
    ("JSON", texts::stringify, "stringify"),
    ("Error.prototype", texts::measure, "toString get:stack"),
    ("RegExp.prototype", patterns::execute, "exec"),
    ("RegExp.prototype", patterns::apply, "test @match @matchAll @search @split"),
    ("RegExp.prototype", patterns::replace, "@replace"),
    ("RegExp.prototype", texts::measure, "toString get:source"),
    ("globalThis", patterns::construct, "new:RegExp"),
    ("Function.prototype", arrays::apply, "apply"),
    ("Function.prototype", objects::bind, "bind"),
    ("Function.prototype", texts::measure, "toString"),
    ("globalThis", objects::refuse_code, "new:Function"),
    (
        "Object",
        objects::visit_keys,
        "entries freeze getOwnPropertyDescriptors getOwnPropertyNames \
        getOwnPropertySymbols isFrozen isSealed keys seal values",
    ),
    ("Object", objects::assign, "assign"),
    ("Object", objects::create, "create"),
    ("Object", objects::define_property, "defineProperty"),
    ("Object", objects::define_properties, "defineProperties"),
    ("Object.prototype", objects::define_accessor, "__defineGetter__ __defineSetter__"),
    ("Object", objects::from_entries, "fromEntries"),
    ("Object", objects::refuse_prototype, "setPrototypeOf"),
    ("Object.prototype", texts::measure, "toString"),
    ("Object.prototype", objects::refuse_prototype, "set:__proto__"),
];

const VISIT_JSON: usize = 0;
const CALL_BOUND: usize = 1;
const COMPARE: usize = 2;

/// The globals that the engine makes and a script does not get.
const REMOVED_GLOBALS: &str = "Atomics BigInt BigInt64Array BigUint64Array DataView DisposableStack Float16Array \
    Iterator Reflect SharedArrayBuffer WeakMap WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent \
    escape eval queueMicrotask unescape";

/// The rest of ECMAScript's, which are not even linked.
const ABSENT_GLOBALS: &str = "FinalizationRegistry Promise Proxy WeakRef";

const REMOVED: &[(&str, &str)] = &[
    ("Array", "fromAsync"),
    ("ArrayBuffer.prototype", "resize slice sliceToImmutable transfer transferToFixedLength transferToImmutable"),
    ("Error", "captureStackTrace prepareStackTrace stackTraceLimit"),
    (GENERATOR_FUNCTIONS, "constructor"),
    (
        "Iterator.prototype",
        "chunks constructor drop every filter find flatMap forEach includes join map reduce some \
        take toArray windows",
    ),
    ("Math", "sumPrecise"),
    ("RegExp", "escape"),
    ("RegExp.prototype", "compile"),
    ("JSON", "isRawJSON rawJSON"),
    ("Set.prototype", "difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union"),
    ("String", "raw"),
    ("String.prototype", "anchor big blink bold fixed fontcolor fontsize italics link small strike sub sup"),
    ("Uint8Array", "fromBase64 fromHex"),
    ("Uint8Array.prototype", "setFromBase64 setFromHex toBase64 toHex"),
    ("globalThis", REMOVED_GLOBALS),
];

/// Whether a script would have this global in another engine.
pub(crate) fn is_withheld(name: &str) -> bool {
    [REMOVED_GLOBALS, ABSENT_GLOBALS].iter().any(|names| names.split(' ').any(|each| each == name))
}

pub(crate) fn install(ctx: &Ctx<'_>, meter: &Meter) -> Result<()> {
    for (path, names) in REMOVED {
        if let Some(owner) = find(ctx, meter, path)? {
            names.split(' ').try_for_each(|name| owner.remove(name))?;
        }
    }
    for (rule, (path, _, names)) in GUARDED.iter().enumerate() {
        if let Some(owner) = find(ctx, meter, path)? {
            names.split(' ').try_for_each(|name| guard(&owner, name, rule))?;
        }
    }
    // The engine skips `exec`, and so its guard, unless it finds a function there.
    for path in ["RegExp", "RegExp.prototype"] {
        find(ctx, meter, path)?.as_ref().map_or(Ok(()), engine::freeze)?;
    }
    Ok(())
}

/// The object at a path, unless the script cannot come by it.
fn find<'js>(ctx: &Ctx<'js>, meter: &Meter, path: &str) -> Result<Option<Object<'js>>> {
    let is_expression = match path {
        GENERATORS | GENERATOR_FUNCTIONS if meter.survey.resumption.steps == 0 => return Ok(None),
        // This guard slows every loop. Only `arguments` leads past the one that keeps these iterators to arrays.
        ARRAY_ITERATORS if !meter.survey.mentions_arguments => return Ok(None),
        // Any other way of passing an argument pays for its conversion.
        VARIADIC_MATH if !meter.survey.has_spread => return Ok(None),
        MAP_ITERATORS | SET_ITERATORS if !ctx.globals().contains_key("Map")? => return Ok(None),
        _ => path.starts_with('('),
    };
    if is_expression {
        return Ok(engine::eval(ctx, path, c"<guards>")?.into_object());
    }
    path.split('.').try_fold(Some(ctx.globals()), |owner, name| owner.map_or(Ok(None), |owner| owner.get(name)))
}

fn guard<'js>(owner: &Object<'js>, name: &str, rule: usize) -> Result<()> {
    let wrap = |original: &Value<'js>| engine::intercept::<Guards>(original, rule);
    match name.split_once(':') {
        Some(("new", name)) => match owner.get::<_, Option<Object>>(name)? {
            Some(original) => owner.set(name, impersonate(wrap(&original)?, &original)?),
            None => Ok(()),
        },
        Some(("set", name)) => engine::replace_accessor(owner, name, None, Some(&wrap(owner)?)),
        Some((_, name)) => {
            let key = if name == "stack" { PredefinedAtom::Stack } else { PredefinedAtom::Source };
            engine::replace_accessor(owner, name, Some(&wrap(&getter(owner, key)?)?), None)
        }
        None => {
            let key = match name.strip_prefix('@') {
                Some(name) => {
                    owner.ctx().globals().get::<_, Object>("Symbol")?.get::<_, Value>(name)?.into_atom(owner.ctx())?
                }
                None => name.into_atom(owner.ctx())?,
            };
            owner.set(key.clone(), wrap(&owner.get(key)?)?)
        }
    }
}

pub(crate) fn getter<'js>(owner: &Object<'js>, key: PredefinedAtom) -> Result<Value<'js>> {
    let Own::Accessor { getter } = engine::own_property(owner, key)? else { return Err(rquickjs::Error::Unknown) };
    Ok(getter)
}

/// Gives a guard the place of a constructor, so that nothing leads to the original any longer.
fn impersonate<'js>(guard: Function<'js>, original: &Object<'js>) -> Result<Function<'js>> {
    for key in original.own_keys::<Atom>(Filter::new().string().symbol()) {
        engine::copy_property(original, &guard, &key?.to_value()?)?;
    }
    guard.set_prototype(original.get_prototype().as_ref())?;
    original.get::<_, Object>("prototype")?.set("constructor", guard.clone())?;
    Ok(guard.with_constructor(true))
}

/// A function for the engine's JSON writer to show each value to, in front of the script's own if it has one.
pub(crate) fn json_visitor<'js>(replacer: &Value<'js>) -> Result<Function<'js>> {
    engine::intercept::<Guards>(replacer, VISIT_JSON)
}

/// The function, behind a guard that pays for its arguments.
fn paying<'js>(function: &Value<'js>) -> Result<Value<'js>> {
    engine::intercept::<Guards>(function, CALL_BOUND).map(Function::into_value)
}

struct Guards;

impl Interceptor for Guards {
    fn run<'js>(rule: usize, call: &Intercepted<'_, 'js>) -> Result<Value<'js>> {
        let realm = &*Realm::of(call.ctx)?;
        let guard = Guard { call, realm };
        guard.pay(prices::GUARD)?;
        GUARDED[rule].1(&guard)
    }
}

/// One call to a guarded built-in.
struct Guard<'a, 'js> {
    call: &'a Intercepted<'a, 'js>,
    realm: &'a Realm<'js>,
}

impl<'js> Guard<'_, 'js> {
    fn pay(&self, steps: u64) -> Result<()> {
        paid(self.call.ctx, self.realm.meter.pay(steps))
    }

    fn pay_flat(&self, steps: u64) -> Result<()> {
        paid(self.call.ctx, self.realm.meter.pay_flat(steps))
    }

    fn pay_scan(&self) -> Result<()> {
        paid(self.call.ctx, self.realm.meter.pay_scans(1))
    }

    /// Notes the length of a result that is a string.
    fn measured(&self, result: Value<'js>) -> Result<Value<'js>> {
        self.realm.measure(&result).map(|()| result)
    }

    /// Pays for making a string of a value.
    fn pay_for_text(&self, value: &Value<'js>) -> Result<()> {
        if value.is_string() { Ok(()) } else { self.pay_flat(prices::NUMBER_TO_TEXT) }
    }

    /// The value as a string, and its length. A built-in that converted it again might get another.
    fn text(&self, value: &Value<'js>) -> Result<(Value<'js>, u64)> {
        self.pay_for_text(value)?;
        let text = self.measured(value.get::<Coerced<String>>()?.0.into_value())?;
        let length = engine::intrinsic_length(&text).unwrap_or_default();
        Ok((text, length))
    }

    /// The same for `this`, which must not be null.
    fn this_text(&self) -> Result<(Value<'js>, u64)> {
        let this = self.call.this();
        if this.type_of().is_void() {
            Err(self.throw("a string's method was called on nothing"))
        } else {
            self.text(&this)
        }
    }

    /// An argument that a built-in calls any number of times. An unguarded built-in is made to pay like a bound one.
    fn callback(&self, index: usize) -> Result<Value<'js>> {
        let callback = self.call.argument(index);
        if self.call.is_bare_built_in(index) { paying(&callback) } else { Ok(callback) }
    }

    /// Calls the original with other arguments.
    fn forward_with<const N: usize>(&self, this: &Value<'js>, arguments: [&Value<'js>; N]) -> Result<Value<'js>> {
        engine::call(&self.call.original(), Some(this), arguments)
    }

    /// The same for a constructor. A guard cannot tell `new.target` from a `this`, so it may be any function.
    fn construct_with<const N: usize>(&self, arguments: [&Value<'js>; N]) -> Result<Value<'js>> {
        let (original, this) = (self.call.original(), self.call.this());
        check_lineage(engine::construct(&original, if this.is_constructor() { &this } else { &original }, arguments)?)
    }

    fn throw(&self, message: &str) -> rquickjs::Error {
        Exception::throw_type(self.call.ctx, message)
    }
}
