//! The editor's bulk actions, which have no command.

use gripwright_authoring::{AssetCache, GripTools};
use gripwright_library::{Edit, Library};
use gripwright_model::model_files;
use gripwright_runtime::Side;

use crate::support::{
    Folder, LIBRARY,
    shapes::{asset, resized},
};

#[test]
fn a_grip_is_copied_to_other_props_and_fits_them_but_replaces_no_approved_one() {
    let folder = Folder::empty();
    folder.write("hand.glb", resized("hand-right", 1.0));
    folder.write("source.glb", resized("bottle", 1.0));
    folder.write("thin.glb", resized("bottle", 0.75));
    folder.write("far.glb", asset("bottle", 1.0, glam::Quat::IDENTITY, glam::Vec3::splat(0.5)));
    folder.ok("new LIB --hand hand.glb");
    for name in ["source", "thin", "far"] {
        folder.ok(&format!("add-prop LIB {name}.glb"));
    }
    folder.ok("fit LIB source/main");

    let tools = GripTools::new(AssetCache::new(&[]));
    let mut library = Library::open(&folder.path(LIBRARY)).unwrap();
    let grip = library.props[0].grips[0].id;
    let [thin, far] = [1, 2].map(|i| library.props[i].id);
    let copy = tools.copy_grip(&mut library, grip, thin).unwrap().unwrap();
    tools.copy_grip(&mut library, grip, far).unwrap().unwrap();
    assert_eq!(tools.copy_grip(&mut library, grip, thin).unwrap(), Some(copy));
    assert_eq!(library.grips().count(), 3);

    library.apply(Edit::SetApproved(copy, true)).unwrap();
    let approved = library.clone();
    assert_eq!(tools.copy_grip(&mut library, grip, thin).unwrap(), None);
    assert!(library == approved);
    library.save(&folder.path(LIBRARY)).unwrap();
    for (item, side) in Side::ALL.into_iter().flat_map(|s| [("thin/main", s), ("far/main", s)]) {
        let touch = folder.bake(item, side).touch(side);
        assert!(touch.holds_with(3), "{item} {side}: {touch:?}");
    }
}

#[test]
fn a_folders_models_are_found_in_order_without_hidden_ones() {
    let folder = Folder::empty();
    for name in ["b.GLB", "a/z.stl", "a/z.mtl", "c.obj", "notes.txt", ".git/x.glb", "._b.glb"] {
        folder.write(name, "");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(""), folder.path("a/loop")).unwrap();
    let found = model_files(&folder.path("")).unwrap();
    assert_eq!(found, ["a/z.stl", "b.GLB", "c.obj"].map(|name| folder.path(name)));
    assert!(model_files(&folder.path("absent")).is_err());
}
