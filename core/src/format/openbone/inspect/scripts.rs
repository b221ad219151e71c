//! Scripts. They are compiled but not run, so what they use is judged from their text.

use hashbrown::HashSet;

use crate::format::Compile;
use crate::format::node::Node;
use crate::model::Model;

/// A check takes a few seconds over this much of the code that is slowest to compile.
const MAX_COMPILED_BYTES: usize = 4 << 20;

/// Making an engine takes as long as compiling this much.
const ENGINE_BYTES: usize = 1 << 10;

/// The words and the strings in a script. Quotes are not paired up, so it errs towards finding too much.
pub(super) type Mentions<'a> = HashSet<&'a str>;

/// Returns what each script mentions.
pub(super) fn check<'m>(root: Node<'_>, model: &'m Model, compile: Compile<'_>) -> Vec<Mentions<'m>> {
    let mut compiled_bytes = 0;
    for (node, code) in root.objects("scripts").zip(&*model.scripts) {
        compiled_bytes += ENGINE_BYTES + code.len();
        if compiled_bytes > MAX_COMPILED_BYTES {
            node.warn("too-large", "there is too much code to compile from here on; split the document");
            break;
        }
        if let Err(fault) = compile(code) {
            let message = format!("script {} does not compile, so it never runs; correct it: {fault}", node.title());
            node.at("code").breach("script-syntax", message);
        }
    }
    let ends_word = |letter: char| !letter.is_alphanumeric() && !"_$".contains(letter);
    model.scripts.iter().map(|code| code.split(ends_word).chain(code.split(['"', '\'', '`'])).collect()).collect()
}
