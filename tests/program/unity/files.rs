//! The clips, and what Unity knows the files by.

use std::{collections::BTreeSet, fs, path::Path, process::Command, sync::Arc};

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Model, Trs};
use gripwright_runtime::Side;
use serde_json::Value;

use super::{
    mono::files_under,
    scene::{Reference, asset, export, load, millimetres_between},
};
use crate::support::{Folder, Ran, corpus, read_json, repository};

const ODD: &str = "a \"b\": {c}\\, #d/../e\n- 剣 \u{2028}\u{85}\u{1f590}";

/// Read by Debian's PyYAML, which knows nothing of how it was written.
fn clip(path: &Path) -> Value {
    let program = "import json, sys, yaml; \
        print(json.dumps(yaml.load(open(sys.argv[1], 'rb'), yaml.BaseLoader)))";
    let mut clip = Ran::of(Command::new("/usr/bin/python3").args(["-c", program]).arg(path)).json();
    assert_eq!(clip["AnimationClip"]["m_Name"].as_str(), path.file_stem().unwrap().to_str());
    clip["AnimationClip"].take()
}

/// Plays a clip on the model with x negated, and gives the transforms in the file's own axes.
fn played(model: &Model, clip: &Value) -> Vec<Trs> {
    let has_one_top = model.nodes.iter().filter(|node| node.parent.is_none()).count() == 1;
    let mut paths: Vec<String> = Vec::new();
    for node in &model.nodes {
        paths.push(match node.parent.map(|parent| paths[parent].as_str()) {
            None if has_one_top => String::new(),
            None | Some("") => node.name.clone(),
            Some(above) => format!("{above}/{}", node.name),
        });
    }
    let mut transforms = model.node_transforms();
    let flip = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    for list in ["m_RotationCurves", "m_PositionCurves", "m_ScaleCurves"] {
        for curve in clip[list].as_array().unwrap() {
            let own =
                &mut transforms[paths.iter().position(|path| curve["path"] == *path).unwrap()];
            let [first, last] = [0, 1].map(|key| &curve["curve"]["m_Curve"][key]["value"]);
            assert_eq!(first, last);
            let numbers = first
                .as_object()
                .unwrap()
                .values()
                .map(|value| value.as_str().unwrap().parse().unwrap());
            let numbers: Vec<f32> = numbers.collect();
            match list {
                "m_RotationCurves" => {
                    own.rotation = Quat::from_mat4(
                        &(flip * Mat4::from_quat(Quat::from_slice(&numbers)) * flip),
                    )
                }
                "m_PositionCurves" => {
                    own.translation = flip.transform_point3(Vec3::from_slice(&numbers))
                }
                _ => own.scale = Vec3::from_slice(&numbers),
            }
        }
    }
    transforms
}

/// How far the fist's clip is from the runtime's fist.
fn fist_millimetres(folder: &Folder, model: &Arc<Model>, side: Side) -> f32 {
    let pack = export(folder);
    let fist = Reference::new(&pack, model, side).playing(&pack, "fist");
    let clip = clip(&folder.path(&format!("unity/Clips/fist_{side}.anim")));
    let [ours, theirs] = [fist.transforms(), played(model, &clip)]
        .map(|transforms| model.world_from_nodes(fist.world_from_model(), &transforms));
    millimetres_between(fist.joints().map(|node| [ours[node], theirs[node]]))
}

