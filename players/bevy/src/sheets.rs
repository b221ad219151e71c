//! The draw buffers that players share for one frame.
//!
//! Each task draws its players into one, so that it writes memory in order and keeps its working memory in the cache.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;
use ossein::DrawBuffer;

#[derive(Resource, Default)]
pub(crate) struct Sheets {
    frame: u64,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    /// This frame's, by number. One is missing while a pen has it.
    used: Vec<Option<Arc<DrawBuffer>>>,
    /// The render world may still be reading some of them.
    spare: Vec<Arc<DrawBuffer>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SheetId {
    frame: u64,
    number: usize,
}

/// One task's use of the sheets. It takes one only when it has something to draw.
pub(crate) struct Pen<'a> {
    sheets: &'a Sheets,
    held: Option<(SheetId, Arc<DrawBuffer>)>,
}

impl Sheets {
    pub(crate) fn begin_frame(&mut self) {
        self.frame += 1;
        let Stock { used, spare } = &mut *self.stock();
        spare.extend(used.drain(..).flatten());
    }

    pub(crate) fn pen(&self) -> Pen<'_> {
        Pen { sheets: self, held: None }
    }

    /// `None` if it is of an earlier frame.
    pub(crate) fn get(&self, id: SheetId) -> Option<Arc<DrawBuffer>> {
        self.stock().used.get(id.number).filter(|_| id.frame == self.frame)?.clone()
    }

    fn take(&self) -> (SheetId, Arc<DrawBuffer>) {
        let Stock { used, spare } = &mut *self.stock();
        let free = spare.iter().rposition(|sheet| Arc::strong_count(sheet) == 1);
        let mut sheet = free.map(|index| spare.remove(index)).unwrap_or_default();
        blank(&mut sheet);
        used.push(None);
        (SheetId { frame: self.frame, number: used.len() - 1 }, sheet)
    }

    fn stock(&self) -> MutexGuard<'_, Stock> {
        self.stock.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pen<'_> {
    pub(crate) fn sheet(&mut self) -> (SheetId, &mut DrawBuffer) {
        let (id, sheet) = self.held.get_or_insert_with(|| self.sheets.take());
        (*id, Arc::get_mut(sheet).expect("nothing else has a pen's sheet"))
    }

    pub(crate) fn is_of_this_frame(&self, id: SheetId) -> bool {
        id.frame == self.sheets.frame
    }
}

impl Drop for Pen<'_> {
    fn drop(&mut self) {
        if let Some((id, sheet)) = self.held.take() {
            self.sheets.stock().used[id.number] = Some(sheet);
        }
    }
}

/// Empties a buffer, or replaces it if the render world still has it.
pub(crate) fn blank(buffer: &mut Arc<DrawBuffer>) -> &mut DrawBuffer {
    if Arc::get_mut(buffer).is_none() {
        *buffer = Arc::default();
    }
    let buffer = Arc::get_mut(buffer).expect("nothing else has a new buffer");
    buffer.clear();
    buffer.set_cut_to_masks(true);
    buffer
}
