mod snapshot;

use glam::{DAffine2, DVec2};

use crate::particle::Particle;
use crate::quad::placed;
use crate::{BoneMatrix, MAX_QUADS, Mulberry32, Quad, STEP_SECONDS, Settings, affine};

const MAX_PREWARM_TICKS: f64 = 600.0;

/// About how many moves of a particle take as long as its birth.
const MOVES_PER_BIRTH: usize = 16;

/// Keeps a burst on a tick's boundary from firing twice, or never.
const BOUNDARY_SECONDS: f64 = 1e-9;

/// What the skeleton tells an emitter for one step.
#[derive(Clone, Copy, Debug)]
pub struct Drive {
    /// Where its bone is.
    pub bone: BoneMatrix,
    /// Whether it is on.
    pub emitting: bool,
    /// Its steady output per second.
    pub rate: f64,
}

/// The living particles of one emitter, oldest first, and where it is in its cycle.
#[derive(Clone, Debug)]
pub struct Emitter {
    particles: Vec<Particle>,
    random: Mulberry32,
    cycle_seconds: f64,
    /// The fraction of a particle that the rate still owes.
    credit: f64,
    was_emitting: bool,
    requested: f64,
    /// Where the bone was at the last tick, if there has been one.
    last_origin: Option<DVec2>,
}

impl Settings {
    /// About the most particle moves that starting an emitter takes.
    pub fn most_prewarm_moves(&self) -> usize {
        if self.prewarm { self.prewarm_budget.min((self.max_particles * MAX_PREWARM_TICKS) as usize) } else { 0 }
    }
}

impl Emitter {
    /// An emitter with no particles yet.
    pub fn new(settings: &Settings, seed: u32) -> Self {
        Self::with_storage(Vec::with_capacity(settings.capacity()), seed)
    }

    fn with_storage(particles: Vec<Particle>, seed: u32) -> Self {
        Self {
            particles,
            random: Mulberry32::new(seed),
            cycle_seconds: 0.0,
            credit: 0.0,
            was_emitting: false,
            requested: 0.0,
            last_origin: None,
        }
    }

    /// Makes this a new emitter, keeping only its memory.
    pub fn renew(&mut self, settings: &Settings, seed: u32) {
        self.particles.clear();
        self.particles.reserve(settings.capacity());
        *self = Self::with_storage(std::mem::take(&mut self.particles), seed);
    }

    /// Starts the cycle again, so that its bursts replay. Living particles stay.
    pub fn restart(&mut self) {
        (self.cycle_seconds, self.credit, self.was_emitting) = (0.0, 0.0, false);
    }

    /// Asks for particles at the next step, even if the emitter is off.
    pub fn request(&mut self, count: f64) {
        self.requested += count;
    }

    /// Moves on by [`STEP_SECONDS`].
    pub fn step(&mut self, settings: &Settings, drive: Drive) {
        if self.last_origin.is_none() && drive.emitting && settings.prewarm && settings.looping {
            self.prewarm(settings, drive);
        }
        self.tick(settings, drive);
    }

    /// Whether it has no particles, and skipping its steps would change nothing that follows.
    pub fn is_idle(&self, settings: &Settings, drive: Drive) -> bool {
        // Without bursts, where a loop is in its cycle never shows.
        let is_dry = settings.looping && settings.bursts.is_empty() && drive.rate <= 0.0;
        self.particles.is_empty()
            && self.requested == 0.0
            && self.was_emitting == drive.emitting
            && (is_dry || !self.is_in_cycle(settings, drive))
            && self.last_origin == Some(affine(drive.bone).translation)
    }

    fn is_in_cycle(&self, settings: &Settings, drive: Drive) -> bool {
        drive.emitting && (settings.looping || self.cycle_seconds < settings.duration)
    }

    #[cold]
    fn prewarm(&mut self, settings: &Settings, drive: Drive) {
        let mut budget = settings.prewarm_budget;
        for _ in 0..(settings.duration / STEP_SECONDS - 1e-6).ceil().min(MAX_PREWARM_TICKS) as u32 {
            if budget == 0 {
                return;
            }
            let upkeep = 1 + self.particles.len() + settings.bursts.len();
            budget = budget.saturating_sub(upkeep + self.tick(settings, drive).saturating_mul(MOVES_PER_BIRTH));
        }
    }

    /// Returns the number of births.
    fn tick(&mut self, settings: &Settings, drive: Drive) -> usize {
        self.move_particles(settings);
        let (burst, stream) = self.count(settings, drive);
        self.spawn(settings, affine(drive.bone), burst, stream)
    }

    /// Visits the visible particles as they are `lead_seconds` after the last step, with their colours times `tint`.
    // It is a loop so that it joins the caller's, with the caller's SIMD level. An iterator's `next` would not.
    #[inline(always)]
    pub fn for_each_quad(
        &self,
        settings: &Settings,
        bone: BoneMatrix,
        lead_seconds: f64,
        tint: [f64; 4],
        mut visit: impl FnMut(Quad),
    ) {
        let bone = affine(bone);
        for particle in &self.particles[..self.particles.len().min(MAX_QUADS)] {
            if let Some(quad) = Quad::of(particle, settings, &bone, lead_seconds, tint.into()) {
                visit(quad);
            }
        }
    }

