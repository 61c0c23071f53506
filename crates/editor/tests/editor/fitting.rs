//! Grasps, fits and bulk actions.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use gripwright_runtime::{Finger, Joint, Side};

use crate::{Author, files::scaled, tools};

fn fits(author: &mut Author, name: &str) -> bool {
    let library = author.library();
    let Some(gripwright_library::Item::Grip(prop, grip)) =
        library.item_named(&name.parse().unwrap())
    else {
        return false;
    };
    let reports = tools().check(&library, library.rig(), prop, grip);
    reports.len() == 2 && reports.iter().all(gripwright_authoring::Report::passes)
}

#[test]
fn a_click_on_a_prop_gives_both_hands_a_grasp_in_one_undo_step_with_other_candidates() {
    let mut author = Author::new();
    author.click("bottle");
    let before = author.library();
    let centre = author.0.get_by_label("Viewport").rect().center();
    author.0.hover_at(centre);
    author.0.input_mut().events.extend([true, false].map(|pressed| egui::Event::PointerButton {
        pos: centre + vec2(0.0, 120.0),
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }));
    author.settle();
    assert!(fits(&mut author, "bottle/grip"));

    let first = author.grip("bottle/grip");
    author.wait_until("candidates", |author| author.sees("Candidate 2"));
    author.0.get_by_label_contains("Candidate 2").click();
    author.settle();
    assert_ne!(author.grip("bottle/grip"), first);
    author.undo();
    author.undo();
    assert_eq!(author.library(), before);
}

#[test]
fn fit_fingers_keeps_the_palm_and_pinned_fingers() {
    let mut author = Author::new();
    author.click("bottle/main");
    author.menu("Presets", "Flat");
    author.click("Pin index");
    let before = author.grip("bottle/main").placed(Side::Right).unwrap();
    author.click("Fit fingers");
    let after = author.grip("bottle/main").placed(Side::Right).unwrap();
    assert!(after.prop_from_palm.position.distance(before.prop_from_palm.position) < 3e-6);
    assert_eq!(
        after.hand_pose.shape.angles(Joint::IndexIntermediate),
        before.hand_pose.shape.angles(Joint::IndexIntermediate)
    );
    assert!(after.hand_pose.shape.curl(&[Finger::Middle]) > 0.2);
}

#[test]
fn live_fit_reshapes_the_fingers_while_the_hand_moves() {
    let mut author = Author::new();
    author.click("bottle/main");
    author.wait_until("the first measurement", |author| author.sees("Fits:"));
    author.click("Live fit");
    author.key(Key::W);
    let before = author.grip("bottle/main").placed(Side::Right).unwrap();
    let handle = author.find_handle("Drag to move the hand");
    author.drag(handle, vec2(20.0, -160.0));
    assert_ne!(
        author.grip("bottle/main").placed(Side::Right).unwrap().hand_pose.shape,
        before.hand_pose.shape
    );
}

#[test]
fn refit_all_mends_a_resized_prop_and_leaves_an_approved_grip_alone() {
    let mut author = Author::new();
    author.click("sword/main");
    author.click("Approved");
    for (prop, size) in [("sword", "1300"), ("ball", "88")] {
        author.click(prop);
        author.type_number("Longest side", size);
        assert!(!fits(&mut author, &format!("{prop}/main")));
    }
    let approved = author.grip("sword/main");
    author.menu("Grip", "Refit all failing grips");
    assert!(fits(&mut author, "ball/main"));
    assert_eq!(author.grip("sword/main"), approved);

    author.0.get_by_value("All").click();
    author.settle();
    author.click("Failing");
    author.wait_until("the filter", |author| {
        author.sees("sword/main") && !author.sees("ball/main") && !author.sees("mug/main")
    });
}

