//! Aims in the headset, on controllers whose aim pose is not their grip pose.

use glam::{Quat, Vec3};
use gripwright_authoring::Command;
use gripwright_headset::HeadsetCommand;
use gripwright_runtime::{
    Joint, Side,
    internal::{AimAxes, ControllerKind, Rigid},
};

use crate::author::{Author, TOUCH, assert_near, shift, starter, with_pistol_aim};

/// The starter pistol's, in its own space.
const BARREL: AimAxes = AimAxes { forward: Vec3::NEG_Z, up: Vec3::Y };

/// Each controller's profile, and its right hand's aim pose in its grip pose's frame.
fn controllers() -> Vec<(&'static str, Rigid)> {
    let known = ControllerKind::ALL.map(|kind| (kind.profile(), kind.grip_from_aim(Side::Right)));
    // Quest's browser has the same profile as Meta's PC runtime, so only the reported pose tells.
    let turn =
        Quat::from_rotation_x(-45_f32.to_radians()) * Quat::from_rotation_y(7_f32.to_radians());
    let browser = (TOUCH, Rigid::new(Vec3::new(-0.01, -0.0233, -0.0457), turn));
    known.into_iter().chain([browser]).collect()
}

fn holding(aim: Option<AimAxes>, (profile, grip_from_aim): (&'static str, Rigid)) -> Author {
    let mut author = Author::on(with_pistol_aim(aim), false);
    author.profile = profile;
    author.right.grip_from_aim = Some(grip_from_aim);
    author.left.grip_from_aim = Some(grip_from_aim.on(Side::Left));
    author.grab("pistol");
    author.right.world_from_palm =
        Rigid::new(Vec3::new(0.25, 1.2, -0.3), Quat::from_rotation_z(-1.2));
    author.wait(0.5);
    author
}

fn world_from_aim(author: &Author, side: Side) -> Rigid {
    let hand = if side == Side::Left { author.left } else { author.right };
    hand.world_from_palm * author.grip_from_palm(side).inverse() * hand.grip_from_aim.unwrap()
}

/// As it is seen: in a tool, or else on the stage.
fn world_from_pistol(author: &Author) -> Rigid {
    let pistol = author.library().prop_named("pistol").unwrap().id;
    author.play.authoring.world_from_prop().or(author.play.stage.world_from_prop(pistol)).unwrap()
}

fn degrees_off_aim(author: &Author, side: Side) -> f32 {
    let barrel = world_from_pistol(author).rotation * BARREL.rotation();
    barrel.angle_between(world_from_aim(author, side).rotation).to_degrees()
}

#[track_caller]
fn assert_aimed(author: &Author, side: Side) {
    let degrees = degrees_off_aim(author, side);
    assert!(degrees < 0.2, "{degrees}° off on {}", author.profile);
}

fn open(author: &mut Author, tool: &str) {
    author.open_panel();
    author.press(tool);
    author.right.controls.squeeze = 0.0;
    author.wait(0.5);
}

/// Keeps a tool's result while the editor is slow. Until the stage has the pistol, it must not turn, and may
/// move only so far in a frame.
#[track_caller]
fn keep_without_a_jump(author: &mut Author, metres: f32) {
    let mut shown = world_from_pistol(author);
    author.is_stalled = true;
    author.left.controls.primary = true;
    for frame in 0..50 {
        author.is_stalled &= frame < 10;
        author.wait(0.01);
        assert_near(world_from_pistol(author), shown, metres, 0.2);
        shown.position = world_from_pistol(author).position;
    }
    author.left.controls.primary = false;
    assert!(author.holds() && author.play.authoring.world_from_prop().is_none());
}

#[test]
fn either_hand_points_the_barrel_along_each_controllers_aim_and_so_does_a_take() {
    for controller in controllers() {
        let mut author = holding(Some(BARREL), controller);
        assert_aimed(&author, Side::Right);
        author.open_panel();
        let (replay, _) = author.replayed(|author| author.wait(1.0));
        assert_aimed(&author, Side::Right);
        let pistol = author.library().prop_named("pistol").unwrap().id;
        assert_near(replay.world_from_prop(pistol).unwrap(), world_from_pistol(&author), 1e-3, 0.2);

        author.right.controls.squeeze = 0.0;
        author.left.world_from_palm = shift(-0.3, 0.8, 0.1);
        author.wait(1.5);
        let at_pistol = Rigid::new(author.grab_point("pistol"), Quat::from_rotation_x(0.7));
        author.left.world_from_palm = at_pistol * author.grip_from_palm(Side::Left);
        author.left.controls.squeeze = 1.0;
        author.wait(1.0);
        assert_aimed(&author, Side::Left);
    }
}

#[test]
fn a_pistol_that_is_turned_along_the_ray_keeps_that_aim_as_one_step() {
    for controller in controllers() {
        let mut author = holding(None, controller);
        assert!(degrees_off_aim(&author, Side::Right) > 5.0);
        let held = world_from_pistol(&author);
        open(&mut author, "Aim");
        author.assert_shows("No aim");
        assert_near(world_from_pistol(&author), held, 1e-4, 0.1);
        let ray = world_from_aim(&author, Side::Right).matrix();
        let mut objects = author.reply.scene.objects.iter();
        assert!(objects.any(|object| object.posed.world_from_node[0].abs_diff_eq(ray, 1e-4)));

        // No hand is exact, so it ends 2° off.
        let wanted = world_from_aim(&author, Side::Right).rotation * Quat::from_rotation_y(0.035);
        author.drag(Rigid::new(Vec3::X * 0.1, wanted * held.rotation.inverse()));
        author.wait(0.3);
        assert_aimed(&author, Side::Right);
        author.assert_shows("The hand is turned");
        keep_without_a_jump(&mut author, 1e-4);

        let grip = author.grip("pistol/main");
        assert_eq!((grip.aims.sides, grip.aims.is_authored), ([Some(BARREL); 2], true));
        assert_eq!(author.session.snapshot().answers.status, "Set the aim of pistol/main.");
        assert!(*author.library() == with_pistol_aim(Some(BARREL)), "more than the aim changed");
        author.session.answer(HeadsetCommand::Run(Command::Undo));
        assert!(*author.library() == with_pistol_aim(None) && !author.session.snapshot().can_undo);
    }
}

#[test]
fn an_aim_that_is_on_none_of_the_models_axes_is_kept_as_it_was_turned() {
    let mut author = holding(Some(BARREL), controllers()[0]);
    open(&mut author, "Aim");
    let turn = Quat::from_axis_angle(world_from_pistol(&author).rotation * Vec3::X, 0.2);
    author.drag(Rigid::new(Vec3::ZERO, turn));
    keep_without_a_jump(&mut author, 1e-4);
    assert!((degrees_off_aim(&author, Side::Right) - 0.2_f32.to_degrees()).abs() < 0.1);
}

#[test]
fn an_aim_is_cleared_only_when_that_is_kept() {
    let controller = controllers()[2];
    let unaimed = world_from_pistol(&holding(None, controller));
    let mut author = holding(Some(BARREL), controller);
    open(&mut author, "Aim");
    for label in ["Clear", "Cancel"] {
        author.press(label);
    }
    author.wait(0.5);
    assert_aimed(&author, Side::Right);

    open(&mut author, "Aim");
    author.press("Clear");
    author.wait(0.5);
    keep_without_a_jump(&mut author, 1e-4);
    assert_near(world_from_pistol(&author), unaimed, 1e-4, 0.1);
    assert!(*author.library() == with_pistol_aim(None));
}

#[test]
fn only_a_controller_and_a_prop_that_it_carries_can_be_aimed() {
    for (is_bare, prop, is_offered) in
        [(false, "pistol", true), (true, "pistol", false), (false, "hold", false)]
    {
        let mut author = Author::new(is_bare);
        author
            .session
            .answer(HeadsetCommand::Select(starter().prop_named(prop).unwrap().id, Side::Right));
        author.open_panel();
        assert_eq!(author.play.authoring.world_from_button("Aim").is_some(), is_offered, "{prop}");
    }
}

#[test]
fn a_nudge_shows_the_aimed_hand_throughout_and_leaves_the_barrel_on_the_aim() {
    for controller in controllers() {
        let mut author = holding(Some(BARREL), controller);
        let held = world_from_pistol(&author);
        open(&mut author, "Nudge");
        assert_near(world_from_pistol(&author), held, 1e-4, 0.1);
        let moved = shift(0.002, 0.003, -0.001);
        author.drag(moved);
        assert_near(world_from_pistol(&author), moved * held, 1e-4, 0.1);

        let placed = |author: &Author| author.grip("pistol/main").placed(Side::Right).unwrap();
        let before = placed(&author).prop_from_palm.rotation;
        author.drag(held * Rigid::new(Vec3::ZERO, Quat::from_rotation_x(0.1)) * held.inverse());
        author.wait(0.3);
        assert_aimed(&author, Side::Right);
        // The fingers are fitted again, so the hand glides to a new middle of the grasp.
        keep_without_a_jump(&mut author, 0.0015);
        assert_aimed(&author, Side::Right);
        assert!(
            (placed(&author).prop_from_palm.rotation.angle_between(before) - 0.1).abs() < 0.005
        );
        assert_eq!(author.grip("pistol/main").aims.sides, [Some(BARREL); 2]);
    }
}

#[test]
fn a_calibration_moves_the_free_hand_and_leaves_the_barrel_on_the_aim() {
    for controller in controllers() {
        let mut author = holding(Some(BARREL), controller);
        open(&mut author, "Calibrate");
        let palm = author.right.world_from_palm;
        let turn = Rigid::new(Vec3::new(0.01, -0.02, 0.005), Quat::from_rotation_x(0.2));
        author.drag(palm * turn * palm.inverse());
        author.tap_primary();
        author.wait(1.0);
        let shown = author.play.stage.hand(Side::Right).world_from_joint(Joint::Palm);
        assert_near(Rigid::checked(shown).unwrap(), palm * turn, 1e-4, 0.1);

        author.grab("pistol");
        assert_aimed(&author, Side::Right);
        let held = world_from_pistol(&author);
        open(&mut author, "Aim");
        assert_near(world_from_pistol(&author), held, 1e-4, 0.1);
    }
}

#[test]
fn a_captured_pistol_grip_gets_the_barrel_as_its_aim() {
    for controller in controllers() {
        let mut author = holding(Some(BARREL), controller);
        open(&mut author, "Capture");
        let main = author.grip("pistol/main").placed(Side::Right).unwrap();
        author.right.world_from_palm = world_from_pistol(&author) * main.prop_from_palm;
        author.right.controls.squeeze = 0.7;
        author.wait(0.3);
        author.tap_primary();
        author.wait(1.0);
        let captured = author.grip("pistol/captured");
        assert_eq!(author.play.stage.hand(Side::Right).held(), Some(captured.id));
        assert!(degrees_off_aim(&author, Side::Right) < 1.0, "{:?}", captured.aims);
    }
}
