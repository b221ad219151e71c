//! The meter's ways into the engine. Rewritten code calls these all the time, so they do without `rquickjs`.

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::NonNull;
use std::rc::Rc;

use rquickjs::{Ctx, Error, Result, Value, qjs};

use super::{own, raw, runtime};
use crate::meter::{Meter, Payment, Stop};
use crate::prices;

type Hook = unsafe extern "C" fn(
    *mut qjs::JSContext,
    qjs::JSValue,
    c_int,
    *mut qjs::JSValue,
    c_int,
    *mut c_void,
) -> qjs::JSValue;

/// How many frames a trace has. [`crate::prices::exception`] counts on it.
const TRACE_FRAMES: i32 = 10;

/// What a hook does with its arguments.
#[derive(Clone, Copy)]
pub(crate) enum Metering {
    /// Pays for some steps, and for some scans if there is a second argument.
    Pay,
    /// Returns a value, and if it is a string, notes its length and pays for a number that it may have been made of.
    Text,
    /// Notes the length of the key of an assignment, and pays for a scan if it may be `length`.
    Key,
    /// Makes the key of a member a string or a symbol, and then does as [`Self::Text`] does.
    Member,
    /// Pays for an exception, and returns the depth of its trace.
    Trace,
}

/// `meter` must be the one that the engine's heap holds, which keeps it alive for as long as anything can be called.
pub(crate) fn metering<'js>(ctx: &Ctx<'js>, meter: &Rc<Meter>, metering: Metering) -> Result<Value<'js>> {
    // The engine pads the arguments to this count.
    let (hook, count): (Hook, _) = match metering {
        Metering::Pay => (pay, 1),
        Metering::Text => (text, 1),
        Metering::Key => (key, 1),
        Metering::Member => (member, 1),
        Metering::Trace => (trace, 0),
    };
    // SAFETY: each hook takes its pointer for a meter and reads `count` arguments. The result is ours to own.
    unsafe { own(ctx, qjs::JS_NewCClosure(raw(ctx), Some(hook), c"".as_ptr(), None, count, 0, opaque(meter))) }
}

/// Has the engine tell the meter of every 10,000 branches or calls. The same holds for `meter` as in [`metering`].
pub(crate) fn meter_polls(ctx: &Ctx<'_>, meter: &Rc<Meter>) {
    unsafe extern "C" fn poll(_: *mut qjs::JSContext, meter: *mut c_void) -> c_int {
        // SAFETY: it is the pointer given below.
        unsafe { &*meter.cast::<Meter>() }.poll().is_err().into()
    }
    meter.collector.runtime.set(NonNull::new(runtime(ctx)));
    // SAFETY: the runtime is locked.
    unsafe { qjs::JS_SetInterruptHandler(runtime(ctx), Some(poll), opaque(meter)) }
}

/// The engine's collector of cycles.
#[derive(Default)]
pub(crate) struct Collector {
    runtime: Cell<Option<NonNull<qjs::JSRuntime>>>,
    paused_threshold: Cell<Option<qjs::size_t>>,
}

impl Collector {
    /// Must come before any refusal of memory. Making the error could start a collection, and the engine may have
    /// taken a table of properties off its lists in order to resize it: it then crashes.
    pub(crate) fn pause(&self) {
        if let Some(runtime) = self.runtime.get().filter(|_| self.paused_threshold.get().is_none()) {
            // SAFETY: the runtime is asking for memory, so it is alive and locked. These only read and write a number.
            unsafe {
                self.paused_threshold.set(Some(qjs::JS_GetGCThreshold(runtime.as_ptr())));
                qjs::JS_SetGCThreshold(runtime.as_ptr(), qjs::size_t::MAX);
            }
        }
    }

    pub(crate) fn resume(&self) {
        if let Some((threshold, runtime)) = self.paused_threshold.take().zip(self.runtime.get()) {
            // SAFETY: the meter is reached only through its runtime, which is therefore alive and locked.
            unsafe { qjs::JS_SetGCThreshold(runtime.as_ptr(), threshold) }
        }
    }
}

/// Turns a failed payment into an exception that cannot be caught.
#[inline(always)]
pub(crate) fn paid<T>(ctx: &Ctx<'_>, payment: std::result::Result<T, Stop>) -> Result<T> {
    payment.map_err(|Stop| {
        // SAFETY: the context is alive.
        unsafe { interrupt(raw(ctx)) };
        Error::Exception
    })
}

fn opaque(meter: &Rc<Meter>) -> *mut c_void {
    Rc::as_ptr(meter).cast_mut().cast()
}

