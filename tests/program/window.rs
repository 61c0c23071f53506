//! The editor in its real window, with real keys and a real mouse, beside a real OpenXR runtime.

use glam::{Mat4, Vec3};
use gripwright_runtime::{Controls, Hand, Input, Joint, Pack, Side, Transform};
use image::RgbImage;
use serde_json::Value;

use crate::support::{
    Folder, LIBRARY, corpus,
    desktop::{Editor, compositor, curl_slider, difference, keep, move_handle},
    monado::{Monado, Preview, eventually, triple},
    scene::Scene,
};

const RACKET: &str = "ping_pong_racket";

fn grip(folder: &Folder) -> Value {
    folder.library()["props"][0]["grips"][0].clone()
}

#[test]
#[ignore = "needs the corpus, a display and Monado"]
fn a_grip_is_authored_mirrored_tried_in_the_headset_and_played_on_another_rig() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let editor = Editor::start(&folder, "");
    load_hands_and_racket(&editor, &folder);
    pose_and_mirror(&editor, &folder);
    editor.quit();

    let saved = folder.read(LIBRARY);
    let mut preview = Preview::start(&mut folder.command("xr LIB --json --seconds 0.1"));
    assert_eq!((preview.process.exit_code(), preview.props[0].0.as_str()), (Some(0), RACKET));
    let editor = Editor::start(&folder, "LIB");
    editor.await_title("game");
    grab_and_edit_in_the_headset(&editor, &monado, preview.props[0].1);

    editor.choose_file("ctrl+e", &folder.path("game.gripack"));
    eventually("the pack", || folder.path("game.gripack").exists().then_some(()));
    editor.quit();
    assert!(folder.read(LIBRARY) == saved);
    play_on_the_godot_hand(&folder);
}

fn load_hands_and_racket(editor: &Editor, folder: &Folder) {
    editor.look_for("the starter library", curl_slider);
    editor.press("ctrl+n");
    editor.choose_file("ctrl+s", &folder.path("game"));
    editor.await_title("game");
    for side in Side::ALL {
        editor.choose_file("ctrl+h", &corpus(&format!("hands/webxr-generic/{side}.glb")));
        editor.save_the_edit();
        let model = &folder.library()["rigs"][0][side.name()]["model"];
        assert!(model.as_str().unwrap().ends_with(&format!("webxr-generic/{side}.glb")), "{model}");
    }
    editor.choose_file("ctrl+i", &corpus(&format!("props/{RACKET}.glb")));
    editor.save_the_edit();
    editor.press("shift+a");
    editor.save_the_edit();
    assert_eq!(grip(folder)["name"], "main");
}

fn pose_and_mirror(editor: &Editor, folder: &Folder) {
    let item = format!("{RACKET}/main");
    let right_hand = || folder.bake(&item, Side::Right).joints(Side::Right);
    // A new grip is mirrored from the right already, so the link is turned round first.
    editor.press("l m");
    editor.save_the_edit();
    assert_eq!(grip(folder)["right"], "mirror");
    let fitted = right_hand();

    editor.press("r");
    let [x, y] = editor.look_for("the Curl slider", curl_slider);
    editor.drag([x + 40, y], 10);
    editor.save_the_edit();
    let curled = right_hand();
    assert!(curled.degrees_from(&fitted) > 15.0);

    editor.press("w");
    editor.drag(editor.look_for("the Move handle", move_handle), 20);
    editor.save_the_edit();
    let moved = right_hand();
    assert!(moved.degrees_from(&curled) < 0.1 && moved.millimetres_from(&curled) > 2.0);
    keep("posed", &editor.picture());

    editor.press("m");
    editor.save_the_edit();
    assert_eq!(grip(folder)["left"], "mirror");
    assert!(right_hand().millimetres_from(&moved) < 0.1);
}

/// The compositor's picture, once it differs from `before` and has come to rest. A stage
/// with a character on it never does.
#[track_caller]
fn next_view(what: &str, before: &RgbImage) -> RgbImage {
    let mut last = before.clone();
    let mut repeats = 0;
    eventually(what, || {
        let now = compositor().filter(|now| difference(now, before) > 100)?;
        repeats = if difference(&now, &last) == 0 { repeats + 1 } else { 0 };
        last = now;
        (repeats >= 5).then(|| last.clone())
    })
}

fn start_headset(editor: &Editor, monado: &Monado) {
    monado.set("left.position=0,0,2 right.position=0,0,2");
    editor.look_for("the library", curl_slider);
    editor.press("h");
    // Only a prop is this much brighter than the stage.
    let shows_a_prop = |view: &RgbImage| view.pixels().filter(|pixel| pixel[0] > 130).count() > 100;
    eventually("the stage", || compositor().filter(shows_a_prop));
}

