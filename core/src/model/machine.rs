//! State machines, as they are defined. `ossein-state-machine` runs them.

use std::sync::Arc;

use ossein_audio::{Cue, Sound};

pub use super::blending::{Amount, BoneMask, Compositing, DirectEntry, Interrupt, PlaneBlend};
pub use super::listener::{Area, Axis, Follow, Follower, Listener, ListenerEvent, Listeners, Offer, PointerMap};
use super::{
    AnimationId, BoneId, ConstraintId, EmitterId, EventId, InputId, InputName, ScriptId, SlotId, StateId, Table,
};
use crate::{BoneProperty, Color, Curve, SharedStr, Value};

/// A state machine.
#[derive(Debug)]
pub struct Machine {
    /// What hosts, listeners and scripts set.
    pub inputs: Table<InputId, Input>,
    /// Later layers are laid over earlier ones.
    pub layers: Vec<Layer>,
    /// What the pointer does.
    pub listeners: Listeners,
    /// Values that follow an input.
    pub bindings: Vec<Binding>,
    /// The scripts that live as long as the machine.
    pub scripts: Vec<ScriptId>,
    /// Whether a trigger that one layer has used is still there for the next.
    pub shares_triggers: bool,
}

/// An input.
#[derive(Debug)]
pub struct Input {
    /// Its type.
    pub kind: InputKind,
    /// Its first value.
    pub default: Value,
    /// If it is a number that the pose follows gradually, the time constant in seconds.
    pub smoothing: Option<f64>,
    /// The mute switch that it is, if it is one.
    pub mutes: Option<Mute>,
    /// The names under which text templates show it.
    pub shown_as: Vec<InputName>,
    /// The name under which sliders and sequences read it, if any does.
    pub published_as: Option<InputName>,
}

/// The types of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputKind {
    /// True or false.
    Bool,
    /// A finite number.
    Number,
    /// A string.
    Text,
    /// It is fired, and lasts for one frame or until a transition uses it.
    Trigger,
}

impl InputKind {
    /// What documents call it.
    pub fn name(self) -> &'static str {
        ["bool", "number", "string", "trigger"][self as usize]
    }
}

/// A mute switch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mute {
    /// The id of its bus, or `None` for the master.
    pub bus: Option<Arc<str>>,
}

/// A graph of states, of which one is current.
#[derive(Debug)]
pub struct Layer {
    /// Its name, or its id if it has no name.
    pub name: SharedStr,
    /// Its name, even if that is empty.
    pub written_name: SharedStr,
    /// The state that it starts in.
    pub entry: Option<StateId>,
    /// Its states.
    pub states: Table<StateId, State>,
    /// The transitions that are tried from every state, after the state's own.
    pub from_any: Vec<Transition>,
    /// Without this, it is laid exactly as in the reference.
    pub compositing: Option<Compositing>,
}

/// A state.
#[derive(Debug, Default)]
pub struct State {
    /// What it plays.
    pub plays: Plays,
    /// Whether that repeats.
    pub looping: bool,
    /// Whether it is a blend whose animations are stretched to one length.
    pub is_synced: bool,
    /// How fast its time passes.
    pub speed: f64,
    /// The ways out of it, in the order in which they are tried.
    pub transitions: Vec<Transition>,
    /// Where it goes after one full play, if no transition is taken.
    pub on_complete: Option<StateId>,
    /// Carried out on entering it.
    pub on_enter: Vec<Action>,
    /// Carried out on leaving it.
    pub on_exit: Vec<Action>,
    /// The scripts that live while it is current.
    pub scripts: Vec<ScriptId>,
}

