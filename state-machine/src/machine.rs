//! A running state machine, and the order of its frame.

use std::fmt;
use std::sync::Arc;

use ossein_core::model::machine::{Binding, Mute};
use ossein_core::model::{EmitterId, Id, InputId, MachineId, Model};
use ossein_core::{Event, Notice, Value};

use crate::context::{Context, Shared};
use crate::layer::Layer;
use crate::pointer::Pointer;
use crate::scripts::Scripts;
use crate::{ActiveState, Call, PointerSample, Probe, ScriptHost, Stage};

/// A part of a frame, for profiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameStage {
    /// Handling the pointer, and scripts' `onUpdate` and `onEvent`.
    Scripts,
    /// Transitions, keys, and laying animations and bindings on the pose. A script starts in this stage.
    Animating,
    /// World transforms, constraints and particles.
    Solving,
}

/// One running state machine. Every call must be given the stage that it was made on.
pub struct Machine {
    id: MachineId,
    has_started: bool,
    shared: Shared,
    layers: Vec<Layer>,
    pointer: Pointer,
    scripts: Scripts,
    /// The outbox of the frame that is being delivered. It is kept for its memory.
    delivering: Vec<Event>,
}

impl Machine {
    /// A machine that enters its first states, and starts its scripts, when it is first advanced.
    pub fn new(id: MachineId, script_host: Option<Arc<dyn ScriptHost>>, seed: u32, stage: Stage<'_>) -> Self {
        let definition = &stage.model.machines[id];
        let input_count = definition.inputs.len();
        let mut machine = Self {
            id,
            has_started: false,
            shared: Shared {
                values: vec![Value::Undefined; input_count],
                armed: vec![false; input_count],
                ..Shared::default()
            },
            layers: definition.layers.iter().map(|_| Layer::default()).collect(),
            pointer: Pointer::new(definition.listeners.len()),
            scripts: Scripts::new(stage.model, script_host, seed),
            delivering: Vec::new(),
        };
        stage.skeleton.clear_published_texts();
        let mut context = context(id, &mut machine.shared, stage);
        definition.inputs.entries().for_each(|(id, input)| context.store(id, input.default.clone()));
        machine
    }

    /// Plays one frame of this many seconds, which must be finite and not negative.
    pub fn advance(&mut self, seconds: f64, stage: Stage<'_>) {
        self.advance_in_stages(seconds, stage, |_| {});
    }

    /// The same, with a call at the end of each stretch of work.
    // Its parts are marked for inlining too, or a second copy of it would make calls of them in the first.
    #[inline(always)]
    pub fn advance_in_stages(&mut self, seconds: f64, stage: Stage<'_>, mut ended: impl FnMut(FrameStage)) {
        let Self { layers, scripts, .. } = self;
        let context = &mut context(self.id, &mut self.shared, stage);
        let definitions = &context.definition.layers;
        if !std::mem::replace(&mut self.has_started, true) {
            start(layers, scripts, context);
            ended(FrameStage::Animating);
        }

        context.shared.elapsed_seconds += seconds;
        context.outlet.ledger.advance(seconds);
        self.pointer.handle_samples(context, scripts);
        call_all(Call::Update(seconds), layers, scripts, context);
        ended(FrameStage::Scripts);

        // Transitions see time as it was before this frame, and the states that they enter get all of it.
        for (layer, definition) in layers.iter_mut().zip(definitions) {
            layer.settle(definition, context, scripts);
            context.note_settled(definition, layer);
        }
        context.shared.armed.fill(false);
        layers.iter_mut().zip(definitions).for_each(|(layer, definition)| layer.step(definition, seconds, context));

        pose(layers, context);
        ended(FrameStage::Animating);
        context.skeleton.solve(seconds);
        ended(FrameStage::Solving);

        // Events that scripts raise from here on wait for the next frame.
        if !context.shared.outbox.is_empty() {
            self.delivering.append(&mut context.shared.outbox);
            context.shared.script_events = 0;
            for event in self.delivering.drain(..) {
                context.outlet.notices.push(Notice::Event(event.clone()));
                call_all(Call::Event(&event), layers, scripts, context);
            }
            ended(FrameStage::Scripts);
        }
    }

