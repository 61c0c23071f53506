//! No command and no save drops somebody's work.

use std::fs;

use gripwright_library::{Edit, LibraryFile};
use gripwright_runtime::Side;

use crate::support::{Folder, LIBRARY, shapes::resized};

#[test]
fn an_approved_grip_is_changed_only_by_force() {
    let folder = Folder::with_prop("bottle");
    folder.ok("fit LIB bottle/main");
    folder.ok("bake LIB fist --side right -o fist.glb");
    folder.edit_library(|library| library["props"][0]["grips"][0]["approved"] = true.into());
    folder.ok("fit LIB bottle/main");
    for line in [
        "fit LIB bottle/main --roll 10",
        "import LIB fist.glb bottle/main",
        "mirror LIB bottle/main --from right --plane y",
    ] {
        folder.refuses(line, &["bottle/main is approved", "--force"]);
    }
    folder.ok("fit LIB bottle/main --roll 10 --force");
    assert!(folder.library()["props"][0]["grips"][0]["approved"].is_null());
}

#[test]
fn a_new_grasp_leaves_another_hand_that_was_made_on_its_own() {
    let folder = Folder::with_prop("bottle");
    folder.ok("fit LIB bottle/main");
    folder.ok("fit LIB bottle/main --side left --roll 30");
    let left = || folder.library()["props"][0]["grips"][0]["left"].take();
    let before = left();
    assert!(folder.ok("fit LIB bottle/main --roll 10").stderr.contains("left hand"));
    assert_eq!(left(), before);
    folder.ok("fit LIB bottle/main --roll 10 --force");
    assert_eq!(left(), "mirror");
}

#[test]
fn an_overwritten_version_outlasts_later_saves() {
    let folder = Folder::with_prop("mug");
    let (mut file, mut library) = LibraryFile::open(&folder.path(LIBRARY)).unwrap();
    folder.ok("add-prop LIB builtin:ball@1");
    let theirs = folder.read(LIBRARY);
    let kept = file.overwrite(&library).unwrap().unwrap();
    for name in ["cup", "beaker"] {
        library.apply(Edit::Rename(library.props[0].id, name.into())).unwrap();
        file.save(&library).unwrap();
    }
    assert!(
        kept == folder.path("game.overwritten-1.grips.json") && fs::read(kept).unwrap() == theirs
    );
}

#[test]
fn a_save_clears_what_killed_saves_left_and_nothing_else() {
    let folder = Folder::with_prop("mug");
    let names = [
        ".gripwright-a1B2c3",
        ".gripwright-inUse0",
        ".gripwright-godot.json",
        ".gripwright-my-notes",
    ];
    for name in &names {
        folder.write(name, "x");
    }
    let in_use = fs::File::open(folder.path(names[1])).unwrap();
    in_use.lock().unwrap();
    folder.ok("add-prop LIB builtin:ball@1");
    assert_eq!(names.map(|name| folder.path(name).exists()), [false, true, true, true]);
}

#[cfg(unix)]
#[test]
fn a_path_through_a_link_is_stored_as_it_was_given() {
    let folder = Folder::empty();
    folder.write("disk/art/mug.glb", resized("mug", 1.0));
    folder.ok("new project/grips/a.grips.json");
    for (target, link) in [("disk/art", "project/art"), ("project", "shortcut")] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    for root in ["project", "shortcut"] {
        folder.ok(&format!("add-prop {root}/grips/a.grips.json {root}/art/mug.glb --name {root}"));
    }
    let library = crate::support::read_json(&folder.path("project/grips/a.grips.json"));
    assert_eq!([0, 1].map(|index| &library["props"][index]["model"]), ["../art/mug.glb"; 2]);
}

#[test]
fn an_export_of_any_size_names_every_grip_that_fails_and_every_model_that_it_cannot_read() {
    let folder = Folder::with_prop("ball");
    folder.ok("fit LIB ball/main");
    folder.write("mug.glb", resized("mug", 1.0));
    folder.ok("add-prop LIB mug.glb");
    folder.write("mug.glb", "version https://git-lfs.github.com/spec/v1\n");
    let (mut file, mut library) = LibraryFile::open(&folder.path(LIBRARY)).unwrap();
    let grip = library.props[0].grips[0].id;
    let mut placed = library.props[0].grips[0].placed(Side::Right).unwrap();
    placed.prop_from_palm.position *= 0.7;
    library.apply(Edit::SetPlaced { grip, side: Side::Right, placed }).unwrap();
    (0..39).for_each(|_| _ = library.apply(Edit::Duplicate { item: grip, prop: None }).unwrap());
    file.save(&library).unwrap();
    let said = folder.ok("export LIB --format pack -o a.gripack").stderr;
    assert!(said.matches("FAIL ball/").count() == 40 && said.contains("Git LFS"), "{said}");
}

#[test]
fn a_replay_fails_with_a_scripts_error_even_after_the_hand_has_let_go() {
    let folder = Folder::with_starter();
    folder.write("bad.lua", "function shoot() error('jammed') end\n");
    folder.edit_library(|library| {
        let on_grip = library["behaviors"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .find(|behavior| behavior["plays_on"].is_object());
        on_grip.unwrap()["script"] = "bad.lua".into();
    });
    let ran = folder.run(&format!(
        "replay '{}' LIB",
        crate::support::repository("poses/starter.griptake").display()
    ));
    assert!(
        ran.code == Some(1)
            && ran.stderr.contains("jammed")
            && ran.stdout.contains("release pistol"),
        "{ran:?}"
    );
}
