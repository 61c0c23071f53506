//! The component finds hands and props however they were imported, and holds as the runtime does.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_model::Model;
use gripwright_runtime::{Pack, Side};
use serde_json::{Value, json};

use super::{
    import::{IMPORTS, Import, Names, SCRAMBLED, USUAL},
    mono::{Mono, Script, TOOLKIT_2, TOOLKIT_3},
    scene::{Reference, SceneHand, SceneProp, asset, export, load, somewhere},
};
use crate::support::{Folder, PROPS, corpus, read_json, repository, shapes::rod};

const FBX_HANDS: [&str; 7] = [
    "fbx/steamvr/vr_alien_hand.fbx",
    "fbx/steamvr/vr_glove_left_model_slim.fbx",
    "fbx/steamvr/vr_glove_right_model_slim.fbx",
    "fbx/steamvr/vr_hand_grabposes.fbx",
    "fbx/leapmotion/LoPoly_Rigged_Hand_Right.fbx",
    "fbx/leapmotion/Generic Hand.fbx",
    "fbx/mrtk3/openxr_hand.fbx",
];

/// The worst millimetres of the fingers and of the prop.
#[derive(Default)]
struct Worst {
    millimetres: [f32; 2],
    grabs: usize,
    faults: Vec<String>,
}

impl Worst {
    /// Grabs each prop in turn, with a hand that an Animator holds in a fist.
    fn grab_each(
        &mut self,
        (mono, folder, pack): (&Mono, &Folder, &Pack),
        (label, free): (&str, &Reference),
        props: &[(&str, Arc<Model>, Vec3)],
        imports: [Import; 2],
    ) {
        let mut script = Script::default();
        let rig = script.node("XR Origin", None, somewhere(0.3));
        let hand = SceneHand::add(&mut script, free.clone(), imports[0], rig, somewhere(1.0));
        script.act("interactor", hand.interactor, "");
        let add = |(name, model, scale): &(&str, Arc<Model>, Vec3)| {
            let place = somewhere(name.len() as f32) * Mat4::from_scale(*scale);
            SceneProp::add(&mut script, folder, (name, model), imports[1], place)
        };
        let props: Vec<_> = props.iter().map(add).collect();
        script.act("play", 0, "");
        hand.animate(&mut script, &free.playing(pack, "fist"));
        for prop in &props {
            script.select(prop.imported.root, hand.interactor);
            script.frame(3.0);
            script.release(prop.imported.root, hand.interactor);
            script.act("settle", 0, "");
        }
        for (prop, frame) in props.iter().zip(mono.play(&script)) {
            let own = prop.millimetres_from(&frame, &hand, pack, "main");
            self.millimetres = [0, 1].map(|index| own[index].max(self.millimetres[index]));
            self.grabs += 1;
            if !own.iter().all(|&millimetres| millimetres < 0.1) {
                let side = free.runtime.side();
                let name = &prop.name;
                let warnings = frame.warnings;
                self.faults
                    .push(format!("{label} {side}, {name}, {imports:?}: {own:?} mm {warnings:?}"));
            }
        }
    }

    #[track_caller]
    fn check(&self) {
        let [fingers, prop] = self.millimetres;
        println!("{} grabs: fingers within {fingers:.4} mm, props within {prop:.4} mm", self.grabs);
        assert!(self.grabs > 0 && self.faults.is_empty(), "{:#?}", self.faults);
    }
}

fn starter_prop(name: &str) -> Value {
    let starter = read_json(&repository("poses/starter.grips.json"));
    starter["props"].as_array().unwrap().iter().find(|prop| prop["name"] == name).unwrap().clone()
}

/// Where a prop is held does not matter to finding it, so each gets the bottle's grip.
fn give_each_prop_a_grip(folder: &Folder) {
    folder.edit_library(|library| {
        for (index, prop) in library["props"].as_array_mut().unwrap().iter_mut().enumerate() {
            prop["grips"] = json!([starter_prop("bottle")["grips"][0]]);
            prop["grips"][0]["id"] = format!("{:08x}", index + 1).into();
        }
    });
}

#[test]
#[ignore = "needs Mono"]
fn the_package_compiles_outside_the_editor_too() {
    let folder = Folder::with_starter();
    export(&folder);

    for defines in ["UNITY_ANDROID", "UNITY_ANDROID,GRIPWRIGHT_XRI_3"] {
        Mono::new(&folder.path("unity"), defines);
    }
}

#[test]
#[ignore = "needs Mono"]
fn our_hands_hold_our_props_as_the_runtime_does_after_any_import() {
    let folder = Folder::with_starter();
    let pack = export(&folder);
    let mut worst = Worst::default();
    let props = PROPS.map(|name| (name, asset(name), Vec3::ONE));
    for (side, toolkit) in Side::ALL.into_iter().zip([TOOLKIT_2, TOOLKIT_3]) {
        let mono = Mono::new(&folder.path("unity"), toolkit);
        let free = Reference::new(&pack, &asset(&format!("hand-{side}")), side);
        for (index, import) in IMPORTS.into_iter().enumerate() {
            let imports = [import, IMPORTS[(index + 2) % IMPORTS.len()]];
            worst.grab_each((&mono, &folder, &pack), ("ours", &free), &props, imports);
        }
    }
    worst.check();
}

