//! Every engine plays the same scenes, and must match the Rust runtime in every frame.

mod c;
mod godot;
pub mod reference;
pub mod scenes;
mod web;

use std::{collections::BTreeMap, path::Path, process::Command};

use glam::Vec3;
use gripwright_runtime::{Pack, Side};
use gripwright_sync::Frame;
use reference::{Reference, bytes_of};
use scenes::Scene;

use crate::support::{Folder, Ran, repository};

/// In metres.
const TOLERANCE: f32 = 1e-4;

pub fn pack_of(folder: &Folder) -> Pack {
    folder.ok("export LIB --format pack -o game.gripack");
    Pack::from_bytes(&folder.read("game.gripack")).unwrap()
}

/// Each line under its frame and the words that name it. A frame ends with the right hand's choice.
fn indexed(trace: &str) -> BTreeMap<(usize, String), Vec<&str>> {
    let mut frame = 0;
    let mut lines = BTreeMap::new();
    for line in trace.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let named = match words.first().copied().unwrap_or_default() {
            "packet" => 1,
            "prop" | "drive" => 2,
            "bone" | "node" | "grab" | "release" | "choice" => 3,
            "detent" => 4,
            _ => continue,
        };
        assert!(
            lines.insert((frame, words[..named].join(" ")), words[named..].to_vec()).is_none(),
            "{line} comes twice"
        );
        frame += usize::from(line.starts_with("choice 1"));
    }
    lines
}

/// Gives the greatest difference, in metres.
#[track_caller]
pub fn assert_matches(
    engine: &str,
    pack: &Pack,
    scene: &Scene,
    has_toolkit: bool,
    trace: &str,
) -> f32 {
    let mut reference = Reference::new(pack, has_toolkit);
    scene.lines.iter().for_each(|line| reference.play(line));
    for kind in scene.events {
        assert!(
            reference.trace.lines().any(|line| line.starts_with(kind)),
            "{} has no {kind}",
            scene.name
        );
    }
    let [expected, actual] = [&reference.trace, trace].map(indexed);
    let mut worst: f32 = 0.0;
    for (key, expected) in &expected {
        let place = format!("{engine}, {}, {key:?}", scene.name);
        let actual = actual.get(key).unwrap_or_else(|| panic!("{place} is missing"));
        assert_eq!(actual.len(), expected.len(), "{place}");
        if key.1 == "packet" {
            let [a, b] =
                [actual, expected].map(|words| Frame::decode(&bytes_of(words[0])).unwrap());
            for side in Side::ALL {
                let [own, other] =
                    [&a, &b].map(|frame| Vec3::from(frame.palm(side).unwrap().position));
                assert!(a.held(side) == b.held(side) && own.distance(other) < 0.001, "{place}");
            }
            continue;
        }
        let [actual, expected] = [actual, expected]
            .map(|words| words.iter().map(|word| word.parse().unwrap()).collect::<Vec<f32>>());
        for (a, b) in actual.chunks(3).zip(expected.chunks(3)) {
            let distance = Vec3::from_slice(a).distance(Vec3::from_slice(b));
            assert!(
                distance < TOLERANCE,
                "{place} is {distance} m off: {actual:?} for {expected:?}"
            );
            worst = worst.max(distance);
        }
    }
    assert_eq!(
        actual.keys().find(|key| !expected.contains_key(key)),
        None,
        "{engine}, {}",
        scene.name
    );
    worst
}

/// `player` is given each scene's file, and prints its trace.
fn assert_conforms(engine: &str, folder: &Folder, player: impl Fn(&Path) -> Command) {
    let pack = pack_of(folder);
    let differences = scenes::all(&pack).into_iter().map(|scene| {
        let lines: Vec<&str> = scene
            .lines
            .iter()
            .map(String::as_str)
            .filter(|line| !line.starts_with("select"))
            .collect();
        folder.write("scene.txt", lines.join("\n") + "\n");
        let ran = Ran::of(&mut player(&folder.path("scene.txt")));
        assert!(
            ran.code == Some(0) && !ran.stderr.contains("SCRIPT ERROR"),
            "{}: {:?} {}",
            scene.name,
            ran.code,
            ran.stderr
        );
        assert_matches(engine, &pack, &scene, false, &ran.stdout)
    });
    println!("{engine}: {:.4} mm at worst", differences.fold(0.0, f32::max) * 1000.0);
}

#[test]
#[ignore = "needs the Bevy plugin's `conformance` example to be built"]
fn bevy_plays_every_scene_as_the_runtime_does() {
    let folder = scenes::library();
    assert_conforms("Bevy", &folder, |scene| {
        let mut command = Command::new(repository("crates/bevy/target/debug/examples/conformance"));
        command.arg(folder.path("game.gripack")).arg(scene);
        command
    });
}
