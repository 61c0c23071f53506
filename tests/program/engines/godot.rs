//! The Godot and glTF exports in Godot 4, imported as its editor imports them.

use std::{fs, path::Path, process::Command};

use glam::{Mat4, Vec3};
use gripwright_library::ItemName;
use gripwright_model::Model;
use gripwright_runtime::{Joint, Side};
use serde_json::{Value, json};

use super::{CORPUS_RIGS, judge, matrix, millimetres_off, play, with_corpus_rig};
use crate::{
    export_features::{firing, with_every_feature},
    export_files::{exported, with_odd_names},
    support::{Folder, Ran, corpus, repository, scene::Scene},
};

/// A Godot project, and what is to be played in it.
pub struct Project {
    pub folder: Folder,
    jobs: Vec<Value>,
    expected: Vec<(String, Side, Scene)>,
}

impl Project {
    pub fn new() -> Self {
        let folder = Folder::empty();
        let template = repository("tests/engines/godot/.");
        assert!(
            Command::new("cp")
                .arg("-r")
                .arg(template)
                .arg(folder.path(""))
                .status()
                .unwrap()
                .success()
        );
        Self { folder, jobs: Vec::new(), expected: Vec::new() }
    }

    /// A script error hangs Godot or lets it exit with 0.
    fn godot(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("timeout");
        command.arg("400").arg(repository("tools/godot4")).args(["--path", "."]).args(arguments);
        for variable in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, self.folder.path(".user"));
        }
        command.current_dir(self.folder.path(""));
        command
    }

    pub fn import(&self) {
        let ran = Ran::of(&mut self.godot(&["--import"]));
        assert!(ran.code == Some(0) && !ran.stderr.contains("SCRIPT ERROR"), "{ran:?}");
    }

    /// Godot only warns of a track that names no bone, so it must say nothing.
    pub fn play(&self, jobs: &[Value]) -> Vec<Value> {
        let (played, ran) =
            play(&self.folder.path(""), jobs, &mut self.godot(&["--script", "play.gd"]));
        assert!(!ran.stderr.contains("ERROR") && !ran.stderr.contains("WARNING"), "{}", ran.stderr);
        played
    }

    pub fn export(&self, library: &Folder, options: &str, place: &str) {
        library.ok(&format!("export LIB {options} -o '{}'", self.folder.path(place).display()));
    }

    /// Every grip of the library on the exported hand scenes and pickables.
    fn add_grabs(&mut self, library: &Folder, place: &str) {
        self.export(library, "--format godot --with-props", place);
        let document = library.library();
        let files = exported(&self.folder.path(place), "godot");
        let props = document["props"].as_array().unwrap().iter();
        let grips = props.flat_map(|p| p["grips"].as_array().unwrap().iter().map(move |g| (p, g)));
        for (prop, grip) in grips {
            let [of_prop, own] = [prop, grip].map(|item| item["name"].as_str().unwrap().to_owned());
            let name = ItemName { prop: Some(of_prop), name: own };
            let scene = &files[&format!("pickable {}", prop["id"].as_str().unwrap())];
            for side in Side::ALL {
                self.jobs.push(json!({
                    "kind": "grab",
                    "hand": format!("res://{place}/hands/{side}.tscn"),
                    "prop": format!("res://{place}/{scene}"),
                    "id": grip["id"],
                    "side": side as usize,
                    "trigger": 0.0,
                    "name": format!("{name} {side}"),

                }));
                let baked = library.bake(&format!("'{name}'"), side);
                self.expected.push((format!("{place}: {name} {side}"), side, baked));
            }
        }
    }

    fn add_gltf(&mut self, library: &Folder, place: &str, prop: &str) {
        self.export(library, "--format gltf", place);
        for side in Side::ALL {
            let model = format!("res://{place}/hand_{side}.glb");
            self.jobs.push(json!({ "kind": "gltf", "model": model, "animation": format!("{prop}_main {side}") }));
            let baked = library.bake(&format!("{prop}/main"), side);
            self.expected.push((format!("{place}: {prop} {side}"), side, baked));
        }
    }

    /// The fist of the export at `place`, on each hand of a copy of the user's own file.
    fn add_own_model(&mut self, library: &Folder, place: &str, file: &Path) {
        let name = file.file_name().unwrap().to_str().unwrap().replace(".vrm", ".glb");
        self.folder.write(&format!("{place}/own/{name}"), fs::read(file).unwrap());
        let sources = Model::load_with_sources(file).1.into_iter();
        // A texture that was looked for need not be there.
        for source in sources.filter(|source| source.is_file()) {
            let beside = source.strip_prefix(file.parent().unwrap()).unwrap().display();
            self.folder.write(&format!("{place}/own/{beside}"), fs::read(&source).unwrap());
        }
        let mut sides: Vec<_> =
            Model::load(file).unwrap().hands().iter().map(|map| map.side).collect();
        sides.dedup();
        for side in sides {
            self.jobs.push(json!({
                "kind": "own_model",
                "model": format!("res://{place}/own/{name}"),
                "scale": library.library()["rigs"][0][side.name()]["scale"].as_f64().unwrap_or(1.0),
                "clip": format!("res://{place}/animations/fist_{side}.tres"),
            }));
            let baked = library.bake("fist", side);
            self.expected.push((format!("{place}: fist on {name}"), side, baked));
        }
    }

    fn judge(&self) {
        self.import();
        let played = self.play(&self.jobs);
        for (job, played) in self.jobs.iter().zip(&played) {
            assert_eq!(job["name"], played["name"]);
        }
        judge(self.expected.iter().zip(played).map(|((label, side, baked), played)| {
            (label.clone(), millimetres_off(baked, *side, &played["frames"]))
        }));
    }
}

