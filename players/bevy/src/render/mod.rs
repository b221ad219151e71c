//! Drawing in Bevy's transparent 2D phase, sorted among sprites by z.
//!
//! All visible players go into one pair of buffers, in world space and back to front. So neighbours with one texture
//! share a draw call, and no mesh asset is made or changed.

mod artwork;
mod geometry;
mod phase;
mod pipeline;

use std::sync::Arc;

use bevy::asset::embedded_asset;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::math::{Affine3A, FloatOrd};
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssetPlugin;
use bevy::render::render_phase::AddRenderCommand;
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems};
use bevy::sprite_render::init_mesh_2d_pipeline;
use ossein::DrawBuffer;
use ossein::draw::Section;

use crate::sheets::Sheets;
use crate::{OsseinAsset, OsseinPlayer};

pub(crate) fn build(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "ossein.wgsl");
    app.add_plugins(RenderAssetPlugin::<artwork::GpuArtwork>::default());
    app.sub_app_mut(RenderApp)
        .init_resource::<Scene>()
        .init_resource::<phase::ViewPipelines>()
        .init_gpu_resource::<geometry::Geometry>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipeline::OsseinPipeline>>()
        .add_render_command::<Transparent2d, phase::DrawOssein>()
        .add_systems(RenderStartup, pipeline::create.after(init_mesh_2d_pipeline))
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (
                phase::queue.in_set(RenderSystems::Queue),
                geometry::upload.in_set(RenderSystems::PrepareResources),
                phase::join_neighbours.in_set(RenderSystems::PrepareBindGroups),
            ),
        );
}

/// The players that some camera sees, back to front.
#[derive(Resource, Default)]
struct Scene(Vec<Figure>);

struct Figure {
    entity: Entity,
    asset: AssetId<OsseinAsset>,
    look: Look,
    /// Given back as soon as it is uploaded, so that the main world can draw into it again.
    drawing: Option<(Arc<DrawBuffer>, Section)>,
}

/// All that a figure's part of the buffers depends on.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    /// The player's serial, and how often it has been drawn.
    version: (usize, u64),
    placement: Affine3A,
    /// For the camera that sees it largest. Its texts are painted for that.
    pixels_per_unit: f32,
}

fn extract(
    mut scene: ResMut<Scene>,
    players: Extract<Query<(Entity, &OsseinPlayer, &GlobalTransform, &ViewVisibility)>>,
    sheets: Extract<Res<Sheets>>,
) {
    let visible = players.iter().filter(|(.., visibility)| visibility.get());
    scene.0.clear();
    scene.0.extend(visible.map(|(entity, player, placement, _)| Figure {
        entity,
        asset: player.asset,
        look: Look {
            version: (player.serial, player.picture.times_drawn),
            placement: placement.affine(),
            pixels_per_unit: 0.0,
        },
        drawing: player.picture.share(&sheets),
    }));
    scene.0.sort_unstable_by_key(|figure| (FloatOrd(figure.look.placement.translation.z), figure.entity.index_u32()));
}
