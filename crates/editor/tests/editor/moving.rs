//! The locomotion settings, and moving in Play.

use egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use gripwright_library::Library;
use gripwright_locomotion::Settings;
use gripwright_stage::{Replay, open_take};

use crate::{Author, tools};

fn hold_key(author: &mut Author, key: Key, pressed: bool, frames: usize) {
    let modifiers = Modifiers::NONE;
    author.0.event(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
    author.0.run_steps(frames);
}

/// Records what is done in Play, and gives the base at the end of the take's replay.
fn base_after(play: impl FnOnce(&mut Author)) -> Vec3 {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    author.menu("Preview", "Record a take");
    author.enter(&folder.path().join("moves").display().to_string());
    play(&mut author);
    author.menu("Preview", "Stop recording");
    let take = open_take(&folder.path().join("moves.griptake")).unwrap().0;
    let mut replay = Replay::new(take.into(), author.editor().snapshot().unwrap().session.compiled);
    replay.seek(usize::MAX, usize::MAX);
    replay.stage.player_base()
}

/// Where the starter's `hold` is drawn in Play.
fn hold_on_screen(author: &mut Author) -> Pos2 {
    let rect = author.0.get_by_label("Viewport").rect();
    let (sin, cos) = 63_f32.to_radians().sin_cos();
    let seen = glam::Quat::from_rotation_x(0.33) * Vec3::new(0.48 * sin, -0.43, -0.48 * cos - 0.75);
    let points = rect.height() / 2.0 / (0.56 / rect.aspect_ratio()).max(0.42);
    rect.center() + vec2(seen.x, -seen.y) / -seen.z * points
}

#[test]
fn a_setting_is_typed_saved_exported_and_undone() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    assert!(!author.sees("Snap turn"));
    author.menu("Preview", "Locomotion settings");
    author.type_number("Snap turn", "30");
    author.type_number("Player size", "0");
    let library = author.library();
    let path = folder.path().join("game.grips.json");
    let settings = library.locomotion.settings;
    assert_eq!((settings.snap_degrees, settings.scale), (30.0, 0.01));

    library.save(&path).unwrap();
    let mut saved = Library::open(&path).unwrap();
    saved.behaviors.clear();
    saved.characters.clear();
    let data = gripwright_authoring::compile(&saved, &tools()).unwrap();
    assert_eq!(Settings::from_pack(&gripwright_authoring::load(&data).unwrap()), Ok(settings));
    author.undo();
    author.undo();
    assert_eq!(author.library().locomotion.settings, Settings::default());
}

#[test]
fn keys_turn_and_walk_and_a_take_does_so_again_whatever_the_settings_are_later() {
    let base = base_after(|author| {
        for (key, frames) in [(Key::E, 1), (Key::E, 1), (Key::ArrowUp, 4)] {
            hold_key(author, key, true, frames);
            hold_key(author, key, false, 1);
        }
        author.press(Modifiers::SHIFT, Key::L);
        author.type_number("Snap turn", "10");
    });
    assert!(base.x > 0.05 && base.with_x(0.0).length() < 1e-4, "{base}");
}

#[test]
fn f_teleports_to_the_floor_under_the_mouse() {
    let base = base_after(|author| {
        let centre = author.0.get_by_label("Viewport").rect().center();
        author.0.hover_at(centre);
        hold_key(author, Key::F, true, 3);
        assert!(author.sees("Let go of F"));
        hold_key(author, Key::F, false, 2);
    });
    assert!(base.distance(Vec3::Z * (0.75 - 1.65 / 0.33_f32.tan())) < 0.03, "{base}");
}

#[test]
fn dragging_the_hold_down_climbs() {
    let base = base_after(|author| {
        let hold = hold_on_screen(author);
        author.0.hover_at(hold);
        author.0.run_steps(3);
        author.button(hold, true);
        author.0.run_steps(3);
        author.0.hover_at(hold + vec2(0.0, 200.0));
        author.0.run_steps(3);
        assert!(author.sees("Climbing"));
        // The other hand takes the mouse, and this one holds on.
        author.key(Key::L);
        author.button(hold, false);
        author.0.run_steps(3);
    });
    assert!(base.y > 0.15 && base.with_y(0.0).length() < 0.15, "{base}");
}
