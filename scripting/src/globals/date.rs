//! A `Date` on the world's clock.

use rquickjs::function::Params;
use rquickjs::{Ctx, Error, Object, Result, Value};

use super::native;
use crate::meter::Meter;
use crate::realm::Realm;
use crate::{engine, json, source};

pub(super) fn install(ctx: &Ctx<'_>, stack_bytes: usize) -> Result<()> {
    let Some(host_date) = ctx.globals().get::<_, Option<Value>>("Date")? else { return Ok(()) };
    // It joins what the script's own functions may have returned, so it is metered like the script.
    let (code, _) =
        source::rewrite(include_str!("date.js"), stack_bytes, &Meter::unlimited()).map_err(|_| Error::Unknown)?;
    let set_prototype = ctx.globals().get::<_, Object>("Object")?.get("setPrototypeOf")?;
    let now = native(ctx, "now", now)?;
    let date = engine::call(&engine::eval(ctx, &code, c"<date>")?, None, [&host_date, &now, &set_prototype])?;
    ctx.globals().set("Date", date)
}

fn now<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    let seconds = Realm::of(params.ctx())?.world.with(|world| world.time()).unwrap_or_default();
    // Steps that should add up to a whole millisecond often fall just short of it.
    Ok(json::number(params.ctx(), (seconds * 1000.0).round()))
}
