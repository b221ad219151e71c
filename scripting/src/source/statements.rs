//! Statements, and the payments of loops and blocks.

use super::expressions::Expression;
use super::tokens::Kind;
use super::{Cost, Reader, Refused, Result};
use crate::prices;

/// A block of more steps than this pays for itself, so that a branch which is not taken costs little.
const LONG_BLOCK_STEPS: u64 = 384;

impl Reader<'_> {
    pub(super) fn statement(&mut self) -> Result<()> {
        self.draft.start_statement();
        self.nested(|reader| match reader.token().text {
            "{" => reader.block(LONG_BLOCK_STEPS),
            ";" => reader.take().map(drop),
            "if" => reader.branches(),
            "for" | "while" | "do" => reader.in_scope(None, Self::repetition),
            "switch" => reader.cases(),
            "try" => reader.attempt(),
            "function" => reader.function(),
            "class" => reader.class(),
            // It would turn any name into a property.
            "with" => Err(reader.unavailable("`with`")),
            _ => reader.simple_statement(),
        })
    }

    /// A branch, a loop's body, or what a label names. There `let` could only be a name.
    fn lone_statement(&mut self) -> Result<()> {
        if self.is("let") { Err(self.misplaced_let()) } else { self.statement() }
    }

    fn misplaced_let(&self) -> Refused {
        self.tokens.refuse("`let` can only declare names, in a block or in the head of a loop")
    }

    fn simple_statement(&mut self) -> Result<()> {
        match self.token().text {
            "var" | "let" | "const" => self.declarations(true)?,
            keyword @ ("return" | "throw" | "break" | "continue" | "debugger") => {
                self.take()?;
                match keyword {
                    _ if self.is_at_end_of_statement() => {}
                    "break" | "continue" => _ = self.take()?,
                    _ => _ = self.expression(true)?,
                }
            }
            _ => {
                if self.expression(true)?.shape.is_name() && self.eat(":")? {
                    return self.lone_statement();
                }
            }
        }
        self.semicolon()
    }

    pub(super) fn is_at_end_of_statement(&self) -> bool {
        self.is(";") || self.is("}") || self.token().starts_line || self.token().kind == Kind::End
    }

    pub(super) fn semicolon(&mut self) -> Result<()> {
        if !self.is_at_end_of_statement() {
            return Err(self.unexpected());
        }
        self.any_semicolon()
    }

    fn any_semicolon(&mut self) -> Result<()> {
        if !self.eat(";")? {
            self.draft.after(self.draft.len() - 1, ";");
        }
        Ok(())
    }

    fn declarations(&mut self, allows_in: bool) -> Result<()> {
        let keyword = self.token().text;
        self.take()?;
        loop {
            // Anything else would make `let` a name, and what follows an operation on it.
            let is_name = self.token().kind == Kind::Word && !self.is("in") && !self.is("instanceof");
            if !is_name && !self.is("[") && !self.is("{") {
                return Err(if keyword == "let" { self.misplaced_let() } else { self.unexpected() });
            }
            let target = self.primary()?;
            self.binds_from(target.first);
            let is_number = self.eat("=")? && self.assignment(allows_in)?.shape.is_number();
            if is_number && target.shape.is_name() && keyword != "var" {
                self.open_number(target.first, keyword == "const")?;
            }
            if !self.eat(",")? {
                return Ok(());
            }
        }
    }

    /// A block, which pays for itself if it has at least this many steps.
    fn block(&mut self, least_steps: u64) -> Result<()> {
        let opening = self.expect("{")?;
        self.statements_after(opening, least_steps)?;
        self.expect("}").map(drop)
    }

    fn statements_after(&mut self, opening: usize, least_steps: u64) -> Result<()> {
        // What one `case` declares is in scope for them all.
        let block_start = Some(opening).filter(|_| self.draft.token(opening).text == "{");
        let cost = self.apart(|reader| reader.in_scope(block_start, Self::statements))?;
        if cost.steps >= least_steps {
            self.draft.after(opening, format!("{cost};"));
        } else {
            self.cost += cost;
        }
        Ok(())
    }

    pub(super) fn statements(&mut self) -> Result<()> {
        while !matches!(self.token().text, "}" | "case" | "default") && self.token().kind != Kind::End {
            self.statement()?;
        }
        Ok(())
    }

    fn condition(&mut self) -> Result<()> {
        self.expect("(")?;
        self.expression(true)?;
        self.expect(")").map(drop)
    }

    fn branches(&mut self) -> Result<()> {
        while self.eat("if")? {
            self.condition()?;
            self.lone_statement()?;
            if !self.eat("else")? {
                return Ok(());
            }
            // The engine does recurse, and so reads this much more slowly.
            self.survey.compiling_steps += prices::ELSE;
        }
        self.lone_statement()
    }

    fn cases(&mut self) -> Result<()> {
        self.take()?;
        self.condition()?;
        self.expect("{")?;
        while !self.eat("}")? {
            if !self.eat("default")? {
                self.expect("case")?;
                self.expression(true)?;
            }
            let colon = self.expect(":")?;
            self.statements_after(colon, LONG_BLOCK_STEPS)?;
        }
        Ok(())
    }

    /// A handler always pays, so that a script which has been stopped cannot go on in one.
    fn attempt(&mut self) -> Result<()> {
        self.take()?;
        self.block(u64::MAX)?;
        if self.eat("catch")? {
            if self.is("(") {
                let first = self.draft.len();
                self.condition()?;
                self.binds_from(first);
            }
            self.block(0)?;
        }
        if self.eat("finally")? { self.block(0) } else { Ok(()) }
    }

    /// Each turn pays for the body and the head. The code around the loop pays for the head once more.
    fn repetition(&mut self) -> Result<()> {
        let keyword = self.token().text;
        self.take()?;
        let mut head = match keyword {
            "for" => self.for_head()?,
            "while" => self.apart(Self::condition)?,
            _ => Cost::default(),
        };
        let first = self.draft.len();
        let mut turn =
            self.apart(|reader| if reader.is("{") { reader.block(u64::MAX) } else { reader.lone_statement() })?;
        self.draft.after(self.draft.len() - 1, "}");
        if keyword == "do" {
            self.expect("while")?;
            head = self.apart(Self::condition)?;
            self.any_semicolon()?;
        }
        self.cost += head;
        turn += head;
        self.draft.before(first, format!("{{{turn};"));
        Ok(())
    }

    /// Returns the cost of the part that is run on every turn.
    fn for_head(&mut self) -> Result<Cost> {
        let first = self.expect("(")? + 1;
        let mut target: Option<Expression> = None;
        let start = self.apart(|reader| {
            match reader.token().text {
                ";" => {}
                "var" | "let" | "const" => reader.declarations(false)?,
                _ => target = Some(reader.expression(false)?),
            }
            target.filter(|_| !reader.is(";")).into_iter().for_each(|target| reader.store(target));
            Ok(())
        })?;
        if self.is("in") || self.is("of") {
            self.add(if self.is("in") { prices::FOR_IN } else { Cost::default() });
            self.take()?;
            self.expression(true)?;
            return self.expect(")").map(|_| start);
        }
        self.cost += start;
        self.open_counter(first);
        // Each turn has its own copy of the variables.
        let copying = Cost { steps: start.steps / prices::TOKENS_SET_UP_IN_A_STEP, scans: 0 };
        self.apart(|reader| {
            reader.add(copying);
            for end in [";", ")"] {
                reader.expect(";")?;
                if !reader.is(end) {
                    reader.expression(true)?;
                }
            }
            reader.expect(")").map(drop)
        })
    }
}