/// Our right hand with names that Godot changes, and twice the same name.
fn awkward_hand() -> Vec<u8> {
    let mut model = Model::load(&repository("assets/hand-right.glb")).unwrap();
    for node in &mut model.nodes {
        node.name = match node.name.as_str() {
            "wrist" => "rig:手/\"wrist\".R".into(),
            "ring_metacarpal" | "little_metacarpal" => "palm".into(),
            name => format!("rig:{name}.R"),
        };
    }
    let mut holder = Model::default();
    holder.append(&model, "Arm.001 @ 50%", gripwright_model::Trs::default());
    holder.to_glb().unwrap()
}

/// Our right hand with only its first `kept` nodes in the skin. Godot makes plain nodes of the others.
fn partly_skinned_hand(kept: usize) -> Vec<u8> {
    let mut model = Model::load(&repository("assets/hand-right.glb")).unwrap();
    model.skins[0].bones.truncate(kept);
    model.skins[0].bone_from_mesh.truncate(kept);
    for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let joints = primitive.joints.as_flattened_mut().iter_mut();
        joints.filter(|joint| usize::from(**joint) >= kept).for_each(|joint| *joint = 0);
    }
    if kept == 0 {
        model.skins.clear();
        for node in &mut model.nodes {
            node.skin = None;
        }
    }
    model.to_glb().unwrap()
}

#[test]
#[ignore = "needs Godot"]
fn godot_plays_our_hands_whatever_things_are_called() {
    let mut project = Project::new();
    let starter = Folder::with_starter();
    project.add_grabs(&starter, "starter");
    project.add_gltf(&starter, "gltf", "mug");
    project.add_own_model(&starter, "starter", &repository("assets/hand-left.glb"));

    let odd = with_odd_names();
    odd.write("hand.glb", awkward_hand());
    odd.edit_library(|library| {
        library["rigs"][0] =
            json!({ "id": "0000beef", "name": "odd", "right": { "model": "hand.glb" } });
    });
    project.add_grabs(&odd, "deep/odd names");
    project.add_own_model(&odd, "deep/odd names", &odd.path("hand.glb"));

    for kept in [0, 22] {
        odd.write("hand.glb", partly_skinned_hand(kept));
        project.export(&odd, "--format godot", &format!("kept{kept}"));
        project.add_own_model(&odd, &format!("kept{kept}"), &odd.path("hand.glb"));
    }
    project.judge();
}

#[test]
#[ignore = "needs Godot and the corpus"]
fn godot_plays_the_corpus_rigs() {
    let mut project = Project::new();
    for (index, files) in CORPUS_RIGS.iter().enumerate() {
        let library = with_corpus_rig(files, true);
        let place = format!("rig{index}");
        project.add_grabs(&library, &place);
        project.add_gltf(&library, &format!("{place}/gltf"), "sword");
        // Godot reads no Draco.
        for file in files.iter().filter(|file| !file.contains("draco")) {
            project.add_own_model(&library, &place, &corpus(file));
        }
    }
    project.judge();
}

#[test]
#[ignore = "needs Godot and the corpus"]
fn a_grab_point_suits_xr_tools_own_hand_scenes() {
    let mut project = Project::new();
    let library = with_corpus_rig(CORPUS_RIGS[0], false);
    project.add_grabs(&library, "grips");
    project.import();
    for ((_, side, baked), played) in project.expected.iter().zip(project.play(&project.jobs)) {
        let x = if *side == Side::Left { -0.03 } else { 0.03 };
        let prop_from_model =
            matrix(&played["row"][0]) * Mat4::from_translation(Vec3::new(x, -0.05, 0.15));
        let stock = Scene::load(&corpus(CORPUS_RIGS[0][*side as usize])).joints(*side);
        let wrist = prop_from_model.transform_point3(stock.at(Joint::Wrist).unwrap());
        assert!(wrist.distance(baked.joints(*side).at(Joint::Wrist).unwrap()) < 1e-4);
        assert!(prop_from_model.abs_diff_eq(baked.0.world_from_node[0], 1e-4));
    }
}

