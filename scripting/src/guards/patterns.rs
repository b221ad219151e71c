//! Regular expressions.
//!
//! The engine's methods find `exec`, the flags and the constructor as properties. Here those cannot be other than the
//! sandbox's, so every match passes through [`execute`] and every compilation through [`Guard::pay_to_compile`].

use rquickjs::{Exception, Result, Value};

use super::Guard;
use crate::engine::{self, paid};
use crate::{json, prices};

impl<'js> Guard<'_, 'js> {
    /// Makes sure that a regular expression has only its `lastIndex`, now and from now on.
    fn require_plain(&self, pattern: &Value<'js>) -> Result<()> {
        let prototype = self.realm.originals.patterns.as_ref().map(|(prototype, _)| prototype);
        self.pay_scan()?;
        match pattern.as_object().filter(|_| engine::is_pattern(pattern)) {
            Some(object) if object.get_prototype().as_ref() == prototype && engine::key_count(object)? == 1 => {
                engine::prevent_extensions(object)
            }
            _ => Err(self.throw("expecting a regular expression, with no subclass and no properties of its own")),
        }
    }

    /// The source of a regular expression, or anything else as a string.
    fn source(&self, value: &Value<'js>) -> Result<Value<'js>> {
        match &self.realm.originals.patterns {
            Some((_, source)) if engine::is_pattern(value) => engine::call(source, Some(value), []),
            _ if value.is_undefined() => Ok(value.clone()),
            _ => Ok(self.text(value)?.0),
        }
    }

    /// Returns what to compile in place of `pattern`.
    fn pay_to_compile(&self, pattern: Value<'js>) -> Result<Value<'js>> {
        let source = self.source(&pattern)?;
        let steps = prices::compiling_pattern(&json::to_text(&source)?)
            .map_err(|what| Exception::throw_syntax(self.call.ctx, &format!("{what} is not available in a script")))?;
        self.pay_flat(steps)?;
        Ok(if engine::is_pattern(&pattern) { pattern } else { source })
    }

    /// The second argument of `replace`. A string is gone through for each match, even if it adds nothing.
    fn replacement(&self, subject_length: u64) -> Result<Value<'js>> {
        let replacement = self.callback(1)?;
        if !replacement.is_object() && !replacement.is_string() || replacement.is_function() {
            return Ok(replacement);
        }
        let (text, length) = self.text(&replacement)?;
        self.pay_flat((subject_length + 1) * length / 4).map(|()| text)
    }
}

pub(super) fn construct<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let pattern = guard.pay_to_compile(guard.call.argument(0))?;
    guard.construct_with([&pattern, &guard.call.argument(1)])
}

pub(super) fn execute<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (pattern, (subject, length)) = (guard.call.this(), guard.text(&guard.call.argument(0))?);
    let poll_price = prices::matching(&json::to_text(&guard.source(&pattern)?)?, length);
    let run = || guard.forward_with(&pattern, [&subject]);
    paid(guard.call.ctx, guard.realm.meter.while_matching(poll_price, run))?
}

pub(super) fn apply<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    guard.require_plain(&guard.call.this())?;
    guard.call.forward()
}

pub(super) fn replace<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let (pattern, (subject, length)) = (guard.call.this(), guard.text(&guard.call.argument(0))?);
    guard.require_plain(&pattern)?;
    guard.measured(guard.forward_with(&pattern, [&subject, &guard.replacement(length)?])?)
}

/// A string's `match`, `matchAll` and `search`, which compile an argument that is no regular expression.
pub(super) fn match_text<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let mut pattern = guard.call.argument(0);
    if engine::is_pattern(&pattern) {
        guard.require_plain(&pattern)?;
    } else if guard.realm.originals.patterns.is_none() {
        return Err(guard.throw("a script that never mentions regular expressions has none"));
    } else {
        pattern = guard.pay_to_compile(pattern)?;
    }
    guard.forward_with(&guard.call.this(), [&pattern])
}

/// A string's `split`, `replace` and `replaceAll`, which search for an argument that is no regular expression.
pub(super) fn split_or_replace<'js>(guard: &Guard<'_, 'js>) -> Result<Value<'js>> {
    let ((subject, length), wanted) = (guard.this_text()?, guard.call.argument(0));
    if engine::is_pattern(&wanted) {
        guard.require_plain(&wanted)?;
        return guard.call.forward_on(&subject);
    }
    let (wanted, wanted_length) = if wanted.is_undefined() { (wanted, 9) } else { guard.text(&wanted)? };
    guard.pay_flat(length + prices::searching(length, wanted_length))?;
    guard.measured(guard.forward_with(&subject, [&wanted, &guard.replacement(length)?])?)
}