#[test]
#[ignore = "needs PyYAML"]
fn odd_names_stay_text_in_clips_and_grips() {
    let folder = Folder::empty();
    let mut model = Model::clone(&asset("hand-right"));
    let wrist = model.hands()[0].bone(gripwright_runtime::Joint::Wrist).unwrap();
    model.nodes[wrist].name += ODD;
    model.nodes.push(Default::default());
    folder.write("hand.glb", model.to_glb().unwrap());
    folder.ok("new LIB --hand hand.glb");
    let mut pistol = read_json(&repository("poses/starter.grips.json"))["props"][0].take();
    pistol["name"] = ODD.into();
    pistol["grips"][0]["name"] = ODD.into();
    folder.edit_library(|library| library["props"] = vec![pistol].into());

    assert!(fist_millimetres(&folder, &load(&folder.path("hand.glb")), Side::Left) < 0.1);
    let files = files_under(&folder.path("unity"));
    let odd = |extension: &str| -> Vec<_> {
        let is_odd = |name: &str| name.contains('剣') && name.ends_with(extension);
        files.iter().filter(|path| is_odd(path.to_str().unwrap())).collect()
    };
    let clips = odd(".anim");
    let prop = read_json(odd(".json")[0]);
    assert!(clips.len() >= 2 && prop["name"] == ODD);
    for path in clips {
        assert!(clip(path)["m_RotationCurves"][0]["path"].as_str().unwrap().contains(ODD));
    }
}

#[test]
#[ignore = "needs PyYAML and the corpus"]
fn a_clip_poses_every_corpus_hand_as_the_runtime_does() {
    let mut worst = 0f32;
    for record in read_json(&corpus("hands.json")).as_array().unwrap() {
        let folder = Folder::empty();
        let file = record["file"].as_str().unwrap();
        folder.ok(&format!("new LIB --hand corpus:{file}"));
        let side = if record["side"] == "left" { Side::Left } else { Side::Right };
        let millimetres = fist_millimetres(&folder, &load(&corpus(file)), side);
        assert!(millimetres < 0.1, "{file} {side}: {millimetres} mm");
        worst = worst.max(millimetres);
    }
    println!("clips within {worst:.4} mm");
    assert!(worst > 0.0);
}

#[test]
fn the_export_holds_the_whole_package_and_a_guid_for_each_file() {
    let [first, second] = [(); 2].map(|()| {
        let folder = Folder::with_starter();
        folder.ok("export LIB --format unity -o unity");
        folder
    });
    let package = repository("integrations/unity/package");
    for source in files_under(&package) {
        assert!(
            first.path("unity").join(source.strip_prefix(&package).unwrap()).is_file(),
            "{source:?}"
        );
    }
    assert_eq!(read_json(&first.path("unity/package.json"))["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(read_json(&first.path("unity/Runtime/Gripwright.asmdef"))["name"], "Gripwright");

    let mut guids = BTreeSet::new();
    for path in files_under(&first.path("unity")) {
        let name = path.strip_prefix(first.path("")).unwrap().to_str().unwrap();
        assert!(first.read(name) == second.read(name), "{name}");
        if !name.ends_with(".meta") && !name.contains(".gripwright") {
            let meta = String::from_utf8(first.read(&format!("{name}.meta"))).unwrap();
            let guid = meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
            assert!(guid.len() == 32 && guids.insert(u128::from_str_radix(guid, 16).unwrap()));
        }
    }
    assert!(guids.len() > 40);
}

#[test]
fn a_rename_keeps_unitys_references() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format unity -o unity");
    let metas = |prop: &str| {
        [format!("Props/{prop}.json"), format!("Clips/{prop}_main_left.anim"), "Runtime".into()]
            .map(|name| folder.path(&format!("unity/{name}.meta")))
    };
    let written_by_unity = ["guid: 1", "guid: 2", "guid: 3"];
    for (path, text) in metas("pistol").iter().zip(written_by_unity) {
        fs::write(path, text).unwrap();
    }
    folder.edit_library(|library| library["props"][0]["name"] = "sidearm".into());
    folder.ok("export LIB --format unity -o unity");

    assert_eq!(metas("sidearm").map(|path| fs::read_to_string(path).unwrap()), written_by_unity);
    assert_eq!(read_json(&folder.path("unity/Props/sidearm.json"))["name"], "sidearm");
    let files = files_under(&folder.path("unity"));
    assert!(
        files.iter().all(|path| !path.file_name().unwrap().to_str().unwrap().contains("pistol"))
    );
}
