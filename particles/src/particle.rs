use std::f64::consts::PI;

use glam::{DAffine2, DVec2};

use crate::{Mulberry32, STEP_SECONDS, Settings, Shape, Space, direction};

pub(crate) const SHORTEST_LIFE_SECONDS: f64 = 0.001;

#[derive(Clone, Debug)]
pub(crate) struct Particle {
    pub position: DVec2,
    pub velocity: DVec2,
    pub age: f64,
    pub life: f64,
    /// At birth and at death.
    pub size: [f64; 2],
    /// At birth and at death, in degrees.
    pub rotation: [f64; 2],
    pub spin: f64,
}

impl Particle {
    /// A new particle, already `head_start` seconds old. The order of the draws is part of the format.
    pub(crate) fn spawn(settings: &Settings, random: &mut Mulberry32, bone: &DAffine2, head_start: f64) -> Self {
        let (mut position, heading) = birthplace(settings, random);
        let speed = random.pick(settings.speed);
        let mut velocity = direction(heading) * speed;
        if settings.space == Space::World {
            position = bone.transform_point2(position);
            // The bone's scale changes the direction, but not the speed.
            let turned = bone.transform_vector2(velocity);
            let length = turned.length();
            velocity = if length > 1e-9 { turned / length * speed } else { DVec2::ZERO };
        }
        if head_start > 0.0 {
            velocity.y -= settings.gravity * head_start;
            position += velocity * head_start;
        }
        Self {
            position,
            velocity,
            age: head_start.max(0.0),
            life: random.pick(settings.lifetime).max(SHORTEST_LIFE_SECONDS),
            size: [random.pick(settings.start_size), random.pick(settings.end_size)],
            rotation: [random.pick(settings.start_rotation), random.pick(settings.end_rotation)],
            spin: random.pick(settings.angular_velocity),
        }
    }

    pub(crate) fn step(&mut self, gravity: f64, drag_factor: f64) {
        self.age += STEP_SECONDS;
        self.velocity.y -= gravity * STEP_SECONDS;
        self.velocity *= drag_factor;
        self.position += self.velocity * STEP_SECONDS;
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.age < self.life
    }
}

/// A position in the bone's space, and a heading in radians.
fn birthplace(settings: &Settings, random: &mut Mulberry32) -> (DVec2, f64) {
    let axis = settings.rotation.to_radians();
    let half_fan = (settings.angle / 2.0).to_radians();
    let fanned = axis + random.span(-half_fan, half_fan);
    let (along, across, heading) = match settings.shape {
        Shape::Point => (0.0, 0.0, fanned),
        Shape::Circle { radius } => {
            let bearing = random.unit() * PI * 2.0;
            let offset = direction(bearing) * (random.unit().sqrt() * radius);
            (offset.x, offset.y, axis + bearing)
        }
        Shape::Box { width, height } => {
            let across = random.span(-width / 2.0, width / 2.0);
            (random.span(-height / 2.0, height / 2.0), across, fanned)
        }
        Shape::Cone { radius } => {
            let across = random.span(-radius, radius);
            (0.0, across, if radius > 0.0 { axis + across / radius * half_fan } else { fanned })
        }
    };
    let forward = direction(axis);
    (DVec2::from(settings.center) + forward * along + forward.perp() * across, heading)
}
