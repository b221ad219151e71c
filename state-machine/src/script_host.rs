//! The border between a state machine and a script engine.

use std::time::Duration;

use ossein_core::{Event, LocalTransform, SharedStr, Transform, Value};

/// A script engine.
pub trait ScriptHost: Send + Sync {
    /// Makes an instance with globals of its own, and runs the top-level code, which may already use `world`.
    ///
    /// `seed` starts the instance's random numbers.
    fn load(&self, code: &str, seed: u32, world: &mut dyn ScriptWorld) -> Result<Box<dyn ScriptInstance>, ScriptFault>;
}

/// One loaded script. Its variables last until it is dropped, even through a failed call.
pub trait ScriptInstance: Send + Sync {
    /// Calls a function of the script. It is no fault if the script has no such function.
    fn call(&mut self, call: Call<'_>, world: &mut dyn ScriptWorld) -> Result<(), ScriptFault>;

    /// False once a call has found that the script has no such function.
    fn has(&self, call: Call<'_>) -> bool;

    /// Calls `onSave()`, if the script has both that and `onRestore`, and adds what the engine knows.
    fn save(&mut self, world: &mut dyn ScriptWorld) -> Result<SavedScript, ScriptFault>;

    /// Whether restoring this instance is as good as restoring a new one.
    fn can_restore(&self, saved: &SavedScript) -> bool;

    /// Calls `onRestore(value)`, if there is a value, and puts back the rest.
    fn restore(&mut self, saved: &SavedScript, world: &mut dyn ScriptWorld) -> Result<(), ScriptFault>;
}

/// What an instance needs in order to go on after a restore.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedScript {
    /// What `onSave` returned, as JSON, or `None` if the script lacks that hook or `onRestore`.
    pub json: Option<String>,
    /// What it was loaded with, so that its top-level code draws the same numbers again.
    pub seed: u32,
    /// The state of `Math.random`.
    pub random: u32,
    /// The sizes that its steps are priced by. They only ever rise.
    pub prices: [u32; 2],
}

/// What all of a machine's scripts have used in this frame. The engine keeps it up to date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameBudget {
    /// Their steps.
    pub spent_steps: u64,
    /// When the clock was first read.
    pub started: Option<Duration>,
    /// What the size of the document adds to the price of a call to `ob`.
    pub extra_ob_steps: u64,
    /// Whether the script that is about to run has overrun before.
    pub has_overrun: bool,
}

/// How far past a limit a script went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    /// One call went past its budget. A few of these suspend the script.
    Call,
    /// It went far past, or filled its heap, and is to be suspended.
    Grave,
    /// The frame's budget ran out, which may be another script's doing.
    Frame,
}

/// A function of a script, with its argument.
#[derive(Clone, Copy, Debug)]
pub enum Call<'a> {
    /// `onStart()`
    Start,
    /// `onUpdate(dt)`
    Update(f64),
    /// `onPointer({type, x, y})`
    Pointer(PointerSample),
    /// `onEvent(event)`
    Event(&'a Event),
    /// The function that a listener names, with no arguments.
    Named(&'a str),
}

impl<'a> Call<'a> {
    /// The function's name in the script.
    pub fn name(self) -> &'a str {
        match self {
            Self::Start => "onStart",
            Self::Update(_) => "onUpdate",
            Self::Pointer(_) => "onPointer",
            Self::Event(_) => "onEvent",
            Self::Named(name) => name,
        }
    }
}

/// Why a script did not load, or a call did not finish.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptFault {
    /// `KIND: TEXT` for an exception, or the thrown value as text.
    pub message: String,
    /// The line of the script's code, from 1.
    pub line: Option<u32>,
    /// Whether a limit stopped it.
    pub overrun: Option<Overrun>,
}

/// What the pointer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointerKind {
    /// It was pressed.
    Down,
    /// It was released.
    Up,
    /// It moved.
    Move,
}

/// What the pointer did, and where in skeleton space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointerSample {
    /// What it did.
    pub kind: PointerKind,
    /// Where.
    pub position: [f64; 2],
}

/// The pointer as the last sample handled left it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PointerState {
    /// Where it is, in skeleton space.
    pub position: [f64; 2],
    /// Whether it is pressed.
    pub down: bool,
}

