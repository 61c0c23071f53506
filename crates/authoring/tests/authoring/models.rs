//! The models that a library refers to.

use std::fs;

use fastrand::Rng;
use gripwright_authoring::{AssetCache, PoseFile, SizeFix};
use gripwright_library::{AuthoredPose, Library, ModelRef, Rig, RigHand};
use gripwright_model::Plane;
use gripwright_posing::PRESETS;
use gripwright_runtime::{Finger, Side};

use crate::fixture::*;

#[test]
fn a_hand_in_the_wrong_units_gets_its_fix_and_a_human_one_none() {
    let models = AssetCache::new(&[]);
    let fix = |scale: f32| {
        let hand = RigHand { scale, ..RigHand::new(ModelRef::File(asset("hand-right"))) };
        SizeFix::for_hand(
            models.hand(&Rig::new("rig", [None, Some(hand)]), Side::Right).unwrap().anatomy(),
        )
    };
    assert!([0.75, 1.0, 1.3].into_iter().all(|scale| fix(scale).is_none()));
    for scale in [100.0, 1000.0, 39.37, 0.01] {
        let fix = fix(scale).unwrap();
        assert!((fix.factor * scale - 1.0).abs() < 1e-3, "{fix}");
    }
}

#[test]
fn a_prop_that_no_hand_could_hold_is_offered_sizes_that_one_can() {
    for size in [0.01, 0.3, 2.04, 0.0, f32::NAN] {
        assert_eq!(SizeFix::for_prop(size), [], "{size}");
    }
    let factors = |size| SizeFix::for_prop(size).iter().map(|fix| fix.factor).collect::<Vec<_>>();
    assert_eq!(factors(11.0), [0.1, 0.0254, 0.01], "a sword may be ten times too large");
    assert_eq!(factors(250.0), [0.01, 0.001]);
    for size in [4.0, 1e7, 1e-7] {
        let fixes = SizeFix::for_prop(size);
        assert!(!fixes.is_empty());
        assert!(fixes.iter().all(|fix| (0.02..=2.5).contains(&fix.fixed_size())), "{fixes:?}");
    }
}

#[test]
fn a_library_still_opens_after_its_props_vertices_change_by_one_ulp() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("mug.glb");
    let path = folder.path().join("a.grips.json");
    fs::copy(asset("mug"), &model).unwrap();
    with_prop(ModelRef::File(model.clone())).0.save(&path).unwrap();
    let read = || {
        let library = Library::open(&path).unwrap();
        let prop = AssetCache::new(&[]).prop(&library.props[0]).unwrap();
        (library, prop)
    };
    let (library, prop) = read();

    let mut bytes = fs::read(&model).unwrap();
    let first = prop.posed.model.meshes[0].primitives[0].positions.iter().take(4);
    let first: Vec<u8> =
        first.flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes).collect();
    let start = bytes.windows(first.len()).position(|window| window == first).unwrap();
    let count = prop.posed.model.meshes[0].primitives[0].positions.len();
    bytes[start..start + 12 * count].iter_mut().step_by(4).for_each(|lowest| *lowest ^= 1);
    fs::write(&model, bytes).unwrap();

    let (reopened, nudged) = read();
    assert_ne!(nudged.soup.positions, prop.soup.positions);
    assert_eq!(reopened, library);
}

#[test]
fn a_model_that_appears_or_changes_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let models = AssetCache::new(&[]);
    let path = folder.path().join("prop.glb");
    let model = ModelRef::File(path.clone());
    assert!(
        models.prop_from(&model, 1.0, [&[], &[]]).unwrap_err().to_string().contains("prop.glb")
    );
    let sizes = ["ball", "sword"].map(|name| {
        fs::copy(asset(name), &path).unwrap();
        assert_eq!(models.forget_changed(), std::slice::from_ref(&model));
        models.prop_from(&model, 1.0, [&[], &[]]).unwrap().longest_side()
    });
    assert!(sizes[1] > 3.0 * sizes[0] && models.forget_changed().is_empty());
}

