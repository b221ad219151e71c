//! The solvers, in the two families of [`Solving`](crate::model::Solving), and what they remember.

mod cubic;
mod refreshing;
mod scheduled;
mod snapshot;

pub(crate) use scheduled::{Stage, schedule};

use glam::DVec2;

use crate::model::{Constraint, ConstraintId, Model, Solver};

/// A spring that is slower counts as motionless. In units, radians or lengths a second.
const RESTING_SPEED: f64 = 1e-6;

/// A spring that stays motionless for this many steps is at rest.
const RESTING_STEPS: f64 = 3.0;

/// Where a wind of 1 and a gravity of 1 pull to, in skeleton space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forces {
    pub wind: DVec2,
    pub gravity: DVec2,
}

impl Forces {
    #[inline]
    fn acceleration(self, wind: f64, gravity: f64) -> DVec2 {
        self.wind * wind + self.gravity * gravity
    }
}

impl Default for Forces {
    fn default() -> Self {
        Self { wind: DVec2::X, gravity: DVec2::NEG_Y }
    }
}

/// What the constraints remember from one solve to the next.
#[derive(Debug)]
pub(crate) struct Memories(Vec<Memory>);

#[derive(Debug)]
enum Memory {
    Nothing,
    Path(Box<refreshing::PathMemory>),
    /// Empty until the first run, which finds the bone at rest.
    Physics(Box<Option<refreshing::PhysicsMemory>>),
    Stations(Box<scheduled::PathMemory>),
    Springs(Box<scheduled::SpringsMemory>),
}

impl Memories {
    pub(crate) fn new(model: &Model) -> Self {
        let memory_of = |constraint: &Constraint| match constraint.solver {
            Some(Solver::Path(_)) => Memory::Path(Box::default()),
            Some(Solver::Physics(_)) => Memory::Physics(Box::default()),
            Some(Solver::PathStations(_)) => Memory::Stations(Box::default()),
            Some(Solver::Springs(_)) => Memory::Springs(Box::default()),
            _ => Memory::Nothing,
        };
        Self(model.constraints.iter().map(memory_of).collect())
    }

    pub(crate) fn reset_physics(&mut self, constraint: ConstraintId, clock_seconds: f64) {
        match &mut self.0[constraint] {
            Memory::Physics(points) => **points = None,
            Memory::Springs(springs) => springs.reset(clock_seconds),
            _ => {}
        }
    }

    /// `None` if physics moves. Otherwise, for how long it must stay motionless to be known to be at rest.
    pub(crate) fn seconds_to_settle(&self, model: &Model, active: &[ConstraintId], clock_seconds: f64) -> Option<f64> {
        active.iter().try_fold(0.0, |seconds: f64, &id| {
            let (speed, step_seconds) = match (&self.0[id], &model.constraints[id].solver) {
                (Memory::Physics(points), Some(Solver::Physics(physics))) => {
                    (Option::as_ref(points).map_or(0.0, |points| points.speed()), physics.step_seconds)
                }
                (Memory::Springs(memory), Some(Solver::Springs(springs))) if memory.ran_at(clock_seconds) => {
                    (memory.speed(springs), springs.step_seconds)
                }
                _ => (0.0, 0.0),
            };
            (speed < RESTING_SPEED).then_some(seconds.max(RESTING_STEPS * step_seconds))
        })
    }

    /// Takes physics that is at rest from one reading of the skeleton's clock to a later one.
    pub(crate) fn skip(&mut self, model: &Model, active: &[ConstraintId], from_seconds: f64, to_seconds: f64) {
        for &id in active {
            match (&mut self.0[id], &model.constraints[id].solver) {
                (Memory::Physics(points), Some(Solver::Physics(physics))) => {
                    points.iter_mut().for_each(|points| _ = points.count_steps(physics, to_seconds - from_seconds))
                }
                (Memory::Springs(memory), Some(Solver::Springs(springs))) if memory.ran_at(from_seconds) => {
                    memory.skip_to(springs, to_seconds)
                }
                _ => {}
            }
        }
    }

    /// Makes each bone react as if it had also moved by `motion_at` its position.
    pub(crate) fn carry_physics(&mut self, motion_at: impl Fn(DVec2) -> DVec2) {
        for memory in &mut self.0 {
            match memory {
                Memory::Physics(points) => points.iter_mut().for_each(|points| points.fall_behind(&motion_at)),
                Memory::Springs(springs) => springs.fall_behind(&motion_at),
                _ => {}
            }
        }
    }
}

/// Whether springs that are this far from rest have met no huge number, from which they would take minutes to recover.
#[inline]
fn is_tame(distances: DVec2) -> bool {
    distances.element_sum() < 1e7
}
