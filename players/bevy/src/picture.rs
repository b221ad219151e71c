//! A player's vertices, in its entity's space, and the bounds by which Bevy culls it.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::math::DVec2;
use bevy::prelude::*;
use ossein::{DrawBuffer, Placement, Player};

use crate::OsseinPlayer;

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

    /// New bounds, if the pose may have changed.
    pub(crate) fn bounds(&mut self, player: &Player) -> Option<Aabb> {
        (!std::mem::replace(&mut self.is_measured, true)).then(|| {
            // Pointers reach only those in view, and one that draws nothing may still listen.
            let bounds = player.bounds().unwrap_or_else(|| player.document().artboard().bounds());
            let [min, max] = [bounds.min, bounds.max].map(|corner| DVec2::from(corner).as_vec2().extend(0.0));
            Aabb::from_min_max(min, max)
        })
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

/// Draws those that have just come into view, or were changed after they advanced.
pub(crate) fn draw_visible(mut players: Query<(&mut OsseinPlayer, &ViewVisibility, Option<&OsseinTint>)>) {
    players.par_iter_mut().for_each(|(mut this, visibility, tint)| {
        if visibility.get() {
            let OsseinPlayer { player, picture, .. } = this.bypass_change_detection();
            picture.draw(player, tint);
        }
    });
}
