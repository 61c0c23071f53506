//! Pickups in a Godot XR Tools project, beside the runtime. `XR_TOOLS` may name a copy of the real
//! addon's folder, which then replaces the stand-in.

use std::process::Command;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gripwright_model::Model;
use gripwright_runtime::{
    Hand, Input, Joint, Pack, Side, Transform, Transition,
    internal::{ControllerKind, Rigid},
};
use serde_json::{Value, json};

use super::{godot::Project, judge, matrix};
use crate::support::{Folder, repository};

struct Level {
    project: Project,
    pack: Pack,
}

impl Level {
    fn new() -> Self {
        let project = Project::new();
        if let Some(addon) = std::env::var_os("XR_TOOLS") {
            let place = project.folder.path("addons/godot-xr-tools");
            std::fs::remove_dir_all(&place).unwrap();
            assert!(Command::new("cp").arg("-r").arg(addon).arg(place).status().unwrap().success());
            // Its own scripts would not pass this project's type checks.
            let script = |path: &str| format!("\"*res://addons/godot-xr-tools/{path}.gd\"");
            let [settings, rumble] =
                ["user_settings/user_settings", "rumble/rumble_manager"].map(script);
            let autoloads =
                format!("XRToolsUserSettings={settings}\nXRToolsRumbleManager={rumble}");
            project
                .folder
                .write("project.godot", format!("config_version=5\n[autoload]\n{autoloads}\n"));
        }
        let library = Folder::with_starter();
        project.export(&library, "--format godot --with-props", "grips");
        library.ok("export LIB --format pack -o game.gripack");
        project.import();
        Self { project, pack: Pack::from_bytes(&library.read("game.gripack")).unwrap() }
    }

    /// A hand on a controller, which holds `grip` if there is one.
    fn hand(&self, side: Side, controller: Rigid, grip: Option<[&str; 2]>) -> Hand {
        let model = Model::load(&repository(&format!("assets/hand-{side}.glb"))).unwrap();
        let skeleton = model.skeleton(Mat4::IDENTITY, &model.node_transforms());
        let mut hand = Hand::bind(&self.pack, &skeleton, side).unwrap();
        let pose =
            |at: Rigid| Transform { position: at.position.into(), rotation: at.rotation.into() };
        let mut input = Input::new(Some(pose(controller)), None);
        input.world_from_aim = Some(pose(aim(side, controller)));
        hand.update(0.0, &input);
        if let Some([prop, grip]) = grip {
            let grip = self.pack.grip(prop, grip).unwrap();
            hand.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT).unwrap();
        }
        hand.update(10.0, &input);
        hand
    }

    /// Where a controller is while its hand lies on a grip of a prop at `world_from_prop`.
    fn controller_at(&self, side: Side, grip: [&str; 2], world_from_prop: Mat4) -> Rigid {
        let [free, held] = [None, Some(grip)].map(|grip| self.hand(side, Rigid::IDENTITY, grip));
        let palm = |hand: &Hand| {
            let palm = hand.world_from_joint(Joint::Palm);
            Mat4::from_rotation_translation(Quat::from_array(palm.rotation), palm.position.into())
        };
        let place =
            world_from_prop * carried(&held).inverse() * palm(&held) * palm(&free).inverse();
        let (_, rotation, position) = place.to_scale_rotation_translation();
        Rigid::new(position, rotation)
    }

    fn play(&self, prop: &str, pose: &str, steps: &[(Side, Rigid, &str)]) -> Vec<Value> {
        let columns = |at: Rigid| Affine3A::from_mat4(at.matrix()).to_cols_array_2d();
        let steps = steps.iter().map(|&(side, at, act)| {
            json!({ "side": side as usize, "grip": columns(at), "aim": columns(aim(side, at)), "act": act })
        });
        let prop = format!("res://grips/props/{prop}.tscn");
        let job = json!({ "kind": "pickups", "prop": prop, "pose": pose, "steps": steps.collect::<Value>() });
        self.project.play(&[job])[0]["steps"].as_array().unwrap().clone()
    }
}

