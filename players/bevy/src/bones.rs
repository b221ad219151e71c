//! Ties between a skeleton and the world around it.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use ossein::{BoneId, BoneProperty, BoundingBoxes, RootAxes};

use crate::OsseinPlayer;

/// Puts a child of a player's entity on one of its bones, as a sword in a hand.
///
/// It writes the child's `Transform`, all but the z of its translation. For an offset, give that child a child.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct FollowBone(NamedBone);

impl FollowBone {
    /// Follows the bone of this name.
    pub fn new(bone: impl Into<String>) -> Self {
        Self(NamedBone::new(bone))
    }
}

/// Makes a bone go where this entity is, as an IK target that reaches for a handle. Removing it releases the bone.
///
/// The bone is placed within its parent as that was in the last frame, so it lags by a frame while its parent moves.
/// After `release_all` or `restore` on the player, it takes the bone back when it next moves.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[component(on_discard = release_target)]
#[must_use]
pub struct BoneTarget {
    #[entities]
    player: Entity,
    bone: NamedBone,
    turns: bool,
    /// What the bone was last given. Giving it again would wake a sleeping player.
    given: Option<DVec3>,
}

impl BoneTarget {
    /// Moves the bone of this name, in the player of that entity.
    pub fn new(player: Entity, bone: impl Into<String>) -> Self {
        Self { player, bone: NamedBone::new(bone), turns: false, given: None }
    }

    /// Also points the bone along this entity's x axis.
    pub fn with_rotation(self) -> Self {
        Self { turns: true, ..self }
    }
}

/// Moves a player's entity by what its animations do to one bone, and keeps that movement out of the pose.
///
/// To hand the movement to a physics engine instead, leave this out and call
/// [`set_root_motion`](ossein::Player::set_root_motion) and [`take_root_motion`](ossein::Player::take_root_motion).
#[derive(Component, Clone, Debug)]
#[component(on_discard = release_root_motion)]
pub struct RootMotion {
    bone: NamedBone,
    axes: RootAxes,
}

impl RootMotion {
    /// Takes the movement of the bone of this name, along these axes.
    pub fn new(bone: impl Into<String>, axes: RootAxes) -> Self {
        Self { bone: NamedBone::new(bone), axes }
    }
}

/// A player's [`BoundingBoxes`] in the world's x and y, so that those of two entities can be tested against each other.
///
/// Add the default one to the player's entity. It is refreshed in [`OsseinSystems::Draw`](crate::OsseinSystems::Draw),
/// also off screen.
#[derive(Component, Clone, Debug, Default, Deref)]
pub struct OsseinBoxes(BoundingBoxes);

/// A bone's name, looked up once for each player.
#[derive(Clone, Debug)]
struct NamedBone {
    name: String,
    player_serial: Option<usize>,
    id: Option<BoneId>,
}

impl NamedBone {
    fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), player_serial: None, id: None }
    }

    /// Looks it up if this is another player than before, and says whether it is.
    fn meet(&mut self, player: &OsseinPlayer, asker: Entity) -> bool {
        let is_new = self.player_serial.replace(player.serial) != Some(player.serial);
        if is_new {
            self.id = player.document().bone_id(&self.name).inspect_err(|error| error!("entity {asker}: {error}")).ok();
        }
        is_new
    }
}

/// What a transform does within the plane of x and y.
pub(crate) fn flatten(transform: &GlobalTransform) -> ossein::Transform {
    let [[a, c, _], [b, d, _], _, [x, y, _]] = transform.affine().to_cols_array_2d();
    ossein::Transform::from_array([a, b, c, d, x, y].map(f64::from))
}

