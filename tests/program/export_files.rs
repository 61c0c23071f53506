//! What `export` does to the files in a game's project.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Stdio},
    sync::mpsc,
    time::Duration,
};

use glam::Mat4;
use gripwright_model::{Model, Posed};
use gripwright_runtime::Side;
use serde_json::Value;

use crate::support::{Folder, LIBRARY, read_json, scene::Scene, shapes::resized};

const FOLDER_FORMATS: [&str; 2] = ["gltf --with-props", "godot --with-props"];

/// A prop's and a grip's name for each of the starter's props.
const ODD_NAMES: [[&str; 2]; 9] = [
    ["../../up", "..\\..\\out"],
    ["say \"hi\"\n[node name=\"x\"]", "a\tb\r\\"],
    ["CON", "nul"],
    ["Mug", "a.b"],
    ["mug", "a_b"],
    ["剣 é", "سيف 🖐"],
    ["...", "%s: {x} # _loop"],
    ["=1+1", "$HOME `id`"],
    ["C:/a*?<>|", "long"],
];

/// The starter library with one grip a prop, under names that break careless writers.
pub fn with_odd_names() -> Folder {
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        library["props"].as_array_mut().unwrap().truncate(ODD_NAMES.len());
        for (prop, [name, grip]) in
            library["props"].as_array_mut().unwrap().iter_mut().zip(ODD_NAMES)
        {
            prop["name"] = name.into();
            prop["grips"].as_array_mut().unwrap().truncate(1);
            prop["grips"][0]["name"] = grip.replace("long", &"長".repeat(300)).into();
        }
    });
    folder
}

/// The path of each exported file, by its key.
pub fn exported(folder: &Path, format: &str) -> BTreeMap<String, String> {
    let manifest = read_json(&folder.join(format!(".gripwright-{format}.json")));
    let files = manifest["files"].as_object().unwrap().iter();
    files.map(|(key, entry)| (key.clone(), entry["path"].as_str().unwrap().into())).collect()
}

pub fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
            match fs::read(&path) {
                Ok(bytes) => drop(files.insert(name, bytes)),
                Err(_) => folders.push(path),
            }
        }
    }
    files
}

#[test]
fn a_folder_has_the_same_bytes_wherever_it_is_written() {
    for format in FOLDER_FORMATS {
        let [first, second] = ["one", "deep/two"].map(|place| {
            let folder = Folder::with_starter();
            folder.ok(&format!("export LIB --format {format} -o {place}"));
            let again = folder.ok(&format!("export LIB --format {format} -o {place}"));
            assert!(again.stdout.contains("nothing changed"), "{again:?}");
            let mut files = tree(&folder.path(place));
            // The manifest also has the way back to the library.
            let manifest =
                files.iter_mut().find(|(name, _)| name.starts_with(".gripwright-")).unwrap().1;
            *manifest = String::from_utf8_lossy(manifest).replace("../", "").into();
            files
        });
        assert!(first.len() > 10 && first == second);
    }
}

#[test]
fn odd_names_stay_in_the_folder_and_each_gets_a_file_that_windows_takes() {
    let folder = with_odd_names();
    folder.ok("export LIB --format godot --with-props -o a/b/out");
    let files = tree(&folder.path(""));
    let outside: Vec<_> = files.keys().filter(|path| !path.starts_with("a/b/out/")).collect();
    assert_eq!(outside, [LIBRARY]);

    let items = ODD_NAMES.len() + folder.library()["poses"].as_array().unwrap().len();
    let clips = files.keys().filter(|path| path.contains("/animations/") && !path.contains('+'));
    let clips: std::collections::BTreeSet<_> = clips.map(|path| path.to_lowercase()).collect();
    assert_eq!(clips.len(), 2 * items);
    assert!(clips.contains("a/b/out/animations/剣 é_سيف 🖐_left.tres"));
    for name in files.keys().map(|path| path.rsplit('/').next().unwrap()) {
        assert!(
            name.len() < 130 && !name.contains(['\\', ':', '"', '*', '?', '<', '>', '|', '\n'])
        );
        assert!(!name.to_lowercase().starts_with("con."), "{name}");
    }
}

#[test]
fn a_rename_keeps_uids_and_the_users_files_and_a_deletion_clears_only_ours() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format godot -o out");
    let uid = |name: &str| {
        let text = String::from_utf8(folder.read(&format!("out/{name}"))).unwrap();
        text.lines().next().unwrap().split_once("uid://").unwrap().1.to_owned()
    };
    let before = ["animations/pistol_main_left.tres", "grab_points/pistol.tscn"].map(uid);
    folder.write("out/animations/mine.tres", "mine");
    folder.write("out/animations/pistol_main_left.tres.meta", "guid");
    folder.edit_library(|library| {
        library["props"][0]["name"] = "gun".into();
        library["props"].as_array_mut().unwrap().remove(1);
    });
    folder.ok("export LIB --format godot -o out");
    assert_eq!(["animations/gun_main_left.tres", "grab_points/gun.tscn"].map(uid), before);
    assert_ne!(uid("animations/gun_main_right.tres"), before[0]);
    let files = tree(&folder.path("out"));
    assert!(!files.keys().any(|path| path.contains("pistol") || path.contains("ball")));
    assert_eq!(files["animations/mine.tres"], b"mine");
    assert_eq!(files["animations/gun_main_left.tres.meta"], b"guid");
}

