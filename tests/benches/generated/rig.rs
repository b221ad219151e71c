//! Writing one rig in either format.

use serde_json::{Value as Json, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    OpenBone,
    /// A 4.3 JSON export, for the robot's atlas.
    Spine,
}

/// The region of the robot's atlas that everything shows.
const IMAGE: &str = "hand";

/// A rig being written. It starts with the bones `root` and `target`, and an animation that moves the target.
pub(super) struct Rig {
    format: Format,
    json: Json,
    /// The animation that keys go into.
    animation: usize,
}

fn push(list: &mut Json, entry: Json) {
    match list {
        Json::Array(entries) => entries.push(entry),
        missing => *missing = json!([entry]),
    }
}

/// Evenly spread over a second.
fn times(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| index as f64 / (count - 1) as f64)
}

impl Rig {
    pub(super) fn new(format: Format) -> Self {
        let json = match format {
            Format::OpenBone => json!({
                "format": "openbone",
                "skeleton": {"bones": [{"name": "root"}], "skins": [{"name": "default"}]},
                "images": [{"name": IMAGE, "src": "hand.png", "width": 32, "height": 32}],
                "events": [{"name": "tick"}],
            }),
            Format::Spine => json!({
                "skeleton": {"spine": "4.3.00"},
                "bones": [{"name": "root"}],
                "skins": [{"name": "default"}],
                "events": {"tick": {}},
            }),
        };
        let mut rig = Self { format, json, animation: 0 };
        rig.bone("target", "root");
        rig.begin_animation(0);
        rig
    }

    pub(super) fn text(&self) -> String {
        self.json.to_string()
    }

    fn choose<T>(&self, openbone: T, spine: T) -> T {
        if self.format == Format::OpenBone { openbone } else { spine }
    }

    fn skeleton(&mut self) -> &mut Json {
        if self.format == Format::OpenBone { &mut self.json["skeleton"] } else { &mut self.json }
    }

    fn animation(&mut self) -> &mut Json {
        match self.format {
            Format::OpenBone => &mut self.json["animations"][self.animation],
            Format::Spine => &mut self.json["animations"][format!("animation{}", self.animation)],
        }
    }

    /// Animations must be begun in the order of their indices.
    pub(super) fn begin_animation(&mut self, index: usize) {
        self.animation = index;
        if self.format == Format::OpenBone {
            push(&mut self.json["animations"], json!({"name": format!("animation{index}")}));
        }
        self.sway("target", 3);
    }

    pub(super) fn bone(&mut self, name: &str, parent: &str) {
        push(&mut self.skeleton()["bones"], json!({"name": name, "parent": parent, "x": 10, "length": 10}));
    }

    /// Keys a bone's rotation, with curves. Its keys are at times of its own, so that it shares no search.
    pub(super) fn sway(&mut self, bone: &str, key_count: usize) {
        let gap = 1.0 / (key_count - 1) as f64;
        let shift = gap / (2 + self.skeleton()["bones"].as_array().map_or(0, Vec::len)) as f64;
        let keys = times(key_count).zip([-5.0, 5.0].into_iter().cycle()).map(|(time, value)| {
            let time = if time < 1.0 && time > 0.0 { time + shift } else { time };
            let curve = self.choose([0.3, 0.0, 0.6, 1.0], [time + 0.3 * gap, value, time + 0.6 * gap, -value]);
            json!({"time": time, "value": value, "curve": curve})
        });
        let keys: Json = keys.collect();
        match self.format {
            Format::OpenBone => {
                let timeline = json!({"target": "bone", "id": bone, "property": "rotation", "keys": keys});
                push(&mut self.animation()["timelines"], timeline);
            }
            Format::Spine => self.animation()["bones"][bone]["rotate"] = keys,
        }
    }

    pub(super) fn event_keys(&mut self, count: usize) {
        let field = self.choose("event", "name");
        self.animation()["events"] = times(count).map(|time| json!({"time": time, field: "tick"})).collect();
    }

    /// A slot that has the name of its bone, as does its attachment.
    fn slot(&mut self, bone: &str, attachment: Json) {
        push(&mut self.skeleton()["slots"], json!({"name": bone, "bone": bone, "attachment": bone}));
        self.skeleton()["skins"][0]["attachments"][bone][bone] = attachment;
    }

