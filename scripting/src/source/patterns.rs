//! Patterns, which are read as the literals that they resemble, and known for what they are only afterwards.

use super::Reader;
use super::draft::Wrapping;

/// The check on the value of a `__proto__` key. In a pattern that value is a target, and sets no prototype.
pub(super) struct PrototypeCheck {
    first: usize,
    wrapping: Wrapping,
}

impl Reader<'_> {
    /// Checks the prototypes of the value from `first` to the last token that was read.
    pub(super) fn check_prototype(&mut self, first: usize) {
        let wrapping = self.draft.removable_wrap(first, "__obLineage(", ")");
        self.prototype_checks.push(PrototypeCheck { first, wrapping });
    }

    /// Notes that the tokens from `first` on are evaluated, even if a pattern holds them.
    pub(super) fn evaluates_from(&mut self, first: usize) {
        while self.prototype_checks.pop_if(|check| check.first >= first).is_some() {}
    }

    /// Must be told of each stretch of tokens, from `first` to the last that was read, that binds or assigns to names.
    pub(super) fn binds_from(&mut self, first: usize) {
        self.variables.spoil_from(first);
        while let Some(check) = self.prototype_checks.pop_if(|check| check.first >= first) {
            self.draft.remove(check.wrapping);
        }
    }
}
