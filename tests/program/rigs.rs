//! Each rig keeps its own version of a grip.

use gripwright_authoring::GripTools;
use gripwright_library::{Edit, GripEdit, Item, Library};
use gripwright_runtime::{Joint, Pack, Side, internal::grip_entry};
use serde_json::Value;

use crate::support::{Folder, LIBRARY, models};

/// Our pistol with its trigger layer and its support, on our hands and a larger pair.
fn with_two_rigs() -> Folder {
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        library["props"].as_array_mut().unwrap().truncate(1);
        let keys = library.as_object_mut().unwrap();
        for key in &["behaviors", "characters", "locomotion", "pointing"] {
            keys.remove(*key);
        }
    });
    let before = folder.library();
    folder.ok("add-rig LIB builtin:hand-left@1 builtin:hand-right@1 --name large --hand-size 0.21");
    assert_eq!(folder.library()["props"], before["props"]);
    assert_eq!(folder.library()["rigs"][0], before["rigs"][0]);
    folder
}

/// The state of each side of a grip on the larger rig.
fn states(folder: &Folder, grip: &str) -> Vec<Value> {
    let report = folder.run("check LIB --json").json();
    let rows = report["grips"].as_array().unwrap().iter();
    rows.filter(|row| row["rig"] == "large" && row["grip"] == grip)
        .map(|row| row["version"].clone())
        .collect()
}

fn baked(folder: &Folder, item: &str) -> Vec<u8> {
    folder.bake(item, Side::Right);
    folder.read("baked.glb")
}

#[test]
fn a_fit_on_a_further_rig_is_its_own_version_and_can_be_reset() {
    let folder = with_two_rigs();
    let source = folder.library();
    let first = baked(&folder, "pistol/main --layer fire=1");
    let automatic = baked(&folder, "pistol/main --rig large");
    assert_eq!(states(&folder, "pistol/main"), ["automatic"; 2]);

    folder.run("fit LIB pistol/main --rig large --roll 8");
    assert_eq!(states(&folder, "pistol/main"), ["corrected"; 2]);
    assert!(baked(&folder, "pistol/main --rig large") != automatic);
    assert!(baked(&folder, "pistol/main --layer fire=1") == first);
    let mut stored = folder.library();
    let grips = stored["props"][0]["grips"].as_array_mut().unwrap();
    let versions: Vec<_> =
        grips.iter_mut().map(|grip| grip.as_object_mut().unwrap().remove("versions")).collect();
    assert_eq!(versions[0].as_ref().unwrap()[0]["layers"][0]["name"], "fire");
    assert_eq!(stored, source);

    assert!(folder.ok("reset LIB --rig large").stdout.contains("pistol/main"));
    assert_eq!(folder.library(), source);
    assert!(baked(&folder, "pistol/main --rig large") == automatic);
}

#[test]
fn a_version_that_is_older_than_its_source_is_marked_and_still_plays() {
    let folder = with_two_rigs();
    folder.ok("fit LIB pistol/main --rig large");
    let corrected = baked(&folder, "pistol/main --rig large");
    folder.run("fit LIB pistol/main --roll 8");
    assert_eq!(states(&folder, "pistol/main"), ["outdated"; 2]);
    assert!(folder.run("check LIB").stdout.contains("older than its source grip"));
    assert!(baked(&folder, "pistol/main --rig large") == corrected);
    assert_eq!(folder.ok("reset LIB --rig large --outdated").stdout, "pistol/main\n");
    assert_eq!(states(&folder, "pistol/main"), ["automatic"; 2]);
}

#[test]
fn the_pack_holds_a_correction_for_that_rig_alone() {
    let folder = with_two_rigs();
    let hold = |rig: usize| {
        folder.ok("export LIB --format pack -o out.gripack");
        let pack = Pack::from_bytes(&folder.read("out.gripack")).unwrap();
        let rig = Library::open(&folder.path(LIBRARY)).unwrap().rigs[rig].id;
        Side::ALL.map(|side| grip_entry(pack.grip("pistol", "main").unwrap()).hold(side, Some(rig)))
    };
    let [first, further] = [hold(0), hold(1)];
    folder.run("fit LIB pistol/main --rig large --side left --roll 8");
    assert_eq!(hold(0), first);
    let [left, right] = hold(1);
    assert!(left != further[0] && right == further[1]);
}

