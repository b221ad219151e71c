//! Scripts in a snapshot: a list of the instances, which can be read without the document.

use std::sync::Arc;

use ossein_core::model::{Id, Model, ScriptId, machine};
use ossein_core::{ReadId, WriteId};
use ossein_snapshot::{Reader, Restored, Writer};

use super::{Instance, Scripts};
use crate::context::Context;
use crate::layer::Layer;
use crate::{ActiveState, Machine, SavedScript, ScriptHost};

/// The script instances of a snapshot.
#[derive(Clone, Debug)]
pub struct SavedScripts<'a> {
    /// Whether the machine had an engine to run scripts in.
    were_running: bool,
    count: usize,
    entries: Reader<'a>,
}

struct Entry<'a> {
    name: &'a str,
    script: usize,
    /// The layer whose state it belongs to, unless it is the machine's.
    layer: Option<usize>,
    /// What `onSave` returned, and the rest of what is kept of it. `None` if it is suspended.
    kept: Option<(Option<&'a str>, SavedScript)>,
}

impl<'a> Entry<'a> {
    fn read(from: &mut Reader<'a>) -> Restored<Self> {
        let (name, script, layer) = (from.text()?, from.get()?, from.get()?);
        let kept = from.optional(|from| {
            let (json, seed, random) = (from.optional(Reader::text)?, from.get()?, from.get()?);
            Ok((json, SavedScript { json: None, seed, random, prices: [from.get()?, from.get()?] }))
        })?;
        Ok(Self { name, script, layer, kept })
    }

    fn saved(&self) -> Option<SavedScript> {
        self.kept.clone().map(|(json, rest)| SavedScript { json: json.map(String::from), ..rest })
    }
}

impl Instance {
    fn write_entry(&mut self, layer: Option<usize>, context: &mut Context<'_>, out: &mut Writer) {
        out.put(context.model.scripts.name(self.script));
        out.id(self.script);
        out.put(&layer);
        // One whose `onSave` fails counts as having none.
        let saved = self.save(context).unwrap_or_default();
        let is_running = !context.shared.accounts.is_suspended(self.script);
        out.optional(is_running.then_some(saved), |out, SavedScript { json, seed, random, prices }| {
            out.optional(json.as_deref(), Writer::text);
            [seed, random].iter().chain(&prices).for_each(|number| out.put(number));
        });
    }
}

impl<'a> SavedScripts<'a> {
    /// Writes the list of a player with no machine.
    pub fn write_none(out: &mut Writer) {
        out.put(&false);
        out.put(&0_usize);
    }

    /// Reads past the list.
    pub fn read(from: &mut Reader<'a>) -> Restored<Self> {
        let scripts = Self { were_running: from.get()?, count: from.count(usize::MAX)?, entries: from.clone() };
        (0..scripts.count).try_for_each(|_| Entry::read(from).map(drop))?;
        Ok(scripts)
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        let mut from = self.entries.clone();
        (0..self.count).map_while(move |_| Entry::read(&mut from).ok())
    }

    /// The names of those whose variables are not in it.
    pub fn unsaved(self) -> impl Iterator<Item = &'a str> {
        self.entries().filter(|entry| matches!(entry.kept, Some((None, _)))).map(|entry| entry.name)
    }

    /// Whether a machine could have these instances: at most one of each script, and those of its current states.
    pub fn suit(&self, model: &Model, machine: Option<&Machine>) -> bool {
        let mut entries = self.entries().peekable();
        let mut pass = |layer, script: ScriptId| {
            entries.next_if(|entry| (entry.layer, entry.script) == (layer, script.to_index()));
        };
        if let Some(machine) = machine.filter(|_| self.were_running) {
            model.scripts.ids().for_each(|script| pass(None, script));
            for (index, (layer, state)) in
                model.machines[machine.id()].layers.iter().zip(machine.active_states()).enumerate()
            {
                if let ActiveState::In(state) = state {
                    layer.states[state].scripts.iter().for_each(|&script| pass(Some(index), script));
                }
            }
        }
        entries.next().is_none()
    }
}

