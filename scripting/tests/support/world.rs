//! A world with three inputs and one bone, which writes down what it is told.

use std::fmt::Arguments;

use ossein_core::{LocalTransform, SharedStr, Transform, Value};
use ossein_state_machine::{Argument, FrameBudget, Payload, PointerState, Refusal, ScriptWorld, SoundOptions};

pub(crate) struct World {
    pub(crate) time: f64,
    pub(crate) heard: Vec<String>,
    /// Writes nothing down, and so allocates nothing.
    pub(crate) is_deaf: bool,
    pub(crate) frame: FrameBudget,
    inputs: [(&'static str, Value); 3],
}

impl Default for World {
    fn default() -> Self {
        let inputs = [("speed", 1.5.into()), ("title", "héllo".into()), ("jump", false.into())];
        Self { time: 0.0, heard: Vec::new(), is_deaf: false, frame: FrameBudget::default(), inputs }
    }
}

impl World {
    fn hear(&mut self, line: Arguments<'_>) {
        if !self.is_deaf {
            self.heard.push(line.to_string());
        }
    }
}

impl ScriptWorld for World {
    fn frame(&mut self) -> &mut FrameBudget {
        &mut self.frame
    }

    fn is_read_only(&self) -> bool {
        false
    }

    fn time(&self) -> f64 {
        self.time
    }

    fn input(&self, input: &str) -> Option<&Value> {
        self.inputs.iter().find(|(name, _)| *name == input).map(|(_, value)| value)
    }

    fn set_input(&mut self, input: &str, value: Argument<'_>) -> Result<(), Refusal> {
        self.input(input).ok_or(Refusal::NoSuch("Input"))?;
        self.hear(format_args!("{input} = {value:?}"));
        Ok(())
    }

    fn fire(&mut self, input: &str) -> Result<(), Refusal> {
        self.input(input).ok_or(Refusal::NoSuch("Input"))?;
        self.hear(format_args!("fire {input}"));
        Ok(())
    }

    fn emit(&mut self, event: &str, Payload { int, float, string }: Payload<'_>) {
        self.hear(format_args!("emit {event} {int:?} {float:?} {string:?}"));
    }

    fn bone(&self, bone: &str) -> Option<(LocalTransform, Transform)> {
        let local =
            LocalTransform { x: 1.0, y: -0.0, rotation: 30.0, scale_x: 2.0, scale_y: 0.5, shear_x: 9.0, shear_y: 9.0 };
        (bone == "arm").then_some((local, Transform::from_array([0.0, -1.0, 1.0, 0.0, 10.0, 20.0])))
    }

    fn set_bone(&mut self, bone: &str, values: [Option<f64>; 7]) {
        let values = std::fmt::from_fn(|f| {
            values.iter().try_for_each(|value| match value {
                Some(number) => write!(f, " {number}"),
                None => write!(f, " _"),
            })
        });
        self.hear(format_args!("{bone}{values}"));
    }

    fn set_slot_color(&mut self, slot: &str, color: Option<&str>) {
        self.hear(format_args!("{slot} color {color:?}"));
    }

    fn set_slot_attachment(&mut self, slot: &str, attachment: Option<&str>) {
        self.hear(format_args!("{slot} shows {attachment:?}"));
    }

    fn release_bone(&mut self, _: &str) {}

    fn release_slot(&mut self, _: &str) {}

    fn play_sound(&mut self, _: &str, _: SoundOptions) -> Result<(), Refusal> {
        Err(Refusal::NoSuch("Sound"))
    }

    fn stop_sound(&mut self, _: &str, _: Option<f64>) -> Result<(), Refusal> {
        Err(Refusal::NoSuch("Sound"))
    }

    fn set_text(&mut self, _: &str, _: Option<&str>) -> Result<(), Refusal> {
        Err(Refusal::NoSuch("Slot"))
    }

    fn set_skin(&mut self, _: Option<&str>) -> Result<(), Refusal> {
        Err(Refusal::NoSuch("Skin"))
    }

    fn emit_particles(&mut self, _: &str, _: f64) -> Result<(), Refusal> {
        Err(Refusal::NoSuch("Emitter"))
    }

    fn state(&self, _: Option<&str>) -> Result<Option<SharedStr>, Refusal> {
        Ok(None)
    }

    fn pointer(&self) -> PointerState {
        PointerState { position: [3.0, 4.5], down: true }
    }

    fn log(&mut self, message: &str) {
        self.hear(format_args!("{message}"));
    }
}
