//! The players as items of each camera's transparent phase.

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctions, PhaseItemExtraIndex, RenderCommand, RenderCommandResult, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::{CachedRenderPipelineId, IndexFormat, PipelineCache, SpecializedRenderPipelines};
use bevy::render::sync_world::{MainEntity, MainEntityHashMap};
use bevy::render::view::{ExtractedView, RenderVisibleEntities};
use bevy::sprite_render::{SetMesh2dViewBindGroup, ViewKeyCache};

use super::geometry::Geometry;
use super::pipeline::{BLEND_MODES, OsseinPipeline};
use super::{Look, Scene};
use crate::Ossein;

/// For each camera, one for each blend mode.
#[derive(Resource, Default)]
pub(super) struct ViewPipelines(MainEntityHashMap<[CachedRenderPipelineId; 4]>);

pub(super) type DrawOssein = (SetMesh2dViewBindGroup<0>, DrawFigures);

pub(super) fn queue(
    mut scene: ResMut<Scene>,
    views: Query<(&MainEntity, &ExtractedView, &RenderVisibleEntities)>,
    (view_keys, draw_functions): (Res<ViewKeyCache>, Res<DrawFunctions<Transparent2d>>),
    (pipeline, cache): (Res<OsseinPipeline>, Res<PipelineCache>),
    mut specialized: ResMut<SpecializedRenderPipelines<OsseinPipeline>>,
    mut view_pipelines: ResMut<ViewPipelines>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut seen: Local<EntityHashSet>,
) {
    let draw_function = draw_functions.read().id::<DrawOssein>();
    view_pipelines.0.clear();
    for (camera, view, visible) in &views {
        let (Some(phase), Some(&key), Some(visible)) =
            (phases.get_mut(&view.retained_view_entity), view_keys.get(camera), visible.get::<Ossein>())
        else {
            continue;
        };
        // All at once, so that a flash is not missed while its pipeline compiles.
        let pipelines = BLEND_MODES.map(|blend| specialized.specialize(&cache, &pipeline, (key, blend)));
        view_pipelines.0.insert(*camera, pipelines);

        let pixels_from_clip = Mat4::from_scale((view.viewport.zw().as_vec2() / 2.0).extend(1.0));
        let pixels_from_world = pixels_from_clip * view.clip_from_view * view.world_from_view.affine().inverse();
        seen.clear();
        seen.extend(visible.iter_visible().map(|(_, entity)| entity.id()));
        for (index, figure) in scene.0.iter_mut().enumerate().filter(|(_, figure)| seen.contains(&figure.entity)) {
            let Look { placement, pixels_per_unit, .. } = &mut figure.look;
            let to_pixels = pixels_from_world * *placement;
            let area = to_pixels.x_axis.xy().perp_dot(to_pixels.y_axis.xy()).abs();
            *pixels_per_unit = pixels_per_unit.max(area.sqrt() / to_pixels.w_axis.w.abs());
            phase.add_transient(Transparent2d {
                sort_key: FloatOrd(placement.translation.z),
                entity: (Entity::PLACEHOLDER, figure.entity.into()),
                pipeline: pipelines[0],
                draw_function,
                batch_range: 0..0,
                extracted_index: index,
                extra_index: PhaseItemExtraIndex::None,
                indexed: true,
            });
        }
    }
}

/// Lets the first of each run of players with nothing between them draw the whole run.
pub(super) fn join_neighbours(
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
) {
    let ours = draw_functions.read().id::<DrawOssein>();
    for phase in phases.values_mut() {
        let mut run: Option<&mut Transparent2d> = None;
        for item in phase.items.values_mut() {
            let index = item.extracted_index as u32;
            match &mut run {
                _ if item.draw_function != ours => run = None,
                Some(first) if first.batch_range.end == index => first.batch_range.end += 1,
                _ => run.insert(item).batch_range = index..index + 1,
            }
        }
    }
}

pub(super) struct DrawFigures;

impl RenderCommand<Transparent2d> for DrawFigures {
    type Param = (SRes<Geometry>, SRes<ViewPipelines>, SRes<PipelineCache>);
    type ViewQuery = Read<MainEntity>;
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        camera: &'w MainEntity,
        _: Option<()>,
        (geometry, pipelines, cache): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (geometry, cache) = (geometry.into_inner(), cache.into_inner());
        let figures = item.batch_range.start as usize..item.batch_range.end as usize;
        let (Some(calls), Some(vertices), Some(indices), Some(pipelines)) =
            (geometry.calls(figures), &geometry.vertices, &geometry.indices, pipelines.0.get(camera))
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
        for alike in calls.chunk_by(|one, next| one.blend == next.blend && one.texture.id() == next.texture.id()) {
            let (first, last) = (&alike[0], &alike[alike.len() - 1]);
            if let Some(pipeline) = cache.get_render_pipeline(pipelines[first.blend as usize]) {
                pass.set_render_pipeline(pipeline);
                pass.set_bind_group(1, &first.texture, &[]);
                pass.draw_indexed(first.indices.start..last.indices.end, 0, 0..1);
            }
        }
        RenderCommandResult::Success
    }
}
