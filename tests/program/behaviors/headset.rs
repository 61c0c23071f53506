//! Steering and look-at, through Monado.

use glam::{Quat, Vec2, Vec3};
use gripwright_model::{Model, Trs};
use image::RgbImage;
use serde_json::json;

use crate::support::{
    Folder,
    desktop::{compositor, keep},
    monado::{Monado, Preview, eventually},
    repository,
};

/// Where the steered character is when it next enters a state.
fn entering(preview: &Preview, state: &str) -> Vec3 {
    loop {
        let event = preview.event();
        assert_eq!(event["event"], "state");
        if event["active"].as_array().unwrap().contains(&json!(state)) {
            return Vec3::from_array(serde_json::from_value(event["position"].clone()).unwrap());
        }
    }
}

#[test]
#[ignore = "needs Monado"]
fn the_stick_steers_the_mannequin_as_the_head_sees_it() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    let preview = Preview::start(&mut folder.command("xr --json --drive mannequin"));
    let home = entering(&preview, "idle");
    // The head's right is then straight behind the mannequin, which stands turned by 20°.
    let turn = Quat::from_rotation_y(110f32.to_radians());
    monado.set(&format!("head.orientation=0,{},0,{} left.thumbstick=1,0", turn.y, turn.w));
    entering(&preview, "run");
    monado.set("left.thumbstick=0,0");
    let gone = turn.inverse() * (entering(&preview, "idle") - home);
    assert!(gone.x > 1.0 && gone.z.abs() < 0.3, "{gone}");
}

const FACE: [f32; 3] = [0.0, 1.0, 1.0];
const NOSE: [f32; 3] = [1.0, 0.0, 1.0];

/// A big ball for a head, and a small one that floats 0.7 m ahead of it.
fn watcher() -> Model {
    let mut model = Model::default();
    let parts = [("head", FACE, Vec3::Y * 1.9, 10.0), ("nose", NOSE, Vec3::Z * 0.07, 0.2)];
    for (name, emissive, translation, size) in parts {
        let mut ball = Model::load(&repository("assets/ball.glb")).unwrap();
        let first = model.nodes.len();
        for material in &mut ball.materials {
            material.base_color = [0.0, 0.0, 0.0, 1.0];
            material.emissive = emissive;
        }
        let scale = Vec3::splat(size);
        model.append(&ball, name, Trs { translation, rotation: Quat::IDENTITY, scale });
        model.nodes[first].parent = (first > 0).then_some(0);
    }
    model
}

/// The middle of what has a colour, as the two eyes see it on average.
fn middle(view: &RgbImage, color: [f32; 3]) -> Option<Vec2> {
    let half = view.width() / 2;
    let eye = |eye: u32| {
        let seen = view.enumerate_pixels().filter(|(x, _, pixel)| {
            x / half == eye
                && (0..3).all(|channel| f32::from(pixel[channel] > 160) == color[channel])
        });
        let seen = Vec::from_iter(seen.map(|(x, y, _)| Vec2::new((x % half) as f32, y as f32)));
        (seen.len() > 10).then(|| seen.iter().sum::<Vec2>() / seen.len() as f32)
    };
    Some(eye(0)?.midpoint(eye(1)?))
}

#[test]
#[ignore = "needs Monado"]
fn a_character_faces_the_headset_wherever_it_goes_until_it_is_too_far() {
    let monado = Monado::of_this_run();
    let folder = Folder::empty();
    folder.write("watcher.glb", watcher().to_glb().unwrap());
    folder.ok("new LIB");
    folder.ok("add-character LIB watcher.glb");
    folder.edit_library(|library| {
        let character = &mut library["characters"][0];
        character["turn_deg"] = 45.into();
        character["look"] =
            json!({ "bones": [{ "bone": "head" }], "targets": [{ "name": "you" }], "within_m": 3.2 });
    });
    let _preview = Preview::start(&mut folder.command("xr LIB --json"));
    // Gives where the face is, once it is left of `left_of` and its nose is or is not in its middle.
    // Off the middle of the view, perspective alone parts the two by a pixel or more.
    let face = |name: &str, left_of: f32, is_facing: bool| {
        eventually(name, || {
            let view = compositor()?;
            keep(name, &view);
            let face = middle(&view, FACE)?;
            let nose = middle(&view, NOSE)?;
            let is_shown =
                if is_facing { face.distance(nose) < 2.5 } else { nose.x > face.x + 10.0 };
            (is_shown && face.x < left_of).then_some(face.x)
        })
    };
    let ahead = face("look-ahead", f32::MAX, true);
    monado.set("head.position=0.7,2.1,0");
    face("look-aside", ahead - 15.0, true);
    monado.set("head.position=0,1.6,1.2");
    face("look-too-far", f32::MAX, false);
}
