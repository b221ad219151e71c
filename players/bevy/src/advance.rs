//! One frame of every player.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::prelude::*;
use bevy::utils::Parallel;
use ossein::Notice;

use crate::bones::flatten;
use crate::notices::Announcer;
use crate::sheets::Sheets;
use crate::{OsseinPlayer, OsseinTint};

pub(crate) fn advance_players(
    time: Res<Time<Virtual>>,
    mut players: Query<(
        Entity,
        &mut OsseinPlayer,
        (&Transform, Has<ChildOf>),
        (&ViewVisibility, Option<&OsseinTint>),
        (&mut Aabb, Has<NoAutoAabb>),
    )>,
    hierarchy: TransformHelper,
    mut sheets: ResMut<Sheets>,
    mut by_thread: Local<Parallel<Vec<(Entity, Notice)>>>,
    mut notices: Local<Vec<(Entity, Notice)>>,
    mut announcer: Announcer,
) {
    let seconds = time.delta_secs_f64();
    sheets.begin_frame();
    players.par_iter_mut().for_each_init(
        || (by_thread.borrow_local_mut(), sheets.pen()),
        |(notices, pen), (entity, mut component, (transform, is_child), (visibility, tint), (mut bounds, is_fixed))| {
            let this = component.bypass_change_detection();
            // `GlobalTransform` is still that of the last frame.
            let global = if is_child { hierarchy.compute_global_transform(entity).ok() } else { None };
            this.feel(flatten(&global.unwrap_or_else(|| (*transform).into())));

            let sleeps_on = this.player.asleep_for().is_some_and(|left| left > seconds);
            this.player.advance(seconds);
            #[cfg(feature = "mixer")]
            if let Some(channel) = &mut this.channel {
                channel.set_speed(time.effective_speed_f64());
                this.player.sound_into(channel);
            }
            notices.extend(this.player.notices().map(|notice| (entity, notice)));

            if !sleeps_on {
                this.picture.outdate();
            }
            // What was seen in the last frame is most likely seen in this one, and its bones are in the cache now.
            if visibility.get() {
                this.picture.draw(&this.player, tint, pen);
            }
            if !is_fixed && let Some(new) = this.picture.bounds(&this.player) {
                bounds.set_if_neq(new);
            }
            if !sleeps_on {
                component.set_changed();
            }
        },
    );

    // The same order on any number of threads.
    by_thread.drain_into(&mut notices);
    notices.sort_by_key(|(entity, _)| entity.index_u32());
    notices.drain(..).for_each(|(entity, notice)| announcer.announce(entity, notice));
}

impl OsseinPlayer {
    /// Lets physics feel how far the entity has moved and turned. Growing and mirroring are no motion.
    fn feel(&mut self, placement: ossein::Transform) {
        let Some(before) = self.felt_placement.replace(placement).filter(|before| *before != placement) else { return };
        let [a, b, c, d, x, y] = (before.inverse() * placement).to_array();
        let area_ratio = a * d - b * c;
        // Such a change is a pop, and would fling everything that swings.
        if !(0.25..=4.0).contains(&area_ratio.abs()) {
            return;
        }
        let motion = if area_ratio > 0.0 {
            let length = (a * a + c * c).sqrt();
            [a / length, -c / length, c / length, a / length, x, y]
        } else {
            let [x, y] = (placement.inverse() * before).position();
            [1.0, 0.0, 0.0, 1.0, -x, -y]
        };
        // A transform that is not finite has nothing to feel.
        self.player.carry_physics(ossein::Transform::from_array(motion)).ok();
    }
}
