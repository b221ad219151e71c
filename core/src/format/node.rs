//! Reading a JSON tree leniently, and reporting what is wrong with it.

use std::cell::RefCell;
use std::fmt::{Display, Write};

use glam::DVec2;
use hashbrown::HashMap;

use super::json::{Json, is_same_key, quoted};
use super::spelling::nearest;
use crate::built_with::{EXPLANATIONS, TOOLS, WARNINGS};
use crate::model::{Id, Table};
use crate::{Color, Finding, LoadError, Place, Severity, Value};

/// Of each severity. Beyond this, more would help nobody.
const MAX_FINDINGS: usize = 1000;

const MAX_NAMES_COMPARED: usize = 1 << 18;

/// For a check's searches that could take the product of two counts.
const MAX_SEARCH_STEPS: usize = 1 << 26;

/// A name is copied and compared for each thing that refers to it.
const MAX_NAME_BYTES: usize = 1024;

/// Where loaders report to.
///
/// A finding is filed under the address of its value, and paths are worked out in one walk at the end, so that a sound
/// document pays nothing for them.
#[derive(Default)]
pub(super) struct Collector {
    reports: RefCell<Reports>,
    is_checking: bool,
}

#[derive(Default)]
struct Reports {
    by_address: HashMap<usize, Vec<Finding>>,
    /// By severity.
    counts: [usize; 2],
    /// In search of likely ones.
    names_compared: usize,
    search_steps: usize,
}

impl Collector {
    pub(super) fn new(is_checking: bool) -> Self {
        Self { is_checking, ..Self::default() }
    }

    /// What was read, with its warnings, unless an error was reported.
    pub(super) fn conclude<T>(&self, root: &Json<'_>, read: Option<T>) -> Result<(T, Vec<Finding>), LoadError> {
        if !EXPLANATIONS {
            let has_failed = self.reports.borrow().counts[Severity::Error as usize] > 0;
            return Ok((read.filter(|_| !has_failed).ok_or_else(Finding::unexplained)?, Vec::new()));
        }
        LoadError::conclude(read, self.finish(root))
    }

    /// The findings, in the order of the file.
    pub(super) fn finish(&self, root: &Json<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        locate(root, &mut String::new(), &mut self.reports.take().by_address, &mut findings);
        findings
    }
}

fn address(json: &Json<'_>) -> usize {
    std::ptr::from_ref(json).addr()
}

/// Whether a path has this key after a dot, and not quoted in brackets.
pub(super) fn is_bare_key(key: &str) -> bool {
    // A web page does without the tables of Unicode.
    let is_plain = if TOOLS { char::is_alphanumeric } else { |each: char| each.is_ascii_alphanumeric() };
    (1..=60).contains(&key.len()) && key.chars().all(|each| is_plain(each) || each == '_')
}

fn locate(json: &Json<'_>, path: &mut String, pending: &mut HashMap<usize, Vec<Finding>>, located: &mut Vec<Finding>) {
    if pending.is_empty() {
        return;
    }
    for finding in pending.remove(&address(json)).into_iter().flatten() {
        located.push(Finding {
            place: if path.is_empty() { Place::File } else { Place::JsonPath(path.clone()) },
            ..finding
        });
    }
    let length = path.len();
    let mut descend = |child, step: std::fmt::Arguments<'_>| {
        // Writing to a string cannot fail.
        let _ = path.write_fmt(step);
        locate(child, path, pending, located);
        path.truncate(length);
    };
    match json {
        Json::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| descend(item, format_args!("[{index}]")))
        }
        Json::Object(members) => {
            for (key, value) in *members {
                match is_bare_key(key) {
                    true => descend(value, format_args!("{}{key}", if length == 0 { "" } else { "." })),
                    false => descend(value, format_args!("[{}]", quoted(key))),
                }
            }
        }
        _ => {}
    }
}

pub(super) fn unknown_choice<'k>(written: &str, known: impl Iterator<Item = &'k str>) -> String {
    format!("{} is not known; write one of {}", quoted(written), known.collect::<Vec<_>>().join(", "))
}

