//! A `Math` that gives the same bits on every platform and in every run.

use rquickjs::convert::Coerced;
use rquickjs::function::Params;
use rquickjs::{Ctx, Object, Result, Value};

use super::native;
use crate::realm::Realm;

type Unary = fn(f64) -> f64;

const UNARY: [(&str, Unary); 19] = [
    ("acos", libm::acos),
    ("acosh", acosh),
    ("asin", libm::asin),
    ("asinh", libm::asinh),
    ("atan", libm::atan),
    ("atanh", libm::atanh),
    ("cbrt", libm::cbrt),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("expm1", libm::expm1),
    ("log", libm::log),
    ("log10", libm::log10),
    ("log1p", libm::log1p),
    ("log2", libm::log2),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let math: Object = ctx.globals().get("Math")?;
    for (name, function) in UNARY {
        replace(&math, name, 1, move |params| Ok(function(operand(params, 0)?)))?;
    }
    replace(&math, "atan2", 2, |params| Ok(libm::atan2(operand(params, 0)?, operand(params, 1)?)))?;
    replace(&math, "pow", 2, |params| Ok(pow(operand(params, 0)?, operand(params, 1)?)))?;
    replace(&math, "hypot", 2, hypot)?;
    replace(&math, "random", 0, random)
}

fn replace<'js>(
    math: &Object<'js>,
    name: &str,
    length: usize,
    compute: impl Fn(&Params<'_, 'js>) -> Result<f64> + 'static,
) -> Result<()> {
    let function =
        native(math.ctx(), name, move |params| Ok(Value::new_number(params.ctx().clone(), compute(params)?)))?;
    math.set(name, function.with_length(length)?)
}

fn operand(params: &Params<'_, '_>, index: usize) -> Result<f64> {
    params.arg(index).map_or(Ok(f64::NAN), |value| Ok(value.get::<Coerced<f64>>()?.0))
}

/// `libm` gives a number for some negative arguments.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

/// In C, ±1 to an infinite power is 1, and so is 1 to the power of NaN.
fn pow(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { libm::pow(base, exponent) }
}

fn hypot(params: &Params<'_, '_>) -> Result<f64> {
    (0..params.len()).try_fold(0.0, |length, index| Ok(libm::hypot(length, operand(params, index)?)))
}

fn random(params: &Params<'_, '_>) -> Result<f64> {
    let realm = Realm::of(params.ctx())?;
    // A discarded job whose callback is `Math.random` itself must not take a draw.
    Ok(if realm.budget.is_halted() { 0.0 } else { realm.random.borrow_mut().unit() })
}
