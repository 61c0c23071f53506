//! Several people on one library: `merge`, ids, and namesakes in one game.

use std::{fs, process::Command};

use gripwright_library::{Edit, GripEdit, Item, Library, LibraryFile};
use gripwright_runtime::{Side, Transition};
use serde_json::{Value, json};

use crate::support::{Folder, LIBRARY, Ran, read_json};

/// Makes the three files as git does, with no extension and in another folder, and merges them. The
/// result becomes the library.
fn merged(folder: &Folder, ours: impl FnOnce(&Folder), theirs: impl FnOnce(&Folder)) -> Ran {
    let base = folder.read(LIBRARY);
    folder.write("git/O", &base);
    ours(folder);
    folder.write("git/A", folder.read(LIBRARY));
    folder.write(LIBRARY, &base);
    theirs(folder);
    folder.write("git/B", folder.read(LIBRARY));
    let ran = folder.run("merge git/O git/A git/B");
    assert_eq!(fs::read_dir(folder.path("git")).unwrap().count(), 3);
    folder.write(LIBRARY, folder.read("git/A"));
    Library::open(&folder.path(LIBRARY)).unwrap();
    ran
}

fn edit(folder: &Folder, make: impl FnOnce(&Library) -> Edit) {
    let (mut file, mut library) = LibraryFile::open(&folder.path(LIBRARY)).unwrap();
    library.apply(make(&library)).unwrap();
    file.save(&library).unwrap();
}

fn id(library: &Library, name: &str) -> gripwright_runtime::Id {
    library
        .item_named(&name.parse().unwrap())
        .map_or_else(|| library.prop_named(name).unwrap().id, Item::id)
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|thing| thing["name"].as_str().unwrap()).collect()
}

fn moved(library: &Library, grip: &str, metres: f32) -> Edit {
    let Some(Item::Grip(_, own)) = library.item(id(library, grip)) else { panic!() };
    let mut placed = own.placed(Side::Right).unwrap();
    placed.prop_from_palm.position.y += metres;
    Edit::SetPlaced { grip: own.id, side: Side::Right, placed }
}

#[test]
fn additions_renames_and_edits_of_different_things_merge_clean_and_keep_the_files_form() {
    let folder = Folder::with_starter();
    let text =
        String::from_utf8(folder.read(LIBRARY)).unwrap().replace("  ", "\t").replace('\n', "\r\n");
    folder.write(LIBRARY, format!("\u{feff}{text}"));
    let add = |folder: &Folder, name: &str| {
        folder.write(&format!("art/{name}.glb"), crate::support::shapes::resized("mug", 1.0));
        folder.ok(&format!("add-prop LIB art/{name}.glb"));
        for item in ["mug/main", "fist"] {
            edit(folder, |library| Edit::Duplicate { item: id(library, item), prop: None });
            edit(folder, |library| Edit::Rename(id(library, &format!("{item} 2")), name.into()));
        }
    };
    let ran = merged(
        &folder,
        |folder| {
            add(folder, "ours");
            edit(folder, |library| Edit::Rename(id(library, "ball/main"), "palm".into()));
            edit(folder, |library| Edit::Remove(id(library, "phone")));
            edit(folder, |library| {
                Edit::SetTransition(id(library, "sword/main"), Transition::INSTANT)
            });
        },
        |folder| {
            add(folder, "theirs");
            edit(folder, |library| moved(library, "ball/main", 0.001));
            edit(folder, |library| Edit::Rename(id(library, "sword"), "sabre".into()));
        },
    );
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    let text = String::from_utf8(folder.read(LIBRARY)).unwrap();
    assert!(
        text.starts_with("\u{feff}{\r\n\t\"")
            && !text.contains("\n ")
            && !text.replace("\r\n", "").contains('\n')
    );
    let [library, theirs] = [LIBRARY, "git/B"]
        .map(|name| serde_json::from_slice::<Value>(&folder.read(name)[3..]).unwrap());
    let props = &library["props"];
    assert_eq!(
        names(props),
        [
            "pistol",
            "ball",
            "mug",
            "sabre",
            "bottle",
            "flashlight",
            "rifle",
            "hold",
            "door",
            "wheel",
            "ours",
            "theirs"
        ]
    );
    assert_eq!(
        (names(&props[2]["grips"]), &props[11]["model"]),
        (vec!["main", "ours", "theirs"], &json!("art/theirs.glb"))
    );
    assert!(names(&library["poses"]).ends_with(&["ours", "theirs"]));
    assert_eq!(
        (names(&props[1]["grips"]), &props[1]["grips"][0]["right"]),
        (vec!["palm"], &theirs["props"][1]["grips"][0]["right"])
    );
    assert_eq!(props[3]["grips"][0]["transition_s"], 0.0);
}

