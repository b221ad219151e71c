//! What an instance keeps inside its engine.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ossein_particles::Mulberry32;
use rquickjs::atom::PredefinedAtom;
use rquickjs::runtime::UserDataGuard;
use rquickjs::{Ctx, Error, JsLifetime, Object, Result, Value};

use crate::engine::{self, KeptPages, paid};
use crate::guards;
use crate::loan::WorldLoan;
use crate::meter::Meter;
use crate::record::Records;
use crate::scratch::Scratch;

/// The state that callbacks share.
///
/// JavaScript values are kept here and never in a closure. The engine drops this before it shuts down, whereas it
/// cannot see into a closure, and aborts the process if a value is still held.
pub(crate) struct Realm<'js> {
    pub(crate) meter: Rc<Meter>,
    pub(crate) world: WorldLoan,
    pub(crate) random: RefCell<Mulberry32>,
    pub(crate) scratch: Scratch,
    pub(crate) records: Records<'js>,
    /// `() => name` for each function of the script that has been called.
    pub(crate) finders: RefCell<Vec<Value<'js>>>,
    pub(crate) originals: Originals<'js>,
    /// Set once the top-level code has taken what it needs.
    pub(crate) pages: OnceCell<KeptPages>,
}

/// Built-ins from before they were guarded, and before the script could replace them.
pub(crate) struct Originals<'js> {
    pub(crate) apply: Value<'js>,
    /// `Array` and the getter of its species.
    pub(crate) array: (Value<'js>, Value<'js>),
    pub(crate) array_from: Value<'js>,
    pub(crate) to_well_formed: Value<'js>,
    /// The getter of an error's `stack`.
    pub(crate) stack: Value<'js>,
    /// `RegExp.prototype` and the getter of its `source`.
    pub(crate) patterns: Option<(Object<'js>, Value<'js>)>,
}

#[allow(unsafe_code)]
// SAFETY: `Changed` is the same type, and `'js` is the only lifetime in it.
unsafe impl<'js> JsLifetime<'js> for Realm<'js> {
    type Changed<'to> = Realm<'to>;
}

impl<'js> Realm<'js> {
    pub(crate) fn install(ctx: &Ctx<'js>, seed: u32, meter: &Rc<Meter>) -> Result<()> {
        let globals = ctx.globals();
        let prototype = |name: &str| globals.get::<_, Object>(name)?.get::<_, Object>("prototype");
        let patterns = globals.contains_key("RegExp")?.then(|| {
            let prototype = prototype("RegExp")?;
            guards::getter(&prototype, PredefinedAtom::Source).map(|source| (prototype, source))
        });
        let array: Object = globals.get("Array")?;
        let originals = Originals {
            apply: prototype("Function")?.get("apply")?,
            array: (array.clone().into_value(), guards::getter(&array, PredefinedAtom::SymbolSpecies)?),
            array_from: array.get("from")?,
            to_well_formed: prototype("String")?.get("toWellFormed")?,
            stack: guards::getter(&prototype("Error")?, PredefinedAtom::Stack)?,
            patterns: patterns.transpose()?,
        };
        let realm = Self {
            meter: meter.clone(),
            world: WorldLoan::default(),
            random: RefCell::new(Mulberry32::new(seed)),
            scratch: Scratch::new(meter.limits.script_text_bytes),
            records: Records::new(ctx)?,
            finders: RefCell::default(),
            originals,
            pages: OnceCell::new(),
        };
        ctx.store_userdata(realm).map_err(|_| Error::Unknown)?;
        Ok(())
    }

    #[inline]
    pub(crate) fn of<'a>(ctx: &'a Ctx<'js>) -> Result<UserDataGuard<'a, Self>> {
        ctx.userdata().ok_or(Error::Unknown)
    }

    /// Tells the meter of a value that the script is about to get, if it is a string.
    pub(crate) fn measure(&self, value: &Value<'js>) -> Result<()> {
        let length = if value.is_string() { engine::intrinsic_length(value) } else { None };
        length.map_or(Ok(()), |length| paid(value.ctx(), self.meter.note_text(length as usize)))
    }
}
