//! A `Date` on the world's clock. Few scripts want one, so it is built when first read.

use rquickjs::function::Params;
use rquickjs::object::{Accessor, Property};
use rquickjs::{Ctx, Function, Result, Value};

use super::{Native, native};
use crate::realm::Realm;
use crate::{engine, json};

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    ctx.globals().prop("Date", Accessor::new(Native(build), Native(replace)).configurable())
}

fn build<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    let ctx = params.ctx();
    let realm = Realm::of(ctx)?;
    let wrap = Function::from_value(engine::eval(ctx, include_str!("date.js"), c"<date>")?)?;
    let now = native(ctx, "now", now)?;
    settle(ctx, engine::call(&wrap, None, [&realm.host_date, &now])?)
}

fn replace<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    settle(params.ctx(), params.arg(0).unwrap_or_else(|| Value::new_undefined(params.ctx().clone())))
}

/// Makes `Date` an ordinary global.
fn settle<'js>(ctx: &Ctx<'js>, date: Value<'js>) -> Result<Value<'js>> {
    ctx.globals().prop("Date", Property::from(date.clone()).writable().configurable())?;
    Ok(date)
}

fn now<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    let seconds = Realm::of(params.ctx())?.world.with(|world| world.time()).unwrap_or_default();
    // Steps that should add up to a whole millisecond often fall just short of it.
    Ok(json::number(params.ctx(), (seconds * 1000.0).round()))
}
