//! Assignments.
//!
//! Two kinds can be dear. Setting the `length` of an array with holes goes through all its properties, and `+=` may
//! join strings.

use super::expressions::{Expression, Shape};
use super::tokens::Kind;
use super::{Cost, Reader, Refused, Result};
use crate::prices;

/// A property that may be `length`, or an element of a typed array.
pub(super) struct Store {
    /// The index of its `.` or `[`, or of what follows a `?.`.
    opening: usize,
    /// That of its `]`, if it has one.
    closing: Option<usize>,
    is_key_a_number: bool,
}

impl Reader<'_> {
    pub(super) fn dotted_property(&mut self) -> Result<()> {
        if self.is("length") {
            self.stores.push(Store { opening: self.draft.len() - 1, closing: None, is_key_a_number: false });
        }
        self.take().map(drop)
    }

    /// A key that is only read is kept by nothing, so it need not be measured.
    pub(super) fn computed_property(&mut self) -> Result<()> {
        let opening = self.take()?;
        let key = self.unmeasured_expression(true)?;
        let closing = self.expect("]")?;
        self.stores.push(Store { opening, closing: Some(closing), is_key_a_number: key.shape.is_number() });
        self.add_steps(if key.shape.is_integer() { prices::INTEGER_TO_TEXT } else { prices::NUMBER_TO_TEXT });
        Ok(())
    }

    /// Has the properties that `target` assigns to pay. In a pattern, that may be any of them.
    pub(super) fn store(&mut self, target: Expression) {
        let least = if let Shape::Property(opening) = target.shape {
            opening
        } else {
            self.binds_from(target.first);
            target.first
        };
        while let Some(Store { opening, closing, is_key_a_number }) = self.stores.pop_if(|each| each.opening >= least) {
            let Some(closing) = closing else {
                self.add(Cost { steps: 0, scans: 1 });
                continue;
            };
            // What is stored in a typed array is made a number.
            self.add_steps(prices::TEXT_TO_NUMBER);
            if is_key_a_number {
                continue;
            }
            let shortcut = self.lone_token(opening + 1, closing).map(|key| format!("typeof {key}==='number'?+{key}:"));
            self.draft.after(opening, shortcut.unwrap_or_default() + "__obKey((");
            self.draft.before(closing, "))");
        }
    }

    pub(super) fn assign(&mut self, target: Expression, allows_in: bool) -> Result<()> {
        // The engine takes `[a] = b` for an operand, so to it `s + s + [] = []` is a sum, which nothing would measure.
        let is_plain = target.shape.is_name() || matches!(target.shape, Shape::Property(_) | Shape::Literal);
        if !is_plain && self.draft.token(self.draft.len() - 1).text != ")" {
            return Err(self.bad_target());
        }
        if target.shape == Shape::NumberName && !self.is("**=") {
            return self.assign_to_number(target, allows_in);
        }
        self.store(target);
        let joint = match self.token().text {
            "+=" => "+",
            "**=" => ",",
            operator => {
                self.take_operator()?;
                if matches!(operator, "=" | "&&=" | "||=" | "??=") {
                    return self.initializer(|reader| reader.assignment(allows_in).map(drop));
                }
                self.converts(target);
                return self.assignment(allows_in).map(|operand| self.converts(operand));
            }
        };
        // Written out in full, so that not even a setter gets a string before it is measured.
        let old_value = self.second_mention(target)?;
        let operator = self.take()?;
        self.draft.replace(operator, "=");
        let is_text = self.assignment(allows_in)?.shape.is_text();
        let (opening, closing) = if joint == "+" { self.measuring(is_text) } else { ("__obPow(", ")") };
        self.draft.wrap(operator + 1, format!("{old_value}{joint}("), ")");
        self.draft.wrap(operator + 1, opening, closing);
        // `__obText` pays for its own conversion.
        let conversions = if joint == "+" { 0 } else { 2 * prices::TEXT_TO_NUMBER };
        self.add_steps(conversions + prices::CALL + (operator - target.first) as u64);
        Ok(())
    }

    /// If what it gets may be no number, the code will be read again, and not come this way.
    fn assign_to_number(&mut self, target: Expression, allows_in: bool) -> Result<()> {
        let is_arithmetic = !matches!(self.token().text, "=" | "+=" | "&&=" | "||=" | "??=");
        self.take_operator()?;
        self.initializer(|reader| {
            let operand = reader.assignment(allows_in)?;
            if is_arithmetic {
                reader.converts(operand);
            } else if !operand.shape.is_number() {
                reader.variables.spoil_named(reader.draft.token(target.first).text);
            }
            Ok(())
        })
    }

    pub(super) fn bad_target(&self) -> Refused {
        self.tokens.refuse("only a name, a property or a pattern can be assigned to")
    }

    /// Code that reads the target again without evaluating its parts again.
    fn second_mention(&mut self, Expression { first, shape }: Expression) -> Result<String> {
        let last = self.draft.len() - 1;
        let opening = match shape {
            _ if shape.is_name() => return Ok(self.draft.token(first).text.into()),
            Shape::Property(opening) => opening,
            _ => return Err(self.tokens.refuse("only a name or a property can be assigned to, with no parentheses")),
        };
        let key = match self.lone_token(opening + 1, last) {
            _ if self.draft.token(opening).text == "." => format!(".{}", self.draft.token(last).text),
            Some(key) => format!("[{key}]"),
            None if self.lone_token(first, opening).is_some_and(|object| object == "super") => {
                self.draft.after(opening, "__obTarget=(");
                self.draft.before(last, ")");
                "[__obTarget]".into()
            }
            None => {
                // Evaluating the key could change the variable, so both go into it at once.
                self.draft.before(first, "(__obTarget=[");
                self.draft.replace(opening, ",(");
                self.draft.replace(last, ")])[0][__obTarget[1]]");
                self.add_steps(2 * prices::CALL + prices::NUMBER_TO_TEXT);
                return Ok("__obTarget[0][__obTarget[1]]".into());
            }
        };
        let may_be_dear =
            key.starts_with('[') && self.variables.shape_of(self.draft.token(opening + 1).text) != Shape::Counter;
        self.add_steps(if may_be_dear { prices::NUMBER_TO_TEXT } else { 0 });
        if let Some(object) = self.lone_token(first, opening) {
            return Ok(format!("{object} {key}"));
        }
        self.draft.before(first, "(__obTarget=");
        self.draft.after(opening - 1, ")");
        Ok(format!("__obTarget{key}"))
    }

    /// The token from `first` to before `end`, if there is just one and it can be written twice.
    fn lone_token(&self, first: usize, end: usize) -> Option<String> {
        let token = (first + 1 == end).then(|| self.draft.token(first))?;
        (matches!(token.kind, Kind::Word | Kind::Number) && token.text != "yield").then(|| token.text.into())
    }
}
