//! A document whose skeleton, animations and events are those of a Spine export.

use hashbrown::HashMap;
use ossein_audio::Cue;

use super::Loader;
use crate::built_with::{SPINE, TOOLS};
use crate::format::files::Files;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::format::{spine, with_slashes};
use crate::model::{EventId, Model, SlotId};
use crate::skeleton::Shown;
use crate::{Finding, Limits, LoadError, Place};

/// The model of the export that `rig` names. `None` if an error has been reported.
pub(super) fn load(rig: Node<'_>, files: &Files<'_>, limits: &Limits) -> Result<Option<Model>, LoadError> {
    if !(SPINE || TOOLS) {
        return Err(spine::feature_off());
    }
    let Some(name) = rig.word("spine") else {
        rig.error("missing-field", "write this as {\"spine\": \"hero.skel\"}, with the path of the export");
        return Ok(None);
    };
    let name = &*with_slashes(name);
    for key in ["spine", "atlas"] {
        if rig.word(key).is_some_and(|path| path.starts_with(['/', '\\']) || path.contains(':')) {
            rig.at(key).error("bad-path", "write a path that is relative to this document");
            return Ok(None);
        }
    }
    let atlas = files.chosen_atlas().or_else(|| Some(with_slashes(rig.word("atlas")?).into()));
    let not_an_export =
        |_: &Json<'_>| Err(Finding::error("not-a-document", Place::File, "is not a Spine export").into());
    let loaded = spine::Source { name, atlas, files, limits, is_checking: rig.is_checking() }
        .load_or(&files.read(name, limits)?, &not_an_export);
    let mut model = loaded.map_err(|error| error.in_file(files.path_of(name)))?;
    for warning in std::mem::take(&mut model.warnings) {
        rig.at("spine").warn(warning.code, format_args!("{name}: {warning}"));
    }
    Ok(Some(model))
}

/// Animations and constraints belong to the export, whose rules for mixing and solving ours do not follow.
pub(super) fn warn_of_ignored(root: Node<'_>) {
    let skeleton = root.section("skeleton");
    let constraints = super::constraints::LISTS.into_iter().map(|key| (skeleton, key));
    for (object, key) in constraints.chain([(root, "animations")]) {
        if object.list(key).len() > 0 {
            object.at(key).warn("ignored", "this is ignored in a document with a `rig`; make these in Spine");
        }
    }
}

impl Loader<'_> {
    /// Changes what one of the rig's slots shows in the setup pose. That is how an attachment gets between its parts.
    pub(super) fn restate_slot(&mut self, slot: SlotId, node: Node<'_>) {
        if let Some(key) = node.text("attachment") {
            self.model.setup.slots[slot].shown = Shown::Key(self.model.intern_key(slot, key));
        }
        if let Some(color) = node.color("color") {
            self.model.setup.slots[slot].tint.color = color;
        }
        for key in ["bone", "blend", "dark"].into_iter().filter(|key| node.field(key).is_some()) {
            node.at(key).warn("ignored", "the rig has this slot already; change this in Spine, or use a new name");
        }
    }

    /// Gives events of the rig other sounds. Each key keeps any volume and balance that it has in the export.
    pub(super) fn replace_sounds(&mut self, cues: &HashMap<EventId, Cue>) {
        let replace = |event: EventId, old: &mut Option<Cue>| {
            let Some(cue) = cues.get(&event) else { return };
            let (gain, pan) = old.as_ref().map_or((1.0, 0.0), |old| (old.volume, old.pan));
            *old = Some(Cue { volume: cue.volume * gain, pan, ..cue.clone() });
        };
        self.model.events.ids().for_each(|event| replace(event, &mut self.model.events[event].cue));
        for animation in self.model.animations.ids() {
            self.model.animations[animation]
                .event_keys
                .iter_mut()
                .for_each(|key| replace(key.definition, &mut key.cue));
        }
    }
}
