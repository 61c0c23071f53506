//! `xr` and `doctor` against Monado.

use std::{fs::File, thread, time::Duration};

use glam::{Quat, Vec3};
use gripwright_library::{Item, Library};
use gripwright_runtime::{Side, internal::Rigid};
use serde_json::json;

use crate::support::{
    Folder, LIBRARY, MECHANISMS, PROPS, Ran,
    desktop::{self, compositor, keep},
    monado::{Monado, Preview, eventually, triple},
    rehearsal::Rehearsal,
};

#[track_caller]
fn expect(preview: &Preview, event: &str, side: Side, prop: &str) {
    let grip = match prop {
        "door" => "door/lever".into(),
        "wheel" => "wheel/top".into(),
        _ => format!("{prop}/main"),
    };
    assert_eq!(preview.event(), json!({ "event": event, "side": side.name(), "grip": grip }));
}

fn squeeze_at(monado: &Monado, side: Side, point: Vec3, rotation: Quat) {
    let position = triple(point);
    let axis = triple(rotation.xyz());
    let w = rotation.w;
    monado
        .set(&format!("{side}.position={position} {side}.orientation={axis},{w} {side}.squeeze=1 {side}.squeeze_force=1"));
}

#[test]
#[ignore = "needs Monado"]
fn either_hand_grabs_each_starter_prop_however_it_is_turned() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let preview = Preview::start(&mut folder.command("xr --json"));
    assert!(preview.props.iter().map(|prop| &prop.0).eq(PROPS.iter().chain(&MECHANISMS)));
    let mut turn = Quat::IDENTITY;
    for side in Side::ALL {
        for (name, point) in &preview.props {
            assert!(point.y > 0.8 && point.distance(Vec3::new(0.0, 1.4, 0.0)) < 0.7, "{point}");
            squeeze_at(&monado, side, *point, turn);
            expect(&preview, "grab", side, name);
            monado.set(&format!("{side}.squeeze=0 {side}.squeeze_force=0"));
            expect(&preview, "release", side, name);
            turn = (Quat::from_rotation_x(1.9) * turn * Quat::from_rotation_y(0.8)).normalize();
        }
    }
}

#[test]
#[ignore = "needs Monado"]
fn an_index_handle_that_is_merely_held_grabs_nothing() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let preview = Preview::start(&mut folder.command("xr --json"));
    let held = &preview.props[0];
    let forced = &preview.props[1];
    monado.set(&format!("left.position={} left.squeeze=1", triple(held.1)));
    squeeze_at(&monado, Side::Right, forced.1, Quat::IDENTITY);
    expect(&preview, "grab", Side::Right, &forced.0);
    monado.set("right.squeeze_force=0 left.squeeze_force=0.5");
    expect(&preview, "grab", Side::Left, &held.0);
    monado.set("right.squeeze=0");
    expect(&preview, "release", Side::Right, &forced.0);
}

#[test]
#[ignore = "needs Monado"]
fn a_session_that_starts_on_the_desk_is_ready_again_when_the_headset_is_put_on() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    monado.set("head.position=1,0.8,0");
    let preview = Preview::start(&mut folder.command("xr --json"));
    monado.set("head.position=-1,1.7,0.5 head.orientation=0,1,0,0");
    let ready = preview.event();
    let point: [f32; 3] = serde_json::from_value(ready["props"]["pistol"].clone()).unwrap();
    let from_eyes = Vec3::from(point) - Vec3::new(-1.0, 1.7, 0.5);
    assert!(from_eyes.z > 0.0 && from_eyes.length() < 0.7, "{ready}");
    squeeze_at(&monado, Side::Right, point.into(), Quat::IDENTITY);
    expect(&preview, "grab", Side::Right, "pistol");
}

#[test]
#[ignore = "needs Monado"]
fn a_tracked_hand_grabs_by_closing_and_lets_go_by_opening() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    monado.set("left.active=0 right.active=0 left.position=0,0,2 right.position=0,0,2");
    let preview = Preview::start(&mut folder.command("xr --json"));
    for (side, (name, point)) in Side::ALL.into_iter().zip(&preview.props) {
        // Monado's pose is the wrist's, with the fingers along −Z and the palm down.
        let wrist = triple(*point + Vec3::new(0.0, 0.03, 0.08));
        monado.set(&format!("{side}.position={wrist} {side}.curl=1,1,1,1,1"));
        expect(&preview, "grab", side, name);
        monado.set(&format!("{side}.curl=0,0,0,0,0"));
        expect(&preview, "release", side, name);
    }
}

