//! The wrist panel.

use glam::{Quat, Vec2, Vec3};
use gripwright_headset::HeadsetCommand;
use gripwright_library::{Edit, Library, Rig};
use gripwright_posing::Preset;
use gripwright_runtime::{Side, internal::Rigid};

use crate::author::{Author, shift, starter};

fn is_open(author: &Author) -> bool {
    !author.reply.scene.ui_quads.is_empty()
}

#[test]
fn the_panel_shows_only_while_a_wrist_is_turned_to_the_face_and_looked_at() {
    for is_bare in [false, true] {
        let mut author = Author::new(is_bare);
        author.wait(1.0);
        assert!(!is_open(&author));
        author.open_panel();
        assert!(is_open(&author));
        let turned = author.left.world_from_palm;
        let head = author.head;
        author.left.world_from_palm = turned * Rigid::new(Vec3::ZERO, Quat::from_rotation_z(2.0));
        author.wait(0.5);
        assert!(!is_open(&author));
        author.left.world_from_palm = turned;
        author.head.rotation = Quat::from_rotation_y(-1.2);
        author.wait(0.5);
        assert!(!is_open(&author));

        author.head = head;
        author.left.is_seen = false;
        author.right.world_from_palm = turned.on(Side::Left);
        author.wait(1.0);
        author.assert_shows("Press with your left");
    }
}

#[test]
fn stepping_goes_round_the_props_and_puts_each_in_the_hand_that_pressed() {
    for is_bare in [false, true] {
        let mut author = Author::new(is_bare);
        author.open_panel();
        let props = author.library().props.clone();
        let last = props.len() - 1;
        for (label, index) in
            [("Next prop", 1), ("Previous prop", 0), ("Previous prop", last), ("Next prop", 0)]
        {
            author.press(label);
            let grip = Some(props[index].grips[0].id);
            author.assert_shows(&props[index].name);
            assert_eq!(author.session.snapshot().selected, grip);
            assert_eq!(author.play.stage.hand(Side::Right).held(), grip);
        }
    }
}

#[test]
fn the_stick_steps_through_grips_once_a_push() {
    let mut library = starter();
    let first = library.props[0].grips[0].id;
    library.apply(Edit::Duplicate { item: first, prop: None }).unwrap();
    let second = library.props[0].grips[1].id;
    let mut author = Author::on(library, false);
    author.open_panel();
    for (stick, grip) in [(Vec2::NEG_Y, second), (Vec2::ZERO, second), (Vec2::Y, first)] {
        author.left.controls.stick = stick;
        author.wait(0.5);
        assert_eq!(author.session.snapshot().selected, Some(grip));
    }
}

#[test]
fn the_selection_follows_the_desk_and_a_grab() {
    let mut author = Author::new(false);
    let prop = author.library().props[2].clone();
    author.session.answer(HeadsetCommand::Select(prop.id, Side::Right));
    author.open_panel();
    author.assert_shows(&prop.name);

    let (name, point) = author.play.stage.grab_points().nth(1).unwrap();
    let grip = author.grip(&format!("{name}/main")).id;
    author.right.world_from_palm =
        Rigid::new(point, Quat::IDENTITY) * author.grip_from_palm(Side::Right);
    author.right.controls.squeeze = 1.0;
    author.wait(0.2);
    assert_eq!(author.session.snapshot().selected, Some(grip));
}

#[test]
fn a_stalled_desk_holds_nothing_up_and_its_late_answers_do_not_turn_the_panel_back() {
    let mut author = Author::new(false);
    author.is_stalled = true;
    author.open_panel();
    let third = author.library().props[3].clone();
    (0..3).for_each(|_| author.press("Next prop"));
    assert_eq!(author.play.stage.hand(Side::Right).held(), Some(third.grips[0].id));
    author.press("Mirror");
    for _ in 0..4 {
        author.assert_shows("Working");
        author.answer_one();
        author.wait(0.1);
        author.assert_shows(&third.name);
    }
    author.assert_shows("mirrors the right");
}

