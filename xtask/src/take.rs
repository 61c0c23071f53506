//! The take that ships: a scripted player tries the starter props, then counts on tracked fingers.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result};
use glam::{Mat3, Quat, Vec3};
use gripwright_authoring::{AssetCache, CompiledLibrary};
use gripwright_library::Library;
use gripwright_runtime::{
    Controls, Input, Side,
    internal::{HandPose, Rigid, grip_from_palm, reflection},
};
use gripwright_stage::{Stage, StageOrigin};
use gripwright_sync::{Sample, TakeWriter};

const RATE: f32 = 60.0;
const SECONDS: f32 = 19.0;
/// When the right hand puts its controller down.
const BARE: f32 = 14.4;
/// Each hand's props, with the second at which it sets off for them.
const VISITS: [&[(&str, f32)]; 2] = [
    &[("pistol", 0.3), ("mug", 5.2), ("ball", 10.2)],
    &[("flashlight", 2.2), ("sword", 6.6), ("bottle", 10.4)],
];

/// A moment of one hand: its palm, its squeeze and its trigger.
#[derive(Clone, Copy)]
struct Key(f32, Rigid, f32, f32);

fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn between(keys: &[Key], time: f32) -> Key {
    let next = keys.partition_point(|key| key.0 <= time).clamp(1, keys.len() - 1);
    let from = keys[next - 1];
    let to = keys[next];
    let share = ease((time - from.0) / (to.0 - from.0));
    let mix = |from: f32, to: f32| from + (to - from) * share;
    Key(time, from.1.blend_about(to.1, Vec3::ZERO, share), mix(from.2, to.2), mix(from.3, to.3))
}

/// Low and to the side, with the thumb up.
fn resting(side: Side) -> Rigid {
    Rigid::new(Vec3::new(0.2, 1.05, -0.2), Quat::from_rotation_z(-1.1)).on(side)
}

/// Reaches for each prop, lifts it, works the trigger, turns it and lets it go. The ball is thrown.
fn script(library: &Library, stage: &Stage, side: Side) -> Result<Vec<Key>> {
    let mut keys = vec![Key(0.0, resting(side), 0.0, 0.0)];
    for &(name, start) in VISITS[side as usize] {
        let prop = library.props.iter().find(|prop| prop.name == name).context(name)?;
        let placed = prop.grips.first().and_then(|grip| grip.placed(side)).context(name)?;
        let on = stage.world_from_prop(prop.id).context(name)? * placed.hold().prop_from_palm;
        let near = on * Rigid::new(Vec3::new(0.0, 0.02, 0.02), Quat::IDENTITY);
        let shown = |turn: f32| {
            let turn = Quat::from_rotation_y(turn * reflection(side).x);
            Rigid::new(Vec3::new(0.17, 1.4, -0.22) * reflection(side), turn * on.rotation)
        };
        let first = shown(0.2);
        let turned = shown(0.9);
        let last =
            if name == "ball" { on.position + Vec3::new(0.1, 0.55, -0.2) } else { on.position };
        let last = Rigid::new(last, on.rotation);
        let moments = [
            (0.0, resting(side), 0.0, 0.0),
            (0.8, near, 0.0, 0.0),
            (1.0, near, 0.6, 0.0),
            (1.6, first, 0.6, 0.0),
            (1.8, first, 0.6, 1.0),
            (2.0, first, 0.6, 0.0),
            (2.7, turned, 1.0, 0.0),
            (2.9, turned, 1.0, 0.0),
            (3.25, last, 0.0, 0.0),
            (3.75, resting(side), 0.0, 0.0),
        ];
        keys.extend(
            moments.map(|(time, palm, squeeze, trigger)| Key(start + time, palm, squeeze, trigger)),
        );
    }
    if side == Side::Right {
        let up = Quat::from_mat3(&Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y));
        let raised = Rigid::new(Vec3::new(0.1, 1.47, -0.15), up);
        let moments =
            [(BARE, resting(side)), (BARE + 0.7, raised), (18.2, raised), (SECONDS, resting(side))];
        keys.extend(moments.map(|(time, palm)| Key(time, palm, 0.0, 0.0)));
    }
    Ok(keys)
}

/// A fist, from which one finger after another opens.
fn counting([rest, fist]: &[HandPose; 2], time: f32) -> HandPose {
    let closed = |turn: f32| ease((time - 0.7) / 0.4) - ease((time - 1.3 - 0.45 * turn) / 0.3);
    let mut pose = *rest;
    pose.blend_fingers(fist, [0.0, 1.0, 2.0, 3.0, 4.0].map(closed));
    pose
}

pub fn write() -> Result<()> {
    let poses = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("poses");
    let library = Library::open(&poses.join("starter.grips.json"))?;
    let mut builtins = Vec::new();
    for entry in std::fs::read_dir(crate::assets_folder())? {
        let path = entry?.path();
        let name = format!("{}@1", path.file_stem().unwrap_or_default().display());
        builtins.push((&*name.leak(), &*std::fs::read(path)?.leak()));
    }
    let compiled =
        Arc::new(CompiledLibrary::compile(&library, &AssetCache::new(builtins.leak()), None)?);
    let stage = Stage::new(compiled.clone(), StageOrigin::default());
    let anatomy = compiled.hand_model(Side::Right).anatomy();
    let scripts = [script(&library, &stage, Side::Left)?, script(&library, &stage, Side::Right)?];
    let shapes = [0, 1].map(|index| {
        let pose = library.poses.iter().find(|pose| pose.id == library.input[index]);
        pose.map(|pose| pose.hand_pose(Side::Right).pose()).unwrap_or_default()
    });

    let mut writer = TakeWriter::new(Vec::new())?;
    stage.notes_since(&mut 0).iter().try_for_each(|note| writer.write_note(note))?;
    for time in (0..(SECONDS * RATE) as u16).map(|frame| f32::from(frame) / RATE) {
        let inputs = Side::ALL.map(|side| {
            let Key(_, palm, squeeze, trigger) = between(&scripts[side as usize], time);
            if side == Side::Right && time > BARE {
                let joints = anatomy.solve(&counting(&shapes, time - BARE));
                let world_from_hand = palm * joints.hand_from_palm().inverse();
                return Input::tracked(joints.0.map(|joint| (world_from_hand * joint).transform()));
            }
            let grip = palm * grip_from_palm(side, anatomy.scale()).inverse();
            Input::new(Some(grip.transform()), Some(Controls::new(squeeze, trigger, false)))
        });
        let glance = Quat::from_rotation_y(0.3 * (time * 1.3).sin()) * Quat::from_rotation_x(-0.4);
        let head = Rigid::new(stage.stage_origin().eyes, glance).transform();
        writer.write(&Sample::new(1.0 / RATE, Some(head), inputs))?;
    }
    let path = poses.join("starter.griptake");
    let bytes = writer.into_inner();
    println!("starter.griptake: {SECONDS} s, {} kB", bytes.len() / 1000);
    std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
