//! Whether a skeleton moves of its own accord, and letting time pass while it does not.

use super::Skeleton;
use crate::model::{Content, Solver};

impl Skeleton {
    /// `None` if particles, physics or a sequence move, although the pose is the same.
    ///
    /// A spring is also motionless as it turns back, so that holds only once it has held for the seconds returned.
    pub fn seconds_to_settle(&self) -> Option<f64> {
        let follows_time = |slot| match self.slot_attachment(slot).map(|id| &self.model.attachments[id].content) {
            Some(Content::Sequence(sequence)) => sequence.fps != 0.0 && self.counter_of(sequence).is_none(),
            _ => false,
        };
        let seconds =
            self.memories.seconds_to_settle(&self.model, &self.wardrobe.active_constraints, self.clock_seconds)?;
        let has_sequences = !self.pose.sequence_counters.is_empty();
        let is_still = self.emitters.are_idle(&self.model, &self.wardrobe, &self.pose, &self.bones)
            && !(has_sequences && self.model.slots.ids().any(follows_time));
        is_still.then_some(seconds)
    }

    /// Whether any constraint can feel it being carried.
    pub fn has_physics(&self) -> bool {
        self.model.constraints.iter().any(|each| matches!(each.solver, Some(Solver::Physics(_) | Solver::Springs(_))))
    }

    /// Moves only the clocks, in place of a frame that would change nothing else.
    #[inline]
    pub fn doze(&mut self, seconds: f64) {
        self.dozing_since.get_or_insert(self.clock_seconds);
        self.clock_seconds += seconds;
        if seconds > 0.0 && !self.model.emitter_slots.is_empty() {
            self.emitters.clock.advance(seconds);
        }
    }

    /// Lets physics pass over the time slept, so that its steps fall where they would have.
    #[cold]
    pub(super) fn stop_dozing(&mut self) {
        if let Some(since) = self.dozing_since.take() {
            self.memories.skip(&self.model, &self.wardrobe.active_constraints, since, self.clock_seconds);
        }
    }
}
