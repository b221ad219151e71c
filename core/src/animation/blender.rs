//! Laying several animations at once, each value as the weighted mean of those that key it.
//!
//! Whatever the weights of a value leave of 1 goes to what lies underneath. Laying the animations one after another
//! gives that mean if each takes its weight's share of all the weight so far. So the weights are first added up for
//! each channel, and no second pose is needed. Weight beyond 1, or below 0, adds a difference from the setup pose.

use super::lay::Writer;
use super::polylines::Sweep;
use super::{Laying, Sampler, Stride};
use crate::Skeleton;
use crate::built_with::TOOLS;
use crate::model::machine::BoneMask;
use crate::model::{Animation, AnimationId, ChannelId, Model};

/// Weights that add up to 1 but for rounding count as whole, so that nothing underneath shows through.
const ROUNDING: f64 = 1e-9;

/// One animation of a mixture, at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The animation.
    pub animation: AnimationId,
    /// The moment of it, in seconds.
    pub time: f64,
    /// Its part of each value that it keys.
    pub weight: f64,
    /// Whether it writes what cannot be mixed, such as attachments. Of those that do, the last wins.
    pub sets_switches: bool,
    /// On the values that this animation keys too, it gives up this share of its weight.
    pub yields: Option<(AnimationId, f64)>,
    /// What this frame has played of it, for root motion.
    pub stride: Stride,
}

/// How a mixture goes on the pose.
#[derive(Clone, Copy, Debug)]
pub struct Overlay<'a> {
    /// From 0, which does nothing, to 1.
    pub weight: f64,
    /// Whether its difference from the setup pose is added to the pose, in place of replacing it.
    pub is_additive: bool,
    /// What it may change, if not everything.
    pub mask: Option<&'a BoneMask>,
}

/// The memory that laying mixtures needs. Nothing in it outlasts a laying.
#[derive(Debug, Default)]
pub struct Blender {
    /// By channel.
    tallies: Vec<Tally>,
    /// Counts the times that it has gone through a sample, so that tallies need no clearing.
    visit: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// The last visit that counted here. Several timelines of an animation may share a channel, and count once.
    counted_in: u64,
    /// The last visit whose sample yields here.
    yielded_in: u64,
    /// Of the weights above 0.
    total: f64,
    /// The part of that which has been laid.
    laid: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Moves values towards the mean.
    Mean,
    /// Adds what the mean has no room for.
    Surplus,
    /// Adds everything.
    Sum,
}

impl Blender {
    /// One that will not allocate for this document. The default one allocates when it is first needed.
    pub fn new(model: &Model) -> Self {
        Self { tallies: vec![Tally::default(); model.channel_count], visit: 0 }
    }

    /// Lays the samples on a skeleton's pose.
    pub fn lay(&mut self, skeleton: &mut Skeleton, samples: &[Sample], overlay: Overlay<'_>) {
        if TOOLS && let Some(motion) = &mut skeleton.root_motion {
            motion.mix_in_samples(&skeleton.model, samples, overlay);
        }
        match (samples, overlay) {
            ([], _) | (_, Overlay { weight: ..=0.0, .. }) => return,
            (
                &[Sample { animation, time, weight: 1.0, sets_switches: true, yields: None, stride: _ }],
                Overlay { weight: 1.0, is_additive: false, mask: None },
            ) => return skeleton.lay(Laying::new(animation, time, 1.0)),
            _ => {}
        }
        let Skeleton { model, wardrobe, pose, sampler, .. } = skeleton;
        self.tallies.resize(model.channel_count, Tally::default());
        let passes: &[Pass] = match overlay.is_additive {
            true => &[Pass::Sum],
            false if self.add_up(model, samples) => &[Pass::Mean, Pass::Surplus],
            false => &[Pass::Mean],
        };
        for &pass in passes {
            for sample in samples {
                let (animation, time) = (&model.animations[sample.animation], sample.time);
                let mut writer = Writer::new((model, wardrobe), pose, animation, time, sampler.simd_level);
                self.write(&mut writer, sampler, sample, overlay, pass);
            }
        }
    }

    /// Finds each channel's total. Returns whether any weight is left over from the mean.
    fn add_up(&mut self, model: &Model, samples: &[Sample]) -> bool {
        let (first_visit, mut has_surplus) = (self.visit + 1, false);
        for sample in samples {
            self.begin_visit(model, sample);
            has_surplus |= sample.weight < 0.0;
            model.animations[sample.animation].visit_channels_at(sample.time, |channel| {
                let tally = &mut self.tallies[channel];
                if tally.counted_in < first_visit {
                    (tally.total, tally.laid) = (0.0, 0.0);
                }
                if std::mem::replace(&mut tally.counted_in, self.visit) != self.visit {
                    tally.total += tally.weight_of(sample, self.visit).max(0.0);
                    has_surplus |= tally.total > 1.0 + ROUNDING;
                }
            });
        }
        has_surplus
    }