#[test]
fn a_failed_export_leaves_the_previous_one_whole() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format godot -o out");
    folder.write("out/poses/gun_main_right.tres", "the user's");
    let before = tree(&folder.path("out"));
    folder.edit_library(|library| library["props"][0]["name"] = "gun".into());
    folder.refuses("export LIB --format godot -o out", &["gun_main_right.tres", "not overwritten"]);
    folder.edit_library(|library| library["rigs"][0]["left"]["model"] = "gone.glb".into());
    folder.refuses("export LIB --format godot -o out", &["gone.glb"]);
    assert!(tree(&folder.path("out")) == before);
}

#[test]
fn a_gltf_export_plays_the_refit_for_the_hand_that_is_asked_for() {
    let folder = Folder::with_prop("bottle");
    folder.ok("fit LIB bottle/main");
    folder.write("large.glb", resized("hand-right", 1.2));
    for (output, file) in
        [("one.glb", "one.glb"), ("one.gltf", "one.gltf"), ("out", "out/hand_left.glb")]
    {
        folder.ok(&format!("export LIB --format gltf --hand large.glb -o {output}"));
        let model = Model::load(&folder.path(file)).unwrap();
        let animation =
            model.animations.iter().position(|animation| animation.name == "bottle/main left");
        let transforms = model.animated_transforms(animation.unwrap(), 0.0);
        let attach = model.nodes.iter().position(|node| node.name == "bottle/main left attach");
        let prop_from_hand = transforms[attach.unwrap()].matrix().inverse();
        let world_from_node = model.world_from_nodes(prop_from_hand, &transforms);
        assert!(
            prop_from_hand != Mat4::IDENTITY && (prop_from_hand.determinant() - 1.0).abs() < 1e-4
        );
        let played = Scene(Posed { model: model.into(), world_from_node });
        let baked = folder.bake("bottle/main --hand large.glb --refit", Side::Left);
        assert!(played.joints(Side::Left).millimetres_from(&baked.joints(Side::Left)) < 0.01);
    }
}

#[test]
fn an_export_says_what_its_engine_drops_and_what_was_resized() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    folder.ok("add-prop LIB builtin:ball@1 --size 0.05");
    folder.ok("fit LIB ball/main");
    let said =
        |format: &str| folder.ok(&format!("export LIB --format {format} -o {format}")).stderr;
    let godot = said("godot");
    let pack = said("pack");
    assert!(godot.contains("Godot drops transitions") && godot.contains("ball/main"), "{godot}");
    assert!(godot.contains("resized") && pack.contains("resized") && !pack.contains("drops"));
}

#[test]
fn options_that_a_format_has_no_use_for_are_wrong_usage() {
    let folder = Folder::with_starter();
    for options in ["pack --webxr", "json --rig a", "unity --with-props", "gltf --with-props"] {
        assert_eq!(folder.run(&format!("export LIB --format {options} -o out.glb")).code, Some(2));
    }
    folder.refuses("export LIB --format godot --rig other -o out", &["other", "Gripwright"]);
    folder.refuses("export missing.json --format pack --watch -o out", &["missing.json"]);
    folder.refuses("export LIB --format godot -o LIB", &[LIBRARY, "cannot write"]);
}

/// A running `export --watch`, and its lines from both streams.
struct Watcher(Child, mpsc::Receiver<String>);

impl Watcher {
    fn start(folder: &Folder, line: &str) -> Self {
        let mut command = folder.command(line);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let streams: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        for (stream, sender) in streams.into_iter().zip(std::iter::repeat(sender)) {
            let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
            std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        }
        Self(child, lines)
    }

    #[track_caller]
    fn says(&self, text: &str) {
        while !self.1.recv_timeout(Duration::from_secs(120)).expect(text).contains(text) {}
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn watch_follows_the_library_and_its_models_through_broken_saves() {
    let folder = Folder::empty();
    folder.write("hand.glb", resized("hand-right", 1.0));
    folder.ok("new LIB --hand hand.glb");
    let watcher = Watcher::start(&folder, "export LIB --format godot --watch -o out");
    watcher.says("written");
    let first = tree(&folder.path("out"));

    let mut library: Value = folder.library();
    folder.write(LIBRARY, &library.to_string()[..200]);
    watcher.says("the previous export stays");
    assert!(tree(&folder.path("out")) == first);
    library["poses"][1]["name"] = "punch".into();
    folder.write(LIBRARY, library.to_string());
    watcher.says("renamed");
    assert!(folder.path("out/animations/punch_left.tres").exists());

    fs::remove_file(folder.path("hand.glb")).unwrap();
    watcher.says("the previous export stays");
    folder.write("hand.glb", resized("hand-right", 1.1));
    watcher.says("written");
    assert!(folder.read("out/hands/right.glb") != first["hands/right.glb"]);
}

#[test]
fn watch_tries_a_failed_write_again() {
    let folder = Folder::with_prop("ball");
    folder.write("out/hands/left.glb", "in the way");
    let watcher = Watcher::start(&folder, "export LIB --format godot --watch -o out");
    watcher.says("the previous export stays");
    fs::remove_file(folder.path("out/hands/left.glb")).unwrap();
    watcher.says("written");
}
