//! Variables that are sure to hold numbers, so that using one needs no conversion and joins no strings.
//!
//! There are two kinds. The `i` of `for (let i = 0; …)` stays a whole number if only `++` and `--` change it, and the
//! `x` of `let x = a * b` stays a number if only numbers are assigned to it. Each is trusted at first. If anything in
//! its scope may bind that name again, or assign something else to it, the code is read again without that trust.

use super::expressions::Shape;
use super::tokens::Token;
use super::{Reader, Result};
use crate::prices;

/// Each token is compared with all that are in scope, so the rest are not trusted.
const MAX_OPEN: usize = 48;

/// Distrusting one may spoil those that it is assigned to, and so on. The last reading trusts none.
const MAX_REREADINGS: u8 = 3;

#[derive(Default)]
pub(super) struct Variables<'a> {
    /// Those in scope, outermost first.
    open: Vec<Variable<'a>>,
    /// By the index of the token that declares one: whether it may hold something else.
    is_spoilt: Vec<bool>,
    has_misjudged: bool,
    rereadings: u8,
    /// The index of the first token that a `let` would be in scope for, if that is known.
    block_start: Option<usize>,
}

struct Variable<'a> {
    name: &'a str,
    shape: Shape,
    declaration: usize,
    /// The index of the last token that was spelt like it.
    last_mention: usize,
}

impl<'a> Variables<'a> {
    /// What another reading starts with, if one is needed.
    pub(super) fn for_rereading(self) -> Option<Self> {
        let Self { is_spoilt, has_misjudged, rereadings, .. } = self;
        has_misjudged.then(|| Self { is_spoilt, rereadings: rereadings + 1, ..Self::default() })
    }

    pub(super) fn shape_of(&self, name: &str) -> Shape {
        let trusted = self.open.iter().rfind(|each| each.name == name).filter(|each| !self.is_spoilt[each.declaration]);
        trusted.map_or(Shape::Name, |variable| variable.shape)
    }

    pub(super) fn open_count(&self) -> usize {
        self.open.len()
    }

    pub(super) fn note(&mut self, token: Token<'_>, index: usize) {
        self.open.iter_mut().filter(|each| each.name == token.text).for_each(|each| each.last_mention = index);
    }

    /// Distrusts those that the tokens from `first` on mention.
    pub(super) fn spoil_from(&mut self, first: usize) {
        self.spoil(&|variable| variable.last_mention >= first);
    }

    pub(super) fn spoil_named(&mut self, name: &str) {
        self.spoil(&|variable| variable.name == name);
    }

    fn spoil(&mut self, is_affected: &dyn Fn(&Variable<'_>) -> bool) {
        for variable in self.open.iter().filter(|variable| is_affected(variable)) {
            self.has_misjudged |= !std::mem::replace(&mut self.is_spoilt[variable.declaration], true);
        }
    }

    /// Each function has an `arguments` of its own, which no token declares. Beyond ASCII, the engine may take two
    /// spellings for one name, such as `é` and `Ã©`.
    fn can_open(&self, name: &str) -> bool {
        self.open.len() < MAX_OPEN && self.rereadings < MAX_REREADINGS && name != "arguments" && name.is_ascii()
    }

    fn open(&mut self, name: &'a str, shape: Shape, declaration: usize) {
        self.open.push(Variable { name, shape, declaration, last_mention: declaration });
        self.is_spoilt.resize(self.is_spoilt.len().max(declaration + 1), false);
    }
}

impl Reader<'_> {
    /// Reads to the end of a scope. It began at `block_start`, if its `let` and `const` may be trusted.
    pub(super) fn in_scope(&mut self, block_start: Option<usize>, read: fn(&mut Self) -> Result<()>) -> Result<()> {
        let (open, outer) =
            (self.variables.open.len(), std::mem::replace(&mut self.variables.block_start, block_start));
        read(self)?;
        self.variables.open.truncate(open);
        self.variables.block_start = outer;
        Ok(())
    }

    /// Opens a counter if the first part of a loop's head, from `first` on, has declared one and nothing else.
    pub(super) fn open_counter(&mut self, first: usize) {
        if self.draft.len() != first + 4 {
            return;
        }
        let [keyword, name, sign, value] = [0, 1, 2, 3].map(|offset| self.draft.token(first + offset));
        if (keyword.text, sign.text) == ("let", "=") && value.is_small_integer() && self.variables.can_open(name.text) {
            self.variables.open(name.text, Shape::Counter, first + 1);
        }
    }

    /// Opens the variable that a `let` or a `const` has just declared, at this index, and given a number.
    pub(super) fn open_number(&mut self, declaration: usize, is_constant: bool) -> Result<()> {
        let name = self.draft.token(declaration).text;
        let Some(block_start) = self.variables.block_start.filter(|_| self.variables.can_open(name)) else {
            return Ok(());
        };
        self.variables.open(name, Shape::NumberName, declaration);
        // A function that has been read already could assign to it.
        let mut earlier = if is_constant { 0..0 } else { block_start..self.draft.len() };
        self.pay_to_read(earlier.len() / prices::NAMES_COMPARED_IN_A_STEP)?;
        let is_mention = |index| {
            index != declaration
                && self.draft.token(index).text == name
                && self.draft.token(index.max(1) - 1).text != "."
        };
        self.variables.is_spoilt[declaration] |= earlier.any(is_mention);
        Ok(())
    }

    /// Takes a token that is bound as a name.
    pub(super) fn take_binding(&mut self) -> Result<()> {
        self.take().map(|index| self.binds_from(index))
    }
}