    /// Which of the document's machines it is.
    pub fn id(&self) -> MachineId {
        self.id
    }

    /// Takes notes from now on.
    pub fn attach_probe(&mut self, model: &Model) {
        self.shared.probe = Some(Box::new(Probe::new(&model.machines[self.id])));
    }

    /// Its notes, if it takes any.
    pub fn probe(&self) -> Option<&Probe> {
        self.shared.probe.as_deref()
    }

    /// Where each layer is.
    pub fn active_states(&self) -> impl Iterator<Item = ActiveState> {
        self.layers.iter().map(Layer::active_state)
    }

    /// An input's value. A trigger always reads as false.
    pub fn input(&self, input: InputId) -> &Value {
        &self.shared.values[input]
    }

    /// Sets an input, converting the value to its type. Returns false if a number input cannot take it.
    pub fn set_input(&mut self, input: InputId, value: &Value, stage: Stage<'_>) -> bool {
        context(self.id, &mut self.shared, stage).set_input(input, value)
    }

    /// Queues a pointer sample for the next frame.
    pub fn push_pointer(&mut self, sample: PointerSample) {
        self.pointer.push(sample);
    }

    /// Sets a mute, and the input that owns it.
    pub fn set_muted(&mut self, mute: &Mute, muted: bool, stage: Stage<'_>) {
        context(self.id, &mut self.shared, stage).request_mute(mute, Some(muted));
    }

    /// Switches an emitter on or off, for the life of the machine.
    pub fn switch_emitter(&mut self, emitter: EmitterId, emitting: bool, stage: Stage<'_>) {
        context(self.id, &mut self.shared, stage).switch_emitter(emitter, emitting);
    }

    /// Takes back all that scripts have written to bones and slots.
    pub fn release_script_overrides(&mut self) {
        self.shared.overrides.release_all();
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states: Vec<_> = self.active_states().collect();
        f.debug_struct("Machine").field("states", &states).field("inputs", &self.shared.values).finish_non_exhaustive()
    }
}

fn context<'a>(id: MachineId, shared: &'a mut Shared, Stage { model, skeleton, outlet }: Stage<'a>) -> Context<'a> {
    Context { model, definition: &model.machines[id], shared, skeleton, outlet }
}

#[cold]
fn start(layers: &mut [Layer], scripts: &mut Scripts, context: &mut Context<'_>) {
    context.align_mutes();
    scripts.start(context);
    for (layer, definition) in layers.iter_mut().zip(&context.definition.layers) {
        if let Some(entry) = definition.entry {
            layer.enter(definition, entry, 0.0, context, scripts);
        }
    }
}

/// Calls a hook of the machine's scripts, and then of those of each current state.
#[inline(always)]
fn call_all(call: Call<'_>, layers: &mut [Layer], scripts: &mut Scripts, context: &mut Context<'_>) {
    scripts.call_listed(call, context);
    layers.iter_mut().for_each(|layer| layer.call_scripts(call, context));
}

#[inline(always)]
fn pose(layers: &[Layer], context: &mut Context<'_>) {
    context.skeleton.reset_pose();
    layers.iter().zip(&context.definition.layers).for_each(|(layer, definition)| layer.pose(definition, context));

    let Context { definition, shared, skeleton, .. } = context;
    for (input, value) in definition.inputs.iter().zip(&shared.values) {
        if let Some((name, number)) = input.published_as.zip(value.as_number()) {
            skeleton.publish_number(name, number);
        }
    }
    let pose = skeleton.pose_mut();
    shared.overrides.apply(pose);
    for (index, switch) in shared.emitter_switches.iter().enumerate() {
        switch.inspect(|&emitting| pose.set_emitting(EmitterId::from_index(index), emitting));
    }
    for Binding { input, range: [from, to], output } in &definition.bindings {
        let number = shared.values[*input].to_number();
        if number.is_finite() {
            let share = if from == to { f64::from(number >= *to) } else { (number - from) / (to - from) };
            pose.bind(output, share.clamp(0.0, 1.0));
        }
    }
}
