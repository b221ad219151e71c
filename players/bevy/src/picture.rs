//! A player's vertices, in its entity's space, and the bounds by which Bevy culls it.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::math::DVec2;
use bevy::prelude::*;
use ossein::draw::Section;
use ossein::{DrawBuffer, Placement, Player};

use crate::OsseinPlayer;
use crate::sheets::{Pen, SheetId, Sheets, blank};

/// Multiplies all the colours of an entity's player, and its opacity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, Reflect)]
#[reflect(Component, Default)]
pub struct OsseinTint(pub Color);

#[derive(Debug, Default)]
pub(crate) struct Picture {
    /// Where its section is, unless that is in its own buffer.
    sheet: Option<SheetId>,
    section: Section,
    /// For a picture that outlasts a frame.
    own_buffer: Option<Arc<DrawBuffer>>,
    pub times_drawn: u64,
    /// The tint that it was drawn in, if it shows the present pose.
    drawn_in: Option<OsseinTint>,
    is_measured: bool,
}

impl Picture {
    pub(crate) fn outdate(&mut self) {
        (self.drawn_in, self.is_measured) = (None, false);
    }

    /// Makes the vertices, unless they still hold.
    pub(crate) fn draw(&mut self, player: &Player, tint: Option<&OsseinTint>, pen: &mut Pen<'_>) {
        let tint = tint.copied().unwrap_or_default();
        let buffer = if self.drawn_in.replace(tint) != Some(tint) {
            let (id, sheet) = pen.sheet();
            self.sheet = Some(id);
            sheet
        } else if self.sheet.take_if(|id| !pen.is_of_this_frame(*id)).is_some() {
            blank(self.own_buffer.get_or_insert_default())
        } else {
            return;
        };
        let Srgba { red, green, blue, alpha } = tint.to_srgba();
        player.draw_into(buffer, Placement::IDENTITY.tint(ossein::Color::new(red, green, blue, alpha)));
        self.section = buffer.end_section();
        self.times_drawn += 1;
    }

    /// What was last drawn, for the render world.
    pub(crate) fn share(&self, sheets: &Sheets) -> Option<(Arc<DrawBuffer>, Section)> {
        Some((self.sheet.map_or_else(|| self.own_buffer.clone(), |id| sheets.get(id))?, self.section.clone()))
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
}

/// Draws those that have just come into view, or were changed after they advanced.
pub(crate) fn draw_visible(
    mut players: Query<(&mut OsseinPlayer, &ViewVisibility, Option<&OsseinTint>)>,
    sheets: Res<Sheets>,
) {
    players.par_iter_mut().for_each_init(
        || sheets.pen(),
        |pen, (mut this, visibility, tint)| {
            if visibility.get() {
                let OsseinPlayer { player, picture, .. } = this.bypass_change_detection();
                picture.draw(player, tint, pen);
            }
        },
    );
}