#[test]
fn a_dropped_folders_props_get_the_sizes_in_its_table_and_a_grip_and_a_grip_copies_to_them() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let before = author.library();
    std::fs::create_dir(folder.path().join("deeper")).unwrap();
    scaled("bottle", 100.0, &folder.path().join("flask.glb"));
    scaled("sword", 1.1, &folder.path().join("deeper/claymore.glb"));
    std::fs::write(folder.path().join("bad.stl"), "solid x\nfacet").unwrap();
    author.drop_files(&[folder.path().into()]);
    assert!(author.sees("Check the sizes") && author.sees("Too large?"));
    assert_eq!(author.library(), before);
    author.type_number("Longest side of flask", "240");
    author.click("Add 2 props");
    assert!(author.sees("bad.stl"));
    author.click("OK");
    let scale = |author: &mut Author, name| author.library().prop_named(name).unwrap().scale;
    assert!(scale(&mut author, "flask") < 0.02 && scale(&mut author, "claymore") == 1.0);
    assert!(fits(&mut author, "flask/main") && fits(&mut author, "claymore/main"));

    author.click("sword/main");
    author.type_number("Time", "0.5");
    assert_eq!(author.grip("sword/main").transition.seconds(), 0.5);
    author.menu("Grip", "Copy to other props");
    author.0.get_by_role_and_label(egui::accesskit::Role::CheckBox, "claymore").click();
    author.settle();
    author.click("Copy");
    assert!(fits(&mut author, "claymore/main"));
    assert_eq!(author.grip("claymore/main").transition.seconds(), 0.5);

    (0..3).for_each(|_| author.undo());
    assert_eq!(author.library(), before);
}

#[test]
fn a_drop_during_an_import_waits_its_turn() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    for name in ["flask", "jar"] {
        let file = folder.path().join(format!("{name}.glb"));
        scaled("bottle", 1.0, &file);
        author.editor().take_dropped(vec![file]);
    }
    author.wait_until("both props", |author| {
        ["flask", "jar"].iter().all(|name| author.library().prop_named(name).is_some())
    });
}

#[test]
fn a_resized_prop_offers_a_new_grasp_that_keeps_the_grips_settings() {
    let mut author = Author::new();
    let before = author.grip("bottle/main");
    author.click("bottle");
    assert!(!author.sees("Regenerate grasps"));
    author.type_number("Longest side", "170");
    author.wait_until("the offer", |author| author.sees("no longer fits"));
    author.click("Regenerate grasps");
    let after = author.grip("bottle/main");
    assert!(fits(&mut author, "bottle/main") && after.sides.is_linked());
    assert_eq!(
        (after.id, after.grab_settings, after.layers),
        (before.id, before.grab_settings, before.layers)
    );
}

#[test]
fn a_new_library_asks_for_props_and_keeps_only_the_hands_that_it_is_given() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let glove = folder.path().join("glove.glb");
    scaled("hand-right", 1.1, &glove);
    author.press(Modifiers::COMMAND, Key::N);
    assert!(author.sees("No props yet"));
    author.drop_files(&[glove]);
    let names: Vec<_> = author.library().rigs.iter().map(|rig| rig.name.clone()).collect();
    assert_eq!(names, ["glove"]);
    author.press(Modifiers::COMMAND, Key::I);
    let beside_the_hands = folder.path().file_name().unwrap().to_string_lossy();
    assert!(author.sees("Choose") && author.sees(&beside_the_hands));
}

#[test]
fn the_contact_sheet_approves_flips_and_changes_grips_from_the_keyboard() {
    let mut author = Author::new();
    let count = author.library().grips().count();
    let approved =
        |author: &mut Author| author.library().grips().filter(|(_, grip)| grip.approved).count();
    let before = approved(&mut author);
    author.press(Modifiers::SHIFT, Key::C);
    author.key(Key::A);
    author.key(Key::A);
    let heading = format!("{} of {count} grips approved", approved(&mut author));
    assert!(author.sees(&heading));
    assert_eq!(approved(&mut author).abs_diff(before), 2);
    author.undo();
    assert_eq!(approved(&mut author).abs_diff(before), 1);

    let thumbs = |author: &mut Author| {
        Side::ALL.map(|side| {
            author.grip("sword/main").placed(side).unwrap().prop_from_palm.rotation * Vec3::X
        })
    };
    let first = thumbs(&mut author);
    author.click("Picture of sword/main");
    author.key(Key::F);
    assert!(thumbs(&mut author).iter().zip(first).all(|(now, then)| now.dot(then) < -0.3));
    author.key(Key::F);
    assert!(thumbs(&mut author).iter().zip(first).all(|(now, then)| now.dot(then) > 0.3));

    let mut seen = vec![author.grip("sword/main").placed(Side::Right)];
    for _ in 0..2 {
        author.key(Key::N);
        let placed = author.grip("sword/main").placed(Side::Right);
        assert!(!seen.contains(&placed));
        seen.push(placed);
    }
    author.key(Key::E);
    assert!(!author.sees("grips approved"));
    assert_eq!(author.editor().snapshot().unwrap().selected, Some(author.grip("sword/main").id));
}

