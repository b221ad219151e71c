//! Functions that stand in front of the engine's own, and functions of numbers.

use std::ffi::{CStr, c_int};
use std::ptr::NonNull;

use rquickjs::{Ctx, Error, Function, Result, Value, qjs};

use super::{borrow, own, raw};

pub(super) const C_FUNCTION_CLASS: qjs::JSClassID = 12;

/// What runs in place of the functions that [`intercept`] has wrapped.
pub(crate) trait Interceptor {
    fn run<'js>(rule: usize, call: &Intercepted<'_, 'js>) -> Result<Value<'js>>;
}

/// A call on its way to a function.
pub(crate) struct Intercepted<'a, 'js> {
    pub(crate) ctx: &'a Ctx<'js>,
    this: qjs::JSValue,
    arguments: &'a [qjs::JSValue],
    original: qjs::JSValue,
}

impl<'js> Intercepted<'_, 'js> {
    /// For a constructor, it is `new.target`.
    pub(crate) fn this(&self) -> Value<'js> {
        // SAFETY: the engine keeps what it passed alive during the call.
        unsafe { borrow(self.ctx, self.this) }
    }

    pub(crate) fn argument(&self, index: usize) -> Value<'js> {
        // SAFETY: likewise.
        unsafe { borrow(self.ctx, self.arguments.get(index).copied().unwrap_or(qjs::JS_UNDEFINED)) }
    }

    /// Whether an argument is one of the engine's own built-ins, or a function of numbers.
    pub(crate) fn is_bare_built_in(&self, index: usize) -> bool {
        // SAFETY: likewise.
        self.arguments.get(index).is_some_and(|&value| unsafe { qjs::JS_GetClassID(value) } == C_FUNCTION_CLASS)
    }

    pub(crate) fn arguments(&self) -> impl ExactSizeIterator<Item = Value<'js>> {
        (0..self.arguments.len()).map(|index| self.argument(index))
    }

    pub(crate) fn original(&self) -> Value<'js> {
        // SAFETY: the function that is running holds it.
        unsafe { borrow(self.ctx, self.original) }
    }

    /// Lets the call go on, with this in place of its `this`.
    pub(crate) fn forward_on(&self, this: &Value<'js>) -> Result<Value<'js>> {
        self.call(this.as_raw())
    }

    /// Lets the call go on as it is.
    pub(crate) fn forward(&self) -> Result<Value<'js>> {
        self.call(self.this)
    }

    fn call(&self, this: qjs::JSValue) -> Result<Value<'js>> {
        let (count, arguments) = (self.arguments.len() as c_int, self.arguments.as_ptr().cast_mut());
        // SAFETY: all are alive during the call, which only borrows them. The result is ours to own.
        unsafe { own(self.ctx, qjs::JS_Call(raw(self.ctx), self.original, this, count, arguments)) }
    }
}

/// A function that hands its calls to `I`, with `rule` and `original`. It has no name.
pub(crate) fn intercept<'js, I: Interceptor>(original: &Value<'js>, rule: usize) -> Result<Function<'js>> {
    unsafe extern "C" fn run<I: Interceptor>(
        ctx: *mut qjs::JSContext,
        this: qjs::JSValue,
        count: c_int,
        arguments: *mut qjs::JSValue,
        rule: c_int,
        original: *mut qjs::JSValue,
    ) -> qjs::JSValue {
        // SAFETY: the engine passes its locked context, `count` arguments and the one value given below. The result
        // gets a reference of its own before ours is dropped.
        unsafe {
            let arguments = if count == 0 { &[] } else { std::slice::from_raw_parts(arguments, count as usize) };
            let held = Ctx::from_raw(NonNull::new_unchecked(ctx));
            match I::run(rule as usize, &Intercepted { ctx: &held, this, arguments, original: *original }) {
                Ok(result) => qjs::JS_DupValue(ctx, result.as_raw()),
                Err(Error::Exception) => qjs::JS_EXCEPTION,
                Err(_) => qjs::JS_ThrowTypeError(ctx, c"a built-in was given a value of the wrong type".as_ptr()),
            }
        }
    }
    let (ctx, mut data) = (original.ctx(), original.as_raw());
    // SAFETY: the engine takes its own reference to the one value, and the result is ours to own.
    let function =
        unsafe { own(ctx, qjs::JS_NewCFunctionData(raw(ctx), Some(run::<I>), 0, rule as c_int, 1, &mut data)) };
    Function::from_value(function?)
}

/// A function of numbers, whose arguments the engine converts.
#[derive(Clone, Copy)]
pub(crate) enum Numeric {
    Unary(extern "C" fn(f64) -> f64),
    Binary(extern "C" fn(f64, f64) -> f64),
}

pub(crate) fn numeric<'js>(ctx: &Ctx<'js>, name: &CStr, function: Numeric) -> Result<Value<'js>> {
    let (function, count, kind) = match function {
        Numeric::Unary(f_f) => (qjs::JSCFunctionType { f_f: Some(f_f) }, 1, qjs::JSCFunctionEnum_JS_CFUNC_f_f),
        Numeric::Binary(f_f_f) => (qjs::JSCFunctionType { f_f_f: Some(f_f_f) }, 2, qjs::JSCFunctionEnum_JS_CFUNC_f_f_f),
    };
    // SAFETY: the engine stores the pointer in this same union, and calls it as `kind` says. The result is ours to own.
    unsafe { own(ctx, qjs::JS_NewCFunction2(raw(ctx), function.generic, name.as_ptr(), count, kind, 0)) }
}
