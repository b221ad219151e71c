//! Making a schedule quicker to run, without changing one bit of what it gives.

use glam::DVec2;

use super::schedule::Stage;
use crate::model::{BoneId, ConstraintId, Edition, Model, Solver, Springs};

/// A physics constraint, with what solving it would otherwise look up.
#[derive(Debug)]
pub(crate) struct Swing {
    pub id: ConstraintId,
    pub springs: Springs,
    pub bone: BoneId,
    pub bone_length: f64,
    pub moves_origin: bool,
    pub moves_tip: bool,
    pub follows_up: bool,
}

/// Bounds the work of finding waves, and lets a word hold a bit for each member.
const MAX_WAVE: usize = 16;

pub(super) fn streamlined(model: &Model, edition: Edition, mut stages: Vec<Stage>) -> Vec<Stage> {
    match edition {
        Edition::V42 => follow_up_what_is_used_later(model, &mut stages),
        Edition::V43 => follow_up_what_has_used_children(model, &mut stages),
    }
    in_waves(model, stages, MAX_WAVE)
}

fn in_waves(model: &Model, stages: Vec<Stage>, most: usize) -> Vec<Stage> {
    let mut merged = Vec::<Stage>::with_capacity(stages.len());
    for mut stage in stages {
        if let Some(id) = stage.solves
            && let (Some(Solver::Springs(springs)), &[bone]) = (&model.constraints[id].solver, stage.moves(model))
        {
            let (bone_length, follows_up) = (model.bones[bone].length, stage.follows_up);
            let (moves_origin, moves_tip) =
                (springs.translate != DVec2::ZERO, springs.swings() || springs.stretch > 0.0);
            let swing = Swing { id, springs: **springs, bone, bone_length, moves_origin, moves_tip, follows_up };
            let is_apart =
                |other: &Swing| stage.places.iter().chain([&bone]).all(|&each| !model.are_in_line(each, other.bone));
            match merged.last_mut() {
                Some(last) if (1..most).contains(&last.wave.len()) && last.wave.iter().all(is_apart) => {
                    last.places.append(&mut stage.places);
                    last.wave.push(swing);
                }
                _ => merged.push(Stage { solves: None, wave: vec![swing], ..stage }),
            }
        } else {
            merged.push(stage);
        }
    }
    merged
}

impl Stage {
    fn moves<'m>(&self, model: &'m Model) -> &'m [BoneId] {
        self.solves.map_or(&[], |id| &model.constraints[id].bones)
    }
}

fn follow_up_what_is_used_later(model: &Model, stages: &mut [Stage]) {
    let mut is_used = vec![false; model.bones.len()];
    for stage in stages.iter_mut().rev() {
        if let Some(Solver::ChannelCopy(transfer)) = stage.solves.and_then(|id| model.constraints[id].solver.as_ref()) {
            is_used[transfer.source] = true;
        }
        stage.follows_up = stage.moves(model).iter().any(|&bone| is_used[bone]);
        stage.moves(model).iter().chain(&stage.places).for_each(|&bone| is_used[bone] = true);
    }
}

fn follow_up_what_has_used_children(model: &Model, stages: &mut [Stage]) {
    let mut has_used_child = vec![false; model.bones.len()];
    for stage in stages {
        let used = stage.moves(model).iter().chain(&stage.places);
        used.filter_map(|&bone| model.bones[bone].parent).for_each(|parent| has_used_child[parent] = true);
        stage.follows_up = stage.moves(model).iter().any(|&bone| has_used_child[bone]);
    }
}

#[cfg(all(test, feature = "spine"))]
mod tests {
    use std::sync::Arc;

    use ossein_particles::Mulberry32;

    use super::super::schedule::plain_schedule;
    use super::*;
    use crate::format::{Files, load};
    use crate::{Limits, Skeleton, Transform};

    const BONES: usize = 14;
    const ROAD: &str = r#""slots": [{"name": "road", "bone": "1", "attachment": "road"}],
        "skins": [{"name": "default", "attachments": {"road": {"road": {"type": "path", "vertexCount": 6,
            "lengths": [90, 90], "vertices": [-30, 0, 0, 0, 30, 0, 60, 20, 90, 20, 120, 20]}}}}]"#;

