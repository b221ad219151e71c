//! A script's string, read where it lies.

use std::ffi::c_char;
use std::marker::PhantomData;
use std::ops::Deref;

use rquickjs::{Ctx, Error, Result, String, Value, qjs};

use super::{own, raw};

/// UTF-8 in the engine's memory, followed by a NUL.
pub(crate) struct Text<'js> {
    ctx: *mut qjs::JSContext,
    start: *const c_char,
    len: usize,
    engine_is_alive: PhantomData<Ctx<'js>>,
}

impl<'js> Text<'js> {
    /// The string's text, unless it has a lone surrogate.
    #[inline]
    pub(crate) fn new(string: &String<'js>) -> Result<Option<Self>> {
        let (ctx, mut len) = (raw(string.ctx()), 0);
        // SAFETY: the string is alive, and is only borrowed.
        let start = unsafe { qjs::JS_ToCStringLen(ctx, &mut len, string.as_raw()) };
        if start.is_null() {
            return Err(Error::Exception);
        }
        let text = Self { ctx, start, len, engine_is_alive: PhantomData };
        Ok((text.bytes().is_ascii() || str::from_utf8(text.bytes()).is_ok()).then_some(text))
    }

    /// Like [`Ctx::json_parse`], without copying the text.
    pub(crate) fn parse_json(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        // SAFETY: both strings end in NUL and outlive the call, and the result is ours to own.
        unsafe { own(ctx, qjs::JS_ParseJSON(raw(ctx), self.start, self.len as _, c"<json>".as_ptr())) }
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: the engine keeps these bytes unchanged until they are freed.
        unsafe { std::slice::from_raw_parts(self.start.cast(), self.len) }
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `new` lets out only what is UTF-8.
        unsafe { str::from_utf8_unchecked(self.bytes()) }
    }
}

impl Drop for Text<'_> {
    fn drop(&mut self) {
        // SAFETY: the bytes came from this context, which is alive and locked for `'js`.
        unsafe { qjs::JS_FreeCString(self.ctx, self.start) }
    }
}