#[test]
fn a_grip_that_is_made_on_a_further_rig_fits_both() {
    let folder = with_two_rigs();
    folder.ok("add-prop LIB builtin:bottle@1");
    folder.ok("fit LIB bottle/main --rig large");
    assert_eq!(states(&folder, "bottle/main"), ["corrected"; 2]);
    for options in ["", "--rig large"] {
        assert!(
            folder
                .bake(&format!("bottle/main {options}"), Side::Left)
                .touch(Side::Left)
                .holds_with(3)
        );
    }
}

#[test]
fn resizing_a_prop_or_removing_a_layer_outdates_no_version() {
    let folder = with_two_rigs();
    folder.ok("fit LIB pistol/main --rig large");
    let mut library = Library::open(&folder.path(LIBRARY)).unwrap();
    let (prop, grip) = library.grips().next().map(|(prop, grip)| (prop.id, grip.id)).unwrap();
    library.apply(Edit::SetPropScale(prop, 1.05)).unwrap();
    library.apply(Edit::Grip(grip, GripEdit::RemoveLayer(0))).unwrap();
    library.save(&folder.path(LIBRARY)).unwrap();
    assert_eq!(states(&folder, "pistol/main"), ["corrected"; 2]);
}

#[test]
fn another_first_rig_leaves_what_each_rig_plays() {
    let folder = with_two_rigs();
    let joints = || {
        let options = ["--rig Gripwright --layer fire=1", "--rig large --layer fire=1"];
        options.map(|options| {
            folder.bake(&format!("pistol/main {options}"), Side::Left).joints(Side::Left)
        })
    };
    let before = joints();
    let mut library = Library::open(&folder.path(LIBRARY)).unwrap();
    let [first, large] = [0, 1].map(|index| library.rigs[index].id);
    let tools = GripTools::new(models());
    tools.make_first_rig(&mut library, large).unwrap();
    library.save(&folder.path(LIBRARY)).unwrap();
    assert_eq!(library.rig().id, large);
    for (now, before) in joints().iter().zip(&before) {
        assert!(now.at(Joint::IndexTip).is_some() && now.millimetres_from(before) < 0.01);
    }

    library.apply(Edit::Remove(first)).unwrap();
    assert!(
        library
            .items()
            .all(|item| !matches!(item, Item::Grip(_, grip) if !grip.versions.is_empty()))
    );
}

#[test]
fn a_wrong_rig_is_named() {
    let folder = with_two_rigs();
    for line in [
        "fit LIB pistol/main",
        "bake LIB fist --side left -o a.glb",
        "render LIB -o a.png",
        "reset LIB",
    ] {
        folder.refuses(&format!("{line} --rig huge"), &["\"huge\"", "\"large\""]);
    }
    folder.refuses("reset LIB --rig Gripwright", &["first rig"]);
    folder.refuses("add-rig LIB builtin:hand-left@1 --name large", &["--name"]);
    folder.ok("fit LIB pistol/main --rig large");
    folder.edit_library(|library| drop(library["rigs"].as_array_mut().unwrap().pop()));
    folder.refuses("check LIB", &[LIBRARY, "version"]);
}

#[test]
fn a_fit_that_moves_nothing_leaves_a_version_outdated_and_a_support_automatic() {
    let folder = with_two_rigs();
    folder.run("fit LIB pistol/main --rig large --roll 8");
    assert_eq!(states(&folder, "pistol/support"), ["automatic"; 2]);
    folder.run("fit LIB pistol/main --roll -8");
    folder.run("fit LIB pistol/main --rig large --side left --roll 4");
    assert_eq!(states(&folder, "pistol/main"), ["outdated"; 2]);
}

#[test]
fn a_grip_with_one_hand_is_corrected_and_its_new_other_hand_outdates_nothing() {
    let folder = with_two_rigs();
    folder.ok("add-prop LIB builtin:bottle@1");
    folder.ok("fit LIB bottle/main --side right");
    folder.ok("fit LIB bottle/main --rig large --roll 5");
    folder.ok("mirror LIB bottle/main --from right");
    assert_eq!(states(&folder, "bottle/main"), ["corrected"; 2]);
}