/// A value of the tree. A field of the wrong type counts as absent, and is reported.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub json: &'a Json<'a>,
    collector: &'a Collector,
}

impl<'a> Node<'a> {
    pub(super) fn new(json: &'a Json<'a>, collector: &'a Collector) -> Self {
        Self { json, collector }
    }

    /// Messages are literals or `format_args!`, so that a build which does not report them loses their words too.
    #[inline(always)]
    pub(super) fn warn(self, code: &'static str, message: impl Display) {
        if WARNINGS {
            self.report(Severity::Warning, code, &message);
        }
    }

    #[inline(always)]
    pub(super) fn error(self, code: &'static str, message: impl Display) {
        match EXPLANATIONS {
            true => self.report(Severity::Error, code, &message),
            false => self.collector.reports.borrow_mut().counts[Severity::Error as usize] = 1,
        }
    }

    /// Whether a limit allows something. Its refusal is reported here.
    pub(super) fn is_granted(self, spent: Result<(), Finding>) -> bool {
        spent.map_err(|refusal| self.error(refusal.code, refusal.message)).is_ok()
    }

    /// Reports what is broken but can be played around: a warning when loading, and an error in a check.
    #[inline(always)]
    pub(super) fn breach(self, code: &'static str, message: impl Display) {
        if WARNINGS {
            self.report(if self.is_checking() { Severity::Error } else { Severity::Warning }, code, &message);
        }
    }

    pub(super) fn is_checking(self) -> bool {
        TOOLS && self.collector.is_checking
    }

    /// Whether something has been reported at this very value.
    pub(super) fn has_findings(self) -> bool {
        self.collector.reports.borrow().by_address.contains_key(&address(self.json))
    }