    fn random_export(edition: Edition, random: &mut Mulberry32) -> String {
        let mut below = |count: usize| (random.unit() * count as f64) as usize;
        let mut bones = vec![r#"{"name": "0"}"#.to_owned()];
        bones.extend((1..BONES).map(|bone| {
            let (parent, x, rotation, shear) = (below(bone), below(50), below(360), below(2) * 20);
            format!(
                r#"{{"name": "{bone}", "parent": "{parent}", "length": 20, "x": {x}, "rotation": {rotation}, "shearY": {shear}}}"#
            )
        }));
        let constraints = Vec::from_iter((0..12).map(|order| {
            let (bone, other, flag) = (1 + below(BONES - 1), below(BONES), below(2) == 0);
            let (kind, fields) = match below(8) {
2 => ("path", format!(r#""bones": ["{bone}", "{other}"], "target": "road", "slot": "road", "mixX": 0.5"#)),
                0 => ("ik", format!(r#""bones": ["{bone}"], "target": "{other}", "mix": 0.5"#)),
                1 => ("transform", format!(
                    r#""bones": ["{bone}"], "target": "{other}", "source": "{other}", "mixRotate": 0.5, "local": {flag},
                       "localSource": {flag}, "localTarget": {}, "properties": {{"rotate": {{"to": {{"rotate": {{}}}}}}}}"#,
 below(2) == 0
                )),
                _ => ("physics", format!(r#""bone": "{bone}", "x": {}, "rotate": {}"#, below(2), below(2))),
            };
            (kind, format!(r#"{{"name": "{order}", "type": "{kind}", "order": {order}, {fields}}}"#))
        }));
        let list = |wanted: &str| {
            let chosen = constraints.iter().filter(|(kind, _)| wanted == "constraints" || *kind == wanted);
            format!(r#""{wanted}": [{}]"#, Vec::from_iter(chosen.map(|(_, text)| &**text)).join(","))
        };
        let (version, lists) = match edition {
            Edition::V42 => ("4.2.0", ["ik", "transform", "path", "physics"].map(list).join(",")),
            Edition::V43 => ("4.3.0", list("constraints")),
        };
        format!(r#"{{"skeleton": {{"spine": "{version}"}}, "bones": [{}], {lists}, {ROAD}}}"#, bones.join(","))
    }

    #[test]
    fn random_rigs_move_as_they_do_under_the_plain_schedule() {
        let (mut random, mut longest_wave, mut left_alone) = (Mulberry32::new(3), 0, 0);
        for edition in [Edition::V42, Edition::V43].repeat(150) {
            let export = random_export(edition, &mut random);
            let model = Arc::new(load(export.as_bytes(), &Files::default(), &Limits::default()).unwrap());
            let [mut quick, mut plain] = [(); 2].map(|()| Skeleton::new(model.clone(), 0));
            // With a skin, the wardrobe is its own.
            plain.set_skins(&Vec::from_iter(model.skins.ids()));
            let wardrobe = Arc::get_mut(&mut plain.wardrobe).unwrap();
            let stages = plain_schedule(&model, edition, &[], &wardrobe.active_constraints, &plain.bones);
            wardrobe.schedule = in_waves(&model, stages, 1);

            for frame in (0..5).map(f64::from) {
                let [quick, plain] = [&mut quick, &mut plain].map(|skeleton| {
                    skeleton.set_root(Transform::from_translation(frame * frame, -3.0 * frame));
                    skeleton.solve(1.0 / 50.0);
                    Vec::from_iter(model.bones.ids().map(|bone| skeleton.bone_world(bone)))
                });
                assert_eq!(quick, plain, "in frame {frame} of {export}");
            }
            for stage in &quick.wardrobe.schedule {
                longest_wave = longest_wave.max(stage.wave.len());
                left_alone += usize::from(stage.solves.is_some() && !stage.follows_up);
            }
        }
        assert!(longest_wave > 3 && left_alone > 100, "the rigs give the short cuts nothing to do");
    }
}
