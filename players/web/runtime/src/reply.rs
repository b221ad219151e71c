//! Results, built on a stack of JavaScript's own values.

use std::sync::Arc;

use ossein::{Color, Rect, SharedStr, Value};

// SAFETY: `players/web/src/core` defines these with the same types. Those that are `safe` change no memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn push_null();
    safe fn push_boolean(flag: bool);
    safe fn push_number(number: f64);
    safe fn push_text(start: *const u8, length: usize);
    safe fn push_bytes(start: *const u8, length: usize);
    /// Replaces this many values with an array of them.
    safe fn fold_list(count: usize);
    /// Replaces a text of keys, and a value under it for each of them, with an object.
    safe fn fold_object();
}

pub(crate) trait Reply {
    fn send(&self);
}

/// Sends an object, written as in JavaScript.
macro_rules! object {
    ($($key:ident: $value:expr),+ $(,)?) => {{
        $($crate::reply::Reply::send(&$value);)+
        $crate::reply::close_object(concat!($(stringify!($key), " "),+));
    }};
}

pub(crate) use object;

#[inline(never)]
pub(crate) fn close_object(keys: &str) {
    keys.send();
    fold_object();
}

/// A list, each of whose items is sent by a function.
pub(crate) fn list<T>(items: impl IntoIterator<Item = T>, send: impl FnMut(T)) {
    fold_list(items.into_iter().map(send).count());
}

/// For a field of an [`object`] whose expression has already sent it.
impl Reply for () {
    fn send(&self) {}
}

impl Reply for bool {
    fn send(&self) {
        push_boolean(*self);
    }
}

impl Reply for f64 {
    fn send(&self) {
        push_number(*self);
    }
}

impl Reply for f32 {
    fn send(&self) {
        push_number((*self).into());
    }
}

impl Reply for usize {
    fn send(&self) {
        push_number(*self as f64);
    }
}

impl Reply for str {
    fn send(&self) {
        push_text(self.as_ptr(), self.len());
    }
}

impl Reply for Vec<u8> {
    fn send(&self) {
        push_bytes(self.as_ptr(), self.len());
    }
}

impl Reply for String {
    fn send(&self) {
        self.as_str().send();
    }
}

impl Reply for SharedStr {
    fn send(&self) {
        self.as_str().send();
    }
}

impl Reply for Arc<str> {
    fn send(&self) {
        (**self).send();
    }
}

impl Reply for Value {
    fn send(&self) {
        match self {
            Self::Bool(flag) => flag.send(),
            Self::Number(number) => number.send(),
            other => other.as_text().send(),
        }
    }
}

impl Reply for Color {
    fn send(&self) {
        <[f32; 4]>::from(*self).send();
    }
}

impl Reply for Rect {
    fn send(&self) {
        object! { min: self.min, max: self.max }
    }
}

impl<T: Reply + ?Sized> Reply for &T {
    fn send(&self) {
        (**self).send();
    }
}

impl<T: Reply> Reply for Option<T> {
    fn send(&self) {
        self.as_ref().map_or_else(|| push_null(), T::send);
    }
}

impl<T: Reply> Reply for [T] {
    fn send(&self) {
        list(self, T::send);
    }
}

impl<T: Reply, const N: usize> Reply for [T; N] {
    fn send(&self) {
        self[..].send();
    }
}
