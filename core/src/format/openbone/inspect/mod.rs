//! The faults that only a check looks for. `docs/checking.md` lists them.
//!
//! These run after the loader, on its model and on the tree that it read, and report to its collector. They pass over
//! whatever it has reported, so that one slip gives one finding.

mod assets;
mod attachments;
mod blends;
mod conditions;
mod cycles;
mod fields;
mod follows;
mod inputs;
mod layers;
mod listeners;
mod rig;
mod scripts;

use crate::format::json::{Json, quoted};
use crate::format::node::Node;
use crate::format::{Compile, Files};
use crate::model::Model;

pub(in crate::format) fn inspect(
    root: Node<'_>,
    model: &Model,
    files: &Files<'_>,
    compile: Compile<'_>,
    wants_portable: bool,
) {
    fields::check(root, wants_portable);
    assets::check(root, files);
    rig::check(root, model);
    attachments::check(root, model);
    let scripts = scripts::check(root, model, compile);
    let readers = inputs::Readers::of(model, &scripts);
    let hit_areas = listeners::HitAreas::of(root, model);
    for (node, machine) in root.objects("stateMachines").zip(&*model.machines) {
        inputs::check(node, machine, &readers);
        layers::check(node, machine, model);
        blends::check(node, machine, model);
        listeners::check(node, model, &hit_areas, &scripts);
        follows::check(node, machine, model);
    }
}

impl Node<'_> {
    fn lacks(self, key: &str) -> bool {
        self.field(key).is_none_or(|field| matches!(field.json, Json::Null))
    }

    /// Warns if all these fields are left out.
    fn needs_any(self, keys: &[&str], result: &str) {
        if keys.iter().all(|key| self.lacks(key)) {
            let advice = if keys.len() == 1 { "add" } else { "add any of" };
            self.warn("missing-field", format!("{result}; {advice} `{}`", keys.join("`, `")));
        }
    }

    /// Warns if any of these fields is left out.
    fn needs_all(self, keys: &[&str], result: &str) {
        let lacking: Vec<_> = keys.iter().copied().filter(|key| self.lacks(key)).collect();
        if !lacking.is_empty() {
            self.warn("missing-field", format!("{result}; add `{}`", lacking.join("` and `")));
        }
    }

    fn needs_positive(self, key: &str) {
        if let Some(number) = self.number(key).filter(|&number| number <= 0.0) {
            self.at(key).breach("out-of-range", format!("{number} cannot be used; write a number above 0"));
        }
    }

    /// What a message calls this object.
    fn title(self) -> String {
        quoted(self.word("name").unwrap_or_else(|| super::id_of(self)))
    }
}
