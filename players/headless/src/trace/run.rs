//! Playing one case of a trace.

use ossein::{Document, Error, PlayOptions, Player, Value};
use serde_json::Value as Json;

use super::plan::{Action, Case, Dialect, Kind, Operation, Plan, Pointer, Skins, Whole};
use super::sample::Sampler;

/// How a trace's top level writes 1/60.
const ROUNDED_STEP: f64 = 0.0167;
const MAX_STEPS: f64 = 1e7;

/// Any reason to give up on a case.
type Problem = Box<dyn std::error::Error>;

pub(super) struct Outcome {
    pub samples: Vec<Json>,
    pub script_errors: u64,
}

pub(super) fn play(document: &Document, plan: &Plan, case: &Case) -> Result<Outcome, Problem> {
    let step_seconds = case.dt.or(plan.dt.filter(|&dt| dt != ROUNDED_STEP)).unwrap_or(1.0 / 60.0);
    let steps = if case.kind == Kind::Setup { 0.0 } else { (case.duration / step_seconds).round() };
    let sample_every = case.sample_every.or(plan.sample_every).map_or(10, |Whole(steps)| u64::from(steps));
    if step_seconds <= 0.0 || sample_every == 0 || !(0.0..=MAX_STEPS).contains(&steps) {
        return Err(
            format!("`dt` and `sampleEvery` must be positive, and `duration` from 0 to {MAX_STEPS} steps").into()
        );
    }
    check_times(case, steps, step_seconds)?;

    let mut player = start(document, case)?;
    let mut sampler = Sampler::new(document, plan, case.kind)?;
    let mut samples = vec![sampler.sample(&mut player, 0.0)?];
    for step in 1..=steps as u64 {
        for (index, action) in case.actions.iter().enumerate() {
            if is_due(action, (step - 1) as f64, step_seconds) {
                act(&mut player, action, plan.dialect()).map_err(|problem| format!("actions[{index}]: {problem}"))?;
            }
        }
        player.advance(step_seconds);
        sampler.listen(&mut player)?;
        if step % sample_every == 0 {
            samples.push(sampler.sample(&mut player, step as f64 * step_seconds)?);
        }
    }
    Ok(Outcome { samples, script_errors: sampler.script_errors })
}

/// Whether an action comes before the step with this index.
fn is_due(action: &Action, step: f64, step_seconds: f64) -> bool {
    (action.t - step * step_seconds).abs() < step_seconds / 2.0
}

/// Refuses an action that no step would apply.
fn check_times(case: &Case, steps: f64, step_seconds: f64) -> Result<(), Problem> {
    for (index, action) in case.actions.iter().enumerate() {
        let place = action.t / step_seconds;
        let is_applied = |step| (0.0..steps).contains(&step) && is_due(action, step, step_seconds);
        let problem = match place {
            _ if is_applied(place.floor()) || is_applied(place.ceil()) => continue,
            _ if case.kind == Kind::Setup => "is in a `setup` case, which makes no step; use the kind `tracks`",
            ..0.0 => "is before the start; give it a `t` of 0 or more",
            _ if place > steps - 1.0 => "comes after the last step has started; raise `duration`",
            // Another runtime skips it too, and its samples stand.
            _ if case.samples.is_some() => continue,
            _ => "is exactly half way between two steps, so neither applies it; move it a little",
        };
        return Err(format!("actions[{index}], at {} s, {problem}", action.t).into());
    }
    Ok(())
}

fn start(document: &Document, case: &Case) -> Result<Player, Problem> {
    let builder = Player::builder(document);
    let builder = match (case.kind, &case.animation, &case.state_machine) {
        (Kind::Setup | Kind::Tracks, ..) => builder.stopped(),
        (Kind::Animation, Some(name), _) => builder.animation(name),
        (Kind::StateMachine, _, Some(name)) => builder.machine(name),
        (Kind::Animation, ..) => return Err("add `animation`, with the name of one".into()),
        (Kind::StateMachine, ..) => return Err("add `stateMachine`, with the name of one".into()),
    };
    Ok(case.skin.iter().fold(builder, |builder, skin| builder.skin(skin)).build()?)
}

fn act(player: &mut Player, action: &Action, dialect: Dialect) -> Result<(), Problem> {
    let result = match action {
        Action { input: Some(input), value, .. } => player.set(input, input_value(value.as_ref())?),
        Action { fire: Some(trigger), .. } => player.fire(trigger),
        Action { set_text: Some(slot), text, .. } => player.set_text(slot, text.as_deref()),
        Action { skin: Some(skin), .. } => player.set_skins(skin.iter().flat_map(Skins::names).map(String::as_str)),
        Action { op: Some(operation), .. } => operate(player, *operation, action, dialect),
        &Action { pointer: Some(pointer), x, y, .. } => {
            let [x, y] = [x, y].map(Option::unwrap_or_default);
            match pointer {
                Pointer::Down => player.pointer_down(x, y),
                Pointer::Up => player.pointer_up(x, y),
                Pointer::Move => player.pointer_move(x, y),
            };
            Ok(())
        }
        _ => return Err("this does nothing; give it `input`, `fire`, `pointer`, `setText`, `skin` or `op`".into()),
    };
    match result {
        // Traces pass unsuitable values and empty tracks on purpose, to show that nothing changes.
        Err(Error::BadValue { .. } | Error::NotPlaying) => Ok(()),
        other => Ok(other?),
    }
}

fn input_value(json: Option<&Json>) -> Result<Value, Problem> {
    Ok(match json {
        None => Value::Undefined,
        Some(Json::Null) => Value::Null,
        Some(Json::Bool(flag)) => Value::Bool(*flag),
        Some(Json::String(text)) => text.as_str().into(),
        Some(other) => other.as_f64().ok_or("`value` must be a number, a string, true, false or null")?.into(),
    })
}

fn operate(player: &mut Player, operation: Operation, action: &Action, dialect: Dialect) -> Result<(), Error> {
    let track = action.track.0 as usize;
    let options = PlayOptions::new()
        .track(track)
        .looping(action.looping.unwrap_or(dialect == Dialect::OpenBone))
        .additive(action.additive)
        .reverse(action.reverse)
        .delay(action.delay.unwrap_or(0.0))
        .speed(action.speed.unwrap_or(1.0))
        .alpha(action.alpha.unwrap_or(1.0));
    let options = action.mix.map_or(options, |seconds| options.fade(seconds));
    let fade_out = action.mix.unwrap_or(0.2);
    match operation {
        Operation::Set => player.play_with(&action.animation, options)?,
        Operation::Add => player.queue(&action.animation, options)?,
        Operation::Update => {
            action.speed.map(|speed| player.set_track_speed(track, speed)).transpose()?;
            action.alpha.map(|alpha| player.set_track_alpha(track, alpha)).transpose()?;
        }
        Operation::Clear => player.clear_track(track),
        Operation::ClearAll => player.stop(),
        Operation::SetEmpty => player.fade_out(track, fade_out)?,
        Operation::AddEmpty => player.queue_fade_out(track, fade_out, action.delay.unwrap_or(0.0))?,
        Operation::Place => {
            let ([x, y], [scale_x, scale_y]) = (player.position(), player.scale());
            player.set_position(action.x.unwrap_or(x), action.y.unwrap_or(y))?;
            player.set_scale(action.scale_x.unwrap_or(scale_x), action.scale_y.unwrap_or(scale_y))?;
        }
    }
    Ok(())
}
