//! Two hands on one prop.

use glam::{Mat4, Quat, Vec3};
use gripwright_library::Library;
use gripwright_runtime::{
    Controls, Hand, Hands, Input, Joint, Pack, Prop, Side,
    internal::{ControllerKind, Rigid, grip_from_palm},
};
use serde_json::Value;

use crate::{
    aiming::{CONTROLLERS, degrees_off},
    support::{Folder, LIBRARY, models},
};

/// How far a prop's two hands are into each other, with `side` leading.
fn overlap_mm(folder: &Folder, prop: &str, side: Side, options: &str) -> f32 {
    let leading = folder.bake(&format!("{prop}/main {options}"), side);
    leading.millimetres_into(&folder.bake(&format!("{prop}/support {options}"), side.other()))
}

fn grip_mut<'a>(library: &'a mut Value, name: &str) -> &'a mut Value {
    let grips = library["props"][0]["grips"].as_array_mut().unwrap();
    grips.iter_mut().find(|grip| grip["name"] == name).unwrap()
}

#[test]
fn the_starter_guns_take_two_hands_that_stay_out_of_each_other() {
    let folder = Folder::with_starter();
    for (prop, side) in [("pistol", Side::Right), ("pistol", Side::Left), ("rifle", Side::Right)] {
        let mm = overlap_mm(&folder, prop, side, "");
        assert!(mm <= 3.0, "{prop} {side}: {mm} mm");
    }
}

#[test]
fn a_hand_in_its_partner_fails_the_check_and_is_refitted() {
    let folder = Folder::with_prop("pistol");
    folder.ok("fit LIB pistol/main");
    folder.ok("fit LIB pistol/support");
    folder.ok("check LIB");
    assert!(overlap_mm(&folder, "pistol", Side::Right, "") > 5.0);
    folder.edit_library(|library| {
        grip_mut(library, "support")["with"] = grip_mut(library, "main")["id"].clone()
    });
    let ran = folder.run("check LIB");
    assert!(ran.code == Some(1) && ran.stdout.contains("into each other"), "{ran:?}");

    folder.ok("refit LIB");
    folder.ok("check LIB");
    assert!(overlap_mm(&folder, "pistol", Side::Right, "") <= 3.0);
}

#[test]
fn mirroring_either_grip_swaps_the_pair() {
    for (grip, from) in [("main", "right"), ("support", "left")] {
        let folder = Folder::with_prop("pistol");
        folder.ok("fit LIB pistol/main --side right");
        folder.ok("fit LIB pistol/support --with main");
        folder.refuses("bake LIB pistol/support --side right -o out.glb", &["no right hand"]);
        folder.ok(&format!("mirror LIB pistol/{grip} --from {from}"));
        assert_eq!(folder.ok("check LIB").stdout.lines().count(), 4);
        assert!(overlap_mm(&folder, "pistol", Side::Left, "") <= 3.0);
    }
}

#[test]
fn a_wrong_partner_is_refused() {
    let folder = Folder::with_starter();
    folder.refuses("fit LIB pistol/cup --with grip", &["\"grip\"", "\"main\""]);
    folder.refuses("fit LIB pistol/cup --with support", &["supporting"]);
    folder.refuses("fit LIB pistol/main --with main", &["another grip"]);
    folder.edit_library(|library| grip_mut(library, "support")["with"] = "0000abcd".into());
    folder.refuses("check LIB", &[LIBRARY, "0000abcd"]);
}

