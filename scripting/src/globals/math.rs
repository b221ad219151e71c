//! A `Math` that gives the same bits on every platform and in every run.

use std::ffi::CStr;

use rquickjs::convert::Coerced;
use rquickjs::function::Params;
use rquickjs::{Ctx, Error, Object, Result, Value};

use super::{argument, native};
use crate::engine::{self, Numeric};
use crate::realm::Realm;

macro_rules! unary {
    ($function:path) => {{
        extern "C" fn call(x: f64) -> f64 {
            $function(x)
        }
        Numeric::Unary(call)
    }};
}

/// It is the `**` operator too.
pub(super) const POW: Numeric = Numeric::Binary(pow);

/// The rest of `Math` is exact, and so the same everywhere.
const FUNCTIONS: [(&CStr, Numeric); 21] = [
    (c"acos", unary!(libm::acos)),
    (c"acosh", unary!(acosh)),
    (c"asin", unary!(libm::asin)),
    (c"asinh", unary!(libm::asinh)),
    (c"atan", unary!(libm::atan)),
    (c"atan2", Numeric::Binary(atan2)),
    (c"atanh", unary!(libm::atanh)),
    (c"cbrt", unary!(libm::cbrt)),
    (c"cos", unary!(libm::cos)),
    (c"cosh", unary!(libm::cosh)),
    (c"exp", unary!(libm::exp)),
    (c"expm1", unary!(libm::expm1)),
    (c"log", unary!(libm::log)),
    (c"log10", unary!(libm::log10)),
    (c"log1p", unary!(libm::log1p)),
    (c"log2", unary!(libm::log2)),
    (c"pow", POW),
    (c"sin", unary!(libm::sin)),
    (c"sinh", unary!(libm::sinh)),
    (c"tan", unary!(libm::tan)),
    (c"tanh", unary!(libm::tanh)),
];

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let math: Object = ctx.globals().get("Math")?;
    for (name, function) in FUNCTIONS {
        math.set(name.to_str().map_err(|_| Error::Unknown)?, engine::numeric(ctx, name, function)?)?;
    }
    math.set("hypot", native(ctx, "hypot", hypot)?.with_length(2)?)?;
    math.set("random", native(ctx, "random", random)?)
}

/// `libm` gives a number for some negative arguments.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

extern "C" fn atan2(y: f64, x: f64) -> f64 {
    libm::atan2(y, x)
}

/// In C, ±1 to an infinite power is 1, and so is 1 to the power of NaN.
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

fn hypot<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    let mut sides = (0..params.len()).map(|index| argument(params, index).get::<Coerced<f64>>());
    let length = sides.try_fold(0.0, |length, side| side.map(|side| libm::hypot(length, side.0)))?;
    Ok(Value::new_number(params.ctx().clone(), length))
}

fn random<'js>(params: &Params<'_, 'js>) -> Result<Value<'js>> {
    let draw = Realm::of(params.ctx())?.random.borrow_mut().unit();
    Ok(Value::new_number(params.ctx().clone(), draw))
}