#[cold]
unsafe fn interrupt(ctx: *mut qjs::JSContext) -> qjs::JSValue {
    const MESSAGE: &CStr = c"interrupted";
    // SAFETY: the context is alive, the message has no directives, and the exception is taken and then given back.
    unsafe {
        qjs::JS_ThrowInternalError(ctx, MESSAGE.as_ptr());
        let error = qjs::JS_GetException(ctx);
        qjs::JS_SetUncatchableError(ctx, error);
        qjs::JS_Throw(ctx, error)
    }
}

unsafe extern "C" fn pay(
    ctx: *mut qjs::JSContext,
    _: qjs::JSValue,
    count: c_int,
    arguments: *mut qjs::JSValue,
    _: c_int,
    meter: *mut c_void,
) -> qjs::JSValue {
    // SAFETY: see `metering`. Any value can be read as an integer, and none gives a refund.
    unsafe {
        let (meter, amount) = (&*meter.cast::<Meter>(), |index| qjs::JS_VALUE_GET_INT(*arguments.add(index)) as u32);
        let scans = if count > 1 { meter.pay_scans(amount(1).into()) } else { Ok(()) };
        if scans.and_then(|()| meter.pay(amount(0).into())).is_ok() { qjs::JS_UNDEFINED } else { interrupt(ctx) }
    }
}

unsafe extern "C" fn text(
    ctx: *mut qjs::JSContext,
    _: qjs::JSValue,
    _: c_int,
    arguments: *mut qjs::JSValue,
    _: c_int,
    meter: *mut c_void,
) -> qjs::JSValue {
    // SAFETY: see `metering`.
    let meter = unsafe { &*meter.cast::<Meter>() };
    // SAFETY: likewise.
    unsafe { measured(ctx, meter, *arguments, |_| meter.pay_flat(prices::NUMBER_TO_TEXT)) }
}

unsafe extern "C" fn key(
    ctx: *mut qjs::JSContext,
    _: qjs::JSValue,
    _: c_int,
    arguments: *mut qjs::JSValue,
    _: c_int,
    meter: *mut c_void,
) -> qjs::JSValue {
    // SAFETY: see `metering`.
    unsafe {
        let (meter, key) = (&*meter.cast::<Meter>(), *arguments);
        if qjs::JS_IsObject(key) && meter.pay_scans(1).is_err() {
            return interrupt(ctx);
        }
        measured(ctx, meter, key, |characters| meter.pay_scans((characters == "length".len()).into()))
    }
}

unsafe extern "C" fn member(
    ctx: *mut qjs::JSContext,
    this: qjs::JSValue,
    _: c_int,
    arguments: *mut qjs::JSValue,
    _: c_int,
    meter: *mut c_void,
) -> qjs::JSValue {
    // SAFETY: see `metering`. The key is ours to free. An exception holds no reference, and `text` passes it on.
    unsafe {
        let mut key = qjs::JS_ToPropertyKey(ctx, *arguments);
        let result = text(ctx, this, 1, &raw mut key, 0, meter);
        qjs::JS_FreeValue(ctx, key);
        result
    }
}

unsafe extern "C" fn trace(
    _: *mut qjs::JSContext,
    _: qjs::JSValue,
    _: c_int,
    _: *mut qjs::JSValue,
    _: c_int,
    meter: *mut c_void,
) -> qjs::JSValue {
    // SAFETY: see `metering`.
    let meter = unsafe { &*meter.cast::<Meter>() };
    // The engine would ignore an exception from here. The next payment stops the script.
    qjs::JS_MKVAL(qjs::JS_TAG_INT, if meter.pay_for_exception() { TRACE_FRAMES } else { 0 })
}

/// A new reference to `value`. A string is noted, paid for, and put in one piece, since many are slow to read.
#[inline(always)]
unsafe fn measured(
    ctx: *mut qjs::JSContext,
    meter: &Meter,
    value: qjs::JSValue,
    pay: impl FnOnce(usize) -> Payment,
) -> qjs::JSValue {
    // SAFETY: the context and the value are alive, and a string's length runs no script.
    unsafe {
        match qjs::JS_VALUE_GET_TAG(value) {
            qjs::JS_TAG_STRING | qjs::JS_TAG_STRING_ROPE => {
                let mut characters = 0;
                qjs::JS_GetLength(ctx, value, &mut characters);
                let payment = meter.note_text(characters as usize).and_then(|()| pay(characters as usize));
                if payment.is_ok() { qjs::JS_ToString(ctx, value) } else { interrupt(ctx) }
            }
            _ if qjs::JS_VALUE_HAS_REF_COUNT(value) => qjs::JS_DupValue(ctx, value),
            _ => value,
        }
    }
}
