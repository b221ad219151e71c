//! The most that one frame can cost.
//!
//! A short file can ask for the product of two of its counts on every frame: many layers that each play a long
//! animation, or many constraints on the root of many bones. These sums are of such products. A step is about the cost
//! of one vertex or one timeline. Particles and scripts have limits of their own.

mod machines;

use super::{Animation, AnimationId, Attachment, BoneId, Constraint, Content, Id, Keys, Model, Solver, Surface};
use crate::built_with::{EXPLANATIONS, OPENBONE, SPINE};
use crate::{Finding, Limits, Place, Value};

/// A cross-fade between two blends lays four animations.
const LAYINGS_PER_LAYER: f64 = 4.0;

/// A long step, or a high rate, makes this many steps of a spring.
const STEPS_PER_SPRING: f64 = 4096.0;

/// A path is measured in 32 chords for each three points.
const STEPS_PER_PATH_POINT: f64 = 11.0;

/// A Bézier curve is solved by bisection.
const STEPS_PER_TIMING: usize = 32;

/// A sound that starts looks through the voices, and a long step starts it three times.
const STEPS_PER_SOUND: usize = 128;

const TEXT_BYTES_PER_STEP: f64 = 16.0;

/// Three bytes can have a number written out.
const STEPS_PER_TEMPLATE_BYTE: f64 = 3.0;

/// So an event holds up to half a megabyte.
const STEPS_PER_EVENT_BYTE: f64 = 64.0;

/// Each may be born anew in every step.
const STEPS_PER_PARTICLE: f64 = 4.0;

/// Each bone on a closed path may search all its curves, which takes this share of following it.
const PATH_SHARE_PER_BONE: f64 = 1.0 / 1024.0;

impl Model {
    /// Notes what posing costs, and refuses a document whose frame could pass [`Limits::frame_work`].
    pub(crate) fn derive_work(&mut self) -> Result<(), Finding> {
        let costs = self.layings();
        let track = costs.iter().copied().fold(Laid::default(), Laid::max);
        let sliders = self.slid_animations().map(|animation| costs[animation]).fold(Laid::default(), Laid::plus);
        let running = self.machines.iter().map(|machine| self.running(machine, &costs));
        let laid = running.fold(track.times(LAYINGS_PER_LAYER), Laid::max).plus(sliders);
        let geometry = self.geometry(laid.stacked);
        let listeners = self.machines.iter().map(|machine| self.listening(machine, &geometry)).fold(0.0, f64::max);
        // Each deform that is laid goes through those under it, and then through an outline.
        let animating = |laid: Laid| laid.steps + laid.deforms * (laid.stacked + geometry.largest_outline);
        let solving = self.solving(&geometry);
        let particles = geometry.particles.min(self.limits.particles_per_player as f64) * STEPS_PER_PARTICLE;
        self.posing_work = (animating(track.plus(sliders)) + solving + self.slots.len() as f64 + particles) as usize;

        let parts = [
            (animating(laid), "layers, sliders and their animations"),
            (solving, "constraints and the bones below them"),
            (geometry.drawing, "attachments"),
            (self.reporting(), "events' strings"),
            (listeners, "listeners, their hit areas and their actions"),
        ];
        let (work, limit) = (parts.iter().map(|part| part.0).sum::<f64>(), self.limits.frame_work);
        if work <= limit as f64 {
            return Ok(());
        }
        if !EXPLANATIONS {
            return Err(Finding::unexplained());
        }
        let (_, most) = parts.into_iter().fold(parts[0], |most, part| if part.0 > most.0 { part } else { most });
        let (work, advice) = (Value::from(work.round_ties_even()), Limits::how_to_raise("frame_work"));
        let message =
            format!("one frame could take {work} steps, over {limit}, most for its {most}; to load it, {advice}");
        Err(Finding::error("too-large", Place::File, message))
    }

