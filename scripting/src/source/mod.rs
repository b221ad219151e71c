//! Rewrites a script so that it pays for its own work.
//!
//! The engine's operators neither poll nor allocate, so nothing outside the script can count them. Here each function
//! and each turn of a loop is made to pay in advance for its tokens, and the few operators that could make a later
//! token dear are made to tell the [meter](crate::meter). They do so through the [helpers](crate::globals), whose names
//! a script may not use.
//!
//! This is a recogniser, not a validator. It reads patterns as the literals that they resemble, and leaves most
//! mistakes for the engine to report. What it writes has every semicolon and every loop's braces, and no line break
//! that could stand for a semicolon, so the engine either agrees about the structure or refuses the code.

mod draft;
mod expressions;
mod functions;
mod literals;
mod patterns;
mod statements;
mod stores;
mod tokens;
mod variables;

use std::fmt;
use std::ops::{AddAssign, Sub};

use self::draft::Draft;
use self::patterns::PrototypeCheck;
use self::stores::Store;
use self::tokens::{Kind, Token, Tokens};
use self::variables::Variables;
use crate::meter::Meter;
use crate::prices;

/// What the helpers' names start with.
const RESERVED_PREFIX: &str = "__ob";

/// The most statements and expressions inside one another.
const MAX_NESTING: u64 = 100;

/// A syntax error, or syntax that a script may not use.
#[derive(Debug)]
pub(crate) struct Refused {
    pub message: String,
    pub line: u32,
}

type Result<T> = std::result::Result<T, Refused>;

/// What running some code once costs, apart from the loops and functions in it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub steps: u64,
    /// How often it may go through all the properties of an object.
    pub scans: u64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = Self { steps: self.steps + other.steps, scans: self.scans + other.scans };
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { steps: self.steps - other.steps, scans: self.scans - other.scans }
    }
}

/// The call that pays it.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.steps + prices::PAYMENT, self.scans) {
            (steps, 0) => write!(f, "__obPay({steps})"),
            (steps, scans) => write!(f, "__obPay({steps},{scans})"),
        }
    }
}

/// What the meter must know of a script before it runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    pub tokens: u64,
    /// In UTF-16 units.
    pub longest_token: usize,
    pub compiling_steps: u64,
    pub has_patterns: bool,
    pub has_spread: bool,
    pub mentions_arguments: bool,
    pub top_level: Cost,
    /// All the code of its dearest generator, any part of which may be what a resumption runs.
    pub resumption: Cost,
}

/// The code to run in place of `code`. Reading it takes about `stack_bytes` of stack at most, and is paid to `meter`.
pub(crate) fn rewrite(code: &str, stack_bytes: usize, meter: &Meter) -> Result<(String, Survey)> {
    let mut reader = read(code, stack_bytes, meter, Variables::default())?;
    while let Some(variables) = std::mem::take(&mut reader.variables).for_rereading() {
        reader = read(code, stack_bytes, meter, variables)?;
    }
    let Reader { draft, mut survey, cost, deepest_function, .. } = reader;
    (survey.tokens, survey.top_level) = (draft.len() as u64, cost);
    survey.compiling_steps += prices::compiling(survey.tokens, deepest_function);
    Ok((draft.finish(), survey))
}

