//! Other people's hands, on our props. The benchmark covers other people's props.

use std::path::PathBuf;
use std::sync::Arc;

use gripwright_fit::{Fitter, Request};
use gripwright_model::Model;
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::Side;

use crate::support::*;

#[test]
#[ignore = "needs the corpus in GRIPWRIGHT_CORPUS"]
fn corpus_hands_grasp_starter_props_and_take_over_our_grasps() {
    let corpus =
        PathBuf::from(std::env::var_os("GRIPWRIGHT_CORPUS").expect("GRIPWRIGHT_CORPUS is set"));
    let files = [
        "webxr-generic/left.glb",
        "godot-xr-tools/Hand_Glove_R.gltf",
        "godot-humanoid/RightHandHumanoid.gltf",
        "aframe/leftHand.glb",
        "godot-xr-tools-2020/RightHand.glb",
        "unreal-mesh2motion/human-male.glb",
        "gdquest-mannequiny/mannequiny.glb",
        "vrm1-no-skin/VRMC_materials_mtoon_UV_Animation_Test.vrm",
    ];
    for file in files {
        let model = Arc::new(Model::load(&corpus.join("hands").join(file)).unwrap());
        let skin = Arc::new(HandSkin::new(model.clone(), model.hands().remove(0)));
        let own_size = HandModel::bind(skin.clone(), 1.0, 0.0).unwrap().anatomy().scale();
        let fitter = Fitter::new(Arc::new(HandModel::bind(skin, 1.0 / own_size, 0.0).unwrap()));
        for name in ["pistol", "ball", "sword", "bottle", "mug", "phone"] {
            let solid = solid(&starter(name));
            let what = format!("{file} on the {name}");
            let best = fitter.grasp(&solid, &Request::new(Side::Left)).expect(&what);
            assert_holds(&fitter, Side::Left, &best.grasp, &solid, &what);
            let ours = OURS.grasp(&solid, &Request::new(Side::Right)).unwrap().grasp;
            let refitted =
                fitter.refit_if_needed(&solid, Side::Right, &ours, [false; 5]).expect(&what);
            assert!(
                touching(&assert_clear(&fitter, Side::Right, &refitted, &solid, &what)) >= 3,
                "{what}"
            );
        }
    }
}
