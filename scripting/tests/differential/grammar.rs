//! Grows programs from `grammar.txt`, and spoils them a little.
//!
//! Each of its lines is a capital letter and what that may stand for, with ` | ` between several. `S` is a statement.

use std::sync::LazyLock;

const GRAMMAR: &str = include_str!("grammar.txt");

/// What goes between two tokens, other than a space.
const GAPS: [&str; 12] = ["\n", "\n", "\n", "", "", "\r", "\u{2028}", "\u{a0}", "/**/", "/*\n*/", "//\n", "\n-->\n"];

static RULES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    GRAMMAR.lines().flat_map(|line| line[1..].split(" | ").map(|choice| (&line[..1], choice))).collect()
});

static TOKENS: LazyLock<Vec<&str>> = LazyLock::new(|| GRAMMAR.split_whitespace().collect());

/// Gives a number below its argument.
pub(crate) type Dice<'a> = &'a mut dyn FnMut(usize) -> usize;

/// Whether the code has no word of three letters or more that the grammar lacks, and so names no built-in.
pub(crate) fn has_only_its_words(code: &str) -> bool {
    let mut words = code.split(|character: char| !character.is_ascii_alphabetic());
    words.all(|word| word != "ob" && (word.len() < 3 || GRAMMAR.contains(word)))
}

pub(crate) fn program(below: Dice<'_>) -> String {
    let mut code = String::new();
    grow("S", 2 + below(4), &mut code, below);
    (0..below(3)).fold(code, |code, _| mutate(&code, below))
}

/// Changes a token or the gap after it.
pub(crate) fn mutate(code: &str, below: Dice<'_>) -> String {
    let mut tokens = Vec::from_iter(code.split_inclusive(' ').map(String::from));
    tokens.push(String::new());
    let (index, mut other) = (below(tokens.len()), String::new());
    grow(TOKENS[below(TOKENS.len())], below(3), &mut other, below);
    let token = &mut tokens[index];
    match below(6) {
        0 => token.clear(),
        1 => *token = other,
        2 => token.push_str(&other),
        3 => token.insert(0, '\n'),
        _ => *token = token.trim_end().to_owned() + GAPS[below(GAPS.len())],
    }
    tokens.concat()
}

fn grow(symbol: &str, depth: usize, code: &mut String, below: Dice<'_>) {
    let is_simple = |choice: &str| !choice.split(' ').any(|part| matches!(part, "S" | "P" | "M" | "T" | "E"));
    let choices = RULES.iter().filter(|(name, choice)| *name == symbol && (depth > 0 || is_simple(choice)));
    match Vec::from_iter(choices.map(|rule| rule.1)) {
        choices if choices.is_empty() => code.extend([symbol, " "]),
        choices => {
            let parts = choices[below(choices.len())].split_whitespace();
            parts.for_each(|part| grow(part, depth.saturating_sub(1), code, below));
        }
    }
}
