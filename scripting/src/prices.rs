//! What each kind of work costs, in steps.
//!
//! A step is one token of source code, run once. The prices are set so that no step takes much over 45 ns on the
//! machine of `docs/performance.md`; an ordinary one takes about one. `tests/benches/stalls.rs` measures that.

use crate::source::Cost;

/// The call that pays for a stretch of code.
pub(crate) const PAYMENT: u64 = 8;
/// A call, or a new object.
pub(crate) const CALL: u64 = 4;
/// A property in a literal or a class.
pub(crate) const PROPERTY: u64 = 2;
pub(crate) const CLOSURE: u64 = 8;
pub(crate) const CLASS: u64 = 32;
/// A place where a number may be written out. One with a huge exponent takes microseconds.
pub(crate) const NUMBER_TO_TEXT: u64 = 80;
/// The same for a number that is known to be whole.
pub(crate) const INTEGER_TO_TEXT: u64 = 4;
/// A place where such a number may be read from a string.
pub(crate) const TEXT_TO_NUMBER: u64 = 52;
/// Spreading as much as fits in a block that the meter does not count.
pub(crate) const SPREAD: u64 = 256;
/// The same for listing keys, along all the prototypes.
pub(crate) const FOR_IN: Cost = Cost { steps: 256, scans: 4 };
pub(crate) const TOKENS_SET_UP_IN_A_STEP: u64 = 8;

/// Making an engine.
pub(crate) const ENGINE: u64 = 8192;
/// Entering a script.
pub(crate) const ENTRY: u64 = 64;
/// Compiling a look-up for a function.
pub(crate) const LOOK_UP: u64 = 256;
/// Compiling one more `else`.
pub(crate) const ELSE: u64 = 16;
/// A call to `ob`, which may go through all the voices.
pub(crate) const OB_CALL: u64 = 64;

/// Going through a guard.
pub(crate) const GUARD: u64 = 8;
/// A built-in's visit to an element, which may be a hole and so be looked for in every prototype.
pub(crate) const ELEMENT: u64 = 4;
/// A built-in's visit to a property.
pub(crate) const KEY: u64 = 8;
/// Writing a number to a hundred places.
pub(crate) const FORMAT: u64 = 256;

/// Any step may read a string to its end, so all count once more for each this many characters in the longest.
pub(crate) const CHARACTERS_IN_A_STEP: u64 = 128;
/// For the memory that the engine takes.
pub(crate) const BYTES_IN_A_STEP: u64 = 16;
/// For going through the properties of an object, which are all in one block.
pub(crate) const BYTES_SCANNED_IN_A_STEP: u64 = 512;

/// For finding which variables the rewriting may take for numbers.
pub(crate) const NAMES_COMPARED_IN_A_STEP: usize = 8;

/// Rewriting one token, which is compared twice with each such variable in scope.
pub(crate) fn reading_token(variables: usize) -> usize {
    4 + 2 * variables / NAMES_COMPARED_IN_A_STEP
}

/// The engine's compiler searches its lists of names and of jumps, in each function around the current one.
pub(crate) fn compiling(tokens: u64, function_depth: u64) -> u64 {
    16 * tokens + tokens.saturating_mul(tokens).saturating_mul(2 + function_depth) / 4096
}

/// Looking for one string in another, which the engine tries at every place.
pub(crate) fn searching(characters: u64, wanted_characters: u64) -> u64 {
    characters * (1 + wanted_characters.min(characters)) / 32
}

/// An exception, whose trace searches the table of lines for each of ten frames.
pub(crate) fn exception(tokens: u64) -> Cost {
    Cost { steps: 128 + tokens / 4, scans: 1 }
}

/// A regular expression, or what in it is not allowed. Folding the case of a class goes through much of Unicode.
pub(crate) fn compiling_pattern(pattern: &str) -> Result<u64, &'static str> {
    if escapes(pattern).any(|escape| matches!(escape, [b'p' | b'P', b'{', ..])) {
        return Err("a Unicode property in a regular expression");
    }
    let classes = pattern.matches(['[', '-']).count()
        + escapes(pattern).filter(|escape| matches!(escape, [b'D' | b'S' | b'W', ..])).count();
    let len = pattern.len() as u64;
    Ok(128 + 16 * len + len * len / 16 + 2048 * classes as u64)
}

/// The 10,000 branches that a match may take between two polls. Between two branches it may go through the whole
/// pattern, and through the whole subject for each backreference.
pub(crate) fn matching(pattern: &str, subject_characters: u64) -> u64 {
    let references = escapes(pattern).filter(|escape| matches!(escape, [b'1'..=b'9' | b'k', ..])).count() as u64;
    3072 + 128 * ((pattern.len() as u64).saturating_sub(8) + references.min(1) * subject_characters)
}

/// What follows each backslash.
fn escapes(pattern: &str) -> impl Iterator<Item = &[u8]> {
    pattern.match_indices('\\').map(|(index, _)| &pattern.as_bytes()[index + 1..])
}
