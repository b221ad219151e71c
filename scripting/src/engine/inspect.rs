//! Looks at values without running any of the script's code, which could change them behind a guard's back.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr;

use rquickjs::atom::PredefinedAtom;
use rquickjs::{Error, Object, Result, Value, qjs};

use super::object::KeyList;
use super::{own, raw};

/// What an object itself has under a key.
pub(crate) enum Own<'js> {
    Nothing,
    Data(Value<'js>),
    Accessor { getter: Value<'js> },
}

pub(crate) fn own_property<'js>(object: &Object<'js>, key: PredefinedAtom) -> Result<Own<'js>> {
    let (ctx, mut descriptor) = (object.ctx(), MaybeUninit::<qjs::JSPropertyDescriptor>::uninit());
    // SAFETY: the object is alive. If it has the property, the engine fills the descriptor with values for us to own.
    unsafe {
        match qjs::JS_GetOwnProperty(raw(ctx), descriptor.as_mut_ptr(), object.as_raw(), key as qjs::JSAtom) {
            ..0 => Err(Error::Exception),
            0 => Ok(Own::Nothing),
            _ => {
                let qjs::JSPropertyDescriptor { flags, value, getter, setter } = descriptor.assume_init();
                let [value, getter, _] = [value, getter, setter].map(|part| Value::from_raw(ctx.clone(), part));
                Ok(if flags & qjs::JS_PROP_GETSET as c_int == 0 { Own::Data(value) } else { Own::Accessor { getter } })
            }
        }
    }
}

/// The length of a string, in UTF-16 units, or of an array.
pub(crate) fn intrinsic_length(value: &Value<'_>) -> Option<u64> {
    let mut length = 0;
    // SAFETY: the value is alive, and neither kind can have a getter for its length.
    let has_one = unsafe {
        (value.is_string() || qjs::JS_IsArray(value.as_raw()))
            && qjs::JS_GetLength(raw(value.ctx()), value.as_raw(), &mut length) == 0
    };
    has_one.then_some(length as u64)
}

/// The elements of a typed array, or `None` for anything else.
pub(crate) fn typed_length(value: &Value<'_>) -> Result<Option<u64>> {
    let (ctx, mut bytes, mut element_bytes) = (value.ctx(), 0, 1);
    // SAFETY: the value is alive, and its buffer is ours to own.
    unsafe {
        if qjs::JS_GetTypedArrayType(value.as_raw()) < 0 {
            return Ok(None);
        }
        own(
            ctx,
            qjs::JS_GetTypedArrayBuffer(raw(ctx), value.as_raw(), ptr::null_mut(), &mut bytes, &mut element_bytes),
        )?;
    }
    Ok(Some((bytes / element_bytes) as _))
}

/// How many keys of any kind an object itself has.
pub(crate) fn key_count(object: &Object<'_>) -> Result<u64> {
    Ok(KeyList::of(object, qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_SYMBOL_MASK)?.len.into())
}

pub(crate) fn is_array_buffer(value: &Value<'_>) -> bool {
    // SAFETY: the value is alive.
    unsafe { qjs::JS_IsArrayBuffer(value.as_raw()) }
}

pub(crate) fn is_pattern(value: &Value<'_>) -> bool {
    // SAFETY: the value is alive.
    unsafe { qjs::JS_IsRegExp(value.as_raw()) }
}

/// See [`Intercepted::is_bare_built_in`](super::Intercepted::is_bare_built_in).
pub(crate) fn is_bare_built_in(value: &Value<'_>) -> bool {
    // SAFETY: the value is alive.
    unsafe { qjs::JS_GetClassID(value.as_raw()) == super::native::C_FUNCTION_CLASS }
}
