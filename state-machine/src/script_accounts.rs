//! What a machine's scripts have spent, and which of them are suspended.

use ossein_core::model::{Id, Model, ScriptId};
use ossein_snapshot::{Reader, Restored, Writer};

use crate::layer::Layer;
use crate::{ActiveState, FrameBudget, Overrun};

/// A script is suspended at this many overruns.
const MAX_OVERRUNS: u8 = 3;

/// Each change of skin goes through the whole rig.
const MAX_SKIN_CHANGES: usize = 4;

/// A call is not begun with less than this left of the frame's budget.
const LEAST_STEPS: u64 = 1024;

#[derive(Debug, Default)]
pub(crate) struct ScriptAccounts {
    /// By script. This alone outlasts a frame.
    pub overruns: Vec<u8>,
    /// By script: its steps in this frame.
    spent_steps: Vec<u64>,
    /// By layer: where it is. Scripts cannot read the layers, since a layer may be what runs them.
    pub states: Vec<ActiveState>,
    pub frame: FrameBudget,
    log_lines: usize,
    skin_changes: usize,
    has_blamed: bool,
}

impl ScriptAccounts {
    pub(crate) fn new(model: &Model) -> Self {
        let count = model.scripts.len();
        Self { overruns: vec![0; count], spent_steps: vec![0; count], ..Self::default() }
    }

    /// Gives the scripts a new budget. Saving and restoring count as frames.
    #[inline(always)]
    pub(crate) fn begin_frame(&mut self, model: &Model, layers: &[Layer]) {
        if !self.overruns.is_empty() {
            self.reset(model, layers);
        }
    }

    fn reset(&mut self, model: &Model, layers: &[Layer]) {
        self.spent_steps.fill(0);
        self.states.clear();
        self.states.extend(layers.iter().map(Layer::active_state));
        let searched = model.bones.len() + model.slots.len() + model.audio.sounds.len() + layers.len();
        self.frame = FrameBudget { extra_ob_steps: searched as u64 / 8, ..FrameBudget::default() };
        (self.log_lines, self.skin_changes, self.has_blamed) = (0, 0, false);
    }

    pub(crate) fn save(&self, out: &mut Writer) {
        let Self { overruns, spent_steps: _, states: _, frame: _, log_lines: _, skin_changes: _, has_blamed: _ } = self;
        out.raw(overruns);
    }

    pub(crate) fn restore(&mut self, from: &mut Reader<'_>) -> Restored {
        let saved = from.raw(self.overruns.len())?;
        self.overruns.copy_from_slice(saved);
        from.require(saved.iter().all(|&count| count <= MAX_OVERRUNS))
    }

    pub(crate) fn is_suspended(&self, script: ScriptId) -> bool {
        self.overruns[script] >= MAX_OVERRUNS
    }

    pub(crate) fn is_frame_spent(&self, model: &Model) -> bool {
        // With nothing spent, a budget that is too small must be met and reported.
        self.frame.spent_steps > 0
            && model.limits.script_frame_steps.saturating_sub(self.frame.spent_steps) < LEAST_STEPS
    }

    pub(crate) fn spend(&mut self, script: ScriptId, steps: u64) {
        self.spent_steps[script] = self.spent_steps[script].saturating_add(steps);
    }

    /// Holds an overrun against a script, and returns which. For the frame's budget, that is the one that spent most,
    /// unless it is suspended already, and only once a frame.
    pub(crate) fn blame(&mut self, script: ScriptId, overrun: Overrun) -> Option<ScriptId> {
        let culprit = match overrun {
            Overrun::Frame if std::mem::replace(&mut self.has_blamed, true) => return None,
            Overrun::Frame => {
                let most = (0..self.overruns.len()).map(ScriptId::from_index).max_by_key(|&id| self.spent_steps[id]);
                most.filter(|&id| !self.is_suspended(id))?
            }
            Overrun::Call | Overrun::Grave => script,
        };
        self.overruns[culprit] = if overrun == Overrun::Call { self.overruns[culprit] + 1 } else { MAX_OVERRUNS };
        Some(culprit)
    }

    pub(crate) fn admit_log_line(&mut self, model: &Model) -> bool {
        self.log_lines += 1;
        self.log_lines <= model.limits.script_frame_log_lines
    }

    pub(crate) fn admit_skin_change(&mut self) -> bool {
        self.skin_changes += 1;
        self.skin_changes <= MAX_SKIN_CHANGES
    }
}