fn ctrl_click(author: &mut Author, label: &str) {
    author.0.get_all_by_label(label).next().unwrap().click_modifiers(Modifiers::COMMAND);
    author.settle();
}

#[test]
fn a_drag_on_a_prop_points_the_thumb_and_the_ring_rolls_the_hand() {
    let mut author = Author::new();
    author.click("bottle");
    let pressed = author.0.get_by_label("Viewport").rect().center() + vec2(0.0, 120.0);
    author.drag(pressed, vec2(0.0, 90.0));
    assert!(fits(&mut author, "bottle/grip"));
    let palm = |author: &mut Author| {
        author.grip("bottle/grip").placed(Side::Right).unwrap().hold().prop_from_palm.rotation
    };
    let dragged = palm(&mut author);
    assert!((dragged * Vec3::NEG_X).y < -0.8, "the thumb is down");

    author.wait_until("the first measurement", |author| author.sees("Fits:"));
    let ring = author.find_handle("Drag to roll");
    author.drag(ring, vec2(90.0, 0.0));
    let rolled = palm(&mut author);
    assert!(rolled.angle_between(dragged).to_degrees() > 20.0 && (rolled * Vec3::NEG_X).y < -0.8);
    assert!(fits(&mut author, "bottle/grip"));
}

#[test]
fn a_bulk_action_is_done_to_every_selected_row_in_one_undo_step() {
    let mut author = Author::new();
    let before = author.library();
    author.click("bottle/main");
    ctrl_click(&mut author, "sword");
    assert!(author.sees("2 selected"));
    author.click("Approve");
    let approved = ["bottle/main", "sword/main", "sword/blade", "mug/main"]
        .map(|name| author.grip(name).approved);
    assert_eq!(approved, [true, true, true, false]);
    author.undo();
    assert_eq!(author.library(), before);

    author.click("bottle");
    ctrl_click(&mut author, "bottle/main");
    ctrl_click(&mut author, "mug");
    author.key(Key::Delete);
    assert_eq!(author.library().props.len(), before.props.len() - 2);
}

#[test]
fn selected_joints_bend_together_and_can_stop_at_the_surface() {
    let mut author = Author::new();
    author.click("bottle/main");
    author.menu("Presets", "Flat");
    let joints = [Joint::MiddleProximal, Joint::RingProximal];
    let bends = |author: &mut Author| {
        let shape = author.grip("bottle/main").placed(Side::Right).unwrap().hand_pose.shape;
        joints.map(|joint| shape.angles(joint)[0])
    };
    author.click("Middle proximal");
    ctrl_click(&mut author, "Ring proximal");
    author.type_number("Joint bend", "80");
    assert!(bends(&mut author).iter().all(|bend| *bend > 75.0));
    author.undo();
    author.click("Stop at the surface");
    author.wait_until("the measurement", |author| !author.sees("Measuring"));
    author.type_number("Joint bend", "80");
    assert!(
        bends(&mut author).iter().all(|bend| (5.0..70.0).contains(bend)),
        "{:?}",
        bends(&mut author)
    );
}

#[test]
fn a_new_surface_starts_within_limits_that_pass() {
    let mut author = Author::new();
    author.click("pistol/main");
    author.key(Key::U);
    for kind in ["Along a line", "Along a curve", "About an axis"] {
        author.choose("Hand sits", kind);
        assert!(author.grip("pistol/main").surface(Side::Right).is_some());
        assert!(fits(&mut author, "pistol/main"), "{kind}");
    }
}
