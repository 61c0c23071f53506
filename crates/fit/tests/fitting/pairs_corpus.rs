//! Two hands of other people's rigs, on a long gun and a pistol.
#![allow(clippy::unwrap_used)]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_fit::Fitter;
use gripwright_model::{Model, Posed};
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::{Side, internal::reflection};

use crate::pairs::{AIM, Held, palm, palm_normal};
use crate::support::*;

const RIGS: [&str; 4] = [
    "webxr-generic/right.glb",
    "godot-xr-tools/Hand_Glove_R.gltf",
    "godot-humanoid/RightHandHumanoid.gltf",
    "unreal-mesh2motion/human-male.glb",
];
/// The middle of the sniper rifle's grip, in millimetres.
const SNIPER_GRIP: Vec3 = Vec3::new(-4.0, -48.0, 326.0);

fn load(file: impl AsRef<Path>) -> Arc<Model> {
    let corpus = std::env::var_os("GRIPWRIGHT_CORPUS").expect("GRIPWRIGHT_CORPUS is set");
    Arc::new(Model::load(&PathBuf::from(corpus).join(file)).unwrap())
}

fn rig(file: &str) -> Fitter {
    let model = load(Path::new("hands").join(file));
    let skin = Arc::new(HandSkin::new(model.clone(), model.hands().remove(0)));
    Fitter::new(Arc::new(HandModel::bind(skin, 1.0, 0.0).unwrap()))
}

#[test]
#[ignore = "needs the corpus in GRIPWRIGHT_CORPUS"]
fn corpus_hands_support_the_sniper_rifle_from_below_and_take_over_our_pair() {
    let rifle = Posed::at(load("props/sniper_rifle.glb"), Mat4::IDENTITY).soup();
    for (file, side) in RIGS.into_iter().zip(Side::ALL.into_iter().cycle()) {
        let fitter = rig(file);
        let held = Held::new(&fitter, &rifle, side, SNIPER_GRIP);
        let fresh = held.support(AIM, &held.request());
        let ours = Held::new(&OURS, &rifle, side, SNIPER_GRIP);
        let second = ours.support(AIM, &ours.request());
        let (held, refitted) = ours.refitted(&fitter, &second);
        held.assert_rests(&refitted);
        for grasp in [fresh, refitted] {
            let ahead = SNIPER_GRIP.z - palm(&grasp).z;
            assert!((220.0..480.0).contains(&ahead), "{file} is {ahead} mm ahead");
            assert!(palm_normal(&grasp).y > 0.7, "{file} faces {}", palm_normal(&grasp));
        }
    }
}

#[test]
#[ignore = "needs the corpus in GRIPWRIGHT_CORPUS"]
fn corpus_hands_cup_a_pistol_and_take_over_our_pair() {
    let pistol = starter("pistol");
    for (file, side) in RIGS.into_iter().zip(Side::ALL.into_iter().cycle()) {
        let fitter = rig(file);
        let held = Held::new(&fitter, &pistol, side, Vec3::ZERO);
        let fresh = held.support(AIM, &held.request());
        let ours = Held::new(&OURS, &pistol, side, Vec3::ZERO);
        let second = ours.support(AIM, &ours.request());
        let (held, refitted) = ours.refitted(&fitter, &second);
        held.assert_rests(&refitted);
        for grasp in [fresh, refitted] {
            assert!(palm(&grasp).length() < 100.0, "{file} is at {}", palm(&grasp));
            assert!(
                palm_normal(&grasp).x * reflection(side).x > 0.7,
                "{file} faces {}",
                palm_normal(&grasp)
            );
        }
    }
}