#[test]
fn where_both_changed_one_thing_both_versions_are_kept_and_named() {
    let folder = Folder::with_starter();
    let change = |metres: f32| {
        move |folder: &Folder| {
            edit(folder, |library| moved(library, "mug/main", metres));
            folder.edit_library(|library| {
                library["tolerances"]["sink_mm"] = (metres * 1000.0).round().into()
            });
        }
    };
    let ran = merged(&folder, change(0.001), change(0.002));
    assert!(
        ran.code == Some(1)
            && ran.stderr.contains("\"mug/main\"")
            && ran.stderr.contains("tolerances/sink_mm"),
        "{ran:?}"
    );
    let library = folder.library();
    let theirs = read_json(&folder.path("git/B"));
    let grips = &library["props"][2]["grips"];
    assert_eq!(names(grips), ["main", "main (theirs)"]);
    assert!(
        grips[1]["right"] == theirs["props"][2]["grips"][0]["right"]
            && grips[0]["right"] != grips[1]["right"]
    );
    assert_eq!(
        (&library["tolerances"]["sink_mm"], &library["conflicts"][0]["theirs"]),
        (&json!(1.0), &json!(2.0))
    );
}

#[test]
fn hands_that_one_side_approved_outlast_the_others_change_and_a_support_stays_with_its_own() {
    let folder = Folder::with_starter();
    let ran = merged(
        &folder,
        |folder| edit(folder, |library| Edit::SetApproved(id(library, "sword/main"), true)),
        |folder| {
            edit(folder, |library| moved(library, "sword/main", 0.001));
            folder.ok("fit LIB sword/second --with main");
        },
    );
    assert!(ran.code == Some(1) && ran.stderr.contains("\"sword/main\""), "{ran:?}");
    let grips = &folder.library()["props"][3]["grips"];
    assert_eq!(names(grips), ["main", "main (theirs)", "blade", "second"]);
    assert!(grips[0]["approved"] == true && grips[3]["with"] == grips[1]["id"]);
}

#[test]
fn a_prop_that_both_added_or_renamed_gets_the_grips_of_both() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    let add = |grip: &'static str| {
        move |folder: &Folder| {
            folder.ok("add-prop LIB builtin:ball@1");
            folder.ok(&format!("fit LIB ball/{grip}"));
        }
    };
    assert_eq!(merged(&folder, add("ours"), add("theirs")).code, Some(0));
    assert_eq!(names(&folder.library()["props"][0]["grips"]), ["ours", "theirs"]);

    let rename = |folder: &Folder, name: &str| {
        edit(folder, |library| Edit::Rename(id(library, "ball"), name.into()))
    };
    let theirs = |folder: &Folder| {
        folder.ok("fit LIB ball/third");
        rename(folder, "globe");
    };
    let ran = merged(&folder, |folder| rename(folder, "orb"), theirs);
    assert!(ran.stderr.contains("\"orb\"; theirs is kept as \"globe (theirs)\""), "{ran:?}");
    assert_eq!(names(&folder.library()["props"][0]["grips"]), ["ours", "theirs", "third"]);
}

#[test]
fn a_namesake_that_is_not_on_this_machine_keeps_its_export() {
    let folder = Folder::empty();
    for (place, prop) in [("a", "ball"), ("b", "mug")] {
        let library = format!("{place}/props.grips.json");
        folder.ok(&format!("new {library}"));
        folder.ok(&format!("add-prop {library} builtin:{prop}@1"));
        folder.ok(&format!("fit {library} {prop}/main"));
        let mut json = read_json(&folder.path(&library));
        json.as_object_mut().unwrap().shift_remove("id");
        folder.write(&library, json.to_string());
    }
    folder.ok("export a/props.grips.json --format godot -o game/grips");
    fs::remove_dir_all(folder.path("a")).unwrap();
    folder.refuses("export b/props.grips.json --format godot -o game/grips", &["the same id"]);
    folder.ok("export b/props.grips.json --format godot -o game/other");
    let [first, second] = ["grips", "other"]
        .map(|place| folder.read(&format!("game/{place}/animations/fist_left.tres")));
    assert!(first != second, "they have one uid");
}

#[test]
fn what_one_side_deleted_and_the_other_changed_or_used_is_kept() {
    let folder = Folder::with_starter();
    let ran = merged(
        &folder,
        |folder| {
            ["mug", "sword/main"]
                .into_iter()
                .for_each(|name| edit(folder, |library| Edit::Remove(id(library, name))))
        },
        |folder| {
            edit(folder, |library| moved(library, "mug/main", 0.001));
            edit(folder, |library| {
                Edit::Grip(
                    id(library, "sword/blade"),
                    GripEdit::Partner(Some(id(library, "sword/main"))),
                )
            });
        },
    );
    assert!(
        ran.code == Some(1)
            && ran.stderr.contains("\"mug\"")
            && ran.stderr.contains("\"sword/main\""),
        "{ran:?}"
    );
    let library = Library::open(&folder.path(LIBRARY)).unwrap();
    ["mug/main", "sword/main"].into_iter().for_each(|name| _ = id(&library, name));
}

