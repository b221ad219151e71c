//! Text templates, such as `Score: {score:#,##0}`.

mod number;
mod template;

pub(crate) use template::Template;

use crate::Skeleton;
use crate::model::{Content, SlotId, Text};

impl Skeleton {
    /// The text that a slot shows, with its template filled in, or `None` if it does not show a text.
    pub fn text(&self, slot: SlotId) -> Option<String> {
        let Content::Text(text) = &self.model.attachments[self.slot_attachment(slot)?].content else { return None };
        let mut content = String::new();
        self.write_text(slot, text, &mut content);
        Some(content)
    }

    pub(crate) fn write_text(&self, slot: SlotId, text: &Text, out: &mut String) {
        let replacement = self.text_overrides.iter().find(|entry| entry.0 == slot);
        replacement.map_or(&text.template, |entry| &entry.1).write(
            &self.input_texts,
            self.model.limits.text_bytes,
            out,
        );
    }
}