#[test]
#[ignore = "needs Mono"]
fn a_stretched_or_mirrored_prop_is_held_as_the_runtime_holds_it() {
    let folder = Folder::with_starter();
    let pack = export(&folder);
    let mut worst = Worst::default();
    let mono = Mono::new(&folder.path("unity"), TOOLKIT_3);
    let scales = [[1.0, 3.0, 0.2], [-2.0, 2.0, 2.0], [0.5, -1.0, 1.5]].map(Vec3::from);
    let props = scales.map(|scale| ["mug", "pistol"].map(|name| (name, asset(name), scale)));
    // The right model plays both sides, as it does with a scale of -1.
    for side in Side::ALL {
        let free = Reference::new(&pack, &asset("hand-right"), side);
        worst.grab_each(
            (&mono, &folder, &pack),
            ("right", &free),
            props.as_flattened(),
            [USUAL; 2],
        );
    }
    worst.check();
}

#[test]
#[ignore = "needs Mono"]
fn a_round_prop_is_turned_by_its_one_small_bump() {
    let folder = Folder::empty();
    let is_bump = |angle: f32, y: f32| (angle - 2.16).abs() < 0.05 && (y - 0.03).abs() < 0.005;
    folder.write("rod.obj", rod(|angle, y| if is_bump(angle, y) { 0.024 } else { 0.02 }));
    folder.ok("new LIB");
    folder.ok("add-prop LIB rod.obj --name rod --size 0.32");
    give_each_prop_a_grip(&folder);
    let pack = export(&folder);
    let mut worst = Worst::default();
    let mono = Mono::new(&folder.path("unity"), TOOLKIT_3);
    let free = Reference::new(&pack, &asset("hand-right"), Side::Right);
    let props = [("rod", load(&folder.path("rod.obj")), Vec3::splat(2.0))];
    for import in IMPORTS {
        worst.grab_each((&mono, &folder, &pack), ("ours", &free), &props, [USUAL, import]);
    }
    worst.check();
}

#[test]
#[ignore = "needs Mono and the corpus"]
fn every_corpus_hand_holds_the_pistol_as_the_runtime_does_after_any_import() {
    let records = read_json(&corpus("hands.json"));
    let files = records.as_array().unwrap().iter().map(|record| record["file"].as_str().unwrap());
    let mut files: Vec<&str> = files.collect();
    files.dedup();
    files.extend(FBX_HANDS);
    let mut mono = None;
    let mut worst = Worst::default();
    for file in files {
        let folder = Folder::empty();
        folder.ok(&format!("new LIB --hand 'corpus:{file}'"));
        folder.edit_library(|library| library["props"] = json!([starter_prop("pistol")]));
        let pack = export(&folder);
        let model = load(&corpus(file));
        let mono = mono.get_or_insert_with(|| Mono::new(&folder.path("unity"), TOOLKIT_2));
        let props = [("pistol", asset("pistol"), Vec3::ONE)];
        for (side, import) in
            Side::ALL.into_iter().flat_map(|side| IMPORTS.map(|import| (side, import)))
        {
            let free = Reference::new(&pack, &model, side);
            // This hand's joints lie in one plane, so only names tell its two sides apart.
            let needs_names = file.contains("no-skin") && matches!(import.names, Names::Lost);
            let import = if needs_names { import.with_names(Names::Decorated) } else { import };
            worst.grab_each((mono, &folder, &pack), (file, &free), &props, [import, USUAL]);
        }
    }
    worst.check();
}

#[test]
#[ignore = "needs Mono and the corpus"]
fn corpus_props_are_found_in_their_meshes_after_any_import() {
    let records = read_json(&corpus("props.json"));
    let records = records.as_array().unwrap().iter();
    // The stand-in for JsonUtility is slow on the densest.
    let light = records.filter(|record| record["triangles"].as_u64().unwrap() < 20_000);
    let files: Vec<&str> = light.map(|record| record["file"].as_str().unwrap()).collect();
    let names: Vec<String> =
        files.iter().map(|file| file["props/".len()..].replace(['/', '.'], "-")).collect();
    let folder = Folder::empty();
    folder.ok("new LIB");
    for (file, name) in files.iter().zip(&names) {
        folder.ok(&format!("add-prop LIB corpus:{file} --name {name} --size 0.3"));
    }
    give_each_prop_a_grip(&folder);
    let pack = export(&folder);
    let mut worst = Worst::default();
    let mono = Mono::new(&folder.path("unity"), TOOLKIT_3);
    let free = Reference::new(&pack, &asset("hand-right"), Side::Right);
    let props = files.iter().zip(&names).map(|(file, name)| {
        let scale = pack.grip(name, "main").unwrap().prop_scale();
        (name.as_str(), load(&corpus(file)), Vec3::splat(scale))
    });
    let props: Vec<_> = props.collect();
    for import in [USUAL, IMPORTS[2], SCRAMBLED] {
        worst.grab_each((&mono, &folder, &pack), ("ours", &free), &props, [USUAL, import]);
    }
    worst.check();
}
