//! Built-ins that go through properties, make prototypes, or run other functions.

use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Filter;
use rquickjs::{Atom, Exception, Object, Result, Value};

use super::{Guard, paying};
use crate::engine::{self, Own, paid};
use crate::prices;

/// The most prototypes above one that a script makes. Any property that is missing is looked for in all of them.
const MAX_PROTOTYPES: usize = 16;

/// A typed array makes a number of the key and writes that out again, and makes a number of the value.
const STORED_KEY: u64 = prices::KEY + prices::NUMBER_TO_TEXT + 2 * prices::TEXT_TO_NUMBER;

/// Passes on a value that has few enough prototypes. No object's can be changed, so that stays true.
pub(crate) fn check_lineage(value: Value<'_>) -> Result<Value<'_>> {
    let prototypes = std::iter::successors(value.as_object().and_then(Object::get_prototype), Object::get_prototype);
    if prototypes.count() <= MAX_PROTOTYPES {
        return Ok(value);
    }
    Err(Exception::throw_range(
        value.ctx(),
        &format!("an object may have only {MAX_PROTOTYPES} prototypes in a script"),
    ))
}

/// The same for what a class extends, whose `prototype` becomes a link too.
pub(crate) fn check_base(base: Value<'_>) -> Result<Value<'_>> {
    if let Some(object) = base.as_object() {
        let Own::Data(prototype) = engine::own_property(object, PredefinedAtom::Prototype)? else {
            return Err(Exception::throw_type(base.ctx(), "a class can extend only a constructor with a prototype"));
        };
        check_lineage(prototype)?;
    }
    check_lineage(base)
}

impl<'js> Guard<'_, 'js> {
    /// A new map or set, filled here, since the method that the engine would call may be any function.
    fn collection(
        &self,
        method: &str,
        insert: fn(&Value<'js>, &Value<'js>, Value<'js>) -> Result<Value<'js>>,
    ) -> Result<Value<'js>> {
        let (collection, items) = (self.construct_with([])?, self.call.argument(0));
        if !items.type_of().is_void() {
            let method = engine::to_object(&collection)?.get(method)?;
            for item in self.private_copy(&items)?.iter() {
                self.pay(prices::TEXT_TO_NUMBER)?;
                insert(&collection, &method, item?)?;
            }
        }
        Ok(collection)
    }

    /// A copy of a descriptor, with a guard before an accessor that is a built-in. Using a property costs only a step.
    fn descriptor(&self, descriptor: Value<'js>) -> Result<Value<'js>> {
        let Some(original) = descriptor.as_object() else { return Ok(descriptor) };
        self.pay(prices::CLASS)?;
        let copy = Object::new_proto(self.call.ctx.clone(), None)?;
        for field in ["enumerable", "configurable", "value", "writable", "get", "set"] {
            if original.contains_key(field)? {
                let part: Value = original.get(field)?;
                let needs_guard = matches!(field, "get" | "set") && engine::is_bare_built_in(&part);
                copy.set(field, if needs_guard { paying(&part)? } else { part })?;
            }
        }
        Ok(copy.into_value())
    }

    /// The same for an object of descriptors.
    fn descriptors(&self, descriptors: Value<'js>) -> Result<Value<'js>> {
        self.pay_for_keys(&descriptors, STORED_KEY)?;
        let Some(original) = descriptors.as_object() else { return Ok(descriptors) };
        let copy = Object::new_proto(self.call.ctx.clone(), None)?;
        for key in original.own_keys::<Atom>(Filter::new().string().symbol().enum_only()) {
            let key = key?;
            copy.set(key.clone(), self.descriptor(original.get(key)?)?)?;
        }
        Ok(copy.into_value())
    }

    fn pay_for_keys(&self, value: &Value<'js>, steps_each: u64) -> Result<()> {
        self.pay_scan()?;
        // Listing a key for each element is work too.
        let elements = engine::typed_length(value)?.or(engine::intrinsic_length(value).filter(|_| value.is_string()));
        self.pay(elements.unwrap_or_default() * steps_each)?;
        self.pay(value.as_object().map_or(Ok(0), engine::key_count)? * steps_each)
    }
}

/// For passing the entries of a map that were deleted while an iterator was on them.
pub(super) fn scan<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay_scan()?;
    guard.call.forward()
}

pub(super) fn visit_entries<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay_scan()?;
    guard.forward_with(&guard.call.this(), [&guard.callback(0)?, &guard.call.argument(1)])
}

pub(super) fn group<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let groups = guard.forward_with(&guard.call.this(), [&guard.call.argument(0), &guard.callback(1)?])?;
    guard.pay_for_keys(&groups, prices::KEY).map(|()| groups)
}

