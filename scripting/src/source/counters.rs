//! The `i` of `for (let i = 0; …)`, which stays a whole number if only `++` and `--` change it.
//!
//! Loops are what spends a budget, and most of a turn's price is for conversions that such a number never needs. Each
//! loop's is trusted at first. If anything in the loop may bind or assign to that name, the code is read again.

use super::Reader;
use super::tokens::Token;

#[derive(Default)]
pub(super) struct Counters<'a> {
    /// Of the loops that are being read, outermost first.
    open: Vec<Counter<'a>>,
    /// By loop, in the order of the code: whether its counter may be something else.
    is_spoilt: Vec<bool>,
    loops_read: usize,
}

struct Counter<'a> {
    name: &'a str,
    loop_number: usize,
    /// The index of the last token that was spelt like it.
    last_mention: usize,
}

impl Counters<'_> {
    /// What a second reading starts with, if one is needed.
    pub(super) fn for_second_reading(self) -> Option<Self> {
        self.is_spoilt.contains(&true).then(|| Self { is_spoilt: self.is_spoilt, ..Self::default() })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.open.iter().any(|counter| counter.name == name && !self.is_spoilt[counter.loop_number])
    }

    pub(super) fn note(&mut self, token: Token<'_>, index: usize) {
        self.open.iter_mut().filter(|each| each.name == token.text).for_each(|each| each.last_mention = index);
    }

    /// Distrusts those that the tokens from `first` on mention.
    pub(super) fn spoil_from(&mut self, first: usize) {
        for counter in self.open.iter().filter(|counter| counter.last_mention >= first) {
            self.is_spoilt[counter.loop_number] = true;
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn close_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }
}

impl Reader<'_> {
    /// Opens a counter if the first part of a loop's head, from `first` on, has declared one and nothing else.
    pub(super) fn open_counter(&mut self, first: usize) {
        if self.draft.len() != first + 4 {
            return;
        }
        let [keyword, name, sign, value] = [0, 1, 2, 3].map(|offset| self.draft.token(first + offset));
        // Each function has an `arguments` of its own, which no token declares.
        if (keyword.text, sign.text) == ("let", "=") && value.is_small_integer() && name.text != "arguments" {
            let Counters { open, is_spoilt, loops_read } = &mut self.counters;
            open.push(Counter { name: name.text, loop_number: *loops_read, last_mention: first });
            *loops_read += 1;
            is_spoilt.resize(is_spoilt.len().max(*loops_read), false);
        }
    }

    /// Takes a token that is bound as a name.
    pub(super) fn take_binding(&mut self) -> super::Result<()> {
        self.take().map(|index| self.binds_from(index))
    }
}