    fn begin_visit(&mut self, model: &Model, sample: &Sample) {
        self.visit += 1;
        if let Some((other, _)) = sample.yields {
            let mark = |channel: ChannelId| self.tallies[channel].yielded_in = self.visit;
            model.animations[other].visit_channels_at(f64::INFINITY, mark);
        }
    }

    fn write(
        &mut self,
        writer: &mut Writer<'_>,
        sampler: &mut Sampler,
        sample: &Sample,
        overlay: Overlay<'_>,
        pass: Pass,
    ) {
        let (model, animation) = (writer.model, writer.animation);
        self.begin_visit(model, sample);
        let sets_switches = sample.sets_switches && overlay.weight >= 0.5 && pass != Pass::Surplus;
        // Sequences anywhere follow this time, so only what may change all of the pose takes it over.
        let takes_over = sets_switches && overlay.mask.is_none() && !overlay.is_additive;
        if takes_over || writer.pose.animation_time.is_none() {
            writer.pose.animation_time = Some(sample.time);
        }
        let is_open = |channel: ChannelId| overlay.mask.is_none_or(|mask| mask.admits(model, channel));
        let mut weight_at = |channel: ChannelId| self.tallies[channel].share(sample, self.visit, overlay.weight, pass);

        let mut sweep = Sweep::new(animation.lines.at(sample.time), sampler.simd_level);
        for component in &animation.components {
            let Some(keyed) = is_open(component.channel).then(|| component.value_in(&mut sweep)).flatten() else {
                continue;
            };
            match (weight_at(component.channel), pass) {
                (0.0, _) => {}
                (weight, Pass::Mean) => writer.blend_component(component, Some(keyed), weight),
                (weight, _) => writer.add_component(component, keyed, weight),
            }
        }
        let spans = sampler.locate(animation, sample.time);
        for timeline in animation.timelines.iter().filter(|timeline| is_open(timeline.channel)) {
            let (keys, span) = (&timeline.keys, spans[timeline.timing as usize]);
            match keys.blends() {
                _ if span.is_early() => {}
                false if sets_switches => writer.write_weighted(keys, span, 1.0),
                false => {}
                true => match (weight_at(timeline.channel), pass) {
                    (0.0, _) => {}
                    (weight, Pass::Mean) => writer.blend_keys(keys, span, weight),
                    (weight, _) => writer.add_keys(keys, span, weight),
                },
            }
        }
    }
}

impl Tally {
    #[inline]
    fn weight_of(&self, sample: &Sample, visit: u64) -> f64 {
        match sample.yields {
            Some((_, share)) if self.yielded_in == visit => sample.weight * (1.0 - share),
            _ => sample.weight,
        }
    }

    /// The weight with which a pass writes a sample's value here.
    #[inline(always)]
    fn share(&mut self, sample: &Sample, visit: u64, overlay_weight: f64, pass: Pass) -> f64 {
        let weight = self.weight_of(sample, visit);
        match pass {
            Pass::Sum => weight * overlay_weight,
            Pass::Surplus if weight < 0.0 => weight * overlay_weight,
            Pass::Surplus if self.total > 1.0 + ROUNDING => (weight - weight / self.total) * overlay_weight,
            Pass::Mean if weight > 0.0 => {
                if std::mem::replace(&mut self.counted_in, visit) != visit {
                    self.laid += weight;
                }
                let whole = if self.total > 1.0 - ROUNDING { self.total } else { 1.0 };
                let underneath = whole - self.total * overlay_weight;
                weight * overlay_weight / (underneath + self.laid * overlay_weight)
            }
            Pass::Surplus | Pass::Mean => 0.0,
        }
    }
}

impl Animation {
    /// Visits the channels of the numbers that it keys at a time. One whose first key is still to come is left out.
    #[inline(always)]
    fn visit_channels_at(&self, time: f64, mut visit: impl FnMut(ChannelId)) {
        let moment = self.lines.at(time);
        for component in &self.components {
            if component.has_started(&moment) {
                visit(component.channel);
            }
        }
        for timeline in &self.timelines {
            if timeline.keys.blends() && self.timings[timeline.timing as usize].has_started(time) {
                visit(timeline.channel);
            }
        }
    }
}
