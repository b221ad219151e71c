//! The border between a state machine and a script engine.

use ossein_core::{Event, LocalTransform, Transform, Value};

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

/// The machine has no input with the id or name that a script gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoSuchInput;

/// All that a script can reach: the `ob` object. Inputs, events, bones and slots go by id or by name.
pub trait ScriptWorld {
    /// The machine's running time in seconds.
    fn time(&self) -> f64;
    /// An input's value.
    fn input(&self, input: &str) -> Option<&Value>;
    /// Sets an input, converting the value to its type.
    fn set_input(&mut self, input: &str, value: Argument<'_>) -> Result<(), NoSuchInput>;
    /// Fires a trigger.
    fn fire(&mut self, input: &str) -> Result<(), NoSuchInput>;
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
    /// The pointer.
    fn pointer(&self) -> PointerState;
    /// Passes a line to the host.
    fn log(&mut self, message: &str);
}
