//! What a user or a host does to a player, as a line of text.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use ossein::audio::VoiceId;
use ossein::{BoneProperty, CatchUp, Color, InputKind, PlayOptions, Player, RootAxes, Transform, Value};

use crate::gesture::{self, Gesture};
use crate::words::{Read, Words, finite_number};

/// With `step`, these cover every call that changes a player, which a recording relies on.
pub(crate) const FORMS: &[&str] = &[
    "set INPUT VALUE",
    "fire INPUT",
    "down X Y",
    "up X Y",
    "move X Y",
    "hover SLOT",
    "click SLOT",
    "drag SLOT|X Y to|by X Y",
    "leave",
    "cancel",
    "pointer ID STEP",
    "activate LISTENER",
    "skin NAME",
    "skins [NAME]...",
    "text SLOT TEXT",
    "machine NAME",
    "stop",
    "speed FACTOR",
    "play ANIMATION [OPTION]...",
    "queue ANIMATION [OPTION]...",
    "play-over ANIMATION [OPTION]...",
    "finish-fades",
    "fade-out TRACK SECONDS",
    "queue-fade-out TRACK SECONDS DELAY",
    "clear-track TRACK",
    "track-speed TRACK FACTOR",
    "track-alpha TRACK WEIGHT",
    "default-fade SECONDS",
    "seek SECONDS",
    "catch-up SECONDS [step SECONDS] [max-steps N] [silent]",
    "root-motion BONE x|y|both",
    "release-root-motion",
    "bone BONE PROPERTY VALUE",
    "color SLOT R G B A",
    "dark-color SLOT R G B A",
    "attachment SLOT KEY",
    "hide SLOT",
    "release-bone BONE",
    "release-slot SLOT",
    "release-text SLOT",
    "release-all",
    "position X Y",
    "teleport X Y",
    "scale X Y",
    "carry A B C D X Y",
    "forces WIND_X WIND_Y GRAVITY_X GRAVITY_Y",
    "reset-physics",
    "emit SLOT COUNT",
    "emitter SLOT on|off|restart",
    "reset-particles",
    "mute BUS",
    "unmute BUS",
    "fade-voice VOICE VOLUME SECONDS",
    "stop-voice VOICE [SECONDS]",
];

/// Keeps a slip of the finger from hanging a run.
pub(crate) const MAX_REPEATS: u32 = 1_000_000;

pub(crate) const PLAY_OPTIONS: &[&str] = &["track", "fade", "delay", "speed", "alpha", "once", "additive", "reverse"];

type Call = dyn Fn(&mut Player) -> Result<(), StepError> + Send + Sync;

/// Something that a user or a host does, parsed from a line such as `set speed 0.8` or `click "start button"`.
///
/// A name with spaces goes in quotes, unless it is the last thing on the line. `docs/testing.md` lists the steps.
#[derive(Clone)]
pub struct Step {
    verb: &'static str,
    call: Arc<Call>,
}

/// Why a step could not be read or carried out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// The line is not a step. This says why, and how to write it.
    #[error("{0}")]
    Malformed(String),
    /// The value does not suit the input.
    #[error("the input {input:?} takes {wanted}, not {value:?}")]
    #[non_exhaustive]
    BadValue {
        /// The input.
        input: String,
        /// What was given.
        value: String,
        /// What it takes.
        wanted: &'static str,
    },
    /// The slot, which this names, has nothing that the pointer could hit.
    #[error("the slot {0:?} has no hit area at this moment; it needs a bounding box, or to show something")]
    NoHitArea(String),
    /// The player refused it.
    #[error(transparent)]
    Player(#[from] ossein::Error),
}

impl FromStr for Step {
    type Err = StepError;

    fn from_str(line: &str) -> Result<Self, StepError> {
        let words = &mut Words::new(line, false);
        let step = words.with_form("set INPUT VALUE").verb("a step", FORMS).and_then(|verb| Self::read(verb, words));
        step.map_err(|typo| StepError::Malformed(typo.message))
    }
}

impl Step {
    /// Does it to a player. The pose shows the result after the next frame.
    pub fn apply(&self, player: &mut Player) -> Result<(), StepError> {
        (self.call)(player)
    }

    /// Whether its result shows only after a frame.
    pub(crate) fn needs_a_frame(&self) -> bool {
        !["seek", "catch-up"].contains(&self.verb)
    }

