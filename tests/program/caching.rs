//! The cache saves work, and never changes a result.

use std::{collections::BTreeMap, fs};

use crate::{
    export_files::tree,
    support::{Folder, Ran, shapes::resized},
};

fn with_two_props() -> Folder {
    let folder = Folder::with_prop("ball");
    folder.write("bottle.glb", resized("bottle", 1.0));
    folder.ok("add-prop LIB bottle.glb");
    folder.ok("add-rig LIB builtin:hand-left@1 builtin:hand-right@1 --name small --hand-size 0.17");
    ["ball", "bottle"].iter().for_each(|prop| _ = folder.ok(&format!("fit LIB {prop}/main")));
    folder
}

fn run(folder: &Folder, line: &str) -> Ran {
    Ran::of(folder.command(line).env("GRIPWRIGHT_CACHE", folder.path("cache")))
}

/// What a check says, and the pack.
fn results(folder: &Folder) -> (String, Vec<u8>) {
    let checked = run(folder, "check LIB --json");
    assert_eq!(run(folder, "export LIB --format pack -o a.gripack").code, Some(0));
    (format!("{checked:?}"), folder.read("a.gripack"))
}

fn entries(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    tree(&folder.path("cache"))
}

#[test]
fn a_cache_that_is_warm_damaged_or_out_of_reach_gives_the_same_results() {
    let folder = with_two_props();
    let cold = results(&folder);
    assert!(results(&folder) == cold);
    for (number, (name, mut bytes)) in entries(&folder).into_iter().enumerate() {
        match (number % 3, bytes.iter().rposition(u8::is_ascii_digit)) {
            (0, Some(digit)) => bytes[digit] ^= 1,
            (1, _) => bytes.truncate(bytes.len() / 2),
            _ => bytes.clear(),
        }
        folder.write(&format!("cache/{name}"), bytes);
    }
    assert!(results(&folder) == cold);
    fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("cache", "a file in the way");
    assert!(results(&folder) == cold);
}

#[test]
fn only_the_edited_grip_is_worked_out_again() {
    let folder = with_two_props();
    results(&folder);
    let before = entries(&folder);
    folder.edit_library(|library| {
        library["props"][0]["name"] = "orb".into();
        library["props"][0]["grips"][0]["approved"] = true.into();
    });
    results(&folder);
    assert!(entries(&folder) == before);
    folder.edit_library(|library| {
        library["props"][1]["grips"][0]["right"]["joints_deg"]["ring_distal"][0] = 20.into()
    });
    results(&folder);
    // On each of two rigs a check and its aims, and on the second a refit of each side.
    assert_eq!(entries(&folder).len(), before.len() + 6);
}

#[test]
fn a_model_that_changes_under_its_old_size_and_time_is_checked_again() {
    let folder = with_two_props();
    folder.write("bottle.glb", resized("bottle", 1.03125));
    let file = || fs::File::options().write(true).open(folder.path("bottle.glb")).unwrap();
    let then = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
    file().set_modified(then).unwrap();
    let before = run(&folder, "check LIB").stdout;
    let length = folder.read("bottle.glb").len();
    fs::remove_file(folder.path("bottle.glb")).unwrap();
    folder.write("bottle.glb", resized("bottle", 1.53125));
    file().set_modified(then).unwrap();
    assert_eq!(folder.read("bottle.glb").len(), length);
    let after = run(&folder, "check LIB");
    assert!(after.code == Some(1) && after.stdout != before, "{after:?}");
}
