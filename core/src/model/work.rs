//! The most that one frame can cost.
//!
//! A short file can ask for the product of two of its counts on every frame: many layers that each play a long
//! animation, or many constraints on the root of many bones. These sums are of such products. A step is about the cost
//! of one vertex or one timeline. Particles and scripts have limits of their own.

mod machines;

use super::{Animation, AnimationId, Attachment, BoneId, Constraint, Content, Id, Keys, Model, Solver, Surface};
use crate::built_with::EXPLANATIONS;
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

impl Model {
    /// Notes what posing costs, and refuses a document whose frame could pass [`Limits::frame_work`].
    pub(crate) fn derive_work(&mut self) -> Result<(), Finding> {
        let tracks = self.animations.iter().map(|animation| self.laying(animation)).fold(Laid::default(), Laid::max);
        let mut laid = tracks.times(LAYINGS_PER_LAYER);
        if !self.machines.is_empty() || self.slid_animations().next().is_some() {
            let costs = Vec::from_iter(self.animations.iter().map(|animation| self.laying(animation)));
            laid = self.machines.iter().map(|machine| self.running(machine, &costs)).fold(laid, Laid::max);
            laid = self.slid_animations().map(|animation| costs[animation]).fold(laid, Laid::plus);
        }
        let geometry = self.geometry(laid.deforms);
        let listeners = self.machines.iter().map(|machine| self.listening(machine, &geometry)).fold(0.0, f64::max);
        // Each deform that is laid goes through those laid before it, and then through a mesh.
        let animating = laid.steps + laid.deforms * (laid.deforms + geometry.largest);
        let solving = self.solving(&geometry);
        self.posing_work = (tracks.steps + solving) as usize;

        let parts = [
            (animating, "layers, sliders and their animations"),
            (solving, "constraints and the bones below them"),
            (geometry.drawing, "attachments"),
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

    fn laying(&self, animation: &Animation) -> Laid {
        let sounds = animation.audio_keys.len() + animation.event_keys.iter().filter(|key| key.cue.is_some()).count();
        let keys = animation.event_keys.len() + STEPS_PER_SOUND * sounds + STEPS_PER_TIMING * animation.timings.len();
        let resets = animation.reset_keys.len() as f64 * self.constraints.len() as f64;
        let mut laid = Laid { steps: (animation.components.len() + keys) as f64 + resets, deforms: 0.0 };
        for timeline in &animation.timelines {
            match &timeline.keys {
                Keys::DrawOrder(_) | Keys::Folder(_) => laid.steps += self.slots.len() as f64,
                Keys::FlipBook(book) => laid.steps += book.audience.slots.len() as f64,
                Keys::Morph(morph) => laid.deforms += morph.audience.slots.len() as f64,
                Keys::Deform(..) => laid.deforms += 1.0,
                _ => laid.steps += 1.0,
            }
        }
        laid
    }

    fn geometry(&self, deforms_laid: f64) -> Geometry {
        let area_count = if self.machines.is_empty() { 0 } else { self.slots.len() };
        let mut geometry = Geometry { hit_areas: vec![0.0; area_count], ..Geometry::default() };
        let size = |surface: &Surface| (surface.uvs.len() + surface.indices.len()) as f64;
        for Attachment { slot, outline, content, .. } in &self.attachments {
            // What reads single points adds up all the deforms for each.
            let readings = if outline.deforms == [None; 2] { 1.0 } else { 1.0 + deforms_laid };
            let corners = outline.points.len() as f64;
            let mut moved = corners + outline.weights.as_ref().map_or(0, |weights| weights.influences.len()) as f64;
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
                _ => {}
            }
            geometry.drawing += moved;
            geometry.largest = geometry.largest.max(moved);
            if let Some(area) = geometry.hit_areas.get_mut(slot.to_index()) {
                *area = area.max(moved * readings);
            }
        }
        geometry
    }

    /// The bones below an edit are placed again only when they are needed, so going on down a chain costs little.
    fn solving(&self, geometry: &Geometry) -> f64 {
        let below = |bone: BoneId| &self.bones[bone].descendants;
        let (mut work, mut edited) = (self.bones.len() as f64, None);
        for Constraint { solver, bones, needs, .. } in self.solve_order.iter().map(|&id| &self.constraints[id]) {
            let reads = match solver {
                Some(Solver::Scrubber(scrubber)) if let Some(driver) = &scrubber.driver => {
                    std::slice::from_ref(&driver.bone)
                }
                _ => needs,
            };
            let reads_below = |root| reads.iter().any(|&read| self.is_below(read, root) && !bones.contains(&read));
            match solver {
                Some(Solver::Path(_) | Solver::PathStations(_)) => {
                    // A change of skin looks for every path that it may follow.
                    work +=
                        geometry.longest_path + geometry.all_paths + (self.attachments.len() + self.skins.len()) as f64;
                    edited = None;
                }
                Some(Solver::Springs(_)) => work += STEPS_PER_SPRING,
                Some(Solver::Physics(_)) => {}
                _ if bones.len() > 2 || edited.is_some_and(reads_below) => edited = None,
                _ => {}
            }
            let mappings = match solver {
                Some(Solver::Transform(copy)) => copy.mappings.len(),
                Some(Solver::ChannelMap(transfer)) => transfer.routes.iter().map(|route| route.outputs.len()).sum(),
                _ => 0,
            };
            for &bone in bones {
                let goes_on_down = edited.replace(bone).is_some_and(|root| self.is_below(bone, root));
                work += (1 + mappings + if goes_on_down { 0 } else { below(bone).len() }) as f64;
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
}

impl Laid {
    fn max(self, other: Self) -> Self {
        Self { steps: self.steps.max(other.steps), deforms: self.deforms.max(other.deforms) }
    }

    fn plus(self, other: Self) -> Self {
        Self { steps: self.steps + other.steps, deforms: self.deforms + other.deforms }
    }

    fn times(self, count: f64) -> Self {
        Self { steps: self.steps * count, deforms: self.deforms * count }
    }
}

#[derive(Default)]
struct Geometry {
    /// Every attachment, as if all were shown at once.
    drawing: f64,
    largest: f64,
    /// Following the dearest path once.
    longest_path: f64,
    all_paths: f64,
    /// By slot, if there is a machine: testing a point against its dearest attachment.
    hit_areas: Vec<f64>,
}