    /// Reads the rest of a line that starts with the verb of one of the [`FORMS`].
    pub(crate) fn read(verb: &'static str, words: &mut Words<'_>) -> Read<Self> {
        /// Reads the arguments now, in order, and makes the call later.
        macro_rules! call {
            ($($argument:pat = $read:expr),* => |$player:ident| $call:expr) => {{
                $(let $argument = $read?;)*
                Arc::new(move |$player: &mut Player| -> Result<(), StepError> {
                    $call;
                    Ok(())
                })
            }};
        }
        let call: Arc<Call> = match verb {
            "set" => call!(input = words.name(), text = words.rest() => |player| {
                player.set(&input, typed_value(player, &input, &text)?)?
            }),
            "fire" => call!(input = words.rest() => |player| player.fire(&input)?),
            _ if gesture::VERBS.contains(&verb) => {
                call!(gesture = Gesture::read(verb, words) => |player| gesture.perform(player)?)
            }
            "activate" => call!(listener = words.rest() => |player| player.activate(&listener)?),
            "skin" => call!(skin = words.rest() => |player| player.set_skins([skin.as_str()])?),
            "skins" => call!(skins = names(words) => |player| {
                player.set_skins(skins.iter().map(String::as_str))?
            }),
            "text" => call!(slot = words.name(), text = words.rest() => |player| player.set_text(&slot, Some(&text))?),
            "machine" => call!(machine = words.rest() => |player| player.use_machine(&machine)?),
            "stop" => call!(=> |player| player.stop()),
            "speed" => call!(speed = words.number() => |player| player.set_speed(speed)?),

            "play" => call!((animation, options) = playing(words) => |player| player.play_with(&animation, options)?),
            "queue" => call!((animation, options) = playing(words) => |player| player.queue(&animation, options)?),
            "play-over" => {
                call!((animation, options) = playing(words) => |player| player.play_over(&animation, options)?)
            }
            "finish-fades" => call!(=> |player| player.finish_fades()),
            "fade-out" => {
                call!(track = words.whole(), fade = words.seconds() => |player| player.fade_out(track, fade)?)
            }
            "queue-fade-out" => {
                call!(track = words.whole(), fade = words.seconds(), delay = words.seconds() => |player| {
                    player.queue_fade_out(track, fade, delay)?
                })
            }
            "clear-track" => call!(track = words.whole() => |player| player.clear_track(track)),
            "track-speed" => call!(track = words.whole(), speed = words.number() => |player| {
                player.set_track_speed(track, speed)?
            }),
            "track-alpha" => call!(track = words.whole(), alpha = words.number() => |player| {
                player.set_track_alpha(track, alpha)?
            }),
            "default-fade" => call!(seconds = words.seconds() => |player| player.set_default_fade(seconds)?),
            "seek" => call!(seconds = words.seconds() => |player| player.seek(seconds)?),
            "catch-up" => call!(seconds = words.seconds(), options = catching_up(words) => |player| {
                player.catch_up(seconds, options)
            }),
            "root-motion" => call!(bone = words.name(), axes = root_axes(words) => |player| {
                player.set_root_motion(&bone, axes)?
            }),
            "release-root-motion" => call!(=> |player| player.release_root_motion()),

            "bone" => call!(bone = words.name(), property = property(words), value = words.number() => |player| {
                player.set_bone(&bone, property, value)?
            }),
            "color" => {
                call!(slot = words.name(), color = color(words) => |player| player.set_slot_color(&slot, color)?)
            }
            "dark-color" => call!(slot = words.name(), color = color(words) => |player| {
                player.set_slot_dark_color(&slot, color)?
            }),
            "attachment" => call!(slot = words.name(), key = words.rest() => |player| {
                player.set_attachment(&slot, Some(&key))?
            }),
            "hide" => call!(slot = words.rest() => |player| player.set_attachment(&slot, None)?),
            "release-bone" => call!(bone = words.rest() => |player| player.release_bone(&bone)?),
            "release-slot" => call!(slot = words.rest() => |player| player.release_slot(&slot)?),
            "release-text" => call!(slot = words.rest() => |player| player.set_text(&slot, None)?),
            "release-all" => call!(=> |player| player.release_all()),

            "position" => call!([x, y] = words.numbers() => |player| player.set_position(x, y)?),
            "teleport" => call!([x, y] = words.numbers() => |player| player.teleport(x, y)?),
            "scale" => call!([x, y] = words.numbers() => |player| player.set_scale(x, y)?),
            "carry" => call!(motion = words.numbers() => |player| player.carry_physics(Transform::from_array(motion))?),
            "forces" => call!(wind = words.numbers(), gravity = words.numbers() => |player| {
                player.set_forces(wind, gravity)?
            }),
            "reset-physics" => call!(=> |player| player.reset_physics()),

            "emit" => {
                call!(slot = words.name(), count = words.whole() => |player| player.emit_particles(&slot, count)?)
            }
            "emitter" => {
                call!(slot = words.name(), to = words.keyword("a switch", &["on", "off", "restart"]) => |player| {
                    if to == "restart" { player.restart_emitter(&slot)? } else { player.set_emitting(&slot, to == "on")? }
                })
            }
            "reset-particles" => call!(=> |player| player.reset_particles()),

            "mute" | "unmute" => call!(bus = words.rest() => |player| player.set_muted(&bus, verb == "mute")?),
            "fade-voice" => {
                call!(voice = voice(words), volume = words.number(), seconds = words.seconds() => |player| {
                    player.fade_voice(voice, volume, seconds)?
                })
            }
            "stop-voice" => call!(voice = voice(words), fade = optional_seconds(words) => |player| {
                player.stop_voice(voice, fade)?
            }),
            _ => return Err(words.typo(format!("`{verb}` is not a step"))),
        };
        words.finish().map(|()| Self { verb, call })
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("verb", &self.verb).finish_non_exhaustive()
    }
}

