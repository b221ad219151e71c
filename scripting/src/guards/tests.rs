//! Every function that a script can reach is guarded, or is listed here with the reason why it need not be.

use std::collections::{BTreeSet, HashSet, VecDeque};

use ossein_core::Limits;
use ossein_state_machine::FrameBudget;
use rquickjs::object::Filter;
use rquickjs::{Atom, Ctx, Object, Result, Value};

use crate::{Sandbox, engine, instance, json};

/// A value of each kind that syntax or a built-in can make, whose prototypes no global need lead to.
const ROOTS: &str = "({
    Generator: (function* () {})(),
    GeneratorFunction: (function* () { yield arguments.callee })().next().value,
    Arguments: (function () { 'use strict'; return arguments })(),
    ArrayIterator: [].values(),
    StringIterator: ''[Symbol.iterator](),
    MapIterator: new Map().keys(),
    SetIterator: new Set().keys(),
    MatchIterator: ''.matchAll(/a/g),
    mentioned: [Date, JSON, Uint8Array, ...[]],
})";

/// They do a fixed amount of work, reading or converting each of a few arguments once. `^` is a prototype.
const BOUNDED: &[(&str, &str)] = &[
    ("Arguments", "@iterator callee"),
    ("Array", "@species isArray"),
    ("Array.prototype", "at pop"),
    ("ArrayBuffer", "@species isView"),
    ("ArrayBuffer.prototype", "byteLength detached immutable maxByteLength resizable"),
    ("ArrayIterator^^", "@dispose @iterator @toStringTag"),
    (
        "",
        "Boolean Error EvalError InternalError Number Object Object^ RangeError \
        ReferenceError String SuppressedError SyntaxError TypeError URIError \
        Uint8ClampedArray^ isFinite isNaN parseInt",
    ),
    ("Boolean.prototype", "toString valueOf"),
    ("Date", "UTC"),
    (
        "Date.prototype",
        "@toPrimitive getDate getDay getFullYear getHours getMilliseconds getMinutes getMonth \
        getSeconds getTime setDate setFullYear setHours setMilliseconds setMinutes setMonth \
        setSeconds setTime toISOString toJSON toUTCString valueOf",
    ),
    ("Error", "isError"),
    ("Error.prototype", "stack"),
    ("Map", "@species"),
    ("Map.prototype", "delete entries get getOrInsert getOrInsertComputed has keys set size values"),
    (
        "Math",
        "abs acos acosh asin asinh atan atan2 atanh cbrt ceil clz32 cos cosh exp expm1 \
        f16round floor fround imul log log10 log1p log2 pow round sign sin sinh sqrt tan \
        tanh trunc",
    ),
    ("Number", "isFinite isInteger isNaN isSafeInteger"),
    ("Number.prototype", "valueOf"),
    ("Object", "getOwnPropertyDescriptor getPrototypeOf hasOwn is isExtensible preventExtensions"),
    ("Object^", "@hasInstance columnNumber fileName lineNumber"),
    ("RegExp", "@species"),
    ("RegExp.prototype", "dotAll flags global hasIndices ignoreCase multiline sticky unicode unicodeSets"),
    ("Set", "@species"),
    ("Set.prototype", "add delete entries has size values"),
    ("String.prototype", "toString valueOf"),
    ("StringIterator^", "next"),
    ("Symbol", "keyFor"),
    ("Symbol.prototype", "@toPrimitive description toString valueOf"),
    (
        "Uint8ClampedArray.prototype^",
        "@toStringTag at buffer byteLength byteOffset entries keys length subarray values",
    ),
    ("Uint8ClampedArray^", "@species"),
    (
        "^",
        "__lookupGetter__ __lookupSetter__ __proto__ \
        hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString valueOf",
    ),
];

/// They loop, but each turn calls a function, takes memory, or handles an argument that its caller paid to pass.
const SEEN_BY_THE_METER: &[(&str, &str)] = &[
    ("", "AggregateError Array ArrayBuffer"),
    ("Array", "of"),
    ("Array.prototype", "push"),
    ("MatchIterator^", "next"),
    ("Object^", "call"),
];

/// The paths of the engine's own functions that can be reached from `roots`, by properties and prototypes.
fn reachable<'js>(ctx: &Ctx<'js>, roots: [Object<'js>; 2]) -> Result<BTreeSet<String>> {
    let describe: Value = ctx.globals().get::<_, Object>("Object")?.get("getOwnPropertyDescriptor")?;
    let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
    let mut waiting = VecDeque::from(roots.map(|root| (String::new(), root)));
    while let Some((path, object)) = waiting.pop_front() {
        if !seen.insert(object.clone()) {
            continue;
        }
        if engine::is_bare_built_in(&object) {
            found.insert(path.clone());
        }
        for key in object.own_keys::<Atom>(Filter::new().string().symbol()) {
            let key = key?.to_value()?;
            let name = match key.as_symbol() {
                Some(symbol) => json::to_text(&symbol.description()?)?.replace("Symbol.", "@"),
                None => json::to_text(&key)?.to_owned(),
            };
            let descriptor = Object::from_value(engine::call(&describe, None, [&object, &key])?)?;
            for part in ["value", "get", "set"] {
                let path = format!("{path}.{name}").trim_start_matches('.').to_owned();
                waiting.extend(descriptor.get::<_, Value>(part)?.into_object().map(|object| (path, object)));
            }
        }
        waiting.extend(object.get_prototype().map(|prototype| (format!("{path}^"), prototype)));
    }
    Ok(found)
}

#[test]
fn every_built_in_is_guarded_or_needs_no_guard() {
    let (context, code) =
        instance::prepare(ROOTS, 0, &Sandbox::new(&Limits::default()), &mut FrameBudget::default()).unwrap();
    let found = context.with(|ctx| {
        let roots = engine::eval(&ctx, &code, c"<roots>").unwrap().into_object().unwrap();
        reachable(&ctx, [ctx.globals(), roots]).unwrap()
    });
    let listed = BOUNDED.iter().chain(SEEN_BY_THE_METER).flat_map(|(owner, names)| {
        names.split(' ').map(move |name| format!("{owner}.{name}").trim_start_matches('.').to_owned())
    });
    let listed = BTreeSet::from_iter(listed);
    assert_eq!(Vec::from_iter(found.difference(&listed)), [""; 0], "these are not classified");
    assert_eq!(Vec::from_iter(listed.difference(&found)), [""; 0], "these are gone, or guarded");
}
