//! What a player shows and has reported, as a sample of a trace.

use ossein::draw::{DrawItem, Mask};
use ossein::{BoundingBox, BoundingBoxes, Color, Document, DrawBuffer, Error, Notice, Placement, Player, Rect};
use serde_json::{Value as Json, json};

use super::plan::{Dialect, Kind, Plan, Queries};
use crate::json;

pub(super) struct Sampler<'a> {
    kind: Kind,
    dialect: Dialect,
    /// With the boxes of a second skeleton at each of their places.
    queries: Option<(&'a Queries, Vec<BoundingBoxes>)>,
    buffer: DrawBuffer,
    events: Vec<Json>,
    audio: Vec<Json>,
    pub script_errors: u64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(document: &Document, plan: &'a Plan, kind: Kind) -> Result<Self, Error> {
        let (queries, dialect) = (plan.queries.as_ref(), plan.dialect());
        let boxes_at = |&[x, y]: &[f64; 2]| {
            let mut other = Player::builder(document).stopped().build()?;
            other.set_position(x, y)?;
            other.refresh();
            Ok(other.bounding_boxes())
        };
        let others = queries.iter().flat_map(|queries| &queries.others).map(boxes_at).collect::<Result<_, Error>>()?;
        let queries = queries.map(|queries| (queries, others));
        Ok(Self {
            kind,
            dialect,
            queries,
            buffer: DrawBuffer::new(),
            events: Vec::new(),
            audio: Vec::new(),
            script_errors: 0,
        })
    }

    /// Keeps the player's notices for the next sample.
    pub(super) fn listen(&mut self, player: &mut Player) -> Result<(), &'static str> {
        for notice in player.notices() {
            match notice {
                Notice::Event(event) => self.events.push(json!({
                    "name": event.name(),
                    "time": event.time(),
                    "int": event.int(),
                    "float": event.float(),
                    "string": event.string(),
                })),
                Notice::Audio(command) => self.audio.push(json::audio_command(&command)),
                Notice::ScriptError(_) => self.script_errors += 1,
                Notice::ScriptsUnavailable => {
                    return Err("it runs scripts, and this build lacks the `scripts` feature");
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn sample(&mut self, player: &mut Player, seconds: f64) -> Result<Json, Box<dyn std::error::Error>> {
        self.listen(player)?;
        self.buffer.clear();
        player.draw_into(&mut self.buffer, Placement::IDENTITY);
        let mut masks = Vec::new();
        let draw: Result<Json, _> =
            self.buffer.items().map(|item| draw_item(player.document(), &item, &mut masks)).collect();
        let slots =
            player.slots().map(|slot| json!([slot.attachment(), rgba(slot.color()), slot.dark_color().map(rgb)]));
        let bones = player
            .bones()
            .map(|bone| (bone.is_active() || self.dialect == Dialect::OpenBone).then(|| bone.world().to_array()));
        let mut sample = json!({
            "t": seconds,
            "bones": bones.collect::<Json>(),
            "slots": slots.collect::<Json>(),
            "draw": draw?,
            "events": std::mem::take(&mut self.events),
            "audio": std::mem::take(&mut self.audio),
        });
        if self.dialect == Dialect::Spine {
            sample["masks"] = masks.iter().map(describe_mask).collect();
        }
        match self.kind {
            Kind::StateMachine => {
                sample["states"] = player.written_states().map(|each| (each.layer, each.state)).collect()
            }
            Kind::Tracks => {
                sample["tracks"] =
                    player.tracks().map(|track| (track.number.to_string(), track.written_animation)).collect()
            }
            Kind::Setup | Kind::Animation => {}
        }
        if let Some((queries, others)) = &self.queries {
            sample["bounds"] = bounds(player, queries, others)?;
        }
        round(&mut sample);
        Ok(sample)
    }
}

/// `masks` lists those seen so far, since a sample numbers them in order of first use.
fn draw_item<'a>(document: &Document, item: &DrawItem<'a>, masks: &mut Vec<Mask<'a>>) -> Result<Json, Error> {
    let attachment = document.attachment(item.attachment)?;
    let mut json = json!({
        "slot": document.slot(item.slot)?.written_name(),
        "attachment": attachment.name,
        "type": attachment.kind.name(),
        "blend": item.blend.name(),
        "texture": item.texture.and_then(|id| document.texture(id)).map(|texture| &texture.name),
        "vertices": item.vertices.iter().flat_map(|vertex| vertex.position.map(f64::from)).collect::<Json>(),
        "uvs": item.vertices.iter().flat_map(|vertex| vertex.uv.map(f64::from)).collect::<Json>(),
        "indices": item.indices().collect::<Json>(),
        "color": rgba(item.color),
    });
    if let Some(dark) = item.dark {
        json["dark"] = rgb(dark).into();
    }
    if let Some(colors) = item.particle_colors {
        json["colors"] = colors.iter().flat_map(|&color| [rgba(color); 4]).flatten().collect();
    }
    if let Some(mask) = item.mask {
        if masks.last().is_none_or(|last| last.id != mask.id) {
            masks.push(mask);
        }
        json["clip"] = (masks.len() - 1).into();
    }
    if let Some(text) = item.text {
        json["text"] = text.into();
    }
    Ok(json)
}

fn describe_mask(mask: &Mask<'_>) -> Json {
    let mut json = json!({"vertices": mask.polygon.as_flattened()});
    for (flag, _) in [("convex", mask.convex), ("inverse", mask.inverse)].into_iter().filter(|&(_, is_set)| is_set) {
        json[flag] = true.into();
    }
    json
}

fn bounds(player: &Player, queries: &Queries, others: &[BoundingBoxes]) -> Result<Json, Error> {
    let (document, boxes) = (player.document(), player.bounding_boxes());
    let describe = |each: BoundingBox<'_>| {
        let (slot, attachment) = (document.slot(each.slot)?.written_name(), document.attachment(each.attachment)?.name);
        Ok(json!({"slot": slot, "attachment": attachment, "vertices": each.polygon.as_flattened()}))
    };
    let matching = |test: &dyn Fn(BoundingBox<'_>) -> bool| -> Json {
        boxes.iter().enumerate().filter(|&(_, each)| test(each)).map(|(index, _)| index).collect()
    };
    let overlap = |other: &BoundingBoxes| {
        let (own, theirs) = boxes.first_overlap(other)?;
        Some([boxes.iter().position(|each| each == own)?, other.iter().position(|each| each == theirs)?])
    };
    let meets = |&[x1, y1, x2, y2]: &[f64; 4]| matching(&|each| each.meets_segment([x1, y1], [x2, y2]));
    let overlaps = |&[x1, y1, x2, y2]: &[f64; 4]| {
        boxes.extent().is_some_and(|extent| extent.overlaps(Rect { min: [x1, y1], max: [x2, y2] }))
    };
    Ok(json!({
        "boxes": boxes.iter().map(describe).collect::<Result<Json, Error>>()?,
        "aabb": boxes.extent().map(|extent| [extent.min, extent.max].concat()),
        "points": queries.points.iter().map(|&point| matching(&|each| each.contains(point))).collect::<Json>(),
        "segments": queries.segments.iter().map(meets).collect::<Json>(),
        "aabbs": queries.aabbs.iter().map(overlaps).collect::<Json>(),
        "others": others.iter().map(overlap).collect::<Json>(),
    }))
}

fn rgba(color: Color) -> [f32; 4] {
    color.into()
}

fn rgb(color: Color) -> [f32; 3] {
    [color.r, color.g, color.b]
}

/// To 4 decimals, with halves going up.
fn round(json: &mut Json) {
    match json {
        Json::Number(number) => {
            let scaled = number.as_f64().unwrap_or_default() * 1e4;
            let rounded = if scaled - scaled.floor() >= 0.5 { scaled.ceil() } else { scaled.floor() };
            if rounded.is_finite() {
                *json = json::number(rounded / 1e4);
            }
        }
        Json::Array(items) => items.iter_mut().for_each(round),
        Json::Object(members) => members.values_mut().for_each(round),
        _ => {}
    }
}
