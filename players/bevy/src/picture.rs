//! A player's vertices, in its entity's space, and the bounds by which Bevy culls it.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::math::DVec2;
use bevy::prelude::*;
use ossein::draw::BatchContent;
use ossein::{DrawBuffer, Placement, Player};

use crate::OsseinPlayer;

/// How often a player that is changing has its vertices measured, which off screen is all that they are made for.
const FRAMES_BETWEEN_MEASURES: usize = 16;

/// Room for what reaches further between two measures, as a share of the picture's longer side.
const SLACK: f32 = 0.25;

/// Multiplies all the colours of an entity's player, and its opacity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct OsseinTint(pub Color);

#[derive(Debug, Default)]
pub(crate) struct Picture {
    /// Shared with the render world until that has uploaded it.
    pub buffer: Arc<DrawBuffer>,
    /// For while the render world still has the other.
    spare: Option<Arc<DrawBuffer>>,
    pub times_drawn: u64,
    /// The tint that the buffer has, if it shows the present pose.
    drawn_in: Option<OsseinTint>,
    is_measured: bool,
    /// The furthest that a vertex has been seen beyond the bones, with slack.
    reach: Option<f32>,
    frames_unmeasured: usize,
}

impl Picture {
    pub(crate) fn outdate(&mut self) {
        (self.drawn_in, self.is_measured) = (None, false);
    }

    /// Makes the vertices, unless they still hold.
    pub(crate) fn draw(&mut self, player: &Player, tint: Option<&OsseinTint>) {
        let tint = tint.copied().unwrap_or_default();
        if self.drawn_in.replace(tint) == Some(tint) {
            return;
        }
        if Arc::get_mut(&mut self.buffer).is_none() {
            let free = self.spare.take().filter(|spare| Arc::strong_count(spare) == 1).unwrap_or_default();
            self.spare = Some(std::mem::replace(&mut self.buffer, free));
        }
        if let Some(buffer) = Arc::get_mut(&mut self.buffer) {
            let Srgba { red, green, blue, alpha } = tint.to_srgba();
            buffer.clear();
            buffer.set_cut_to_masks(true);
            player.draw_into(buffer, Placement::IDENTITY.tint(ossein::Color::new(red, green, blue, alpha)));
            self.times_drawn += 1;
        }
    }

    /// New bounds, if the pose may have changed. They follow the bones, so that culling needs no vertices.
    ///
    /// Players with different `turn`s are measured on different frames.
    pub(crate) fn bounds(&mut self, player: &Player, tint: Option<&OsseinTint>, turn: usize) -> Option<Aabb> {
        if self.is_measured {
            return None;
        }
        let bones = around(player.bones().map(|bone| DVec2::from(bone.world().position()).as_vec2()));
        let bones = bones.unwrap_or_default();
        self.frames_unmeasured += 1;
        if self.reach.is_none() || self.frames_unmeasured >= FRAMES_BETWEEN_MEASURES {
            self.frames_unmeasured = if self.reach.is_none() { turn % FRAMES_BETWEEN_MEASURES } else { 0 };
            self.draw(player, tint);
            let drawn = self.extent().unwrap_or(bones);
            let beyond = (bones.min - drawn.min).max(drawn.max - bones.max).max_element();
            self.reach = Some((beyond + SLACK * drawn.size().max_element()).max(self.reach.unwrap_or(0.0)));
            self.is_measured = true;
        }
        let Rect { min, max } = bones.inflate(self.reach?);
        Some(Aabb::from_min_max(min.extend(0.0), max.extend(0.0)))
    }

    fn extent(&self) -> Option<Rect> {
        // A text may overflow its box. Few glyphs are wider than an em, or lines further apart than this.
        let text_corners = self.buffer.batches().filter_map(|batch| match batch.content {
            BatchContent::Text(text) => {
                let letters = text.content.lines().map(|line| line.chars().count()).max()?;
                let ems = [letters as f64, 0.6 * text.content.lines().count() as f64];
                let [x, y] = ems.map(|ems| ems * text.style.size);
                let corners = [[x, y], [x, -y], [-x, y], [-x, -y]];
                Some(corners.map(|corner| DVec2::from(text.transform.transform_point(corner)).as_vec2()))
            }
            BatchContent::Triangles(_) => None,
        });
        around(self.buffer.vertices().iter().map(|vertex| vertex.position.into()).chain(text_corners.flatten()))
    }

    /// Whether a triangle or the box of a text lies over the point, however transparent it is there.
    pub(crate) fn covers(&self, point: Vec2) -> bool {
        self.buffer.items().any(|item| {
            let mut corners =
                item.indices().map(|index| Vec2::from(item.vertices[usize::from(index)].position) - point);
            std::iter::from_fn(|| Some([corners.next()?, corners.next()?, corners.next()?])).any(|[a, b, c]| {
                let turns = Vec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
                turns != Vec3::ZERO && (turns.cmpge(Vec3::ZERO).all() || turns.cmple(Vec3::ZERO).all())
            })
        })
    }
}

fn around(points: impl Iterator<Item = Vec2>) -> Option<Rect> {
    let rect = points.fold(Rect::EMPTY, |rect, point| rect.union_point(point));
    (rect.min.is_finite() && rect.max.is_finite()).then_some(rect)
}

/// Draws those that have just come into view, or were changed after they advanced.
pub(crate) fn draw_visible(mut players: Query<(&mut OsseinPlayer, &ViewVisibility, Option<&OsseinTint>)>) {
    players.par_iter_mut().for_each(|(mut this, visibility, tint)| {
        if visibility.get() {
            let OsseinPlayer { player, picture, .. } = this.bypass_change_detection();
            picture.draw(player, tint);
        }
    });
}
