//! Fields as Spine writes them. Unlike in OpenBone, one that is missing or refers to nothing is an error.

use bumpalo::Bump;
use glam::DVec2;
use hashbrown::HashMap;

use crate::Color;
use crate::format::json::{Json, quoted};
use crate::format::node::Node;
use crate::format::spine::checks::Fault;
use crate::format::spine::enumerations::Enumeration;

/// All the items, or `None` if any is missing. It goes on after a fault, so that the others are reported too.
pub(super) fn every<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut all = Some(Vec::with_capacity(items.size_hint().0));
    for item in items {
        match (&mut all, item) {
            (Some(all), Some(item)) => all.push(item),
            _ => all = None,
        }
    }
    all
}

/// The same, in an arena.
pub(super) fn every_in<T: Default>(arena: &Bump, items: impl ExactSizeIterator<Item = Option<T>>) -> Option<&[T]> {
    let mut are_all_there = true;
    let all = arena
        .alloc_slice_fill_iter(items.inspect(|item| are_all_there &= item.is_some()).map(Option::unwrap_or_default));
    are_all_there.then_some(all)
}

/// The indices of the things of one kind. Of two with one name, the first is found.
pub(super) struct Names<'a> {
    noun: &'static str,
    indices: HashMap<&'a str, usize>,
    count: usize,
}

impl<'a> Names<'a> {
    pub(super) fn new(noun: &'static str, in_order: impl IntoIterator<Item = &'a str>) -> Self {
        let in_order = in_order.into_iter();
        let mut names = Self { noun, indices: HashMap::with_capacity(in_order.size_hint().0), count: 0 };
        in_order.enumerate().for_each(|(index, name)| names.add(name, index));
        names
    }

    pub(super) fn add(&mut self, name: &'a str, index: usize) {
        self.indices.entry(name).or_insert(index);
        self.count += 1;
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Reports nothing.
    pub(super) fn get(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub(super) fn find(&self, name: &str, place: Node<'_>) -> Option<usize> {
        let index = self.get(name);
        if index.is_none() {
            let message = format!("there is no {} {}; add one, or correct the reference", self.noun, quoted(name));
            place.error("unknown-reference", message);
        }
        index
    }

    /// What a required field refers to.
    pub(super) fn in_field(&self, object: Node<'_>, key: &str) -> Option<usize> {
        self.in_value(object.needed(key)?)
    }

    /// What the entries of a list refer to.
    pub(super) fn in_list(&self, object: Node<'_>, key: &str) -> Option<Vec<usize>> {
        every(object.list(key).map(|entry| self.in_value(entry)))
    }

    /// What the keys of a map refer to, with their values. Those that refer to nothing are reported and left out.
    pub(super) fn in_keys<'n>(&self, map: Node<'n>) -> impl Iterator<Item = (usize, Node<'n>)> {
        map.as_map().filter_map(|(name, value)| Some((self.find(name, value)?, value)))
    }

    fn in_value(&self, value: Node<'_>) -> Option<usize> {
        self.find(value.as_name()?, value)
    }

    /// Something that need not be there: `None` is no fault, and an unknown name only gets a warning.
    pub(super) fn in_optional_field(&self, object: Node<'_>, key: &str) -> Option<usize> {
        let index = self.get(object.word(key)?);
        if index.is_none() {
            object.at(key).warn_unknown(self.noun);
        }
        index
    }
}

impl<'a> Node<'a> {
    /// Reports a check's fault here.
    #[inline]
    pub(super) fn check<T>(self, checked: Result<T, Fault>) -> Option<T> {
        checked.map_err(|fault| self.error(fault.code, fault.message)).ok()
    }

    #[cold]
    fn refuse<T>(self, wanted: &str) -> Option<T> {
        self.error("bad-value", format!("{} cannot be used; write {wanted} here", self.json.describe()));
        None
    }

    /// A field, unless it is absent or null. That is no fault.
    #[inline]
    pub(super) fn given(self, key: &str) -> Option<Self> {
        self.field(key).filter(|field| !matches!(field.json, Json::Null))
    }

