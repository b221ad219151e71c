//! Operands, and the members of objects and classes.

use super::expressions::{Expression, Shape};
use super::tokens::{Kind, Token};
use super::{Cost, Reader, Result, Scope};
use crate::prices;

impl<'a> Reader<'a> {
    pub(super) fn primary(&mut self) -> Result<Expression> {
        let first = self.draft.len();
        let shape = match (self.token().kind, self.token().text) {
            (_, "(") => self.group()?,
            (_, "[") => self.list("[", "]", 0).map(|_| Shape::Literal)?,
            (_, "{") => self.object().map(|()| Shape::Literal)?,
            (_, "/" | "/=") => self.pattern().map(|()| Shape::Other)?,
            (_, "function") => self.function().map(|()| Shape::Other)?,
            (_, "class") => self.class().map(|()| Shape::Other)?,
            (_, word @ ("async" | "import" | "export")) => return Err(self.unavailable(&format!("`{word}`"))),
            (_, "this") if self.scope.is_this_unchecked => {
                self.take()?;
                self.draft.replace(first, "(__obLineage(this))");
                Shape::Other
            }
            (Kind::Word, name) => {
                self.add_steps(if name == "arguments" { prices::SPREAD } else { 0 });
                self.take()?;
                if name == "using" && self.is_at_declared_name() {
                    return Err(self.unavailable("`using`"));
                }
                self.variables.shape_of(name)
            }
            _ if self.token().is_small_integer() => self.take().map(|_| Shape::Integer)?,
            (Kind::Number, _) => self.take().map(|_| Shape::Number)?,
            (Kind::String, _) => self.take().map(|_| Shape::Text)?,
            (Kind::TemplateHead | Kind::TemplateTail, _) => self.template()?,
            _ => return Err(self.unexpected()),
        };
        Ok(Expression { first, shape })
    }

    fn is_at_declared_name(&self) -> bool {
        let Token { kind, text, starts_line, .. } = self.token();
        kind == Kind::Word && !starts_line && !matches!(text, "in" | "instanceof" | "of")
    }

    fn pattern(&mut self) -> Result<()> {
        self.tokens.read_as_pattern()?;
        self.survey.has_patterns = true;
        self.survey.compiling_steps +=
            prices::compiling_pattern(self.token().text).map_err(|what| self.unavailable(what))?;
        self.add_steps(prices::CALL);
        // In parentheses, it cannot be taken for a division.
        self.take().map(|index| self.draft.wrap(index, "(", ")"))
    }

    pub(super) fn template(&mut self) -> Result<Shape> {
        let mut shape = Shape::Text;
        while self.token().kind == Kind::TemplateHead {
            self.take()?;
            self.expression(true)?;
            if !self.is("}") {
                return Err(self.unexpected());
            }
            self.tokens.read_as_template()?;
            self.add_steps(prices::NUMBER_TO_TEXT);
            shape = Shape::Joint;
        }
        self.take().map(|_| shape)
    }

    fn object(&mut self) -> Result<()> {
        self.take()?;
        self.add_steps(prices::CALL);
        while !self.eat("}")? {
            if self.spread()? {
                self.add(Cost { steps: 0, scans: 1 });
                self.assignment(true)?;
            } else if let Some(key) = self.method_or_key()? {
                self.property_value(key)?;
            }
            if !self.is("}") {
                self.expect(",")?;
            }
        }
        Ok(())
    }

    fn property_value(&mut self, key: Token<'_>) -> Result<()> {
        if self.eat("=")? {
            return self.initializer(|reader| reader.assignment(true).map(drop));
        }
        if self.eat(":")? {
            let value = self.assignment(true)?;
            let may_be_escaped = key.text.contains('\\') && key.text.len() > "'__proto__'".len();
            if key.text.trim_matches(['"', '\'']) == "__proto__" || may_be_escaped {
                self.check_prototype(value.first);
            }
        }
        Ok(())
    }

    /// Reads a whole method, or else returns the first token of the key that it has read.
    fn method_or_key(&mut self) -> Result<Option<Token<'a>>> {
        let star = if self.is("*") { Some(self.take()?) } else { None };
        let key = self.key()?;
        if matches!(key.text, "get" | "set") && star.is_none() && self.is_at_key() {
            self.key()?;
        } else if key.text == "async" && (self.is_at_key() || self.is("*")) {
            return Err(self.unavailable("`async`"));
        } else if star.is_none() && !self.is("(") {
            return Ok(Some(key));
        }
        self.method(star).map(|()| None)
    }

    fn is_at_key(&self) -> bool {
        matches!(self.token().kind, Kind::Word | Kind::String | Kind::Number) || self.is("[")
    }

    fn key(&mut self) -> Result<Token<'a>> {
        let token = self.token();
        if !self.is_at_key() {
            return Err(self.unexpected());
        }
        self.take()?;
        self.add_steps(prices::PROPERTY);
        if token.text == "[" {
            // A function is named after its key, with `get ` in front if it is a getter, so keys could grow.
            self.initializer(|reader| {
                let key = reader.unmeasured_assignment(true)?;
                reader.draft.wrap(key.first, "__obMember(", ")");
                reader.add_steps(prices::NUMBER_TO_TEXT);
                Ok(())
            })?;
            self.expect("]")?;
        }
        Ok(token)
    }

    pub(super) fn class(&mut self) -> Result<()> {
        self.take()?;
        self.add_steps(prices::CLASS);
        if self.token().kind == Kind::Word && !self.is("extends") {
            self.take_binding()?;
        }
        if self.eat("extends")? {
            let base = self.nested(|reader| reader.chain(true))?;
            if self.is("=") {
                return Err(self.bad_target());
            }
            self.draft.wrap(base.first, "__obBase(", ")");
        }
        let (opening, before) = (self.expect("{")?, self.cost);
        let mut has_fields = false;
        while !self.eat("}")? {
            has_fields |= self.nested(Self::class_member)?;
        }
        if has_fields {
            // Fields are set up before any constructor's body can pay for them.
            self.draft.after(opening, format!("#__obFields={};", self.cost - before));
        }
        Ok(())
    }

    /// Returns whether it was a field.
    fn class_member(&mut self) -> Result<bool> {
        if self.eat(";")? {
            return Ok(false);
        }
        let is_static = self.eat("static")?;
        if is_static && self.is("{") {
            return self.static_block().map(|()| false);
        }
        let is_named_static = is_static && !self.is_at_key() && !self.is("*");
        if is_named_static && self.is("(") {
            return self.method(None).map(|()| false);
        }
        if !is_named_static && self.method_or_key()?.is_none() {
            return Ok(false);
        }
        if self.eat("=")? {
            let scope = Scope { is_generator: false, has_sums: None, ..self.scope };
            self.within(scope, |reader| reader.assignment(true))?;
        }
        self.semicolon().map(|()| true)
    }
}
