//! Writes and reads objects by interned keys, without the reference counting that `rquickjs` does for each property.

use std::ffi::c_int;
use std::ptr;

use rquickjs::atom::PredefinedAtom;
use rquickjs::{Atom, Ctx, Error, IntoAtom, Object, Result, Value, qjs};

use super::{own, raw};

/// A value for a new object's property.
#[derive(Clone, Copy)]
pub(crate) enum Field<'a> {
    Absent,
    Null,
    Bool(bool),
    Number(f64),
    Text(&'a str),
}

/// The `N` keys of one kind of object.
pub(crate) struct Keys<'js, const N: usize> {
    ctx: Ctx<'js>,
    atoms: [qjs::JSAtom; N],
}

impl<'js, const N: usize> Keys<'js, N> {
    pub(crate) fn new(ctx: &Ctx<'js>, names: [&str; N]) -> Result<Self> {
        // SAFETY: each pointer is good for its length.
        let atoms = names.map(|name| unsafe { qjs::JS_NewAtomLen(raw(ctx), name.as_ptr().cast(), name.len() as _) });
        let keys = Self { ctx: ctx.clone(), atoms };
        if atoms.contains(&qjs::JS_ATOM_NULL) { Err(Error::Exception) } else { Ok(keys) }
    }

    /// An object with a property for each field that is not absent. No setter on `Object.prototype` is run.
    pub(crate) fn new_object(&self, fields: &[Field<'_>]) -> Result<Value<'js>> {
        let ctx = raw(&self.ctx);
        // SAFETY: the result is ours to own.
        let object = unsafe { own(&self.ctx, qjs::JS_NewObject(ctx)) }?;
        for (&atom, field) in self.atoms.iter().zip(fields) {
            let value = match *field {
                Field::Absent => continue,
                Field::Null => qjs::JS_NULL,
                Field::Bool(flag) => qjs::JS_MKVAL(qjs::JS_TAG_BOOL, flag.into()),
                Field::Number(number) => qjs::JS_NewFloat64(number),
                // SAFETY: the pointer is good for the length.
                Field::Text(text) => unsafe { qjs::JS_NewStringLen(ctx, text.as_ptr().cast(), text.len() as _) },
            };
            // SAFETY: the object and the atom are alive, and the engine takes over the value even if it fails.
            let has_failed = unsafe {
                qjs::JS_IsException(value)
                    || qjs::JS_DefinePropertyValue(ctx, object.as_raw(), atom, value, qjs::JS_PROP_C_W_E as c_int) < 0
            };
            if has_failed {
                return Err(Error::Exception);
            }
        }
        Ok(object)
    }

    /// Visits each own enumerable property in order, with its place among these keys if it has one.
    pub(crate) fn visit_properties(
        &self,
        object: &Object<'js>,
        mut visit: impl FnMut(Option<usize>, Key<'_>, &Value<'js>) -> Result<()>,
    ) -> Result<()> {
        let list = KeyList::of(object, qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_ENUM_ONLY)?;
        for &qjs::JSPropertyEnum { atom, .. } in list.entries() {
            // SAFETY: the object and the atom are alive, and the result is ours to own.
            let value = unsafe { own(&self.ctx, qjs::JS_GetProperty(raw(&self.ctx), object.as_raw(), atom)) }?;
            visit(self.atoms.iter().position(|&known| known == atom), Key { atom, _list: &list }, &value)?;
        }
        Ok(())
    }
}

impl<const N: usize> Drop for Keys<'_, N> {
    fn drop(&mut self) {
        for atom in self.atoms {
            // SAFETY: `new` took one reference to each.
            unsafe { qjs::JS_FreeAtom(raw(&self.ctx), atom) }
        }
    }
}

/// Whether JSON would write just this object's properties: it has no `toJSON`, and is no array, proxy or the like.
pub(crate) fn is_plain(object: &Object<'_>) -> Result<bool> {
    const ORDINARY_CLASS: qjs::JSClassID = 1;
    // SAFETY: the object is alive.
    if unsafe { qjs::JS_GetClassID(object.as_raw()) } != ORDINARY_CLASS {
        return Ok(false);
    }
    // SAFETY: the object is alive, and a predefined atom always is.
    match unsafe { qjs::JS_HasProperty(raw(object.ctx()), object.as_raw(), PredefinedAtom::ToJSON as qjs::JSAtom) } {
        ..0 => Err(Error::Exception),
        found => Ok(found == 0),
    }
}

/// The key of a property that is being visited.
pub(crate) struct Key<'a> {
    atom: qjs::JSAtom,
    _list: &'a KeyList,
}

impl<'js> IntoAtom<'js> for Key<'_> {
    fn into_atom(self, ctx: &Ctx<'js>) -> Result<Atom<'js>> {
        // SAFETY: the list keeps the atom alive, only one engine is entered at a time, and the result is ours to own.
        unsafe { own(ctx, qjs::JS_AtomToValue(raw(ctx), self.atom)) }?.into_atom(ctx)
    }
}

pub(super) struct KeyList {
    ctx: *mut qjs::JSContext,
    start: *mut qjs::JSPropertyEnum,
    pub(super) len: u32,
}

impl KeyList {
    pub(super) fn of(object: &Object<'_>, flags: u32) -> Result<Self> {
        let (ctx, mut start, mut len) = (raw(object.ctx()), ptr::null_mut(), 0);
        // SAFETY: the object is alive.
        match unsafe { qjs::JS_GetOwnPropertyNames(ctx, &mut start, &mut len, object.as_raw(), flags as c_int) } {
            ..0 => Err(Error::Exception),
            _ => Ok(Self { ctx, start, len }),
        }
    }

    fn entries(&self) -> &[qjs::JSPropertyEnum] {
        // SAFETY: the engine wrote this many entries, and allocates even when there are none.
        unsafe { std::slice::from_raw_parts(self.start, self.len as usize) }
    }
}

impl Drop for KeyList {
    fn drop(&mut self) {
        // SAFETY: the list came from this context, and never outlives the visit that made it.
        unsafe { qjs::JS_FreePropertyEnum(self.ctx, self.start, self.len) }
    }
}