    pub(super) fn region(&mut self, bone: &str) {
        self.slot(bone, json!({"type": "region", self.choose("image", "path"): IMAGE, "width": 10, "height": 10}));
    }

    /// A strip on `root`, whose vertices follow both first bones and have deform keys.
    pub(super) fn mesh(&mut self, vertex_count: usize) {
        let points = || (0..vertex_count).map(|index| [(index / 2) as f64, (index % 2) as f64]);
        let uvs = Vec::from_iter(points().flat_map(|[x, y]| [2.0 * x / vertex_count as f64, y]));
        let triangles = Vec::from_iter((2..vertex_count).flat_map(|last| [last - 2, last - 1, last]));
        let mut mesh = json!({"type": "mesh", self.choose("image", "path"): IMAGE, "uvs": uvs, "triangles": triangles});
        match self.format {
            Format::OpenBone => {
                let weights = |[x, y]: [f64; 2]| {
                    Json::from_iter(["root", "target"].map(|bone| json!({"bone": bone, "x": x, "y": y, "weight": 0.5})))
                };
                mesh["vertices"] = points().flatten().collect();
                mesh["weights"] = points().map(weights).collect();
                let keys = times(3).map(|time| json!({"time": time, "value": vec![time; 2 * vertex_count]}));
                let timeline = json!({
                    "target": "deform", "id": "root", "attachment": "root", "property": "offsets",
                    "keys": Json::from_iter(keys),
                });
                push(&mut self.animation()["timelines"], timeline);
            }
            Format::Spine => {
                mesh["vertices"] = points().flat_map(|[x, y]| [2.0, 0.0, x, y, 0.5, 1.0, x, y, 0.5]).collect();
                let keys = times(3).map(|time| json!({"time": time, "vertices": vec![time; 4 * vertex_count]}));
                self.animation()["attachments"]["default"]["root"]["root"]["deform"] = keys.collect();
            }
        }
        self.slot("root", mesh);
    }

    fn constraint(&mut self, kind: &str, bone: &str, mut fields: Json) {
        fields["name"] = format!("{kind}-{bone}").into();
        if self.format == Format::Spine {
            fields["type"] = kind.into();
        }
        let list = self.choose(kind, "constraints");
        push(&mut self.skeleton()[list], fields);
    }

    /// Points a bone at `target`.
    pub(super) fn ik(&mut self, bone: &str) {
        self.constraint("ik", bone, json!({"bones": [bone], "target": "target", "mix": 0.5}));
    }

    /// Turns a bone with `target`.
    pub(super) fn transform(&mut self, bone: &str) {
        let properties = json!({"rotate": {"to": {"rotate": {}}}});
        let fields = self.choose(
            json!({"bones": [bone], "target": "target", "mixRotate": 0.5}),
            json!({"bones": [bone], "source": "target", "mixRotate": 0.5, "properties": properties}),
        );
        self.constraint("transform", bone, fields);
    }

    pub(super) fn physics(&mut self, bone: &str) {
        let fields =
            json!({"bone": bone, "mix": 1, "rotate": 1, "inertia": 0.5, "strength": 100, "damping": 0.85, "mass": 1});
        self.constraint("physics", bone, fields);
    }

    /// Lays bones along a straight path on `target`, which has a curve for each.
    pub(super) fn path(&mut self, bones: &[String]) {
        let knots = (0..=bones.len()).map(|knot| 12.0 * knot as f64);
        let vertices = Vec::from_iter(knots.clone().flat_map(|x| [x - 4.0, 0.0, x, 0.0, x + 4.0, 0.0]));
        let mut path = json!({"type": "path", "vertices": vertices});
        if self.format == Format::Spine {
            path["vertexCount"] = (vertices.len() / 2).into();
            path["lengths"] = knots.map(|x| x + 12.0).collect();
        }
        self.slot("target", path);
        let fields =
            json!({"bones": bones, self.choose("target", "slot"): "target", "mixRotate": 1, "mixX": 1, "mixY": 1});
        self.constraint("path", "target", fields);
    }
}