/// A value that a script passes, as it would arrive after a trip through JSON.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument<'a> {
    /// It was left off the end of the call.
    Absent,
    /// `null`, and also `undefined`, a function, a symbol, NaN and the infinities.
    Null,
    /// A boolean.
    Bool(bool),
    /// A finite number, never −0.
    Number(f64),
    /// A string.
    Text(&'a str),
    /// An array or an object, as JavaScript's `String(value)` writes it: `1,2` or `[object Object]`.
    Composite(&'a str),
}

/// The parts of an event's payload that a script gives. The event's definition supplies the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Payload<'a> {
    /// The first number.
    pub int: Option<f64>,
    /// The second number.
    pub float: Option<f64>,
    /// The text.
    pub string: Option<&'a str>,
}

/// How a script wants a sound played. The sound's definition supplies the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SoundOptions {
    /// A factor on its volume.
    pub volume: Option<f64>,
    /// A factor on its rate.
    pub rate: Option<f64>,
    /// From −1 (left) to 1 (right).
    pub pan: Option<f64>,
}

/// Why the world did not do as a script asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Nothing of this kind, such as `Input`, has the id or name that it gave.
    NoSuch(&'static str),
    /// It has changed the skin too often in this frame.
    TooManySkins,
    /// The texts that have been set on other slots take too much room.
    TooMuchText,
}

/// All that a script can reach: the `ob` object. Inputs, events, bones and slots go by id or by name.
pub trait ScriptWorld {
    /// The budget that its scripts share.
    fn frame(&mut self) -> &mut FrameBudget;
    /// Whether the engine must leave out every call that would change the world.
    fn is_read_only(&self) -> bool;
    /// The machine's running time in seconds.
    fn time(&self) -> f64;
    /// An input's value.
    fn input(&self, input: &str) -> Option<&Value>;
    /// Sets an input, converting the value to its type.
    fn set_input(&mut self, input: &str, value: Argument<'_>) -> Result<(), Refusal>;
    /// Fires a trigger.
    fn fire(&mut self, input: &str) -> Result<(), Refusal>;
    /// Raises an event, which the document need not define.
    fn emit(&mut self, event: &str, payload: Payload<'_>);
    /// A bone's pose before constraints, and its world transform after them.
    fn bone(&self, bone: &str) -> Option<(LocalTransform, Transform)>;
    /// Adds to a bone's override. The values are in the order of [`BoneProperty::ALL`](ossein_core::BoneProperty::ALL).
    fn set_bone(&mut self, bone: &str, values: [Option<f64>; 7]);
    /// Overrides a slot's colour with a hex string, or gives it back to the animations.
    fn set_slot_color(&mut self, slot: &str, color: Option<&str>);
    /// Overrides what a slot shows, with an attachment's key or with nothing.
    fn set_slot_attachment(&mut self, slot: &str, attachment: Option<&str>);
    /// Gives a bone back to the animations.
    fn release_bone(&mut self, bone: &str);
    /// Gives a slot's colour and attachment back to the animations.
    fn release_slot(&mut self, slot: &str);
    /// Starts a sound.
    fn play_sound(&mut self, sound: &str, options: SoundOptions) -> Result<(), Refusal>;
    /// Stops every voice of a sound, over some seconds or else its own fade-out.
    fn stop_sound(&mut self, sound: &str, fade_seconds: Option<f64>) -> Result<(), Refusal>;
    /// Replaces the template of whatever text a slot shows, or brings the attachment's own back.
    fn set_text(&mut self, slot: &str, template: Option<&str>) -> Result<(), Refusal>;
    /// Wears a skin, or none.
    fn set_skin(&mut self, skin: Option<&str>) -> Result<(), Refusal>;
    /// Releases particles from a slot's emitter.
    fn emit_particles(&mut self, slot: &str, count: f64) -> Result<(), Refusal>;
    /// The name of the state that a layer is in, if any. With no layer, that of the first.
    fn state(&self, layer: Option<&str>) -> Result<Option<SharedStr>, Refusal>;
    /// The pointer.
    fn pointer(&self) -> PointerState;
    /// Passes a line to the host.
    fn log(&mut self, message: &str);
}
