//! Builds messages without allocating each time.

use std::cell::RefCell;

use rquickjs::{Ctx, Exception, Result};

/// Memory for messages. It is used as a stack, because a getter may write one while another is half built.
pub(crate) struct Scratch {
    text: RefCell<String>,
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
    /// Appends text. It fails past the limit, since one long string passed many times costs the script nothing.
    pub(crate) fn push(&mut self, ctx: &Ctx<'_>, part: &str) -> Result<()> {
        if self.scratch.text.borrow().len() + part.len() > self.scratch.max_bytes {
            return Err(Exception::throw_internal(ctx, "out of memory"));
        }
        self.scratch.text.borrow_mut().push_str(part);
        Ok(())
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
