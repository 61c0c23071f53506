//! What `bake` makes of every model of the corpus, in the Khronos validator.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use gripwright_model::EXTENSIONS;

use crate::support::{Folder, Ran, corpus, repository};

fn models_in(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| models_in(&entry.unwrap().path())).collect(),
        _ if EXTENSIONS.iter().any(|it| path.extension() == Some(it.as_ref())) => vec![path.into()],
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "needs the corpus and the glTF validator"]
fn every_model_bakes_as_a_hand_or_a_prop_into_valid_gltf_with_no_extensions() {
    let output = Folder::empty();
    let mut baked = Vec::new();
    for (index, path) in models_in(&corpus("")).iter().enumerate() {
        let folder = Folder::with_starter();
        let model = format!("'{}'", path.display());
        let item = if folder.ok(&format!("inspect {model} --json")).json()["hands"][0].is_object() {
            format!("bottle/main --hand {model}")
        } else {
            folder.ok(&format!("add-prop LIB {model} --name thing --size 0.2"));
            folder.ok("import LIB builtin:hand-left@1 thing/main");
            "thing/main".into()
        };
        let file = output.path(&format!("{index} {}.glb", path.file_name().unwrap().display()));
        folder.ok(&format!("bake LIB {item} --side left -o '{}'", file.display()));
        let is_plain = !std::fs::read(&file).unwrap().windows(11).any(|it| it == b"\"extensions");
        assert!(is_plain, "{model}");
        baked.push(file);
    }
    assert!(baked.len() > 80);
    let ran = Ran::of(Command::new(repository("tools/gltf-validator")).args(&baked));
    assert_eq!(ran.code, Some(0), "{ran:?}");
}