    fn slid_animations(&self) -> impl Iterator<Item = AnimationId> {
        let scrubbed = self.constraints.iter().filter_map(|constraint| match &constraint.solver {
            Some(Solver::Scrubber(scrubber)) => Some(scrubber.animation),
            _ => None,
        });
        self.sliders.iter().map(|slider| slider.animation).chain(scrubbed)
    }

    /// By animation.
    fn layings(&self) -> Vec<Laid> {
        // By deform, or by slot in an export: the last animation that keyed it, and how often.
        let mut tally = vec![(0, 0.0); if self.deform_count > 0 { self.deform_count.max(self.slots.len()) } else { 0 }];
        let laying = |(index, animation): (usize, &Animation)| {
            let sounds =
                animation.audio_keys.len() + animation.event_keys.iter().filter(|key| key.cue.is_some()).count();
            let keys =
                animation.event_keys.len() + STEPS_PER_SOUND * sounds + STEPS_PER_TIMING * animation.timings.len();
            let resets = animation.reset_keys.len() as f64 * self.constraints.len() as f64;
            let mut steps = (animation.components.len() + keys) as f64 + resets;
            let (mut deforms, mut stacked) = (0.0, 0.0_f64);
            let mut deform = |target: usize| {
                let Some((keyer, count)) = tally.get_mut(target) else { return };
                *count = if std::mem::replace(keyer, index) == index { *count + 1.0 } else { 1.0 };
                (deforms, stacked) = (deforms + 1.0, stacked.max(*count));
            };
            for timeline in &animation.timelines {
                match &timeline.keys {
                    Keys::DrawOrder(_) | Keys::Folder(_) => steps += self.slots.len() as f64,
                    Keys::FlipBook(book) => steps += book.audience.slots.len() as f64,
                    Keys::Morph(morph) if SPINE => morph.audience.slots.iter().for_each(|slot| deform(slot.to_index())),
                    Keys::Deform(id, _) => deform(id.to_index()),
                    _ => steps += 1.0,
                }
            }
            Laid { steps, deforms, stacked }
        };
        self.animations.iter().enumerate().map(laying).collect()
    }

    /// The strings of the events that a frame may queue, which are then saved or printed.
    fn reporting(&self) -> f64 {
        let keyed = self.animations.iter().flat_map(|animation| &animation.event_keys).map(|key| &key.event.record);
        let mut longest = 0;
        for record in self.events.iter().map(|event| &event.record).chain(keyed) {
            longest =
                longest.max(record.name.len() + record.string.len() + record.audio.as_deref().map_or(0, str::len));
        }
        longest as f64 * STEPS_PER_EVENT_BYTE
    }

    fn geometry(&self, stacked_deforms: f64) -> Geometry {
        let area_count = if self.machines.is_empty() { 0 } else { self.slots.len() };
        let mut geometry = Geometry { hit_areas: vec![0.0; area_count], ..Geometry::default() };
        let size = |surface: &Surface| (surface.uvs.len() + surface.indices.len()) as f64;
        for Attachment { slot, outline, content, .. } in &self.attachments {
            // What reads single points adds up all the deforms for each.
            let readings = if outline.deforms == [None; 2] { 1.0 } else { 1.0 + stacked_deforms };
            let corners = outline.points.len() as f64;
            let points = corners + outline.weights.as_ref().map_or(0, |weights| weights.influences.len()) as f64;
            let mut moved = points;
            match content {
                Content::Quad(_) => continue,
                Content::Image { surface, .. } | Content::Shape { surface, .. } => moved += size(surface),
                Content::Sequence(sequence) => moved += sequence.frames.iter().flatten().map(size).fold(0.0, f64::max),
                Content::Text(text) => {
                    geometry.drawing += self.limits.text_bytes as f64 / TEXT_BYTES_PER_STEP
                        + text.template.source().len() as f64 * STEPS_PER_TEMPLATE_BYTE;
                }
                // One that changes shape is triangulated on every frame.
                Content::Clipping(_) if outline.weights.is_some() || outline.deforms != [None; 2] => {
                    geometry.drawing += corners * corners * corners.min(512.0) / 16.0;
                }
                Content::Path { .. } => {
                    geometry.longest_path = geometry.longest_path.max(moved * (STEPS_PER_PATH_POINT + readings));
                    geometry.all_paths += moved;
                }
                Content::Particles(emitter) if OPENBONE => {
                    geometry.particles += emitter.settings.max_particles.max(1.0)
                }
                _ => {}
            }
            geometry.drawing += moved;
            geometry.largest_outline = geometry.largest_outline.max(points);
            if let Some(area) = geometry.hit_areas.get_mut(slot.to_index()) {
                *area = area.max(moved + points * readings);
            }
        }
        geometry
    }

