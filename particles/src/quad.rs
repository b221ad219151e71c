use glam::{DAffine2, DVec2, DVec4};

use crate::particle::Particle;
use crate::{Settings, Space, direction, mix};

/// The most quads that an emitter gives, so that their vertices have 16-bit indices.
pub const MAX_QUADS: usize = 16_383;

/// One particle, ready to draw.
#[derive(Clone, Copy, Debug)]
pub struct Quad {
    /// World positions of the texture's top left, top right, bottom right and bottom left corners.
    pub corners: [[f64; 2]; 4],
    /// Straight RGBA.
    pub color: [f64; 4],
}

/// A particle's centre, velocity and size in the world.
#[inline(always)]
pub(crate) fn placed(
    particle: &Particle,
    size: f64,
    settings: &Settings,
    bone: &DAffine2,
    lead_seconds: f64,
) -> (DVec2, DVec2, f64) {
    let center = particle.position + particle.velocity * lead_seconds;
    if settings.space != Space::Local {
        return (center, particle.velocity, size);
    }
    let scale = bone.matrix2.determinant().abs().sqrt();
    (bone.transform_point2(center), bone.transform_vector2(particle.velocity), size * scale)
}

impl Quad {
    /// `None` if the particle has no size or no opacity.
    #[inline(always)]
    pub(crate) fn of(
        particle: &Particle,
        settings: &Settings,
        bone: &DAffine2,
        lead_seconds: f64,
        tint: DVec4,
    ) -> Option<Self> {
        let age = (particle.age + lead_seconds).min(particle.life);
        let life_fraction = age / particle.life;
        let size = mix(particle.size[0], particle.size[1], life_fraction);
        let (center, velocity, size) = placed(particle, size, settings, bone, lead_seconds);
        let color = settings.color_at(life_fraction) * tint;
        if size <= 0.0 || color.w <= 0.0 {
            return None;
        }

        let half_size = size / 2.0;
        let facing = || {
            let degrees = mix(particle.rotation[0], particle.rotation[1], life_fraction) + particle.spin * age;
            if degrees == 0.0 { DVec2::X } else { direction(degrees.to_radians()) }
        };
        let (forward, half_length) = match settings.spark_stretch {
            None => (facing(), half_size),
            Some(stretch) => {
                let speed = velocity.length();
                (if speed > 1e-6 { velocity / speed } else { facing() }, half_size + speed * stretch / 2.0)
            }
        };
        let along = forward * half_length;
        let across = forward.perp() * half_size.copysign(half_length);
        let corners =
            [center - along + across, center + along + across, center + along - across, center - along - across];
        Some(Self { corners: corners.map(Into::into), color: color.into() })
    }
}
