//! The components play the conformance scenes, with the toolkit's stand-in selecting the props.

use std::collections::BTreeMap;

use glam::Mat4;
use gripwright_runtime::Side;

use super::{
    import::{Imported, USUAL},
    mono::{Frame, Mono, Script, TOOLKIT_3},
    scene::asset,
};
use crate::{
    conformance::{
        assert_matches, pack_of,
        reference::{bytes_of, matrix, points, pose},
        scenes::{self, Scene},
    },
    support::Folder,
};

/// The world is glTF's with z negated, and the models were imported with x negated.
const FLIP: Mat4 = Mat4::from_diagonal(glam::Vec4::new(1.0, 1.0, -1.0, 1.0));

/// What a frame reports: its words, a node, and the node's own space from that of the file's node.
type Watched = Vec<(String, usize, Mat4)>;

fn flipped(poses: &[f32]) -> Vec<f32> {
    poses
        .chunks(7)
        .flat_map(|pose| {
            pose.iter()
                .zip([1.0, 1.0, -1.0, -1.0, -1.0, 1.0, 1.0])
                .map(|(number, sign)| number * sign)
        })
        .collect()
}

fn watch(imported: &Imported, line: &str, name: &str) -> (String, usize, Mat4) {
    let node = imported.model.nodes.iter().position(|node| node.name == name).unwrap();
    (line.into(), imported.node(node), imported.changes[node])
}

/// Gives what each frame reports.
fn write(script: &mut Script, folder: &Folder, scene: &Scene) -> Vec<Watched> {
    let origin = script.node("XR Origin", None, Mat4::IDENTITY);
    let hands = Side::ALL.map(|side| {
        let imported =
            USUAL.add(script, &asset(&format!("hand-{side}")), Some(origin), Mat4::IDENTITY);
        let interactor = script.node("interactor", Some(origin), Mat4::IDENTITY);
        script.act("interactor", interactor, side.name());
        script.step(
            "hand",
            [imported.root, side as usize],
            folder.path("unity/Pack.bytes").to_str().unwrap(),
            &[],
        );
        if scene.name == "remote" {
            script.step("remote", [0, side as usize], "", &[]);
        }
        (imported, interactor)
    });
    let mut props: BTreeMap<usize, (usize, Mat4, Option<Imported>)> = BTreeMap::new();
    let mut selected = [None; 2];
    let mut watched = Watched::new();
    let mut frames = Vec::new();
    let mut is_playing = false;
    for line in &scene.lines {
        let [act, subject, rest @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let numbers: Vec<f32> = rest.iter().map(|word| word.parse().unwrap_or(0.0)).collect();
        let key: usize = subject.parse().unwrap_or(0);
        let root = |key: usize| props.get(&key).map_or(0, |prop| prop.0);
        if ["input", "joints", "packet", "frame"].contains(act)
            && !std::mem::replace(&mut is_playing, true)
        {
            script.act("play", 0, "");
            props.values().for_each(|prop| script.act("listen", prop.0, ""));
        }
        match *act {
            "prop" => {
                let imported = (rest[0] != "-").then(|| {
                    USUAL.add(script, &asset(rest[0]), None, Mat4::IDENTITY).with_meshes(script)
                });
                let root = imported.as_ref().map_or_else(
                    || script.node("thing", None, Mat4::IDENTITY),
                    |imported| imported.root,
                );
                let file = folder.path(&format!("unity/Props/{}.json", rest[0]));
                script.act(
                    "prop",
                    root,
                    if imported.is_some() { file.to_str().unwrap() } else { "" },
                );
                script.step("key", [root, key], "", &[]);
                let root_from_file =
                    imported.as_ref().map_or(FLIP, |imported| imported.root_from_file);
                watched.push((format!("prop {key}"), root, root_from_file));
                props.insert(key, (root, root_from_file, imported));
            }
            "remove" => {
                script.act("destroy", root(key), "");
                watched.retain(|entry| entry.0 != format!("prop {key}"));
            }
            "place" => {
                script.place(root(key), FLIP * matrix(pose(&numbers)) * props[&key].1.inverse())
            }
            "bone" => watched.push(watch(&hands[key].0, line, rest[0])),
            "node" => watched.push(watch(props[&key].2.as_ref().unwrap(), line, rest[0])),
            "select" => {
                let now = Some(root(numbers[0] as usize)).filter(|_| numbers[0] != 0.0);
                std::mem::replace(&mut selected[key], now)
                    .into_iter()
                    .for_each(|before| script.release(before, hands[key].1));
                now.into_iter().for_each(|now| script.select(now, hands[key].1));
            }
            "input" => script.step(
                act,
                [0, key],
                "",
                &[&flipped(&numbers[..14])[..], &numbers[14..]].concat(),
            ),
            "joints" => script.step(act, [0, key], "", &flipped(&numbers)),
            "packet" => script.step(
                act,
                [0, key],
                "",
                &bytes_of(rest[0]).into_iter().map(f32::from).collect::<Vec<_>>(),
            ),
            "grab" => script.step(act, [root(numbers[0] as usize), key], rest[1], &[]),
            "layer" | "part" => script.step(act, [root(key), key], rest[0], &numbers[1..]),
            "frame" => {
                script.step("update", [0, 0], "", &[subject.parse().unwrap()]);
                frames.push(watched.clone());
            }
            _ => script.step(act, [root(key), key], "", &numbers),
        }
    }
    frames
}

fn trace(frames: &[Frame], watched: &[Watched]) -> String {
    let of_frame = |(frame, watched): (&Frame, &Watched)| {
        assert_eq!(frame.warnings, [""; 0]);
        let places = watched.iter().map(|(words, node, change)| {
            format!("{words}{}", points(FLIP * frame.world[*node] * *change))
        });
        places.chain(frame.said.iter().cloned()).map(|line| line + "\n").collect::<String>()
    };
    frames.iter().zip(watched).map(of_frame).collect()
}

#[test]
#[ignore = "needs Mono"]
fn the_components_play_every_scene_as_the_runtime_does_and_make_no_garbage() {
    let folder = scenes::library();
    folder.ok("export LIB --format unity -o unity");
    let pack = pack_of(&folder);
    let mono = Mono::new(
        &folder.path("unity"),
        &format!("{TOOLKIT_3},GRIPWRIGHT_XR_HANDS,UNITY_6000_0_OR_NEWER"),
    );
    let mut worst: f32 = 0.0;
    for mut scene in scenes::all(&pack) {
        let mut script = Script::default();
        let watched = write(&mut script, &folder, &scene);
        worst = worst.max(assert_matches(
            "Unity",
            &pack,
            &scene,
            true,
            &trace(&mono.play(&script), &watched),
        ));
        if scene.name == "pistol" {
            scene.lines.truncate(scene.lines.iter().position(|line| line == "send 0").unwrap());
            let mut script = Script::default();
            write(&mut script, &folder, &scene);
            script.act("measure", 0, "");
            script.frame(0.0);
            let measured = mono.play(&script).pop().unwrap().said.remove(0);
            println!("microseconds and bytes, with the pistol in both hands: {measured}");
            assert!(measured.ends_with(" 0"), "{measured}");
        }
    }
    println!("Unity: {:.4} mm at worst", worst * 1000.0);
}