#[test]
fn a_squeeze_on_the_panel_presses_it_and_neither_grabs_nor_drops_a_prop() {
    let mut author = Author::new(false);
    author.open_panel();
    author.right.aim = Some(author.button("Next prop") * shift(0.0, 0.0, 0.25));
    for squeeze in [0.0, 1.0, 0.0, 1.0, 0.0] {
        author.right.controls.squeeze = squeeze;
        author.wait(0.3);
    }
    let grip = author.library().props[2].grips[0].id;
    assert_eq!(author.play.stage.hand(Side::Right).held(), Some(grip));
}

#[test]
fn a_bare_hand_presses_from_afar_by_pinching() {
    let mut author = Author::new(true);
    author.open_panel();
    author.right.aim = Some(author.button("Next prop") * shift(0.0, 0.0, 0.25));
    for shape in [Preset::FLAT.shape(), author.pinch(), Preset::FLAT.shape()] {
        author.right.shape = Some(shape);
        author.wait(0.3);
    }
    assert_eq!(author.session.snapshot().selected, Some(author.library().props[1].grips[0].id));
}

#[test]
fn mirror_undo_and_redo_change_the_library_and_say_so() {
    let mut library = starter();
    library.apply(Edit::Detach(library.props[0].grips[0].id)).unwrap();
    let mut author = Author::on(library, true);
    author.open_panel();
    assert!(author.play.authoring.world_from_button("Undo").is_none());
    for (label, is_linked, said) in [
        ("Mirror", true, "The left hand of pistol/main mirrors the right"),
        ("Undo", false, "Undid the mirror"),
        ("Redo", true, "Redid the mirror"),
    ] {
        author.press(label);
        assert_eq!(author.grip("pistol/main").sides.is_linked(), is_linked);
        author.assert_shows(said);
    }
}

#[test]
fn an_empty_library_offers_only_calibration() {
    let mut author = Author::on(Library::new(Rig::builtin()), false);
    author.open_panel();
    author.left.controls.stick = Vec2::X;
    author.wait(0.1);
    author.assert_shows("No props");
    let offered = ["Next prop", "Next grip", "Capture", "Nudge", "Mirror", "Calibrate"]
        .map(|label| author.play.authoring.world_from_button(label).is_some());
    assert_eq!(offered, [false, false, false, false, false, true]);
}

#[test]
fn a_bare_hand_that_closes_to_point_does_not_drop_the_prop_that_it_was_given() {
    let mut author = Author::new(true);
    author.open_panel();
    author.press("Next prop");
    for preset in [Preset::POINT, Preset::FLAT] {
        author.right.shape = Some(preset.shape());
        author.wait(0.3);
    }
    assert_eq!(author.play.stage.hand(Side::Right).held(), author.session.snapshot().selected);
}

#[test]
fn stepping_to_a_prop_with_no_grip_empties_the_hand() {
    let mut library = starter();
    library.apply(Edit::Remove(library.props[2].grips[0].id)).unwrap();
    let mut author = Author::on(library, false);
    author.open_panel();
    (0..2).for_each(|_| author.press("Next prop"));
    author.assert_shows("No grip yet");
    assert_eq!(author.play.stage.hand(Side::Right).held(), None);
}

#[test]
fn the_panel_gives_the_sticks_to_a_character_and_takes_them_back() {
    let mut author = Author::new(false);
    let mannequin = author.library().characters[0].id;
    let place =
        |author: &Author| author.play.stage.world_from_character(mannequin).unwrap().position;
    let home = place(&author);
    author.open_panel();
    author.press("Next character");
    author.assert_shows("Steer mannequin");
    author.left.is_seen = false;
    author.wait(0.5);
    author.left.controls.stick = Vec2::NEG_X;
    author.left.is_seen = true;
    author.left.world_from_palm = shift(-0.3, 0.8, 0.1);
    author.wait(2.0);
    assert!(place(&author).x < home.x - 2.0, "{}", place(&author));

    author.left.controls.stick = Vec2::ZERO;
    author.open_panel();
    author.press("Next character");
    author.assert_shows("Steer yourself");
    assert_eq!(author.play.stage.steered(), None);
}
