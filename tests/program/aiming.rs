//! Props point where the controller does.

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Model, Trs};
use gripwright_runtime::{Joint, Pack, Side, internal::grip_entry};
use serde_json::{Value, json};

use crate::support::{Folder, read_json, repository};

pub const CONTROLLERS: [&str; 4] = ["touch", "index", "vive", "wmr"];

/// The degrees between a direction of a baked prop and one of the controller's aim space.
pub fn degrees_off(folder: &Folder, item: &str, side: Side, axis: Vec3, wanted: Vec3) -> f32 {
    let prop = item.split('/').next().unwrap();
    let aim_from_prop = folder.bake(item, side).place_of(prop);
    aim_from_prop.transform_vector3(axis).normalize().distance(wanted).to_degrees()
}

/// The starter library as it was before grips had aims.
fn without_aims() -> Folder {
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        for prop in library["props"].as_array_mut().unwrap() {
            for grip in prop["grips"].as_array_mut().unwrap() {
                grip.as_object_mut().unwrap().remove("aim");
            }
        }
    });
    folder
}

fn checked(folder: &Folder, options: &str, grip: &str) -> Value {
    let report = folder.ok(&format!("check LIB --json {options}")).json();
    let is_it = |row: &&Value| row["grip"] == grip && row["side"] == "right";
    report["grips"].as_array().unwrap().iter().find(is_it).unwrap().clone()
}

#[test]
fn the_starter_props_point_along_every_controllers_aim() {
    let folder = Folder::with_starter();
    for (controller, side) in CONTROLLERS.into_iter().zip(Side::ALL.repeat(2)) {
        let rows = [
            ("pistol/main", Vec3::NEG_Z, Vec3::NEG_Z),
            ("pistol/main", Vec3::Y, Vec3::Y),
            ("pistol/support", Vec3::NEG_Z, Vec3::NEG_Z),
            ("rifle/main", Vec3::NEG_Z, Vec3::NEG_Z),
            ("flashlight/main", Vec3::NEG_Z, Vec3::NEG_Z),
            ("mug/main", Vec3::Y, Vec3::Y),
        ];
        for (grip, axis, wanted) in rows {
            let degrees = degrees_off(
                &folder,
                &format!("{grip} --controller {controller}"),
                side,
                axis,
                wanted,
            );
            assert!(degrees < 1.0, "{grip} on {controller}, {side}: {degrees}°");
        }
    }
}

#[test]
fn turning_leaves_the_fingers_on_the_prop() {
    let folder = Folder::with_starter();
    let plain = folder.bake("flashlight/main", Side::Left).joints(Side::Left);
    let turned = folder.bake("flashlight/main --controller vive", Side::Left);
    let prop_from_aim = turned.place_of("flashlight").inverse();
    let on_prop = turned.joints(Side::Left).moved(|point| prop_from_aim.transform_point3(point));
    assert!(on_prop.millimetres_from(&plain) < 0.01);
}

#[test]
fn a_stored_library_plays_as_it_did_until_its_aims_are_found() {
    let folder = without_aims();
    let off = || {
        degrees_off(
            &folder,
            "pistol/main --controller touch",
            Side::Right,
            Vec3::NEG_Z,
            Vec3::NEG_Z,
        )
    };
    assert!(off() > 5.0);
    let row = checked(&folder, "", "pistol/main");
    assert!(row["aim"]["set"] == false && row["aim"]["turn_deg"].as_f64().unwrap() > 5.0, "{row}");
    assert!(folder.ok("check LIB").stderr.contains("`gripwright aim`"));
    folder.ok("refit LIB");
    folder.ok("fit LIB pistol/main");
    assert!(off() > 5.0);

    let said = folder.ok("aim LIB").stdout;
    assert!(off() < 1.0);
    assert!(
        said.contains("pistol/main right") && !said.contains("sword") && !said.contains("ball"),
        "{said}"
    );
    assert_eq!(folder.ok("check LIB").stderr, "");
}

#[test]
fn check_reports_the_turn_that_the_runtime_makes() {
    let [aimed, plain] = [Folder::with_starter(), without_aims()];
    for controller in CONTROLLERS {
        let [with, without] = [&aimed, &plain].map(|folder| {
            let baked =
                folder.bake(&format!("flashlight/main --controller {controller}"), Side::Right);
            Quat::from_mat4(&baked.place_of("flashlight"))
        });
        let row = checked(&aimed, &format!("--controller {controller}"), "flashlight/main");
        let reported = row["aim"]["turn_deg"].as_f64().unwrap() as f32;
        assert!((with.angle_between(without).to_degrees() - reported).abs() < 0.2, "{row}");
    }
    assert_eq!(checked(&aimed, "", "ball/main")["aim"], Value::Null);
}

