//! Functions, which pay as they start.

use super::tokens::Kind;
use super::{Cost, Reader, Result, Scope};
use crate::prices;

/// Parameters are bound before the body can pay for them, so there is a limit to them, default values aside.
const MAX_PARAMETER_STEPS: u64 = 2048;

/// `new F` makes an object whose prototype is whatever the script has put in `F.prototype`.
const LINEAGE_CHECK: &str = "new.target&&__obLineage(this);";

impl Reader<'_> {
    pub(super) fn function(&mut self) -> Result<()> {
        self.take()?;
        let star = if self.is("*") { Some(self.take()?) } else { None };
        if self.token().kind == Kind::Word {
            self.take_binding()?;
        }
        self.parameters_and_body(star, star.is_none())
    }

    /// `star` is the index of a generator's `*`.
    pub(super) fn method(&mut self, star: Option<usize>) -> Result<()> {
        self.parameters_and_body(star, false)
    }

    fn parameters_and_body(&mut self, star: Option<usize>, is_constructor: bool) -> Result<()> {
        let (first, total_before) = (self.draft.len(), self.total);
        let scope = self.inner_scope(star.is_some());
        let is_this_unchecked = is_constructor || scope.is_this_unchecked;
        let parameters = self.apart(|reader| {
            let scope = Scope { is_this_unchecked, is_generator: false, ..scope };
            reader.within(scope, |reader| reader.list("(", ")", 0).map(drop))
        })?;
        self.check_parameters(first, parameters)?;
        let is_strict =
            self.within(scope, |reader| reader.body(parameters, if is_constructor { LINEAGE_CHECK } else { "" }))?;

        if let Some(star) = star {
            // A generator's `prototype` is a link in a chain too, and no code of it runs when that link is made. So
            // the real generator is made afresh for each call, where the script cannot change it.
            self.draft.replace(star, "");
            let mode = if is_strict { "'use strict';" } else { "" };
            self.draft.wrap(first, format!("(){{{mode}return __obGenerate(function*"), ",this,arguments)}");
            let (most, own) = (self.survey.resumption, self.total - total_before);
            self.survey.resumption = Cost { steps: most.steps.max(own.steps), scans: most.scans.max(own.scans) };
        }
        Ok(())
    }

    /// Reads on from the `=>`. The parameters began at `first`, when the cost was `before`.
    pub(super) fn arrow(&mut self, first: usize, before: Cost, allows_in: bool) -> Result<()> {
        let parameters = self.cost - before;
        self.check_parameters(first, parameters)?;
        self.take()?;
        let scope = self.inner_scope(false);
        self.within(scope, |reader| {
            if reader.is("{") {
                return reader.body(parameters, "").map(drop);
            }
            let first = reader.draft.len();
            let mut cost = reader.apart(|reader| reader.assignment(allows_in).map(drop))?;
            cost += parameters;
            reader.draft.wrap(first, format!("({cost},"), ")");
            Ok(())
        })
    }

    pub(super) fn static_block(&mut self) -> Result<()> {
        let scope = self.inner_scope(false);
        self.within(scope, |reader| reader.body(Cost::default(), "").map(drop))
    }

    fn inner_scope(&mut self, is_generator: bool) -> Scope {
        let function_depth = self.scope.function_depth + 1;
        self.deepest_function = self.deepest_function.max(function_depth);
        self.add_steps(prices::CLOSURE);
        Scope { function_depth, is_generator, has_sums: None, ..self.scope }
    }

    pub(super) fn within<T>(&mut self, scope: Scope, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = read(self);
        self.scope = outer;
        result
    }

    /// Returns whether it says "use strict", which the payment must follow.
    fn body(&mut self, parameters: Cost, prologue: &str) -> Result<bool> {
        let mut is_strict = false;
        self.scope.has_sums = Some(false);
        let (mut opening, initializers) = (self.expect("{")?, self.initializers.len());
        let block_start = opening;
        let mut cost = self.apart(|reader| {
            while reader.token().kind == Kind::String {
                let first = reader.draft.len();
                reader.statement()?;
                let is_directive = (first + 1..reader.draft.len()).all(|index| reader.draft.token(index).text == ";");
                if !is_directive {
                    break;
                }
                is_strict |= matches!(reader.draft.token(first).text, "'use strict'" | "\"use strict\"");
                opening = reader.draft.len() - 1;
            }
            reader.in_scope(Some(block_start), Self::statements)
        })?;
        self.initializers.truncate(initializers);
        cost += parameters;
        let variables = if self.scope.has_sums == Some(true) { "var __obSum,__obNaN=0/0;" } else { "" };
        self.draft.after(opening, format!("{cost};{prologue}{variables}"));
        self.expect("}").map(|_| is_strict)
    }

    /// Reads a default value or a computed key, which must pay for itself if it turns out to be among parameters.
    pub(super) fn initializer(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (first, before, outer) = (self.draft.len(), self.cost, self.initializers.len());
        read(self)?;
        self.evaluates_from(first);
        self.initializers.truncate(outer);
        self.initializers.push((first, self.draft.len() - 1, self.cost - before));
        Ok(())
    }

    fn check_parameters(&mut self, first: usize, mut unpaid: Cost) -> Result<()> {
        self.binds_from(first);
        while let Some((first, last, cost)) = self.initializers.pop_if(|initializer| initializer.0 >= first) {
            if last > first {
                self.draft.before(first, format!("({cost},"));
                self.draft.after(last, ")");
                unpaid.steps = unpaid.steps.saturating_sub(cost.steps);
            }
        }
        if unpaid.steps > MAX_PARAMETER_STEPS {
            return Err(self.tokens.refuse("the list of parameters is too long"));
        }
        Ok(())
    }
}