/// A player takes a gun with the right hand and then the left, as the exported pack plays it. Gives the
/// degrees between its barrel and the right controller's aim.
fn played_degrees_off(
    folder: &Folder,
    rig: usize,
    prop: &str,
    barrel: Vec3,
    kind: ControllerKind,
) -> f32 {
    let pack = Pack::from_bytes(&folder.read("game.gripack")).unwrap();
    let library = Library::open(&folder.path(LIBRARY)).unwrap();
    let models = models();
    let models = Side::ALL.map(|side| models.hand(&library.rigs[rig], side).unwrap());
    let bound = Side::ALL
        .map(|side| Hand::bind(&pack, &models[side as usize].skin.skeleton, side).unwrap());
    assert!(bound.iter().all(|hand| hand.rig_id() == Some(library.rigs[rig].id)));
    let mut hands = Hands::new(&pack, bound);
    let mut props = [Prop::new(&pack, prop, 1).unwrap()];
    let mut inputs = [Input::default(); 2];
    let mut aim = Quat::IDENTITY;

    for (side, name) in [(Side::Right, "main"), (Side::Left, "support")] {
        let grip = pack.grip(prop, name).unwrap();
        let mut seated = hands.hand(side).clone();
        seated
            .grab_with(
                grip,
                Mat4::IDENTITY.to_cols_array(),
                gripwright_runtime::Transition::INSTANT,
            )
            .unwrap();
        let world_from_seated = Mat4::from_cols_array(&props[0].world_from_prop())
            * Mat4::from_cols_array(&seated.world_from_prop().unwrap()).inverse();
        let palm = world_from_seated
            * Rigid::checked(seated.world_from_joint(Joint::Palm)).unwrap().matrix();
        let palm = Rigid::new(palm.w_axis.truncate(), Quat::from_mat4(&palm).normalize());
        let controller =
            palm * grip_from_palm(side, models[side as usize].anatomy().scale()).inverse();
        let world_from_aim = controller * kind.grip_from_aim(side);
        if side == Side::Right {
            aim = world_from_aim.rotation;
        }
        for frame in 0..120 {
            let controls = Controls::new(f32::from(frame > 20), 0.0, false);
            inputs[side as usize] = Input::new(Some(controller.transform()), Some(controls))
                .with_aim(Some(world_from_aim.transform()));
            hands.update(1.0 / 90.0, &inputs, &mut props);
        }
        assert_eq!(hands.hand(side).held(), Some(grip.id()), "{prop} {side}");
    }
    let pointed = Mat4::from_cols_array(&props[0].world_from_prop()).transform_vector3(barrel);
    pointed.distance(aim * Vec3::NEG_Z).to_degrees()
}

#[test]
fn both_hands_on_a_starter_gun_leave_it_on_the_aim() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format pack -o game.gripack");
    for prop in ["pistol", "rifle"] {
        for kind in ControllerKind::ALL {
            let degrees = played_degrees_off(&folder, 0, prop, Vec3::NEG_Z, kind);
            assert!(degrees < 1.0, "{prop} on {kind:?}: {degrees}°");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_shooter_is_made_from_other_peoples_guns_on_a_hand_and_a_body() {
    let folder = Folder::empty();
    folder.ok("new LIB --hand corpus:hands/webxr-generic/left.glb --hand corpus:hands/webxr-generic/right.glb");
    folder.ok("add-prop LIB corpus:props/sniper_rifle.glb --name rifle");
    folder.ok("add-prop LIB corpus:../grasps/poly-pizza-guns/pistol.glb --name pistol --size 0.2");
    let guns = [("rifle", Vec3::NEG_Z), ("pistol", Vec3::X)];
    for (gun, _) in guns {
        folder.ok(&format!("fit LIB {gun}/main"));
        folder.ok(&format!("fit LIB {gun}/support --with main"));
    }
    let on_first_rig = || {
        let items = ["rifle/main", "rifle/support", "pistol/main", "pistol/support"];
        items.map(|item| {
            Side::ALL.map(|side| {
                folder.bake(item, side);
                folder.read("baked.glb")
            })
        })
    };
    let before = on_first_rig();

    folder.ok("add-rig LIB corpus:hands/unreal-mesh2motion/human-male.glb --name body");
    let automatic = folder.bake("rifle/support --rig body", Side::Left).joints(Side::Left);
    let farther = automatic.at(Joint::MiddleProximal).unwrap() + Vec3::NEG_Z * 0.04;
    folder.ok(&format!(
        "fit LIB rifle/support --rig body --at {},{},{}",
        farther.x, farther.y, farther.z
    ));
    assert!(
        folder
            .bake("rifle/support --rig body", Side::Left)
            .joints(Side::Left)
            .millimetres_from(&automatic)
            > 10.0
    );
    folder.ok("check LIB");
    assert_eq!(
        folder.ok("export LIB --format pack -o game.gripack").stderr.matches("FAIL").count(),
        0
    );
    assert!(on_first_rig() == before);

    for (rig, options) in ["", "--rig body"].into_iter().enumerate() {
        for (gun, barrel) in guns {
            for (kind, name) in ControllerKind::ALL.into_iter().zip(CONTROLLERS) {
                let played = played_degrees_off(&folder, rig, gun, barrel, kind);
                let item = format!("{gun}/main {options} --controller {name}");
                let baked = degrees_off(&folder, &item, Side::Left, barrel, Vec3::NEG_Z);
                println!("{item}: {played:.2}° played, {baked:.2}° baked");
                assert!(played < 1.0 && baked < 1.0, "{item}: {played}°, {baked}°");
            }
            for side in Side::ALL {
                let mm = overlap_mm(&folder, gun, side, options);
                println!("{gun} {options} {side}: {mm:.1} mm into each other");
                assert!(mm <= 3.0, "{gun} {options} {side}: {mm} mm");
            }
        }
    }
}
