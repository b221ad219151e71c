//! The graph of a layer: what is never reached, never taken, or fought over.

use hashbrown::HashMap;

use super::conditions::Demands;
use super::cycles;
use crate::format::json::quoted;
use crate::format::node::Node;
use crate::format::openbone::machines::{read_condition, read_transition};
use crate::model::machine::{Interrupt, Layer, Machine, Plays, State, Test};
use crate::model::{AnimationId, Model, StateId};

/// Each way out of a state is compared with those before it, so only this many are.
pub(super) const MAX_RIVALS: usize = 64;

/// A transition, or an `onComplete`.
pub(super) struct Way<'a> {
    pub node: Node<'a>,
    pub to: StateId,
    /// `None` if nothing can be concluded from its conditions.
    pub demands: Option<Demands>,
    pub least_progress: f64,
    /// Whether it is held back by fades, and the layer has any.
    pub waits: bool,
    pub draws_lots: bool,
}

/// The ways of a layer that may be taken.
pub(super) struct Graph<'a> {
    pub layer: &'a Layer,
    /// By state, in the order in which they are tried.
    pub own: Vec<Vec<Way<'a>>>,
    pub from_any: Vec<Way<'a>>,
    /// By state.
    pub on_complete: Vec<Option<Way<'a>>>,
    /// By state.
    pub clocks: Vec<Clock>,
}

/// How a state's progress moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clock {
    /// From 0 upwards. A blend of animations with and without a length counts as this.
    Runs,
    /// It never passes 0.
    Stalled,
    /// There is no length to measure it against, so it is always 1.
    Absent,
}

impl Clock {
    fn of(state: &State, model: &Model) -> Self {
        let has_length = |animation: Option<AnimationId>| animation.is_some_and(|id| model.animations[id].length > 0.0);
        let lengths = match &state.plays {
            &Plays::Animation(animation) | &Plays::NothingFor(animation) => vec![has_length(Some(animation))],
            Plays::Blend { entries, .. } => entries.iter().map(|entry| has_length(entry.animation)).collect(),
            Plays::Plane(blend) => blend.animations.iter().copied().map(has_length).collect(),
            // Its progress is that of its longest animation.
            Plays::Direct(entries) => vec![entries.iter().any(|entry| has_length(Some(entry.animation)))],
            Plays::Nothing | Plays::Exit => Vec::new(),
        };
        match (lengths.contains(&true), lengths.contains(&false)) {
            (false, _) => Self::Absent,
            (true, false) if state.speed <= 0.0 => Self::Stalled,
            (true, _) => Self::Runs,
        }
    }

    /// The progress at the moment of entering.
    pub(super) fn start(self) -> f64 {
        f64::from(self == Self::Absent)
    }
}

pub(super) fn check(node: Node<'_>, machine: &Machine, model: &Model) {
    for (node, layer) in node.objects("layers").zip(&machine.layers) {
        check_reach(node, layer);
        cycles::check(&Graph::read(node, layer, machine, model), machine);
    }
    if !machine.shares_triggers {
        check_triggers(node, machine);
    }
}

impl<'a> Graph<'a> {
    /// Reports the ways that are never taken, and leaves them out.
    fn read(node: Node<'a>, layer: &'a Layer, machine: &Machine, model: &Model) -> Self {
        let mut graph = Self {
            layer,
            own: layer.states.iter().map(|_| Vec::new()).collect(),
            from_any: Vec::new(),
            on_complete: Vec::new(),
            clocks: layer.states.iter().map(|state| Clock::of(state, model)).collect(),
        };
        let mut transitions = layer.states.iter().flat_map(|state| &state.transitions).chain(&layer.from_any);
        let has_fades = transitions.any(|each| each.fade_seconds > 0.0)
            || layer.states.iter().any(|each| each.on_complete.is_some());
        for node in node.objects("transitions").filter(|node| !node.has_findings()) {
            let Some(transition) = read_transition(node, &layer.states, &machine.inputs) else { continue };
            let demands = Demands::of(&transition.conditions, machine);
            let (waits, draws_lots) = (has_fades && transition.interrupt == Interrupt::Wait, transition.odds.is_some());
            let way =
                Way { node, to: transition.to, demands, least_progress: transition.least_progress, waits, draws_lots };
            let from = match node.word("from") {
                Some("@any") => None,
                from => match from.and_then(|id| layer.states.by_id(id)) {
                    None => continue,
                    known => known,
                },
            };
            match (graph.obstacle(from, &way, machine), from) {
                (Some(obstacle), _) => node.warn("never-taken", format!("{}: {obstacle}", graph.never(from, way.to))),
                (None, Some(from)) => graph.own[from].push(way),
                (None, None) => graph.from_any.push(way),
            }
        }
        for (node, (id, state)) in node.objects("states").zip(layer.states.entries()) {
            let (node, demands) = (node.at("onComplete"), Some(Demands::default()));
            let way = state.on_complete.map(|to| Way {
                node,
                to,
                demands,
                least_progress: 1.0,
                waits: false,
                draws_lots: false,
            });
            let obstacle = way.as_ref().and_then(|way| Some((way.to, graph.obstacle(Some(id), way, machine)?)));
            if let Some((to, obstacle)) = &obstacle {
                node.warn("never-taken", format!("{}: {obstacle}", graph.never(Some(id), *to)));
            }
            graph.on_complete.push(way.filter(|_| obstacle.is_none()));
        }
        graph
    }

