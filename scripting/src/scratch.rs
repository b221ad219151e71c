//! Builds messages without allocating each time.

use std::cell::RefCell;

/// Memory for messages. It is used as a stack, because a getter may write one while another is half built.
pub(crate) struct Scratch {
    text: RefCell<String>,
    /// Of one message.
    max_bytes: usize,
}

impl Scratch {
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self { text: RefCell::default(), max_bytes }
    }

    pub(crate) fn message(&self) -> Message<'_> {
        Message { scratch: self, start: self.text.borrow().len() }
    }
}

pub(crate) struct Message<'a> {
    scratch: &'a Scratch,
    start: usize,
}

impl Message<'_> {
    /// Appends as much of the text as there is room for.
    pub(crate) fn push(&mut self, part: &str) {
        let mut text = self.scratch.text.borrow_mut();
        let room = self.scratch.max_bytes - (text.len() - self.start);
        text.push_str(&part[..part.floor_char_boundary(room)]);
    }

    /// Calls `read` with the text.
    pub(crate) fn finish<R>(self, read: impl FnOnce(&str) -> R) -> R {
        // Taken and not borrowed, since `read` may run script code that writes a message.
        let text = self.scratch.text.take();
        let result = read(&text[self.start..]);
        self.scratch.text.replace(text);
        result
    }
}

impl Drop for Message<'_> {
    fn drop(&mut self) {
        self.scratch.text.borrow_mut().truncate(self.start);
    }
}