#[test]
#[ignore = "needs Monado"]
fn a_ray_pulls_in_the_far_prop_that_it_points_at() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let preview = Preview::start(&mut folder.command("xr --json"));
    let from = Vec3::new(0.0, 1.9, 0.8);
    for (name, point) in [&preview.props[3], &preview.props[5]] {
        let aim = Quat::from_rotation_arc(Vec3::NEG_Z, (*point - from).normalize());
        squeeze_at(&monado, Side::Right, from, aim);
        expect(&preview, "grab", Side::Right, name);
        monado.set("right.squeeze=0 right.squeeze_force=0");
        expect(&preview, "release", Side::Right, name);
    }
}

/// Whether it has the colour of a button under a pointer.
fn is_hovered(pixel: &image::Rgb<u8>) -> bool {
    pixel.0.into_iter().zip([92, 148, 220]).all(|(seen, wanted)| seen.abs_diff(wanted) < 4)
}

/// Waits until the compositor shows such a button, or none.
fn await_hover(name: &str, wanted: bool) {
    let shows =
        |view: &image::RgbImage| (view.pixels().filter(|it| is_hovered(it)).count() > 60) == wanted;
    keep(name, &eventually(name, || compositor().filter(shows)));
}

/// Opens the wrist panel, presses Capture, and captures a tracked right hand round the pistol.
fn capture_the_pistol(monado: &Monado) {
    let mut rehearsal = Rehearsal::with_panel_open(monado);
    rehearsal.point_at(Side::Right, "Capture");
    await_hover("wrist-panel", true);
    rehearsal.pull_trigger();
    await_hover("capture-card", false);
    let world_from_palm = rehearsal.world_from_prop() * rehearsal.first_grip().prop_from_palm;
    monado.place(Side::Right, world_from_palm * Rigid::new(Vec3::Z * 0.09, Quat::IDENTITY));
    monado.set("right.active=0 right.curl=0.7,0.7,0.7,0.4,0.4");
    rehearsal.point_at(Side::Left, "Countdown");
    await_hover("capture-hand", true);
    monado.set("left.a_click=1");
}

#[track_caller]
fn assert_captured(folder: &Folder, file: &str) {
    let library = Library::open(&folder.path(file)).unwrap();
    let Some(Item::Grip(prop, grip)) = library.item_named(&"pistol/captured".parse().unwrap())
    else {
        panic!("there is no captured grip")
    };
    for side in Side::ALL {
        let [ours, theirs] =
            [grip, &prop.grips[0]].map(|it| it.placed(side).unwrap().hold().centre(side));
        assert!(ours.distance(theirs) < 0.03, "{ours} is far from {theirs}");
    }
    folder.ok(&format!("check {file}"));
}

#[test]
#[ignore = "needs Monado"]
fn xr_saves_a_captured_grip_in_a_new_file_and_leaves_the_library_alone() {
    let monado = Monado::of_this_run();
    let folder = Folder::with_starter();
    let before = folder.read(LIBRARY);
    let preview = Preview::start(&mut folder.command("xr LIB --json"));
    capture_the_pistol(&monado);
    let file = "game-headset-1.grips.json";
    assert_eq!(preview.event(), json!({ "event": "edit", "edit": "capture", "file": file }));
    assert_eq!(
        preview.event(),
        json!({ "event": "grab", "side": "right", "grip": "pistol/captured" })
    );
    assert_captured(&folder, file);
    assert!(folder.read(LIBRARY) == before);
}

#[test]
#[ignore = "needs a display and Monado"]
fn a_capture_arrives_in_the_editor_which_shows_the_headsets_view() {
    let monado = Monado::of_this_run();
    let folder = Folder::with_starter();
    let editor = desktop::Editor::start(&folder, "LIB");
    editor.look_for("the library", desktop::curl_slider);
    editor.press("h shift+h");
    capture_the_pistol(&monado);
    editor.save_the_edit();
    assert_captured(&folder, LIBRARY);

    let hovered = |picture: &image::RgbImage| {
        // The compositor's own window covers the editor's left part.
        let ours = picture.enumerate_pixels().filter(|(x, ..)| *x > picture.width() / 2);
        (ours.filter(|(.., pixel)| is_hovered(pixel)).count() > 20).then(|| picture.clone())
    };
    editor.look_for("the card to go", |picture| hovered(picture).is_none().then_some(()));
    monado.set("reset head.position=0,1.6,0");
    Rehearsal::with_panel_open(&monado).point_at(Side::Right, "Capture");
    keep("headset-view", &editor.look_for("the panel in the editor", hovered));
    editor.quit();
}

