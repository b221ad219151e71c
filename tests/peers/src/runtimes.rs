//! Each runtime, driven in the fastest way that its documentation gives.
//!
//! A frame advances by 1/60 s, solves the pose, and makes positions, uvs, colours and indices, cut to any masks.

use std::hint::black_box;
use std::sync::Arc;

use crate::Result;
use crate::rigs::{Export, FADE_SECONDS, Rig};

/// Plays a frame, and returns how many indices it drew.
pub type Frame = Box<dyn FnMut() -> usize>;

pub struct Runtime {
    pub name: &'static str,
    /// Of the exports that it is given.
    pub version: &'static str,
    pub load: fn(&Export) -> Result<()>,
    pub start: fn(&Export, &Rig) -> Result<Frame>,
}

impl Runtime {
    pub fn is_ossein(&self) -> bool {
        self.name.starts_with("ossein")
    }

    /// The Ossein that does the same work as this peer.
    pub fn rival(&self, rig: &Rig) -> &'static str {
        match self.version {
            "4.2" => "ossein-4.2",
            _ if rig.left_uncut_by == Some(self.name) => "ossein-uncut",
            _ => "ossein",
        }
    }
}

macro_rules! runtime {
    ($name:literal, $version:literal, $load:ident, $start:expr) => {
        Runtime { name: $name, version: $version, load: |export| $load(export).map(black_box).map(drop), start: $start }
    };
}

pub static RUNTIMES: [Runtime; 6] = [
    runtime!("ossein", "4.3", load_ossein, start_ossein::<true>),
    runtime!("ossein-uncut", "4.3", load_ossein, start_ossein::<false>),
    runtime!("chine", "4.3", load_chine, start_chine),
    runtime!("spine2d", "4.3", load_spine2d, start_spine2d),
    runtime!("ossein-4.2", "4.2", load_ossein, start_ossein::<true>),
    runtime!("rusty_spine", "4.2", load_rusty_spine, start_rusty_spine),
];

const STEP_SECONDS: f32 = 1.0 / 60.0;

fn load_ossein(export: &Export) -> Result<ossein::Document> {
    Ok(ossein::Document::loader().file("rig.atlas", export.atlas.as_bytes()).load(&export.skeleton)?)
}

fn start_ossein<const CUTS: bool>(export: &Export, rig: &Rig) -> Result<Frame> {
    use ossein::{DrawBuffer, Placement, PlayOptions, Player};
    let mut player = Player::builder(&load_ossein(export)?).animation(rig.animation).build()?;
    player.set_skins(rig.skin)?;
    if let Some(next) = rig.fades_to {
        player.play_with(next, PlayOptions::new().fade(FADE_SECONDS.into()))?;
    }
    let mut buffer = DrawBuffer::new();
    buffer.set_cut_to_masks(CUTS);
    Ok(Box::new(move || {
        player.advance(1.0 / 60.0);
        player.notices().for_each(|notice| drop(black_box(notice)));
        buffer.clear();
        player.draw_into(&mut buffer, Placement::IDENTITY);
        buffer.batches().for_each(|batch| _ = black_box(batch));
        buffer.indices().len()
    }))
}

fn load_chine(export: &Export) -> Result<chine::data::SkeletonData> {
    let mut data = match export.is_json {
        true => chine::load::from_json(str::from_utf8(&export.skeleton)?)?,
        false => chine::binary::from_binary(&export.skeleton)?,
    };
    chine::render::bind_atlas(&mut data, &chine::atlas::Atlas::parse(&export.atlas));
    Ok(data)
}

fn start_chine(export: &Export, rig: &Rig) -> Result<Frame> {
    let data = Arc::new(load_chine(export)?);
    let (mut skeleton, mut state) = (chine::skel::Skeleton::new(data.clone()), chine::anim::AnimationState::new());
    rig.skin.iter().for_each(|skin| skeleton.set_skin(skin));
    for animation in [rig.animation].into_iter().chain(rig.fades_to) {
        state.set_animation(data.find_animation(animation).ok_or("no such animation")?.clone(), true);
        state.apply(&mut skeleton);
        state.default_mix = FADE_SECONDS;
    }
    let mut scratch = chine::render::RenderScratch::new();
    Ok(Box::new(move || {
        state.update(STEP_SECONDS);
        state.apply(&mut skeleton);
        skeleton.clear_events();
        skeleton.update(STEP_SECONDS);
        skeleton.update_world_transform();
        black_box(chine::render::render_with(&skeleton, &mut scratch)).iter().map(|each| each.triangles.len()).sum()
    }))
}

fn load_spine2d(export: &Export) -> Result<(Arc<spine2d::SkeletonData>, spine2d::Atlas)> {
    let data = match export.is_json {
        true => spine2d::SkeletonData::from_json_str(str::from_utf8(&export.skeleton)?)?,
        false => spine2d::SkeletonData::from_skel_bytes(&export.skeleton)?,
    };
    Ok((data, export.atlas.parse()?))
}

fn start_spine2d(export: &Export, rig: &Rig) -> Result<Frame> {
    let (data, atlas) = load_spine2d(export)?;
    let (mut skeleton, mut fades) = (spine2d::Skeleton::new(data.clone()), spine2d::AnimationStateData::new(data));
    skeleton.set_skin(rig.skin);
    skeleton.setup_pose();
    fades.set_default_mix(FADE_SECONDS);
    let mut state = spine2d::AnimationState::new(fades);
    for animation in [rig.animation].into_iter().chain(rig.fades_to) {
        state.set_animation(0, animation, true);
        state.apply(&mut skeleton);
    }
    let mut list = spine2d::DrawList::default();
    Ok(Box::new(move || {
        state.update(STEP_SECONDS);
        state.apply(&mut skeleton);
        skeleton.update(STEP_SECONDS);
        skeleton.update_world_transform_with_physics(spine2d::Physics::Update);
        list.clear();
        spine2d::append_draw_list_with_atlas(&mut list, &skeleton, &atlas);
        black_box(&list).indices.len()
    }))
}

fn load_rusty_spine(export: &Export) -> Result<rusty_spine::SkeletonData> {
    let atlas = Arc::new(rusty_spine::Atlas::new(export.atlas.as_bytes(), "")?);
    Ok(match export.is_json {
        true if str::from_utf8(&export.skeleton)?.contains("\"physics\"") => return Err("it would crash".into()),
        true => rusty_spine::SkeletonJson::new(atlas).read_skeleton_data(&export.skeleton)?,
        false => rusty_spine::SkeletonBinary::new(atlas).read_skeleton_data(&export.skeleton)?,
    })
}

fn start_rusty_spine(export: &Export, rig: &Rig) -> Result<Frame> {
    let data = Arc::new(load_rusty_spine(export)?);
    let mut fades = rusty_spine::AnimationStateData::new(data.clone());
    fades.set_default_mix(FADE_SECONDS);
    let mut controller = rusty_spine::controller::SkeletonController::new(data, Arc::new(fades));
    rig.skin.iter().try_for_each(|skin| controller.skeleton.set_skin_by_name(skin))?;
    controller.skeleton.set_slots_to_setup_pose();
    for animation in [rig.animation].into_iter().chain(rig.fades_to) {
        controller.animation_state.set_animation_by_name(0, animation, true)?;
        controller.update(0.0, rusty_spine::Physics::Update);
    }
    Ok(Box::new(move || {
        controller.update(STEP_SECONDS, rusty_spine::Physics::Update);
        black_box(controller.combined_renderables()).iter().map(|each| each.indices.len()).sum()
    }))
}
