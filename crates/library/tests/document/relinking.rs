//! Finding models and scripts that have moved.

use std::path::{Path, PathBuf};

use gripwright_library::{Edit, Library, ModelRef, Move, Rig, RigHand};
use tempfile::{TempDir, tempdir};

use crate::{behaviors::staged, fixture::*};

fn folder_with(files: &[&str]) -> (TempDir, PathBuf) {
    let folder = tempdir().expect("a folder");
    let root = dunce::canonicalize(folder.path()).expect("its path");
    for file in files {
        gripwright_library::write_atomically(&root.join(file), b"").expect("a file");
    }
    (folder, root)
}

fn with_props(root: &Path, files: &[&str]) -> Library {
    let mut library = sample().0;
    for file in files {
        let model = ModelRef::File(root.join(file));
        add(&mut library, Edit::AddProp { name: "prop".into(), model, scale: 1.0 });
    }
    library
}

fn moves(root: &Path, pairs: &[[&str; 2]]) -> Vec<Move> {
    pairs.iter().map(|[from, to]| Move { from: root.join(from), to: root.join(to) }).collect()
}

#[test]
fn one_located_file_brings_back_hands_props_characters_clips_and_scripts_and_changes_nothing_else()
{
    let (_folder, root) = folder_with(&[
        "new/body.glb",
        "new/props/mug.glb",
        "new/hero.glb",
        "new/clips/run.fbx",
        "new/scripts/walk.lua",
    ]);
    let [mut library, expected] = ["old", "new"].map(|name| {
        let mut library = staged(&root.join(name)).0;
        let folder = root.join(name);
        let hand = RigHand { scale: 0.01, ..RigHand::new(ModelRef::File(folder.join("body.glb"))) };
        add(&mut library, Edit::AddRig(Rig::new("body", [Some(hand.clone()), Some(hand)])));
        let model = ModelRef::File(folder.join("props/mug.glb"));
        library.apply(Edit::SetPropModel(library.props[0].id, model)).unwrap();
        library
    });
    assert_eq!(library.missing_files().len(), 5);
    let found =
        library.found_with(&root.join("old/props/mug.glb"), &root.join("new/props/mug.glb"));
    library.apply(Edit::Relink(found)).unwrap();
    assert_eq!(but_for_ids(&library), but_for_ids(&expected));
}

#[test]
fn files_that_were_gathered_in_one_folder_are_found_beside_a_renamed_one() {
    let (_folder, root) = folder_with(&["new/cup.glb", "new/sword.glb"]);
    let library = with_props(&root, &["a/mug.glb", "b/sword.glb", "c/gone.glb"]);
    assert_eq!(
        library.found_with(&root.join("a/mug.glb"), &root.join("new/cup.glb")),
        moves(&root, &[["a/mug.glb", "new/cup.glb"], ["b/sword.glb", "new/sword.glb"]])
    );
}

#[test]
fn a_search_tells_namesakes_apart_by_their_folders_and_never_guesses() {
    let (_folder, root) = folder_with(&[
        "new/axe/scene.gltf",
        "new/bow/scene.gltf",
        "new/deep/er/MUG.GLB",
        "new/.cache/mug.glb",
        "new/x/twin.glb",
        "new/y/twin.glb",
        "new/used.glb",
    ]);
    let lost = ["axe/scene.gltf", "bow/scene.gltf", "cap/scene.gltf", "mug.glb", "twin.glb"];
    let library = with_props(&root, &[&lost[..], &["used.glb", "new/used.glb"]].concat());
    let expected = [
        ["axe/scene.gltf", "new/axe/scene.gltf"],
        ["bow/scene.gltf", "new/bow/scene.gltf"],
        ["mug.glb", "new/deep/er/MUG.GLB"],
    ];
    assert_eq!(library.found_in(&root), moves(&root, &expected));
}