#[test]
#[ignore = "needs Monado"]
fn a_prop_let_go_far_away_is_at_its_point_a_second_later() {
    let monado = Monado::of_this_run();
    let folder = Folder::with_prop("ball");
    folder.ok("fit LIB ball/main");
    let preview = Preview::start(&mut folder.command("xr LIB --json"));
    for side in Side::ALL.into_iter().cycle().take(3) {
        squeeze_at(&monado, side, preview.props[0].1, Quat::IDENTITY);
        expect(&preview, "grab", side, "ball");
        monado.set(&format!("{side}.position=1.5,2,1 {side}.squeeze=0 {side}.squeeze_force=0"));
        expect(&preview, "release", side, "ball");
        // The second is the promise under test. A busy machine only makes it longer.
        thread::sleep(Duration::from_secs(1));
    }
}

#[test]
#[ignore = "needs Monado"]
fn a_timed_session_exits_with_0_and_the_validation_layer_is_silent() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let mut command = folder.command("xr --json --seconds 10");
    command
        .env("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation")
        .env("XR_CORE_VALIDATION_EXPORT_TYPE", "text")
        .env("XR_CORE_VALIDATION_FILE_NAME", folder.path("validation.txt"))
        .stderr(File::create(folder.path("stderr.txt")).unwrap());
    let mut preview = Preview::start(&mut command);
    squeeze_at(&monado, Side::Right, preview.props[0].1, Quat::IDENTITY);
    expect(&preview, "grab", Side::Right, "pistol");
    assert_eq!(preview.process.exit_code(), Some(0));

    let [layer, stderr] =
        ["validation.txt", "stderr.txt"].map(|name| String::from_utf8(folder.read(name)).unwrap());
    assert!(layer.contains("Core Validation Layer is initialized"), "{layer}");
    assert!(!layer.contains("VALID_ERROR") && !layer.contains("VALID_WARNING"), "{layer}");
    // Monado logs each call that it refuses.
    assert!(!stderr.contains("XR_ERROR_"), "{stderr}");
}

#[test]
#[ignore = "needs Monado"]
fn xr_exits_with_1_when_the_runtime_dies() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let stderr = File::create(folder.path("stderr.txt")).unwrap();
    let mut preview = Preview::start(folder.command("xr --json").stderr(stderr));
    monado.kill();
    assert_eq!(preview.process.exit_code(), Some(1));
    let stderr = String::from_utf8(folder.read("stderr.txt")).unwrap();
    assert!(stderr.lines().any(|line| line.starts_with("error: ")), "{stderr}");
}

#[test]
#[ignore = "needs Monado"]
fn the_doctor_names_the_runtime_and_says_how_to_start_a_dead_one() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let ran = Ran::of(&mut folder.command("doctor"));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    for wanted in ["ok   OpenGL", "Monado", "XR_KHR_opengl_enable", "XR_EXT_hand_tracking"] {
        assert!(ran.stdout.contains(wanted), "{ran:?}");
    }
    monado.kill();
    let ran = Ran::of(&mut folder.command("doctor"));
    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert!(ran.stdout.contains("FAIL") && ran.stdout.contains("monado-service"), "{ran:?}");
}

#[test]
#[ignore = "needs Monado"]
fn the_stick_drives_the_mannequin() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let preview = Preview::start(&mut folder.command("xr --json --drive mannequin"));
    let reaches = |state: &str| {
        let mut events = std::iter::repeat_with(|| preview.event());
        let found =
            events.find(|event| event["active"].as_array().unwrap().contains(&json!(state)));
        found.unwrap()["position"][0].as_f64().unwrap()
    };
    let home = reaches("idle");
    monado.set("left.thumbstick=1,0");
    reaches("run");
    monado.set("left.thumbstick=0,0");
    assert!(reaches("idle") > home + 0.3);
}
