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

/// An export's keys that lie close together are looked through, several at a time.
const POINTS_PER_STEP: usize = 16;

const STEPS_FOR_REPEATS: f64 = 12_288.0;

/// An attachment that is not shown is still gone through now and then.
const HIDDEN_SHARE: f64 = 1.0 / 16.0;

/// A sound that starts looks through the voices.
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
        let (solving, swinging) = self.solving(&geometry);
        let particles = geometry.particles.min(self.limits.particles_per_player as f64) * STEPS_PER_PARTICLE;
        // A seek fires no key, and leaves springs at rest.
        self.posing_work = (animating(track.plus(sliders)) + solving + self.slots.len() as f64 + particles) as usize;

        let parts = [
            (animating(laid) + laid.firing, "layers, sliders and their animations"),
            (solving + swinging, "constraints and the bones below them"),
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
        // An export's deforms go by slot, and are also tallied by their attachment, of which a slot shows only one.
        let owners = self.deform_count.max(self.slots.len());
        let mut tally = vec![(0, 0.0_f64); if self.deform_count > 0 { owners + self.attachments.len() } else { 0 }];
        let laying = |(index, animation): (usize, &Animation)| {
            let mut laid = Laid { firing: self.firing(animation), ..Laid::default() };
            laid.steps = (animation.components.len() + STEPS_PER_TIMING * animation.timings.len()) as f64;
            if SPINE {
                let points = animation.lines.point_count() + animation.morph_progress.point_count();
                laid.steps += (points / POINTS_PER_STEP) as f64;
            }
            // Counts one more for a target in this animation, unless it has `most`, and returns the new count.
            let mut count = |target: usize, most: f64| {
                let (counted_for, count) = tally.get_mut(target)?;
                let before = if std::mem::replace(counted_for, index) == index { *count } else { 0.0 };
                *count = before.max(most.min(before + 1.0));
                Some(*count).filter(|&count| count > before)
            };
            for timeline in &animation.timelines {
                laid.steps += 1.0;
                match &timeline.keys {
                    Keys::DrawOrder(_) | Keys::Folder(_) => laid.steps += self.slots.len() as f64,
                    Keys::FlipBook(book) if SPINE => laid.steps += book.audience.slots.len() as f64,
                    Keys::Morph(morph) if SPINE => {
                        let repeats = count(owners + morph.audience.owner.to_index(), f64::INFINITY).unwrap_or(1.0);
                        laid.steps += morph.audience.slots.len() as f64;
                        morph.audience.slots.iter().for_each(|slot| laid.stack(count(slot.to_index(), repeats)));
                    }
                    Keys::Deform(id, _) => laid.stack(count(id.to_index(), f64::INFINITY)),
                    _ => {}
                }
            }
            laid
        };
        self.animations.iter().enumerate().map(laying).collect()
    }

    /// One step may fire each key three times, or some 256 keys of a short loop.
    fn firing(&self, animation: &Animation) -> f64 {
        let sounds = animation.audio_keys.len() + animation.event_keys.iter().filter(|key| key.cue.is_some()).count();
        let keys = (animation.event_keys.len() + STEPS_PER_SOUND * sounds) as f64;
        let resets = animation.reset_keys.len() as f64 * self.constraints.len() as f64;
        resets + if keys > 0.0 { 3.0 * keys + STEPS_FOR_REPEATS } else { 0.0 }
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
        let mut geometry = Geometry { slots: vec![Dearest::default(); self.slots.len()], ..Geometry::default() };
        let size = |surface: &Surface| (surface.uvs.len() + surface.indices.len()) as f64;
        for Attachment { slot, outline, content, .. } in &self.attachments {
            // What reads single points adds up all the deforms for each.
            let readings = if outline.deforms == [None; 2] { 1.0 } else { 1.0 + stacked_deforms };
            let corners = outline.points.len() as f64;
            let points = corners + outline.weights.as_ref().map_or(0, |weights| weights.influences.len()) as f64;
            let (mut moved, mut making) = (points, 0.0);
            match content {
                Content::Quad(_) => continue,
                Content::Image { surface, .. } | Content::Shape { surface, .. } => moved += size(surface),
                Content::Sequence(sequence) => moved += sequence.frames.iter().flatten().map(size).fold(0.0, f64::max),
                Content::Text(text) => {
                    making = self.limits.text_bytes as f64 / TEXT_BYTES_PER_STEP
                        + text.template.source().len() as f64 * STEPS_PER_TEMPLATE_BYTE;
                }
                // One that changes shape is triangulated on every frame.
                Content::Clipping(_) if outline.weights.is_some() || outline.deforms != [None; 2] => {
                    making = corners * corners * corners.min(512.0) / 16.0;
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
            geometry.largest_outline = geometry.largest_outline.max(points);
            let (dearest, drawing) = (&mut geometry.slots[slot.to_index()], moved + making);
            geometry.drawing += (drawing - dearest.drawing).max(0.0) + drawing * HIDDEN_SHARE;
            dearest.drawing = dearest.drawing.max(drawing);
            dearest.hit_test = dearest.hit_test.max(moved + points * readings);
        }
        geometry
    }

    /// The bones below an edit are placed again only when they are needed, so going on down a chain costs little.
    /// The steps of springs are returned apart.
    fn solving(&self, geometry: &Geometry) -> (f64, f64) {
        let mut swinging = 0.0;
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
                Some(Solver::Springs(_)) => swinging += STEPS_PER_SPRING,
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
        (work, swinging)
    }
}

/// What laying some animations takes.
#[derive(Clone, Copy, Default)]
struct Laid {
    steps: f64,
    deforms: f64,
    /// The most deforms on one outline.
    stacked: f64,
    /// Keys fire once, however often an animation is laid.
    firing: f64,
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
        Self { firing: self.firing, ..self.zip(self, |one, _| one * count) }
    }

    /// Adds a deform, if there is one, that makes this many on its outline.
    fn stack(&mut self, height: Option<f64>) {
        if let Some(height) = height {
            (self.deforms, self.stacked) = (self.deforms + 1.0, self.stacked.max(height));
        }
    }

    fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            steps: join(self.steps, other.steps),
            deforms: join(self.deforms, other.deforms),
            stacked: join(self.stacked, other.stacked),
            firing: join(self.firing, other.firing),
        }
    }
}

#[derive(Default)]
struct Geometry {
    /// Each slot with its dearest attachment.
    drawing: f64,
    largest_outline: f64,
    particles: f64,
    /// Following the dearest path once.
    longest_path: f64,
    all_paths: f64,
    slots: Vec<Dearest>,
}

/// Among the attachments of a slot.
#[derive(Clone, Copy, Default)]
struct Dearest {
    drawing: f64,
    hit_test: f64,
}