    pub(super) fn name(&self, state: StateId) -> String {
        quoted(self.layer.states.name(state))
    }

    fn never(&self, from: Option<StateId>, to: StateId) -> String {
        format!("{} -> {} can never be taken", from.map_or("@any".into(), |from| self.name(from)), self.name(to))
    }

    /// What keeps a way from ever being taken, given those that are tried before it.
    fn obstacle(&self, from: Option<StateId>, way: &Way<'_>, machine: &Machine) -> Option<String> {
        if let Some(input) = way.demands.as_ref().and_then(Demands::contradiction) {
            let input = quoted(machine.inputs.name(input));
            return Some(format!(
                "no value of {input} meets all its conditions; for either of two, write two transitions"
            ));
        }
        if let Some(obstacle) = from.and_then(|from| self.obstacle_in_state(from, way)) {
            return Some(obstacle);
        }
        // One from any state is passed over in the state that it leads to, which gives a later one its turn.
        let earlier = from.map_or(&self.from_any, |from| &self.own[from]).iter().take(MAX_RIVALS);
        // An earlier one that draws lots may do so for this one, ahead of the rest.
        let earlier = earlier.take_while(|earlier| !(earlier.draws_lots && way.draws_lots));
        let mut rivals = earlier.filter(|earlier| from.is_some() || earlier.to == way.to);
        let soonest = from.filter(|&from| self.clocks[from] == Clock::Absent).map_or(f64::NEG_INFINITY, |_| 1.0);
        let winner = rivals.find(|earlier| {
            (way.waits || !earlier.waits)
                && earlier.least_progress <= way.least_progress.max(soonest)
                && way.demands.as_ref().zip(earlier.demands.as_ref()).is_some_and(|(own, wider)| own.imply(wider))
        })?;
        Some(format!(
            "the transition to {} is tried first, and passes whenever this would; reorder them, or narrow that one",
            self.name(winner.to)
        ))
    }

    fn obstacle_in_state(&self, from: StateId, way: &Way<'_>) -> Option<String> {
        let state = &self.layer.states[from];
        match self.clocks[from] {
            _ if matches!(state.plays, Plays::Exit) => Some("an exit state ends its layer; remove this".into()),
            Clock::Stalled if way.least_progress > 0.0 => Some(format!(
                "it waits for the animation to play, which at a speed of {} it never does; give the state a positive \
                 `speed`, or leave it on a condition with no `exitTime`",
                state.speed
            )),
            Clock::Absent if way.least_progress > 1.0 => Some(
                "a state with no animation, or one of no length, counts as played just once; lower `exitTime` to 1, or \
                 give the state an animation"
                    .into(),
            ),
            _ => None,
        }
    }
}

/// Every transition counts here, even one that is never taken: that one has its own finding.
fn check_reach(node: Node<'_>, layer: &Layer) {
    let state = |node: Node<'_>, key| layer.states.find(node.word(key)?);
    let mut pending = Vec::from_iter(state(node, "entry"));
    let mut successors: Vec<_> = layer.states.iter().map(|state| Vec::from_iter(state.on_complete)).collect();
    let mut is_broken = node.at("entry").has_findings();
    for transition in node.objects("transitions") {
        match (state(transition, "from"), state(transition, "to")) {
            (Some(from), Some(to)) if transition.text("from") != Some("@any") => successors[from].push(to),
            (_, Some(to)) => pending.push(to),
            (_, None) => is_broken = true,
        }
    }
    // What the broken reference meant is probably the state that would be reported.
    if is_broken || pending.is_empty() {
        return;
    }
    let mut is_reached = vec![false; layer.states.len()];
    while let Some(state) = pending.pop() {
        is_reached[state] = true;
        pending.append(&mut successors[state]);
    }
    for (node, _) in node.objects("states").zip(is_reached).filter(|(_, is_reached)| !is_reached) {
        let message = format!("nothing leads from the entry to state {}; add a transition, or remove it", node.title());
        node.warn("unreachable-state", message);
    }
}

/// The first transition that is taken on a trigger uses it up.
fn check_triggers(node: Node<'_>, machine: &Machine) {
    let mut first_layers = HashMap::new();
    for (node, layer) in node.objects("layers").zip(&machine.layers) {
        let mut triggers = HashMap::new();
        for node in node.objects("transitions").flat_map(|transition| transition.objects("conditions")) {
            if let Some(condition) =
                read_condition(node, &machine.inputs).filter(|each| matches!(each.test, Test::Fired))
            {
                triggers.entry(condition.input).or_insert(node);
            }
        }
        for (trigger, node) in triggers {
            if let Err(taken) = first_layers.try_insert(trigger, &layer.name) {
                let [trigger, first, own] =
                    [machine.inputs.name(trigger), taken.entry.get(), &layer.name].map(|name| quoted(name));
                let message = format!(
                    "layer {first} takes trigger {trigger} too and uses it up, so when both could move, layer {own} \
                     does not; give each layer its own trigger, or the machine \"triggers\": \"allLayers\""
                );
                node.at("input").warn("shared-trigger", message);
            }
        }
    }
}