    /// A centre and a radius that hold each of those quads. They cost a fraction of the quads themselves.
    pub fn discs(
        &self,
        settings: &Settings,
        bone: BoneMatrix,
        lead_seconds: f64,
    ) -> impl Iterator<Item = ([f64; 2], f64)> {
        let bone = affine(bone);
        self.particles.iter().map(move |particle| {
            let size = particle.size[0].abs().max(particle.size[1].abs());
            let (center, velocity, size) = placed(particle, size, settings, &bone, lead_seconds);
            let stretch = settings.spark_stretch.map_or(0.0, |stretch| (velocity.length() * stretch).abs() / 2.0);
            (center.into(), size * std::f64::consts::FRAC_1_SQRT_2 + stretch)
        })
    }

    fn move_particles(&mut self, settings: &Settings) {
        let drag_factor = if settings.drag > 0.0 { libm::exp(-settings.drag * STEP_SECONDS) } else { 1.0 };
        self.particles.retain_mut(|particle| {
            particle.step(settings.gravity, drag_factor);
            particle.is_alive()
        });
    }

    /// How many particles this tick owes: those of bursts, and those of the steady stream.
    fn count(&mut self, settings: &Settings, drive: Drive) -> (f64, f64) {
        if drive.emitting && !self.was_emitting {
            self.restart();
        }
        self.was_emitting = drive.emitting;
        let requested = std::mem::take(&mut self.requested);
        if !self.is_in_cycle(settings, drive) {
            return (requested, 0.0);
        }

        self.credit += drive.rate.clamp(0.0, f64::MAX).max(0.0) * STEP_SECONDS;
        let stream = self.credit.floor();
        self.credit -= stream;

        let (start, end) = (self.cycle_seconds, self.cycle_seconds + STEP_SECONDS);
        let overrun = end - settings.duration;
        let wraps = end >= settings.duration - BOUNDARY_SECONDS;
        let is_due = |time: f64| {
            let in_this_cycle = start - BOUNDARY_SECONDS <= time && time < end - BOUNDARY_SECONDS;
            let in_next_cycle = wraps && settings.looping && time < overrun - BOUNDARY_SECONDS;
            time <= settings.duration + BOUNDARY_SECONDS && (in_this_cycle || in_next_cycle)
        };
        let due = settings.bursts.iter().filter(|burst| is_due(burst.time));
        let burst = due.fold(requested, |total, burst| total + burst.count);

        self.cycle_seconds = match (wraps, settings.looping) {
            (false, _) => end,
            (true, true) => overrun.max(0.0),
            (true, false) => settings.duration,
        };
        (burst, stream)
    }

    /// Counts stay fractional, as in the reference: a burst of 2.5 releases three particles.
    fn spawn(&mut self, settings: &Settings, bone: DAffine2, burst: f64, stream: f64) -> usize {
        let room = (settings.max_particles - self.particles.len() as f64).max(0.0);
        let burst = burst.min(room).max(0.0);
        let stream = stream.min(room - burst);

        let origin = bone.translation;
        let last_origin = self.last_origin.replace(origin).unwrap_or(origin);
        for _ in 0..burst.ceil() as u32 {
            self.add(settings, &bone, 0.0);
        }
        // The stream is spread over the tick, and along the path of a moving bone.
        for index in 0..stream.ceil() as u32 {
            let share = f64::from(index + 1) / stream;
            let translation = last_origin + (origin - last_origin) * share;
            self.add(settings, &DAffine2 { translation, ..bone }, (1.0 - share) * STEP_SECONDS);
        }
        (burst.ceil() + stream.ceil()) as usize
    }

    fn add(&mut self, settings: &Settings, bone: &DAffine2, head_start: f64) {
        let particle = Particle::spawn(settings, &mut self.random, bone, head_start);
        if particle.is_alive() {
            self.particles.push(particle);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Burst;

    const IDENTITY: BoneMatrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

    fn after_steps(settings: &Settings, steps: u32) -> Emitter {
        let mut emitter = Emitter::new(settings, 1);
        for _ in 0..steps {
            emitter.step(settings, Drive { bone: IDENTITY, emitting: true, rate: settings.rate });
        }
        emitter
    }

    fn lasting() -> Settings {
        Settings { rate: 0.0, lifetime: [100.0; 2], ..Settings::default() }
    }

    #[test]
    fn a_burst_fires_once_in_each_cycle() {
        let settings = Settings { bursts: vec![Burst { time: 0.0, count: 5.0 }], ..lasting() };
        assert_eq!([1, 60, 61, 120].map(|steps| after_steps(&settings, steps).particles.len()), [5, 5, 10, 10]);
    }

    #[test]
    fn an_absurd_rate_only_fills_the_emitter() {
        for rate in [1e300, f64::INFINITY] {
            assert_eq!(after_steps(&Settings { rate, ..lasting() }, 3).particles.len(), 200);
        }
    }

    #[test]
    fn prewarming_simulates_one_cycle() {
        assert_eq!(after_steps(&Settings { rate: 60.0, prewarm: true, ..lasting() }, 1).particles.len(), 61);
    }

    #[test]
    fn prewarming_ends_with_its_budget() {
        // Each tick gives one birth, so the first three cost 17, 18 and 19.
        let settings = Settings { rate: 60.0, prewarm: true, prewarm_budget: 17 + 18 + 19, ..lasting() };
        assert_eq!(after_steps(&settings, 1).particles.len(), 3 + 1);
    }

    #[test]
    fn a_particle_flies_along_the_launch_direction() {
        let bursts = vec![Burst { time: 0.0, count: 1.0 }];
        let settings = Settings { bursts, angle: 0.0, rotation: 0.0, speed: [60.0; 2], ..lasting() };
        assert!(after_steps(&settings, 31).particles[0].position.distance(DVec2::new(30.0, 0.0)) < 1e-9);
    }
}
