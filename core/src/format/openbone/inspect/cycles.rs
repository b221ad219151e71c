//! States that lead round to each other with nothing to wait for, so that the layer changes state on every frame.

use super::conditions::Demands;
use super::layers::{Graph, MAX_RIVALS, Way};
use crate::format::json::quoted;
use crate::model::StateId;
use crate::model::machine::{Action, InputKind, Machine, Plays};

/// Cycles on conditions can be exponentially many, so the search for them is cut short, in length and in all.
const MAX_CONDITIONAL_LENGTH: usize = 4;
const MAX_STEPS_PER_STATE: usize = 256;
const SEARCH_STEPS_PER_STEP: usize = 32;

const MAX_NAMED_STATES: usize = 8;

pub(super) fn check(graph: &Graph<'_>, machine: &Machine) {
    let mut search = Search { graph, machine, is_reported: vec![false; graph.own.len()], trail: Vec::new(), steps: 0 };
    search.without_conditions();
    for state in graph.layer.states.ids() {
        search.steps = 0;
        search.with_conditions(state, &Demands::default());
    }
}

struct Search<'g, 'a> {
    graph: &'g Graph<'a>,
    machine: &'g Machine,
    /// By state.
    is_reported: Vec<bool>,
    /// Each state on the way here, with the way that left it.
    trail: Vec<(StateId, &'g Way<'a>)>,
    steps: usize,
}

impl<'g, 'a> Search<'g, 'a> {
    /// The ways that can be taken at the moment of entering a state, in the order in which they are tried.
    ///
    /// A trigger is used up when its transition is taken, so it cannot keep a cycle going. Nothing is certain from
    /// the first way on that waits for a fade or draws lots.
    fn instant_ways(&self, state: StateId) -> impl Iterator<Item = (&'g Way<'a>, &'g Demands)> + use<'g, 'a> {
        let Self { graph, machine, .. } = *self;
        let from_any = graph.from_any.iter().take(MAX_RIVALS).filter(move |way| way.to != state);
        let ways = graph.own[state].iter().take(MAX_RIVALS).chain(from_any).chain(&graph.on_complete[state]);
        let is_exit = matches!(graph.layer.states[state].plays, Plays::Exit);
        ways.filter(move |way| !is_exit && way.least_progress <= graph.clocks[state].start())
            .filter_map(|way| Some((way, way.demands.as_ref()?)))
            .filter(move |(_, demands)| demands.inputs().all(|input| machine.inputs[input].kind != InputKind::Trigger))
            .take_while(|(way, _)| !way.waits && !way.draws_lots)
    }

    /// The way that is taken at once while the inputs meet these demands, unless they meet more.
    fn first_way(&self, state: StateId, met: &Demands) -> Option<&'g Way<'a>> {
        self.instant_ways(state).find(|(_, demands)| met.imply(demands)).map(|(way, _)| way)
    }

    /// Each state has at most one such way, so one visit to each finds every cycle, however long.
    fn without_conditions(&mut self) {
        let (mut is_visited, always) = (vec![false; self.graph.own.len()], Demands::default());
        for mut state in self.graph.layer.states.ids() {
            while !std::mem::replace(&mut is_visited[state], true) {
                let Some(way) = self.first_way(state, &always) else { break };
                self.trail.push((state, way));
                state = way.to;
            }
            if let Some(start) = self.trail.iter().position(|&(left, _)| left == state) {
                self.trail.drain(..start);
                self.report(&always);
            }
            self.trail.clear();
        }
    }

    fn with_conditions(&mut self, state: StateId, so_far: &Demands) {
        let start = self.trail.first().map_or(state, |&(start, _)| start);
        for (way, demands) in self.instant_ways(state) {
            self.steps += 1;
            if self.is_reported[start] || self.is_reported[state] || self.steps > MAX_STEPS_PER_STATE {
                return;
            }
            if !way.node.may_search(SEARCH_STEPS_PER_STEP) {
                return;
            }
            let demands = so_far.and(demands);
            if demands.contradiction().is_some() {
                continue;
            }
            self.trail.push((state, way));
            if way.to == start {
                if self.persists(&demands) {
                    self.report(&demands);
                }
            } else if self.trail.len() < MAX_CONDITIONAL_LENGTH && self.trail.iter().all(|&(left, _)| left != way.to) {
                self.with_conditions(way.to, &demands);
            }
            self.trail.pop();
        }
    }

    /// Whether the trail is really the way taken while these hold, and none of its states may change what they test.
    fn persists(&self, demands: &Demands) -> bool {
        let is_tested =
            |action: &Action| matches!(action, Action::Set(set, _) if demands.inputs().any(|input| input == *set));
        self.trail.iter().all(|&(id, way)| {
            let state = &self.graph.layer.states[id];
            self.first_way(id, demands).is_some_and(|first| std::ptr::eq(first, way))
                && state.scripts.is_empty()
                && !state.on_enter.iter().any(is_tested)
        })
    }

    fn report(&mut self, demands: &Demands) {
        let Some(&(start, first_way)) = self.trail.first() else { return };
        self.trail.iter().for_each(|&(state, _)| self.is_reported[state] = true);
        let mut names: Vec<_> =
            self.trail.iter().take(MAX_NAMED_STATES).map(|&(state, _)| self.graph.name(state)).collect();
        names.extend((self.trail.len() > MAX_NAMED_STATES).then(|| "…".into()));
        names.push(self.graph.name(start));
        let inputs: Vec<_> = demands.inputs().map(|input| quoted(self.machine.inputs.name(input))).collect();
        let (when, advice) = match inputs.is_empty() {
            true => (String::new(), "give a transition a condition, or a state an animation to wait for"),
            false => (
                format!(" while its conditions on {} hold", inputs.join(" and ")),
                "make them exclude each other, use a trigger, or wait with an `exitTime`",
            ),
        };
        let cycle = names.join(" -> ");
        first_way
            .node
            .warn("instant-cycle", format!("{cycle} goes round on every frame without waiting{when}; {advice}"));
    }
}