pub(crate) fn follow_bones(
    mut followers: Query<(Entity, &mut FollowBone, &ChildOf, &mut Transform)>,
    players: Query<&OsseinPlayer>,
) {
    for (entity, mut follower, child_of, mut transform) in &mut followers {
        let Ok(player) = players.get(child_of.parent()) else { continue };
        let FollowBone(named) = follower.bypass_change_detection();
        named.meet(player, entity);
        let Some(world) = named.id.and_then(|id| player.bone(id).ok()).map(|bone| bone.world()) else { continue };
        // A `Transform` has no shear, so the x axis and the area are what it keeps.
        let [a, b, c, d, x, y] = world.to_array().map(|number| number as f32);
        let length = Vec2::new(a, c).length();
        transform.set_if_neq(Transform {
            translation: Vec3::new(x, y, transform.translation.z),
            rotation: Quat::from_rotation_z(world.rotation().to_radians() as f32),
            scale: Vec3::new(length, if length > 0.0 { (a * d - b * c) / length } else { 0.0 }, 1.0),
        });
    }
}

pub(crate) fn aim_bones(
    mut targets: Query<(Entity, &mut BoneTarget)>,
    mut players: Query<&mut OsseinPlayer>,
    hierarchy: TransformHelper,
) {
    for (entity, mut target) in &mut targets {
        let target = target.bypass_change_detection();
        let Ok(mut player) = players.get_mut(target.player) else { continue };
        if target.bone.meet(&player, entity) {
            target.given = None;
        }
        let Some(bone) = target.bone.id.and_then(|id| player.bone(id).ok()) else { continue };
        let [Ok(there), Ok(owner)] = [entity, target.player].map(|each| hierarchy.compute_global_transform(each))
        else {
            continue;
        };
        let ([x, y], [scale_x, scale_y]) = (player.position(), player.scale());
        let root = ossein::Transform::from_array([scale_x, 0.0, 0.0, scale_y, x, y]);
        let local = (flatten(&owner) * bone.parent().map_or(root, |parent| parent.world())).inverse() * flatten(&there);

        let (id, values) = (bone.id(), DVec2::from(local.position()).extend(local.rotation()));
        if target.given.replace(values) != Some(values) {
            let properties = [BoneProperty::X, BoneProperty::Y, BoneProperty::Rotation];
            for (property, value) in properties.into_iter().zip(values.to_array()).take(2 + usize::from(target.turns)) {
                // A value that is not finite leaves the bone where it was.
                player.set_bone(id, property, value).ok();
            }
        }
    }
}

fn release_target(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(&BoneTarget { player, bone: NamedBone { id: Some(id), player_serial, .. }, .. }) = world.get(entity)
        && let Some(mut player) = world.get_mut::<OsseinPlayer>(player)
        && player_serial == Some(player.serial)
    {
        player.release_bone(id).ok();
    }
}

pub(crate) fn start_root_motion(mut players: Query<(Entity, &mut OsseinPlayer, &mut RootMotion)>) {
    for (entity, mut player, mut motion) in &mut players {
        let RootMotion { bone, axes } = motion.bypass_change_detection();
        if bone.meet(&player, entity)
            && let Some(Err(error)) = bone.id.map(|id| player.set_root_motion(id, *axes))
        {
            error!("entity {entity}: {error}");
        }
    }
}

pub(crate) fn apply_root_motion(mut players: Query<(&mut OsseinPlayer, &mut Transform), With<RootMotion>>) {
    for (mut this, mut transform) in &mut players {
        let step = DVec2::from(this.bypass_change_detection().player.take_root_motion()).as_vec2().extend(0.0);
        if step != Vec3::ZERO {
            transform.translation = transform.transform_point(step);
        }
    }
}

fn release_root_motion(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(mut player) = world.get_mut::<OsseinPlayer>(entity) {
        player.release_root_motion();
    }
}

pub(crate) fn place_boxes(mut entities: Query<(&mut OsseinBoxes, Option<Ref<OsseinPlayer>>, Ref<GlobalTransform>)>) {
    entities.par_iter_mut().for_each(|(mut boxes, player, placement)| match player {
        Some(player) if player.is_changed() || placement.is_changed() || boxes.is_changed() => {
            player.bounding_boxes_into(&mut boxes.0);
            boxes.0.transform(flatten(&placement));
        }
        None if boxes.iter().len() > 0 => *boxes = OsseinBoxes::default(),
        _ => {}
    });
}
