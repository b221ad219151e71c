use std::ops::{Deref, Index, IndexMut};

use hashbrown::HashMap;

use super::Id;
use crate::SharedStr;

/// What an object of a document is called.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// What other objects call it.
    pub id: SharedStr,
    /// What people call it.
    pub name: SharedStr,
}

impl Label {
    /// The name, or the id if there is no name.
    pub fn display(&self) -> &SharedStr {
        if self.name.is_empty() { &self.id } else { &self.name }
    }
}

/// Which object a string finds when it fits several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precedence {
    /// The last with that id, and failing that the first with that name.
    IdsFirst,
    /// The first with that id or that name.
    FirstMatch,
}

/// A list of labelled objects. It dereferences to a slice.
#[derive(Debug)]
pub struct Table<I, T> {
    items: Vec<T>,
    labels: Vec<Label>,
    by_id: HashMap<SharedStr, I>,
    /// Only the names that find another object than the same string does as an id.
    by_name: HashMap<SharedStr, I>,
    precedence: Precedence,
}

impl<I: Id, T> Table<I, T> {
    pub(crate) fn new(precedence: Precedence) -> Self {
        Self { items: Vec::new(), labels: Vec::new(), by_id: HashMap::new(), by_name: HashMap::new(), precedence }
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.items.reserve(count);
        self.labels.reserve(count);
        self.by_id.reserve(count);
    }

    pub(crate) fn push(&mut self, label: Label, item: T) -> I {
        let id = I::from_index(self.items.len());
        let entry = self.by_id.entry(label.id.clone()).or_insert(id);
        if self.precedence == Precedence::IdsFirst {
            *entry = id;
            if !self.by_name.is_empty() {
                self.by_name.remove(&label.id);
            }
        }
        if label.name != label.id && !self.by_id.contains_key(&label.name) {
            self.by_name.entry(label.name.clone()).or_insert(id);
        }
        self.items.push(item);
        self.labels.push(label);
        id
    }

    /// The object with this id, as documents refer to it.
    pub fn by_id(&self, id: &str) -> Option<I> {
        self.by_id.get(id).copied()
    }

    /// The object with this id or name, as hosts and scripts refer to it.
    #[inline]
    pub fn find(&self, id_or_name: &str) -> Option<I> {
        self.by_name.get(id_or_name).or_else(|| self.by_id.get(id_or_name)).copied()
    }

    /// What the object is called.
    pub fn label(&self, id: I) -> &Label {
        &self.labels[id.to_index()]
    }

    /// What hosts are told that the object is called: see [`Label::display`].
    pub fn name(&self, id: I) -> &SharedStr {
        self.label(id).display()
    }

    /// What all the objects are called, in order.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The ids of all the objects, in order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = I> + DoubleEndedIterator + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    /// All the objects with their ids, in order.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }
}

impl<I: Id, T> Default for Table<I, T> {
    fn default() -> Self {
        Self::new(Precedence::FirstMatch)
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.to_index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.to_index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::BoneId;

    fn find(precedence: Precedence, wanted: &str) -> Option<usize> {
        let mut table = Table::<BoneId, ()>::new(precedence);
        for (id, name) in [("a", "b"), ("b", "c"), ("a", "c")] {
            table.push(Label { id: id.into(), name: name.into() }, ());
        }
        table.find(wanted).map(Id::to_index)
    }

    #[test]
    fn precedence_settles_a_clash() {
        assert_eq!(
            ["a", "b", "c", "d"].map(|text| find(Precedence::IdsFirst, text)),
            [Some(2), Some(1), Some(1), None]
        );
        assert_eq!(
            ["a", "b", "c", "d"].map(|text| find(Precedence::FirstMatch, text)),
            [Some(0), Some(0), Some(1), None]
        );
    }
}
