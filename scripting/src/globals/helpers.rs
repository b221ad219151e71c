//! What [rewritten](crate::source) code calls.

use std::rc::Rc;

use rquickjs::function::Params;
use rquickjs::{Ctx, Object, Result, Value};

use super::{argument, math, native};
use crate::engine::{self, Metering, paid};
use crate::guards::{check_base, check_lineage};
use crate::meter::Meter;
use crate::prices;
use crate::realm::Realm;

/// They are no object's properties, so only their names lead to them. The variable is a temporary.
const DECLARATIONS: &str = "let __obTarget; \
    const { __obPay, __obText, __obKey, __obMember, __obPow, __obLineage, __obBase, __obGenerate } = __ob; delete __ob;";

pub(super) fn install(ctx: &Ctx<'_>, meter: &Rc<Meter>) -> Result<()> {
    let helpers = Object::new(ctx.clone())?;
    for (name, helper) in [
        ("__obPay", engine::metering(ctx, meter, Metering::Pay)?),
        ("__obText", engine::metering(ctx, meter, Metering::Text)?),
        ("__obKey", engine::metering(ctx, meter, Metering::Key)?),
        ("__obMember", engine::metering(ctx, meter, Metering::Member)?),
        ("__obPow", engine::numeric(ctx, c"", math::POW)?),
        ("__obLineage", native(ctx, "", |params| check_lineage(argument(params, 0)))?.into_value()),
        ("__obBase", native(ctx, "", |params| check_base(argument(params, 0)))?.into_value()),
        ("__obGenerate", native(ctx, "", generate)?.into_value()),
    ] {
        helpers.set(name, helper)?;
    }
    ctx.globals().set("__ob", helpers)?;
    engine::eval(ctx, DECLARATIONS, c"<helpers>")?;

    // The engine converts this to a number for every exception, which is the one way to hear of them all.
    let limit = Object::new_proto(ctx.clone(), None)?;
    limit.set("valueOf", engine::metering(ctx, meter, Metering::Trace)?)?;
    ctx.globals().get::<_, Object>("Error")?.set("stackTraceLimit", limit)
}

/// Calls a generator function that has just been made, with a `this` and an `arguments`.
fn generate<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    let (ctx, function) = (params.ctx(), argument(params, 0));
    let realm = Realm::of(ctx)?;
    paid(ctx, realm.meter.pay(prices::CLASS).and_then(|()| realm.meter.pay_cost(realm.meter.survey.resumption)))?;
    // Its parameters can reach it as `arguments.callee`, before the engine has read its `prototype`.
    engine::freeze(&engine::to_object(&function)?)?;
    let (this, arguments) = (check_lineage(argument(params, 1))?, argument(params, 2));
    engine::call(&realm.originals.apply, Some(&function), [&this, &arguments])
}
