//! Defines properties, and fixes them.

use std::ffi::c_int;
use std::mem::MaybeUninit;

use rquickjs::{Error, Function, IntoJs, Object, Result, Value, qjs};

use super::{raw, status};

/// Calls `run` with the atom of a key, which is converted as in `object[key]`.
fn with_atom<'js>(object: &Object<'js>, key: impl IntoJs<'js>, run: impl FnOnce(qjs::JSAtom) -> c_int) -> Result<()> {
    let (ctx, key) = (raw(object.ctx()), key.into_js(object.ctx())?);
    // SAFETY: the key is alive, and the atom is ours to free.
    unsafe {
        let atom = qjs::JS_ValueToAtom(ctx, key.as_raw());
        if atom == qjs::JS_ATOM_NULL {
            return Err(Error::Exception);
        }
        let code = run(atom);
        qjs::JS_FreeAtom(ctx, atom);
        status(code)
    }
}

/// Adds a property as a literal does, without running a prototype's setter.
pub(crate) fn define<'js>(object: &Object<'js>, key: impl IntoJs<'js>, value: &Value<'js>) -> Result<()> {
    let (ctx, flags) = (raw(object.ctx()), (qjs::JS_PROP_C_W_E | qjs::JS_PROP_THROW) as c_int);
    // SAFETY: all are alive, and the engine takes over the new reference to the value.
    with_atom(object, key, |atom| unsafe {
        qjs::JS_DefinePropertyValue(ctx, object.as_raw(), atom, qjs::JS_DupValue(ctx, value.as_raw()), flags)
    })
}

/// Replaces either half of an accessor, and keeps the rest.
pub(crate) fn replace_accessor<'js>(
    object: &Object<'js>,
    name: &str,
    getter: Option<&Function<'js>>,
    setter: Option<&Function<'js>>,
) -> Result<()> {
    let flags = getter.map_or(0, |_| qjs::JS_PROP_HAS_GET) | setter.map_or(0, |_| qjs::JS_PROP_HAS_SET);
    let [getter, setter] = [getter, setter].map(|half| half.map_or(qjs::JS_UNDEFINED, |half| half.as_raw()));
    let (ctx, flags) = (raw(object.ctx()), (flags | qjs::JS_PROP_THROW) as c_int);
    // SAFETY: all are alive, and only borrowed.
    with_atom(object, name, |atom| unsafe {
        qjs::JS_DefineProperty(ctx, object.as_raw(), atom, qjs::JS_UNDEFINED, getter, setter, flags)
    })
}

/// Gives `to` the very property that `from` has under a key, attributes and all.
pub(crate) fn copy_property<'js>(from: &Object<'js>, to: &Object<'js>, key: &Value<'js>) -> Result<()> {
    const ATTRIBUTES: u32 = qjs::JS_PROP_HAS_CONFIGURABLE | qjs::JS_PROP_HAS_ENUMERABLE | qjs::JS_PROP_THROW;
    let (ctx, mut descriptor) = (raw(from.ctx()), MaybeUninit::<qjs::JSPropertyDescriptor>::uninit());
    // SAFETY: all are alive. If there is such a property, the engine fills the descriptor with values for us to free.
    with_atom(from, key, |atom| unsafe {
        let found = qjs::JS_GetOwnProperty(ctx, descriptor.as_mut_ptr(), from.as_raw(), atom);
        if found <= 0 {
            return found;
        }
        let qjs::JSPropertyDescriptor { flags, value, getter, setter } = descriptor.assume_init();
        let parts = match flags as u32 & qjs::JS_PROP_GETSET {
            0 => qjs::JS_PROP_HAS_VALUE | qjs::JS_PROP_HAS_WRITABLE,
            _ => qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET,
        };
        let flags = flags as u32 & qjs::JS_PROP_C_W_E | parts | ATTRIBUTES;
        let code = qjs::JS_DefineProperty(ctx, to.as_raw(), atom, value, getter, setter, flags as c_int);
        [value, getter, setter].into_iter().for_each(|part| qjs::JS_FreeValue(ctx, part));
        code
    })
}

pub(crate) fn freeze(object: &Object<'_>) -> Result<()> {
    // SAFETY: the object is alive.
    status(unsafe { qjs::JS_FreezeObject(raw(object.ctx()), object.as_raw()) })
}

pub(crate) fn prevent_extensions(object: &Object<'_>) -> Result<()> {
    // SAFETY: the object is alive.
    status(unsafe { qjs::JS_PreventExtensions(raw(object.ctx()), object.as_raw()) })
}