#[test]
fn a_fit_aims_a_gun_however_its_model_is_turned() {
    let folder = Folder::empty();
    let rotation = Quat::from_euler(glam::EulerRot::YXZ, 2.1, 0.7, -1.3);
    let mut model = Model::default();
    let place = Trs { rotation, translation: Vec3::new(0.3, -0.1, 0.2), ..Trs::default() };
    model.append(&Model::load(&repository("assets/pistol.glb")).unwrap(), "turned", place);
    folder.write("gun.glb", model.to_glb().unwrap());
    for line in &["new LIB", "add-prop LIB gun.glb", "fit LIB gun/main"] {
        folder.ok(line);
    }
    for side in Side::ALL {
        for axis in [Vec3::NEG_Z, Vec3::Y] {
            let degrees =
                degrees_off(&folder, "gun/main --controller index", side, rotation * axis, axis);
            assert!(degrees < 1.0, "{side}: {degrees}°");
        }
    }
}

#[test]
fn an_aim_that_the_author_set_or_cleared_outlasts_every_fit() {
    let folder = Folder::with_starter();
    folder.ok("aim LIB pistol/main --forward 0,1,-1");
    folder.ok("aim LIB flashlight/main --clear");
    for line in
        &["fit LIB pistol/main --kind pistol", "fit LIB flashlight/main --roll 10", "aim LIB"]
    {
        folder.ok(line);
    }
    let axis = Vec3::new(0.0, 1.0, -1.0);
    assert!(
        degrees_off(&folder, "pistol/main --controller wmr", Side::Left, axis, Vec3::NEG_Z) < 0.01
    );
    assert_eq!(checked(&folder, "", "flashlight/main")["aim"]["set"], false);

    folder.ok("aim LIB flashlight/main");
    assert_eq!(checked(&folder, "", "flashlight/main")["aim"]["set"], true);
    folder.refuses("aim LIB pistol/main --forward 0,2,0", &["parallel"]);
    folder.refuses("aim LIB pistol/support --forward 0,0,1", &["supporting"]);
    folder.edit_library(|library| {
        library["props"][0]["grips"][0]["aim"]["left"]["up"] = json!([0, 0, 0])
    });
    folder.refuses("check LIB", &["game.grips.json", "\"up\""]);
}

#[test]
fn bake_plays_a_layer_with_its_part() {
    let folder = Folder::with_starter();
    let baked = ["", "--layer fire=0", "--layer fire=0.5", "--layer fire=1"]
        .map(|options| folder.bake(&format!("pistol/main {options}"), Side::Right));
    let tips = baked.each_ref().map(|scene| scene.joints(Side::Right).at(Joint::IndexTip).unwrap());
    let travel = tips.map(|tip| tip.distance(tips[0]) * 1000.0);
    assert!(
        travel[1] < 0.01 && travel[3] > 2.0 && (travel[2] / travel[3] - 0.5).abs() < 0.1,
        "{travel:?}"
    );
    let [rest, .., pulled]: [Mat4; 4] = baked.each_ref().map(|scene| scene.place_of("trigger"));
    assert!(!rest.abs_diff_eq(pulled, 0.01));
    assert!(baked[3].touch(Side::Right).holds_with(4));
    folder.refuses(
        "bake LIB pistol/main --side left --layer reload=1 -o out.glb",
        &["\"reload\"", "\"fire\""],
    );
    assert_eq!(
        folder.run("bake LIB pistol/main --side left --layer fire=2 -o out.glb").code,
        Some(2)
    );
}

#[test]
fn every_export_carries_the_aim() {
    let folder = Folder::with_starter();
    folder.ok("aim LIB pistol/main --forward 0,0.6,-0.8");
    let is_forward = |numbers: &Value| {
        let axis = Vec3::from([0, 1, 2].map(|index| numbers[index].as_f64().unwrap() as f32));
        axis.abs_diff_eq(Vec3::new(0.0, 0.6, -0.8), 1e-5)
    };
    for (format, output) in
        [("json", "out.json"), ("gltf", "out.gltf"), ("unity", "unity"), ("godot", "godot")]
    {
        folder.ok(&format!("export LIB --format {format} -o {output}"));
    }
    let grips = read_json(&folder.path("out.json"))["props"][0]["grips"].take();
    assert!(is_forward(&grips[0]["aim"]["left"]["forward"]) && grips[1]["with"] == 0);
    let gltf = read_json(&folder.path("out.gltf"));
    let attach = gltf["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == "pistol/main right attach");
    assert!(is_forward(&attach.unwrap()["extras"]["gripwright"]["aim"]["forward"]));
    let pack = Pack::from_bytes(&folder.read("unity/Pack.bytes")).unwrap();
    let aim = grip_entry(pack.grip("pistol", "main").unwrap()).aims[0].unwrap();
    assert!(aim.forward.abs_diff_eq(Vec3::new(0.0, 0.6, -0.8), 1e-3));
    let points = String::from_utf8(folder.read("godot/grab_points/pistol.tscn")).unwrap();
    assert_eq!(points.matches("point_from_aim").count(), 2);
}