#[test]
#[ignore = "needs Godot"]
fn a_users_scene_still_loads_after_its_prop_and_grip_are_renamed() {
    let project = Project::new();
    let library = Folder::with_starter();
    project.export(&library, "--format godot --with-props", "grips");
    let exported = String::from_utf8(project.folder.read("grips/props/pistol.tscn")).unwrap();
    let uid = exported.split('"').nth(1).unwrap();
    let level = format!(
        "[gd_scene format=3]\n\n\
         [ext_resource type=\"PackedScene\" uid=\"{uid}\" path=\"res://grips/props/pistol.tscn\" id=\"1\"]\n\n\
         [node name=\"Level\" type=\"Node3D\"]\n\n\
         [node name=\"Gun\" parent=\".\" instance=ExtResource(\"1\")]\n"
    );
    project.folder.write("level.tscn", level);
    project.import();
    let model_uid = |name: &str| {
        let settings = project.folder.read(&format!("grips/props/{name}.glb.import"));
        String::from_utf8(settings)
            .unwrap()
            .lines()
            .find(|l| l.starts_with("uid="))
            .unwrap()
            .to_owned()
    };
    let before = model_uid("pistol");

    library.edit_library(|library| {
        library["props"][0]["name"] = "blaster".into();
        library["props"][0]["grips"][0]["name"] = "firm".into();
    });
    project.export(&library, "--format godot --with-props", "grips");
    project.import();
    let played = project.play(&[json!({ "kind": "scene", "scene": "res://level.tscn" })]);
    let nodes = played[0]["nodes"].as_array().unwrap();
    assert!(nodes.contains(&"Gun/blaster_firm_left".into()) && nodes.contains(&"Gun/Model".into()));
    assert!(
        model_uid("blaster") == before && !project.folder.path("grips/props/pistol.tscn").exists()
    );
}

#[test]
#[ignore = "needs Godot"]
fn xr_tools_gets_a_trigger_finger_a_row_of_points_and_a_second_hand() {
    let mut project = Project::new();
    let library = with_every_feature();
    project.export(&library, "--format godot", "grips");
    let grab = |id: &str, side: Side, trigger: f32| {
        let hand = format!("res://grips/hands/{side}.tscn");
        let (prop, side) = ("res://grips/props/sword.tscn", side as usize);
        json!({ "kind": "grab", "hand": hand, "prop": prop, "id": id, "side": side, "trigger": trigger })
    };
    let main = library.library()["props"][3]["grips"][0]["id"].as_str().unwrap().to_owned();
    for side in Side::ALL {
        let mut job = grab(&main, side, 1.0);
        job["name"] = format!("sword/main {side}").into();
        project.jobs.push(job);
        project.expected.push((format!("firing {side}"), side, firing(&library, side)));
    }
    project.judge();

    let played = project.play(&[grab(&main, Side::Right, 0.0), grab("0000abcd", Side::Left, 0.0)]);
    assert_eq!([&played[0]["mode"], &played[1]["mode"], &played[0]["second_hand"]], [0, 2, 2]);
    let row: Vec<Mat4> = played[0]["row"].as_array().unwrap().iter().map(matrix).collect();
    let heights = row.iter().map(|point| point.w_axis.y);
    let span = heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min);
    assert!((8..=9).contains(&row.len()) && (0.199..0.201).contains(&span), "{row:?}");
    for point in &row {
        let level = Mat4::from_translation(Vec3::Y * (row[0].w_axis.y - point.w_axis.y)) * *point;
        assert!(level.abs_diff_eq(row[0], 1e-5));
    }
}

#[test]
#[ignore = "needs Godot"]
fn godot_reads_no_import_hint_in_a_name() {
    let project = Project::new();
    let library = Folder::with_prop("ball");
    let mut model = Model::load(&repository("assets/ball.glb")).unwrap();
    for node in &mut model.nodes {
        node.name = "Key-noimp".into();
    }
    library.write("key.glb", model.to_glb().unwrap());
    library.edit_library(|library| {
        library["props"][0]["name"] = "steering_wheel".into();
        library["props"][0]["model"] = "key.glb".into();
    });
    project.export(&library, "--format godot --with-props", "grips");
    project.import();
    let scene = "res://grips/props/steering_wheel.tscn";
    let played = project.play(&[json!({ "kind": "scene", "scene": scene })]);
    let nodes = played[0]["nodes"].as_array().unwrap();
    assert!(nodes.contains(&"Model/Prop/Key-noimp".into()), "{nodes:?}");
}
