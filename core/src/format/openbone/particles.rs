//! Particle emitters.

use ossein_particles::{Burst, ColorStop, MAX_QUADS, Settings, Shape, Space, hash_name};

use super::Loader;
use super::attachments::read_tint;
use super::rectangles::WHOLE;
use super::rig::read_blend;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::model::corners;
use crate::model::{Content, Particles, SlotId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Dot,
    Spark,
    Square,
    Image,
}

impl<'a> Loader<'a> {
    pub(super) fn read_particles(&mut self, slot: SlotId, node: Node<'a>) -> Content {
        let looks = [("circle", Look::Dot), ("spark", Look::Spark), ("square", Look::Square), ("image", Look::Image)];
        let look = node.choice_or_first("look", &looks);
        let mut settings = read_settings(node);
        settings.spark_stretch = (look == Look::Spark).then(|| node.number_or("stretch", 0.05));
        let most = self.model.limits.particles_per_emitter;
        if settings.max_particles > most.min(MAX_QUADS) as f64 {
            let message = match most < MAX_QUADS {
                true => {
                    format_args!(
                        "only {most} will be alive at once; lower it, or raise `Limits::particles_per_emitter`"
                    )
                }
                false => format_args!("an emitter draws at most {MAX_QUADS}; lower it, or use several emitters"),
            };
            node.at("maxParticles").warn("out-of-range", message);
            settings.max_particles = settings.max_particles.min(most as f64);
        }

        let whole = corners(WHOLE).map(|uv| uv.as_vec2().to_array());
        let look = match look {
            Look::Dot | Look::Spark => Some((Some(self.dot_texture()), whole)),
            Look::Square => Some(self.white_texel().map_or((None, whole), |(texture, uv)| (Some(texture), [uv; 4]))),
            Look::Image => self
                .image(node)
                .map(|image| (Some(self.texture_of(&image)), corners(WHOLE).map(|uv| image.texture_uv(uv)))),
        };
        let seed = node.number_or("seed", 1.0).trunc().rem_euclid(4_294_967_296.0) as u32;
        let seed = seed ^ hash_name(&self.model.slots.label(slot).name);
        Content::Particles(Box::new(Particles { settings, seed, blend: read_blend(node), look }))
    }

    /// Divides a player's room for particles, and its budget for prewarming, among the slots with emitters.
    pub(super) fn share_particle_limits(&mut self, skeleton: Node<'a>) {
        let mut emitters = Vec::new();
        for attachment in &mut self.model.attachments {
            if let Content::Particles(particles) = &mut attachment.content {
                emitters.push((attachment.slot, &mut particles.settings));
            }
        }
        // A slot runs one emitter at a time, so it needs room only for its largest.
        emitters.sort_by_key(|&(slot, _)| slot);
        let size = |settings: &Settings| (settings.max_particles.ceil() as usize).max(1);
        let slots = || emitters.chunk_by(|one, other| one.0 == other.0);
        let total = self.model.limits.particles_per_player;
        let largest = slots().filter_map(|slot| slot.iter().map(|(_, settings)| size(settings)).max());
        let level = common_level(largest.collect(), total);
        if let Some(level) = level {
            let message = format_args!(
                "the emitters' `maxParticles` add up to over {total}, so none gets more than {level}; lower them, or \
                 raise `Limits::particles_per_player`"
            );
            skeleton.at("skins").warn("out-of-range", message);
        }

        let room = |settings: &Settings| size(settings).min(level.unwrap_or(usize::MAX)).max(1) as f64;
        let prewarming = |slot: &[(_, &mut Settings)]| {
            slot.iter().filter(|(_, each)| each.prewarm).map(|(_, each)| room(each)).fold(0.0, f64::max)
        };
        let all_prewarming = slots().map(prewarming).sum::<f64>().max(1.0);
        for (_, settings) in emitters {
            settings.prewarm_budget = (settings.prewarm_budget as f64 * (room(settings) / all_prewarming)) as usize;
            settings.max_particles = settings.max_particles.min(level.map_or(f64::INFINITY, |level| level as f64));
        }
    }
}

/// What the largest sizes must be lowered to for all to fit in `total`. `None` if they fit as they are.
fn common_level(mut sizes: Vec<usize>, mut total: usize) -> Option<usize> {
    sizes.sort_unstable();
    for (index, &size) in sizes.iter().enumerate() {
        let level = total / (sizes.len() - index);
        if size > level {
            return Some(level);
        }
        total -= size;
    }
    None
}

fn read_settings(node: Node<'_>) -> Settings {
    let defaults = Settings::default();
    let radius = node.number_or("radius", 10.0);
    let [width, height] = ["width", "height"].map(|key| node.number_or(key, 40.0));
    let shapes = [
        ("point", Shape::Point),
        ("circle", Shape::Circle { radius }),
        ("box", Shape::Box { width, height }),
        ("cone", Shape::Cone { radius }),
    ];
    let bursts = node.objects("bursts").map(|burst| burst.numbers(["time", "count"]));
    Settings {
        emitting: node.bool("emitting").unwrap_or(defaults.emitting),
        rate: node.number_or("rate", defaults.rate),
        bursts: bursts.map(|[time, count]| Burst { time, count }).collect(),
        max_particles: node.number_or("maxParticles", defaults.max_particles),
        duration: node.number_or("duration", defaults.duration),
        looping: node.bool("loop").unwrap_or(defaults.looping),
        prewarm: node.flag("prewarm"),
        shape: node.choice_or_first("shape", &shapes),
        center: node.numbers(["x", "y"]),
        rotation: node.number_or("rotation", defaults.rotation),
        angle: node.number_or("angle", defaults.angle),
        space: node.choice_or_first("space", &[("world", Space::World), ("local", Space::Local)]),
        lifetime: read_range(node, "lifetime").unwrap_or(defaults.lifetime),
        speed: read_range(node, "speed").unwrap_or(defaults.speed),
        gravity: node.number_or("gravity", defaults.gravity),
        drag: node.number_or("drag", defaults.drag),
        start_size: read_range(node, "startSize").unwrap_or(defaults.start_size),
        end_size: read_range(node, "endSize").unwrap_or(defaults.end_size),
        start_rotation: read_range(node, "startRotation").unwrap_or(defaults.start_rotation),
        end_rotation: read_range(node, "endRotation").unwrap_or(defaults.end_rotation),
        angular_velocity: read_range(node, "angularVelocity").unwrap_or(defaults.angular_velocity),
        gradient: read_gradient(node).unwrap_or(defaults.gradient),
        ..defaults
    }
}

fn read_range(node: Node<'_>, key: &str) -> Option<[f64; 2]> {
    let mut ends = node.list(key);
    if ends.len() == 1 {
        node.at(key).warn("bad-count", "a range of one number is ignored; write [low, high]");
    }
    Some([ends.next()?.as_number()?, ends.next()?.as_number()?])
}

/// An empty list is a gradient too: opaque white.
fn read_gradient(node: Node<'_>) -> Option<Vec<ColorStop>> {
    let stops =
        node.objects("colors").map(|stop| ColorStop { at: stop.number_or("t", 0.0), color: read_tint(stop).to_f64() });
    let mut stops: Vec<_> = stops.collect();
    stops.sort_by(|one, other| one.at.total_cmp(&other.at));
    matches!(node.field("colors")?.json, Json::Array(_)).then_some(stops)
}
