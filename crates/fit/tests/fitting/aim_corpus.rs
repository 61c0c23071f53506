//! Aims on other people's props and hands. The `aims` benchmark has the figures for all of them.

#[expect(dead_code, reason = "only the benchmark tells held-out props apart")]
#[path = "../../benches/labels.rs"]
mod labels;
#[expect(dead_code, reason = "only the benchmark draws its trials")]
#[path = "../../benches/aims/trial.rs"]
mod trial;

use std::path::PathBuf;
use std::sync::Arc;

use glam::Mat4;
use gripwright_fit::Fitter;
use gripwright_model::Model;
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::Side;

use crate::support::*;
use labels::{Expected, Labelled, random_placement};
use trial::Trial;

fn corpus() -> PathBuf {
    PathBuf::from(std::env::var_os("GRIPWRIGHT_CORPUS").expect("GRIPWRIGHT_CORPUS is set"))
}

/// Fits the prop as authored with the right hand, and turned at random with the left.
fn fit_both_ways(fitter: &Fitter, prop: &Labelled) -> [Option<Trial>; 2] {
    let model = prop.load().expect("the model loads");
    let turned = random_placement(&mut fastrand::Rng::with_seed(5));
    [(Side::Right, Mat4::IDENTITY), (Side::Left, turned)].map(|(side, placement)| {
        let solid = solid(&prop.posed(&model, placement).soup());
        Trial::run(fitter, side, prop, &solid, placement)
    })
}

#[test]
#[ignore = "needs the corpus in GRIPWRIGHT_CORPUS, and the labelled props beside it"]
fn guns_are_held_on_the_trigger_and_aimed_to_a_degree_by_hands_of_usual_size() {
    let guns = ["xt_sniper", "km_blaster_a", "pp_pistol", "pp_assault_rifle", "qs_revolver_1"];
    let mut props = Labelled::all(&corpus()).unwrap();
    props.retain(|prop| guns.contains(&prop.id.as_str()) || prop.holds.is_empty());
    assert_eq!(props.len(), 10);
    let files = ["webxr-generic/right.glb", "godot-xr-tools/Hand_Nails_L.gltf"];
    let others = files.map(|file| {
        let model = Arc::new(Model::load(&corpus().join("hands").join(file)).unwrap());
        let skin = Arc::new(HandSkin::new(model.clone(), model.hands().remove(0)));
        (file, Fitter::new(Arc::new(HandModel::bind(skin, 1.0, 0.0).unwrap())))
    });
    let others = others.iter().map(|(file, fitter)| (*file, fitter));
    for (hand, fitter) in others.chain([("ours", &*OURS)]) {
        for prop in &props {
            for trial in fit_both_ways(fitter, prop) {
                let trial = trial.expect(&prop.id);
                assert!(trial.passes(prop), "{hand} on {}: {trial}", prop.id);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus in GRIPWRIGHT_CORPUS, and the labelled props beside it"]
fn blades_and_hand_tools_get_no_aim() {
    let kinds = ["axe", "sword", "dagger", "knife", "hammer", "wrench", "bat", "phone", "racket"];
    let mut props = Labelled::all(&corpus()).unwrap();
    props.retain(|prop| {
        prop.expected == Expected::NoAim && kinds.iter().any(|kind| prop.id.contains(kind))
    });
    assert!(props.len() > 15);
    for prop in &props {
        for trial in fit_both_ways(&OURS, prop).into_iter().flatten() {
            assert!(trial.passes(prop), "{}: {trial}", prop.id);
        }
    }
}