fn names(words: &mut Words<'_>) -> Read<Vec<String>> {
    std::iter::from_fn(|| (!words.is_done()).then(|| words.name())).collect()
}

fn optional_seconds(words: &mut Words<'_>) -> Read<Option<f64>> {
    (!words.is_done()).then(|| words.seconds()).transpose()
}

fn playing(words: &mut Words<'_>) -> Read<(String, PlayOptions)> {
    let (animation, mut options) = (words.name()?, PlayOptions::new());
    while !words.is_done() {
        options = play_option(words.keyword("an option", PLAY_OPTIONS)?, options, words)?;
    }
    Ok((animation, options))
}

/// Reads what follows one of the [`PLAY_OPTIONS`].
pub(crate) fn play_option(option: &str, options: PlayOptions, words: &mut Words<'_>) -> Read<PlayOptions> {
    Ok(match option {
        "track" => options.track(words.whole()?),
        "fade" => options.fade(words.seconds()?),
        "delay" => options.delay(words.seconds()?),
        "speed" => options.speed(words.number()?),
        "alpha" => options.alpha(words.number()?),
        "once" => options.looping(false),
        "additive" => options.additive(true),
        _ => options.reverse(true),
    })
}

fn catching_up(words: &mut Words<'_>) -> Read<CatchUp> {
    let mut options = CatchUp::new();
    while !words.is_done() {
        options = match words.keyword("an option", &["step", "max-steps", "silent"])? {
            "step" => match words.seconds()? {
                seconds if seconds > 0.0 => options.step(seconds),
                _ => return Err(words.typo("a step takes time; give more than 0")),
            },
            "max-steps" => match words.whole()? {
                count if count <= MAX_REPEATS => options.max_steps(count),
                _ => return Err(words.typo(format!("one line plays at most {MAX_REPEATS} frames"))),
            },
            _ => options.silent(true),
        };
    }
    Ok(options)
}

fn root_axes(words: &mut Words<'_>) -> Read<RootAxes> {
    Ok(match words.keyword("an axis", &["x", "y", "both"])? {
        "x" => RootAxes::X,
        "y" => RootAxes::Y,
        _ => RootAxes::Both,
    })
}

fn property(words: &mut Words<'_>) -> Read<BoneProperty> {
    let name = words.keyword("a property of a bone", &BoneProperty::ALL.map(BoneProperty::name))?;
    Ok(BoneProperty::ALL.into_iter().find(|property| property.name() == name).unwrap_or(BoneProperty::X))
}

fn color(words: &mut Words<'_>) -> Read<Color> {
    let mut channel = || words.read("a number from 0 to 1", |word| finite_number(word).and(word.parse().ok()));
    Ok(Color::new(channel()?, channel()?, channel()?, channel()?))
}

fn voice(words: &mut Words<'_>) -> Read<VoiceId> {
    words.read("a voice, such as p1", |word| word.strip_prefix('p')?.parse().ok().map(VoiceId::from_number))
}

/// Stricter than the player's own conversion, under which a mistyped `ture` would be false.
pub(crate) fn typed_value(player: &Player, input: &str, text: &str) -> Result<Value, StepError> {
    let handle = player.input_handle(input)?;
    let kind =
        player.machine().and_then(|machine| machine.inputs().find(|each| each.handle == handle)).map(|each| each.kind);
    let (value, wanted) = match (kind, text) {
        (Some(InputKind::Number), _) => (finite_number(text).map(Value::from), "a number"),
        (Some(InputKind::Bool), "true" | "1") => return Ok(true.into()),
        (Some(InputKind::Bool), _) => (matches!(text, "false" | "0").then_some(false.into()), "true or false"),
        _ => return Ok(text.into()),
    };
    value.ok_or_else(|| StepError::BadValue { input: input.into(), value: text.into(), wanted })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_step_is_shown_its_form() {
        let message = |line: &str| line.parse::<Step>().unwrap_err().to_string();
        for (line, form) in
            [("down 1", "down X Y"), ("up 1 2 3", "up X Y"), ("move nan 0", "move X Y"), ("leave now", "leave")]
        {
            assert!(message(line).ends_with(&format!("write this step as `{form}`")), "{line}");
        }
        assert_eq!(message("clik it"), "`clik` is not a step; did you mean `click`?");
        assert!(message("xyzzy").starts_with("`xyzzy` is not a step; write one of: set, fire, "));
    }
}
