//! Shaping, placing and mirroring the hand.

use egui::{Event, Key, Modifiers, vec2};
use gripwright_posing::{Axis, Preset};
use gripwright_runtime::{Finger, Joint, Side};

use crate::Author;

#[test]
fn a_typed_angle_stops_at_the_joints_limit_until_limits_are_off() {
    let mut author = Author::new();
    let bend = |author: &mut Author| {
        author.pistol(Side::Right).hand_pose.shape.angle(Joint::IndexIntermediate, Axis::Bend)
    };
    author.click("Index intermediate");
    author.type_number("Joint bend", "-40");
    assert_eq!(bend(&mut author), *Axis::Bend.range(Joint::IndexIntermediate).start());
    author.click("Anatomical limits");
    author.type_number("Joint bend", "-40");
    assert_eq!(bend(&mut author), -40.0);
}

#[test]
fn escape_drops_a_number_that_was_being_typed() {
    use egui_kittest::kittest::Queryable;
    let mut author = Author::new();
    let before = author.library();
    for label in ["Curl", "Time"] {
        author.0.get_by_role_and_label(egui::accesskit::Role::SpinButton, label).click();
        author.settle();
        author.press(Modifiers::COMMAND, Key::A);
        author.0.event(Event::Text("9".into()));
        author.key(Key::Escape);
        assert_eq!(author.library(), before, "{label}");
    }
}

#[test]
fn a_name_that_a_drag_confirms_is_an_undo_step_of_its_own() {
    use egui_kittest::kittest::Queryable;
    let mut author = Author::new();
    let before = author.pistol(Side::Right);
    let tip = author.find_handle("Drag the thumb fingertip");
    author.0.get_by_role_and_label(egui::accesskit::Role::TextInput, "Name").click();
    author.settle();
    author.press(Modifiers::COMMAND, Key::A);
    author.0.event(Event::Text("butt".into()));
    author.drag(tip, vec2(10.0, -60.0));
    assert_ne!(author.grip("pistol/butt").placed(Side::Right), Some(before));
    author.undo();
    assert_eq!(author.grip("pistol/butt").placed(Side::Right), Some(before));
}

#[test]
fn curling_a_finger_moves_neither_the_hand_nor_other_fingers() {
    let mut author = Author::new();
    let before = author.pistol(Side::Right);
    author.type_number("Ring", "10");
    let after = author.pistol(Side::Right);
    assert!((after.hand_pose.shape.curl(&[Finger::Ring]) - 0.1).abs() < 1e-3);
    assert_eq!(
        after.hand_pose.shape.angles(Joint::IndexProximal),
        before.hand_pose.shape.angles(Joint::IndexProximal)
    );
    assert!(after.prop_from_palm.position.distance(before.prop_from_palm.position) < 3e-6);
}

#[test]
fn dragging_a_fingertip_is_one_undo_step() {
    let mut author = Author::new();
    let before = author.library();
    let thumb = |author: &mut Author| {
        author.pistol(Side::Right).hand_pose.shape.angles(Joint::ThumbMetacarpal)
    };
    let start = thumb(&mut author);
    let tip = author.find_handle("Drag the thumb fingertip");
    author.drag(tip, vec2(10.0, -60.0));
    let dragged = thumb(&mut author);
    assert_ne!(dragged, start);
    author.undo();
    assert_eq!(author.library(), before);
    author.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(thumb(&mut author), dragged);
}

#[test]
fn a_joints_ring_bends_only_that_joint_on_either_hand() {
    for (key, side) in [(Key::R, Side::Right), (Key::L, Side::Left)] {
        let mut author = Author::new();
        author.key(key);
        author.click("Middle intermediate");
        let before = author.pistol(side).hand_pose.shape;
        let ring = author.find_handle("Drag to bend the joint");
        author.drag(ring, vec2(25.0, 18.0));
        let mut after = author.pistol(side).hand_pose.shape;
        assert!(
            (after.angle(Joint::MiddleIntermediate, Axis::Bend)
                - before.angle(Joint::MiddleIntermediate, Axis::Bend))
            .abs()
                > 1.0
        );
        after.set_angles(Joint::MiddleIntermediate, before.angles(Joint::MiddleIntermediate));
        assert_eq!(after, before);
    }
}

