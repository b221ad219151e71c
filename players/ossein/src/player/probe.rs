//! What `ossein-headless` asks of a player, for coverage and for its failure reports.

use std::collections::HashSet;

use ossein_core::model::MachineId;
use ossein_state_machine::{Machine, Part, PartKind};

use crate::{Player, PlayerBuilder};

/// What the machines that have stopped had reached. Only a probed player has it.
pub(super) type Reached = HashSet<(MachineId, Part)>;

pub(super) fn reached_by(machine: &Machine) -> impl Iterator<Item = (MachineId, Part)> {
    machine.probe().into_iter().flat_map(|probe| probe.reached().map(|part| (machine.id(), part)))
}

impl PlayerBuilder {
    /// Makes state machines take the notes that [`Player::coverage`] and [`Player::explain`] read.
    #[doc(hidden)]
    pub fn probed(mut self) -> Self {
        self.is_probed = true;
        self
    }
}

impl Player {
    /// Every state, transition and listener of the document: its kind, its description, and whether it was reached.
    #[doc(hidden)]
    pub fn coverage(&self) -> Vec<(PartKind, String, bool)> {
        let model = &*self.document.model;
        let earlier = self.reached.iter().flat_map(|reached| reached.iter().copied());
        let reached: Reached = earlier.chain(self.machine.as_deref().into_iter().flat_map(reached_by)).collect();
        let mut coverage = Vec::new();
        for (id, machine) in model.machines.entries() {
            let prefix =
                if model.machines.len() > 1 { format!("{}, ", model.machines.name(id)) } else { String::new() };
            coverage.extend(Part::all(machine).into_iter().map(|part| {
                (part.kind(), format!("{prefix}{}", part.describe(model, machine)), reached.contains(&(id, part)))
            }));
        }
        coverage
    }

    /// A line for each way out of the state of the layer at this place, with why the last frame did not take it.
    #[doc(hidden)]
    pub fn explain(&self, layer: usize) -> Vec<String> {
        let Some(machine) = &self.machine else { return Vec::new() };
        let definition = &self.document.model.machines[machine.id()];
        let probe = machine.probe().filter(|_| layer < definition.layers.len());
        probe.map(|probe| probe.explain(definition, layer)).unwrap_or_default()
    }

    /// Whether any script's code has this text, as it would the name of an event that only it raises.
    #[doc(hidden)]
    pub fn scripts_mention(&self, text: &str) -> bool {
        self.document.model.scripts.iter().any(|code| code.contains(text))
    }
}
