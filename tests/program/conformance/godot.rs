//! The Godot addon in real Godot. It needs `cargo build` in `crates/godot`.

use std::{fs, process::Command};

use super::{assert_conforms, scenes};
use crate::support::{Folder, Ran, repository};

/// A project with the export in a folder of it, and the tests' scripts.
fn project(folder: &Folder, export: &str) {
    fs::create_dir_all(folder.path("libraries/linux-x86_64")).unwrap();
    fs::copy(
        repository("crates/godot/target/debug/libgripwright_godot.so"),
        folder.path("libraries/linux-x86_64/libgripwright_godot.so"),
    )
    .unwrap();
    let ran = Ran::of(
        folder
            .command(&format!("export LIB --format godot-addon -o {export}"))
            .env("GRIPWRIGHT_GODOT_LIBRARIES", folder.path("libraries")),
    );
    assert!(ran.code == Some(0) && !ran.stderr.contains("xtask"), "{ran:?}");
    for entry in fs::read_dir(repository("tests/engines/godot-addon")).unwrap().map(Result::unwrap)
    {
        fs::copy(entry.path(), folder.path("project").join(entry.file_name())).unwrap();
    }
    // Godot aborts as it leaves an import in which it first met an extension.
    fs::create_dir_all(folder.path("project/.godot")).unwrap();
    folder.write(
        "project/.godot/extension_list.cfg",
        format!("res:/{}/addons/gripwright/gripwright.gdextension\n", &export["project".len()..]),
    );
    let ran = Ran::of(godot(folder).arg("--import"));
    assert!(
        !ran.stderr.contains("SCRIPT ERROR") && !ran.stderr.contains("Parse Error"),
        "{}",
        ran.stderr
    );
}

fn godot(folder: &Folder) -> Command {
    let mut command = Command::new(repository("tools/godot4"));
    command.args(["--xr-mode", "off", "--path"]).arg(folder.path("project"));
    command
}

#[test]
#[ignore = "needs Godot"]
fn the_nodes_play_every_scene_as_the_runtime_does() {
    let folder = scenes::library();
    fs::create_dir_all(folder.path("project")).unwrap();
    folder.write("project/project.godot", "config_version=5\n");
    project(&folder, "project/grips");
    assert!(!folder.path("project/grips/project.godot").exists());
    assert_conforms("Godot", &folder, |scene| {
        let mut command = godot(&folder);
        command.args(["-s", "conformance.gd", "--"]).arg(scene);
        command
    });
}

#[test]
#[ignore = "needs Godot"]
fn in_the_demo_the_table_stops_a_bottle_which_is_then_thrown_and_a_new_export_is_taken() {
    let folder = Folder::with_starter();
    project(&folder, "project");
    folder.edit_library(|library| library["props"][4]["grips"][0]["name"] = "renamed".into());
    folder.ok("export LIB --format godot-addon -o newer");
    let ran = Ran::of(
        godot(&folder)
            .args(["--fixed-fps", "90", "-s", "demo_test.gd", "--"])
            .arg(folder.path("newer/pack.tres")),
    );
    println!("{}", ran.stdout);
    assert!(
        ran.stdout.contains("passed") && !ran.stderr.contains("ERROR"),
        "{}\n{}",
        ran.stdout,
        ran.stderr
    );
}

#[test]
fn an_export_with_no_libraries_names_the_command_that_builds_them() {
    let folder = Folder::with_starter();
    let ran = Ran::of(
        folder
            .command("export LIB --format godot-addon -o out")
            .env("GRIPWRIGHT_GODOT_LIBRARIES", folder.path("none")),
    );
    assert!(ran.code == Some(0) && ran.stderr.contains("cargo xtask godot"), "{ran:?}");
}