/// What a state plays.
#[derive(Debug, Default)]
pub enum Plays {
    /// Nothing.
    #[default]
    Nothing,
    /// Nothing, but its progress is measured against this animation's length: a blend with no entries.
    NothingFor(AnimationId),
    /// One animation.
    Animation(AnimationId),
    /// A mix of two neighbours from a list, chosen by a number.
    Blend {
        /// The number. Without it, 0.
        input: Option<InputId>,
        /// In ascending order, and never empty.
        entries: Vec<BlendEntry>,
    },
    /// A mix of up to three, chosen by two numbers.
    Plane(Box<PlaneBlend>),
    /// Any number of them, each with a weight of its own.
    Direct(Vec<DirectEntry>),
    /// It ends the layer.
    Exit,
}

/// One animation of a blend.
#[derive(Debug)]
pub struct BlendEntry {
    /// The input's value at which it plays alone.
    pub value: f64,
    /// An entry without one keeps its place and lays nothing.
    pub animation: Option<AnimationId>,
}

/// A way from one state to another.
#[derive(Debug)]
pub struct Transition {
    /// Where it leads.
    pub to: StateId,
    /// All of them have to hold.
    pub conditions: Vec<Condition>,
    /// How many lengths of its animation the state must have played.
    pub least_progress: f64,
    /// The length of the cross-fade.
    pub fade_seconds: f64,
    /// The cross-fade's pace.
    pub curve: Curve,
    /// What it does during another cross-fade.
    pub interrupt: Interrupt,
    /// Its odds against the others that pass and have any. Above 0.
    pub odds: Option<f64>,
}

/// A test of an input.
#[derive(Debug)]
pub struct Condition {
    /// The input.
    pub input: InputId,
    /// What must hold for it.
    pub test: Test,
}

/// What must hold for an input.
#[derive(Debug)]
pub enum Test {
    /// The trigger is armed.
    Fired,
    /// The value is this one, or a number within 10⁻⁹ of it.
    Equal(Value),
    /// The value is not exactly this one.
    Unequal(Value),
    /// The value, as text, is this or is not.
    Text {
        /// The text to compare with.
        text: SharedStr,
        /// Whether the two must be equal.
        equal: bool,
    },
    /// The value, as a number, is below this.
    Less(f64),
    /// The value, as a number, is at most this.
    AtMost(f64),
    /// The value, as a number, is above this.
    Greater(f64),
    /// The value, as a number, is at least this.
    AtLeast(f64),
}

/// Something that a listener or a state does.
#[derive(Debug)]
pub enum Action {
    /// Assigns an input.
    Set(InputId, Value),
    /// Sets the first input to the opposite of the second.
    Toggle(InputId, InputId),
    /// Fires a trigger.
    Fire(InputId),
    /// Raises an event.
    Report(EventId),
    /// Calls a function of a script.
    RunScript(ScriptId, SharedStr),
    /// Starts a sound.
    PlaySound(Cue),
    /// Stops every voice of a sound, over these seconds or else its own fade-out.
    StopSound(Arc<Sound>, Option<f64>),
    /// Sets a mute switch, or toggles it for `None`.
    SetMute(Mute, Option<bool>),
    /// Switches an emitter on or off.
    SetEmitter(EmitterId, bool),
    /// Releases this many particles.
    EmitParticles(EmitterId, f64),
    /// Makes a bone or an input follow the pointer.
    Follow(Box<Follow>),
    /// Takes back what the pointer and scripts have written to a bone.
    ReleaseBone(BoneId),
}

/// A value of the pose that follows an input.
#[derive(Debug)]
pub struct Binding {
    /// The input.
    pub input: InputId,
    /// The input's values at the two ends.
    pub range: [f64; 2],
    /// What is written.
    pub output: BindingOutput,
}

/// What a binding writes to, and the values at its two ends.
#[derive(Debug)]
pub enum BindingOutput {
    /// A local value of a bone.
    Bone(BoneId, BoneProperty, [f64; 2]),
    /// A slot's opacity.
    Alpha(SlotId, [f64; 2]),
    /// A slot's colour, opacity included.
    Color(SlotId, [Color; 2]),
    /// One of a constraint's live values.
    Live(ConstraintId, u8, [f64; 2]),
}
