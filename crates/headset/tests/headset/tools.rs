//! Capturing, nudging and calibrating.

use glam::{Quat, Vec3};
use gripwright_authoring::{Command, Session};
use gripwright_headset::{HeadsetClient, HeadsetCommand};
use gripwright_library::{Edit, Library};
use gripwright_posing::{JointAngles, Preset};
use gripwright_runtime::{Finger, Joint, Side, internal::Rigid};

use crate::author::{Author, TOUCH, assert_near, shift, starter, tools, with_pistol_aim};

fn as_played(author: &Author, name: &str) -> (JointAngles, Rigid) {
    let hand = author.session.snapshot().compiled.hand_model(Side::Right);
    author.grip(name).placed(Side::Right).unwrap().on(Side::Right, hand.anatomy())
}

fn world_from_prop(author: &Author) -> Rigid {
    author.play.authoring.world_from_prop().unwrap()
}

/// Opens a tool on a prop, for the right hand.
fn begin(tool: &str, prop: &str, is_bare: bool) -> Author {
    begin_on(starter(), tool, prop, is_bare)
}

fn begin_on(library: Library, tool: &str, prop: &str, is_bare: bool) -> Author {
    let mut author = Author::on(library, is_bare);
    let id = author.library().prop_named(prop).unwrap().id;
    author.session.answer(HeadsetCommand::Select(id, Side::Right));
    author.open_panel();
    author.press(tool);
    author
}

#[track_caller]
fn assert_passes(author: &Author, prop: &str, name: &str) {
    let library = author.library();
    let grip = author.grip(&format!("{prop}/{name}"));
    assert!(grip.sides.has(Side::Left) && grip.sides.has(Side::Right));
    let fails = tools().fails(library, library.prop_named(prop).unwrap(), &grip);
    assert!(!fails, "{}", author.session.snapshot().answers.status);
}

#[test]
fn a_bare_hand_that_is_roughly_round_any_starter_prop_is_captured_clean_as_one_step() {
    for prop in starter().props.into_iter().filter(|prop| prop.grips[0].name == "main") {
        let mut author = begin("Capture", &prop.name, true);
        let (mut shape, prop_from_palm) = as_played(&author, &format!("{}/main", prop.name));
        // Nothing stops a real hand, so it sinks in and closes too far.
        for joint in Finger::ALL.map(|finger| finger.phalanges()[1]) {
            let [bend, spread, twist] = shape.angles(joint);
            shape.set_angles(joint, [bend + 8.0, spread, twist]);
        }
        author.press("Countdown");
        author.right.world_from_palm =
            world_from_prop(&author) * prop_from_palm * shift(0.0, -0.006, 0.0);
        author.right.shape = Some(shape);
        author.wait(2.0);
        author.assert_shows("Hold still: 1");
        assert!(author.events.is_empty(), "closing the hand grabbed: {:?}", author.events);
        author.wait(1.5);

        let name = format!("{}/captured", prop.name);
        assert_passes(&author, &prop.name, "captured");
        assert_near(as_played(&author, &name).1, prop_from_palm, 0.015, 12.0);
        assert_eq!(author.play.stage.hand(Side::Right).held(), Some(author.grip(&name).id));
        author.session.answer(HeadsetCommand::Run(Command::Undo));
        assert!(*author.library() == starter() && !author.session.snapshot().can_undo);
    }
}

#[test]
fn a_controller_is_captured_by_the_other_hands_button_where_the_prop_was_put() {
    let mut author = begin("Capture", "pistol", false);
    let before = world_from_prop(&author);
    let moved = Rigid::new(Vec3::Y * -0.1, Quat::from_rotation_y(0.5));
    author.drag(moved);
    assert_near(world_from_prop(&author), moved * before, 1e-4, 0.1);

    let (_, prop_from_palm) = as_played(&author, "pistol/main");
    author.right.world_from_palm = moved * before * prop_from_palm;
    author.right.controls.squeeze = 0.7;
    author.wait(0.3);
    author.tap_primary();
    assert_passes(&author, "pistol", "captured");
    assert_near(as_played(&author, "pistol/captured").1, prop_from_palm, 0.01, 8.0);
}