impl Scripts {
    pub(crate) fn save(&self, out: &mut Writer) {
        let Self { host: _, shared: _, listed, seeds, census: _ } = self;
        out.list(listed, |out, &script| out.id(script));
        out.put(seeds);
    }

    pub(crate) fn restore(
        &mut self,
        model: &Model,
        machine: &machine::Machine,
        has_started: bool,
        from: &mut Reader<'_>,
    ) -> Restored {
        // Starting lists them, and would list them a second time.
        let most = if has_started { machine.scripts.len() } else { 0 };
        from.list(&mut self.listed, most, |from| from.id(&model.scripts))?;
        from.require(self.listed.iter().all(|script| machine.scripts.contains(script)))?;
        self.seeds = from.get()?;
        Ok(())
    }

    pub(crate) fn host(&self) -> Option<Arc<dyn ScriptHost>> {
        self.host.clone()
    }

    /// Writes the [`SavedScripts`].
    pub(crate) fn save_instances(&mut self, layers: &mut [Layer], context: &mut Context<'_>, out: &mut Writer) {
        context.shared.accounts.begin_frame(context.model, layers);
        out.put(&self.host.is_some());
        out.put(&instances(&mut self.shared, layers).count());
        instances(&mut self.shared, layers).for_each(|(layer, instance)| instance.write_entry(layer, context, out));
    }

    /// Gives a restored machine its instances: those of an earlier run that can go back, and otherwise new ones.
    pub(crate) fn resume(
        &mut self,
        layers: &mut [Layer],
        saved: &SavedScripts<'_>,
        host: Option<Arc<dyn ScriptHost>>,
        mut earlier: Option<(&mut Self, &mut [Layer])>,
        context: &mut Context<'_>,
    ) {
        self.host = host.filter(|_| saved.were_running);
        if self.host.is_none() {
            return;
        }
        for entry in saved.entries() {
            let script = ScriptId::from_index(entry.script);
            let engine = earlier.as_mut().zip(entry.saved()).and_then(|((scripts, layers), saved)| {
                let candidates =
                    entry.layer.map_or(scripts.shared[script].as_mut_slice(), |layer| &mut layers[layer].scripts);
                candidates.iter_mut().find(|old| old.script == script && old.can_restore(&saved))?.engine.take()
            });
            match entry.layer {
                Some(layer) => layers[layer].scripts.push(Instance { script, engine }),
                None => self.shared[script] = Some(Instance { script, engine }),
            }
        }
        // The rest go before any is loaded, so that the limit on instances is met as it was.
        if let Some((scripts, layers)) = earlier {
            scripts.drop_instances(layers);
            std::mem::swap(&mut self.census, &mut scripts.census);
        }

        context.shared.accounts.begin_frame(context.model, layers);
        let mut shared = std::mem::take(&mut self.shared);
        for ((layer, instance), entry) in instances(&mut shared, layers).zip(saved.entries()) {
            let (script, Some(saved)) = (instance.script, entry.saved()) else { continue };
            if instance.engine.is_some() {
                instance.restore(&saved, context);
            } else if let Some(new) =
                self.revive(script, layer.is_some() || self.listed.contains(&script), &saved, context)
            {
                *instance = new;
            }
        }
        self.shared = shared;
    }

    pub(crate) fn drop_instances(&mut self, layers: &mut [Layer]) {
        self.shared.fill_with(|| None);
        layers.iter_mut().for_each(|layer| layer.scripts.clear());
    }
}

/// The machine's instances by script, and then those of each layer, with the layer's place.
fn instances<'a>(
    shared: &'a mut [Option<Instance>],
    layers: &'a mut [Layer],
) -> impl Iterator<Item = (Option<usize>, &'a mut Instance)> {
    let layers = layers.iter_mut().enumerate();
    let of_states = layers.flat_map(|(index, layer)| layer.scripts.iter_mut().map(move |each| (Some(index), each)));
    shared.iter_mut().flatten().map(|instance| (None, instance)).chain(of_states)
}
