//! An emitter in a snapshot.

use glam::DVec2;
use ossein_snapshot::{Field, Reader, Restored, Writer};

use super::Emitter;
use crate::Settings;
use crate::particle::{Particle, SHORTEST_LIFE_SECONDS};

impl Emitter {
    /// Writes its cycle, its generator and its particles.
    pub fn save(&self, out: &mut Writer) {
        let Self { particles, random, cycle_seconds, credit, was_emitting, requested, last_origin } = self;
        out.put(random);
        out.put(&[*cycle_seconds, *credit, *requested]);
        out.put(was_emitting);
        out.put(&last_origin.map(|origin| origin.to_array()));
        out.list(particles, Writer::put);
    }

    /// Becomes the emitter that was saved, in its own memory.
    pub fn restore(&mut self, settings: &Settings, from: &mut Reader<'_>) -> Restored {
        let Self { particles, random, cycle_seconds, credit, was_emitting, requested, last_origin } = self;
        *random = from.get()?;
        *cycle_seconds = from.finite()?;
        *credit = from.get_if(|credit| (0.0..1.0).contains(credit))?;
        *requested = from.get_if(|&requested| requested >= 0.0)?;
        *was_emitting = from.get()?;
        *last_origin = from.get::<Option<[f64; 2]>>()?.map(DVec2::from);

        // Whatever else is wrong with a particle ends with its life. Twice the longest allows for rounding.
        let longest = 2.0 * settings.lifetime.into_iter().map(f64::abs).fold(SHORTEST_LIFE_SECONDS, f64::max);
        let is_mortal = |particle: &Particle| particle.age >= 0.0 && particle.is_alive() && particle.life <= longest;
        particles.reserve(settings.capacity().saturating_sub(particles.len()));
        // A burst and the stream each round up, which can overfill it by one.
        let most = (settings.max_particles.ceil() as usize).saturating_add(1);
        from.list(particles, most, |from| from.get_if(is_mortal))
    }
}

impl Field for Particle {
    #[inline]
    fn write(&self, out: &mut Writer) {
        let Self { position: at, velocity, age, life, size, rotation: turn, spin } = *self;
        out.put(&[at.x, at.y, velocity.x, velocity.y, age, life, size[0], size[1], turn[0], turn[1], spin]);
    }

    #[inline]
    fn read(from: &mut Reader<'_>) -> Restored<Self> {
        let [x, y, speed_x, speed_y, age, life, first_size, last_size, rotation @ .., spin]: [f64; 11] = from.get()?;
        let (position, velocity) = (DVec2::new(x, y), DVec2::new(speed_x, speed_y));
        Ok(Self { position, velocity, age, life, size: [first_size, last_size], rotation, spin })
    }
}
