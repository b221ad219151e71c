//! A backend for Bevy's picking, and the way from its pointers to the players' listeners.

use std::any::TypeId;
use std::cmp::Reverse;

use bevy::camera::RenderTarget;
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::VisibleEntities;
use bevy::picking::PickingSettings;
use bevy::picking::backend::ray::RayMap;
use bevy::picking::backend::{HitData, PointerHits};
use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::{PointerAction, PointerId, PointerInput, PointerLocation};
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};
use ossein::{DrawBuffer, Hover, Placement, Player, PointerEvent};

use crate::{Ossein, OsseinPlayer};

/// A pointer that a player knows of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pointer: PointerId,
    /// Where the player last heard that it is.
    point: Option<Vec2>,
    /// The camera through which it pressed on a listener. Until it lets go, it reaches the player wherever it is.
    captured_by: Option<Entity>,
}

pub(crate) fn is_picking_there(hovers: Option<Res<HoverMap>>, windows: Option<Res<Messages<WindowEvent>>>) -> bool {
    hovers.is_some() && windows.is_some()
}

/// Where a ray meets an entity's plane, in the entity's space, and how far along the ray that is.
fn meet(ray: Ray3d, placement: &GlobalTransform) -> Option<(Vec2, f32)> {
    let to_local = placement.affine().inverse();
    let (origin, direction) = (to_local.transform_point3(ray.origin), to_local.transform_vector3(*ray.direction));
    let depth = -origin.z / direction.z;
    let point = (origin + depth * direction).truncate();
    (depth >= 0.0 && point.is_finite()).then_some((point, depth))
}

/// Whether a listener has this point, or `None` if one would that cannot reach so far.
///
/// A listener with no slot makes every point of its surface a hit. In a world, that surface is the artboard.
fn is_listening_at(player: &Player, point: Vec2) -> Option<bool> {
    let at @ [x, y] = point.as_dvec2().to_array();
    if player.hover_at(x, y) == Hover::Nothing {
        return Some(false);
    }
    (player.document().artboard().bounds().contains(at) || player.listening_slot_at(x, y).is_some()).then_some(true)
}

/// Whether a triangle or the box of a text lies over the point, however transparent it is there.
fn covers(player: &Player, point: Vec2, buffer: &mut DrawBuffer) -> bool {
    buffer.clear();
    buffer.set_cut_to_masks(true);
    player.draw_into(buffer, Placement::IDENTITY);
    buffer.items().any(|item| {
        let mut corners = item.indices().map(|index| Vec2::from(item.vertices[usize::from(index)].position) - point);
        std::iter::from_fn(|| Some([corners.next()?, corners.next()?, corners.next()?])).any(|[a, b, c]| {
            let turns = Vec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
            turns != Vec3::ZERO && (turns.cmpge(Vec3::ZERO).all() || turns.cmple(Vec3::ZERO).all())
        })
    })
}

/// A player is hit where a listener is. As with a sprite, `Pickable` makes its whole picture count.
pub(crate) fn report_hits(
    rays: Res<RayMap>,
    cameras: Query<(&Camera, &VisibleEntities)>,
    players: Query<(Entity, &OsseinPlayer, &GlobalTransform, &Aabb, Has<Pickable>)>,
    mut hits: MessageWriter<PointerHits>,
    mut buffer: Local<DrawBuffer>,
) {
    for (id, &ray) in rays.iter() {
        let Ok((camera, visible)) = cameras.get(id.camera) else { continue };
        let seen = players.iter_many(visible.get(TypeId::of::<Ossein>()));
        let picks = seen.filter_map(|(entity, player, placement, bounds, is_pickable)| {
            let (point, depth) = meet(ray, placement)?;
            let is_near = Rect::from_corners(bounds.min().truncate(), bounds.max().truncate()).contains(point);
            let is_hit = is_listening_at(player, point) == Some(true)
                || is_pickable && is_near && covers(player, point, &mut buffer);
            is_hit
                .then(|| (entity, HitData::new(id.camera, depth, Some(ray.get_point(depth)), Some(*placement.back()))))
        });
        let mut picks: Vec<_> = picks.collect();
        if !picks.is_empty() {
            // Of those at one depth, the one that is drawn last.
            picks.sort_unstable_by_key(|(entity, _)| Reverse(entity.index_u32()));
            hits.write(PointerHits::new(id.pointer, picks, camera.order as f32));
        }
    }
}

/// Telling any other player would only wake it.
fn hears_pointers(player: &Player) -> bool {
    let has_scripts = player.document().scripts().len() > 0;
    player.machine().is_some_and(|machine| has_scripts || machine.listeners().next().is_some())
}

/// What one pointer did in this frame, as one camera saw it.
struct Sighting<'a> {
    camera: Entity,
    order: isize,
    /// Sorted.
    visible: &'a [Entity],
    is_in_viewport: bool,
    /// Whether each was a press, or else a release.
    buttons: Vec<(bool, Ray3d)>,
    last: Ray3d,
    /// How far away the nearest thing is that the pointer does not pass.
    blocked_from: f32,
}