fn grab_and_edit_in_the_headset(editor: &Editor, monado: &Monado, racket: Vec3) {
    const RAISED: &str = "right.position=0,1.6,-0.4 right.orientation=0.707107,0,0,0.707107";
    start_headset(editor, monado);
    let (width, height) = eventually("the compositor's window", compositor).dimensions();
    let at_home = next_view("the stage", &RgbImage::new(width, height));
    // The props float below the middle of the view, so the top half shows only what is raised.
    let raised_area = |view: &RgbImage| {
        let top = image::imageops::crop_imm(view, 0, 0, view.width(), view.height() / 2);
        difference(&top.to_image(), &at_home)
    };
    monado.set(&format!("{RAISED} right.squeeze=1 right.squeeze_force=1"));
    let fist = next_view("an empty fist", &at_home);

    monado.set(&format!("right.position={} right.squeeze=0 right.squeeze_force=0", triple(racket)));
    let reaching = next_view("the hand at the racket", &fist);
    monado.set("right.squeeze=1 right.squeeze_force=1");
    let grabbed = next_view("the grab", &reaching);
    monado.set(RAISED);
    let held = next_view("the raised racket", &grabbed);
    keep("held", &held);
    assert!(raised_area(&held) > 3 * raised_area(&fist), "the racket did not come with the hand");

    editor.drag(editor.look_for("the Curl slider", curl_slider), 2);
    let opened = next_view("the edit in the headset", &held);
    keep("edited", &opened);
    assert!(raised_area(&opened) > 3 * raised_area(&fist), "the edit made the hand let go");
    eventually("the undo", || {
        editor.press("ctrl+z");
        (!editor.is_unsaved()).then_some(())
    });
    let shown = |wanted| move || compositor().filter(|view| difference(view, wanted) < 30);
    eventually("the undo in the headset", shown(&held));

    monado.set("right.position=0,0,2 right.squeeze=0 right.squeeze_force=0");
    eventually("the racket to glide home", shown(&at_home));
}

fn play_on_the_godot_hand(folder: &Folder) {
    let pack = Pack::from_bytes(&folder.read("game.gripack")).unwrap();
    let grip = pack.grip(RACKET, "main").unwrap();
    let controller = Input::new(Some(Transform::IDENTITY), Some(Controls::new(1.0, 0.0, false)));
    let [left, right] = [(Side::Left, 'L'), (Side::Right, 'R')].map(|(side, letter)| {
        let model = Scene::load(&corpus(&format!("hands/godot-xr-tools/Hand_Nails_{letter}.gltf")));
        let mut hand = Hand::bind(&pack, &model.skeleton(), side).unwrap();
        assert_eq!(hand.rig_id(), None);
        hand.update(0.0, &controller);
        hand.grab(grip, Mat4::from_translation(Vec3::splat(0.05)).to_cols_array()).unwrap();
        (0..30).for_each(|_| hand.update(1.0 / 90.0, &controller));
        assert_eq!(hand.held(), Some(grip.id()));

        let played = model.played(&hand).joints(side);
        let authored = folder.bake(&format!("{RACKET}/main"), side).joints(side);
        let degrees = played.degrees_from(&authored);
        assert!(degrees < 6.0, "a {side} phalanx is {degrees}° from the WebXR hand's");
        let [ours, theirs] = [&played, &authored].map(|j| j.at(Joint::MiddleIntermediate).unwrap());
        assert!(ours.distance(theirs) < 0.02, "{ours} is far from {theirs}");
        played
    });
    let plane = &self::grip(folder)["mirror_plane"];
    let normal = Vec3::from_array(serde_json::from_value(plane["normal"].clone()).unwrap());
    let offset = plane["offset_m"].as_f64().unwrap() as f32;
    let image = right.moved(|point| point - 2.0 * (normal.dot(point) - offset) * normal);
    let millimetres = left.millimetres_from(&image);
    assert!(millimetres < 0.5, "the left hand is {millimetres} mm from the right one's image");
}

#[test]
#[ignore = "needs a display and Monado"]
fn the_editor_keeps_unsaved_work_when_the_runtime_dies() {
    let monado = Monado::of_this_run();
    let folder = Folder::with_starter();
    let editor = Editor::start(&folder, "LIB");
    start_headset(&editor, &monado);
    editor.press("ctrl+d");
    editor.await_title("game*");

    // A dialog dims the rest of the window.
    let corner = |picture: &RgbImage| picture[(picture.width() - 4, picture.height() - 4)];
    let undimmed = corner(&editor.picture());
    monado.kill();
    editor.look_for("a dialog", |picture| (corner(picture) != undimmed).then_some(()));
    keep("runtime-lost", &editor.picture());
    editor.press("Escape");
    editor.save_the_edit();
    assert_eq!(folder.library()["props"][0]["grips"].as_array().unwrap().len(), 3);
    editor.quit();
}
