//! The fuzz targets, on their seeds. With `GRIPWRIGHT_SEEDS` set, the seeds are written to that folder.

#[path = "../../.fuzz/src/lib.rs"]
mod targets;

use std::{env, fs, path::Path};

use glam::{Vec2, Vec3};
use gripwright_runtime::{
    Controls, Hands, Id, Input, Joint, Pack, Prop, Side, Transition,
    internal::{BindOptions, PackData, Rigid, Surface, SurfaceShape, pack_data},
};
use gripwright_sync::{Frame, Sample, TakeWriter};
use serde_json::Value;
use targets::fixture::{self, Model};

use crate::support::{Folder, repository};

/// Each seed must get all the way through its target.
fn sow(name: &str, target: fn(&[u8]) -> bool, seeds: impl IntoIterator<Item = Vec<u8>>) {
    for (number, seed) in seeds.into_iter().enumerate() {
        assert!(target(&seed), "seed {number} of {name}");
        if let Some(folder) = env::var_os("GRIPWRIGHT_SEEDS") {
            let folder = Path::new(&folder).join(name);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(format!("seed-{number}")), seed).unwrap();
        }
    }
}

#[test]
fn packs_and_behaviours() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format pack -o a.gripack");
    let starter = pack_data(&Pack::from_bytes(&folder.read("a.gripack")).unwrap()).clone();
    let mut packs: Vec<_> = (starter.props.iter())
        .map(|prop| PackData { props: vec![prop.clone()], ..fixture::data() })
        .collect();
    let up = Vec3::Y * 0.1;
    for form in [
        SurfaceShape::Line([-up, up]),
        SurfaceShape::Curve { points: vec![-up, Vec3::X * 0.1, up], closed: true },
        SurfaceShape::Axis { origin: up, direction: Vec3::X },
        SurfaceShape::Sphere { centre: up, swing: 120.0 },
        SurfaceShape::Box { prop_from_box: Rigid::IDENTITY, size: Vec2::splat(0.3), margin: 0.02 },
    ] {
        let mut data = fixture::data();
        data.rigs.push(Model::plain(Side::Right).listed(7, BindOptions::default()));
        let grip = &mut data.props[0].grips[0];
        grip.surfaces[1] = Some(Surface { form, turn: [-90.0, 90.0], slides: true });
        grip.grab_settings.priority = 1;
        grip.fitted.push((Id(7), grip.sides));
        packs.push(data);
    }
    sow("pack", targets::pack, packs.iter().map(|data| data.to_bytes()[20..].into()));

    // The starter's behaviours, without their scripts and with two keys in each of two tracks.
    let section = &starter.section(b"bhvr").unwrap()[8..];
    let mut json: Value =
        serde_json::Deserializer::from_slice(section).into_iter().next().unwrap().unwrap();
    let mut keys = Vec::new();
    let characters = json["characters"].as_array_mut().unwrap();
    characters.truncate(1);
    for clip in characters[0]["clips"].as_array_mut().unwrap() {
        let tracks = clip["tracks"].as_array_mut().unwrap();
        tracks.truncate(2);
        for track in tracks {
            track[2] = 2.into();
            let width = if track[1] == "rotation" { 5 } else { 4 };
            keys.extend([0.0_f32, 0.6].iter().flat_map(|&time| vec![time; width]));
        }
    }
    let keys: Vec<u8> = keys.into_iter().flat_map(f32::to_le_bytes).collect();
    let look = &starter.section(b"look").unwrap()[4..];
    let seeds = json["behaviors"].as_array().unwrap().iter().map(|behavior| {
        let mut json = json.clone();
        let mut behavior = behavior.clone();
        behavior["script"] = Value::Null;
        json["behaviors"] = vec![behavior].into();
        [json.to_string().as_bytes(), look, &keys].join(&0)
    });
    sow("behaviors", targets::behaviors, seeds);
}

#[test]
fn frames_and_takes() {
    let pack = fixture::load(&fixture::data());
    let mut hands = Hands::new(&pack, Side::ALL.map(|side| Model::plain(side).bind(&pack)));
    let mut props = [Prop::new(&pack, "mug", 0).unwrap()];
    let mut packets = Vec::new();
    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    writer.write_prop(&props[0]).unwrap();
    for step in 0..6_u8 {
        let place = Rigid::new(Vec3::X * 0.01 * f32::from(step), glam::Quat::IDENTITY).transform();
        let joints = Joint::ALL.map(|joint| hands.hand(Side::Left).world_from_joint(joint));
        let controls = Controls::new(f32::from(step.min(1)), 0.5, true);
        let inputs = [Input::tracked(joints), Input::new(Some(place), Some(controls))];
        if step == 2 {
            let grip = pack.grips().next().unwrap();
            hands.grab(Side::Right, &props[0], grip, Transition::default()).unwrap();
        }
        hands.update(0.1, &inputs, &mut props);
        writer.write(&Sample::new(0.1, Some(place), inputs)).unwrap();
        let mut packet = Vec::new();
        Frame::capture(Some(place), &hands).encode(f64::from(step) * 0.1, &mut packet);
        packets.push([vec![100, packet.len().try_into().unwrap()], packet].concat());
    }
    sow("frames", targets::frames, packets.iter().cloned().chain([packets.concat()]));

    // A take's first records, as the target wants them: with a length of one byte, and no check.
    let unchecked = |take: Vec<u8>| {
        let mut rest = &take[12..];
        let mut seed = Vec::new();
        while seed.len() < 1500
            && let [tag, low, high, ..] = *rest
        {
            let low = usize::from(low);
            let high = usize::from(high);
            let (start, length) = if low < 0x80 { (2, low) } else { (3, low - 0x80 + (high << 7)) };
            let body = &rest[start..][..length.min(255)];
            seed.extend([tag, body.len() as u8].iter().chain(body));
            rest = &rest[start + length + 2..];
        }
        seed
    };
    let takes = [writer.into_inner(), fs::read(repository("poses/starter.griptake")).unwrap()];
    sow("take", targets::take, takes.map(unchecked));
}

#[test]
fn accessors_and_models() {
    sow("accessors", targets::accessors, [vec![0; 128 + 256]]);
    let obj = "mtllib a.mtl\no a\ng b\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 0.5 0\nv 0 2 \\\n1e0\nvt 0 1\n\
        vn 0 0 1\nusemtl a\nf 1/1/1 2//1 -2/1 4\nl 1 2\n";
    let stl = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n\
        vertex 0 1,5 0\nendloop\nendfacet\nendsolid a\n";
    let binary_stl = [&[0; 80][..], &[2, 0, 0, 0], &[0x3f; 100]].concat();
    let fbx = fs::read(repository("crates/model/tests/reading/square.fbx")).unwrap();
    sow("models", targets::models, [obj.into(), stl.into(), binary_stl, fbx]);
}
