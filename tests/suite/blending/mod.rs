//! Blends, layers, fades and one-shots. Tests run on one rig written three ways: OpenBone, Spine 4.2 and 4.3.

mod fades;
mod host;
mod inputs;
mod layers;
mod root_motion;
mod states;

use ossein::{Document, Player};
use ossein_tests::{Draft, robot, timeline};
use serde_json::{Value as Json, json};

/// What an animation keys. Values are absolute, as in OpenBone.
#[derive(Clone)]
enum Keyed {
    /// A bone's property, from one value at the start to another at the end.
    Bone(&'static str, &'static str, [f64; 2]),
    /// The colour of the slot `fist`, as eight digits.
    Color(&'static str),
    /// The attachment of the slot `fist`.
    Shows(&'static str),
    /// How far the first corner of `fist`'s attachment `open` is moved along x.
    Dent(f64),
    /// An event of this name, at a time.
    Event(&'static str, f64),
}

fn x(bone: &'static str, value: f64) -> Keyed {
    Keyed::Bone(bone, "x", [value; 2])
}

/// The bones `arm` (at x = 10, turned by 30°, scaled by 2) with `hand` below it, and `leg`.
/// The slot `fist` is on `hand`.
#[derive(Clone, Default)]
struct Rig {
    animations: Vec<(&'static str, f64, Vec<Keyed>)>,
}

impl Rig {
    fn with(mut self, name: &'static str, seconds: f64, keyed: impl IntoIterator<Item = Keyed>) -> Self {
        self.animations.push((name, seconds, keyed.into_iter().collect()));
        self
    }

    /// Animations of one second, each of which holds the x of `leg` at a value.
    fn of_legs(values: &[(&'static str, f64)]) -> Self {
        values.iter().fold(Self::default(), |rig, &(name, value)| rig.with(name, 1.0, [x("leg", value)]))
    }

    fn skeleton() -> Json {
        json!({
            "bones": [
                {"name": "root"}, {"name": "arm", "parent": "root", "x": 10, "rotation": 30, "scaleX": 2},
                {"name": "leg", "parent": "root"}, {"name": "hand", "parent": "arm"}
            ],
            "slots": [{"name": "fist", "bone": "hand", "attachment": "open", "color": "666666ff"}]
        })
    }

    fn skins(kind: &str) -> Json {
        let mut corners = json!({"type": kind, "vertices": [0, 0, 9, 0, 0, 9]});
        if kind == "boundingbox" {
            corners["vertexCount"] = 3.into();
        }
        json!([{"name": "default", "attachments": {"fist": {"open": corners, "shut": corners, "point": corners}}}])
    }

    fn events(&self) -> impl Iterator<Item = &'static str> {
        let keyed = self.animations.iter().flat_map(|animation| &animation.2);
        keyed.filter_map(|keyed| if let Keyed::Event(name, _) = keyed { Some(*name) } else { None })
    }

    fn as_openbone(&self, machine: &Draft) -> Document {
        let mut draft =
            machine.clone().merge("skeleton", Self::skeleton()).set("skeleton.skins", Self::skins("boundingBox"));
        draft = self.events().fold(draft, |draft, name| draft.push("events", json!({"name": name})));
        for (name, seconds, keyed) in &self.animations {
            let (mut timelines, mut events) = (Vec::new(), Vec::new());
            for keyed in keyed {
                match *keyed {
                    Keyed::Bone(bone, property, [from, to]) => {
                        timelines.push(timeline("bone", bone, property, json!([[0, from], [seconds, to]])))
                    }
                    Keyed::Color(color) => timelines.push(timeline("slot", "fist", "color", json!([[0, color]]))),
                    Keyed::Shows(key) => timelines.push(timeline("slot", "fist", "attachment", json!([[0, key]]))),
                    Keyed::Dent(by) => {
                        let dent = timelines.push_mut(timeline("deform", "fist", "offsets", json!([[0, [by, 0]]])));
                        dent["attachment"] = "open".into();
                    }
                    Keyed::Event(name, time) => events.push(json!({"time": time, "event": name})),
                }
            }
            draft = draft.push(
                "animations",
                json!({"name": name, "duration": seconds, "timelines": timelines, "events": events}),
            );
        }
        draft.load()
    }

    fn export(&self, version: &str) -> Json {
        let mut export = Self::skeleton();
        (export["skeleton"], export["skins"]) = (json!({"spine": version}), Self::skins("boundingbox"));
        self.events().for_each(|name| export["events"][name] = json!({}));
        for (name, seconds, keyed) in &self.animations {
            let animation = &mut export["animations"][name];
            // An export's length is the time of its last key.
            animation["bones"]["root"]["shearx"] = json!([{"time": seconds}]);
            for keyed in keyed {
                match *keyed {
                    Keyed::Bone(bone, property, values) => {
                        let setup = |default| {
                            Self::skeleton()["bones"][1][property].as_f64().filter(|_| bone == "arm").unwrap_or(default)
                        };
                        let (kind, [from, to]) = match property {
                            "x" => ("translatex", values.map(|value| value - setup(0.0))),
                            "rotation" => ("rotate", values.map(|value| value - setup(0.0))),
                            _ => ("scalex", values.map(|value| value / setup(1.0))),
                        };
                        animation["bones"][bone][kind] = json!([{"value": from}, {"time": seconds, "value": to}]);
                    }
                    Keyed::Color(color) => animation["slots"]["fist"]["rgba"] = json!([{"color": color}]),
                    Keyed::Shows(key) => animation["slots"]["fist"]["attachment"] = json!([{"name": key}]),
                    Keyed::Dent(by) => {
                        animation["attachments"]["default"]["fist"]["open"]["deform"] = json!([{"vertices": [by, 0]}])
                    }
                    Keyed::Event(name, time) => animation["events"] = json!([{"time": time, "name": name}]),
                }
            }
        }
        export
    }

    fn documents(&self, machine: &Draft) -> [Document; 3] {
        let [older, newer] = ["4.2.00", "4.3.00"].map(|version| on_export(&self.export(version), machine));
        [self.as_openbone(machine), older, newer]
    }

    /// Runs a test on a player of each kind.
    fn play(&self, machine: Draft, test: impl Fn(&mut Player)) {
        for document in self.documents(&machine) {
            let mut player = Player::new(&document).unwrap();
            player.notices().for_each(drop);
            test(&mut player);
        }
    }
}

#[test]
fn the_bones_of_a_skin_that_a_script_puts_on_at_an_event_are_placed_in_that_frame() {
    let rig = Rig::default().with("walk", 1.0, [Keyed::Bone("leg", "x", [0.0, 8.0]), Keyed::Event("step", 0.25)]);
    let mut export = rig.export("4.2.00");
    export["bones"].as_array_mut().unwrap().push(json!({"name": "spur", "parent": "leg", "x": 5, "skin": true}));
    export["skins"].as_array_mut().unwrap().push(json!({"name": "rider", "bones": ["spur"]}));
    let machine = Draft::default().layer("main", looping(&["walk"]), json!([]));
    let script = "function onEvent() { ob.setSkin('rider'); }";
    let mut player = Player::new(&on_export(&export, &machine.script("dresser", script))).unwrap();
    player.advance(0.5);
    ossein_tests::assert_near(ossein_tests::position(&player, "spur"), [9, 0]);

    // Posing twice moves it only once.
    let mut player = Player::new(player.document()).unwrap();
    player.set_root_motion("leg", ossein::RootAxes::X).unwrap();
    player.advance(0.5);
    ossein_tests::assert_near(player.take_root_motion(), [4, 0]);
}

#[track_caller]
fn on_export(export: &Json, machine: &Draft) -> Document {
    let draft = machine.clone().set("rig", json!({"spine": "robot/robot.json"})).set("skeleton.bones", json!([]));
    let document = robot::rig_loader(export.to_string().as_bytes()).load(draft.text().as_bytes()).unwrap();
    assert_eq!(document.warnings(), []);
    document
}

/// States that each loop the animation of their name. `empty` plays nothing.
fn looping(names: &[&str]) -> Json {
    let state = |&name: &&str| json!({"name": name, "animation": (name != "empty").then_some(name), "loop": true});
    names.iter().map(state).collect()
}

/// A transition on a trigger of the same name as its destination, with more fields.
fn to(state: &str, seconds: f64, fields: Json) -> Json {
    let mut transition = json!({"from": "@any", "to": state, "duration": seconds, "conditions": [{"input": state}]});
    transition.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    transition
}

fn triggers(names: &[&str]) -> Draft {
    names.iter().fold(Draft::default(), |draft, name| draft.trigger(name))
}

/// Fires a trigger, and advances.
fn go(player: &mut Player, trigger: &str, seconds: f64) {
    player.fire(trigger).unwrap();
    player.advance(seconds);
}

/// Sets an input, and advances.
fn set(player: &mut Player, input: &str, value: f64, seconds: f64) {
    player.set(input, value).unwrap();
    player.advance(seconds);
}

fn x_of(player: &Player, bone: &str) -> f64 {
    player.bone(bone).unwrap().local().x
}

#[track_caller]
fn assert_leg(player: &Player, expected: f64) {
    ossein_tests::assert_near([x_of(player, "leg")], [expected]);
}

fn shown(player: &Player) -> &str {
    player.slot("fist").unwrap().attachment().unwrap()
}

fn red(player: &Player) -> f64 {
    player.slot("fist").unwrap().color().r.into()
}

/// The dent of the attachment `open`, while `hand` is at the origin of `arm` and that has its scale of 2.
fn dent(player: &Player) -> f64 {
    let ([x, y], [hand_x, hand_y]) =
        (player.slot("fist").unwrap().hit_area()[0], ossein_tests::position(player, "hand"));
    ((x - hand_x) * (x - hand_x) + (y - hand_y) * (y - hand_y)).sqrt() / 2.0
}
