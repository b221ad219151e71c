//! The parts of QuickJS that `rquickjs` does not offer while a script is running, or offers too slowly.
//!
//! Its own `eval` and `call` count the stack afresh from where they are used, which inside a callback would let a
//! script past its limit. Use those in this module.
//!
//! Every function takes a [`Ctx`] or a value, which proves that the engine is alive and locked by this thread.

#![allow(unsafe_code)]

mod hooks;
mod inspect;
mod native;
mod object;
mod pages;
mod property;
mod text;

use std::ffi::{CStr, c_int};

use rquickjs::{Ctx, Error, Object, Result, Value, qjs};

pub(crate) use self::hooks::{Collector, Metering, meter_polls, metering, paid};
pub(crate) use self::inspect::{
    Own, intrinsic_length, is_array_buffer, is_bare_built_in, is_pattern, key_count, own_property, typed_length,
};
pub(crate) use self::native::{Intercepted, Interceptor, Numeric, intercept, numeric};
pub(crate) use self::object::{Field, Keys, is_plain};
pub(crate) use self::pages::KeptPages;
pub(crate) use self::property::{copy_property, define, freeze, prevent_extensions, replace_accessor};
pub(crate) use self::text::Text;

/// Runs a classic script.
pub(crate) fn eval<'js>(ctx: &Ctx<'js>, code: &str, file: &CStr) -> Result<Value<'js>> {
    evaluate(ctx, code, file, qjs::JS_EVAL_TYPE_GLOBAL as c_int)
}

/// Compiles a classic script, and runs none of it.
pub(crate) fn compile(ctx: &Ctx<'_>, code: &str, file: &CStr) -> Result<()> {
    evaluate(ctx, code, file, (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY) as c_int).map(drop)
}

fn evaluate<'js>(ctx: &Ctx<'js>, code: &str, file: &CStr, flags: c_int) -> Result<Value<'js>> {
    let terminated = [code, "\0"].concat();
    // SAFETY: both strings end in NUL and outlive the call, and the result is ours to own.
    unsafe { own(ctx, qjs::JS_Eval(raw(ctx), terminated.as_ptr().cast(), code.len() as _, file.as_ptr(), flags)) }
}

/// Calls a function, with `this` undefined unless it is given.
pub(crate) fn call<'js, const N: usize>(
    function: &Value<'js>,
    this: Option<&Value<'js>>,
    arguments: [&Value<'js>; N],
) -> Result<Value<'js>> {
    let ctx = function.ctx();
    let this = this.map_or(qjs::JS_UNDEFINED, Value::as_raw);
    let mut arguments = arguments.map(Value::as_raw);
    // SAFETY: the values share an engine and outlive the call, which only borrows them. The result is ours to own.
    unsafe { own(ctx, qjs::JS_Call(raw(ctx), function.as_raw(), this, N as c_int, arguments.as_mut_ptr())) }
}

/// Calls a constructor as `new` does, with `target` for `new.target`.
pub(crate) fn construct<'js, const N: usize>(
    constructor: &Value<'js>,
    target: &Value<'js>,
    arguments: [&Value<'js>; N],
) -> Result<Value<'js>> {
    let (ctx, mut arguments) = (constructor.ctx(), arguments.map(Value::as_raw));
    let (constructor, target) = (constructor.as_raw(), target.as_raw());
    // SAFETY: as for `call`.
    unsafe { own(ctx, qjs::JS_CallConstructor2(raw(ctx), constructor, target, N as c_int, arguments.as_mut_ptr())) }
}

/// The value as `Object(value)` gives it, except that null and `undefined` throw.
pub(crate) fn to_object<'js>(value: &Value<'js>) -> Result<Object<'js>> {
    // SAFETY: the value is alive, and the result is ours to own.
    Object::from_value(unsafe { own(value.ctx(), qjs::JS_ToObject(raw(value.ctx()), value.as_raw())) }?)
}

/// A part of the standard library that an engine starts without.
#[derive(Clone, Copy)]
pub(crate) enum Intrinsic {
    Date,
    Json,
    MapSet,
    RegExp,
    TypedArrays,
}

pub(crate) fn add_intrinsic(ctx: &Ctx<'_>, intrinsic: Intrinsic) -> Result<()> {
    let add = match intrinsic {
        Intrinsic::Date => qjs::JS_AddIntrinsicDate,
        Intrinsic::Json => qjs::JS_AddIntrinsicJSON,
        Intrinsic::MapSet => qjs::JS_AddIntrinsicMapSet,
        Intrinsic::RegExp => qjs::JS_AddIntrinsicRegExp,
        Intrinsic::TypedArrays => qjs::JS_AddIntrinsicTypedArrays,
    };
    // SAFETY: the context is alive, and has its base objects.
    status(unsafe { add(raw(ctx)) })
}

pub(crate) fn set_stack_limit(ctx: &Ctx<'_>, bytes: usize) {
    // SAFETY: the runtime is locked. It would read 0 as no limit.
    unsafe { qjs::JS_SetMaxStackSize(runtime(ctx), bytes.max(1) as _) }
}

fn status(code: c_int) -> Result<()> {
    if code < 0 { Err(Error::Exception) } else { Ok(()) }
}

fn raw(ctx: &Ctx<'_>) -> *mut qjs::JSContext {
    ctx.as_raw().as_ptr()
}

fn runtime(ctx: &Ctx<'_>) -> *mut qjs::JSRuntime {
    // SAFETY: the context is alive.
    unsafe { qjs::JS_GetRuntime(raw(ctx)) }
}

/// # Safety
///
/// `result` must belong to `ctx`, and the caller must own a reference to it.
unsafe fn own<'js>(ctx: &Ctx<'js>, result: qjs::JSValue) -> Result<Value<'js>> {
    // SAFETY: the caller gives up its reference.
    unsafe {
        if qjs::JS_IsException(result) { Err(Error::Exception) } else { Ok(Value::from_raw(ctx.clone(), result)) }
    }
}

/// # Safety
///
/// `value` must belong to `ctx`, and be alive.
unsafe fn borrow<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Value<'js> {
    // SAFETY: the result gets a reference of its own.
    unsafe { Value::from_raw(ctx.clone(), qjs::JS_DupValue(raw(ctx), value)) }
}