pub(super) fn construct_map<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.collection("set", |map, set, entry| {
        let entry = Object::from_value(entry)?;
        engine::call(set, Some(map), [&entry.get(0)?, &entry.get(1)?])
    })
}

pub(super) fn construct_set<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.collection("add", |set, add, item| engine::call(add, Some(set), [&item]))
}

pub(super) fn visit_keys<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.call.arguments().take(2).try_for_each(|argument| guard.pay_for_keys(&argument, prices::KEY))?;
    guard.call.forward()
}

/// One source at a time, since a getter of one may add to the next.
pub(super) fn assign<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let target = engine::to_object(&guard.call.argument(0))?.into_value();
    for source in guard.call.arguments().skip(1) {
        guard.pay_for_keys(&source, STORED_KEY)?;
        guard.forward_with(&target, [&target, &source])?;
    }
    Ok(target)
}

pub(super) fn create<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let prototype = check_lineage(guard.call.argument(0))?;
    guard.forward_with(&guard.call.this(), [&prototype, &guard.descriptors(guard.call.argument(1))?])
}

/// The property may be a `length`, which takes a scan to set.
pub(super) fn define_property<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (call, descriptor) = (guard.call, guard.descriptor(guard.call.argument(2))?);
    guard.pay_scan()?;
    guard.forward_with(&call.this(), [&call.argument(0), &call.argument(1), &descriptor])
}

pub(super) fn define_properties<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (call, descriptors) = (guard.call, guard.descriptors(guard.call.argument(1))?);
    guard.pay_scan()?;
    guard.forward_with(&call.this(), [&call.argument(0), &descriptors])
}

pub(super) fn define_accessor<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.forward_with(&guard.call.this(), [&guard.call.argument(0), &guard.callback(1)?])
}

pub(super) fn from_entries<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let object = Object::new(guard.call.ctx.clone())?;
    for entry in guard.private_copy(&guard.call.argument(0))?.iter::<Object>() {
        let entry = entry?;
        guard.pay(prices::NUMBER_TO_TEXT)?;
        engine::define(&object, entry.get::<_, Value>(0)?, &entry.get(1)?)?;
    }
    Ok(object.into_value())
}

/// Binds a guard in place of the function, or a chain of bound functions would run for the price of one call.
pub(super) fn bind<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let function = guard.call.this();
    if !function.is_function() {
        return guard.call.forward();
    }
    guard.pay(prices::CLASS)?;
    guard.call.forward_on(&paying(&function)?)
}

/// A built-in may make a string of its `this`, and a number of each argument.
pub(super) fn call_bound<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.pay(prices::NUMBER_TO_TEXT + guard.call.arguments().len() as u64 * prices::TEXT_TO_NUMBER)?;
    guard.call.forward()
}

/// What a generator paid when it started may be left over from an earlier call, at lower prices.
pub(super) fn resume<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let meter = &guard.realm.meter;
    paid(guard.call.ctx, meter.pay_cost(meter.survey.resumption))?;
    guard.call.forward()
}

pub(super) fn refuse_prototype<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    Err(guard.throw("a prototype cannot be changed in a script; use a class or Object.create"))
}

pub(super) fn refuse_code<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    Err(guard.throw("compiling code is not available in a script"))
}