    /// The name that was probably meant. Only a check searches, and only so often, as each search reads all the names.
    pub(super) fn likely<'k>(self, written: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
        let compared = &mut self.collector.reports.borrow_mut().names_compared;
        let may_search = self.is_checking() && *compared < MAX_NAMES_COMPARED;
        may_search.then(|| nearest(written, known.into_iter().take(MAX_NAMES_COMPARED).inspect(|_| *compared += 1)))?
    }

    /// Whether a check can still afford a search of about this many steps.
    pub(super) fn may_search(self, steps: usize) -> bool {
        let spent = &mut self.collector.reports.borrow_mut().search_steps;
        *spent = spent.saturating_add(steps);
        *spent <= MAX_SEARCH_STEPS
    }

    #[cold]
    fn report(self, severity: Severity, code: &'static str, message: &dyn Display) {
        let message = message.to_string();
        let reports = &mut *self.collector.reports.borrow_mut();
        if reports.counts[severity as usize] < MAX_FINDINGS {
            let here = reports.by_address.entry(address(self.json)).or_default();
            let finding = Finding { severity, code, place: Place::File, line: None, message };
            // A field may be read more than once, and a check may take a warning of the loader's more seriously.
            match here.iter_mut().find(|earlier| earlier.message == finding.message) {
                Some(earlier) => earlier.severity = earlier.severity.max(severity),
                None => {
                    here.push(finding);
                    reports.counts[severity as usize] += 1;
                }
            }
        }
    }

    #[inline]
    fn expect<T>(self, wanted: &str, value: Option<T>) -> Option<T> {
        if WARNINGS && value.is_none() && !matches!(self.json, Json::Null) {
            self.warn_wrong_type(wanted);
        }
        value
    }

    #[cold]
    fn warn_wrong_type(self, wanted: &str) {
        self.warn("wrong-type", format!("{} is ignored; write {wanted} here", self.json.describe()));
    }

    pub(super) fn as_number(self) -> Option<f64> {
        self.expect("a number", if let Json::Number(number) = self.json { Some(*number) } else { None })
    }

    pub(super) fn as_bool(self) -> Option<bool> {
        self.expect("true or false", if let Json::Bool(flag) = self.json { Some(*flag) } else { None })
    }

    pub(super) fn as_text(self) -> Option<&'a str> {
        self.expect("a string", if let Json::String(text) = self.json { Some(*text) } else { None })
    }

    pub(super) fn as_color(self) -> Option<Color> {
        let text = self.as_text().filter(|text| !text.is_empty())?;
        self.expect("a colour such as \"#ff8800\"", Color::from_hex(text))
    }

    pub(super) fn as_object(self) -> Option<Self> {
        self.expect("an object", matches!(self.json, Json::Object(_)).then_some(self))
    }

    pub(super) fn as_value(self) -> Value {
        let value = match self.json {
            Json::Null => Some(Value::Null),
            Json::Bool(flag) => Some((*flag).into()),
            Json::Number(number) => Some((*number).into()),
            Json::String(text) => Some((*text).into()),
            Json::Array(_) | Json::Object(_) => None,
        };
        self.expect("a number, a string, true or false", value).unwrap_or_default()
    }

    /// The entry of `choices` that this string names.
    pub(super) fn as_choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let text = self.as_text()?;
        let chosen = choices.iter().find(|choice| choice.0 == text);
        if WARNINGS && chosen.is_none() {
            self.warn("unknown-choice", unknown_choice(text, choices.iter().map(|choice| choice.0)));
        }
        Some(chosen?.1)
    }

    /// The object of `table` that this id refers to. An empty string refers to nothing, and is no fault.
    pub(super) fn as_reference<I: Id, T>(self, kind: &str, table: &Table<I, T>) -> Option<I> {
        let id = self.as_text()?;
        let found = table.by_id(id);
        if WARNINGS && found.is_none() && !id.is_empty() {
            match table.find(id) {
                Some(named) => {
                    let (name, id) = (quoted(id), quoted(&table.label(named).id));
                    self.breach("unknown-reference", format!("{name} is the name of a {kind}; write its id, {id}"));
                }
                None => self.report_unknown(kind, id, table.labels().iter().map(|label| &*label.id)),
            }
        }
        found
    }

    pub(super) fn warn_unknown(self, kind: &str) {
        if WARNINGS {
            let name = if let Json::String(text) = self.json { quoted(text) } else { self.json.describe() };
            self.breach("unknown-reference", format!("there is no {kind} {name}; add one, or correct the reference"));
        }
    }

    /// Reports that `name` is none of `known`.
    #[cold]
    pub(super) fn report_unknown<'k>(self, kind: &str, name: &str, known: impl IntoIterator<Item = &'k str>) {
        // A field may be read more than once, and the searches may have run out in between.
        if WARNINGS && !self.has_findings() {
            let advice = match self.likely(name, known) {
                Some(likely) => format!("did you mean {}?", quoted(likely)),
                None => "add one, or correct the reference".into(),
            };
            self.breach("unknown-reference", format!("there is no {kind} {}; {advice}", quoted(name)));
        }
    }

    /// The entries of a list.
    pub(super) fn entries(self) -> impl ExactSizeIterator<Item = Self> + Clone + use<'a> {
        let items = self.expect("a list", if let Json::Array(items) = self.json { Some(&items[..]) } else { None });
        items.unwrap_or_default().iter().map(move |json| Self { json, ..self })
    }

    /// The members of an object, in file order.
    pub(super) fn members(self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let members = if let Json::Object(members) = self.json { &members[..] } else { &[] };
        members.iter().map(move |(key, json)| (*key, Self { json, ..self }))
    }

    /// A field, even if it is null.
    #[inline]
    pub(super) fn field(self, key: &str) -> Option<Self> {
        self.members().find_map(|(name, value)| is_same_key(name, key).then_some(value))
    }

    /// Where to report a fault of a field: at the field, or at this object if it is absent.
    pub(super) fn at(self, key: &str) -> Self {
        self.field(key).unwrap_or(self)
    }

    pub(super) fn number(self, key: &str) -> Option<f64> {
        self.field(key)?.as_number()
    }

    pub(super) fn number_or(self, key: &str, default: f64) -> f64 {
        self.number(key).unwrap_or(default)
    }

    /// Several numbers that are 0 when absent.
    pub(super) fn numbers<const N: usize>(self, keys: [&str; N]) -> [f64; N] {
        keys.map(|key| self.number_or(key, 0.0))
    }

    pub(super) fn point(self, x_key: &str, y_key: &str) -> DVec2 {
        self.numbers([x_key, y_key]).into()
    }

    pub(super) fn bool(self, key: &str) -> Option<bool> {
        self.field(key)?.as_bool()
    }

    /// False when absent.
    pub(super) fn flag(self, key: &str) -> bool {
        self.bool(key).unwrap_or(false)
    }

    pub(super) fn text(self, key: &str) -> Option<&'a str> {
        self.field(key)?.as_text()
    }

    /// An id or a name.
    pub(super) fn label(self, key: &str) -> Option<&'a str> {
        let name = self.text(key)?;
        if name.len() > MAX_NAME_BYTES {
            self.at(key).error("too-large", format_args!("is over {MAX_NAME_BYTES} bytes long; shorten it"));
        }
        Some(name)
    }

    /// A string that counts as absent when it is empty.
    pub(super) fn word(self, key: &str) -> Option<&'a str> {
        self.text(key).filter(|text| !text.is_empty())
    }

    /// A `src`, or an empty string.
    pub(super) fn source(self) -> String {
        super::with_slashes(self.text("src").unwrap_or_default()).into()
    }

    pub(super) fn color(self, key: &str) -> Option<Color> {
        self.field(key)?.as_color()
    }

    pub(super) fn value(self, key: &str) -> Value {
        self.field(key).map(Self::as_value).unwrap_or_default()
    }

    /// `absent` if there is no such string, and `None` if it is none of the choices.
    pub(super) fn choice<T: Copy>(self, key: &str, choices: &[(&str, T)], absent: T) -> Option<T> {
        self.text(key).map_or(Some(absent), |_| self.at(key).as_choice(choices))
    }

    /// The first of the choices, unless the field names another.
    pub(super) fn choice_or_first<T: Copy>(self, key: &str, choices: &[(&str, T)]) -> T {
        self.field(key).and_then(|field| field.as_choice(choices)).unwrap_or(choices[0].1)
    }

    /// A field that the object is of no use without.
    pub(super) fn required(self, key: &str) -> Option<Self> {
        let field = self.field(key).filter(|field| !matches!(field.json, Json::Null | Json::String("")));
        if field.is_none() {
            self.breach("missing-field", format_args!("this has no effect without `{key}`; add it"));
        }
        field
    }

    pub(super) fn reference<I: Id, T>(self, key: &str, kind: &str, table: &Table<I, T>) -> Option<I> {
        self.field(key)?.as_reference(kind, table)
    }

    pub(super) fn required_reference<I: Id, T>(self, key: &str, kind: &str, table: &Table<I, T>) -> Option<I> {
        self.required(key)?.as_reference(kind, table)
    }

    /// Those of a list of ids that refer to something.
    pub(super) fn references<I: Id, T>(self, key: &str, kind: &str, table: &Table<I, T>) -> Vec<I> {
        self.list(key).filter_map(|entry| entry.as_reference(kind, table)).collect()
    }

    pub(super) fn object(self, key: &str) -> Option<Self> {
        self.field(key)?.as_object()
    }

    /// The object, or one with no fields if it is absent.
    pub(super) fn section(self, key: &str) -> Self {
        self.object(key).unwrap_or(Self { json: &Json::Null, ..self })
    }

    pub(super) fn list(self, key: &str) -> impl ExactSizeIterator<Item = Self> + Clone + use<'a> {
        self.field(key).unwrap_or(Self { json: &Json::Null, ..self }).entries()
    }

    /// The objects of a list.
    pub(super) fn objects(self, key: &str) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.list(key).filter_map(Self::as_object)
    }

    /// A flat list of numbers, two at a time.
    pub(super) fn pairs(self, key: &str) -> Vec<DVec2> {
        let numbers: Vec<f64> = self.list(key).map(|entry| entry.as_number().unwrap_or(0.0)).collect();
        let (pairs, odd) = numbers.as_chunks();
        if !odd.is_empty() {
            self.at(key)
                .error("bad-count", format_args!("has {} numbers; write an x and a y for each point", numbers.len()));
        }
        pairs.iter().map(|&pair| pair.into()).collect()
    }
}