/// Tells each player of the pointers that nothing in front of it has taken, also where they miss its listeners.
pub(crate) fn forward(
    (mut inputs, mut window_events): (MessageReader<PointerInput>, MessageReader<WindowEvent>),
    pointers: Query<(&PointerId, &PointerLocation)>,
    cameras: Query<(Entity, &Camera, &RenderTarget, &GlobalTransform, &VisibleEntities)>,
    primary_window: Query<Entity, With<PrimaryWindow>>,
    (settings, hovers, pickables): (Res<PickingSettings>, Res<HoverMap>, Query<&Pickable>),
    mut players: Query<(Entity, &mut OsseinPlayer, &GlobalTransform)>,
    mut is_mouse_outside: Local<bool>,
) {
    // Bevy leaves the mouse's pointer where it last was in the window.
    for event in window_events.read() {
        match event {
            WindowEvent::CursorLeft(_) => *is_mouse_outside = true,
            WindowEvent::CursorEntered(_) | WindowEvent::CursorMoved(_) => *is_mouse_outside = false,
            _ => {}
        }
    }
    let inputs: Vec<_> = inputs.read().collect();
    let mut present = Vec::new();

    for (&pointer, location) in pointers.iter().filter_map(|(id, location)| Some((id, location.location()?))) {
        let inputs = inputs.iter().filter(|input| input.pointer_id == pointer);
        let is_cancelled = inputs.clone().any(|input| matches!(input.action, PointerAction::Cancel));
        if is_cancelled || !settings.is_enabled || !settings.is_input_enabled {
            continue;
        }
        present.push(pointer);
        let hovered = hovers.get(&pointer);
        let blocks = |entity: &Entity| pickables.get(*entity).ok().is_none_or(|pickable| pickable.should_block_lower);
        let blockers = hovered.into_iter().flatten().filter(|(entity, _)| blocks(entity));

        let sight = |(entity, camera, target, transform, visible): (Entity, &Camera, &RenderTarget, _, _)| {
            if !camera.is_active || target.normalize(primary_window.single().ok())? != location.target {
                return None;
            }
            let ray_at = |position| camera.viewport_to_world(transform, position).ok();
            let buttons = inputs.clone().filter_map(|input| {
                let is_press = input.button_just_pressed(PointerButton::Primary);
                (is_press || input.button_just_released(PointerButton::Primary)).then_some(())?;
                Some((is_press, ray_at(input.location.position)?))
            });
            let depths = blockers.clone().filter_map(|(_, hit)| match cameras.get(hit.camera).ok()? {
                (other, ..) if other == entity => Some(hit.depth),
                (_, other, ..) => (other.order > camera.order).then_some(f32::NEG_INFINITY),
            });
            Some(Sighting {
                camera: entity,
                order: camera.order,
                visible: VisibleEntities::get(visible, TypeId::of::<Ossein>()),
                is_in_viewport: camera.logical_viewport_rect()?.contains(location.position)
                    && !(pointer.is_mouse() && *is_mouse_outside),
                buttons: buttons.collect(),
                last: ray_at(location.position)?,
                blocked_from: depths.fold(f32::INFINITY, f32::min),
            })
        };
        let mut sightings: Vec<_> = cameras.iter().filter_map(sight).collect();
        sightings.sort_by_key(|sighting| Reverse(sighting.order));

        players.par_iter_mut().for_each(|(entity, mut this, placement)| {
            let OsseinPlayer { player, contacts, .. } = this.bypass_change_detection();
            let known = contacts.iter().position(|contact| contact.pointer == pointer);
            let known = known.map(|index| contacts.swap_remove(index));
            let reaches = |sighting: &&Sighting<'_>| match known.and_then(|contact| contact.captured_by) {
                Some(camera) => camera == sighting.camera,
                None => {
                    sighting.is_in_viewport
                        && sighting.visible.binary_search(&entity).is_ok()
                        && pickables.get(entity).ok().is_none_or(|pickable| pickable.is_hoverable)
                        && (hovered.is_some_and(|hovered| hovered.contains_key(&entity))
                            || meet(sighting.last, placement).is_some_and(|(_, depth)| depth < sighting.blocked_from))
                }
            };
            match hears_pointers(player).then(|| sightings.iter().find(reaches)).flatten() {
                Some(sighting) => {
                    let contact = known.unwrap_or(Contact { pointer, point: None, captured_by: None });
                    contacts.push(contact.replay(sighting, placement, player));
                }
                None => known.into_iter().for_each(|contact| contact.end(player)),
            }
        });
    }

    for (_, mut this, _) in &mut players {
        let OsseinPlayer { player, contacts, .. } = this.bypass_change_detection();
        contacts.extract_if(.., |contact| !present.contains(&contact.pointer)).for_each(|contact| contact.end(player));
    }
}

impl Contact {
    fn replay(mut self, sighting: &Sighting<'_>, placement: &GlobalTransform, player: &mut Player) -> Self {
        let buttons = sighting.buttons.iter().map(|&(is_press, ray)| (Some(is_press), ray));
        // The last is also how a player hears that it has moved under a pointer that is still.
        for (button, ray) in buttons.chain([(None, sighting.last)]) {
            let Some(point) = meet(ray, placement).map(|(point, _)| point).or(self.point) else { continue };
            let at = point.as_dvec2().to_array();
            if self.point.replace(point) != Some(point) {
                self.send(player, PointerEvent::Move(at));
            }
            if let Some(is_press) = button.filter(|is_press| !is_press || is_listening_at(player, point).is_some()) {
                let is_hit = self.send(player, if is_press { PointerEvent::Down(at) } else { PointerEvent::Up(at) });
                self.captured_by = (is_press && is_hit).then_some(sighting.camera);
            }
        }
        self
    }

    fn end(self, player: &mut Player) {
        self.send(player, if self.captured_by.is_some() { PointerEvent::Cancel } else { PointerEvent::Leave });
    }

    fn send(&self, player: &mut Player, event: PointerEvent) -> bool {
        let id = match self.pointer {
            PointerId::Mouse => 0,
            PointerId::Touch(finger) => finger.wrapping_add(1),
            PointerId::Custom(uuid) => uuid.as_u64_pair().0 ^ uuid.as_u64_pair().1 ^ 1 << 63,
        };
        player.pointer(id, event)
    }
}
