//! A rectangle around all that a pose draws, found without making its vertices.
//!
//! Each attachment has a rectangle in the space of each bone that moves it. A weighted vertex is a mean of points in
//! those, so it lies within what surrounds them all.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use hashbrown::HashMap;

use super::stroke::MITRE_LIMIT;
use crate::model::{Attachment, AttachmentId, BoneId, Content, Id, Model, Surface, Text, TextAlign, Weights};
use crate::{Rect, Skeleton, Transform};

/// How far each attachment of a document reaches. It is worked out when a host first asks, so loading does not pay.
#[derive(Debug)]
pub(crate) struct Reaches {
    by_attachment: Vec<Reach>,
    parts: Vec<(BoneId, Area)>,
}

#[derive(Clone, Debug)]
struct Reach {
    parts: Range<usize>,
    /// Whether those parts are all that there is to it.
    is_plain: bool,
    /// The least and the greatest sum of one vertex's weights. Files need not make them 1.
    weight_sums: [f64; 2],
    /// The greatest such sum, without the weights' signs.
    most_pull: f64,
}

#[derive(Clone, Copy, Debug)]
struct Area {
    min: DVec2,
    max: DVec2,
}

impl Area {
    const NOTHING: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::NOTHING, |all, point| all.with(Self { min: point, max: point }))
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        Self { min: other.min.min(self.min), max: other.max.max(self.max) }
    }

    fn is_something(&self) -> bool {
        self.min.cmple(self.max).all()
    }

    fn grown(self, by: DVec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    fn through(self, by: &Transform) -> Self {
        let along = |axis: DVec2, from: f64, to: f64| ((axis * from).min(axis * to), (axis * from).max(axis * to));
        let (x, y) = (along(by.x_axis, self.min.x, self.max.x), along(by.y_axis, self.min.y, self.max.y));
        Self { min: by.origin + x.0 + y.0, max: by.origin + x.1 + y.1 }
    }
}

impl Reaches {
    fn new(model: &Model) -> Self {
        let (mut parts, mut shared) = (Vec::new(), HashMap::new());
        let reach_of = |attachment: &Attachment| {
            let (content, first_part) = (&attachment.content, parts.len());
            let reach = match &attachment.outline.weights {
                // Any number of linked meshes may have the same.
                Some(weights) if surfaces(content).any(|surface| surface.skinning.is_some()) => {
                    shared.entry(Arc::as_ptr(weights)).or_insert_with(|| Reach::weighted(weights, &mut parts)).clone()
                }
                _ => {
                    let area = match content {
                        Content::Quad(quad) => Area::around((0..4).map(|at| DVec2::new(quad.xs[at], quad.ys[at]))),
                        _ => Area::around(surfaces(content).flat_map(|surface| surface.points.iter().copied())),
                    };
                    parts.extend(area.is_something().then_some((attachment.bone, area)));
                    Reach { parts: first_part..parts.len(), is_plain: true, weight_sums: [1.0; 2], most_pull: 1.0 }
                }
            };
            let has_more =
                matches!(content, Content::Shape { stroke: Some(_), .. } | Content::Text(_) | Content::Particles(_))
                    || surfaces(content).any(|surface| surface.deforms != [None; 2]);
            Reach { is_plain: reach.is_plain && !has_more, ..reach }
        };
        Self { by_attachment: model.attachments.iter().map(reach_of).collect(), parts }
    }
}

impl Reach {
    fn weighted(weights: &Weights, parts: &mut Vec<(BoneId, Area)>) -> Self {
        let mut pulls: Vec<_> = weights.influences.iter().filter(|influence| influence.weight != 0.0).collect();
        pulls.sort_unstable_by_key(|influence| influence.bone);
        let first_part = parts.len();
        let by_bone = pulls.chunk_by(|one, next| one.bone == next.bone);
        parts.extend(by_bone.map(|each| (each[0].bone, Area::around(each.iter().map(|influence| influence.point)))));

        let (mut least, mut most, mut most_pull) = (1f64, 1f64, 1f64);
        for vertex in weights.by_vertex() {
            let sum = vertex.iter().map(|influence| influence.weight).sum();
            (least, most) = (least.min(sum), most.max(sum));
            most_pull = most_pull.max(vertex.iter().map(|influence| influence.weight.abs()).sum());
        }
        let is_plain = most_pull - least < f32::EPSILON.into();
        Self { parts: first_part..parts.len(), is_plain, weight_sums: [least, most], most_pull }
    }
}

