//! The parts of QuickJS that `rquickjs` does not offer while a script is running, or offers too slowly.
//!
//! Its own `eval` and `call` count the stack afresh from where they are used, which inside a callback would let a
//! script past its limit. Use those in this module.
//!
//! Every function takes a [`Ctx`] or a value, which proves that the engine is alive and locked by this thread.

#![allow(unsafe_code)]

mod object;
mod text;

use std::ffi::{CStr, c_int, c_void};
use std::ptr::{self, NonNull};

use rquickjs::{Ctx, Error, Function, Object, Result, Value, qjs};

pub(crate) use self::object::{Field, Keys, is_plain};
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
    function: &Function<'js>,
    this: Option<&Value<'js>>,
    arguments: [&Value<'js>; N],
) -> Result<Value<'js>> {
    let ctx = function.ctx();
    let this = this.map_or(qjs::JS_UNDEFINED, Value::as_raw);
    let mut arguments = arguments.map(Value::as_raw);
    // SAFETY: the values share an engine and outlive the call, which only borrows them. The result is ours to own.
    unsafe { own(ctx, qjs::JS_Call(raw(ctx), function.as_raw(), this, N as c_int, arguments.as_mut_ptr())) }
}

/// Has the engine ask `should_stop` every 10,000 branches or calls.
pub(crate) fn on_poll(ctx: &Ctx<'_>, should_stop: fn(&Ctx<'_>) -> bool) {
    unsafe extern "C" fn handler(ctx: *mut qjs::JSContext, should_stop: *mut c_void) -> c_int {
        // SAFETY: the engine passes the context that it is running, and the function pointer given below.
        let (ctx, should_stop) = unsafe {
            (
                Ctx::from_raw(NonNull::new_unchecked(ctx)),
                std::mem::transmute::<*mut c_void, fn(&Ctx<'_>) -> bool>(should_stop),
            )
        };
        should_stop(&ctx).into()
    }
    // SAFETY: the runtime is locked, and a function pointer is valid for ever.
    unsafe { qjs::JS_SetInterruptHandler(runtime(ctx), Some(handler), should_stop as *mut c_void) }
}

pub(crate) fn set_heap_limit(ctx: &Ctx<'_>, bytes: usize) {
    // SAFETY: the runtime is locked.
    unsafe { qjs::JS_SetMemoryLimit(runtime(ctx), as_limit(bytes)) }
}

pub(crate) fn set_stack_limit(ctx: &Ctx<'_>, bytes: usize) {
    // SAFETY: the runtime is locked.
    unsafe { qjs::JS_SetMaxStackSize(runtime(ctx), as_limit(bytes)) }
}

/// The size of heap at which cycles are next collected. It stays ahead of the heap as that grows.
pub(crate) fn next_collection_bytes(ctx: &Ctx<'_>) -> usize {
    // SAFETY: the runtime is locked.
    unsafe { qjs::JS_GetGCThreshold(runtime(ctx)) as usize }
}

/// Frees cyclic garbage. Unlike [`Ctx::run_gc`], it also plans the next collection afresh.
pub(crate) fn collect(ctx: &Ctx<'_>) {
    // SAFETY: the runtime is locked.
    unsafe { qjs::JS_SetGCThreshold(runtime(ctx), 0) };
    // The engine collects and plans when it makes an object.
    if Object::new(ctx.clone()).is_err() {
        ctx.catch();
    }
}

pub(crate) fn has_jobs(ctx: &Ctx<'_>) -> bool {
    // SAFETY: the runtime is locked.
    unsafe { qjs::JS_IsJobPending(runtime(ctx)) }
}

/// Runs promise jobs until none is left, and ignores what they throw.
pub(crate) fn run_jobs(ctx: &Ctx<'_>) {
    // SAFETY: the runtime is locked, and the context that it writes out is only borrowed.
    while unsafe { qjs::JS_ExecutePendingJob(runtime(ctx), &mut ptr::null_mut()) } != 0 {
        ctx.catch();
    }
}

/// The engine reads 0 as no limit.
fn as_limit(bytes: usize) -> qjs::size_t {
    bytes.max(1) as _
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
