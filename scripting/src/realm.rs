//! What an instance keeps inside its engine.

use std::cell::RefCell;

use ossein_core::Limits;
use ossein_particles::Mulberry32;
use rquickjs::runtime::UserDataGuard;
use rquickjs::{Ctx, Error, Function, JsLifetime, Object, Result};

use crate::budget::Budget;
use crate::loan::WorldLoan;
use crate::record::Records;
use crate::scratch::Scratch;

/// The state that callbacks share.
///
/// JavaScript values are kept here and never in a closure. The engine drops this before it shuts down, whereas it
/// cannot see into a closure, and aborts the process if a value is still held.
pub(crate) struct Realm<'js> {
    pub(crate) budget: Budget,
    pub(crate) world: WorldLoan,
    pub(crate) random: RefCell<Mulberry32>,
    pub(crate) scratch: Scratch,
    pub(crate) records: Records<'js>,
    /// `() => name` for each function of the script that has been called.
    pub(crate) finders: RefCell<Vec<Function<'js>>>,
    /// The engine's own `Date`, which reads the host's clock and so is hidden from the script.
    pub(crate) host_date: Function<'js>,
    /// `String.prototype.toWellFormed`, from before the script could replace it.
    pub(crate) to_well_formed: Function<'js>,
}

#[allow(unsafe_code)]
// SAFETY: `Changed` is the same type, and `'js` is the only lifetime in it.
unsafe impl<'js> JsLifetime<'js> for Realm<'js> {
    type Changed<'to> = Realm<'to>;
}

impl<'js> Realm<'js> {
    pub(crate) fn install(ctx: &Ctx<'js>, seed: u32, limits: &Limits) -> Result<()> {
        let globals = ctx.globals();
        let string_prototype: Object = globals.get::<_, Object>("String")?.get("prototype")?;
        let realm = Self {
            budget: Budget::new(limits),
            world: WorldLoan::default(),
            random: RefCell::new(Mulberry32::new(seed)),
            scratch: Scratch::new(limits.script_heap_bytes),
            records: Records::new(ctx)?,
            finders: RefCell::default(),
            host_date: globals.get("Date")?,
            to_well_formed: string_prototype.get("toWellFormed")?,
        };
        ctx.store_userdata(realm).map_err(|_| Error::Unknown)?;
        Ok(())
    }

    pub(crate) fn of<'a>(ctx: &'a Ctx<'js>) -> Result<UserDataGuard<'a, Self>> {
        ctx.userdata().ok_or(Error::Unknown)
    }
}
