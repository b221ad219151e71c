//! Finds a script's functions by name.

use std::collections::BTreeMap;

use rquickjs::{Ctx, Exception, Result, Value};

use crate::engine::{self, paid};
use crate::prices;
use crate::realm::Realm;

/// Whether each name was a function when it was first needed. If it was, its index in [`Realm::finders`].
#[derive(Default)]
pub(crate) struct Functions(BTreeMap<Box<str>, Option<usize>>);

impl Functions {
    pub(crate) fn is_known_to_lack(&self, name: &str) -> bool {
        self.0.get(name) == Some(&None)
    }

    pub(crate) fn is_known_to_have(&self, name: &str) -> bool {
        matches!(self.0.get(name), Some(Some(_)))
    }

    /// The function that has this name now, since a script may replace one.
    pub(crate) fn find<'js>(&mut self, ctx: &Ctx<'js>, realm: &Realm<'js>, name: &str) -> Result<Option<Value<'js>>> {
        let index = match self.0.get(name) {
            Some(&index) => index,
            None => self.remember(ctx, realm, name)?,
        };
        let Some(index) = index else { return Ok(None) };
        let finder = realm.finders.borrow()[index].clone();
        let function = Some(engine::call(&finder, None, [])?).filter(Value::is_function);
        function.map(Some).ok_or_else(|| Exception::throw_type(ctx, &format!("{name} is not a function")))
    }

    fn remember<'js>(&mut self, ctx: &Ctx<'js>, realm: &Realm<'js>, name: &str) -> Result<Option<usize>> {
        paid(ctx, realm.meter.pay_flat(prices::LOOK_UP + name.len() as u64))?;
        let index = compile_finder(ctx, name)?.map(|finder| {
            let mut finders = realm.finders.borrow_mut();
            finders.push(finder);
            finders.len() - 1
        });
        self.0.insert(name.into(), index);
        Ok(index)
    }
}

/// Makes `() => name`, if `name` is a function. Only code can see what `let` and `const` declare.
fn compile_finder<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Option<Value<'js>>> {
    if !is_identifier(name) {
        return Ok(None);
    }
    let finder = engine::eval(ctx, &format!("typeof {name} == 'function' && (() => {name})"), c"<finder>")?;
    Ok(Some(finder).filter(Value::is_function))
}

fn is_identifier(name: &str) -> bool {
    const RESERVED_WORDS: &str = "break case catch class const continue debugger default delete do else enum export \
        extends false finally for function if import in instanceof new null return super switch this throw true try \
        typeof var void while with";
    name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'))
        && RESERVED_WORDS.split(' ').all(|word| word != name)
}