#[test]
fn namesakes_that_are_added_at_once_get_their_own_ids_even_from_an_older_release() {
    for same_id in [false, true] {
        let folder = Folder::with_starter();
        let add = |model: &'static str| {
            move |folder: &Folder| {
                folder.ok(&format!("add-prop LIB builtin:{model}@1 --name cup"));
                if same_id {
                    folder.edit_library(|library| library["props"][11]["id"] = "00c0ffee".into());
                }
            }
        };
        assert_eq!(merged(&folder, add("mug"), add("bottle")).code, Some(1));
        let library = Library::open(&folder.path(LIBRARY)).unwrap();
        let added: Vec<_> = library.props[11..]
            .iter()
            .map(|prop| format!("{}={}", prop.name, prop.model.stem()))
            .collect();
        assert_eq!(added, ["cup=mug", "cup (theirs)=bottle"]);
    }
}

#[test]
fn a_grip_that_is_added_while_its_prop_is_resized_follows_the_size() {
    let folder = Folder::with_starter();
    let ran = merged(
        &folder,
        |folder| {
            edit(folder, |library| Edit::SetPropScale(id(library, "sword"), 1.25));
        },
        |folder| {
            edit(folder, |library| Edit::Duplicate {
                item: id(library, "sword/blade"),
                prop: None,
            });
        },
    );
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let props = folder.library()["props"].take();
    assert_eq!(props[3]["grips"][2]["right"], props[3]["grips"][1]["right"]);
}

#[test]
fn a_side_that_is_no_library_is_named_and_ours_is_left() {
    let folder = Folder::with_starter();
    folder.write("B", "<<<<<<< HEAD\n{}\n=======\n>>>>>>> other\n");
    folder.refuses("merge LIB LIB B", &["B: ", "conflict markers", "gripwright merge"]);
}

#[test]
#[ignore = "needs git"]
fn the_manuals_two_lines_make_git_merge_two_branches() {
    let folder = Folder::with_starter();
    let git = |line: &[&str]| {
        let mut command = Command::new("git");
        command.current_dir(folder.path("")).args([
            "-c",
            "user.name=a",
            "-c",
            "user.email=a@example.com",
        ]);
        let ran = Ran::of(command.args(line));
        assert_eq!(ran.code, Some(0), "{ran:?}");
    };
    git(&["init", "-b", "main"]);
    git(&[
        "config",
        "merge.gripwright.driver",
        &format!("'{}' merge %O %A %B", env!("CARGO_BIN_EXE_gripwright")),
    ]);
    folder.write(".gitattributes", "*.grips.json merge=gripwright\n");
    git(&["add", "."]);
    git(&["commit", "-m", "base"]);
    for (branch, prop) in [("one", "mug"), ("two", "ball")] {
        git(&["checkout", "-b", branch, "main"]);
        folder.ok(&format!("add-prop LIB builtin:{prop}@1 --name {branch}"));
        git(&["commit", "-am", branch]);
    }
    git(&["merge", "--no-edit", "one"]);
    assert!(names(&folder.library()["props"]).ends_with(&["two", "one"]));
}

#[test]
fn namesakes_never_delete_or_shadow_each_others_files() {
    for same_id in [false, true] {
        let folder = Folder::empty();
        folder.write("game/project.godot", "");
        for (name, prop) in [("a", "mug"), ("b", "ball")] {
            let library = format!("{name}/props.grips.json");
            folder.ok(&format!("new {library}"));
            folder.ok(&format!("add-prop {library} builtin:{prop}@1"));
            let mut json = read_json(&folder.path(&library));
            json.as_object_mut().unwrap().retain(|key, _| !same_id || key != "id");
            folder.write(&library, json.to_string());
        }
        folder.ok("export a/props.grips.json --format godot -o game/one/grips");
        folder.refuses(
            "export b/props.grips.json --format godot -o game/one/grips",
            &["props.grips.json"],
        );
        assert!(folder.path("game/one/grips/props/mug.tscn").is_file());
        folder.ok("export b/props.grips.json --format godot -o game/two/grips");
        let uids = ["one", "two"].map(|name| {
            String::from_utf8(folder.read(&format!("game/{name}/grips/hands/left.tscn")))
                .unwrap()
                .lines()
                .next()
                .unwrap()
                .to_owned()
        });
        assert_ne!(uids[0], uids[1]);
        fs::rename(folder.path("a"), folder.path("moved")).unwrap();
        folder.ok("export moved/props.grips.json --format godot -o game/one/grips");
    }
}
