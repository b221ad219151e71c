//! A machine in a snapshot. Its scripts have a section of their own, as they run only once all the rest is in place.

use std::sync::Arc;

use ossein_core::model::Model;
use ossein_core::{ReadId, WriteId};
use ossein_snapshot::{Reader, Restored, Writer};

use super::{Machine, context};
use crate::{SavedScripts, ScriptHost, Stage};

impl Machine {
    /// Writes all but its scripts' instances.
    pub fn save(&self, model: &Model, out: &mut Writer) {
        let Self { id, has_started, shared, layers, one_shots, pointer, scripts, delivering: _ } = self;
        out.id(*id);
        out.put(has_started);
        shared.save(model, out);
        layers.iter().for_each(|layer| layer.save(out));
        one_shots.save(out);
        pointer.save(out);
        scripts.save(out);
    }

    /// The machine that was saved, in the memory of `spare` if that is of the same one. It has no script instances yet.
    ///
    /// `stage` is changed at will, so restore it afterwards.
    pub fn restore(spare: Option<Box<Self>>, stage: Stage<'_>, from: &mut Reader<'_>) -> Restored<Box<Self>> {
        let model = stage.model;
        let id = from.id(&model.machines)?;
        let mut machine =
            spare.filter(|spare| spare.id == id).unwrap_or_else(|| Box::new(Self::new(id, None, 0, stage)));
        let Self { has_started, shared, layers, one_shots, pointer, scripts, .. } = &mut *machine;
        let definition = &model.machines[id];
        *has_started = from.get()?;
        shared.restore(model, from)?;
        for (layer, definition) in layers.iter_mut().zip(&definition.layers) {
            layer.restore(model, definition, from)?;
        }
        one_shots.restore(model, from)?;
        pointer.restore(model, &definition.listeners, from)?;
        scripts.restore(model, definition, *has_started, from)?;
        Ok(machine)
    }

    /// Calls each script's `onSave`, and writes the [`SavedScripts`].
    pub fn save_scripts(&mut self, stage: Stage<'_>, out: &mut Writer) {
        self.scripts.save_instances(&mut self.layers, &mut context(self.id, &mut self.shared, stage), out);
    }

    /// The engine that its scripts run in.
    pub fn script_host(&self) -> Option<Arc<dyn ScriptHost>> {
        self.scripts.host()
    }

    /// Gives a restored machine its scripts, which must [suit](SavedScripts::suit) it.
    ///
    /// `earlier` is another run of the same machine, whose instances are taken where that saves loading them.
    pub fn resume_scripts(
        &mut self,
        saved: &SavedScripts<'_>,
        host: Option<Arc<dyn ScriptHost>>,
        earlier: Option<&mut Self>,
        stage: Stage<'_>,
    ) {
        let earlier = earlier.map(|earlier| (&mut earlier.scripts, &mut earlier.layers[..]));
        self.scripts.resume(&mut self.layers, saved, host, earlier, &mut context(self.id, &mut self.shared, stage));
    }

    /// Frees its script instances, so that it can be kept as a spare.
    pub fn drop_scripts(&mut self) {
        self.scripts.drop_instances(&mut self.layers);
    }
}
