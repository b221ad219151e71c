//! Adding to a model, in the ways that every loader needs.

use super::{CounterId, DeformId, Id, Key, KeyId, Model, Precedence, Run, SlotId, Table, Texture, TextureId};

impl Model {
    pub(crate) fn new() -> Self {
        Self { bones: Table::new(Precedence::IdsFirst), slots: Table::new(Precedence::IdsFirst), ..Self::default() }
    }

    /// The key of this name on this slot, which is made if it is new.
    pub(crate) fn intern_key(&mut self, slot: SlotId, name: &str) -> KeyId {
        self.slots[slot].keys.get(name).copied().unwrap_or_else(|| {
            let key = KeyId::from_index(self.keys.len());
            self.keys.push(Key { slot, name: self.slots.name(slot).shared_or_new(name) });
            self.slots[slot].keys.insert(self.keys[key].name.clone(), key);
            key
        })
    }

    pub(crate) fn add_texture(&mut self, make: impl FnOnce(TextureId) -> Texture) -> TextureId {
        let id = self.textures.last().map_or_else(TextureId::first_of_new_document, |last| last.id.next());
        self.textures.push(make(id));
        id
    }

    pub(crate) fn add_deform(&mut self) -> DeformId {
        self.deform_count += 1;
        DeformId::from_index(self.deform_count - 1)
    }

    pub(crate) fn add_run(&mut self, first_offset: usize, numbers: impl IntoIterator<Item = f32>) -> Run {
        let first_number = self.deform_numbers.len();
        self.deform_numbers.extend(numbers);
        let count = self.deform_numbers.len() - first_number;
        Run { first_offset: first_offset as u32, first_number: first_number as u32, count: count as u32 }
    }

    pub(crate) fn add_sequence_counter(&mut self) -> CounterId {
        self.setup.sequence_counters.push(None);
        CounterId::from_index(self.setup.sequence_counters.len() - 1)
    }
}
