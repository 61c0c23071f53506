//! Viewing and correcting grips on a further rig.

use egui::{Event, Key, Modifiers, accesskit::Role};
use egui_kittest::kittest::Queryable;
use gripwright_library::{Grip, Item, VersionState};
use gripwright_runtime::{Id, Side};

use crate::{Author, repository, tools};

/// The starter library with a larger pair of hands shown, and the pistol's grip selected.
fn on_larger_hands() -> (Author, Id) {
    let mut author = Author::new();
    let before = author.library();
    author.drop_files(&[repository("assets/hand-right.glb")]);
    author.type_number("Length", "210");
    assert_eq!(author.library().props, before.props);
    assert_eq!(author.library().rig(), before.rig());
    author.click("Props");
    author.click("pistol/main");
    let rig = author.library().rigs[1].id;
    assert_eq!(author.editor().session().shown_rig().id, rig);
    (author, rig)
}

fn shown(author: &mut Author, name: &str) -> Grip {
    match author.editor().session().shown_library().item_named(&name.parse().unwrap()) {
        Some(Item::Grip(_, grip)) => grip.clone(),
        _ => panic!("there is no grip {name}"),
    }
}

#[test]
fn a_further_rig_shows_what_is_exported_and_keeps_its_corrections_to_itself() {
    let (mut author, rig) = on_larger_hands();
    let library = author.library();
    let source = author.grip("pistol/main");
    for name in ["pistol/main", "pistol/support"] {
        let exported =
            tools().played_grip(&library, &library.rigs[1], &library.props[0], &author.grip(name));
        assert_eq!(shown(&mut author, name), exported.unwrap());
    }
    assert_ne!(shown(&mut author, "pistol/main").placed(Side::Right), source.placed(Side::Right));
    assert!(author.sees("Refitted automatically"));

    author.type_number("Curl", "20");
    let corrected = author.grip("pistol/main");
    assert_eq!(corrected.sides, source.sides);
    assert_eq!(corrected.version_state(rig), VersionState::Corrected);
    let [left, right] = Side::ALL.map(|side| corrected.corrected(rig, side).unwrap());
    assert!(left.placed.hand_pose == right.placed.hand_pose && right.layers.len() == 1);
    assert_eq!(shown(&mut author, "pistol/main").placed(Side::Right), Some(right.placed));

    let before = author.library();
    author.choose("Shown hands", "Gripwright");
    assert_eq!(author.library(), before);
    assert_eq!(shown(&mut author, "pistol/main").sides, source.sides);
    author.type_number("Curl", "60");
    assert_eq!(author.grip("pistol/main").version_state(rig), VersionState::Outdated);
    assert_eq!(author.grip("pistol/main").corrected(rig, Side::Right), Some(right));

    author.choose("Shown hands", "hand");
    assert!(author.sees("older than its source"));
    author.menu("Grip", "Reset outdated versions");
    assert_eq!(author.grip("pistol/main").version_state(rig), VersionState::Automatic);
}

#[test]
fn no_tool_on_a_further_rig_changes_a_source_grip() {
    let (mut author, rig) = on_larger_hands();
    let before = author.library();
    author.click("Fit fingers");
    author.key(Key::G);
    author.click("Flip");
    author.key(Key::Q);
    author.click("Detach");
    author.key(Key::M);
    author.menu("Grip", "Refit all failing grips");
    assert_eq!(author.grip("pistol/main").version_state(rig), VersionState::Corrected);
    for ((_, now), (_, was)) in author.library().grips().zip(before.grips()) {
        let mut source = now.clone();
        source.versions.clear();
        assert_eq!(source, *was);
    }
}

#[test]
fn what_is_being_typed_is_kept_when_a_slider_of_the_same_rig_is_pressed() {
    let mut author = Author::new();
    author.drop_files(&[repository("assets/hand-right.glb")]);
    let mut type_and_slide = |role, label, text: &str, along: f32| {
        let before = author.library().rigs[1].clone();
        author.0.get_by_role_and_label(role, label).click();
        author.settle();
        author.press(Modifiers::COMMAND, Key::A);
        author.0.event(Event::Text(text.into()));
        author.settle();
        let slider = author.0.get_by_role_and_label(Role::Slider, "Thumb roll").rect();
        author.drag(slider.lerp_inside([along, 0.5]), egui::vec2(4.0, 0.0));
        let after = author.library().rigs[1].clone();
        [before, after].map(|rig| (rig.name.clone(), rig.playing(Side::Right).unwrap().1.clone()))
    };

    let [before, after] = type_and_slide(Role::TextInput, "Name", "gloves", 0.7);
    assert_eq!(after.0, "gloves");
    assert!(after.1.thumb_roll_deg > before.1.thumb_roll_deg);
    let [before, after] = type_and_slide(Role::SpinButton, "Length", "220", 0.3);
    assert!(after.1.scale > 1.1 * before.1.scale);
    assert!(after.1.thumb_roll_deg < before.1.thumb_roll_deg);
}