    /// The bones below an edit are placed again only when they are needed, so going on down a chain costs little.
    fn solving(&self, geometry: &Geometry) -> f64 {
        let below = |bone: BoneId| &self.bones[bone].descendants;
        // A run of edits, each below the one before: its first bone and its last.
        let (mut work, mut run) = (self.bones.len() as f64, None::<(BoneId, BoneId)>);
        for Constraint { solver, bones, needs, .. } in self.solve_order.iter().map(|&id| &self.constraints[id]) {
            let reads = match solver {
                Some(Solver::Scrubber(scrubber)) if let Some(driver) = &scrubber.driver => {
                    std::slice::from_ref(&driver.bone)
                }
                _ => needs,
            };
            // Any of them may be switched off, so all below the first can be out of date.
            let reads_below = |(top, _)| reads.iter().any(|&read| self.is_below(read, top) && !bones.contains(&read));
            match solver {
                Some(Solver::Path(_) | Solver::PathStations(_)) => {
                    work += geometry.longest_path * (1.0 + bones.len() as f64 * PATH_SHARE_PER_BONE);
                    // A change of skin looks for every path that it may follow.
                    work += geometry.all_paths + (self.attachments.len() + self.skins.len()) as f64;
                    run = None;
                }
                Some(Solver::Springs(_)) => work += STEPS_PER_SPRING,
                Some(Solver::Physics(_)) => {}
                _ if bones.len() > 2 || run.is_some_and(reads_below) => run = None,
                _ => {}
            }
            let mappings = match solver {
                Some(Solver::Transform(copy)) => copy.mappings.len(),
                Some(Solver::ChannelMap(transfer)) => transfer.routes.iter().map(|route| route.outputs.len()).sum(),
                _ => 0,
            };
            for &bone in bones {
                let top = run.filter(|&(_, last)| self.is_below(bone, last)).map(|(top, _)| top);
                run = Some((top.unwrap_or(bone), bone));
                work += (1 + mappings + if top.is_some() { 0 } else { below(bone).len() }) as f64;
            }
        }
        work
    }
}

/// What laying some animations takes.
#[derive(Clone, Copy, Default)]
struct Laid {
    steps: f64,
    deforms: f64,
    /// The most deforms on one outline.
    stacked: f64,
}

impl Laid {
    fn of_steps(steps: f64) -> Self {
        Self { steps, ..Self::default() }
    }

    fn max(self, other: Self) -> Self {
        self.zip(other, f64::max)
    }

    fn plus(self, other: Self) -> Self {
        self.zip(other, |one, other| one + other)
    }

    fn times(self, count: f64) -> Self {
        self.zip(self, |one, _| one * count)
    }

    fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            steps: join(self.steps, other.steps),
            deforms: join(self.deforms, other.deforms),
            stacked: join(self.stacked, other.stacked),
        }
    }
}

#[derive(Default)]
struct Geometry {
    /// Every attachment, as if all were shown at once.
    drawing: f64,
    largest_outline: f64,
    particles: f64,
    /// Following the dearest path once.
    longest_path: f64,
    all_paths: f64,
    /// By slot, if there is a machine: testing a point against its dearest attachment.
    hit_areas: Vec<f64>,
}
