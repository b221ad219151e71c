//! Limits as a command line or a scenario gives them.

use std::time::Duration;

use super::Limits;

/// A name that no limit has, or a value that a limit cannot take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LimitError(String);

impl std::fmt::Display for LimitError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LimitError {}

trait Amount {
    fn set(&mut self, value: f64);
}

macro_rules! amounts {
    ($($number:ty),*) => {$(
        impl Amount for $number {
            fn set(&mut self, value: f64) {
                *self = value as _;
            }
        }
    )*};
}

amounts!(u32, u64, usize, f64);

impl Amount for Duration {
    fn set(&mut self, seconds: f64) {
        *self = Self::try_from_secs_f64(seconds).unwrap_or(Self::MAX);
    }
}

/// Does not compile unless every field is named.
macro_rules! fields {
    ($limits:expr; $($field:ident),*) => {{
        let Limits { $($field,)* script_clock: _ } = $limits;
        [$((stringify!($field), $field as &mut dyn Amount)),*]
    }};
}

impl Limits {
    /// Sets the field of this name. Times are in seconds.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), LimitError> {
        let mut fields = fields!(self;
            file_bytes, nesting, values, objects, expanded_bytes, triangulation_work, frame_work, text_bytes,
            image_side, picture_bytes, sound_bytes, particles_per_emitter, particles_per_player, step_seconds,
            queued_notices,
            script_call_steps, script_load_steps, script_frame_steps, script_frame_events, script_frame_log_lines,
            script_instances, script_text_bytes, script_saved_bytes, script_heap_bytes, script_stack_bytes,
            script_source_bytes, script_string_characters, script_call_time, script_load_time, script_frame_time
        );
        match fields.iter_mut().find(|field| field.0 == name.replace('-', "_")) {
            Some((_, field)) if value >= 0.0 => field.set(value),
            Some(_) => return Err(LimitError(format!("{name} cannot be {value}; give 0 or more"))),
            None => {
                let known = fields.map(|field| field.0).join(", ");
                return Err(LimitError(format!("there is no limit {name:?}; the limits are {known}")));
            }
        }
        Ok(())
    }

    /// How a refusal ends.
    #[doc(hidden)]
    pub fn how_to_raise(name: &str) -> String {
        format!("raise `Limits::{name}` (`--limit {name}=N`)")
    }
}
