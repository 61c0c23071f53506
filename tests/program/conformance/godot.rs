//! The Godot addon in real Godot. It needs `cargo build` in `crates/godot`.

use std::{fs, process::Command};

use glam::{Quat, Vec3};
use gripwright_runtime::{Side, internal::Rigid};
use serde_json::Value;

use super::{assert_conforms, scenes};
use crate::support::{
    Folder, Ran,
    monado::{Monado, Running, eventually},
    repository,
};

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

#[track_caller]
fn assert_passed(ran: &Ran) {
    assert!(
        ran.stdout.contains("passed") && !ran.stderr.contains("ERROR"),
        "{}\n{}",
        ran.stdout,
        ran.stderr
    );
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
    assert_passed(&ran);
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

#[test]
#[ignore = "needs Godot and Monado"]
fn the_demo_takes_a_bottle_by_a_controller_and_follows_a_bare_hand_through_monado() {
    let monado = Monado::of_this_run();
    let folder = Folder::with_starter();
    project(&folder, "project");
    let mut command = Command::new(repository("tools/godot4"));
    command.args([
        "--audio-driver",
        "Dummy",
        "--resolution",
        "320x240",
        "-s",
        "xr_test.gd",
        "--path",
    ]);
    command
        .arg(folder.path("project"))
        .env("GODOT_WINDOW", "1")
        .env("XDG_DATA_HOME", folder.path("data"));
    let _godot = Running(command.spawn().unwrap());
    let point = |state: &Value, key: &str| {
        serde_json::from_value::<[f32; 3]>(state[key].clone()).map_or(Vec3::NAN, Vec3::from)
    };
    let wait = |what: &str, holds: &dyn Fn(&Value) -> bool| {
        eventually(what, || {
            let state =
                serde_json::from_slice(&fs::read(folder.path("project/state.json")).ok()?).ok();
            state.filter(holds)
        })
    };

    let bottle = point(&wait("the session", &|_| true), "bottle");
    monado.place(Side::Right, Rigid::new(bottle, Quat::IDENTITY));
    // An Index controller's handle that is merely held takes nothing.
    monado.set("right.squeeze=1");
    let is_at_bottle = |state: &Value| point(state, "middle_proximal").distance(bottle) < 0.1;
    assert_eq!(
        wait("the choice", &|state| state["chosen"] == true && is_at_bottle(state))["held"],
        ""
    );
    monado.set("right.squeeze_force=1");
    wait("the grab", &|state| state["held"] == "bottle");
    monado.place(Side::Right, Rigid::new(bottle + Vec3::Y * 0.3, Quat::IDENTITY));
    wait("the lift", &|state| (point(state, "bottle").y - bottle.y - 0.3).abs() < 0.08);
    monado.set("right.squeeze=0 right.squeeze_force=0");
    wait("the release", &|state| state["held"] == "");

    for (curl, reach) in [("0,0,0,0,0", 0.16..0.21), ("1,1,1,1,1", 0.03..0.13)] {
        monado.set(&format!("right.active=0 right.hand_tracking_active=1 right.curl={curl} right.position=0,1.5,-0.3"));
        wait("the bare hand", &|state| {
            let tip = point(state, "middle_tip");
            reach.contains(&tip.distance(point(state, "wrist")))
                && tip.distance(point(state, "tracked_tip")) < 0.025
        });
    }
}

#[test]
#[ignore = "needs Godot"]
fn props_and_hands_are_spawned_freed_hidden_and_teleported() {
    let folder = Folder::with_starter();
    project(&folder, "project");
    let ran = Ran::of(godot(&folder).args([
        "--fixed-fps",
        "90",
        "--quit-after",
        "2000",
        "-s",
        "lifecycle_test.gd",
    ]));
    assert_passed(&ran);
}

#[test]
fn the_project_file_is_the_users_and_a_second_addon_in_the_project_is_named() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format godot-addon -o game");
    folder.write("game/project.godot", "config_version=5\n");
    assert!(!folder.ok("export LIB --format godot-addon -o game").stderr.contains("one copy"));
    assert!(
        folder.read("game/project.godot") == b"config_version=5\n"
            && !folder.path("game/project.godot~").exists()
    );
    assert!(folder.ok("export LIB --format godot-addon -o game/more").stderr.contains("one copy"));
}