fn aim(side: Side, controller: Rigid) -> Rigid {
    controller * ControllerKind::Touch.grip_from_aim(side)
}

fn carried(hand: &Hand) -> Mat4 {
    Mat4::from_cols_array(&hand.world_from_prop().unwrap())
}

/// At the origin, and 100 mm along each axis.
fn millimetres(played: &Value, expected: Mat4) -> f32 {
    let points = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * 0.1);
    let apart =
        |point| matrix(played).transform_point3(point).distance(expected.transform_point3(point));
    points.map(apart).into_iter().fold(0.0, f32::max) * 1000.0
}

#[test]
#[ignore = "needs Godot"]
fn hands_and_props_sit_as_in_the_preview_whichever_pose_the_controller_follows() {
    let level = Level::new();
    let mut figures = Vec::new();
    let moved = Rigid::new(
        Vec3::new(0.3, 1.2, -0.4),
        Quat::from_rotation_y(0.7) * Quat::from_rotation_x(0.4),
    );
    for (pose, side, prop) in [
        ("default", Side::Right, "pistol"),
        ("grip", Side::Left, "pistol"),
        ("aim", Side::Right, "phone"),
        ("default", Side::Left, "mug"),
    ] {
        let near = level.controller_at(side, [prop, "main"], Mat4::IDENTITY);
        let played =
            level.play(prop, pose, &[(side, near, ""), (side, near, "take"), (side, moved, "")]);
        let model = |hand: &Hand| Mat4::from_cols_array(&hand.world_from_model());
        let held = level.hand(side, moved, Some([prop, "main"]));
        let label = |what: &str| format!("{what}, {pose} pose, {prop} {side}");
        figures.push((
            label("free hand"),
            millimetres(&played[0]["model"], model(&level.hand(side, near, None))),
        ));
        figures.push((label("hand"), millimetres(&played[2]["model"], model(&held))));
        figures.push((label("prop"), millimetres(&played[2]["prop"], carried(&held))));
    }
    judge(figures);
}

#[test]
#[ignore = "needs Godot"]
fn the_point_under_the_palm_is_taken_and_a_second_hand_joins_or_takes_over() {
    let level = Level::new();
    let (left, right) = (Side::Left, Side::Right);

    let hilt = level.controller_at(right, ["sword", "main"], Mat4::IDENTITY);
    let sword = carried(&level.hand(right, hilt, Some(["sword", "main"])));
    let [same, blade] =
        ["main", "blade"].map(|grip| level.controller_at(left, ["sword", grip], sword));
    // The blade's points are 29 mm apart, and a hand that lies on one is 114 mm from its marker.
    for metres in [0.0, 0.087, -0.05] {
        let along =
            Rigid::new(blade.position + sword.transform_vector3(Vec3::Y) * metres, blade.rotation);
        let played = level.play("sword", "grip", &[(right, hilt, "take"), (left, along, "take")]);
        let palm = |played: &Value| matrix(&played["model"]).w_axis.truncate();
        let free = Mat4::from_cols_array(&level.hand(left, along, None).world_from_model());
        let apart = palm(&played[1]).distance(free.w_axis.truncate());
        assert!(apart < 0.02, "{metres}: {apart}");
    }

    let played = level.play("sword", "grip", &[(right, hilt, "take"), (left, same, "take")]);
    assert_eq!(played[1]["holds"], json!([true, false]));
    assert_eq!(played[1]["point"], "sword_main_left");

    let steps = [
        (right, hilt, "take"),
        (left, blade, "take"),
        (right, hilt, "drop"),
        (right, hilt, "take"),
    ];
    let played = level.play("sword", "grip", &steps);
    assert_eq!(played[1]["holds"], json!([true, true]));
    assert_eq!(played[2]["point"], "sword_blade_left");
    assert!(millimetres(&played[2]["prop"], matrix(&played[1]["prop"])) < 0.1);
    assert_eq!(played[3]["point"], "sword_main_right");
}
