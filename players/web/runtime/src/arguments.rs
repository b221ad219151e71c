//! The arguments of a call, taken from JavaScript one at a time.

use ossein::Value;

// SAFETY: `players/web/src/core` defines these with the same types. Those that are `safe` change no memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Moves on to the next argument, and tells its kind.
    safe fn next_argument() -> u32;
    /// Its number, or its length in bytes.
    safe fn argument_number() -> f64;
    fn copy_argument(to: *mut u8);
}

const NULL: u32 = 1;
const BOOLEAN: u32 = 2;
const NUMBER: u32 = 3;
const BYTES: u32 = 4;

fn current_bytes() -> Vec<u8> {
    let mut bytes = vec![0; argument_number() as usize];
    // SAFETY: the host writes as many bytes as it has just said.
    unsafe { copy_argument(bytes.as_mut_ptr()) };
    bytes
}

#[inline(never)]
pub(crate) fn value() -> Value {
    match next_argument() {
        NULL => Value::Null,
        BOOLEAN => Value::Bool(argument_number() != 0.0),
        NUMBER => Value::Number(argument_number()),
        BYTES => str::from_utf8(&current_bytes()).unwrap_or_default().into(),
        _ => Value::Undefined,
    }
}

#[inline(never)]
pub(crate) fn optional_text() -> Option<String> {
    value().as_text().map(String::from)
}

#[inline(never)]
pub(crate) fn text() -> String {
    optional_text().unwrap_or_default()
}

/// Texts, up to an argument that is none.
pub(crate) fn texts() -> Vec<String> {
    std::iter::from_fn(optional_text).collect()
}

/// What is not a number becomes NaN, which the library refuses by name.
#[inline(never)]
pub(crate) fn optional_number() -> Option<f64> {
    match next_argument() {
        NUMBER | BOOLEAN => Some(argument_number()),
        BYTES => Some(f64::NAN),
        _ => None,
    }
}

pub(crate) fn number() -> f64 {
    optional_number().unwrap_or(f64::NAN)
}

pub(crate) fn flag() -> bool {
    optional_number().is_some_and(|number| number != 0.0)
}

pub(crate) fn bytes() -> Vec<u8> {
    if next_argument() == BYTES { current_bytes() } else { Vec::new() }
}

/// All the remaining arguments, as names and contents in turn.
pub(crate) fn files() -> Vec<(String, Vec<u8>)> {
    std::iter::from_fn(|| Some((optional_text()?, bytes()))).collect()
}
