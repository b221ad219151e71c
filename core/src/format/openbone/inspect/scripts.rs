//! Scripts. They are compiled but not run, so what they use is judged from their text.

use hashbrown::HashSet;

use crate::format::Compile;
use crate::format::node::Node;
use crate::model::Model;

/// The words and the strings in a script. Quotes are not paired up, so it errs towards finding too much.
pub(super) type Mentions<'a> = HashSet<&'a str>;

/// Returns what each script mentions.
pub(super) fn check<'m>(root: Node<'_>, model: &'m Model, compile: Compile<'_>) -> Vec<Mentions<'m>> {
    for (node, code) in root.objects("scripts").zip(&*model.scripts) {
        if let Err(fault) = compile(code) {
            let message = format!("script {} does not compile, so it never runs; correct it: {fault}", node.title());
            node.at("code").breach("script-syntax", message);
        }
    }
    let ends_word = |letter: char| !letter.is_alphanumeric() && !"_$".contains(letter);
    model.scripts.iter().map(|code| code.split(ends_word).chain(code.split(['"', '\'', '`'])).collect()).collect()
}