#[test]
fn a_hand_that_is_unseen_or_far_from_the_prop_is_not_captured() {
    let mut author = begin("Capture", "pistol", false);
    author.tap_primary();
    author.assert_shows("was not on the prop");
    author.right.world_from_palm = world_from_prop(&author);
    author.right.is_seen = false;
    author.wait(0.5);
    author.tap_primary();
    author.assert_shows("cannot see your right hand");
    author.left.controls.secondary = true;
    author.wait(0.1);
    assert!(author.play.authoring.world_from_prop().is_none());
    assert!(!author.session.snapshot().can_undo);
}

#[test]
fn a_nudge_is_kept_where_it_was_put_as_one_step() {
    for is_bare in [false, true] {
        let mut author = begin_on(with_pistol_aim(None), "Nudge", "pistol", is_bare);
        let (_, before) = as_played(&author, "pistol/main");
        let palm = shift(0.2, 1.3, -0.3);
        author.right.world_from_palm = palm;
        let moved = shift(0.002, 0.003, -0.001);
        author.drag(moved);
        author.drag(moved);
        let wanted = (moved * moved * palm * before.inverse()).inverse() * palm;
        assert!(!author.session.snapshot().can_undo);
        author.press("Keep");
        assert_near(as_played(&author, "pistol/main").1, wanted, 2e-4, 0.2);
        assert!(author.grip("pistol/main").sides.is_linked());
        author.session.answer(HeadsetCommand::Run(Command::Undo));
        assert!(*author.library() == with_pistol_aim(None) && !author.session.snapshot().can_undo);
    }
}

#[test]
fn a_bare_hand_that_points_drags_nothing() {
    let mut author = begin("Nudge", "pistol", true);
    let before = world_from_prop(&author);
    author.left.shape = Some(Preset::POINT.shape());
    for height in [1.0, 1.2] {
        author.left.world_from_palm = shift(-0.3, height, -0.1);
        author.wait(0.3);
    }
    assert_near(world_from_prop(&author), before, 1e-5, 0.1);
}

#[test]
fn a_tool_closes_when_the_desk_removes_its_grip() {
    let mut author = begin("Nudge", "pistol", false);
    assert!(author.play.authoring.world_from_prop().is_some());
    let mut library = starter();
    for grip in &author.library().prop_named("pistol").unwrap().grips {
        library.apply(Edit::Remove(grip.id)).unwrap();
    }
    author.session = HeadsetClient::new(Session::new(tools(), library, None)).unwrap();
    author.wait(0.5);
    author.assert_shows("No grip yet");
}

#[test]
fn a_calibration_puts_the_hand_where_it_was_dragged_and_can_be_mirrored_and_reset() {
    let mut author = begin("Calibrate", "pistol", false);
    let palm = author.right.world_from_palm;
    let turn = Rigid::new(Vec3::new(0.01, -0.02, 0.005), Quat::from_rotation_x(0.2));
    author.drag(palm * turn * palm.inverse());
    author.press("Keep for both");
    let shown = |author: &Author, side| {
        Rigid::checked(author.play.stage.hand(side).world_from_joint(Joint::Palm)).unwrap()
    };
    author.wait(0.5);
    assert_near(shown(&author, Side::Right), palm * turn, 1e-4, 0.1);
    assert_near(
        shown(&author, Side::Left),
        author.left.world_from_palm * turn.on(Side::Left),
        1e-4,
        0.1,
    );

    author.open_panel();
    for label in ["Calibrate", "Reset", "Keep"] {
        author.press(label);
    }
    author.wait(0.5);
    assert_near(shown(&author, Side::Right), palm, 1e-4, 0.1);
    assert_ne!(author.library().calibration(TOUCH, Side::Left), Rigid::IDENTITY);
}
