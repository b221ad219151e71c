//! A layer in a snapshot.

use ossein_core::model::{Model, machine};
use ossein_core::{Curve, ReadId, Sample, Stride, WriteId};
use ossein_snapshot::{Reader, Restored, Writer, choices};

use super::Layer;
use crate::mixing::{Mixing, Screen};
use crate::run::Run;

impl Layer {
    pub(crate) fn save(&self, out: &mut Writer) {
        let Self { current, outgoing, fade_clock, fade_seconds, has_exited, mixing, scripts: _ } = self;
        [current, outgoing].into_iter().for_each(|run| out.optional(run.as_ref(), |out, run| run.save(out)));
        out.put(&[*fade_clock, *fade_seconds]);
        out.put(has_exited);
        mixing.iter().for_each(|mixing| mixing.save(out));
    }

    pub(crate) fn restore(&mut self, model: &Model, layer: &machine::Layer, from: &mut Reader<'_>) -> Restored {
        let Self { current, outgoing, fade_clock, fade_seconds, has_exited, mixing, scripts: _ } = self;
        let run = |from: &mut Reader<'_>| Run::restore(layer, from);
        (*current, *outgoing) = (from.optional(run)?, from.optional(run)?);
        (*fade_clock, *fade_seconds) = (from.seconds()?, from.finite()?);
        *has_exited = from.get_if(|&has_exited: &bool| !has_exited || current.is_none())?;
        let Some((mixing, compositing)) = mixing.as_mut().zip(layer.compositing.as_ref()) else { return Ok(()) };
        mixing.restore(model, compositing.most_samples(), from)
    }
}

impl Mixing {
    fn save(&self, out: &mut Writer) {
        let Self { curve, is_frozen, frozen, shown, screen } = self;
        match curve {
            Curve::Linear => out.put(&0_u8),
            Curve::Stepped => out.put(&1_u8),
            Curve::Bezier(handles) => {
                out.put(&2_u8);
                out.put(handles);
            }
        }
        out.put(is_frozen);
        out.put(screen);
        [frozen, shown].into_iter().for_each(|samples| out.list(samples, save_sample));
    }

    fn restore(&mut self, model: &Model, most_samples: usize, from: &mut Reader<'_>) -> Restored {
        let Self { curve, is_frozen, frozen, shown, screen } = self;
        *curve = match from.get::<u8>()? {
            0 => Curve::Linear,
            1 => Curve::Stepped,
            2 => Curve::Bezier(from.finites()?),
            _ => return Err(from.impossible()),
        };
        (*is_frozen, *screen) = (from.get()?, from.get()?);
        [frozen, shown]
            .into_iter()
            .try_for_each(|samples| from.list(samples, most_samples, |from| restore_sample(model, from)))
    }
}

choices!(Screen { 0 => [Self::Blank], 1 => [Self::Current], 2 => [Self::Stale] });

fn save_sample(out: &mut Writer, &Sample { animation, time, weight, sets_switches, yields, stride: _ }: &Sample) {
    out.id(animation);
    out.put(&[time, weight]);
    out.put(&sets_switches);
    out.optional(yields, |out, (other, share)| {
        out.id(other);
        out.put(&share);
    });
}

fn restore_sample(model: &Model, from: &mut Reader<'_>) -> Restored<Sample> {
    Ok(Sample {
        animation: from.id(&model.animations)?,
        time: from.finite()?,
        weight: from.finite()?,
        sets_switches: from.get()?,
        yields: from.optional(|from| Ok((from.id(&model.animations)?, from.finite()?)))?,
        stride: Stride::default(),
    })
}

impl Run {
    fn save(&self, out: &mut Writer) {
        let Self { state, playhead, owner } = self;
        out.id(*state);
        out.put(playhead);
        out.put(owner);
    }

    fn restore(layer: &machine::Layer, from: &mut Reader<'_>) -> Restored<Self> {
        Ok(Self { state: from.id(&layer.states)?, playhead: from.get()?, owner: from.get()? })
    }
}
