//! Operators, calls and properties.

use super::tokens::Kind;
use super::{Reader, Result};
use crate::prices;

/// An expression that has just been read.
#[derive(Clone, Copy)]
pub(super) struct Expression {
    pub first: usize,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Sure to give a number or a boolean.
    Number,
    /// Sure to give a number that is whole and not huge, and so quick to write out.
    Integer,
    /// The name of a [loop's counter](super::variables), which is such a number.
    Counter,
    /// The name of a [variable](super::variables) that holds only numbers.
    NumberName,
    /// It may join strings, so its value must be [measured](Reader::measure) before anything can keep it.
    Sum,
    /// The same, but sure to give a string.
    Joint,
    /// Sure to give a string that has been measured.
    Text,
    Name,
    /// With the index of its `.` or `[`.
    Property(usize),
    /// An array or an object, written out. It may yet turn out to be a pattern.
    Literal,
    Other,
}

impl Shape {
    pub(super) fn is_integer(self) -> bool {
        matches!(self, Self::Integer | Self::Counter)
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::NumberName) || self.is_integer()
    }

    pub(super) fn is_name(self) -> bool {
        matches!(self, Self::Name | Self::Counter | Self::NumberName)
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Joint)
    }
}

/// Of a binary operator. Higher binds tighter.
fn precedence(operator: &str, allows_in: bool) -> Option<u8> {
    Some(match operator {
        "??" | "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" | "===" | "!==" => 6,
        "<" | ">" | "<=" | ">=" | "instanceof" => 7,
        "in" if allows_in => 7,
        "<<" | ">>" | ">>>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        "**" => 11,
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn expression(&mut self, allows_in: bool) -> Result<Expression> {
        self.unmeasured_expression(allows_in).map(|expression| self.measure(expression))
    }

    pub(super) fn assignment(&mut self, allows_in: bool) -> Result<Expression> {
        self.unmeasured_assignment(allows_in).map(|expression| self.measure(expression))
    }

    pub(super) fn unmeasured_expression(&mut self, allows_in: bool) -> Result<Expression> {
        let mut expression = self.unmeasured_assignment(allows_in)?;
        while self.eat(",")? {
            self.assignment(allows_in)?;
            expression.shape = Shape::Other;
        }
        Ok(expression)
    }

    /// Joining costs the engine nothing, so thirty doublings would otherwise make a string of a gigabyte.
    fn measure(&mut self, expression: Expression) -> Expression {
        if !matches!(expression.shape, Shape::Sum | Shape::Joint) {
            return expression;
        }
        let is_text = expression.shape.is_text();
        let (opening, closing) = self.measuring(is_text);
        self.draft.wrap(expression.first, opening, closing);
        // The helper pays for the last conversion, if the sum turns out to be a string.
        self.cost.steps -= prices::NUMBER_TO_TEXT;
        self.total.steps -= prices::NUMBER_TO_TEXT;
        Expression { shape: if is_text { Shape::Text } else { Shape::Other }, ..expression }
    }

    /// What goes before and after a sum. Most are numbers, and in a function's body they need no call.
    pub(super) fn measuring(&mut self, is_text: bool) -> (&'static str, &'static str) {
        match &mut self.scope.has_sums {
            Some(has_sums) if !is_text => *has_sums = true,
            _ => return ("__obText(", ")"),
        }
        // A number plus NaN is NaN, which is false. A string plus NaN is never empty.
        ("((__obSum=", ")+__obNaN?__obText(__obSum):__obSum)")
    }

    pub(super) fn unmeasured_assignment(&mut self, allows_in: bool) -> Result<Expression> {
        self.nested(|reader| {
            let (first, before) = (reader.draft.len(), reader.cost);
            if reader.is("yield") {
                return reader.yielding(allows_in).map(|()| Expression { first, shape: Shape::Other });
            }
            let left = reader.binary(0, allows_in)?;
            match reader.token().text {
                "=>" => reader.arrow(first, before, allows_in)?,
                "?" => {
                    reader.take()?;
                    reader.assignment(true)?;
                    reader.expect(":")?;
                    reader.assignment(allows_in)?;
                }
                "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "**=" | "<<=" | ">>=" | ">>>=" | "&=" | "|=" | "^="
                | "&&=" | "||=" | "??=" => reader.assign(left, allows_in)?,
                _ => return Ok(left),
            }
            Ok(Expression { first, shape: Shape::Other })
        })
    }

    fn yielding(&mut self, allows_in: bool) -> Result<()> {
        // Elsewhere the engine would take it for a name, and `yield + text` for a sum.
        if !self.scope.is_generator {
            return Err(self.tokens.refuse("`yield` is outside a generator"));
        }
        self.take()?;
        if self.is_at_end_of_statement() || matches!(self.token().text, ")" | "]" | "," | ":") {
            return Ok(());
        }
        self.eat("*")?;
        self.assignment(allows_in).map(drop)
    }

    fn binary(&mut self, least_precedence: u8, allows_in: bool) -> Result<Expression> {
        let mut left = self.unary()?;
        while let Some(binding) = precedence(self.token().text, allows_in).filter(|&each| each >= least_precedence) {
            let operator = self.token().text;
            let passes_on_operand = matches!(operator, "??" | "||" | "&&" | "instanceof");
            if passes_on_operand {
                self.measure(left);
            }
            let index = self.take_operator()?;
            let right = self.nested(|reader| reader.binary(binding + u8::from(operator != "**"), allows_in))?;
            if !passes_on_operand && !matches!(operator, "+" | "in" | "===" | "!==") {
                self.converts(left);
                self.converts(right);
            }
            left.shape = match operator {
                _ if passes_on_operand => {
                    self.measure(right);
                    Shape::Other
                }
                "+" if left.shape.is_text() || right.shape.is_text() => Shape::Joint,
                "+" if !(left.shape.is_number() && right.shape.is_number()) => Shape::Sum,
                "+" | "-" | "*" | "%" if left.shape.is_integer() && right.shape.is_integer() => Shape::Integer,
                "|" | "^" | "&" | "<<" | ">>" | ">>>" => Shape::Integer,
                _ => Shape::Number,
            };
            // `instanceof` hands its left side to a function, which may be a built-in.
            if matches!(left.shape, Shape::Sum | Shape::Joint) || matches!(operator, "in" | "instanceof") {
                self.add_steps(prices::NUMBER_TO_TEXT);
            } else if operator == "**" {
                // The engine's own uses the platform's `pow`.
                self.draft.replace(index, ",");
                self.draft.wrap(left.first, "__obPow(", ")");
                self.add_steps(prices::CALL);
            }
        }
        Ok(left)
    }

    /// Notes that an operand is made a number.
    pub(super) fn converts(&mut self, operand: Expression) {
        self.add_steps(if operand.shape.is_number() { 0 } else { prices::TEXT_TO_NUMBER });
    }

    pub(super) fn take_operator(&mut self) -> Result<usize> {
        let divides = self.is("/") || self.is("/=");
        let index = self.take()?;
        if divides {
            // Should the engine see a regular expression start here, it ends at once and is followed by an error.
            self.draft.after(index, "/*)*/");
        }
        Ok(index)
    }

    fn unary(&mut self) -> Result<Expression> {
        let (first, operator) = (self.draft.len(), self.token().text);
        let changed = match operator {
            "!" | "~" | "+" | "-" | "++" | "--" | "typeof" | "void" | "delete" => {
                self.take()?;
                let operand = self.nested(Self::unary)?;
                if !matches!(operator, "!" | "typeof" | "void" | "delete") {
                    self.converts(operand);
                }
                Some(operand).filter(|_| matches!(operator, "++" | "--"))
            }
            _ => {
                let operand = self.chain(true)?;
                if self.token().starts_line || !(self.is("++") || self.is("--")) {
                    return Ok(operand);
                }
                self.step(operand);
                self.converts(operand);
                self.take()?;
                None
            }
        };
        changed.into_iter().for_each(|target| self.step(target));
        Ok(Expression { first, shape: if operator == "typeof" { Shape::Other } else { Shape::Number } })
    }

    /// For the operand of `++` or `--`.
    fn step(&mut self, target: Expression) {
        if !matches!(target.shape, Shape::Counter | Shape::NumberName) {
            self.store(target);
        }
    }

    /// An operand with its properties, and with its calls if `takes_calls`.
    pub(super) fn chain(&mut self, takes_calls: bool) -> Result<Expression> {
        let mut expression = if self.is("new") { self.nested(Self::construction)? } else { self.primary()? };
        loop {
            let is_template = matches!(self.token().kind, Kind::TemplateHead | Kind::TemplateTail);
            if !(is_template || matches!(self.token().text, "." | "?." | "[") || takes_calls && self.is("(")) {
                return Ok(expression);
            }
            self.measure(expression);
            let index = self.draft.len();
            let is_dotted = self.eat(".")? || self.eat("?.")?;
            expression.shape = Shape::Property(index);
            if is_dotted && self.token().kind == Kind::Word {
                self.dotted_property()?;
            } else if self.is("[") {
                self.computed_property()?;
            } else {
                expression.shape = Shape::Other;
                self.add_steps(prices::CALL);
                _ = if is_template { self.template()? } else { self.list("(", ")", prices::NUMBER_TO_TEXT)? };
            }
            self.evaluates_from(expression.first);
        }
    }

    fn construction(&mut self) -> Result<Expression> {
        let first = self.take()?;
        if self.eat(".")? {
            self.expect("target")?;
        } else {
            let may_be_measured = self.is("(") || self.token().kind == Kind::TemplateHead;
            self.chain(false).map(|constructor| self.measure(constructor))?;
            if may_be_measured {
                // Or `new` would take the helper for its constructor.
                self.draft.wrap(first + 1, "(", ")");
            }
            self.add_steps(prices::CALL);
            if self.is("(") {
                self.list("(", ")", prices::NUMBER_TO_TEXT)?;
            }
        }
        Ok(Expression { first, shape: Shape::Other })
    }

    /// Arguments, parameters or an array's elements. What is called may be a built-in that wants numbers or strings, so
    /// there is a price for each item that is no integer.
    pub(super) fn list(&mut self, opening: &str, closing: &str, item_steps: u64) -> Result<Shape> {
        self.expect(opening)?;
        while !self.eat(closing)? {
            if !self.is(",") {
                self.spread()?;
                let item = self.assignment(true)?;
                self.add_steps(if item.shape.is_integer() { 0 } else { item_steps });
            }
            if !self.is(closing) {
                self.expect(",")?;
            }
        }
        Ok(Shape::Other)
    }

    /// Takes a `...` if there is one.
    pub(super) fn spread(&mut self) -> Result<bool> {
        let is_spread = self.eat("...")?;
        self.survey.has_spread |= is_spread;
        self.add_steps(if is_spread { prices::SPREAD } else { 0 });
        Ok(is_spread)
    }

    /// An expression in parentheses, or the parameters of an arrow function.
    pub(super) fn group(&mut self) -> Result<Shape> {
        self.take()?;
        let mut shape = None;
        while !self.eat(")")? {
            self.spread()?;
            let item = self.unmeasured_assignment(true)?;
            let is_alone = shape.is_none() && self.is(")");
            shape = Some(match item.shape {
                Shape::Number | Shape::Integer | Shape::Sum | Shape::Joint if is_alone => item.shape,
                _ => {
                    self.measure(item);
                    Shape::Other
                }
            });
            if !self.is(")") {
                self.expect(",")?;
            }
        }
        Ok(shape.unwrap_or(Shape::Other))
    }
}
