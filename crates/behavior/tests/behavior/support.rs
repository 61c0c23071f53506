//! A small character, and graphs in few words.

use glam::{Mat4, Quat, Vec3};
use gripwright_behavior::{
    Behavior, BonePose, Character, Clip, Input, Player, PlaysOn,
    internal::{BehaviorData, Graph, Script, behavior},
};
use gripwright_runtime::{Id, internal::Rigid};
use serde_json::{Value, json};

use crate::fixture;

pub const DT: f32 = 0.01;
pub const ARM: usize = 2;

pub fn at(translation: [f32; 3]) -> BonePose {
    BonePose { translation, ..BonePose::IDENTITY }
}

/// The clips `a`, `b` and `c` hold the arm at x = 1, 2 and 3, and `swing` takes it from 0 to 1. `walk`
/// goes 2 m ahead, and `arc` round a quarter of a circle of 1 m to the left. Each takes a second.
pub fn character() -> Character {
    let mut character = Character::new(Id(7), "figure");
    let root = character.add_bone("root", None, BonePose::IDENTITY);
    let hips = character.add_bone("hips", Some(root), at([0.0, 1.0, 0.0]));
    character.add_bone("arm", Some(hips), BonePose::IDENTITY);
    character.set_root_bone(Some(root));
    let lines = [("a", 1.0, 1.0), ("b", 2.0, 2.0), ("c", 3.0, 3.0), ("swing", 0.0, 1.0)];
    for (name, from, to) in lines {
        let mut clip = Clip::new(name, 1.0);
        clip.add_translations("arm", [(0.0, [from, 0.0, 0.0]), (1.0, [to, 0.0, 0.0])]);
        character.add_clip(clip);
    }
    let mut walk = Clip::new("walk", 1.0);
    walk.add_translations("root", [(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 2.0])]);
    character.add_clip(walk);
    character.add_clip(traced("arc", "root", |time| arc(time).matrix()));
    character
}

pub fn arc(seconds: f32) -> Rigid {
    let angle = seconds * std::f32::consts::FRAC_PI_2;
    Rigid::new(Vec3::new(1.0 - angle.cos(), 0.0, angle.sin()), Quat::from_rotation_y(angle))
}

/// A second of one bone.
pub fn traced(name: &str, bone: &str, parent_from_bone: impl Fn(f32) -> Mat4) -> Clip {
    let times = (0..=60).map(|key| key as f32 / 60.0);
    let keys = times.map(|time| (time, parent_from_bone(time).to_scale_rotation_translation()));
    let mut clip = Clip::new(name, 1.0);
    clip.add_translations(bone, keys.clone().map(|(time, transform)| (time, transform.2.into())));
    clip.add_rotations(bone, keys.map(|(time, transform)| (time, transform.1.into())));
    clip
}

/// A node that loops a clip.
pub fn looping(name: &str, clip: &str) -> Value {
    json!({"name": name, "plays": {"clip": {"name": clip, "speed": 1.0, "loops": true}}})
}

/// A node that plays a clip once, and then fires `end`.
pub fn once(name: &str, clip: &str) -> Value {
    let clip = json!({"name": clip, "speed": 1.0, "loops": false, "end_event": "end"});
    json!({"name": name, "plays": {"clip": clip}})
}

pub fn machine(name: &str, states: &[Value], transitions: &[Value]) -> Value {
    json!({"name": name, "plays": {"machine": {"states": states, "transitions": transitions}}})
}

pub fn selector(name: &str, once: bool, blend_s: f32, children: &[Value]) -> Value {
    let selector = json!({"variable": "v", "once": once, "blend_s": blend_s, "children": children});
    json!({"name": name, "plays": {"selector": selector}})
}

/// From any state, on the event of the new state's name.
pub fn go(to: &str, blend_s: f32) -> Value {
    json!({"to": to, "event": to, "blend_s": blend_s})
}

pub fn when(from: &str, to: &str, is: &str, value: f32, for_s: f32) -> Value {
    let condition = json!({"variable": "v", "is": is, "value": value, "for_s": for_s});
    json!({"from": from, "to": to, "when": [condition], "blend_s": 0.0})
}

/// It has the variables `v` and `w`.
pub fn graph(root: Value) -> Graph {
    let variables = ["v", "w"].map(|name| json!({"name": name, "range": [-1e6, 1e6]}));
    serde_json::from_value(json!({"variables": variables, "root": root})).unwrap()
}

pub fn script(text: &str) -> Script {
    Script { file: "test.lua".into(), text: text.into() }
}

pub fn data(graph: Graph, text: Option<&str>) -> BehaviorData {
    let name = "test".into();
    let script = text.map(script);
    BehaviorData { id: Id(1), name, plays_on: PlaysOn::Nothing, graph, script }
}

pub fn bound(graph: Graph, text: Option<&str>) -> Behavior {
    behavior(&fixture::load(&fixture::data()), data(graph, text))
}

/// It has entered its root.
pub fn started(behavior: &Behavior, character: &Character) -> Player {
    let mut player = Player::on_character(behavior, character);
    player.step(0.0, &Input::default());
    player
}

pub fn play(root: Value) -> Player {
    started(&bound(graph(root), None), &character())
}

pub fn wait(player: &mut Player, seconds: f32) {
    (0..(seconds / DT).round() as usize).for_each(|_| player.step(DT, &Input::default()));
}

pub fn leaf(player: &Player) -> &str {
    player.active().last().unwrap()
}

pub fn arm(player: &Player) -> f32 {
    player.bones()[ARM].translation[0]
}

pub fn place(player: &Player) -> Rigid {
    Rigid::checked(player.world_from_model()).unwrap()
}

#[track_caller]
pub fn assert_near(value: f32, wanted: f32, tolerance: f32) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}