fn read<'a>(code: &'a str, stack_bytes: usize, meter: &'a Meter, variables: Variables<'a>) -> Result<Reader<'a>> {
    let mut reader = Reader {
        tokens: Tokens::new(code)?,
        meter,
        draft: Draft::default(),
        survey: Survey::default(),
        cost: Cost::default(),
        total: Cost::default(),
        stores: Vec::new(),
        initializers: Vec::new(),
        prototype_checks: Vec::new(),
        variables,
        scope: Scope::default(),
        deepest_function: 0,
        nesting: 0,
        stack_floor: stack_position().saturating_sub(stack_bytes),
    };
    reader.in_scope(Some(0), Reader::statements)?;
    if reader.token().kind == Kind::End { Ok(reader) } else { Err(reader.unexpected()) }
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    meter: &'a Meter,
    draft: Draft<'a>,
    survey: Survey,
    /// Of the innermost stretch that pays for itself, so far.
    cost: Cost,
    /// Of all that has been read.
    total: Cost,
    /// The properties that may yet turn out to be assigned to, in the order in which they end.
    stores: Vec<Store>,
    /// The first token, the last and the cost of what may yet turn out to be evaluated in a list of parameters.
    initializers: Vec<(usize, usize, Cost)>,
    /// Those that may yet turn out to be in a pattern.
    prototype_checks: Vec<PrototypeCheck>,
    variables: Variables<'a>,
    scope: Scope,
    deepest_function: u64,
    nesting: u64,
    stack_floor: usize,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    function_depth: u64,
    is_generator: bool,
    /// In a constructor's parameters, `this` can be used before the body has checked its prototypes.
    is_this_unchecked: bool,
    /// Whether this body uses the variables that sums are tested in. `None` where there is no body to declare them.
    has_sums: Option<bool>,
}

impl<'a> Reader<'a> {
    fn token(&self) -> Token<'a> {
        self.tokens.current
    }

    /// Whether the current token is this punctuator or word. No token of another kind is spelt like one.
    fn is(&self, text: &str) -> bool {
        self.tokens.current.text == text
    }

    /// Takes the current token, and returns its index.
    fn take(&mut self) -> Result<usize> {
        let token = self.token();
        if token.kind == Kind::End {
            return Err(self.unexpected());
        }
        if token.kind == Kind::Word && token.text.trim_start_matches('#').starts_with(RESERVED_PREFIX) {
            return Err(self.tokens.refuse(format!("names that start with {RESERVED_PREFIX} are reserved")));
        }
        if token.text.len() > self.survey.longest_token {
            self.survey.longest_token = self.survey.longest_token.max(token.text.encode_utf16().count());
        }
        self.survey.mentions_arguments |= token.text == "arguments";
        // The engine looks ahead to the end of each bracket, so it reads a token once for each level.
        self.survey.compiling_steps += self.nesting;
        self.add_steps(1);
        self.pay_to_read(prices::reading_token(self.variables.open_count()))?;
        self.variables.note(token, self.draft.len());
        self.draft.push(token);
        self.tokens.advance().map(|()| self.draft.len() - 1)
    }

    /// The meter knows why, if this fails.
    fn pay_to_read(&self, steps: usize) -> Result<()> {
        self.meter.pay_flat(steps as u64).map_err(|_| self.unexpected())
    }

    fn eat(&mut self, text: &str) -> Result<bool> {
        if self.is(text) { self.take().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, text: &str) -> Result<usize> {
        if self.is(text) { self.take() } else { Err(self.tokens.refuse(format!("expecting '{text}'"))) }
    }

    fn unexpected(&self) -> Refused {
        match self.token() {
            Token { kind: Kind::End, .. } => self.tokens.refuse("unexpected end of the script"),
            Token { text, .. } => self.tokens.refuse(format!("unexpected '{text:.40}'")),
        }
    }

    fn unavailable(&self, what: &str) -> Refused {
        self.tokens.refuse(format!("{what} is not available in a script"))
    }

    fn add(&mut self, cost: Cost) {
        self.cost += cost;
        self.total += cost;
    }

    fn add_steps(&mut self, steps: u64) {
        self.add(Cost { steps, scans: 0 });
    }

    /// Every recursion goes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING || stack_position() < self.stack_floor {
            return Err(self.tokens.refuse("the code is nested too deeply"));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Reads a stretch that may pay for itself, and returns its cost.
    fn apart(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<Cost> {
        let (outer, first) = (std::mem::take(&mut self.cost), self.draft.len());
        read(self)?;
        let inner = std::mem::replace(&mut self.cost, outer);
        // Its variables are set up, and its closures made, by the code around it.
        self.add_steps((self.draft.len() - first) as u64 / prices::TOKENS_SET_UP_IN_A_STEP);
        Ok(inner)
    }
}