#[test]
fn two_files_make_one_rig_and_a_prop_makes_none() {
    let models = AssetCache::new(&[]);
    let rig = rig(&models);
    assert!(rig.name == "hand" && rig.left.is_some() && rig.right.is_some());
    let error = models.rigs_from(&[ModelRef::File(asset("mug"))]).unwrap_err();
    assert!(error.to_string().ends_with("mug.glb: it holds no rigged hand"));
}

#[test]
fn an_imported_pose_puts_the_hand_back_where_its_file_has_it() {
    let library = sample().0;
    let models = AssetCache::new(&[]);
    for side in Side::ALL {
        let source = ModelRef::File(asset(&format!("hand-{side}")));
        let file = PoseFile::read(&library, &models, &source).unwrap();
        let (found_side, imported) = file.standing.unwrap().pick(None).unwrap();
        let hand = models.hand(&rig(&models), side).unwrap();
        let (shape, world_from_palm) = imported.on(side, hand.anatomy());
        let wanted = gripwright_model::Posed::at(hand.skin.cropped.clone(), glam::Mat4::IDENTITY)
            .soup()
            .positions;
        let found = hand.posed(side, &shape.pose(), world_from_palm).soup().positions;
        assert!(found.iter().zip(wanted).all(|(found, wanted)| found.distance(wanted) < 1e-4));
        assert_eq!((found_side, file.clips.len()), (side, 0));
    }
}

#[test]
fn only_the_presets_that_pinch_have_contacts_and_their_own_hands_play_them_unchanged() {
    let models = AssetCache::new(&[]);
    let [left, right] = Side::ALL.map(|side| models.hand(&rig(&models), side).unwrap());
    let mut touching = Vec::new();
    for preset in PRESETS {
        let hand_pose = AuthoredPose::capture(preset.on(right.anatomy()), right.anatomy());
        assert!(
            [&left, &right].iter().all(|hand| hand_pose.on(hand.anatomy()) == hand_pose.shape),
            "{}",
            preset.name
        );
        touching.extend(
            Finger::ALL
                .into_iter()
                .filter(|&f| hand_pose.contacts[f as usize].is_some())
                .map(|f| (preset.name, f.name())),
        );
    }
    assert_eq!(
        touching,
        [("ok", "index"), ("pinch", "index"), ("tripod", "index"), ("tripod", "middle")]
    );
}

#[test]
fn bending_a_finger_does_not_move_the_hand_on_its_own_rig() {
    let models = AssetCache::new(&[]);
    let random = &mut Rng::with_seed(7);
    let hand = models.hand(&rig(&models), Side::Left).unwrap();
    let prop_from_palm = placed(random).prop_from_palm;
    for preset in PRESETS {
        let placed = gripwright_library::AuthoredHold::capture(
            preset.shape(),
            prop_from_palm,
            hand.anatomy(),
        );
        assert!(
            placed
                .on(Side::Left, hand.anatomy())
                .1
                .matrix()
                .abs_diff_eq(prop_from_palm.matrix(), 1e-5)
        );
    }
}

fn rig(models: &AssetCache) -> Rig {
    let files = ["hand-left", "hand-right"].map(|name| ModelRef::File(asset(name)));
    models.rigs_from(&files).expect("our hands").remove(0)
}

fn plane(random: &mut Rng) -> Plane {
    Plane { normal: vector(random).normalize(), offset: random.f32() * 0.1 }
}

#[test]
fn a_mirrored_hands_skin_is_the_reflection_in_a_plane_that_is_off_the_origin() {
    let models = AssetCache::new(&[]);
    let random = &mut Rng::with_seed(4);
    let hand = models.hand(&rig(&models), Side::Right).unwrap();
    for side in Side::ALL {
        let plane = plane(random);
        let placed = placed(random);
        let [point, other] =
            [(side, placed), (side.other(), placed.mirrored(plane))].map(|(side, placed)| {
                let (shape, prop_from_palm) = placed.on(side, hand.anatomy());
                hand.posed(side, &shape.pose(), prop_from_palm).soup().positions
            });
        assert!(
            point
                .iter()
                .zip(other)
                .all(|(&point, other)| plane.reflect(point).distance(other) < 1e-5)
        );
    }
}
