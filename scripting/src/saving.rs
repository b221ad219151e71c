//! The hooks `onSave` and `onRestore`.

use rquickjs::{Ctx, Exception, Result};

use crate::engine::{self, paid};
use crate::functions::Functions;
use crate::json;
use crate::realm::Realm;

/// What `onSave` returns, as JSON, if the script has both hooks.
pub(crate) fn save<'js>(ctx: &Ctx<'js>, realm: &Realm<'js>, functions: &mut Functions) -> Result<Option<String>> {
    let hooks = (functions.find(ctx, realm, "onSave")?, functions.find(ctx, realm, "onRestore")?);
    let (Some(on_save), Some(_)) = hooks else { return Ok(None) };
    let json = json::stringify(&engine::call(&on_save, None, [])?)?;
    check_size(ctx, realm, &json).map(|()| Some(json.to_owned()))
}

pub(crate) fn restore<'js>(
    ctx: &Ctx<'js>,
    realm: &Realm<'js>,
    functions: &mut Functions,
    json: Option<&str>,
) -> Result<()> {
    let Some((json, on_restore)) = json.zip(functions.find(ctx, realm, "onRestore")?) else { return Ok(()) };
    check_size(ctx, realm, json)?;
    // A snapshot may come from anywhere, so its strings are not taken on trust.
    paid(ctx, realm.meter.pay_flat(json.len() as u64).and_then(|()| realm.meter.note_text(longest_string(json))))?;
    let value = json::text(&rquickjs::String::from_str(ctx.clone(), json)?)?.parse_json(ctx)?;
    engine::call(&on_restore, None, [&value]).map(drop)
}

fn check_size(ctx: &Ctx<'_>, realm: &Realm<'_>, json: &str) -> Result<()> {
    let most = realm.meter.limits.script_saved_bytes;
    if json.len() <= most {
        return Ok(());
    }
    Err(Exception::throw_range(ctx, &format!("over the limit of {most} saved bytes; raise Limits::script_saved_bytes")))
}

/// In UTF-16 units.
fn longest_string(json: &str) -> usize {
    let (mut characters, mut longest, mut current) = (json.chars(), 0, None);
    while let Some(character) = characters.next() {
        if character == '\\' && characters.next() == Some('u') {
            characters.nth(3);
        }
        current = match (current, character) {
            (None, '"') => Some(0),
            (None, _) | (Some(_), '"') => None,
            (Some(length), _) => Some(length + character.len_utf16()),
        };
        longest = longest.max(current.unwrap_or_default());
    }
    longest
}

#[test]
fn escapes_count_as_what_they_stand_for() {
    assert_eq!([r#"[123456,"ab"]"#, r#"{"a":"\"\u0041\\😀"}"#, "1"].map(longest_string), [2, 5, 0]);
}
