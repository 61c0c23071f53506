//! The figures in docs/dev/benchmarks.md: `cargo bench -p gripwright-behavior --features lua`.
//!
//! The starter library's graphs and scripts play on made-up rigs, so no model is read.

#[allow(dead_code)]
#[path = "../../runtime/tests/play/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../../runtime/benches/speed/timing.rs"]
mod timing;

use std::{f32::consts::TAU, fs, hint::black_box};

use glam::{Mat4, Quat, Vec3};
use gripwright_behavior::{
    BonePose, Character, Clip, Input, PadControl, Player, PlaysOn,
    internal::{BehaviorData, Callbacks, Graph, Plays, Script, behavior},
};
use gripwright_runtime::{Controls, Id, Side, internal::Rigid};
use timing::{Work, nanoseconds, work};

const DT: f32 = 1.0 / 90.0;
/// As many as the mannequin has. A clip lasts a second.
const BONES: usize = 22;
const KEYS: usize = 61;

fn poses_file(name: &str) -> String {
    fs::read_to_string(format!("{}/../../poses/{name}", env!("CARGO_MANIFEST_DIR"))).expect(name)
}

/// With no script, its callbacks are left out.
fn starter(index: usize, script: Option<&str>) -> BehaviorData {
    let library: serde_json::Value =
        serde_json::from_str(&poses_file("starter.grips.json")).expect("JSON");
    let mut graph: Graph =
        serde_json::from_value(library["behaviors"][index]["graph"].clone()).expect("a graph");
    if script.is_none() {
        graph.change_nodes(|node| node.callbacks = Callbacks::default());
    }
    let script = script.map(|file| Script { file: file.into(), text: poses_file(file).into() });
    BehaviorData { id: Id(1), name: "bench".into(), plays_on: PlaysOn::Nothing, graph, script }
}

/// The root never turns.
fn key(bone: usize, key: usize) -> Quat {
    let swing = (key as f32 / (KEYS - 1) as f32 * TAU + bone as f32).sin();
    Quat::from_rotation_x(if bone == 0 { 0.0 } else { swing })
}

/// Limbs of five bones on the hips, with a foot at the end of the first two.
fn character() -> Character {
    let mut character = Character::new(Id(2), "bench");
    let mut clips = ["idle", "start_0", "run"].map(|name| Clip::new(name, 1.0));
    for bone in 0..BONES {
        let name = match bone {
            6 => "foot_l".into(),
            11 => "foot_r".into(),
            _ => bone.to_string(),
        };
        let parent = if bone % 5 == 2 { Some(1) } else { bone.checked_sub(1) };
        let rest = BonePose { translation: [0.0, 0.2, 0.0], ..BonePose::IDENTITY };
        character.add_bone(&name, parent, rest);
        let keys = (0..KEYS).map(|at| (at as f32 / (KEYS - 1) as f32, key(bone, at).into()));
        for clip in &mut clips {
            clip.add_rotations(&name, keys.clone());
        }
    }
    clips[2].add_translations("0", [(0.0, [0.0; 3]), (1.0, [0.0, 0.0, 3.0])]);
    for clip in clips {
        character.add_clip(clip);
    }
    character.set_root_bone(Some(0));
    character
}

/// What any game does for a running character: one slerp a bone, between evenly spaced keys.
fn baseline() -> Work<'static> {
    let keys: Vec<Vec<Quat>> =
        (0..BONES).map(|bone| (0..KEYS).map(|at| key(bone, at)).collect()).collect();
    let mut pose = [Quat::IDENTITY; BONES];
    let mut time = 0.0;
    let mut place = Rigid::IDENTITY;
    work(move |_| {
        time = (time + DT) % 1.0;
        let at = time * (KEYS - 1) as f32;
        for (own, keys) in pose.iter_mut().zip(&keys) {
            *own = keys[at as usize].slerp(keys[at as usize + 1], at.fract());
        }
        place = place * Rigid::new(Vec3::Z * 3.0 * DT, Quat::IDENTITY);
        black_box((&pose, &place));
    })
}

fn running(script: Option<&str>) -> (Player, Input) {
    let behavior = behavior(&fixture::load(&fixture::data()), starter(1, script));
    let mut player = Player::on_character(&behavior, &character());
    let mut input = Input::default();
    input.set_camera_forward([0.0, 0.0, 1.0]);
    input.set_pad(PadControl::LeftY, 1.0);
    player.set_variable("push", 1.0);
    (0..200).for_each(|_| player.step(DT, &input));
    assert!(player.is_active("run") && player.error().is_none());
    (player, input)
}

fn weaving(script: Option<&str>) -> Work<'static> {
    let (mut player, mut input) = running(script);
    work(move |call| {
        input.set_pad(PadControl::LeftX, (call % 64) as f32 / 64.0 - 0.5);
        player.step(DT, &input);
        assert_eq!(player.error(), None, "in step {call}");
        black_box(player.bones());
    })
}

/// The trigger goes through a whole pull in every 64 steps.
fn shooting(script: Option<&str>) -> Work<'static> {
    let pack = fixture::load(&fixture::data());
    let mut data = starter(0, script);
    data.graph.change_nodes(|node| match &mut node.plays {
        Plays::Pose { id, .. } => *id = Id(3),
        Plays::Grip { id, .. } => *id = fixture::GRIP,
        _ => {}
    });
    let mut hand = fixture::holding(&fixture::Model::plain(Side::Right), &pack, Mat4::IDENTITY);
    let mut player = Player::on_hand(&behavior(&pack, data), &hand);
    let mut input = Input::default();
    work(move |call| {
        let trigger = ((call % 64) as f32 / 32.0 - 1.0).max(0.0);
        input.set_controls(Side::Right, Controls::new(1.0, trigger, false));
        player.step_hand(DT, &input, &mut hand);
        assert_eq!(player.error(), None);
        black_box(hand.bones());
    })
}

fn main() {
    let (scripted, _) = running(Some("mannequin.lua"));
    let (names, pieces): (Vec<_>, Vec<_>) = [
        ("Baseline: one clip with glam, and no graph", baseline()),
        ("The mannequin running, without Lua", weaving(None)),
        ("The mannequin running, with its three callbacks", weaving(Some("mannequin.lua"))),
        ("The pistol, without Lua", shooting(None)),
        ("The pistol, with its callback on each shot", shooting(Some("pistol.lua"))),
    ]
    .into_iter()
    .unzip();
    let times = nanoseconds(pieces);
    println!("| A step | Time | Against the baseline |\n|---|---|---|");
    for (name, time) in names.into_iter().zip(&times) {
        println!("| {name} | {:.2} µs | {:.1} |", time / 1000.0, time / times[0]);
    }
    let copying = nanoseconds(vec![work(|_| drop(black_box(scripted.clone())))])[0];
    println!("\nCloning the mannequin's player with its script: {:.0} µs", copying / 1000.0);
}
