//! What lies under a point, in the pose on screen.

use ossein_core::model::machine::{Area, Listeners, Offer};
use ossein_core::model::{ListenerId, SlotId};
use ossein_core::{Rect, Skeleton};

use super::POINTER_GONE;

/// What a press at some point would meet, for choosing a cursor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hover {
    /// No listener.
    #[default]
    Nothing,
    /// Only listeners that do nothing with a press, such as those of a hover or of an opaque panel.
    Inert,
    /// A listener that acts on a press, a release or a click.
    Clickable,
    /// A listener that starts a drag.
    Draggable,
}

/// The foremost area at a point that does something with a press decides.
pub fn hover_at(listeners: &Listeners, skeleton: &Skeleton, point: [f64; 2]) -> Hover {
    let mut hover = Hover::Nothing;
    for (_, offer) in areas_at(listeners, skeleton, point) {
        match offer {
            Offer { drags: true, .. } => return Hover::Draggable,
            Offer { clicks: true, .. } => return Hover::Clickable,
            _ => hover = Hover::Inert,
        }
    }
    hover
}

/// The foremost slot with a listener that has a point in its area.
pub fn listening_slot_at(listeners: &Listeners, skeleton: &Skeleton, point: [f64; 2]) -> Option<SlotId> {
    if let (Area::Slot(slot), _) = areas_at(listeners, skeleton, point).next()? { Some(slot) } else { None }
}

/// The foremost area that a press at a point would drag.
pub(super) fn dragged_area(listeners: &Listeners, skeleton: &Skeleton, point: [f64; 2]) -> Option<Area> {
    listeners.drags().first()?;
    areas_at(listeners, skeleton, point).find_map(|(area, offer)| offer.drags.then_some(area))
}

/// The areas with listeners that a point hits, from the front to the first that is opaque.
fn areas_at(listeners: &Listeners, skeleton: &Skeleton, point: [f64; 2]) -> impl Iterator<Item = (Area, Offer)> {
    let is_near = point != POINTER_GONE && point.iter().all(|number| number.is_finite());
    let areas = skeleton.draw_order().iter().rev().copied().map(Area::Slot).chain([Area::Everywhere]);
    areas
        .take_while(move |_| is_near)
        .filter_map(|area| Some((area, listeners.offer(area)?)))
        .filter(move |(area, _)| !matches!(*area, Area::Slot(slot) if !skeleton.hit_test(slot, point)))
        .scan(false, |is_hidden, (area, offer)| {
            (!std::mem::replace(is_hidden, offer.is_opaque)).then_some((area, offer))
        })
}

/// How many listeners come before the first that has a point in its slot. One that is hidden counts as a hit, since
/// what hides it is one.
#[inline]
pub(super) fn leading_misses(listeners: &Listeners, skeleton: &Skeleton, point: [f64; 2]) -> usize {
    let mut last_miss = None;
    let first_hit = listeners.iter().position(|listener| {
        matches!(listener.area, Area::Slot(slot) if last_miss.replace(slot) != Some(slot) && skeleton.hit_test(slot, point))
    });
    first_hit.unwrap_or(listeners.len())
}

/// The rectangle around a listener's hit area, unless it has none or an opaque slot in front covers its corners.
pub fn listener_bounds(listeners: &Listeners, id: ListenerId, skeleton: &Skeleton) -> Option<Rect> {
    let Area::Slot(slot) = listeners[id].area else { return None };
    let bounds @ Rect { min, max } = skeleton.hit_bounds(slot)?;
    let corners = [min, [max[0], min[1]], max, [min[0], max[1]]];
    let covers = |other| is_opaque(listeners, other) && corners.iter().all(|&corner| skeleton.hit_test(other, corner));
    let mut in_front = skeleton.draw_order().iter().rev().copied().take_while(|&other| other != slot);
    (!(listeners.has_opaque_slot() && in_front.any(covers))).then_some(bounds)
}

fn is_opaque(listeners: &Listeners, slot: SlotId) -> bool {
    listeners.offer(Area::Slot(slot)).is_some_and(|offer| offer.is_opaque)
}

/// What opaque slots hide at one point.
#[derive(Debug, Default)]
pub(super) struct Cover {
    is_laid: bool,
    /// By slot. It means nothing unless the cover is laid.
    is_hidden: Vec<bool>,
}

impl Cover {
    #[inline]
    pub(super) fn lay(&mut self, listeners: &Listeners, skeleton: &Skeleton, point: [f64; 2]) {
        self.is_laid = false;
        if listeners.has_opaque_slot() {
            self.is_hidden.resize(skeleton.draw_order().len(), false);
            for &slot in skeleton.draw_order().iter().rev() {
                self.is_hidden[slot] = self.is_laid;
                self.is_laid = self.is_laid || (is_opaque(listeners, slot) && skeleton.hit_test(slot, point));
            }
        }
    }

    #[inline]
    pub(super) fn hides(&self, slot: SlotId) -> bool {
        self.is_laid && self.is_hidden[slot]
    }

    /// Listeners without a slot lie beneath all that have one.
    pub(super) fn hides_backdrop(&self) -> bool {
        self.is_laid
    }
}