    pub(super) fn needed(self, key: &str) -> Option<Self> {
        let field = self.given(key);
        if field.is_none() {
            self.error("missing-field", format!("this needs `{key}`; add it"));
        }
        field
    }

    /// The members of an object whose keys are names.
    pub(super) fn as_map(self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        self.as_object().unwrap_or(self).members()
    }

    pub(super) fn map(self, key: &str) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        self.section(key).members()
    }

    /// The key under which this value is a member of a map.
    pub(super) fn named(self, key: &'a str) -> Option<&'a str> {
        if key.is_empty() {
            self.error("missing-field", "this has an empty name; give it one");
        }
        Some(key).filter(|key| !key.is_empty())
    }

    pub(super) fn as_name(self) -> Option<&'a str> {
        match self.json {
            Json::String(name) if !name.is_empty() => Some(name),
            _ => self.refuse("a name"),
        }
    }

    pub(super) fn name(self) -> Option<&'a str> {
        self.needed("name")?.as_name()
    }

    #[inline]
    pub(super) fn as_float(self) -> Option<f64> {
        match *self.json {
            Json::Number(number) if (number as f32).is_finite() => Some(number),
            Json::Number(_) => self.refuse("a number that fits in 32 bits"),
            _ => self.refuse("a number"),
        }
    }

    #[inline]
    pub(super) fn float(self, key: &str, absent: f64) -> f64 {
        self.given(key).and_then(Self::as_float).unwrap_or(absent)
    }

    pub(super) fn floats<const N: usize>(self, keys: [&str; N], absent: f64) -> [f64; N] {
        keys.map(|key| self.float(key, absent))
    }

    pub(super) fn float_pair(self, keys: [&str; 2], absent: f64) -> DVec2 {
        self.floats(keys, absent).into()
    }

    pub(super) fn as_floats(self) -> Option<Vec<f64>> {
        every(self.entries().map(Self::as_float))
    }

    #[inline]
    pub(super) fn as_integer(self) -> Option<i32> {
        match *self.json {
            Json::Number(number) if f64::from(number as i32) == number => Some(number as i32),
            _ => self.refuse("a whole number that fits in 32 bits"),
        }
    }

    #[inline]
    pub(super) fn as_unsigned(self) -> Option<usize> {
        usize::try_from(self.as_integer()?).ok().or_else(|| self.refuse("a number that is not negative"))
    }

    pub(super) fn unsigned(self, key: &str, absent: usize) -> usize {
        self.given(key).and_then(Self::as_unsigned).unwrap_or(absent)
    }

    pub(super) fn needed_color(self, key: &str) -> Option<Color> {
        let field = self.needed(key)?;
        let color = if let Json::String(text) = field.json { Color::from_hex(text) } else { None };
        color.or_else(|| field.refuse("a colour such as \"ff8800ff\""))
    }

    /// The choice that `word` names, which is this value or the key that it is under.
    pub(super) fn choose<T: Copy>(self, word: &str, choices: &Enumeration<T>) -> Option<T> {
        let chosen = choices.by_word(word);
        if chosen.is_none() {
            let message = format!("there is no {} {}; write one of {}", choices.noun, quoted(word), choices.words());
            self.error("unknown-choice", message);
        }
        chosen
    }

    /// Like [`Self::choose`], for what can be left out. `None` comes with a warning.
    pub(super) fn choose_or_skip<T: Copy>(self, word: &str, choices: &Enumeration<T>) -> Option<T> {
        let chosen = choices.by_word(word);
        if chosen.is_none() {
            let (noun, word, known) = (choices.noun, quoted(word), choices.words());
            self.warn("unknown-choice", format!("there is no {noun} {word}, so this is skipped; write one of {known}"));
        }
        chosen
    }

    pub(super) fn as_one_of<T: Copy>(self, choices: &Enumeration<T>) -> Option<T> {
        self.choose(self.as_name()?, choices)
    }

    pub(super) fn one_of<T: Copy>(self, key: &str, choices: &Enumeration<T>, absent: T) -> T {
        self.given(key).and_then(|field| field.as_one_of(choices)).unwrap_or(absent)
    }
}
