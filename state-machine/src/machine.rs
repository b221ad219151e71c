//! A running state machine, and the order of its frame.

mod snapshot;

use std::fmt;
use std::sync::Arc;

use ossein_core::built_with::BLENDING;
use ossein_core::model::machine::{Binding, Mute};
use ossein_core::model::{EmitterId, Id, InputId, ListenerId, MachineId, Model, StateId};
use ossein_core::{Blender, Event, Notice, OneShots, Value};
use ossein_particles::{Mulberry32, hash_name};

use crate::context::{Context, Shared};
use crate::layer::Layer;
use crate::pointer::Pointer;
use crate::script_accounts::ScriptAccounts;
use crate::scripts::Scripts;
use crate::{ActiveState, Call, LayerStatus, PointerEvent, Probe, ScriptHost, Stage};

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
    one_shots: OneShots,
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
                easings: Vec::with_capacity(definition.inputs.iter().filter(|input| input.smoothing.is_some()).count()),
                // Apart from the numbers that scripts draw from the same seed.
                random: Mulberry32::new(seed ^ hash_name("transitions")),
                accounts: Box::new(ScriptAccounts::new(stage.model)),
                blender: match BLENDING && definition.layers.iter().any(|layer| layer.compositing.is_some()) {
                    true => Blender::new(stage.model),
                    false => Blender::default(),
                },
                ..Shared::default()
            },
            layers: definition.layers.iter().map(Layer::new).collect(),
            one_shots: OneShots::default(),
            pointer: Pointer::new(&definition.listeners),
            scripts: Scripts::new(stage.model, script_host, seed),
            delivering: Vec::new(),
        };
        stage.skeleton.clear_published_texts();
        let mut context = context(id, &mut machine.shared, stage);
        definition.inputs.entries().for_each(|(id, input)| context.store(id, input.default.clone()));
        machine
    }

    /// Starts it now, with these layers in these states in place of their entry states. It must not have been advanced.
    pub fn start_in(&mut self, states: &[(usize, StateId)], stage: Stage<'_>) {
        self.has_started = true;
        start(&mut self.layers, states, &mut self.scripts, &mut context(self.id, &mut self.shared, stage));
    }

    /// Plays one frame of this many seconds, which must be finite and not negative.
    pub fn advance(&mut self, seconds: f64, stage: Stage<'_>) {
        self.advance_in_stages(seconds, stage, |_| {});
    }

    /// The same, with a call at the end of each stretch of work.
    // Its parts are marked for inlining too, or a second copy of it would make calls of them in the first.
    #[inline(always)]
    pub fn advance_in_stages(&mut self, seconds: f64, stage: Stage<'_>, mut ended: impl FnMut(FrameStage)) {
        let Self { layers, one_shots, scripts, .. } = self;
        let context = &mut context(self.id, &mut self.shared, stage);
        let definitions = &context.definition.layers;
        context.shared.accounts.begin_frame(context.model, layers);
        if !std::mem::replace(&mut self.has_started, true) {
            start(layers, &[], scripts, context);
            ended(FrameStage::Animating);
        }

        context.shared.elapsed_seconds += seconds;
        (context.shared.frame_seconds, context.shared.is_stirred) = (seconds, false);
        context.outlet.ledger.advance(seconds);
        self.pointer.handle_samples(context, scripts);
        call_all(Call::Update(seconds), layers, scripts, context);
        ended(FrameStage::Scripts);

        // Transitions see time as it was before this frame, and the states that they enter get all of it.
        for (layer, definition) in layers.iter_mut().zip(definitions) {
            layer.settle(definition, context, scripts);
        }
        context.shared.armed.fill(false);
        if !context.shared.easings.is_empty() {
            context.ease_inputs(seconds);
        }
        layers.iter_mut().zip(definitions).for_each(|(layer, definition)| layer.step(definition, seconds, context));

        context.skeleton.reset_pose();
        layers.iter_mut().zip(definitions).for_each(|(layer, definition)| layer.pose(definition, context));
        if !one_shots.is_empty() {
            play_one_shots(one_shots, seconds, context);
        }
        context.skeleton.pin_root_motion_bone();
        write_over(context);
        ended(FrameStage::Animating);
        context.skeleton.solve(seconds);
        ended(FrameStage::Solving);

        // Events that scripts raise from here on wait for the next frame.
        if !context.shared.outbox.is_empty() {
            self.delivering.append(&mut context.shared.outbox);
            context.shared.script_events = 0;
            context.shared.is_stirred = true;
            let skin_before = context.skeleton.skins().last().copied();
            for event in self.delivering.drain(..) {
                context.outlet.notices.push(Notice::Event(event.clone()));
                call_all(Call::Event(&event), layers, scripts, context);
            }
            let new_skin = context.skeleton.skins().last().filter(|&&skin| Some(skin) != skin_before);
            if new_skin.is_some_and(|&skin| context.model.skins[skin].changes_the_rig()) {
                pose_again(layers, one_shots, context);
            }
            ended(FrameStage::Scripts);
        }
    }

    /// Straight after a frame: for how many seconds the next ones would change nothing but clocks.
    #[inline]
    pub fn still_seconds(&mut self, stage: Stage<'_>) -> f64 {
        let context = &context(self.id, &mut self.shared, stage);
        let (mut seconds, layers) = (f64::INFINITY, self.layers.iter().zip(&context.definition.layers));
        for (layer, definition) in layers.clone() {
            seconds = seconds.min(layer.seconds_of_same_pose(definition, context));
            if seconds <= 0.0 {
                return 0.0;
            }
        }
        if !context.shared.easings.is_empty() || !self.one_shots.is_empty() {
            return 0.0;
        }
        if has_news_or_updates(&self.layers, &self.scripts, context.shared) {
            return 0.0;
        }
        layers.map(|(layer, definition)| layer.seconds_in_same_state(definition, context)).fold(seconds, f64::min)
    }

    /// Straight after a frame: whether a step of 0 would change nothing.
    pub fn waits_for_time(&mut self, stage: Stage<'_>) -> bool {
        let context = &context(self.id, &mut self.shared, stage);
        let mut layers = self.layers.iter().zip(&context.definition.layers);
        !has_news_or_updates(&self.layers, &self.scripts, context.shared)
            && layers.all(|(layer, definition)| !layer.can_leave(definition, context))
    }

    /// Whether an input has changed since the last frame began.
    pub fn is_stirred(&self) -> bool {
        self.shared.is_stirred
    }

    /// Moves only the clocks, by less than the [`still_seconds`](Self::still_seconds).
    #[inline]
    pub fn doze(&mut self, seconds: f64, stage: Stage<'_>) {
        let model = stage.model;
        self.shared.elapsed_seconds += seconds;
        if self.shared.probe.is_some() {
            self.note_layers(stage);
        }
        for (layer, definition) in self.layers.iter_mut().zip(&model.machines[self.id].layers) {
            layer.doze(definition, seconds, model, &self.shared);
        }
    }

    #[cold]
    #[inline(never)]
    fn note_layers(&mut self, stage: Stage<'_>) {
        let context = &mut context(self.id, &mut self.shared, stage);
        for (layer, definition) in self.layers.iter().zip(&context.definition.layers) {
            context.note_settled(definition, layer);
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

    /// Where each layer is, and how far it has got.
    pub fn layer_statuses<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = LayerStatus> {
        let layers = self.layers.iter().zip(&model.machines[self.id].layers);
        layers.map(move |(layer, definition)| layer.status(definition, model, &self.shared))
    }

    /// What the host plays over the layers.
    pub fn one_shots_mut(&mut self) -> &mut OneShots {
        &mut self.one_shots
    }

    /// Ends every fade, and brings every smoothed input to its value.
    pub fn finish_fades(&mut self, stage: Stage<'_>) {
        self.layers.iter_mut().for_each(|layer| layer.outgoing = None);
        self.one_shots.finish_fades();
        context(self.id, &mut self.shared, stage).ease_inputs(f64::INFINITY);
    }

    /// An input's value. A trigger always reads as false.
    pub fn input(&self, input: InputId) -> &Value {
        &self.shared.values[input]
    }

    /// Sets an input, converting the value to its type. Returns false if a number input cannot take it.
    pub fn set_input(&mut self, input: InputId, value: &Value, stage: Stage<'_>) -> bool {
        context(self.id, &mut self.shared, stage).set_input(input, value)
    }

    /// Queues what a pointer did for the next frame, and says whether that hit a listener or belongs to a drag.
    pub fn push_pointer(&mut self, id: u64, event: PointerEvent, stage: Stage<'_>) -> bool {
        self.pointer.queue.push_event(id, event, &stage.model.machines[self.id].listeners, stage.skeleton)
    }

    /// Queues a listener to fire in the next frame.
    pub fn push_activation(&mut self, listener: ListenerId) {
        self.pointer.queue.push_activation(listener);
    }

    /// Whether a pointer holds a drag, as of the last call.
    pub fn is_dragging(&self, id: u64) -> bool {
        self.pointer.queue.is_dragging(id)
    }

    /// Call it when hit areas change between frames, as they do with the skin.
    pub fn retest_pointer(&mut self) {
        self.pointer.queue.forget_misses();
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
fn start(layers: &mut [Layer], chosen: &[(usize, StateId)], scripts: &mut Scripts, context: &mut Context<'_>) {
    context.shared.accounts.begin_frame(context.model, layers);
    context.align_mutes();
    scripts.start(context);
    for (index, (layer, definition)) in layers.iter_mut().zip(&context.definition.layers).enumerate() {
        let chosen = chosen.iter().rfind(|chosen| chosen.0 == index).map(|chosen| chosen.1);
        if let Some(entry) = chosen.or(definition.entry) {
            layer.enter(definition, entry, 0.0, context, scripts);
        }
    }
    // There is no earlier pose to ease from.
    context.ease_inputs(f64::INFINITY);
}

/// Whether the next frame has work that does not wait for time.
#[inline]
fn has_news_or_updates(layers: &[Layer], scripts: &Scripts, shared: &Shared) -> bool {
    let (update, mut state_scripts) = (Call::Update(0.0), layers.iter().flat_map(|layer| &layer.scripts));
    shared.is_stirred || scripts.any_listed_has(update) || state_scripts.any(|each| each.has(update))
}

/// Calls a hook of the machine's scripts, and then of those of each current state.
#[inline(always)]
fn call_all(call: Call<'_>, layers: &mut [Layer], scripts: &mut Scripts, context: &mut Context<'_>) {
    scripts.call_listed(call, context);
    layers.iter_mut().for_each(|layer| layer.call_scripts(call, context));
}

#[inline(never)]
fn play_one_shots(one_shots: &mut OneShots, seconds: f64, context: &mut Context<'_>) {
    let Context { model, shared, skeleton, outlet, .. } = context;
    one_shots.step(model, seconds, skeleton, outlet, |outlet, event| shared.post(outlet, event));
    one_shots.pose(model, seconds, &mut shared.blender, skeleton);
}

/// Places the bones that a skin has brought in since the frame was solved. No time passes.
#[cold]
fn pose_again(layers: &mut [Layer], one_shots: &mut OneShots, context: &mut Context<'_>) {
    let seconds = std::mem::take(&mut context.shared.frame_seconds);
    context.skeleton.reset_pose();
    layers.iter_mut().zip(&context.definition.layers).for_each(|(layer, definition)| layer.pose(definition, context));
    if !one_shots.is_empty() {
        one_shots.pose(context.model, 0.0, &mut context.shared.blender, context.skeleton);
    }
    context.skeleton.pin_root_motion_bone();
    write_over(context);
    context.skeleton.solve(0.0);
    context.shared.frame_seconds = seconds;
}

/// Writes what goes over the animations.
#[inline(always)]
fn write_over(context: &mut Context<'_>) {
    let Context { definition, shared, skeleton, .. } = context;
    for (id, input) in definition.inputs.entries() {
        if let Some(name) = input.published_as.filter(|_| shared.values[id].as_number().is_some()) {
            skeleton.publish_number(name, shared.number(id));
        }
    }
    let pose = skeleton.pose_mut();
    shared.overrides.apply(pose);
    for (index, switch) in shared.emitter_switches.iter().enumerate() {
        switch.inspect(|&emitting| pose.set_emitting(EmitterId::from_index(index), emitting));
    }
    for Binding { input, range: [from, to], output } in &definition.bindings {
        let number = shared.number(*input);
        if number.is_finite() {
            let share = if from == to { f64::from(number >= *to) } else { (number - from) / (to - from) };
            pose.bind(output, share.clamp(0.0, 1.0));
        }
    }
}