#[test]
fn escape_cancels_a_move_and_leaves_nothing_to_undo() {
    let mut author = Author::new();
    let before = author.library();
    let start = author.pistol(Side::Right).prop_from_palm.position;
    author.key(Key::W);
    let handle = author.find_handle("Drag to move the hand");
    author.begin_drag(handle, vec2(50.0, 40.0));
    assert!(author.pistol(Side::Right).prop_from_palm.position.distance(start) > 0.001);
    author.key(Key::Escape);
    assert_eq!(author.library(), before);
    author.button(handle, false);
    author.press(Modifiers::COMMAND, Key::N);
    assert!(author.library().props.is_empty(), "nothing was unsaved, so nothing was asked");
}

#[test]
fn a_linked_side_follows_until_it_is_detached_and_mirror_links_it_again() {
    let mut author = Author::new();
    let shapes = |author: &mut Author| Side::ALL.map(|side| author.pistol(side).hand_pose.shape);
    author.click("Left");
    author.type_number("Index", "5");
    let [left, right] = shapes(&mut author);
    assert_eq!(left, right);

    author.click("Detach");
    author.type_number("Index", "90");
    assert_eq!(shapes(&mut author)[1], right);
    assert_ne!(shapes(&mut author)[0], right);

    author.click("Mirror to right");
    let [left, right] = Side::ALL.map(|side| author.pistol(side));
    assert!((right.hand_pose.shape.curl(&[Finger::Index]) - 0.9).abs() < 1e-3);
    assert!(
        (left.prop_from_palm.position * glam::vec3(-1.0, 1.0, 1.0))
            .distance(right.prop_from_palm.position)
            < 1e-5
    );
}

#[test]
fn moving_the_mirror_plane_moves_only_the_mirrored_hand() {
    let mut author = Author::new();
    let [left, right] = Side::ALL.map(|side| author.pistol(side).prop_from_palm.position);
    author.key(Key::M);
    author.type_number("Offset", "5");
    assert_eq!(author.pistol(Side::Right).prop_from_palm.position, right);
    assert!((author.pistol(Side::Left).prop_from_palm.position.x - left.x - 0.01).abs() < 1e-5);
}

#[test]
fn a_preset_and_a_copied_finger_go_to_the_selection() {
    let mut author = Author::new();
    author.menu("Presets", "Claw");
    let claw = gripwright_posing::PRESETS
        .iter()
        .find(|preset| preset.name == "claw")
        .map(Preset::shape)
        .unwrap();
    assert_eq!(author.pistol(Side::Right).hand_pose.shape, claw);

    author.click("Index tip");
    author.0.event(Event::Copy);
    author.settle();
    author.click("ball/main");
    let before = author.grip("ball/main").placed(Side::Right).unwrap().hand_pose.shape;
    author.click("Ring tip");
    author.0.event(Event::Paste("anything".into()));
    author.settle();
    let after = author.grip("ball/main").placed(Side::Right).unwrap().hand_pose.shape;
    assert_eq!(after.angles(Joint::RingDistal), claw.angles(Joint::IndexDistal));
    assert_eq!(after.angles(Joint::IndexDistal), before.angles(Joint::IndexDistal));
}

#[test]
fn a_name_that_is_being_typed_is_kept_when_another_item_is_clicked() {
    use egui_kittest::kittest::Queryable;
    let mut author = Author::new();
    let id = author.grip("pistol/main").id;
    author.0.get_by_role_and_label(egui::accesskit::Role::TextInput, "Name").click();
    author.settle();
    author.press(Modifiers::COMMAND, Key::A);
    author.0.event(Event::Text("two/handed".into()));
    author.key(Key::M);
    assert!(author.sees("Whole right hand"), "letters are no shortcuts while typing");
    author.click("mug/main");
    assert_eq!(author.grip("pistol/two\\/handed").id, id);
}

#[test]
fn delete_spares_a_grip_while_a_joint_is_selected_and_undo_shows_what_it_brings_back() {
    let mut author = Author::new();
    let before = author.library();
    author.click("Index tip");
    author.key(Key::Delete);
    assert_eq!(author.library(), before);
    author.key(Key::Escape);
    author.key(Key::Delete);
    let deleted = before.props[0].grips[0].id;
    assert!(author.library().item(deleted).is_none() && author.sees("Deleted pistol/main"));

    author.click("mug");
    author.undo();
    author.type_number("Ring", "10");
    assert_ne!(author.grip("pistol/main"), before.props[0].grips[0]);
}

#[test]
fn editing_a_hand_withdraws_its_grips_approval() {
    let mut author = Author::new();
    author.click("Approved");
    assert!(author.grip("pistol/main").approved);
    author.type_number("Ring", "10");
    assert!(!author.grip("pistol/main").approved);
}
