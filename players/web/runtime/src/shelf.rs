//! What JavaScript holds by number.

use crate::Refusal;

pub(crate) struct Shelf<T>(Vec<Option<Box<T>>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Shelf<T> {
    pub(crate) fn add(&mut self, item: T) -> usize {
        let handle = self.0.iter().position(Option::is_none).unwrap_or_else(|| {
            self.0.push(None);
            self.0.len() - 1
        });
        self.0[handle] = Some(Box::new(item));
        handle
    }

    pub(crate) fn get(&mut self, handle: usize) -> Result<&mut T, Refusal> {
        self.0.get_mut(handle).and_then(Option::as_deref_mut).ok_or_else(|| Refusal("it has been disposed of".into()))
    }

    pub(crate) fn remove(&mut self, handle: usize) {
        if let Some(place) = self.0.get_mut(handle) {
            *place = None;
        }
    }
}