fn surfaces(content: &Content) -> impl Iterator<Item = &Surface> {
    let (one, frames) = match content {
        Content::Image { surface, .. } | Content::Shape { surface, .. } => (Some(surface), &[][..]),
        Content::Text(text) => (Some(&text.surface), &[][..]),
        Content::Sequence(sequence) => (None, &*sequence.frames),
        _ => (None, &[][..]),
    };
    one.into_iter().chain(frames.iter().flatten())
}

impl Skeleton {
    /// An upright rectangle around all that is drawn, unless nothing is.
    pub fn bounds(&self) -> Option<Rect> {
        let reaches = self.model.reaches.get_or_init(|| Reaches::new(&self.model));
        let (drawn, bones, mut all) = (self.wardrobe.drawn(), self.bones.states(), Area::NOTHING);
        for slot in self.pose.slots.iter().filter(|slot| slot.tint.color.a != 0.0) {
            let Some(attachment) = drawn.of(slot.shown) else { continue };
            let reach = &reaches.by_attachment[attachment];
            let parts = &reaches.parts[reach.parts.clone()];
            all = match reach.is_plain {
                true => {
                    parts.iter().fold(all, |all, (bone, area)| all.with(area.through(&bones[bone.to_index()].world)))
                }
                false => all.with(self.area_of(attachment, reach, parts)),
            };
        }
        all.is_something().then(|| Rect { min: all.min.into(), max: all.max.into() })
    }

    #[inline(never)]
    fn area_of(&self, id: AttachmentId, reach: &Reach, parts: &[(BoneId, Area)]) -> Area {
        let Self { model, pose, bones, emitters, .. } = self;
        let Attachment { slot, bone, ref content, .. } = model.attachments[id];
        let offsets = surfaces(content).next().and_then(|surface| pose.deforms.offsets(model, surface.deforms));
        let dent = DVec2::splat(offsets.map_or(0.0, |offsets| offsets.largest()));
        let placed = parts.iter().map(|&(bone, area)| area.grown(dent).through(&bones[bone].world));
        let mut area = placed.fold(Area::NOTHING, Area::with);
        if area.is_something() {
            let middle = area.min.midpoint(area.max);
            area = Area::around(reach.weight_sums.map(|sum| middle * sum)).grown((area.max - middle) * reach.most_pull);
        }
        match content {
            Content::Shape { surface, stroke: Some(stroke), .. } => {
                let outline = Area::around(surface.points.iter().map(|&point| bones[bone].world.point(point)));
                area.with(outline.grown(DVec2::splat(stroke.width.abs() * MITRE_LIMIT / 2.0)))
            }
            Content::Text(text) => {
                thread_local!(static CONTENT: RefCell<String> = const { RefCell::new(String::new()) });
                CONTENT.with_borrow_mut(|content| {
                    content.clear();
                    self.write_text(slot, text, content);
                    area.with(room_for(content, text).through(&(bones[bone].world * text.placement)))
                })
            }
            Content::Particles(particles) => {
                let Some(emitter) = model.slots[slot].emitter.and_then(|each| emitters.get(each, id)) else {
                    return area;
                };
                let (world, lead_seconds) = (bones[bone].world.to_array(), emitters.clock.remainder_seconds());
                emitter.discs(&particles.settings, world, lead_seconds).fold(area, |all, (center, radius)| {
                    all.with(Area { min: center.into(), max: center.into() }.grown(DVec2::splat(radius)))
                })
            }
            _ => area,
        }
    }
}

/// In the text's box, which it may overflow. Only the renderer has the font, but few glyphs are wider than an em.
fn room_for(content: &str, text: &Text) -> Area {
    let (mut lines, mut letters, mut most_letters) = (1_u32, 0_u32, 0);
    for letter in content.chars() {
        (lines, letters) = if letter == '\n' { (lines + 1, 0) } else { (lines, letters + 1) };
        most_letters = most_letters.max(letters);
    }
    let style = &*text.style;
    let (width, half_height) = (f64::from(most_letters) * style.size, f64::from(lines) * 0.6 * style.size);
    let left = match style.align {
        TextAlign::Left => -style.width / 2.0,
        TextAlign::Center => -width / 2.0,
        TextAlign::Right => style.width / 2.0 - width,
    };
    let overhang = DVec2::splat(style.outline_width.abs() + style.size.abs() / 4.0);
    Area::around([DVec2::new(left, -half_height), DVec2::new(left + width, half_height)]).grown(overhang)
}
